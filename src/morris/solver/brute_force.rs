//! Tests of the solver against a brute force, which plays every move on the general path and knows
//! nothing of planes, bounds or the two plies of a ban.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::solve_in_memory;
use crate::morris::rules::{
    Bitboard, DrawRules, Game, Position, Reason, Variant, Variants, Wdl, set_bits,
};
use crate::morris::tablebase::index::Shape;
use crate::morris::tablebase::{Dtz, Material, PlyLimit, TableRules, Tablebase};

fn variant(keys: &str) -> Variant {
    let variants: Variants = format!("[test]\n{keys}").parse().unwrap();
    variants.get("test").unwrap()
}

fn draw_rules(plies: u32) -> DrawRules {
    DrawRules {
        plies,
        ..DrawRules::USUAL
    }
}

fn solved(variant: &Variant, plies: u32, max_men: Option<u8>) -> Tablebase {
    let rules = TableRules::of(variant).unwrap();
    solve_in_memory(rules.with_limit(PlyLimit::of(plies)), max_men).unwrap()
}

/// The best result of a position's captures, and the numbers of the positions that its slides lead to.
type Moves = (Option<Wdl>, Box<[u32]>);

/// The values of the moving phase, for one position of each symmetry class with no ban.
struct BruteForce {
    variant: Variant,
    plies: u32,
    tables: BTreeMap<Material, Table>,
}

/// A table's positions, numbered in the order of their bits in a file.
struct Table {
    bits: Vec<u32>,
    /// For each tile, its stored bits and the number of its first position.
    tiles: Vec<(u64, usize)>,
    values: Vec<Dtz>,
}

impl Table {
    fn of_draws(shape: &Shape) -> Self {
        let (mut bits, mut tiles) = (Vec::new(), Vec::new());
        shape.for_each_tile(0..shape.tiles, |number, tile| {
            tiles.push((tile.stored_bits(), bits.len()));
            bits.extend(set_bits(tile.stored_bits()).map(|bit| (number * 64 + bit) as u32));
        });
        let values = vec![Dtz::Draw; bits.len()];
        Self {
            bits,
            tiles,
            values,
        }
    }
}

impl BruteForce {
    fn shape(&self, table: Material) -> &'static Shape {
        Shape::of(
            self.variant.board().rings().unwrap(),
            [table.mover, table.other],
        )
    }

    fn position(&self, table: Material, bit: u32) -> Position {
        let men = self
            .shape(table)
            .tile(bit as usize / 64)
            .men(bit as usize % 64);
        Position::of_layout(self.variant.clone(), table.layout(men))
    }

    fn number(&self, position: &Position) -> usize {
        let (layout, table) = (position.layout(), Material::of(position.layout()));
        let bit = self.shape(table).stored_bit([layout.mover, layout.other]);
        let (stored, first) = self.tables[&table].tiles[bit / 64];
        first + (stored & ((1 << (bit % 64)) - 1)).count_ones() as usize
    }

    fn limit(&self, position: &Position) -> PlyLimit {
        PlyLimit::of(
            draw_rules(self.plies)
                .in_force(position.rules(), &position.state)
                .plies,
        )
    }

    fn value(&self, position: &Position) -> Dtz {
        if position.outcome().is_some() {
            return Dtz::Loss(0);
        }
        if position.state.banned == [None; 2] {
            return self.tables[&Material::of(position.layout())].values[self.number(position)];
        }
        let moves = position.legal_moves().into_iter();
        let values = moves.map(|played| {
            self.limit(position)
                .before(played.into(), self.value(&position.after(played)))
        });
        values.max().unwrap()
    }

    /// Solves a table and the one that its slides lead to, by trying every position at each distance.
    fn solve(&mut self, table: Material) {
        let mut pair = vec![table, table.after_slide()];
        pair.dedup();
        for &table in &pair {
            self.tables
                .insert(table, Table::of_draws(self.shape(table)));
        }
        let moves_of = |table: Material, bit: u32| {
            let position = self.position(table, bit);
            let (mut best_capture, mut slides) = (None, Vec::new());
            for played in position.legal_moves() {
                let next = position.after(played);
                if played.is_zeroing() {
                    best_capture = best_capture.max(Some(-self.value(&next).wdl()));
                } else {
                    slides.push(self.number(&next) as u32);
                }
            }
            (best_capture, slides.into_boxed_slice())
        };
        let graph = |&table: &Material| {
            self.tables[&table]
                .bits
                .par_iter()
                .map(|&bit| moves_of(table, bit))
                .collect()
        };
        let graphs: Vec<Vec<_>> = pair.iter().map(graph).collect();
        let limit = self.limit(&self.position(table, self.tables[&table].bits[0]));
        let mut distance = 0;
        loop {
            let decide = |(&table, graph): (&Material, &Vec<Moves>)| {
                let (own, theirs) = (
                    &self.tables[&table].values,
                    &self.tables[&table.after_slide()].values,
                );
                let open = graph
                    .par_iter()
                    .enumerate()
                    .filter(|&(number, _)| own[number] == Dtz::Draw);
                let decided = open.filter_map(|(number, (capture, slides))| {
                    let after = slides.iter().map(|&next| theirs[next as usize]);
                    Some((number, decide(limit, distance, *capture, after)?))
                });
                decided.collect::<Vec<_>>()
            };
            let decided: Vec<_> = pair.iter().zip(&graphs).map(decide).collect();
            let is_idle = distance > 0 && decided.iter().all(Vec::is_empty);
            for (table, decided) in pair.iter().zip(decided) {
                let values = &mut self.tables.get_mut(table).unwrap().values;
                for (number, value) in decided {
                    values[number] = value;
                }
            }
            distance = match is_idle {
                true if distance > limit.plies() => return,
                true => limit.plies() + 1,
                false => distance + 1,
            };
        }
    }
}

/// The value of a position, if it is decided at this distance.
fn decide(
    limit: PlyLimit,
    distance: u32,
    capture: Option<Wdl>,
    after: impl Iterator<Item = Dtz>,
) -> Option<Dtz> {
    let slides = after.map(|after| match (after.wdl() < Wdl::Draw, after.plies()) {
        (_, None) => Dtz::Draw,
        (true, Some(plies)) if plies < limit.plies() => Dtz::Win(plies + 1),
        (true, Some(plies)) => Dtz::CursedWin(plies + 1),
        (false, Some(plies)) => limit.loss(plies + 1),
    });
    let best = slides.chain(capture.map(|wdl| limit.zeroing(wdl))).max();
    Some(best.unwrap_or(Dtz::Loss(0))).filter(|best| best.plies() == Some(distance))
}

/// Compares every `stride`th position of the endgames of at most `men` against `fewer`, and every
/// ban that its captures lead to. It returns how many values the ban changes.
fn compare(variant: &Variant, plies: u32, [men, fewer]: [u8; 2], stride: usize) -> usize {
    let tablebase = solved(variant, plies, Some(men));
    let mut brute_force = BruteForce {
        variant: variant.clone(),
        plies,
        tables: BTreeMap::new(),
    };
    let mut tables = Material::all(tablebase.rules, Some(men));
    tables.retain(|table| table.mover.min(table.other) <= fewer);
    for &table in tables.iter().filter(|table| table.mover >= table.other) {
        brute_force.solve(table);
    }
    let check = |position: &Position| {
        let probed =
            tablebase.probe_game(&Game::from_position(position.clone(), draw_rules(plies)));
        let expected = brute_force.value(position);
        // The text leaves out a cursed result's distance, which is only a guide.
        if probed != Ok(expected) {
            assert_eq!(
                probed.unwrap().to_string(),
                expected.to_string(),
                "{position}"
            );
        }
        expected
    };
    let changed_by_bans = |position: Position| {
        check(&position);
        let captures = position
            .legal_moves()
            .into_iter()
            .filter(|played| played.is_zeroing());
        let next = captures.map(|played| position.after(played));
        let banned = next.filter(|next| next.state.banned != [None; 2] && next.outcome().is_none());
        let unbanned = |next: &Position| {
            brute_force.value(&Position::of_layout(variant.clone(), next.layout()))
        };
        banned.filter(|next| check(next) != unbanned(next)).count()
    };
    let in_table = |&table: &Material| {
        let bits = brute_force.tables[&table].bits.par_iter().step_by(stride);
        bits.map(|&bit| changed_by_bans(brute_force.position(table, bit)))
            .sum::<usize>()
    };
    tables.iter().map(in_table).sum()
}

#[test]
fn the_remill_ban_agrees_with_a_brute_force_on_a_small_board() {
    // Short limits make the two plies of a ban matter.
    for (keys, plies) in [
        ("endgame-draw-plies = 4", 9),
        ("flying = false\nprotection = 'none'", 6),
    ] {
        let variant = variant(&format!("base = 'six'\nremill-ban = true\n{keys}"));
        assert!(compare(&variant, plies, [5, 5], 3) > 0, "{keys}");
    }
}

#[test]
fn safe_mills_agree_with_a_brute_force_on_a_small_board() {
    compare(
        &variant("base = 'six'\nprotection = 'always'"),
        7,
        [5, 4],
        3,
    );
}

#[test]
fn morabaraba_agrees_with_a_brute_force_with_three_men_a_side() {
    compare(&"morabaraba".parse().unwrap(), 100, [3, 3], 7);
}

/// Five men against four are the fewest with which a ban can arise.
#[test]
#[ignore = "it takes minutes and gigabytes"]
fn morabaraba_agrees_with_a_brute_force_up_to_five_men_against_four() {
    assert!(compare(&"morabaraba".parse().unwrap(), 100, [5, 4], 1) > 0);
}

/// Plays out every line of placements. `leaf` values a position of the moving phase.
fn minimax(position: &Position, leaf: &impl Fn(&Position) -> Wdl, full_boards: &mut usize) -> Wdl {
    match position.outcome() {
        Some(outcome) if outcome.winner.is_some() => return Wdl::Loss,
        Some(outcome) => {
            *full_boards += usize::from(outcome.reason == Reason::FullBoard);
            return Wdl::Draw;
        }
        None if position.state.is_placing_over() => return leaf(position),
        None => {}
    }
    let moves = position.legal_moves().into_iter();
    moves
        .map(|played| -minimax(&position.after(played), leaf, full_boards))
        .max()
        .unwrap()
}

#[test]
fn a_board_that_fills_up_agrees_with_a_brute_force() {
    // Eight men a side fill the two squares. If the first mill wins, no game gets as far as a slide.
    for keys in ["first-mill-wins = true", "flying = false"] {
        let variant = variant(&format!("base = 'six'\nmen = 8\n{keys}"));
        let (tablebase, mut full_boards) = (solved(&variant, 100, None), 0);
        let leaf = |position: &Position| tablebase.probe_wdl(position).unwrap();
        let sets = || (0..1 << 16).map(Bitboard).filter(|set| set.len() == 6);
        let pairs = sets().step_by(97).flat_map(|mover| {
            let others = sets().filter(move |other| !other.intersects(mover));
            others.step_by(41).map(move |other| [mover, other])
        });
        let table = Material {
            mover_hand: 2,
            other_hand: 2,
            ..Material::moving(6, 6)
        };
        let mut results = [0; 5];
        for position in pairs.map(|men| Position::of_layout(variant.clone(), table.layout(men))) {
            if position.outcome().is_none() {
                let expected = minimax(&position, &leaf, &mut full_boards);
                assert_eq!(tablebase.probe_wdl(&position), Ok(expected), "{position}");
                results[expected as usize] += 1;
            }
        }
        let [losses, _, draws, _, wins] = results;
        assert!(
            losses.min(draws).min(wins).min(full_boards) > 0,
            "{keys}: {results:?}"
        );
    }
}
