// Plans as lines of the game's tree. A hand begins at the root, or at a move that deals it.

import { chance, describeMove, outcome } from "../parts/blocks.js";
import { button, h, stats } from "../parts/dom.js";
import { tabs } from "../parts/fields.js";
import { showBoard } from "../parts/stage.js";
import { count, whole } from "../parts/words.js";

const RANKS = ["Best", "Second", "Third"];

export const layoutAt = (game, node = game.cursor) => game.note(node).layout ?? game.setup.layout;

/** The node at which the cursor's hand was dealt, and the placements that are planned from it. */
export function handOf(game) {
  let start = game.cursor;
  while (game.note(start).placement) start = game.parents[start];
  const steps = [];
  for (let node = game.nexts[start]; game.note(node).placement; node = game.nexts[node])
    steps.push(node);
  return { start, steps };
}

/** Make a plan the line that goes on from the start of the hand. */
export function follow(game, { moves, layouts, risk }) {
  const { start } = handOf(game);
  game.go(start);
  for (const [index, placement] of moves.entries()) {
    game.play(placement.action);
    game.annotate({ placement, layout: layouts[index + 1] });
  }
  game.annotate({ risk });
  game.go(start);
}

/** Why the line stops short of the whole hand, if it does. */
export function shortfall(game) {
  const { start, steps } = handOf(game);
  if (!layoutAt(game, steps.at(-1) ?? start).hand.some(Boolean)) return null;
  const cause = game.note(start).placeable ? "This agent misses a way to place" : "No order places";
  return `${cause} the whole hand. This plan places ${count(steps.length, "piece")}.`;
}

export function planView(game, show) {
  const { start, steps } = handOf(game);
  const { plans } = game.note(start);
  const moves = steps.map((node) => game.note(node).placement);
  const total = (key) => moves.reduce((sum, move) => sum + move[key], 0);
  const key = (list) => list.map(({ action }) => action).join();
  const after = (act) => (value) => {
    act(value);
    show();
    showBoard();
  };
  const step = (move, index) => {
    const before = game.parents[steps[index]];
    const parts = [
      h(`b.badge.slot-${move.slot}`, move.slot + 1),
      h("span", describeMove(move)),
      h("small", outcome(move)),
    ];
    return button(
      parts,
      after(() => game.go(before)),
      { ariaPressed: before === game.cursor },
    );
  };
  const shown = String(plans.findIndex((plan) => key(plan.moves) === key(moves)));
  const names = { ...RANKS.slice(0, plans.length) };
  return [
    shortfall(game) && h("p.warning", shortfall(game)),
    plans.length > 1 &&
      tabs(
        "Plans",
        names,
        shown,
        after((index) => follow(game, plans[index])),
      ),
    stats({
      Lines: total("lines"),
      Points: whole(total("points")),
      Risk: chance(game.note(steps.at(-1) ?? start).risk ?? null),
    }),
    h(".steps", moves.map(step)),
    h(
      "p.note",
      "Risk is the chance that the next hand will not fit, if pieces are dealt uniformly.",
    ),
  ];
}
