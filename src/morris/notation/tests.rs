//! The three notations for positions: what they refuse, and that each reads what it writes.

use proptest::prelude::{Strategy, any, prop, prop_assert_eq, prop_oneof, proptest};

use super::setup::{PositionError, Setup};
use crate::morris::rules::tests::{games, games_of, seeded};
use crate::morris::rules::{
    Bitboard, Color, DrawRules, FastRules, Game, Move, Position, Variant, Variants,
};

const EMPTY: &str = "3/3/3/6/3/3/3";
const SANMILL_EMPTY: &str = "********/********/********";

fn position_in(text: &str, variant: &Variant) -> Result<Position, PositionError> {
    Position::parse(text, variant, &Variants::default())
}

/// Any position that a text may describe, whether or not a game could reach it.
pub fn positions() -> impl Strategy<Value = Position> {
    let counter = || prop_oneof![0..120_u32, u32::MAX - 1..=u32::MAX];
    let men = (any::<[u32; 2]>(), [0..=12_usize, 0..=12]);
    let hands = prop_oneof![[0..1_u32, 0..1], [0..=12_u32, 0..=12]];
    let variants =
        prop::sample::select(FastRules::all().map(FastRules::variant).collect::<Vec<_>>());
    let fields = (
        variants,
        men,
        hands,
        any::<[bool; 2]>(),
        counter(),
        counter(),
    );
    fields.prop_filter_map("impossible", |fields| {
        let (variant, (patterns, most), hands, [is_black, owes_capture], clock, move_number) =
            fields;
        let some = |points: Bitboard, most| points.into_iter().take(most).collect::<Bitboard>();
        let white = some(variant.board().points() & Bitboard(patterns[0]), most[0]);
        let black = some(
            variant.board().points() & !white & Bitboard(patterns[1] | patterns[1] >> 8),
            most[1],
        );
        let turn = if is_black { Color::Black } else { Color::White };
        let setup = Setup {
            clock,
            move_number,
            ..Setup::new(variant, [white, black], hands, turn).owing(owes_capture)
        };
        setup.validate().ok()
    })
}

fn sanmills_rule_sets() -> impl Strategy<Value = Variant> {
    let names = [
        "morabaraba",
        "russian",
        "dooz",
        "nerenchi",
        "chamgonu",
        "zhiqi",
        "dasanqi",
        "chengsanqi",
        "mulmulan",
        "elfilja",
    ];
    prop::sample::select(names.map(|name| name.parse().unwrap()).to_vec())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn our_text_and_sanmills_read_back(position in positions()) {
        prop_assert_eq!(position_in(&position.to_string(), &Variant::default()), Ok(position.clone()));
        if position.variant.board().points().len() == 24 {
            prop_assert_eq!(position_in(&position.to_sanmill(), &position.variant), Ok(position));
        }
    }

    #[test]
    fn sanmills_text_holds_the_state_of_each_of_its_rule_sets(game in games_of(sanmills_rule_sets())) {
        let mut position = game.start_position().clone();
        for action in game.moves().flat_map(Move::actions) {
            position.play(action.into()).unwrap();
            prop_assert_eq!(position_in(&position.to_sanmill(), &position.variant), Ok(position.clone()));
        }
    }

    /// They have no place for the clock, a capture that is owed, or the hands of `lasker`.
    #[test]
    fn piece_lists_read_back(game in games()) {
        let position = game.position().clone();
        if !position.owes_capture() && position.rules().hands_alternate() {
            let read = Position::from_piece_lists(&position.to_piece_lists(), &position.variant);
            prop_assert_eq!(read, Ok(position.with_no_plies_used()));
        }
    }
}

#[test]
fn numbers_that_overflow_are_refused() {
    let too_large = (u64::from(u32::MAX) + 1).to_string();
    let ours = ["N 9 0 1", "9 N 0 1", "9 9 N 1", "9 9 0 N"].map(|rest| format!("{EMPTY} w {rest}"));
    let sanmills = ["N 9 0 9", "0 N 0 9", "0 9 0 9 0 0 N 1", "0 9 0 9 0 0 0 N"]
        .map(|rest| format!("{SANMILL_EMPTY} w p p {rest}"));
    let errors = ours
        .iter()
        .chain(&sanmills)
        .map(|text| position_in(&text.replace('N', &too_large), &Variant::default()).unwrap_err());
    let lists =
        Position::from_piece_lists(&format!("w:w:b:{too_large}"), &FastRules::NINE.variant());
    for error in errors.chain([lists.unwrap_err()]) {
        assert!(error.to_string().contains(&too_large), "{error}");
    }
}

#[test]
fn the_largest_numbers_do_not_wrap_round() {
    let most = u32::MAX;
    let read = |text: String| position_in(&text, &Variant::default());
    let crowded = read(format!("W2/3/3/6/3/3/3 b {most} 0")).unwrap_err();
    assert!(crowded.to_string().contains("allows 9"), "{crowded}");

    let start = read(format!("B.B/B.B/3/6/3/W.W/W.W b 0 0 {most} {most}")).unwrap();
    let mut game = Game::from_position(start, DrawRules::USUAL);
    game.play_token("a7-d7").unwrap();
    assert_eq!(
        (game.position().clock, game.position().move_number),
        (most, most)
    );

    let late = Position::from_piece_lists(&format!("b:wa1:bg7:{most}"), &FastRules::NINE.variant())
        .unwrap();
    assert_eq!(late.to_piece_lists(), format!("b:wa1:bg7:{most}"));
}

#[test]
fn impossible_piece_lists_are_refused() {
    for (text, variant, cause) in [
        (
            "w:wa1,a1:b:3",
            &FastRules::NINE.variant(),
            "each named once",
        ),
        ("w:wa1:ba1:2", &FastRules::NINE.variant(), "each named once"),
        (
            "w:wd4:ba1:2",
            &FastRules::NINE.variant(),
            "points of this board",
        ),
        (
            "w:wz0:ba1:2",
            &FastRules::NINE.variant(),
            "points of this board",
        ),
        ("w:wa1:wd1:2", &FastRules::NINE.variant(), "for each side"),
        ("w:wa1:b:1", &FastRules::NINE.variant(), "White has 10 men"),
        ("w:wa1:bd1:2", &FastRules::LASKER.variant(), "move 1"),
    ] {
        let error = Position::from_piece_lists(text, variant).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn named_fields_that_the_rules_cannot_have_are_refused() {
    for (variant, fields, cause) in [
        ("nine", "w 3 3 blocked=g7", "block no points"),
        ("chengsanqi", "w 3 3 blocked=a1", "must be empty"),
        ("chengsanqi", "w 3 3 blocked=d4", "points of this board"),
        ("chengsanqi", "w 3 3 blocked=g7 blocked=g4", "only once"),
        ("nine", "wx 0 0 owed=2,0", "never owe"),
        ("dasanqi", "w 0 0 owed=2,0", "with wx or bx"),
        ("nine", "wx 0 0 targets=a7", "intervention"),
        ("nine", "wx 0 0 remove=own", "mills are counted"),
        ("nerenchi", "w 0 0 placing=ends", "placing ends only"),
        ("nine", "w 0 0 banned=a1-a4", "re-mill ban"),
        (
            "morabaraba",
            "w 0 0 banned=g4-g7",
            "a slide for either side",
        ),
        ("nine", "w 0 0 white-spent=a1", "one-time"),
        ("nine", "w 0 0 colour=red", "expected owed="),
    ] {
        let error = format!("{variant} BB./BB./3/6/3/WW./WW. {fields}")
            .parse::<Position>()
            .unwrap_err();
        assert!(
            error.to_string().contains(cause),
            "{variant} {fields}: {error}"
        );
    }
}
