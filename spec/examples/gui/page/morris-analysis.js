// What the engine's search says of a Morris position, and how that is put to a person.

import { percent } from "./dom.js";

/** @import { Engine } from "./engine.js" */

const RESULTS = ["a win", "a draw", "a loss"];
/** A search's estimates are noisy, so a smaller fall in the expected score is not marked. */
const LEAST_FALL = 0.25;

/**
 * Searches the engine's position at full strength. Gives a line for each of the best `count` moves, the best first.
 * @param {Engine} engine
 * @param {number} count
 * @param {number} nodes
 */
export async function search(engine, count, nodes) {
  engine.set({ "Skill Level": 20, MultiPV: count, Traps: false, OwnBook: count === 1, UCI_ShowWDL: true });
  /** A later report comes from a deeper search, and replaces the earlier one. @type {Map<string, Line>} */
  const lines = new Map();
  for (const report of (await engine.go(`nodes ${nodes}`)).lines) {
    const [, unit, score, wdl, move] = report.match(/ score (\w+) (\S+).*? wdl (\d+ \d+ \d+) .*pv (\S+)/) ?? [];
    if (!move) continue;
    const chances = wdl.split(" ").map((thousandths) => Number(thousandths) / 1000);
    const mate = unit === "mate" ? Number(score) : undefined;
    if (count === 1) lines.clear();
    lines.set(move, { move, chances, mate, score: mate ? Math.sign(mate) * 1e5 - mate : Number(score) });
  }
  return [...lines.values()].sort((a, b) => b.score - a.score);
}

/**
 * Only a proven result is given in words, and only an estimate as a number.
 * @param {Line} line
 * @param {boolean} isBest
 * @returns {Label}
 */
export function labelOf({ chances, mate }, isBest) {
  const [star, remark] = isBest ? ["★", ", the engine's choice"] : ["", ""];
  const proven = chances.indexOf(1);
  if (proven < 0) {
    const text = percent(Math.min(Math.max(expectedScore(chances), 0.01), 0.99));
    return { text: star + text, detail: `an estimated score of ${text}${remark}`, tone: "estimate" };
  }
  const length = mate ? ` in ${Math.abs(mate)} ${Math.abs(mate) === 1 ? "move" : "moves"}` : "";
  const detail = `${RESULTS[proven]}${length} with best play${remark}`;
  return { text: star + ["Win", "Draw", "Loss"][proven], detail, tone: ["good", "even", "bad"][proven] };
}

/**
 * The mark of a move that changed the likeliest result.
 * @param {string} move
 * @param {Frame<State>} before
 * @param {Frame<State>} after
 * @returns {Mark | undefined}
 */
export function markOf(move, before, after) {
  if (!before.chances || !after.chances || !before.best || before.best === move) return undefined;
  const [was, is] = [before.chances, after.chances].map((chances) =>
    before.state.turn === 1 ? chances : chances.toReversed(),
  );
  const [from, to] = [was, is].map((chances) => chances.indexOf(Math.max(...chances)));
  if (to <= from || expectedScore(was) - expectedScore(is) < LEAST_FALL) return undefined;
  const verb = was.includes(1) && is.includes(1) ? "turned" : "probably turned";
  const reason = `${move} ${verb} ${RESULTS[from]} into ${RESULTS[to]}. ${before.best} was better.`;
  return { sign: "?".repeat(to - from), reason };
}

/** @param {number[]} chances of a win, a draw and a loss */
function expectedScore([win, draw]) {
  return win + draw / 2;
}
