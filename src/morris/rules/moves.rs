//! Moves, the actions that they are made of, and why one can be illegal.

use std::num::NonZeroU16;

use super::bitboard::Point;
use super::keys::{Color, MOST_MEN};

/// A game is over once a side is down to two men, so no turn takes more than this.
const MAX_REMOVALS: usize = MOST_MEN as usize - 2;

/// A turn: a placement or a slide with its removals, removals alone, or a pass.
///
/// A move is read and written with [`Position::parse_move`](super::Position::parse_move) and
/// [`Position::format_move`](super::Position::format_move), as the names of points depend on the board.
///
/// ```
/// use moriarty::morris::{Move, Position};
///
/// let position: Position = "nine BB./.../.../....../.../.../WW. w 7 7".parse()?;
/// let point = |name| position.variant().board().point(name).unwrap();
/// let mill = Move::place(point("g1")).taking(point("d7"));
/// assert!(position.legal_moves().contains(&mill));
/// assert_eq!(position.format_move(mill), "g1xd7");
/// # Ok::<(), moriarty::morris::PositionError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    from: Option<Point>,
    to: Option<Point>,
    removal_count: u8,
    removals: [Point; MAX_REMOVALS],
}

impl Move {
    /// The move of a blocked side, where the rules let it pass. [`Self::taking`] makes it a turn of
    /// removals alone.
    pub const PASS: Self = Self {
        from: None,
        to: None,
        removal_count: 0,
        removals: [Point(0); MAX_REMOVALS],
    };

    /// Places a man from the hand.
    #[must_use]
    pub const fn place(to: Point) -> Self {
        Self {
            to: Some(to),
            ..Self::PASS
        }
    }

    /// Slides a man, or flies it.
    #[must_use]
    pub const fn slide(from: Point, to: Point) -> Self {
        Self {
            from: Some(from),
            ..Self::place(to)
        }
    }

    /// Removes a man, when a removal is owed.
    #[must_use]
    pub const fn remove(man: Point) -> Self {
        Self::PASS.taking(man)
    }

    /// This move, and then one more removal.
    ///
    /// # Panics
    ///
    /// If it already has 13 removals, which is the most that any legal move has.
    #[must_use]
    pub const fn taking(mut self, man: Point) -> Self {
        self.removals[self.removal_count as usize] = man;
        self.removal_count += 1;
        self
    }

    /// The point that a man leaves.
    #[must_use]
    pub const fn from(self) -> Option<Point> {
        self.from
    }

    /// The point that a man is placed on or moves to.
    #[must_use]
    pub const fn to(self) -> Option<Point> {
        self.to
    }

    /// The men that it removes from the board, in order.
    #[inline]
    #[must_use]
    pub fn removals(&self) -> &[Point] {
        &self.removals[..self.removal_count.into()]
    }

    /// Whether it places a man from the hand.
    #[must_use]
    pub const fn is_placement(self) -> bool {
        self.from.is_none() && self.to.is_some()
    }

    /// Whether it removes a man from the board.
    #[must_use]
    pub const fn is_capture(self) -> bool {
        self.removal_count > 0
    }

    /// Whether it places or removes a man, which restarts the count of plies towards a draw.
    #[must_use]
    pub const fn is_zeroing(self) -> bool {
        self.is_placement() || self.is_capture()
    }

    /// This move with one more removal, unless that makes more than any legal move has.
    pub(crate) fn try_taking(self, man: Point) -> Option<Self> {
        (self.removals().len() < MAX_REMOVALS).then(|| self.taking(man))
    }

    /// This move, followed by `action`, which must be a removal unless this move is still empty.
    pub(crate) fn then(self, action: Action) -> Self {
        match action.kind() {
            ActionKind::Remove(man) => self.taking(man),
            _ => action.into(),
        }
    }

    /// Its actions, in order.
    pub(crate) fn actions(self) -> impl Iterator<Item = Action> {
        let first = match (self.from, self.to) {
            (Some(from), Some(to)) => Some(Action::slide(from, to)),
            (None, Some(to)) => Some(Action::place(to)),
            _ => (!self.is_capture()).then_some(Action::PASS),
        };
        let removals = self.removals.into_iter().take(self.removal_count.into());
        first.into_iter().chain(removals.map(Action::remove))
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list()
            .entries(self.actions().map(Action::kind))
            .finish()
    }
}

impl From<Action> for Move {
    fn from(action: Action) -> Self {
        match action.kind() {
            ActionKind::Place(to) => Self::place(to),
            ActionKind::Slide(from, to) => Self::slide(from, to),
            ActionKind::Remove(man) => Self::remove(man),
            ActionKind::Pass => Self::PASS,
        }
    }
}

/// One atomic step of a turn, packed into 13 bits: two points of five bits each, and a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action(NonZeroU16);

/// An [`Action`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    Place(Point),
    /// From one point to another, by sliding or by flying.
    Slide(Point, Point),
    Remove(Point),
    Pass,
}

impl Action {
    const PLACE: u16 = 1 << 10;
    const SLIDE: u16 = 2 << 10;
    const REMOVE: u16 = 3 << 10;
    pub const PASS: Self = Self::new(4 << 10, Point(0), Point(0));

    #[inline(always)]
    const fn new(kind: u16, from: Point, to: Point) -> Self {
        Self(NonZeroU16::new(kind | (from.0 as u16) << 5 | to.0 as u16).unwrap())
    }

    #[inline(always)]
    pub const fn place(to: Point) -> Self {
        Self::new(Self::PLACE, Point(0), to)
    }

    #[inline(always)]
    pub const fn slide(from: Point, to: Point) -> Self {
        Self::new(Self::SLIDE, from, to)
    }

    /// A slide, or a placement if the man comes from nowhere.
    #[inline(always)]
    pub const fn step(from: Option<Point>, to: Point) -> Self {
        match from {
            Some(from) => Self::slide(from, to),
            None => Self::place(to),
        }
    }

    #[inline(always)]
    pub const fn remove(man: Point) -> Self {
        Self::new(Self::REMOVE, Point(0), man)
    }

    #[inline(always)]
    pub const fn kind(self) -> ActionKind {
        let bits = self.0.get();
        let (from, to) = (Point((bits >> 5 & 31) as u8), Point((bits & 31) as u8));
        match bits & !1023 {
            Self::PLACE => ActionKind::Place(to),
            Self::SLIDE => ActionKind::Slide(from, to),
            Self::REMOVE => ActionKind::Remove(to),
            _ => ActionKind::Pass,
        }
    }

    /// Whether it places or removes a man, which restarts the count of plies towards a draw.
    #[inline(always)]
    pub const fn is_zeroing(self) -> bool {
        matches!(self.kind(), ActionKind::Place(_) | ActionKind::Remove(_))
    }

    /// The action as a number that is never 0.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }
}

/// A move that cannot be read or is not legal. Its message names the move and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("illegal move '{token}': {cause}")]
pub struct MoveError {
    /// The move as text that is safe to print.
    pub(crate) token: String,
    pub(crate) cause: MoveErrorKind,
}

/// Why a move was refused. Points are held by their names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveErrorKind {
    #[error("expected a move such as d2, d2-d3 or d2-d3xg7")]
    Unreadable,
    #[error("this board has no point {0}")]
    NoSuchPoint(String),
    #[error("the game is over")]
    GameOver,
    #[error("a capture is owed first")]
    RemovalOwed,
    #[error("no capture is owed")]
    NoRemovalOwed,
    #[error("it closes a mill, so a whole turn also names the man to take")]
    MillWithoutRemoval,
    #[error("a whole turn names every man that it takes")]
    TooFewRemovals,
    #[error("it names more men than this turn takes")]
    TooManyRemovals,
    #[error("{0} has no men in hand")]
    EmptyHand(Color),
    #[error("{0} must place a man")]
    MustPlace(Color),
    #[error("{0} has no man on {1}")]
    NoMan(Color, String),
    #[error("{0} is occupied")]
    Occupied(String),
    #[error("{0} is blocked until placing ends")]
    BlockedPoint(String),
    #[error("{0} is not next to {1}")]
    NotAdjacent(String, String),
    #[error("a man that has just closed a mill may not go straight back to close another")]
    RemillBan,
    #[error("only a side with no move may pass, and only in a variant that allows it")]
    MayNotPass,
    #[error("it closes no mill, so it takes nothing")]
    NoMill,
    #[error("the first mill wins, so no man is ever taken")]
    FirstMillWins,
    #[error("that mill has already been paid for, so it takes nothing")]
    SpentMill,
    #[error("a mill closed by a placement takes a man from the hand, with no x")]
    TakesFromHand,
    #[error("a mill closed by a placement takes nothing until placing ends")]
    CountsAtEnd,
    #[error("{0} is not one of the two men that the move came between")]
    NotFlanking(String),
    #[error("{0} is in a mill, and other men are not")]
    Protected(String),
    #[error("{0} is in a mill, and so is safe")]
    AlwaysProtected(String),
}
