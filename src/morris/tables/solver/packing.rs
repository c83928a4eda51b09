//! A table's way into its file, and back into memory when a solve goes on.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::context::Context;
use super::grades::{Grades, LOSSES, PLANES, SLOW, WINS};
use super::look_ahead::look_ahead;
use super::{SolveError, Solved, plane};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::ones;
use crate::morris::tables::file::{Identity, Image, PAGE_WORDS, Part};
use crate::morris::tables::index::Shape;
use crate::morris::tables::material::Material;
use crate::morris::tables::set::{Fault, Tables};

pub fn pack<C: Cpu>(
    context: &Context<C>,
    identity: &Identity,
    solved: &Solved,
) -> io::Result<Image> {
    let (shape, words) = (solved.grades.shape, solved.grades.words.get());
    Image::compress(identity, shape, solved.longest, |part, page, bytes| {
        let bits = addresses(shape, plane_of(part), page.start)
            .map(|address| words[address])
            .take(page.len());
        match &solved.distances {
            Some(distances) if part == Part::Distances => tuned!(context.cpu, {
                let (codes, _) = distances.bytes().as_chunks::<64>();
                for (losses, codes) in bits.zip(&codes[page]) {
                    let mut lost = ones(losses);
                    bytes.extend(
                        (0..losses.count_ones()).map(|_| codes[lost.next().unwrap_or(0) % 64]),
                    );
                }
            }),
            _ => bits.for_each(|word| bytes.extend_from_slice(&word.to_le_bytes())),
        }
    })
}

/// The grades of a finished table. Its moving-phase wins are worked out again from the losses
/// that its moves lead to.
pub fn restore<C: Cpu>(
    context: &Context<C>,
    table: Material,
    existing: &Tables,
) -> Result<Grades, SolveError> {
    let limit = context.limit.0;
    let own = read(context, table, existing, limit)?;
    if table.is_placing() || usize::from(table.mover + table.other) == context.board.size() {
        return Ok(own);
    }
    // A quiet move uses up one of the plies.
    let quiet = read(context, table.after_quiet_move(), existing, limit - 1)?;
    let captured = table
        .after_capture(context.variant)
        .map(|after| read(context, after, existing, limit));
    let mut grades = look_ahead(context, table, &quiet, captured.transpose()?.as_ref())?;
    plane::update(grades.words.get_mut(), own.words.get(), |wins, losses| {
        wins | losses
    });
    Ok(grades)
}

/// What a file holds. A loss counts as slow if its distance is over `longest`.
fn read<C: Cpu>(
    context: &Context<C>,
    table: Material,
    existing: &Tables,
    longest: u8,
) -> Result<Grades, SolveError> {
    let mut grades = Grades::new(context, table)?;
    let (shape, words) = (grades.shape, grades.words.share());
    (0..shape.total_words().div_ceil(PAGE_WORDS))
        .into_par_iter()
        .try_for_each(|page| {
            let mut losses = Vec::new();
            for &part in Part::all_of(table) {
                let bytes = existing.read(table, page, part)?;
                let (plane, bits) = match part {
                    Part::Distances => (SLOW, slow_ones(&losses, &bytes, longest)),
                    _ => (
                        plane_of(part),
                        bytes
                            .as_chunks()
                            .0
                            .iter()
                            .copied()
                            .map(u64::from_le_bytes)
                            .collect(),
                    ),
                };
                for (address, &word) in addresses(shape, plane, page * PAGE_WORDS).zip(&bits) {
                    words[address].store(word, Relaxed);
                }
                losses = bits;
            }
            Ok::<_, Fault>(())
        })?;
    existing.close(table);
    Ok(grades)
}

fn slow_ones(losses: &[u64], codes: &[u8], longest: u8) -> Vec<u64> {
    let mut codes = codes.iter();
    let mut slow = |word| {
        ones(word).zip(&mut codes).fold(0, |slow, (bit, &code)| {
            slow | u64::from(code > longest) << bit
        })
    };
    losses.iter().map(|&word| slow(word)).collect()
}

fn plane_of(part: Part) -> usize {
    match part {
        Part::Losses | Part::Distances => LOSSES,
        Part::Wins => WINS,
        Part::Slow => SLOW,
    }
}

/// Where one plane's words lie among a table's grades, from its word `first` on.
fn addresses(shape: Shape, plane: usize, first: usize) -> impl Iterator<Item = usize> {
    let (mut word, mut start) = (
        first % shape.words,
        (first / shape.words * PLANES + plane) * shape.words,
    );
    std::iter::repeat_with(move || {
        if word == shape.words {
            (word, start) = (0, start + PLANES * shape.words);
        }
        word += 1;
        start + word - 1
    })
}
