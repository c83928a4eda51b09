//! Morra-board over the protocol.

use sha2::{Digest, Sha256};

use crate::harness::{Engine, field, pipe, snapshot, transcript};

pub const SMALL_BOARD: &str =
    "setoption name BoardFile value tests/boards/small.toml\nsetoption name Variant value morra";

pub fn engine_at(position: &str) -> Engine {
    let mut engine = Engine::start();
    engine.tell(&format!("{SMALL_BOARD}\nposition {position}"));
    engine
}

/// The move that commits to a hand.
fn commit(hand: &str, nonce: &str) -> String {
    let hash = Sha256::digest(format!("{hand}:{nonce}"));
    hash.iter()
        .fold("seal:".into(), |text, byte| format!("{text}{byte:02x}"))
}

#[test]
fn a_game_in_open_rounds() {
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r#""cost":[^}]+"#, r#""cost":[cost]"#);
    let _redacting = settings.bind_to_scope();
    snapshot!(transcript(&format!(
        "
        {SMALL_BOARD}
        query board
        query moves
        move a1 a2
        query moves
        move 1+0
        d
        query state
        go perft 2
        move 0+0 2+0
        query result
        go
        undo
        query fen
        "
    )));
}

#[test]
fn a_round_with_a_commitment() {
    snapshot!(transcript(&format!(
        "
        {SMALL_BOARD}
        position fen morra b1,a4 1 cw 7
        move {}
        query turn
        query moves
        query fen
        move 0
        query turn
        query moves
        move open:1:secret
        move open:2:secret
        query result
        undo 2
        query turn
        ",
        commit("2", "secret")
    )));
}

#[test]
fn positions_set_the_players_and_the_direction() {
    snapshot!(transcript(&format!(
        "
        {SMALL_BOARD}
        setoption name Players value 4
        query fen
        position fen morra a1,a4,b4 3 ccw 11 moves 1+0
        query result
        ucinewgame
        query fen
        setoption name Direction value cw
        setoption name MaxRounds value 1
        move a1 a1 a3 0+0
        query result
        go
        # Managers differ about draws, so play may go on.
        move 0+0
        query fen
        "
    )));
}

#[test]
fn two_engines_play_a_game_with_commitments() {
    let mut engines = [engine_at("startpos"), engine_at("startpos")];
    let mut moves: Vec<String> = Vec::new();
    loop {
        let position = format!("position startpos moves {}", moves.join(" "));
        for engine in &mut engines {
            engine.tell(&position);
        }
        if engines[0].query("gameover") == "true" {
            break;
        }
        let seat = moves.len() % 2;
        assert_eq!(engines[0].query("turn"), (seat + 1).to_string());
        moves.push(engines[seat].best_move(""));
    }
    for round in moves[2..].chunks(3) {
        let (hand, nonce) = round[2]
            .strip_prefix("open:")
            .unwrap()
            .split_once(':')
            .unwrap();
        assert_eq!((&round[0], nonce.len()), (&commit(hand, nonce), 32));
    }
    let [first, second] = engines.each_mut().map(|engine| engine.query("result"));
    assert!(
        first == second && first.ends_with("win"),
        "{first}, {second}"
    );
}

#[test]
fn a_commitment_outlives_position_and_undo() {
    let mut engine = engine_at("startpos moves a1 a4");
    let commitment = engine.best_move("movetime 10");
    assert_ne!(engine.best_move("movetime 10"), commitment);
    engine.tell(&format!(
        "position startpos\nmove a1 a4 {commitment} 3\nundo\nmove 1"
    ));
    let reveal = engine.best_move("");
    engine.tell(&format!("move {reveal}"));
}

#[test]
fn reveal_opens_a_seat_s_commitment_and_may_play_the_round() {
    let mut engine = engine_at("startpos moves a1 a4");
    let commitments = [engine.best_move("seat 1"), engine.best_move("seat 2")];
    for (command, commitment) in [
        ("reveal seat 1", &commitments[0]),
        ("reveal", &commitments[1]),
    ] {
        let answer = engine.ask(command).join("\n");
        let [hand, nonce] = ["revealed", "nonce"].map(|name| field(&answer, name).unwrap());
        assert_eq!(
            (&commit(hand, nonce), field(&answer, "move")),
            (commitment, None)
        );
    }
    assert_eq!(engine.query("fen"), "morra a1,a4 1 cw 0");

    let answer = engine.ask("reveal 3").join("\n");
    let round = format!("3+{}", field(&answer, "revealed").unwrap());
    assert_eq!(field(&answer, "move"), Some(round.as_str()));
    let expected = engine_at(&format!("startpos moves a1 a4 {round}")).query("fen");
    assert_eq!(engine.query("fen"), expected);
    assert_eq!(engine.ask("reveal 3").last().unwrap(), "revealed none");
    engine.tell("position startpos moves a1 a4");
    assert_eq!(engine.query("fen"), "morra a1,a4 1 cw 0");
}

#[test]
fn commitments_repeat_only_with_a_seed() {
    let commitments = |seed: u32| {
        let setup = format!("{SMALL_BOARD}\nsetoption name Seed value {seed}");
        let mut lines = pipe(format!(
            "{setup}\nmove a1 a4\ngo\nucinewgame\nmove a1 a4\ngo"
        ));
        lines.retain(|line| line.starts_with("bestmove"));
        assert_ne!(lines[0], lines[1]);
        lines
    };
    assert_eq!(commitments(7), commitments(7));
    assert_ne!(commitments(7), commitments(8));
    assert_ne!(commitments(0), commitments(0));
}

#[test]
fn values_strategies_and_scores_agree_with_the_vectors() {
    let mut engine = engine_at("startpos");
    for line in include_str!("../vectors/morra-values.tsv")
        .lines()
        .skip(1)
        .step_by(20)
    {
        let (position, expected) = line.split_once('\t').unwrap();
        engine.tell(&format!("position fen {position}"));
        let values = engine.query_numbers("value");
        assert!(
            (values[0] - expected.parse::<f64>().unwrap()).abs() < 1e-6,
            "{line}"
        );
        assert!((engine.query_numbers("strategy 2").iter().sum::<f64>() - 1.0).abs() < 1e-9);
        let said = engine.ask("go seat 2").join(" ");
        let score: f64 = field(&said, "cp").unwrap().parse().unwrap();
        assert!((score - 1000.0 * (values[1] - 0.5)).abs() < 0.501, "{line}");
    }
}
