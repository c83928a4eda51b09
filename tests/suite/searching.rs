//! What `go` and its limits do in Morris.

use crate::harness::{Engine, REGIONAL_VARIANTS, field, is_search_info, pipe};

const MIDDLE_GAME: &str = "position startpos moves d2 d6 b4 f4 a1 g7 c3 e5";

/// The `info` lines and the `bestmove` line.
fn search(setup: &str, limits: &str) -> (Vec<String>, String) {
    let mut lines = pipe(format!("{MIDDLE_GAME}\n{setup}\ngo {limits}"));
    let best = lines.pop().unwrap();
    assert!(
        !lines.is_empty() && lines.iter().all(|line| is_search_info(line)),
        "{lines:?}"
    );
    (lines, best)
}

fn pv(info: &str) -> &str {
    info.split_once(" pv ").unwrap().1
}

#[test]
fn every_info_line_is_complete_and_its_pv_is_legal() {
    let (infos, best) = search("", "depth 6");
    let mut referee = Engine::start();
    for info in &infos {
        for name in ["depth", "cp", "nodes", "nps", "time"] {
            assert!(field(info, name).unwrap().parse::<i64>().is_ok(), "{info}");
        }
        assert!(
            field(info, "cp") != Some("0") || pv(info).contains(' '),
            "{info}"
        );
        referee.tell(&format!("{MIDDLE_GAME} {}", pv(info)));
    }
    let last = infos.last().unwrap();
    assert_eq!(field(last, "depth"), Some("6"));
    assert_eq!(best, format!("bestmove {}", field(last, "pv").unwrap()));
}

#[test]
fn a_level_score_at_depth_one_has_two_moves() {
    for info in pipe("setoption name MultiPV value 24\ngo depth 1") {
        assert!(
            field(&info, "cp") != Some("0") || pv(&info).contains(' '),
            "{info}"
        );
    }
}

#[test]
fn go_plays_nothing() {
    let mut engine = Engine::start();
    let before = engine.query("state");
    engine.best_move("depth 3");
    assert_eq!(engine.query("state"), before);
}

#[test]
fn a_spent_or_missing_clock_means_move_at_once() {
    let clocks = [
        "wtime 0 btime 9000000",
        "wtime -5 winc 9000000",
        "btime 9000000",
        "p2time 9000000",
    ];
    for limits in clocks
        .into_iter()
        .chain(["movetime 0", "depth 0", "nodes 0", "mate 0"])
    {
        let (infos, _) = search("", limits);
        assert_eq!(field(infos.last().unwrap(), "depth"), Some("1"), "{limits}");
    }
}

#[test]
fn the_first_limit_reached_ends_the_search() {
    let huge = "99999999999999999999999";
    let (infos, _) = search(
        "",
        &format!("movestogo 0 wtime {huge} depth 3 winc {huge} movetime {huge}"),
    );
    assert_eq!(field(infos.last().unwrap(), "depth"), Some("3"));
}

#[test]
fn multipv_ranks_distinct_moves_among_the_searchmoves() {
    let (infos, _) = search(
        "setoption name MultiPV value 5",
        "searchmoves A7 g1 d5 a7 depth 3",
    );
    let last: Vec<_> = infos
        .iter()
        .filter(|info| field(info, "depth") == Some("3"))
        .collect();
    let column = |name| {
        last.iter()
            .map(|info| field(info, name).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(column("multipv"), ["1", "2", "3"]);
    let mut moves = column("pv");
    moves.sort_unstable();
    assert_eq!(moves, ["a7", "d5", "g1"]);
}

#[test]
fn searchmoves_takes_a_capture_as_its_own_token() {
    let (_, best) = search(
        "position startpos moves a1 a7 d1 d7",
        "depth 2 searchmoves g1 xd7",
    );
    assert_eq!(best, "bestmove g1xd7");
}

#[test]
fn the_ponder_option_names_the_expected_reply() {
    let (infos, best) = search("setoption name Ponder value true", "depth 4");
    let line: Vec<_> = pv(infos.last().unwrap()).split(' ').collect();
    assert_eq!(best, format!("bestmove {} ponder {}", line[0], line[1]));
}

#[test]
fn a_new_game_forgets_the_search() {
    let mut engine = Engine::start();
    engine.tell("setoption name Seed value 1");
    let mut outcome = || {
        let lines = engine.ask(format!("ucinewgame\n{MIDDLE_GAME}\ngo depth 6"));
        let info = &lines[lines.len() - 2];
        (
            field(info, "nodes").unwrap().to_owned(),
            pv(info).to_owned(),
        )
    };
    assert_eq!(outcome(), outcome());
}

/// The last score and the move of a search that follows one of an earlier position in its game.
fn after_an_earlier_search(start: &str, earlier: &str, later: &str) -> (String, String) {
    let mut engine = Engine::start();
    engine.ask(format!("position fen {start} moves {earlier}\ngo depth 10"));
    let lines = engine.ask(format!(
        "position fen {start} moves {earlier} {later}\ngo depth 10"
    ));
    let info = &lines[lines.len() - 2];
    let kind = field(info, "score").unwrap();
    let score = format!("{kind} {}", field(info, kind).unwrap());
    (score, field(info, "pv").unwrap().to_owned())
}

#[test]
fn a_stored_mate_is_not_trusted_once_repetition_refutes_it() {
    let (score, played) = after_an_earlier_search(
        "nine-firstmill B.W/.B./.../.BBBW./W../W.W/... w 0 0 0 1",
        "b2-d2 b4-a4",
        "d2-b2 a4-b4 b2-d2 b4-a4",
    );
    assert_eq!([score, played], ["cp 0", "d2-b2"]);
}

#[test]
fn a_stored_mate_is_not_trusted_once_repetition_delays_it() {
    let (score, _) = after_an_earlier_search(
        "nine .WB/BW./B../B.BWB./.B./.W./..B w 0 0 0 1",
        "e4-e3 f4-f2",
        "e3-e4 f2-f4 e4-e3 f4-f2",
    );
    assert_eq!(score, "mate -4");
}

#[test]
fn every_named_rule_set_is_played_to_its_end() {
    let mut engine = Engine::start();
    for name in REGIONAL_VARIANTS.into_iter().chain(["nine-safemills"]) {
        engine.tell(&format!("setoption name Variant value {name}"));
        while engine.query("gameover") == "false" {
            let played = engine.best_move("nodes 300");
            let legal = engine.query("moves");
            assert!(
                legal.split(' ').any(|turn| turn == played),
                "{name}: {played}"
            );
            engine.tell(&format!("move {played}"));
        }
    }
}
