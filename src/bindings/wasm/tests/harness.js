// What the tests share. They run what build.sh has built, beside the native engine that MORIARTY names.

import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../../..");
const TARGET = resolve(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"));
export const WEB = join(TARGET, "web");
export const WASM = [process.execPath, join(WEB, "cli.mjs")];
export const NATIVE = [process.env.MORIARTY ?? join(TARGET, "debug/moriarty")];

/** A position that no book or tablebase knows, without its variant. */
export const MIDDLE_GAME = ".BW/WBW/.WB/WB.BWB/.../BWB/.W. w 0 0";

export const scratch = mkdtempSync(join(tmpdir(), "moriarty-wasm-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
process.env.MORIARTY_TABLES = join(scratch, "tables");

/** The lines that a program prints for a script. It must succeed, and say nothing on stderr. */
export function run([program, ...args], input) {
  const ran = spawnSync(program, args, { input, maxBuffer: 1 << 28 });
  assert.ifError(ran.error);
  assert.deepEqual([ran.status, String(ran.stderr)], [0, ""]);
  return String(ran.stdout).split("\n").slice(0, -1);
}

/** Talks to an engine. `connect` gets the listener for its lines, and returns the way to send one. */
export function client(connect) {
  const lines = [];
  let wake = () => {};
  const send = connect((line) => {
    lines.push(line);
    wake();
  });
  /** The next lines, through the first that starts with `last`. */
  async function until(last) {
    for (let count = 1; ; count++) {
      while (lines.length < count) await new Promise((resolve) => (wake = resolve));
      if (lines[count - 1].startsWith(last)) return lines.splice(0, count);
    }
  }
  function ask(command, last) {
    send(command);
    return until(last);
  }
  return { send, until, ask };
}

export const withoutTimes = (lines) => lines.map((line) => line.replace(/ nps \d+ time \d+/, ""));

/** The example in the manual that is saved under this name. */
export function example(name) {
  const blocks = readFileSync(join(ROOT, "spec/wasm.md"), "utf8").matchAll(/^```\w+ (\S+)\n([^]*?)^```$/gm);
  return [...blocks].find((block) => block[1] === name)[2];
}

/**
 * A plain static server on loopback. It sends no header but a type, and none at all for the module.
 * `downloads` has each file that it has sent, and a test can put other content in `replaced`.
 */
export async function serve(folder) {
  const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const [downloads, replaced] = [new Map(), new Map()];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const content = replaced.has(path) ? replaced.get(path) : await readFile(join(folder, path)).catch(() => null);
    if (content === null) return response.writeHead(404).end();
    downloads.set(path, content);
    if (extname(path) in TYPES) response.setHeader("Content-Type", TYPES[extname(path)]);
    response.end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, downloads, replaced, close: () => server.close() };
}

export const compressedSize = (files) => [...files.values()].reduce((total, file) => total + gzipSync(file).length, 0);

/** Headless Chromium, which CHROMIUM names if it is not on the path. */
export function launch() {
  const lookUp = "command -v chromium-headless-shell || command -v chromium";
  const executablePath = process.env.CHROMIUM ?? execSync(lookUp, { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
