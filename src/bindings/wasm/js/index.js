// The engine on the calling thread, in a browser or in Node. It provides the imports of moriarty.wasm.

/**
 * What the module exports. Asyncify adds the functions that bear its name.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} serve
 * @property {() => number} new_asyncify_data
 * @property {(data: number) => void} asyncify_start_unwind
 * @property {() => void} asyncify_stop_unwind
 * @property {(data: number) => void} asyncify_start_rewind
 * @property {() => void} asyncify_stop_rewind
 */

const ERROR = "info string error: ";
/** What the `read` import returns while there is no input. */
const WOULD_BLOCK = -1;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @typedef {import("./index.js").Engine} Declared */

/** `index.d.ts` describes it. @implements {Declared} */
export class Engine {
  #input = new Input();
  #onLine;

  /** @param {(line: string) => void} onLine */
  constructor(onLine) {
    this.#onLine = onLine;
    this.ended = this.#run().finally(() => this.#input.discard());
  }

  /** @param {string} command */
  send(command) {
    void this.write(new TextEncoder().encode(`${command}\n`));
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    return this.#input.push(bytes);
  }

  end() {
    this.#input.end();
  }

  /** An instance that has trapped cannot be trusted, so a new one takes over the input. */
  async #run() {
    const module = await compile();
    for (;;) {
      const instance = new Instance(this.#input, (line) => this.#emit(line));
      try {
        return await instance.run(module);
      } catch (error) {
        // No command caused this, so it could happen again for ever.
        if (!instance.hasRead) throw error;
        this.#emit(`${ERROR}the engine failed, and starts again with its defaults: ${describe(error)}`);
      }
    }
  }

  /** An error in the listener is the caller's, and must not unwind the engine. @param {string} line */
  #emit(line) {
    try {
      this.#onLine(line);
    } catch (error) {
      queueMicrotask(() => {
        throw error;
      });
    }
  }
}

/** The bytes that have been sent to an engine, and that it has yet to read. */
class Input {
  /** @typedef {{ bytes: Uint8Array, onRead: () => void, next?: Chunk }} Chunk */
  /** A linked list, since shifting a long array takes linear time. @type {Chunk | undefined} */
  #first;
  /** @type {Chunk | undefined} */
  #last;
  #hasEnded = false;
  #wake = () => {};

  /** @param {Uint8Array} bytes @returns {Promise<void>} */
  push(bytes) {
    if (!(bytes instanceof Uint8Array)) throw new TypeError("the engine's input must be a Uint8Array");
    return new Promise((onRead) => {
      if (this.#hasEnded || bytes.length === 0) return onRead();
      const chunk = { bytes, onRead };
      if (this.#first && this.#last) this.#last.next = chunk;
      else this.#first = chunk;
      this.#last = chunk;
      this.#wake();
    });
  }

  end() {
    this.#hasEnded = true;
    this.#wake();
  }

  discard() {
    this.end();
    for (; this.#first; this.#first = this.#first.next) this.#first.onRead();
  }

  /** Gives the number of bytes read, which is 0 at the end. @param {Uint8Array} buffer */
  read(buffer) {
    const chunk = this.#first;
    if (!chunk) return this.#hasEnded ? 0 : WOULD_BLOCK;
    const length = Math.min(buffer.length, chunk.bytes.length);
    buffer.set(chunk.bytes.subarray(0, length));
    chunk.bytes = chunk.bytes.subarray(length);
    if (chunk.bytes.length === 0) {
      this.#first = chunk.next;
      chunk.onRead();
    }
    return length;
  }

  get isReadable() {
    return this.#first !== undefined || this.#hasEnded;
  }

  /** @param {number} timeout In milliseconds. @returns {Promise<void>} */
  whenReadable(timeout) {
    return new Promise((resolve) => {
      if (this.isReadable) return resolve();
      const timer = timeout < Infinity ? setTimeout(resolve, timeout) : undefined;
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

/** One instance of the module, from its start to its end or its failure. */
class Instance {
  hasRead = false;
  #input;
  #onLine;
  #wasm = /** @type {Exports} */ ({});
  #asyncifyData = 0;
  /** What the engine waits for, while its call stack is saved. @type {Promise<void> | undefined} */
  #awaited;
  #hasFetched = false;
  #decoder = new TextDecoder();
  #unfinishedLine = "";
  /** @type {Error | undefined} */
  #failure;

  /**
   * @param {Input} input
   * @param {(line: string) => void} onLine
   */
  constructor(input, onLine) {
    this.#input = input;
    this.#onLine = onLine;
  }

  /** @param {WebAssembly.Module} module */
  async run(module) {
    const { exports } = await WebAssembly.instantiate(module, { host: this.#imports() });
    const wasm = (this.#wasm = /** @type {Exports} */ (exports));
    this.#asyncifyData = wasm.new_asyncify_data();
    try {
      for (wasm.serve(); this.#awaited; wasm.serve()) {
        wasm.asyncify_stop_unwind();
        await this.#awaited;
        wasm.asyncify_start_rewind(this.#asyncifyData);
      }
    } catch (trap) {
      throw this.#failure ?? trap;
    }
    if (this.#failure) throw this.#failure;
  }

  /** `src/lib.rs` says what each does. @returns {Record<string, (...args: number[]) => unknown>} */
  #imports() {
    return {
      read: (address, length) => {
        const count = this.#input.read(this.#bytes(address, length));
        this.hasRead ||= count > 0;
        return count;
      },
      write: (address, length) => this.#write(this.#bytes(address, length)),
      fail: (address, length) => (this.#failure = new Error(this.#text(address, length))),
      fill_random: (address, length) => crypto.getRandomValues(this.#bytes(address, length)),
      fetch: (name, nameLength, address, length) => {
        this.#suspend(() => this.#fetch(this.#text(name, nameLength), address, length));
        return this.#hasFetched;
      },
      now: () => performance.now(),
      yield_now: () => this.#suspend(nextTurn),
      has_input: () => this.#input.isReadable,
      wait_for_input: (timeout) => this.#suspend(() => this.#input.whenReadable(timeout)),
    };
  }

  /**
   * An import that waits is called twice: first to save the stack, and again when it is restored.
   * @param {() => Promise<void>} wait
   */
  #suspend(wait) {
    if (this.#awaited) {
      this.#awaited = undefined;
      this.#wasm.asyncify_stop_rewind();
    } else {
      this.#awaited = wait();
      this.#wasm.asyncify_start_unwind(this.#asyncifyData);
    }
  }

  /**
   * Copies a network or a book into the module's memory.
   * @param {string} name
   * @param {number} address
   * @param {number} length
   */
  async #fetch(name, address, length) {
    try {
      const response = await open(new URL(`./data/${name}`, import.meta.url));
      const bytes = new Uint8Array(await response.arrayBuffer());
      if (bytes.length !== length) throw new Error(`it has ${bytes.length} bytes, not ${length}`);
      this.#bytes(address, length).set(bytes);
      this.#hasFetched = true;
    } catch (error) {
      this.#hasFetched = false;
      this.#onLine(`${ERROR}cannot load data/${name}: ${describe(error)}; the engine plays without it`);
    }
  }

  /** @param {Uint8Array} bytes */
  #write(bytes) {
    const lines = this.#decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop() ?? "";
    for (const line of lines) this.#onLine(line);
  }

  /** @param {number} address @param {number} length */
  #text(address, length) {
    return new TextDecoder().decode(this.#bytes(address, length));
  }

  /** An address past 2 GB arrives as a negative number. @param {number} address @param {number} length */
  #bytes(address, length) {
    return new Uint8Array(this.#wasm.memory.buffer, address >>> 0, length);
  }
}

/** Engines share the compiled module. A load that failed is tried again for the next one. */
function compile() {
  compiled ??= load(new URL("moriarty.wasm", import.meta.url)).catch((cause) => {
    compiled = undefined;
    throw new Error(`cannot load moriarty.wasm: ${describe(cause)}`, { cause });
  });
  return compiled;
}

/** @param {URL} url */
async function load(url) {
  const response = await open(url);
  // Streaming is quicker, but it insists on a type that not every host gives.
  if (response instanceof Blob || response.headers.get("Content-Type") !== "application/wasm") {
    return WebAssembly.compile(await response.arrayBuffer());
  }
  return WebAssembly.compileStreaming(response);
}

/** One of this package's files, from its server or from the disk. @param {URL} url */
async function open(url) {
  // An import of Node's module would trouble a bundler for browsers.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files) return new Blob([new Uint8Array(await files.readFile(url))]);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** Resolves once the event loop has handled what is waiting. A timer would add milliseconds. @returns {Promise<void>} */
function nextTurn() {
  return new Promise((resolve) => {
    if (globalThis.process?.versions?.node) return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** An error's message, on one line. @param {unknown} error */
function describe(error) {
  return (error instanceof Error ? error.message : String(error)).replace(/\s+/g, " ");
}
