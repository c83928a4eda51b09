// Puzzles, as `moriarty sample --kind puzzle` prints them. In each, exactly one move wins.

import { fetchFile } from "./dom.js";

const KEY = "moriarty.puzzle";

/** @type {Puzzle[] | undefined} */
let puzzles;

/** They are numbered from 1, with the shortest solutions first. @param {number} number */
export async function findPuzzle(number) {
  if (!puzzles) {
    const lines = (await (await fetchFile("puzzles.jsonl")).text()).trim().split("\n");
    const sorted = lines.map((line) => JSON.parse(line)).sort((a, b) => a.solution.length - b.solution.length);
    puzzles = sorted.map((puzzle, index) => ({ ...puzzle, number: index + 1, count: sorted.length }));
  }
  return /** @type {Puzzle | undefined} */ (puzzles[number - 1]);
}

/**
 * Why a move fails, or nothing if it solves the puzzle or is illegal.
 * @param {Puzzle} puzzle
 * @param {string} move without its removals
 */
export function refutationOf({ values, solution }, move) {
  const results = Object.entries(values).flatMap(([turn, value]) => (turn.split("x")[0] === move ? [value] : []));
  if (results.length === 0 || move === solution[0]) return undefined;
  return `${move} ${results.every((value) => value.startsWith("loss")) ? "loses" : "only draws"}. Try again.`;
}

/** The number of the puzzle that was last opened in this browser, which `number` replaces. @param {number} [number] */
export function lastPuzzle(number) {
  try {
    if (number) localStorage.setItem(KEY, String(number));
    return Number(localStorage.getItem(KEY)) || 1;
  } catch {
    return 1;
  }
}
