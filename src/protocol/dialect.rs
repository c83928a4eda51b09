//! The dialects: everything in which one handshake's replies differ from another's.

/// One way of speaking the protocol. Input is read alike in all of them.
#[derive(Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The command that selects it. The reply is this word with `ok` appended.
    pub handshake: &'static str,
    pub new_game: &'static str,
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
    new_game: "ucinewgame",
    no_move: "(none)",
    estimate: "cp",
    mate: "mate",
    mate_counts_plies: false,
    names_ponder_move: true,
};

pub const UGI: Dialect = Dialect {
    handshake: "ugi",
    new_game: "uginewgame",
    no_move: "none",
    mate_counts_plies: true,
    names_ponder_move: false,
    ..UCI
};

pub const GBGP: Dialect = Dialect {
    handshake: "gbgp",
    new_game: "newgame",
    no_move: "none",
    estimate: "eval",
    mate: "win",
    ..UCI
};

pub const DIALECTS: [&Dialect; 3] = [&UCI, &UGI, &GBGP];
