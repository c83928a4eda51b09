//! The general path: a state that holds any rule set, and its move generator.
//!
//! A turn is a series of atomic [`Action`]s. The mover changes only when it owes no more removals,
//! and not even then if the rules give it two turns in a row.

use super::bitboard::{Bitboard, Point};
use super::fast::Layout;
use super::keys::{Blocked, Color, FEWEST_MEN, FullBoard, PlacingMill, Protection, Rules};
use super::moves::{Action, ActionKind};
use super::outcome::{Outcome, Reason};

/// All that decides which actions are legal, now and later. Pairs hold White's, then Black's.
///
/// A field stays empty unless it can make a difference, so equal states mean a repetition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub men: [Bitboard; 2],
    pub hands: [u8; 2],
    pub turn: Color,
    /// How many men each side has yet to remove.
    pub owed: [u8; 2],
    /// After an intervention, the only men that the mover may remove.
    pub targets: Bitboard,
    /// The removals that are owed are of each side's own men.
    pub removes_own: bool,
    /// The mover owes its removals for the last placement, and the end of placing is still to come.
    pub ends_placing: bool,
    /// The points on which nobody may place.
    pub blocked: Bitboard,
    /// The slide that the re-mill ban forbids on each side's next turn.
    pub banned: [Option<Action>; 2],
    /// The points of each side's one-time mills that have already taken a man.
    pub spent: [Bitboard; 2],
}

impl State {
    /// A state with nothing owed, blocked, banned or spent.
    pub fn new(men: [Bitboard; 2], hands: [u8; 2], turn: Color) -> Self {
        Self {
            men,
            hands,
            turn,
            owed: [0; 2],
            targets: Bitboard::EMPTY,
            removes_own: false,
            ends_placing: false,
            blocked: Bitboard::EMPTY,
            banned: [None; 2],
            spent: [Bitboard::EMPTY; 2],
        }
    }

    /// The men alone, as the side to move sees them.
    #[inline(always)]
    pub fn layout(&self) -> Layout {
        let (mover, other) = self.sides();
        Layout {
            mover: self.men[mover],
            other: self.men[other],
            mover_hand: self.hands[mover],
            other_hand: self.hands[other],
        }
    }

    /// The indices of the side to move and of the other side.
    #[inline(always)]
    fn sides(&self) -> (usize, usize) {
        (self.turn as usize, !self.turn as usize)
    }

    /// A side's men, on the board and in hand together.
    #[inline(always)]
    pub fn material(&self, color: Color) -> u32 {
        self.men[color as usize].len() + u32::from(self.hands[color as usize])
    }

    #[inline(always)]
    pub fn owes_removal(&self) -> bool {
        self.owed[self.turn as usize] > 0
    }

    #[inline(always)]
    pub fn is_placing_over(&self) -> bool {
        self.hands == [0, 0]
    }

    /// Whether the turn that `mover` has begun goes on in this state.
    #[inline(always)]
    pub fn continues_turn_of(&self, mover: Color) -> bool {
        self.turn == mover && self.owes_removal()
    }

    /// A 64-bit hash of the whole state. It does the job of a Zobrist key, and is cheap enough to
    /// compute afresh. Different states can collide, though about once in 2^64 pairs.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let pair = |[low, high]: [Bitboard; 2]| u64::from(low.0) | u64::from(high.0) << 32;
        let banned = self
            .banned
            .map(|slide| u64::from(slide.map_or(0, Action::to_bits)));
        let flags =
            self.turn as u8 | u8::from(self.removes_own) << 1 | u8::from(self.ends_placing) << 2;
        let counts = [
            self.hands[0] | self.hands[1] << 4,
            self.owed[0],
            self.owed[1],
            flags,
        ];
        let rest = u64::from(u32::from_le_bytes(counts)) | banned[0] << 32 | banned[1] << 48;
        let words = [
            pair([self.blocked, self.targets]),
            pair(self.spent),
            rest,
            pair(self.men),
            0,
        ];
        words.into_iter().fold(0x243F_6A88_85A3_08D3, |key, word| {
            folded_product(key ^ word, 0x9E37_79B9_7F4A_7C15)
        })
    }

    /// Whether either side has lost by having too few men.
    #[inline(always)]
    pub fn is_short_of_men(&self) -> bool {
        Color::BOTH
            .into_iter()
            .any(|color| self.material(color) < FEWEST_MEN)
    }
}

/// The two halves of a product, xored.
#[inline(always)]
fn folded_product(one: u64, other: u64) -> u64 {
    let high = if cfg!(target_pointer_width = "32") {
        // A wide multiplication would be a call on such a processor.
        let halves = |number: u64| (number >> 32, u64::from(number as u32));
        let ((a, b), (c, d)) = (halves(one), halves(other));
        let (carry, middle) = halves(a * d + ((b * d) >> 32));
        a * c + carry + ((b * c + middle) >> 32)
    } else {
        ((u128::from(one) * u128::from(other)) >> 64) as u64
    };
    one.wrapping_mul(other) ^ high
}

/// The move generator of the general path.
impl Rules {
    /// The points that a man may be placed on or moved to.
    #[inline(always)]
    pub(crate) fn free_points(&self, state: &State) -> Bitboard {
        self.board.points() & !(state.men[0] | state.men[1] | state.blocked)
    }

    #[inline(always)]
    pub(crate) fn may_slide(&self, state: &State) -> bool {
        state.hands[state.turn as usize] == 0 || self.slide_while_placing
    }

    #[inline(always)]
    pub(crate) fn may_fly(&self, state: &State) -> bool {
        self.flying && state.material(state.turn) == FEWEST_MEN
    }

    /// The men that the mover may take, if it owes a removal.
    #[inline(always)]
    pub(crate) fn removable(&self, state: &State) -> Bitboard {
        let (mover, other) = state.sides();
        if state.removes_own {
            return state.men[mover];
        }
        let men = state.men[other];
        let unprotected = match self.protection {
            Protection::None => men,
            Protection::Always => men & !self.board.in_mills(men),
            Protection::UnlessAll => match men & !self.board.in_mills(men) {
                Bitboard::EMPTY => men,
                outside_mills => outside_mills,
            },
        };
        if state.targets.is_empty() {
            unprotected
        } else {
            unprotected & state.targets
        }
    }

    /// Calls `visit` with each point that the mover can move from, and the points that it can
    /// reach from there. The origin is `None` for placements.
    #[inline(always)]
    pub(crate) fn for_each_origin(
        &self,
        state: &State,
        mut visit: impl FnMut(Option<Point>, Bitboard),
    ) {
        let (mover, free) = (state.turn as usize, self.free_points(state));
        if state.hands[mover] > 0 {
            visit(None, free);
        }
        if self.may_slide(state) {
            let flies = self.may_fly(state);
            let banned = state.banned[mover].map(Action::kind);
            for from in state.men[mover] {
                let mut destinations = if flies {
                    free
                } else {
                    free & self.board.neighbours(from)
                };
                if let Some(ActionKind::Slide(origin, to)) = banned
                    && origin == from
                {
                    destinations &= !to.bitboard();
                }
                visit(Some(from), destinations);
            }
        }
    }

    /// Visits every legal action of a game that is not over.
    #[inline(always)]
    pub(crate) fn for_each_action(&self, state: &State, mut visit: impl FnMut(Action)) {
        if state.owes_removal() {
            return self
                .removable(state)
                .into_iter()
                .for_each(|man| visit(Action::remove(man)));
        }
        let mut reached = Bitboard::EMPTY;
        self.for_each_origin(
            state,
            #[inline(always)]
            |from, destinations| {
                reached |= destinations;
                for to in destinations {
                    visit(Action::step(from, to));
                }
            },
        );
        if reached.is_empty() {
            visit(Action::PASS);
        }
    }

    /// Whether the mover has a placement or a slide.
    #[inline(always)]
    pub(crate) fn can_move(&self, state: &State) -> bool {
        let mut reached = Bitboard::EMPTY;
        self.for_each_origin(
            state,
            #[inline(always)]
            |_, destinations| reached |= destinations,
        );
        !reached.is_empty()
    }

    /// The points where the mover's arrival might take a man. Arriving elsewhere never does,
    /// though a placement that ends placing may lead to removals too.
    #[inline(always)]
    pub(crate) fn capturing_points(&self, state: &State) -> Bitboard {
        let (mover, other) = state.sides();
        let mut points = self.board.closing_points(state.men[mover]);
        if self.intervention {
            points |= self.board.closing_points(state.men[other]);
        }
        points
    }

    /// How the game has ended, if the state says so without any count of plies or repetitions.
    #[inline(always)]
    pub(crate) fn outcome(&self, state: &State) -> Option<Outcome> {
        if state.owes_removal() {
            return None;
        }
        match self.outcome_by_men(state) {
            None if !self.can_move(state) => self.outcome_with_no_move(state),
            outcome => outcome,
        }
    }

    /// The outcome if a first mill has been closed, or if a side has too few men.
    #[inline(always)]
    pub(crate) fn outcome_by_men(&self, state: &State) -> Option<Outcome> {
        let (mover, other) = (state.turn, !state.turn);
        let has_winning_mill = |color: Color| {
            self.first_mill_wins && !self.board.in_mills(state.men[color as usize]).is_empty()
        };
        let (winner, reason) = if has_winning_mill(other) {
            (Some(other), Reason::FirstMill)
        } else if has_winning_mill(mover) {
            (Some(mover), Reason::FirstMill)
        } else if state.material(mover) < FEWEST_MEN {
            (Some(other), Reason::TooFewMen)
        } else if state.material(other) < FEWEST_MEN {
            (Some(mover), Reason::TooFewMen)
        } else {
            return None;
        };
        Some(Outcome { winner, reason })
    }

    fn outcome_with_no_move(&self, state: &State) -> Option<Outcome> {
        let other = !state.turn;
        let is_full = self.free_points(state).is_empty();
        let (winner, reason) = match (self.full_board, self.blocked) {
            (FullBoard::Draw, _) if is_full => (None, Reason::FullBoard),
            (FullBoard::WhiteLoses, _) if is_full => (Some(Color::Black), Reason::FullBoard),
            (_, Blocked::Loses) => (Some(other), Reason::NoMoves),
            (_, Blocked::Passes)
                if self.can_move(&State {
                    turn: other,
                    ..*state
                }) =>
            {
                return None;
            }
            (_, Blocked::Passes | Blocked::Draws) => (None, Reason::NoMoves),
        };
        Some(Outcome { winner, reason })
    }

    /// The state after a legal action.
    #[inline(always)]
    pub(crate) fn after(&self, state: &State, action: Action) -> State {
        let mut next = *state;
        let mover = state.turn as usize;
        match action.kind() {
            ActionKind::Place(to) => {
                next.hands[mover] -= 1;
                self.arrive(&mut next, None, to);
                next.ends_placing = next.is_placing_over();
            }
            ActionKind::Slide(from, to) => {
                next.men[mover] ^= from.bitboard();
                self.arrive(&mut next, Some(from), to);
            }
            ActionKind::Remove(man) => self.remove(&mut next, man),
            ActionKind::Pass => next.banned[mover] = None,
        }
        if next.owes_removal() && !self.removable(&next).is_empty() {
            self.normalise(&mut next);
        } else {
            self.end_turn(&mut next);
        }
        next
    }

    /// Puts the mover's man on `to`, and works out what it takes.
    #[inline(always)]
    fn arrive(&self, state: &mut State, from: Option<Point>, to: Point) {
        let (mover, other) = state.sides();
        state.men[mover] |= to.bitboard();
        if self.remill_ban {
            // `normalise` drops this again unless the man has left one mill for another.
            state.banned[mover] = from.map(|from| Action::slide(to, from));
        }
        if self.intervention
            && let Some(pair) = self.board.flanking_pair(to, state.men[other])
        {
            (state.targets, state.owed[mover]) = (pair, 2);
            return;
        }
        let (mut mills, mut points) = (0, Bitboard::EMPTY);
        for mill in self.board.mills_at(to, state.men[mover]) {
            if !mill.is_subset_of(state.spent[mover]) {
                (mills, points) = (mills + 1, points | mill);
            }
        }
        let effect = if from.is_none() {
            self.placing_mill
        } else {
            PlacingMill::Takes
        };
        if mills == 0 || self.first_mill_wins || effect == PlacingMill::CountsAtEnd {
            return;
        }
        let due: u8 = if self.double_mill_takes_two { mills } else { 1 };
        let from_hand = if effect == PlacingMill::TakesFromHand {
            due.min(state.hands[other])
        } else {
            0
        };
        state.hands[other] -= from_hand;
        if from_hand == 0 || !state.is_short_of_men() {
            state.owed[mover] = due - from_hand;
        }
        if self.one_time_mills && (from_hand > 0 || !self.removable(state).is_empty()) {
            state.spent[mover] |= points;
        }
    }

    #[inline(always)]
    fn remove(&self, state: &mut State, man: Point) {
        state.men = state.men.map(|men| men & !man.bitboard());
        state.targets &= !man.bitboard();
        state.owed[state.turn as usize] -= 1;
        if self.placing_mill == PlacingMill::BlocksPoint {
            state.blocked |= man.bitboard();
        }
        if state.is_short_of_men() {
            (state.owed, state.ends_placing) = ([0; 2], false);
        }
    }

    /// Passes the turn on, dropping any removal of the mover's for which no man may be taken.
    #[inline(always)]
    fn end_turn(&self, state: &mut State) {
        state.owed[state.turn as usize] = 0;
        state.targets = Bitboard::EMPTY;
        state.turn = !state.turn;
        if state.ends_placing {
            self.end_placing(state);
        }
        if state.owed != [0; 2] {
            self.drop_impossible_removals(state);
        }
        self.normalise(state);
    }

    /// Sets up what follows the last placement. It also serves a position that is set up at that moment.
    pub(crate) fn end_placing(&self, state: &mut State) {
        (state.ends_placing, state.blocked) = (false, Bitboard::EMPTY);
        if state.is_short_of_men()
            || self.first_mill_wins
                && self
                    .outcome(state)
                    .is_some_and(|end| end.reason == Reason::FirstMill)
        {
            return;
        }
        if self.first_to_slide == Color::Black {
            state.turn = Color::Black;
        }
        if self.placing_mill == PlacingMill::CountsAtEnd {
            let count = |men| {
                self.board
                    .mills()
                    .iter()
                    .filter(|mill| mill.is_subset_of(men))
                    .count() as u8
            };
            let [white, black] = state.men.map(count);
            let each = white.min(black).max(1);
            state.owed = [
                each + u8::from(white > black),
                each + u8::from(black > white),
            ];
            (state.turn, state.removes_own) = (Color::White, [white, black] == [0, 0]);
        } else {
            self.open_full_board(state);
        }
    }

    /// Makes the sides owe removals on a full board, where the rules say so.
    pub(crate) fn open_full_board(&self, state: &mut State) {
        let owed = match self.full_board {
            FullBoard::Draw | FullBoard::WhiteLoses => return,
            FullBoard::WhiteTakes => [1, 0],
            FullBoard::BothTake => [1, 1],
        };
        if self.free_points(state).is_empty() {
            (state.turn, state.owed) = (Color::White, owed);
        }
    }

    /// Skips any turn that consists only of removals, if no man may be taken in it.
    pub(crate) fn drop_impossible_removals(&self, state: &mut State) {
        while state.owes_removal() && self.removable(state).is_empty() {
            state.owed[state.turn as usize] = 0;
            state.turn = !state.turn;
        }
    }

    /// Empties the fields that can no longer make a difference.
    #[inline(always)]
    pub(crate) fn normalise(&self, state: &mut State) {
        if state.is_placing_over() {
            state.blocked = Bitboard::EMPTY;
        }
        state.ends_placing &=
            self.first_to_slide == Color::Black || self.placing_mill == PlacingMill::CountsAtEnd;
        state.removes_own &= state.owed != [0; 2];
        if self.remill_ban {
            for color in Color::BOTH {
                if state.banned[color as usize]
                    .is_some_and(|slide| !self.is_ban_in_force(state, color, slide))
                {
                    state.banned[color as usize] = None;
                }
            }
        }
    }

    /// Whether a slide would take one of `color`'s men out of one mill and into another.
    #[inline(always)]
    fn is_ban_in_force(&self, state: &State, color: Color, slide: Action) -> bool {
        let ActionKind::Slide(from, to) = slide.kind() else {
            return false;
        };
        let men = state.men[color as usize];
        let is_in_mill = |point, men| self.board.mills_at(point, men).next().is_some();
        // An enemy man on the way back makes the slide impossible, unless that man is still to be taken.
        let is_due = state.turn == color && !state.owes_removal();
        let is_barred = men.contains(to) || is_due && state.men[!color as usize].contains(to);
        is_in_mill(from, men) && !is_barred && is_in_mill(to, men ^ from.bitboard() | to.bitboard())
    }
}
