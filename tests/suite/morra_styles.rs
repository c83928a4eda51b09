//! The analysis that comes with a hand, and the adaptive style.

use crate::commands::Folder;
use crate::harness::{Engine, field, snapshot, transcript};
use crate::morra_games::{SMALL_BOARD, engine_at};

/// Here only a sum of 2 reaches the centre.
const CHANCE: &str = "fen morra b1,a4 1 cw 0";

/// Plays one round in which the other seat shows 0, and returns the engine's hand and its analysis.
fn round_against_zero(engine: &mut Engine) -> (String, Vec<String>) {
    let mut analysis = engine.ask(format!("ucinewgame\nposition {CHANCE}\ngo seat 1"));
    analysis.retain(|line| line.starts_with("info string"));
    let hand = field(&engine.ask("reveal 0")[0], "revealed")
        .unwrap()
        .to_owned();
    (hand, analysis)
}

fn wins_in_a_row(engine: &mut Engine, rounds: usize) -> bool {
    (0..rounds).all(|_| round_against_zero(engine).0 == "2")
}

#[test]
fn a_hand_comes_with_an_analysis_of_its_round() {
    snapshot!(transcript(&format!(
        "
        {SMALL_BOARD}
        position {CHANCE}
        go seat 1
        go seat 2
        "
    )));
}

#[test]
fn a_hand_costs_what_it_gives_up_against_the_other_seat_s_equilibrium_strategy() {
    let mut engine = engine_at("startpos");
    let mut numbers = |moves: &str, subject: &str| -> Vec<f64> {
        engine.tell(&format!("position {CHANCE} moves {moves}"));
        engine.query_numbers(subject)
    };
    let (value, rival) = (numbers("", "value")[0], numbers("", "strategy 2"));
    let mut expected_score = |own| -> f64 {
        (0..4)
            .map(|hand| rival[hand] * numbers(&format!("{own}+{hand}"), "value")[0])
            .sum()
    };
    let costs = [0, 1, 2, 3].map(|own| value - expected_score(own));
    for (own, expected) in costs.into_iter().enumerate() {
        engine.tell(&format!("position {CHANCE} moves {own}+0"));
        let state: serde_json::Value = engine.query_json("state");
        let cost = state["round"]["hands"][0]["cost"].as_f64().unwrap();
        assert!((cost - expected).abs() < 1e-6, "{own}: {cost}, {expected}");
    }
    assert!(costs.iter().any(|&cost| cost > 1e-3), "{costs:?}");
}

#[test]
fn adaptive_models_each_opponent_and_never_shows_its_strategy() {
    let mut engine = engine_at("startpos");
    engine.tell("setoption name Seed value 1");
    let (_, analysis) = round_against_zero(&mut engine);
    engine.tell("setoption name Style value adaptive\nsetoption name UCI_Opponent value Holmes");
    for _ in 0..10 {
        assert_eq!(round_against_zero(&mut engine).1, analysis);
    }
    assert!(wins_in_a_row(&mut engine, 20));

    let hands_of_strangers = (0..20).map(|stranger| {
        engine.tell(&format!(
            "setoption name UCI_Opponent value Irregular {stranger}"
        ));
        round_against_zero(&mut engine).0
    });
    assert!(hands_of_strangers.filter(|hand| hand == "2").count() < 15);
    engine.tell("setoption name UCI_Opponent value Holmes");
    assert!(wins_in_a_row(&mut engine, 20));
    engine.tell("setoption name Style value equilibrium");
    assert!(!wins_in_a_row(&mut engine, 20));
}

#[test]
fn adaptive_does_not_learn_from_rounds_that_are_taken_back() {
    let hands_taken_back = |engine: &mut Engine| -> Vec<String> {
        let hand = |_| {
            engine.ask("go seat 1");
            let hand = field(&engine.ask("reveal 0")[0], "revealed").map(String::from);
            engine.tell("undo");
            hand
        };
        (0..40).filter_map(hand).collect()
    };
    let mut engine = engine_at(CHANCE);
    engine.tell("setoption name Seed value 1");
    let equilibrium = hands_taken_back(&mut engine);
    assert_ne!(equilibrium, ["2"; 40]);
    engine.tell("setoption name Seed value 1\nsetoption name Style value adaptive");
    assert_eq!(hands_taken_back(&mut engine), equilibrium);

    // What earlier games taught it stays, whatever is tried and taken back.
    for _ in 0..10 {
        round_against_zero(&mut engine);
    }
    engine.tell(&format!("ucinewgame\nposition {CHANCE}"));
    for _ in 0..50 {
        engine.tell("move 0+3\nundo\nmove 1+3\nundo");
    }
    assert_eq!(hands_taken_back(&mut engine), ["2"; 40]);
}

#[test]
fn the_lab_measures_how_much_adaptive_play_gains_and_risks() {
    let report = Folder::new().run("lab adaptive --games 2").output();
    let figures = |opponent: &str| -> Vec<f64> {
        let rows = report.lines().filter_map(|row| row.strip_prefix(opponent));
        let words = rows.flat_map(|row| row.split([' ', '%']));
        words.filter_map(|word| word.parse().ok()).collect()
    };
    // A row has the best possible score, the share of the gain in per cent, and its margin.
    let fixed = figures("always 2");
    assert!(fixed[0] > 0.999 && fixed[1] > 50.0, "{report}");
    assert!(
        (figures("random, uniform")[0] - 0.943).abs() < 1e-9,
        "{report}"
    );
    // A row has the risk, the deepest loss, its margin and the worst run.
    for opponent in ["equilibrium", "bait and punish"] {
        let rows = figures(opponent);
        assert_eq!(rows[..5], [0.0, 0.0, 0.0, 0.0, 100.0], "{report}");
        assert!(rows[5] <= rows[7] && rows[7] <= 1.0, "{report}");
    }
}
