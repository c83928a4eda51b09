//! Packing a solved table into its file, and reading it back when a solve resumes.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::SolveError;
use super::context::Context;
use super::lookahead::solve_by_lookahead;
use super::plane;
use super::wdl_table::{CURSED, LOSSES, PLANES, SolvedTable, WINS, WdlTable};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::set_bits;
use crate::morris::tablebase::Material;
use crate::morris::tablebase::file::{FileImage, Identity, PAGE_WORDS, Part};
use crate::morris::tablebase::index::Shape;
use crate::morris::tablebase::{FileError, TableError, Tablebase};

pub fn pack<C: Cpu>(
    context: &Context<C>,
    identity: &Identity,
    solved: &SolvedTable,
) -> io::Result<FileImage> {
    let (shape, words) = (solved.wdl.shape, solved.wdl.words.get());
    FileImage::compress(identity, shape, solved.max_dtz, |part, page, bytes| {
        let bits = addresses(shape, plane_of(part), page.start)
            .map(|address| words[address])
            .take(page.len());
        match &solved.distances {
            Some(distances) if part == Part::Distances => tuned!(context.cpu, {
                let (codes, _) = distances.bytes().as_chunks::<64>();
                for (losses, codes) in bits.zip(&codes[page]) {
                    let mut lost = set_bits(losses);
                    bytes.extend(
                        (0..losses.count_ones()).map(|_| codes[lost.next().unwrap_or(0) % 64]),
                    );
                }
            }),
            _ => bits.for_each(|word| bytes.extend_from_slice(&word.to_le_bytes())),
        }
    })
}

/// Rebuilds the WDL table of a file that an earlier solve wrote.
pub fn restore<C: Cpu>(
    context: &Context<C>,
    table: Material,
    existing: &Tablebase,
) -> Result<WdlTable, SolveError> {
    let mut wdl = read(context, table, existing, context.limit.0)?;
    if !table.is_placing() && !table.fills(context.board) {
        let wins = find_wins(context, table, existing)?;
        plane::update(wdl.words.get_mut(), wins.words.get(), |losses, wins| {
            losses | wins
        });
    }
    if wdl.is_contradictory() {
        return Err(existing
            .mark_corrupt(table, &FileError::Contradiction)
            .into());
    }
    Ok(wdl)
}

/// A moving-phase file stores no wins, so they are found again from the losses that moves lead to.
fn find_wins<C: Cpu>(
    context: &Context<C>,
    table: Material,
    existing: &Tablebase,
) -> Result<WdlTable, SolveError> {
    let limit = context.limit.0;
    // A quiet move uses up one of the plies.
    let quiet = read(context, table.after_quiet_move(), existing, limit - 1)?;
    let captured = table
        .after_capture(context.rules)
        .map(|after| read(context, after, existing, limit))
        .transpose()?;
    Ok(solve_by_lookahead(
        context,
        table,
        &quiet,
        captured.as_ref(),
    )?)
}

/// Reads the results that a file stores. A loss counts as blessed if its distance is over
/// `max_dtz`.
fn read<C: Cpu>(
    context: &Context<C>,
    table: Material,
    existing: &Tablebase,
    max_dtz: u8,
) -> Result<WdlTable, SolveError> {
    let mut wdl = WdlTable::new(context, table)?;
    let (shape, words) = (wdl.shape, wdl.words.share());
    let read_page = |page: usize| -> Result<(), TableError> {
        let store = |plane, bits: &[u64]| {
            for (address, &word) in addresses(shape, plane, page * PAGE_WORDS).zip(bits) {
                words[address].store(word, Relaxed);
            }
        };
        let losses = words_of(&existing.read(table, page, Part::Losses)?);
        store(LOSSES, &losses);
        if table.is_placing() {
            store(WINS, &words_of(&existing.read(table, page, Part::Wins)?));
            store(
                CURSED,
                &words_of(&existing.read(table, page, Part::Cursed)?),
            );
            return Ok(());
        }
        let codes = existing.read(table, page, Part::Distances)?;
        if codes.len() != plane::count(&losses) {
            return Err(existing.mark_corrupt(table, &FileError::Distances(page)));
        }
        store(CURSED, &blessed_losses(&losses, &codes, max_dtz));
        Ok(())
    };
    let pages = 0..shape.total_words().div_ceil(PAGE_WORDS);
    pages.into_par_iter().try_for_each(read_page)?;
    existing.file(table).inspect(|file| file.release());
    Ok(wdl)
}

fn words_of(bytes: &[u8]) -> Vec<u64> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(u64::from_le_bytes).collect()
}

fn blessed_losses(losses: &[u64], codes: &[u8], max_dtz: u8) -> Vec<u64> {
    let mut codes = codes.iter();
    let mut cursed = |word| {
        set_bits(word)
            .zip(&mut codes)
            .fold(0, |cursed, (bit, &code)| {
                cursed | u64::from(code > max_dtz) << bit
            })
    };
    losses.iter().map(|&word| cursed(word)).collect()
}

fn plane_of(part: Part) -> usize {
    match part {
        Part::Losses | Part::Distances => LOSSES,
        Part::Wins => WINS,
        Part::Cursed => CURSED,
    }
}

/// The indices of one plane's words within a WDL table, starting at the plane's word `first`.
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
