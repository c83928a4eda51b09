//! The rules, through [`Game`] and [`Board`].

use proptest::prelude::{ProptestConfig, any, prop};
use proptest::test_runner::RngSeed;
use proptest::{prop_assert, prop_assert_eq, proptest};

use super::{Board, BoardError, Direction, Game, Hands, Move, Outcome, PLAYERS, Place, Secret};
use crate::morra::error::{Error, MoveError};
use crate::morra::testing::{board, game, play, vectors};

/// The output of `printf 2:abc | sha256sum`.
const COMMITMENT: &str = "seal:744931702c0ccc8206b265f934aba523cea2d969112daa8f14bed36454c6b749";

#[test]
fn rounds_match_the_vectors() {
    for [fen, round, expected] in vectors("morra-rounds.tsv") {
        let mut game = game(&fen);
        assert_eq!(game.position().to_string(), fen);
        play(&mut game, &round).unwrap();
        assert_eq!(
            game.position().to_string().split(' ').nth(1).unwrap(),
            expected,
            "{fen} {round}"
        );
    }
}

#[test]
fn choosing_a_place_follows_no_spot_and_pushes_nobody() {
    let mut game = game("morra -,-,- 1 cw 0");
    play(&mut game, "A2").unwrap();
    assert_eq!(
        game.moves().map(Move::to_string).collect::<Vec<_>>(),
        ["a2"]
    );
    assert_eq!(game.position().to_string(), "morra a2,-,- 2 cw 0");
    for token in ["b1", "a9", "centre", "1+1", COMMITMENT] {
        assert!(play(&mut game, token).is_err(), "{token}");
    }
    play(&mut game, "a2").unwrap();
    play(&mut game, "a2").unwrap();
    assert_eq!(game.position().to_string(), "morra a2,a2,a2 1 cw 0");
}

#[test]
fn a_round_with_a_commitment_takes_three_steps_in_order() {
    let mut game = game("morra a1,a3,a6 3 cw 0");
    let steps = [(2, 16, COMMITMENT), (0, 4, "0"), (2, 0, "open:2:abc")];
    for (turn, listed, token) in steps {
        assert_eq!((game.turn(), game.legal_moves().len()), (turn, listed));
        assert_eq!(game.position().to_string(), "morra a1,a3,a6 3 cw 0");
        let out_of_turn = steps
            .iter()
            .map(|step| step.2)
            .filter(|&other| other != token);
        for wrong in out_of_turn.chain(["open:1:abc", "open:2:ABC", "4", "seal:ab"]) {
            assert!(play(&mut game, wrong).is_err(), "{wrong} before {token}");
        }
        play(&mut game, token).unwrap();
    }
    assert_eq!(game.position().to_string(), "morra a1,a3,a8 1 cw 1");
}

#[test]
fn a_typed_move_is_checked_and_its_error_is_typed() {
    let mut game = game("morra a1,a3 1 cw 0");
    let mut cause = |played| match game.play(played) {
        Err(Error::Move { cause, .. }) => Some(cause),
        _ => None,
    };
    for (owner, rival) in [(4, 0), (0, 4), (255, 255)] {
        let round = Move::Round(Hands { owner, rival });
        assert_eq!(cause(round), Some(MoveError::ExpectedRound));
    }
    let [secret, other] = [2, 1].map(|balls| Secret::new(balls, "abc").unwrap());
    assert_eq!(cause(Move::Commit(secret.commitment())), None);
    assert_eq!(cause(Move::Answer(4)), Some(MoveError::ExpectedAnswer));
    assert_eq!(cause(Move::Answer(3)), None);
    assert_eq!(cause(Move::Reveal(other)), Some(MoveError::FalseCommitment));
    assert_eq!(cause(Move::Reveal(secret.clone())), None);
    assert_eq!(game.undo(), Some(Move::Reveal(secret)));
}

#[test]
fn only_a_secret_that_can_be_written_as_a_move_can_be_made() {
    assert_eq!(Secret::new(4, "abc"), Err(Error::Hand(4)));
    for nonce in ["", "ABC", "a b", "é", &"a".repeat(65)] {
        assert_eq!(Secret::new(0, nonce), Err(Error::Nonce), "{nonce}");
    }
    let longest = Move::Reveal(Secret::new(3, &"z".repeat(64)).unwrap());
    assert_eq!(longest.to_string().parse(), Ok(longest));
}

#[test]
fn the_text_of_the_rules_is_for_the_game_at_hand() {
    let mut game = game("morra a1,a3,a6 3 ccw 0");
    let ending = "3 players, and goes anticlockwise.";
    game.set_max_rounds(0);
    assert!(game.rules_text().ends_with(ending));
    game.set_max_rounds(20);
    assert!(game.rules_text().ends_with("It is a draw after 20 rounds."));
}

#[test]
fn the_limit_on_rounds_draws_but_a_win_stands() {
    let mut game = game("morra b2,a1 1 cw 9");
    game.set_max_rounds(10);
    play(&mut game, "0+0").unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Draw));
    assert!(game.legal_moves().is_empty());
    game.set_max_rounds(0);
    assert_eq!(game.outcome(), None);
    game.set_max_rounds(10);
    game.undo();
    play(&mut game, "1+0").unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Win(0)));
    assert!(play(&mut game, "0+0").is_err());
}

#[test]
fn impossible_positions_name_the_token() {
    for (fen, token) in [
        ("morra a1 1 cw 0", "a1"),
        ("morra a1,a1,a1,a1,a1 1 cw 0", "a1,a1,a1,a1,a1"),
        ("morra a1,c1 1 cw 0", "c1"),
        ("morra a1,a0 1 cw 0", "a1,a0"),
        ("morra centre,centre 1 cw 0", "centre"),
        ("morra -,a1 1 cw 0", "-,a1"),
        ("morra b1,- 2 cw 0", "b1"),
        ("morra -,- 2 cw 0", "2"),
        ("morra -,- 1 cw 5", "5"),
        ("morra a1,a1 3 cw 0", "3"),
        ("morra a1,a1 0 cw 0", "0"),
        ("morra a1,a1 1 up 0", "up"),
        ("morra a1,a1 1 cw 99999999999", "99999999999"),
        ("morra a1,a1 1 cw 0 x", "x"),
        ("morra a1,a1", "morra a1,a1"),
    ] {
        let error = Game::from_fen(board("small"), fen).unwrap_err().to_string();
        assert!(error.contains(&format!("'{token}'")), "{fen}: {error}");
    }
}

#[test]
fn broken_boards_name_the_line_and_the_cause() {
    let spots = "rings = [4, 9]\n[spots]\na1 = 'centre'\n";
    for (text, expected) in [
        (
            "name = 'x'\nrings = [4,\n 1]".to_owned(),
            "line 3: a ring has 2 to 99 places, not 1",
        ),
        (
            "\nrings = []".to_owned(),
            "line 2: a board has 1 to 26 rings, not 0",
        ),
        ("name = 'x'".to_owned(), "line 1: missing field `rings`"),
        (
            "rings = [4]\n[spot]".to_owned(),
            "line 2: unknown field `spot`",
        ),
        (
            "rings = [4, 4]\n[spots]\nb1 = 'centre'".to_owned(),
            "line 3: no piece can ever reach",
        ),
        (format!("{spots}a5 = 'b1'"), "line 4: 'a5' is not a place"),
        (format!("{spots}a2 = 'c1'"), "line 4: 'c1' is not a place"),
        (
            format!("{spots}a2 = 'a3'"),
            "line 4: the spot on a2 leads to a3, in its own ring",
        ),
        (format!("{spots}A1 = 'b1'"), "line 4: a1 has two spots"),
        (format!("{spots}centre = 'b1'"), "line 4: the centre cannot"),
        (format!("{spots}a2 = b1"), "line 4: "),
        (format!("{spots}a2 = “c1”"), "line 4: 'c1' is not a place"),
        (
            format!("name = 'Piet’s'\n{spots}a2 = 'c1'"),
            "line 5: 'c1' is not a place",
        ),
        (format!("name = 'Piet’s'\n{spots}a2 = b1"), "line 5: "),
    ] {
        let error = Board::parse(&text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    let typed = "```toml\r\nname\u{a0}= “trap”\r\nrings = [4, 2,]\r\n[spots]\r\nA3 = ‘Center’\r\na1 = 'B1 '\r\n```";
    assert_eq!(Board::read(typed.as_bytes()).unwrap(), *board("trap"));
    assert_eq!(
        Board::parse(&board("large").to_toml()).unwrap(),
        *board("large")
    );
}

#[test]
fn a_name_keeps_its_curly_quotes_when_a_fence_is_dropped() {
    let typed = "```\nname = 'Piet’s “own”'\nrings = [2]\nspots.a1 = 'centre'\n```";
    assert_eq!(Board::parse(typed).unwrap().name(), "Piet’s “own”");
}

#[test]
fn the_largest_board_fits_a_file_in_any_encoding() {
    let mut board = Board::blank("é".repeat(80), vec![99; 26]);
    for place in board.clone().places() {
        board.set_spot(place, Some(Place::CENTRE));
    }
    let text = board.to_toml().replace('\n', "\r\n");
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Board::read(&bytes[..]).unwrap(), board);
}

#[test]
fn each_limit_of_a_board_file_is_named() {
    let dotted = |dots: usize| format!("{}a = 1", "a.".repeat(dots));
    let nesting = "line 1: brackets and dotted keys nest at most 8 deep";
    for (text, expected) in [
        (format!("rings = {:?}", [2; 27]), "1 to 26 rings, not 27"),
        ("rings = [100]".to_owned(), "2 to 99 places, not 100"),
        (
            format!("rings = [2]\nname = '{}'", "é".repeat(81)),
            "at most 80 characters",
        ),
        (dotted(8), "unknown field `a`"),
        (dotted(9), nesting),
        (format!("rings = {}", "[".repeat(9)), nesting),
        (format!("a = {}", "{a = ]".repeat(9)), nesting),
        (format!("a = {{ {} }}", dotted(8)), nesting),
        ("#".repeat(128 * 1024), "missing field `rings`"),
        ("#".repeat(128 * 1024 + 1), "at most 128 KiB"),
    ] {
        let error = Board::parse(&text).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {error}");
    }
    let endless = Board::read(std::io::repeat(b'#'));
    assert!(matches!(endless, Err(BoardError::TooLong)));
}

#[test]
fn brackets_and_dots_in_a_name_or_a_comment_are_not_nesting() {
    let marks = "[{.".repeat(9);
    let text = format!("name = '{marks}' # {marks}\nrings = [2]\nspots.a1 = 'centre'");
    assert_eq!(Board::parse(&text).unwrap().name(), marks);
}

#[test]
fn a_checkpoint_skips_only_the_rounds_of_the_same_history() {
    let played = |moves: [&str; 2]| {
        let mut game = game("morra a1,a4 1 cw 0");
        for token in moves {
            play(&mut game, token).unwrap();
        }
        game
    };
    let mut game = played(["1+1", "0+0"]);
    let checkpoint = game.checkpoint();
    play(&mut game, "0+0").unwrap();
    assert_eq!(game.rounds_since(checkpoint).count(), 1);
    assert_eq!(played(["1+1", "0+0"]).rounds_since(checkpoint).count(), 0);
    // The same positions, by other hands.
    assert_eq!(played(["2+0", "0+0"]).rounds_since(checkpoint).count(), 2);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn positions_round_trip_and_undo_restores(
        players in PLAYERS,
        way in 0..2usize,
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..40),
    ) {
        let mut game = Game::new(Board::built_in(), players, Direction::BOTH[way]).unwrap();
        let mut seen = Vec::new();
        for pick in picks {
            let copy = Game::from_fen(Board::built_in(), &game.position().to_string()).unwrap();
            prop_assert_eq!(copy.position(), game.position());
            if game.outcome().is_none() {
                seen.push(game.position().to_string());
                let played = pick.get(&game.legal_moves()).clone();
                game.play(played.to_string().parse().unwrap()).unwrap();
                prop_assert_eq!(game.moves().next_back(), Some(&played));
            }
        }
        while game.length() > 0 {
            game.undo();
            prop_assert_eq!(Some(game.position().to_string()), seen.pop());
        }
        prop_assert!(seen.is_empty());
    }
}

#[test]
fn places_that_cannot_be_reached_or_left_are_found() {
    let board = Board::parse("rings = [3, 2, 2]\nspots = { a1 = 'b1', a2 = 'centre', c1 = 'a1' }");
    let names = |places: Vec<Place>| places.iter().map(ToString::to_string).collect::<Vec<_>>();
    let board = board.unwrap();
    assert_eq!(names(board.unreachable(Direction::Clockwise)), ["c1", "c2"]);
    assert_eq!(names(board.dead_ends(Direction::Clockwise)), ["b1", "b2"]);
}
