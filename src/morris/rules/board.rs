//! A board as data: its points, and the lines that join them and make its mills.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayVec;
use nom::character::complete::satisfy;
use nom::{IResult, Parser};

use super::bitboard::{Bitboard, Point};
use super::fast::RingBoard;
use crate::text::echo;
use crate::text::words::whole;

/// The last file is `w`, because `x` marks a removal in a move.
const FILES: u8 = 23;
const RANKS: u8 = 9;
const MAX_LINES: usize = 128;
/// The mills are tested this many at a time, which the compiler turns into vector instructions.
const LANES: usize = 8;

/// A file and a rank, counted from 0 at `a1`. A board need not have a point there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinates {
    pub file: u8,
    pub rank: u8,
}

impl Coordinates {
    /// Parses a letter and a digit.
    pub fn parse(input: &str) -> IResult<&str, Self> {
        let file = satisfy(|letter| letter.is_ascii_alphabetic());
        let rank = satisfy(|digit| digit.is_ascii_digit());
        let coordinates = |(file, rank): (char, char)| Self {
            file: file.to_ascii_lowercase() as u8 - b'a',
            rank: (rank as u8).wrapping_sub(b'1'),
        };
        (file, rank).map(coordinates).parse(input)
    }

    pub fn letters(self) -> [char; 2] {
        [b'a' + self.file, b'1'.wrapping_add(self.rank)].map(char::from)
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [file, rank] = self.letters();
        write!(f, "{file}{rank}")
    }
}

/// Two or three points in order, such as `a1 d1 g1`. Neighbours in it are joined, and three are a mill.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoardLine(ArrayVec<Coordinates, 3>);

impl BoardLine {
    fn is_diagonal(&self) -> bool {
        let is_slanted =
            |ends: &[Coordinates]| ends[0].file != ends[1].file && ends[0].rank != ends[1].rank;
        self.0.windows(2).any(is_slanted)
    }

    fn points(&self) -> BTreeSet<Coordinates> {
        self.0.iter().copied().collect()
    }
}

impl FromStr for BoardLine {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let names = text.split(|c: char| c.is_whitespace() || c == ',');
        let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        if !(2..=3).contains(&names.len()) {
            return Err(BoardError::LineLength(echo(text), names.len()));
        }
        let mut points = ArrayVec::new();
        for name in names {
            let point = whole(name, Coordinates::parse)
                .filter(|point| point.file < FILES && point.rank < RANKS)
                .ok_or_else(|| BoardError::PointName(echo(name)))?;
            if points.contains(&point) {
                return Err(BoardError::RepeatedPoint(echo(text), point));
            }
            points.push(point);
        }
        Ok(Self(points))
    }
}

impl fmt::Display for BoardLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.0.iter().map(Coordinates::to_string).collect();
        f.write_str(&names.join(" "))
    }
}

/// Why a list of lines is not a valid board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("a line has two or three points, and '{0}' has {1}")]
    LineLength(String, usize),
    #[error("'{0}' is not a point: expected a letter from a to w and a digit from 1 to 9")]
    PointName(String),
    #[error("the line '{0}' has {1} twice")]
    RepeatedPoint(String, Coordinates),
    #[error("the points of the line '{0}' already make a line")]
    RepeatedLine(BoardLine),
    #[error("a board has 1 to {MAX_LINES} lines, not {0}")]
    LineCount(usize),
    #[error("a board has at most {} points, not {}", Point::MAX_COUNT, .0)]
    PointCount(usize),
}

/// The points of a variant, their names, and which of them are neighbours or make a mill.
///
/// ```
/// use moriarty::morris::Variant;
///
/// let variant: Variant = "nine".parse()?;
/// let board = variant.board();
/// let neighbours = board.neighbours(board.point("a1").unwrap());
/// let names: Vec<_> = neighbours.into_iter().map(|point| board.name(point)).collect();
/// assert_eq!(names, ["d1", "a4"]);
/// assert_eq!(board.mills().len(), 16);
/// # Ok::<(), moriarty::morris::VariantError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    lines: Vec<BoardLine>,
    /// The coordinates of each point.
    coordinates: Vec<Coordinates>,
    /// The point at each file and rank.
    grid: [[Option<Point>; RANKS as usize]; FILES as usize],
    /// The points in reading order, which every position's text goes through.
    rows: Vec<Vec<Point>>,
    points: Bitboard,
    neighbours: [Bitboard; Point::MAX_COUNT],
    mills: Vec<Bitboard>,
    /// The mills again, padded with bitboards of all ones, which never count as closed.
    mill_lanes: Vec<[u32; LANES]>,
    /// The mills through each point.
    mills_through: Vec<Vec<Bitboard>>,
    /// For each point, the two ends of each line that it is the middle of, in the order of `lines`.
    flanks: Vec<Vec<Bitboard>>,
    /// The fast path's board with the same lines, if there is one. Both number the points alike.
    rings: Option<&'static RingBoard>,
}

impl Board {
    pub(crate) fn new(lines: Vec<BoardLine>) -> Result<Self, BoardError> {
        if !(1..=MAX_LINES).contains(&lines.len()) {
            return Err(BoardError::LineCount(lines.len()));
        }
        let mut seen = BTreeSet::new();
        if let Some(line) = lines.iter().find(|line| !seen.insert(line.points())) {
            return Err(BoardError::RepeatedLine(line.clone()));
        }
        let points: BTreeSet<_> = seen.into_iter().flatten().collect();
        if points.len() > Point::MAX_COUNT {
            return Err(BoardError::PointCount(points.len()));
        }
        let as_rings = RingBoard::ALL.into_iter().find_map(|rings| {
            let numbering: Vec<_> = rings
                .points()
                .into_iter()
                .map(|point| rings.coordinates(point))
                .collect();
            let has_points = numbering.len() == points.len()
                && numbering.iter().all(|point| points.contains(point));
            let board =
                has_points.then(|| Self::numbered(lines.clone(), numbering, Some(rings)))?;
            board.rings.and(Some(board))
        });
        Ok(as_rings.unwrap_or_else(|| Self::numbered(lines, points.into_iter().collect(), None)))
    }

    fn numbered(
        lines: Vec<BoardLine>,
        coordinates: Vec<Coordinates>,
        rings: Option<&'static RingBoard>,
    ) -> Self {
        let mut board = Self {
            lines: Vec::new(),
            grid: Default::default(),
            rows: Vec::new(),
            points: (0..coordinates.len() as u8).map(Point).collect(),
            neighbours: Default::default(),
            mills: Vec::new(),
            mill_lanes: Vec::new(),
            mills_through: vec![Vec::new(); coordinates.len()],
            flanks: vec![Vec::new(); coordinates.len()],
            coordinates,
            rings: None,
        };
        for (point, at) in board.points.into_iter().zip(&board.coordinates) {
            board.grid[usize::from(at.file)][usize::from(at.rank)] = Some(point);
        }
        let row =
            |rank: usize| -> Vec<_> { board.grid.iter().filter_map(|file| file[rank]).collect() };
        let rows = (0..RANKS.into()).rev().map(row);
        board.rows = rows.filter(|row| !row.is_empty()).collect();
        for line in lines {
            board.add_line(line);
        }
        if let Some(rings) = rings.filter(|rings| board.has_lines_of(rings)) {
            // GUIs have always been given the mills of these boards in this order.
            (board.rings, board.mills) = (Some(rings), rings.mills());
        }
        for mills in board.mills.chunks(LANES) {
            let lane = |index| mills.get(index).map_or(u32::MAX, |mill: &Bitboard| mill.0);
            board.mill_lanes.push(std::array::from_fn(lane));
        }
        board
    }

    fn add_line(&mut self, line: BoardLine) {
        let points: ArrayVec<Point, 3> =
            line.0.iter().filter_map(|&at| self.point_at(at)).collect();
        for ends in points.windows(2) {
            self.neighbours[ends[0].index()] |= ends[1].bitboard();
            self.neighbours[ends[1].index()] |= ends[0].bitboard();
        }
        if let [first, middle, last] = points[..] {
            let mill = Bitboard::from_iter([first, middle, last]);
            self.mills.push(mill);
            self.flanks[middle.index()].push(mill ^ middle.bitboard());
            for point in mill {
                self.mills_through[point.index()].push(mill);
            }
        }
        self.lines.push(line);
    }

    fn has_lines_of(&self, rings: &RingBoard) -> bool {
        let mut points = self.points.into_iter();
        points.all(|point| self.neighbours(point) == rings.neighbours(point))
            && BTreeSet::from_iter(&self.mills) == BTreeSet::from_iter(&rings.mills())
    }

    /// This board without its diagonal lines, unless that leaves a point on no line.
    pub(crate) fn without_diagonals(&self) -> Option<Self> {
        let lines = self.lines.iter().filter(|line| !line.is_diagonal());
        let board = Self::new(lines.cloned().collect()).ok()?;
        (board.points == self.points).then_some(board)
    }

    /// Every point.
    #[inline(always)]
    #[must_use]
    pub fn points(&self) -> Bitboard {
        self.points
    }

    /// The points that a man on `point` can slide to, if they are free.
    #[inline(always)]
    #[must_use]
    pub fn neighbours(&self, point: Point) -> Bitboard {
        self.neighbours[point.index() % Point::MAX_COUNT]
    }

    /// Every line of three points.
    #[must_use]
    pub fn mills(&self) -> &[Bitboard] {
        &self.mills
    }

    /// The point with a name such as `d2`, if the board has one.
    #[must_use]
    pub fn point(&self, name: &str) -> Option<Point> {
        self.point_at(whole(name, Coordinates::parse)?)
    }

    /// A point's name, such as `d2`. It is `??` for a point that only a larger board has.
    #[must_use]
    pub fn name(&self, point: Point) -> String {
        String::from_iter(self.letters(point))
    }

    pub(crate) fn letters(&self, point: Point) -> [char; 2] {
        let at = self.coordinates.get(point.index());
        at.map_or(['?'; 2], |at| at.letters())
    }

    /// The names of a set's points, in byte order.
    pub(crate) fn names(&self, set: Bitboard) -> Vec<String> {
        let mut names: Vec<_> = set.into_iter().map(|point| self.name(point)).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn coordinates(&self, point: Point) -> Coordinates {
        self.coordinates[point.index()]
    }

    pub(crate) fn point_at(&self, at: Coordinates) -> Option<Point> {
        *self
            .grid
            .get(usize::from(at.file))?
            .get(usize::from(at.rank))?
    }

    /// The last file and the last rank that have a point.
    pub(crate) fn top_right(&self) -> Coordinates {
        let last =
            |axis: fn(&Coordinates) -> u8| self.coordinates.iter().map(axis).max().unwrap_or(0);
        Coordinates {
            file: last(|at| at.file),
            rank: last(|at| at.rank),
        }
    }

    /// The points in reading order: each rank that has any from the top, and each from the left.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Point]> {
        self.rows.iter().map(Vec::as_slice)
    }

    /// The lines, as a variant file lists them.
    pub(crate) fn lines(&self) -> &[BoardLine] {
        &self.lines
    }

    /// Each pair of neighbours.
    pub(crate) fn edges(&self) -> Vec<Bitboard> {
        if let Some(rings) = self.rings {
            return rings.edges();
        }
        let edges_of = |point: Point| {
            let later = self
                .neighbours(point)
                .into_iter()
                .filter(move |&other| other > point);
            later.map(move |other| point.bitboard() | other.bitboard())
        };
        self.points.into_iter().flat_map(edges_of).collect()
    }

    pub(crate) fn rings(&self) -> Option<&'static RingBoard> {
        self.rings
    }

    pub(crate) fn has_diagonals(&self) -> bool {
        self.lines.iter().any(BoardLine::is_diagonal)
    }

    pub(crate) fn has_diagonal_mills(&self) -> bool {
        self.lines
            .iter()
            .any(|line| line.0.is_full() && line.is_diagonal())
    }

    /// Those of `men` that stand in a mill.
    #[inline(always)]
    pub(crate) fn in_mills(&self, men: Bitboard) -> Bitboard {
        self.union_over_mills(|mill| if mill & !men.0 == 0 { mill } else { 0 })
    }

    /// The points outside `men`, free or not, that would make a mill with two of `men`.
    #[inline(always)]
    pub(crate) fn closing_points(&self, men: Bitboard) -> Bitboard {
        self.union_over_mills(|mill| {
            let missing = mill & !men.0;
            if missing & missing.wrapping_sub(1) == 0 {
                missing
            } else {
                0
            }
        })
    }

    #[inline(always)]
    fn union_over_mills(&self, part: impl Fn(u32) -> u32) -> Bitboard {
        let mut parts = [0; LANES];
        for mills in &self.mill_lanes {
            for lane in 0..LANES {
                parts[lane] |= part(mills[lane]);
            }
        }
        Bitboard(parts.into_iter().fold(0, |union, part| union | part))
    }

    /// The mills of `men` that pass through `point`.
    #[inline(always)]
    pub(crate) fn mills_at(&self, point: Point, men: Bitboard) -> impl Iterator<Item = Bitboard> {
        let through = self.mills_through[point.index()].iter().copied();
        through.filter(move |mill| mill.is_subset_of(men))
    }

    /// The first pair of `men` that has `point` between them on a line.
    #[inline(always)]
    pub(crate) fn flanking_pair(&self, point: Point, men: Bitboard) -> Option<Bitboard> {
        let mut pairs = self.flanks[point.index()].iter().copied();
        pairs.find(|pair| pair.is_subset_of(men))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines.iter().map(BoardLine::to_string);
        f.debug_list().entries(lines).finish()
    }
}
