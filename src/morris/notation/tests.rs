//! The three notations for positions: what they refuse, and that each reads what it writes.

use proptest::prelude::{Strategy, any, prop, prop_assert_eq, prop_oneof, proptest};

use super::setup::Setup;
use crate::morris::rules::tests::{games, seeded};
use crate::morris::rules::{Color, DrawRules, Game, Point, Position, Variant, each};

const EMPTY: &str = "3/3/3/6/3/3/3";
const SANMILL_EMPTY: &str = "********/********/********";

/// Any position that a text may describe, whether or not a game could reach it.
pub fn positions() -> impl Strategy<Value = Position> {
    let counter = || prop_oneof![0..120_u32, u32::MAX - 1..=u32::MAX];
    let men = (any::<[u32; 2]>(), [0..=12_usize, 0..=12]);
    let hands = prop_oneof![[0..1_u32, 0..1], [0..=12_u32, 0..=12]];
    let variants = prop::sample::select(Variant::all());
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
        let some = |points, most| each(points).take(most).map(Point::bit).sum::<u32>();
        let white = some(variant.board.all() & patterns[0], most[0]);
        let black = some(
            variant.board.all() & !white & (patterns[1] | patterns[1] >> 8),
            most[1],
        );
        let setup = Setup {
            variant,
            men: [white, black],
            hands,
            turn: if is_black { Color::Black } else { Color::White },
            owes_capture,
            clock,
            move_number,
        };
        setup.validate().ok()
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn our_text_and_sanmills_read_back(position in positions()) {
        prop_assert_eq!(Position::parse(&position.to_string(), Variant::NINE), Ok(position));
        if !position.variant.board.is_small() {
            prop_assert_eq!(Position::parse(&position.to_sanmill(), position.variant), Ok(position));
        }
    }

    /// They have no place for the clock, a capture that is owed, or the hands of `lasker`.
    #[test]
    fn piece_lists_read_back(game in games()) {
        let position = *game.position();
        if !position.owes_capture && !position.variant.slides_while_placing() {
            let read = Position::from_piece_lists(&position.to_piece_lists(), position.variant);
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
        .map(|text| Position::parse(&text.replace('N', &too_large), Variant::NINE).unwrap_err());
    let lists = Position::from_piece_lists(&format!("w:w:b:{too_large}"), Variant::NINE);
    for error in errors.chain([lists.unwrap_err()]) {
        assert!(error.to_string().contains(&too_large), "{error}");
    }
}

#[test]
fn the_largest_numbers_do_not_wrap_round() {
    let most = u32::MAX;
    let read = |text: String| Position::parse(&text, Variant::NINE);
    let crowded = read(format!("W2/3/3/6/3/3/3 b {most} 0")).unwrap_err();
    assert!(crowded.to_string().contains("allows 9"), "{crowded}");

    let start = read(format!("B.B/B.B/3/6/3/W.W/W.W b 0 0 {most} {most}")).unwrap();
    let mut game = Game::new(start, DrawRules::USUAL);
    game.play_token("a7-d7").unwrap();
    assert_eq!(
        (game.position().clock, game.position().move_number),
        (most, most)
    );

    let late = Position::from_piece_lists(&format!("b:wa1:bg7:{most}"), Variant::NINE).unwrap();
    assert_eq!(late.to_piece_lists(), format!("b:wa1:bg7:{most}"));
}

#[test]
fn impossible_piece_lists_are_refused() {
    for (text, variant, cause) in [
        ("w:wa1,a1:b:3", Variant::NINE, "each named once"),
        ("w:wa1:ba1:2", Variant::NINE, "each named once"),
        ("w:wd4:ba1:2", Variant::NINE, "points of this board"),
        ("w:wz0:ba1:2", Variant::NINE, "points of this board"),
        ("w:wa1:wd1:2", Variant::NINE, "for each side"),
        ("w:wa1:b:1", Variant::NINE, "White has 10 men"),
        ("w:wa1:bd1:2", Variant::LASKER, "move 1"),
    ] {
        let error = Position::from_piece_lists(text, variant).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}
