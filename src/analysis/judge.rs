//! Compares each turn of a Morris game with the best one.

use super::AnalysisError;
use super::variation::{MAX_PLIES_SHOWN, Variation};
use crate::morris::{
    DrawRules, Game, Info, Limits, Move, Position, Reason, Searcher, Signals, TablebaseCache, Wdl,
};

/// A fixed seed makes the choice among equal moves, and so the whole analysis, repeatable.
const SEED: u64 = 1;

/// The verdict on one turn.
pub struct Verdict {
    /// How many of the game's moves come before it.
    pub index: usize,
    /// The position before the turn, where both variations start.
    pub position: Position,
    /// The draw rules that it was judged under.
    pub draws: DrawRules,
    pub played: Variation,
    pub best: Variation,
    /// The results of both are proven, and no other move can have a better one.
    pub is_exact: bool,
}

impl Verdict {
    /// Whether the turn changed the result.
    pub fn is_mistake(&self) -> bool {
        self.played.has_worse_result_than(&self.best)
    }

    /// Whether it turned a win into a loss.
    pub fn is_blunder(&self) -> bool {
        (self.best.result(), self.played.result()) == (Wdl::Win, Wdl::Loss)
    }
}

/// Judges Morris games by the tablebases and the book, and by search where they do not reach.
pub struct Judge {
    searcher: Searcher,
    tablebases: TablebaseCache,
    nodes: u64,
}

impl Judge {
    pub fn new(tablebases: TablebaseCache, nodes: u64) -> Self {
        let mut searcher = Searcher::new();
        searcher.set_seed(SEED);
        searcher.options_mut().own_book = false;
        searcher.options_mut().is_reviewing = true;
        Self {
            searcher,
            tablebases,
            nodes,
        }
    }

    /// A verdict on each whole turn. The last turn is judged first, so that each search finds the
    /// results for the next turn in the transposition table.
    pub fn judge_game(&mut self, game: &Game) -> Result<Vec<Verdict>, AnalysisError> {
        self.searcher.new_game();
        let mut game = without_ignored_draws(game);
        if game.is_mid_turn() {
            game.undo();
        }
        let mut verdicts = Vec::new();
        while let Some(played) = game.undo() {
            verdicts.push(self.judge_turn(&game, played)?);
        }
        verdicts.reverse();
        Ok(verdicts)
    }

    /// Searches for the best move, and then searches the `played` one equally deep.
    fn judge_turn(&mut self, game: &Game, played: Move) -> Result<Verdict, AnalysisError> {
        self.searcher.options_mut().traps = false;
        let position = game.position();
        let mut limits = Limits::nodes(self.nodes);
        let best = self.search(game, &limits)?;
        // The same men may be taken in another order, which makes no difference.
        let mut actual = if position.after(best.pv[0]) == position.after(played) {
            Variation::new(&best)
        } else {
            (limits.depth, limits.search_moves) = (Some(best.depth), vec![played]);
            Variation::new(&self.search(game, &limits)?)
        };
        actual.moves[0] = played;

        let mut best = Variation::new(&best);
        // A proof for the played move alone says nothing about the others, unless it is a win.
        let is_exact = actual.is_proven() && (best.is_proven() || actual.result() == Wdl::Win);
        if actual.centipawns() >= best.centipawns() {
            best = actual.clone();
        }
        let mut verdict = Verdict {
            index: game.moves().len(),
            position: position.clone(),
            draws: game.draw_rules(),
            played: actual,
            best,
            is_exact,
        };
        if verdict.is_mistake() {
            self.extend(game, &mut verdict.played)?;
            self.extend(game, &mut verdict.best)?;
        }
        Ok(verdict)
    }

    /// Extends a won or lost tablebase line until the winner takes a man. Such a line stops at the
    /// next placement or capture, which is often too soon to show why it wins.
    fn extend(&mut self, game: &Game, variation: &mut Variation) -> Result<(), AnalysisError> {
        let winner = match (variation.value, variation.result()) {
            (Some(_), Wdl::Win) => game.position().turn(),
            (Some(_), Wdl::Loss) => !game.position().turn(),
            _ => return Ok(()),
        };
        // All placements have the same DTZ, so it takes a search to find the best defence.
        self.searcher.options_mut().traps = true;
        let (mut game, mut has_winner_captured) = (game.clone(), false);
        let mut next_moves = std::mem::take(&mut variation.moves);
        loop {
            for played in next_moves {
                has_winner_captured |= played.is_capture() && game.position().turn() == winner;
                game.play_unchecked(played);
                variation.moves.push(played);
                if played.from().is_none() {
                    break;
                }
            }
            let is_long_enough = has_winner_captured || variation.moves.len() >= MAX_PLIES_SHOWN;
            if is_long_enough || game.outcome().is_some() {
                variation.moves.truncate(MAX_PLIES_SHOWN);
                return Ok(());
            }
            next_moves = self.search(&game, &Limits::nodes(self.nodes))?.pv;
        }
    }

    /// The best line that starts with each of `moves`.
    pub fn lines_after(
        &mut self,
        game: &Game,
        moves: impl Iterator<Item = Move>,
    ) -> Result<Vec<Variation>, AnalysisError> {
        self.searcher.options_mut().traps = false;
        let mut limits = Limits::nodes(self.nodes);
        let line_after = |played| {
            limits.search_moves = vec![played];
            let mut line = Variation::new(&self.search(game, &limits)?);
            // The search may take the same men in another order.
            if game.position().after(line.moves[0]) == game.position().after(played) {
                line.moves[0] = played;
            }
            Ok(line)
        };
        moves.map(line_after).collect()
    }

    pub fn tablebases(&self) -> &TablebaseCache {
        &self.tablebases
    }

    fn search(&mut self, game: &Game, limits: &Limits) -> Result<Info, AnalysisError> {
        let signals = Signals::default();
        let found = (self.tablebases).search(&mut self.searcher, game, limits, &signals, |_| {});
        Ok(found.ok_or(AnalysisError::MoveAfterEnd)?.info)
    }
}

/// The game with a draw rule turned off if its players played on after that rule applied.
fn without_ignored_draws(game: &Game) -> Game {
    let mut replay = Game::from_position(game.start_position().clone(), game.draw_rules());
    for played in game.moves() {
        // Both rules may apply at once.
        while let Some(outcome) = replay.outcome() {
            let mut rules = replay.draw_rules();
            match outcome.reason {
                Reason::Repetition => rules.repetitions = 0,
                // This also turns off a variant's own limit for endgames.
                Reason::PlyLimit => rules.plies = 0,
                _ => break,
            }
            replay.set_draw_rules(rules);
        }
        replay.play_unchecked(played);
    }
    replay
}
