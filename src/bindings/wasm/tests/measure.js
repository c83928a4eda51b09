// Prints the figures of spec/wasm.md. MORIARTY should name a release build, and the machine should be idle.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { MIDDLE_GAME, NATIVE, WASM, WEB, client, compressedSize, launch, serve, withoutTimes } from "./harness.js";

const ROUNDS = 5;
const NODES = 500_000;
const POSITIONS = [
  "nine .../.BW/.../.B..W./.../.WB/... w 6 6",
  `nine ${MIDDLE_GAME}`,
  `nine-nofly ${MIDDLE_GAME}`,
  `morabaraba ${MIDDLE_GAME}`,
];
/** The commands of each round. Each ply limit has its own solution of six. */
const STOPPED = {
  search: () => `position fen nine ${MIDDLE_GAME}\ngo infinite`,
  "search by the general rules": () => `position fen morabaraba ${MIDDLE_GAME}\ngo infinite`,
  perft: () => "setoption name Variant value nine\ngo perft 20",
  "solve of six": (round) => `setoption name DrawPlies value ${90 + round}\nsetoption name Variant value six\ngo infinite`,
  "Morra solve": () => "setoption name Variant value morra\nsetoption name Players value 4\ngo",
};

const median = (numbers) => numbers.toSorted((one, other) => one - other)[numbers.length >> 1];
const summary = (times) => `median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;

/**
 * Sends a command, and gives the milliseconds to the line that starts with `last`, and the lines through it.
 * A page runs this too, so that its times leave out the way to and from the browser.
 */
async function timeReply(engine, { command, last }) {
  const started = performance.now();
  const lines = await engine.ask(command, last);
  return [performance.now() - started, lines];
}

function startProcess([program, ...args]) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const engine = client((onLine) => {
    createInterface(child.stdout).on("line", onLine);
    return (command) => child.stdin.write(`${command}\n`);
  });
  return { send: engine.send, time: (command, last) => timeReply(engine, { command, last }), close: () => engine.send("quit") };
}

/** A worker in a page with nothing cached. The first command creates it, and so its time includes the load. */
async function startWorker(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);
  const engine = await page.evaluateHandle(`(${client})((onLine) => (command) => {
    self.worker ??= Object.assign(new Worker("moriarty.js"), { onmessage: ({ data }) => onLine(data) });
    self.worker.postMessage(command);
  })`);
  return {
    send: (command) => engine.evaluate((engine, command) => engine.send(command), command),
    time: (command, last) => engine.evaluate(timeReply, { command, last }),
    close: () => page.close(),
  };
}

/** The engines take turns, and each one's least time counts, so that other work on the machine matters less. */
async function compareSearches(engines) {
  for (const fen of POSITIONS) {
    const [times, outputs] = [{}, new Set()];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, engine] of Object.entries(engines)) {
        await engine.time(`setoption name OwnBook value false\nucinewgame\nposition fen ${fen}\nisready`, "readyok");
        const [time, lines] = await engine.time(`go nodes ${NODES}`, "bestmove");
        times[name] = Math.min(times[name] ?? Infinity, time);
        outputs.add(withoutTimes(lines).join());
      }
    }
    const ratio = ([name, time]) => `${name} ${time.toFixed(0)} ms (${(time / times.native).toFixed(2)})`;
    console.log(`${fen}: ${outputs.size === 1 ? "same" : "DIFFERENT"} lines;`, Object.entries(times).map(ratio).join(", "));
  }
}

async function measureStops(name, engine) {
  const [solveTime] = await engine.time("setoption name Variant value six\nisready", "readyok");
  console.log(`${name}: solving six: ${solveTime.toFixed(0)} ms`);
  for (const [work, script] of Object.entries(STOPPED)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await engine.send(script(round));
      await sleep(100 + 123 * round);
      const [time] = await engine.time("stop", work === "perft" ? "info string error" : "bestmove");
      times.push(time);
    }
    console.log(`${name}: stop during a ${work}: ${summary(times)}`);
  }
}

const [server, browser] = await Promise.all([serve(WEB), launch()]);
server.replaced.set("/blank.html", "");
const hosts = { Node: () => startProcess(WASM), Chromium: () => startWorker(browser, `${server.url}blank.html`) };

for (const [name, start] of Object.entries(hosts)) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const engine = await start();
    // A browser is busy for a moment after it has opened or closed a page.
    if (name === "Chromium") await sleep(500);
    times.push((await engine.time("uci\nisready", "readyok"))[0]);
    await engine.close();
    await sleep(500);
  }
  console.log(`${name}: load to readyok: ${summary(times)}`);
}
console.log(`download to readyok, gzipped: ${(compressedSize(server.downloads) / 1e6).toFixed(2)} MB`);

const engines = { native: startProcess(NATIVE), Node: hosts.Node(), Chromium: await hosts.Chromium() };
await compareSearches(engines);
for (const name of Object.keys(hosts)) await measureStops(name, engines[name]);
for (const engine of Object.values(engines)) await engine.close();
await browser.close();
server.close();
