//! A position as some text describes it, the checks that it is possible, and why one is refused.

use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::value;
use nom::{IResult, Parser};

use crate::morris::rules::{
    Action, ActionKind, Bitboard, Color, FullBoard, PlacingMill, Position, Reason, Rules, State,
    Variant, VariantError,
};
use crate::text::echo;
use crate::text::words::whole;

/// Text that is no position, or that describes an impossible one. Its message names the field and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct PositionError(Box<PositionErrorKind>);

/// Why a position was refused. Tokens are held ready to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum PositionErrorKind {
    #[error(transparent)]
    Variant(VariantError),
    #[error("the position ends before {0}")]
    Missing(&'static str),
    #[error("bad position field '{token}': expected {expected}")]
    Field {
        token: String,
        expected: &'static str,
    },
    #[error("unexpected '{0}' after the position")]
    Extra(String),
    #[error("bad board '{token}': {variant} has {expected} ranks, not {found}")]
    Ranks {
        token: String,
        variant: Variant,
        expected: usize,
        found: usize,
    },
    #[error("bad board '{token}': rank {rank} of {variant} has {expected} points, not {found}")]
    RankLength {
        token: String,
        variant: Variant,
        rank: u8,
        expected: usize,
        found: usize,
    },
    #[error("impossible position: {color} has {men} men, and {variant} allows {}", variant.rules().men)]
    TooManyMen {
        color: Color,
        men: u32,
        variant: Variant,
    },
    #[error("impossible position: hands of {white} and {black} do not fit {turn} to move")]
    Hands { white: u32, black: u32, turn: Color },
    #[error("impossible position: {0} owes a capture, but no man can be taken")]
    NothingToTake(Color),
    #[error("impossible position: {0}")]
    Impossible(&'static str),
}

impl From<PositionErrorKind> for PositionError {
    fn from(kind: PositionErrorKind) -> Self {
        Self(Box::new(kind))
    }
}

impl PositionError {
    pub(super) fn field(token: &str, expected: &'static str) -> Self {
        let token = echo(token);
        PositionErrorKind::Field { token, expected }.into()
    }

    pub(super) fn missing(what: &'static str) -> Self {
        PositionErrorKind::Missing(what).into()
    }

    pub(super) fn extra(token: &str) -> Self {
        PositionErrorKind::Extra(echo(token)).into()
    }
}

/// Reads one whole field of a position, or says what was expected there.
pub(super) fn field<'a, P>(
    token: &'a str,
    parser: P,
    expected: &'static str,
) -> Result<P::Output, PositionError>
where
    P: Parser<&'a str, Error = nom::error::Error<&'a str>>,
{
    whole(token, parser).ok_or_else(|| PositionError::field(token, expected))
}

pub(super) fn color(input: &str) -> IResult<&str, Color> {
    alt((
        value(Color::White, one_of("wW")),
        value(Color::Black, one_of("bB")),
    ))
    .parse(input)
}

/// The letter that stands for what a point holds.
pub(super) fn symbol(man: Option<Color>) -> char {
    match man {
        Some(Color::White) => 'W',
        Some(Color::Black) => 'B',
        None => '.',
    }
}

/// A position that is not yet known to be possible. Pairs hold White's, then Black's.
#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub variant: Variant,
    /// Its sets of men lie on the board and do not overlap. Its hands are taken from `hands`.
    pub state: State,
    pub hands: [u32; 2],
    pub clock: u32,
    pub move_number: u32,
}

impl Setup {
    /// The usual fields, with nothing owed and both clocks at their start.
    pub fn new(variant: Variant, men: [Bitboard; 2], hands: [u32; 2], turn: Color) -> Self {
        let state = State::new(men, [0; 2], turn);
        Self {
            variant,
            state,
            hands,
            clock: 0,
            move_number: 1,
        }
    }

    /// If `owes_capture`, the side to move must remove one man first.
    pub fn owing(mut self, owes_capture: bool) -> Self {
        self.state.owed[self.state.turn as usize] = owes_capture.into();
        self
    }

    pub fn validate(self) -> Result<Position, PositionError> {
        let Self {
            variant,
            mut state,
            hands: hands @ [white, black],
            clock,
            move_number,
        } = self;
        let (rules, turn) = (variant.rules(), state.turn);
        for color in Color::BOTH {
            let men = state.men[color as usize]
                .len()
                .saturating_add(hands[color as usize]);
            if men > rules.men.into() {
                return Err(PositionErrorKind::TooManyMen {
                    color,
                    men,
                    variant,
                }
                .into());
            }
        }
        state.hands = [white as u8, black as u8];
        // A side that owes a capture has already placed its man.
        let white_is_ahead = (turn == Color::Black) != state.owes_removal();
        if rules.hands_alternate()
            && !state.is_placing_over()
            && black != white + u32::from(white_is_ahead)
        {
            return Err(PositionErrorKind::Hands { white, black, turn }.into());
        }
        if state.owes_removal()
            && (rules.removable(&state).is_empty()
                || rules.first_mill_wins && !is_full(rules, &state))
        {
            return Err(PositionErrorKind::NothingToTake(turn).into());
        }
        if let Some(cause) = why_removals_are_impossible(rules, &state)
            .or_else(|| why_history_is_impossible(rules, &state))
        {
            return Err(PositionErrorKind::Impossible(cause).into());
        }
        // A full board can only be the moment at which placing ends, so its removals are owed.
        if state.is_placing_over()
            && !state.owes_removal()
            && rules
                .outcome(&state)
                .is_none_or(|end| end.reason == Reason::NoMoves)
        {
            rules.open_full_board(&mut state);
            rules.drop_impossible_removals(&mut state);
        }
        rules.normalise(&mut state);
        Ok(Position {
            variant,
            state,
            clock,
            move_number: move_number.max(1),
        })
    }
}

impl Position {
    /// The position with these men, which must lie on the board and not overlap. Its move number is
    /// the least that fits the hands and the `clock`.
    pub(crate) fn from_men(
        variant: Variant,
        men: [Bitboard; 2],
        hands: [u8; 2],
        turn: Color,
        clock: u32,
    ) -> Result<Self, PositionError> {
        let placed = variant.rules().men.saturating_sub(hands[1]);
        Setup {
            clock,
            move_number: u32::from(placed) + 1 + clock.div_ceil(2),
            ..Setup::new(variant, men, hands.map(u32::from), turn)
        }
        .validate()
    }
}

/// Whether the removals could be those that open a full board, of which one may have been made.
fn is_full(rules: &Rules, state: &State) -> bool {
    rules.takes_on_full_board() && rules.free_points(state).len() <= 1
}

/// Why the rules could never owe these removals.
fn why_removals_are_impossible(rules: &Rules, state: &State) -> Option<&'static str> {
    let (own, others) = (
        state.owed[state.turn as usize],
        state.owed[!state.turn as usize],
    );
    let counts = rules.placing_mill == PlacingMill::CountsAtEnd && state.is_placing_over();
    let takes_several = counts || rules.double_mill_takes_two || !state.targets.is_empty();
    let black_may_wait = state.turn == Color::White
        && own > 0
        && state.is_placing_over()
        && (counts || rules.full_board == FullBoard::BothTake && others == 1);
    Some(
        if own > 1 && !takes_several || others > 0 && !black_may_wait {
            "these rules never owe those removals"
        } else if !state.targets.is_empty()
            && (!rules.intervention
                || state.targets.len() != u32::from(own)
                || own > 2
                || !state.targets.is_subset_of(state.men[!state.turn as usize]))
        {
            "the targets must be the enemy men that an intervention has yet to take"
        } else if state.removes_own
            && (!counts || own != 1 || others > 1 || !state.targets.is_empty())
        {
            "a side removes one of its own men only when mills are counted"
        } else if state.ends_placing
            && (own == 0 || others > 0 || state.removes_own || !state.is_placing_over())
        {
            "placing ends only with empty hands, after the removals for the last placement"
        } else {
            return None;
        },
    )
}

/// Why no game under these rules could leave these blocked points, bans and spent mills.
fn why_history_is_impossible(rules: &Rules, state: &State) -> Option<&'static str> {
    let men = state.material(Color::White) + state.material(Color::Black);
    let is_own_slide = |color: Color| match state.banned[color as usize].map(Action::kind) {
        Some(ActionKind::Slide(from, to)) => {
            rules.remill_ban && from != to && state.men[color as usize].contains(from)
        }
        other => other.is_none(),
    };
    Some(
        if !state.blocked.is_empty() && rules.placing_mill != PlacingMill::BlocksPoint {
            "these rules block no points"
        } else if state.blocked.intersects(state.men[0] | state.men[1])
            || men + state.blocked.len() > 2 * u32::from(rules.men)
        {
            "each blocked point must be empty, and stand for a man that was taken"
        } else if !Color::BOTH.into_iter().all(is_own_slide) {
            "a banned slide needs the re-mill ban, and a man to make it"
        } else if state.spent != [Bitboard::EMPTY; 2] && !rules.one_time_mills {
            "these rules have no one-time mills"
        } else {
            return None;
        },
    )
}
