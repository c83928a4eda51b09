// The list of moves, the buttons that step through it, and the bar of winning chances.

import { byId, html, percent } from "./dom.js";
import { settings } from "./settings.js";

/** @import { Game } from "./game.js" */

const [list, bar] = ["moves", "bar"].map((id) => byId(id, HTMLElement));
/** @type {Record<number, string | undefined>} */
const GLYPHS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };

/**
 * Where each of the stepping buttons leads, by its id.
 * @param {Game} game
 * @param {View<State>} view
 * @returns {Record<string, number>}
 */
export function steps(game, view) {
  const isStop = (/** @type {State} */ state) => view.isBetweenTurns(state);
  const last = game.frames.findLastIndex(({ state }) => isStop(state));
  const isChoice = (/** @type {State} */ state) =>
    isStop(state) && (game.seats.length === 0 || view.needsPerson(state));
  return {
    first: 0,
    previous: game.seek(-1, isStop),
    next: game.seek(1, isStop),
    last,
    undo: game.seek(-1, isChoice),
    redo: game.seek(1, (state, ply) => isChoice(state) || ply === last),
  };
}

/**
 * @param {Game} game
 * @param {View<State>} view
 */
export function showReview(game, view) {
  for (const [id, ply] of Object.entries(steps(game, view)))
    byId(id, HTMLElement).ariaDisabled = String(ply === game.ply);
  showMoves(game, view);
  const { chances } = game.frame;
  bar.classList.toggle("off", !settings.showsChances || game.isUnsolvedPuzzle);
  // Until this position is judged, the bar stays as it was.
  if (!chances) return;
  const isProven = chances.includes(1) && game.frame.state.result === "none";
  const parts = view.outcomes.map(({ name, className }, index) => {
    const proven = name === "Draw" ? "with best play" : "wins with best play";
    const part = html("span", className, `${name} ${isProven ? proven : percent(chances[index])}`);
    part.style.width = percent(chances[index], 1);
    part.classList.toggle("narrow", chances[index] < 0.17);
    return part;
  });
  const shown = parts.filter((_, index) => chances[index] > 0);
  bar.replaceChildren(...shown);
  bar.title = bar.ariaLabel = `Winning chances: ${shown.map((part) => part.textContent).join(", ")}`;
}

/**
 * @param {Game} game
 * @param {View<State>} view
 */
function showMoves(game, view) {
  /** The record's own marks and remarks after each move. */
  const notes = game.frames.map(() => ({ glyphs: "", comment: "" }));
  for (const { after, comment, glyph, variation } of game.record.annotations) {
    if (glyph === undefined) notes[after].comment += `${comment ?? variation} `;
    else notes[after].glyphs += GLYPHS[glyph] ?? "";
  }
  const items = notes.flatMap(({ glyphs, comment }, ply) => {
    const entry = ply > 0 ? view.entry(ply) : undefined;
    const remark = comment ? [html("li", "comment", comment.trim())] : [];
    if (!entry) return remark;
    const mark = settings.showsChances ? entry.mark : undefined;
    const step = html("button", "", html("small", "", entry.number), html("span", "move", entry.text));
    step.append(mark ? html("b", "mark", mark.sign) : glyphs);
    Object.assign(step, {
      value: String(ply),
      title: mark?.reason ?? "",
      tabIndex: ply === Math.max(game.ply, 1) ? 0 : -1,
    });
    if (ply === game.ply) step.ariaCurrent = "step";
    return [html("li", entry.className, step), ...remark];
  });
  if (game.record.tags.Result) items.push(html("li", "comment", `Result: ${game.record.tags.Result}`));
  const [hadFocus, before] = [list.contains(document.activeElement), list.querySelector("[aria-current]")];
  // Only what has changed is replaced, so that a click is not lost while the review goes on.
  items.forEach((item, index) => {
    const old = list.children[index];
    if (!old) list.append(item);
    else if (!old.isEqualNode(item)) old.replaceWith(item);
  });
  while (list.children.length > items.length) list.lastElementChild?.remove();
  const current = list.querySelector("[aria-current]");
  if (current === before || !(current instanceof HTMLElement)) return;
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}
