// Playing Morra-board. The engine commits to its hand before the person chooses, and reveals it
// without being told that choice. The page checks the commitment, and then plays the round itself.

import { percent, setText } from "./dom.js";
import { COLOURS, DIRECTIONS, MorraPicture } from "./morra-picture.js";
import { MorraTray } from "./morra-tray.js";
import { settings } from "./settings.js";

/** A hand that gives up less of the expected score than this is not marked. */
const LEAST_COST = 0.01;

/** @implements {View<MorraState>} */
export class Morra {
  #session;
  #picture;
  #tray = new MorraTray((balls) => this.#chooseHand(balls));
  /** The position in which the person may choose now. @type {Frame<MorraState> | undefined} */
  #offered;
  /** The engine's latest commitment, until it is revealed. @type {Commitment | undefined} */
  #commitment;
  #hasCheated = false;

  /**
   * @param {Session<MorraState>} session
   * @param {MorraBoard} board
   */
  constructor(session, board) {
    this.#session = session;
    this.#picture = new MorraPicture(board);
    this.#picture.surface.onChoose = (place) => {
      if (this.#offered?.state.step === "place") session.play(place);
      else if (this.#offered) session.hint("The two hands move the piece. Choose one of the four, or press 0 to 3.");
    };
    this.colours = COLOURS.slice(0, session.game.frames[0].state.pieces.length);
    this.outcomes = this.colours.map((name, index) => ({ name, className: `seat${index + 1}` }));
    setText("way", DIRECTIONS[session.game.frames[0].state.direction]);
    setText("board-title", board.title);
  }

  /**
   * @param {Frame<MorraState>} frame
   * @param {boolean} isAnimated
   */
  show({ state }, isAnimated) {
    const { frames, ply, seats } = this.#session.game;
    // The person's own round stays in view while the others play theirs.
    const isOwn = (/** @type {Frame<MorraState>} */ { state }) =>
      state.round?.hands.some(({ seat }) => seats.length === 0 || seats.includes(seat));
    this.#tray.showRound(frames.slice(0, ply + 1).findLast(isOwn));
    if (this.#hasCheated) this.#tray.showProof("✗ The last seal failed its check");
    if (isAnimated && state.round) this.#session.say(`Round ${state.rounds}: the hands open.`);
    return this.#picture.draw(state, isAnimated);
  }

  remark() {
    const { frame, openingComment } = this.#session.game;
    const { round, direction } = frame.state;
    if (round) return describe(round);
    if (openingComment) return openingComment;
    return `First to the ★ wins. A piece goes ${DIRECTIONS[direction]} by the sum of two hands, then follows any arrow.`;
  }

  /** A record from a match has each round in three steps. @param {MorraState} state */
  isBetweenTurns({ step }) {
    return step === "place" || step === "round";
  }

  /** After a false commitment the engine may not move on by itself. @param {MorraState} state */
  needsPerson({ step, turn, owner, rival }) {
    return this.#hasCheated || (step === "place" ? [turn] : [owner, rival]).includes(this.#session.game.seats[0]);
  }

  /** @param {Frame<MorraState>} frame */
  async playEngine(frame) {
    const { engine, game } = this.#session;
    const { step, owner, rival } = frame.state;
    if (step === "place") return game.play((await engine.go("")).answer);
    await this.#askForCommitment(frame, owner);
    await this.#askForCommitment(frame, rival);
    const [first, second] = [await this.#reveal(owner), await this.#reveal(rival)];
    await game.play(`${first.balls}+${second.balls}`);
  }

  /** @param {Frame<MorraState>} frame */
  async offer(frame) {
    const { engine, game, say, nameOf, isStale } = this.#session;
    const { step, legal, owner, rival } = frame.state;
    const [person] = game.seats;
    if (this.#hasCheated) return say("Play has stopped. Reload the page to go on.");
    if (step === "place") {
      this.#picture.surface.offer(legal);
      say(`${nameOf(person)}: choose a starting place.`);
    } else {
      const seat = owner === person ? rival : owner;
      const isKept =
        this.#commitment?.frame === frame &&
        this.#commitment.seat === seat &&
        this.#commitment.starts === engine.starts;
      const { hash } = this.#commitment && isKept ? this.#commitment : await this.#askForCommitment(frame, seat);
      if (isStale()) return;
      this.#tray.offer(hash);
      say(`${nameOf(person)}: show a hand to move${owner === person ? "" : ` ${COLOURS[owner - 1]}`}.`);
    }
    this.#offered = frame;
  }

  /** @param {Frame<MorraState>} frame */
  async showValues({ state }) {
    const { engine, game, isStale } = this.#session;
    const [person] = game.seats;
    if (!this.#offered) return;
    /** @type {Record<string, number[]>} */
    const values = await engine.query("values");
    if (state.step === "place") this.#tray.clearMatrix("Each figure is your chance of winning if you start there.");
    else this.#tray.showMatrix(await engine.query("matrix"), values, person);
    if (isStale()) return;
    const evenShare = 1 / state.pieces.length;
    const labels = Object.entries(values).map(([key, scores]) => {
      const score = scores[person - 1];
      const tone = Math.abs(score - evenShare) < 0.03 ? "even" : score > evenShare ? "good" : "bad";
      const [place, prefix] = state.step === "place" ? [key, ""] : [this.#commitment?.ends[key], `${key}: `];
      const detail = `${prefix && `after a sum of ${key}, `}your chance is ${percent(score, 1)}`;
      return /** @type {[string, Label]} */ ([place, { text: prefix + percent(score), detail, tone }]);
    });
    this.#picture.surface.label(labels);
  }

  withdraw() {
    this.#offered = undefined;
    this.#picture.surface.offer([]);
    this.#picture.surface.label([]);
    this.#tray.withdraw();
    this.#tray.clearMatrix("When it is your turn, this shows what each choice is worth.");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!/^\d$/.test(event.key)) return;
    // A focused list would otherwise take the digit as the start of one of its choices.
    event.preventDefault();
    if (!event.repeat && Number(event.key) <= 3) this.#chooseHand(Number(event.key));
  }

  async judge() {
    const { answer } = await this.#session.engine.answer("query value", "response");
    return { chances: answer.split(" ").map(Number) };
  }

  /** @param {number} ply */
  entry(ply) {
    const { frames, record } = this.#session.game;
    const [before, { state }] = [frames[ply - 1].state, frames[ply]];
    const className = `round seat${before.step === "place" ? before.turn : before.owner}`;
    if (before.step === "place")
      return { number: "", text: `${COLOURS[before.turn - 1]} started on ${record.moves[ply - 1]}.`, className };
    if (!state.round || !this.isBetweenTurns(state)) return undefined;
    const costly = state.round.hands.filter(({ cost }) => (cost ?? 0) >= LEAST_COST);
    const reason = costly
      .map(({ seat, balls, cost }) => `${COLOURS[seat - 1]}'s ${balls} gave up ${percent(cost ?? 0, 1)}.`)
      .join(" ");
    return {
      number: `${state.rounds}.`,
      text: describe(state.round),
      className,
      mark: reason ? { sign: "?", reason } : undefined,
    };
  }

  /** @param {number} balls */
  #chooseHand(balls) {
    const commitment = this.#commitment;
    if (!commitment || commitment.frame !== this.#offered) return;
    this.#session.decide(() => this.#playRound(commitment, balls));
  }

  /**
   * @param {Frame<MorraState>} frame
   * @param {number} seat
   */
  async #askForCommitment(frame, seat) {
    const { engine } = this.#session;
    this.#commitment = undefined;
    engine.set({ Style: settings.style });
    const { answer, lines } = await engine.go(`seat ${seat}`);
    const sums = lines
      .map((line) => line.match(/^info string sum (\d) pieces (\S+)/))
      .filter((match) => match !== null);
    const ends = Object.fromEntries(sums.map(([, sum, pieces]) => [sum, pieces.split(",")[frame.state.owner - 1]]));
    return (this.#commitment = { frame, seat, starts: engine.starts, hash: answer.replace("seal:", ""), ends });
  }

  /** @param {number} seat */
  async #reveal(seat) {
    this.#commitment = undefined;
    const [balls, , nonce] = (await this.#session.engine.answer(`reveal seat ${seat}`, "revealed")).answer.split(" ");
    return { balls, secret: `${balls}:${nonce}` };
  }

  /**
   * @param {Commitment} commitment
   * @param {number} own the person's hand
   */
  async #playRound({ frame, seat, starts, hash }, own) {
    const { engine, game } = this.#session;
    // An engine that has been restarted does not know the secret, so it commits to a new hand.
    if (starts !== engine.starts) return;
    const { balls, secret } = await this.#reveal(seat);
    // Browsers give SHA-256 only to pages on HTTPS or on this machine.
    if (isSecureContext && (await sha256(secret)) !== hash) this.#stop(`${secret} does not hash to ${hash}`);
    const move = seat === frame.state.owner ? `${balls}+${own}` : `${own}+${balls}`;
    await game.play(move, ({ round }) => {
      const played = round?.hands.map(({ balls }) => balls).join("+");
      if (played !== move) this.#stop(`the hands were ${move}, but the engine played ${played}`);
    });
    game.frame.proof = isSecureContext
      ? `✓ Seal checked: ${hash.slice(0, 8)}… is the SHA-256 of ${secret}`
      : "Seals are checked only over HTTPS";
  }

  /** @param {string} cause */
  #stop(cause) {
    this.#hasCheated = true;
    throw new Error(`The seal is false: ${cause}.`);
  }
}

/** A round in words. @param {Round} round */
function describe({ hands, moved, pushed }) {
  const shown = hands.map(({ seat, balls }) => `${COLOURS[seat - 1]} ${balls}`).join(" + ");
  const sum = hands[0].balls + hands[1].balls;
  const nameOf = (/** @type {string} */ place) => (place === "centre" ? "the centre" : place);
  const endOf = (/** @type {Journey} */ { landing, to }) =>
    to === landing ? to : `${landing}, then by the arrow to ${nameOf(to)}`;
  const start =
    sum === 0 ? "stayed on" : `went from ${moved.from} ${moved.from === moved.landing ? "all the way round " : ""}to`;
  const pushes = pushed.map((journey) => `${COLOURS[journey.seat - 1]} to ${endOf(journey)}`).join(", and ");
  const join = moved.to === moved.landing ? " and" : ", and";
  return `${shown} = ${sum}. ${COLOURS[moved.seat - 1]} ${start} ${endOf(moved)}${pushes && `${join} pushed ${pushes}`}.`;
}

/** @param {string} text */
async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
