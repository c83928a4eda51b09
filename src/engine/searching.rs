//! Starting, steering and ending a search.

use super::error::Error;
use super::go::{BestMove, Ending, Go, Info};
use super::job::{Activity, Hold, Job};
use super::morris_search::MorrisSearch;
use super::perft;
use super::state::Engine;
use crate::any::{Game, Outcome, Seat};
use crate::morra;
use crate::morris::{self, Score};

impl Engine {
    /// Starts on a move, which [`Self::take_ending`] will give. Returns a score that is known at once.
    pub fn go(&mut self, go: &Go) -> Result<Option<Info>, Error> {
        let game = self.current.game()?;
        let (job, info) = match (game, game.outcome()) {
            (_, Some(outcome)) => (
                Job::ready(Hold::of(go), None),
                final_score(outcome, game.turn()),
            ),
            (Game::Morris(game), None) => (self.search_morris(game, go)?, None),
            (Game::Morra(game), None) => {
                let (best, info) = choose_in_morra(&mut self.morra, game, go)?;
                (Job::ready(Hold::of(go), Some(best)), Some(info))
            }
        };
        self.job = Some(job);
        Ok(info)
    }

    fn search_morris(&self, game: &morris::Game, go: &Go) -> Result<Job, Error> {
        if go.seat.is_some() {
            return Err(Error::MorraOnly("seat"));
        }
        let search = MorrisSearch::new(self, game, go)?;
        let mut hold = Hold::of(go);
        hold.until_stop |= !go.has_limit();
        Job::spawn(hold, &self.notify, |signals, report| {
            Ending::Move(search.run(signals, report))
        })
    }

    /// Starts a count, which [`Self::take_ending`] will give.
    pub fn perft(&mut self, depth: u32) -> Result<(), Error> {
        let game = self.game()?.clone();
        self.job = Some(Job::spawn(
            Hold::default(),
            &self.notify,
            move |signals, _| Ending::Perft(perft::perft(game, depth, signals.stop_flag())),
        )?);
        Ok(())
    }

    pub fn activity(&self) -> Activity {
        self.job.as_ref().map_or(Activity::Idle, Job::activity)
    }

    pub fn stop(&mut self) {
        self.job.iter_mut().for_each(Job::stop);
    }

    pub fn ponder_hit(&mut self) {
        self.job.iter_mut().for_each(Job::ponder_hit);
    }

    /// Collects the search thread's result, after [`super::Event::Finished`].
    pub fn join_search(&mut self) {
        self.job.iter_mut().for_each(Job::join);
    }

    /// The search's last word, once it is known and no longer held back. The engine is then idle.
    pub fn take_ending(&mut self) -> Option<Ending> {
        let ending = self.job.as_mut()?.take_ending()?;
        self.job = None;
        Some(ending)
    }
}

fn choose_in_morra(
    player: &mut morra::Player,
    game: &morra::Game,
    go: &Go,
) -> Result<(BestMove, Info), Error> {
    if !go.search_moves.is_empty() {
        return Err(Error::MorrisOnly("searchmoves"));
    }
    let morra::Choice { token, centipoints } = match go.seat {
        Some(seat) => player.choose_for(game, seat)?,
        None => player.choose(game)?,
    };
    let mut info = Info::at_once(1, Score::Centipawns(centipoints));
    // Some managers take a level score with a one-move line for a drawn game.
    info.pv.extend((centipoints != 0).then(|| token.clone()));
    let ponder = None;
    Ok((BestMove { token, ponder }, info))
}

/// Some managers learn the result from this. No score can say that the seat to move has won.
fn final_score(outcome: Outcome, turn: Seat) -> Option<Info> {
    match outcome.winner {
        None => Some(Info::at_once(0, Score::Centipawns(0))),
        Some(winner) => (winner != turn).then(|| Info::at_once(0, Score::Mate { plies: 0 })),
    }
}
