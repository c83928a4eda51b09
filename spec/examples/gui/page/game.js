// One game: its record, the move that is being looked at, and what the engine has said of each position.

import { startOf } from "./records.js";

/** @import { Engine } from "./engine.js" */

/** @template {State} [S=State] */
export class Game {
  /** One for the start and one after each move, once `replay` has fetched them. @type {Frame<S>[]} */
  frames = [];
  /** The puzzle that this game starts from. @type {Puzzle | undefined} */
  puzzle;
  #engine;

  /**
   * @param {Engine} engine
   * @param {GameRecord} record
   * @param {number[]} seats those that the person plays
   */
  constructor(engine, { setup, tags, moves, annotations }, seats) {
    this.#engine = engine;
    /** @type {GameRecord} */
    this.record = { setup, tags, moves, annotations };
    this.seats = seats;
    /** How many of the moves are on the board. */
    this.ply = moves.length;
  }

  get isMorra() {
    return this.record.setup.Variant === "morra";
  }

  get frame() {
    return this.frames[this.ply];
  }

  /** The engine moves only at the end of the record, so that a review is never disturbed. */
  get isAtEnd() {
    return this.ply === this.record.moves.length;
  }

  get isUnsolvedPuzzle() {
    return this.puzzle !== undefined && this.record.moves.length === 0;
  }

  get openingComment() {
    return this.record.annotations.find(({ after }) => after === 0)?.comment;
  }

  /** Brings the engine to the position after this many moves. */
  sync(ply = this.ply) {
    this.#engine.goTo(startOf(this.record.setup), this.record.moves.slice(0, ply));
  }

  /** Fetches the next frame that is missing, and tells whether there was one. */
  async replay() {
    if (this.frames.length > this.record.moves.length) return false;
    this.sync(this.frames.length);
    this.frames.push(frameOf(await this.#engine.query("state")));
    return true;
  }

  /**
   * Plays a move in place of any that followed.
   * @param {string} move
   * @param {(state: S) => void} [check] throws if the result must not be recorded
   */
  async play(move, check) {
    this.sync();
    const state = /** @type {S} */ (await this.#engine.play(move));
    check?.(state);
    // A removal joins the move that earned it, so the engine's list is the one to go by.
    const kept = state.moves.length - 1;
    const tags = { ...this.record.tags };
    delete tags.Result;
    delete tags.Termination;
    const annotations = this.record.annotations.filter(({ after }) => after <= kept);
    this.record = { setup: this.record.setup, tags, moves: state.moves, annotations };
    this.frames.splice(kept + 1, Infinity, frameOf(state));
    this.ply = kept + 1;
  }

  /**
   * The nearest wanted ply in a direction, or the current one if there is none.
   * @param {number} way 1 or -1
   * @param {(state: S, ply: number) => boolean} isWanted
   */
  seek(way, isWanted) {
    for (let ply = this.ply + way; this.frames[ply]; ply += way) {
      if (isWanted(this.frames[ply].state, ply)) return ply;
    }
    return this.ply;
  }
}

/**
 * Each state lists all the moves so far, which the record already holds.
 * @template {State} S
 * @param {S} state
 */
function frameOf(state) {
  return { state: { ...state, moves: [] } };
}
