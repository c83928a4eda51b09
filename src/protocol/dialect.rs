//! The one table of dialects. The engine answers in them, and the referee of a match asks in them.

/// One way of speaking the protocol. The engine reads its input alike in all of them.
#[derive(Debug, PartialEq, Eq)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a column of the table"
)]
pub struct Dialect {
    /// The command that selects it.
    pub handshake: &'static str,
    /// The last line of the reply to the handshake.
    pub handshake_done: &'static str,
    pub new_game: &'static str,
    /// The words of `go` for the two sides' times, and then for their increments.
    pub clock_words: [&'static str; 4],
    /// Whether `go` takes only one kind of limit. A clock then has all four fields, and no `movestogo`.
    pub has_one_limit: bool,
    /// Whether a manager sends `isready` after the options and after each position.
    pub awaits_each_step: bool,
    /// Whether a manager gives a Morris position as lists of pieces, after `pos`.
    pub uses_piece_lists: bool,
    /// What `bestmove` says when there is no move.
    pub no_move: &'static str,
    /// The word before a score that is an estimate.
    pub estimate: &'static str,
    /// The word before the distance to a proven end.
    pub mate: &'static str,
    pub mate_counts_plies: bool,
    /// Whether `bestmove` may name a move to ponder on.
    pub names_ponder_move: bool,
}

pub const UCI: Dialect = Dialect {
    handshake: "uci",
    handshake_done: "uciok",
    new_game: "ucinewgame",
    clock_words: ["wtime", "btime", "winc", "binc"],
    has_one_limit: false,
    awaits_each_step: false,
    uses_piece_lists: false,
    no_move: "(none)",
    estimate: "cp",
    mate: "mate",
    mate_counts_plies: false,
    names_ponder_move: true,
};

pub const UGI: Dialect = Dialect {
    handshake: "ugi",
    handshake_done: "ugiok",
    new_game: "uginewgame",
    clock_words: ["p1time", "p2time", "p1inc", "p2inc"],
    has_one_limit: true,
    awaits_each_step: true,
    no_move: "none",
    mate_counts_plies: true,
    names_ponder_move: false,
    ..UCI
};

pub const GBGP: Dialect = Dialect {
    handshake: "gbgp",
    handshake_done: "gbgpok",
    new_game: "newgame",
    uses_piece_lists: true,
    no_move: "none",
    estimate: "eval",
    mate: "win",
    ..UCI
};

pub const DIALECTS: [&Dialect; 3] = [&UCI, &UGI, &GBGP];
