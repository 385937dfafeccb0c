// Enter a position, and step through its plan.

import { api } from "../parts/api.js";
import { describeMove, drawBoard, handButtons, outcome } from "../parts/blocks.js";
import { button, card, filePicker, fill, h, onFileDrop, primary, row } from "../parts/dom.js";
import { number, select } from "../parts/fields.js";
import { grid } from "../parts/grid.js";
import { Shelf } from "../parts/shelf.js";
import { agentMenu, history, layout, navigation, showBoard, statusLine } from "../parts/stage.js";
import { Worker } from "../parts/work.js";
import explanation from "./blockblast-explanation.js";
import picker from "./blockblast-picker.js";
import { follow, handOf, layoutAt, planView, shortfall } from "./blockblast-plan.js";

const EMPTY = { board: Array(8).fill("........"), hand: [null, null, null], combo: 0, counter: 0 };
const FILES = "image/*,.heic,.heif,.avif,.txt";
const MOST_COMBO = 10_000;
const FOR_SCORE =
  "For score it keeps a combo alive, since each clear in a combo pays more than the last. So it often takes fewer points now, and leaves lines to clear in later hands.";

export default function solver(agents) {
  const shelf = new Shelf("blockblast-solver", { agent: "best", goal: "survive" }, draw);
  const { choices } = shelf;
  const worker = new Worker();
  let pieces;
  let ink = "#";

  const board = grid("blocks", "Board", { press: paint, paints: true });
  const [tray, result, onward, chooser] = [h(".tray"), h(".stack"), h("span.onward"), picker()];
  const status = statusLine(worker);
  const steps = navigation(() => shelf.game, show, { ends: false });
  const past = history(shelf, show, { variations: false });
  const agent = agentMenu("Agent", "blockblast", agents, choices, show);
  const goal = select("Goal", ["survive", "score"], choices.goal, (value) => {
    choices.goal = value;
    show();
  });
  const goalNote = h("p.note", FOR_SCORE);
  const combo = number("Combo", { min: 0, max: MOST_COMBO }, (value) =>
    edit({ combo: value, counter: 0 }),
  );
  const why = explanation((plan) => {
    follow(shelf.game, plan);
    show();
  });
  const asked = () => ({
    agent: choices.agent,
    goal: choices.agent === "best" ? choices.goal : null,
  });

  function enter(setup, isNew = true) {
    isNew ? shelf.begin(setup) : shelf.amend(setup);
    show();
  }

  /** It changes the position that is on the screen, which then begins a game of its own. */
  function edit(change, isNew, corrected) {
    const { problem, doubtful = [] } = shelf.game.setup;
    const others = doubtful.filter((cell) => cell !== corrected);
    enter({ layout: { ...layoutAt(shelf.game), ...change }, problem, doubtful: others }, isNew);
  }

  function paint(cell, isFirst) {
    const marks = [...layoutAt(shelf.game).board.join("")];
    if (isFirst) ink = marks[cell] === "#" ? "." : "#";
    edit({ board: marks.with(cell, ink).join("").match(/.{8}/g) }, isFirst, cell);
  }

  const pick = (slot) =>
    pieces &&
    chooser.ask(pieces, layoutAt(shelf.game).hand, [slot], (hand) => edit({ hand, counter: 0 }));

  const deal = () =>
    pieces &&
    chooser.ask(pieces, EMPTY.hand, [0, 1, 2], (hand) => {
      const dealt = { ...layoutAt(shelf.game), hand, counter: 0 };
      shelf.game.play(JSON.stringify(hand));
      shelf.game.annotate({ layout: dealt });
      show();
    });

  const upload = (file) =>
    worker.run(async (signal) => {
      showBoard();
      enter(await api("blockblast/read", file, signal));
    }, "Reading the screenshot…");

  const isSolved = ({ game } = shelf) =>
    game.note(handOf(game).start).solvedFor === JSON.stringify(asked());

  async function solve(signal) {
    if (!pieces) {
      const start = await api("blockblast/start", undefined, signal);
      pieces = start.pieces;
      if (!shelf.game) shelf.begin({ layout: start.example });
    }
    const { game } = shelf;
    const { start } = handOf(game);
    const dealt = layoutAt(game, start);
    const isSolvable = !game.setup.problem && dealt.hand.some(Boolean);
    if (isSolvable && !isSolved()) {
      const solution = await api("blockblast/solve", { layout: dealt, ...asked() }, signal);
      game.annotate({ ...solution, solvedFor: JSON.stringify(asked()) }, start);
      follow(game, solution.plans[0]);
    }
    draw();
    shelf.save();
    why.explain(isSolvable && dealt, choices.goal);
  }

  function show() {
    if (shelf.game) {
      draw();
      shelf.save();
    }
    worker.run(solve, "Solving…");
  }

  function draw() {
    const { game } = shelf;
    const { problem, doubtful } = game.setup;
    const now = layoutAt(game);
    const move = isSolved() ? game.note(game.next).placement : undefined;
    const isPlayed = game.canGoBack && !game.canGoOn && !now.hand.some(Boolean);
    drawBoard(board, now.board, move, doubtful);
    fill(tray, handButtons(now.hand, pick, { empty: "+", chosen: move?.slot }));
    fill(result, isSolved() ? planView(game, show) : h("p.note", "There is no plan yet."));
    status.say(words(move, isPlayed));
    const accept = problem && primary("It is right", () => enter({ layout: now }));
    fill(onward, accept, isPlayed && primary("Next hand", deal));
    steps.lastChild.hidden = Boolean(problem || isPlayed);
    steps.update();
    past.update();
    combo.value = now.combo;
    goal.value = choices.goal;
    goal.hidden = choices.agent !== "best";
    goalNote.hidden = asked().goal !== "score";
  }

  function words(move, isPlayed) {
    const { game } = shelf;
    const { problem } = game.setup;
    if (problem)
      return h(
        "span.warning",
        `This reading may be wrong: ${problem}. Tap a cell or a piece to correct it.`,
      );
    const { steps: planned } = handOf(game);
    if (move) {
      const place = `Move ${planned.indexOf(game.next) + 1} of ${planned.length}. `;
      const short = shortfall(game) && h("span.warning", "Not every piece is placed.");
      return [h("b", place), `${describeMove(move)}: ${outcome(move)}. `, short];
    }
    if (isSolved())
      return shortfall(game) ? h("span.warning", shortfall(game)) : "This board is left.";
    return isPlayed || layoutAt(game).hand.some(Boolean)
      ? ""
      : "Tap a slot above to choose its piece.";
  }

  const clear = button("Clear", () => enter({ layout: EMPTY }));
  const element = layout(
    "of-blocks",
    [
      board,
      tray,
      status,
      h(".bar", filePicker("Screenshot…", FILES, upload, primary), steps, onward),
      row(clear, past),
      chooser,
    ],
    [card("Plan", result), card(null, row(agent, goal, combo), goalNote), why],
  );
  onFileDrop(element, upload);
  document.addEventListener("paste", (event) => {
    const [file] = event.clipboardData.files;
    if (file && element.isConnected) upload(file);
  });
  element.open = () => {
    agent.refresh();
    show();
  };
  return element;
}
