// A line chart that answers to the pointer.

import { fill, h } from "./dom.js";
import { roughly } from "./words.js";

const [WIDTH, HEIGHT] = [420, 190];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, 404, 10, 166];

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function axis(values, from, to, leastStep = 0) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (low === high) [low, high] = [low - 1, high + 1];
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, unit * [1, 2, 2.5, 5, 10].find((size) => size * unit >= rough));
  const first = Math.ceil(low / step);
  return {
    ticks: Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, n) => (first + n) * step,
    ),
    place: (value) => from + ((to - from) * (value - low)) / (high - low),
    value: (place) => low + ((high - low) * (place - from)) / (to - from),
  };
}

const compact = (value) =>
  Math.abs(value) < 10_000 ? roughly(value) : value.toLocaleString("en", { notation: "compact" });

/**
 * Each of `lines` has `points` as [x, y], a `colour` from 0 to 5, and perhaps a `label`.
 * `cursor` is an x to mark, and `onpick` gets the x of the point that is clicked.
 */
export function plot(title, lines, options) {
  const { along, range = [], format = compact, cursor, onpick } = options;
  const all = lines.flatMap(({ points }) => points);
  const xs = axis(
    all.map(([x]) => x),
    LEFT,
    RIGHT,
    onpick ? 2 : 0,
  );
  const ys = axis([...range, ...all.map(([, y]) => y)], BOTTOM, TOP);
  const upright = (x, kind) =>
    shape("line", { class: kind, x1: xs.place(x), x2: xs.place(x), y1: TOP, y2: BOTTOM });
  const pointer = shape("g", {});
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    ys.ticks.map((y) => shape("line", { x1: LEFT, x2: RIGHT, y1: ys.place(y), y2: ys.place(y) })),
    ys.ticks.map((y) =>
      shape("text", { x: LEFT - 6, y: ys.place(y) + 4, "text-anchor": "end" }, format(y)),
    ),
    xs.ticks.map((x) =>
      shape("text", { x: xs.place(x), y: HEIGHT - 6, "text-anchor": "middle" }, compact(x)),
    ),
    cursor !== undefined && upright(cursor, "cursor"),
    lines.map(({ points, colour }) =>
      shape("polyline", {
        class: `colour-${colour}`,
        points: [points[0], ...points].map(([x, y]) => `${xs.place(x)},${ys.place(y)}`).join(" "),
      }),
    ),
    pointer,
  );
  const readout = h("figcaption.note");

  function nearest(event, points) {
    const { left, width } = picture.getBoundingClientRect();
    const x = xs.value(((event.clientX - left) * WIDTH) / width);
    return points.reduce((best, point) =>
      Math.abs(point[0] - x) < Math.abs(best[0] - x) ? point : best,
    );
  }

  function read(event) {
    const found = lines.map((line) => ({ ...line, at: event && nearest(event, line.points) }));
    const dot = ({ at, colour }) =>
      shape("circle", {
        class: `colour-${colour}`,
        cx: xs.place(at[0]),
        cy: ys.place(at[1]),
        r: 4,
      });
    const entry = ({ label, colour, at }) =>
      h("span.entry", label && h(`i.swatch.colour-${colour}`), label, at && h("b", format(at[1])));
    pointer.replaceChildren(...(event ? found.map(dot) : []));
    fill(
      readout,
      h("span.entry", along, event && h("b", compact(nearest(event, all)[0]))),
      found.map(entry),
    );
  }

  picture.onpointermove = picture.onpointerdown = read;
  picture.onpointerleave = (event) => event.pointerType === "mouse" && read(null);
  picture.onclick = (event) => onpick?.(nearest(event, all)[0]);
  read(null);
  return h(onpick ? "figure.plot.picks" : "figure.plot", h("h3", title), picture, readout);
}
