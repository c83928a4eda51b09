// The worker and the example GUI in headless Chromium, from a plain static server.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { MIDDLE_GAME, NATIVE, WEB, client, compressedSize, example } from "./harness.js";
import { launch, run, serve, withoutTimes } from "./harness.js";

const OFFERED = '.point[aria-disabled="false"]';
const OVER = /wins?:|A draw:/;

let server, browser;

before(async () => {
  [server, browser] = await Promise.all([serve(WEB), launch()]);
});

after(async () => {
  await browser?.close();
  server?.close();
});

/** Opens a page, with the server's `files` replaced. The test fails on any error in a script. */
async function open(t, path, files = {}, expectedErrors = 0) {
  server.downloads.clear();
  server.replaced.clear();
  for (const [name, content] of Object.entries(files)) server.replaced.set(name, content);
  const page = await browser.newPage({ reducedMotion: "reduce" });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.setDefaultTimeout(120_000);
  t.after(() => page.close().then(() => assert.deepEqual(errors.slice(expectedErrors), [])));
  await page.goto(server.url + path);
  return page;
}

const settled = (page) => page.waitForSelector('body[aria-busy="false"]');
const isOver = async (page) => OVER.test(await page.textContent("#status"));

async function click(page, selector) {
  await page.click(selector);
  await settled(page);
  assert.equal(await page.textContent("#notice"), "");
}

for (const type of ["classic", "module"]) {
  test(`a ${type} worker speaks the protocol, during a search too`, async (t) => {
    const page = await open(t, "blank.html", { "/blank.html": "" });
    assert.equal(await page.evaluate(() => typeof SharedArrayBuffer), "undefined");
    let listener;
    const engine = client((onLine) => {
      listener = onLine;
      return (command) => page.evaluate((command) => self.worker.postMessage(command), command);
    });
    await page.exposeFunction("onLine", listener);
    await page.evaluate((type) => {
      self.worker = new Worker("moriarty.js", { type });
      self.worker.onmessage = ({ data }) => self.onLine(data);
    }, type);

    const script = `position fen nine ${MIDDLE_GAME}\ngo nodes 100000`;
    assert.deepEqual(withoutTimes(await engine.ask(script, "bestmove")), withoutTimes(run(NATIVE, script)));
    for (const bad of [{ go: true }, null, "move z9"]) await engine.ask(bad, "info string error: ");
    await engine.ask("go infinite", "info depth 13");
    assert.ok(!(await engine.ask("isready", "readyok")).some((line) => line.startsWith("bestmove")));
    assert.match((await engine.ask("stop", "bestmove")).at(-1), /^bestmove [a-g][1-7]/);
  });
}

test("the manual's page runs", async (t) => {
  const page = await open(t, "hello.html", { "/hello.html": example("hello.html") });
  await page.waitForSelector("text=/bestmove [a-g][1-7]/");
});

test("a whole game of nine men's Morris, with a download of under 4 MB", async (t) => {
  const page = await open(t, "");
  await settled(page);
  await page.press("#level", "End");
  await click(page, "#chances");
  while (!(await isOver(page))) {
    await click(page, `${OFFERED} >> nth=0`);
  }
  assert.match(await page.textContent("#status"), /^Moriarty \(Black\) wins/);
  assert.ok(server.downloads.has("/data/nine.net"));
  assert.ok(compressedSize(server.downloads) < 4e6);
});

test("a whole game of Morra-board, with every seal checked", async (t) => {
  const page = await open(t, "");
  await settled(page);
  await click(page, "#new");
  await page.selectOption("#variant", "morra");
  await click(page, "#start");
  await click(page, '.point[data-name="a1"]');
  for (let round = 0; !(await isOver(page)); round++) {
    const seal = await page.textContent("#seal code");
    await click(page, `.hand >> nth=${round % 4}`);
    assert.match(await page.textContent("#proof"), new RegExp(`^✓ .* ${seal.slice(0, 8)}`));
  }
});

test("the page says so if the module is missing", async (t) => {
  const page = await open(t, "", { "/moriarty.wasm": null }, 1);
  await page.waitForSelector("#notice >> text=/cannot load moriarty.wasm: the server answered 404/");
});
