// What the page calls a game, its players and its result.

/** @import { Game } from "./game.js" */

/** The tags that name the players, in seat order. */
export const SEAT_TAGS = ["White", "Black", "Seat3", "Seat4"];

/**
 * @param {Game} game
 * @param {Variant[]} variants
 */
export function titleOf({ puzzle, record: { setup, tags } }, variants) {
  const title = variants.find(({ name }) => name === setup.Variant)?.title ?? setup.Variant;
  if (puzzle) return `Puzzle ${puzzle.number} of ${puzzle.count}: ${title}`;
  return [title, setup.BoardName, tags.Event].filter(Boolean).join(" · ");
}

/**
 * A seat's colour, and who plays it.
 * @param {Game} game
 * @param {View<State>} view
 * @param {number} seat
 */
export function nameOf({ seats, record }, { colours }, seat) {
  const player = seats.length === 1 ? (seats[0] === seat ? "You" : "Moriarty") : record.tags[SEAT_TAGS[seat - 1]];
  return player ? `${player} (${colours[seat - 1]})` : colours[seat - 1];
}

/**
 * Who won and why, or else how a game stands in which nobody is asked to move.
 * @param {Game} game
 * @param {View<State>} view
 */
export function verdict(game, view) {
  const { result, reason, turn } = game.frame.state;
  if (result === "none") {
    const { Result } = game.record.tags;
    if (Result && game.isAtEnd) return `The record ends here, with the result ${Result}. Choose a side to play on.`;
    const advice = game.ply < game.record.moves.length ? "Step forward to go on." : "Choose a side to play on.";
    return `${view.colours[turn - 1]} is next. ${advice}`;
  }
  const seat = Number(result[1]);
  const [winner, loser] = [view.colours[seat - 1], view.colours[seat ? 2 - seat : turn - 1]];
  /** @type {Record<string, string | undefined>} */
  const reasons = {
    "too-few-men": `${loser} has too few men left`,
    "no-moves": `${loser} cannot move`,
    "first-mill": `${winner} closed the first mill`,
    "full-board": "the board is full",
    repetition: "the same position keeps coming back",
    "draw-plies": "too many turns have passed with no capture",
    centre: `${winner} reached the centre`,
    "max-rounds": "too many rounds have passed",
  };
  const isOwn = game.seats.length === 1 && game.seats[0] === seat;
  const outcome = result === "draw" ? "A draw" : isOwn ? "You win" : `${nameOf(game, view, seat)} wins`;
  return `${outcome}: ${reasons[reason ?? ""] ?? reason}.`;
}
