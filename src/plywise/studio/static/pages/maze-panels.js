// One cell's numbers: its Bellman update, or what has been learned of it.

import { cells, h, table } from "../parts/dom.js";
import { decimalsFor, rounded, roundsAlike, trimmed } from "../parts/words.js";

export const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };
const TAP = "Choose Inspect, and tap a free cell.";
const CHANCE_DECIMALS = 4;
const TIE = 1e-9;

export const figure = (value, digits = 2) => (value === null ? "−∞" : trimmed(value, digits));

const named = ([row, column]) => `Row ${row + 1}, col ${column + 1}`;

export function updatePanel({ sweep, update, values }) {
  if (!sweep) return h("p.note", "Sweep 0 is the first guess: every value is 0.");
  if (!update) return h("p.note", TAP);
  const { actions, cell, gamma } = update;
  const [digits, termDigits] = decimalsFor((results, terms) =>
    actions.every(({ reward, outcomes, value }) => {
      const next = outcomes.reduce(
        (sum, each) => sum + each.chance * rounded(each.value, terms),
        0,
      );
      return roundsAlike(reward + gamma * next, value, results);
    }),
  );
  const best = Math.max(...actions.map(({ value }) => value));
  const term = ({ chance, value }) =>
    (chance < 1 - TIE ? `${figure(chance, CHANCE_DECIMALS)} × ` : "") + figure(value, termDigits);
  const line = ({ action, reward, outcomes, value }) =>
    cells(
      { className: value > best - TIE ? "best" : "" },
      `${ARROWS[action]} ${action}`,
      `${figure(reward)} + ${figure(gamma)} × (${outcomes.map(term).join(" + ")})`,
      figure(value, digits),
    );
  return [
    h("p", `${named(cell)} in sweep ${sweep}, from the values of sweep ${sweep - 1}:`),
    table(["Action", "reward + γ × next value", "Q"], actions.map(line)),
    h("p", "The new value is the largest: ", h("b", `V = ${figure(best, digits)}`)),
    values[cell[0]][cell[1]] === null &&
      h(
        "p.note",
        "No goal can be reached from here, so each sweep takes 1 more from it, and V = −∞.",
      ),
  ];
}

export function learnedPanel({ actions }, cell, method) {
  const rows = Object.entries(actions);
  if (!rows.length) return h("p.note", TAP);
  const best = Math.max(...rows.map(([, [learned]]) => learned));
  const line = ([action, [learned, exact]]) =>
    cells(
      { className: learned === best ? "best" : "" },
      `${ARROWS[action]} ${action}`,
      figure(learned),
      figure(exact),
    );
  const target =
    method === "sarsa" ? "Q of the action that it takes next" : "the next cell's largest Q";
  return [
    h("p", `${named(cell)}:`),
    table(["Action", "Learned Q", "Exact Q"], rows.map(line)),
    h(
      "p.note",
      `It never reads the rules. Each step moves one Q part of the way to the reward plus γ times ${target}. Episodes start anywhere, and a fifth of the actions are random.`,
    ),
    method === "sarsa" &&
      h(
        "p.note",
        "SARSA counts the cost of those random actions, so it stays below the exact values.",
      ),
  ];
}
