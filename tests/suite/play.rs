//! `play`, with pipes for a terminal.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::commands::{Folder, SMALL_MORRA, finish, tag_values};
use crate::harness::{Engine, REGIONAL_VARIANTS, snapshot};

fn play(folder: &Folder, flags: &str, typed: impl AsRef<[u8]>) -> String {
    finish(
        &mut folder.command(&format!("play {flags}")),
        typed.as_ref(),
    )
    .output()
}

fn play_from(folder: &Folder, fen: &str, flags: &str, typed: &str) -> String {
    let mut command = folder.command(&format!("play {flags}"));
    finish(command.args(["--fen", fen]), typed.as_bytes()).output()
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
    for variant in Engine::start().variants() {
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
    let sides = ["white", "black"].iter().cycle();
    for (name, side) in REGIONAL_VARIANTS.into_iter().zip(sides) {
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
    let shown = play(&folder, &format!("{SMALL_MORRA} --pgn games.pgn"), typed);
    assert!(shown.contains("A hand is 0 to 3 balls, not '4'"), "{shown}");
    let (mut sealed, mut has_chosen, mut opened) = ("", false, 0);
    let mut is_secret_next = false;
    for line in shown.lines() {
        if let Some((_, hash)) = line.split_once(" seals ") {
            (sealed, has_chosen) = (hash, false);
        } else if is_secret_next {
            let digest = Sha256::digest(line.trim()).into_iter().take(8);
            let hex: Vec<_> = digest.map(|byte| format!("{byte:02x}")).collect();
            assert!(has_chosen && hex.concat() == sealed, "{shown}");
            opened += 1;
        }
        has_chosen |= line.contains("balls>");
        is_secret_next = line == format!("The seal opens: {sealed} starts the SHA-256 of");
    }
    assert_eq!(saved(&folder)[0].len(), 2 + opened);
    assert!(shown.contains("is on the centre"), "{shown}");
}

#[test]
fn the_engine_plays_the_rounds_between_its_own_seats() {
    let flags = format!("{SMALL_MORRA} --players 3 --side 3");
    let shown = play(&Folder::new(), &flags, "a1\n");
    assert!(
        shown.contains("(seat 1) + ") && shown.contains("(seat 2) = "),
        "{shown}"
    );
}

#[test]
fn two_people_play_morris_and_take_back_one_turn_at_a_time() {
    let folder = Folder::new();
    let typed = "history\nlevel 3\nb2\na1\nundo\nc1\nhistory\nresign\ndraw\nundo\ndraw\n";
    let flags = "--variant three --side both --pgn games.pgn";
    snapshot!(play(&folder, flags, typed));
    let pgn = folder.read("games.pgn");
    assert!(pgn.contains("c1 {A draw is agreed} 1/2-1/2"), "{pgn}");
    assert_eq!(tag_values(&pgn, "Black"), ["You"]);
}

#[test]
fn two_people_play_morra_on_a_target() {
    let typed = "a1\na9\n2\n1+0\nhint\n1 1\nhistory\n";
    snapshot!(play(&Folder::new(), "--variant morra --side both", typed));
}

#[test]
fn a_board_too_large_for_a_target_is_drawn_in_rows_and_needs_no_solution_for_people() {
    let flags = "--variant morra --board TESTS/boards/large.toml --players 3 --side both";
    let shown = play(&Folder::new(), flags, "a1\nhint\n").replace('\n', " ");
    for text in ["along the rows", "a1      a2      a3", "There is no hint: "] {
        assert!(shown.contains(text), "{shown}");
    }
}

#[test]
fn a_hint_in_morra_shows_the_matrix_from_the_persons_side() {
    let fen = "morra a1,a6 1 cw 0";
    let mut engine = Engine::start();
    engine.tell(&format!("position fen {fen}"));
    let matrix: Value = engine.query_json("matrix");
    for side in 0..2 {
        let shown = play_from(
            &Folder::new(),
            fen,
            &format!("--side {}", side + 1),
            "hint\n",
        );
        for balls in 0..4 {
            let number = |value: &Value| value.as_f64().unwrap();
            let payoffs = (0..4).map(|other| match side {
                0 => number(&matrix["payoffs"][balls][other]),
                _ => 1.0 - number(&matrix["payoffs"][other][balls]),
            });
            let margins = ["expected", "strategies"].map(|key| number(&matrix[key][side][balls]));
            let cells = payoffs.chain(margins).map(|x| format!("{:.1}%", 100.0 * x));
            let label = format!("you: {balls}");
            let row = shown.lines().find_map(|line| line.split_once(&label));
            assert!(row.unwrap().1.split_whitespace().eq(cells), "{shown}");
        }
    }
}

#[test]
fn a_game_from_a_position_gives_the_person_the_move_and_starts_there_again() {
    let (folder, fen) = (Folder::new(), "three WW./BB./..W b 0 1 0 3");
    let shown = play_from(&folder, fen, "--pgn games.pgn", "c2\nnew\nc2\nhistory\n");
    assert!(shown.contains("You are Black"), "{shown}");
    assert_eq!(shown.matches("You win: ").count(), 2, "{shown}");
    assert!(shown.ends_with("  3. ...  c2\n"), "{shown}");
    assert_eq!(tag_values(&folder.read("games.pgn"), "FEN"), [fen; 2]);

    let owing = "nine BB./.../.../....../.../.../WWW wx 6 7";
    let shown = play_from(&folder, owing, "", "moves\n");
    assert!(shown.contains("A capture is owed. Take, as in"), "{shown}");
}

#[test]
fn a_saved_game_is_resumed_with_its_side_level_and_clocks() {
    let folder = Folder::new();
    let flags = "--variant three --side black --level 20 --tc 1000+500 --pgn games.pgn";
    let fen = "three .../.W./... b 2 3";
    play_from(&folder, fen, flags, "a1\n");
    let first = folder.read("games.pgn").replace("[Date \"2", "[Date \"1");
    folder.write("games.pgn", format!("1. d2 d2 *\n\n{first}"));
    let resume = "--resume games.pgn --pgn games.pgn";

    let shown = play(&folder, resume, "");
    let welcome = "You are Black, against Moriarty level 20.";
    assert!(shown.contains(welcome), "{shown}");
    assert!(shown.contains("  1. ...  a1\n  2. "), "{shown}");
    assert!(shown.contains(", Black 2"), "{shown}");
    assert_eq!(tag_values(&folder.read("games.pgn"), "Result"), ["*"]);

    // A new time control starts full clocks, and a move from before can be taken back.
    let shown = play(
        &folder,
        &format!("{resume} --tc 60:00 --level 7"),
        "undo\nc1\n",
    );
    assert!(shown.contains("White 1:00:00, Black 1:00:00"), "{shown}");
    let pgn = folder.read("games.pgn");
    assert!(pgn.contains("1... c1 2. "), "{pgn}");
    assert_eq!(tag_values(&pgn, "TimeControl"), ["1000+500", "3600"]);
    assert_eq!(tag_values(&pgn, "White")[1], "Moriarty level 7");
    assert_eq!(tag_values(&pgn, "Date"), [tag_values(&first, "Date")[0]; 2]);
}

#[test]
fn any_record_can_be_resumed_or_is_refused_with_its_line() {
    let folder = Folder::new();
    let resume = |record: &str, typed: &str| {
        folder.write("game.txt", record);
        let mut command = folder.command("play --level 0 --resume game.txt");
        let ran = finish(&mut command, typed.as_bytes());
        (ran.status, ran.stdout + &ran.stderr)
    };
    let sealed = format!("[Variant \"morra\"]\na1 a9 1. 1+0 2. seal:{:064} 1", 0);
    for (record, typed, status, expected) in [
        ("d2 d6 f4", "", 0, "You are Black"),
        ("d2 d6 f4", "", 0, "are not saved"),
        ("a1 a7 d1 d7 g1", "a7\n", 0, "A mill! Take"),
        ("1. d2 d6 0-1", "", 0, "ends the game here. Black wins."),
        ("1. d2 d6 0-1", "undo\nf4\n", 0, "2. Place, as in a1> f4"),
        (&sealed, "undo\n0\n", 0, "1. Show 0, 1, 2 or 3 balls> 0"),
        ("1. d2 d6\n2. d2", "", 1, "game.txt: line 2"),
        ("", "", 1, "game.txt: it holds no game"),
    ] {
        let (given, shown) = resume(record, typed);
        assert!(given == status && shown.contains(expected), "{shown}");
    }
}

#[test]
fn a_move_earns_its_increment_and_undo_puts_the_clocks_back() {
    let folder = Folder::new();
    let flags = "--side both --tc 1000+100000 --pgn games.pgn";
    // The removal is part of White's third turn, and Black's third is taken back.
    play(&folder, flags, "a1\na7\nd1\nd7\ng1\na7\nb2\nundo\n");
    let pgn = folder.read("games.pgn");
    let clocks = tag_values(&pgn, "Clocks")[0].split(' ');
    let increments = clocks.map(|left| left.parse::<f64>().unwrap() as u32 / 100_000);
    assert!(increments.eq([3, 2]), "{pgn}");
}

#[test]
fn a_move_that_comes_too_late_loses_on_time() {
    let folder = Folder::new();
    folder.write("games.pgn", "1. d2 d6 *\n");
    let mut command = folder.command("play --tc 0.01+5 --resume games.pgn --pgn games.pgn");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut lines = (BufReader::new(child.stdout.take().unwrap()).lines()).map(Result::unwrap);
    lines.find(|line| line.starts_with("Time left")).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(20));
    child.stdin.take().unwrap().write_all(b"f4\n").unwrap();
    let verdict = "White has run out of time. Black wins.";
    assert_eq!(lines.last().unwrap(), verdict);
    assert!(child.wait().unwrap().success());
    let pgn = folder.read("games.pgn");
    assert!(pgn.contains("d6 {White has run out of time} 0-1"), "{pgn}");
    assert_eq!(tag_values(&pgn, "Termination"), ["time forfeit"]);
}

#[test]
fn the_engine_takes_a_draw_unless_it_is_ahead_or_it_is_too_early() {
    let (agreed, ahead) = ("A draw is agreed.", "declines: it is ahead.");
    for (fen, answer) in [
        ("three .../.../... w 3 3", agreed),
        ("three .../.W./... b 2 3", ahead),
        ("three .../.../W.. b 2 3", "there are still men to place"),
        ("six BWW/WB./.B.B/WB./W.. w 0 0", agreed),
        ("morra c1,a1 1 cw 0", agreed),
        ("morra a1,c1 1 cw 0", ahead),
    ] {
        let shown = play_from(&Folder::new(), fen, "", "draw\n");
        assert!(shown.contains(answer), "{shown}");
    }
}

#[test]
fn a_resignation_is_saved_with_its_result() {
    let folder = Folder::new();
    let shown = play(&folder, "--level 0 --pgn games.pgn", "d2\nresign\n");
    assert!(shown.contains("White resigns. Black wins."), "{shown}");
    let flags = format!("{SMALL_MORRA} --players 3 --side both --pgn games.pgn");
    let shown = play(&folder, &flags, "a1\nresign\n");
    let verdict = "Seat 2 resigns. The result is 1/2-0-1/2.";
    assert!(shown.contains(verdict), "{shown}");
    let pgn = folder.run("convert games.pgn --to pgn").output();
    assert_eq!(tag_values(&pgn, "Result"), ["0-1", "1/2-0-1/2"]);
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
    crate::processes::signal("INT", &child.id().to_string());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(saved(&folder)[0].len(), 2);
}

#[test]
fn a_piped_line_past_the_limit_ends_the_session_and_loses_no_game() {
    let folder = Folder::new();
    let typed = format!("{:1024}\n{:1025}\n", "d2", "a1");
    let mut command = folder.command("play --level 0 --pgn games.pgn");
    let ran = finish(&mut command, typed.as_bytes());
    ran.assert_fails(1, "over 1024 bytes");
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
        ("--resume -", 2, "it takes a file"),
        ("--resume no.pgn", 1, "no.pgn: "),
        ("--resume no.pgn --fen x", 2, "cannot be used with"),
        ("--fen .../...", 2, "--fen: bad board"),
        ("--tc 0", 2, "as in 300+2"),
        ("--tc 40/60", 2, "as in 300+2"),
        ("--tc 2592001", 2, "up to 2592000 seconds"),
        ("--pgn no/such/folder.pgn", 1, "no/such/folder.pgn"),
    ] {
        let ran = Folder::new().run(&format!("play {flags}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
