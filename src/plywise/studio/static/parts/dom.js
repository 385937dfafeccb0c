// Building elements. Text only ever becomes text nodes, never markup.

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
addEventListener("pointerdown", (event) => {
  pressed = event.target.closest("button, a, [type=checkbox]");
});
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, () => {
    pressed = null;
    setTimeout(() => {
      for (const [element, children] of pressed ? [] : [...postponed]) fill(element, children);
    });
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

/** A card that opens. */
export const drawer = (title, ontoggle, ...children) =>
  h("details.card", { ontoggle }, h("summary", title), h(".stack", children));

/** Resolves to whether the person has agreed. */
export function ask(question, verb, ...fields) {
  const cancel = button("Cancel", () => dialog.close());
  const form = h(
    "form.stack",
    { method: "dialog" },
    h("h2", question),
    fields,
    row(h("button.primary", { value: "yes" }, verb), cancel),
  );
  const dialog = document.body.appendChild(h("dialog", { ariaLabel: question }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
