// The packed module in a fresh project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { ROOT, WEB, example, run, scratch } from "./harness.js";

const project = join(scratch, "project");
const inProject = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8", stdio: "pipe" });

before(() => {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const [{ filename }] = JSON.parse(inProject("npm", "pack", "--json", WEB));
  inProject("npm", "install", "--offline", "--no-audit", "--no-fund", `./${filename}`);
});

test("the package installs a command, and has the engine's version", () => {
  const { version } = JSON.parse(readFileSync(join(project, "node_modules/moriarty/package.json")));
  const lines = run([join(project, "node_modules/.bin/moriarty-wasm")], "uci\nisready");
  assert.equal(lines[0], `id name Moriarty ${version}`);
  assert.deepEqual(lines.slice(-2), ["uciok", "readyok"]);
});

test("the manual's script runs", () => {
  writeFileSync(join(project, "best-move.mjs"), example("best-move.mjs"));
  assert.match(inProject(process.execPath, "best-move.mjs"), /^bestmove [a-g][1-7]\S*\n$/);
});

test("the declarations accept the manual's script, and refuse a wrong call", () => {
  const tsc = join(ROOT, "src/bindings/wasm/node_modules/.bin/tsc");
  const check = (source) => {
    writeFileSync(join(project, "use.ts"), source);
    inProject(tsc, "--noEmit", "--strict", "--module", "nodenext", "use.ts");
  };
  check(example("best-move.mjs"));
  assert.throws(() => check(`${example("best-move.mjs")}engine.send(1);`), { stdout: /'number' is not assignable/ });
});
