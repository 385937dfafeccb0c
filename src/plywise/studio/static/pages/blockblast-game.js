// Play a game with hints, or watch an agent play it.

import { api, randomSeed } from "../parts/api.js";
import { describeMove, drawBoard, handButtons, outcome } from "../parts/blocks.js";
import { button, card, fill, h, primary, row, stats } from "../parts/dom.js";
import { select } from "../parts/fields.js";
import { grid } from "../parts/grid.js";
import { Shelf } from "../parts/shelf.js";
import { agentMenu, history, layout, navigation, statusLine } from "../parts/stage.js";
import { count, whole } from "../parts/words.js";
import { pause, Worker } from "../parts/work.js";

const DEALERS = [
  ["playable", "hands that fit"],
  ["uniform", "any hand"],
];

export default function game(agents) {
  const shelf = new Shelf("blockblast-game", { agent: "best" }, show);
  const worker = new Worker();
  let state = null;
  let slot = 0;
  let hint = null;
  let watching = false;

  const hover = (cell) => state && drawBoard(board, state.layout.board, nearest(cell) ?? hint);
  const board = grid("blocks", "Board", { press: place, hover });
  const [tray, totals] = [h(".tray"), h(".stack")];
  const status = statusLine(worker);
  const steps = navigation(() => shelf.game, show, { ends: false });
  const past = history(shelf, show);
  const agent = agentMenu("Hints from", "blockblast", agents, shelf.choices, show);
  const dealer = select("Dealer", DEALERS, "playable", () => restart(show));
  const hinter = primary("Hint", () => worker.run(advise, "Thinking…"));
  const watcher = button("Watch", () => (watching ? show() : watch()));

  /** Of the chosen piece's legal moves over a cell, the one that is most nearly centred on it. */
  function nearest(cell) {
    if (hint?.placed.includes(cell)) return hint;
    const offset = ({ placed }, part) =>
      placed.reduce((sum, other) => sum + part(other) - part(cell), 0);
    const distance = (move) =>
      Math.hypot(
        offset(move, (c) => c >> 3),
        offset(move, (c) => c & 7),
      );
    const over = state.legal.filter((move) => move.slot === slot && move.placed.includes(cell));
    return over.sort((one, other) => distance(one) - distance(other))[0];
  }

  function place(cell) {
    const move = state && nearest(cell);
    if (!move) return;
    shelf.game.play(move.action);
    show();
  }

  function choose(picked) {
    if (!state || watching) return;
    worker.stop();
    [slot, hint] = [picked, null];
    draw();
  }

  function restart(then) {
    shelf.begin({ seed: randomSeed(), dealer: dealer.value });
    then();
  }

  async function load(signal) {
    [state, hint] = [null, null];
    shelf.save();
    draw();
    state = await api(
      "blockblast/game",
      { ...shelf.game.setup, actions: shelf.game.movesTo() },
      signal,
    );
    slot = state.legal[0]?.slot;
    watching &&= state.legal.length > 0;
    draw();
  }

  function show() {
    watching = false;
    worker.run(load);
  }

  async function advise(signal) {
    const question = { layout: state.layout, agent: shelf.choices.agent };
    [hint] = (await api("blockblast/solve", question, signal)).plans[0].moves;
    slot = hint.slot;
    draw();
  }

  function watch() {
    worker.run(async (signal) => {
      watching = true;
      for (await load(signal); watching; await load(signal)) {
        await pause(200, signal, element);
        await advise(signal);
        await pause(450, signal, element);
        shelf.game.play(hint.action);
      }
    }, null);
  }

  function draw() {
    steps.update();
    past.update();
    dealer.value = shelf.game.setup.dealer;
    watcher.textContent = watching ? "Stop" : "Watch";
    hinter.disabled = watching || !state?.legal.length;
    board.ariaBusy = !state;
    if (!state) return;
    const { score, lines, hands } = state.totals;
    drawBoard(board, state.layout.board, hint);
    fill(tray, handButtons(state.layout.hand, choose, { empty: "", chosen: slot }));
    fill(
      totals,
      stats({ Score: whole(score), Lines: lines, Hands: hands, Combo: state.layout.combo }),
    );
    const advice = hint
      ? `${describeMove(hint)}: ${outcome(hint)}.`
      : "Choose a piece, then tap where it goes.";
    const ending = h("span.warning", "Game over: no piece fits.");
    status.say(h("b", `${count(score, "point")}. `), state.legal.length ? advice : ending);
  }

  const element = layout(
    "of-blocks",
    [
      board,
      tray,
      status,
      h(".bar", steps, hinter, watcher),
      row(
        button("New game", () => restart(show)),
        past,
      ),
    ],
    [card("Game", totals), card(null, row(agent, dealer))],
  );
  element.open = (watched) => {
    shelf.choices.agent = watched || shelf.choices.agent;
    agent.refresh();
    if (watched || !shelf.game) restart(watched ? watch : show);
    else if (!watching) show();
  };
  return element;
}
