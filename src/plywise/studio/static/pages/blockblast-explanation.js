// The look-ahead's tree, and three agents side by side.

import { api } from "../parts/api.js";
import { chance, describeMove } from "../parts/blocks.js";
import { button, cells, drawer, fill, h, table } from "../parts/dom.js";
import { count } from "../parts/words.js";
import { Worker } from "../parts/work.js";

const AIMS = {
  survive: "leaves the board that it has learned is safest",
  score: "plays for the most points in the whole game",
};

function branch({ moves, rewards }, index) {
  const levels = moves.map(([slot, row, col], ply) => {
    const later = rewards.slice(ply + 1).reduce((sum, reward) => sum + reward, 0);
    return [
      h("b", `${rewards[ply]} + ${later} = ${rewards[ply] + later}`),
      describeMove({ slot, row, col }),
    ];
  });
  const subtree = levels
    .slice(1)
    .reduceRight((inner, level) => h("ul.tree", h("li", level, inner)), null);
  return h("details", { open: index === 0 }, h("summary", levels[0]), subtree);
}

export default function explanation(showPlan) {
  const worker = new Worker();
  const body = h(".stack");
  const element = drawer(
    "Why? Compare agents, and open the search tree",
    load,
    worker.notice,
    body,
  );
  let [layout, goal] = [null, null];

  function agentRow([name, plan]) {
    const lines = `${plan.moves.map((move) => move.lines).join(" + ") || 0} = ${plan.lines}`;
    return cells(
      {},
      button(name, () => showPlan(plan)),
      lines,
      plan.points,
      chance(plan.risk),
    );
  }

  function load() {
    worker.stop();
    fill(body, !layout && h("p.note", "This needs a sure position, with a piece to place."));
    if (!element.open || !layout) return;
    worker.run(async (signal) => {
      const { branches, agents } = await api(`blockblast/explain?goal=${goal}`, layout, signal);
      fill(
        body,
        table(["Agent", "Lines", "Points", "Risk"], Object.entries(agents).map(agentRow)),
        h(
          "p.note",
          `greedy takes the most lines now, and dp3 the most in the hand. best ${AIMS[goal]}.`,
        ),
        h("h3", `dp3's tree: ${count(branches.length, "legal action")}`),
        h("p.note", "An action's value is its own reward, in lines, plus the best value after it."),
        h(".branches.scrolls", branches.map(branch)),
      );
    });
  }

  element.explain = (...asked) => {
    if (JSON.stringify(asked) === JSON.stringify([layout, goal])) return;
    [layout, goal] = asked;
    load();
  };
  return element;
}
