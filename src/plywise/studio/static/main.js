// Shows the page that the address names, as #page or #page?agent=NAME.

import { api, report } from "./parts/api.js";
import { h } from "./parts/dom.js";

const games = api("games");
const pages = games.then((found) => {
  const all = [...found, { name: "training", title: "Training", script: "training" }];
  const links = all.map(({ name, title }) => h("a", { href: `#${name}` }, title));
  document.querySelector("nav").replaceChildren(...links);
  return all;
});

// A page is built once and kept, so that a look at another one loses no game.
const built = new Map();

async function build(page, agent) {
  const [module, { runs }] = await Promise.all([import(`./pages/${page.script}.js`), api("runs")]);
  const own = runs.filter((run) => run.game === page.name && run.playable);
  const names = own.map((run) => `run:${run.name}`);
  return module.default({ ...page, agent, runs: names, games: await games });
}

async function route() {
  const address = location.hash;
  const [asked, query] = address.slice(1).split("?");
  const page = (await pages).find((each) => each.name === asked) ?? (await pages)[0];
  const name = page.name;
  const agent = new URLSearchParams(query).get("agent");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Plywise`;
  }
  await api(`compiled?first=${name}`);
  if (agent || !built.has(name)) built.set(name, await build(page, agent));
  if (address === location.hash) document.querySelector("main").replaceChildren(built.get(name));
}

const root = document.documentElement;
const systemTheme = matchMedia("(prefers-color-scheme: dark)");
const applyTheme = () =>
  (root.dataset.theme = localStorage.theme ?? (systemTheme.matches ? "dark" : "light"));
systemTheme.addEventListener("change", applyTheme);
document.querySelector("#theme").addEventListener("click", () => {
  localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
});
applyTheme();

// The token is in a cookie by now, and should not stay in the history or a bookmark.
history.replaceState(null, "", `/${location.hash}`);
addEventListener("unhandledrejection", (event) => report(event.reason, event));
addEventListener("hashchange", route);
route();
