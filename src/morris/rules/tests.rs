//! The rules against the vectors, and their properties over seeded random games.

use std::sync::atomic::AtomicBool;

use proptest::prelude::{
    ProptestConfig, Strategy, any, prop, prop_assert, prop_assert_eq, prop_assume, proptest,
};
use proptest::test_runner::RngSeed;

use super::perft::general_perft;
use super::{
    Blocked, Color, DrawRules, FastRules, FullBoard, Game, Move, PlacingMill, Position, Protection,
    Reason, Variant, VariantFileError, Variants, perft,
};

/// The rows of a vector file.
pub fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect())
}

pub fn position(text: &str) -> Position {
    text.parse().unwrap()
}

pub fn game(start: &str, moves: &str) -> Game {
    played(position(start), moves)
}

fn played(start: Position, moves: &str) -> Game {
    let mut game = Game::from_position(start, DrawRules::USUAL);
    moves
        .split_whitespace()
        .for_each(|token| game.play_token(token).unwrap());
    game
}

/// A game of a variant named `own` with these keys.
fn own_game(keys: &str, start: &str, moves: &str) -> Game {
    let variant = Variant::from_definition("own", keys).unwrap();
    played(
        Position::parse(start, &variant, &Variants::default()).unwrap(),
        moves,
    )
}

fn result(game: &Game) -> Option<(Option<Color>, Reason)> {
    game.outcome()
        .map(|outcome| (outcome.winner, outcome.reason))
}

fn count(position: &Position, depth: u32) -> u64 {
    let below = |first| perft(position, first, depth, &AtomicBool::new(false)).unwrap();
    position.legal_moves().into_iter().map(below).sum()
}

/// Perft with no bulk counting.
fn count_by_listing(position: &Position, depth: u32) -> u64 {
    let below = |first| {
        if depth == 1 {
            1
        } else {
            count_by_listing(&position.after(first), depth - 1)
        }
    };
    position.legal_moves().into_iter().map(below).sum()
}

#[test]
fn perft_matches_the_vectors_on_both_paths() {
    for row in rows(include_str!("../../../tests/vectors/perft.tsv")) {
        let start = position(row[0]);
        for (depth, expected) in (1..).zip(row[1].split(' ')) {
            let general = general_perft(&start, depth, &AtomicBool::new(false)).unwrap();
            assert_eq!(
                [count(&start, depth), general],
                [expected.parse::<u64>().unwrap(); 2],
                "{start} to {depth}"
            );
        }
    }
}

#[test]
fn every_rule_set_matches_the_vectors() {
    for row in rows(include_str!("../../../tests/vectors/rule-sets.tsv")) {
        let no_repetitions = DrawRules {
            repetitions: 0,
            ..DrawRules::USUAL
        };
        let mut game =
            Game::from_position(Position::start(row[0].parse().unwrap()), no_repetitions);
        for ((action, legal), seat) in row[1].split(' ').zip(row[2].split(' ')).zip(row[3].bytes())
        {
            let now = game.position().clone();
            let found = (
                game.outcome(),
                now.legal_actions().len(),
                now.turn() as u8 + b'1',
            );
            assert_eq!(
                found,
                (None, legal.parse().unwrap(), seat),
                "{now} before {action}"
            );
            assert_eq!(position(&now.to_string()), now);
            game.play_token(action).unwrap();
        }
        let result = match game.outcome().map(|outcome| outcome.winner) {
            Some(Some(Color::White)) => "p1win",
            Some(Some(Color::Black)) => "p2win",
            Some(None) => "draw",
            None => "none",
        };
        assert_eq!(result, row[4], "{}", game.position());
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
fn a_double_mill_lists_every_order_of_its_removals() {
    let start = "dasanqi W2/3/BBB/W5/3/3/.WW w 1 1";
    let mills: Vec<_> = game(start, "")
        .legal_tokens()
        .into_iter()
        .filter(|token| token.contains('x'))
        .collect();
    assert_eq!(
        mills,
        [
            "a1xc5xd5", "a1xc5xe5", "a1xd5xc5", "a1xd5xe5", "a1xe5xc5", "a1xe5xd5"
        ]
    );
    let half = game(start, "a1 xc5");
    assert_eq!(
        half.position().to_string(),
        "dasanqi W../.../.BB/W...../.../.../WWW wx 0 1 0 1 blocked=c5"
    );
    assert_eq!(game(start, "a1 xc5 xd5"), game(start, "a1xc5xd5"));
}

#[test]
fn a_win_on_the_hundredth_ply_stands() {
    let start = "nine-nofly BBB/W../.../W....W/.../.W./... w 0 0 99 60";
    assert_eq!(
        result(&game(start, "b6-d6")),
        Some((Some(Color::White), Reason::NoMoves))
    );
    assert_eq!(
        result(&game(start, "d2-d1")),
        Some((None, Reason::PlyLimit))
    );
}

#[test]
fn the_endgame_limit_replaces_a_larger_one_but_not_none() {
    let mut game = game("morabaraba B.B/B2/3/6/3/W.W/W.W w 0 0 10 40", "");
    assert_eq!(result(&game), Some((None, Reason::PlyLimit)));
    game.set_draw_rules(DrawRules {
        plies: 0,
        repetitions: 3,
    });
    assert_eq!(result(&game), None);
}

#[test]
fn a_blocked_side_loses_draws_or_passes() {
    let start = "BBB/W../.../W....W/.../.W./... w 0 0";
    let blocked =
        |rule, moves| own_game(&format!("flying = false, blocked = '{rule}'"), start, moves);
    assert_eq!(
        result(&blocked("loses", "b6-d6")),
        Some((Some(Color::White), Reason::NoMoves))
    );
    assert_eq!(
        result(&blocked("draws", "b6-d6")),
        Some((None, Reason::NoMoves))
    );
    assert_eq!(blocked("passes", "b6-d6").legal_tokens(), ["pass"]);
    let mut passed = blocked("passes", "b6-d6 PASS");
    assert_eq!(
        (passed.position().turn(), passed.position().clock()),
        (Color::White, 2)
    );
    assert!(passed.play(Move::PASS).is_err());

    let apart = "men = 3, flying = false, blocked = 'passes', lines = ['a1 b1', 'b1 c1', 'a2 b2', 'b2 c2', 'a3 b3']";
    assert_eq!(
        result(&own_game(apart, "../BBB/WWW w 0 0", "")),
        Some((None, Reason::NoMoves))
    );
}

#[test]
fn a_ban_is_part_of_the_position_only_while_it_bites() {
    let swing = |capture: &str| {
        game(
            "morabaraba BBB/B2/3/6/3/WWW/W.W w 0 0",
            &format!("d2-d1xb6 {capture}"),
        )
    };
    let mut banned = swing("a7-a4");
    assert!(banned.position().to_string().ends_with(" banned=d1-d2"));
    let error = banned.play_token("d1-d2xa4").unwrap_err();
    assert!(error.to_string().contains("straight back"), "{error}");
    assert!(!swing("a7-d2").position().to_string().contains('='));
}

#[test]
fn refusals_name_the_rule() {
    for (start, token, cause) in [
        (
            "chengsanqi 3/3/3/6/3/3/WWW b 6 7 blocked=a7",
            "a7",
            "a7 is blocked",
        ),
        ("dooz BB./3/3/6/3/3/WW. w 9 9", "g1xa7", "from the hand"),
        (
            "elfilja BB./3/3/6/3/3/WW. w 9 9",
            "g1xa7",
            "until placing ends",
        ),
        (
            "russian BB./3/3/6/3/3/WW. w 5 5 white-spent=a1,d1,g1",
            "g1xa7",
            "already been paid",
        ),
        ("nine-safemills BBB/3/3/6/3/3/WW. w 5 5", "g1xa7", "is safe"),
        ("mulmulan B.B/B2/3/6/3/3/WW. w 5 5", "d7xb6", "came between"),
        ("nine BB./3/3/6/3/3/WW. w 7 7", "g1xa7xd7", "more men"),
        ("nine BB./3/3/6/3/3/WW. w 7 7", "pass", "no move may pass"),
    ] {
        let error = position(start).parse_move(token).unwrap_err();
        assert!(
            error.to_string().contains(cause),
            "{start} {token}: {error}"
        );
    }
}

#[test]
fn short_forms_read_as_the_full_one() {
    let full = position("nine .../.B./.../....../.../.W./... w 8 8 0 1");
    assert_eq!(position("3/1b1/3/6/3/1W1/3 W 8 8"), full);
}

#[test]
fn the_sesotho_board_has_25_points_40_edges_and_18_mills() {
    let variant: Variant = "sesotho".parse().unwrap();
    let board = variant.board();
    assert_eq!(
        (
            board.points().len(),
            board.edges().len(),
            board.mills().len()
        ),
        (25, 40, 18)
    );
}

#[test]
fn the_fast_path_goes_by_the_rules_and_not_by_the_name() {
    let fast = |keys| Variant::from_definition("own", keys).unwrap().fast_rules();
    assert_eq!(
        fast("base = 'lasker', men = 9, slide-while-placing = false"),
        Some(FastRules::NINE)
    );
    for keys in [
        "protection = 'none'",
        "men = 8",
        "blocked = 'draws'",
        "base = 'twelve', men = 9",
        "endgame-draw-plies = 10",
    ] {
        assert_eq!(fast(keys), None, "{keys}");
    }
}

#[test]
fn a_base_may_stand_later_in_the_file_and_have_suffixes() {
    let variants: Variants = "[b]\nbase = 'a-nofly'\n[a]\nmen = 7".parse().unwrap();
    let rules = variants.get("b").unwrap().rules().clone();
    assert_eq!((rules.men, rules.flying), (7, false));
}

#[test]
fn a_bad_variant_file_is_refused_with_its_line_and_cause() {
    let many_points: Vec<_> = ('a'..='k')
        .map(|file| format!("'{file}1 {file}2 {file}3'"))
        .collect();
    let many_points = format!("[a]\nlines = [{}]", many_points.join(","));
    let many_variants = (0..257)
        .map(|number| format!("[v{number}]\n"))
        .collect::<Vec<_>>()
        .concat();
    for (text, line, cause) in [
        (
            "[a]\nmen = 9\nflyng = true",
            3,
            "unknown key 'flyng'; did you mean 'flying'?",
        ),
        (
            "[a]\nbase = 'b'\n[b]\nbase = 'a-nofly'",
            4,
            "loop: a to b and back to a",
        ),
        ("[a]\n\nbase = 'a'", 3, "loop"),
        ("[a]\nbase = 'ten'", 2, "unknown variant 'ten'"),
        ("[a]\nlines = ['a1 b1 c1 d1']", 2, "'a1 b1 c1 d1' has 4"),
        (
            "[a]\nmen = 3\nlines = [\n'a1 b1 c1',\n'a1 x1',\n]",
            5,
            "'x1' is not a point",
        ),
        ("[a]\nlines = ['a1 b1 a1']", 2, "has a1 twice"),
        (
            "[a]\nlines = ['a1 b1 c1', 'c1 b1 a1']",
            2,
            "already make a line",
        ),
        (&many_points, 2, "at most 32 points, not 33"),
        ("[a]\nmen = 16", 2, "3 to 15 men"),
        ("[a]\nmen = -1", 2, "3 to 15"),
        (
            "[a]\nbase = 'six'\nmen = 9",
            3,
            "do not fit on a board of 16 points",
        ),
        ("[a]\nflying = 'no'", 2, "flying takes true or false"),
        (
            "[a]\nprotection = 'never'",
            2,
            "\"unless-all\", \"none\" or \"always\"",
        ),
        (
            "[a]\nintervention = true\nfirst-mill-wins = true",
            3,
            "cannot go together",
        ),
        (
            "[a]\nbase = 'lasker'\nfirst-to-slide = 'black'",
            3,
            "cannot go together",
        ),
        ("[a]\n[nine]", 2, "a built-in variant has that name"),
        ("[Club]", 1, "lower-case letters and digits"),
        (
            "[\"a\\nbestmove\"]",
            1,
            "'abest-move' cannot name a variant",
        ),
        ("men = 9", 1, "a header such as [club]"),
        ("# nothing", 1, "no variant"),
        (&many_variants, 257, "at most 256 variants"),
    ] {
        match text.parse::<Variants>() {
            Err(VariantFileError::Invalid {
                line: found,
                cause: said,
            }) => {
                assert!(
                    found == line && said.contains(cause),
                    "{text}: line {found}: {said}"
                );
            }
            other => panic!("{text}: {other:?}"),
        }
    }
}

/// Any valid combination of keys, on the built-in boards and on a small one that fills up.
pub fn rule_sets() -> impl Strategy<Value = Variant> {
    use prop::sample::select;
    let small =
        "men = 4, lines = ['a1 b1 c1', 'a1 a2 a3', 'c1 c2 c3', 'a3 b3 c3', 'a2 b1', 'a2 b3 c2']";
    let boards = select(vec![
        "base = 'three'",
        "base = 'six'",
        "base = 'nine'",
        "base = 'twelve'",
        "base = 'sesotho'",
        small,
    ]);
    let choices = (
        select(vec![
            Protection::UnlessAll,
            Protection::None,
            Protection::Always,
        ]),
        select(vec![
            PlacingMill::Takes,
            PlacingMill::TakesFromHand,
            PlacingMill::BlocksPoint,
            PlacingMill::CountsAtEnd,
        ]),
        select(vec![
            FullBoard::Draw,
            FullBoard::WhiteLoses,
            FullBoard::WhiteTakes,
            FullBoard::BothTake,
        ]),
        select(vec![Blocked::Loses, Blocked::Draws, Blocked::Passes]),
        select(vec![0, 10]),
    );
    let switches = prop::array::uniform8(prop::bool::weighted(0.3));
    (boards, 0..4_u8, choices, switches).prop_filter_map(
        "keys that conflict",
        |(board, fewer_men, choices, switches)| {
            let mut rules = Variant::from_definition("own", board)
                .unwrap()
                .rules()
                .clone();
            rules.men = (rules.board.points().len() as u8 / 2 - fewer_men.saturating_sub(1)).max(3);
            (
                rules.protection,
                rules.placing_mill,
                rules.full_board,
                rules.blocked,
                rules.endgame_draw_plies,
            ) = choices;
            let black_slides_first;
            [
                rules.flying,
                rules.first_mill_wins,
                rules.slide_while_placing,
                rules.double_mill_takes_two,
                black_slides_first,
                rules.remill_ban,
                rules.one_time_mills,
                rules.intervention,
            ] = switches;
            rules.first_to_slide = if black_slides_first {
                Color::Black
            } else {
                Color::White
            };
            Variant::new("own", rules).ok()
        },
    )
}

/// Random games at any stage, played an action at a time, so that some stop in mid-turn.
pub fn games_of(variants: impl Strategy<Value = Variant>) -> impl Strategy<Value = Game> {
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 0..100);
    (variants, picks).prop_map(|(variant, picks)| {
        let mut game = Game::new(variant);
        for pick in picks {
            let actions = game.position().legal_actions();
            if !actions.is_empty() {
                game.play(*pick.get(&actions)).unwrap();
            }
        }
        game
    })
}

/// Games of the variants that have the fast path.
pub fn games() -> impl Strategy<Value = Game> {
    games_of(prop::sample::select(
        FastRules::all().map(FastRules::variant).collect::<Vec<_>>(),
    ))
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
    #![proptest_config(seeded(1500))]

    #[test]
    fn positions_moves_and_definitions_read_back(game in games_of(rule_sets())) {
        let variant = game.position().variant();
        prop_assert_eq!(&Variant::from_definition("own", &variant.definition()).unwrap(), variant);
        for position in game.history().iter().map(|(before, _)| before).chain([game.position()]) {
            prop_assert_eq!(&Position::parse(&position.to_string(), variant, &Variants::default()), &Ok(position.clone()));
        }
        prop_assert_eq!(&played(game.start_position().clone(), &game.tokens().join(" ")), &game);
    }

    #[test]
    fn every_position_in_mid_turn_reads_back(game in games_of(rule_sets())) {
        let mut position = game.start_position().clone();
        for action in game.moves().flat_map(Move::actions) {
            position.play(action.into()).unwrap();
            let read = Position::parse(&position.to_string(), position.variant(), &Variants::default());
            prop_assert_eq!(&read, &Ok(position.clone()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn undo_restores(game in games_of(rule_sets())) {
        prop_assume!(!game.is_mid_turn());
        for played in game.position().first_legal_moves(100) {
            let mut tried = game.clone();
            tried.play(played).unwrap();
            prop_assert!(!tried.is_mid_turn());
            prop_assert_eq!(tried.undo(), Some(played));
            prop_assert_eq!(&tried, &game);
        }
    }

    #[test]
    fn the_legality_check_equals_the_generator(game in games_of(rule_sets())) {
        let position = game.position();
        let points = || position.variant.board().points().into_iter();
        let slides = points().flat_map(|from| points().map(move |to| Move::slide(from, to)));
        let actions = points().map(Move::place).chain(slides).chain(points().map(Move::remove)).chain([Move::PASS]);
        let accepted: Vec<_> = actions.filter(|&action| position.check(action).is_ok()).collect();
        prop_assert_eq!(accepted, position.legal_actions());
    }

    #[test]
    fn bulk_counting_equals_listing(game in games_of(rule_sets())) {
        let position = game.position();
        prop_assume!(position.rules().placing_mill != PlacingMill::CountsAtEnd || position.variant.board().points().len() < 20);
        let counted = general_perft(position, 2, &AtomicBool::new(false));
        prop_assert_eq!(counted, Some(count_by_listing(position, 2)));
    }

    #[test]
    fn the_general_path_equals_the_fast_one(game in games()) {
        let general = general_perft(game.position(), 3, &AtomicBool::new(false));
        prop_assert_eq!(general, Some(count(game.position(), 3)));
    }

    #[test]
    fn symmetric_positions_have_equal_perft(game in games()) {
        let position = game.position();
        let board = position.variant.fast_rules().unwrap().board;
        for symmetry in 0..board.symmetries() {
            let mut image = position.clone();
            image.state.men = position.state.men.map(|men| board.image(symmetry, men));
            prop_assert_eq!(count(&image, 3), count(position, 3));
        }
    }
}

#[test]
fn a_stored_variant_file_keeps_its_meaning() {
    let file = include_bytes!("../../../tests/fixtures/variants-v1/variants.toml");
    let variants = Variants::read(&file[..]).unwrap();
    let (ladder, counted) = (
        variants.get("ladder").unwrap(),
        variants.get("counted").unwrap(),
    );
    assert_eq!(
        (
            ladder.title(),
            ladder.board().points().len(),
            ladder.board().mills().len()
        ),
        ("The ladder", 12, 6)
    );
    let rules = ladder.rules();
    assert_eq!(
        (
            rules.men,
            rules.protection,
            rules.placing_mill,
            rules.first_to_slide,
            rules.full_board,
            rules.blocked,
            rules.endgame_draw_plies
        ),
        (
            6,
            Protection::None,
            PlacingMill::BlocksPoint,
            Color::Black,
            FullBoard::BothTake,
            Blocked::Passes,
            20
        )
    );
    assert!(
        rules.double_mill_takes_two
            && rules.remill_ban
            && rules.one_time_mills
            && rules.intervention
            && !rules.flying
    );
    let rules = counted.rules();
    assert_eq!(
        (rules.protection, rules.placing_mill, rules.men),
        (Protection::Always, PlacingMill::CountsAtEnd, 6)
    );
}
