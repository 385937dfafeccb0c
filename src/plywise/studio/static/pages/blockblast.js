import { fill, h } from "../parts/dom.js";
import { tabs } from "../parts/fields.js";
import { Shelf } from "../parts/shelf.js";
import { heading } from "../parts/stage.js";
import game from "./blockblast-game.js";
import solver from "./blockblast-solver.js";

const AGENTS = ["best", "dp3", "dp2", "greedy"];
const LEAD =
  "Pick, drop or paste a screenshot, or paint the board, and get the safest three moves.";

export default function page() {
  const shelf = new Shelf("blockblast", { mode: "solve" });
  const views = { solve: solver(AGENTS), play: game(AGENTS) };
  const body = h("");
  const modes = tabs("Mode", { solve: "Solve", play: "Play" }, shelf.choices.mode, show);

  function show(mode, agent) {
    shelf.choices.mode = mode;
    shelf.save();
    modes.choose(mode);
    fill(body, views[mode]);
    views[mode].open(agent);
  }

  const element = h("", heading("Block Blast", LEAD, modes), body);
  element.open = (agent) => show(agent ? "play" : shelf.choices.mode, agent);
  return element;
}
