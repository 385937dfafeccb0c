// Drawing stones and discs, with the search's thoughts on the board.

import { percent } from "./dom.js";

const SHOWN_MOVES = 10;

/** The action that a tap on a cell means: a stone's point, or a disc's column. */
export const actionAt = ({ style, rows }, cell) =>
  style === "stones" ? cell : cell % rows[0].length;

/** The legal moves that no cell stands for, such as a pass, each with its name. */
export function movesOffBoard({ style, rows, legal }) {
  const onBoard = { text: 0, discs: rows[0]?.length, stones: rows.length ** 2 }[style];
  const moves = Object.entries(legal).map(([action, name]) => [Number(action), name]);
  return moves.filter(([action]) => action >= onBoard);
}

/** The cell on which to mark an action: for discs, the column's lowest gap or top disc. */
function cellOf(board, action, isPlayed = false) {
  if (board.style === "stones") return action;
  const gaps = board.rows.filter((marks) => marks[action] === ".").length;
  return (isPlayed ? gaps : gaps - 1) * board.rows[0].length + action;
}

/** `overlay` is "visits", "prior", "chance", "ownership" or "none". */
export function drawStones(element, board, { overlay, moves = [], ownership }) {
  const [height, width] = [board.rows.length, board.rows[0].length];
  const weight = (edge) => (overlay === "prior" ? edge.prior : edge.visits);
  const label = {
    visits: (edge) => (edge.visits < 1000 ? edge.visits : `${(edge.visits / 1000).toFixed(1)}k`),
    prior: (edge) => percent(edge.prior),
    chance: (edge) => percent((1 + edge.worth) / 2),
  }[overlay];
  const leading = label ? moves.filter(weight).sort((a, b) => weight(b) - weight(a)) : [];
  const shown = leading
    .slice(0, SHOWN_MOVES)
    .filter((edge) => weight(edge) >= weight(leading[0]) / 100);
  const marks = new Map(shown.map((edge) => [cellOf(board, edge.action), edge]));
  const last = board.last_move === null ? null : cellOf(board, board.last_move, true);
  element.classList.toggle("second-to-play", board.to_play === 1);
  element.draw(height, width, (cell) => {
    const [r, c] = [Math.floor(cell / width), cell % width];
    const side = "XO".indexOf(board.rows[r][c]);
    const [edge, owner] = [marks.get(cell), overlay === "ownership" ? (ownership?.[cell] ?? 0) : 0];
    const name = board.legal[actionAt(board, cell)];
    const place =
      board.style === "stones"
        ? `${"ABCDEFGHJKLMNOPQRST"[c]}${height - r}`
        : `column ${c + 1}, row ${height - r}`;
    return {
      classes: [
        ["first", "second"][side],
        side < 0 && name && "open",
        cell === last && "last",
        edge && (edge === shown[0] ? "candidate leading" : "candidate"),
        owner && (owner > 0 ? "owned-first" : "owned-second"),
      ],
      text: edge ? label(edge) : "",
      label: side < 0 ? place : `${place}: ${board.sides[side]}`,
      vars: { weight: edge ? Math.sqrt(weight(edge) / weight(shown[0])) : Math.abs(owner) },
    };
  });
}
