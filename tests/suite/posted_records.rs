//! `convert`, on games as people post them and as other programs write them.

use crate::records::{AFTER_FOUR, convert};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/posted-records");
const LIST: &str = "1. d2 d6\n2. f4 b4\n";
const SANMILL_START: &str = "********/********/******** w p p 0 9 0 9 0 0 0 1";

fn read(name: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

fn positions(text: &str) -> String {
    let ran = convert(text, "--to fen");
    assert_eq!(ran.status, 0, "{text}\n{}", ran.stderr);
    ran.stdout
}

/// Checks that the text gives no game at all, and an error that holds `cause`.
fn assert_refused(text: &str, cause: &str) {
    let ran = convert(text, "--to fen");
    assert_eq!((ran.status, &*ran.stdout), (1, ""), "{text}");
    assert!(ran.stderr.contains(cause), "{text}\n{}", ran.stderr);
}

#[test]
fn each_posted_form_gives_its_position_alone_and_joined() {
    let (mut joined, mut all) = (String::new(), String::new());
    let expected = read("expected.tsv");
    for row in expected.lines().skip(1) {
        let [name, flags, position] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let (text, position) = (read(name), format!("{position}\n"));
        for text in [text.clone(), text.replace('\n', "\r\n\r\n")] {
            assert_eq!(
                convert(&text, &format!("--to fen {flags}")).output(),
                position,
                "{name}"
            );
        }
        for format in ["pgn", "sanmill", "moves"] {
            let converted = convert(&text, &format!("--to {format} {flags}")).output();
            assert_eq!(positions(&converted), position, "{converted}");
        }
        joined.extend([&text, "\n"]);
        all.push_str(&position);
    }
    assert_eq!(all.lines().count(), 9);
    assert_eq!(positions(&joined), all);
}

#[test]
fn an_afterword_is_no_part_of_the_game() {
    let posted = read("afterword.txt");
    let past_placing = &posted[..posted.rfind("```").unwrap()];
    let its_position = positions(&posted);
    for afterword in [
        "Thanks",
        "a1 was what I wanted to play.",
        "d6 was my mistake, I should have played a1 or g7 instead.",
        "a1 or g7?",
        "a1 - why not?",
        "Why not a1 a4?",
        "Should I play 3. a1?",
        "What about 1. a1 a4?",
        "2... b4 looks wrong to me",
        "2 black should b6-b4",
        "1. d2 was a bad start",
        "1. Why did I lose?\n2. Was d6 bad?\n3. What now?",
        "I think that I should have played\na1.",
        "Better was\n2. a1 a4",
        "I lost 0-1 :( {sorry\n\n(see above)\n2025-03-01",
        "See [my other game](https://example.com/a/./b) and [issue 12].",
        "d6是错的吗？",
        "White has a7, d7, g7",
        "Mills: a1 d1 g1",
        "My men: a7, d7, g7",
        "PS: the engine plays g7, a1, d1",
        "a7, d7, g7 are mine",
        "Thanks,\nA1",
        "a1 (see picture)",
        "a1?",
        "a1.",
        "a1, g7?",
        "d2-d1?",
        "d2-d1 or d2-d3",
        "d2-d1 wins",
        "* a1 was better\n* g7 too, I think",
    ] {
        let text = format!("{past_placing}```\n\n{afterword}\n");
        assert_eq!(positions(&text), its_position, "{text}");
        for game in [
            format!("{LIST}\n"),
            format!("```\n{LIST}```\n"),
            format!("[Event \"A\"]\n{LIST}\n"),
        ] {
            let text = format!("{game}{afterword}\n");
            assert_eq!(positions(&text), AFTER_FOUR, "{text}");
            assert_eq!(
                positions(&format!("{text}\n{LIST}")),
                AFTER_FOUR.repeat(2),
                "{text}"
            );
        }
    }
    assert_eq!(positions("```\n1. d2\n```\na1?"), positions("d2"));
    assert_eq!(positions("1. d2\n\na1?"), positions("d2 a1"));
    for text in [
        "I played d2 and then f4, why did I lose?\n\n1. d2 d6 2. f4 b4",
        "1. d2 d6 2. f4 b4 1-0\nI think that d2 and f4 were good",
        "d2 d6 f4 b4\n\nd6 was bad",
    ] {
        assert_eq!(positions(text), AFTER_FOUR, "{text}");
    }
}

#[test]
fn moves_with_a_stray_word_are_not_dropped_as_an_afterword() {
    for text in [
        "1. d2 d6\n\n2. f4 b4 and White resigns",
        "1. d2 d6\n\n2. f4 good move",
        "1. d2 d6\n\n2. oops",
        "1. d2 d6\n\n2. oops b4",
        "1. d2 d6\n\nand then 2. f4 b4",
        "1. d2 d6\n\nand then\n\n2. f4 b4",
        "1. d2 d6 2.\n\nf4 good move",
        "1. d2\n\n1... d6 good move",
        "1. d2\n\nd6 resigns",
        "d2 d6\n\nf4 good move",
        "d2 d6\n\nff4",
        "1. d2 d6\noops",
    ] {
        assert_refused(text, "a move");
    }
}

#[test]
fn a_second_game_is_not_dropped_as_an_afterword() {
    for rest in [
        "\nAnna vs Bo 1. d2 d6!\n2. f4 b4",
        "*\n\nGame 2: d2 d6\nf4 b4",
        "*\n\nFriday: d2 d6 f4 b4",
        "*\n\nd2! d6\nf4 b4",
        "*\nAnna - Bo: d2 d6\nf4 b4",
        "*\n\nMoves: d2 d6 f4 b4",
        "*\n\nAnna - Bo: d2 d6 f4 b4",
        "*\n\nGame 2\nd2\nd6\nf4\nb4",
        "*\n\nGame 2 of 3 Rematch d2 d6\nf4 b4",
    ] {
        assert_eq!(positions(&format!("{LIST}{rest}")), AFTER_FOUR.repeat(2));
    }
    // With no result before them and no sound move 1, these could also be more of the first game.
    for rest in [
        "1. d2 good move\n2. f4 b4",
        "Game 2 of 3 Rematch d2 d6\nf4 b4",
    ] {
        let ran = convert(format!("{LIST}\n{rest}"), "--to fen");
        ran.assert_fails(1, "line 4");
    }
}

#[test]
fn markup_and_other_scripts_leave_the_game_as_it_is() {
    for text in [
        "* d2\n* d6\n* f4\n* b4",
        "- d2 d6\n- f4 b4",
        "• 1. d2 d6\n• 2. f4 b4",
        "> 1. d2 d6\n>\n> 2. f4 b4",
        "```d2 d6\nf4 b4```",
        "`d2 d6 f4 b4`",
        "\u{1b}[1;32m1. d2 d6\u{1b}[0m 2. f4 b4",
        "~~~\nd2 d6 f4 b4\n~~~",
        "ｄ２ d6 f4 b4",
        "１．Ｄ２\u{3000}ｄ６！？（太贪心）２．ｆ４，ｂ４【好】１－０",
        "𝐝𝟐 ԁ6 f4 В4",
        "1. d2 d6 2. f4 b4 3. *",
        "1. d2 d6 2. f4 b4\n3.",
        "1 Place to d2 Place to d6\n2\tplace to F4\tPlace to b4\nQuick Jump: 1 2\n3 4 5\na1",
        "(2,5) (2,1) (2,3) (2,7)",
        "1. (2,5) (2,1)\n2. (2, 3) (2, 7)",
        &format!("I/log: send: position fen {SANMILL_START} moves (2,5) (2,1)\n(2,3) (2,7)"),
        "1. d2 (1,5) d6 2. f4 b4",
    ] {
        assert_eq!(positions(text), AFTER_FOUR, "{text}");
    }
    assert_eq!(positions("с3 е4 а1"), positions("c3 e4 a1"));
    let pgn = convert("决赛（一）\n1. ｄ２ {好，с3}", "--to pgn").output();
    assert!(
        pgn.contains("\"决赛（一）\"") && pgn.contains("1. d2 {好，с3} *"),
        "{pgn}"
    );
}

#[test]
fn a_mistyped_first_move_is_no_title() {
    for first in [
        "dd2",
        "2d",
        "dd",
        "ф2",
        "'d2",
        "**d2**",
        "White:d2",
        "d 2",
        "2 d",
        "dd2 {good}",
        "dd2 (good)",
        "Game one dd2",
        "ddd2",
        "dd22",
        "Wd2",
        "Sd2",
    ] {
        for rest in [" d6 f4 b4", "\nd6\nf4\nb4", " d6\nf4 b4"] {
            assert_refused(&format!("{first}{rest}"), "may be the first move");
        }
    }
    assert_refused(
        "My game of last Tuesday: d2\nd6\nf4",
        "may be the first move",
    );
    for title in ["Game 3", "Anna vs Bo", "2nd game", "Moves:", "Rd1"] {
        assert_eq!(positions(&format!("{title} d2 d6 f4 b4")), AFTER_FOUR);
    }
    assert_eq!(positions(&format!("dd2\n{LIST}")), AFTER_FOUR);
    for title in ["Group a 2", "Table B2 (final)", "An invariant: none"] {
        assert_eq!(positions(&format!("{title}\nd2 d6 f4 b4")), AFTER_FOUR);
    }
}

#[test]
fn a_star_may_mark_a_mill() {
    let expected = positions("1. a1 a7 2. d1 d7 3. g1xd7 b4");
    for mill in ["g1* d7", "g1 * d7", "g1*d7", "g1* xd7", "g1xd7*", "g1*\nd7"] {
        assert_eq!(
            positions(&format!("1. a1 a7 2. d1 d7 3. {mill} b4")),
            expected,
            "{mill}"
        );
    }
    assert_eq!(positions("a1 a7 d1 d7 g1* d7 b4*"), expected);
    assert_eq!(
        positions("1. d2 d6 2. f4 b4*\nd2 d6 f4 b4"),
        AFTER_FOUR.repeat(2)
    );
    assert_eq!(positions("a1 a7\nd1 d7\ng1 *\nd7 b4"), expected);
    assert_eq!(positions("a1 a7 d1 d7 g1 *\nd2 d6").lines().count(), 2);
    assert_refused("1. d2* d6 2. f4", "there is no mill");
}

#[test]
fn a_game_may_start_with_an_unnumbered_pass() {
    let tags = "[Variant \"club\"] [VariantRules \"base = 'nine', blocked = 'passes'\"]\n\
        [FEN \"WWW/.B./.../WB...B/.../.../B.. w 0 0 0 20\"]\n\n";
    let numbered = positions(&format!("{tags}20. pass a1-d1"));
    for moves in ["pass a1-d1", "pass\na1-d1"] {
        assert_eq!(positions(&format!("{tags}{moves}")), numbered);
    }
}

#[test]
fn only_a_last_number_may_come_early() {
    assert_eq!(positions("1. d2 d6\n2. f4\n3. 1-0"), positions("d2 d6 f4"));
    assert_refused("1. d2 d6\n2. f4\n3. b4 *", "it is numbered 3");
    assert_refused("1. d2 d6\n2. f4\n4. *", "it is numbered 4");
}

#[test]
fn polar_moves_slide_and_take() {
    let start = "position fen O*******/@@O*****/*O*@**** w m s 3 0 3 0 0 4 20 moves";
    assert_eq!(
        positions(&format!("{start} (1,1)->(3,3) (3,4)->(1,2)")),
        positions(&format!("{start} d5-g4 g1-e5"))
    );
    assert_eq!(
        positions("(3,6) (3,8) (3,5) (3,1) (3,4) -(3,1) (2,7)"),
        positions("a1 a7 d1 d7 g1xd7 b4")
    );
    assert_refused("(2,5) (4,1)", "'(4,1)' is not a point");
    assert_refused("d2 (2,1) f4", "cannot be mixed");
    for bad in ["(35)", "(3.5)", "(3,)", "(3,5,1)"] {
        for text in [
            format!("position fen {SANMILL_START} moves (3,6) (3,8) {bad} (3,1)"),
            format!("{bad} (3,6) (3,8)"),
            format!("{bad}\n(3,6)\n(3,8)"),
            format!("MayFly = true\n(3,6)\n{bad}\n(3,8)"),
        ] {
            assert_refused(&text, &format!("'{bad}'"));
        }
    }
    assert_eq!(positions("Moves: (3,6)\n(3,8)"), positions("a1 a7"));
    assert_refused("Log: (3,6)\n(3,8)", "may be the first move");
}

#[test]
fn a_position_after_a_prefix_is_no_title() {
    let sanmill = "********/@***O***/******** w p p 1 8 1 8 0 0 0 2";
    let ours = "nine .../.B./.../....../.../.W./... w 8 8 0 2";
    for text in [
        format!("12:00:01 [info] position fen {sanmill} moves f4 b4"),
        format!("[info] position fen {sanmill} moves f4 b4"),
        format!("Log position fen {sanmill} moves (2,3) (2,7)"),
        format!("\"position fen {sanmill} moves (2,3) (2,7)\""),
        format!("`position fen {sanmill} moves (2,3) (2,7)`"),
        format!("0.920 S(2) > position fen {ours} moves f4 b4"),
        format!("Final position: {ours}\n{LIST}"),
        format!("{LIST}\nFinal position: {ours}"),
        format!("My position: {ours}\nf4 b4"),
        format!("```position fen {sanmill}\nf4 b4\n```"),
        "Log: `(2,5) (2,1) (2,3) (2,7)`".into(),
        format!("{LIST}\nI sent position fen {ours} and it crashed"),
    ] {
        assert_eq!(positions(&text), AFTER_FOUR, "{text}");
    }
    for position in [read("mfen.txt"), read("malom.txt")] {
        for prefix in ["```", "Position: "] {
            let text = format!("{prefix}{position}");
            assert_eq!(positions(&text), positions(&position), "{text}");
        }
    }
    assert_refused(
        &format!("We started from {ours} today\nf4 b4"),
        "line 1, game 1: the title holds a position",
    );
}

#[test]
fn a_title_or_json_may_give_the_variant() {
    let twelve = positions(&format!("[Variant \"twelve\"] {LIST}"));
    for head in [
        "Variant: twelve",
        "Club night, variant = Twelve Men's Morris",
        "{\"PiecesCount\": 12, \"HasDiagonalLines\": true}",
        "{\n  \"PiecesCount\": 12,\n  \"HasDiagonalLines\": true\n}",
    ] {
        let text = format!("{head}\n{LIST}\n");
        assert_eq!(positions(&text.repeat(2)), twelve.repeat(2), "{text}");
    }
    assert_refused(&format!("Variant: chess\n{LIST}"), "'chess'");
}

#[test]
fn settings_give_the_rules_of_the_game_that_follows() {
    let polar = format!("position fen {SANMILL_START} moves (2,5) (2,1) (2,3) (2,7)\n");
    let no_flying = AFTER_FOUR.replace("nine", "nine-nofly");
    for game in [
        LIST.to_owned(),
        polar.clone(),
        format!("{polar}{LIST}"),
        format!("(2,3) (2,7)\n{LIST}"),
        format!("moves (2,3) (2,7)\n{LIST}"),
        format!("(2,7)\n{LIST}"),
        format!("(2,5) (2,1)\n(2,3) (2,7)\n{LIST}"),
        "(2,5) (2,1)\n(2,3) (2,7)\n".into(),
        "(2,5) (2,1) (2,3) (2,7)\n1-0\n".into(),
        "(2,5) (2,1) (2,3) (2,7)\n\nWhy not a1?\n".into(),
        format!("{polar}\nMoves:\nd2 d6 f4 b4\n"),
    ] {
        let text = format!("SkillLevel = 1\nPiecesCount = 9\nMayFly = false\n{game}");
        assert_eq!(positions(&text), no_flying, "{text}");
        assert_eq!(positions(&text.repeat(2)), no_flying.repeat(2), "{text}");
    }
    let settings = "NMoveRule = 30\nThreefoldRepetitionRule = false\nMayRemoveMultiple = true";
    let pgn = convert(format!("{settings}\n{LIST}"), "--to pgn").output();
    let tags = "[DrawPlies \"30\"]\n[DrawRepetitions \"0\"]\n[Variant \"sanmill\"]\n\
        [VariantRules \"base = 'nine', double-mill-takes-two = true\"]\n";
    assert!(pgn.contains(tags), "{pgn}");
    assert_refused(
        &format!("StalemateAction = 2\n{polar}{LIST}"),
        "'StalemateAction = 2'",
    );
    assert_refused(
        &format!("{LIST}\nMayFly = false"),
        "must come before the moves",
    );
}

#[test]
fn sanmills_white_loses_on_a_full_board() {
    let settings = "PiecesCount = 12\nHasDiagonalLines = true\nBoardFullAction = 0";
    let moves = "b2 e5 a7 d1 b6 c3 a1 d3 g7 c5 d2 d7 c4 g4 f6 e4 g1 d6 f4 f2 e3 a4 d5 b4";
    let pgn = convert(format!("{settings}\n{moves}"), "--to pgn").output();
    assert!(
        pgn.contains("[Result \"0-1\"]\n[Variant \"twelve\"]"),
        "{pgn}"
    );
    let ran = convert(moves, "--to sanmill --variant twelve");
    assert!(
        ran.status == 0 && ran.stderr.contains("loss for White"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_game_of_another_variant_is_named_as_such() {
    let twelve = "********/********/******** w p p 0 12 0 12 moves a1 a7 b2 d7 c3xd7";
    for (text, advice) in [
        (
            "1. d2 d6 2. d2-d3 a1",
            "legal in lasker: try --variant lasker",
        ),
        ("1. a1 a7 2. b2 d7 3. c3xd7 g7", "try --variant twelve"),
        (twelve, "try --variant twelve"),
        ("b2 a1 c3 a2 c1", "try --variant three"),
    ] {
        assert_refused(text, advice);
    }
    for text in [
        "[Variant \"nine\"] 1. d2 d6 2. d2-d3",
        "1. d2 d6 2. d2-d3 d6",
    ] {
        let ran = convert(text, "--to fen");
        assert!(
            ran.stderr.ends_with("White must place a man\n"),
            "{}",
            ran.stderr
        );
    }
    let custom = convert(
        format!("[Variant \"Custom\"] {LIST}"),
        "--to fen --variant lasker",
    );
    assert!(custom.output().starts_with("lasker "));
}

#[test]
fn sanmill_gets_its_own_names_and_only_what_it_can_import() {
    let records = "[Site \"PlayOK\"] 1. 20 5 (1... 1 2. 2 (2. 3)) 2. 14 (too slow) 11 (2... 20) 1-0\n\
        cham gonu\nchamgonu WWW/B../.../....../.../.../... b 9 10 0 3 blocked=d6 moves a1\n\
        [Variant \"twelve-nofly\"] [DrawPlies \"50\"] *";
    let ran = convert(records, "--to sanmill");
    insta::assert_snapshot!(format!("{}{}", ran.stdout, ran.stderr));

    let shuffle = "a1-a4 g7-d7 a4-a1 d7-g7 ".repeat(3);
    for (text, cause) in [
        (
            "[Variant \"six\"] a1",
            "Sanmill does not play six: its only boards",
        ),
        ("[Variant \"nine-firstmill\"] a1", "first mill wins"),
        ("[Variant \"nine-safemills\"] a1", "always safe"),
        ("[Variant \"morra\"] a1", "Sanmill does not play morra"),
        (
            "lasker W../.../.../W...../.../.../BBB w 1 0 moves a7-c3",
            "only once its hand is empty",
        ),
        (
            &format!("nine ..B/BB./.../...B../WW./.W./W.. w 0 0 moves {shuffle}"),
            "'a1-a4' at move 5",
        ),
    ] {
        let ran = convert(text, "--to sanmill");
        assert_eq!((ran.status, &*ran.stdout), (1, ""), "{text}");
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
