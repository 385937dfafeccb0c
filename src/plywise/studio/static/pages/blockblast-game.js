// Play a game with hints, or watch an agent play it.

import { api, latestOnly, pause, randomSeed } from "../parts/api.js";
import { describeMove, drawBoard, handButtons, outcome } from "../parts/blocks.js";
import { button, card, fill, h, primary, row, select, stats } from "../parts/dom.js";
import { grid } from "../parts/grid.js";

export default async function game(agents, watched) {
  const fresh = latestOnly();
  let seed = randomSeed();
  let actions = [];
  let state;
  let slot = 0;
  let hint = null;
  let watching = false;

  const board = grid("blocks", "Board", { press: place, hover: (cell) => draw(nearest(cell)) });
  const tray = h(".tray");
  const status = h(".stack", { ariaLive: "polite" });
  const controls = row();
  const agent = select("Hints from", agents, watched ?? "best");
  const dealers = [
    ["playable", "hands that fit"],
    ["uniform", "any hand"],
  ];
  const dealer = select("Dealer", dealers, "playable", restart);

  /** Of the chosen piece's legal moves over a cell, the one that is most nearly centred on it. */
  function nearest(cell) {
    if (hint?.slot === slot && hint.placed.includes(cell)) return hint;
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

  const draw = (move) => drawBoard(board, state.layout.board, { move: move ?? hint });

  function place(cell) {
    const move = nearest(cell);
    if (move) return go([...actions, move.action]);
  }

  async function load(next, signal) {
    state = await api("blockblast/game", { seed, dealer: dealer.value, actions: next }, signal);
    [actions, hint, slot] = [next, null, state.legal[0]?.slot];
    watching &&= state.legal.length > 0;
    show();
  }

  function go(next) {
    watching = false;
    return load(next, fresh());
  }

  function restart() {
    seed = randomSeed();
    return go([]);
  }

  async function advise(signal) {
    const question = { layout: state.layout, agent: agent.value };
    [hint] = (await api("blockblast/solve", question, signal)).plans[0].moves;
    slot = hint.slot;
    show();
  }

  async function watch() {
    const signal = fresh();
    for (watching = true; watching; await pause(200, signal, element)) {
      await advise(signal);
      await pause(450, signal, element);
      await load([...actions, hint.action], signal);
    }
  }

  function show() {
    const { layout, totals, legal } = state;
    const disabled = !legal.length;
    const choose = (picked) => ((slot = picked), show());
    draw();
    fill(tray, handButtons(layout.hand, choose, { empty: "", chosen: slot }));
    const advice = hint
      ? `${describeMove(hint)}: ${outcome(hint)}.`
      : "Choose a piece, then tap where it goes.";
    fill(
      status,
      stats({
        Score: totals.score.toLocaleString("en"),
        Lines: totals.lines,
        Hands: totals.hands,
        Combo: layout.combo,
      }),
      disabled ? h("p.warning", "Game over: no piece fits.") : h("p.note", advice),
    );
    fill(
      controls,
      primary("Hint", () => advise(), { disabled: disabled || watching }),
      watching ? button("Stop", () => go(actions)) : button("Watch", watch, { disabled }),
      button("Undo", () => go(actions.slice(0, -1)), { disabled: !actions.length }),
      button("New game", restart),
    );
  }

  const element = h(
    ".columns",
    h(".stack", board, tray, controls),
    h(".stack", card("Game", status), card(null, row(agent, dealer))),
  );
  await go([]);
  if (watched) watch();
  return element;
}
