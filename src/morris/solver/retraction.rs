//! Retraction: undoing every move of one side across a whole slice, 64 positions at a time.

use super::context::Context;
use super::membership::Membership;
use super::plane;
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{Bitboard, FEWEST_MEN, set_bits};
use crate::morris::tablebase::Material;

/// The phase of the side to move, which is the same throughout a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Placing,
    Sliding,
    Flying,
}

impl Phase {
    pub fn of<C>(context: &Context<C>, material: Material) -> Self {
        if material.is_placing() {
            Self::Placing
        } else if context.rules.flying && u32::from(material.mover) == FEWEST_MEN {
            Self::Flying
        } else {
            Self::Sliding
        }
    }
}

/// Retracts moves in one slice at a time, in which the waiting side's men are fixed. Points are
/// numbered among those that the fixed men leave free, and a plane stands for sets of the mover's
/// men.
pub struct Retraction<'a, C> {
    context: &'a Context<'a, C>,
    membership: &'a Membership,
    phase: Phase,
    /// For each point, the points that a man may have come from.
    origins: Vec<u64>,
    /// The lines that have none of the waiting side's men. `mill_points` is their union.
    lines: Vec<u64>,
    mill_points: u64,
    /// For each of the `mill_points`, the sets in which the man on that point is in a mill.
    in_mill: Vec<Vec<u64>>,
    /// The sets that have any mill.
    pub with_mill: Vec<u64>,
    /// For each point, the sets that remain when the man who arrived there is lifted off.
    lifted: Vec<Vec<u64>>,
    scratch: Vec<u64>,
    any_lifted: Vec<u64>,
}

impl<'a, C: Cpu> Retraction<'a, C> {
    pub fn new(context: &'a Context<'a, C>, membership: &'a Membership, phase: Phase) -> Self {
        let points = membership.holders().planes.len();
        let (larger, smaller) = (
            vec![0; membership.holders().all.len()],
            vec![0; membership.smaller_words()],
        );
        Self {
            context,
            membership,
            phase,
            origins: vec![u64::MAX; points],
            lines: Vec::new(),
            mill_points: 0,
            in_mill: vec![larger.clone(); points],
            with_mill: larger.clone(),
            lifted: vec![smaller.clone(); points],
            scratch: larger,
            any_lifted: smaller,
        }
    }

    /// Moves on to the slice in which the waiting side has the men `fixed`.
    pub fn enter(&mut self, fixed: Bitboard) {
        let (cpu, board) = (self.context.cpu, self.context.board);
        let free = board.points() & !fixed;
        tuned!(cpu, {
            for (number, point) in free.into_iter().enumerate() {
                self.origins[number] = match self.phase {
                    Phase::Sliding => cpu.extract(board.neighbours(point).into(), free.into()),
                    _ => !(1 << number),
                };
            }
            self.lines.clear();
            self.mill_points = 0;
            self.with_mill.fill(0);
            for &mill in &self.context.mills {
                if !mill.intersects(fixed) {
                    self.add_mill(cpu.extract(mill.into(), free.into()));
                }
            }
        });
    }

    #[inline(always)]
    fn add_mill(&mut self, mill: u64) {
        let holders = self.membership.holders();
        self.scratch.copy_from_slice(&holders.all);
        for point in set_bits(mill) {
            plane::update(&mut self.scratch, &holders.planes[point], |full, holds| {
                full & holds
            });
        }
        for point in set_bits(mill) {
            let earlier = if self.mill_points >> point & 1 == 0 {
                0
            } else {
                u64::MAX
            };
            plane::update(&mut self.in_mill[point], &self.scratch, |old, full| {
                old & earlier | full
            });
        }
        plane::update(&mut self.with_mill, &self.scratch, |any, full| any | full);
        self.lines.push(mill);
        self.mill_points |= mill;
    }

    /// Fills `before` with the sets that have a move into `quiet` that closes no mill, or a move
    /// into `closing` that closes one.
    pub fn retract(&mut self, quiet: &[u64], closing: &[u64], before: &mut [u64]) {
        let cpu = self.context.cpu;
        tuned!(cpu, {
            before.fill(0);
            let arrivals = match (plane::is_empty(quiet), plane::is_empty(closing)) {
                (true, true) => return,
                (true, false) => self.mill_points,
                (false, _) => (1 << self.origins.len()) - 1,
            };
            for point in set_bits(arrivals) {
                let mut after = quiet;
                if self.mill_points >> point & 1 != 0 {
                    let sources = quiet.iter().zip(closing).zip(&self.in_mill[point]);
                    for (word, ((quiet, closing), mill)) in self.scratch.iter_mut().zip(sources) {
                        *word = quiet & !mill | closing & mill;
                    }
                    after = &self.scratch;
                }
                if self.phase == Phase::Placing {
                    self.membership.take_off(cpu, point, after, before);
                } else {
                    self.lifted[point].fill(0);
                    self.membership
                        .take_off(cpu, point, after, &mut self.lifted[point]);
                }
            }
            if self.phase != Phase::Placing {
                self.put_back(arrivals, before);
            }
        });
    }

    /// Clears from `sets` those that can slide to a point where no mill is possible, because no
    /// line through it has two of their men. Only a few sets remain to be searched for a quiet
    /// slide.
    pub fn discard_mobile(&mut self, sets: &mut [u64]) {
        let holders = &self.membership.holders().planes;
        tuned!(self.context.cpu, {
            for (point, &origins) in self.origins.iter().enumerate() {
                self.scratch.copy_from_slice(&holders[point]);
                for line in self.lines.iter().filter(|&line| line >> point & 1 != 0) {
                    let others = line ^ 1 << point;
                    let pair = holders[others.trailing_zeros() as usize]
                        .iter()
                        .zip(&holders[others.ilog2() as usize]);
                    self.scratch
                        .iter_mut()
                        .zip(pair)
                        .for_each(|(barred, (first, second))| *barred |= first & second);
                }
                for origin in set_bits(origins) {
                    let slides = holders[origin].iter().zip(&self.scratch);
                    sets.iter_mut()
                        .zip(slides)
                        .for_each(|(set, (holds, barred))| *set &= !holds | barred);
                }
            }
        });
    }

    /// Puts each lifted man down on every point that it may have come from.
    #[inline(always)]
    fn put_back(&mut self, arrivals: u64, before: &mut [u64]) {
        for (origin, neighbours) in self.origins.iter().enumerate() {
            let mut sources = set_bits(neighbours & arrivals);
            let Some(first) = sources.next() else {
                continue;
            };
            self.any_lifted.copy_from_slice(&self.lifted[first]);
            for source in sources {
                plane::update(&mut self.any_lifted, &self.lifted[source], |any, lifted| {
                    any | lifted
                });
            }
            self.membership
                .put_on(self.context.cpu, origin, &self.any_lifted, before);
        }
    }
}
