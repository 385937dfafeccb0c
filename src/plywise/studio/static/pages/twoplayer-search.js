// What the search thinks of the position.

import { cells, h, table } from "../parts/dom.js";
import { count, percent, roughly } from "../parts/words.js";

const SHOWN_MOVES = 4;
const SHOWN_LINE = 8;

/** A value as a chance of winning, or a lone player's rewards to come. */
export const worthOf = (value, { sides }) =>
  sides.length > 1 ? percent((1 + value) / 2) : roughly(value);

function outlook({ values, chance }, board) {
  const { sides, style } = board;
  if (sides.length === 1) return h("p", "It expects about ", h("b", roughly(values[0])), " more.");
  const meter = h(`.meter.${style}-colours`, h("i"));
  meter.style.setProperty("--share", chance);
  const each = sides.map((side, seat) => h("b", `${side} ${worthOf(values[seat], board)}`));
  return [h(".ends", each), sides.length === 2 && meter];
}

/** The moves stay hidden from a player who has asked for no help. */
export function searchView(thought, board, showsMoves) {
  if (!showsMoves) return outlook(thought, board);
  const line = ({ move, visits, prior, worth }) =>
    cells({}, move, visits, percent(prior), visits ? worthOf(worth, board) : "–");
  return [
    outlook(thought, board),
    table(
      ["Move", "Visits", "Prior", board.sides.length > 1 ? "Chance" : "To come"],
      thought.moves.slice(0, SHOWN_MOVES).map(line),
    ),
    h(
      "p.note",
      `${count(thought.simulations, "simulation")}. It expects ${thought.line.slice(0, SHOWN_LINE).join(" ")}`,
    ),
  ];
}
