//! How the searcher chooses: by search, by the book, by a tablebase, and at a lower skill level.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use proptest::test_runner::TestRunner;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::book::Book;
use super::{SearchResult, Searcher, Skill, TablebaseCache};
use crate::morris::evaluation::{NearestNetwork, feature_rules};
use crate::morris::hardware::cpu::{Cpu, Portable, tuned, with_best_cpu};
use crate::morris::notation::tests::positions;
use crate::morris::rules::tests::{game, games_of, position, rows, rule_sets, seeded};
use crate::morris::rules::{Color, DrawRules, FastRules, Game, Move, Position, Variant};
use crate::morris::search::{Info, Limits, Score, Signals, TimeSource};
use crate::morris::tablebase::{Dtz, Tablebase};

/// A searcher with the tablebases that need no files.
pub struct TestEngine {
    pub searcher: Searcher,
    pub tablebases: TablebaseCache,
}

impl TestEngine {
    pub fn new() -> Self {
        Self {
            searcher: Searcher::with_hash(1).unwrap(),
            tablebases: TablebaseCache::default(),
        }
    }

    /// The result, and every line that was reported on the way.
    pub fn go(&mut self, game: &Game, limits: &Limits) -> (SearchResult, Vec<Info>) {
        let (signals, mut infos) = (Signals::default(), Vec::new());
        let record = |info: &Info| infos.push(info.clone());
        let result = self
            .tablebases
            .search(&mut self.searcher, game, limits, &signals, record);
        (result.unwrap(), infos)
    }

    fn best_line(&mut self, game: &Game, depth: u32) -> Info {
        self.go(game, &Limits::depth(depth)).0.info
    }

    fn play_out(&mut self, mut game: Game) -> Game {
        while game.outcome().is_none() {
            game.play(self.best_line(&game, 2).pv[0]).unwrap();
        }
        game
    }
}

/// The slide that takes a man back.
pub fn reversed(slide: Move) -> Option<Move> {
    Some(Move::slide(slide.to()?, slide.from()?))
}

fn six_men_wins() -> impl Iterator<Item = (Position, u32)> {
    let rows = rows(include_str!("../../../tests/vectors/values-six.tsv"));
    rows.filter_map(|row| Some((position(row[0]), row[1].strip_prefix("win ")?.parse().ok()?)))
}

#[test]
fn won_positions_are_won_against_the_best_defence() {
    let mut engine = TestEngine::new();
    for (start, distance) in six_men_wins() {
        let game = engine.play_out(Game::from_position(start.clone(), DrawRules::USUAL));
        assert_eq!(
            game.outcome().unwrap().winner,
            Some(start.turn()),
            "{start}"
        );
        let slides = game
            .history()
            .iter()
            .take_while(|(_, played)| !played.is_zeroing())
            .count();
        assert_eq!(
            game.history().len().min(slides + 1),
            distance as usize,
            "{start}"
        );
    }
}

#[test]
fn three_men_is_won_in_nine_plies() {
    // DTZ stops at each placement, so only a search says how long the whole game takes.
    let (result, _) = TestEngine::new().go(&game("three .../.../... w 3 3", ""), &Limits::mate(5));
    assert_eq!(result.info.score, Score::Mate { plies: 9 });
}

#[test]
fn three_men_lasts_nine_plies_in_self_play() {
    let mut engine = TestEngine::new();
    for _ in 0..20 {
        let game = engine.play_out(game("three .../.../... w 3 3", ""));
        assert_eq!(game.moves().len(), 9, "{game:?}");
    }
}

#[test]
fn a_winner_steers_round_a_third_repetition() {
    let (mut engine, mut steered) = (TestEngine::new(), 0);
    for (start, _) in six_men_wins().filter(|&(_, distance)| (5..40).contains(&distance)) {
        // Play the first two plies of best play, take them back by sliding, and play them again.
        let mut game = Game::from_position(start.clone(), DrawRules::USUAL);
        let line = engine.best_line(&game, 1).pv;
        let back = |played| reversed(played).unwrap();
        let moves = [
            line[0],
            line[1],
            back(line[0]),
            back(line[1]),
            line[0],
            line[1],
        ];
        if !moves
            .iter()
            .all(|&played| game.play(played).is_ok() && !game.position().owes_capture())
        {
            continue;
        }
        if matches!(engine.best_line(&game, 1).value, Some(Dtz::Win(_))) {
            assert_eq!(
                engine.play_out(game).outcome().unwrap().winner,
                Some(start.turn()),
                "{start}"
            );
            steered += 1;
        }
    }
    assert!(steered > 10, "{steered}");
}

#[test]
fn other_ply_limits_are_exact_on_small_boards() {
    let tablebases = TablebaseCache::default();
    let (start, distance) = six_men_wins()
        .find(|(start, distance)| start.clock == 0 && *distance > 30)
        .unwrap();
    let value = |plies| {
        tablebases.value(&Game::from_position(
            start.clone(),
            DrawRules {
                plies,
                ..DrawRules::USUAL
            },
        ))
    };
    assert!(matches!(value(distance - 1), Some(Dtz::CursedWin(_))));
    assert_eq!(value(100), Some(Dtz::Win(distance)));
    assert!(matches!(value(0), Some(Dtz::Win(plies)) if plies <= distance));
}

#[test]
fn the_book_varies_and_keeps_the_draw() {
    let book = &Book::of(&Variant::default()).unwrap().tablebase;
    let (mut engine, mut openings) = (TestEngine::new(), HashSet::new());
    for _ in 0..20 {
        let mut game = game("nine .../.../.../....../.../.../... w 9 9", "");
        for _ in 0..7 {
            game.play(engine.best_line(&game, 1).pv[0]).unwrap();
            assert_eq!(book.probe_dtz(game.position()), Ok(Dtz::Draw));
        }
        openings.insert(
            FastRules::NINE
                .board
                .canonical_key(game.position().layout()),
        );
    }
    assert!(openings.len() > 10, "{}", openings.len());
}

#[test]
fn networks_are_symmetric_and_the_same_on_every_processor() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for name in ["nine", "twelve", "lasker", "chamgonu"] {
        let start = Position::start(name.parse().unwrap());
        let network = NearestNetwork::to(start.rules()).unwrap().network;
        let (rules, mut position) = (feature_rules(start.rules()).unwrap(), start.clone());
        for _ in 0..2000 {
            let (layout, blocked) = (position.layout(), position.state.blocked);
            let portable = tuned!(
                Portable,
                network.predict_with_blocked(Portable, rules, layout, blocked)
            );
            for symmetry in 0..16 {
                let image = rules.board.layout_image(symmetry, layout);
                let blocked = rules.board.image(symmetry, blocked);
                let best = with_best_cpu!(|cpu| tuned!(
                    cpu,
                    network.predict_with_blocked(cpu, rules, image, blocked)
                ));
                assert_eq!(best.to_bits(), portable.to_bits(), "{position}");
            }
            let played = position.legal_moves().choose(&mut rng).copied();
            position = played.map_or(start.clone(), |played| position.after(played));
        }
    }
}

#[test]
fn low_levels_go_wrong_more_often_even_in_a_solved_game() {
    let errors = [0, 10, 20].map(|level| {
        let mut engine = TestEngine::new();
        engine.searcher.options_mut().skill = Skill(level);
        let errs = |(start, _): &(Position, u32)| {
            let mut game = Game::from_position(start.clone(), DrawRules::USUAL);
            game.play(engine.best_line(&game, 20).pv[0]).unwrap();
            !matches!(engine.tablebases.value(&game), Some(Dtz::Loss(_)))
        };
        six_men_wins().filter(errs).count()
    });
    assert!(
        errors[0] > errors[1] && errors[1] > errors[2] && errors[2] == 0,
        "{errors:?}"
    );
}

#[test]
fn threads_agree_on_a_forced_end() {
    let game = game("nine-nofly BBB/W../.../W....W/.../.W./... w 0 0", "");
    let mut engine = TestEngine::new();
    engine.searcher.options_mut().threads = 3;
    let info = engine.best_line(&game, 8);
    assert_eq!(game.position().format_move(info.pv[0]), "b6-d6");
    assert_eq!(info.score, Score::Mate { plies: 1 });
}

#[test]
fn positions_that_no_game_reaches_get_a_legal_move() {
    let engine = RefCell::new(TestEngine::new());
    let tried = TestRunner::new(seeded(1000)).run(&positions(), |position| {
        let game = Game::from_position(position.clone(), DrawRules::USUAL);
        // Names with suffixes are left out, so that few games have to be solved.
        if game.outcome().is_none() && !position.variant().name().contains('-') {
            let played = engine.borrow_mut().best_line(&game, 2).pv[0];
            assert!(position.legal_moves().contains(&played), "{position}");
        }
        Ok(())
    });
    tried.unwrap();
}

/// Checks that a line is legal, and that each of its moves finishes a turn.
fn assert_whole_turns(game: &Game, pv: &[Move]) {
    assert!(!pv.is_empty());
    let mut game = game.clone();
    for &turn in pv {
        assert_eq!(game.outcome(), None, "{pv:?}");
        game.play(turn).unwrap();
        assert!(!game.is_mid_turn(), "{pv:?}");
    }
}

#[test]
fn every_rule_set_gets_whole_legal_turns_under_every_limit() {
    let searcher = RefCell::new(Searcher::with_hash(1).unwrap());
    let limits = [
        Limits::depth(1),
        Limits::depth(4),
        Limits::nodes(0),
        Limits::nodes(700),
        Limits::mate(2),
        Limits::move_time(Duration::ZERO),
    ];
    let cases = (
        games_of(rule_sets()),
        0..limits.len(),
        1..=3_usize,
        1..=2_usize,
        0..60_u8,
    );
    let check = |(game, limit, multi_pv, threads, skill): (Game, usize, usize, usize, u8)| {
        let mut searcher = searcher.borrow_mut();
        let options = searcher.options_mut();
        (options.multi_pv, options.threads, options.skill) = (multi_pv, threads, Skill(skill));
        let mut first_moves = Vec::new();
        let result = searcher.search(&game, &limits[limit], &Signals::default(), |info| {
            assert_whole_turns(&game, &info.pv);
            first_moves.truncate(info.multi_pv - 1);
            assert!(!first_moves.contains(&info.pv[0]));
            first_moves.push(info.pv[0]);
        });
        assert_eq!(result.is_none(), game.outcome().is_some());
        assert_eq!(
            result.map(|result| result.best_move),
            first_moves.first().copied()
        );
        Ok(())
    };
    TestRunner::new(seeded(600)).run(&cases, check).unwrap();
}

/// El Filja at the end of placing, where each side has six mills and so takes six men.
fn game_of_many_removals() -> Game {
    let lines = "'a1 a2 a3', 'b1 b2 b3', 'c1 c2 c3', 'a1 b1 c1', 'a2 b2 c2', 'a3 b3 c3', 'd1 d2', \
        'e1 e2 e3', 'f1 f2 f3', 'g1 g2 g3', 'e1 f1 g1', 'e2 f2 g2', 'e3 f3 g3', 'd2 d3', \
        'a3 a4', 'b3 b4', 'c3 c4', 'e3 e4', 'f3 f4', 'g3 g4', 'c2 d2', 'd2 e2'";
    let definition = format!("base = 'elfilja', lines = [{lines}]");
    let mut game = Game::new(Variant::from_definition("own", &definition).unwrap());
    for (white, black) in [('a', 'e'), ('b', 'f'), ('c', 'g')] {
        for rank in 1..=4 {
            for file in [white, black] {
                let played = game.position().parse_move(&format!("{file}{rank}"));
                game.play(played.unwrap()).unwrap();
            }
        }
    }
    game
}

#[test]
fn a_turn_of_many_removals_is_chosen_without_listing_its_orders() {
    let (mut game, mut engine) = (game_of_many_removals(), TestEngine::new());
    // There are 665,280 orders.
    for limits in [
        Limits::nodes(0),
        Limits::depth(2),
        Limits {
            nodes: Some(0),
            ..Limits::mate(9)
        },
    ] {
        let (result, _) = engine.go(&game, &limits);
        assert_eq!(result.best_move.removals().len(), 6);
        assert_whole_turns(&game, &result.info.pv);
        assert!(result.info.nodes < 100_000, "{}", result.info.nodes);
    }

    let start = game.position().parse_move("xg4xe1").unwrap();
    let limits = Limits {
        search_moves: vec![start],
        ..Limits::depth(2)
    };
    let best = engine.go(&game, &limits).0.best_move;
    assert_eq!(
        (&best.removals()[..2], best.removals().len()),
        (start.removals(), 6)
    );

    game.play(start).unwrap();
    assert_eq!(engine.best_line(&game, 1).pv[0].removals().len(), 4);
}

#[test]
fn a_turn_is_one_ply_of_a_mate_however_many_men_it_takes() {
    // White slides between two of Black's four men, and takes both.
    let game = game("mulmulan B.B/.W./.../....../.../..B/WWB w 0 0", "");
    let info = TestEngine::new().best_line(&game, 1);
    assert_eq!(
        (info.score, info.pv[0].removals().len()),
        (Score::Mate { plies: 1 }, 2)
    );
}

#[test]
fn a_side_with_two_turns_running_keeps_its_score() {
    let variant = Variant::from_definition("own", "base = 'three', first-to-slide = 'black'");
    let mut game = Game::new(variant.unwrap());
    for text in ["a1", "b2", "c1", "b1", "a2"] {
        game.play(game.position().parse_move(text).unwrap())
            .unwrap();
    }
    // With b3 ruled out, Black places beside it and then slides there.
    let search_moves = vec![game.position().parse_move("c3").unwrap()];
    let (result, _) = TestEngine::new().go(
        &game,
        &Limits {
            search_moves,
            ..Limits::depth(3)
        },
    );
    assert_eq!(result.info.score, Score::Mate { plies: 2 });
    assert_eq!(result.info.score.mate_in_moves(game.position()), Some(2));
    for turn in result.info.pv {
        game.play(turn).unwrap();
    }
    assert_eq!(game.outcome().unwrap().winner, Some(Color::Black));
}

/// Time that gains a millisecond whenever it is read.
#[derive(Default)]
struct TickingTime(AtomicU64);

impl TimeSource for TickingTime {
    fn now(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(1, Relaxed))
    }
}

#[test]
fn time_comes_from_the_callers_source_and_counts_from_the_ponder_hit() {
    let mut searcher = Searcher::with_hash(1).unwrap();
    searcher.set_time_source(TickingTime::default());
    let (game, signals) = (Game::new("dooz".parse().unwrap()), Signals::default());
    let limits = Limits {
        ponder: true,
        ..Limits::move_time(Duration::from_millis(20))
    };
    let mut hit_at = Duration::ZERO;
    let result = searcher.search(&game, &limits, &signals, |info| {
        if info.depth == 7 && hit_at.is_zero() {
            hit_at = info.time;
            signals.ponder_hit();
        }
    });
    let info = result.unwrap().info;
    assert!(
        info.depth >= 7 && (20..30).contains(&info.time.abs_diff(hit_at).as_millis()),
        "{info:?}"
    );
}

#[test]
fn a_mate_search_leaves_the_transposition_table_alone() {
    let game = Game::new("twelve-plain".parse().unwrap());
    let [(first, again), after_mate_search] = [false, true].map(|looks_for_mate| {
        let mut engine = TestEngine::new();
        let first = engine.best_line(&game, 6).nodes;
        if looks_for_mate {
            engine.go(&game, &Limits::mate(1));
        }
        (first, engine.best_line(&game, 6).nodes)
    });
    assert!(again < first, "{first}, {again}");
    assert_eq!(after_mate_search, (first, again));
}

#[test]
fn a_tablebase_is_used_only_for_its_own_rules() {
    let mut searcher = Searcher::with_hash(1).unwrap();
    let tablebase = Tablebase::solve(&"three".parse().unwrap(), None).unwrap();
    searcher.set_tablebase(Some(tablebase.into()));
    let mut value = |name: &str| {
        let game = Game::new(name.parse().unwrap());
        let result = searcher.search(&game, &Limits::depth(2), &Signals::default(), |_| {});
        result.unwrap().info.value
    };
    assert_eq!(
        [value("three"), value("three-plain")],
        [Some(Dtz::Win(1)), None]
    );
}

#[test]
fn a_weak_move_that_loses_is_not_passed_off_as_the_positions_mate() {
    // Black threatens g7, and every other move of White's loses.
    let game = game("nine-firstmill BB./.../.../....../.../.W./W.. w 7 7", "");
    let (mut engine, mut blunders) = (TestEngine::new(), 0);
    engine.searcher.options_mut().skill = Skill(0);
    for _ in 0..100 {
        let info = engine.best_line(&game, 1);
        let is_mated = info.score == Score::Mate { plies: -2 };
        assert_eq!(info.is_lower_bound, is_mated);
        blunders += u32::from(is_mated);
    }
    assert!(blunders > 0);
}
