//! What the soak's commands are made of.

/// Each handshake, with its word for no move.
pub const DIALECTS: [(&str, &str); 3] = [("uci", "(none)"), ("ugi", "none"), ("gbgp", "none")];

/// With `-firstmill` a large game has no endgames to solve.
pub const VARIANTS: [&str; 6] = [
    "three",
    "six",
    "nine",
    "twelve-firstmill",
    "lasker-firstmill",
    "morra",
];

/// Between them these need everything that the engine solves and keeps.
pub const POSITIONS: [&str; 8] = [
    "three .../.../... w 3 3 0 1",
    "six .../.../..../.../... w 6 6 0 1",
    "nine .../.../.../....../.../.../... w 9 9 0 1",
    "nine BB./..B/B../.W...W/.../W../WW. w 0 0 90 30",
    "twelve-firstmill .../.../.../....../.../.../... w 12 12 0 1",
    "lasker-firstmill .../.../.../....../.../.../... w 10 10 0 1",
    "morra -,-,- 1 cw 0",
    "morra a1,a3 1 cw 990",
];

/// One position of `nine`, as GBGP and as UCI write it.
pub const PIECE_LISTS: (&str, &str) = (
    "pos b:wb4,c4:bd2:2",
    "nine .../.../.../.WW.../.../.B./... b 7 8 0 2",
);

/// A commitment that the engine did not make, and the move that reveals it.
pub const COMMITMENT: &str =
    "seal:4162fddd39a3e4225e8e2392eced237fbeb34e6e218b5647d27bd4d2b9c0da24";
pub const REVEAL: &str = "open:1:a";

/// Options that change neither the game nor which moves may be answered.
pub const OPTIONS: [(&str, &[&str]); 13] = [
    ("Hash", &["1", "2"]),
    ("Threads", &["1", "1", "3"]),
    ("MultiPV", &["1", "1", "4"]),
    ("Ponder", &["true", "false"]),
    ("Move Overhead", &["0", "10", "5000"]),
    ("Skill Level", &["0", "12", "20", "20", "20"]),
    ("OwnBook", &["true", "false"]),
    ("Traps", &["true", "false"]),
    ("Seed", &["0", "7"]),
    ("DrawPlies", &["100"]),
    ("Style", &["equilibrium", "adaptive", "adaptive"]),
    ("Risk", &["0", "100"]),
    ("UCI_Opponent", &["<empty>", "none none human A", "B"]),
];

/// Limits that end a search within a few milliseconds.
pub const SHORT_LIMITS: [&str; 10] = [
    "depth 1",
    "depth 3",
    "nodes 0",
    "nodes 500",
    "movetime 1",
    "mate 1",
    "wtime 30 btime 30 movestogo 2",
    "p1time 20 p2time 20 p1inc 1 p2inc 1",
    "wtime -5",
    "depth 2 movetime 99999999999999999999",
];

/// Limits that would outlast any test.
pub const LONG_LIMITS: [&str; 3] = ["movetime 100000000", "depth 99", "nodes 99999999999"];

/// Unreadable lines that are owed an error and nothing more.
pub const NONSENSE: [&[u8]; 12] = [
    b"castle",
    b"bestmove d2",
    b"\xff\xfe go",
    b"\x1b[2J\0",
    b"stop now",
    b"quit please",
    b"move",
    b"undo -1",
    b"go perft",
    b"go perft 65",
    b"setoption name Hash value 0",
    b"setoption name Nothing",
];

pub const BAD_GOS: [&[u8]; 5] = [
    b"go depth",
    b"go infinite fast",
    b"go ponder movetime -1",
    b"go nodes 99999999999999999999",
    b"go searchmoves \xc3",
];

pub const BAD_POSITIONS: [&str; 4] = [
    "position",
    "position fen chess",
    "position startpos moves z9",
    "position fen six .../.../..../.../... w 6 6 moves a1 a1",
];
