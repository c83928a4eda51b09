//! The rules against the vectors, and their properties over seeded random games.

use std::sync::atomic::AtomicBool;

use proptest::prelude::{
    ProptestConfig, Strategy, any, prop, prop_assert_eq, prop_assume, proptest,
};
use proptest::test_runner::RngSeed;

use super::generator::Reason;
use super::points::each;
use super::{Color, DrawRules, Game, Move, Position, Variant, perft};

/// The rows of a vector file.
pub fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').collect())
}

pub fn position(text: &str) -> Position {
    Position::parse(text, Variant::NINE).unwrap()
}

pub fn game(start: &str, moves: &str) -> Game {
    let mut game = Game::new(position(start), DrawRules::USUAL);
    moves
        .split_whitespace()
        .for_each(|token| game.play_token(token).unwrap());
    game
}

fn count(position: &Position, depth: u32) -> u64 {
    perft(position, depth, &AtomicBool::new(false))
        .unwrap()
        .iter()
        .map(|(_, count)| count)
        .sum()
}

#[test]
fn perft_matches_the_vectors() {
    for row in rows(include_str!("../../../tests/vectors/perft.tsv")) {
        for (depth, expected) in (1..).zip(row[1].split(' ')) {
            assert_eq!(
                count(&position(row[0]), depth).to_string(),
                expected,
                "{} to {depth}",
                row[0]
            );
        }
    }
}

#[test]
fn a_split_turn_is_one_ply() {
    let start = "nine .../.../.../....../.../.../... w 9 9";
    let mut split = game(start, "a1 a7 d1 d7 G1");
    assert_eq!(
        split.position().to_string(),
        "nine BB./.../.../....../.../.../WWW wx 6 7 0 3"
    );
    assert_eq!(split.legal_tokens(), ["xa7", "xd7"]);
    split.play_token("xd7").unwrap();
    assert_eq!(split, game(start, "a1 a7 d1 d7 g1xd7"));
}

#[test]
fn a_win_on_the_hundredth_ply_stands() {
    let start = "nine-nofly BBB/W../.../W....W/.../.W./... w 0 0 99 60";
    let outcome = |moves| {
        game(start, moves)
            .outcome()
            .map(|outcome| (outcome.winner, outcome.reason))
    };
    assert_eq!(
        outcome("b6-d6"),
        Some((Some(Color::White), Reason::NoMoves))
    );
    assert_eq!(outcome("d2-d1"), Some((None, Reason::PlyLimit)));
}

#[test]
fn short_forms_read_as_the_full_one() {
    let full = position("nine .../.B./.../....../.../.W./... w 8 8 0 1");
    assert_eq!(position("3/1b1/3/6/3/1W1/3 W 8 8"), full);
}

/// Games of any variant, at any stage, some stopped between a mill and its capture.
pub fn games() -> impl Strategy<Value = Game> {
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 0..90);
    (prop::sample::select(Variant::all()), picks, any::<bool>()).prop_map(
        |(variant, picks, splits)| {
            let mut game = Game::new(Position::start(variant), DrawRules::USUAL);
            for pick in picks {
                let moves = game.position().legal_moves();
                if !moves.is_empty() {
                    let played = *pick.get(&moves);
                    game.push(if splits && played.to().is_some() {
                        played.step()
                    } else {
                        played
                    });
                }
            }
            game
        },
    )
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn text_round_trips(game in games()) {
        prop_assert_eq!(&position(&game.position().to_string()), game.position());
        let replayed = self::game(&game.start().to_string(), &game.tokens().join(" "));
        prop_assert_eq!(replayed, game);
    }

    #[test]
    fn undo_restores(game in games()) {
        prop_assume!(!game.position().owes_capture());
        for played in game.position().legal_moves() {
            let mut tried = game.clone();
            tried.push(played);
            prop_assert_eq!(tried.undo(), Some(played));
            prop_assert_eq!(&tried, &game);
        }
    }

    #[test]
    fn the_legality_check_equals_the_generator(game in games()) {
        let position = game.position();
        let points = each(position.variant.board.all());
        let slides = points.clone().flat_map(|from| points.clone().map(move |to| Move::slide(from, to)));
        let steps = points.clone().map(Move::place).chain(slides);
        let turns = steps.flat_map(|step| points.clone().map(move |victim| step.taking(victim)).chain([step]));
        let mut accepted: Vec<_> = turns
            .chain(points.clone().map(Move::capture))
            .filter(|&played| position.check(played).is_ok() && !position.after(played).owes_capture())
            .map(Move::to_bits)
            .collect();
        let mut generated: Vec<_> = position.legal_moves().into_iter().map(Move::to_bits).collect();
        accepted.sort_unstable();
        generated.sort_unstable();
        prop_assert_eq!(accepted, generated);
    }

    #[test]
    fn symmetric_positions_have_equal_perft(game in games()) {
        let position = *game.position();
        let board = position.variant.board;
        for symmetry in 0..board.symmetries() {
            let image = Position { layout: board.layout_image(symmetry, position.layout), ..position };
            prop_assert_eq!(count(&image, 3), count(&position, 3));
        }
    }
}
