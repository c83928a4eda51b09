//! The transposition table (TT): what earlier searches found, shared between threads without locks.
//!
//! An entry holds only under the conditions that it was found under: the rules, the positions that
//! would draw by repetition, and at times the ply clock. Each of those is mixed into the entry's
//! key as a *salt*. So when a condition changes, old entries stop matching, and nothing is cleared.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use crate::morris::hardware::cpu::Cpu;
use crate::morris::hardware::memory::{self, Words};
use crate::morris::rules::{DrawRules, Rules};

/// An entry's bits, and its key xored with them. This is lockless hashing: a slot that two threads
/// wrote at once matches no key.
type Slot = [AtomicU64; 2];
/// The slots of one cache line.
type Bucket = [Slot; 4];

/// Ages wrap round at this.
const AGES: u8 = 64;
/// A new salt ages the old entries by this many searches, so that they are the first to be replaced.
const AGE_OF_OLD_SALT: u8 = 16;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// Whether a score with this bound ends a search of that window.
    #[inline]
    pub fn cuts_off(self, score: i32, alpha: i32, beta: i32) -> bool {
        match self {
            Self::Lower => score >= beta,
            Self::Upper => score <= alpha,
            Self::Exact => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// The bits of the TT move, or 0 if there is none.
    pub best_move: u16,
    pub score: i32,
    pub static_evaluation: i32,
    pub depth: i32,
    pub bound: Bound,
}

#[derive(Clone, Copy)]
pub struct TtKey {
    /// Chooses the bucket, by its high bits.
    pub hash: u64,
    /// Tells the entry from the others in its bucket.
    pub salted: u64,
}

/// What every score of a search depends on, beside the position and its history.
#[derive(Debug, PartialEq, Eq)]
pub struct TtContext {
    pub rules: Rules,
    pub draw_rules: DrawRules,
    pub uses_network: bool,
}

/// Owns the table between searches.
#[derive(Debug)]
pub struct TranspositionTable {
    words: Words,
    /// Every page has been written to, so no page fault is left to happen.
    is_touched: bool,
    is_empty: bool,
    age: u8,
    /// The context of the last search, and its salt.
    context: Option<(TtContext, u64)>,
    salts_made: u64,
}

/// The table as the threads of one search share it.
#[derive(Clone, Copy, Debug)]
pub struct SharedTt<'a> {
    buckets: &'a [Bucket],
    age: u8,
    /// The salt of this search's context.
    pub salt: u64,
}

impl TranspositionTable {
    /// An empty table, whose memory is touched only as it is used.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let words_per_megabyte = (1 << 20) / size_of::<u64>();
        Ok(Self {
            words: Words::zeroed(megabytes.max(1).saturating_mul(words_per_megabyte))?,
            is_touched: false,
            is_empty: true,
            age: 0,
            context: None,
            salts_made: 0,
        })
    }

    pub fn resize(&mut self, megabytes: usize) -> io::Result<()> {
        let held = size_of_val(self.words.get()) as u64;
        let wanted = (megabytes as u64).saturating_mul(1 << 20);
        let room = memory::available(wanted).saturating_add(held) >> 20;
        if megabytes as u64 > room {
            return Err(io::Error::other(format!("only {room} MB are free")));
        }
        *self = Self::new(megabytes)?;
        self.touch();
        Ok(())
    }

    /// Writes to every page, so that the page faults happen now and not while a clock runs.
    pub fn touch(&mut self) {
        if !std::mem::replace(&mut self.is_touched, true) && self.is_empty {
            self.words.get_mut().fill(0);
        }
    }

    /// Makes the table as good as new. That takes long for a large one, so no search calls it.
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_empty, true) {
            self.words.get_mut().fill(0);
        }
        (self.age, self.context, self.salts_made) = (0, None, 0);
    }

    /// Keeps later searches from finding the present entries, at no cost.
    pub fn invalidate(&mut self) {
        self.context = None;
    }

    /// An exhaustive search sees only its own entries, since a pruned search may have missed a mate.
    pub(super) fn begin_search(&mut self, context: TtContext, is_exhaustive: bool) -> SharedTt<'_> {
        let salt = match &self.context {
            _ if is_exhaustive => self.new_salt(),
            Some((last, salt)) if *last == context => *salt,
            _ => {
                let salt = self.new_salt();
                self.context = Some((context, salt));
                salt
            }
        };
        (self.age, self.is_empty) = ((self.age + 1) % AGES, false);
        let (slots, _) = self.words.share().as_chunks();
        SharedTt {
            buckets: slots.as_chunks().0,
            age: self.age,
            salt,
        }
    }

    fn new_salt(&mut self) -> u64 {
        if !self.is_empty {
            self.age = (self.age + AGE_OF_OLD_SALT) % AGES;
        }
        self.salts_made += 1;
        scramble(!self.salts_made)
    }
}

impl SharedTt<'_> {
    #[inline]
    fn bucket(&self, hash: u64) -> &Bucket {
        let len = self.buckets.len() as u64;
        let index = if cfg!(target_pointer_width = "32") {
            // The same product, without the call that a wide multiplication is on such a processor.
            ((hash >> 32) * len + ((u64::from(hash as u32) * len) >> 32)) >> 32
        } else {
            ((u128::from(hash) * u128::from(len)) >> 64) as u64
        };
        &self.buckets[index as usize]
    }

    #[inline]
    pub fn prefetch(&self, cpu: impl Cpu, hash: u64) {
        cpu.prefetch(self.bucket(hash));
    }

    /// Brings several buckets into the cache where there is no prefetch instruction, as in
    /// WebAssembly. A lone load would stall the processor, but loads in a row wait together.
    /// It returns how many it took.
    #[inline]
    pub fn load_together(&self, hashes: impl Iterator<Item = u64>) -> usize {
        const MOST: usize = 24;
        let buckets: ArrayVec<_, MOST> = hashes.take(MOST).map(|hash| self.bucket(hash)).collect();
        let words = buckets.iter().map(|bucket| bucket[0][0].load(Relaxed));
        std::hint::black_box(words.fold(0, u64::wrapping_add));
        buckets.len()
    }

    #[inline]
    pub fn probe(&self, key: TtKey) -> Option<TtEntry> {
        let mut slots = self.bucket(key.hash).iter().map(read);
        slots
            .find(|&(stored_key, _)| stored_key == key.salted)
            .map(|(_, bits)| unpack(bits).0)
    }

    /// Replaces the key's old entry, or else the shallowest and oldest one in its bucket.
    #[inline]
    pub fn store(&self, key: TtKey, mut entry: TtEntry) {
        let bucket = self.bucket(key.hash);
        let (mut target, mut lowest_priority) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let (stored_key, bits) = read(slot);
            let (old, age) = unpack(bits);
            if stored_key == key.salted {
                if age == self.age && entry.bound != Bound::Exact && old.depth > entry.depth + 3 {
                    return;
                }
                if entry.best_move == 0 {
                    entry.best_move = old.best_move;
                }
                target = slot;
                break;
            }
            let priority = old.depth - 4 * i32::from(self.age.wrapping_sub(age) % AGES);
            if priority < lowest_priority {
                (target, lowest_priority) = (slot, priority);
            }
        }
        let bits = pack(entry, self.age);
        target[0].store(bits, Relaxed);
        target[1].store(bits ^ key.salted, Relaxed);
    }
}

/// Turns a number into a salt, each bit of which depends on all of its bits. This is `SplitMix64`.
#[inline]
pub fn scramble(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// A slot's key and its entry's bits.
#[inline]
fn read(slot: &Slot) -> (u64, u64) {
    let bits = slot[0].load(Relaxed);
    (slot[1].load(Relaxed) ^ bits, bits)
}

#[inline]
fn pack(entry: TtEntry, age: u8) -> u64 {
    u64::from(entry.best_move)
        | u64::from(entry.score as u16) << 16
        | u64::from(entry.static_evaluation as u16) << 32
        | u64::from(entry.depth as u8) << 48
        | (entry.bound as u64) << 56
        | u64::from(age) << 58
}

#[inline]
fn unpack(bits: u64) -> (TtEntry, u8) {
    let entry = TtEntry {
        best_move: bits as u16,
        score: i32::from((bits >> 16) as i16),
        static_evaluation: i32::from((bits >> 32) as i16),
        depth: i32::from((bits >> 48) as u8),
        bound: match bits >> 56 & 3 {
            1 => Bound::Lower,
            2 => Bound::Upper,
            _ => Bound::Exact,
        },
    };
    (entry, (bits >> 58) as u8)
}
