// Talking to the server, which holds all the rules.

class Refusal extends Error {}

const errorToast = document.querySelector("#error");
const compilingToast = document.querySelector("#compiling");
let waiting = 0;
let errorTimer;

/** Show what a person can act on. Anything else is a bug, and is left for the console. */
export function report(error, event) {
  if (error.name === "AbortError") return event.preventDefault();
  if (error instanceof Refusal) event.preventDefault();
  errorToast.textContent = error.message;
  errorToast.hidden = false;
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => (errorToast.hidden = true), 8000);
}

export const refuse = (message) => Promise.reject(new Refusal(message));

async function send(path, body, signal) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`/api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: isJson ? { "content-type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Refusal("The studio is not answering. Is it running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: "the studio failed" }));
  throw new Refusal(error[0].toUpperCase() + error.slice(1));
}

async function whileWaiting(promise) {
  const timer = setTimeout(() => waiting++ || watchCompiler(), 600);
  const started = performance.now();
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    if (performance.now() - started >= 600) waiting = Math.max(0, waiting - 1);
  }
}

async function watchCompiler() {
  let first;
  while (waiting) {
    const { functions } = await (await send("compiled")).json();
    first ??= functions;
    compilingToast.hidden = functions === first;
    compilingToast.textContent = `Compiling for this machine, once only: ${functions} functions so far`;
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
  compilingToast.hidden = true;
}

/** GET without a body; otherwise POST it, as a file or as JSON. */
export async function api(path, body, signal) {
  const reply = await (await whileWaiting(send(path, body, signal))).json();
  signal?.throwIfAborted();
  return reply;
}

/** Each object of a reply that has one to a line. */
export async function* stream(path, body, signal) {
  const response = await whileWaiting(send(path, body, signal));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = "", chunk; !(chunk = await whileWaiting(reader.read())).done;) {
    const lines = (text + chunk.value).split("\n");
    text = lines.pop();
    for (const line of lines) {
      signal.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}

/** Each call gives a new signal, and cancels the work that holds the one before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** A pause in an animation. It lasts for as long as `element` is off the screen. */
export async function pause(milliseconds, signal, element) {
  do {
    await new Promise((resolve) => setTimeout(resolve, element.isConnected ? milliseconds : 300));
    signal?.throwIfAborted();
  } while (!element.isConnected || document.hidden);
}

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
