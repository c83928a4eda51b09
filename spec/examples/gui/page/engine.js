// The plain protocol over a WebSocket or to a worker: one message is one line.

const ERROR = "info string error: ";

export class Engine {
  /** The lines of the handshake that list options. @type {string[]} */
  #options = [];
  /** @type {{ last: string, lines: string[], resolve: (lines: string[]) => void }[]} */
  #questions = [];
  #channel;

  /**
   * Connects to a native engine behind websocketd.
   * @param {string} url
   * @param {(message: string) => void} onError
   */
  static async connect(url, onError) {
    const socket = new WebSocket(url);
    socket.onclose = () => onError("The engine is gone. Start serve.sh, then reload this page.");
    await new Promise((resolve) => (socket.onopen = resolve));
    return new Engine(socket, onError).#shakeHands();
  }

  /**
   * Starts the WebAssembly engine in this browser.
   * @param {string} script
   * @param {(message: string) => void} onError
   */
  static start(script, onError) {
    const worker = new Worker(script);
    worker.onerror = (event) => onError(event.message ?? `${script} cannot be loaded.`);
    return new Engine(worker, onError).#shakeHands();
  }

  /**
   * @param {WebSocket | Worker} channel
   * @param {(message: string) => void} onError
   */
  constructor(channel, onError) {
    this.#channel = channel;
    channel.onmessage = (/** @type {MessageEvent<string>} */ { data: line }) => {
      if (line.startsWith(ERROR)) onError(line.slice(ERROR.length));
      const [question] = this.#questions;
      question?.lines.push(line);
      if (question && line.startsWith(question.last)) this.#questions.shift()?.resolve(question.lines);
    };
  }

  async #shakeHands() {
    this.#options = await this.ask("uci", "uciok");
    return this;
  }

  /** Sends a command that has no answer. Commands take effect in order. @param {string} command */
  tell(command) {
    if (this.#channel instanceof Worker) this.#channel.postMessage(command);
    else this.#channel.send(command);
  }

  /**
   * Sends a command, and gives its answer through the line that starts with `last`.
   * @param {string} command
   * @param {string} last
   * @returns {Promise<string[]>}
   */
  ask(command, last) {
    this.tell(command);
    return new Promise((resolve) => this.#questions.push({ last, lines: [], resolve }));
  }

  /**
   * As `ask`, but gives only what follows `last`, and throws if that is a refusal.
   * @param {string} command
   * @param {string} last
   */
  async answer(command, last) {
    const lines = await this.ask(command, last);
    const answer = lines[lines.length - 1].slice(last.length).trim();
    if (!["error", "none", "(none)"].includes(answer)) return answer;
    const cause = lines.findLast((line) => line.startsWith(ERROR))?.slice(ERROR.length);
    throw new Error(cause ?? `the engine has no answer to '${command}'`);
  }

  /** @param {string} limits */
  go(limits) {
    return this.answer(`go ${limits}`, "bestmove");
  }

  /** @param {"board" | "state"} subject */
  async json(subject) {
    return JSON.parse(await this.answer(`query ${subject}`, "response"));
  }

  /** @param {string} subject */
  async numbers(subject) {
    return (await this.answer(`query ${subject}`, "response")).split(" ").map(Number);
  }

  /** Sets options, leaving out any that the engine does not list. @param {Record<string, unknown>} values */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      if (this.has(name)) this.tell(`setoption name ${name} value ${value}`);
    }
  }

  /** Whether the engine lists an option. @param {string} name */
  has(name) {
    return this.#listing(name) !== undefined;
  }

  /** The values that an option may take. @param {string} name */
  choices(name) {
    return this.#listing(name)?.split(" var ").slice(1) ?? [];
  }

  /** @param {string} name */
  #listing(name) {
    return this.#options.find((line) => line.startsWith(`option name ${name} type`));
  }
}
