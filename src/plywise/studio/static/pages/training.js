// Start, stop, resume, name, delete and compare runs.

import { api } from "../parts/api.js";
import { ask, button, card, fill, h, primary, row } from "../parts/dom.js";
import { number, select, text } from "../parts/fields.js";
import { Shelf } from "../parts/shelf.js";
import { heading, watchLink } from "../parts/stage.js";
import { roughly } from "../parts/words.js";
import { pause, Worker } from "../parts/work.js";
import { AXES, curves } from "./training-curves.js";

const COLOURS = 6;
const SHOWN_FIGURES = 4;
const LEAD =
  "Each trainer is its own process. Close this tab and it goes on; stop the studio and it saves.";
const FIRST_HINT = "No runs yet. Start with Snake: in two minutes it learns to fill the board.";

const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const minutesField = (label) => number(label, { min: 0.1, max: 1440, step: "any", value: 2 });
const nameField = (value) => text("Name", { maxLength: 60, value, placeholder: "optional" });

function summary({ active, figures, latest }) {
  if (!("seconds" in latest)) return active ? "Starting…" : "No figures yet";
  const known = Object.entries(figures).filter(([key]) => key in latest);
  const own = known
    .slice(0, SHOWN_FIGURES)
    .map(([key, label]) => `${label} ${roughly(latest[key])}`);
  return [clock(latest.seconds), `${roughly(latest.episode)} episodes`, ...own].join(" · ");
}

export default function page({ games }) {
  const recipes = Object.fromEntries(
    games.flatMap(({ name, recipes: own }) =>
      Object.entries(own).map(([label, fields]) => [label, { game: name, ...fields }]),
    ),
  );
  // Until the person chooses, the newest run is the one that is compared.
  const shelf = new Shelf("training", { compared: null, colours: {}, along: "seconds" });
  const { choices } = shelf;
  const [watcher, actor] = [new Worker(), new Worker()];
  let drawn = "";

  const [list, charts] = [h(".stack.runs"), h(".charts")];
  const recipe = select("Learn", Object.keys(recipes), "Snake");
  const [title, minutes] = [nameField(""), minutesField("Minutes")];
  const seed = number("Seed", { min: 0, max: 2 ** 32 - 1, value: 0 });
  const along = select("Against", Object.entries(AXES), choices.along, (value) =>
    change({ along: value }),
  );
  const curvesCard = card("Curves", row(along), charts);
  const titles = new Set();

  function change(changes) {
    Object.assign(choices, changes);
    shelf.save();
    watch();
  }

  const act = (verb, question) =>
    actor.once(async (signal) => {
      const { run } = await api(`runs/${verb}`, question, signal);
      if (verb === "start") title.value = "";
      change(
        verb === "start" ? { compared: [...(choices.compared ?? []), run].slice(-COLOURS) } : {},
      );
    });

  function start() {
    if (![minutes, seed].every(({ control }) => control.reportValidity())) return;
    let unused = recipe.value.slice(0, 50);
    for (let copy = 2; titles.has(unused); copy++)
      unused = `${recipe.value.slice(0, 50)} (${copy})`;
    act("start", {
      ...recipes[recipe.value],
      title: title.value || unused,
      minutes: minutes.value,
      seed: seed.value,
    });
  }

  async function resume(run) {
    const more = minutesField("More minutes");
    if (await ask(`Resume ${run.title}`, "Resume", more))
      act("resume", { run: run.name, minutes: more.value });
  }

  async function rename(run) {
    const name = nameField(run.title);
    if (await ask(`Rename ${run.title}`, "Rename", name))
      act("rename", { run: run.name, title: name.value });
  }

  async function remove(run) {
    const warning = h("p", "Its weights and its curves will be gone for good.");
    if (await ask(`Delete ${run.title}?`, "Delete", warning)) act("delete", { run: run.name });
  }

  /** A new run gets the colour that fewest have, and keeps it. */
  function colourOf(name) {
    if (!(name in choices.colours)) {
      const taken = Object.values(choices.colours);
      const uses = Array.from(
        { length: COLOURS },
        (_, n) => taken.filter((other) => other === n).length,
      );
      choices.colours[name] = uses.indexOf(Math.min(...uses));
      shelf.save();
    }
    return choices.colours[name];
  }

  function entry(run, chosen) {
    const { name, game, active, seconds_left: left } = run;
    const compare = () =>
      change({
        compared: box.checked
          ? [...chosen, name].slice(-COLOURS)
          : chosen.filter((other) => other !== name),
      });
    const box = h("input", { type: "checkbox", checked: chosen.includes(name), onchange: compare });
    const badge =
      active && h("span.live", left === null ? "training" : `training, ${clock(left)} left`);
    const about = [run.game_title, run.recipe, run.seed !== null && `seed ${run.seed}`].filter(
      Boolean,
    );
    const isWatchable = run.playable && games.find((each) => each.name === game).script !== "maze";
    return h(
      ".run",
      h(
        "",
        h("label", box, h(`i.swatch.colour-${colourOf(name)}`), h("b", run.title), badge),
        h("p.note", about.join(" · ")),
        h("p.note", summary(run)),
      ),
      row(
        active && button("Stop", () => act("stop", { run: name })),
        !active && run.resumable && button("Resume", () => resume(run)),
        isWatchable && h("a.button", { href: watchLink(game, name) }, "Watch"),
        button("Rename", () => rename(run)),
        !active && button("Delete", () => remove(run)),
      ),
    );
  }

  async function refresh(signal) {
    const { runs, failures } = await api("runs", undefined, signal);
    const chosen = (choices.compared ?? [runs[0]?.name]).filter((name) =>
      runs.some((run) => run.name === name),
    );
    const failure = ([name, why]) =>
      h(
        ".notice",
        h("p.warning", `${name}: ${why}`),
        button("Dismiss", () => act("dismiss", { run: name })),
      );
    titles.clear();
    for (const run of runs.toReversed()) {
      titles.add(run.title);
      colourOf(run.name);
    }
    fill(
      list,
      Object.entries(failures).map(failure),
      runs.length ? runs.map((run) => entry(run, chosen)) : h("p.note", FIRST_HINT),
    );
    const charted = runs.filter((run) => chosen.includes(run.name) && "seconds" in run.latest);
    const state = JSON.stringify([
      choices.along,
      charted.map((run) => [run.name, run.title, run.latest.seconds]),
    ]);
    curvesCard.hidden = !charted.length;
    // A chart that is being read holds still.
    if (
      !charted.length ||
      state === drawn ||
      (charts.querySelector("svg:hover") && matchMedia("(hover)").matches)
    )
      return;
    const { points } = await api(
      "runs/series",
      { runs: charted.map((run) => run.name), along: choices.along },
      signal,
    );
    fill(charts, curves(charted, points, choices.along, colourOf));
    drawn = state;
  }

  const watch = () =>
    watcher.run(async (signal) => {
      for (;;) {
        await refresh(signal);
        await pause(1500, signal, list);
      }
    }, null);

  const form = card(null, row(recipe, title, minutes, seed, primary("Start", start)), actor.notice);
  const element = h(
    "",
    heading("Training", LEAD),
    h(".stack", form, card("Runs", watcher.notice, list), curvesCard),
  );
  curvesCard.hidden = true;
  element.open = watch;
  return element;
}
