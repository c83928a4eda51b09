//! Mutants: the rules of a Morris variant with one thing changed, as a faulty engine might have them.

use super::topic::Topic;
use crate::any;
use crate::morris::{
    Bitboard, Blocked, Color, FEWEST_MEN, FullBoard, Game, Move, MoveErrorKind, PlacingMill, Point,
    Position, Protection, Rules, Variant,
};

/// A turn of many removals can be played in millions of orders. Such a position is not used.
const MAX_MOVES: usize = 400;

pub struct Mutant {
    pub topic: Topic,
    /// The change, in words that follow "as if".
    pub as_if: String,
    change: Change,
}

enum Change {
    /// One key has another value.
    Key(Variant),
    /// No man slides from the first point to the second.
    NoSlide(Point, Point),
    /// This line is no mill.
    NoMill(Bitboard),
}

/// A key's topic, a function that gives the key one of its values, and that value in words.
type KeyValue = (Topic, fn(&mut Rules), &'static str);

/// Flying comes first, since an engine that cannot fly may refuse the moves of other tests.
#[rustfmt::skip]
const KEY_VALUES: [KeyValue; 31] = [
    (Topic::Flying, |rules| rules.flying = false, "no side could fly"),
    (Topic::Flying, |rules| rules.flying = true, "a side with three men could fly"),
    (Topic::Lines, add_diagonals, "the board had diagonals"),
    (Topic::Protection, |rules| rules.protection = Protection::None, "a man in a mill had no protection"),
    (Topic::Protection, |rules| rules.protection = Protection::Always, "a man in a mill could never be taken"),
    (Topic::Protection, |rules| rules.protection = Protection::UnlessAll, "a man in a mill were safe unless all are in mills"),
    (Topic::FirstMillWins, |rules| rules.first_mill_wins = false, "a mill took a man, and did not win"),
    (Topic::FirstMillWins, |rules| rules.first_mill_wins = true, "the first mill won"),
    (Topic::SlideWhilePlacing, |rules| rules.slide_while_placing = false, "no man could slide before all are placed"),
    (Topic::SlideWhilePlacing, |rules| rules.slide_while_placing = true, "a side with men in hand could slide"),
    (Topic::DoubleMill, |rules| rules.double_mill_takes_two = false, "a double mill took one man"),
    (Topic::DoubleMill, |rules| rules.double_mill_takes_two = true, "a double mill took two men"),
    (Topic::PlacingMill, |rules| rules.placing_mill = PlacingMill::Takes, "a mill while placing just took a man from the board"),
    (Topic::PlacingMill, |rules| rules.placing_mill = PlacingMill::CountsAtEnd, "a mill took nothing until placing ends"),
    (Topic::PlacingMill, |rules| rules.placing_mill = PlacingMill::TakesFromHand, "a mill while placing took a man from the hand"),
    (Topic::PlacingMill, |rules| rules.placing_mill = PlacingMill::BlocksPoint, "a mill while placing blocked the point that it takes from"),
    (Topic::FirstToSlide, |rules| rules.first_to_slide = Color::White, "White slid first"),
    (Topic::FirstToSlide, |rules| rules.first_to_slide = Color::Black, "Black slid first"),
    (Topic::RemillBan, |rules| rules.remill_ban = false, "a man could go straight back from one mill to another"),
    (Topic::RemillBan, |rules| rules.remill_ban = true, "a man could not go straight back from one mill to another"),
    (Topic::OneTimeMills, |rules| rules.one_time_mills = false, "a mill took a man each time that it closes"),
    (Topic::OneTimeMills, |rules| rules.one_time_mills = true, "each mill took a man only once"),
    (Topic::Intervention, |rules| rules.intervention = false, "a man between two enemy men took nothing"),
    (Topic::Intervention, |rules| rules.intervention = true, "a man between two enemy men took both"),
    (Topic::FullBoard, |rules| rules.full_board = FullBoard::Draw, "a full board were a draw"),
    (Topic::FullBoard, |rules| rules.full_board = FullBoard::WhiteLoses, "White lost on a full board"),
    (Topic::FullBoard, |rules| rules.full_board = FullBoard::WhiteTakes, "only White took a man from a full board"),
    (Topic::FullBoard, |rules| rules.full_board = FullBoard::BothTake, "each side took a man from a full board"),
    (Topic::Blocked, |rules| rules.blocked = Blocked::Loses, "a blocked side lost"),
    (Topic::Blocked, |rules| rules.blocked = Blocked::Draws, "a blocked side drew"),
    (Topic::Blocked, |rules| rules.blocked = Blocked::Passes, "a blocked side passed"),
];

/// Gives the rules the built-in board that is theirs with diagonals, if there is one.
fn add_diagonals(rules: &mut Rules) {
    let rules_of = |name: &str| Some(name.parse::<Variant>().ok()?.rules().clone());
    for name in ["three", "twelve"] {
        if let (Some(with), Some(without)) = (rules_of(name), rules_of(&format!("{name}-plain")))
            && without.board.rings() == rules.board.rings()
        {
            rules.board = with.board;
        }
    }
}

impl Mutant {
    /// Each other value of each key, each slide left out, and each mill left out. They are in the
    /// order of their topics.
    pub fn all(variant: &Variant) -> Vec<Self> {
        let keys = KEY_VALUES.into_iter().filter_map(|(topic, set, as_if)| {
            let mut rules = variant.rules().clone();
            set(&mut rules);
            let is_other = rules != *variant.rules();
            let changed = Variant::new("mutant", rules).ok().filter(|_| is_other)?;
            Some((topic, as_if.to_owned(), Change::Key(changed)))
        });
        let board = variant.board();
        let slides = board.points().into_iter().flat_map(|from| {
            board.neighbours(from).into_iter().map(move |to| {
                let as_if = format!(
                    "no man could slide from {} to {}",
                    board.name(from),
                    board.name(to)
                );
                (Topic::Sliding, as_if, Change::NoSlide(from, to))
            })
        });
        let mills = board.mills().iter().map(|&mill| {
            let as_if = format!("the mill {} took nothing", board.names(mill).join(" "));
            (Topic::Mills, as_if, Change::NoMill(mill))
        });
        let mutant = |(topic, as_if, change)| Self {
            topic,
            as_if,
            change,
        };
        let mut all: Vec<_> = keys.chain(slides).chain(mills).map(mutant).collect();
        all.sort_by_key(|mutant| mutant.topic);
        all
    }

    /// Whether it changes a key, and not just one line of the board.
    pub fn changes_a_key(&self) -> bool {
        matches!(self.change, Change::Key(_))
    }

    /// The mutant's legal moves at the end of `game`, where the true rules allow `legal`. It is `None`
    /// if the mutant refuses the game so far.
    pub fn moves(&self, game: &Game, legal: &[Move]) -> Option<Vec<Move>> {
        let (position, legal) = (game.position(), legal.iter().copied());
        let men = position.men(position.turn());
        match self.change {
            Change::Key(ref variant) => {
                let start = game.start_position();
                let men = Color::BOTH.map(|side| start.men(side));
                let hands = Color::BOTH.map(|side| start.hand(side));
                let mut position =
                    Position::from_men(variant.clone(), men, hands, start.turn(), 0).ok()?;
                game.moves()
                    .try_for_each(|played| position.play(played))
                    .ok()?;
                listed_moves(&position)
            }
            Change::NoSlide(from, to) => {
                let material = position.material(position.turn());
                let flies = position.rules().flying && material == FEWEST_MEN;
                let is_kept =
                    |played: &Move| flies || (played.from(), played.to()) != (Some(from), Some(to));
                Some(legal.filter(is_kept).collect())
            }
            Change::NoMill(mill) => {
                let without_its_removals = |played: Move| {
                    let to = played.to().filter(|_| played.is_capture())?;
                    let men = men & !Bitboard::from_iter(played.from()) | to.into();
                    let closes_only_it = position.variant().board().mills_at(to, men).eq([mill]);
                    closes_only_it.then(|| step_of(played))
                };
                let mut moves: Vec<_> = legal
                    .map(|played| without_its_removals(played).unwrap_or(played))
                    .collect();
                moves.dedup();
                Some(moves)
            }
        }
    }

    /// [`Self::moves`], for a game of either kind.
    pub fn moves_in(&self, game: &any::Game) -> Option<Vec<Move>> {
        let any::Game::Morris(game) = game else {
            return None;
        };
        self.moves(game, &listed_moves(game.position())?)
    }

    /// Whether what the engine tried to play is legal by this mutant.
    pub fn allows(&self, game: &any::Game, wrong: &WrongTurn) -> bool {
        let moves = self.moves_in(game).unwrap_or_default();
        wrong
            .attempt
            .is_some_and(|attempt| moves.contains(&attempt))
    }

    /// Whether an engine with these rules would refuse the game or find no move in it.
    pub fn is_stuck(&self, game: &any::Game) -> bool {
        self.moves_in(game).is_none_or(|moves| moves.is_empty())
    }
}

/// The legal moves, unless there are too many to work with.
pub fn listed_moves(position: &Position) -> Option<Vec<Move>> {
    Some(position.first_legal_moves(MAX_MOVES + 1)).filter(|moves| moves.len() <= MAX_MOVES)
}

/// A move without its removals.
fn step_of(played: Move) -> Move {
    played.actions().next().map_or(played, Into::into)
}

/// What an engine did in place of a legal turn.
pub struct WrongTurn {
    /// The whole turn that it seems to have meant.
    attempt: Option<Move>,
    broken_rule: Option<Topic>,
}

impl WrongTurn {
    /// The engine was asked in the game `before`, and its legal actions led to the game `after`. Then
    /// it gave the illegal `token`, or else no answer.
    pub fn new(before: &any::Game, after: &any::Game, token: Option<&str>) -> Self {
        let any::Game::Morris(game) = after else {
            // In the middle of a round, only the engine's handling of seals can be at fault.
            return Self {
                broken_rule: after.is_in_a_round().then_some(Topic::Seals),
                attempt: None,
            };
        };
        let position = game.position();
        let begun = game.moves().nth(before.length());
        let refused = token.and_then(|token| Move::parse(token, position.variant().board()).ok());
        let attempt = match (begun, refused) {
            (Some(begun), Some(more)) if more.to().is_none() => {
                (more.removals().iter()).try_fold(begun, |turn, &man| turn.try_taking(man))
            }
            _ => begun.or(refused),
        };
        let error = refused.and_then(|refused| position.clone().play(refused).err());
        Self {
            attempt,
            broken_rule: match error {
                Some(error) => rule_against(&error.cause, position),
                // It closed a mill, and then failed to name the man to take.
                None => begun.map(|_| Topic::Mills),
            },
        }
    }

    /// The rule that the turn breaks. It is `None` if the error only shows that the engine has the
    /// wrong position.
    pub fn broken_rule(&self) -> Option<Topic> {
        self.broken_rule
    }

    /// Whether the engine passed, which may be its way to say that it has no move.
    pub fn is_pass(&self) -> bool {
        self.attempt == Some(Move::PASS)
    }
}

fn rule_against(cause: &MoveErrorKind, position: &Position) -> Option<Topic> {
    use MoveErrorKind as Kind;

    let (men, hand) = (
        position.men(position.turn()).len(),
        position.hand(position.turn()),
    );
    let is_near_flying = men <= FEWEST_MEN + u32::from(position.rules().flying);
    Some(match cause {
        Kind::NotAdjacent(..) if is_near_flying => Topic::Flying,
        Kind::NotAdjacent(..) => Topic::Sliding,
        Kind::MustPlace(_) if hand == 1 => Topic::Men,
        Kind::MustPlace(_) => Topic::SlideWhilePlacing,
        Kind::NoMill | Kind::RemovalOwed | Kind::NoRemovalOwed => Topic::Mills,
        Kind::TooManyRemovals => Topic::DoubleMill,
        Kind::Protected(_) | Kind::AlwaysProtected(_) => Topic::Protection,
        Kind::FirstMillWins => Topic::FirstMillWins,
        Kind::BlockedPoint(_) | Kind::TakesFromHand | Kind::CountsAtEnd => Topic::PlacingMill,
        Kind::RemillBan => Topic::RemillBan,
        Kind::SpentMill => Topic::OneTimeMills,
        Kind::NotFlanking(_) => Topic::Intervention,
        Kind::MayNotPass => Topic::Blocked,
        _ => return None,
    })
}
