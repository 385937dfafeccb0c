// Building elements and controls. Text only ever becomes text nodes, never markup.

/** h("p.note", {title: "x"}, "text", child). Falsy children are left out. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (content[0]?.constructor === Object) Object.assign(element, content.shift());
  return fill(element, content);
}

// A button that is replaced between its press and its release loses the click, so a redraw waits.
let pressed = null;
const postponed = new Map();
addEventListener(
  "pointerdown",
  (event) => (pressed = event.target.closest("button, a, [type=checkbox]")),
);
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, () => {
    pressed = null;
    setTimeout(() => postponed.forEach((children, element) => pressed || fill(element, children)));
  });
}

/** Replace an element's children. If one had the focus, the one in its place gets it. */
export function fill(element, ...children) {
  if (element.contains(pressed)) {
    postponed.set(element, children);
    return element;
  }
  postponed.delete(element);
  const focusable = () => [...element.querySelectorAll("button, a, input, summary")];
  const focused = focusable().indexOf(document.activeElement);
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  focusable()[focused]?.focus({ preventScroll: true });
  return element;
}

export const button = (label, onclick, properties = {}) =>
  h("button", { type: "button", onclick, ...properties }, label);

export const primary = (label, onclick, properties = {}) =>
  button(label, onclick, { className: "primary", ...properties });

export const card = (title, ...children) => h("section.card", title && h("h2", title), children);

export const row = (...children) => h(".row", ...children);

export const heading = (title, lead) => h(".heading", h("h1", title), h("p", lead));

/** A labelled control, whose `value` reads and writes as the control's does. */
function field(label, control, read, ...after) {
  const element = h("label.field", h("span", label, after), control);
  control.ariaLabel = label;
  return Object.defineProperty(element, "value", {
    get: () => read(control.value),
    set: (value) => {
      control.value = value;
      control.dispatchEvent(new Event("show"));
    },
  });
}

/** `options` are values, or [value, label] pairs. */
export function select(label, options, value, onchange) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const control = h("select", { onchange });
  for (const [own, text] of pairs) control.add(new Option(text, own, false, own === value));
  return field(label, control, () => pairs[control.selectedIndex][0]);
}

export function number(label, properties, onchange) {
  return field(label, h("input", { type: "number", onchange, ...properties }), Number);
}

export function slider(label, { value, ...range }, oninput, format = String) {
  const control = h("input", { type: "range", ...range, value });
  const shown = h("span.shown");
  const show = () => (shown.textContent = format(Number(control.value)));
  control.addEventListener("show", show);
  control.addEventListener("input", () => (show(), oninput?.()));
  show();
  return field(label, control, Number, shown);
}

/** One choice among a few, all in view. */
export function tabs(label, options, onchange) {
  const element = h(".tabs", { role: "group", ariaLabel: label });
  element.choose = (value) => {
    element.value = value;
    const one = ([own, text]) =>
      button(text, () => (element.choose(own), onchange?.(own)), { ariaPressed: own === value });
    fill(element, Object.entries(options).map(one));
  };
  element.choose(Object.keys(options)[0]);
  return element;
}

export function filePicker(label, accept, onfile, make = button) {
  const input = h("input", { type: "file", accept, hidden: true });
  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    if (file) return onfile(file);
  };
  return [make(label, () => input.click()), input];
}

export function onFileDrop(element, onfile) {
  element.addEventListener("dragover", (event) => event.preventDefault());
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) onfile(event.dataTransfer.files[0]);
  });
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** A chart from the server. As an image, its SVG can run nothing. */
export function chart(alt) {
  const image = h("img.chart", { alt, hidden: true });
  image.show = (svg) => {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    image.hidden = false;
  };
  return image;
}

export const table = (headings, rows) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((text) => h("th", text)),
      ),
    ),
    h("tbody", rows),
  );

export const cells = (properties, ...values) =>
  h(
    "tr",
    properties,
    values.map((value) => h("td", value)),
  );

export const stats = (figures) =>
  h(
    "dl.stats",
    Object.entries(figures).map(([name, value]) => h("", h("dt", name), h("dd", value))),
  );

export const count = (amount, noun) =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const fixed = (value, digits) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

/** A select for one of a game's options, as the catalog declares it. */
export const menu = ({ label, values, start }, onchange) => select(label, values, start, onchange);
