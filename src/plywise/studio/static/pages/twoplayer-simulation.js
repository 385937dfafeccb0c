// One simulation at a time, in its three phases.

import { api, latestOnly } from "../parts/api.js";
import { button, cells, fill, fixed, h, primary, row, table, tabs } from "../parts/dom.js";

const PHASES = { select: "1 Select", expand: "2 Expand", backup: "3 Back up" };
const MOST = 400;

function edges(first, list, isMarked = () => false) {
  const line = (edge) =>
    cells(
      { className: isMarked(edge) ? "best" : "" },
      edge.move,
      edge.visits,
      fixed(edge.total, 2),
      fixed(edge.value, 2),
      fixed(edge.prior, 2),
    );
  return table([first, "N", "W", "Q", "P"], list.map(line));
}

const VIEWS = {
  select: ({ path, leaf }) => [
    h(
      "p.note",
      path.length
        ? "From the root, take the edge with the largest Q + c·P·√ΣN / (1 + N), until one leads out of the tree."
        : "The tree is empty, so the root is the first leaf.",
    ),
    path.map(({ choices, taken }, depth) =>
      edges(
        `${depth + 1}. ${leaf.sides[taken.player]}`,
        choices,
        (edge) => edge.action === taken.action,
      ),
    ),
  ],
  expand: ({ leaf, value, exact, expanded }) => [
    h(
      "p.note",
      `${exact ? "The result here is known exactly" : "The evaluator gives the leaf a prior P for each move, and a value"}: v = ${fixed(value, 2)} for ${leaf.sides[leaf.to_play]}.`,
    ),
    expanded.length > 0 && edges("New edge", expanded),
  ],
  backup: ({ path }) => [
    h(
      "p.note",
      path.length
        ? "Each edge on the path gains one visit in N, and v in W, as its own player sees it. Q is W / N."
        : "There is no edge above the root to update.",
    ),
    path.map(({ choices, taken }, depth) => {
      const before = choices.find((edge) => edge.action === taken.action);
      return edges(
        `${depth + 1}. ${taken.move}`,
        [
          { ...before, move: "before" },
          { ...taken, move: "after" },
        ],
        (edge) => edge.move === "after",
      );
    }),
  ],
};

/** `showLeaf` gets the board to show, or null for the game's own. */
export default function simulation(question, showLeaf) {
  const fresh = latestOnly();
  let number = 0;
  let found = null;

  const body = h(".stack");
  const phase = tabs("Phase", PHASES, show);
  const next = primary("Next", () => {
    const following = { select: "expand", expand: "backup" }[phase.value];
    return found && following ? (phase.choose(following), show()) : load(number + 1);
  });
  const element = h(
    "details.card",
    { ontoggle: () => (element.open ? load(2) : element.reset()) },
    h("summary", "Step through one simulation"),
    h(
      ".stack",
      row(
        next,
        button("Skip 10 simulations", () => load(number + 10)),
      ),
      body,
    ),
  );

  async function load(wanted) {
    const asked = Math.min(wanted, MOST);
    found = await api("twoplayer/simulation", { ...question(), number: asked }, fresh());
    number = asked;
    phase.choose("select");
    show();
  }

  function show() {
    fill(
      body,
      found && [
        h("h3", `Simulation ${number}`),
        phase,
        h(".stack.scrolls", { tabIndex: 0 }, VIEWS[phase.value](found)),
      ],
    );
    showLeaf(found?.leaf ?? null);
  }

  element.reset = () => {
    fresh();
    [number, found] = [0, null];
    show();
  };
  return element;
}
