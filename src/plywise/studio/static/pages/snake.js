// Watch an agent, or play, beside the classic agent on the same seed.

import { api, latestOnly, pause, randomSeed } from "../parts/api.js";
import { button, card, fill, fixed, h, heading, primary } from "../parts/dom.js";
import { menu, row, select, slider, stats } from "../parts/dom.js";

const HUMAN = "you";
const MOVES = ["left", "straight", "right"];
const KEYS = { ArrowUp: 0, ArrowRight: 1, ArrowDown: 2, ArrowLeft: 3, w: 0, d: 1, s: 2, a: 3 };
const ENDINGS = { won: "Filled the board", died: "Died", starved: "Starved" };
const BATCH = 400;

function paint(canvas, { body, food, outcome }, size) {
  const pen = canvas.getContext("2d");
  const dot = ([x, y], radius, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.reset();
  pen.scale(canvas.width / size, canvas.height / size);
  pen.fillStyle = "#8a93b51f";
  for (let cell = 0; cell < size * size; cell++) {
    const [x, y] = [cell % size, Math.floor(cell / size)];
    if ((x + y) % 2) pen.fillRect(x, y, 1, 1);
  }
  Object.assign(pen, { lineWidth: 0.66, lineCap: "round" });
  for (let index = body.length - 1; index > 0; index--) {
    pen.strokeStyle = `hsl(${152 + (60 * index) / body.length} 52% 46%)`;
    pen.beginPath();
    for (const [x, y] of body.slice(index - 1, index + 1)) pen.lineTo(x + 0.5, y + 0.5);
    pen.stroke();
  }
  dot(body[0], 0.42, ["died", "starved"].includes(outcome) ? "#d9534f" : "#2c9465");
  dot(body[0], 0.14, "white");
  if (food) dot(food, 0.3, "#e8833a");
}

/** One board, and the game on it. */
function seat() {
  const canvas = h("canvas.snake", { width: 720, height: 720, role: "img" });
  const [title, figures] = [h("h2"), h(".stack")];
  let game, queue, now;

  function show() {
    const best = Math.max(...now.values.filter((value) => value !== null));
    const value = (q, move) =>
      h(
        q === best ? ".best" : "",
        h("dt", `Q ${MOVES[move]}`),
        h("dd", q === null ? "dies" : fixed(q, 3)),
      );
    paint(canvas, now, game.size);
    canvas.ariaLabel = `A snake of length ${now.body.length}`;
    const ending = ENDINGS[now.outcome];
    fill(
      figures,
      stats({
        Score: `${now.score} of ${game.size ** 2 - 3}`,
        Steps: now.steps.toLocaleString("en"),
      }),
      ending
        ? h("dl.stats", h("", h("dt", "Game over"), h("dd", ending)))
        : h("dl.stats", now.values.map(value)),
    );
  }

  return {
    element: card(null, title, canvas, figures),
    isOver: () => now.outcome !== "playing",
    async begin(name, settings, signal) {
      const next = { agent: name === HUMAN ? "best" : name, ...settings, headings: "" };
      [now, ...queue] = await api("snake/play", next, signal);
      [game, title.textContent] = [next, name];
      show();
    },
    async advance(steps, signal) {
      for (; steps > 0 && !this.isOver(); steps--) {
        if (!queue.length)
          [, ...queue] = await api("snake/play", { ...game, ahead: BATCH }, signal);
        now = queue.shift();
        game.headings += now.heading;
      }
      show();
    },
    async steer(heading, signal) {
      const next = { ...game, headings: game.headings + (heading ?? now.heading) };
      [now] = await api("snake/play", next, signal);
      game = next;
      show();
    },
  };
}

export default async function page({ agent: watched, runs, menus }) {
  const fresh = latestOnly();
  const [own, classic] = [seat(), seat()];
  const turns = [];
  let running = false;

  const agent = select(
    "Agent",
    ["best", HUMAN, "cycle", "greedy", "classic", ...runs],
    watched ?? "best",
    () => {
      speed.value = agent.value === HUMAN ? 2.5 : 4;
      document.activeElement.blur(); // The arrow keys now steer.
      return restart();
    },
  );
  const size = menu(menus.size, restart);
  const speed = slider(
    "Speed",
    { min: 0, max: 10, step: 0.5, value: 4 },
    null,
    (power) => `${Math.round(2 ** power)} steps/s`,
  );
  const toggle = primary("Pause", () => (running ? stop() : run()));
  const arrows = [
    ["Left", "←", 3],
    ["Up", "↑", 0],
    ["Down", "↓", 2],
    ["Right", "→", 1],
  ];
  const pad = h(
    ".pad",
    arrows.map(([ariaLabel, sign, to]) => button(sign, () => turn(to), { ariaLabel })),
  );
  own.element.insertBefore(pad, own.element.lastChild);

  function stop() {
    [running, toggle.textContent] = [false, "Play"];
    return fresh();
  }

  async function advance(steps, signal) {
    const ownMove =
      agent.value === HUMAN ? own.steer(turns.shift(), signal) : own.advance(steps, signal);
    await Promise.all([ownMove, classic.advance(agent.value === HUMAN ? 1 : steps, signal)]);
  }

  async function run() {
    if (own.isOver() && (agent.value === HUMAN || classic.isOver())) return restart();
    const signal = fresh();
    [running, toggle.textContent] = [true, "Pause"];
    do {
      const steps = Math.ceil(2 ** speed.value / 50);
      await Promise.all([
        advance(steps, signal),
        pause((1000 * steps) / 2 ** speed.value, signal, element),
      ]);
    } while (!own.isOver() || (agent.value !== HUMAN && !classic.isOver()));
    stop();
  }

  function turn(heading) {
    if (turns.length < 2 && turns.at(-1) !== heading) turns.push(heading);
    if (!running && !own.isOver()) run();
  }

  async function restart() {
    const [signal, settings] = [stop(), { size: size.value, seed: randomSeed() }];
    turns.length = 0;
    pad.hidden = agent.value !== HUMAN;
    await Promise.all([
      own.begin(agent.value, settings, signal),
      classic.begin("classic", settings, signal),
    ]);
    if (pad.hidden) run();
  }

  addEventListener("keydown", (event) => {
    const isSteering = element.isConnected && !pad.hidden && !event.target.matches("select, input");
    if (isSteering && Object.hasOwn(KEYS, event.key)) {
      event.preventDefault();
      turn(KEYS[event.key]);
    }
  });

  const lead =
    "Each move is the largest of three learned Q-values. Choose “you” to play with the arrow keys.";
  const element = h(
    ".stack",
    heading("Snake", lead),
    card(
      null,
      row(
        agent,
        size,
        speed,
        toggle,
        button("Step", () => advance(1, stop())),
        button("New game", restart),
      ),
    ),
    h(".pair", own.element, classic.element),
  );
  await restart();
  return element;
}
