//! How the player chooses: by search, by the book, by the tables, and when it holds back.

use std::cell::RefCell;
use std::collections::HashSet;

use proptest::test_runner::TestRunner;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::{Oracle, Player, Request, Settings, Skill, book};
use crate::morris::evaluation::Evaluation;
use crate::morris::hardware::cpu::{Cpu, Portable, tuned, with_best_cpu};
use crate::morris::notation::tests::positions;
use crate::morris::rules::tests::{game, position, rows, seeded};
use crate::morris::rules::{DrawRules, FastRules, Game, PackedMove, Position};
use crate::morris::search::{Info, Limits, Score, Signals};
use crate::morris::tables::Value;

struct Rig {
    player: Player,
    oracle: Oracle,
    settings: Settings,
}

impl Rig {
    fn new() -> Self {
        let mut player = Player::new(1).unwrap();
        player.set_seed(1);
        Self {
            player,
            oracle: Oracle::default(),
            settings: Settings::default(),
        }
    }

    fn think(&mut self, game: &Game, depth: u32) -> (PackedMove, Vec<Info>) {
        let limits = Limits {
            depth: Some(depth),
            ..Limits::default()
        };
        let request = Request {
            game,
            limits: &limits,
            settings: self.settings,
            signals: &Signals::default(),
            oracle: &self.oracle,
        };
        let mut infos = Vec::new();
        (
            self.player
                .go(request, &mut |info| infos.push(info))
                .unwrap()
                .best,
            infos,
        )
    }

    fn play_out(&mut self, mut game: Game) -> Game {
        while game.outcome().is_none() {
            game.play_unchecked((self.think(&game, 2).0).into());
        }
        game
    }
}

fn six_men_wins() -> impl Iterator<Item = (Position, u32)> {
    let rows = rows(include_str!("../../../tests/vectors/values-six.tsv"));
    rows.filter_map(|row| Some((position(row[0]), row[1].strip_prefix("win ")?.parse().ok()?)))
}

#[test]
fn won_positions_are_won_against_the_best_defence() {
    let mut rig = Rig::new();
    for (start, distance) in six_men_wins() {
        let game = rig.play_out(Game::from_position(start.clone(), DrawRules::USUAL));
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
    // Distances stop at each placement, so only a search says how long the whole game takes.
    let limits = Limits {
        mate_plies: Some(9),
        ..Limits::default()
    };
    let (game, mut last) = (game("three .../.../... w 3 3", ""), None);
    let request = Request {
        game: &game,
        limits: &limits,
        settings: Settings::default(),
        signals: &Signals::default(),
        oracle: &Oracle::default(),
    };
    Player::new(1)
        .unwrap()
        .go(request, &mut |info| last = Some(info.score));
    assert_eq!(last, Some(Score::Mate { plies: 9 }));
}

#[test]
fn three_men_lasts_nine_plies_in_self_play() {
    let mut rig = Rig::new();
    for _ in 0..20 {
        let game = rig.play_out(game("three .../.../... w 3 3", ""));
        assert_eq!(game.history().len(), 9, "{:?}", game.tokens());
    }
}

#[test]
fn a_winner_steers_round_a_third_repetition() {
    let (mut rig, mut steered) = (Rig::new(), 0);
    for (start, _) in six_men_wins().filter(|&(_, distance)| (5..40).contains(&distance)) {
        // Play the first two plies of best play, take them back by sliding, and play them again.
        let mut game = Game::from_position(start.clone(), DrawRules::USUAL);
        let line = rig.think(&game, 1).1[0].pv.clone();
        let back =
            |played: PackedMove| PackedMove::slide(played.to().unwrap(), played.from().unwrap());
        let cycle = [line[0], line[1], back(line[0]), back(line[1])];
        let is_legal = cycle.iter().all(|&played| {
            game.position().packed_moves().contains(&played) && {
                game.play_unchecked((played).into());
                true
            }
        });
        if !is_legal {
            continue;
        }
        game.play_unchecked((line[0]).into());
        game.play_unchecked((line[1]).into());
        let (_, infos) = rig.think(&game, 1);
        if matches!(infos[0].value, Some(Value::Win(_))) {
            assert_eq!(
                rig.play_out(game).outcome().unwrap().winner,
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
    let oracle = Oracle::default();
    let (start, distance) = six_men_wins()
        .find(|(start, distance)| start.clock == 0 && *distance > 30)
        .unwrap();
    let value = |plies| {
        oracle.value(&Game::from_position(
            start.clone(),
            DrawRules {
                plies,
                ..DrawRules::USUAL
            },
        ))
    };
    assert_eq!(value(distance - 1), Some(Value::CursedWin));
    assert_eq!(value(100), Some(Value::Win(distance)));
    assert!(matches!(value(0), Some(Value::Win(plies)) if plies <= distance));
}

#[test]
fn the_book_varies_and_keeps_the_draw() {
    let book = book::NINE.as_ref().unwrap();
    let (mut rig, mut openings) = (Rig::new(), HashSet::new());
    for _ in 0..20 {
        let mut game = game("nine .../.../.../....../.../.../... w 9 9", "");
        for _ in 0..7 {
            game.play_unchecked((rig.think(&game, 1).0).into());
            assert_eq!(book.value_of(game.position()), Some(Value::Draw));
        }
        openings.insert(game.position().class());
    }
    assert!(openings.len() > 10, "{}", openings.len());
}

#[test]
fn networks_are_symmetric_and_the_same_on_every_processor() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    for variant in [FastRules::NINE, FastRules::TWELVE, FastRules::LASKER] {
        let Evaluation::Learned(network) = Evaluation::best_for(variant) else {
            panic!("{variant} has no network")
        };
        let mut position = Position::start(variant.variant());
        for _ in 0..2000 {
            let layout = position.layout();
            let portable = tuned!(Portable, network.predict(Portable, variant, layout));
            for symmetry in 0..16 {
                let image = variant.board.layout_image(symmetry, layout);
                let best = with_best_cpu!(|cpu| tuned!(cpu, network.predict(cpu, variant, image)));
                assert_eq!(best.to_bits(), portable.to_bits(), "{position}");
            }
            position = position
                .packed_moves()
                .choose(&mut dice)
                .map_or(Position::start(variant.variant()), |&played| {
                    position.after(played.into())
                });
        }
    }
}

#[test]
fn low_levels_go_wrong_more_often_even_in_a_solved_game() {
    let errors = [0, 10, 20].map(|level| {
        let mut rig = Rig::new();
        rig.settings.skill = Skill(level);
        let errs = |(start, _): &(Position, u32)| {
            let mut game = Game::from_position(start.clone(), DrawRules::USUAL);
            game.play_unchecked((rig.think(&game, 20).0).into());
            !matches!(rig.oracle.value(&game), Some(Value::Loss(_)))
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
    let mut rig = Rig::new();
    rig.settings.threads = 3;
    let (best, infos) = rig.think(&game, 8);
    assert_eq!(
        (
            game.position().format_move(best.into()).as_str(),
            infos.last().unwrap().score
        ),
        ("b6-d6", Score::Mate { plies: 1 })
    );
}

#[test]
fn positions_that_no_game_reaches_get_a_legal_move() {
    let rig = RefCell::new(Rig::new());
    let tried = TestRunner::new(seeded(1000)).run(&positions(), |position| {
        let game = Game::from_position(position.clone(), DrawRules::USUAL);
        // Without suffixes, so that few games have to be solved for it.
        if game.outcome().is_none() && !position.fast().to_string().contains('-') {
            let (played, _) = rig.borrow_mut().think(&game, 2);
            assert!(position.packed_moves().contains(&played), "{position}");
        }
        Ok(())
    });
    tried.unwrap();
}
