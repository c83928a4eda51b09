//! A round as an opponent sees it: the things that their choice of hand may depend on.

use crate::morra::rules::{HANDS, Hands, Place, Position};
use crate::morra::solver::{Mix, Solution, favourite};

/// Later rounds are not told apart by their number.
const LAST_COUNTED_ROUND: u32 = 255;

/// A round that is about to be played.
#[derive(Debug)]
pub struct Situation {
    /// 0 for the owner and 1 for the rival.
    pub role: usize,
    pub round: usize,
    /// The places of the owner's piece and the rival's.
    pub piece: usize,
    pub next_piece: usize,
    /// Their mix under best play, and its likeliest hand.
    pub equilibrium: Mix,
    pub favourite: usize,
    /// Their best reply to each hand, and to the likeliest hand of the mix that they face.
    pub replies: [usize; HANDS],
    pub reply_to_favourite: usize,
}

impl Situation {
    pub fn new(solution: &Solution, position: &Position, seat: usize) -> Self {
        let index = |seat: usize| solution.board().index(position.pieces[seat]);
        let by_sum = solution.by_sum(position, seat);
        let replies: [usize; HANDS] =
            std::array::from_fn(|faced| favourite(&by_sum[faced..faced + HANDS]));
        let equilibrium = solution.mix(position, seat);
        Self {
            role: position.role(seat),
            round: position.rounds.min(LAST_COUNTED_ROUND) as usize,
            piece: index(position.owner),
            next_piece: index(position.rival()),
            equilibrium,
            favourite: favourite(&equilibrium),
            replies,
            reply_to_favourite: replies[favourite(&solution.mix(position, position.facing(seat)))],
        }
    }

    /// Whether the rounds that predictors look back on may be of another game.
    pub fn is_opening(&self) -> bool {
        self.round < 2
    }
}

/// A round that has been played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Past {
    /// Their hand, and the one that it met.
    pub own: usize,
    pub faced: usize,
    /// Whether the owner's piece went out (0), kept its ring (1) or went in (2).
    pub progress: usize,
    /// Whether their expected score fell (0) or not (1).
    pub gained: usize,
}

impl Past {
    pub fn new(solution: &Solution, position: &Position, seat: usize, hands: Hands) -> Self {
        let (after, _) = position.after_round(solution.board(), hands.sum());
        let [from, to]: [Place; 2] = [position, &after].map(|at| at.pieces[position.owner]);
        Self {
            own: hands.of_role(position.role(seat)),
            faced: hands.of_role(1 - position.role(seat)),
            progress: usize::from(to.ring >= from.ring) + usize::from(to.ring > from.ring),
            gained: usize::from(solution.values(&after)[seat] >= solution.values(position)[seat]),
        }
    }
}
