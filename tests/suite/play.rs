//! `play`, with pipes for a terminal.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use sha2::{Digest, Sha256};

use crate::commands::{Folder, finish, tag_values};
use crate::harness::{Engine, snapshot};

const SMALL: &str = "--variant morra --board TESTS/boards/small.toml";

fn play(folder: &Folder, flags: &str, typed: impl AsRef<[u8]>) -> String {
    finish(
        &mut folder.command(&format!("play {flags}")),
        typed.as_ref(),
    )
    .output()
}

/// The moves of each game that was saved.
fn saved(folder: &Folder) -> Vec<Vec<String>> {
    let games = folder.run("convert games.pgn --to moves").output();
    let moves = |line: &str| {
        let words = line.split(' ').skip_while(|word| *word != "moves");
        words.skip(1).map(String::from).collect()
    };
    games.lines().map(moves).collect()
}

#[test]
fn invalid_input_gets_advice_and_changes_nothing() {
    let typed = b"d9\nd2-d3\nhnit\n\n\xff\nbanana\x1b[2J\nlevel 21\nlevel 3\nundo\nmoves\nrules\nhelp\nQUIT\n";
    snapshot!(play(&Folder::new(), "", typed));
}

#[test]
fn the_last_move_is_marked_and_a_turn_is_taken_back_whole() {
    let folder = Folder::new();
    let shown = play(&folder, "--pgn games.pgn", "d2\nundo\n A1 \n");
    assert_eq!(shown.matches("[B]").count(), 2, "{shown}");
    let games = saved(&folder);
    assert_eq!((games[0][0].as_str(), games[0].len()), ("a1", 2));
}

#[test]
fn the_top_level_wins_a_solved_game_and_each_game_is_added_to_the_file() {
    let folder = Folder::new();
    // Whichever of these is legal gets played.
    let points = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];
    let slides = points
        .iter()
        .flat_map(|from| points.map(|to| format!("{from} {to}\n")));
    let typed = format!(
        "hint\n{}\n{}",
        points.join("\n"),
        slides.collect::<String>().repeat(3)
    );
    let flags = "--variant three --side black --level 20 --pgn games.pgn";
    let shown = play(&folder, flags, format!("{typed}new\n{typed}"));
    assert!(shown.contains("with best play it loses"), "{shown}");
    assert_eq!(shown.matches("White wins: ").count(), 2, "{shown}");
    play(&folder, flags, "");
    let pgn = folder.read("games.pgn");
    assert_eq!(tag_values(&pgn, "Result"), ["1-0", "1-0", "*"]);
    assert_eq!(tag_values(&pgn, "Black"), ["You"; 3]);
}

#[test]
fn every_variant_can_be_played() {
    let handshake = Engine::start().ask("uci");
    let listing = handshake.iter().find(|line| line.contains("name Variant"));
    for variant in listing.unwrap().split(" var ").skip(1) {
        // Each of these is solved before the first prompt.
        if !variant.starts_with("six-") {
            let shown = play(&Folder::new(), &format!("--variant {variant}"), "rules\n");
            let words = shown.replace('\n', " ");
            assert!(
                words.contains(" wins.") || words.contains("three men loses."),
                "{shown}"
            );
        }
    }
}

/// Plays a whole game at level 0, each time with the first word that `moves` lists.
fn play_to_the_end(folder: &Folder, flags: &str) -> String {
    let mut command = folder.command(&format!("play --level 0 --pgn games.pgn {flags}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let (mut shown, mut is_list) = (String::new(), false);
    writeln!(input, "moves").unwrap();
    for line in BufReader::new(child.stdout.take().unwrap()).lines() {
        let line = line.unwrap();
        if line.starts_with("The game is over") {
            writeln!(input, "quit").unwrap();
        } else if is_list {
            writeln!(input, "{}\nmoves", line.split(' ').next().unwrap()).unwrap();
        }
        assert!(!line.starts_with("Illegal"), "{shown}{line}");
        is_list = line.ends_with("> moves");
        shown.extend([&line, "\n"]);
    }
    assert!(child.wait().unwrap().success(), "{shown}");
    shown
}

#[test]
fn a_game_of_each_regional_rule_set_is_played_out_and_saved_with_its_result() {
    let names = "morabaraba sesotho russian dooz nerenchi chamgonu zhiqi dasanqi chengsanqi \
        mulmulan elfilja";
    for (name, side) in names.split(' ').zip(["white", "black"].iter().cycle()) {
        let folder = Folder::new();
        let flags = format!("--variant {name} --side {side} --draw-plies 20");
        let shown = play_to_the_end(&folder, &flags);
        let has_won = |color: &str| {
            shown.contains(&format!("{color} wins: "))
                || shown.contains("You win: ") && side.eq_ignore_ascii_case(color)
        };
        let announced = match (has_won("White"), has_won("Black")) {
            (true, _) => "1-0",
            (_, true) => "0-1",
            _ => "1/2-1/2",
        };
        let pgn = folder.run("convert games.pgn --to pgn").output();
        assert_eq!(tag_values(&pgn, "Variant"), [name]);
        assert_eq!(tag_values(&pgn, "Result"), [announced], "{shown}");
    }
}

/// A board with one spare point and no mills, so that sides are often blocked.
const STRIPS: &str = r#"
    [strips]
    men = 3
    flying = false
    blocked = "passes"
    first-to-slide = "black"
    lines = ["a1 b1", "b1 c1", "c1 d1", "a2 b2", "b2 c2"]
"#;

#[test]
fn a_variant_file_is_played_with_its_two_turns_running() {
    let folder = Folder::new();
    folder.write("mine.toml", STRIPS);
    let flags = "--variant-file mine.toml --variant strips";
    let shown = play_to_the_end(&folder, &format!("{flags} --side black"));
    assert!(shown.contains("It is a draw: "), "{shown}");
    // The saved game carries its rules, and so is read without the file.
    assert!(saved(&folder)[0].len() >= 6);
    let has_moved_again = shown.contains("It is your turn again.");
    assert!(
        has_moved_again || shown.contains("neither side can move"),
        "{shown}"
    );

    let ran = folder.run(&format!("play {flags} --pgn mine.toml"));
    assert!(ran.stderr.contains("the same file"), "{}", ran.stderr);
    assert_eq!((ran.status, &*folder.read("mine.toml")), (2, STRIPS));
}

#[test]
fn the_draw_flags_hold_in_the_game_the_rules_and_the_record() {
    let folder = Folder::new();
    folder.write(
        "mine.toml",
        "[roomy]\nmen = 3\nlines = ['a1 b1', 'a2 b2', 'a3 b3', 'a4 b4']",
    );
    let flags = "--variant-file mine.toml --variant roomy --draw-plies 4 --draw-repetitions 7";
    let shown = play_to_the_end(&folder, flags);
    assert!(shown.contains("It is a draw: no man has been"), "{shown}");
    assert_eq!(saved(&folder)[0].len(), 6 + 4);
    let pgn = folder.read("games.pgn");
    assert_eq!(tag_values(&pgn, "DrawPlies"), ["4"]);
    assert_eq!(tag_values(&pgn, "DrawRepetitions"), ["7"]);
    let rules = play(&folder, flags, "rules\n").replace('\n', " ");
    assert!(
        rules.contains("after 4 plies") && rules.contains("7 times"),
        "{rules}"
    );

    let folder = Folder::new();
    let flags = "--variant morra --max-rounds 1 --pgn games.pgn";
    let shown = play(&folder, flags, "rules\na1\n0\n").replace('\n', " ");
    assert!(shown.contains("a draw after 1 round."), "{shown}");
    assert!(shown.contains("a draw: the rounds have run out"), "{shown}");
    assert_eq!(tag_values(&folder.read("games.pgn"), "MaxRounds"), ["1"]);
}

#[test]
fn each_commitment_is_shown_before_the_hand_and_revealed_after() {
    let folder = Folder::new();
    let typed = format!("hint\nz9\na1\n4\nhint\n{}", "0\n1\n2\n3\n".repeat(250));
    let shown = play(&folder, &format!("{SMALL} --pgn games.pgn"), typed);
    assert!(shown.contains("A hand is 0 to 3 balls, not '4'"), "{shown}");
    let (mut sealed, mut has_chosen, mut opened) = ("", false, 0);
    for line in shown.lines() {
        if let Some((_, hash)) = line.split_once(" seals ") {
            (sealed, has_chosen) = (hash, false);
        } else if let Some((_, secret)) = line.split_once("SHA-256 of ") {
            let digest = Sha256::digest(secret).into_iter();
            let hex: Vec<_> = digest.map(|byte| format!("{byte:02x}")).collect();
            assert!(has_chosen && hex.concat() == sealed, "{shown}");
            opened += 1;
        }
        has_chosen |= line.contains("balls>");
    }
    assert_eq!(saved(&folder)[0].len(), 2 + opened);
    assert!(shown.contains("is on the centre"), "{shown}");
}

#[test]
fn the_engine_plays_the_rounds_between_its_own_seats() {
    let flags = format!("{SMALL} --players 3 --side 3");
    let shown = play(&Folder::new(), &flags, "a1\n");
    assert!(
        shown.contains("(seat 1) + ") && shown.contains("(seat 2) = "),
        "{shown}"
    );
}

#[test]
fn colour_is_for_those_who_want_it() {
    let has_colour = |variables: &[&str]| {
        let folder = Folder::new();
        let mut command = folder.command("play");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.envs(variables.iter().map(|name| (name, "1")));
        finish(&mut command, b"").output().contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[cfg(unix)]
#[test]
fn an_interrupt_loses_no_game() {
    let folder = Folder::new();
    let mut command = folder.command("play --pgn games.pgn");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"d2\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines
        .find(|line| line.as_ref().unwrap().contains("[B]"))
        .unwrap()
        .unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    std::process::Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(saved(&folder)[0].len(), 2);
}

#[test]
fn a_piped_line_past_the_limit_ends_the_session_and_loses_no_game() {
    let folder = Folder::new();
    let typed = format!("{:1024}\n{:1025}\n", "d2", "a1");
    let mut command = folder.command("play --level 0 --pgn games.pgn");
    let ran = finish(&mut command, typed.as_bytes());
    assert_eq!(ran.status, 1);
    assert!(ran.stderr.contains("over 1024 bytes"), "{}", ran.stderr);
    assert_eq!(saved(&folder)[0].len(), 2);
}

#[cfg(unix)]
#[test]
fn a_game_has_the_local_date() {
    let date_in = |zone| {
        let folder = Folder::new();
        let mut command = folder.command("play --level 0 --pgn games.pgn");
        finish(command.env("TZ", zone), b"d2\n").output();
        tag_values(&folder.read("games.pgn"), "Date").concat()
    };
    // These are 26 hours apart.
    assert!(date_in("WEST12") < date_in("EAST-14"));
}

#[test]
fn bad_flags_are_refused_before_the_game() {
    for (flags, status, cause) in [
        ("--side 3", 2, "this game has 2 seats"),
        ("--level 21", 2, "--level"),
        ("--variant-file no.toml", 1, "no.toml"),
        ("--pgn -", 2, "it takes a file"),
        ("--pgn no/such/folder.pgn", 1, "no/such/folder.pgn"),
    ] {
        let ran = Folder::new().run(&format!("play {flags}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
