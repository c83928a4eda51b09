// The engine as a worker: each message to it is a command line, and each message from it is a reply line.
// With no static import, this is both a classic script and a module. It also runs in Node's worker_threads.

{
  /** @type {{ postMessage(line: string): void, close(): void, onmessage: ((event: MessageEvent) => void) | null }} */
  const port = /** @type {any} */ (
    globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ?? globalThis
  );

  /** @param {string} cause */
  const refuse = (cause) => port.postMessage(`info string error: ${cause}`);

  const engine = import("./index.js").then(({ Engine }) => new Engine((line) => port.postMessage(line)));

  port.onmessage = ({ data }) => {
    if (typeof data !== "string") return refuse("a message must be a string, which holds a command");
    // A failure to load is reported once, below.
    engine.then((loaded) => loaded.send(data)).catch(() => {});
  };

  engine
    .then((loaded) => loaded.ended)
    .then(
      () => port.close(),
      (error) => {
        refuse(error.message);
        // Only an error that is thrown outside a promise reaches the worker's `onerror`.
        setTimeout(() => {
          throw error;
        });
      },
    );
}
