// Records and board files. The engine reads and writes them: the page only passes text to and fro.

import { Refusal } from "./engine.js";

/** @import { Engine } from "./engine.js" */

/** The engine's limit on a line, less room for the command. */
const MAX_ENCODED = (1 << 20) - 100;
/** The page keeps a state for each move, and each `query state` repeats all the moves before it. */
const MAX_MOVES = 2500;

/** @param {Tags} setup @returns {GameRecord} */
export function emptyRecord(setup) {
  return { setup, tags: {}, moves: [], annotations: [] };
}

/** A record on one line, which the engine reads back as the same game. @param {GameRecord} record */
export function textOf({ setup, tags, moves, annotations }) {
  const words = [[], ...moves.map((move) => [move])];
  for (const { after, comment, glyph, variation } of annotations) {
    words[after].push(comment === undefined ? (variation ?? `$${glyph}`) : `{${comment.replaceAll("}", ")")}}`);
  }
  // A title may have had several lines, but a tag may not.
  const escaped = (/** @type {string} */ value) => value.replace(/["\\]/g, "\\$&").replace(/[\r\n]+/g, " ");
  const header = Object.entries({ ...setup, ...tags }).map(([name, value]) => `[${name} "${escaped(value)}"]`);
  return [...header, ...words.flat()].join(" ");
}

/** What follows `position` to set up the start of a game. @param {Tags} setup */
export function startOf(setup) {
  return `record ${encodeURIComponent(textOf(emptyRecord(setup)))}`;
}

/**
 * The games of a text or a file, in any form that the engine reads. One that cannot be opened has an `error`.
 * @param {Engine} engine
 * @param {string | Blob} source
 */
export async function readRecords(engine, source) {
  /** @type {ReadGame[]} */
  const games = await engine.query(`records ${await encode(source)}`);
  if (games.length === 0) throw new Refusal("it holds no game");
  for (const game of games) {
    if (game.moves?.length > MAX_MOVES) game.error = `the game has over ${MAX_MOVES} moves, which is this page's limit`;
  }
  return games;
}

/**
 * @param {Engine} engine
 * @param {string} text
 */
export async function readRecord(engine, text) {
  return accepted((await readRecords(engine, text))[0]);
}

/** @param {ReadGame} game */
export function accepted(game) {
  if (game.error) throw new Refusal(game.error);
  return game;
}

/**
 * The tags that stand for a board file.
 * @param {Engine} engine
 * @param {Blob} file
 * @returns {Promise<Tags>}
 */
export async function readBoard(engine, file) {
  engine.send(`position board ${await encode(file)}`);
  return (await engine.query("records"))[0].setup;
}

/** A file's bytes as one word of the protocol. @param {string | Blob} source */
async function encode(source) {
  const bytes = new Uint8Array(await new Blob([source]).slice(0, MAX_ENCODED + 1).arrayBuffer());
  const spell = (/** @type {number} */ byte) =>
    byte > 32 && byte < 127 && byte !== 37 ? String.fromCharCode(byte) : `%${byte.toString(16).padStart(2, "0")}`;
  const word = Array.from(bytes, spell).join("");
  if (word === "") throw new Refusal("it is empty");
  if (word.length > MAX_ENCODED)
    throw new Refusal("it is too large, as the engine takes at most 1 MiB, percent-encoded");
  return word;
}
