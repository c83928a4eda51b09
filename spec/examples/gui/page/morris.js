// Playing Morris. The legal moves come from the engine, and each is chosen a point at a time.

import { byId } from "./dom.js";
import { COLOURS, MorrisPicture } from "./morris-picture.js";

const THINKING = "movetime 400";
/** A greater score means that the search has reached a solved position. */
const MAX_EVALUATION = 10_000;

/** @implements {Game<MorrisState>} */
export class Morris {
  #session;
  #picture;
  /** The man that the person has picked up. @type {string | null} */
  #lifted = null;
  /** Each move's points with its value, once asked for. @type {[string[], Worth][]} */
  #values = [];

  /**
   * @param {Session} session
   * @param {MorrisBoard} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#picture = new MorrisPicture(board);
  }

  /** @param {number} seat */
  nameOf(seat) {
    return COLOURS[seat - 1];
  }

  /**
   * @param {MorrisState} state
   * @param {boolean} isNews
   */
  show(state, isNews) {
    return this.#picture.draw(state, isNews);
  }

  /** @param {MorrisState} state */
  needsPerson(state) {
    return this.#session.seats.includes(state.turn);
  }

  async playEngine() {
    const { engine, say } = this.#session;
    say("Moriarty is thinking…");
    engine.set({ MultiPV: 1, OwnBook: true, "Skill Level": byId("level", HTMLInputElement).value });
    engine.tell(`move ${await engine.go(THINKING)}`);
  }

  /** @param {MorrisState} state */
  async offer(state) {
    const { engine, say, decide } = this.#session;
    const steps = state.legal.map(stepOf);
    const onward = steps.filter(([from]) => from === this.#lifted).map(([, to]) => to);
    /** @param {string} token */
    const play = (token) => decide(() => engine.tell(`move ${token}`));
    /** @param {string} name */
    const choose = (name) => {
      if (state.capture_owed) play(`x${name}`);
      else if (onward.includes(name)) play(`${this.#lifted}-${name}`);
      else if (steps.some((step) => step.join() === name)) play(name);
      else {
        this.#lifted = name === this.#lifted ? null : name;
        this.offer(state);
      }
    };
    const starts = steps.filter((step) => !this.#lifted || step.length > 1).map(([first]) => first);
    this.#picture.surface.offer([...onward, ...starts], choose, this.#lifted);
    this.#label();
    say(`${this.nameOf(state.turn)}: ${this.#instruction(state, steps)}`);
  }

  async showValues() {
    const { engine } = this.#session;
    engine.set({ MultiPV: 1024, OwnBook: false, "Skill Level": 20 });
    // A later line for the same move comes from a deeper search, and replaces the earlier one.
    const values = new Map();
    for (const line of await engine.ask(`go ${THINKING}`, "bestmove")) {
      const [, unit, score, value, move] = line.match(/ score (\w+) (\S+).*?(?: value (.+?))? pv (\S+)/) ?? [];
      if (move) values.set(move, [stepOf(move), worthOf(unit, Number(score), value)]);
    }
    this.#values = [...values.values()];
    this.#label();
  }

  withdraw() {
    this.#lifted = null;
    this.#values = [];
    this.#picture.surface.offer([], () => {});
    this.#label();
  }

  /** Puts each value on the point that would be chosen next on the way to its move. */
  #label() {
    const shown = this.#values.filter(([[from]]) => !this.#lifted || from === this.#lifted);
    this.#picture.surface.label(shown.map(([step, worth]) => [step[this.#lifted ? 1 : 0], worth]));
  }

  /**
   * @param {MorrisState} state
   * @param {string[][]} steps
   */
  #instruction(state, steps) {
    if (state.capture_owed) {
      const owed = state.owed[state.turn - 1];
      const isOwn = state.men[state.turn - 1].includes(steps[0][0]);
      if (isOwn) return "remove a man of your own.";
      return owed > 1 ? `take a man, and then ${owed - 1} more.` : "take a man.";
    }
    if (this.#lifted) return `move ${this.#lifted} where?`;
    const verbs = new Set(steps.map((step) => (step.length === 1 ? "place" : "move")));
    return `${[...verbs].join(" or ")} a man.`;
  }
}

/**
 * The points of a move's first action. Each removal after it is offered in its turn.
 * `d2-d3xg7` gives d2 and d3, and `xg7xa1` gives g7.
 * @param {string} move
 */
function stepOf(move) {
  return move.replace(/^x/, "").split("x")[0].split("-");
}

/**
 * @param {string} unit `cp` or `mate`
 * @param {number} score
 * @param {string | undefined} value as `query value` gives it
 * @returns {Worth}
 */
function worthOf(unit, score, value) {
  const [letter, tone] = score > 0 ? /** @type {const} */ (["W", "good"]) : /** @type {const} */ (["L", "bad"]);
  if (unit === "mate") {
    const spoken = `${score > 0 ? "wins" : "loses"} in ${Math.abs(score)} moves`;
    return { merit: Math.sign(score) * 1e5 - score, label: letter + Math.abs(score), spoken, tone };
  }
  if (!value && Math.abs(score) > MAX_EVALUATION) {
    return { merit: score, label: letter, spoken: score > 0 ? "wins" : "loses", tone };
  }
  if (!value) {
    const label = (score < 0 ? "−" : "+") + (Math.abs(score) / 100).toFixed(1);
    return { merit: score, label, spoken: `${label} by search`, tone: "guess" };
  }
  const [, distance] = value.split(" ");
  return { merit: score, spoken: value, ...(distance ? { label: letter + distance, tone } : { label: "=", tone: "even" }) };
}
