// Shows the page that the address names, as #page or #page?agent=NAME.

import { api } from "./parts/api.js";
import { fill, h } from "./parts/dom.js";
import { announce, Worker } from "./parts/work.js";

const TRAINING = { name: "training", title: "Training", script: "training" };
const main = document.querySelector("main");
const worker = new Worker();
/** A page is built once. `open(agent)` is called each time that it is shown. */
const built = new Map();
let games;

async function route(signal) {
  const [asked, query] = decodeURI(location.hash.slice(1)).split("?");
  fill(main, worker.notice);
  games ??= await api("games", undefined, signal);
  const pages = [...games, TRAINING];
  const page = pages.find(({ name }) => name === asked) ?? pages[0];
  const link = (each) =>
    h("a", { href: `#${each.name}`, ariaCurrent: each === page ? "page" : null }, each.title);
  document.querySelector("nav").replaceChildren(...pages.map(link));
  document.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
  document.title = `${page.title} · Plywise`;
  if (!built.has(page.name)) {
    await api(`compiled?first=${encodeURIComponent(page.name)}`, undefined, signal);
    const module = await import(`./pages/${page.script}.js`);
    signal.throwIfAborted();
    built.set(page.name, module.default({ ...page, games }));
  }
  const agent = query && new URLSearchParams(location.hash.split("?")[1]).get("agent");
  // A reload is to keep the game, and not to begin watching anew. The token is in a cookie by now.
  history.replaceState(null, "", `/#${page.name}`);
  main.replaceChildren(built.get(page.name));
  built.get(page.name).open(agent);
}

const root = document.documentElement;
const systemTheme = matchMedia("(prefers-color-scheme: dark)");
function applyTheme() {
  root.dataset.theme = localStorage.theme ?? (systemTheme.matches ? "dark" : "light");
}
systemTheme.addEventListener("change", applyTheme);
document.querySelector("#theme").addEventListener("click", () => {
  localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
});
applyTheme();

addEventListener("unhandledrejection", ({ reason }) => announce(reason.message));
addEventListener("hashchange", () => worker.run(route));
worker.run(route);
