//! The transposition table: what earlier searches found, shared between threads without locks.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::morris::hardware::cpu::Cpu;
use crate::morris::hardware::memory::{self, Words};
use crate::morris::rules::{DrawRules, FastRules, Layout, PackedMove};

/// A slot is an entry, and its layout's whole key mixed with that entry. So a match is never
/// false, and a slot that two threads wrote at once matches nothing.
type Slot = [AtomicU64; 2];
/// The slots of one cache line.
type Bucket = [Slot; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Option<PackedMove>,
    pub score: i32,
    /// The static evaluation.
    pub guess: i32,
    pub depth: i32,
    pub bound: Bound,
}

/// Owns the table between searches.
#[derive(Debug)]
pub struct Transpositions {
    words: Words,
    is_touched: bool,
    age: u8,
    /// The rules that the entries hold for, if there are any entries.
    rules: Option<(FastRules, DrawRules)>,
}

/// The table during one search.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    buckets: &'a [Bucket],
    age: u8,
}

const AGES: u8 = 64;

impl Transpositions {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let words = Words::zeroed(
            megabytes
                .max(1)
                .saturating_mul((1 << 20) / size_of::<u64>()),
        )?;
        Ok(Self {
            words,
            is_touched: false,
            age: 0,
            rules: None,
        })
    }

    pub fn resize(&mut self, megabytes: usize) -> io::Result<()> {
        let held = size_of_val(self.words.get()) as u64;
        let room = (memory::available((megabytes as u64) << 20) + held) >> 20;
        if megabytes as u64 > room {
            return Err(io::Error::other(format!("only {room} MB are free")));
        }
        *self = Self::new(megabytes)?;
        self.touch();
        Ok(())
    }

    /// Has the system provide every page now, and not while a clock runs.
    pub fn touch(&mut self) {
        if !std::mem::replace(&mut self.is_touched, true) && self.rules.is_none() {
            self.words.get_mut().fill(0);
        }
    }

    pub fn clear(&mut self) {
        if self.rules.take().is_some() {
            self.words.get_mut().fill(0);
        }
        self.age = 0;
    }

    /// Starts a search. Entries made under other rules are forgotten.
    pub(super) fn open(&mut self, variant: FastRules, draw_rules: DrawRules) -> Table<'_> {
        if self.rules != Some((variant, draw_rules)) {
            self.clear();
        }
        self.rules = Some((variant, draw_rules));
        self.age = (self.age + 1) % AGES;
        let (slots, _) = self.words.share().as_chunks();
        Table {
            buckets: slots.as_chunks().0,
            age: self.age,
        }
    }
}

impl Table<'_> {
    #[inline]
    fn bucket(&self, layout: Layout) -> &Bucket {
        let index = (u128::from(layout.hash()) * self.buckets.len() as u128) >> 64;
        &self.buckets[index as usize]
    }

    #[inline]
    pub fn prefetch(&self, cpu: impl Cpu, layout: Layout) {
        cpu.prefetch(self.bucket(layout));
    }

    #[inline]
    pub fn get(&self, layout: Layout) -> Option<Entry> {
        let mut slots = self.bucket(layout).iter().map(read);
        slots
            .find(|&(key, _)| key == layout.key())
            .map(|(_, bits)| unpack(bits).0)
    }

    /// Overwrites the layout's old entry, or else the shallowest and oldest one in its bucket.
    #[inline]
    pub fn put(&self, layout: Layout, mut entry: Entry) {
        let bucket = self.bucket(layout);
        let (mut target, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let (key, bits) = read(slot);
            let (old, age) = unpack(bits);
            if key == layout.key() {
                if age == self.age && entry.bound != Bound::Exact && old.depth > entry.depth + 3 {
                    return;
                }
                entry.best = entry.best.or(old.best);
                target = slot;
                break;
            }
            let worth = old.depth - 4 * i32::from(self.age.wrapping_sub(age) % AGES);
            if worth < least_worth {
                (target, least_worth) = (slot, worth);
            }
        }
        let bits = pack(entry, self.age);
        target[0].store(bits, Relaxed);
        target[1].store(bits ^ layout.key(), Relaxed);
    }
}

#[inline]
fn read(slot: &Slot) -> (u64, u64) {
    let bits = slot[0].load(Relaxed);
    (slot[1].load(Relaxed) ^ bits, bits)
}

#[inline]
fn pack(entry: Entry, age: u8) -> u64 {
    u64::from(entry.best.map_or(0, PackedMove::to_bits))
        | u64::from(entry.score as u16) << 16
        | u64::from(entry.guess as u16) << 32
        | u64::from(entry.depth as u8) << 48
        | (entry.bound as u64) << 56
        | u64::from(age) << 58
}

#[inline]
fn unpack(bits: u64) -> (Entry, u8) {
    let entry = Entry {
        best: PackedMove::from_bits(bits as u16),
        score: i32::from((bits >> 16) as i16),
        guess: i32::from((bits >> 32) as i16),
        depth: i32::from((bits >> 48) as u8),
        bound: match bits >> 56 & 3 {
            1 => Bound::Lower,
            2 => Bound::Upper,
            _ => Bound::Exact,
        },
    };
    (entry, (bits >> 58) as u8)
}

impl Entry {
    /// Whether `score`, this entry's as seen from the root, answers a search of that window.
    #[inline]
    pub fn settles(&self, score: i32, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Lower => score >= beta,
            Bound::Upper => score <= alpha,
            Bound::Exact => true,
        }
    }
}
