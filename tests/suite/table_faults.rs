//! Solves that are killed or cannot write, and table files that are damaged or unreadable.
//!
//! `cargo test --test suite table_faults -- --ignored` repeats the random ones 50 times.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use crate::commands::Folder;
use crate::table_files::{FOUR_MEN, engine_on, solved, value, vectors};

/// This solve has 68 small tables, of both phases.
const SIX: &str = "solve six";
const MANY_TIMES: u64 = 50;

/// Each file's bytes, by its name.
type Files = BTreeMap<String, Vec<u8>>;

fn files(folder: &Folder) -> Files {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let bytes = fs::read(folder.path(&name)).unwrap();
        (name, bytes)
    };
    fs::read_dir(folder.path("")).unwrap().map(read).collect()
}

fn is_table(name: &str) -> bool {
    Path::new(name).extension() == Some("mtb".as_ref())
}

fn times_written(folder: &Folder) -> BTreeMap<String, SystemTime> {
    let time = |name: &str| fs::metadata(folder.path(name)).unwrap().modified().unwrap();
    let tables = files(folder).into_keys().filter(|name| is_table(name));
    tables.map(|name| (name.clone(), time(&name))).collect()
}

/// Runs `solve` again. It must keep each table that is there, and end with exactly the `whole` files.
fn assert_resumes(folder: &Folder, solve: &str, whole: &Files) {
    let finished = times_written(folder);
    let missing = whole.keys().filter(|name| is_table(name)).count() - finished.len();
    let said = folder.run(solve).output();
    assert!(said.contains(&format!("wrote {missing} table")), "{said}");
    let afterwards = times_written(folder);
    for (name, time) in finished {
        assert_eq!(afterwards[&name], time, "{name} was made again");
    }
    let files = files(folder);
    assert!(files == *whole, "{:?}", files.keys());
}

/// Kills a solve at some moment after it has printed `lines`, and checks what it had announced.
fn kill_solve(folder: &Folder, solve: &str, lines: usize, rng: &mut impl Rng) {
    let before = times_written(folder).len();
    let mut command = folder.command(solve);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    let early: Vec<_> = said.by_ref().take(lines).collect();
    std::thread::sleep(Duration::from_micros(rng.random_range(0..8000)));
    child.kill().unwrap();
    child.wait().unwrap();
    let said = early.into_iter().chain(said).map(Result::unwrap);
    let announced = said.filter(|line| line.contains("% table")).count();
    assert!(times_written(folder).len() >= before + announced);
}

fn kill_solves(solve: &str, repeats: u64) {
    let whole = files(&solved(solve));
    for seed in 0..repeats {
        let (folder, mut rng) = (Folder::new(), ChaCha8Rng::seed_from_u64(seed));
        // The second kill hits a solve that has resumed after the first.
        for _ in 0..2 {
            let left = whole.len() - times_written(&folder).len();
            kill_solve(&folder, solve, rng.random_range(0..left), &mut rng);
        }
        assert_resumes(&folder, solve, &whole);
        folder.run("verify --sample 20").output();
    }
}

#[test]
fn a_killed_solve_resumes_to_the_same_files() {
    kill_solves(SIX, 3);
    kill_solves(FOUR_MEN, 2);
}

#[test]
#[ignore = "it takes a minute or more"]
fn a_killed_solve_resumes_to_the_same_files_many_times() {
    kill_solves(SIX, MANY_TIMES);
    kill_solves("solve nine --max-men 5", MANY_TIMES);
}

#[test]
fn concurrent_solves_end_in_the_same_files_and_clear_away_drafts() {
    let folder = Folder::new();
    folder.write("nine.4v4.mtbAb12Cd.unfinished", "half");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| folder.run(FOUR_MEN).output());
        }
    });
    assert!(files(&folder) == files(&solved(FOUR_MEN)));
}

#[test]
fn a_bad_file_is_named_left_unused_and_made_again() {
    type Edit = fn(&mut Vec<u8>, &[u8]);
    let damages: [(Edit, &str); 11] = [
        (|file, _| file.truncate(file.len() / 2), "cut short"),
        (|file, _| file.clear(), "cut short"),
        (|file, _| file.push(0), "bytes past its end"),
        (|file, _| *file.last_mut().unwrap() ^= 1, "is damaged"),
        (|file, _| file[47] ^= 1, "header is damaged"),
        (|file, _| forge_header(file, 42, 255), "another table"),
        (|file, _| forge_header(file, 55, 255), "cut short"),
        (|file, _| file[70] ^= 1, "list of blocks is damaged"),
        (|file, _| file[8] = 3, "format version 3"),
        (
            |file, _| *file = b"a letter".to_vec(),
            "not a Moriarty table",
        ),
        (|file, other| *file = other.to_vec(), "another table"),
    ];
    let tables = solved(FOUR_MEN);
    let whole = files(&tables);
    let (position, _) = vectors([4, 3])
        .find(|(position, value)| position.contains(" w ") && *value == "draw")
        .unwrap();
    for (damage, cause) in damages {
        let mut file = whole["nine.4v3.mtb"].clone();
        damage(&mut file, &whole["nine.3v4.mtb"]);
        tables.write("nine.4v3.mtb", file);
        let is_named = |said: &str| said.contains("nine.4v3.mtb") && said.contains(cause);

        let mut engine = engine_on(&tables.path(""));
        let said = value(&mut engine, position);
        let is_error = |line: &String| line.starts_with("info string error: ") && is_named(line);
        assert!(said.contains(&"response unknown".to_owned()), "{said:?}");
        assert!(said.iter().any(is_error), "{said:?}");
        assert_ne!(engine.best_move("depth 3"), "(none)");

        let ran = tables.run("verify");
        assert!(ran.status == 1 && is_named(&ran.stderr), "{}", ran.stderr);
        let said = tables.run(FOUR_MEN).output();
        assert!(said.contains("wrote 1 table"), "{said}");
        assert!(files(&tables) == whole);
    }
}

/// Changes a file's first 60 bytes, and makes their checksum fit.
fn forge_header(file: &mut [u8], place: usize, byte: u8) {
    file[place] = byte;
    let checksum = crc32fast::hash(&file[..60]);
    file[60..64].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn a_file_from_a_later_version_is_named_and_kept() {
    let tables = solved("solve nine --max-men 3");
    let mut file = fs::read(tables.path("nine.3v3.mtb")).unwrap();
    forge_header(&mut file, 8, 3);
    tables.write("nine.3v3.mtb", file);
    let before = files(&tables);
    let cause = "nine.3v3.mtb: it has format version 3 from a later Moriarty";
    for line in [FOUR_MEN, "verify"] {
        let ran = tables.run(line);
        ran.assert_fails(1, cause);
    }
    let (position, _) = vectors([3, 3]).next().unwrap();
    let said = value(&mut engine_on(&tables.path("")), position).join("\n");
    assert!(
        said.contains(cause) && said.contains("response unknown"),
        "{said}"
    );
    assert!(files(&tables) == before);
}

#[derive(Clone, Copy, Debug)]
enum Damage {
    CutShort,
    Deleted,
    Replaced,
    Overwritten,
    Scribbled,
}

impl Damage {
    const ALL: [Self; 5] = [
        Self::CutShort,
        Self::Deleted,
        Self::Replaced,
        Self::Overwritten,
        Self::Scribbled,
    ];

    /// `other_table` is the valid file of another table.
    fn apply(self, path: &Path, other_table: &[u8], rng: &mut impl Rng) {
        let mut bytes = fs::read(path).unwrap();
        let place = rng.random_range(0..bytes.len());
        let done = match self {
            Self::CutShort => {
                let file = fs::File::options().write(true).open(path).unwrap();
                file.set_len(place as u64)
            }
            Self::Deleted => fs::remove_file(path),
            // Not every system lets a file be renamed onto one that is open.
            Self::Replaced => fs::rename(path, path.with_extension("old"))
                .and_then(|()| fs::write(path, other_table)),
            Self::Overwritten => fs::write(path, other_table),
            Self::Scribbled => {
                rng.fill_bytes(&mut bytes[place..]);
                fs::write(path, bytes)
            }
        };
        done.unwrap();
    }
}

/// The engine keeps a large file open and opens a small one for each read. This solve has both kinds.
fn damage_open_tables(repeats: u64) {
    let original = solved("solve twelve --max-men 5");
    let whole = files(&original);
    assert!(whole["twelve.5v5.mtb"].len() > 512 << 10);
    let positions = [[5, 5], [4, 4], [5, 4], [4, 5], [4, 3]]
        .into_iter()
        .flat_map(vectors);
    let positions: Vec<_> = positions
        .map(|(text, _)| text.replace("nine", "twelve"))
        .collect();
    let mut engine = engine_on(&original.path(""));
    let values: Vec<_> = positions
        .iter()
        .map(|text| value(&mut engine, text))
        .collect();
    assert!(!values.contains(&vec!["response unknown".to_owned()]));

    let mut noticed = 0;
    for (seed, damage) in (0..repeats).zip(Damage::ALL.into_iter().cycle()) {
        let (folder, mut rng) = (Folder::new(), ChaCha8Rng::seed_from_u64(seed));
        for (name, bytes) in &whole {
            folder.write(name, bytes);
        }
        let mut engine = engine_on(&folder.path(""));
        assert_eq!(value(&mut engine, &positions[0]), values[0]);
        let damaged = ["twelve.5v5.mtb", "twelve.4v4.mtb"];
        for name in damaged {
            let other_table = ["twelve.3v3.mtb", "twelve.4v5.mtb"].choose(&mut rng);
            damage.apply(&folder.path(name), &whole[*other_table.unwrap()], &mut rng);
        }
        let mut errors = Vec::new();
        for (position, expected) in positions.iter().zip(&values) {
            let mut said = value(&mut engine, position);
            errors.extend(said.extract_if(.., |line| line.starts_with("info")));
            let is_right = said == *expected || said == ["response unknown"];
            assert!(is_right, "{damage:?} {seed}: {position}: {said:?}");
        }
        let named = damaged.map(|name| errors.iter().filter(|line| line.contains(name)).count());
        assert!(named.iter().all(|&times| times <= 1), "{errors:?}");
        assert_eq!(named.iter().sum::<usize>(), errors.len(), "{errors:?}");
        noticed += errors.len() as u64;
        let said = engine.ask(format!("position fen {}\ngo depth 3", positions[1]));
        assert!(
            said.iter()
                .any(|line| line.starts_with("bestmove") && line.contains('-')),
            "{said:?}"
        );
    }
    assert!(noticed >= repeats, "{noticed}");
}

#[test]
fn a_file_damaged_while_in_use_gives_no_wrong_value() {
    damage_open_tables(Damage::ALL.len() as u64);
}

#[test]
#[ignore = "it takes a minute or more"]
fn a_file_damaged_while_in_use_gives_no_wrong_value_many_times() {
    damage_open_tables(MANY_TIMES);
}

/// These tests need a shell's limits, signals or another user.
#[cfg(unix)]
mod unix {
    use std::fs;
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, Stdio};

    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{MANY_TIMES, SIX, assert_resumes, files};
    use crate::commands::{Folder, Ran, finish};
    use crate::table_files::{FOUR_MEN, engine_on, solved, value, vectors};

    /// The error output of a solve that must fail in a shell that first runs `prelude`.
    fn refusal_after(prelude: &str, folder: &Folder, solve: &str) -> String {
        let line = format!("{solve} --threads 2");
        let ran = finish(&mut folder.command_after(prelude, &line), b"");
        assert_eq!(ran.status, 1, "{prelude}: {}", ran.stderr);
        ran.stderr
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_solve_without_the_memory_says_what_would_fit() {
        let folder = Folder::new();
        let said = refusal_after("ulimit -v 1000000", &folder, "solve twelve");
        assert!(
            said.contains("GB of memory") && said.contains("would fit"),
            "{said}"
        );
        assert!(files(&folder).keys().eq([".lock"]));
    }

    #[test]
    fn a_solve_that_waits_for_a_lock_says_so_and_can_be_interrupted() {
        let folder = Folder::new();
        let lock = fs::File::create(folder.path(".lock")).unwrap();
        lock.lock().unwrap();
        let mut command = folder.command(FOUR_MEN);
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        // A shell starts a background job, as these tests may be, with Ctrl-C ignored.
        let restore_ctrl_c = || {
            // SAFETY: the default action runs no code of ours.
            unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: `signal` may be called between a fork and an exec.
        let mut child = unsafe { command.pre_exec(restore_ctrl_c) }.spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
        let first_line = said.next().unwrap().unwrap();
        assert_eq!(first_line, "Waiting for another solve in this folder");
        // SAFETY: the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
        assert!(files(&folder).keys().eq([".lock"]));
    }

    fn run_out_of_space(repeats: u64) {
        let whole = files(&solved(SIX));
        // A shell counts in blocks of 512 or 1,024 bytes.
        let too_few_blocks = 0..whole.values().map(Vec::len).max().unwrap() / 1024;
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        // A write past the limit raises a signal, or just fails if the signal is ignored.
        for (_, trap) in (0..repeats).zip(["", "trap '' XFSZ"].into_iter().cycle()) {
            let (folder, blocks) = (Folder::new(), rng.random_range(too_few_blocks.clone()));
            let limit = format!("ulimit -f {blocks}\n{trap}");
            let said = refusal_after(&limit, &folder, SIX);
            assert!(said.contains("error: cannot write"), "{said}");
            for (name, bytes) in files(&folder) {
                assert!(whole.get(&name) == Some(&bytes), "{limit}: {name}");
            }
            assert_resumes(&folder, SIX, &whole);
        }
    }

    #[test]
    fn a_solve_out_of_space_says_so_and_loses_nothing() {
        run_out_of_space(2);
    }

    #[test]
    #[ignore = "it takes a minute or more"]
    fn a_solve_out_of_space_says_so_and_loses_nothing_many_times() {
        run_out_of_space(MANY_TIMES);
    }

    /// Runs a copy of the binary in `home`, as a user to whom file permissions apply.
    fn run_unprivileged(home: &Folder, tables: &Folder, line: &str, input: &str) -> Ran {
        let mut command = home.unprivileged_command(line);
        command.env("MORIARTY_TABLES", tables.path(""));
        finish(&mut command, input.as_bytes())
    }

    #[test]
    fn a_read_only_folder_is_read_and_left_as_it_is() {
        let (home, tables) = (Folder::new(), solved("solve nine --max-men 3"));
        let before = files(&tables);
        tables.set_mode("nine.3v3.mtb", 0o444);
        tables.set_mode("", 0o555);
        // It fails at the lock, or else at its first table.
        for lock_mode in [0o444, 0o666] {
            tables.set_mode(".lock", lock_mode);
            let ran = run_unprivileged(&home, &tables, FOUR_MEN, "");
            let is_clear = ran.stderr.contains("cannot write") && ran.stderr.contains("denied");
            assert!(ran.status == 1 && is_clear, "{}", ran.stderr);
            assert!(files(&tables) == before);
        }
        run_unprivileged(&home, &tables, "verify", "").output();
        let (position, expected) = vectors([3, 3]).next().unwrap();
        let question = format!("position fen {position}\nquery value");
        let ran = run_unprivileged(&home, &tables, "", &question);
        assert_eq!(ran.output(), format!("response {expected}\n"));

        tables.set_mode("", 0o755);
        assert_resumes(&tables, FOUR_MEN, &files(&solved(FOUR_MEN)));
    }

    #[test]
    fn a_pipe_in_place_of_an_open_table_is_not_waited_for() {
        let tables = solved(FOUR_MEN);
        let mut engine = engine_on(&tables.path(""));
        engine.tell("position startpos moves d2 d6 b4 f4 a1 g7 c3 e5");
        assert_eq!(engine.query("value"), "unknown");
        let path = tables.path("nine.3v3.mtb");
        fs::remove_file(&path).unwrap();
        assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
        let said = value(&mut engine, vectors([3, 3]).next().unwrap().0).join("\n");
        assert!(said.contains("not a Moriarty table"), "{said}");
    }

    #[test]
    fn an_unreadable_folder_is_one_error() {
        let tables = Folder::new();
        tables.set_mode("", 0);
        let script = "position startpos moves d2 d6 b4 f4 a1 g7 c3 e5\nquery value";
        let said = run_unprivileged(&Folder::new(), &tables, "", script).output();
        tables.set_mode("", 0o755);
        assert!(
            said.contains("response unknown") && said.contains("denied"),
            "{said}"
        );
        assert_eq!(said.lines().count(), 2, "{said}");
    }
}
