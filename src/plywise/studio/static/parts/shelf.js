// A page's games and choices, kept in the browser. The server keeps none.

import { Game } from "./game.js";
import { announce } from "./work.js";

const MOST_GAMES = 40;
const MOST_CHARACTERS = 600_000;
const SAVING_DELAY = 400;

export class Shelf {
  games = [];
  at = -1;
  #key;
  #timer = null;

  /** `onelsewhere` is called when another tab has changed what is on it. */
  constructor(name, choices, onelsewhere) {
    this.#key = `plywise:${name}`;
    this.choices = choices;
    this.#load();
    addEventListener("pagehide", () => this.#timer && this.#write());
    document.addEventListener("visibilitychange", () => this.#timer && this.#write());
    addEventListener("storage", ({ key }) => {
      if (key !== this.#key) return;
      this.#load();
      onelsewhere?.();
    });
  }

  get game() {
    return this.games[this.at];
  }

  get canUndo() {
    return this.at > 0;
  }

  get canRedo() {
    return this.at < this.games.length - 1;
  }

  /** The game that this replaces is one Undo away, and no other is dropped for it. */
  begin(setup) {
    this.games.push(...this.games.splice(this.at, 1), new Game(setup));
    this.games = this.games.slice(-MOST_GAMES);
    this.at = this.games.length - 1;
  }

  /** For the rest of a stroke, which is undone as one. */
  amend(setup) {
    this.games[this.at] = new Game(setup);
  }

  save() {
    this.#timer ??= setTimeout(() => this.#write(), SAVING_DELAY);
  }

  #load() {
    try {
      const { games, at, choices } = JSON.parse(localStorage.getItem(this.#key));
      this.games = games.map((stored) => Object.assign(new Game(), stored));
      this.at = at;
      Object.assign(this.choices, choices);
    } catch {
      // Nothing is stored yet.
    }
  }

  #write() {
    clearTimeout(this.#timer);
    this.#timer = null;
    let text = JSON.stringify(this);
    while (text.length > MOST_CHARACTERS && this.at > 1) {
      this.games.shift();
      this.at--;
      text = JSON.stringify(this);
    }
    try {
      localStorage.setItem(this.#key, text);
    } catch {
      announce("This browser has no room to keep the game, so a reload would lose it.");
    }
  }
}
