//! Operations on bit planes. A *plane* has one bit for each position of a slice, in order of rank.
//! These loops compile to vector code.

use crate::morris::rules::set_bits;

#[inline(always)]
pub fn is_set(plane: &[u64], rank: usize) -> bool {
    plane[rank / 64] >> (rank % 64) & 1 != 0
}

#[inline(always)]
pub fn set(plane: &mut [u64], rank: usize) {
    plane[rank / 64] |= 1 << (rank % 64);
}

#[inline(always)]
pub fn clear(plane: &mut [u64], rank: usize) {
    plane[rank / 64] &= !(1 << (rank % 64));
}

#[inline(always)]
pub fn is_empty(plane: &[u64]) -> bool {
    plane.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
pub fn count(plane: &[u64]) -> usize {
    plane.iter().map(|word| word.count_ones() as usize).sum()
}

/// Replaces each word of `plane` by a function of it and the same word of `other`.
#[inline(always)]
pub fn update(plane: &mut [u64], other: &[u64], combine: impl Fn(u64, u64) -> u64) {
    for (word, &other) in plane.iter_mut().zip(other) {
        *word = combine(*word, other);
    }
}

/// Sets each word of `plane` to a function of the same word of two other planes.
#[inline(always)]
pub fn combine(
    plane: &mut [u64],
    first: &[u64],
    second: &[u64],
    combine: impl Fn(u64, u64) -> u64,
) {
    for ((word, &first), &second) in plane.iter_mut().zip(first).zip(second) {
        *word = combine(first, second);
    }
}

/// Appends the rank of every set bit.
#[inline(always)]
pub fn list(plane: &[u64], ranks: &mut Vec<u32>) {
    for (index, &word) in plane.iter().enumerate() {
        list_word(index, word, ranks);
    }
}

#[inline(always)]
pub fn list_word(index: usize, word: u64, ranks: &mut Vec<u32>) {
    let (first, mut bits) = (index as u32 * 64, set_bits(word));
    // A range knows its length, so the list grows once and the loop needs no capacity check.
    ranks.extend((0..word.count_ones()).map(|_| first + bits.next().unwrap_or(0) as u32));
}

/// Splits a slice's words into its planes.
#[inline(always)]
pub fn split<const N: usize>(words: &[u64]) -> [&[u64]; N] {
    let length = words.len() / N;
    std::array::from_fn(|plane| &words[plane * length..][..length])
}

#[inline(always)]
pub fn split_mut<const N: usize>(words: &mut [u64]) -> [&mut [u64]; N] {
    let mut planes = words.chunks_exact_mut(words.len() / N);
    std::array::from_fn(|_| planes.next().unwrap_or_default())
}
