// Talking to the server, which holds all the rules.

/** What a person can act on. Any other error is a bug. */
export class Refusal extends Error {}

const SLOW = 600;
const NO_ANSWER = "The studio is not answering. Is it running?";
const compiling = document.querySelector("#compiling");
const slow = new Set();

const sentence = (words) => words[0].toUpperCase() + words.slice(1);

/** A lost connection is a refusal. If the wait is long, the page says whether it is for compiling. */
async function patiently(promise, signal) {
  const timer = setTimeout(() => slow.add(promise).size === 1 && watchCompiler(), SLOW);
  try {
    return await promise;
  } catch {
    throw new Refusal(NO_ANSWER);
  } finally {
    clearTimeout(timer);
    slow.delete(promise);
    signal?.throwIfAborted();
  }
}

async function watchCompiler() {
  for (let first; slow.size; await new Promise((resolve) => setTimeout(resolve, 400))) {
    const reply = fetch("/api/compiled").then((response) => response.json());
    const { functions } = await reply.catch(() => ({ functions: first }));
    first ??= functions;
    compiling.hidden = functions === first;
    compiling.textContent = `Compiling for this machine, once only: ${functions} functions so far`;
  }
  compiling.hidden = true;
}

async function send(path, body, signal) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const request = fetch(`/api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: isJson ? { "content-type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
    signal,
  });
  const response = await patiently(request, signal);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(sentence(error ?? "the studio failed; its terminal may say why"));
}

/** GET without a body; otherwise POST it, as a file or as JSON. */
export const api = async (path, body, signal) =>
  patiently((await send(path, body, signal)).json(), signal);

/** Each object of a reply that has one to a line, up to the one that `isLast`. */
export async function* stream(path, body, signal, isLast) {
  const response = await send(path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; ; ) {
    const { done, value } = await patiently(reader.read(), signal);
    if (done) throw new Refusal("The studio's answer was cut short.");
    const lines = (text + value).split("\n");
    text = lines.pop();
    for (const item of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (item.error) throw new Refusal(sentence(item.error));
      yield item;
      if (isLast(item)) return;
    }
  }
}

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
