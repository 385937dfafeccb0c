// The chosen runs' figures. Runs share a chart only where their numbers can be compared.

import { plot } from "../parts/plot.js";

const WIDEST_RATIO = 8;
export const AXES = { seconds: "Seconds", steps: "Steps", episode: "Episodes" };

const sizeOf = (points) => Math.max(...points.map(([, y]) => Math.abs(y)));

export function curves(runs, points, along, colourOf) {
  const charts = [];
  for (const run of runs) {
    for (const [key, own] of Object.entries(points[run.name] ?? {})) {
      const [label, size] = [run.figures[key], sizeOf(own)];
      const isAlike = (chart) =>
        chart.game === run.game &&
        chart.label === label &&
        (run.recipe === chart.recipe ||
          Math.max(size, chart.size) <= WIDEST_RATIO * Math.min(size, chart.size));
      if (!charts.some(isAlike)) charts.push({ ...run, label, size, lines: [] });
      charts
        .find(isAlike)
        .lines.push({ points: own, label: run.title, colour: colourOf(run.name) });
    }
  }
  const hasSeveralGames = new Set(runs.map(({ game }) => game)).size > 1;
  return charts.map(({ label, game_title: game, lines }) =>
    plot(hasSeveralGames ? `${game}: ${label}` : label, lines, { along: AXES[along] }),
  );
}
