// Drives a Go engine as Sabaki does, and prints what came back: node sabaki.js PROGRAM ARGUMENT...

const { ControllerStateTracker } = require("@sabaki/gtp");

const [program, ...words] = process.argv.slice(2);
const tracker = ControllerStateTracker.fromController(program, words);
const { controller } = tracker;

const plays = (moves) => moves.split(",").map((move) => ({ name: "play", args: move.split(" ") }));
const ask = async (name, ...args) => (await controller.sendCommand({ name, args })).content;
const stones = async () => [await ask("list_stones", "b"), await ask("list_stones", "w")];

/** Sabaki ends an analysis by sending its next command. */
async function analyse(name, ...args) {
  const lines = [];
  await controller.sendCommand({ name, args }, ({ line }) => {
    if (line.startsWith("info") && lines.push(line) === 2) ask("protocol_version");
  });
  return lines;
}

async function session() {
  const found = { knows: await tracker.knowsCommand("kata-analyze") };
  const koAfterPasses = "B A2,W B2,B B1,W C1,B E5,W A1,B pass,W pass,B B1";
  await tracker.sync({ boardsize: [9, 9], komi: 6.5, history: plays(koAfterPasses) });
  found.ko = await stones();

  await tracker.sync({ history: plays("B A2,W B2,B B1,W C1,B E5,W A1,B G7") });
  found.variation = await stones();
  found.kata = await analyse("kata-analyze", "W", "10", "ownership", "true");
  found.leela = await analyse("lz-analyze", "W", "10");

  const handicap = { name: "set_free_handicap", args: ["D4", "K10"] };
  const timeSettings = { mainTime: 0, byoyomiTime: 2, byoyomiStones: 1 };
  await tracker.sync({ boardsize: [13, 13], komi: 0.5, timeSettings, history: [handicap] });
  await ask("kata-genmove_analyze", "W", "10");
  found.tracked = tracker.state.history.at(-1).args;
  found.handicap = await stones();
  return found;
}

controller.start();
session()
  .then((found) => console.log(JSON.stringify(found)))
  .finally(() => controller.stop());
