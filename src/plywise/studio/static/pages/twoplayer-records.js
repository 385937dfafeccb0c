// Open, review and save a game. A verdict is kept on its move, so it can never go stale.

import { api, Refusal, randomSeed, stream } from "../parts/api.js";
import { button, card, cells, download, filePicker, fill, h, row, table } from "../parts/dom.js";
import { plot } from "../parts/plot.js";
import { showBoard } from "../parts/stage.js";
import { fixed, percent, roughly } from "../parts/words.js";
import { Worker } from "../parts/work.js";
import { branch, question, RECORDED } from "./twoplayer-line.js";

const MAX_BYTES = 500_000;
const MOST_VARIATIONS = 200;

/** What a mistake cost, in words. */
export function costOf({ loss, points }, sides) {
  if (sides.length === 1) return roughly(loss);
  return percent(loss) + (points ? ` and ${fixed(points, 1)} points` : "");
}

export default function records({ name, records: suffixes }, shelf, show) {
  const hasSgf = suffixes.includes(".sgf");
  const [worker, saver] = [new Worker(), new Worker()];
  const [about, progress, result] = [h(".stack"), h(".stack"), h(".stack")];
  let [drawn, reviews] = [[], 0];
  const line = ({ game } = shelf) => game.path(game.end());
  const asked = ({ game, choices } = shelf) => question(game, choices.agent, game.end());

  const open = (file) =>
    saver.run(async (signal) => {
      if (file.size > MAX_BYTES)
        throw new Refusal(`Larger than the limit of ${MAX_BYTES / 1000} kB`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const sgf = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      const setup = { game: name, seed: randomSeed(), sgf };
      const { record_length: length } = await api("twoplayer/view", setup, signal);
      shelf.begin(setup);
      for (let move = 0; move < length; move++) shelf.game.play(RECORDED);
      show();
      showBoard();
    }, "Opening…");

  function review() {
    const [{ game }, nodes, body] = [shelf, line(), { ...asked(), drawn: false }];
    worker.run(async (signal, say) => {
      try {
        for await (const part of stream(
          "twoplayer/review",
          body,
          signal,
          (each) => each.verdicts.length,
        )) {
          say(null);
          fill(
            progress,
            h("progress", { max: part.total, value: part.done, ariaLabel: "Reviewing" }),
          );
          for (const verdict of part.verdicts) {
            const isMistake = part.mistakes.some(({ number }) => number === verdict.number);
            game.annotate({ verdict, isMistake }, nodes[verdict.number - 1]);
          }
        }
      } finally {
        fill(progress);
      }
      shelf.save();
      reviews++;
      element.onreviewed();
    }, "Reviewing…");
  }

  const save = () =>
    saver.once(async (signal) => {
      const { game } = shelf;
      const variations = game
        .ends()
        .slice(-MOST_VARIATIONS)
        .map((node) => branch(game, node));
      const verdicts = line().flatMap((node) => game.note(node).verdict ?? []);
      const { suffix, text } = await api(
        "twoplayer/save",
        { ...asked(), variations, verdicts },
        signal,
      );
      download(`game${suffix}`, text);
    }, "Saving…");

  function reviewView({ sides }) {
    const { game } = shelf;
    const nodes = line();
    const notes = nodes.map((node) => game.note(node)).filter(({ verdict }) => verdict);
    if (!notes.length) return null;
    const jump = (number) => {
      game.go(nodes[number - 1] ?? 0);
      show();
      showBoard();
    };
    const points = notes.map(({ verdict }) => [verdict.number, verdict.chance]);
    const scale = sides.length > 1 ? { range: [0, 1], format: percent } : {};
    const title = sides.length > 1 ? `${sides[0]}'s chance of winning` : "The expected score";
    const cursor = Math.min(Math.max(game.path().length, 1), points.at(-1)[0]);
    const mistake = ({ verdict }) => {
      const { number, move, player, better } = verdict;
      return cells(
        {},
        button(`${number}. ${sides[player]} ${move}`, () => jump(number - 1)),
        costOf(verdict, sides),
        better,
      );
    };
    const mistakes = notes.filter(({ isMistake }) => isMistake).map(mistake);
    return [
      plot(title, [{ points, colour: 0 }], { ...scale, along: "Move", cursor, onpick: jump }),
      mistakes.length
        ? table(["Largest mistakes", "Cost", "Better"], mistakes)
        : h("p.note", "No large mistakes."),
    ];
  }

  const actions = row(
    hasSgf && filePicker("Open an SGF", ".sgf,.gib,.ngf", open),
    button("Review", review),
    button(hasSgf ? "Save SGF" : "Save the moves", save),
  );
  const element = card(
    "The whole game",
    actions,
    saver.notice,
    worker.notice,
    progress,
    result,
    about,
  );
  element.describe = ({ board, players, result: outcome, comment, komi_note: komi }) => {
    const names = players?.map((player, side) => player && `${board.sides[side]}: ${player}`) ?? [];
    const header = [...names, outcome && `Result: ${outcome}`].filter(Boolean).join(" · ");
    fill(
      about,
      header && h("p", header),
      komi && h("p.note", komi),
      comment && h("p.comment", comment),
    );
    // The search's thoughts redraw the page, and would take the chart from under the pointer.
    const state = [shelf.game, shelf.game.cursor, shelf.game.end(), reviews];
    if (state.some((part, index) => part !== drawn[index])) fill(result, reviewView(board));
    drawn = state;
  };
  return element;
}
