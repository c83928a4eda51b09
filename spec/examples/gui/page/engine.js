// The plain protocol, to the WebAssembly worker or over a WebSocket. One message is one line.

const ERROR = "info string error: ";
/** The worker says this when it has had to start afresh. */
const CRASH = `${ERROR}the engine failed`;
/** An engine that owes an answer and is silent for this many milliseconds is taken to be lost. */
const TIMEOUT = 30_000;

/** The engine has refused a command. The message is its reason. */
export class Refusal extends Error {}
export class EngineLost extends Error {}

export class Engine {
  /** How many engines have been started. What was told to an earlier one is gone. */
  starts = 0;
  #listener;
  /** @type {Channel | undefined} */
  #channel;
  /** @type {Question | undefined} */
  #question;
  #watchdog = 0;
  /** The options that have been set. @type {Map<string, unknown>} */
  #options = new Map();
  /** The game that the engine holds, if that is known. @type {{ start: string, moves: string[] } | undefined} */
  #game;

  /** @param {EngineListener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get isRunning() {
    return this.#channel !== undefined;
  }

  async start() {
    this.starts += 1;
    this.#options.clear();
    this.#game = undefined;
    const channel = openChannel(
      (line) => this.#channel === channel && this.#receive(line),
      (cause) => this.#channel === channel && this.#lose(cause),
    );
    this.#channel = channel;
    await this.ask("uci", "uciok");
  }

  /** Sends a command that has no answer. Commands take effect in order. @param {string} command */
  send(command) {
    if (/^(position|ucinewgame|setoption name Variant) ?/.test(command)) this.#game = undefined;
    this.#channel?.send(command);
  }

  /** @param {Record<string, unknown>} options */
  set(options) {
    for (const [name, value] of Object.entries(options)) {
      if (this.#options.get(name) !== value) this.send(`setoption name ${name} value ${value}`);
      this.#options.set(name, value);
    }
  }

  /**
   * Sends a command, and gives its answer through the line that starts with `last`. Ask one question at a time.
   * @param {string} command
   * @param {string} last
   * @returns {Promise<string[]>}
   */
  ask(command, last) {
    return new Promise((resolve, reject) => {
      if (!this.isRunning) return reject(new EngineLost());
      this.#question = { command, last, lines: [], resolve, reject };
      this.send(command);
      this.#watch();
    });
  }

  /**
   * As `ask`, but throws a `Refusal`, and gives what follows `last` apart from the lines before it.
   * @param {string} command
   * @param {string} last
   */
  async answer(command, last) {
    const lines = await this.ask(command, last);
    const answer = lines[lines.length - 1].slice(last.length).trim();
    const errors = errorsIn(lines);
    if (["error", "none", "(none)"].includes(answer)) throw new Refusal(errors[0] ?? `no answer to '${command}'`);
    errors.forEach(this.#listener.onError);
    return { answer, lines };
  }

  /** @param {string} limits */
  go(limits) {
    return this.answer(`go ${limits}`, "bestmove");
  }

  /** @param {string} subject whose answer is JSON */
  async query(subject) {
    return JSON.parse((await this.answer(`query ${subject}`, "response")).answer);
  }

  /** Waits until the game is solved, if it needs that. Gives the engine's complaints. */
  async prepare() {
    return errorsIn(await this.ask("isready", "readyok"));
  }

  /** Cuts short the command that is being answered, if it starts so. @param {"go" | "isready"} command */
  interrupt(command) {
    if (this.#question?.command.startsWith(command)) this.send("stop");
  }

  /**
   * Sets up the start of another game. The adaptive style keeps what it has learned from the last one.
   * @param {string} start what follows `position`
   */
  setUp(start) {
    this.send(`position ${start}`);
    this.#game = { start, moves: [] };
  }

  /**
   * Brings the engine to a position. Within a game this uses `undo`, which the adaptive style needs to unlearn a round.
   * @param {string} start what follows `position`
   * @param {string[]} moves
   */
  goTo(start, moves) {
    if (this.#game?.start !== start) this.setUp(start);
    const held = this.#game?.moves ?? [];
    let shared = 0;
    while (shared < held.length && held[shared] === moves[shared]) shared += 1;
    if (shared < held.length) this.send(`undo ${held.length - shared}`);
    if (shared < moves.length) this.send(`move ${moves.slice(shared).join(" ")}`);
    this.#game = { start, moves };
  }

  /**
   * Plays a move, or throws a `Refusal` that says why it is illegal.
   * @param {string} move
   * @returns {Promise<State>}
   */
  async play(move) {
    this.send(`move ${move}`);
    const lines = await this.ask("query state", "response");
    const [error] = errorsIn(lines);
    if (error) throw new Refusal(error.replace(/^illegal move '.*?': /, ""));
    const state = JSON.parse(lines[lines.length - 1].slice("response".length));
    if (this.#game) this.#game.moves = state.moves;
    return state;
  }

  /** @param {string} line */
  #receive(line) {
    if (line.startsWith(CRASH)) return this.#lose(line.slice(ERROR.length));
    const question = this.#question;
    if (!question) return errorsIn([line]).forEach(this.#listener.onError);
    const [, percent] = line.match(/^info string solving .*percent (\d+)/) ?? [];
    if (percent) this.#listener.onProgress(Number(percent));
    question.lines.push(line);
    if (line.startsWith(question.last)) {
      this.#question = undefined;
      question.resolve(question.lines);
    }
    this.#watch();
  }

  /** A download or a solve may take any time, so the handshake and `isready` have no limit. */
  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#question || ["uci", "isready"].includes(this.#question.command)) return;
    this.#watchdog = setTimeout(() => this.#lose("it has stopped answering"), TIMEOUT);
  }

  /** @param {string} cause */
  #lose(cause) {
    clearTimeout(this.#watchdog);
    this.#channel?.close();
    this.#question?.reject(new EngineLost());
    this.#channel = this.#question = undefined;
    this.#listener.onLost(cause);
  }
}

/**
 * The WebAssembly build's copy of the page names its worker. Any other is served by websocketd.
 * @param {(line: string) => unknown} onLine
 * @param {(cause: string) => unknown} onEnd
 * @returns {Channel}
 */
function openChannel(onLine, onEnd) {
  const script = document.documentElement.dataset.worker;
  if (script) {
    const worker = new Worker(script);
    worker.onmessage = ({ data }) => onLine(data);
    worker.onerror = (event) => {
      event.preventDefault();
      onEnd(event.message?.replace(/^Uncaught \w*Error: /, "") ?? `${script} cannot be loaded`);
    };
    return { send: (line) => worker.postMessage(line), close: () => worker.terminate() };
  }
  const socket = new WebSocket(location.origin.replace("http", "ws"));
  const opened = new Promise((resolve) => (socket.onopen = resolve));
  socket.onmessage = ({ data }) => onLine(data);
  socket.onclose = () => onEnd("the connection to serve.sh is closed");
  return { send: (line) => void opened.then(() => socket.send(line)), close: () => socket.close() };
}

/** @param {string[]} lines */
function errorsIn(lines) {
  return lines.filter((line) => line.startsWith(ERROR)).map((line) => line.slice(ERROR.length));
}
