// The settings that can change in the middle of a game. The form's controls hold them.

import { byId } from "./dom.js";
import { Refusal } from "./engine.js";

const [slider, values, chances] = ["level", "values", "chances"].map((id) => byId(id, HTMLInputElement));
const style = byId("style", HTMLSelectElement);
/** @type {Level[]} */
let levels = [];

export const settings = {
  get level() {
    return levels[slider.valueAsNumber];
  },
  get style() {
    return style.value;
  },
  get showsValues() {
    return values.checked;
  },
  get showsChances() {
    return chances.checked;
  },
};

/** @param {Level[]} named the answer to `query levels` */
export function listLevels(named) {
  levels = named;
  slider.max = String(levels.length - 1);
  slider.oninput = nameLevel;
  nameLevel();
}

/** The settings as a link spells them. @returns {Tags} */
export function getSettings() {
  return {
    level: settings.level.name,
    style: style.value,
    values: String(values.checked),
    chances: String(chances.checked),
  };
}

/** @param {Partial<Tags>} fields of a link */
export function checkSettings(fields) {
  const choices = {
    level: levels.map(({ name }) => name),
    style: Array.from(style.options, ({ value }) => value),
    values: ["true", "false"],
    chances: ["true", "false"],
  };
  for (const [name, allowed] of Object.entries(choices)) {
    if (!allowed.includes(fields[name] ?? allowed[0]))
      throw new Refusal(`its '${name}' is none of ${allowed.join(", ")}`);
  }
}

/** @param {Partial<Tags>} fields of a link. One that is missing stays as it is. */
export function setSettings(fields) {
  const wanted = { ...getSettings(), ...fields };
  slider.valueAsNumber = levels.findIndex(({ name }) => name === wanted.level);
  style.value = String(wanted.style);
  values.checked = wanted.values === "true";
  chances.checked = wanted.chances === "true";
  nameLevel();
}

function nameLevel() {
  byId("level-name", HTMLElement).textContent = slider.ariaValueText = settings.level.name;
}
