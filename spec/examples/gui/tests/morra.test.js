// Playing Morra-board.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESK, OVER, TINY, link, open } from "./harness.js";

const morra = (position, moves = "", fields = {}) =>
  link(`morra ${position} moves ${moves}`.replace(/ moves $/, ""), { side: "1", ...fields });
const tiny = (position, moves = "", fields = {}) =>
  link(`${TINY} [FEN "morra ${position}"] ${moves}`, { side: "1", ...fields });
const isRound = (command) => /^move .*\+/.test(command);

test("the goal, the direction and the arrows are stated, and each round gets a line", async (t) => {
  const tab = await open(t, morra("-,- 1 ccw 0"));
  assert.match(await tab.hint(), /First to the ★ wins.* anticlockwise .* follows any arrow/);
  assert.deepEqual([await tab.one("text.way"), await tab.one("#way")], ["anticlockwise", "anticlockwise"]);
  await tab.click("b1");
  assert.match(await tab.hint(), /^Not allowed: .*outer ring/);
  await tab.follow(morra("-,- 1 cw 0", "a5 a9 2+2 0+1 0+0 1+0"));
  assert.deepEqual(await tab.moves(), [
    "Red started on a5.",
    "Blue started on a9.",
    "Red 2 + Blue 2 = 4. Red went from a5 to a9 and pushed Blue to a1.",
    "Blue 0 + Red 1 = 1. Blue went from a1 to a2, then by the arrow to b2.",
    "Red 0 + Blue 0 = 0. Red stayed on a9.",
    "Blue 1 + Red 0 = 1. Blue went from b2 to b3, then by the arrow to c2.",
  ]);
  assert.deepEqual(
    [await tab.one("#opened"), await tab.status()],
    ["Round 4 moved Blue+= 1", "You (Red): show a hand to move."],
  );
});

test("Odds and Evens is one round, with its seal checked", async (t) => {
  const tab = await open(t, link("d2", { chances: "true" }));
  await tab.click("#new");
  await tab.select({ variant: "morra", boards: "odds-and-evens.toml", seat: "1" });
  await tab.click("#start");
  assert.match(await tab.hint(), /^Red calls odds by starting on a1/);
  await tab.click("a1");
  const seal = await tab.one("#seal code");
  assert.match(seal, /^[0-9a-f]{64}$/);
  await tab.photograph("odds-and-evens.png");
  await tab.click(".hand:nth-child(3)");
  const [, sum] = (await tab.hint()).match(/^Red 2 \+ Blue \d = (\d)/);
  assert.equal(
    await tab.status(),
    sum % 2 ? "You win: Red reached the centre." : "Moriarty (Blue) wins: Blue reached the centre.",
  );
  assert.match(await tab.one("#proof"), new RegExp(`^✓ .* ${seal.slice(0, 8)}`));
  await tab.click("#new", "#start", "a2", ".hand");
  const [, next] = (await tab.hint()).match(/^Red 0 \+ Blue (\d)/);
  assert.match(await tab.status(), next % 2 ? /^Moriarty \(Blue\) wins/ : /^You win/);
});

test("values and the matrix play no round, and undo lets the adaptive style unlearn one", async (t) => {
  const tab = await open(t, morra("-,- 1 cw 0", "a1 a5 2+2 1+3 1+1", { chances: "true" }));
  await tab.select({ style: "adaptive" });
  await tab.press("1");
  assert.ok((await tab.sent()).includes("setoption name Style value adaptive"));
  await tab.click("#undo");
  assert.ok((await tab.sent()).includes("undo 1"));
  const seal = await tab.one("#seal code");
  await tab.click("#values");
  const sent = await tab.sent();
  assert.deepEqual(
    [sent.filter(isRound), sent.includes("query values"), sent.includes("query matrix")],
    [[], true, true],
  );
  assert.deepEqual([await tab.one("#seal code"), await tab.count("#board .value")], [seal, 7]);
  await tab.click("#redo");
  await tab.photograph("morra.jpg", { width: 1480, height: 720 });

  // The manual works this round through.
  await tab.follow(morra("c1,b3 1 cw 0", "", { chances: "true" }));
  assert.deepEqual(await tab.all("#matrix tr:not(:first-child, :last-child) td:last-child"), [
    "65%",
    "20%",
    "0%",
    "15%",
  ]);
  assert.deepEqual(await tab.all("#matrix tr:last-child td"), ["0%", "3%", "77%", "20%", "", ""]);
  assert.deepEqual((await tab.all("#matrix tr:nth-child(2) td")).slice(0, 4), ["89%", "100%", "88%", "100%"]);
  assert.match(await tab.one("#bar", "ariaLabel"), /Red 9\d%, Blue \d+%/);
  await tab.select({ side: "2" });
  assert.deepEqual((await tab.all("#matrix tr:nth-child(2) td")).slice(0, 4), ["11%", "0%", "12%", "0%"]);
  await tab.follow(morra("c1,b3 1 cw 0", "2+0", { chances: "true" }));
  assert.match(await tab.one("#moves button:has(.mark)", "title"), /Red's 2 gave up \d+\.\d%/);
});

test("a false seal or a false round takes away the tick, and stops play", async (t) => {
  const tab = await open(t, link("d2"));
  for (const [cheat, cause] of [
    [(line) => line.replace(/^revealed (\d)/, (_, balls) => `revealed ${balls ^ 1}`), /does not hash to/],
    [(line) => line.replace(/"balls":(\d)/g, (_, balls) => `"balls":${balls ^ 1}`), /but the engine played/],
  ]) {
    await tab.rewrite("(line) => line");
    await tab.follow(morra("a1,a5 1 cw 0"));
    await tab.press("0");
    assert.match(await tab.one("#proof"), /^✓/);
    await tab.rewrite(cheat);
    await tab.press("0", "0");
    assert.match(await tab.notice(), cause);
    assert.match(await tab.one("#proof"), /^✗/);
    assert.match(await tab.status(), /^Play has stopped/);
    assert.deepEqual([(await tab.moves()).length, await tab.count('.hand[aria-disabled="false"]')], [1, 0]);
  }
});

test("with three players, your round stays in view", async (t) => {
  const tab = await open(t, tiny("a1,a2,a3 1 cw 0"));
  await tab.press("2");
  const [own, others] = await tab.moves();
  assert.match(own, /^Red 2 \+ Blue \d/);
  assert.match(others, /^Blue \d \+ Green \d/);
  assert.match(await tab.one("#opened"), /^Round 1 moved Red/);
  assert.match(await tab.one("#proof"), /^✓/);
  await tab.photograph("morra-three.png");
});

test("a new game takes back no round, so the adaptive style keeps what it has learned", async (t) => {
  const tab = await open(t, tiny("-,-,- 1 cw 0", "a1 a2 a3", { style: "adaptive" }));
  await tab.press("0");
  await tab.sent();
  await tab.click("#new", "#start", "a1");
  await tab.back();
  assert.deepEqual(
    (await tab.sent()).filter((command) => command.startsWith("undo")),
    [],
  );
});

test("with four players, a starting place can be undone and the game played out", async (t) => {
  const tab = await open(t, tiny("-,-,-,- 1 cw 0", "", { side: "4" }));
  for (let again = 0; again < 3; again++) await tab.click("a1", "#undo");
  await tab.click("a1");
  for (let round = 0; round < 6 && !OVER.test(await tab.status()); round++) {
    const played = (await tab.moves()).length;
    await tab.press(String(round % 4));
    assert.ok((await tab.moves()).length > played);
  }
  assert.equal(await tab.notice(), "");

  await tab.follow(tiny("a1,a1,a1,a1 1 cw 0"));
  await tab.photograph("morra-four.png");
  const discs = await tab.page.evaluate(() =>
    Array.from(document.querySelectorAll(".piece"), (piece) =>
      [piece.cx, piece.cy, piece.r].map((length) => length.baseVal.value),
    ),
  );
  assert.equal(discs.length, 4);
  for (const [x, y, r] of discs) assert.equal(discs.filter(([u, v]) => Math.hypot(x - u, y - v) < 2 * r).length, 1);
});

test("a held key plays one round, and a digit leaves a focused list alone", async (t) => {
  const tab = await open(t, morra("a1,a5 1 cw 0"));
  await tab.page.focus(".hand");
  for (const key of ["0", "Enter"]) {
    for (let repeats = 0; repeats < 4; repeats++) await tab.page.keyboard.down(key).then(() => tab.settle());
    await tab.page.keyboard.up(key);
  }
  assert.equal((await tab.moves()).length, 2);
  await tab.click("#first");
  await tab.page.evaluate(() => document.querySelector("#side").append(new Option("3", "2")));
  await tab.page.focus("#side");
  await tab.press("3");
  assert.equal(await tab.one("#side", "value"), "1");
  assert.match((await tab.moves()).join(), /^Red 3 \+/);
});

test("the animation goes a full lap", async (t) => {
  const tab = await open(t, morra("c1,a1 1 cw 0", "2+3", { at: "0", side: "" }), {
    ...DESK,
    reducedMotion: "no-preference",
  });
  await tab.page.evaluate(() => {
    const { animate } = Element.prototype;
    Element.prototype.animate = function (frames) {
      self.route = frames.transform.map((step) => step.match(/-?[\d.]+(?=px)/g).map(Number));
      return animate.call(this, frames, 1);
    };
  });
  await tab.click("#next");
  const route = await tab.page.evaluate(() => self.route);
  const angles = route.map(([x, y]) => Math.atan2(y - 50, x - 50));
  const turns = angles.slice(1).map((angle, index) => (angle - angles[index] + 2 * Math.PI) % (2 * Math.PI));
  assert.equal((turns.reduce((sum, turn) => sum + turn) / (2 * Math.PI)).toFixed(2), "1.00");
  assert.match(await tab.hint(), /Red went from c1 all the way round to c1/);
});

test("a record from a match is stepped through a round at a time", async (t) => {
  const sealed = "seal:744931702c0ccc8206b265f934aba523cea2d969112daa8f14bed36454c6b749 1 open:2:abc";
  const tab = await open(t, link("d2"));
  await tab.click("#open");
  await tab.paste(`morra a1,a6 1 cw 0 moves ${sealed} ${sealed.split(" open")[0]}`);
  assert.deepEqual(await tab.moves(), ["Red 2 + Blue 1 = 3. Red went from a1 to a4."]);
  await tab.click("#previous");
  assert.equal(await tab.occupant("a1"), "a1 Red");
  await tab.click("#next");
  await tab.select({ side: "1" });
  await tab.press("0");
  assert.match(await tab.save(), /1\. seal:7449\w+\s1\sopen:2:abc\s2\.\s\d\+0/);
});
