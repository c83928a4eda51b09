//! A `go` in Morris: its limits as the player takes them, and the player's moves as tokens.

use super::error::Error;
use super::go::{BestMove, Go, Info};
use super::settings::Settings;
use super::shared_player::SharedPlayer;
use super::state::Engine;
use crate::morris::{self, Game, Limits, Move, Signals, TablebaseCache};

/// All that the search thread needs, so that the engine stays free to answer queries.
pub struct MorrisSearch {
    game: Game,
    limits: Limits,
    settings: Settings,
    player: SharedPlayer,
    oracle: TablebaseCache,
}

impl MorrisSearch {
    pub fn new(engine: &Engine, game: &Game, go: &Go) -> Result<Self, Error> {
        Ok(Self {
            game: game.clone(),
            limits: limits(game, go)?,
            settings: engine.settings.clone(),
            player: engine.morris.clone(),
            oracle: engine.oracle.clone(),
        })
    }

    pub fn run(self, signals: &Signals, report: &dyn Fn(Info)) -> Option<BestMove> {
        let Self {
            game,
            limits,
            settings,
            oracle,
            ..
        } = &self;
        let mut searcher = self.player.lock();
        *searcher.options_mut() = settings.morris;
        let result = oracle.search(&mut searcher, game, limits, signals, |info| {
            report(self.describe(info))
        })?;
        let (best, ponder) = (result.best_move, result.ponder_move);
        // The same side moves again after half a turn, so there is no reply to ponder on.
        let ponder = ponder.filter(|_| settings.ponder && self.tokens(best).count() == 1);
        Some(BestMove {
            token: self.tokens(best).next()?,
            ponder: ponder.and_then(|reply| self.tokens(reply).next()),
        })
    }

    fn describe(&self, info: &morris::Info) -> Info {
        Info {
            depth: info.depth,
            selective_depth: Some(info.selective_depth),
            rank: (self.settings.morris.multi_pv > 1).then_some(info.multi_pv),
            score: info.score,
            value: info.value.map(Into::into),
            nodes: info.nodes,
            time: info.time,
            pv: info
                .pv
                .iter()
                .flat_map(|&played| self.tokens(played))
                .collect(),
        }
    }

    /// A turn as one token, or as two if it captures and captures are split.
    fn tokens(&self, turn: Move) -> impl Iterator<Item = String> {
        let parts: Vec<Move> = if self.settings.split_captures {
            turn.actions().map(Into::into).collect()
        } else {
            vec![turn]
        };
        parts
            .into_iter()
            .map(|half| self.game.position().format_move(half))
    }
}

fn limits(game: &Game, go: &Go) -> Result<Limits, Error> {
    Ok(Limits {
        depth: go.depth,
        nodes: go.nodes,
        mate: go.mate,
        move_time: go.move_time,
        time: go.clocks,
        increment: go.increments,
        moves_to_go: go.moves_left,
        infinite: go.infinite,
        ponder: go.ponder,
        search_moves: turns(game, &go.search_moves)?,
    })
}

/// Reads alternatives, each a whole turn whose capture may be a word of its own.
fn turns(game: &Game, text: &str) -> Result<Vec<Move>, Error> {
    let is_capture = |word: &&str| word.starts_with(['x', 'X']);
    let mut words = text.split_whitespace().peekable();
    let mut turns = Vec::new();
    while let Some(word) = words.next() {
        let capture = words.next_if(|next| is_capture(next) && !is_capture(&word));
        turns.push(
            game.position()
                .parse_turn(&[word, capture.unwrap_or_default()].concat())?,
        );
    }
    Ok(turns)
}
