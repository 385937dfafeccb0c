// A simulation's three phases, with sums that are true to the digits shown.

import { cells, h, table } from "../parts/dom.js";
import { count, decimalsFor, fixed, percent, rounded, roundsAlike } from "../parts/words.js";

const CHANCE = -1;

const marked = (isMarked) => ({ className: isMarked ? "best" : "" });
const sideOf = ({ player }, leaf) => (player === CHANCE ? "Chance" : leaf.sides[player]);

function selection({ choices, taken, exploration, visits, others }, depth, leaf) {
  const title = `${depth + 1}. ${sideOf(taken, leaf)}`;
  const isTaken = ({ action }) => action === taken.action;
  if (taken.player === CHANCE)
    return h("p", `${title} gives ${taken.move}, whose chance is ${percent(taken.prior)}.`);
  const score = ({ q, u }, digits) => rounded(q, digits) + rounded(u, digits);
  const [digits, terms] = decimalsFor((results, fine) =>
    choices.every((edge) => {
      const bonus =
        (rounded(exploration, fine) * rounded(edge.prior, fine) * Math.sqrt(visits)) /
        (1 + edge.visits);
      const isMean =
        !edge.visits || roundsAlike(rounded(edge.total, fine) / edge.visits, edge.q, results);
      const isTied = Math.abs(edge.q + edge.u - choices[0].q - choices[0].u) < 1e-9;
      const isBehind = isTied || score(edge, results) < score(choices[0], results) - 1e-12;
      return isMean && isBehind && roundsAlike(bonus, edge.u, results);
    }),
  );
  const line = (edge) =>
    cells(
      marked(isTaken(edge)),
      edge.move,
      edge.visits,
      fixed(edge.total, terms),
      fixed(edge.prior, terms),
      fixed(edge.q, digits),
      fixed(edge.u, digits),
      fixed(score(edge, digits), digits),
    );
  return h(
    ".level",
    h("h3", `${title}: c = ${rounded(exploration, terms)}, ΣN = ${visits}`),
    table(["Move", "N", "W", "P", "Q", "U", "Q + U"], choices.map(line)),
    others > 0 && h("p.note", `${count(others, "other move")}, none higher.`),
  );
}

function backup({ choices, taken }, depth) {
  const { visits, total } = choices.find(({ action }) => action === taken.action);
  const [digits, terms] = decimalsFor(
    (results, fine) =>
      roundsAlike(rounded(total, fine) + rounded(taken.total - total, fine), taken.total, fine) &&
      roundsAlike(rounded(taken.total, fine) / taken.visits, taken.value, results),
  );
  const sum = `${fixed(total, terms)} + ${fixed(taken.total - total, terms)} = ${fixed(taken.total, terms)}`;
  return cells(
    {},
    `${depth + 1}. ${taken.move}`,
    `${visits} + 1 = ${taken.visits}`,
    sum,
    fixed(taken.value, digits),
  );
}

export const PHASES = [
  {
    name: "Select",
    brief: ({ path }) => path.map(({ taken }) => taken.move).join(", ") || "the root",
    view: ({ path, leaf }) => [
      h(
        "p.note",
        path.length
          ? "From the root, take the move with the largest Q + U until one leads out of the tree. Q is W / N, and U is c·P·√ΣN / (1 + N). A tie goes to the larger P."
          : "The tree is empty, so the root is the first leaf.",
      ),
      leaf.sides.length === 1 &&
        h(
          "p.note",
          "For one player, c follows the size of the rewards, and a move with no visit starts a little below its parent.",
        ),
      path.map((level, depth) => selection(level, depth, leaf)),
    ],
  },
  {
    name: "Expand",
    brief: ({ value, leaf }) =>
      `v = ${fixed(value, 2)} for ${sideOf({ player: Math.max(leaf.to_play, 0) }, leaf)}`,
    view: ({ exact, expanded }) => [
      h(
        "p.note",
        exact
          ? "The result here is known exactly."
          : "The evaluator gives the leaf a prior P for each move, and a value v.",
      ),
      expanded.length > 0 &&
        table(
          ["New edge", "P"],
          expanded.map(({ move, prior }) => cells({}, move, fixed(prior, 3))),
        ),
    ],
  },
  {
    name: "Back up",
    brief: ({ path }) => `${count(path.length, "edge")} updated`,
    view: ({ path }) => [
      h(
        "p.note",
        path.length
          ? "Each edge on the path gains one visit in N, and in W the leaf's value as its own player sees it."
          : "There is no edge above the root to update.",
      ),
      path.some(({ taken }) => taken.player === CHANCE) &&
        h(
          "p.note",
          "Above an event, W gains whatever makes Q the mean of the events, each by its chance.",
        ),
      path.length > 0 && table(["Edge", "N", "W", "Q"], path.map(backup)),
    ],
  },
];
