//! Each handshake, and the exchanges of the programs that use it.

use crate::harness::{Engine, field, forced_transcript, snapshot, transcript};

/// A third corner makes two threats.
const WIN_IN_THREE_PLIES: &str = "position fen nine-firstmill ..W/.../.../.B..../..B/.../W.. w 7 7";

#[test]
fn uci_handshake_and_help() {
    snapshot!(forced_transcript(
        "uci\ndebug on\nisready\nucinewgame\nstop\nhelp"
    ));
}

#[test]
fn registering_is_accepted_in_silence() {
    Engine::start().tell("register later\nregister name A B code 12");
}

#[test]
fn cutegames_speaks_ugi() {
    snapshot!(transcript(
        "
        ugi
        setoption name Variant value three
        setoption name Ponder value true
        isready
        uginewgame
        position startpos
        query p1turn
        query gameover
        go p1time 1000 p2time 1000 p1inc 10 p2inc 10
        position startpos moves a1 a2 b1 b2 c1
        query p1turn
        query gameover
        query result
        go depth 1
        "
    ));
}

#[test]
fn a_gui_speaks_gbgp() {
    snapshot!(transcript(
        "
        gbgp
        debug on
        newgame
        isready
        position pos w:w:b:1 moves b4 d2 c4
        query fen
        position pos b:wb4,c4:bd2:2
        query fen
        go wtime 100 btime 100
        stop
        setoption name TwelveMensMorris value true
        position pos w:bd2:wb4:2
        query fen
        setoption name TwelveMensMorris value false
        # The GUI has found the game over, and wants the engine to agree.
        position pos w:wa1,d1:ba7,d7,g7:30
        go movetime 100
        "
    ));
}

#[test]
fn variantfishtest_speaks_uci() {
    snapshot!(forced_transcript(
        "
        setoption name UCI_Variant value nine-firstmill
        ucinewgame
        position startpos moves a1 a7 d1 d7
        go wtime 1000 btime 1000 winc 10 binc 10
        position startpos moves a1 a7 d1 d7 g1
        go wtime 1000 btime 1000 winc 10 binc 10
        "
    ));
}

#[test]
fn split_captures_take_two_searches() {
    snapshot!(forced_transcript(
        "
        setoption name SplitCaptures value true
        position fen nine BBB/.../.../.W...W/.../.../WW. w 0 0 0 30
        go depth 2
        move g4-g1
        query p1turn
        go depth 2 searchmoves xd7
        move xd7
        query result
        "
    ));
}

#[test]
fn each_dialect_counts_and_ponders_in_its_own_way() {
    for (handshake, score, ponders) in [
        ("uci", "score mate 2 ", true),
        ("ugi", "score mate 3 ", false),
        ("gbgp", "score win 2 ", true),
    ] {
        let mut engine = Engine::start();
        engine.ask(format!("{handshake}\nsetoption name Ponder value true"));
        let lines = engine.ask(format!("{WIN_IN_THREE_PLIES}\ngo depth 5"));
        let [.., info, best] = &lines[..] else {
            panic!("{lines:?}")
        };
        assert!(info.contains(score), "{info}");
        assert_eq!(field(best, "ponder").is_some(), ponders, "{best}");
    }
    let lines = Engine::start().ask("gbgp\ngo depth 1");
    assert!(lines[lines.len() - 2].contains("score eval "), "{lines:?}");
}

#[test]
fn an_alias_is_listed_only_in_its_dialect() {
    for handshake in ["uci", "ugi", "gbgp"] {
        let listing = Engine::start().ask(handshake).join("\n");
        assert!(listing.contains("name Variant type combo"));
        assert_eq!(
            listing.contains("name UCI_Variant type combo"),
            handshake == "uci"
        );
        assert_eq!(
            listing.contains("name TwelveMensMorris type check"),
            handshake == "gbgp"
        );
    }
}

#[test]
fn every_listed_option_takes_its_default_and_its_bounds() {
    let mut engine = Engine::start();
    for line in engine
        .ask("uci\ngbgp")
        .iter()
        .filter_map(|line| line.strip_prefix("option "))
    {
        let (name, declaration) = line.split_once(" type ").unwrap();
        for value in ["min", "default"]
            .into_iter()
            .filter_map(|key| field(declaration, key))
        {
            engine.tell(&format!("setoption {name} value {value}"));
        }
        if let Some(max) = field(declaration, "max") {
            let too_much = max.parse::<u64>().unwrap() + 1;
            assert_eq!(
                engine
                    .ask(format!("setoption {name} value {too_much}"))
                    .len(),
                1
            );
        }
    }
}
