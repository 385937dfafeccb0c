// Start, stop, resume and compare runs.

import { api, latestOnly, pause } from "../parts/api.js";
import {
  button,
  card,
  chart,
  fill,
  h,
  heading,
  number,
  primary,
  row,
  select,
} from "../parts/dom.js";

const MOST_COMPARED = 6;

const rounded = (value) =>
  value.toLocaleString(
    "en",
    Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export default async function page({ games }) {
  const recipes = Object.fromEntries(
    games.flatMap(({ name, recipes: own }) =>
      Object.entries(own).map(([label, fields]) => [label, { game: name, ...fields }]),
    ),
  );
  const fresh = latestOnly();
  let compared = null; // Until the person chooses, it is the newest run.
  let drawn = "";
  let drawnAt = -Infinity;

  const list = h(".stack.runs");
  const curves = chart("Learning curves");
  const recipe = select("Learn", Object.keys(recipes), "Snake");
  const minutes = number("Minutes", { min: 0.1, max: 1440, step: "any", value: 2 });
  const seed = number("Seed", { min: 0, value: 0 });
  const along = select(
    "Against",
    [["seconds", "time"], "steps", ["episode", "episodes"]],
    "seconds",
    () => refresh(true),
  );
  const curvesCard = card("Curves", row(along), curves);

  async function act(verb, question) {
    const { run } = await api(`runs/${verb}`, question);
    if (verb === "start") compared = [run];
    await refresh(true);
  }

  function compare(name, isOn, chosen) {
    compared = isOn
      ? [...chosen, name].slice(-MOST_COMPARED)
      : chosen.filter((other) => other !== name);
    return refresh(true);
  }

  function entry({ name, game, active, playable, figures, latest }, chosen) {
    const box = h("input", {
      type: "checkbox",
      checked: chosen.includes(name),
      onchange: () => compare(name, box.checked, chosen),
    });
    const known = Object.entries(figures)
      .filter(([key]) => key in latest)
      .slice(0, 5);
    const summary =
      "seconds" in latest
        ? [
            clock(latest.seconds),
            `${rounded(latest.episode)} episodes`,
            ...known.map(([key, label]) => `${label} ${rounded(latest[key])}`),
          ].join(" · ")
        : active
          ? "Starting…"
          : "No figures yet";
    return h(
      ".run",
      h(
        "",
        h("label", box, h("b", name), active && h("span.live", "training")),
        h("p.note", summary),
      ),
      row(
        active && button("Stop", () => act("stop", { run: name })),
        !active &&
          playable &&
          button("Resume", () => act("resume", { run: name, minutes: minutes.value })),
        playable &&
          h(
            "a.button",
            { href: `#${game}?${new URLSearchParams({ agent: `run:${name}` })}` },
            "Watch",
          ),
      ),
    );
  }

  /** Charts take the server's time from the trainer, so unasked they are redrawn seldom. */
  async function refresh(asked) {
    const { runs, failures } = await api("runs");
    const chosen = compared ?? runs.slice(0, 1).map((run) => run.name);
    const failed = Object.entries(failures).map(([name, why]) => h("p.warning", `${name}: ${why}`));
    const example = h(
      "p.note",
      "No runs yet. Start with Snake: in two minutes it learns to fill the board.",
    );
    fill(list, failed, runs.length ? runs.map((run) => entry(run, chosen)) : example);
    const charted = runs.filter((run) => chosen.includes(run.name) && "seconds" in run.latest);
    const columns = Math.max(1, Math.min(3, Math.floor(document.body.clientWidth / 380)));
    const question = { runs: charted.map((run) => run.name), along: along.value, columns };
    const state = JSON.stringify([question, charted.map((run) => run.latest.seconds)]);
    curvesCard.hidden = !charted.length;
    if (charted.length && state !== drawn && (asked || performance.now() - drawnAt > 3000)) {
      curves.show((await api("runs/curves", question, fresh())).svg);
      [drawn, drawnAt] = [state, performance.now()];
    }
  }

  async function poll() {
    await pause(1000, null, list);
    await refresh(false).finally(poll);
  }

  refresh(true).finally(poll);
  const start = primary("Start", () =>
    act("start", { ...recipes[recipe.value], minutes: minutes.value, seed: seed.value }),
  );
  return h(
    ".stack",
    heading(
      "Training",
      "Each trainer is its own process. Close this tab and it goes on; stop the studio and it saves.",
    ),
    card(null, row(recipe, minutes, seed, start)),
    card("Runs", list),
    curvesCard,
  );
}
