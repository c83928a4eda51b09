//! Puzzles: positions in which one move wins, and calculation alone can find it.
//!
//! The tables show that no other move wins. A search shows that this one forces a capture or a won
//! end, and that no other move forces either as soon.

use super::SampledPosition;
use super::prober::Prober;
use crate::morris::{Color, Dtz, Move, Position, Wdl};

/// A shorter line would be the capture or the last move itself, with nothing to calculate.
const MIN_PLIES: u32 = 2;
const MAX_PLIES: u32 = 9;
/// A position that takes more nodes than this is passed over.
const MAX_NODES: u32 = 20_000;

/// The position with its values and its solution, if it is a puzzle.
pub fn find(prober: &Prober, position: Position) -> Option<SampledPosition> {
    // No puzzle starts with a capture on offer, as that would be quicker than any forcing line.
    // Testing this first saves most probes, which are far slower.
    if position.legal_moves().into_iter().any(Move::is_capture) {
        return None;
    }
    let Some(Dtz::Win(dtz @ ..=MAX_PLIES)) = prober.value(&position) else {
        return None;
    };
    let mut sampled = prober.sample(position)?;
    // A cursed win would be a second solution for whoever plays without the ply limit.
    let mut values = sampled.values.iter();
    let &(key, _) = values.find(|(_, value)| value.wdl() > Wdl::Draw)?;
    if sampled.values.len() == 1 || values.any(|(_, value)| value.wdl() > Wdl::Draw) {
        return None;
    }
    let start = &sampled.position;
    let mut search = ForcingSearch {
        prober,
        winner: start.turn(),
        nodes: 0,
    };
    // Once placing is over, only a capture or the end can be what the distance counts to.
    let is_placing = Color::BOTH.into_iter().any(|color| start.hand(color) > 0);
    let most = if is_placing { MAX_PLIES } else { dtz };
    let plies = search.least_plies(start, key, most)?;
    let mut others = sampled.values.iter().filter(|&&(other, _)| other != key);
    if plies < MIN_PLIES || others.any(|&(other, _)| search.forces(start, other, plies, Goal::Any))
    {
        return None;
    }
    sampled.solution = Some(search.line(start, key, plies)?);
    Some(sampled)
}

/// Which of the winner's captures end a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Any,
    /// Only those after which the tables still show a win.
    Winning,
}

/// A depth-limited search of the AND/OR tree. A capture by the defender refutes a line.
struct ForcingSearch<'a, 'tables> {
    prober: &'a Prober<'tables>,
    winner: Color,
    nodes: u32,
}

impl ForcingSearch<'_, '_> {
    /// Whether `played` reaches the goal against every defence, within `plies` that include itself.
    /// The answer means nothing once the nodes have run out.
    fn forces(&mut self, position: &Position, played: Move, plies: u32, goal: Goal) -> bool {
        self.nodes += 1;
        if self.nodes > MAX_NODES || played.is_capture() && position.turn() != self.winner {
            return false;
        }
        let after = position.after(played);
        if let Some(outcome) = after.outcome() {
            return outcome.winner == Some(self.winner);
        }
        if played.is_capture() {
            return goal == Goal::Any || self.is_won(&after);
        }
        if plies == 1 {
            return false;
        }
        let mut moves = after.legal_moves().into_iter();
        if after.turn() == self.winner {
            moves.any(|next| self.forces(&after, next, plies - 1, goal))
        } else {
            moves.all(|next| self.forces(&after, next, plies - 1, goal))
        }
    }

    fn is_won(&self, position: &Position) -> bool {
        let wanted = if position.turn() == self.winner {
            Wdl::Win
        } else {
            Wdl::Loss
        };
        self.prober.value(position).map(Dtz::wdl) == Some(wanted)
    }

    /// The fewest plies, up to `most`, in which `played` forces a winning capture or a won end.
    fn least_plies(&mut self, position: &Position, played: Move, most: u32) -> Option<u32> {
        (1..=most).find(|&plies| self.forces(position, played, plies, Goal::Winning))
    }

    /// The quickest win against the longest defence, which takes `plies`. There is none if the nodes
    /// have run out.
    fn line(&mut self, start: &Position, key: Move, plies: u32) -> Option<Vec<Move>> {
        let (mut line, mut position) = (vec![key], start.after(key));
        for left in (1..plies).rev() {
            let mut moves = position.legal_moves().into_iter();
            let next = if position.turn() == self.winner {
                moves.find(|&next| self.forces(&position, next, left, Goal::Winning))
            } else {
                moves.find(|&next| {
                    left == 1 || !self.forces(&position, next, left - 1, Goal::Winning)
                })
            }?;
            line.push(next);
            position = position.after(next);
        }
        (self.nodes <= MAX_NODES).then_some(line)
    }
}
