//! The public library as a caller sees it. These tests need no Cargo feature, and CI also runs
//! them with none.

use std::fs;

use moriarty::morra::{self, MatrixGame, Solution};
use moriarty::morris::{
    DrawRules, Dtz, Game, Limits, Position, ProbeError, Score, Searcher, Signals, Tablebase,
    Variants,
};

fn game(position: &str) -> Game {
    Game::from_position(position.parse().unwrap(), DrawRules::default())
}

fn search(game: &Game, limits: &Limits) -> (String, Score) {
    let result = Searcher::new().search(game, limits, &Signals::default(), |_| {});
    let result = result.unwrap();
    (
        game.position().format_move(result.best_move),
        result.info.score,
    )
}

/// The score and the count are those of the first release, so the network has loaded and is the same.
#[test]
fn a_search_gives_the_same_score_with_any_features() {
    let game = game("nine .../.BW/.../.B..W./.../.WB/... w 6 6");
    let mut searcher = Searcher::new();
    searcher.options_mut().own_book = false;
    let result = searcher.search(&game, &Limits::depth(6), &Signals::default(), |_| {});
    let info = result.unwrap().info;
    assert_eq!((info.score, info.nodes), (Score::Centipawns(-125), 5767));
}

#[test]
fn a_variant_of_ones_own_is_searched_to_a_mate() {
    let variants: Variants = "[greedy]\nbase = 'twelve'\ndouble-mill-takes-two = true"
        .parse()
        .unwrap();
    let variant = variants.get("greedy").unwrap();
    let start = Position::parse("W1B/2B/BB1/W5/3/W2/.WW w 0 0", &variant, &variants).unwrap();
    let (best, score) = search(
        &Game::from_position(start, DrawRules::default()),
        &Limits::mate(1),
    );
    assert_eq!(score, Score::Mate { plies: 1 });
    assert!(
        best.starts_with("b2-a1x") && best.len() == "b2-a1xg7xf6".len(),
        "{best}"
    );
}

#[test]
fn a_tablebase_is_probed_from_bytes() {
    let file = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/tables-v1/nine.3v3.mtb"
    );
    let mut tablebase = Tablebase::new(&"nine".parse().unwrap()).unwrap();
    tablebase.add_table(fs::read(file).unwrap()).unwrap();
    let probe = |text: &str| tablebase.probe_dtz(&text.parse().unwrap());
    assert_eq!(probe("nine B.B/3/3/6/3/W1B/WW. w 0 0"), Ok(Dtz::Win(1)));
    assert_eq!(probe("nine B.B/3/3/W5/3/2B/W.W b 0 0"), Ok(Dtz::Win(1)));
    assert_eq!(probe("nine B2/2B/1B1/W5/3/3/WW. b 0 0"), Ok(Dtz::Loss(8)));
    assert!(matches!(
        probe("nine B.B/B2/3/6/3/W1B/W.W w 0 0"),
        Err(ProbeError::Missing(_))
    ));
}

#[test]
fn morra_and_a_matrix_game_are_solved() {
    let game = morra::Game::from_fen(morra::Board::built_in(), "morra c1,b3 1 cw 0").unwrap();
    let solution = Solution::solve(&game).unwrap();
    assert!(solution.is_certified());
    assert!((solution.values(&game).unwrap().iter().sum::<f64>() - 1.0).abs() < 1e-9);

    let odds_and_evens = MatrixGame::new([[2.0, -3.0], [-3.0, 4.0]]).unwrap().solve();
    assert!((odds_and_evens.value + 1.0 / 12.0).abs() < 1e-9);
}

#[test]
fn the_text_game_of_the_first_release_still_works() {
    let mut game = moriarty::Game::new("three").unwrap();
    game.play("a1 a2 b1 b2 c1").unwrap();
    assert_eq!(game.outcome(), Some(moriarty::Outcome::Win(1)));
    assert_eq!(game.undo().as_deref(), Some("c1"));
}

/// Programs that were written against the first release must still compile.
const _: () = {
    use std::fmt::Debug;
    use std::hash::Hash;
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use moriarty::{Error, Game, Outcome};

    const fn is_value<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    const fn is_key<T: Copy + Eq + Hash>() {}
    const fn is_error<T: std::error::Error + Send + Sync + UnwindSafe + 'static>() {}

    is_value::<Game>();
    is_value::<Outcome>();
    is_key::<Outcome>();
    is_error::<Error>();
    let _: fn(&str) -> Result<Game, Error> = Game::new;
    let _: fn(&str) -> Result<Game, Error> = Game::from_fen;
    let _: fn(&mut Game, &str) -> Result<(), Error> = Game::play;
    let _: fn(&mut Game) -> Option<String> = Game::undo;
    let _: [fn(&Game) -> Vec<String>; 2] = [Game::legal_moves, Game::moves];
    let _: fn(&Game) -> String = Game::fen;
    let _: [fn(&Game) -> usize; 2] = [Game::players, Game::turn];
    let _: fn(&Game) -> Option<Outcome> = Game::outcome;
    let _: fn(Outcome) -> Option<usize> = |outcome| match outcome {
        Outcome::Win(seat) => Some(seat),
        Outcome::Draw => None,
    };
    #[cfg(feature = "protocol")]
    let _: fn(std::io::Stdin, std::io::Stdout) -> std::io::Result<()> = moriarty::serve;
    #[cfg(feature = "cli")]
    let _: fn() -> std::process::ExitCode = moriarty::run;
};
