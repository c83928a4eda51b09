//! The engine at and past its limits of count and memory.

use crate::harness::{Engine, pipe};

const MAX_MOVES: usize = 300_000;

#[test]
fn a_game_may_have_so_many_moves_and_no_more() {
    let refusal = format!("info string error: a game may have at most {MAX_MOVES} moves");
    for (start, cycle) in [
        ("three W.W/BWB/B.. w 0 0", " a3-b3 a1-b1 b3-a3 b1-a1"),
        ("morra a1,a3 1 cw 0", " 0+0 0+0 0+0 0+0"),
    ] {
        let mut engine = Engine::start();
        engine.tell("setoption name BoardFile value tests/boards/small.toml");
        engine.tell(&format!("position fen {start}"));
        let tenth = format!("move{}\n", cycle.repeat(MAX_MOVES / 40));
        engine.tell(&tenth.repeat(10));
        let longest = engine.query("fen");
        assert_eq!(engine.ask(format!("move{cycle}")), [refusal.as_str()]);
        assert_eq!(engine.query("fen"), longest);
        engine.tell(&format!("undo 4\nmove{cycle}"));
    }
}

#[test]
fn stop_and_quit_are_seen_behind_a_hundred_thousand_commands() {
    let waiting = "query turn\n".repeat(100_000);
    for last in ["stop", "quit"] {
        let lines = pipe(format!("go movetime 100000000\n{waiting}{last}"));
        let responses = lines.iter().filter(|line| *line == "response 1");
        assert_eq!(responses.count(), 100_000);
    }
}

#[test]
fn a_text_option_may_have_4096_bytes_and_no_more() {
    let set = |length| format!("setoption name UCI_Opponent value {}", "a".repeat(length));
    let mut engine = Engine::start();
    engine.tell(&set(4096));
    let answers = engine.ask(set(4097));
    assert!(answers[0].contains("at most 4096 bytes"), "{answers:?}");
}

#[test]
fn a_count_may_fill_its_bits_and_no_more() {
    let mut engine = Engine::start();
    for (name, bits) in [
        ("depth", 32),
        ("mate", 32),
        ("movestogo", 32),
        ("nodes", 64),
    ] {
        let too_many = 1_u128 << bits;
        engine.best_move(&format!("wtime 1 {name} {}", too_many - 1));
        let cause = format!("a whole number under 2^{bits} after '{name}', not '{too_many}'");
        assert_eq!(
            engine.ask(format!("go {name} {too_many}")),
            [
                &format!("info string error: expected {cause}"),
                "bestmove (none)"
            ]
        );
    }
}

#[test]
fn a_time_may_be_any_whole_number() {
    let huge = "9".repeat(100);
    let times = ["0", "1", "4294967296", "18446744073709551616", &huge];
    let mut engine = Engine::start();
    for clock in times.into_iter().chain(["-1", &format!("-{huge}")]) {
        for (time, moves) in times.into_iter().zip([0, 1, 2, u32::MAX, 1]) {
            let clocks = format!("wtime {clock} btime {clock} movestogo {moves}");
            engine.best_move(&format!("depth 2 {clocks} winc {time} movetime {time}"));
            engine.best_move(&format!("depth 2 wtime {time} winc {clock} binc {clock}"));
        }
    }
}

#[test]
fn perft_goes_64_deep_and_no_deeper() {
    assert_eq!(
        pipe("position fen three WWW/BB./... b 0 1\ngo perft 64\ngo perft 65"),
        [
            "nodes 0",
            "info string error: expected a depth from 0 to 64 after 'perft', not '65'"
        ]
    );
}

/// Other systems do not hold a process to `ulimit -v`.
#[cfg(target_os = "linux")]
mod under_a_memory_cap {
    use crate::commands::{Folder, finish};

    /// Sets options and searches, which must give a move. Returns the errors.
    fn errors(megabytes: usize, options: &[(&str, usize)]) -> Vec<String> {
        let set = |(name, value): &_| format!("setoption name {name} value {value}\n");
        let script = options.iter().map(set).collect::<String>() + "go depth 2";
        let folder = Folder::new();
        let mut command = folder.command_after(&format!("ulimit -v {}", megabytes << 10), "");
        command.env("RAYON_NUM_THREADS", "2");
        let output = finish(&mut command, script.as_bytes()).output();
        assert!(!output.contains("bestmove (none)"), "{output}");
        assert!(output.contains("bestmove"), "{output}");
        let causes = output.split("info string error: ").skip(1);
        causes.map(str::to_owned).collect()
    }

    #[test]
    fn the_largest_settings_are_refused_or_served() {
        for megabytes in [100, 200, 300, 500] {
            let options = [("Hash", 65_536), ("Threads", 256), ("MultiPV", 1024)];
            let errors = errors(megabytes, &options);
            assert_eq!(errors.len(), 2, "{errors:?}");
            assert!(errors[0].starts_with("not enough memory for Hash"));
            assert!(errors[1].starts_with("no room for 256 Threads"));
        }
    }

    #[test]
    fn modest_settings_are_served() {
        assert_eq!(errors(500, &[("Hash", 64), ("Threads", 4)]), [""; 0]);
    }

    /// With an arena of 64 MB for each thread, glibc would leave no room for this table.
    #[test]
    fn threads_leave_room_for_a_large_hash() {
        assert_eq!(errors(500, &[("Threads", 8), ("Hash", 300)]), [""; 0]);
    }

    #[test]
    fn the_largest_hash_that_is_accepted_leaves_room_to_search() {
        for threads in [1, 4] {
            let is_served = |&size: &usize| {
                let options = [("Threads", threads), ("Hash", 1), ("Hash", size)];
                errors(150, &options).is_empty()
            };
            // The binary search ends by trying the sizes on both sides of the limit.
            let sizes: Vec<usize> = (1..150).collect();
            let served = sizes.partition_point(is_served);
            assert!((1..sizes.len()).contains(&served), "{served}");
        }
    }
}
