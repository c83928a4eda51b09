//! Properties of reading and writing together.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{InputFormat, ReadResult, Record, RecordError, read};
use crate::any::{Game, Rules};
use crate::morris::{
    self, Blocked, Color, DrawRules, FullBoard, PlacingMill, Protection, Variant, Variants,
};

const PIECES: &str = "d2|D6|f4|b4|a1|d1|g1|xb4|a7|11|7|2+1|1.|1...|2.|1)|1|*|1-0|½-½|{|}|{é}|(|)|(a1)|;|%|#|!?|$7|-|×|…|\"|\\|[|]|\
    [Event \"a\"]|[White “b\\\"”]|[Result \"0-1\"]|[Site PlayOK]|[Variant morra]|startpos|three 3/3/3 w 3 3|Søren|(2,5)|->|ｄ６|（|с3|>|```|pass|MayFly = false|Place to|, take|Quick Jump|\u{feff}|\0|\n|\n|\n\n|\r";

fn records(text: &str) -> Vec<Result<Record, RecordError>> {
    let mut records = Vec::new();
    let keep = |parsed: ReadResult| {
        records.push(parsed.map(|(_, record)| record));
        Ok(())
    };
    read(text.as_bytes(), &Rules::default(), InputFormat::Free, keep).unwrap();
    records
}

#[test]
fn any_text_is_refused_or_gives_pgn_that_reads_back_the_same() {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut accepted = 0;
    for _ in 0..30_000 {
        let mut text = String::new();
        for _ in 0..rng.random_range(1..12) {
            text.extend([
                *pieces.choose(&mut rng).unwrap(),
                [" ", " ", ""].choose(&mut rng).unwrap(),
            ]);
        }
        for record in records(&text).into_iter().flatten() {
            let pgn = record.to_string();
            let again: Vec<_> = records(&pgn)
                .into_iter()
                .map(|again| again.map(|again| again.to_string()))
                .collect();
            assert_eq!(again, [Ok(pgn)], "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 5000, "{accepted}");
}

#[test]
fn long_annotations_are_broken_into_lines_and_read_back_the_same() {
    let words = [
        "d2", "1.", "startpos", "1-0", "*", "%", "#", "```", ">", "* d2", "é", "\u{a0}",
        "\u{200b}", "", "7",
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..500 {
        let mut prose = || {
            let mut word = || *words.choose(&mut rng).unwrap();
            let pairs = (0..40).flat_map(|_| ["a ", word(), " "]);
            pairs.chain(["z"]).collect::<String>()
        };
        let (comment, inner, line) = (prose() + " [Event \"a\"] z", prose(), prose());
        let text = format!("[Event \"b\"] 1. d2 {{{comment}}} ({line} {{{inner}}}) d6 *");
        let record = records(&text).remove(0).unwrap();
        let pgn = record.to_string();
        assert!(pgn.lines().all(|line| line.len() < 80), "{pgn}");
        let again = records(&pgn);
        assert_eq!(again.len(), 1, "{pgn}");
        assert_eq!(
            again[0].as_ref().unwrap().annotations,
            record.annotations,
            "{pgn}"
        );
    }
}

/// A built-in variant, or one that has its board and random values for the other keys.
fn random_variant(rng: &mut ChaCha8Rng) -> Variant {
    let built_in: Vec<_> = Variants::default().iter().cloned().collect();
    let base = built_in.choose(rng).unwrap().clone();
    let mut rules = base.rules().clone();
    rules.men = rng.random_range(3..=12);
    for switch in [
        &mut rules.flying,
        &mut rules.slide_while_placing,
        &mut rules.double_mill_takes_two,
        &mut rules.remill_ban,
        &mut rules.one_time_mills,
        &mut rules.intervention,
    ] {
        *switch = rng.random_ratio(1, 4);
    }
    rules.protection = *[Protection::UnlessAll, Protection::None, Protection::Always]
        .choose(rng)
        .unwrap();
    let placing_mills = [
        PlacingMill::Takes,
        PlacingMill::TakesFromHand,
        PlacingMill::BlocksPoint,
        PlacingMill::CountsAtEnd,
    ];
    rules.placing_mill = *placing_mills.choose(rng).unwrap();
    rules.first_to_slide = *[Color::White, Color::Black].choose(rng).unwrap();
    rules.full_board = *[FullBoard::Draw, FullBoard::WhiteTakes, FullBoard::BothTake]
        .choose(rng)
        .unwrap();
    rules.blocked = *[Blocked::Loses, Blocked::Passes, Blocked::Passes]
        .choose(rng)
        .unwrap();
    // Keys that cannot go together leave the built-in variant.
    Variant::new("club", rules).unwrap_or(base)
}

/// Plays up to `most` random actions, so the game may stop in the middle of a turn.
fn play_at_random(game: &mut morris::Game, most: usize, rng: &mut ChaCha8Rng) {
    for _ in 0..most {
        if game.outcome().is_none() {
            game.play(*game.position().legal_actions().choose(rng).unwrap())
                .unwrap();
        }
    }
}

fn only_game(text: &str) -> morris::Game {
    match &records(text)[..] {
        [
            Ok(Record {
                game: Game::Morris(game),
                ..
            }),
        ] => game.clone(),
        [Err(error)] => panic!("{error}\n{text}"),
        _ => panic!("not one game of Morris:\n{text}"),
    }
}

#[test]
fn random_games_under_random_rules_read_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut written = String::new();
    for _ in 0..1500 {
        let draws = DrawRules {
            plies: *[0, 20, 100].choose(&mut rng).unwrap(),
            repetitions: rng.random_range(2..5),
        };
        let start = morris::Position::start(random_variant(&mut rng));
        let mut game = morris::Game::from_position(start, draws);
        play_at_random(
            &mut game,
            *[0, 0, 9, 25].choose(&mut rng).unwrap(),
            &mut rng,
        );
        game = morris::Game::from_position(game.position().clone(), draws);
        play_at_random(&mut game, rng.random_range(0..120), &mut rng);

        let pgn = Record::new(Game::Morris(game.clone())).to_string();
        assert_eq!(only_game(&pgn), game, "{pgn}");
        let (tags, movetext) = pgn.split_once("\n\n").unwrap();
        assert_eq!(
            only_game(&format!("{tags}\n\n{}", movetext.replace('x', " x"))),
            game,
            "{pgn}"
        );
        if game.moves().next_back() != Some(morris::Move::PASS) {
            assert_eq!(
                only_game(&format!("{tags}\n\n{}", movetext.replace("pass", ""))),
                game,
                "{pgn}"
            );
        }
        written.push_str(movetext);
    }
    let has_two_removals = |word: &str| word.matches('x').count() > 1;
    assert!(
        written.split(' ').any(has_two_removals)
            && written.contains(" pass")
            && written.contains(". x")
    );
}

#[test]
fn a_long_definition_fits_the_lines_of_pgn() {
    let files = || 'a'..='h';
    let across = (1..=4).flat_map(|rank| {
        files()
            .zip(files().skip(1))
            .map(move |(from, to)| format!("'{from}{rank} {to}{rank}'"))
    });
    let up = files().flat_map(|file| {
        [
            format!("'{file}1 {file}2 {file}3'"),
            format!("'{file}3 {file}4'"),
        ]
    });
    let lines: Vec<_> = across.chain(up).collect();
    let variants: Variants = format!("[grid]\nlines = [{}]", lines.join(","))
        .parse()
        .unwrap();
    let start = morris::Position::start(variants.get("grid").unwrap());
    let game = morris::Game::from_position(start, DrawRules::USUAL);
    let pgn = Record::new(Game::Morris(game.clone())).to_string();
    assert!(
        pgn.contains("[VariantRules3 ") && pgn.lines().all(|line| line.len() <= 255),
        "{pgn}"
    );
    assert_eq!(only_game(&pgn), game);
}

/// Writes moves as Sanmill does: in numbered pairs, with up to three removals joined to each.
fn in_sanmills_style(game: &morris::Game) -> String {
    let mut entries: Vec<Vec<String>> = Vec::new();
    for action in game
        .moves()
        .flat_map(morris::Move::actions)
        .map(|action| morris::Move::PASS.then(action))
    {
        let text = game.position().format_move(action);
        match entries.last_mut() {
            Some(entry) if action.is_capture() && entry.len() < 4 => entry.push(text),
            _ => entries.push(vec![text]),
        }
    }
    let entries: Vec<_> = entries.iter().map(|entry| entry.concat()).collect();
    let rows = entries
        .chunks(2)
        .zip(1..)
        .map(|(pair, number)| format!("{number:2}. {}", pair.join(" ")));
    rows.collect::<Vec<_>>().join("\n")
}

#[test]
fn sanmills_records_open_in_each_of_its_rule_sets_and_are_written_back() {
    let names = "Nine Men's Morris|Twelve Men's Morris|Lasker Morris|Morabaraba|Dooz|Russian Mill|Cham Gonu|Zhi Qi|\
        Cheng San Qi|Da San Qi|Mul-Mulan|Nerenchi|El Filja";
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for name in names.split('|') {
        let tag = format!("[Variant \"{name}\"]");
        for _ in 0..40 {
            let mut game = only_game(&tag);
            play_at_random(&mut game, 50, &mut rng);
            let text = format!("{tag}\n\n{} *", in_sanmills_style(&game));
            assert_eq!(only_game(&text), game, "{text}");
            let pgn = Record::new(Game::Morris(game.clone()))
                .into_sanmill()
                .unwrap()
                .pgn;
            assert!(pgn.contains(&tag), "{pgn}");
            assert_eq!(only_game(&pgn), game, "{pgn}");
        }
    }
}

#[test]
fn numbers_are_checked_when_a_side_moves_twice() {
    let start = "[Variant \"nerenchi\"] [FEN \"WW./.../.../....../W../.B./B.B b 0 1 0 12\"]";
    let pgn = records(&format!("{start} d5 d5-e5 a7-a4"))
        .remove(0)
        .unwrap()
        .to_string();
    assert!(
        pgn.ends_with("12... d5 13... d5-e5 14. a7-a4 *\n\n"),
        "{pgn}"
    );
    let error = records(&pgn.replace("14.", "15.")).remove(0).unwrap_err();
    assert_eq!(
        error.cause,
        "it is numbered 15, so a move is missing or extra"
    );
}
