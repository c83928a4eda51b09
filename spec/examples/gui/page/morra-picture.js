// How a Morra-board looks: a target of rings, with an arrow for each spot.

import { animate, byId, svg, translation } from "./dom.js";
import { Surface } from "./surface.js";

export const COLOURS = ["Red", "Blue", "Green", "Violet"];

export class MorraPicture {
  #radius;

  /** @param {MorraBoard} board */
  constructor({ title, rings, places, spots }) {
    const gap = 48 / (rings.length + 0.5);
    const scale = gap * rings.length;
    const points = places.map(({ name, x, y }) => ({ name, x: 50 + x * scale, y: 50 - y * scale }));
    const room = rings.map((count, ring) => (Math.PI * (scale - ring * gap)) / count);
    this.#radius = Math.min(gap * 0.29, 5, ...room.map((half) => half * 0.8));
    const target = svg("g", {});
    this.surface = new Surface([target], points, this.#radius * 2.9);
    for (let ring = 0; ring <= rings.length; ring++) {
      target.append(svg("circle", { class: "ring", cx: 50, cy: 50, r: scale + (0.5 - ring) * gap }));
    }
    target.append(...Object.entries(spots).map(([from, to]) => this.#arrow(from, to)));
    target.append(...points.map((point) => this.#place(point, spots[point.name])));
    byId("caption", HTMLElement).textContent = title;
  }

  /**
   * @param {MorraState} state
   * @param {boolean} isNews
   */
  async draw({ pieces, round, direction, owner, step, result }, isNews) {
    const drawn = pieces.map((place, index) => {
      const group = svg("g", {});
      if (!place) return group;
      const sharers = pieces.flatMap((other, seat) => (other === place ? [seat] : []));
      const shift = (sharers.indexOf(index) - (sharers.length - 1) / 2) * this.#radius * 0.9;
      const isUp = index + 1 === owner && step !== "place" && result === "none";
      group.append(svg("circle", { class: `piece seat${index + 1}${isUp ? " up" : ""}`, cx: shift, r: this.#radius * 0.9 }));
      group.append(svg("text", { class: "seat", x: shift, "font-size": this.#radius }, String(index + 1)));
      group.style.transform = translation(this.surface.at(place));
      return group;
    });
    this.surface.pieces.replaceChildren(...drawn);
    this.surface.describe((name) => COLOURS.filter((_, index) => pieces[index] === name).join(" and "));
    if (!isNews || !round) return;
    const journeys = [round.moved, ...round.pushed].map((journey, order) => {
      const transform = this.#route(journey, direction).map(translation);
      return animate(drawn[journey.seat - 1], { transform }, 900, 500 + 700 * order);
    });
    await Promise.all(journeys);
  }

  /**
   * Points along the ring to the landing place, and then along its spot.
   * @param {Journey} journey
   * @param {"cw" | "ccw"} direction
   */
  #route(journey, direction) {
    const [from, landing, to] = [journey.from, journey.landing, journey.to].map((name) => this.surface.at(name));
    const [start, end] = [from, landing].map(({ x, y }) => Math.atan2(y - 50, x - 50));
    const way = direction === "cw" ? 1 : -1;
    const sweep = way * ((way * (end - start) + 2 * Math.PI) % (2 * Math.PI));
    const reach = distanceFromCentre(from);
    const arc = Array.from({ length: 17 }, (_, step) => start + (sweep * step) / 16);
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
    const label = svg("text", { x, y, "font-size": this.#radius * (isCentre ? 1.3 : 0.78) }, isCentre ? "★" : name);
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
