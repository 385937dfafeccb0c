// One simulation at a time. While this is open, it has the board, and Back and Next.

import { api } from "../parts/api.js";
import { button, drawer, fill, h } from "../parts/dom.js";
import { counter, navigation, statusLine } from "../parts/stage.js";
import { Worker } from "../parts/work.js";
import { PHASES } from "./twoplayer-phases.js";

const MOST = 400;
const SKIP = 10;

export default function simulation(question, showLeaf, ontoggle) {
  const worker = new Worker();
  let at = 0; // Counts phases.
  let found = null;

  const last = MOST * PHASES.length - 1;
  const go = (to) => {
    at = Math.min(to, last);
  };
  const body = h(".stack");
  const status = statusLine(worker);
  const steps = navigation(() => counter(at, last, go), show, { ends: false });
  const skip = button(
    `Skip ${SKIP}`,
    () => {
      go(at + SKIP * PHASES.length);
      show();
    },
    { className: "repeats" },
  );
  const close = button("Done", () => Object.assign(element, { open: false }));
  const controls = h(".stack", { hidden: true }, status, h(".bar", steps, skip, close));
  const note = h(
    "p.note",
    "This is AlphaGo Zero's rule with nothing added. The engine also skips moves that it has proved lost.",
  );
  const element = drawer("Step through one simulation", toggled, body, note);

  function toggled() {
    [at, found, controls.hidden] = [PHASES.length, null, !element.open];
    worker.stop();
    ontoggle();
    if (element.open) show();
  }

  function show() {
    const [number, phase] = [Math.floor(at / PHASES.length) + 1, PHASES[at % PHASES.length]];
    steps.update();
    worker.run(async (signal) => {
      if (found?.number !== number) {
        found = {
          ...(await api("twoplayer/simulation", { ...question(), number }, signal)),
          number,
        };
      }
      status.say(h("b", `Simulation ${number}. ${phase.name}: `), phase.brief(found));
      fill(body, h(".stack.scrolls", { tabIndex: 0 }, phase.view(found)));
      showLeaf(found.leaf);
    });
  }

  return Object.assign(element, { controls });
}
