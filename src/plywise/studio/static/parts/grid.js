// A board of buttons, for mouse, touch and keyboard alike. It is one stop for the Tab key.

import { h } from "./dom.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * `press(cell, isFirst)` gets each cell that is chosen and, if `paints`, each that is dragged over.
 * `hover(cell)` gets the cell under the mouse or the focus, or null.
 */
export function grid(kind, label, { press, hover, paints = false }) {
  const element = h(`.grid.${kind}`, { role: "group", ariaLabel: label });
  const indexOf = (target) => [...element.children].indexOf(target?.closest("button"));
  let width = 0;
  let painted = null;

  /** `describe(cell)` gives the cell's {classes, label, text, vars}. */
  element.draw = (rows, columns, describe) => {
    if (rows * columns !== element.children.length || columns !== width) {
      const cell = (_, index) => h("button", { type: "button", tabIndex: index ? -1 : 0 });
      element.replaceChildren(...Array.from({ length: rows * columns }, cell));
      element.style.setProperty("--columns", (width = columns));
    }
    [...element.children].forEach((cell, index) => {
      const { classes, label, text = "", vars = {} } = describe(index);
      cell.className = classes.filter(Boolean).join(" ");
      cell.ariaLabel = label;
      if (cell.textContent !== String(text)) cell.textContent = text;
      for (const [name, value] of Object.entries(vars)) cell.style.setProperty(`--${name}`, value);
    });
  };

  element.classList.toggle("paints", paints);
  element.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (indexOf(event.target) >= 0 && (byKeyboard || !paints)) press(indexOf(event.target), true);
  });
  element.addEventListener("pointerdown", (event) => {
    if (paints && event.button === 0 && indexOf(event.target) >= 0) {
      press((painted = indexOf(event.target)), true);
    }
  });
  element.addEventListener("pointermove", (event) => {
    const cell = indexOf(document.elementFromPoint(event.clientX, event.clientY));
    if (!event.buttons) painted = null;
    if (cell < 0) return;
    if (event.pointerType === "mouse") hover?.(cell);
    if (painted !== null && cell !== painted) press((painted = cell), false);
  });
  element.addEventListener("pointerleave", () => ((painted = null), hover?.(null)));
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
