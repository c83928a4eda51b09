//! Morris over the protocol.

use crate::harness::{Engine, field, forced_transcript, pipe, snapshot, transcript};

#[test]
fn looking_at_a_game() {
    snapshot!(transcript(
        "
        setoption name Variant value three
        query board
        move b2 a1
        d
        query p1turn
        query turn
        query gameover
        query result
        query fen
        query moves
        query state
        go perft 2
        go perft 0
        "
    ));
}

#[test]
fn a_game_of_three() {
    snapshot!(transcript(
        "
        setoption name Variant value three
        move b2 a3 b1 b3 c3 a1 b1-c1 a1-b1 b2-c2
        d
        query result
        "
    ));
}

#[test]
fn a_game_of_six() {
    snapshot!(transcript(
        "
        setoption name Variant value six
        move a1 e5 a3 a5 b2 c5xb2 b2 c1 b3 b4 c2 d2
        d
        query result
        "
    ));
}

#[test]
fn a_game_of_nine() {
    snapshot!(transcript(
        "
        setoption name Variant value nine
        move d6 f4 b4 d2 b6 f6 b2xf4 f4 f2 d7 g1 a4 g7 g4 e4 d5 a1 d1 b4-c4 a4-b4 c4-c3 d2-d3
        move b2-d2 b4-b2 b6-b4 d7-a7 a1-a4 a7-d7 c3-c4xb2 d7-a7 b4-b2xd5 a7-d7 b2-b4xd7 d1-a1
        move b4-b2xd3 a1-d1 a4-a1
        d
        query result
        "
    ));
}

#[test]
fn a_game_of_twelve() {
    snapshot!(transcript(
        "
        setoption name Variant value twelve
        move b6 d6 b2 b4 f2 d2 f4 f6 g1 e3 g7 g4 a7 c5 a1 c3 d1xc5 d3xa7 a7 c5 d7xc5 c5 a4xg4
        move c4xf4 g1-g4 c5-d5 g4-g1xb4 d5-c5xb6 a7-b6 c4-b4 d7-a7xb4 c3-c4 a4-b4xc4 d3-c3
        move b4-a4xd2 f6-e5 d1-d2xc5 e5-d5 f2-f4 e3-f2 a4-b4xf2 c3-d7xf4 g1-f2xd6
        d
        query result
        "
    ));
}

#[test]
fn a_game_of_lasker() {
    snapshot!(transcript(
        "
        setoption name Variant value lasker
        move d2 d6 f4 b4 f2 f6 b2xf6 f6 b6 g4 a1 d1 d2-d3 d2 a7 a4 c4 e4 c3 c5 e3xe4 d6-d7 e3-e4
        move d1-g1 e4-e3xd7 g4-g7 e3-e4 f6-d6 e4-e3xd2 d6-f6 d3-d2xb4 f6-d6 d2-d3xa4 d6-f6
        move d3-d2xf6 c5-g4xb6 d2-d3xg7
        d
        query result
        "
    ));
}

#[test]
fn captures() {
    snapshot!(forced_transcript(
        "
        position startpos moves a1 a7 d1 d7 G1xA7
        query fen
        undo
        # A capture may be a token of its own.
        move g1
        query fen
        query turn
        query moves
        # A refused list takes back its capture, and leaves the mill.
        move xa7 a1
        query moves
        move xd7
        query state
        undo
        query fen
        "
    ));
}

#[test]
fn winning_by_a_capture() {
    snapshot!(forced_transcript(
        "
        position fen nine BBB/.../.../.W...W/.../.../WW. w 0 0 0 30
        go depth 3 searchmoves g4-g1xa7
        move g4g1 xa7
        query gameover
        query result
        query moves
        go depth 3
        move d7-d6
        "
    ));
}

#[test]
fn winning_by_a_blockade() {
    snapshot!(forced_transcript(
        "
        position fen nine-nofly WWW/B../.../B....B/.../.../... b 0 0 0 20
        go mate 1
        move b6-d6
        query result
        "
    ));
}

#[test]
fn drawing_by_repetition() {
    snapshot!(forced_transcript(
        "
        position fen nine B.B/B.B/.../....../.../W.W/W.W w 0 0 0 20
        move a1-d1 a7-d7 d1-a1 d7-a7 a1-d1 a7-d7 d1-a1
        query gameover
        move d7-a7
        query result
        go movetime 100
        setoption name DrawRepetitions value 0
        query result
        setoption name DrawRepetitions value 3
        # Managers differ about draws, so play may go on.
        move g1-d1
        query result
        "
    ));
}

#[test]
fn drawing_by_count() {
    snapshot!(forced_transcript(
        "
        position fen nine B.B/B.B/.../....../.../W.W/W.W w 0 0 99 70 moves a1-d1
        query result
        move a7-d7
        query result
        setoption name DrawPlies value 0
        query result
        "
    ));
}

#[test]
fn drawing_by_a_full_board() {
    snapshot!(forced_transcript(
        "
        position fen twelve WBW/BWB/WBW/BWBBWB/WBW/BWB/W.W b 0 1 0 12 moves d1
        query result
        go depth 1
        "
    ));
}

#[test]
fn a_position_sets_the_variant() {
    snapshot!(transcript(
        "
        position fen SIX-firstmill-NOFLY-plain 3/3/4/3/W2 b 5 6
        query fen
        position fen 3/3/4/3/3 w 6 6 moves c1
        query fen
        position startpos moves
        query fen
        "
    ));
}

#[test]
fn a_resent_move_list_gives_the_same_game_as_a_fresh_one() {
    let steps = [
        "position startpos moves a1 a7 d1",
        "position startpos moves a1 a7 d1 d7 g1",
        "position startpos moves a1 a7 d1 d7 g1xa7",
        "move b2",
        "position startpos moves a1 a7 d1 d7 g1xa7 b4",
        "undo 2",
        "position startpos moves a1 a7 d1 d7 g1xa7 b4",
        "position startpos moves a1 a7 d1 d7 g1xa7 b4 b2 b2",
        "position startpos moves a1 a7 d1 d7 g1xa7 b4 b2",
        "position startpos moves a1 a7",
        "setoption name Variant value twelve",
        "position startpos moves a1 a7",
    ];
    let mut engine = Engine::start();
    let mut variant = "";
    for step in steps {
        let answers = engine.ask(format!("{step}\nquery state"));
        if step.starts_with("position") {
            assert_eq!(
                answers,
                pipe(format!("{variant}\n{step}\nquery state")),
                "{step}"
            );
        } else if step.starts_with("setoption") {
            variant = step;
        }
    }
}

#[test]
fn the_engine_plays_every_variant_to_its_end() {
    let mut engine = Engine::start();
    for variant in engine.variants().into_iter().filter(|name| name != "morra") {
        engine.tell(&format!("setoption name Variant value {variant}"));
        while engine.query("gameover") == "false" {
            // A timed search does not wait for a small game to be solved.
            let token = engine.best_move("movetime 1000 depth 2");
            assert!(
                engine.query("moves").split(' ').any(|legal| legal == token),
                "{token}"
            );
            engine.tell(&format!("move {token}"));
        }
        assert_ne!(engine.query("result"), "none", "{variant}");
    }
}

#[test]
fn a_weak_level_marks_a_mate_that_a_better_move_would_avoid() {
    // Every move but g1 lets White close a mill and win.
    let position = "position fen nine-firstmill B../.../.../....../.../.../WW. b 7 8";
    let mut engine = Engine::start();
    engine.tell("setoption name Skill Level value 3");
    let mut blunders = 0;
    for seed in 1..=1000 {
        let lines = engine.ask(format!(
            "setoption name Seed value {seed}\n{position}\ngo depth 2"
        ));
        let [.., info, best] = &lines[..] else {
            panic!("{lines:?}")
        };
        let is_blunder = field(best, "bestmove") != Some("g1");
        assert_eq!(
            info.contains("score mate -1 lowerbound nodes"),
            is_blunder,
            "{lines:?}"
        );
        blunders += usize::from(is_blunder);
    }
    assert!(blunders > 0);
}
