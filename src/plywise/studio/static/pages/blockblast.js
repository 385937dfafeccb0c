import { fill, h, heading, tabs } from "../parts/dom.js";
import game from "./blockblast-game.js";
import solver from "./blockblast-solver.js";

export default async function page({ agent, runs }) {
  const agents = ["best", "dp3", "dp2", "greedy", ...runs];
  const makers = { solve: () => solver(agents), play: () => game(agents, agent) };
  const views = {};
  const body = h("");
  const show = async (mode) => fill(body, await (views[mode] ??= makers[mode]()));
  const modes = tabs("Mode", { solve: "Solve", play: "Play" }, show);
  if (agent) modes.choose("play");
  await show(modes.value);
  const lead = "Drop or paste a screenshot, or paint the board, and get the safest three moves.";
  return h("", h(".top", heading("Block Blast", lead), modes), body);
}
