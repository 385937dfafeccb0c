// Whether the game is fair, how long it is, and whether thinking pays.

import { stream } from "../parts/api.js";
import { cells, drawer, fill, h, primary, row, table } from "../parts/dom.js";
import { select } from "../parts/fields.js";
import { percent, roughly } from "../parts/words.js";
import { Worker } from "../parts/work.js";

function figuresView(found, sides) {
  const isAlone = sides.length === 1;
  const line = (label, value, interval, format) =>
    value !== null &&
    value !== undefined &&
    cells({}, label, format(value), interval?.map(format).join(" to ") ?? "");
  const figure = (label, key, format = roughly) =>
    line(label, found[key], found[`${key}_ci`], format);
  const seat = (side, n) =>
    line(`${side} wins`, found.seat_wins[n], found.seat_wins_ci[n], percent);
  return table(
    ["", "Found", "95% interval"],
    [
      isAlone ? figure("Score", "return") : [sides.map(seat), figure("Draws", "draws", percent)],
      figure("Moves in a game", "length"),
      figure("Choices in a turn", "choices"),
      figure("Score with 4× the thought", "thinking", isAlone ? roughly : percent),
    ],
  );
}

export default function balance(shelf) {
  const worker = new Worker();
  const body = h(".stack");
  const games = select("Games", [20, 100, 400], 100);
  let [shown, sides] = [null, []];

  function judge() {
    const { sgf, ...setup } = shelf.game.setup;
    const asked = { ...setup, agent: shelf.choices.agent, games: games.value };
    worker.run(async (signal, say) => {
      for await (const { done, total, figures } of stream(
        "twoplayer/balance",
        asked,
        signal,
        (each) => each.figures,
      )) {
        say(null);
        const bar = h("progress", {
          max: total,
          ariaLabel: "Playing",
          ...(done && { value: done }),
        });
        fill(body, figures ? figuresView(figures, sides) : bar);
      }
    });
  }

  const note = h("p.note", "The engine plays itself from the start, at 100 simulations a move.");
  const element = drawer(
    "Is it fair?",
    null,
    note,
    row(games, primary("Find out", judge)),
    worker.notice,
    body,
  );
  /** Figures last only for as long as they are of this game and this engine. */
  element.describe = (board) => {
    const { seed, sgf, ...rules } = shelf.game.setup;
    const key = JSON.stringify([rules, shelf.choices.agent]);
    if (key !== shown) {
      worker.stop();
      fill(body);
    }
    [shown, sides] = [key, board.sides];
  };
  return element;
}
