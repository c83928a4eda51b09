// The square that a board is drawn on, 100 units wide: a picture, with a button over each point.

import { byId, html, svg } from "./dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Surface {
  /** The layer over the board's own picture. */
  pieces = svg("g", {});
  /** @type {Map<string, { point: Point, button: HTMLButtonElement }>} */
  #points = new Map();

  /**
   * @param {SVGElement[]} picture
   * @param {Point[]} points
   * @param {number} width of a point's button
   */
  constructor(picture, points, width) {
    const board = byId("board", HTMLElement);
    board.replaceChildren(svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, ...picture, this.pieces));
    for (const point of points) {
      const button = html("button", "point");
      button.dataset.name = point.name;
      Object.assign(button.style, { left: `${point.x}%`, top: `${point.y}%`, width: `${width}%` });
      button.onkeydown = (event) => this.#steer(point, event);
      this.#points.set(point.name, { point, button });
      board.append(button);
    }
    this.offer([], () => {});
  }

  /** @param {string} name */
  at(name) {
    const found = this.#points.get(name);
    if (!found) throw new Error(`the board has no point ${name}`);
    return found.point;
  }

  /** Tells screen readers what stands on each point. @param {(name: string) => string} occupant */
  describe(occupant) {
    for (const [name, { button }] of this.#points) button.ariaLabel = `${name} ${occupant(name)}`.trim();
  }

  /**
   * Lets the person choose among some points. The others stay within reach of the arrow keys.
   * @param {string[]} names
   * @param {(name: string) => void} choose
   * @param {string | null} [selected]
   */
  offer(names, choose, selected) {
    for (const [name, { button }] of this.#points) {
      const isOffered = names.includes(name);
      button.ariaDisabled = String(!isOffered);
      button.ariaPressed = name === selected ? "true" : null;
      button.tabIndex = name === names[0] ? 0 : -1;
      button.onclick = isOffered ? () => choose(name) : null;
    }
  }

  /** Shows on each point the best of the values given for it. @param {[string, Worth][]} values */
  label(values) {
    const best = new Map(values.toSorted(([, a], [, b]) => a.merit - b.merit));
    for (const [name, { button }] of this.#points) {
      const worth = best.get(name);
      button.replaceChildren(worth ? html("span", `worth ${worth.tone}`, worth.label) : "");
      button.title = worth?.spoken ?? "";
    }
  }

  /**
   * Moves the focus to the nearest point in an arrow key's direction.
   * @param {Point} from
   * @param {KeyboardEvent} event
   */
  #steer(from, event) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const ahead = [...this.#points.values()].flatMap(({ point, button }) => {
      const [dx, dy] = [point.x - from.x, point.y - from.y];
      const [along, across] = [dx * arrow[0] + dy * arrow[1], Math.abs(dx * arrow[1] - dy * arrow[0])];
      return along > 1 ? [{ button, distance: along + 3 * across }] : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
  }
}
