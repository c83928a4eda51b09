// The square that a board is drawn on, 100 units wide: a picture, with a button over each point.

import { byId, html, svg } from "./dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A press that travels further than this is a drag. */
const DRAG_DISTANCE = 2.5;

export class Surface {
  /** The layer over the board's own picture. */
  pieces = svg("g", {});
  /** Any point can be chosen, so that a refusal can be explained. @type {(name: string) => void} */
  onChoose = () => {};
  /** @type {(name: string, place: { x: number, y: number }) => void} */
  onDrag = () => {};
  /** `to` is missing if the drag ended off the points, or was cancelled. @type {(from: string, to?: string) => void} */
  onDrop = () => {};
  #board = byId("board", HTMLElement);
  /** @type {Map<string, { point: Point, button: HTMLButtonElement }>} */
  #points = new Map();
  #width;
  /** @type {{ from: string, start: { x: number, y: number }, isDrag: boolean, isOver: boolean } | undefined} */
  #press;

  /**
   * @param {SVGElement[]} picture
   * @param {Point[]} points
   * @param {number} width of a point's button
   */
  constructor(picture, points, width) {
    this.#width = width;
    this.#board.replaceChildren(svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, ...picture, this.pieces));
    for (const point of points) {
      const button = html("button", "point");
      button.dataset.name = point.name;
      Object.assign(button.style, { left: `${point.x}%`, top: `${point.y}%`, width: `${width}%` });
      button.onkeydown = (event) => this.#steer(point, event);
      button.onpointerdown = (event) => this.#grab(point.name, button, event);
      // A drag with a mouse ends in a click, which is not a choice. A key's click has no `detail`.
      button.onclick = ({ detail }) => (detail > 0 && this.#press?.isDrag) || this.onChoose(point.name);
      this.#points.set(point.name, { point, button });
      this.#board.append(button);
    }
    this.#board.onpointermove = (event) => this.#drag(event);
    this.#board.onpointerup = (event) => this.endDrag(this.#pointUnder(event));
    this.#board.onpointercancel = () => this.endDrag();
    this.offer([]);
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
   * Puts a ring on the points that lead to a legal move.
   * @param {string[]} names
   * @param {string[]} [movable] the points whose pieces can be dragged
   * @param {string} [lifted]
   */
  offer(names, movable = [], lifted) {
    const [first] = [...names, ...this.#points.keys()];
    for (const [name, { button }] of this.#points) {
      button.ariaDisabled = String(!names.includes(name));
      button.ariaPressed = name === lifted ? "true" : null;
      button.tabIndex = name === first ? 0 : -1;
      button.classList.toggle("movable", movable.includes(name));
    }
  }

  /** @param {[string, Label][]} labels each with its point */
  label(labels) {
    for (const [name, { button }] of this.#points) {
      const own = labels.flatMap(([point, label]) => (point === name ? [label] : []));
      button.replaceChildren(
        html("span", "labels", ...own.map(({ text, tone }) => html("span", `value ${tone}`, text))),
      );
      button.title = own.map(({ detail }) => detail).join("; ");
    }
  }

  /** @param {string} [to] */
  endDrag(to) {
    const press = this.#press;
    if (!press || press.isOver) return;
    press.isOver = true;
    if (press.isDrag) this.onDrop(press.from, to);
  }

  /**
   * @param {string} from
   * @param {HTMLElement} button
   * @param {PointerEvent} event
   */
  #grab(from, button, event) {
    this.endDrag();
    this.#press = undefined;
    if (!button.classList.contains("movable") || event.button !== 0) return;
    button.setPointerCapture(event.pointerId);
    this.#press = { from, start: this.#placeOf(event), isDrag: false, isOver: false };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const press = this.#press;
    if (!press || press.isOver) return;
    const place = this.#placeOf(event);
    press.isDrag ||= Math.hypot(place.x - press.start.x, place.y - press.start.y) > DRAG_DISTANCE;
    if (press.isDrag) this.onDrag(press.from, place);
  }

  /** @param {PointerEvent} event */
  #placeOf({ clientX, clientY }) {
    const { left, top, width } = this.#board.getBoundingClientRect();
    return { x: (100 * (clientX - left)) / width, y: (100 * (clientY - top)) / width };
  }

  /** @param {PointerEvent} event */
  #pointUnder(event) {
    const { x, y } = this.#placeOf(event);
    return [...this.#points.values()].find(({ point }) => Math.hypot(point.x - x, point.y - y) < this.#width / 2)?.point
      .name;
  }

  /**
   * Moves the focus to the nearest point in an arrow key's direction.
   * @param {Point} from
   * @param {KeyboardEvent} event
   */
  #steer(from, event) {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    const ahead = [...this.#points.values()].flatMap(({ point, button }) => {
      const [dx, dy] = [point.x - from.x, point.y - from.y];
      const [along, across] = [dx * arrow[0] + dy * arrow[1], Math.abs(dx * arrow[1] - dy * arrow[0])];
      return along > 1 ? [{ button, distance: along + 3 * across }] : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
  }
}
