// How a Morris game looks.

import { animate, byId, html, svg, translation } from "./dom.js";
import { Surface } from "./surface.js";

export const COLOURS = ["White", "Black"];

export class MorrisPicture {
  #board;
  #radius;

  /** @param {MorrisBoard} board */
  constructor(board) {
    const margin = 8 + 30 / board.size;
    const gap = (100 - 2 * margin) / (board.size - 1);
    const points = board.points.map(({ name, x, y }) => ({ name, x: margin + x * gap, y: 100 - margin - y * gap }));
    this.#board = board;
    this.#radius = Math.min(gap * 0.36, 8);
    const lines = svg("g", {});
    this.surface = new Surface([lines], points, this.#radius * 2.7);
    lines.append(...board.lines.map((ends) => this.#line(ends, "line")), ...coordinates(points));
    lines.append(...points.map(({ x, y }) => svg("circle", { class: "dot", cx: x, cy: y, r: 1.3 })));
    byId("caption", HTMLElement).textContent = "";
  }

  /**
   * @param {MorrisState} state
   * @param {boolean} isNews
   */
  async draw({ men, hands, last, blocked }, isNews) {
    const { surface } = this;
    const mills = this.#board.mills.filter((mill) => men.some((side) => mill.every((name) => side.includes(name))));
    const drawn = new Map(men.flatMap((side, seat) => side.map((name) => [name, this.#man(name, seat)])));
    surface.pieces.replaceChildren(...mills.map((mill) => this.#line(mill, "mill")), ...drawn.values());
    const square = { class: "blocked", x: -2.6, y: -2.6, width: 5.2, height: 5.2, rx: 0.8 };
    surface.pieces.append(...blocked.map((name) => this.#group(name, svg("rect", square))));
    for (const name of last?.taken ?? []) {
      surface.pieces.append(this.#group(name, svg("path", { class: "took", d: "M-2-2 2 2M2-2-2 2" })));
    }
    const owner = (/** @type {string} */ name) => COLOURS[men.findIndex((side) => side.includes(name))];
    surface.describe((name) => owner(name) ?? (blocked.includes(name) ? "blocked" : ""));
    byId("tray", HTMLElement).replaceChildren(...hands.map((held, seat) => this.#hand(seat, held, men[seat].length)));

    const moved = last?.to && drawn.get(last.to);
    if (!last?.to || !moved) return;
    moved.append(svg("circle", { class: "last", r: this.#radius * 0.24 }));
    if (last.from) surface.pieces.prepend(this.#group(last.from, svg("circle", { class: "left", r: this.#radius / 2 })));
    if (!isNews) return;
    const path = [last.from ?? last.to, last.to].map((name) => translation(surface.at(name)));
    await animate(moved, { transform: path, opacity: [last.from ? 1 : 0, 1] }, 240);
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
    const disc = svg("circle", { class: `man seat${seat + 1}`, r: this.#radius });
    return this.#group(name, disc, svg("circle", { class: "groove", r: this.#radius * 0.66 }));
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

  /**
   * @param {number} seat from 0
   * @param {number} held
   * @param {number} placed
   */
  #hand(seat, held, placed) {
    const men = Array.from({ length: held }, () => html("i", `held seat${seat + 1}`));
    const counts = html("small", "", `${held} in hand, ${this.#board.men - held - placed} lost`);
    return html("div", "reserve", html("b", "", COLOURS[seat]), counts, html("span", "", ...men));
  }
}

/** The files' letters along the bottom, and the ranks' numbers down the left. @param {Point[]} points */
function coordinates(points) {
  const labels = new Map();
  for (const { name, x, y } of points) labels.set(name[0], { x, y: 96.2 }).set(name[1], { x: 3.8, y });
  return Array.from(labels, ([text, place]) => svg("text", { class: "coordinate", ...place }, text));
}
