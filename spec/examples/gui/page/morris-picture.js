// How a Morris game looks: the board, and each side's men in hand.

import { animate, byId, html, svg, translation } from "./dom.js";
import { Surface } from "./surface.js";

export const COLOURS = ["White", "Black"];

export class MorrisPicture {
  #board;
  #radius;
  /** @type {Map<string, SVGElement>} */
  #men = new Map();

  /** @param {MorrisBoard} board */
  constructor(board) {
    const margin = 7 + 30 / board.size;
    const gap = (100 - 2 * margin) / (board.size - 1);
    const [midX, midY] = [board.points.map(({ x }) => x), board.points.map(({ y }) => y)].map(
      (all) => (Math.min(...all) + Math.max(...all)) / 2,
    );
    const points = board.points.map(({ name, x, y }) => ({ name, x: 50 + (x - midX) * gap, y: 50 - (y - midY) * gap }));
    this.#board = board;
    this.#radius = Math.min(gap * 0.36, 8);
    const lines = svg("g", {});
    this.surface = new Surface([lines], points, this.#radius * 2.75);
    lines.append(...board.lines.map((ends) => this.#line(ends, "line")), ...coordinates(points));
    lines.append(...points.map(({ x, y }) => svg("circle", { class: "dot", cx: x, cy: y, r: this.#radius / 4 })));
  }

  /**
   * @param {MorrisState} state
   * @param {boolean} isAnimated
   */
  async draw({ men, last, blocked }, isAnimated) {
    const { surface } = this;
    const size = this.#radius * 0.55;
    const mills = this.#board.mills.filter((mill) => men.some((side) => mill.every((name) => side.includes(name))));
    this.#men = new Map(men.flatMap((side, seat) => side.map((name) => [name, this.#man(name, seat)])));
    const square = { class: "blocked", x: -size, y: -size, width: 2 * size, height: 2 * size, rx: 0.6 };
    const cross = { class: "took", d: `M${-size} ${-size}L${size} ${size}M${size} ${-size}L${-size} ${size}` };
    surface.pieces.replaceChildren(
      ...mills.map((mill) => this.#line(mill, "mill")),
      ...blocked.map((name) => this.#group(name, svg("rect", square))),
      ...(last?.taken ?? []).map((name) => this.#group(name, svg("path", cross))),
      ...(last?.from ? [this.#group(last.from, svg("circle", { class: "left", r: size }))] : []),
      ...this.#men.values(),
    );
    const owner = (/** @type {string} */ name) => COLOURS[men.findIndex((side) => side.includes(name))];
    surface.describe((name) => owner(name) ?? (blocked.includes(name) ? "blocked" : ""));

    const moved = last?.to && this.#men.get(last.to);
    if (!last?.to || !moved) return;
    moved.append(svg("circle", { class: "last", r: this.#radius * 0.24 }));
    if (!isAnimated) return;
    const path = [last.from ?? last.to, last.to].map((name) => translation(surface.at(name)));
    await animate(moved, { transform: path, opacity: [last.from ? 1 : 0, 1] }, 240);
  }

  /**
   * @param {MorrisState} state
   * @param {string[]} players what to call each seat
   */
  drawReserves({ men, hands }, players) {
    const reserves = hands.map((held, seat) => {
      const counts = html("small", "", `${held} in hand, ${this.#board.men - held - men[seat].length} lost`);
      const row = html("span", "", ...Array.from({ length: held }, () => html("i", `held seat${seat + 1}`)));
      return html("div", "reserve", html("b", "", players[seat]), counts, row);
    });
    byId("reserves", HTMLElement).replaceChildren(...reserves);
  }

  /**
   * Carries a man over the others, or with no `place` puts it back.
   * @param {string} name
   * @param {{ x: number, y: number }} [place]
   */
  carry(name, place = this.surface.at(name)) {
    const man = this.#men.get(name);
    if (!man) return;
    man.style.transform = translation(place);
    if (man.nextSibling) this.surface.pieces.append(man);
  }

  /**
   * @param {string[]} names
   * @param {string} className
   */
  #line(names, className) {
    const points = names.map((name) => this.surface.at(name)).map(({ x, y }) => `${x},${y}`);
    return svg("polyline", { class: className, points: points.join(" ") });
  }

  /**
   * @param {string} name
   * @param {number} seat from 0
   */
  #man(name, seat) {
    const r = this.#radius;
    const shadow = svg("circle", { class: "shadow", r, cy: r / 9 });
    return this.#group(
      name,
      shadow,
      svg("circle", { class: `man seat${seat + 1}`, r }),
      svg("circle", { class: "groove", r: r * 0.66 }),
    );
  }

  /**
   * @param {string} name
   * @param {SVGElement[]} shapes
   */
  #group(name, ...shapes) {
    const group = svg("g", {}, ...shapes);
    group.style.transform = translation(this.surface.at(name));
    return group;
  }
}

/** The files' letters along the bottom, and the ranks' numbers down the left. @param {Point[]} points */
function coordinates(points) {
  const labels = new Map();
  for (const { name, x, y } of points) labels.set(name[0], { x, y: 96.9 }).set(name[1], { x: 3, y });
  return Array.from(labels, ([text, place]) => svg("text", { class: "coordinate", ...place }, text));
}
