// The options of a game, and a user's game's own settings. To change one is to begin anew.

import { randomSeed } from "../parts/api.js";
import { menu, number, select } from "../parts/fields.js";

const LARGEST = 1000;

export default function options({ name, menus, settings }, onchange) {
  const offered = Object.entries(menus).map(([key, each]) => [
    key,
    menu(each, onchange),
    each.start,
  ]);
  const field = (key, value) =>
    typeof value === "boolean"
      ? select(key, [true, false], value, onchange)
      : number(key, { value, min: -LARGEST, max: LARGEST, step: "any" }, onchange);
  const own = Object.entries(settings).map(([key, value]) => [key, field(key, value), value]);
  const changed = (fields) =>
    Object.fromEntries(
      fields
        .filter(([, { value }, usual]) => value !== usual)
        .map(([key, { value }]) => [key, value]),
    );
  return {
    fields: [...offered, ...own].map(([, element]) => element),
    newSetup: () => ({
      game: name,
      seed: randomSeed(),
      ...changed(offered),
      settings: changed(own),
    }),
    show(setup) {
      for (const [key, element, usual] of offered) element.value = setup[key] ?? usual;
      for (const [key, element, usual] of own) element.value = setup.settings?.[key] ?? usual;
    },
  };
}
