//! `match` when its surroundings fail: signals, a full disk, a read-only folder, a lost program,
//! or another match on its file.
#![cfg(unix)]

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::commands::{Folder, finish, tag_values};
use crate::processes::{FAULTY, await_end_of, await_that, signal};

const GAMES: usize = 24;
/// Its games are the same on every run.
const SHORT: &str = "match ENGINE depth=2 ENGINE depth=1 --each option.Hash=1 option.Seed=1 \
    --random-plies 4 --games 12 --json";

/// A game is its tags and then its moves, each ending in a blank line.
fn whole_games(pgn: &str) -> Vec<String> {
    let blocks = pgn.split_inclusive("\n\n");
    let blocks: Vec<_> = blocks.filter(|block| block.ends_with("\n\n")).collect();
    blocks.chunks_exact(2).map(<[_]>::concat).collect()
}

/// A match that is killed and resumed until it ends, and then begun again.
struct KilledMatch {
    folder: Folder,
    line: String,
}

impl KilledMatch {
    fn new(flags: &str) -> Self {
        Self {
            folder: Folder::new(),
            line: format!(
                "match {flags} --random-plies 4 --games {GAMES} --concurrency 3 --pgn games --resume --json"
            ),
        }
    }

    fn saved(&self) -> Vec<String> {
        whole_games(&self.folder.read("games"))
    }

    /// Kills a run a moment after it has saved a few more games. Tells whether it was still going.
    fn kill(&self, rng: &mut ChaCha8Rng) -> bool {
        let before = self.saved();
        let goal = GAMES.min(before.len() + rng.random_range(0..4));
        self.folder.write("ids", "");
        let progress = File::create(self.folder.path("progress")).unwrap();
        let mut command = self.folder.command(&self.line);
        let mut child = command
            .stdout(Stdio::null())
            .stderr(progress)
            .spawn()
            .unwrap();
        await_that("games are saved", || self.saved().len() >= goal);
        thread::sleep(Duration::from_micros(rng.random_range(0..30_000)));
        child.kill().unwrap();
        let status = child.wait().unwrap();
        await_end_of(&self.folder.read("ids"));

        let (saved, progress) = (self.saved(), self.folder.read("progress"));
        let announced = progress.lines().filter(|line| line.starts_with("Game "));
        assert!(saved.starts_with(&before));
        assert!(saved.len() >= before.len() + announced.count());
        assert!(status.code().is_none_or(|code| code == 0), "{progress}");
        !status.success()
    }

    fn resume_after_kills(&self, kills: usize) {
        let unbroken = self.folder.run(&self.line).json();
        assert_eq!(unbroken["games"], GAMES);
        assert_eq!(tag_values(&self.folder.read("games"), "Forfeit"), [""; 0]);
        let (mut rng, mut left) = (ChaCha8Rng::seed_from_u64(1), kills);
        while left > 0 {
            self.folder.write("games", "");
            while left > 0 && self.saved().len() < GAMES {
                left -= usize::from(self.kill(&mut rng));
            }
            let before = self.saved();
            assert_eq!(self.folder.run(&self.line).json(), unbroken);
            assert_eq!(self.folder.run("report games --json").json(), unbroken);
            assert!(self.saved().starts_with(&before));
            let games = self.folder.read("games");
            let mut rounds = tag_values(&games, "Round");
            assert_eq!(rounds.len(), GAMES);
            rounds.sort_unstable();
            rounds.dedup();
            assert_eq!(rounds.len(), GAMES);
        }
    }
}

fn survive_kills_in_both_games(kills: usize) {
    let real = format!("{FAULTY} arg=real arg=ids option.Hash=1 option.Seed=1");
    KilledMatch::new(&format!("{real} depth=2 {real} depth=1")).resume_after_kills(kills);
    // Our own engine's hands depend on the games that its process has played before.
    let scripted = format!("{FAULTY} arg=honest arg=ids depth=1");
    KilledMatch::new(&format!("--variant morra {scripted} {scripted}")).resume_after_kills(kills);
}

#[test]
fn a_killed_match_resumes_as_if_unbroken() {
    survive_kills_in_both_games(5);
}

#[test]
#[ignore = "the long form of the test above"]
fn a_match_killed_fifty_times_resumes_as_if_unbroken() {
    survive_kills_in_both_games(50);
}

fn survive_full_disks(disks: usize) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let unbroken = Folder::new().run(SHORT).json();
    let line = format!("{SHORT} --concurrency 2 --pgn games --resume");
    for _ in 0..disks {
        let folder = Folder::new();
        let limit = format!("ulimit -f {}", rng.random_range(0..12));
        let ran = finish(&mut folder.command_after(&limit, &line), b"");
        assert_eq!(ran.status, 1, "{limit}");
        let last = ran.stderr.lines().last().unwrap();
        assert!(last.starts_with("error: games: File too large"), "{last}");
        assert!(ran.stderr.contains("[Event \"Moriarty match\"]"));
        assert!(ran.stderr.contains("The game above could not be saved"));

        let kept = folder.read("games");
        let announced = ran.stderr.lines().filter(|line| line.starts_with("Game "));
        assert_eq!(whole_games(&kept).concat(), kept);
        assert_eq!(whole_games(&kept).len(), announced.count());
        assert_eq!(folder.run(&line).json(), unbroken);
        assert!(folder.read("games").starts_with(&kept));
    }
}

#[test]
fn a_full_disk_ends_the_match_with_whole_games_saved() {
    survive_full_disks(2);
}

#[test]
#[ignore = "the long form of the test above"]
fn fifty_full_disks_end_the_match_with_whole_games_saved() {
    survive_full_disks(50);
}

#[test]
fn a_full_log_costs_no_game() {
    let folder = Folder::new();
    let line = format!("{SHORT} --log log");
    let ran = finish(&mut folder.command_after("ulimit -f 8", &line), b"");
    let warnings = ran.stderr.matches("warning: log: File too large");
    assert_eq!(warnings.count(), 1, "{}", ran.stderr);
    assert_eq!(ran.json()["games"], 12);
}

#[test]
fn a_read_only_folder_is_refused_before_the_first_game() {
    let folder = Folder::new();
    for flag in ["--pgn", "--log"] {
        let line = format!("match --engine cmd=moriarty --engine cmd=moriarty {flag} out");
        let mut command = folder.unprivileged_command(&line);
        folder.set_mode("", 0o555);
        let ran = finish(&mut command, b"");
        folder.set_mode("", 0o755);
        assert_eq!(ran.stderr, "error: out: Permission denied (os error 13)\n");
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    }
}

/// Runs a match twice on one file, each with its own flags, and both under way before either saves
/// a game. Gives their reports, once the file is known to hold the games of a single run.
fn share_a_file(flags: [&str; 2]) -> [Value; 2] {
    let folder = Folder::new();
    let gated = format!("{FAULTY} arg=gated");
    let line = format!(
        "match --variant morra {gated} {gated} --each depth=1 --random-plies 4 --games {GAMES} --json"
    );
    folder.write("waiting", "");
    let reports = thread::scope(|scope| {
        let (folder, line) = (&folder, &line);
        let runs = flags.map(|flags| {
            scope.spawn(move || folder.run(&format!("{line} --pgn games {flags}")).json())
        });
        await_that("both play", || folder.read("waiting").lines().count() == 2);
        folder.write("gate", "");
        runs.map(|run| run.join().unwrap())
    });
    let alone = folder.run(&line).json();
    assert_eq!(alone["games"], GAMES);
    assert_eq!(folder.run("report games --json").json(), alone);
    reports
}

#[test]
fn shards_may_share_a_file() {
    for report in share_a_file(["--shard 1/2", "--shard 2/2 --resume"]) {
        assert_eq!(report["games"], GAMES / 2);
    }
}

#[test]
fn a_match_that_is_resumed_twice_at_once_saves_each_game_once() {
    let [first, second] = share_a_file(["--resume"; 2]);
    assert_eq!(first["games"], GAMES);
    assert_eq!(first, second);
}

#[test]
fn report_waits_for_a_game_that_is_being_written() {
    let folder = Folder::new();
    let mut file = File::create(folder.path("games")).unwrap();
    file.lock().unwrap();
    file.write_all(b"1. d2 d").unwrap();
    thread::scope(|scope| {
        let report = scope.spawn(|| folder.run("report games --json").json());
        thread::sleep(Duration::from_millis(200));
        file.write_all(b"6 1-0").unwrap();
        file.unlock().unwrap();
        assert_eq!(report.join().unwrap()["games"], 1);
    });
}

#[test]
fn a_device_takes_games_but_cannot_be_resumed() {
    let (folder, line) = (
        Folder::new(),
        format!("{SHORT} --pgn /dev/null --log /dev/null"),
    );
    assert_eq!(folder.run(&line).json()["games"], 12);
    let ran = folder.run(&format!("{line} --resume"));
    let refusal = "error: /dev/null: only a regular file can be resumed\n";
    assert_eq!((ran.status, ran.stderr.as_str()), (1, refusal));
}

#[test]
fn an_engine_that_the_system_will_not_start_again_loses_no_game_by_it() {
    let folder = Folder::new();
    symlink("/bin/sh", folder.path("shell")).unwrap();
    let ran = folder.run(&format!(
        "match {FAULTY} cmd=./shell arg=vanish ENGINE --each depth=1 --games 4 --pgn games"
    ));
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr
            .contains("error: engine 1 (Faulty): cannot start './shell'")
    );
    assert_eq!(tag_values(&folder.read("games"), "Round"), ["1.1"]);
}

/// A match whose first engine is stuck in a child process of its own.
fn stuck_match(folder: &Folder) -> Child {
    folder.write("ids", "");
    let mut command = folder.command(&format!(
        "match {FAULTY} arg=hang arg=ids ENGINE --each depth=1 --pgn games"
    ));
    let child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    await_that("the engine hangs", || {
        folder.read("ids").lines().count() == 2
    });
    child
}

#[test]
fn an_interrupt_ends_every_descendant_and_blames_nobody() {
    for name in ["INT", "TERM"] {
        let folder = Folder::new();
        let mut child = stuck_match(&folder);
        signal(name, &child.id().to_string());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        await_end_of(&folder.read("ids"));
        assert_eq!(folder.read("games"), "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn engines_die_with_a_match_that_is_killed_outright() {
    let folder = Folder::new();
    let mut child = stuck_match(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    let ids = folder.read("ids");
    let (engine, its_child) = ids.trim().split_once('\n').unwrap();
    await_end_of(engine);
    signal("KILL", its_child);
}

#[test]
fn under_nohup_a_hang_up_does_not_end_the_match() {
    let folder = Folder::new();
    let line = format!("match {FAULTY} arg=hang-up ENGINE --each depth=1 --json");
    let ran = finish(&mut folder.command_after("trap '' HUP", &line), b"");
    assert_eq!(ran.json()["games"], 2);
    assert_eq!(folder.run(&line).status, 130);
}
