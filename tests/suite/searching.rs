//! What `go` and its limits do in Morris.

use crate::harness::{Engine, field, is_search_info, pipe};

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
