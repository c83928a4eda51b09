//! A position drawn as text.

use super::setup::symbol;
use crate::morris::rules::{Move, Point, Position};

/// The characters from one file to the next, and the lines from one rank to the next.
const FILE_WIDTH: usize = 4;
const RANK_HEIGHT: usize = 2;
const BLOCKED: char = '#';

/// A row and a column of the drawing.
type Cell = (usize, usize);

impl Position {
    /// The board with its coordinates, with a bar before each line so that none looks like a
    /// protocol reply.
    pub(crate) fn drawing(&self) -> Vec<String> {
        let lines = self.diagram(None).into_iter().chain([self.to_string()]);
        lines.map(|line| format!("| {}", line.trim_end())).collect()
    }

    /// The board with its coordinates, and square brackets around the points of the `last` move.
    pub(crate) fn diagram(&self, last: Option<Move>) -> Vec<String> {
        let corner = self.variant.board().top_right();
        let label = |row: usize| match row % RANK_HEIGHT {
            0 => char::from(b'1' + corner.rank - (row / RANK_HEIGHT) as u8),
            _ => ' ',
        };
        let rows = self.canvas(last).into_iter().enumerate();
        let mut lines: Vec<_> = rows
            .map(|(row, cells)| format!("{} {}", label(row), String::from_iter(cells)))
            .collect();
        let files: Vec<_> = (b'a'..=b'a' + corner.file)
            .map(|file| format!("{:>FILE_WIDTH$}", char::from(file)))
            .collect();
        lines.push(files.concat());
        lines
    }

    /// The canvas has a spare column on each side, for brackets.
    fn canvas(&self, last: Option<Move>) -> Vec<Vec<char>> {
        let board = self.variant.board();
        let corner = board.top_right();
        let cell = |point: Point| {
            let at = board.coordinates(point);
            (
                usize::from(corner.rank - at.rank) * RANK_HEIGHT,
                usize::from(at.file) * FILE_WIDTH + 1,
            )
        };
        let columns = usize::from(corner.file) * FILE_WIDTH + 3;
        let mut canvas = vec![vec![' '; columns]; usize::from(corner.rank) * RANK_HEIGHT + 1];
        for edge in board.edges() {
            let mut ends: Vec<_> = edge.into_iter().map(cell).collect();
            ends.sort_unstable();
            draw_edge(&mut canvas, ends[0], ends[1]);
        }
        for point in board.points() {
            let (row, column) = cell(point);
            let man = if self.blocked().contains(point) {
                BLOCKED
            } else {
                symbol(self.man_on(point))
            };
            let cells = &mut canvas[row][column - 1..=column + 1];
            match last {
                Some(last) if last.removals().contains(&point) => {
                    cells.copy_from_slice(&['[', 'x', ']']);
                }
                Some(last) if [last.from(), last.to()].contains(&Some(point)) => {
                    cells.copy_from_slice(&['[', man, ']']);
                }
                _ => cells[1] = man,
            }
        }
        canvas
    }
}

/// Draws a line from an upper or left cell to a lower or right one.
fn draw_edge(canvas: &mut [Vec<char>], (top, from): Cell, (bottom, to): Cell) {
    if top == bottom {
        return canvas[top][from..to].fill('-');
    }
    let stroke = match from.cmp(&to) {
        std::cmp::Ordering::Less => '\\',
        std::cmp::Ordering::Equal => '|',
        std::cmp::Ordering::Greater => '/',
    };
    for (row, cells) in canvas.iter_mut().enumerate().take(bottom).skip(top + 1) {
        let cell = &mut cells[(from * (bottom - row) + to * (row - top)) / (bottom - top)];
        *cell = if matches!((*cell, stroke), ('/', '\\') | ('\\', '/')) {
            'X'
        } else {
            stroke
        };
    }
}
