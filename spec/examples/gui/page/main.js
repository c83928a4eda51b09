// The loop that both games share: carry out what the person asked, show the position, and let the
// engine move until the person is needed.

import { listSides, setUpDialogs } from "./dialogs.js";
import { byId, finishAnimations, listSentences, setText } from "./dom.js";
import { Engine, EngineLost, Refusal } from "./engine.js";
import { Game } from "./game.js";
import { keepSaved, readLink, recentGames, save } from "./links.js";
import { Morra } from "./morra.js";
import { Morris } from "./morris.js";
import { refutationOf } from "./puzzles.js";
import { emptyRecord } from "./records.js";
import { showReview, steps } from "./review.js";
import { listLevels, settings } from "./settings.js";
import { nameOf, titleOf, verdict } from "./words.js";

const side = byId("side", HTMLSelectElement);
const say = (/** @type {string} */ text) => setText("status", text);
const engine = new Engine({
  onError: (cause) => warn(`The engine reports: ${cause}.`),
  onProgress: (percent) => say(`Moriarty is solving this game: ${percent}%`),
  onLost(cause) {
    lossCause = cause;
    act(() => {});
  },
});

/** @type {Variant[]} */
let variants = [];
/** @type {Game | undefined} */
let game;
/** The game that is drawn, with its view. @type {{ game: Game, view: View<any>, title: string } | undefined} */
let drawn;
/** @type {Frame<State> | undefined} */
let shownFrame;
/** Which start of the engine has prepared for this game, and whether it can play it. */
let [preparedBy, isPlayable] = [0, true];
/** Why the engine was last lost, and how often it has been started since the person could last move. */
let [lossCause, attempts] = ["", 0];
/** What the latest action has to say. It takes the place of the usual remark. */
let feedback = "";

// Actions run one at a time, and only the latest is followed up.

let latest = Promise.resolve();
let waiting = 0;
const isStale = () => waiting > 1;

/** @type {App["act"]} */
function act(action) {
  waiting += 1;
  document.body.ariaBusy = "true";
  drawn?.view.withdraw();
  finishAnimations();
  if (!game?.isMorra) engine.interrupt("go");
  latest = latest.then(async () => {
    drawn?.view.withdraw();
    feedback = "";
    await attempt(action);
    if (!isStale()) await attempt(advance);
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
}

/**
 * Runs a job on a live engine, and reports its failure. If the engine is lost, it gets one more try.
 * @param {() => unknown} job
 */
async function attempt(job) {
  for (let tries = 0; tries < 2; tries++) {
    try {
      while (!engine.isRunning) await startEngine();
      if (!game) await begin();
      return void (await job());
    } catch (error) {
      if (!(error instanceof EngineLost)) return warn(error instanceof Error ? error.message : String(error));
    }
  }
}

async function startEngine() {
  if (lossCause) {
    say("Waiting for the engine…");
    warn(`The engine is lost: ${lossCause}. Your game is safe, and the page keeps trying.`);
    await new Promise((resolve) => setTimeout(resolve, Math.min(100 * 2 ** attempts++, 4000)));
  }
  try {
    await engine.start();
  } catch (error) {
    if (!(error instanceof EngineLost)) throw error;
  }
  if (lossCause && engine.isRunning) warn(`The engine was lost: ${lossCause}. It has been restarted with your game.`);
}

/** Opens the game in the address, or else the last one played here, or else a new one. */
async function begin() {
  if (variants.length === 0) {
    listLevels(await engine.query("levels"));
    variants = await engine.query("variants");
    setUpDialogs(app, variants);
  }
  for (const link of [location.hash, recentGames()[0]?.link]) {
    if (link && !game) game = await explained("This link", () => readLink(engine, link));
  }
  game ??= new Game(engine, emptyRecord({ Variant: "nine" }), [1]);
}

/**
 * @param {string} name of what is read
 * @param {() => Promise<Game | undefined>} read
 */
async function explained(name, read) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return void warn(`${name} cannot be opened: ${error.message}.`);
  }
}

/** @type {App} */
const app = {
  engine,
  act,
  get game() {
    return game;
  },
  replace(name, read, addsEntry = true) {
    engine.interrupt("isready");
    act(async () => {
      document.querySelector("dialog[open] .error")?.replaceChildren();
      const next = await explained(name, read);
      if (!next) return;
      keepSaved(addsEntry);
      game = next;
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      warn("");
    });
  },
  follow: (link, addsEntry) => app.replace("This link", () => readLink(engine, link), addsEntry),
};

/** @param {Game} game */
async function createView(game) {
  engine.send("ucinewgame");
  game.sync(0);
  const [board, rules] = [await engine.query("board"), await engine.query("rules")];
  if (game.frames.length === 0) await game.replay();
  /** @type {Session<any>} */
  const session = { engine, game, say, hint, isStale, decide, play, nameOf: (seat) => nameOf(game, view, seat) };
  /** @type {View<any>} */
  const view = game.isMorra ? new Morra(session, board) : new Morris(session, board);
  const title = titleOf(game, variants);
  document.body.dataset.game = game.isMorra ? "morra" : "morris";
  document.body.classList.toggle("puzzle", game.puzzle !== undefined);
  for (const id of ["title", "rules-title"]) setText(id, title);
  for (const id of ["primer", "rules-text"]) listSentences(id, rules.text);
  for (const id of ["moves", "bar", "hint"]) setText(id, "");
  listSides(side, view.colours, game.seats.join(""));
  [shownFrame, preparedBy] = [undefined, 0];
  await view.show(game.frames[0], false);
  return { game, view, title };
}

/** Shows the position, and lets the engine play until the person is needed or the game is over. */
async function advance() {
  if (!game || isStale()) return;
  if (drawn?.game !== game) drawn = await createView(game);
  const { view, title } = drawn;
  save(game, title);
  if (preparedBy !== engine.starts && !isStale()) {
    say("Moriarty is studying the board…");
    game.sync(0);
    const [complaint] = await engine.prepare();
    if (isStale()) return;
    if (complaint) warn(`The engine reports: ${complaint}.`);
    [preparedBy, isPlayable] = [engine.starts, !(complaint && game.isMorra)];
  }
  while (!isStale() && (await game.replay()));
  while (!isStale()) {
    if (!view.isBetweenTurns(game.frame.state)) game.ply = steps(game, view).previous;
    const { frame } = game;
    const isAnimated = shownFrame !== undefined && game.frames[game.ply - 1] === shownFrame;
    shownFrame = frame;
    save(game, title);
    showText(game, view);
    await view.show(frame, isAnimated);
    if (isStale()) return;
    game.sync();
    const canPlay = frame.state.result === "none" && isPlayable && game.seats.length > 0;
    if (canPlay && view.needsPerson(frame.state)) {
      await view.offer(frame);
      if (settings.showsValues && !game.isUnsolvedPuzzle && !isStale()) await view.showValues(frame);
    } else if (canPlay && game.isAtEnd) {
      await view.playEngine(frame);
      continue;
    } else say(verdict(game, view));
    attempts = 0;
    if (settings.showsChances && isPlayable && !game.isUnsolvedPuzzle) await review(game, view);
    return;
  }
}

/**
 * Judges the position that is shown and then the others, for as long as the person does nothing.
 * @param {Game} game
 * @param {View<State>} view
 */
async function review(game, view) {
  // A Morra round's mark comes with its state, so only the bar is left to fill.
  const others = game.isMorra ? [] : [...game.frames.keys()].reverse();
  for (const ply of [game.ply, ...others]) {
    if (isStale()) return;
    if (game.frames[ply].chances) continue;
    game.sync(ply);
    const judgement = await view.judge(game.frames[ply]);
    if (isStale()) return;
    Object.assign(game.frames[ply], judgement);
    showText(game, view);
  }
}

/**
 * @param {Game} game
 * @param {View<State>} view
 */
function showText(game, view) {
  showReview(game, view);
  const mark = settings.showsChances && game.ply > 0 ? view.entry(game.ply)?.mark : undefined;
  setText("hint", feedback || `${view.remark()} ${mark?.reason ?? ""}`.trim());
}

/** @param {string} text */
function hint(text) {
  feedback = text;
  if (drawn) showText(drawn.game, drawn.view);
}

/** Shows a message until it is dismissed, in the dialog if one is open. @param {string} text */
function warn(text) {
  const place = document.querySelector("dialog[open] .error") ?? byId("notice", HTMLElement);
  place.textContent = text;
}

// What the person does.

/** @type {Session<State>["decide"]} */
function decide(action) {
  act(async () => {
    if (!drawn) return;
    const { game, view } = drawn;
    const [{ record }, isLastTurn] = [game, steps(game, view).redo >= game.record.moves.length];
    await action();
    if (game.record === record || isLastTurn || game.puzzle) return;
    keepSaved(true);
    feedback = "This is a new line of play. Back leads to the old one, and so does Open.";
  });
}

/** @type {Session<State>["play"]} */
function play(move) {
  decide(async () => {
    const puzzle = game?.isUnsolvedPuzzle ? game.puzzle : undefined;
    if (move === puzzle?.solution[0]) return showSolution("Solved!");
    feedback = (puzzle && refutationOf(puzzle, move)) ?? "";
    try {
      if (!feedback) await game?.play(move);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      feedback = `Not allowed: ${error.message}.`;
    }
  });
}

/** @param {string} opening */
function showSolution(opening) {
  if (!game?.puzzle) return;
  const { solution } = game.puzzle;
  game.record = { ...game.record, moves: solution };
  game.frames.length = game.ply = 1;
  feedback = `${opening} ${solution[0]} wins. Step forward to see how.`;
}

/** @param {string} id of a stepping button */
function step(id) {
  if (byId(id, HTMLElement).ariaDisabled === "true") return;
  act(() => drawn && drawn.game === game && (game.ply = steps(game, drawn.view)[id]));
}

for (const button of byId("steps", HTMLElement).querySelectorAll("button")) button.onclick = () => step(button.id);
byId("moves", HTMLElement).onclick = ({ target }) => {
  const [clicked, ply] = [game, target instanceof Element && target.closest("button")?.value];
  if (clicked && ply) act(() => (clicked.ply = Math.min(Number(ply), clicked.record.moves.length)));
};
byId("puzzle-solution", HTMLElement).onclick = () => act(() => showSolution("The answer:"));
byId("dismiss", HTMLElement).onclick = () => warn("");
byId("settings", HTMLElement).onchange = () => act(() => game && (game.seats = Array.from(side.value, Number)));
onhashchange = ({ newURL }) => app.follow(new URL(newURL).hash, false);

onkeydown = (event) => {
  const { key, target } = event;
  // A held key would otherwise press the focused button again and again.
  if (event.repeat && key === "Enter" && !(target instanceof HTMLTextAreaElement)) event.preventDefault();
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.altKey ||
    event.metaKey ||
    document.querySelector("dialog[open]")
  )
    return;
  const id = { ArrowLeft: "previous", ArrowRight: "next" }[key];
  if (id && !(target instanceof Element && target.closest("select, [type=range]"))) step(id);
  else drawn?.view.onKey(event);
};

act(() => {});
