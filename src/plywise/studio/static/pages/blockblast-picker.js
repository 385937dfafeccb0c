// Choosing pieces from all that there are.

import { piece } from "../parts/blocks.js";
import { button, fill, h, row } from "../parts/dom.js";

export default function picker() {
  const content = h(".stack.repeats");
  const element = h("dialog.picker", { ariaLabel: "Choose a piece" }, content);

  /** Asks for each of `slots` in turn. `ondone` gets the hand, unless the person cancels. */
  element.ask = (pieces, hand, [slot, ...later], ondone) => {
    const choose = (shape) => {
      if (later.length) return element.ask(pieces, hand.with(slot, shape), later, ondone);
      element.close();
      ondone(hand.with(slot, shape));
    };
    const choice = (shape) =>
      button(piece(shape, slot), () => choose(shape), { ariaLabel: shape.join("/") });
    fill(
      content,
      h("h2", `Piece ${slot + 1}`),
      h(".choices", pieces.map(choice)),
      row(
        button("Used slot", () => choose(null)),
        button("Cancel", () => element.close()),
      ),
    );
    if (!element.open) element.showModal();
  };
  return element;
}
