// A board of buttons, for mouse, touch and keyboard alike. It is one stop for the Tab key.

import { h } from "./dom.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * `press(cell, isFirst)` gets each cell that is chosen and, if `paints`, each that a mouse
 * is dragged over. A finger only taps, since its drag is a scroll.
 * `hover(cell)` gets the cell under the mouse or the focus, or null.
 */
export function grid(kind, label, { press, hover, paints = false }) {
  const element = h(`.grid.repeats.${kind}`, { role: "group", ariaLabel: label });
  const indexOf = (target) => [...element.children].indexOf(target?.closest("button"));
  let width = 0;
  let painted = null;
  let isStroke = false;

  /** `describe(cell)` gives the cell's {classes, label, text, vars}. */
  element.draw = (rows, columns, describe) => {
    if (rows * columns !== element.children.length || columns !== width) {
      const cell = (_, index) => h("button", { type: "button", tabIndex: index ? -1 : 0 });
      element.replaceChildren(...Array.from({ length: rows * columns }, cell));
      width = columns;
      element.style.setProperty("--columns", columns);
    }
    [...element.children].forEach((cell, index) => {
      const { classes, label, text = "", vars = {} } = describe(index);
      cell.className = classes.filter(Boolean).join(" ");
      cell.ariaLabel = label;
      if (cell.textContent !== String(text)) cell.textContent = text;
      for (const [name, value] of Object.entries(vars)) cell.style.setProperty(`--${name}`, value);
    });
  };

  /** A fast drag skips cells, so each on the straight way there is pressed. */
  function paintTo(cell) {
    const [row, column] = [Math.floor(painted / width), painted % width];
    const [down, right] = [Math.floor(cell / width) - row, (cell % width) - column];
    const steps = Math.max(Math.abs(down), Math.abs(right));
    for (let step = 1; step <= steps; step++) {
      const [r, c] = [row + (down * step) / steps, column + (right * step) / steps];
      press(Math.round(r) * width + Math.round(c), false);
    }
    painted = cell;
  }

  element.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (indexOf(event.target) >= 0 && (byKeyboard || !isStroke)) press(indexOf(event.target), true);
  });
  element.addEventListener("pointerdown", (event) => {
    isStroke = paints && event.pointerType === "mouse" && event.button === 0;
    painted = isStroke && indexOf(event.target) >= 0 ? indexOf(event.target) : null;
    if (painted !== null) press(painted, true);
  });
  element.addEventListener("pointermove", (event) => {
    const cell = indexOf(document.elementFromPoint(event.clientX, event.clientY));
    if (!event.buttons) painted = null;
    if (cell < 0) return;
    if (event.pointerType === "mouse") hover?.(cell);
    if (painted !== null) paintTo(cell);
  });
  element.addEventListener("pointerleave", () => hover?.(null));
  element.addEventListener("focusin", (event) => {
    for (const cell of element.children) cell.tabIndex = cell === event.target ? 0 : -1;
    if (event.target.matches(":focus-visible")) hover?.(indexOf(event.target));
  });
  element.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    const index = indexOf(event.target);
    const column = (index % width) + right;
    if (column >= 0 && column < width) element.children[index + down * width + right]?.focus();
  });
  return element;
}
