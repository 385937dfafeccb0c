// Watch an agent, or play, beside the classic agent on the same seed. A move is a heading.

import { api, randomSeed } from "../parts/api.js";
import { button, card, fill, h, primary, row } from "../parts/dom.js";
import { menu, slider } from "../parts/fields.js";
import { Shelf } from "../parts/shelf.js";
import {
  agentMenu,
  heading,
  history,
  layout,
  navigation,
  showBoard,
  statusLine,
} from "../parts/stage.js";
import { count, fixed } from "../parts/words.js";
import { pause, Worker } from "../parts/work.js";
import { snakeBoard } from "./snake-board.js";

const HUMAN = "you";
const MOVES = ["left", "straight", "right"];
const KEYS = { ArrowUp: 0, ArrowRight: 1, ArrowDown: 2, ArrowLeft: 3, w: 0, d: 1, s: 2, a: 3 };
const PAD = { Left: ["←", 3], Up: ["↑", 0], Down: ["↓", 2], Right: ["→", 1] };
const ENDINGS = { won: "It filled the board.", died: "It died.", starved: "It starved." };
const BATCH = 400;
const SPEEDS = { agent: 4, person: 2.5 };
const LEAD =
  "A learned agent plays the largest of its three Q-values. grid sees only the bare board. Choose “you” to play.";

const summary = ({ score, steps, outcome }, size) => [
  h("b", `Score ${score} of ${size ** 2 - 3}, `),
  `after ${count(steps, "step")}. `,
  outcome in ENDINGS && h("b", `Game over. ${ENDINGS[outcome]}`),
];

function valuesView({ values, has_own_values: isOwn }) {
  if (!isOwn) return h("p.note", "This agent has no Q-values.");
  const best = Math.max(...values.filter((value) => value !== null));
  const one = (q, move) =>
    h(
      q === best ? ".best" : "",
      h("dt", `Q ${MOVES[move]}`),
      h("dd", q === null ? "dies" : fixed(q, 3)),
    );
  return values.length > 0 && h("dl.stats", values.map(one));
}

export default function page({ agents, menus }) {
  const shelf = new Shelf("snake", { agent: "best", speed: SPEEDS.agent }, show);
  const { choices } = shelf;
  const worker = new Worker();
  const turns = [];
  let now = null;
  let ahead = []; // What the agent would go on to do from the cursor.
  let rival = { game: null, moments: [] };
  let running = false;

  const isPerson = () => choices.agent === HUMAN;
  const isOver = () => now !== null && now.outcome !== "playing";
  const [board, rivalBoard, rivalWords, values] = [
    snakeBoard(),
    snakeBoard(),
    h("p"),
    h(".values"),
  ];
  const status = statusLine(worker);
  const steps = navigation(cursor, () => {});
  const past = history(shelf, show);
  const agent = agentMenu("Agent", "snake", [...agents, HUMAN], choices, () => {
    choices.speed = isPerson() ? SPEEDS.person : SPEEDS.agent;
    restart();
  });
  const size = menu(menus.size, restart);
  const pace = (power) => `${Math.round(2 ** power)} steps/s`;
  const speed = slider(
    "Speed",
    { min: 0, max: 10, step: 0.5, value: choices.speed },
    (to) => Object.assign(choices, { speed: to }),
    pace,
  );
  const toggle = primary("Play", () => (running ? show() : isOver() ? restart() : run()));
  const padButton = ([ariaLabel, [sign, to]]) => button(sign, () => turn(to), { ariaLabel });
  const pad = h(".pad.repeats", Object.entries(PAD).map(padButton));

  /** At the end of the line, Next has the agent play one step more. */
  function cursor() {
    const { game } = shelf;
    const look = (method) => () => {
      game[method]();
      show();
    };
    const stepOn = () => {
      running = false;
      worker.run((signal) => advance(1, signal));
    };
    return {
      canGoBack: game.canGoBack,
      canGoOn: game.canGoOn || !(isPerson() || isOver()),
      back: look("back"),
      toStart: look("toStart"),
      toEnd: look("toEnd"),
      forward: game.canGoOn ? look("forward") : stepOn,
    };
  }

  function ask(name, headings, more, signal) {
    const question = { ...shelf.game.setup, headings: headings.join(""), ahead: more };
    return api("snake/play", { ...question, agent: name === HUMAN ? "cycle" : name }, signal);
  }

  async function followRival(signal) {
    if (rival.game !== shelf.game)
      rival = { game: shelf.game, moments: await ask("classic", [], BATCH, signal) };
    const { moments } = rival;
    while (moments.length <= now.steps && moments.at(-1).outcome === "playing") {
      const headings = moments.slice(1).map((moment) => moment.move);
      moments.push(...(await ask("classic", headings, BATCH, signal)).slice(1));
    }
  }

  async function load(signal) {
    [now, ahead] = [null, []];
    draw();
    [now] = await ask(choices.agent, shelf.game.movesTo(), 0, signal);
    await followRival(signal);
    draw();
  }

  async function advance(amount, signal) {
    const { game } = shelf;
    if (!now) await load(signal);
    for (let left = amount; left > 0 && !isOver(); left--) {
      if (isPerson())
        ahead = await ask(HUMAN, [...game.movesTo(), turns[0] ?? now.heading], 0, signal);
      else if (!ahead.length)
        ahead = (await ask(choices.agent, game.movesTo(), BATCH, signal)).slice(1);
      turns.shift();
      now = ahead.shift();
      game.play(now.move);
    }
    running &&= !isOver();
    await followRival(signal);
    shelf.save();
    draw();
  }

  function show() {
    running = false;
    shelf.save();
    worker.run(load);
  }

  function run() {
    worker.run(async (signal) => {
      for (running = true; running; ) {
        const amount = isPerson() ? 1 : Math.ceil(2 ** choices.speed / 50);
        await Promise.all([
          advance(amount, signal),
          pause((1000 * amount) / 2 ** choices.speed, signal, element),
        ]);
      }
    }, null);
  }

  function turn(to) {
    if (turns.length < 2 && turns.at(-1) !== to) turns.push(to);
    if (!running && !isOver()) run();
  }

  function restart() {
    shelf.begin({ size: size.value, seed: randomSeed() });
    [turns.length, now] = [0, null];
    showBoard();
    isPerson() ? show() : run();
  }

  function draw() {
    const { setup } = shelf.game;
    steps.update();
    past.update();
    [size.value, speed.value] = [setup.size, choices.speed];
    [pad.hidden, values.hidden] = [!isPerson(), isPerson()];
    toggle.textContent = running ? "Pause" : isOver() ? "Again" : "Play";
    board.ariaBusy = !now;
    if (!now) return;
    const other = rival.moments[now.steps] ?? rival.moments.at(-1);
    board.draw(now, setup.size);
    rivalBoard.draw(other, setup.size);
    status.say(summary(now, setup.size));
    fill(values, valuesView(now));
    fill(rivalWords, summary(other, setup.size));
  }

  // Before any field gets them, or the arrows would change Size or Speed.
  addEventListener(
    "keydown",
    (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
      if (!(element.isConnected && isPerson() && isPlain && Object.hasOwn(KEYS, event.key))) return;
      event.preventDefault();
      turn(KEYS[event.key]);
    },
    true,
  );

  const element = h(
    "",
    heading("Snake", LEAD),
    layout(
      "of-snake",
      [
        board,
        values,
        pad,
        status,
        h(".bar", steps, toggle),
        row(button("New game", restart), past),
      ],
      [
        card(null, row(agent, size, speed)),
        card("The classic agent, with the same seed", h(".rival", rivalBoard, rivalWords)),
      ],
    ),
  );
  element.open = (watched) => {
    choices.agent = watched || choices.agent;
    agent.refresh();
    now = null; // Its agent may have been trained on, or deleted.
    if (watched || !shelf.game) restart();
    else running ? run() : show();
  };
  return element;
}
