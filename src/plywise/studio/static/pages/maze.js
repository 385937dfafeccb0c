// Draw a maze, and step through value iteration, or through learning it from play.

import { api, randomSeed } from "../parts/api.js";
import { button, card, fill, h, primary, row } from "../parts/dom.js";
import { menu, slider, tabs } from "../parts/fields.js";
import { grid } from "../parts/grid.js";
import { Shelf } from "../parts/shelf.js";
import { counter, heading, history, layout, navigation, statusLine } from "../parts/stage.js";
import { count, roughly, trimmed } from "../parts/words.js";
import { pause, Worker } from "../parts/work.js";
import { ARROWS, figure, learnedPanel, updatePanel } from "./maze-panels.js";

const KINDS = { "#": "wall", G: "goal", S: "start", ".": "free" };
const METHODS = { sweeps: "Value iteration", qlearning: "Q-learning", sarsa: "SARSA" };
const TOOLS = { inspect: "Inspect", "#": "Wall", G: "Goal", S: "Start" };
const EPISODES = [
  0, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000,
];
const FIRST_SEED = 3;
const LEAD =
  "Every move costs 1. Watch the news spread outward from the goal, by the rules or from play.";

function drawMaze(board, rows, table, lowest, chosen) {
  const width = rows[0].length;
  const path = new Set(table?.path.map(([r, c]) => r * width + c));
  const digits = width > 9 || lowest < -100 ? 0 : 1;
  board.draw(rows.length, width, (cell) => {
    const [r, c] = [Math.floor(cell / width), cell % width];
    const [mark, value] = [rows[r][c], table?.values[r]?.[c] ?? null];
    const sign =
      mark === "G" ? "G" : (mark === "S" ? "S" : "") + (ARROWS[table?.policy[r]?.[c]] ?? "");
    const amount = value === null || width > 15 ? "" : `\n${trimmed(value, digits)}`;
    return {
      classes: [
        KINDS[mark],
        value === null && "unreached",
        path.has(cell) && "path",
        r === chosen[0] && c === chosen[1] && "chosen",
      ],
      text: mark === "#" ? "" : sign + amount,
      label: `row ${r + 1}, col ${c + 1}: ${KINDS[mark]}${mark === "#" || !table ? "" : `, value ${figure(value)}`}`,
      vars: { heat: value === null ? 0 : Math.max(0, 1 - value / (lowest || -1)) },
    };
  });
}

export default function page({ menus }) {
  // A `step` of null is the last.
  const shelf = new Shelf(
    "maze",
    { method: "sweeps", step: null, gamma: 1, slip: 0, cell: [0, 0] },
    show,
  );
  const { choices } = shelf;
  const worker = new Worker();
  let shown = null;
  let [step, last] = [0, 0];
  let playing = false;
  let ink = "#";
  const stroke = { tool: null, isNew: true };

  const change = (changes) => {
    Object.assign(choices, changes);
    show();
  };
  const board = grid("maze", "Maze", { press, paints: true });
  const exact = grid("maze", "Exact values", { press: (cell) => change({ cell: placeOf(cell) }) });
  const exactCard = card("The exact values, by value iteration", h(".smaller", exact));
  const [panel, status] = [h(".stack"), statusLine(worker)];
  const steps = navigation(
    () => counter(step, last, (to) => Object.assign(choices, { step: to })),
    show,
  );
  const past = history(shelf, show);
  const method = tabs("Method", METHODS, choices.method, (value) =>
    change({ method: value, step: null }),
  );
  const tool = tabs("Tool", TOOLS, "inspect");
  const scrubber = slider(
    "Step",
    { min: 0, max: 1, value: 1 },
    (to) => change({ step: to }),
    () => "",
  );
  const gamma = slider("Discount γ", { min: 0.5, max: 1, step: 0.01, value: choices.gamma }, (to) =>
    change({ gamma: to, step: null }),
  );
  const slip = slider("Slip", { min: 0, max: 0.5, step: 0.05, value: choices.slip }, (to) =>
    change({ slip: to, step: null }),
  );
  const size = menu(menus.size, () => generate(randomSeed()));
  const run = primary("Play", () => (playing ? show() : play()));
  const rows = () => shelf.game.setup.rows;
  const placeOf = (cell) => [Math.floor(cell / rows()[0].length), cell % rows()[0].length];

  function redraw(marks, isNew = true) {
    const setup = { rows: marks.join("").match(new RegExp(`.{${rows()[0].length}}`, "g")) };
    if (isNew) shelf.begin(setup);
    else shelf.amend(setup);
    change({ step: null });
  }

  function generate(seed) {
    const asked = { size: size.value, seed };
    worker.run(async (signal) => {
      shelf.begin(await api("maze/generate", asked, signal));
      change({ cell: [0, 0], step: null });
    });
  }

  /** A stroke that begins on S carries it, whatever the tool. No stroke paints over S or G. */
  function press(cell, isFirst) {
    const marks = [...rows().join("")];
    if (isFirst) {
      ink = marks[cell] === "S" ? "S" : marks[cell] === tool.value ? "." : tool.value;
      stroke.tool = tool.value;
      stroke.isNew = true;
    }
    if (tool.value === "inspect" && (isFirst || ink !== "S"))
      return change({ cell: placeOf(cell) });
    if (marks[cell] !== (ink === "." ? stroke.tool : ".")) return;
    const others = ink === "S" ? marks.map((mark) => (mark === "S" ? "." : mark)) : marks;
    redraw(others.with(cell, ink), stroke.isNew);
    stroke.isNew = false;
  }

  async function load(signal) {
    const [r, c] = choices.cell;
    const cell = (rows()[r]?.[c] ?? "#") === "#" ? null : choices.cell;
    const question = { rows: rows(), gamma: choices.gamma, slip: choices.slip, cell };
    shelf.save();
    if (!rows().join("").includes("G")) [shown, step, last] = [null, 0, 0];
    else if (choices.method === "sweeps") {
      shown = await api("maze/sweep", { ...question, sweep: choices.step }, signal);
      [step, last] = [shown.sweep, shown.last];
    } else {
      const stage = choices.step ?? EPISODES.length - 1;
      const asked = { ...question, method: choices.method, episodes: EPISODES[stage] };
      shown = await api("maze/learn", asked, signal);
      [step, last] = [stage, EPISODES.length - 1];
    }
    playing &&= step < last;
    draw();
  }

  function show() {
    playing = false;
    if (!shelf.game) return generate(FIRST_SEED);
    past.update();
    drawMaze(board, rows(), shown, shown?.lowest, choices.cell);
    fill(panel);
    worker.run(load);
  }

  function play() {
    choices.step = step < last ? step : 0;
    worker.run(async (signal) => {
      playing = true;
      for (await load(signal); playing; await load(signal)) {
        await pause(choices.method === "sweeps" ? 140 : 400, signal, board);
        choices.step += Math.ceil(step / 60) || 1; // The late sweeps change little.
      }
    }, null);
  }

  function draw() {
    drawMaze(board, rows(), shown, shown?.lowest, choices.cell);
    exactCard.hidden = !shown?.exact;
    if (shown?.exact) drawMaze(exact, rows(), shown.exact, shown.lowest, choices.cell);
    scrubber.control.max = last;
    [scrubber.value, gamma.value, slip.value, size.value] = [
      step,
      choices.gamma,
      choices.slip,
      rows().length,
    ];
    run.textContent = playing ? "Pause" : "Play";
    method.choose(choices.method);
    steps.update();
    if (!shown)
      return status.say(h("span.warning", "The maze needs a goal. Choose Goal, and tap a cell."));
    const [r, c] = choices.cell;
    const value = shown.values[r]?.[c];
    const here =
      (rows()[r]?.[c] ?? "#") === "#"
        ? ""
        : `The marked cell is worth ${figure(value)}${value === null ? ": no goal can be reached from it" : ""}.`;
    if (shown.exact) {
      status.say(
        h("b", `After ${count(EPISODES[step], "episode")}, `),
        `or ${count(shown.steps, "step")}, the values are off by ${roughly(shown.error)} on average.`,
      );
      fill(panel, learnedPanel(shown, choices.cell, choices.method));
    } else {
      status.say(h("b", `Sweep ${step} of ${last}. `), here);
      fill(panel, updatePanel(shown));
    }
  }

  const clear = () => redraw([...rows().join("").replaceAll("#", ".")]);
  const element = h(
    "",
    heading("Maze", LEAD, method),
    layout(
      "of-maze",
      [board, status, h(".bar", steps, run), tool, scrubber],
      [
        card("One cell", panel),
        exactCard,
        card(
          "The maze",
          row(gamma, slip),
          row(
            size,
            button("Generate", () => generate(randomSeed())),
            button("Clear walls", clear),
            past,
          ),
        ),
      ],
    ),
  );
  exactCard.hidden = true;
  element.open = () => playing || show();
  return element;
}
