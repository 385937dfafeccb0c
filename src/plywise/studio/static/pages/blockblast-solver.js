// Enter a position, and step through its plan.

import { api, latestOnly } from "../parts/api.js";
import { chance, describeMove, drawBoard, handButtons, outcome, piece } from "../parts/blocks.js";
import { button, card, count, filePicker, fill, h, number, onFileDrop } from "../parts/dom.js";
import { primary, row, select, stats, tabs } from "../parts/dom.js";
import { grid } from "../parts/grid.js";
import explanation from "./blockblast-explanation.js";

const EMPTY = { board: Array(8).fill("........"), hand: [null, null, null], combo: 0, counter: 0 };

export default async function solver(agents) {
  const { example, pieces } = await api("blockblast/start");
  const fresh = latestOnly();
  const past = [];
  let entered = { layout: example, doubtful: [], problem: null };
  let solution = null;
  let plan = null;
  let step = 0; // 0 is the whole plan at a glance.
  let ink = "#";

  const board = grid("blocks", "Board", { press: paint, paints: true });
  const tray = h(".tray");
  const picker = h("dialog.picker", { ariaLabel: "Choose a piece" });
  const result = h(".stack", { ariaLive: "polite" });
  const undo = button("Undo", () => enter(past.pop(), false));
  const agent = select("Agent", agents, "best", solve);
  const goal = select("Goal", ["survive", "score"], "survive", solve);
  const combo = number("Combo", { min: 0, value: 0 }, () =>
    edit({ combo: combo.value, counter: 0 }),
  );
  const why = explanation(() => entered.layout, showPlan);

  function enter(next, remember = true) {
    if (remember) past.push(entered);
    entered = next;
    combo.value = next.layout.combo;
    return solve();
  }

  const edit = (change, remember) =>
    enter({ ...entered, layout: { ...entered.layout, ...change } }, remember);

  function paint(cell, isFirst) {
    const marks = [...entered.layout.board.join("")];
    if (isFirst) ink = marks[cell] === "#" ? "." : "#";
    marks[cell] = ink;
    const layout = { ...entered.layout, board: marks.join("").match(/.{8}/g) };
    return enter(
      { ...entered, layout, doubtful: entered.doubtful.filter((c) => c !== cell) },
      isFirst,
    );
  }

  /** With `onward`, the slots after this one are asked for too. */
  function pick(slot, onward = false) {
    const choose = (shape) => {
      edit({ hand: entered.layout.hand.with(slot, shape), counter: 0 });
      if (onward && slot < 2) pick(slot + 1, true);
      else picker.close();
    };
    const choices = pieces.map((shape) =>
      button(piece(shape, slot), () => choose(shape), { ariaLabel: shape.join("/") }),
    );
    const others = row(
      button("Used slot", () => choose(null)),
      button("Cancel", () => picker.close()),
    );
    fill(picker, h("h2", `Piece ${slot + 1}`), h(".choices", choices), others);
    if (!picker.open) picker.showModal();
  }

  async function upload(file) {
    const reading = await api("blockblast/read", file);
    await enter({ ...reading, layout: { ...reading.layout, combo: combo.value } });
  }

  async function solve() {
    const signal = fresh();
    const { layout, problem } = entered;
    solution = null;
    goal.hidden = agent.value !== "best";
    showPlan(null);
    if (!problem && layout.hand.some(Boolean)) {
      const question = { layout, agent: agent.value, goal: goal.hidden ? null : goal.value };
      solution = await api("blockblast/solve", question, signal);
      showPlan(solution.plans[0]);
    }
    await why.refresh();
  }

  function showPlan(chosen, at = 0) {
    [plan, step] = [chosen, at];
    const layout = step ? plan.layouts[step - 1] : entered.layout;
    const overlay = step ? { move: plan.moves[step - 1], number: step } : { ghosts: plan?.moves };
    drawBoard(board, layout.board, { ...overlay, doubtful: entered.doubtful });
    fill(tray, handButtons(layout.hand, pick, { empty: "+" }));
    undo.disabled = !past.length;
    const isSolving = !plan && !entered.problem && layout.hand.some(Boolean);
    result.ariaBusy = isSolving;
    if (!isSolving) fill(result, plan ? planView() : advice());
  }

  function advice() {
    if (!entered.problem) return h("p.note", "Tap a slot under the board to choose its piece.");
    const accept = () => enter({ layout: entered.layout, doubtful: [], problem: null });
    return [
      h("p.warning", `This reading may be wrong: ${entered.problem}.`),
      h("p.note", "Tap any cell or piece to correct it."),
      row(primary("The position is right", accept)),
    ];
  }

  function planView() {
    const stepButton = (at, ...label) =>
      button(label, () => showPlan(plan, at), { ariaPressed: at === step });
    const moves = plan.moves.map((move, index) =>
      stepButton(
        index + 1,
        h(`b.badge.slot-${move.slot}`, index + 1),
        h("span", describeMove(move)),
        h("small", outcome(move)),
      ),
    );
    const names = solution.plans.map((_, index) => ["Best", "Second", "Third"][index]);
    const plans = tabs("Plans", { ...names }, (index) => showPlan(solution.plans[index]));
    plans.choose(String(solution.plans.indexOf(plan)));
    const cause = solution.placeable ? "This agent misses a way to place" : "No order places";
    const apply = () => (enter({ ...entered, layout: plan.layouts.at(-1) }), pick(0, true));
    return [
      !plan.complete &&
        h(
          "p.warning",
          `${cause} the whole hand. This plan places ${count(moves.length, "piece")}.`,
        ),
      names.length > 1 && plans,
      stats({
        Lines: plan.lines,
        Points: plan.points.toLocaleString("en"),
        Risk: chance(plan.risk),
      }),
      h(
        ".steps",
        stepButton(0, h("span", "All moves")),
        moves,
        stepButton(moves.length + 1, h("span", "The board that is left")),
      ),
      h(
        "p.note",
        "Risk is the chance that the next hand will not fit, if pieces are dealt uniformly.",
      ),
      plan.complete && row(primary("Apply, and enter the next hand", apply)),
    ];
  }

  const clear = button("Clear", () => enter({ layout: EMPTY, doubtful: [], problem: null }));
  const element = h(
    ".columns",
    h(
      ".stack",
      board,
      tray,
      row(filePicker("Screenshot…", "image/*,.heic,.heif,.avif,.txt", upload, primary), undo, clear),
      picker,
    ),
    h(".stack", card("Plan", result), card(null, row(agent, goal, combo)), why),
  );
  onFileDrop(element, upload);
  document.addEventListener("paste", (event) => {
    const [file] = event.clipboardData.files;
    if (file && element.isConnected) upload(file);
  });
  solve();
  return element;
}
