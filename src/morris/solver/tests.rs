//! Tests of the solver against the test vectors and against the verifier.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::{Kernels, PackedTable, Plan, Resources, SolveError, SolveEvent, solve_in_memory};
use crate::morris::rules::tests::{position, rows};
use crate::morris::rules::{FastRules, Position, Variant};
use crate::morris::tablebase::file::{FileImage, PAGE_WORDS, Part};
use crate::morris::tablebase::verifier::{Coverage, verify};
use crate::morris::tablebase::{Material, PlyLimit, ProbeError, Tablebase};

fn rules(name: &str) -> FastRules {
    name.parse::<Variant>().unwrap().fast_rules().unwrap()
}

fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(job)
}

fn packed_tables(
    existing: &Tablebase,
    max_men: Option<u8>,
    kernels: Kernels,
    threads: usize,
) -> BTreeMap<Material, PackedTable> {
    let mut packed_tables = BTreeMap::new();
    let mut keep = |event| {
        if let SolveEvent::Table(packed) = event {
            packed_tables.insert(packed.material, *packed);
        }
        Ok::<_, SolveError>(())
    };
    let solve = || super::solve(&Plan::new(existing, max_men), existing, kernels, &mut keep);
    on_threads(threads, solve).unwrap();
    packed_tables
}

fn solve(name: &str, max_men: Option<u8>) -> BTreeMap<Material, PackedTable> {
    packed_tables(
        &Tablebase::empty(rules(name), PlyLimit::USUAL),
        max_men,
        Kernels::Best,
        2,
    )
}

fn tablebase_of<'a>(
    name: &str,
    images: impl IntoIterator<Item = (Material, &'a FileImage)>,
) -> Tablebase {
    let mut tables = Tablebase::empty(rules(name), PlyLimit::USUAL);
    for (table, image) in images {
        tables.insert(table, image.to_bytes()).unwrap();
    }
    tables
}

fn images(
    packed_tables: &BTreeMap<Material, PackedTable>,
) -> impl Iterator<Item = (Material, &FileImage)> {
    packed_tables
        .iter()
        .map(|(&table, packed)| (table, &packed.image))
}

static SIX: LazyLock<BTreeMap<Material, PackedTable>> = LazyLock::new(|| solve("six", None));
/// The smallest set of nine-men endgames with cursed wins in it.
static NINE: LazyLock<BTreeMap<Material, PackedTable>> = LazyLock::new(|| solve("nine", Some(6)));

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
    for (packed_tables, file, tables) in [six, nine] {
        for row in rows(file).take(tables) {
            let numbers: Vec<u64> = row.iter().map(|field| field.parse().unwrap()).collect();
            let packed = &packed_tables[&Material::moving(numbers[0] as u8, numbers[1] as u8)];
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
        tablebase_of("six", images(&SIX)),
        include_str!("../../../tests/vectors/values-six.tsv"),
    );
    let nine = (
        tablebase_of("nine", images(&NINE)),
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
    for limit in [PlyLimit::USUAL, PlyLimit::AMPLE] {
        for (name, result) in [("three", "win 1"), ("three-plain", "draw"), ("six", "draw")] {
            let tables = solve_in_memory(rules(name), limit, None).unwrap();
            assert_eq!(
                tables
                    .probe_dtz(&Position::start(tables.rules.variant()))
                    .unwrap()
                    .to_string(),
                result
            );
        }
    }
}

#[test]
fn the_ample_limit_is_beyond_every_small_game() {
    for rules in FastRules::all().filter(|rules| rules.board.is_small()) {
        let packed_tables = packed_tables(
            &Tablebase::empty(rules, PlyLimit::AMPLE),
            None,
            Kernels::Best,
            1,
        );
        assert!(
            packed_tables
                .values()
                .all(|packed| packed.counts[1] + packed.counts[3] == 0),
            "{rules}"
        );
        if rules.to_string() == "six" {
            let tables = solve_in_memory(rules, PlyLimit::AMPLE, None).unwrap();
            let max_dtz = tables
                .present()
                .filter_map(|table| tables.max_dtz(table))
                .max();
            // The longest win takes 113 plies, so the longest loss takes at most one more.
            assert!(matches!(max_dtz, Some(113 | 114)), "{max_dtz:?}");
        }
    }
}

#[test]
fn every_variant_agrees_with_the_move_generator() {
    for rules in FastRules::all() {
        let is_small = rules.board.is_small();
        // A short limit makes cursed wins common.
        let tables = solve_in_memory(rules, PlyLimit(7), (!is_small).then_some(4)).unwrap();
        for table in tables.present() {
            verify(
                &tables,
                table,
                Coverage::Sample {
                    positions: 200,
                    seed: 1,
                },
            )
            .unwrap();
        }
    }
}

/// A table of `six` with valid checksums and a greatest DTZ of 0. `content` gives each block,
/// from its part, its page and the number of bytes that the page's bits take.
fn forge(table: Material, content: impl Fn(Part, usize, usize) -> Vec<u8> + Sync) -> FileImage {
    let tables = Tablebase::empty(rules("six"), PlyLimit::USUAL);
    let (identity, shape) = (tables.identity(table), tables.index.shape_of(table));
    let image = FileImage::compress(&identity, shape, 0, |part, words, bytes| {
        *bytes = content(
            part,
            words.start / PAGE_WORDS,
            words.len() * size_of::<u64>(),
        );
    });
    image.unwrap()
}

#[test]
fn a_wrong_value_with_valid_checksums_fails_verification() {
    let table = Material::moving(4, 4);
    let all_draws = forge(table, |part, _, bytes| match part {
        Part::Losses => vec![0; bytes],
        _ => Vec::new(),
    });
    let valid = tablebase_of("six", images(&SIX));
    assert!(verify(&valid, table, Coverage::Full).is_ok());
    let forged = tablebase_of("six", images(&SIX).chain([(table, &all_draws)]));
    let error = verify(&forged, table, Coverage::Full).unwrap_err();
    assert!(error.cause.contains("its best move makes it"), "{error}");
}

#[test]
fn a_max_dtz_that_is_too_short_fails_verification() {
    let (table, valid) = (Material::moving(4, 4), tablebase_of("six", images(&SIX)));
    let same_values = forge(table, |part, page, _| {
        valid.read(table, page, part).unwrap()
    });
    let forged = tablebase_of("six", images(&SIX).chain([(table, &same_values)]));
    let error = verify(&forged, table, Coverage::Full).unwrap_err();
    assert!(error.cause.contains("0 as the longest distance"), "{error}");
}

#[test]
fn a_loss_with_no_distance_marks_its_table_corrupt() {
    let position = position("six WW./BB./..../W.W/B.B w 0 0");
    for codes_in_a_byte_of_bits in [0, 8] {
        let table = Material::of(position.layout());
        let all_lost = forge(table, |part, _, bytes| match part {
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
        for image in [forge(table, noise), forge(table, all_lost)] {
            let others = || images(&SIX).filter(|&(other, _)| other != dependent);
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
    for (name, max_men) in [("six", None), ("twelve", Some(4))] {
        let portable = packed_tables(
            &Tablebase::empty(rules(name), PlyLimit::USUAL),
            max_men,
            Kernels::Portable,
            3,
        );
        let best = solve(name, max_men);
        assert!(
            images(&portable)
                .map(|(_, image)| image.to_bytes())
                .eq(images(&best).map(|(_, image)| image.to_bytes()))
        );
    }
}

#[test]
fn any_one_table_is_made_again_from_the_others() {
    for name in ["three", "six", "six-nofly-firstmill"] {
        let all = solve(name, None);
        for (&lost, original) in &all {
            let others = tablebase_of(name, images(&all).filter(|&(table, _)| table != lost));
            let remade = packed_tables(&others, None, Kernels::Best, 1);
            assert_eq!(remade.keys().collect::<Vec<_>>(), [&lost]);
            assert!(
                remade[&lost].image.to_bytes() == original.image.to_bytes(),
                "{name} {lost}"
            );
        }
    }
}

#[test]
fn a_solve_estimates_its_time() {
    let seconds = |rules, max_men| {
        let plan = Plan::new(&Tablebase::empty(rules, PlyLimit::USUAL), max_men);
        plan.duration(Kernels::Portable).as_secs()
    };
    on_threads(1, || {
        assert!(seconds(FastRules::NINE, Some(5)) < 60);
        assert!((1200..2400).contains(&seconds(FastRules::NINE, None)));
        assert!(seconds(FastRules::TWELVE, None) > 3600);
    });
}

#[test]
fn a_solve_that_cannot_fit_says_what_would() {
    let nothing = Tablebase::empty(FastRules::NINE, PlyLimit::USUAL);
    let plan = |memory, disk| {
        on_threads(2, || {
            Plan::within(Resources { memory, disk }, &nothing, None)
        })
    };
    assert!(plan(8_000_000_000, u64::MAX).is_ok());
    assert!(matches!(
        plan(600_000_000, u64::MAX),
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
    // With 256 threads it was measured to take this much.
    const MEASURED: u64 = 560_000_000;
    let nothing = Tablebase::empty(FastRules::TWELVE, PlyLimit::USUAL);
    let memory = |threads| on_threads(threads, || Plan::new(&nothing, Some(6)).needs.memory);
    assert!(memory(2) < MEASURED && MEASURED < memory(256));
}
