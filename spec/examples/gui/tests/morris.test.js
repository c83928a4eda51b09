// Playing, reviewing and learning Morris.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { OFFERED, OVER, link, open } from "./harness.js";

test("the list is numbered and stepped through, with redo, marks and chances", async (t) => {
  const tab = await open(t, link('[Variant "three"] a1 b1 b2 a2 c3', { chances: "true" }));
  assert.deepEqual(await tab.all("#moves button"), ["1.a1?", "b1", "2.b2", "a2?", "3.c3"]);
  assert.deepEqual(
    [await tab.status(), await tab.all("#bar span")],
    ["White wins: White closed the first mill.", ["White 100%"]],
  );
  await tab.click('#moves [value="4"]');
  assert.equal(await tab.hint(), "a2 turned a draw into a loss. c3 was better.");
  await tab.press("ArrowLeft");
  assert.deepEqual([await tab.occupant("a2"), await tab.all("#bar span")], ["a2", ["Draw with best play"]]);
  await tab.click("#first", "#next");
  assert.deepEqual([await tab.occupant("a1"), await tab.occupant("b1")], ["a1 White", "b1"]);
  await tab.click("#last");
  assert.equal(await tab.occupant("c3"), "c3 White");

  await tab.follow(link("d2 d6 f4 b4", { side: "1", chances: "true" }));
  await tab.click("#undo", "#undo", "#redo");
  assert.deepEqual([await tab.one("#moves [aria-current]"), await tab.moves()], ["d6", ["d2", "d6", "f4", "b4"]]);
  await tab.click("#previous");
  assert.equal(await tab.status(), "Black is next. Step forward to go on.");
});

test("a search marks a blunder where no table reaches", async (t) => {
  const tab = await open(t, link("d2 d6 f4 b4 d5 e5 c5 c4 f2 a1 g7 g1 a7 d1xa7", { chances: "true" }));
  assert.ok(
    (await tab.all("#moves button:has(.mark)", "title")).some((reason) =>
      /^\w+ probably turned a \w+ into a/.test(reason),
    ),
  );
  assert.match(await tab.one("#bar", "ariaLabel"), /^Winning chances: White \d+%, Draw \d+%, Black \d+%$/);
});

test("games are listed by title with their rules, and levels have names", async (t) => {
  const tab = await open(t);
  assert.match(await tab.one("#primer"), /^Each side has 9 men/);
  await tab.photograph("first-visit.png");
  await tab.click("#new");
  const titles = await tab.all("#variant option");
  assert.ok(["Cham Gonu", "Morra-board", "Nine Men's Morris (no flying)"].every((title) => titles.includes(title)));
  await tab.select({ variant: "morabaraba" });
  assert.match(await tab.one("#description"), /Southern Africa/);
  assert.match(await tab.one("#preview"), /may not go straight back/);
  await tab.photograph("new-game.png");
  await tab.click("#start", "#rules");
  assert.match(await tab.one("dialog[open]"), /Morabaraba[^]*may not go straight back/);
  await tab.press("Escape");
  await tab.page.getByRole("slider", { name: "Level", exact: true }).press("End");
  await tab.settle();
  assert.deepEqual([await tab.one("#level-name"), await tab.one("#level", "ariaValueText")], ["master", "master"]);
  await tab.page.fill("#level", "2");
  await tab.settle();
  await tab.click("d2");
  assert.ok((await tab.sent()).includes("setoption name Skill Level value 8"));
});

test("a refused click is explained", async (t) => {
  const tab = await open(t, link("d2 a7 f4 d7 b4 g7xb4 f2 c3"));
  await tab.click("d2");
  assert.equal(await tab.hint(), "Not allowed: d2 is occupied.");
  await tab.click("b2", "a7");
  assert.equal(await tab.hint(), "Not allowed: a7 is in a mill, and other men are not.");
  await tab.click("c3");
  assert.deepEqual([await tab.hint(), (await tab.moves()).at(-1)], ["", "b2xc3"]);
  await tab.click("#undo");
  assert.equal(await tab.occupant("c3"), "c3 Black");

  await tab.follow(link("morabaraba BBB/B.B/.../....../.../WWW/W.W w 0 0 moves d2-d1xb6 f6-f4"));
  await tab.click("d2");
  assert.equal(await tab.hint(), "First choose one of White's men.");
  await tab.click("d1", "d2");
  assert.match(await tab.hint(), /^Not allowed: .* may not go straight back/);
  await tab.click("e5");
  assert.equal(await tab.hint(), "Not allowed: d1 is not next to e5.");
});

test("flying is announced, and the result says who won and why", async (t) => {
  const tab = await open(t, link("nine BB./..B/..B/.....W/.../.W./WW. w 0 0"));
  await tab.click("g4", "g1", "e5");
  assert.deepEqual(
    [await tab.status(), await tab.hint()],
    ["Black: fly a man.", "Black can now fly: a man may go to any free point."],
  );
  await tab.follow(link("nine BB./..B/.../.....W/.../.W./WW. w 0 0", { side: "1" }));
  await tab.click("g4", "g1", "a7");
  assert.equal(await tab.status(), "You win: Black has too few men left.");
  await tab.follow(link("three WW./BB./... w 1 1 moves c3", { side: "2" }));
  assert.equal(await tab.status(), "Moriarty (White) wins: White closed the first mill.");
  await tab.follow(
    link("nine BB./B../..B/....../.../WWW/W.. w 0 0 moves a1-d1 a7-a4 d1-a1 a4-a7 a1-d1 a7-a4 d1-a1 a4-a7"),
  );
  assert.equal(await tab.status(), "A draw: the same position keeps coming back.");
});

test("a whole game against the engine", async (t) => {
  const tab = await open(t, link('[Variant "nine-firstmill"]', { side: "2", level: "master" }));
  while (!OVER.test(await tab.status())) {
    // With a man lifted, only the free points are on offer.
    await tab.click(OFFERED);
    assert.equal(await tab.notice(), "");
  }
  assert.match(await tab.status(), /^Moriarty \(White\) wins/);
});

test("every kind of board and of turn is drawn and played", async (t) => {
  const tab = await open(t, link('[Variant "chengsanqi"] a1 a7 d1 d7 g1xd7'));
  await tab.click("d7");
  assert.deepEqual([await tab.occupant("d7"), await tab.count(".blocked")], ["d7 blocked", 1]);
  assert.equal(await tab.hint(), "Not allowed: d7 is blocked until placing ends.");
  await tab.photograph("board-blocked.png");

  await tab.follow(link('[Variant "mulmulan"] b6 a1 e4 g1'));
  await tab.click("d1");
  assert.equal(await tab.status(), "White: take a man, and then 1 more.");
  await tab.click("g1", "a1");
  assert.deepEqual([(await tab.moves()).at(-1), await tab.count(".took")], ["d1xg1xa1", 2]);
  await tab.click("#undo");
  assert.equal(await tab.occupant("d1"), "d1");

  await tab.follow(link("elfilja WB./BW./.../....../.../WB./BW. b 0 1 0 12 moves c3"));
  assert.equal(await tab.status(), "White: remove a man of your own.");
  await tab.click("a7", "d7");
  assert.deepEqual(await tab.moves(), ["c3", "xa7", "xd7"]);

  await tab.follow(link("nerenchi WB./BW./.../....../.../WB./BW. b 0 1 0 12 moves c3"));
  await tab.click("c3", "c4");
  assert.deepEqual(await tab.all("#moves button"), ["12…c3", "13…c3-c4"]);

  const passing = `[Variant "club"] [VariantRules "base = 'nine-nofly', blocked = 'passes'"]`;
  await tab.follow(link(`${passing} [FEN "club .../.../.../B....B/.../.B./WWW w 0 0"]`));
  await tab.click("#pass");
  assert.deepEqual([await tab.one("#title"), await tab.moves()], ["club", ["pass"]]);

  const triangle = `[Variant "triangle"] [VariantRules "men = 3, lines = ['a1 c1 e1', 'a1 b2 c3', 'e1 d2 c3', 'c1 c2 c3', 'b2 c2 d2']"]`;
  for (const [name, game, points, lines] of [
    ["three", '[Variant "three"] b2 a1', 9, 16],
    ["sesotho", '[Variant "sesotho"] d4 a1', 25, 40],
    ["twelve", '[Variant "twelve"] d2 a1', 24, 40],
    ["triangle", `${triangle} c2 a1`, 7, 10],
    ["six", '[Variant "six-firstmill"] c2 a1', 16, 20],
  ]) {
    await tab.follow(link(game));
    assert.deepEqual(
      [await tab.count(".point"), await tab.count(".line"), await tab.count(".man")],
      [points, lines, 2],
      name,
    );
    await tab.photograph(`board-${name}.png`);
  }
});

test("values give a proof in words and an estimate as a share", async (t) => {
  const tab = await open(t, link('[Variant "nine"]', { values: "true" }));
  assert.deepEqual(await tab.all("#board .value"), Array(24).fill("Draw"));
  assert.ok(await tab.page.isVisible("#legend >> text=only an estimate"));
  await tab.follow(link("three WW./BB./... w 1 1"));
  assert.deepEqual(await tab.all("#board .value"), ["★Win", "Loss", "Loss", "Loss", "Loss"]);
  await tab.follow(link("d2 d6 f4 b4 f2 f6 b6 g4 e4 c4 a4 d5 d7 e3", { chances: "true" }));
  const values = await tab.all("#board .value");
  assert.ok(values.length === 10 && values.every((value) => /^★?[1-9]\d?%$/.test(value)), `${values}`);
  await tab.photograph("morris.jpg", { width: 1240, height: 820 });
});

test("a puzzle refuses a wrong move, and plays out the right one", async (t) => {
  const lines = readFileSync(join(import.meta.dirname, "../page/puzzles.jsonl"), "utf8")
    .trim()
    .split("\n");
  const [first, second] = lines.map((line) => JSON.parse(line)).filter(({ solution }) => solution.length === 3);
  const tab = await open(t, link("d2", { values: "true", chances: "true" }));
  await tab.click("#puzzles");
  await tab.reload();
  assert.equal(await tab.one("#title"), "Puzzle 1 of 300: Nine Men's Morris");
  assert.match(await tab.status(), /find the only move that wins/);
  assert.deepEqual([await tab.count("#board .value"), await tab.page.isVisible("#bar")], [0, false]);
  await tab.photograph("puzzle.png");
  const wrong = Object.keys(first.values).find((move) => first.values[move] === "draw");
  await tab.click(...wrong.split("-"));
  assert.deepEqual([await tab.hint(), await tab.moves()], [`${wrong} only draws. Try again.`, []]);
  await tab.click(...first.solution[0].split("-"));
  assert.match(await tab.hint(), /^Solved!/);
  assert.deepEqual(await tab.moves(), first.solution);
  await tab.click("#puzzle-next", "#puzzle-solution");
  assert.deepEqual(await tab.moves(), second.solution);
});
