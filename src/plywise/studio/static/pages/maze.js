// Draw a maze, and scrub through value iteration.

import { api, latestOnly, pause, randomSeed } from "../parts/api.js";
import { button, card, cells, fill, fixed, h, heading, primary } from "../parts/dom.js";
import { menu, row, slider, table, tabs } from "../parts/dom.js";
import { grid } from "../parts/grid.js";

const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };
const KINDS = { "#": "wall", G: "goal", S: "start", ".": "free" };

const figure = (value) => (value === null ? "−∞" : fixed(value, 2).replace(/\.?0+$/, ""));

export default async function page({ menus }) {
  const fresh = latestOnly();
  let rows = [];
  let shown = null;
  let chosen = [0, 0];
  let playing = false;
  let ink = "#";

  const board = grid("maze", "Maze", { press, paints: true });
  const tool = tabs("Tool", { inspect: "Inspect", "#": "Wall", G: "Goal", S: "Start" });
  const update = h(".stack", { ariaLive: "polite" });
  const describeSweep = (sweep) => `${sweep} of ${shown?.last ?? 0}`;
  const sweep = slider("Sweep", { min: 0, max: 1, value: 1 }, () => go(sweep.value), describeSweep);
  const gamma = slider("Discount γ", { min: 0.5, max: 1, step: 0.01, value: 1 }, () => go(null));
  const slip = slider("Slip", { min: 0, max: 0.5, step: 0.05, value: 0 }, () => go(null));
  const size = menu(menus.size, () => generate(randomSeed()));
  const run = primary("Play", () => (playing ? go(sweep.value) : play()));

  async function generate(seed) {
    ({ rows } = await api("maze/generate", { size: size.value, seed }));
    chosen = [0, 0];
    await go(null);
  }

  function press(cell, isFirst) {
    const width = rows[0].length;
    const marks = [...rows.join("")];
    if (tool.value === "inspect") {
      chosen = [Math.floor(cell / width), cell % width];
      return go(sweep.value);
    }
    if (isFirst) ink = marks[cell] === tool.value ? "." : tool.value;
    if (ink === "S" && marks.includes("S")) marks[marks.indexOf("S")] = ".";
    marks[cell] = ink;
    rows = marks.join("").match(new RegExp(`.{${width}}`, "g"));
    return go(null);
  }

  function clear() {
    rows = rows.map((text) => text.replaceAll("#", "."));
    return go(null);
  }

  /** Show one sweep, or the last for null. */
  async function load(number, signal) {
    const cell = rows[chosen[0]][chosen[1]] === "#" ? null : chosen;
    const question = { rows, gamma: gamma.value, slip: slip.value, sweep: number, cell };
    shown = rows.join("").includes("G") ? await api("maze/sweep", question, signal) : null;
    sweep.control.max = shown?.last ?? 0;
    sweep.value = shown?.sweep ?? 0;
    playing &&= shown?.sweep < shown?.last;
    run.textContent = playing ? "Pause" : "Play";
    draw();
    fill(update, explain());
  }

  function go(number) {
    playing = false;
    return load(number, fresh());
  }

  async function play() {
    const signal = fresh();
    let next = sweep.value < shown?.last ? sweep.value : 0;
    for (playing = true; playing; await pause(140, signal, board)) {
      await load(next, signal);
      next += Math.ceil(next / 60) || 1; // The late sweeps change little.
    }
  }

  function draw() {
    const width = rows[0].length;
    const path = new Set(shown?.path.map(([r, c]) => r * width + c));
    const digits = width > 9 || shown?.lowest < -100 ? 0 : 1;
    board.draw(rows.length, width, (cell) => {
      const [r, c] = [Math.floor(cell / width), cell % width];
      const [mark, value] = [rows[r][c], shown?.values[r][c] ?? null];
      const sign =
        mark === "G" ? "G" : (mark === "S" ? "S" : "") + (ARROWS[shown?.policy[r][c]] ?? "");
      const amount =
        value === null || width > 15 ? "" : `\n${fixed(value, digits).replace(/\.0$/, "")}`;
      return {
        classes: [
          KINDS[mark],
          value === null && "unreached",
          path.has(cell) && "path",
          r === chosen[0] && c === chosen[1] && "chosen",
        ],
        text: mark === "#" ? "" : sign + amount,
        label: `row ${r + 1}, col ${c + 1}: ${KINDS[mark]}${mark === "#" ? "" : `, value ${figure(value)}`}`,
        vars: { heat: value === null ? 0 : 1 - value / (shown.lowest || -1) },
      };
    });
  }

  function explain() {
    if (!shown) return h("p.warning", "The maze needs a goal. Choose Goal, and tap a cell.");
    if (!shown.sweep) return h("p.note", "Sweep 0 is the first guess: every value is 0.");
    if (!shown.update) return h("p.note", "Choose Inspect, and tap a free cell.");
    const { actions, cell } = shown.update;
    const best = Math.max(...actions.map(({ value }) => value));
    const lines = actions.map(({ action, reward, outcomes, value }) => {
      const term = (next) =>
        (next.chance < 1 ? `${figure(next.chance)} × ` : "") + figure(next.value);
      const sum = `${figure(reward)} + ${figure(gamma.value)} × (${outcomes.map(term).join(" + ")})`;
      return cells(
        { className: value === best ? "best" : "" },
        `${ARROWS[action]} ${action}`,
        sum,
        figure(value),
      );
    });
    return [
      h(
        "p",
        `Row ${cell[0] + 1}, col ${cell[1] + 1} in sweep ${shown.sweep}, from the values of sweep ${shown.sweep - 1}:`,
      ),
      table(["Action", "reward + γ × next value", "Q"], lines),
      h("p", "The new value is the largest: ", h("b", `V = ${figure(best)}`)),
      shown.values[cell[0]][cell[1]] === null &&
        h("p.note", "No goal can be reached from here, so it falls for ever, to V = −∞."),
    ];
  }

  await generate(3);
  return h(
    "",
    heading(
      "Maze",
      "Every move costs 1. Watch value iteration spread the news outward from the goal.",
    ),
    h(
      ".columns",
      h(".stack", board, row(run, sweep), tool),
      h(
        ".stack",
        card("Bellman update", update),
        card(
          "The maze",
          row(gamma, slip),
          row(
            size,
            button("Generate", () => generate(randomSeed())),
            button("Clear walls", clear),
          ),
        ),
      ),
    ),
  );
}
