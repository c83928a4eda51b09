//! A position drawn as text.

use super::parts::symbol;
use crate::morris::rules::{Move, Point, Position, each, ones};

/// The characters from one file to the next, and the lines from one rank to the next.
const FILE_WIDTH: usize = 4;
const RANK_HEIGHT: usize = 2;

impl Position {
    /// The board with its coordinates, as lines of which none can be taken for a protocol reply.
    pub fn drawing(&self) -> Vec<String> {
        let lines = self.diagram(None).into_iter().chain([self.to_string()]);
        lines.map(|line| format!("| {}", line.trim_end())).collect()
    }

    /// The board with its coordinates, and square brackets round the points of the `last` move.
    pub fn diagram(&self, last: Option<Move>) -> Vec<String> {
        let width = self.variant.board.width();
        let label = |row: usize| match row % RANK_HEIGHT {
            0 => char::from(b'0' + width - (row / RANK_HEIGHT) as u8),
            _ => ' ',
        };
        let rows = self.canvas(last).into_iter().enumerate();
        let mut lines: Vec<_> = rows
            .map(|(row, cells)| format!("{} {}", label(row), String::from_iter(cells)))
            .collect();
        let files: Vec<_> = (b'a'..b'a' + width)
            .map(|file| format!("{:>FILE_WIDTH$}", char::from(file)))
            .collect();
        lines.push(files.concat());
        lines
    }

    /// It has a column to spare on each side, for brackets.
    fn canvas(&self, played: Option<Move>) -> Vec<Vec<char>> {
        let board = self.variant.board;
        let last = usize::from(board.width() - 1);
        let cell = |point: Point| {
            let (file, rank) = board.coordinates(point);
            (
                (last - usize::from(rank)) * RANK_HEIGHT,
                usize::from(file) * FILE_WIDTH + 1,
            )
        };
        let mut canvas = vec![vec![' '; last * FILE_WIDTH + 3]; last * RANK_HEIGHT + 1];
        for edge in ones(board.edges_between(board.all(), board.all())) {
            let mut ends: Vec<_> = each(board.ends(edge)).map(cell).collect();
            ends.sort_unstable();
            let ((top, from), (bottom, to)) = (ends[0], ends[1]);
            if top == bottom {
                canvas[top][from..to].fill('-');
            } else if from == to {
                canvas[top..bottom]
                    .iter_mut()
                    .for_each(|row| row[from] = '|');
            } else {
                canvas[top + 1][from.midpoint(to)] = if from < to { '\\' } else { '/' };
            }
        }
        for point in each(board.all()) {
            let (row, column) = cell(point);
            let man = symbol(self.man_on(point));
            let cells = &mut canvas[row][column - 1..=column + 1];
            match played.map(|played| [played.from(), played.to(), played.taken()]) {
                Some([_, _, taken]) if taken == Some(point) => {
                    cells.copy_from_slice(&['[', 'x', ']']);
                }
                Some(points) if points.contains(&Some(point)) => {
                    cells.copy_from_slice(&['[', man, ']']);
                }
                _ => cells[1] = man,
            }
        }
        canvas
    }
}
