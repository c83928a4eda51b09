// A link holds a game and the settings. The address bar always has the current one, which is what
// Reload and Back go by, and the browser's storage has those of recent games.

import { Refusal } from "./engine.js";
import { Game } from "./game.js";
import { findPuzzle } from "./puzzles.js";
import { readRecord, startOf, textOf } from "./records.js";
import { checkSettings, getSettings, setSettings } from "./settings.js";

/** @import { Engine } from "./engine.js" */

const KEY = "moriarty.games";
const MAX_RECENT = 100;

/** The link that was last saved for the current game, which the next one replaces. */
let saved = "";
let isNewEntry = false;

/** @param {Game} game */
export function linkOf(game) {
  const fields = new URLSearchParams({ game: textOf(game.record), side: game.seats.join(""), ...getSettings() });
  if (!game.isAtEnd) fields.set("at", String(game.ply));
  if (game.puzzle) fields.set("puzzle", String(game.puzzle.number));
  return `#${fields}`;
}

/**
 * The game of a link, whose settings are then applied. A bad link throws a `Refusal` and changes nothing.
 * @param {Engine} engine
 * @param {string} link
 */
export async function readLink(engine, link) {
  const {
    game: text = "",
    side = "1",
    at,
    puzzle,
    ...settings
  } = Object.fromEntries(new URLSearchParams(link.slice(1)));
  if (text === "") throw new Refusal("it holds no game");
  engine.set({ Variant: "nine" });
  const game = new Game(engine, await readRecord(engine, text), Array.from(side, Number));
  engine.setUp(startOf(game.record.setup));
  const players = (await engine.query("state")).pieces?.length ?? 2;
  const sides = ["", "1", "2", ...(game.isMorra ? ["3", "4"].slice(0, players - 2) : ["12"])];
  if (!sides.includes(side)) throw new Refusal("its 'side' is not a seat in this game");
  if (at !== undefined) {
    if (!/^\d+$/.test(at) || Number(at) > game.ply) throw new Refusal(`its 'at' is not a number from 0 to ${game.ply}`);
    game.ply = Number(at);
  }
  if (puzzle !== undefined) {
    game.puzzle = await findPuzzle(Number(puzzle));
    if (!game.puzzle || game.puzzle.fen !== game.record.setup.FEN)
      throw new Refusal("its 'puzzle' is not this position");
  }
  checkSettings(settings);
  setSettings(settings);
  return game;
}

/**
 * Leaves what has been saved as it is, among the recent games.
 * @param {boolean} addsEntry whether the browser's history needs an entry, so that Back leads to it
 */
export function keepSaved(addsEntry) {
  [saved, isNewEntry] = ["", addsEntry];
}

/**
 * @param {Game} game
 * @param {string} title
 */
export function save(game, title) {
  const link = linkOf(game);
  try {
    if (link !== location.hash) history[isNewEntry ? "pushState" : "replaceState"](null, "", link);
    isNewEntry = false;
  } catch {
    // Safari limits how often the address may change. The next save catches up.
  }
  if (link === saved) return;
  const { moves, setup } = game.record;
  const isWorthKeeping = !game.puzzle && (moves.length > 0 || (!game.isMorra && "FEN" in setup));
  const others = recentGames().filter((other) => other.isWorthKeeping && other.link !== saved && other.link !== link);
  const games = [{ link, title, moves: moves.length, time: Date.now(), isWorthKeeping }, ...others];
  saved = link;
  for (let count = MAX_RECENT; count > 0; count >>= 1) {
    try {
      return localStorage.setItem(KEY, JSON.stringify(games.slice(0, count)));
    } catch {
      // The storage is full, so fewer are tried. If it is turned off, the address bar still has the game.
    }
  }
}

/** The latest first. @returns {RecentGame[]} */
export function recentGames() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]").filter((/** @type {RecentGame} */ game) =>
      game.link.startsWith("#"),
    );
  } catch {
    return [];
  }
}
