// How a Morra-board looks: a target of rings, with an arrow for each spot.

import { animate, svg, translation } from "./dom.js";
import { Surface } from "./surface.js";

export const COLOURS = ["Red", "Blue", "Green", "Violet"];
export const DIRECTIONS = { cw: "clockwise", ccw: "anticlockwise" };

export class MorraPicture {
  #radius;
  #rings;

  /** @param {MorraBoard} board */
  constructor({ rings, places, spots }) {
    const gap = 48 / (rings.length + 0.5);
    const scale = gap * rings.length;
    const points = places.map(({ name, x, y }) => ({ name, x: 50 + x * scale, y: 50 - y * scale }));
    const room = rings.map((count, ring) => (Math.PI * (scale - ring * gap)) / count);
    this.#radius = Math.min(gap * 0.29, 7, ...room.map((half) => half * 0.8));
    this.#rings = rings;
    const target = svg("g", {});
    this.surface = new Surface([target], points, this.#radius * 2.7);
    for (let ring = 0; ring <= rings.length; ring++) {
      target.append(svg("circle", { class: "ring", cx: 50, cy: 50, r: scale + (0.5 - ring) * gap }));
    }
    target.append(...Object.entries(spots).map(([from, to]) => this.#arrow(from, to)));
    target.append(...points.map((point) => this.#place(point, spots[point.name])));
  }

  /**
   * @param {MorraState} state
   * @param {boolean} isAnimated
   */
  async draw({ pieces, round, direction, owner, step, result }, isAnimated) {
    const drawn = pieces.map((place, index) => {
      const sharers = pieces.flatMap((other, seat) => (other === place ? [seat] : []));
      const isNext = index + 1 === owner && step !== "place" && result === "none";
      const group = svg("g", {}, ...(place ? this.#piece(index, sharers, isNext) : []));
      if (place) group.style.transform = translation(this.surface.at(place));
      return group;
    });
    this.surface.pieces.replaceChildren(...compass(direction), ...drawn);
    this.surface.describe((name) => COLOURS.filter((_, index) => pieces[index] === name).join(" and "));
    if (!isAnimated || !round) return;
    let delay = 400;
    const journeys = [round.moved, ...round.pushed].map((journey, order) => {
      const steps = order === 0 ? round.hands[0].balls + round.hands[1].balls : 1;
      const transform = this.#route(journey, direction === "cw" ? steps : -steps).map(translation);
      const duration = 250 + 40 * transform.length;
      delay += duration;
      return animate(drawn[journey.seat - 1], { transform }, duration, delay - duration);
    });
    await Promise.all(journeys);
  }

  /**
   * Pieces that share a place shrink, and stand in a circle on it.
   * @param {number} seat from 0
   * @param {number[]} sharers
   * @param {boolean} isNext whether this round moves it
   */
  #piece(seat, sharers, isNext) {
    const r = this.#radius * (sharers.length === 1 ? 0.92 : 0.66);
    const reach = sharers.length === 1 ? 0 : (1.08 * r) / Math.sin(Math.PI / sharers.length);
    const angle = (2 * Math.PI * sharers.indexOf(seat)) / sharers.length;
    const [x, y] = [-reach * Math.cos(angle), -reach * Math.sin(angle)];
    return [
      svg("circle", {
        class: `piece seat${seat + 1}${isNext ? " next" : ""}`,
        cx: x,
        cy: y,
        r,
        "stroke-width": r / (isNext ? 4 : 10),
      }),
      svg("text", { class: "initial", x, y, "font-size": r * 1.15 }, COLOURS[seat][0]),
    ];
  }

  /**
   * Points along the ring to the landing place, whole laps included, and then along its spot.
   * @param {Journey} journey
   * @param {number} steps clockwise
   */
  #route(journey, steps) {
    const [from, landing, to] = [journey.from, journey.landing, journey.to].map((name) => this.surface.at(name));
    const places = this.#rings[journey.from.charCodeAt(0) - "a".charCodeAt(0)];
    const sweep = (2 * Math.PI * steps) / places;
    const [start, reach] = [Math.atan2(from.y - 50, from.x - 50), distanceFromCentre(from)];
    const count = Math.ceil(Math.abs(sweep) * 4) + 1;
    const arc = Array.from({ length: count + 1 }, (_, index) => start + (sweep * index) / count);
    const route = arc.map((angle) => ({ x: 50 + reach * Math.cos(angle), y: 50 + reach * Math.sin(angle) }));
    if (to !== landing) route.push(...[0, 0, 1, 2, 3, 4, 5, 6].map((step) => between(landing, to, step / 6)));
    return route;
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #arrow(from, to) {
    const [tail, target] = [this.surface.at(from), this.surface.at(to)];
    const head = between(target, tail, (this.#radius * 1.35) / Math.hypot(target.x - tail.x, target.y - tail.y));
    const ends = { x1: tail.x, y1: tail.y, x2: head.x, y2: head.y };
    return svg("line", { class: `arrow ${this.#leads(from, to)}`, ...ends, "stroke-width": this.#radius * 0.18 });
  }

  /**
   * @param {Point} place
   * @param {string | undefined} spot
   */
  #place({ name, x, y }, spot) {
    const isCentre = name === "centre";
    const kind = isCentre ? "centre" : spot ? this.#leads(name, spot) : "";
    const disc = svg("circle", { cx: x, cy: y, r: this.#radius });
    const label = svg("text", { x, y, "font-size": this.#radius * (isCentre ? 1.3 : 0.85) }, isCentre ? "★" : name);
    return svg("g", { class: `place ${kind}` }, disc, label);
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #leads(from, to) {
    return distanceFromCentre(this.surface.at(to)) < distanceFromCentre(this.surface.at(from)) ? "in" : "out";
  }
}

/** An arrow round the board's top right corner, for the direction of play. @param {"cw" | "ccw"} direction */
function compass(direction) {
  const d = direction === "cw" ? "M77 6A52 52 0 0 1 94 23" : "M94 23A52 52 0 0 0 77 6";
  const caption = { class: "way", transform: "translate(88.6 11.4) rotate(45)" };
  return [svg("path", { class: "arrow way", d }), svg("text", caption, DIRECTIONS[direction])];
}

/** @param {Point} point */
function distanceFromCentre({ x, y }) {
  return Math.hypot(x - 50, y - 50);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share of the way
 */
function between(from, to, share) {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
