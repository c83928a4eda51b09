// The hands of Morra-board: the two last shown, the engine's commitment, the person's choice, and the round's matrix.

import { byId, html, percent, setText } from "./dom.js";
import { COLOURS } from "./morra-picture.js";

const HANDS = [0, 1, 2, 3];

export class MorraTray {
  #buttons = HANDS.map((count) => html("button", "hand", palm(count), html("span", "", String(count))));

  /** @param {(count: number) => void} choose */
  constructor(choose) {
    byId("hands", HTMLElement).replaceChildren(...this.#buttons);
    for (const count of HANDS)
      Object.assign(this.#buttons[count], { ariaLabel: `Show ${count}`, onclick: () => choose(count) });
    this.withdraw();
  }

  /** Shows the round that led to a position. @param {Frame<MorraState> | undefined} frame */
  showRound(frame) {
    const round = frame?.state.round;
    this.showProof(frame?.proof ?? "");
    if (!round) return byId("opened", HTMLElement).replaceChildren(html("small", "", "Both hands will open here."));
    const [owner, rival] = round.hands.map(({ seat, balls }) => palm(balls, `seat${seat}`));
    const caption = html("small", "", `Round ${frame.state.rounds} moved ${COLOURS[round.moved.seat - 1]}`);
    byId("opened", HTMLElement).replaceChildren(
      caption,
      owner,
      "+",
      rival,
      `= ${round.hands[0].balls + round.hands[1].balls}`,
    );
  }

  /** @param {string} text which may be too long for its line, and so is also a tooltip */
  showProof(text) {
    setText("proof", text);
    byId("proof", HTMLElement).title = text;
  }

  /** @param {string} hash */
  offer(hash) {
    byId("seal", HTMLElement).replaceChildren("Moriarty's hand is sealed: ", html("code", "", hash));
    for (const button of this.#buttons) button.ariaDisabled = "false";
  }

  withdraw() {
    setText("seal", "");
    for (const button of this.#buttons) button.ariaDisabled = "true";
  }

  /**
   * The round from one seat's side, with a row for each of its hands.
   * @param {Matrix} matrix
   * @param {Record<string, number[]>} values each seat's score after each sum
   * @param {number} seat
   */
  showMatrix({ owner, rival, strategies, expected }, values, seat) {
    const role = seat === owner ? 0 : 1;
    const [ours, theirs, earned] = [strategies[role], strategies[1 - role], expected[role]];
    const other = COLOURS[(role === 0 ? rival : owner) - 1];
    const heads = [`You \\ ${other}`, ...HANDS.map(String), "Expect", "Play"];
    const rows = HANDS.map((hand) => {
      const cells = HANDS.map((answer) => percent(values[hand + answer][seat - 1]));
      return row(ours[hand] >= 0.005 ? "played" : "", String(hand), [
        ...cells,
        percent(earned[hand], 1),
        percent(ours[hand]),
      ]);
    });
    const table = html(
      "table",
      "",
      html("tr", "", ...heads.map((text) => html("th", "", text))),
      ...rows,
      row("", `${other} plays`, [...theirs.map((share) => percent(share)), "", ""]),
    );
    const why = `A cell is your chance of winning if you show its row's hand, and ${other} its column's.
      “Play” is your mixed strategy: how often to show each hand, at random. It is best because no hand can
      expect more than ${percent(Math.max(...earned), 1)} against ${other}'s strategy, and it uses only the
      hands that get about that much. The same holds for ${other}.`;
    byId("matrix", HTMLElement).replaceChildren(table, html("p", "", why));
  }

  /** @param {string} text in place of a matrix */
  clearMatrix(text) {
    byId("matrix", HTMLElement).replaceChildren(html("p", "", text));
  }
}

/**
 * @param {string} className
 * @param {string} head
 * @param {string[]} cells
 */
function row(className, head, cells) {
  return html("tr", className, html("th", "", head), ...cells.map((text) => html("td", "", text)));
}

/** @param {number} count of balls */
function palm(count, className = "") {
  const balls = Array.from({ length: count }, () => html("i", "ball"));
  return Object.assign(html("span", `palm ${className}`, ...balls), { role: "img", ariaLabel: String(count) });
}
