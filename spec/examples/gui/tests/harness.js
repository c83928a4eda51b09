// Runs the page in headless Chromium. With WEB set to the WebAssembly build's folder, it runs on that
// worker. Otherwise it runs on serve.sh, and MORIARTY names the engine. CHROMIUM names the browser if
// it is not on the path. With SCREENSHOTS set to a folder, pictures of the page are left there.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

export const { WEB } = process.env;
export const DESK = { viewport: { width: 1000, height: 640 } };
export const UPRIGHT = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...UPRIGHT, viewport: { width: 640, height: 360 } };
export const OFFERED = '.point[aria-disabled="false"]';
export const OVER = /wins?:|A draw:/;
/** A Morra board that is solved in a moment, even for four. */
export const TINY = '[Variant "morra"] [BoardName "tiny"] [Rings "5 2"] [Spots "a4-b1 b2-centre"]';

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const scratch = mkdtempSync(join(tmpdir(), "moriarty-gui-"));
const errors = [];
let stopServer, browser, sharedWindow;
let visits = 0;
export let url;

before(async () => {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, url).pathname.replace(/\/$/, "/index.html");
    const content = await readFile(join(WEB ?? scratch, path)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain" }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  url = `http://127.0.0.1:${port}/`;
  stopServer = () => server.close();
  if (!WEB) {
    await once(server.close(), "close");
    const env = { ...process.env, MORIARTY_TABLES: scratch };
    const child = spawn(join(import.meta.dirname, "../serve.sh"), [port], {
      env,
      stdio: ["ignore", "ignore", "inherit"],
    });
    stopServer = () => child.kill();
    while (!(await fetch(url).catch(() => null))) {
      assert.equal(child.exitCode, null, "serve.sh has ended");
      await sleep(50);
    }
  }
  // The headless shell draws no window around the page, and so is much quicker.
  const lookUp = "command -v chromium-headless-shell || command -v chromium";
  const executablePath = process.env.CHROMIUM ?? execSync(lookUp, { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser?.close();
  stopServer?.();
  rmSync(scratch, { recursive: true });
});

/** Runs in the page, between it and its engine. It keeps the commands in `sent`, and passes replies through `rewrite`. */
function tap() {
  Object.assign(self, { sent: [], rewrite: (line) => line });
  for (const [name, method] of [
    ["Worker", "postMessage"],
    ["WebSocket", "send"],
  ]) {
    self[name] = class extends self[name] {
      constructor(address) {
        super(address);
        self.tellEngine = (line) => super[method](line);
      }
      [method](line) {
        self.sent.push(line);
        super[method](line);
      }
      set onmessage(listener) {
        super.onmessage = ({ data }) => [self.rewrite(data) ?? []].flat().forEach((line) => listener({ data: line }));
      }
    };
  }
}

/** A link to a game. The weakest level answers at once, and the review is off unless a test wants it. */
export const link = (game, fields) =>
  `#${new URLSearchParams({ game, side: "12", level: "beginner", chances: "false", ...fields })}`;

/** The page as a person uses it. Each action waits until the page has done all that follows from it. */
class Tab {
  constructor(page) {
    this.page = page;
  }

  async settle() {
    await this.page.evaluate(async () => {
      for (const deadline = Date.now() + 120_000; document.body.ariaBusy !== "false";) {
        if (Date.now() > deadline) throw new Error("the page stays busy");
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    });
  }

  /** Changes the address by hand. */
  async follow(hash) {
    await this.#afterHashChange((hash) => (location.hash = hash), hash);
  }

  async back() {
    await this.#afterHashChange(() => history.back());
  }

  async #afterHashChange(action, argument) {
    const change = `new Promise((done) => { addEventListener("hashchange", () => done(), { once: true }); (${action})(${JSON.stringify(argument)}) })`;
    await this.page.evaluate(change);
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** The middle of an element, once it is in view. A bare name such as d2 is a point. */
  middleOf(selector) {
    return this.page.evaluate((selector) => {
      const element = document.querySelector(/^[a-z]\d$/.test(selector) ? `.point[data-name="${selector}"]` : selector);
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }, selector);
  }

  async click(...selectors) {
    for (const selector of selectors) {
      await this.page.mouse.click(...(await this.middleOf(selector)));
      await this.settle();
    }
  }

  async tap(selector) {
    await this.page.touchscreen.tap(...(await this.middleOf(selector)));
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async select(values) {
    for (const [id, value] of Object.entries(values)) {
      await this.page.selectOption(`#${id}`, value);
      await this.settle();
    }
  }

  async upload(id, name, content) {
    await this.page.setInputFiles(`#${id}`, { name, mimeType: "text/plain", buffer: Buffer.from(content) });
    await this.settle();
  }

  /** Pastes a text into Open, which must be showing. */
  async paste(text) {
    await this.page.evaluate((text) => (document.querySelector("#pasted").value = text), text);
    await this.click("#read");
  }

  /** The file that Save gives. */
  async save() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("#save")]);
    return readFile(await download.path(), "utf8");
  }

  /** A property of each element that matches. */
  all(selector, property = "textContent") {
    return this.page.evaluate(
      ([selector, property]) => Array.from(document.querySelectorAll(selector), (each) => each[property]),
      [selector, property],
    );
  }

  async one(selector, property) {
    return (await this.all(selector, property))[0];
  }

  count = async (selector) => (await this.all(selector)).length;
  status = () => this.one("#status");
  hint = () => this.one("#hint");
  notice = () => this.one("#notice");
  error = () => this.one("dialog[open] .error");
  moves = () => this.all("#moves .move");
  occupant = (name) => this.one(`.point[data-name="${name}"]`, "ariaLabel");
  /** The commands since this was last asked. */
  sent = () => this.page.evaluate(() => self.sent.splice(0));
  rewrite = (change) => this.page.evaluate(`self.rewrite = ${change}; null`);

  /** The manual's pictures are of a larger window than the tests need. */
  async photograph(name, size = this.page.viewportSize()) {
    if (!process.env.SCREENSHOTS) return;
    const usual = this.page.viewportSize();
    await this.page.setViewportSize(size);
    await this.page.screenshot({ path: join(process.env.SCREENSHOTS, name) });
    await this.page.setViewportSize(usual);
  }
}

/**
 * Opens the page with nothing stored. The test fails on any error in a script.
 * A window is slow to open, so tests share one unless they name a device.
 */
export async function open(t, hash = "", device) {
  const page = device ? await newWindow(device) : (sharedWindow ??= await newWindow(DESK));
  if (page.url().startsWith(url)) await page.evaluate(() => localStorage.clear());
  // A query makes this a new visit, and not a change of the address within the last one.
  await page.goto(`${url}?visit=${(visits += 1)}${hash}`);
  t.after(async () => {
    if (device) await page.context().close();
    assert.deepEqual(errors.splice(0), []);
  });
  const tab = new Tab(page);
  await tab.settle();
  return tab;
}

async function newWindow(device) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  context.setDefaultTimeout(120_000);
  context.on("weberror", (error) => errors.push(error.error()));
  await context.addInitScript(tap);
  return context.newPage();
}
