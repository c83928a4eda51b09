//! The solver against the vectors, and against the plain rules.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::build::{BuildError, Room, plan_within};
use super::file::{Image, PAGE_WORDS, Part};
use super::solver::{self, Event, Plan, SolveError};
use super::{Coverage, Kernels, Limit, Material, Product, Tables, build_in_memory};
use crate::morris::rules::tests::{position, rows};
use crate::morris::rules::{FastRules, Position};

fn variant(name: &str) -> FastRules {
    name.parse::<crate::morris::Variant>()
        .unwrap()
        .fast_rules()
        .unwrap()
}

fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(job)
}

fn products(
    existing: &Tables,
    max_men: Option<u8>,
    kernels: Kernels,
    threads: usize,
) -> BTreeMap<Material, Product> {
    let mut products = BTreeMap::new();
    let mut keep = |event| {
        if let Event::Table(product) = event {
            products.insert(product.material, *product);
        }
        Ok::<_, SolveError>(())
    };
    let solve = || solver::solve(&Plan::new(existing, max_men), existing, kernels, &mut keep);
    on_threads(threads, solve).unwrap();
    products
}

fn solve(name: &str, max_men: Option<u8>) -> BTreeMap<Material, Product> {
    products(
        &Tables::empty(variant(name), Limit::USUAL),
        max_men,
        Kernels::Best,
        2,
    )
}

fn tables_of<'a>(name: &str, images: impl IntoIterator<Item = (Material, &'a Image)>) -> Tables {
    let mut tables = Tables::empty(variant(name), Limit::USUAL);
    for (table, image) in images {
        tables.insert_bytes(table, image.to_bytes().into()).unwrap();
    }
    tables
}

fn images(products: &BTreeMap<Material, Product>) -> impl Iterator<Item = (Material, &Image)> {
    products
        .iter()
        .map(|(&table, product)| (table, &product.image))
}

static SIX: LazyLock<BTreeMap<Material, Product>> = LazyLock::new(|| solve("six", None));
/// The smallest set of nine-men endings with cursed wins in it.
static NINE: LazyLock<BTreeMap<Material, Product>> = LazyLock::new(|| solve("nine", Some(6)));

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
    for (products, file, tables) in [six, nine] {
        for row in rows(file).take(tables) {
            let numbers: Vec<u64> = row.iter().map(|field| field.parse().unwrap()).collect();
            let product = &products[&Material::moving(numbers[0] as u8, numbers[1] as u8)];
            assert_eq!(
                (&product.counts[..], product.longest.into()),
                (&numbers[2..7], numbers[7]),
                "{row:?}"
            );
        }
    }
}

#[test]
fn values_match_the_vectors() {
    let six = (
        tables_of("six", images(&SIX)),
        include_str!("../../../tests/vectors/values-six.tsv"),
    );
    let nine = (
        tables_of("nine", images(&NINE)),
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
            let value = tables.value_of(&position).map(|value| value.to_string());
            assert!(
                value.as_deref() == Some(row[1]) || (value.is_none() && !is_covered),
                "{row:?}: {value:?}"
            );
        }
    }
}

#[test]
fn the_small_games_have_their_known_results() {
    for limit in [Limit::USUAL, Limit::AMPLE] {
        for (name, result) in [("three", "win 1"), ("three-plain", "draw"), ("six", "draw")] {
            let tables = build_in_memory(variant(name), limit, None).unwrap();
            assert_eq!(
                tables
                    .value_of(&Position::start(tables.variant.variant()))
                    .unwrap()
                    .to_string(),
                result
            );
        }
    }
}

#[test]
fn the_ample_limit_is_beyond_every_small_game() {
    for variant in FastRules::all()
        .collect::<Vec<_>>()
        .into_iter()
        .filter(|variant| variant.board.is_small())
    {
        let products = products(
            &Tables::empty(variant, Limit::AMPLE),
            None,
            Kernels::Best,
            1,
        );
        assert!(
            products
                .values()
                .all(|product| product.counts[1] + product.counts[3] == 0),
            "{variant}"
        );
        if variant.to_string() == "six" {
            let tables = build_in_memory(variant, Limit::AMPLE, None).unwrap();
            let longest = tables
                .present()
                .filter_map(|table| tables.longest(table))
                .max();
            // The longest win takes 113 plies, so the longest loss takes at most one more.
            assert!(matches!(longest, Some(113 | 114)), "{longest:?}");
        }
    }
}

#[test]
fn every_variant_agrees_with_the_move_generator() {
    for variant in FastRules::all().collect::<Vec<_>>() {
        let is_small = variant.board.is_small();
        // A short limit makes cursed wins common.
        let tables = build_in_memory(variant, Limit(7), (!is_small).then_some(4)).unwrap();
        for table in tables.present() {
            tables
                .prove(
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

/// A table of `six` with sound checksums and a longest distance of 0. `content` gives each block,
/// from its part, its page and the number of bytes that the page's bits take.
fn forge(table: Material, content: impl Fn(Part, usize, usize) -> Vec<u8> + Sync) -> Image {
    let tables = Tables::empty(variant("six"), Limit::USUAL);
    let (identity, shape) = (tables.identity(table), tables.index.shape_of(table));
    let image = Image::compress(&identity, shape, 0, |part, words, bytes| {
        *bytes = content(
            part,
            words.start / PAGE_WORDS,
            words.len() * size_of::<u64>(),
        );
    });
    image.unwrap()
}

#[test]
fn a_wrong_value_with_sound_checksums_fails_its_proof() {
    let table = Material::moving(4, 4);
    let all_draws = forge(table, |part, _, bytes| match part {
        Part::Losses => vec![0; bytes],
        _ => Vec::new(),
    });
    let sound = tables_of("six", images(&SIX));
    assert!(sound.prove(table, Coverage::Full).is_ok());
    let forged = tables_of("six", images(&SIX).chain([(table, &all_draws)]));
    let fault = forged.prove(table, Coverage::Full).unwrap_err();
    assert!(fault.cause.contains("its best move makes it"), "{fault}");
}

#[test]
fn a_longest_distance_that_is_too_short_fails_its_proof() {
    let (table, sound) = (Material::moving(4, 4), tables_of("six", images(&SIX)));
    let same_values = forge(table, |part, page, _| {
        sound.read(table, page, part).unwrap()
    });
    let forged = tables_of("six", images(&SIX).chain([(table, &same_values)]));
    let fault = forged.prove(table, Coverage::Full).unwrap_err();
    assert!(fault.cause.contains("0 as the longest distance"), "{fault}");
}

#[test]
fn a_loss_with_no_distance_is_a_fault_and_no_value() {
    let position = position("six WW./BB./..../W.W/B.B w 0 0");
    for codes_in_a_byte_of_bits in [0, 8] {
        let table = Material::of(position.layout());
        let all_lost = forge(table, |part, _, bytes| match part {
            Part::Distances => vec![0; bytes * codes_in_a_byte_of_bits],
            _ => vec![u8::MAX; bytes],
        });
        let forged = tables_of("six", [(table, &all_lost)]);
        assert_eq!(forged.value_of(&position), None);
        let faults = forged.take_faults();
        assert!(faults[0].cause.contains("a distance for each loss"));
    }
}

#[test]
fn nonsense_with_sound_checksums_is_neither_proved_nor_built_on() {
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
            let forged = || tables_of("six", others().chain([(table, &image)]));
            assert!(forged().prove(table, Coverage::Full).is_err());

            let existing = forged();
            let plan = Plan::new(&existing, None);
            let solved = solver::solve(&plan, &existing, Kernels::Best, &mut |_| Ok(()));
            assert!(
                matches!(&solved, Err(SolveError::Unusable(fault)) if fault.path == existing.path(table)),
                "{table}: {solved:?}"
            );
        }
    }
}

#[test]
fn bytes_depend_on_neither_the_kernels_nor_the_threads() {
    for (name, max_men) in [("six", None), ("twelve", Some(4))] {
        let portable = products(
            &Tables::empty(variant(name), Limit::USUAL),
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
            let others = tables_of(name, images(&all).filter(|&(table, _)| table != lost));
            let remade = products(&others, None, Kernels::Best, 1);
            assert_eq!(remade.keys().collect::<Vec<_>>(), [&lost]);
            assert!(
                remade[&lost].image.to_bytes() == original.image.to_bytes(),
                "{name} {lost}"
            );
        }
    }
}

#[test]
fn a_solve_guesses_its_time() {
    let seconds = |variant, max_men| {
        let plan = Plan::new(&Tables::empty(variant, Limit::USUAL), max_men);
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
    let nothing = Tables::empty(FastRules::NINE, Limit::USUAL);
    let plan = |memory, disk| on_threads(2, || plan_within(Room { memory, disk }, &nothing, None));
    assert!(plan(8_000_000_000, u64::MAX).is_ok());
    assert!(matches!(
        plan(600_000_000, u64::MAX),
        Err(BuildError::NoRoom {
            fitting: Some(6),
            ..
        })
    ));
    assert!(matches!(
        plan(u64::MAX, 0),
        Err(BuildError::NoRoom { fitting: None, .. })
    ));
}

#[test]
fn a_solve_counts_the_memory_of_its_threads() {
    // With 256 threads it was measured to take this much.
    const MEASURED: u64 = 560_000_000;
    let nothing = Tables::empty(FastRules::TWELVE, Limit::USUAL);
    let memory = |threads| on_threads(threads, || Plan::new(&nothing, Some(6)).memory);
    assert!(memory(2) < MEASURED && MEASURED < memory(256));
}
