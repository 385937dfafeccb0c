// Play the engine at any two-player game, and see what it thinks.

import { api, latestOnly, pause, randomSeed, stream } from "../parts/api.js";
import { button, card, cells, fill, h, heading, percent } from "../parts/dom.js";
import { menu, row, select, slider, table, tabs } from "../parts/dom.js";
import { grid } from "../parts/grid.js";
import { actionAt, drawStones, movesOffBoard } from "../parts/stones.js";
import records from "./twoplayer-records.js";
import simulation from "./twoplayer-simulation.js";

const RESIGN = -2;
const STRENGTHS = [
  [1, "instinct"],
  [50, "quick"],
  [400, "steady"],
  [1600, "strong"],
  [6400, "strongest"],
];
const ENGINE_SIDES = { first: [1], second: [0], both: [], neither: [0, 1] };

export default async function page({ name: game, title, menus, records: kinds, ...given }) {
  const { agent: watched, runs } = given;
  const fresh = latestOnly();
  let seed = randomSeed();
  let line = { sgf: null, upto: null, moves: [] };
  let view = await api("twoplayer/view", { game });
  let thought, resigned;
  let leaf = null; // Shown in place of the game while a simulation is stepped through.

  const { style } = view.board;
  const press = (cell) => play(actionAt(view.board, cell));
  const board = style === "text" ? h("pre") : grid(style, "Board", { press });
  const [status, thinking, controls] = [h("p.status", { role: "status" }), h(".stack"), row()];
  const again = () => go(line);
  const roles = [
    ["first", "first"],
    ["second", "second"],
    ["both", "both sides"],
    ["neither", "neither side"],
  ];
  const role = select("You play", roles, watched ? "neither" : "first", again);
  const agent = select("Engine", ["best", "rollout", ...runs], watched ?? "best", again);
  const strength = select("Strength", STRENGTHS, 400, again);
  const options = Object.entries(menus).map(([name, each]) => [name, menu(each, restart)]);
  const overlays = {
    visits: "Visits",
    prior: "Priors",
    chance: "Chance",
    ...(view.has_territory && { ownership: "Owner" }),
    none: "Off",
  };
  const overlay = tabs("On the board", overlays, draw);
  const scrubber = slider("Move", { min: 0, max: 1, value: 0 }, () => jump(scrubber.value));

  const chosen = () => Object.fromEntries(options.map(([name, field]) => [name, field.value]));
  const question = (of = line) => ({ game, ...chosen(), agent: agent.value, seed, ...of });
  const isEngines = (side) =>
    !(line.sgf && !line.moves.length) && ENGINE_SIDES[role.value].includes(side);
  const stepper = simulation(question, (shown) => ((leaf = shown), draw()));
  const record = records({
    hasSgf: kinds.includes(".sgf"),
    question,
    open: (sgf) => go({ sgf, upto: null, moves: [] }),
    jump,
  });

  /** To the position after that many moves of the record, or of the game. */
  function jump(number, moves) {
    if (line.sgf) return go({ sgf: line.sgf, upto: number, moves: [] });
    role.value = "both";
    return go({ ...line, moves: moves.slice(0, number) });
  }

  function restart() {
    seed = randomSeed();
    record.reset();
    return go({ sgf: null, upto: null, moves: [] });
  }

  function play(action) {
    if (leaf) return stepper.reset();
    if (action in view.board.legal && !isEngines(view.board.to_play) && !resigned) {
      return go({ ...line, moves: [...line.moves, action] });
    }
  }

  function undo() {
    if (role.value === "neither") role.value = "both";
    const reply = isEngines(1 - view.board.to_play);
    return go({ ...line, moves: line.moves.slice(0, reply ? -2 : -1) });
  }

  async function go(next) {
    const signal = fresh();
    view = await api("twoplayer/view", question(next), signal);
    [line, thought, resigned] = [next, null, false];
    stepper.reset();
    if (view.board.over) return;
    for await (thought of stream(
      "twoplayer/think",
      { ...question(), simulations: strength.value },
      signal,
    ))
      draw();
    if (!isEngines(view.board.to_play)) return;
    await pause(350, signal, board); // Long enough to see what it chose from.
    resigned = thought.choice === RESIGN;
    return resigned ? draw() : void go({ ...line, moves: [...line.moves, thought.choice] });
  }

  function draw() {
    const { sides, to_play: toPlay, over } = view.board;
    const marks = over
      ? { overlay: "ownership", ownership: view.ownership }
      : { ...thought, overlay: overlay.value };
    if (style === "text") board.textContent = (leaf ?? view.board).rows.join("\n");
    else drawStones(board, leaf ?? view.board, leaf ? {} : marks);
    const waits = !over && !resigned && isEngines(toPlay);
    status.textContent = leaf
      ? "The leaf that this simulation reached"
      : resigned
        ? `${sides[toPlay]} resigns`
        : view.board.status + (waits ? ": thinking…" : "");
    scrubber.hidden = !line.sgf;
    scrubber.control.max = view.record_length;
    scrubber.value = line.upto ?? view.record_length;
    record.describe(view);
    const offBoard = movesOffBoard(view.board).map(([action, name]) =>
      button(name === "pass" ? "Pass" : name, () => play(action), { disabled: waits || resigned }),
    );
    fill(
      controls,
      button("Undo", undo, { disabled: !line.moves.length }),
      offBoard,
      button("New game", restart),
    );
    thinking.ariaBusy = !over && !thought;
    if (thought || over)
      fill(thinking, over ? h("p.note", "The game is over.") : thoughtView(sides));
  }

  function thoughtView(sides) {
    const meter = h(`.meter.${style}-colours`, h("i"));
    meter.style.setProperty("--share", thought.chance);
    const chances = h(
      ".ends",
      h("b", `${sides[0]} ${percent(thought.chance)}`),
      h("b", `${sides[1]} ${percent(1 - thought.chance)}`),
    );
    if (overlay.value === "none") return [chances, meter];
    const rows = thought.moves
      .slice(0, 4)
      .map(({ move, visits, prior, worth }) =>
        cells({}, move, visits, percent(prior), visits ? percent((1 + worth) / 2) : "–"),
      );
    const expected = `${thought.simulations.toLocaleString("en")} simulations. It expects ${thought.line.slice(0, 8).join(" ")}`;
    return [
      chances,
      meter,
      table(["Move", "Visits", "Prior", "Chance"], rows),
      h("p.note", expected),
    ];
  }

  draw();
  go(line);
  const lead = "A tree search, which a network from self-play can guide. Make a move to play.";
  return h(
    "",
    heading(title, lead),
    h(
      ".columns",
      h(".stack", board, scrubber, h(".ends", status, controls), overlay),
      h(
        ".stack",
        card("Search", thinking),
        card(
          null,
          row(
            role,
            agent,
            strength,
            options.map(([, field]) => field),
          ),
        ),
        stepper,
        record,
      ),
    ),
  );
}
