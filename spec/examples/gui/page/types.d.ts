// The parts of the engine's JSON that this page uses; see spec/gui.md.

interface Variant {
  name: string;
  title: string;
  description: string;
}

interface Level {
  name: string;
  level: number;
}

interface Point {
  name: string;
  x: number;
  y: number;
}

interface State {
  moves: string[];
  position: string;
  turn: number;
  legal: string[];
  result: string;
  reason: string | null;
}

interface MorrisBoard {
  size: number;
  men: number;
  points: Point[];
  lines: string[][];
  mills: string[][];
}

interface MorrisState extends State {
  last: { move: string; from: string | null; to: string | null; taken: string[] } | null;
  men: string[][];
  hands: number[];
  capture_owed: boolean;
  owed: number[];
  blocked: string[];
}

interface MorraBoard {
  title: string;
  rings: number[];
  spots: Record<string, string>;
  places: Point[];
}

interface MorraState extends State {
  pieces: (string | null)[];
  direction: "cw" | "ccw";
  rounds: number;
  step: "place" | "round" | "answer" | "open";
  owner: number;
  rival: number;
  round: Round | null;
}

interface Round {
  moved: Journey;
  pushed: Journey[];
  hands: { seat: number; balls: number; cost: number | null }[];
}

interface Journey {
  seat: number;
  from: string;
  landing: string;
  to: string;
}

interface Matrix {
  owner: number;
  rival: number;
  strategies: number[][];
  expected: number[][];
}

type Tags = Record<string, string>;

interface GameRecord {
  setup: Tags;
  tags: Tags;
  moves: string[];
  annotations: { after: number; comment?: string; glyph?: number; variation?: string }[];
}

/** An item of `query records`. One with an `error` has nothing else. */
interface ReadGame extends GameRecord {
  pgn: string;
  error?: string;
}

/** A line of `moriarty sample`, and its place in the list. */
interface Puzzle {
  fen: string;
  values: Record<string, string>;
  solution: string[];
  number: number;
  count: number;
}

// The page's own types.

interface Channel {
  send(line: string): void;
  close(): void;
}

interface Question {
  command: string;
  last: string;
  lines: string[];
  resolve(lines: string[]): void;
  reject(error: Error): void;
}

interface EngineListener {
  /** An error that refused no command, such as a damaged table. */
  onError: (cause: string) => void;
  onProgress(percent: number): void;
  onLost(cause: string): void;
}

interface RecentGame {
  link: string;
  title: string;
  moves: number;
  time: number;
  /** A puzzle or an empty board is kept only while it is the latest. */
  isWorthKeeping: boolean;
}

/** A position of a game, and what the engine has said of it so far. */
interface Frame<S extends State> {
  state: S;
  /** One for each of the view's `outcomes`. */
  chances?: number[];
  best?: string;
  /** Morris: a line for every move. */
  lines?: Line[];
  /** Morra: how the commitment of the round before it was checked. */
  proof?: string;
}

/** A Morris move, with the mover's chances of a win, a draw and a loss. A greater `score` is better. */
interface Line {
  move: string;
  chances: number[];
  score: number;
  mate?: number;
}

/** The engine's commitment to a hand. */
interface Commitment {
  frame: Frame<MorraState>;
  seat: number;
  /** Which start of the engine holds the secret. */
  starts: number;
  hash: string;
  /** Where each sum would leave the piece. */
  ends: Record<string, string>;
}

/** A value on the board. */
interface Label {
  text: string;
  detail: string;
  tone: string;
}

interface Mark {
  sign: string;
  reason: string;
}

/** What the dialogs need from the page. */
interface App {
  engine: import("./engine.js").Engine;
  game: import("./game.js").Game<any> | undefined;
  /** Runs an action once the engine is free, and then shows the game. */
  act(action: () => unknown): void;
  /** Goes on with the game that `read` gives, if any. A `Refusal` is explained under `name`, and changes nothing. */
  replace(name: string, read: () => Promise<import("./game.js").Game<any> | undefined>, addsEntry?: boolean): void;
  follow(link: string, addsEntry: boolean): void;
}

/** What a view needs from the page. */
interface Session<S extends State> {
  engine: import("./engine.js").Engine;
  game: import("./game.js").Game<S>;
  nameOf: (seat: number) => string;
  say(status: string): void;
  hint(text: string): void;
  /** Whether the person has asked for something else, so that the work in hand should be dropped. */
  isStale(): boolean;
  /** Carries out the person's decision, and then lets the game go on. */
  decide(action: () => unknown): void;
  /** Decides on a move. If the engine refuses it, the person is told why. */
  play(move: string): void;
}

/** What the page needs from each kind of game. The engine is at the frame that a method is given. */
interface View<S extends State> {
  colours: string[];
  /** The parts of the bar of winning chances. */
  outcomes: { name: string; className: string }[];
  /** Draws a position, and moves the pieces there if `isAnimated`. */
  show(frame: Frame<S>, isAnimated: boolean): Promise<void>;
  /** What a learner should know of the position that is shown. */
  remark(): string;
  /** How the list shows the move that ends at a ply, if at all. */
  entry(ply: number): { number: string; text: string; className: string; mark?: Mark } | undefined;
  isBetweenTurns(state: S): boolean;
  needsPerson(state: S): boolean;
  playEngine(frame: Frame<S>): Promise<void>;
  /** Lets the person choose, until `withdraw`. */
  offer(frame: Frame<S>): Promise<void>;
  showValues(frame: Frame<S>): Promise<void>;
  withdraw(): void;
  onKey(event: KeyboardEvent): void;
  judge(frame: Frame<S>): Promise<Pick<Frame<S>, "chances" | "best">>;
}
