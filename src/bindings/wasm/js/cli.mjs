#!/usr/bin/env node
// The engine on stdin and stdout, in place of the native `moriarty` with no arguments.

import { once } from "node:events";
import { argv, exit, stderr, stdin, stdout } from "node:process";

import { Engine } from "./index.js";

/**
 * @param {string} cause
 * @param {number} status
 * @returns {never}
 */
function fail(cause, status = 1) {
  stderr.write(`error: ${cause}\n`);
  exit(status);
}

/** Reads no faster than the engine works, or than its output is read. @param {Engine} engine */
async function feed(engine) {
  for await (const bytes of stdin) {
    await engine.write(bytes);
    if (stdout.writableNeedDrain) await once(stdout, "drain");
  }
  engine.end();
}

if (argv.length > 2) fail("this engine takes no arguments: it speaks the protocol on stdin and stdout", 2);

stdout.on("error", (error) => {
  const hasReaderGone = "code" in error && error.code === "EPIPE";
  return hasReaderGone ? exit(0) : fail(`cannot write output: ${error.message}`);
});

const engine = new Engine((line) => stdout.write(`${line}\n`));
feed(engine).catch((error) => fail(`cannot read input: ${error.message}`));
await engine.ended.catch((error) => fail(error.message));
// After `quit`, stdin may stay open for ever.
stdout.write("", () => exit(0));
