// The controls, and the loop that both games share: show the state, then let the engine or the person act.

import { byId, html } from "./dom.js";
import { Engine } from "./engine.js";
import { Morra } from "./morra.js";
import { COLOURS as MORRA_COLOURS } from "./morra-picture.js";
import { Morris } from "./morris.js";
import { COLOURS as MORRIS_COLOURS } from "./morris-picture.js";

/** @type {Record<string, string | undefined>} */
const REASONS = {
  "too-few-men": "too few men are left",
  "no-moves": "no man can move",
  "first-mill": "the first mill",
  "full-board": "the board is full",
  repetition: "the position has repeated",
  "draw-plies": "too long without a capture",
  centre: "first on the centre",
  "max-rounds": "too many rounds",
};

const [variant, side, players, direction] = ["variant", "side", "players", "direction"].map((id) =>
  byId(id, HTMLSelectElement),
);
const [level, values, boardFile] = ["level", "values", "board-file"].map((id) => byId(id, HTMLInputElement));
const [status, notice, moves, undo] = ["status", "notice", "moves", "undo"].map((id) => byId(id, HTMLElement));

/** @param {string} text */
const say = (text) => void (status.textContent = text);
/** @param {string} text */
const warn = (text) => void (notice.textContent = text);

// The WebAssembly build's copy of the page names its worker.
const { worker } = document.documentElement.dataset;
const engine = await (worker ? Engine.start(worker, warn) : Engine.connect(`ws://${location.host}/`, warn));
if (!engine.has("BoardFile")) boardFile.closest("label")?.remove();

/** @type {Game<State> | undefined} */
let game;
/** How many moves are shown, and how many there were at each of the person's decisions. */
let played = 0;
let decisions = /** @type {number[]} */ ([]);
/** Actions run one at a time, and only the latest is followed up. */
let latest = Promise.resolve();
let waiting = 0;

/** @param {() => unknown} action */
function act(action) {
  game?.withdraw();
  warn("");
  waiting += 1;
  document.body.ariaBusy = "true";
  latest = latest.then(async () => {
    try {
      game?.withdraw();
      await action();
      if (game) await advance(game);
    } catch (error) {
      warn(error instanceof Error ? error.message : String(error));
    }
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
}

/** Lets the engine play until the person is needed or the game is over. @param {Game<State>} game */
async function advance(game) {
  while (waiting === 1) {
    /** @type {State} */
    const state = await engine.json("state");
    const isNews = state.moves.length > played;
    played = state.moves.length;
    moves.replaceChildren(...state.moves.map((move) => html("li", "", move)));
    moves.scrollTop = moves.scrollHeight;
    undo.ariaDisabled = String(decisions.length === 0);
    await game.show(state, isNews);
    if (state.result !== "none") return say(verdict(game, state));
    if (!game.needsPerson(state)) await game.playEngine(state);
    else if (waiting === 1) {
      await game.offer(state);
      return values.checked ? game.showValues(state) : undefined;
    }
  }
}

/**
 * @param {Game<State>} game
 * @param {State} state
 */
function verdict(game, { result, reason }) {
  const outcome = result === "draw" ? "A draw" : `${game.nameOf(Number(result[1]))} wins`;
  return `${outcome}: ${REASONS[reason ?? ""] ?? reason}.`;
}

/** @type {Session["decide"]} */
function decide(action) {
  const before = played;
  act(async () => {
    await action();
    /** @type {State} */
    const state = await engine.json("state");
    // A removal that continues a turn adds no move, so it is taken back with that turn.
    if (state.moves.length > before) decisions.push(before);
  });
}

async function newGame() {
  const isMorra = variant.value === "morra";
  document.body.dataset.game = isMorra ? "morra" : "morris";
  listSides(isMorra ? MORRA_COLOURS.slice(0, Number(players.value)) : MORRIS_COLOURS, !isMorra);
  engine.set({ Variant: variant.value });
  if (isMorra) {
    engine.set({ BoardFile: boardFile.value.trim() || "<empty>", Players: players.value, Direction: direction.value });
  }
  say("Moriarty is studying the board…");
  await engine.ask("isready", "readyok");
  const session = { engine, seats: side.value.split(" ").map(Number), say, decide };
  game = new (isMorra ? Morra : Morris)(session, await engine.json("board"));
  [played, decisions] = [0, []];
}

/**
 * @param {string[]} names
 * @param {boolean} mayPlayBoth
 */
function listSides(names, mayPlayBoth) {
  const chosen = side.value;
  side.replaceChildren(...names.map((name, index) => new Option(name, String(index + 1))));
  if (mayPlayBoth) side.append(new Option("both sides", "1 2"));
  for (const option of side.options) option.selected ||= option.value === chosen;
}

async function takeBack() {
  const length = decisions.pop();
  if (length === undefined) return;
  /** @type {State} */
  const state = await engine.json("state");
  engine.tell(`undo ${state.moves.length - length}`);
}

variant.append(...engine.choices("Variant").map((name) => new Option(name, name, false, name === "nine")));
for (const control of [variant, side, players, direction, boardFile]) control.onchange = () => act(newGame);
byId("new", HTMLElement).onclick = () => act(newGame);
byId("setup", HTMLElement).onsubmit = (event) => event.preventDefault();
undo.onclick = () => act(takeBack);
values.onchange = () => act(() => {});
const showLevel = () => (byId("level-shown", HTMLElement).textContent = level.value);
level.oninput = showLevel;
showLevel();
act(newGame);
