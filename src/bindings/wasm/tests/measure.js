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
const STOPPED = {
  search: `position fen nine ${MIDDLE_GAME}\ngo infinite`,
  "search of a solved game": "setoption name Variant value six\ngo movetime 5000",
  perft: "setoption name Variant value nine\ngo perft 20",
  "Morra solve": "setoption name Variant value morra\nsetoption name Players value 4\ngo",
};

const median = (numbers) => numbers.toSorted((one, other) => one - other)[numbers.length >> 1];
const summary = (times) => `median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;

async function timed(work) {
  const started = performance.now();
  const result = await work();
  return [performance.now() - started, result];
}

function startProcess([program, ...args]) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  return client((onLine) => {
    createInterface(child.stdout).on("line", onLine);
    return (command) => child.stdin.write(`${command}\n`);
  });
}

/** A worker in a page with nothing cached, and the time from its creation to `readyok`. */
async function startWorker(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);
  const loadTime = await page.evaluate(async () => {
    const started = performance.now();
    self.worker = new Worker("moriarty.js");
    self.worker.postMessage("uci\nisready");
    await new Promise((resolve) => (self.worker.onmessage = ({ data }) => data === "readyok" && resolve()));
    self.worker.onmessage = ({ data }) => self.onLine(data);
    return performance.now() - started;
  });
  let listener;
  const engine = client((onLine) => {
    listener = onLine;
    return (command) => page.evaluate((command) => self.worker.postMessage(command), command);
  });
  await page.exposeFunction("onLine", listener);
  return { engine, loadTime, page };
}

/** The engines take turns, and each one's least time counts, so that other work on the machine matters less. */
async function compareSearches(engines) {
  for (const fen of POSITIONS) {
    const [times, outputs] = [{}, new Set()];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, engine] of Object.entries(engines)) {
        await engine.ask(`setoption name OwnBook value false\nucinewgame\nposition fen ${fen}\nisready`, "readyok");
        const [time, lines] = await timed(() => engine.ask(`go nodes ${NODES}`, "bestmove"));
        times[name] = Math.min(times[name] ?? Infinity, time);
        outputs.add(withoutTimes(lines).join());
      }
    }
    const ratio = ([name, time]) => `${name} ${time.toFixed(0)} ms (${(time / times.native).toFixed(2)})`;
    console.log(`${fen}: ${outputs.size === 1 ? "same" : "DIFFERENT"} lines;`, Object.entries(times).map(ratio).join(", "));
  }
}

async function measureStops(name, engine) {
  const [solveTime] = await timed(() => engine.ask("setoption name Variant value six\nisready", "readyok"));
  console.log(`${name}: solving six: ${solveTime.toFixed(0)} ms`);
  for (const [work, script] of Object.entries(STOPPED)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      engine.send(script);
      await sleep(100 + 123 * round);
      const [time] = await timed(() => engine.ask("stop", work === "perft" ? "info string error" : "bestmove"));
      times.push(time);
    }
    console.log(`${name}: stop during a ${work}: ${summary(times)}`);
  }
}

const [server, browser] = await Promise.all([serve(WEB), launch()]);
server.replaced.set("/blank.html", "");
const loadTimes = { Node: [], Chromium: [] };
for (let round = 0; round < ROUNDS; round++) {
  const { loadTime, page } = await startWorker(browser, `${server.url}blank.html`);
  loadTimes.Chromium.push(loadTime);
  await page.close();
  const engine = startProcess(WASM);
  loadTimes.Node.push((await timed(() => engine.ask("uci\nisready\nquit", "readyok")))[0]);
}
console.log(`download to readyok, gzipped: ${(compressedSize(server.downloads) / 1e6).toFixed(2)} MB`);
for (const [name, times] of Object.entries(loadTimes)) console.log(`${name}: load to readyok: ${summary(times)}`);

const engines = {
  native: startProcess(NATIVE),
  Node: startProcess(WASM),
  Chromium: (await startWorker(browser, `${server.url}blank.html`)).engine,
};
await compareSearches(engines);
for (const name of ["Node", "Chromium"]) await measureStops(name, engines[name]);
for (const name of ["native", "Node"]) engines[name].send("quit");
await browser.close();
server.close();
