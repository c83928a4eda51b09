//! A board of Morra-board drawn in text as a target: rings of dots, with the places on them.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::morra::{Board, Game, Place};

const MAX_COLUMNS: usize = 77;
const MAX_ROWS: usize = 34;
/// The least distance between two rings, in rows. A place takes two.
const LEAST_ROWS_APART: usize = 3;
/// The innermost ring has this many dots, and each further ring has this many more.
const DOTS_PER_RING: usize = 16;

/// The lines of the drawing, unless the board is too large to fit a terminal in this form.
pub fn draw(game: &Game) -> Option<Vec<String>> {
    let board = game.board();
    let most_rows_apart = (MAX_ROWS - 2) / (2 * board.rings().len());
    let mut targets = (LEAST_ROWS_APART..=most_rows_apart).map(|rows| Target::new(game, rows));
    let target = targets.find(Target::has_room)?;

    let mut canvas = vec![vec![b' '; 2 * target.middle[0] + 1]; 2 * target.middle[1] + 2];
    for [column, row] in target.dots() {
        canvas[row][column] = b'.';
    }
    let mut put = |[column, row]: [usize; 2], text: &str| {
        let (line, span) = (&mut canvas[row], span(column, text.len()));
        let margin = span.start.saturating_sub(1)..line.len().min(span.end + 1);
        line[margin].fill(b' ');
        line[span].copy_from_slice(text.as_bytes());
    };
    for place in places(board) {
        let [column, row] = target.cell(place);
        put([column, row], &format!("{place}{}", game.marks_on(place)));
        if let Some(arrow) = arrow(board, place) {
            put([column, row + 1], &arrow);
        }
    }
    let line = |line: &Vec<u8>| String::from_utf8_lossy(line).trim_end().to_owned();
    let mut lines: Vec<_> = canvas.iter().map(line).collect();
    lines.pop_if(|last| last.is_empty());
    Some(lines)
}

/// Where the places go, at one scale. It does not depend on the pieces, so the drawing never jumps.
struct Target<'a> {
    board: &'a Board,
    /// The most characters that a place needs, with its pieces or its arrow.
    width: usize,
    /// These two are in columns and rows.
    radius: [usize; 2],
    middle: [usize; 2],
}

impl<'a> Target<'a> {
    fn new(game: &'a Game, rows_apart: usize) -> Self {
        let (board, rings) = (&**game.board(), game.board().rings().len());
        let width_of = |place: Place| {
            let with_pieces = place.to_string().len() + "()".len() + game.players();
            with_pieces.max(arrow(board, place).map_or(0, |arrow| arrow.len()))
        };
        let width = board.places().map(width_of).max().unwrap_or(0);
        // A character is over twice as high as it is wide, and names need room beside them.
        let columns = (rings * (3 * rows_apart + 1)).min((MAX_COLUMNS - 1 - width) / 2);
        Self {
            board,
            width,
            radius: [columns, rings * rows_apart],
            middle: [columns + width / 2, rings * rows_apart],
        }
    }

    /// Whether no place can touch another.
    fn has_room(&self) -> bool {
        let cells: Vec<_> = places(self.board).map(|place| self.cell(place)).collect();
        let are_apart = |[column, row]: [usize; 2], other: &[usize; 2]| {
            column.abs_diff(other[0]) > self.width || row.abs_diff(other[1]) > 1
        };
        let is_alone = |index: usize| cells[..index].iter().all(|to| are_apart(cells[index], to));
        (0..cells.len()).all(is_alone)
    }

    fn cell(&self, place: Place) -> [usize; 2] {
        self.cell_at(self.board.coordinates(place))
    }

    /// The column and the row of a point of the unit disc, whose y is upwards.
    fn cell_at(&self, [x, y]: [f64; 2]) -> [usize; 2] {
        let along = |axis: usize, offset: f64| {
            // The nudge makes mirror images round alike.
            let steps = (offset * (self.radius[axis] as f64 + 1e-6)).round();
            self.middle[axis].saturating_add_signed(steps as isize)
        };
        [along(0, x), along(1, -y)]
    }

    fn dots(&self) -> impl Iterator<Item = [usize; 2]> {
        let rings = self.board.rings().len();
        (1..=rings).flat_map(move |ring| {
            let (radius, dots) = (ring as f64 / rings as f64, ring * DOTS_PER_RING);
            (0..dots).map(move |dot| {
                let (sin, cos) = (TAU * dot as f64 / dots as f64).sin_cos();
                self.cell_at([radius * sin, radius * cos])
            })
        })
    }
}

fn places(board: &Board) -> impl Iterator<Item = Place> {
    board.places().chain([Place::CENTRE])
}

fn arrow(board: &Board, place: Place) -> Option<String> {
    board.spot(place).map(|to| format!(">{to}"))
}

/// The columns of a text that is centred on this one.
fn span(column: usize, length: usize) -> Range<usize> {
    column - length / 2..column - length / 2 + length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_piece_and_spot_shows_on_any_board_that_fits() {
        let mut drawn = 0;
        for (rings, size, players) in (1..=6).flat_map(|rings| {
            (2..=30).flat_map(move |size| [2, 4].map(|players| (rings, size, players)))
        }) {
            let sizes: Vec<_> = (0..rings).map(|ring| 2.max(size - 3 * ring)).collect();
            let text = format!("rings = {sizes:?}\nspots = {{ a2 = 'centre' }}");
            let board = Board::parse(&text).unwrap();
            let (seats, crowd) = (&"1234"[..players], format!("a{size}"));
            let fen = format!("{} 1 cw", vec![&*crowd; players].join(","));
            let game = Game::from_fen(board, &fen).unwrap();
            let Some(lines) = draw(&game) else {
                continue;
            };
            drawn += 1;
            assert!(lines.len() <= MAX_ROWS && lines.iter().all(|line| line.len() <= MAX_COLUMNS));
            let text = lines.join("\n");
            let mut words: Vec<_> = text.split([' ', '.', '\n']).collect();
            words.retain(|word| !word.is_empty());
            let names = places(game.board()).map(|place| match place.to_string() {
                name if name == crowd => format!("{name}({seats})"),
                name => name,
            });
            let mut expected: Vec<_> = names.chain([">centre".into()]).collect();
            words.sort_unstable();
            expected.sort_unstable();
            assert_eq!(words, expected, "{text}");
        }
        assert!(drawn > 100, "{drawn}");
    }
}
