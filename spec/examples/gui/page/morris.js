// Playing Morris. A move is chosen a point at a time, and the engine says whether it is legal.

import { byId } from "./dom.js";
import { labelOf, markOf, search } from "./morris-analysis.js";
import { COLOURS, MorrisPicture } from "./morris-picture.js";
import { settings } from "./settings.js";

const THINKING = "movetime 400";
const NODES_FOR_VALUES = 150_000;
const NODES_FOR_REVIEW = 15_000;

/** @implements {View<MorrisState>} */
export class Morris {
  colours = COLOURS;
  outcomes = [
    { name: "White", className: "white" },
    { name: "Draw", className: "draw" },
    { name: "Black", className: "black" },
  ];
  #session;
  #board;
  #picture;
  /** The position in which the person may move now. @type {Frame<MorrisState> | undefined} */
  #offered;
  /** The man that has been picked up, and in which position. @type {{ name: string, frame: unknown } | undefined} */
  #held;
  /** A move that was dragged, and so needs no animation. */
  #dropped = "";

  /**
   * @param {Session<MorrisState>} session
   * @param {MorrisBoard} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#board = board;
    this.#picture = new MorrisPicture(board);
    const { surface } = this.#picture;
    surface.onChoose = (name) => this.#choose(name);
    surface.onDrag = (name, place) => {
      if (this.#lifted !== name) this.#lift(name);
      this.#picture.carry(name, place);
    };
    surface.onDrop = (from, to) => {
      this.#picture.carry(from);
      if (to !== from) this.#lift(undefined);
      if (to && to !== from) this.#play((this.#dropped = `${from}-${to}`));
    };
    byId("pass", HTMLElement).onclick = () => this.#play("pass");
  }

  get #lifted() {
    return this.#held?.frame === this.#offered ? this.#held?.name : undefined;
  }

  /**
   * @param {Frame<MorrisState>} frame
   * @param {boolean} isAnimated
   */
  show({ state }, isAnimated) {
    const wasDragged = state.last?.move === this.#dropped;
    this.#dropped = "";
    this.#picture.drawReserves(state, [1, 2].map(this.#session.nameOf));
    return this.#picture.draw(state, isAnimated && !wasDragged);
  }

  remark() {
    const { frames, ply, puzzle, isUnsolvedPuzzle, record } = this.#session.game;
    if (puzzle && isUnsolvedPuzzle) {
      const moves = Math.floor(puzzle.solution.length / 2) + 1;
      return `It forces a capture or ends the game within ${moves} moves. Any game that you left is under Open.`;
    }
    if (record.moves.length === 0 && frames[0].state.result === "none") {
      return "New to this game? Press Rules. The rings show where you can play.";
    }
    // A side's first chance to fly is announced until its next turn.
    const fliers = COLOURS.filter((_, index) => {
      const first = frames.findIndex(({ state }) => state.turn === index + 1 && this.#canFly(state));
      return first >= 0 && first <= ply && ply <= first + 1;
    });
    return fliers.length > 0 ? `${fliers.join(" and ")} can now fly: a man may go to any free point.` : "";
  }

  isBetweenTurns() {
    return true;
  }

  /** @param {MorrisState} state */
  needsPerson({ turn }) {
    return this.#session.game.seats.includes(turn);
  }

  async playEngine() {
    const { engine, game, say, isStale } = this.#session;
    say("Moriarty is thinking…");
    engine.set({ "Skill Level": settings.level.level, MultiPV: 1, Traps: true, OwnBook: true });
    const { answer } = await engine.go(THINKING);
    if (!isStale()) await game.play(answer);
  }

  /** @param {Frame<MorrisState>} frame */
  async offer(frame) {
    this.#offered = frame;
    this.#showChoices();
  }

  /** @param {Frame<MorrisState>} frame */
  async showValues(frame) {
    const lines = frame.lines ?? (await search(this.#session.engine, 1024, NODES_FOR_VALUES));
    if (this.#session.isStale()) return;
    frame.lines = lines;
    this.#showChoices();
  }

  withdraw() {
    this.#picture.surface.endDrag();
    this.#offered = undefined;
    this.#picture.surface.offer([]);
    this.#picture.surface.label([]);
    byId("pass", HTMLElement).hidden = true;
  }

  /** @param {KeyboardEvent} event */
  onKey({ key }) {
    if (key !== "Escape") return;
    this.#picture.surface.endDrag();
    this.#lift(undefined);
  }

  /** @param {Frame<MorrisState>} frame */
  async judge({ state: { result, turn } }) {
    if (result !== "none") return { chances: ["p1win", "draw", "p2win"].map((each) => Number(each === result)) };
    const [{ chances, move }] = await search(this.#session.engine, 1, NODES_FOR_REVIEW);
    return { chances: turn === 1 ? chances : chances.toReversed(), best: move };
  }

  /** @param {number} ply */
  entry(ply) {
    const { frames, record } = this.#session.game;
    const [before, text] = [frames[ply - 1], record.moves[ply - 1]];
    const { turn, position } = before.state;
    const isReply = turn === 2 && frames[ply - 2]?.state.turn === 1;
    const number = isReply ? "" : position.split(" ")[6] + (turn === 1 ? "." : "…");
    return { number, text, className: `side${turn}`, mark: markOf(text, before, frames[ply]) };
  }

  /** @param {string} name */
  #choose(name) {
    if (!this.#offered) return;
    const { state } = this.#offered;
    const steps = state.legal.map(stepOf);
    if (state.capture_owed) this.#play(`x${name}`);
    else if (movableMen(state).includes(name)) this.#lift(name === this.#lifted ? undefined : name);
    else if (this.#lifted) this.#play(`${this.#lifted}-${name}`);
    else if (steps.some((step) => step.length === 1)) this.#play(name);
    else this.#session.hint(`First choose one of ${COLOURS[state.turn - 1]}'s men.`);
  }

  /** @param {string} move */
  #play(move) {
    if (this.#offered) this.#session.play(move);
  }

  /** @param {string | undefined} name */
  #lift(name) {
    if (!this.#offered) return;
    this.#held = name ? { name, frame: this.#offered } : undefined;
    const isStuck = name && !this.#offered.state.legal.some((move) => stepOf(move)[0] === name);
    this.#session.hint(isStuck ? `The man on ${name} has no move.` : "");
    this.#showChoices();
  }

  #showChoices() {
    if (!this.#offered) return;
    const { state, lines = [] } = this.#offered;
    const { game, say } = this.#session;
    const lifted = this.#lifted;
    /** The point that would be chosen next on the way to a move. @param {string} move */
    const nextPoint = (move) => {
      const [first, second] = stepOf(move);
      return lifted ? (first === lifted ? second : undefined) : first;
    };
    this.#picture.surface.offer(
      state.legal.flatMap((move) => nextPoint(move) ?? []),
      movableMen(state),
      lifted,
    );
    byId("pass", HTMLElement).hidden = !state.legal.includes("pass");

    // The best line comes first, so in reverse it is the one that stays on its point.
    const shown = new Map(settings.showsValues ? lines.toReversed().map((line) => [nextPoint(line.move), line]) : []);
    const isBest = (/** @type {Line} */ { score }) => score === lines[0].score && score !== lines.at(-1)?.score;
    this.#picture.surface.label(
      [...shown].flatMap(([name, line]) => (name ? [[name, labelOf(line, isBest(line))]] : [])),
    );
    const task = game.isUnsolvedPuzzle && !lifted ? "find the only move that wins." : this.#instruction(state);
    say(`${this.#session.nameOf(state.turn)}: ${task}`);
  }

  /** @param {MorrisState} state */
  #instruction(state) {
    const steps = state.legal.map(stepOf);
    if (state.capture_owed) {
      const owed = state.owed[state.turn - 1];
      if (state.men[state.turn - 1].includes(steps[0][0])) return "remove a man of your own.";
      return owed > 1 ? `take a man, and then ${owed - 1} more.` : "take a man.";
    }
    if (state.legal.includes("pass")) return "no man can move, so pass.";
    if (this.#lifted) return `move ${this.#lifted} where?`;
    const verbs = new Set(steps.map((step) => (step.length === 1 ? "place" : this.#canFly(state) ? "fly" : "move")));
    return `${[...verbs].sort().reverse().join(" or ")} a man.`;
  }

  /** Whether some legal move joins two points that no line does. @param {MorrisState} state */
  #canFly({ legal }) {
    const isFlight = (/** @type {string[]} */ [from, to]) =>
      to && !this.#board.lines.some((line) => line.includes(from) && line.includes(to));
    return legal.map(stepOf).some(isFlight);
  }
}

/**
 * The mover's men, if any of them can move. One that cannot may still be tried, to hear why.
 * @param {MorrisState} state
 */
function movableMen({ legal, men, turn }) {
  return legal.some((move) => stepOf(move).length > 1) ? men[turn - 1] : [];
}

/**
 * The points of a move's first action. Each removal after it is offered in its turn.
 * `d2-d3xg7` gives d2 and d3, and `xg7xa1` gives g7.
 * @param {string} move
 */
function stepOf(move) {
  return move.replace(/^x/, "").split("x")[0].split("-");
}
