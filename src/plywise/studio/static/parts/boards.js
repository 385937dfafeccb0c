// A turn-based game's board: stones, discs or its own text, with the search's thoughts on it.

import { fill, h } from "./dom.js";
import { grid } from "./grid.js";
import { percent } from "./words.js";

const SHOWN_MOVES = 8;
const LABELS = {
  visits: ({ visits }) => (visits < 1000 ? visits : `${(visits / 1000).toFixed(1)}k`),
  prior: ({ prior }) => percent(prior),
  chance: ({ worth }) => percent((1 + worth) / 2),
};

/** The legal moves that no cell stands for, such as a pass, each with its name. */
export const movesOffBoard = ({ legal, names }) =>
  Object.entries(legal)
    .map(([action, name]) => [Number(action), name])
    .filter(([action]) => action >= names.length);

/** `draw(board, marks)` shows a board. `press` gets the action that a tap means. */
export function anyBoard(press) {
  const element = h(".board");
  let painter;
  element.draw = (board, marks) => {
    painter ??= (board.style === "text" ? textBoard : cellBoard)(element, board.style, press);
    element.classList.add(`of-${board.style}`);
    painter(board, marks);
  };
  return element;
}

/** As large as fits, with what has just changed picked out. */
function textBoard(element) {
  const text = element.appendChild(h("pre"));
  let [before, now] = [null, null];
  return ({ rows }) => {
    if (rows.join("\n") !== now?.join("\n")) [before, now] = [now, rows];
    const line = (words, number) =>
      [...words.matchAll(/\S+|\s+/g)].map(({ 0: word, index }) => {
        const isSame = !before || !word.trim() || before[number]?.startsWith(word, index);
        return isSame ? word : h("mark", word);
      });
    fill(
      text,
      rows.map((words, number) => [line(words, number), "\n"]),
    );
    text.style.setProperty("--across", Math.max(1, ...rows.map((words) => words.length)));
    text.style.setProperty("--down", Math.max(1, rows.length));
  };
}

function cellBoard(element, style, press) {
  let width;
  const actionAt = (cell) => (style === "stones" ? cell : cell % width);
  const cells = grid(style, "Board", { press: (cell) => press(actionAt(cell)) });
  const [files, ranks] = [h(".files", { ariaHidden: true }), h(".ranks", { ariaHidden: true })];
  element.append(ranks, cells, files);

  return (board, marks) => {
    const { rows, names } = board;
    width = rows[0].length;
    const edge = (name, part) =>
      h("span", style === "discs" ? name : name.match(/^(\D+)(\d+)$/)?.[part]);
    fill(
      files,
      names.slice(-width).map((name) => edge(name, 1)),
    );
    fill(ranks, style === "stones" && rows.map((_, r) => edge(names[r * width], 2)));
    cells.classList.toggle("second-to-play", board.to_play === 1);
    // As in Othello. A finger cannot hover to find them.
    const gaps = rows.join("").split(".").length - 1;
    cells.classList.toggle("few-moves", 2 * Object.keys(board.legal).length < gaps);
    cells.draw(rows.length, width, describer(board, marks, actionAt));
  };
}

/** The cell on which to mark an action: for discs, the column's lowest gap or top disc. */
function cellOf(board, action, isPlayed = false) {
  if (!(action < board.names.length) || action === null) return null;
  if (board.style === "stones") return action;
  const gaps = board.rows.filter((marks) => marks[action] === ".").length;
  return (isPlayed ? gaps : gaps - 1) * board.rows[0].length + action;
}

/** `overlay` is a key of LABELS, "ownership", "count" or "none". */
function describer(board, marks, actionAt) {
  const { overlay, moves = [], ownership, stars = [], dead = [], better, worse } = marks;
  const width = board.rows[0].length;
  const weight = (edge) => (overlay === "prior" ? edge.prior : edge.visits);
  const ranked = overlay === "prior" ? moves.toSorted((a, b) => b.prior - a.prior) : moves;
  const heaviest = Math.max(...moves.map(weight));
  const shown = ranked
    .filter((edge) => LABELS[overlay] && weight(edge) > heaviest / 100)
    .slice(0, SHOWN_MOVES);
  const edges = new Map(shown.map((edge) => [cellOf(board, edge.action), edge]));
  const [last, good, bad] = [
    cellOf(board, board.last_move, true),
    cellOf(board, better),
    cellOf(board, worse),
  ];

  return (cell) => {
    const r = Math.floor(cell / width);
    const side = "XO".indexOf(board.rows[r][cell % width]);
    const [edge, isDead] = [edges.get(cell), dead.includes(cell)];
    const isMarked = overlay === "ownership" || (overlay === "count" && (side < 0 || isDead));
    const owner = isMarked ? (ownership?.[cell] ?? 0) : 0;
    const name = board.names[actionAt(cell)];
    const place = board.style === "stones" ? name : `column ${name}, row ${board.rows.length - r}`;
    return {
      classes: [
        ["first", "second"][side],
        side < 0 && actionAt(cell) in board.legal && "open",
        stars.includes(cell) && "star",
        cell === last && "last",
        cell === good && "better",
        cell === bad && "worse",
        isDead && "dead",
        board.winning.includes(cell) && "winning",
        edge && (edge === shown[0] ? "candidate leading" : "candidate"),
        owner && (owner > 0 ? "owned-first" : "owned-second"),
      ],
      text: edge ? LABELS[overlay](edge) : cell === good ? "✓" : cell === bad ? "✗" : "",
      label: side < 0 ? place : `${place}: ${board.sides[side]}${isDead ? ", dead" : ""}`,
      vars: { weight: edge ? Math.sqrt(weight(edge) / heaviest) : Math.abs(owner) },
    };
  };
}
