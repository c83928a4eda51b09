// Playing Morra-board. The engine seals its hand before the person chooses, and the page checks the seal.

import { COLOURS, MorraPicture } from "./morra-picture.js";
import { HANDS, MorraTray } from "./morra-tray.js";

/** @implements {Game<MorraState>} */
export class Morra {
  #session;
  #picture;
  #tray = new MorraTray();
  /** The seal that is still closed. @type {{ position: string, hash: string } | null} */
  #sealed = null;
  /** The position that the last checked seal led to. */
  #proven = "";

  /**
   * @param {Session} session
   * @param {MorraBoard} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#picture = new MorraPicture(board);
  }

  get #person() {
    return this.#session.seats[0];
  }

  /** @param {number} seat */
  nameOf(seat) {
    return COLOURS[seat - 1];
  }

  /**
   * @param {MorraState} state
   * @param {boolean} isNews
   */
  show(state, isNews) {
    if (state.position !== this.#proven) this.#tray.prove("");
    this.#tray.open(state.round, isNews);
    return this.#picture.draw(state, isNews);
  }

  /** @param {MorraState} state */
  needsPerson({ step, turn, owner, rival }) {
    return (step === "place" ? [turn] : [owner, rival]).includes(this.#person);
  }

  /** @param {MorraState} state */
  async playEngine({ step, owner, rival }) {
    const { engine, say } = this.#session;
    if (step === "place") return engine.tell(`move ${await engine.go("")}`);
    say(`${this.nameOf(owner)} and ${this.nameOf(rival)} show their hands.`);
    await engine.go(`seat ${owner}`);
    await engine.go(`seat ${rival}`);
    const [balls] = await engine.answer(`reveal seat ${rival}`, "revealed");
    await engine.answer(`reveal seat ${owner} ${balls}`, "revealed");
  }

  /** @param {MorraState} state */
  async offer(state) {
    const { engine, say, decide } = this.#session;
    if (state.step === "place") {
      this.#picture.surface.offer(state.legal, (place) => decide(() => engine.tell(`move ${place}`)));
      return say(`${this.nameOf(this.#person)}: choose a starting place.`);
    }
    if (this.#sealed?.position !== state.position) {
      const token = await engine.go(`seat ${this.#opponent(state)}`);
      this.#sealed = { position: state.position, hash: token.replace("seal:", "") };
    }
    const { hash } = this.#sealed;
    this.#tray.offer(hash, (balls) => decide(() => this.#reveal(hash, balls)));
    say(`${state.owner === this.#person ? "Your" : `${this.nameOf(state.owner)}'s`} piece moves. Show a hand.`);
  }

  /** Shows the person's chances on each place that the next move can reach. @param {MorraState} state */
  async showValues(state) {
    const { engine } = this.#session;
    const outcomes = new Map(await Promise.all(state.legal.map((move) => this.#outcome(move))));
    const evenShare = 1 / state.pieces.length;
    this.#picture.surface.label([...outcomes.values()].map(({ place, score }) => [place, worthOf(score, evenShare)]));
    if (state.step === "place") return;

    const ours = await engine.numbers(`strategy ${this.#person}`);
    const theirs = await engine.numbers(`strategy ${this.#opponent(state)}`);
    const notes = HANDS.map((balls) => {
      const rounds = HANDS.map((other) => (state.owner === this.#person ? `${balls}+${other}` : `${other}+${balls}`));
      const score = rounds.reduce((sum, round, other) => sum + theirs[other] * (outcomes.get(round)?.score ?? 0), 0);
      return `worth ${percent(score)}\nplay ${percent(ours[balls])}`;
    });
    this.#tray.label(notes);
  }

  withdraw() {
    this.#picture.surface.offer([], () => {});
    this.#picture.surface.label([]);
    this.#tray.withdraw();
  }

  /** @param {MorraState} state */
  #opponent({ owner, rival }) {
    return owner === this.#person ? rival : owner;
  }

  /**
   * Tries a move and takes it back.
   * @param {string} move
   * @returns {Promise<[string, { place: string, score: number }]>}
   */
  async #outcome(move) {
    const { engine } = this.#session;
    engine.tell(`move ${move}`);
    const answers = Promise.all([engine.json("state"), engine.numbers("value")]);
    engine.tell("undo");
    const [after, scores] = await answers;
    return [move, { place: after.round?.moved.landing ?? move, score: scores[this.#person - 1] }];
  }

  /**
   * @param {string} hash
   * @param {number} balls the person's hand
   */
  async #reveal(hash, balls) {
    const { engine, say } = this.#session;
    say("The hands open.");
    this.#sealed = null;
    const [shown, , nonce] = (await engine.answer(`reveal ${balls}`, "revealed")).split(" ");
    const secret = `${shown}:${nonce}`;
    if ((await sha256(secret)) !== hash) throw new Error(`The seal is false: ${secret} does not hash to ${hash}.`);
    this.#proven = await engine.answer("query fen", "response");
    this.#tray.prove(`✓ Seal checked in this page: the SHA-256 of ${secret} is ${hash.slice(0, 8)}…`);
  }
}

/** @param {string} text */
async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {number} score the person's expected score
 * @param {number} evenShare
 * @returns {Worth}
 */
function worthOf(score, evenShare) {
  const tone = Math.abs(score - evenShare) < 0.03 ? "even" : score > evenShare ? "good" : "bad";
  return { merit: score, label: percent(score), spoken: `you would expect ${percent(score)}`, tone };
}
