// The look-ahead's tree, and three agents side by side.

import { api, latestOnly } from "../parts/api.js";
import { chance, describeMove } from "../parts/blocks.js";
import { button, cells, count, fill, h, table } from "../parts/dom.js";

export default function explanation(currentLayout, showPlan) {
  const fresh = latestOnly();
  const body = h(".stack");
  const element = h(
    "details.card",
    h("summary", "Why? Compare agents, and open the search tree"),
    body,
  );

  function branch({ moves, rewards, value }, index) {
    const label = ([slot, row, col], ply) =>
      `${describeMove({ slot, row, col })}: reward ${rewards[ply]}`;
    const [first, ...later] = moves.map(label);
    const subtree = later.reduceRight((inner, text) => h("ul.tree", h("li", text, inner)), null);
    return h(
      "details",
      { open: index === 0 },
      h("summary", h("b", `value ${value}`), first),
      subtree,
    );
  }

  element.refresh = async () => {
    const signal = fresh();
    if (!element.open || !currentLayout().hand.some(Boolean)) return fill(body);
    const { branches, agents } = await api("blockblast/explain", currentLayout(), signal);
    const rows = Object.entries(agents).map(([name, plan]) => {
      const lines = `${plan.moves.map((move) => move.lines).join(" + ") || 0} = ${plan.lines}`;
      return cells(
        {},
        button(name, () => showPlan(plan)),
        lines,
        plan.points,
        chance(plan.risk),
      );
    });
    fill(
      body,
      table(["Agent", "Lines", "Points", "Risk"], rows),
      h(
        "p.note",
        "greedy takes the most lines now, and dp3 the most in the hand. best leaves the board that it has learned is safest.",
      ),
      h("h3", `dp3's tree: ${count(branches.length, "legal action")}`),
      h("p.note", "An action's value is its own reward, in lines, plus the best value after it."),
      h(".branches.scrolls", branches.map(branch)),
    );
  };
  element.ontoggle = element.refresh;
  return element;
}
