// A game is never lost, and bad input changes nothing.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { DESK, TINY, WEB, link, open, url } from "./harness.js";

const VECTORS = join(import.meta.dirname, "../../../../tests/vectors");
const STORED = join(import.meta.dirname, "../../../../tests/fixtures/gui-v1/local-storage.json");
const GAME = ["d2", "d6", "f4", "b4"];
const START = link(GAME.join(" "));

test("Reload, Back and a new visit keep the game and the settings", async (t) => {
  const tab = await open(t);
  await tab.page.fill("#level", "0");
  await tab.click("#values", "#chances", "d2");
  const moves = await tab.moves();
  assert.equal(moves.length, 2);
  const expectKept = async () => {
    await tab.settle();
    assert.deepEqual(await tab.moves(), moves);
    assert.deepEqual(
      [await tab.one("#level-name"), await tab.all(".check input", "checked")],
      ["beginner", [true, false]],
    );
    assert.equal(await tab.status(), "You (White): place a man.");
  };
  await tab.reload();
  await expectKept();
  await tab.page.goto("about:blank");
  await tab.page.goBack();
  await expectKept();
  await tab.page.goto(url);
  await expectKept();
});

test("a link holds the game, the move that is shown and the settings", async (t) => {
  const tab = await open(t, link(`${TINY} a1 a2 0+0 1+1`, { side: "2" }));
  await tab.select({ style: "adaptive" });
  await tab.click("#previous", "#link");
  const other = await open(t, new URL(await tab.one("#link-text", "value")).hash, DESK);
  assert.deepEqual(await other.moves(), await tab.moves());
  assert.equal(await other.one("#moves [aria-current]", "value"), "3");
  assert.deepEqual(await other.all("#side, #style", "value"), ["2", "adaptive"]);
});

test("the games and links that an earlier release stored still open", async (t) => {
  const tab = await open(t, START);
  const stored = JSON.parse(readFileSync(STORED, "utf8"));
  await tab.page.evaluate((stored) => void Object.assign(localStorage, stored), stored);
  await tab.page.goto(url);
  await tab.settle();
  assert.deepEqual(await tab.moves(), ["a1", "a5", "c1", "c5", "e1xa5"]);
  assert.deepEqual([await tab.one("#level-name"), await tab.all(".check input", "checked")], ["expert", [true, false]]);
  assert.equal(await tab.one(".comment"), "a corner");
  assert.match(await tab.save(), /\[White "Åse"\][^]*\[DrawPlies "40"\]/);

  await tab.click("#open", "#recent button");
  assert.deepEqual([await tab.one("#board-title"), await tab.one("#moves [aria-current]", "value")], ["tiny", "3"]);
  assert.deepEqual(await tab.all("#side, #style", "value"), ["2", "adaptive"]);
});

test("New asks first, and Back and Open return to the game that it replaced", async (t) => {
  const tab = await open(t, START);
  await tab.click("#new");
  await tab.page.focus("#variant");
  await tab.press("ArrowDown", "Escape");
  await tab.click("g7");
  assert.deepEqual(await tab.moves(), [...GAME, "g7"]);
  await tab.click("#new");
  await tab.select({ variant: "twelve" });
  await tab.click("#start");
  assert.deepEqual([await tab.one("#title"), await tab.moves()], ["Twelve Men's Morris", []]);
  await tab.back();
  assert.deepEqual([await tab.one("#title"), await tab.moves()], ["Nine Men's Morris", [...GAME, "g7"]]);
  await tab.click("#new", "#start", "#open");
  assert.match((await tab.all("#recent button")).join("|"), /^Nine Men's Morris, 5 moves[^|]*$/);
  await tab.click("#recent button");
  assert.deepEqual(await tab.moves(), [...GAME, "g7"]);

  for (const id of ["level", "side"]) {
    await tab.page.focus(`#${id}`);
    await tab.press(id === "level" ? "ArrowRight" : "ArrowUp");
  }
  assert.deepEqual([await tab.one("#level-name"), await tab.moves()], ["casual", [...GAME, "g7"]]);

  await tab.select({ side: "12" });
  await tab.click("#first", "a1");
  assert.deepEqual(await tab.moves(), ["a1"]);
  assert.match(await tab.hint(), /new line of play/);
  await tab.back();
  assert.deepEqual(await tab.moves(), [...GAME, "g7"]);
});

test("every form of record opens at its final position, and is saved", async (t) => {
  const tab = await open(t, START);
  const expectBoard = async (fen, name) => {
    const points = await tab.all(".point", "ariaLabel");
    const board = points.map((label) => label[3] ?? ".").join("");
    assert.equal(board, fen.split(" ")[1].replaceAll("/", ""), name);
  };
  for (const kind of ["records", "posted-records"]) {
    const rows = readFileSync(join(VECTORS, kind, "expected.tsv"), "utf8")
      .trim()
      .split("\n")
      .slice(1);
    for (const [name, ...fields] of rows.map((row) => row.split("\t"))) {
      await tab.click("#open");
      await tab.select({ assumed: "nine" });
      await tab.upload("record-file", name, readFileSync(join(VECTORS, kind, name)));
      assert.equal(await tab.error(), undefined, name);
      await expectBoard(fields.at(-1), name);
      if (name !== "annotated.pgn") continue;
      // The saved file has the same moves, marks and comments.
      const [list, saved] = [await tab.all("#moves li"), await tab.save()];
      await tab.follow(START);
      await tab.click("#open");
      await tab.paste(saved);
      assert.deepEqual(await tab.all("#moves li"), list);
      assert.ok(list.includes("d3?!") && list.includes("slow; try 2... d1 (2... g1)"));
    }
  }
});

test("a pasted position, list or choice of games opens, and a played game is saved", async (t) => {
  const tab = await open(t, START);
  await tab.click("#open");
  await tab.paste("My position: three WW./BB./... w 1 1");
  await tab.click("c3");
  assert.match(await tab.save(), /\[White "Player"\]\n\[Black "Moriarty"\]\n\[Result "1-0"\][^]*\n1\. c3 1-0\n/);
  await tab.click("#open");
  await tab.select({ assumed: "lasker" });
  await tab.paste("1. d2 d2 *\n1. d2 d6 2. d2-d3 *");
  assert.match(await tab.one("#found .bad"), /d2 is occupied/);
  await tab.click("#found button");
  assert.deepEqual([await tab.one("#title"), await tab.moves()], ["Lasker Morris", ["d2", "d6", "d2-d3"]]);
});

test("a record that ends by resignation is shown as over", async (t) => {
  const tab = await open(t, START);
  await tab.click("#open");
  await tab.paste("1. a1 a7 0-1");
  assert.equal(await tab.status(), "The record ends here, with the result 0-1. Choose a side to play on.");
});

test("a lost engine is restarted with the game, and the warning stays", async (t) => {
  const tab = await open(t, link(GAME.join(" "), { side: "1" }));
  // The engine ends on its next command. A worker that fails says so, and a socket closes.
  if (WEB)
    await tab.rewrite(
      `() => ((self.rewrite = (line) => line), "info string error: the engine failed, and starts again")`,
    );
  else await tab.page.evaluate(() => self.tellEngine("quit"));
  if (!WEB) await tab.page.waitForSelector("#notice >> text=restarted");
  await tab.settle();
  await tab.click("g7");
  assert.deepEqual((await tab.moves()).slice(0, -1), [...GAME, "g7"]);
  await tab.click("#undo");
  assert.match(await tab.notice(), /The engine was lost: .* restarted with your game/);
  await tab.click("#dismiss");
  assert.equal(await tab.notice(), "");
});

test("an engine that falls silent is replaced, and a Morra hand is then sealed again", async (t) => {
  const tab = await open(t, link(`${TINY} a1 a2`, { side: "1" }), DESK);
  const seal = await tab.one("#seal code");
  await tab.page.clock.install();
  await tab.rewrite(`(line) => (line.startsWith("revealed") ? void (self.isSilent = true) : line)`);
  await tab.page.keyboard.press("1");
  await tab.page.waitForFunction(() => self.isSilent);
  await tab.rewrite("(line) => line");
  await tab.page.clock.fastForward(31_000);
  await tab.settle();
  assert.match(await tab.notice(), /stopped answering/);
  assert.notEqual(await tab.one("#seal code"), seal);
  await tab.press("1");
  assert.match(await tab.one("#proof"), /^✓/);
});

test("a bad link, record or board file is explained, and changes nothing", async (t) => {
  const tab = await open(t, START);
  const address = await tab.page.evaluate(() => location.hash);
  const expectUnchanged = async () => {
    assert.deepEqual(await tab.moves(), GAME);
    assert.equal(await tab.page.evaluate(() => location.hash), address);
  };
  for (const [hash, cause] of [
    [link("d2 d2", { level: "master" }), /d2 is occupied/],
    [link("d2", { level: "wizard" }), /'level' is none of beginner, /],
    [link("d2", { at: "2", level: "master" }), /'at' is not a number from 0 to 1/],
    [link("d2", { side: "3" }), /'side' is not a seat/],
    [link("d2", { puzzle: "1" }), /'puzzle' is not this position/],
    [link("d2\nquit"), /quit/],
    ["#%E0%A4%A", /holds no game/],
  ]) {
    await tab.follow(hash);
    assert.match(await tab.notice(), new RegExp(`^This link cannot be opened: .*${cause.source}`));
    await expectUnchanged();
  }
  await tab.page.goto("about:blank");
  await tab.page.goto(url + link("d2 d2"));
  await tab.settle();
  assert.match(await tab.notice(), /d2 is occupied/);
  await expectUnchanged();

  await tab.click("#open");
  for (const [text, cause] of [
    ["1. d2 d6 2. d2-d3", /line 1, game 1, move 2: .* legal in lasker/],
    ["1. d2 d2 *\n1. a1 a1 *", /game 1, .*d2 is occupied/],
    ["", /it is empty/],
    ["d2 ".repeat(400_000), /too large/],
    // This fits as Windows-1252, but its link would not.
    [Buffer.from(`d2 {${"é".repeat(200_000)}}`, "latin1"), /too large/],
    [`[Variant "morra"] [MaxRounds "0"] a1 a5 ${"0+0 ".repeat(2500)}`, /over 2500 moves/],
  ]) {
    await tab.upload("record-file", "club.pgn", text);
    assert.match(await tab.error(), new RegExp(`^club.pgn cannot be opened: .*${cause.source}`));
  }
  await tab.press("Escape");
  await tab.click("#new");
  await tab.select({ variant: "morra", players: "4", boards: "file" });
  for (const [text, cause] of [
    ['rings = [4]\nspots.a9 = "centre"', /line 2: 'a9' is not a place/],
    ['rings = [40]\nspots.a9 = "centre"', /too large|at most/],
  ]) {
    await tab.upload("board-file", "board.toml", text);
    await tab.click("#start");
    assert.match(await tab.error(), cause);
  }
  await tab.press("Escape");
  await expectUnchanged();
  await tab.click("g7");
  assert.deepEqual(await tab.moves(), [...GAME, "g7"]);
});

test("names and comments stay text", async (t) => {
  const [markup, quoted] = ['<img src=x> "a\\b" %0A', '<img src=x> \\"a\\\\b\\" %0A'];
  const tab = await open(t, link(`[White "${quoted}"] [Event "${quoted}"] d2 {${markup}} d6`));
  await tab.reload();
  assert.equal(await tab.status(), `${markup} (White): place a man.`);
  assert.deepEqual([await tab.one("#title"), await tab.one(".comment")], [`Nine Men's Morris · ${markup}`, markup]);
  await tab.click("#new");
  await tab.select({ variant: "morra", boards: "file" });
  await tab.upload("board-file", "board.toml", `name = '${markup}'\nrings = [6]\nspots.a4 = "centre"`);
  await tab.click("#start", "#open");
  assert.equal(await tab.one("#board-title"), markup);
  assert.ok((await tab.one("#recent button")).includes(markup));
  await tab.upload("record-file", "<img src=y>", "1. d2 <img>");
  assert.match(await tab.error(), /^<img src=y> cannot/);
  assert.equal(await tab.count("img"), 0);
});

if (!WEB) {
  test("a page from another origin gets no engine", async () => {
    const upgrade = { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": 13 };
    const headers = { ...upgrade, "Sec-WebSocket-Key": btoa("sixteen bytes..."), Origin: "http://127.0.0.1:1" };
    const request = get(url, { headers });
    const [response] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
    request.destroy();
    assert.equal(response.statusCode, 403);
  });
}
