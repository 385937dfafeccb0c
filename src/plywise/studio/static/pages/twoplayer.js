// Play any turn-based game against the engine, and see what it thinks.

import { api, stream } from "../parts/api.js";
import { anyBoard, movesOffBoard } from "../parts/boards.js";
import { button, card, fill, h, primary, row } from "../parts/dom.js";
import { select, tabs } from "../parts/fields.js";
import { Shelf } from "../parts/shelf.js";
import {
  agentMenu,
  heading,
  history,
  layout,
  navigation,
  showBoard,
  statusLine,
} from "../parts/stage.js";
import { pause, Worker } from "../parts/work.js";
import balance from "./twoplayer-balance.js";
import { question, RECORDED, RESIGN } from "./twoplayer-line.js";
import options from "./twoplayer-options.js";
import records, { costOf } from "./twoplayer-records.js";
import { searchView, worthOf } from "./twoplayer-search.js";
import simulation from "./twoplayer-simulation.js";

const LEVELS = Array.from({ length: 12 }, (_, n) => [
  n + 1,
  `${n + 1}${{ 0: ", a beginner", 11: ", the strongest" }[n] ?? ""}`,
]);
const [EVERY_SEAT, NO_SEAT] = ["every", "none"];
const OVERLAYS = { none: "Off", visits: "Visits", prior: "Priors", chance: "Chance" };
const LEAD = "A tree search, which a network from self-play can guide. Make a move to play.";

export default function page(described) {
  const { name, title } = described;
  const shelf = new Shelf(name, { seat: 0, agent: "best", level: 4, overlay: "none" }, () =>
    worker.run(look),
  );
  const { choices } = shelf;
  const worker = new Worker();
  let [view, thought] = [null, null];
  let [isHinted, isEngines] = [false, false];

  const choose = (key) => (value) => {
    choices[key] = value;
    show();
  };
  const board = anyBoard(press);
  const [offBoard, actions, thinking, overlays] = [
    h(".moves.repeats"),
    h("span.actions"),
    h(".stack"),
    h(".stack"),
  ];
  const status = statusLine(worker);
  const steps = navigation(() => shelf.game, show);
  const past = history(shelf, show);
  const seat = select("You play", [], choices.seat, choose("seat"));
  const level = select("Level", LEVELS, choices.level, choose("level"));
  const agent = agentMenu("Engine", name, ["best", "rollout"], choices, show);
  const rules = options(described, restart);
  const hint = primary("Hint", () => {
    isHinted = true;
    draw();
  });
  const controls = h(
    ".stack",
    offBoard,
    status,
    h(".bar", steps, hint),
    row(actions, button("New game", restart), past),
  );
  const asked = () => question(shelf.game, choices.agent);
  const record = records(described, shelf, show);
  const fairness = balance(shelf);
  const stepper = simulation(
    asked,
    (leaf) => board.draw(leaf, { stars: view?.stars }),
    () => {
      controls.hidden = stepper.open;
      stepper.open ? worker.stop() : show();
      showBoard();
    },
  );
  record.onreviewed = draw;

  function restart() {
    shelf.begin(rules.newSetup());
    showBoard();
    show();
  }

  function play(move) {
    shelf.game.play(move === view.recorded ? RECORDED : move);
    show(true);
  }

  function press(action) {
    if (!view || isEngines || stepper.open) return;
    if (action in view.board.legal) return play(action);
    if (view.ownership && view.board.rows.join("")[action] !== ".") {
      shelf.game.annotate({ corrections: [...(shelf.game.note().corrections ?? []), action] });
      show();
    }
  }

  /** The engine answers a move that has just been played, and goes on from the end of a line. */
  function isEnginesTurn(isAnswer) {
    const { game } = shelf;
    const isOnRecord = game.setup.sgf && (!game.canGoBack || game.moves[game.cursor] === RECORDED);
    const isItsSeat = choices.seat !== EVERY_SEAT && choices.seat !== view.board.to_play;
    return isItsSeat && !view.board.over && !isOnRecord && (isAnswer || !game.canGoOn);
  }

  async function look(signal) {
    [view, thought, isHinted, isEngines] = [null, null, false, false];
    draw();
    view = await api("twoplayer/view", asked(), signal);
    draw();
  }

  function show(isAnswer = false) {
    shelf.save();
    if (stepper.open) return Object.assign(stepper, { open: false }); // Which shows the game.
    worker.run(async (signal, say) => {
      await look(signal);
      say(null);
      if (view.board.over) return;
      isEngines = isEnginesTurn(isAnswer === true);
      draw();
      const effort = isEngines ? { level: choices.level } : {};
      for await (thought of stream(
        "twoplayer/think",
        { ...asked(), ...effort },
        signal,
        (each) => each.choice !== null,
      ))
        draw();
      if (!isEngines) return;
      await pause(350, signal, board); // Long enough to see the move before.
      play(thought.choice);
    });
  }

  function words() {
    const { game } = shelf;
    const { board: now, result, ownership } = view;
    const { verdict, isMistake } = game.note(game.next);
    const [best] = (isHinted && thought?.moves) || [];
    const isRecordsEnd = game.moves[game.cursor] === RECORDED && view.recorded === null;
    const passed = now.lately.includes(": pass") && now.sides.length === 2 && !now.over;
    return [
      passed ? h("b", `${now.sides[1 - now.to_play]} passed. `) : !now.over && now.lately,
      h("b", now.status + (isEngines ? ": thinking… " : ". ")),
      isRecordsEnd && result && `The record ends ${result}. `,
      ownership && "Tap a group if it is judged wrongly. ",
      isMistake &&
        `${verdict.move} cost ${costOf(verdict, now.sides)}; ${verdict.better} was better. `,
      isHinted && (best ? `Hint: ${best.move} (${worthOf(best.worth, now)}).` : "Thinking…"),
    ];
  }

  function marks() {
    const { game } = shelf;
    const { stars, ownership, dead, recorded } = view;
    if (view.board.over) return { overlay: "count", stars, ownership, dead };
    const { verdict, isMistake } = game.note(game.next);
    const overlay = isHinted && choices.overlay === "none" ? "chance" : choices.overlay;
    const played = game.moves[game.next] === RECORDED ? recorded : game.moves[game.next];
    return {
      ...thought,
      overlay,
      stars,
      ...(isMistake && { better: verdict.line[0], worse: played }),
    };
  }

  function draw() {
    if (stepper.open) return;
    steps.update();
    past.update();
    rules.show(shelf.game.setup);
    for (const part of [board, offBoard, actions, thinking]) part.ariaBusy = !view;
    hint.disabled = !view || view.board.over || isEngines;
    if (!view) return;
    const { board: now, facts, caution } = view;
    const [isText, disabled] = [now.style === "text", hint.disabled];
    const hinted = isHinted && thought?.moves[0]?.action;
    const move = ([action, label]) =>
      button(label === "pass" ? "Pass" : label, () => view && play(action), {
        disabled,
        ariaPressed: action === hinted,
      });
    const canResign = now.sides.length === 2 && !(shelf.game.setup.sgf && !asked().moves.length);
    board.draw(now, marks());
    status.say(words());
    offBoard.hidden = !isText;
    fill(offBoard, isText && movesOffBoard(now).map(move));
    fill(
      actions,
      !isText && movesOffBoard(now).map(move),
      canResign && button("Resign", () => view && play(RESIGN), { disabled }),
    );
    const others =
      now.sides.length > 1
        ? [
            [EVERY_SEAT, "every side"],
            [NO_SEAT, "no side"],
          ]
        : [[NO_SEAT, "nothing; watch"]];
    seat.offer([...now.sides.entries(), ...others], choices.seat);
    if (!overlays.firstChild) fill(overlays, overlayTabs(isText));
    fill(
      thinking,
      now.over
        ? h("p.note", "The game is over.")
        : thought && searchView(thought, now, isHinted || choices.overlay !== "none"),
      caution && h("p.warning", `Take care: ${caution}.`),
      h(
        "p.note",
        Object.entries(facts)
          .map(([label, value]) => `${label}: ${value}`)
          .join(" · "),
      ),
    );
    record.describe(view);
    fairness.describe(now);
  }

  function overlayTabs(isText) {
    const onBoard = { ...OVERLAYS, ...(view.has_territory && { ownership: "Owner" }) };
    return tabs(
      "Show",
      isText ? { none: "Off", visits: "Its moves" } : onBoard,
      choices.overlay,
      (value) => {
        choices.overlay = value;
        shelf.save();
        draw();
      },
    );
  }

  const element = h(
    "",
    heading(title, LEAD),
    layout(
      "of-turns",
      [board, controls, stepper.controls],
      [
        stepper,
        card("Search", overlays, thinking),
        record,
        card(null, row(seat, level, agent)),
        rules.fields.length > 0 && card("For a new game", row(rules.fields)),
        fairness,
      ],
    ),
  );
  element.open = (watched) => {
    if (watched) Object.assign(choices, { agent: watched, seat: NO_SEAT });
    agent.refresh();
    watched || !shelf.game ? restart() : show();
  };
  return element;
}
