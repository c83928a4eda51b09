//! A `go` in Morris: its limits as the player takes them, and the player's moves as tokens.

use super::error::Error;
use super::go::{BestMove, Go, Info};
use super::settings::Settings;
use super::shared_player::SharedPlayer;
use super::state::Engine;
use crate::morris::{self, Choice, Clock, Game, Limits, Move, Oracle, Request, Signals};

/// All that the search thread needs, so that the engine stays free to answer queries.
pub struct MorrisSearch {
    game: Game,
    limits: Limits,
    settings: Settings,
    player: SharedPlayer,
    oracle: Oracle,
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
        let request = Request {
            game,
            limits,
            settings: settings.morris,
            signals,
            oracle,
        };
        let Choice { best, ponder } = self
            .player
            .lock()
            .go(request, &mut |info| report(self.describe(&info)))?;
        // The same side moves again after half a turn, so there is no reply to ponder on.
        let ponder = ponder.filter(|_| settings.ponder && self.tokens(best.into()).count() == 1);
        Some(BestMove {
            token: self.tokens(best.into()).next()?,
            ponder: ponder.and_then(|reply| self.tokens(reply.into()).next()),
        })
    }

    fn describe(&self, info: &morris::Info) -> Info {
        Info {
            depth: info.depth,
            selective_depth: Some(info.selective_depth),
            rank: (self.settings.morris.multi_pv > 1).then_some(info.rank),
            score: info.score,
            value: info.value,
            nodes: info.nodes,
            time: info.time,
            pv: info
                .pv
                .iter()
                .flat_map(|&played| self.tokens(played.into()))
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
    let seat = game.position().turn() as usize;
    let clock = Clock {
        remaining: go.clocks[seat].unwrap_or_default(),
        increment: go.increments[seat],
        moves_to_go: go.moves_left.filter(|&moves| moves > 0),
    };
    Ok(Limits {
        depth: go.depth,
        nodes: go.nodes,
        move_time: go.move_time,
        clock: (go.clocks != [None, None]).then_some(clock),
        mate_plies: go
            .mate
            .map(|moves| moves.saturating_mul(2).saturating_sub(1)),
        moves: turns(game, &go.search_moves)?
            .into_iter()
            .map(Into::into)
            .collect(),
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
