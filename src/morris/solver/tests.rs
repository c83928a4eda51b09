//! Tests of the solver against the test vectors and against the verifier.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::plan::Job;
use super::restore::restore;
use super::wdl_table::Counts;
use super::{Context, Kernels, Plan, Resources, SolveError, SolveEvent, solve_in_memory};
use crate::morris::rules::tests::{position, rows};
use crate::morris::rules::{Position, Protection, Variants};
use crate::morris::tablebase::file::{FileImage, PAGE_WORDS, Part};
use crate::morris::tablebase::verifier::{Coverage, verify};
use crate::morris::tablebase::{Material, PlyLimit, ProbeError, TableRules, Tablebase};

/// The rules whose files have this name.
fn rules(name: &str) -> TableRules {
    name.parse().unwrap()
}

struct Solved {
    bytes: Vec<u8>,
    counts: Counts,
    max_dtz: u32,
}

type Solution = BTreeMap<Material, Solved>;

fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(job)
}

fn solve_from(
    existing: &Tablebase,
    max_men: Option<u8>,
    kernels: Kernels,
    threads: usize,
) -> Solution {
    let mut solution = Solution::new();
    let mut keep = |event: SolveEvent<'_>| {
        if let SolveEvent::Table(packed) = event {
            let solved = Solved {
                bytes: packed.image.to_bytes(),
                counts: packed.counts(),
                max_dtz: packed.max_dtz,
            };
            solution.insert(packed.material, solved);
        }
        Ok::<_, SolveError>(())
    };
    let solve = || super::solve(&Plan::new(existing, max_men), existing, kernels, &mut keep);
    on_threads(threads, solve).unwrap();
    solution
}

fn solve(name: &str, max_men: Option<u8>) -> Solution {
    solve_from(&Tablebase::empty(rules(name)), max_men, Kernels::Best, 2)
}

fn tablebase_of<'a>(
    name: &str,
    files: impl IntoIterator<Item = (Material, &'a Vec<u8>)>,
) -> Tablebase {
    let mut tables = Tablebase::empty(rules(name));
    for (table, bytes) in files {
        tables.insert(table, bytes.clone()).unwrap();
    }
    tables
}

fn files(solution: &Solution) -> impl Iterator<Item = (Material, &Vec<u8>)> {
    solution
        .iter()
        .map(|(&table, solved)| (table, &solved.bytes))
}

static SIX: LazyLock<Solution> = LazyLock::new(|| solve("six", None));
/// The smallest set of nine-men endgames with cursed wins in it.
static NINE: LazyLock<Solution> = LazyLock::new(|| solve("nine", Some(6)));

#[test]
fn counts_match_the_vectors() {
    let six = (
        &*SIX,
        include_str!("../../../tests/vectors/counts-six.tsv"),
        16,
    );
    let nine = (
        &*NINE,
        include_str!("../../../tests/vectors/counts-nine.tsv"),
        16,
    );
    for (solution, file, tables) in [six, nine] {
        for row in rows(file).take(tables) {
            let numbers: Vec<u64> = row.iter().map(|field| field.parse().unwrap()).collect();
            let packed = &solution[&Material::moving(numbers[0] as u8, numbers[1] as u8)];
            assert_eq!(
                (&packed.counts[..], packed.max_dtz.into()),
                (&numbers[2..7], numbers[7]),
                "{row:?}"
            );
        }
    }
}

#[test]
fn values_match_the_vectors() {
    let six = (
        tablebase_of("six", files(&SIX)),
        include_str!("../../../tests/vectors/values-six.tsv"),
    );
    let nine = (
        tablebase_of("nine", files(&NINE)),
        include_str!("../../../tests/vectors/values-nine.tsv"),
    );
    for (tables, file) in [six, nine] {
        for row in rows(file) {
            let position = position(row[0]);
            let is_covered = position
                .layout()
                .mover_men()
                .max(position.layout().other_men())
                <= 6;
            let value = tables.probe_dtz(&position).map(|dtz| dtz.to_string());
            assert!(
                value.as_deref() == Ok(row[1])
                    || (matches!(value, Err(ProbeError::Missing(_))) && !is_covered),
                "{row:?}: {value:?}"
            );
        }
    }
}

#[test]
fn the_small_games_have_their_known_results() {
    for (name, result) in [("three", "win 1"), ("three-plain", "draw"), ("six", "draw")] {
        let tables = tablebase_of(name, files(&solve(name, None)));
        let start = Position::start(tables.rules.variant());
        assert_eq!(tables.probe_dtz(&start).unwrap().to_string(), result);
    }
}

#[test]
fn with_no_ply_limit_nothing_is_cursed() {
    let solution = solve("six-plies0", Some(6));
    for (table, Solved { counts, .. }) in &solution {
        let [wins, cursed, draws, blessed, losses] = SIX[table].counts;
        assert_eq!(*counts, [wins + cursed, 0, draws, 0, blessed + losses]);
    }
    // The longest win takes 113 plies, so the longest loss takes at most one more.
    let max_dtz = solution.values().map(|solved| solved.max_dtz).max();
    assert!(matches!(max_dtz, Some(113 | 114)), "{max_dtz:?}");
}

#[test]
fn every_variant_agrees_with_the_move_generator() {
    let listed = Variants::default();
    let others = [
        "three-earlyslides",
        "six-safemills-earlyslides",
        "six-noprotection-remillban",
    ];
    let all = listed.iter().filter_map(TableRules::of);
    for mut rules in all.chain(others.map(rules)) {
        // A short limit makes cursed wins common.
        rules.limit = PlyLimit(7);
        rules.fast.men = rules.fast.men.min(4);
        let is_whole = rules.fast.board.is_small()
            || (rules.covers_placing && rules.protection == Protection::Always);
        let tables = solve_in_memory(rules, (!is_whole).then_some(4)).unwrap();
        for table in tables.present() {
            let coverage = Coverage::Sample {
                positions: 100,
                seed: 1,
            };
            verify(&tables, table, coverage).unwrap();
        }
    }
}

#[test]
fn slides_with_men_in_hand_agree_with_the_move_generator() {
    let mut rules = rules("lasker-plies3");
    rules.fast.men = 4;
    let tables = solve_in_memory(rules, None).unwrap();
    assert_eq!(tables.present().count(), 81);
    for table in tables.present() {
        let coverage = Coverage::Sample {
            positions: 300,
            seed: 1,
        };
        verify(&tables, table, coverage).unwrap();
    }
}

/// A table of `six` with valid checksums. `content` gives each block,
/// from its part, its page and the number of bytes that the page's bits take.
fn forge(
    table: Material,
    max_dtz: u16,
    content: impl Fn(Part, usize, usize) -> Vec<u8> + Sync,
) -> Vec<u8> {
    let identity = Tablebase::empty(rules("six")).identity(table);
    let image = FileImage::compress(&identity, max_dtz, |_| {
        |part, words: Range<usize>, bytes: &mut Vec<u8>| {
            *bytes = content(
                part,
                words.start / PAGE_WORDS,
                words.len() * size_of::<u64>(),
            );
        }
    });
    image.unwrap().to_bytes()
}

#[test]
fn a_wrong_value_with_valid_checksums_fails_verification() {
    let table = Material::moving(4, 4);
    let all_draws = forge(table, 100, |part, _, bytes| match part {
        Part::Losses => vec![0; bytes],
        _ => Vec::new(),
    });
    let valid = tablebase_of("six", files(&SIX));
    assert!(verify(&valid, table, Coverage::Full).is_ok());
    let forged = tablebase_of("six", files(&SIX).chain([(table, &all_draws)]));
    let error = verify(&forged, table, Coverage::Full).unwrap_err();
    assert!(error.cause.contains("its best move makes it"), "{error}");
}

#[test]
fn a_max_dtz_that_is_too_short_fails_verification() {
    let (table, valid) = (Material::moving(4, 4), tablebase_of("six", files(&SIX)));
    let same_values = forge(table, 0, |part, page, _| {
        valid.read(table, page, part).unwrap()
    });
    let forged = tablebase_of("six", files(&SIX).chain([(table, &same_values)]));
    let error = verify(&forged, table, Coverage::Full).unwrap_err();
    assert!(error.cause.contains("0 as the longest distance"), "{error}");
}

#[test]
fn a_loss_with_no_distance_marks_its_table_corrupt() {
    let position = position("six WW./BB./..../W.W/B.B w 0 0");
    for codes_in_a_byte_of_bits in [0, 8] {
        let table = Material::of(position.layout());
        let all_lost = forge(table, 0, |part, _, bytes| match part {
            Part::Distances => vec![0; bytes * codes_in_a_byte_of_bits],
            _ => vec![u8::MAX; bytes],
        });
        let forged = tablebase_of("six", [(table, &all_lost)]);
        assert_eq!(forged.probe_dtz(&position), Err(ProbeError::Corrupt(table)));
        let errors = forged.take_unreported();
        assert!(errors[0].cause.contains("a distance for each loss"));
    }
}

#[test]
fn nonsense_with_valid_checksums_is_neither_verified_nor_built_on() {
    let noise = |_, _, length| {
        let mut bytes = vec![0; length];
        ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut bytes);
        bytes
    };
    let all_lost = |part, _, bytes| match part {
        Part::Distances => vec![u8::MAX; bytes * 8],
        _ => vec![u8::MAX; bytes],
    };
    let placing = Material {
        mover_hand: 2,
        other_hand: 1,
        ..Material::moving(4, 5)
    };
    let rests_on_placing = Material {
        mover_hand: 3,
        other_hand: 2,
        ..Material::moving(3, 4)
    };
    let moving = (Material::moving(4, 4), Material::moving(4, 5));
    for (table, dependent) in [moving, (placing, rests_on_placing)] {
        for image in [forge(table, 0, noise), forge(table, 0, all_lost)] {
            let others = || files(&SIX).filter(|&(other, _)| other != dependent);
            let forged = || tablebase_of("six", others().chain([(table, &image)]));
            assert!(verify(&forged(), table, Coverage::Full).is_err());

            let existing = forged();
            let plan = Plan::new(&existing, None);
            let solved = super::solve(&plan, &existing, Kernels::Best, &mut |_| Ok(()));
            assert!(
                matches!(&solved, Err(SolveError::Corrupt(error)) if error.path == Some(existing.path(table))),
                "{table}: {solved:?}"
            );
        }
    }
}

#[test]
fn bytes_depend_on_neither_the_kernels_nor_the_threads() {
    for (name, max_men) in [
        ("six", None),
        ("twelve", Some(4)),
        ("nine-safemills", Some(4)),
    ] {
        let portable = solve_from(
            &Tablebase::empty(rules(name)),
            max_men,
            Kernels::Portable,
            3,
        );
        assert!(files(&portable).eq(files(&solve(name, max_men))), "{name}");
    }
}

#[test]
fn any_one_table_is_made_again_from_the_others() {
    for (name, men) in [
        ("three", 3),
        ("three-earlyslides", 3),
        ("six-plies5", 4),
        ("six-remillban-plies5", 5),
        ("six-nofly-firstmill-plies0", 4),
        ("nine-plies3", 4),
    ] {
        let empty = || {
            let mut rules = rules(name);
            rules.fast.men = men;
            Tablebase::empty(rules)
        };
        let all = solve_from(&empty(), None, Kernels::Best, 2);
        for (&lost, original) in all.iter().step_by(1 + all.len() / 12) {
            let mut others = empty();
            for (table, bytes) in files(&all).filter(|&(table, _)| table != lost) {
                others.insert(table, bytes.clone()).unwrap();
            }
            let remade = solve_from(&others, None, Kernels::Best, 2);
            assert_eq!(remade.keys().collect::<Vec<_>>(), [&lost]);
            assert!(remade[&lost].bytes == original.bytes, "{name} {lost}");
        }
    }
}

#[test]
fn a_solve_builds_on_files_of_version_1_without_solving_them_again() {
    let three = [
        &include_bytes!("../../../tests/fixtures/tables-v1/three.3v3.mtb")[..],
        include_bytes!("../../../tests/fixtures/tables-v1/three.1+2v2+1.mtb"),
    ];
    let nine = [&include_bytes!("../../../tests/fixtures/tables-v1/nine.3v3.mtb")[..]];
    for (name, max_men, old_files) in [("three", None, &three[..]), ("nine", Some(4), &nine)] {
        let mut existing = Tablebase::empty(rules(name));
        for &file in old_files {
            existing.add_table(file).unwrap();
        }
        let plan = Plan::new(&existing, max_men);
        assert!(
            plan.steps
                .iter()
                .any(|step| matches!(step.job, Job::Restore(_)))
        );
        let (added, all) = (
            solve_from(&existing, max_men, Kernels::Best, 1),
            solve(name, max_men),
        );
        assert!(files(&added).eq(files(&all).filter(|&(table, _)| !existing.has(table))));
    }
}

#[test]
fn a_file_of_version_1_on_two_squares_is_read_back_whole() {
    let file = include_bytes!("../../../tests/fixtures/tables-v1-six/six.3v3.mtb");
    let (mut existing, table) = (Tablebase::empty(rules("six")), Material::moving(3, 3));
    existing.add_table(&file[..]).unwrap();
    let restored = restore(
        &Context::new(existing.rules, Kernels::Best),
        table,
        &existing,
    );
    assert_eq!(restored.unwrap().count(), SIX[&table].counts);
}

#[test]
fn a_solve_that_cannot_fit_says_what_would() {
    let nothing = Tablebase::empty(rules("nine"));
    let plan = |memory, disk| {
        on_threads(2, || {
            Plan::within(Resources { memory, disk }, &nothing, None)
        })
    };
    assert!(plan(5_000_000_000, u64::MAX).is_ok());
    assert!(matches!(
        plan(900_000_000, u64::MAX),
        Err(SolveError::TooLarge {
            max_men: Some(6),
            ..
        })
    ));
    assert!(matches!(
        plan(u64::MAX, 0),
        Err(SolveError::TooLarge { max_men: None, .. })
    ));
}

#[test]
fn a_solve_counts_the_memory_of_its_threads() {
    // This is what Rust gives a thread by default.
    const STACK: u64 = 2 << 20;
    let nothing = Tablebase::empty(rules("twelve"));
    let memory = |threads| on_threads(threads, || Plan::new(&nothing, Some(6)).needs.memory);
    assert!(memory(256) > memory(2) + 254 * STACK);
}
