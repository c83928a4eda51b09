// The parts of `query board` and `query state` that this page uses; see spec/gui.md.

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
  last: { from: string | null; to: string | null; taken: string[] } | null;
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

// The page's own types.

/** What a move is worth, ready to show. Greater `merit` is better. */
interface Worth {
  merit: number;
  label: string;
  spoken: string;
  tone: "good" | "even" | "bad" | "guess";
}

/** What a game needs from the page around it. */
interface Session {
  engine: import("./engine.js").Engine;
  /** The seats that the person plays. */
  seats: number[];
  say(status: string): void;
  /** Carries out the person's decision, then lets the game go on. Undo takes back a whole turn. */
  decide(action: () => unknown): void;
}

/** What the page needs from a game. */
interface Game<S extends State> {
  nameOf(seat: number): string;
  /** Draws a state, moving the pieces if `isNews`. */
  show(state: S, isNews: boolean): Promise<void>;
  needsPerson(state: S): boolean;
  playEngine(state: S): Promise<void>;
  /** Lets the person choose, until `withdraw`. */
  offer(state: S): Promise<void>;
  showValues(state: S): Promise<void>;
  withdraw(): void;
}
