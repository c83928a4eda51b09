// The module under Node: as a command, as a library and as a worker.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import files from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

import { MIDDLE_GAME, NATIVE, WASM, WEB, client, compressedSize, run, scratch, withoutTimes } from "./harness.js";

const { Engine } = await import(pathToFileURL(join(WEB, "index.js")));

const ERROR = "info string error: ";
const SEARCHED = `position fen nine ${MIDDLE_GAME}`;
const set = (name, value) => `setoption name ${name} value ${value}`;
const isProgress = (line) => line.startsWith("info string solving");
const isMove = (line) => /^bestmove [a-z]\d/.test(line);

function start(t) {
  let engine;
  t.after(() => {
    engine.send("quit");
    return engine.ended;
  });
  return client((onLine) => {
    engine = new Engine(onLine);
    return (command) => engine.send(command);
  });
}

/** Runs a script on both engines, and gives the lines on which they agree. */
function agreed(script) {
  const input = Array.isArray(script) ? script.flat(Infinity).join("\n") : script;
  const [wasm, native] = [WASM, NATIVE].map((engine) => withoutTimes(run(engine, input)));
  const lines = wasm.filter((line) => !isProgress(line));
  assert.deepEqual(lines, native);
  return lines;
}

test("every rule set gets the same nodes, scores and moves as natively", () => {
  const [response] = agreed(["query variants"]);
  const variants = JSON.parse(response.slice("response ".length)).filter(({ name }) => name !== "morra");
  assert.ok(variants.length > 15);
  const searches = ["go nodes 10000", "go depth 4"];
  const games = variants.map(({ name }) => [set("Variant", name), "isready", searches, "move a1", searches]);
  const lines = agreed([set("Seed", 1), games.map((game) => [game, "go perft 3"])]);
  assert.equal(lines.filter(isMove).length, 4 * variants.length);
});

test("no rule set needs a download of 4 MB before its first game", async (t) => {
  const downloads = new Map();
  const original = files.readFile;
  t.mock.method(files, "readFile", async (url) => downloads.set(url.href, await original(url)).get(url.href));
  const names = readdirSync(WEB).filter((name) => /\.(wasm|js|css|html)$/.test(name));
  const program = compressedSize(new Map(names.map((name) => [name, readFileSync(join(WEB, name))])));
  const engine = start(t);
  const variants = JSON.parse((await engine.ask("query variants", "response"))[0].slice("response ".length));
  for (const { name } of variants) {
    downloads.clear();
    await start(t).ask(`${set("Variant", name)}\ngo movetime 1\nquit`, "bestmove");
    const size = program + compressedSize(downloads);
    assert.ok(size < 4e6, `${name} needs ${size} bytes`);
    assert.ok(name !== "nine" || size > program);
  }
});

test("long searches, which yield many times, are the same as natively", () => {
  const fens = [
    `nine ${MIDDLE_GAME}`,
    "nine .W./B.W/.../.B..W./.../WWB/.W. b 0 0",
    "twelve .B./WBW/.W./.B.BWB/.../.WB/.W. w 6 6",
    "lasker .../.BW/.../.B..WB/.W./.WB/... w 6 6",
    "morabaraba W.B/WB./..W/....W./W.B/.B./B.W w 0 0",
  ];
  const searches = fens.map((fen) => [`position fen ${fen}`, "go nodes 200000"]);
  const weak = [set("Skill Level", 5), set("MultiPV", 3), "position startpos", "go depth 6"];
  assert.equal(agreed([set("Seed", 1), set("Hash", 3), searches, weak]).filter(isMove).length, 6);
});

test("three and six are solved in memory", () => {
  const positions = ["three .../.../... w 3 3", "six B.B/.B./W.../.../WW. w 0 0"];
  const lines = agreed(positions.map((fen) => [`position fen ${fen}`, "query value", "query values"]));
  assert.match(lines[0], /^response win \d+$/);
  assert.equal(lines[2], "response win 1");
});

test("a timed search does not wait for a solve, which is made while the engine is idle", async (t) => {
  const engine = start(t);
  const first = await engine.ask(`${set("Variant", "six")}\ngo movetime 20`, "bestmove");
  assert.doesNotMatch(first.at(-2), / value /);
  // Each search interrupts the solve, which goes on from its last table. A slow machine needs longer pauses.
  let pause = 1000;
  do await sleep((pause *= 1.2));
  while (!/ value draw /.test((await engine.ask("go movetime 20", "bestmove")).at(-2)));
});

test("commands are answered while a search waits for six to be solved", async (t) => {
  const engine = start(t);
  const stopped = [];
  for (const delay of [20, 40, 80]) {
    await engine.ask("position fen six B.B/.B./W.../.../WW. w 0 0\ngo infinite\nquery turn", "response 1");
    await sleep(delay);
    stopped.push(...(await engine.ask("isready", "readyok")), ...(await engine.ask("stop", "bestmove")));
  }
  assert.equal(stopped.filter(isMove).length, 3);
  assert.ok(!stopped[1].includes(" value "), "the first search ends before the solve does");

  // A query that needs the solution waits for it, which the interruptions have not spoilt.
  await engine.ask("position startpos\ngo infinite\nisready", "readyok");
  const [expected] = run(NATIVE, "position fen six .../.B./W.../.../W.B w 4 4\nquery values");
  await engine.ask("query value", "response");
  await engine.ask("stop", "bestmove");
  assert.equal((await engine.ask("position fen six .../.B./W.../.../W.B w 4 4\nquery values", "response")).at(-1), expected);
});

test("the event loop gets its turns while isready waits for six to be solved", async (t) => {
  const engine = start(t);
  await engine.ask(`${set("Variant", "six")}\nquery turn`, "response");
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await engine.ask("isready", "readyok");
  clearInterval(timer);
  assert.ok(turns > 10);
});

test("Morra has the native engine's solution, and its hands for a seed", () => {
  const round = ["move a1 a5", "query value", "query matrix", "go seat 1", "reveal 2", "query state"];
  const lines = agreed([set("Variant", "morra"), set("Seed", 1), round]);
  assert.ok(lines.some((line) => /^revealed \d nonce \w+ move \d\+2$/.test(line)));
});

test("Morra's commitments come from secure randomness, and open", async (t) => {
  const commit = async () => {
    const engine = start(t);
    const sealed = await engine.ask(`${set("Variant", "morra")}\nmove a1 a5\ngo seat 1`, "bestmove");
    const [, balls, , nonce] = (await engine.ask("reveal", "revealed"))[0].split(" ");
    assert.equal(sealed.at(-1), `bestmove seal:${createHash("sha256").update(`${balls}:${nonce}`).digest("hex")}`);
    return nonce;
  };
  assert.notEqual(await commit(), await commit());
  t.mock.method(crypto, "getRandomValues", (bytes) => bytes.fill(7));
  assert.equal(await commit(), await commit());
});

test("a long Morra solve reports its progress, and can be stopped", async (t) => {
  const [engine, begun] = [start(t), "info string solving attempt 1 percent 0"];
  await engine.ask(`${set("Variant", "morra")}\n${set("Players", 4)}\nisready`, begun);
  assert.deepEqual(await engine.ask("stop", "readyok"), ["readyok"]);

  await engine.ask("go", begun);
  await engine.ask("isready", "readyok");
  const lines = await engine.ask("stop", "bestmove");
  assert.ok(lines.some((line) => line.startsWith("info string warning: not certified")));
  assert.ok(isMove(lines.at(-1)));
});

for (const variant of ["nine", "morabaraba"]) {
  test(`commands are answered during a search of ${variant}`, async (t) => {
    const engine = start(t);
    await engine.ask(`position fen ${variant} ${MIDDLE_GAME}\ngo infinite`, "info depth 9");
    const during = [...(await engine.ask("isready", "readyok")), ...(await engine.ask("query turn", "response 1"))];
    await engine.until("info depth");
    assert.ok(!during.some(isMove));
    assert.ok(isMove((await engine.ask("stop", "bestmove")).at(-1)));
  });

  test(`a perft of ${variant} can be stopped`, async (t) => {
    const engine = start(t);
    await engine.ask(`${set("Variant", variant)}\ngo perft 20\nisready`, "readyok");
    assert.deepEqual(await engine.ask("stop", ERROR), [`${ERROR}perft was cut short`]);
  });
}

test("the clock ends a search, and runs only after ponderhit", async (t) => {
  const engine = start(t);
  await engine.ask(`${SEARCHED}\ngo ponder movetime 1`, "info depth 13");
  assert.ok(isMove((await engine.ask("ponderhit", "bestmove")).at(-1)));
  const started = performance.now();
  await engine.ask("go movetime 100", "bestmove");
  assert.ok(performance.now() - started >= 100);
});

test("options that need files or threads are not listed, and are refused", () => {
  const [wasm, native] = [WASM, NATIVE].map((engine) => run(engine, "uci"));
  const names = native.filter((line) => !wasm.includes(line)).map((line) => line.split(" ")[2]);
  assert.deepEqual(names.sort(), ["BoardFile", "Hash", "TablePath", "Threads", "VariantPath"]);
  assert.deepEqual(
    wasm.filter((line) => !native.includes(line)),
    ["option name Hash type spin default 16 min 1 max 1024"],
  );

  const paths = ["BoardFile", "TablePath", "VariantPath"];
  const refused = [...paths.map((name) => set(name, WEB)), set("Threads", 2), set("Hash", 1025)];
  const harmless = [...paths.map((name) => set(name, "<empty>")), set("Threads", 1), set("Hash", 256)];
  const lines = run(WASM, [...refused, ...harmless, "isready"].join("\n"));
  assert.deepEqual(
    lines.map((line) => line.startsWith(ERROR) || line),
    [...refused.map(() => true), "readyok"],
  );
});

test("bad input gets the native engine's errors", () => {
  const numbers = ["go depth 4294967296", "go nodes 18446744073709551616", "undo 4294967295", "go seat 4294967297"];
  const script = [
    "\ufeffquery turn\r\nnonsense\nmove d2 d2\nposition fen nine WWW\ngo\nucinewgame\nmove é\0\n",
    Buffer.from("move \xff\n", "latin1"),
    `move ${"a".repeat(3 << 20)}\n${numbers.join("\n")}\nquery turn`,
  ];
  const lines = agreed(Buffer.concat(script.map((part) => Buffer.from(part))));
  assert.equal(lines.filter((line) => line.startsWith(ERROR)).length, 11);
  assert.equal(lines.at(-1), "response 1");
});

test("a flood that fills the queue behind a search is answered in full", () => {
  const count = 20_000;
  const lines = run(WASM, `${SEARCHED}\ngo nodes 1000000\n${`query${" ".repeat(1000)}turn\n`.repeat(count)}`);
  assert.ok(isMove(lines.at(-count - 1)));
  assert.ok(lines.slice(-count).every((line) => line === "response 1"));
});

test("the command ends at quit, at the end of input, and when nobody reads it", async () => {
  assert.ok(isMove(run(WASM, "go infinite\n").at(-1)));
  const [node, cli] = WASM;
  for (const end of [(child) => child.stdin.write("quit\n"), (child) => child.stdout.destroy()]) {
    const child = spawn(node, [cli], { stdio: ["pipe", "pipe", "inherit"] });
    child.stdin.write(`${SEARCHED}\ngo infinite\n`);
    await once(child.stdout, "data");
    end(child);
    assert.deepEqual(await once(child, "exit"), [0, null]);
  }
  assert.equal(spawnSync(node, [cli, "solve"]).status, 2);
});

test("an engine that fails says so, and starts again", async (t) => {
  const engine = start(t);
  await engine.ask("move d2\nisready", "readyok");
  const failure = () => assert.fail("no clock");
  t.mock.method(performance, "now", failure, { times: 1 });
  assert.match((await engine.ask("isready", ERROR)).at(-1), /starts again.*no clock/);
  assert.equal((await engine.ask("query turn", "response")).at(-1), "response 1");
});

test("a missing or damaged file is named", () => {
  const copy = join(scratch, "damaged");
  cpSync(WEB, copy, { recursive: true });
  const command = [process.execPath, join(copy, "cli.mjs")];
  rmSync(join(copy, "data/nine.net"));
  writeFileSync(join(copy, "data/nine.book"), "<html>");
  const lines = run(command, "isready\ngo depth 3");
  const named = lines.filter((line) => line.startsWith(ERROR)).map((line) => line.match(/data\/[\w.]+/)[0]);
  assert.deepEqual(named.sort(), ["data/nine.book", "data/nine.net"]);
  assert.ok(isMove(lines.at(-1)));

  rmSync(join(copy, "moriarty.wasm"));
  const { status, stderr } = spawnSync(command[0], [command[1]], { encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /^error: cannot load moriarty.wasm: /);
});

test("the worker runs on a thread of Node's, and ends at quit", async () => {
  const worker = new Worker(join(WEB, "moriarty.js"));
  const engine = client((onLine) => {
    worker.on("message", onLine);
    return (command) => worker.postMessage(command);
  });
  await engine.ask("go infinite", "info depth");
  await engine.ask("stop", "bestmove");
  engine.send("quit");
  assert.deepEqual(await once(worker, "exit"), [0]);
});
