//! Extending a tablebase win or loss to the end of the game.
//!
//! DTZ counts only to the next placement or capture, so a line that stopped there would make a long
//! win look like a quick mate.

use std::collections::HashMap;
use std::time::Duration;

use super::ranking::{Ranking, best_of};
use crate::morris::evaluation::evaluate_state;
use crate::morris::rules::{Color, Game, Move};
use crate::morris::search::{Info, Score, Timer, root_moves};
use crate::morris::tablebase::Tablebase;

/// How many plies one search may add to all its lines together.
const MAX_PLIES: u32 = 4000;

pub struct PvExtender<'a> {
    game: &'a Game,
    tablebases: &'a [&'a Tablebase],
    timer: &'a Timer<'a>,
    /// For the moves that lead into a tablebase, the rest of the game and its winner, if found.
    playouts: HashMap<Vec<Move>, Option<(Vec<Move>, Color)>>,
    plies_left: u32,
    time_left: Duration,
}

impl<'a> PvExtender<'a> {
    /// It takes at most half of the move's time, and leaves the rest for choosing the move.
    pub fn new(game: &'a Game, tablebases: &'a [&'a Tablebase], timer: &'a Timer<'a>) -> Self {
        Self {
            game,
            tablebases,
            timer,
            playouts: HashMap::new(),
            plies_left: MAX_PLIES,
            time_left: timer.allowance().map_or(Duration::MAX, |time| time / 2),
        }
    }

    /// Makes a line that a tablebase decides run to the end. Any other line stays as it is, and so
    /// does one for which there is no time.
    pub fn extend(&mut self, info: &mut Info) {
        let mover = self.game.position().turn();
        let winner = match info.score {
            Score::Centipawns(1..) if info.score.is_decisive() => mover,
            Score::Centipawns(_) if info.score.is_decisive() => !mover,
            _ => return,
        };
        let mut game = self.game.clone();
        let Some(last) = info.pv.iter().position(|&played| {
            game.play_unchecked(played);
            let mut tablebases = self.tablebases.iter();
            tablebases.any(|tablebase| tablebase.probe_game(&game).is_ok())
        }) else {
            return;
        };
        let start = &info.pv[..=last];
        if !self.playouts.contains_key(start) {
            let began = self.timer.elapsed();
            let playout = self.play_out(game, began.saturating_add(self.time_left));
            info.time = self.timer.elapsed();
            self.time_left = (self.time_left).saturating_sub(info.time.saturating_sub(began));
            self.playouts.insert(start.to_vec(), playout);
        }
        if let Some(Some((rest, its_winner))) = self.playouts.get(start)
            && *its_winner == winner
        {
            info.pv = [start, rest].concat();
        }
    }

    /// Best play by both sides to the end of the game, and its winner.
    fn play_out(&mut self, mut game: Game, deadline: Duration) -> Option<(Vec<Move>, Color)> {
        let timer = self.timer;
        let must_stop = || timer.must_stop() || timer.elapsed() >= deadline;
        let mut moves = Vec::new();
        loop {
            if let Some(outcome) = game.outcome() {
                return Some((moves, outcome.winner?));
            }
            if must_stop() {
                return None;
            }
            self.plies_left = self.plies_left.checked_sub(1)?;
            let best = self.best_move(&game, &must_stop)?;
            game.play_unchecked(best);
            moves.push(best);
        }
    }

    /// All placements have the same DTZ, so the static evaluation picks among equal moves.
    fn best_move(&self, game: &Game, must_stop: &dyn Fn() -> bool) -> Option<Move> {
        let position = game.position();
        let moves = root_moves(position, &[]);
        let mut tablebases = self.tablebases.iter();
        let ranking =
            tablebases.find_map(|tablebase| Ranking::new(tablebase, game, &moves, must_stop))?;
        let equals = best_of(&ranking.moves).iter().map(|ranked| ranked.played);
        equals.max_by_key(|&played| {
            let after = position.after(played).state;
            let sign = if after.turn == position.turn() { 1 } else { -1 };
            sign * evaluate_state(position.rules(), &after)
        })
    }
}
