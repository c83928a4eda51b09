//! A model of a fallible opponent: one that looks a few plies ahead with the handcrafted evaluation,
//! and picks a move by a softmax of the scores.

use std::io;

use crate::morris::rules::{Game, Move};
use crate::morris::search::{Limits, RootLine, Search, Timer, TranspositionTable, root_moves};

/// How far the opponent looks, unless its nodes run out first.
pub const OPPONENT_DEPTH: u32 = 4;
pub const OPPONENT_NODES: u64 = 2000;
/// A move's odds are multiplied by this for each point of score that it gives up, so 17 points
/// halve them.
const ODDS_PER_POINT: f32 = 0.96;

pub struct OpponentModel<'a> {
    timer: &'a Timer<'a>,
    /// The searcher's own table holds deeper results, which this opponent must not see.
    tt: TranspositionTable,
    /// How many nodes it has searched in all.
    pub nodes: u64,
}

impl<'a> OpponentModel<'a> {
    pub fn new(timer: &'a Timer<'a>) -> io::Result<Self> {
        Ok(Self {
            timer,
            tt: TranspositionTable::new(1)?,
            nodes: 0,
        })
    }

    /// Every move of a game that is not over, with the probability that the opponent picks it.
    pub fn replies(&mut self, game: &Game) -> Vec<(Move, f32)> {
        let moves = root_moves(game.position(), &[]);
        let lines = self.search(game, &moves, moves.len(), false);
        let best = lines.iter().map(|line| line.score).max().unwrap_or(0);
        let weight = |line: &RootLine| ODDS_PER_POINT.powi(best - line.score);
        let total: f32 = lines.iter().map(weight).sum();
        let reply = |line: &RootLine| (line.pv[0], weight(line) / total);
        lines.iter().map(reply).collect()
    }

    /// The best `count` of `moves` for the side that plays against this opponent, by a search that
    /// is as short as the opponent's.
    pub fn best_lines(&mut self, game: &Game, moves: &[Move], count: usize) -> Vec<RootLine> {
        self.search(game, moves, count, true)
    }

    fn search(
        &mut self,
        game: &Game,
        moves: &[Move],
        multi_pv: usize,
        uses_network: bool,
    ) -> Vec<RootLine> {
        let limits = Limits {
            nodes: Some(OPPONENT_NODES),
            ..Limits::depth(OPPONENT_DEPTH)
        };
        let search = Search {
            game,
            moves,
            limits: &limits,
            multi_pv,
            threads: 1,
            uses_network,
            timer: self.timer,
            tablebases: &[],
        };
        let mut nodes = 0;
        let lines = search.run(&mut self.tt, &mut |info| nodes = info.nodes);
        self.nodes += nodes;
        lines
    }
}
