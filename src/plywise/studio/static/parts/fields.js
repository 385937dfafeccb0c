// Labelled controls. Each has a `value`, and gives it to its handler.

import { button, fill, h } from "./dom.js";

function field(label, control, { get, set }, ...after) {
  control.ariaLabel = label;
  const element = h("label.field", h("span", label, after), control);
  return Object.defineProperty(element, "value", { get, set });
}

/** `options` are values, or [value, label] pairs. `offer` replaces them. */
export function select(label, options, value, onchange) {
  let pairs;
  const control = h("select", { onchange: () => onchange?.(element.value) });
  const element = field(label, control, {
    get: () => pairs[control.selectedIndex]?.[0],
    set: (wanted) => {
      control.selectedIndex = pairs.findIndex(([own]) => own === wanted);
    },
  });
  element.offer = (offered, chosen) => {
    const next = offered.map((option) => (Array.isArray(option) ? option : [option, option]));
    if (JSON.stringify(next) !== JSON.stringify(pairs)) {
      control.replaceChildren(...next.map(([own, text]) => new Option(text, own)));
    }
    pairs = next;
    element.value = chosen;
  };
  element.offer(options, value);
  return element;
}

/** A select for one of a game's options, as the catalog declares it. */
export function menu({ label, values, start }, onchange) {
  const named = (value) => String(value ?? "usual").replace(/^./, (first) => first.toUpperCase());
  return select(
    label,
    values.map((value) => [value, named(value)]),
    start,
    onchange,
  );
}

/** A number that is out of range gets the browser's own message, and is not passed on. */
export function number(label, properties, onchange) {
  const control = h("input", { type: "number", required: true, ...properties });
  control.onchange = () => control.reportValidity() && onchange?.(control.valueAsNumber);
  return field(label, control, {
    get: () => control.valueAsNumber,
    set: (value) => Object.assign(control, { value }),
  });
}

export function text(label, properties) {
  const control = h("input", { type: "text", ...properties });
  return field(label, control, {
    get: () => control.value.trim(),
    set: (value) => Object.assign(control, { value }),
  });
}

export function slider(label, { value, ...range }, oninput, format = String) {
  const control = h("input", { type: "range", ...range });
  const shown = h("span.shown");
  const set = (wanted) => {
    control.value = wanted;
    shown.textContent = format(control.valueAsNumber);
  };
  control.oninput = () => {
    set(control.value);
    oninput?.(control.valueAsNumber);
  };
  set(value);
  return field(label, control, { get: () => control.valueAsNumber, set }, shown);
}

/** One choice among a few, all in view. */
export function tabs(label, options, chosen, onchange) {
  const element = h(".tabs", { role: "group", ariaLabel: label });
  element.choose = (value) => {
    const press = (own) => {
      element.choose(own);
      onchange?.(own);
    };
    const one = ([own, words]) => button(words, () => press(own), { ariaPressed: own === value });
    element.value = value;
    fill(element, Object.entries(options).map(one));
  };
  element.choose(chosen);
  return element;
}
