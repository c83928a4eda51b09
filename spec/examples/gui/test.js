// Plays the page in headless Chromium. MORIARTY names the engine, and CHROMIUM the browser if it is not on the path.
// With SCREENSHOTS set to a folder, pictures of the games are left there.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const DESK = { viewport: { width: 1180, height: 780 } };
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const OFFERED = '.point[aria-disabled="false"]';
const OVER = /wins:|A draw:/;

const scratch = mkdtempSync(join(tmpdir(), "moriarty-gui-"));
let server, browser, url;

before(async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  url = `http://127.0.0.1:${port}/`;
  const env = { ...process.env, MORIARTY_TABLES: scratch };
  server = spawn(join(import.meta.dirname, "serve.sh"), [port], { env, stdio: ["ignore", "ignore", "inherit"] });
  while (!(await fetch(url).catch(() => null))) {
    assert.equal(server.exitCode, null, "serve.sh has ended");
    await sleep(50);
  }
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  server?.kill();
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

/** Opens the page and sets its controls. The test fails on any error in a script. */
async function open(t, device, controls, prepare = () => {}) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...device });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(120_000);
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await prepare(page);
  await page.goto(url);
  await settled(page);
  for (const [id, value] of Object.entries(controls)) await page.selectOption(`#${id}`, value);
  await settled(page);
  return page;
}

const settled = (page) => page.waitForSelector('body[aria-busy="false"]');
const status = (page) => page.textContent("#status");
const moves = (page) => page.locator("#moves li").allTextContents();
const point = (name) => `.point[data-name="${name}"]`;

async function click(page, ...selectors) {
  for (const selector of selectors) {
    await page.click(selector);
    await settled(page);
  }
}

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

/** Stands between the page and its engine. */
function rewriteReplies(page, rewrite) {
  return page.routeWebSocket(/./, (socket) => {
    socket.connectToServer().onMessage((line) => socket.send(rewrite(line)));
  });
}

async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, name), fullPage: true });
}

test("a whole game of nine men's Morris, by mouse", async (t) => {
  const page = await open(t, DESK, {});
  await page.fill("#level", "20");
  while (!OVER.test(await status(page))) {
    // With a man lifted, only the free points on offer finish the move.
    const isLifted = await page.locator(".point[aria-pressed]").count();
    await click(page, `${OFFERED}${isLifted ? ':not([aria-label$="White"])' : ""} >> nth=0`);
    assert.equal(await page.textContent("#notice"), "");
  }
  assert.match(await status(page), /^Black wins/);
  await photograph(page, "morris-over.jpg");
});

test("a mill, a capture, values and undo", async (t) => {
  const page = await open(t, DESK, { side: "1 2" });
  await click(page, ...["d2", "d6", "f4", "b4", "f2", "f6", "b2"].map(point));
  assert.match(await status(page), /take a man/);
  await click(page, "#values");
  assert.equal(await page.locator(".worth").count(), 3);
  await click(page, point("f6"));
  assert.equal((await moves(page)).at(-1), "b2xf6");
  assert.equal(await page.locator(".worth").count(), 18);
  await photograph(page, "morris.jpg");
  await click(page, "#undo");
  assert.equal((await moves(page)).length, 6);
  assert.equal(await page.getAttribute(point("f6"), "aria-label"), "f6 Black");
});

/** Plays the first point on offer, for both sides, until `isDone`. */
async function playUntil(page, isDone) {
  while (!(await isDone())) await click(page, `${OFFERED} >> nth=0`);
}

test("an intervention takes two men, and is undone as one turn", async (t) => {
  const page = await open(t, DESK, { variant: "mulmulan", side: "1 2" });
  await click(page, ...["b6", "a1", "e4", "g1", "d1"].map(point));
  assert.equal(await status(page), "White: take a man, and then 1 more.");
  await click(page, point("g1"), point("a1"));
  assert.equal((await moves(page)).at(-1), "d1xg1xa1");
  assert.equal(await page.locator(".took").count(), 2);
  await click(page, "#undo");
  assert.equal((await moves(page)).length, 4);
});

test("a turn of removals alone is a turn of its own", async (t) => {
  const page = await open(t, DESK, { variant: "elfilja", side: "1 2" });
  await playUntil(page, async () => (await moves(page)).length === 25);
  assert.match((await moves(page)).at(-1), /^x/);
  assert.equal(await page.locator(".took").count(), 1);
  await click(page, "#undo");
  assert.equal((await moves(page)).length, 24);
  assert.equal(await page.textContent("#notice"), "");
});

test("a blocked point is shown, and is not on offer", async (t) => {
  const page = await open(t, DESK, { variant: "chengsanqi", side: "1 2" });
  await click(page, ...["a1", "a7", "d1", "d7", "g1", "d7"].map(point));
  assert.equal(await page.getAttribute(point("d7"), "aria-label"), "d7 blocked");
  assert.equal(await page.getAttribute(point("d7"), "aria-disabled"), "true");
  assert.equal(await page.locator(".blocked").count(), 1);
  await photograph(page, "morris-blocked.jpg");
});

test("Black has two turns running where it slides first", async (t) => {
  const page = await open(t, DESK, { variant: "nerenchi", side: "1 2" });
  // A capture keeps the board from filling.
  await click(page, ...["a7", "a1", "d7", "d1", "g7", "a1"].map(point));
  await playUntil(page, async () => /move a man/.test(await status(page)));
  assert.equal(await status(page), "Black: move a man.");
  assert.equal((await moves(page)).length, 24);
});

test("the engine answers a man on the Sesotho board's centre", async (t) => {
  const page = await open(t, DESK, { variant: "sesotho" });
  await click(page, point("d4"), "#values");
  assert.equal((await moves(page)).length, 2);
  assert.equal(await page.locator(".worth").count(), 23);
  await photograph(page, "morris-sesotho.jpg");
});

test("a solved game shows exact values, and is played by keyboard", async (t) => {
  const page = await open(t, DESK, { variant: "three", side: "1 2" });
  await click(page, "#values");
  assert.match(await page.textContent(point("b2")), /^W\d+$/);
  await page.focus(point("a1"));
  await press(page, "Enter", "ArrowUp", "Space", "ArrowRight", "ArrowDown", "Enter");
  await press(page, "ArrowUp", "Enter", "ArrowRight", "ArrowDown", "Enter");
  assert.deepEqual(await moves(page), ["a1", "a2", "b1", "b2", "c1"]);
  assert.equal(await status(page), "White wins: the first mill.");
});

test("a search that reaches a solved win is shown as one", async (t) => {
  // The book gives each first move a value, which a line from the search does not have.
  const asSearched = (line) => line.replace(/ score cp \S+/, " score cp 18995").replace(" value draw", "");
  const solve = (page) => rewriteReplies(page, asSearched);
  const page = await open(t, DESK, { side: "1 2" }, solve);
  await click(page, "#values");
  assert.equal(await page.textContent(point("d2")), "W");
});

test("a whole game of Morra-board, by touch on a phone", async (t) => {
  const page = await open(t, PHONE, { variant: "morra" });
  await page.tap(point("a1"));
  await settled(page);
  for (let round = 0; !OVER.test(await status(page)); round++) {
    const seal = await page.textContent(".seal code");
    assert.match(seal, /^[0-9a-f]{64}$/);
    await page.tap(`.hand >> nth=${round % 4}`);
    await settled(page);
    assert.match(await page.textContent(".proof"), new RegExp(`^✓ .* ${seal.slice(0, 8)}`));
    if (round === 2) await photograph(page, "morra-phone.jpg");
  }
  assert.equal(await page.textContent("#notice"), "");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("Morra's values leave the seal alone, and undo makes a new one", async (t) => {
  const page = await open(t, DESK, { variant: "morra", side: "2" });
  await click(page, point("a5"));
  const seal = await page.textContent(".seal code");
  await click(page, "#values");
  assert.equal(await page.textContent(".seal code"), seal);
  assert.equal(await page.locator(".worth").count(), 7);
  await press(page, "2");
  assert.match((await moves(page))[2], /^\d\+2$/);
  await photograph(page, "morra.jpg");
  await click(page, "#undo");
  assert.equal((await moves(page)).length, 2);
  assert.notEqual(await page.textContent(".seal code"), seal);
});

test("three play on a board whose name stays text", async (t) => {
  const file = join(scratch, "board.toml");
  writeFileSync(file, 'name = "<b>bold</b>"\nrings = [6]\n[spots]\na4 = "centre"\n');
  const page = await open(t, DESK, { variant: "morra" });
  await page.fill("#board-file", file);
  await press(page, "Enter");
  await page.selectOption("#players", "3");
  await settled(page);
  assert.equal(await page.textContent("#caption"), "<b>bold</b>");
  await click(page, point("a1"));
  for (let round = 0; !OVER.test(await status(page)); round++) await click(page, `.hand >> nth=${round % 4}`);
  assert.equal(await page.textContent("#notice"), "");
});

test("a false seal is caught", async (t) => {
  const cheat = (page) =>
    rewriteReplies(page, (line) => line.replace(/^revealed (\d)/, (_, balls) => `revealed ${balls ^ 1}`));
  const page = await open(t, DESK, { variant: "morra" }, cheat);
  await click(page, point("a1"), ".hand >> nth=0");
  assert.match(await page.textContent("#notice"), /The seal is false/);
});

test("a page from another origin gets no engine", async () => {
  const upgrade = { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": 13 };
  const headers = { ...upgrade, "Sec-WebSocket-Key": btoa("sixteen bytes..."), Origin: "http://127.0.0.1:1" };
  const request = get(url, { headers });
  const [response] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
  request.destroy();
  assert.equal(response.statusCode, 403);
});
