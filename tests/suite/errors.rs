//! Every error is one line, changes nothing, and leaves no client waiting.

use crate::harness::{Engine, scratch, snapshot, transcript};

#[test]
fn malformed_commands() {
    snapshot!(transcript(
        "
        castle
        bestmove d2
        a-word-that-goes-on-for-much-more-than-forty-characters
        debug maybe
        ucinewgame please
        isready now
        move
        undo all
        go depth
        go depth -1
        go movetime soon
        go nodes 99999999999999999999
        go fast
        go searchmoves depth 1
        go perft
        go perft 2 depth 1
        go depth perft
        query
        query weather
        query fen twice
        query strategy 5
        reveal 4
        reveal seat
        query fen
        "
    ));
}

#[test]
fn bad_options() {
    snapshot!(transcript(
        "
        move d2
        setoption Hash 32
        setoption name
        setoption name Clear Hash
        setoption name Hash
        setoption name Hash value 0
        setoption name MultiPV value many
        setoption name Ponder value 1
        setoption name Variant value chess
        setoption name Players value 5
        setoption name Direction value up
        query fen
        "
    ));
}

#[test]
fn illegal_morris_moves() {
    snapshot!(transcript(
        "
        position startpos moves a1 a7 d1 d7
        move a1
        move d4
        move a1-a4
        move b2xa7
        move g1xa1
        move xa7
        move 2+1
        # All or none.
        move b2 b4 b2
        undo 5
        go depth 1 searchmoves a1
        go depth 1 searchmoves g1
        go seat 1
        query strategy 1
        reveal
        query fen
        "
    ));
}

#[test]
fn illegal_morra_moves() {
    snapshot!(transcript(
        "
        setoption name BoardFile value tests/boards/small.toml
        setoption name Variant value morra
        move b1
        go seat 1
        position fen morra a1,a3,a4 1 cw 0
        move 4+0
        move a1
        move 2
        go seat 3
        query strategy 3
        reveal 1
        go searchmoves 1+1
        move seal:0000000000000000000000000000000000000000000000000000000000000000 2
        move open:1:abc
        go
        query fen
        "
    ));
}

#[test]
fn impossible_positions() {
    snapshot!(transcript(
        "
        position
        position somewhere
        position startpos d2
        position fen
        position fen chess .../.../... w 3 3
        position fen nine .../.../... w 9 9 0 1
        position fen three WWW/W../... w 0 3 0 1
        position fen three .../.../... b 3 3 0 1
        position fen morra a1 1 cw 0
        position pos w:wd4:b:1
        position pos w:w:b
        "
    ));
}

#[test]
fn a_refused_position_is_never_served() {
    snapshot!(transcript(
        "
        position fen six .../.../..../.../... w 6 6 0 1 moves a1 a1
        query gameover
        query result
        query p1turn
        query fen
        query moves
        query state
        query value
        move d2
        undo
        d
        go infinite
        go perft 1
        isready
        # A new game ends that, and the variant did not change.
        ucinewgame
        query fen
        position nonsense
        query gameover
        position startpos moves d2
        query gameover
        "
    ));
}

#[test]
fn a_bad_board_file_is_named_and_the_game_goes_on() {
    let folder = scratch();
    let path = folder.path().join("two  words.toml");
    let set_board = format!("setoption name BoardFile value \"{}\"", path.display());
    let mut engine = Engine::start();
    engine.tell("setoption name Variant value morra\nmove a1");
    assert_eq!(engine.ask(&set_board).len(), 1);

    std::fs::write(
        &path,
        "name = \"x\"\nrings = [4, 2]\n[spots]\na1 = \"z9\"\n",
    )
    .unwrap();
    let answers = engine.ask(&set_board);
    assert!(
        matches!(&answers[..], [error] if error.contains("line 4")),
        "{answers:?}"
    );
    assert_eq!(engine.query("fen"), "morra a1,- 2 cw 0");

    std::fs::copy("tests/boards/trap.toml", &path).unwrap();
    engine.tell(&set_board);
    assert_eq!(engine.query("moves"), "a1 a2 a3 a4");
    engine.tell("setoption name BoardFile value <empty>");
    assert_ne!(engine.query("moves"), "a1 a2 a3 a4");
}

#[test]
fn a_path_of_the_wrong_kind_is_refused() {
    snapshot!(transcript(
        "
        setoption name TablePath value tests/boards/small.toml
        setoption name TablePath value tests/boards
        setoption name TablePath value tests/boards/not/made/yet
        setoption name BoardFile value tests/boards
        "
    ));
}

#[cfg(unix)]
#[test]
fn a_tables_folder_that_cannot_be_read_is_refused() {
    let folder = scratch();
    let path = folder.path().join("loop");
    std::os::unix::fs::symlink(&path, &path).unwrap();
    let answers = Engine::start().ask(format!("setoption name TablePath value {}", path.display()));
    assert!(
        matches!(&answers[..], [error] if error.contains("error: tables folder 'loop': ")),
        "{answers:?}"
    );
}

#[test]
fn strict_ends_the_run_at_the_first_error() {
    let run = |script: &str| {
        let mut engine = Engine::start_with(|command| _ = command.arg("--strict"));
        engine.send(script);
        let (lines, status) = engine.finish();
        let count = |start| lines.iter().filter(|line| line.starts_with(start)).count();
        (
            count("response"),
            count("bestmove"),
            count("info string error"),
            status.code(),
        )
    };
    assert_eq!(run("go depth 2\nquery fen"), (1, 1, 0, Some(0)));
    assert_eq!(
        run("go depth 2\nquery fen\nmove d4\nquery fen\nmove d4"),
        (1, 1, 1, Some(1))
    );
    assert_eq!(run("go infinite\nnonsense\nquery fen"), (0, 1, 1, Some(1)));
    assert_eq!(run("go perft 30\nstop\nquery fen"), (0, 0, 1, Some(1)));
}
