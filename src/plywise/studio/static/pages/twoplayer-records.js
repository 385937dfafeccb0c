// Open, review and save a game.

import { api, latestOnly, refuse, stream } from "../parts/api.js";
import { button, card, cells, chart, download, filePicker, fill, h } from "../parts/dom.js";
import { percent, row, table } from "../parts/dom.js";

const MAX_BYTES = 500_000;

export default function records({ hasSgf, question, open, jump }) {
  const fresh = latestOnly();
  const [about, result, chances] = [
    h(".stack"),
    h(".stack"),
    chart("The chance of winning after each move"),
  ];
  let sides;
  let reviewed = null;

  async function load(file) {
    if (file.size > MAX_BYTES) return refuse(`Larger than the limit of ${MAX_BYTES / 1000} kB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    element.reset();
    await open(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
  }

  /** What a review depends on. With a record, that is not the place in it. */
  const gameKey = ({ sgf, moves }) => sgf ?? moves.join();

  async function review() {
    const asked = question();
    let last;
    for await (last of stream("twoplayer/review", asked, fresh())) {
      fill(result, h("progress", { max: last.total, value: last.done, ariaLabel: "Reviewing" }));
    }
    reviewed = { key: gameKey(asked), sgf: last.sgf };
    chances.show(last.chart);
    const mistake = ({ number, move, player, loss, better }) =>
      cells(
        {},
        button(`${number}. ${sides[player]} ${move}`, () => jump(number - 1, asked.moves)),
        percent(loss),
        better,
      );
    const mistakes = last.mistakes.map(mistake);
    fill(
      result,
      chances,
      mistakes.length
        ? table(["Largest mistakes", "Cost", "Better"], mistakes)
        : h("p.note", "No large mistakes."),
    );
  }

  async function save() {
    const isReviewed = reviewed?.key === gameKey(question());
    download("game.sgf", (isReviewed ? reviewed : await api("twoplayer/sgf", question())).sgf);
  }

  const actions = row(
    hasSgf && filePicker("Open an SGF", ".sgf,.gib,.ngf", load),
    button("Review", review),
    hasSgf && button("Save SGF", save),
  );
  const element = card("The whole game", actions, about, result);
  element.reset = () => {
    fresh();
    reviewed = null;
    fill(result);
  };
  element.describe = ({ board, players, comment, komi_note: komi }) => {
    ({ sides } = board);
    const names =
      players?.some(Boolean) && players.map((name, side) => `${sides[side]}: ${name}`).join(" · ");
    fill(
      about,
      names && h("p", names),
      komi && h("p.note", komi),
      comment && h("p.comment", comment),
    );
  };
  return element;
}
