//! Making a book from a rule set's solution.

use std::collections::{BinaryHeap, HashSet};
use std::io;
use std::time::Duration;

use super::book::{Book, line_key};
use super::opponent::OpponentModel;
use crate::morris::rules::{Color, DrawRules, Game, Move, Position, Variant, Wdl};
use crate::morris::search::{InstantTime, Limits, Signals, Timer, root_moves};
use crate::morris::tablebase::{ProbeError, TableError, Tablebase};

/// Matches start from openings of this many random plies, so winning lines start there too.
const RANDOM_PLIES: usize = 2;
/// The share of its moves that the defender is assumed to pick at random, since a real defender may
/// not follow the model.
const RANDOM_DEFENCES: f32 = 0.1;

/// Why a book could not be made.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("a book needs the tables of the whole game: {0}")]
    Probe(#[from] ProbeError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The file of a book that has the tables of the first `plies`, and winning lines of up to
/// `line_moves` moves in all. `tablebase` is the solution of `variant`.
pub fn make_book(
    variant: &Variant,
    tablebase: &Tablebase,
    plies: u8,
    line_moves: usize,
) -> Result<Vec<u8>, BookError> {
    let start = Position::start(variant.clone());
    tablebase.probe_wdl(&start)?;
    let fewest_in_hand = (2 * variant.rules().men).saturating_sub(plies).max(1);
    let mut tables: Vec<_> = tablebase.present().collect();
    tables.retain(|table| table.mover_hand + table.other_hand >= fewest_in_hand);
    tables.sort_by_key(|table| table.solving_order());
    let files = tables.into_iter().map(|table| tablebase.bytes(table));
    let files = files.collect::<Result<_, _>>()?;
    let losses = winning_lines(&start, tablebase, line_moves)?;
    Ok(Book::write(files, losses)?)
}

/// Best-first search from the won openings. It gives one winning move in each position, and goes on
/// with whichever position the defender is likeliest to reach. It returns the keys of the positions
/// after those moves.
fn winning_lines(
    start: &Position,
    tablebase: &Tablebase,
    most: usize,
) -> Result<Vec<u64>, BookError> {
    let (time, signals) = (InstantTime::default(), Signals::default());
    let timer = Timer::start(
        &time,
        &signals,
        &Limits::default(),
        Color::White,
        Duration::ZERO,
    );
    let mut opponent = OpponentModel::new(&timer)?;
    let (mut frontier, mut losses) = (Frontier::default(), HashSet::new());
    let mut openings = vec![start.clone()];
    for _ in 0..=RANDOM_PLIES {
        let mut seen = HashSet::new();
        openings.retain(|opening| line_key(opening).is_some_and(|key| seen.insert(key)));
        for opening in &openings {
            if tablebase.probe_wdl(opening)? == Wdl::Win {
                frontier.push(opening.clone(), 1.0 / openings.len() as f32);
            }
        }
        let children = |opening: &Position| -> Vec<_> {
            let moves = opening.legal_moves().into_iter();
            moves.map(|played| opening.after(played)).collect()
        };
        openings = openings.iter().flat_map(children).collect();
    }

    while losses.len() < most
        && let Some((position, reach)) = frontier.pop()
    {
        let Some(played) = new_winning_move(&position, tablebase, &losses, &mut opponent)? else {
            continue;
        };
        let lost = Game::from_position(position.after(played), DrawRules::USUAL);
        losses.extend(line_key(lost.position()));
        let replies = opponent.replies(&lost);
        let at_random = RANDOM_DEFENCES / replies.len() as f32;
        for (reply, probability) in replies {
            let probability = (1.0 - RANDOM_DEFENCES) * probability + at_random;
            frontier.push(lost.position().after(reply), reach * probability);
        }
    }
    Ok(losses.into_iter().collect())
}

/// The winning move that a short search likes best. It is `None` if some move transposes into a
/// line that the book already has, or if the win is so near that any search finds it.
fn new_winning_move(
    position: &Position,
    tablebase: &Tablebase,
    losses: &HashSet<u64>,
    opponent: &mut OpponentModel<'_>,
) -> Result<Option<Move>, ProbeError> {
    let mut wins = Vec::new();
    for played in root_moves(position, &[]) {
        let after = position.after(played);
        match line_key(&after) {
            _ if after
                .outcome()
                .is_some_and(|end| end.winner == Some(position.turn())) =>
            {
                return Ok(None);
            }
            Some(key) if losses.contains(&key) => return Ok(None),
            Some(_) if after.outcome().is_none() && tablebase.probe_wdl(&after)? == Wdl::Loss => {
                wins.push(played);
            }
            _ => {}
        }
    }
    if wins.is_empty() {
        return Ok(None);
    }
    let game = Game::from_position(position.clone(), DrawRules::USUAL);
    let best = opponent.best_lines(&game, &wins, 1).into_iter().next();
    Ok(best.filter(|line| !line.is_mate()).map(|line| line.pv[0]))
}

/// A priority queue of the won positions that the lines have not yet been extended from, likeliest
/// first.
#[derive(Default)]
struct Frontier {
    positions: Vec<Position>,
    /// The bits of each probability, which sort as the numbers do, with the position's index.
    queue: BinaryHeap<(u32, usize)>,
}

impl Frontier {
    fn push(&mut self, position: Position, reach: f32) {
        if line_key(&position).is_some() && position.outcome().is_none() {
            self.queue.push((reach.to_bits(), self.positions.len()));
            self.positions.push(position);
        }
    }

    fn pop(&mut self) -> Option<(Position, f32)> {
        let (reach, index) = self.queue.pop()?;
        Some((self.positions[index].clone(), f32::from_bits(reach)))
    }
}
