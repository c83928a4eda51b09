// The ways into another game and out of this one: New, Puzzles, Open, Save and Link.
// Nothing replaces the current game until the engine has accepted the next.

import { button, byId, fetchFile, html, listSentences, setText } from "./dom.js";
import { Game } from "./game.js";
import { linkOf, recentGames } from "./links.js";
import { COLOURS as MORRA_COLOURS } from "./morra-picture.js";
import { COLOURS as MORRIS_COLOURS } from "./morris-picture.js";
import { findPuzzle, lastPuzzle } from "./puzzles.js";
import { accepted, emptyRecord, readBoard, readRecord, readRecords, startOf, textOf } from "./records.js";
import { SEAT_TAGS } from "./words.js";

const [variant, seat, players, direction, board, assumed] = [
  "variant",
  "seat",
  "players",
  "direction",
  "boards",
  "assumed",
].map((id) => byId(id, HTMLSelectElement));
const [boardFile, recordFile] = ["board-file", "record-file"].map((id) => byId(id, HTMLInputElement));
const found = byId("found", HTMLElement);

/**
 * Fills a list with the sides that a person can play, and keeps `chosen` if it is one of them.
 * @param {HTMLSelectElement} select
 * @param {string[]} colours
 * @param {string} chosen
 */
export function listSides(select, colours, chosen) {
  select.replaceChildren(...colours.map((name, index) => new Option(name, String(index + 1))));
  if (colours === MORRIS_COLOURS) select.append(new Option("both sides", "12"));
  if (select !== seat) select.append(new Option("nobody", ""));
  for (const option of select.options) option.selected ||= option.value === chosen;
}

/**
 * @param {App} app
 * @param {Variant[]} variants
 */
export function setUpDialogs(app, variants) {
  const option = (/** @type {Variant} */ { name, title }) => new Option(title, name, name === "nine", name === "nine");
  const group = (/** @type {string} */ label, /** @type {boolean} */ hasSuffix) =>
    Object.assign(
      html("optgroup", "", ...variants.filter(({ name }) => name.includes("-") === hasSuffix).map(option)),
      { label },
    );
  for (const select of [variant, assumed]) select.append(group("Games", false), group("With a rule changed", true));

  /** @type {Record<string, (game: Game) => void>} */
  const clicks = {
    new: (game) => showNew(app, variants, game),
    rules: () => show("rules-dialog"),
    open: (game) => showOpen(app, game),
    save: (game) => app.act(() => download(app, game)),
    link: showLink,
    puzzles: () => openPuzzle(app, lastPuzzle()),
    "puzzle-previous": ({ puzzle }) => puzzle && openPuzzle(app, puzzle.number - 1 || puzzle.count),
    "puzzle-next": ({ puzzle }) => puzzle && openPuzzle(app, (puzzle.number % puzzle.count) + 1),
  };
  for (const [id, click] of Object.entries(clicks)) byId(id, HTMLElement).onclick = () => app.game && click(app.game);

  byId("new-form", HTMLElement).onchange = () => preview(app, variants);
  // A dialog stays open until its game has been accepted.
  byId("start", HTMLElement).onclick = (event) => {
    event.preventDefault();
    app.replace("This board", () => newGame(app));
  };
  byId("read", HTMLElement).onclick = (event) => {
    event.preventDefault();
    open(app, "This text", byId("pasted", HTMLTextAreaElement).value);
  };
  recordFile.onchange = () => {
    const [file] = recordFile.files ?? [];
    if (file) open(app, file.name, file);
    // The same file can then be chosen again, once it is mended.
    recordFile.value = "";
  };
}

/** @param {string} id */
function show(id) {
  const dialog = byId(id, HTMLDialogElement);
  dialog.querySelector(".error")?.replaceChildren();
  dialog.showModal();
}

/**
 * @param {App} app
 * @param {Variant[]} variants
 * @param {Game} game
 */
function showNew(app, variants, { record, seats, frames, isMorra, puzzle }) {
  if (variants.some(({ name }) => name === record.setup.Variant)) variant.value = record.setup.Variant;
  const { pieces, direction: way } = /** @type {Partial<MorraState>} */ (frames[0]?.state ?? {});
  if (pieces && way) [players.value, direction.value] = [String(pieces.length), way];
  const same = byId("same-board", HTMLOptionElement);
  same.hidden = same.disabled = !isMorra;
  board.value = isMorra ? "same" : "built-in";
  preview(app, variants, puzzle ? seat.value : seats.join(""));
  show("new-dialog");
}

/**
 * Fits the form to the game that is chosen in it, and shows that game's rules.
 * @param {App} app
 * @param {Variant[]} variants
 */
function preview({ engine, act }, variants, side = seat.value) {
  const isMorra = variant.value === "morra";
  byId("morra-fields", HTMLElement).hidden = !isMorra;
  byId("board-file-field", HTMLElement).hidden = board.value !== "file";
  listSides(seat, isMorra ? MORRA_COLOURS.slice(0, Number(players.value)) : MORRIS_COLOURS, side);
  setText("description", variants.find(({ name }) => name === variant.value)?.description ?? "");
  setText("preview", "");
  act(async () => {
    engine.setUp(startOf(chosenSetup()));
    listSentences("preview", (await engine.query("rules")).text);
  });
}

/** @returns {Tags} */
function chosenSetup() {
  if (variant.value !== "morra") return { Variant: variant.value };
  const unplaced = Array(Number(players.value)).fill("-");
  return { Variant: "morra", SetUp: "1", FEN: `morra ${unplaced} 1 ${direction.value} 0` };
}

/** @param {App} app */
async function newGame(app) {
  const { engine } = app;
  const record = emptyRecord(chosenSetup());
  if (record.setup.Variant === "morra") {
    const { setup, comment } = await chosenBoard(app);
    record.setup = { ...setup, ...record.setup };
    if (comment) record.annotations.push({ after: 0, comment });
    // A board that is too large to solve is refused at once, and any other `go` is cut short.
    engine.setUp(startOf(record.setup));
    const trial = engine.go("");
    engine.interrupt("go");
    await trial;
  }
  return new Game(engine, await readRecord(engine, textOf(record)), Array.from(seat.value, Number));
}

/**
 * @param {App} app
 * @returns {Promise<{ setup?: Tags, comment?: string }>}
 */
async function chosenBoard({ engine, game }) {
  if (board.value === "built-in") return {};
  if (board.value === "same") return { setup: game?.record.setup, comment: game?.openingComment };
  const file = board.value === "file" ? boardFile.files?.[0] : await fetchFile(board.value);
  if (!file) throw new Error("Choose a board file first.");
  return { setup: await readBoard(engine, file), comment: board.selectedOptions[0].dataset.comment };
}

/**
 * @param {App} app
 * @param {number} number
 */
function openPuzzle({ engine, replace }, number) {
  replace("This puzzle", async () => {
    const puzzle = (await findPuzzle(number)) ?? (await findPuzzle(1));
    const game = await gameOf(engine, await readRecord(engine, puzzle?.fen ?? ""));
    lastPuzzle(puzzle?.number);
    return Object.assign(game, { puzzle });
  });
}

/**
 * A bare position is played from the side to move. In a record, nobody is played by the engine, and
 * one that has a result is only shown.
 * @param {App["engine"]} engine
 * @param {GameRecord} record
 */
async function gameOf(engine, record) {
  // The record is read again as its link spells it, so that what opens is sure to survive a reload.
  const game = new Game(engine, await readRecord(engine, textOf(record)), []);
  await game.replay();
  const { turn, result } = game.frames[0].state;
  if (record.moves.length === 0 && result === "none") game.seats = [turn];
  else if (!game.isMorra && !record.tags.Result) game.seats = [1, 2];
  return game;
}

/**
 * @param {App} app
 * @param {Game} game
 */
function showOpen(app, game) {
  const { Variant } = game.record.setup;
  assumed.value =
    Array.from(assumed.options).some(({ value }) => value === Variant) && !game.isMorra ? Variant : "nine";
  found.replaceChildren();
  const earlier = recentGames().filter(({ link, isWorthKeeping }) => isWorthKeeping && link !== linkOf(game));
  const items = earlier.map(({ link, title, moves, time }) => {
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return html(
      "li",
      "",
      button(`${title}, ${movesIn(moves)}, ${when}`, () => app.follow(link, true)),
    );
  });
  byId("recent", HTMLElement).replaceChildren(...(items.length > 0 ? items : [html("li", "", "There are none yet.")]));
  show("open-dialog");
}

/**
 * Opens the one game of a text or a file, or lists its games to choose from.
 * @param {App} app
 * @param {string} name
 * @param {string | Blob} source
 */
function open({ engine, replace }, name, source) {
  replace(name, async () => {
    found.replaceChildren();
    engine.set({ Variant: assumed.value });
    const games = await readRecords(engine, source);
    if (games.length === 1 || games.every(({ error }) => error)) return gameOf(engine, accepted(games[0]));
    const items = games.map((game) => {
      if (game.error) return html("li", "bad", game.error);
      const { White, Black, Event, Result } = game.tags;
      const words = [
        White && Black && `${White} – ${Black}`,
        Event,
        game.setup.Variant,
        movesIn(game.moves.length),
        Result,
      ];
      return html(
        "li",
        "",
        button(words.filter(Boolean).join(", "), () => replace(name, () => gameOf(engine, game))),
      );
    });
    found.replaceChildren(html("h3", "", "Choose a game"), html("ol", "choices", ...items));
    return undefined;
  });
}

/** @param {number} count */
function movesIn(count) {
  return count === 1 ? "1 move" : `${count} moves`;
}

/**
 * @param {App} app
 * @param {Game} game
 */
async function download({ engine }, { record, seats, frames, isMorra }) {
  const count = isMorra ? /** @type {MorraState} */ (frames[0].state).pieces.length : 2;
  const seatTags = seats.length === 1 ? SEAT_TAGS.slice(0, count) : [];
  const names = Object.fromEntries(
    seatTags.map((tag, index) => [tag, seats.includes(index + 1) ? "Player" : "Moriarty"]),
  );
  const { pgn } = await readRecord(engine, textOf({ ...record, tags: { ...names, ...record.tags } }));
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  Object.assign(html("a", ""), { href, download: `${record.setup.Variant}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Game} game */
function showLink(game) {
  const field = byId("link-text", HTMLTextAreaElement);
  field.value = new URL(linkOf(game), location.href).href;
  setText("copied", "");
  show("link-dialog");
  field.select();
  // Where the clipboard is closed to the page, the link is still selected for copying by hand.
  navigator.clipboard?.writeText(field.value).then(
    () => setText("copied", "It has been copied."),
    () => {},
  );
}
