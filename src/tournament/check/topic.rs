//! What a check tests: each topic's name, and its rule in a sentence.

use crate::any::{self, Variant};
use crate::morris::{self, Blocked, FullBoard, PlacingMill, Protection};

/// A part of the protocol or a rule of the game. They are in the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Handshake,
    Ready,
    Go,
    Moves,
    SetUpPositions,
    MoveTime,
    Clock,
    Stop,
    Queries,
    Quit,
    Seals,
    Men,
    Flying,
    Lines,
    Sliding,
    Mills,
    Protection,
    FirstMillWins,
    SlideWhilePlacing,
    DoubleMill,
    PlacingMill,
    FirstToSlide,
    RemillBan,
    OneTimeMills,
    Intervention,
    FullBoard,
    Blocked,
    DrawRules,
    LegalMoves,
    Perft,
    GameOver,
}

impl Topic {
    /// The name in a report. That of a rule of Morris is its key in a variant file, where it has one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Handshake => "handshake",
            Self::Ready => "isready",
            Self::Go => "go",
            Self::Moves => "position-moves",
            Self::SetUpPositions => "position-fen",
            Self::MoveTime => "movetime",
            Self::Clock => "clock",
            Self::Stop => "stop",
            Self::Queries => "queries",
            Self::Quit => "quit",
            Self::Seals => "seals",
            Self::Men => "men",
            Self::Flying => "flying",
            Self::Lines => "lines",
            Self::Sliding => "sliding",
            Self::Mills => "mills",
            Self::Protection => "protection",
            Self::FirstMillWins => "first-mill-wins",
            Self::SlideWhilePlacing => "slide-while-placing",
            Self::DoubleMill => "double-mill-takes-two",
            Self::PlacingMill => "placing-mill",
            Self::FirstToSlide => "first-to-slide",
            Self::RemillBan => "remill-ban",
            Self::OneTimeMills => "one-time-mills",
            Self::Intervention => "intervention",
            Self::FullBoard => "full-board",
            Self::Blocked => "blocked",
            Self::DrawRules => "draw-rules",
            Self::LegalMoves => "legal-moves",
            Self::Perft => "perft",
            Self::GameOver => "game-over",
        }
    }

    /// What is asked of an engine under these rules.
    pub fn rule(self, rules: &any::Rules) -> String {
        let sentence = match (self, &rules.variant) {
            (Self::Handshake, _) => {
                "An engine starts, ends its handshake, and lists options that take the game's rules."
            }
            (Self::Ready, _) => {
                "An engine accepts its options and a new game, and answers isready with readyok."
            }
            (Self::Go, _) => "Each go gets one bestmove, which is a legal move.",
            (Self::Moves, _) => "A position is the start with all of the listed moves played.",
            (Self::SetUpPositions, _) => {
                "A position may be set up from its text, and moves may follow it."
            }
            (Self::MoveTime, _) => "A move comes within the time that go gives it.",
            (Self::Clock, _) => "A move comes within the time on the mover's own clock.",
            (Self::Stop, _) => {
                "An unbounded search runs until stop, and then gives one bestmove at once. At other times stop does nothing."
            }
            (Self::Queries, _) => {
                "In UGI an engine answers the queries p1turn, gameover and result."
            }
            (Self::Quit, _) => "An engine exits at quit.",
            (Self::Seals, _) => {
                "A round has three steps: the owner seals a hand, the rival shows 0 to 3, and the owner opens that same seal."
            }
            (Self::DrawRules, _) => {
                "A game goes on until a limit on plies or on repetitions is reached."
            }
            (Self::Perft, _) => {
                "Perft counts every line of legal whole turns, with each order of a turn's removals."
            }
            (Self::GameOver, _) => "A finished game has no move.",
            (_, Variant::Morris(variant)) => return self.rule_of_morris(variant.rules()),
            (_, Variant::Morra) => LEGAL_MOVES,
        };
        sentence.into()
    }

    fn rule_of_morris(self, rules: &morris::Rules) -> String {
        let either = |is_set: bool, set: &'static str, unset| if is_set { set } else { unset };
        let sentence = match self {
            Self::Men => return format!("Each side places {} men, and then slides.", rules.men),
            Self::FirstToSlide => {
                return format!(
                    "{} slides first once every man is placed.",
                    rules.first_to_slide
                );
            }
            Self::Flying => either(
                rules.flying,
                "A side with exactly three men, on the board and in hand together, may fly to any free point. With more it slides along a line.",
                "No side flies, even with three men.",
            ),
            Self::Lines => "The board has no diagonal lines.",
            Self::Sliding => {
                "A man that may not fly slides along a line of the board to the next point, if that is free."
            }
            Self::Mills => {
                "Three men in a line of the board are a mill. Only a turn that earns a removal names a man to take, and it must."
            }
            Self::Protection => match rules.protection {
                Protection::UnlessAll => {
                    "A man in a mill is protected from capture, unless all of that side's men on the board are in mills."
                }
                Protection::None => "A man in a mill may be taken like any other.",
                Protection::Always => {
                    "A man in a mill is always protected from capture, so a mill may take nothing."
                }
            },
            Self::FirstMillWins => either(
                rules.first_mill_wins,
                "The first mill wins, and takes no man.",
                "A mill takes a man, and the game goes on.",
            ),
            Self::SlideWhilePlacing => either(
                rules.slide_while_placing,
                "A side with men in hand may slide instead of placing.",
                "A side with men in hand must place one.",
            ),
            Self::DoubleMill => either(
                rules.double_mill_takes_two,
                "A move takes one man for each mill that it closes.",
                "A move that closes two mills takes one man.",
            ),
            Self::PlacingMill => match rules.placing_mill {
                PlacingMill::Takes => {
                    "A mill that a placement closes takes a man from the board, whose point is then free."
                }
                PlacingMill::TakesFromHand => {
                    "A mill that a placement closes takes a man from the enemy's hand, unless that is empty."
                }
                PlacingMill::BlocksPoint => {
                    "A man that is taken while placing leaves its point blocked until placing ends."
                }
                PlacingMill::CountsAtEnd => {
                    "A mill that a placement closes takes nothing, and mills are counted when placing ends."
                }
            },
            Self::RemillBan => either(
                rules.remill_ban,
                "A man that has just moved into a mill may not go straight back to close another.",
                "A man may go straight back from one mill to close another.",
            ),
            Self::OneTimeMills => either(
                rules.one_time_mills,
                "A mill takes nothing if its side has already been paid for all three of its points.",
                "A mill takes a man each time that it is closed.",
            ),
            Self::Intervention => either(
                rules.intervention,
                "A man that arrives between two enemy men on a line takes both.",
                "A man that arrives between two enemy men does not take them.",
            ),
            Self::FullBoard => match rules.full_board {
                FullBoard::Draw => "A full board is a draw.",
                FullBoard::WhiteLoses => "White loses on a full board.",
                FullBoard::WhiteTakes => "On a full board White takes a man, and Black slides.",
                FullBoard::BothTake => {
                    "On a full board White takes a man, Black takes one, and White slides."
                }
            },
            Self::Blocked => match rules.blocked {
                Blocked::Loses => "A side with no move loses, and nobody may pass.",
                Blocked::Draws => "A side with no move draws, and nobody may pass.",
                Blocked::Passes => "A side passes if it has no move, and only then.",
            },
            _ => LEGAL_MOVES,
        };
        sentence.into()
    }
}

const LEGAL_MOVES: &str = "An engine gives a legal move in every game that goes on.";
