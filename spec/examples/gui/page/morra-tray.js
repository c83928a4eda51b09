// The hands of a Morra round: the two just opened, the engine's seal, and the person's choice.

import { animate, byId, html } from "./dom.js";
import { COLOURS } from "./morra-picture.js";

export const HANDS = [0, 1, 2, 3];

export class MorraTray {
  #opened = html("div", "opened");
  #proof = html("p", "proof");
  #seal = html("p", "seal");
  #buttons = HANDS.map((count) => html("button", "hand", palm(count), html("small", "")));

  constructor() {
    const choices = html("div", "hands", ...this.#buttons);
    byId("tray", HTMLElement).replaceChildren(this.#opened, choices, this.#seal, this.#proof);
    for (const count of HANDS) this.#buttons[count].ariaLabel = `Show ${count}`;
    document.onkeydown = ({ key, target, ctrlKey, altKey, metaKey }) => {
      const isForAnother = ctrlKey || altKey || metaKey || (target instanceof Element && target.closest("form"));
      if (!isForAnother && /^\d$/.test(key)) this.#buttons[Number(key)]?.click();
    };
    this.withdraw();
  }

  /**
   * Opens both hands together.
   * @param {Round | null} round
   * @param {boolean} isNews
   */
  open(round, isNews) {
    const hands = round?.hands ?? [null, null];
    const [owner, rival] = hands.map((hand) => {
      const shown = palm(hand?.balls ?? 0, hand ? `seat${hand.seat}` : "closed");
      if (isNews && hand) animate(shown, { transform: ["scale(0.3)", "scale(1.15)", "scale(1)"] }, 400);
      const cost = hand?.cost && hand.cost >= 0.0005 ? `, cost ${(100 * hand.cost).toFixed(1)}%` : "";
      return html("div", "", shown, html("small", "", hand ? `${COLOURS[hand.seat - 1]} ${hand.balls}${cost}` : "\u00a0"));
    });
    const sum = round ? String(round.hands[0].balls + round.hands[1].balls) : "?";
    this.#opened.replaceChildren(owner, html("b", "", "+"), rival, html("b", "", `= ${sum}`));
  }

  /** Says how the last seal was checked. @param {string} text */
  prove(text) {
    this.#proof.textContent = text;
  }

  /**
   * @param {string} hash
   * @param {(count: number) => void} choose
   */
  offer(hash, choose) {
    this.#seal.replaceChildren("Moriarty has sealed its hand: ", html("code", "", hash));
    for (const count of HANDS) Object.assign(this.#buttons[count], { ariaDisabled: "false", onclick: () => choose(count) });
  }

  /** Writes under each of the person's hands. @param {string[]} notes */
  label(notes) {
    for (const count of HANDS) this.#buttons[count].children[1].textContent = notes[count] ?? String(count);
  }

  withdraw() {
    this.#seal.replaceChildren();
    for (const button of this.#buttons) Object.assign(button, { ariaDisabled: "true", onclick: null });
    this.label([]);
  }
}

/** @param {number} count of balls */
function palm(count, className = "") {
  return html("span", `palm ${className}`, ...Array.from({ length: count }, () => html("i", "ball")));
}
