// All work that waits for the server: its waiting, failing, retrying and being overtaken.

import { Refusal } from "./api.js";
import { button, fill, h } from "./dom.js";

const UNNOTICED = 200;
const [DOUBLE_CLICK, SAME_PLACE] = [300, 8];
const ANNOUNCED = 8000;

/** One job at a time. `notice` says what it is waiting for, or why it has failed. */
export class Worker {
  notice = h(".notice", { role: "status" });
  #controller = null;

  /**
   * This overtakes the job before, whose replies then never arrive. `job(signal, say)` may be run
   * again by Retry.
   */
  async run(job, label = "Waiting…") {
    this.stop();
    const controller = new AbortController();
    const { signal } = controller;
    let timer;
    const say = (words) => {
      clearTimeout(timer);
      if (signal.aborted) return;
      fill(this.notice);
      if (words) timer = setTimeout(() => signal.aborted || this.#wait(words), UNNOTICED);
    };
    this.#controller = controller;
    try {
      say(label);
      await job(signal, say);
      say(null);
    } catch (error) {
      if (signal.aborted) return;
      say(null);
      this.#fail(error, () => this.run(job, label));
      if (!(error instanceof Refusal)) throw error;
    } finally {
      if (this.#controller === controller) this.#controller = null;
    }
  }

  /** For what must not be done twice: while a job is under way, this one is dropped. */
  once(job, label) {
    return this.#controller ? undefined : this.run(job, label);
  }

  stop() {
    this.#controller?.abort();
    this.#controller = null;
    fill(this.notice);
  }

  #wait(words) {
    fill(this.notice, h("p.waiting", words));
  }

  #fail({ message }, retry) {
    const dismiss = button("×", () => fill(this.notice), { ariaLabel: "Dismiss" });
    fill(this.notice, h("p.warning", { role: "alert" }, message), button("Retry", retry), dismiss);
  }
}

// The second click of a double click would act twice, or on whatever the first has brought up.
// Not every browser counts it as one when it is a tap, or falls on another element.
let last = null;
addEventListener(
  "click",
  (event) => {
    const { clientX: x, clientY: y, timeStamp, detail, target } = event;
    const repeated = target.closest(".repeats");
    const isClose =
      last &&
      timeStamp - last.timeStamp < DOUBLE_CLICK &&
      Math.hypot(x - last.x, y - last.y) < SAME_PLACE;
    const isSecond = detail > 1 || (detail === 1 && isClose);
    if (isSecond && target.closest("button") && !(repeated && repeated === last?.repeated)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (detail) last = { x, y, timeStamp, repeated };
  },
  true,
);

/** A pause in an animation. It lasts for as long as `element` is off the screen. */
export async function pause(milliseconds, signal, element) {
  do {
    await new Promise((resolve) => setTimeout(resolve, element.isConnected ? milliseconds : 300));
    signal?.throwIfAborted();
  } while (!element.isConnected || document.hidden);
}

let announced;

/** For what belongs to no one job. */
export function announce(words) {
  const toast = document.querySelector("#error");
  Object.assign(toast, { textContent: words, hidden: false });
  clearTimeout(announced);
  announced = setTimeout(() => Object.assign(toast, { hidden: true }), ANNOUNCED);
}
