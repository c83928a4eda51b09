/**
 * One engine, which speaks Moriarty's protocol. It works on the calling thread, and gives the event loop
 * a turn every few milliseconds. A page should leave that to the worker, `moriarty.js`.
 */
export class Engine {
  /**
   * Starts an engine. Commands may be sent at once, and wait until it has loaded.
   * @param onLine Gets each line of output, without its line break.
   */
  constructor(onLine: (line: string) => void);

  /**
   * Resolves once `quit` or {@link end} has ended the engine, and every reply has been given.
   * Rejects if the module cannot be loaded or started.
   */
  readonly ended: Promise<void>;

  /** Sends a command, or several with line breaks between them. */
  send(command: string): void;

  /**
   * Sends bytes as if to the native engine's stdin, so they need not be whole lines.
   * @param bytes They must not change until the engine has read them.
   * @returns Resolves when the engine has read them, or has ended.
   */
  write(bytes: Uint8Array): Promise<void>;

  /** Ends the input. The engine answers the commands that it has been sent, and then ends. */
  end(): void;
}
