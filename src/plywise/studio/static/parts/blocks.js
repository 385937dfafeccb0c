// Drawing Block Blast's board and pieces.

import { button, h } from "./dom.js";
import { count } from "./words.js";

export const where = (row, col) => `row ${row + 1}, col ${col + 1}`;

export const describeMove = ({ slot, row, col }) => `Piece ${slot + 1} at ${where(row, col)}`;

export const outcome = ({ lines, points }) =>
  `${count(lines, "line")}, +${points.toLocaleString("en")}`;

export function chance(risk) {
  if (risk === null) return "lost";
  if (risk === 0) return "0";
  if (risk >= 0.01) return `${(100 * risk).toFixed(1)}%`;
  return `1 in ${Number((1 / risk).toPrecision(2)).toLocaleString("en")}`;
}

export function piece(shape, slot = "none") {
  const marks = [...shape.join("")].map((mark) => h(mark === "#" ? "i.on" : "i"));
  const element = h(`span.piece.slot-${slot}`, marks);
  element.style.setProperty("--columns", shape[0].length);
  element.style.setProperty("--span", Math.max(5, shape.length, shape[0].length));
  return element;
}

export const handButtons = (hand, onpick, { empty, chosen }) =>
  hand.map((shape, slot) =>
    button(
      [h(`b.badge.slot-${slot}`, slot + 1), shape ? piece(shape, slot) : empty],
      () => onpick(slot),
      {
        ariaLabel: `Piece ${slot + 1}${shape ? "" : ", empty"}`,
        ariaPressed: chosen === undefined ? null : slot === chosen,
      },
    ),
  );

/** `move` is shown whole, with its piece's number and the lines that it clears. */
export function drawBoard(board, rows, move, doubtful = []) {
  board.draw(8, 8, (cell) => {
    const taken = rows[cell >> 3][cell & 7] === "#";
    const placed = move?.placed.includes(cell);
    const doubt = doubtful.includes(cell);
    return {
      classes: [
        taken && "taken",
        placed && `placed slot-${move.slot}`,
        move?.cleared.includes(cell) && "cleared",
        doubt && "doubtful",
      ],
      text: doubt ? "?" : placed ? move.slot + 1 : "",
      label: `${where(cell >> 3, cell & 7)}: ${taken ? "taken" : "free"}${doubt ? ", doubtful" : ""}`,
    };
  });
}
