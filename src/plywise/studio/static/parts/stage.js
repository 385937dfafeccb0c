// What every game's page has: the board, what is going on, and Back and Next, all in view at once.

import { api } from "./api.js";
import { button, fill, h } from "./dom.js";
import { select } from "./fields.js";

const RUN = "run:";

export const heading = (title, lead, ...after) =>
  h(".heading", h("", h("h1", title), h("p", lead)), after);

/** `kind` decides how much of the screen's height the board may take. */
export const layout = (kind, stage, side) =>
  h(".columns", h(`.stage.${kind}`, stage), h(".stack", side));

/** On a phone, what has changed the board may lie far below it. */
export const showBoard = () =>
  document.querySelector(".stage")?.getBoundingClientRect().top < 0 && scrollTo(0, 0);

/** While the worker has something to say, that takes the place of the words. */
export function statusLine(worker) {
  const words = h("p", { role: "status" });
  const element = h(".status", words, worker.notice);
  element.say = (...parts) => fill(words, parts);
  return element;
}

/** `cursor()` gives a Game, or whatever else has its ways of moving. */
export function navigation(cursor, onmove, { ends = true } = {}) {
  const mover = (label, method, properties) => {
    const move = () => {
      cursor()[method]();
      onmove();
    };
    return button(label, move, properties);
  };
  const back = [
    ends && mover("«", "toStart", { ariaLabel: "To the start" }),
    mover("Back", "back"),
  ];
  const on = [mover("Next", "forward"), ends && mover("»", "toEnd", { ariaLabel: "To the end" })];
  const element = h(".navigation.repeats", back, on);
  element.update = () => {
    for (const each of back.filter(Boolean)) each.disabled = !cursor().canGoBack;
    for (const each of on.filter(Boolean)) each.disabled = !cursor().canGoOn;
  };
  return element;
}

/** A cursor over the whole numbers from 0 to `last`. */
export const counter = (now, last, go) => ({
  canGoBack: now > 0,
  canGoOn: now < last,
  back: () => go(now - 1),
  forward: () => go(now + 1),
  toStart: () => go(0),
  toEnd: () => go(last),
});

/** Undo and Redo of whatever replaced a game, and the way to the last move's alternatives. */
export function history(shelf, onmove, { variations = true } = {}) {
  const element = h("span.history.repeats");
  const step = (by) => {
    shelf.at += by;
    onmove();
  };
  element.update = () => {
    const { game } = shelf;
    const siblings = variations ? game.siblings() : [];
    const place = siblings.indexOf(game.cursor) + 1;
    const other = () => {
      game.go(siblings[place % siblings.length]);
      onmove();
    };
    fill(
      element,
      button("Undo", () => step(-1), {
        disabled: !shelf.canUndo,
        title: "Bring back the game before",
      }),
      shelf.canRedo && button("Redo", () => step(1)),
      siblings.length > 1 && button(`Variation ${place} of ${siblings.length}`, other),
    );
  };
  return element;
}

/** The game's own agents, and its runs as they now are. One that is gone stays, and says so. */
export function agentMenu(label, game, names, choices, onchange) {
  const element = select(label, names, choices.agent, (agent) => {
    choices.agent = agent;
    onchange();
  });
  element.refresh = async () => {
    const { runs } = await api("runs").catch(() => ({ runs: null }));
    const own = (runs ?? []).filter((run) => run.game === game && run.playable);
    const offered = [
      ...names.map((name) => [name, name]),
      ...own.map((run) => [RUN + run.name, run.title]),
    ];
    if (!offered.some(([name]) => name === choices.agent)) {
      offered.push([choices.agent, choices.agent.replace(RUN, "") + (runs ? " (gone)" : "")]);
    }
    element.offer(offered, choices.agent);
  };
  element.control.addEventListener("pointerenter", element.refresh);
  return element;
}

export const watchLink = (game, run) => `#${game}?${new URLSearchParams({ agent: RUN + run })}`;
