// Shows the page that the address names, as #page or #page?agent=NAME.

import { api, report } from "./parts/api.js";

const PAGES = {
  blockblast: "blockblast",
  maze: "maze",
  snake: "snake",
  go: "twoplayer",
  connect4: "twoplayer",
  training: "training",
};

// A page is built once and kept, so that a look at another one loses no game.
const built = new Map();

async function build(name, agent) {
  const [module, { runs }] = await Promise.all([import(`./pages/${PAGES[name]}.js`), api("runs")]);
  const agents = runs.filter((run) => run.game === name && run.playable);
  return module.default({ name, agent, runs: agents.map((run) => `run:${run.name}`) });
}

async function route() {
  const address = location.hash;
  const [asked, query] = address.slice(1).split("?");
  const name = Object.hasOwn(PAGES, asked) ? asked : "blockblast";
  const agent = new URLSearchParams(query).get("agent");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Plywise`;
  }
  await api(`compiled?first=${name}`);
  if (agent || !built.has(name)) built.set(name, await build(name, agent));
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
