//! A position: a layout with its colours, its clocks and any capture that is still owed.

use super::color::Color;
use super::generator::{Reason, Verdict};
use super::illegal::Illegal;
use super::layout::Layout;
use super::moves::{Move, MoveList};
use super::points::{Point, Points, each};
use super::variant::Variant;

/// All that the notation records of a game in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(in crate::morris) variant: Variant,
    pub(in crate::morris) layout: Layout,
    pub(in crate::morris) turn: Color,
    /// The mover has closed a mill and has yet to say which man it takes.
    pub(in crate::morris) owes_capture: bool,
    /// Plies since a placement or a capture.
    pub(in crate::morris) clock: u32,
    pub(in crate::morris) move_number: u32,
}

impl Position {
    pub fn start(variant: Variant) -> Self {
        Self {
            variant,
            layout: Layout {
                mover_hand: variant.men(),
                other_hand: variant.men(),
                ..Layout::default()
            },
            turn: Color::White,
            owes_capture: false,
            clock: 0,
            move_number: 1,
        }
    }

    /// A position with this layout and no plies used. White moves unless the hands say otherwise.
    pub(in crate::morris) fn of_layout(variant: Variant, layout: Layout) -> Self {
        let turn = if layout.mover_hand > layout.other_hand {
            Color::Black
        } else {
            Color::White
        };
        Self {
            layout,
            turn,
            ..Self::start(variant)
        }
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn owes_capture(&self) -> bool {
        self.owes_capture
    }

    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    #[must_use]
    pub fn with_no_plies_used(self) -> Self {
        Self { clock: 0, ..self }
    }

    /// A number that is the same for just those positions that differ by symmetry, colours or clocks.
    pub fn class(&self) -> u64 {
        let board = self.variant.board;
        let images =
            (0..board.symmetries()).map(|symmetry| board.layout_image(symmetry, self.layout).key());
        images.min().unwrap_or_default()
    }

    /// A side's men on the board.
    pub fn men(&self, color: Color) -> Points {
        self.seen_by(color).mover
    }

    /// How many men a side has yet to place.
    pub fn hand(&self, color: Color) -> u8 {
        self.seen_by(color).mover_hand
    }

    pub fn man_on(&self, point: Point) -> Option<Color> {
        [Color::White, Color::Black]
            .into_iter()
            .find(|&color| self.men(color) & point.bit() != 0)
    }

    fn seen_by(&self, color: Color) -> Layout {
        if color == self.turn {
            self.layout
        } else {
            self.layout.swapped()
        }
    }

    /// How the game has ended for the side to move, leaving the two draw rules aside.
    pub(in crate::morris) fn ending(&self) -> Option<(Verdict, Reason)> {
        if self.owes_capture {
            None
        } else {
            self.variant.ending(self.layout)
        }
    }

    /// Whole turns, or the captures that would finish this one. The draw rules play no part.
    pub fn legal_moves(&self) -> MoveList {
        if self.owes_capture {
            each(self.variant.victims(self.layout.other))
                .map(Move::capture)
                .collect()
        } else if self.ending().is_some() {
            MoveList::new()
        } else {
            self.variant.moves(self.layout)
        }
    }

    /// Accepts a legal move, or the first half of one whose capture is to follow.
    pub fn check(&self, played: Move) -> Result<(), Illegal> {
        if self.ending().is_some() {
            return Err(Illegal::GameOver);
        }
        match (played.to(), self.owes_capture) {
            (Some(_), true) => return Err(Illegal::CaptureOwed),
            (None, false) => return Err(Illegal::NoCaptureOwed),
            (Some(to), false) => self.check_step(played.from(), to)?,
            (None, true) => {}
        }
        let Some(victim) = played.taken() else {
            return Ok(());
        };
        let name = || self.variant.board.name(victim);
        if self.variant.first_mill_wins {
            Err(Illegal::NoCaptures)
        } else if !self.owes_capture && !self.closes_mill(played) {
            Err(Illegal::NoMill)
        } else if self.layout.other & victim.bit() == 0 {
            Err(Illegal::NoMan(!self.turn, name()))
        } else if self.variant.victims(self.layout.other) & victim.bit() == 0 {
            Err(Illegal::Protected(name()))
        } else {
            Ok(())
        }
    }

    fn check_step(&self, from: Option<Point>, to: Point) -> Result<(), Illegal> {
        let (variant, layout, board) = (self.variant, self.layout, self.variant.board);
        match from {
            None if layout.mover_hand == 0 => Err(Illegal::EmptyHand(self.turn)),
            Some(_) if !variant.may_slide(layout) => Err(Illegal::MustPlace(self.turn)),
            Some(from) if layout.mover & from.bit() == 0 => {
                Err(Illegal::NoMan(self.turn, board.name(from)))
            }
            _ if variant.free_points(layout) & to.bit() == 0 => {
                Err(Illegal::Occupied(board.name(to)))
            }
            Some(from) if !variant.may_fly(layout) && board.neighbours(from) & to.bit() == 0 => {
                Err(Illegal::NotAdjacent(board.name(from), board.name(to)))
            }
            _ => Ok(()),
        }
    }

    fn closes_mill(&self, played: Move) -> bool {
        let mills = self
            .variant
            .board
            .in_mills(self.layout.mover ^ played.changed_points());
        played.to().is_some_and(|to| mills & to.bit() != 0)
    }

    /// The position after a move that [`Self::check`] accepts.
    #[must_use]
    pub fn after(&self, played: Move) -> Self {
        let layout = self.layout.after(played);
        let clock = |plies| {
            if played.is_irreversible() {
                0
            } else {
                self.clock.saturating_add(plies)
            }
        };
        let may_take = self.closes_mill(played) && self.variant.victims(self.layout.other) != 0;
        if may_take && played.taken().is_none() {
            return Self {
                layout: layout.swapped(),
                owes_capture: true,
                clock: clock(0),
                ..*self
            };
        }
        Self {
            variant: self.variant,
            layout,
            turn: !self.turn,
            owes_capture: false,
            clock: clock(1),
            move_number: self
                .move_number
                .saturating_add(u32::from(self.turn == Color::Black)),
        }
    }
}
