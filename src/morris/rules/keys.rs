//! A rule set as data: one field for each key of a variant file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::board::Board;

/// A side with fewer men has lost, and a side with exactly this many may fly.
pub const FEWEST_MEN: u32 = 3;
pub const MOST_MEN: u8 = 15;
/// The same bound as the `DrawPlies` option has.
const MOST_ENDGAME_DRAW_PLIES: u32 = 10_000;

/// The rules of a [`Variant`](super::Variant). `spec/morris.md` explains each as a key of a variant file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(
    clippy::struct_excessive_bools,
    reason = "the rules are independent switches"
)]
pub struct Rules {
    /// The points and the lines.
    pub board: Arc<Board>,
    /// How many men each side starts with.
    pub men: u8,
    /// A side with three men may move to any free point.
    pub flying: bool,
    /// The first mill wins, so no mill takes a man.
    pub first_mill_wins: bool,
    /// A side with men in hand may slide instead of placing.
    pub slide_while_placing: bool,
    /// Whether a man in a mill is safe.
    pub protection: Protection,
    /// A move takes one man for each mill that it closes.
    pub double_mill_takes_two: bool,
    /// What a mill does if a placement closes it.
    pub placing_mill: PlacingMill,
    /// Who moves first once every man is placed.
    pub first_to_slide: Color,
    /// A man that has just moved into a mill may not go straight back to close another.
    pub remill_ban: bool,
    /// A mill takes nothing if its side has already used all three of its points in mills that took a man.
    pub one_time_mills: bool,
    /// A man that arrives between two enemy men on a line takes both.
    pub intervention: bool,
    /// What happens if placing ends with no free point.
    pub full_board: FullBoard,
    /// What happens to a side with no move.
    pub blocked: Blocked,
    /// The limit on plies once placing is over and a side has three men, or 0 for the usual one.
    pub endgame_draw_plies: u32,
}

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Color {
    /// The side that starts.
    White,
    /// The other side.
    Black,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::White, Self::Black];
}

impl std::ops::Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

/// Whether a man in a mill is safe. It is judged afresh before each removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Protection {
    /// It is, unless all of its side's men on the board are in mills.
    UnlessAll,
    /// It never is.
    None,
    /// It always is.
    Always,
}

/// What a mill does if a placement closes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PlacingMill {
    /// It takes a man from the board.
    Takes,
    /// It takes a man from the enemy's hand, or from the board if that hand is empty.
    TakesFromHand,
    /// It takes a man from the board, and nobody may place on that point.
    BlocksPoint,
    /// It takes nothing. When placing ends, each side takes men according to the two counts of mills.
    CountsAtEnd,
}

/// What happens if placing ends with no free point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FullBoard {
    /// The game is drawn.
    Draw,
    /// Black wins.
    WhiteLoses,
    /// White takes a man, and Black slides.
    WhiteTakes,
    /// White takes a man, Black takes one, and White slides.
    BothTake,
}

/// What happens to a side with no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blocked {
    /// It loses.
    Loses,
    /// The game is drawn.
    Draws,
    /// It passes. If neither side can move, the game is drawn.
    Passes,
}

/// Why the values of some keys are invalid, alone or together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct RulesError {
    /// The keys at fault, so that a variant file's reader can name a line.
    pub keys: [&'static str; 2],
    cause: String,
}

impl Rules {
    /// The default of each key, on this board.
    pub(super) fn on(board: Arc<Board>) -> Self {
        Self {
            board,
            men: 9,
            flying: true,
            first_mill_wins: false,
            slide_while_placing: false,
            protection: Protection::UnlessAll,
            double_mill_takes_two: false,
            placing_mill: PlacingMill::Takes,
            first_to_slide: Color::White,
            remill_ban: false,
            one_time_mills: false,
            intervention: false,
            full_board: FullBoard::Draw,
            blocked: Blocked::Loses,
            endgame_draw_plies: 0,
        }
    }

    pub(super) fn validate(&self) -> Result<(), RulesError> {
        let refuse = |keys, cause| Err(RulesError { keys, cause });
        let (men, points) = (u32::from(self.men), self.board.points().len());
        if !(FEWEST_MEN..=MOST_MEN.into()).contains(&men) {
            let cause = format!("a side has {FEWEST_MEN} to {MOST_MEN} men, not {men}");
            return refuse(["men"; 2], cause);
        }
        if 2 * men > points {
            let cause = format!("{men} men a side do not fit on a board of {points} points");
            return refuse(["men", "lines"], cause);
        }
        if self.endgame_draw_plies > MOST_ENDGAME_DRAW_PLIES {
            let cause = format!("endgame-draw-plies is at most {MOST_ENDGAME_DRAW_PLIES}");
            return refuse(["endgame-draw-plies"; 2], cause);
        }
        match self.conflict() {
            Some((keys @ [one, other], why)) => refuse(
                keys,
                format!("{one} and {other} cannot go together, as {why}"),
            ),
            None => Ok(()),
        }
    }

    /// Two keys whose values contradict each other, and the reason.
    fn conflict(&self) -> Option<([&'static str; 2], &'static str)> {
        let about_taking = [
            ("double-mill-takes-two", self.double_mill_takes_two),
            ("placing-mill", self.placing_mill != PlacingMill::Takes),
            ("remill-ban", self.remill_ban),
            ("one-time-mills", self.one_time_mills),
            ("intervention", self.intervention),
        ];
        let taking = about_taking.into_iter().find(|&(_, is_set)| is_set);
        let black_slides_first = self.first_to_slide == Color::Black;
        let needs_placing_phase = matches!(
            self.placing_mill,
            PlacingMill::BlocksPoint | PlacingMill::CountsAtEnd
        );
        let no_placing_phase = "sliding then begins before placing ends";
        Some(match taking {
            Some((key, _)) if self.first_mill_wins => (
                ["first-mill-wins", key],
                "the first mill ends the game before any man is taken",
            ),
            _ if self.slide_while_placing && black_slides_first => {
                (["slide-while-placing", "first-to-slide"], no_placing_phase)
            }
            _ if self.slide_while_placing && needs_placing_phase => {
                (["slide-while-placing", "placing-mill"], no_placing_phase)
            }
            _ if black_slides_first
                && matches!(
                    self.placing_mill,
                    PlacingMill::TakesFromHand | PlacingMill::CountsAtEnd
                ) =>
            {
                (
                    ["placing-mill", "first-to-slide"],
                    "that placing-mill decides who slides first",
                )
            }
            _ => return None,
        })
    }

    /// Whether each turn after the first slide is one step and at most one removal, depends on no
    /// earlier mill but by the re-mill ban, and is lost by a side that cannot move.
    pub(crate) fn has_ordinary_moving_phase(&self) -> bool {
        let is_special = self.double_mill_takes_two || self.one_time_mills || self.intervention;
        !is_special && self.blocked == Blocked::Loses
    }

    /// Whether a mill takes a man at once while placing, and nothing special happens when placing ends.
    pub(crate) fn has_ordinary_placing_phase(&self) -> bool {
        self.placing_mill == PlacingMill::Takes
            && self.first_to_slide == Color::White
            && (self.full_board == FullBoard::Draw || !self.can_fill_board())
    }

    /// Whether the two sides have as many men as the board has points.
    pub(crate) fn can_fill_board(&self) -> bool {
        2 * u32::from(self.men) == self.board.points().len()
    }

    /// Whether men are taken off a board that placing has filled.
    pub(crate) fn takes_on_full_board(&self) -> bool {
        matches!(self.full_board, FullBoard::WhiteTakes | FullBoard::BothTake)
    }

    /// Whether the sides place in strict turn, so that the hands follow from the side to move.
    pub(crate) fn hands_alternate(&self) -> bool {
        !self.slide_while_placing && self.placing_mill != PlacingMill::TakesFromHand
    }
}
