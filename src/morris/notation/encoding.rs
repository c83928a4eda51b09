//! Positions and actions as numbers, for machine learning, and the symmetries that permute them.

use std::collections::BTreeSet;

use crate::morris::rules::{
    Action, ActionKind, Bitboard, Board, Color, Coordinates, Game, Move, PlacingMill, Point,
    Position, Rules, Variant,
};

/// One feature of an observation: a number for each point.
#[derive(Debug)]
struct Plane {
    name: &'static str,
    /// Whether these rules have any use for it.
    is_used: fn(&Rules) -> bool,
    /// What a side sees on it.
    read: fn(&Position, Color) -> Contents,
}

enum Contents {
    /// A 1 on each of these points.
    Points(Bitboard),
    /// The same number on every point.
    Count(u32),
}

/// Together these hold a position's whole state.
const PLANES: [Plane; 17] = {
    use Contents::{Count, Points};

    const fn plane(
        name: &'static str,
        is_used: fn(&Rules) -> bool,
        read: fn(&Position, Color) -> Contents,
    ) -> Plane {
        Plane {
            name,
            is_used,
            read,
        }
    }
    fn always(_: &Rules) -> bool {
        true
    }
    fn counts_mills(rules: &Rules) -> bool {
        rules.placing_mill == PlacingMill::CountsAtEnd
    }
    fn owed(position: &Position, side: Color) -> Contents {
        Count(position.state.owed[side as usize].into())
    }
    fn spent(position: &Position, side: Color) -> Contents {
        Points(position.state.spent[side as usize])
    }
    /// Both ends of the slide. It starts at the one that holds the side's man.
    fn banned(position: &Position, side: Color) -> Contents {
        match position.state.banned[side as usize].map(Action::kind) {
            Some(ActionKind::Slide(from, to)) => Points(from.bitboard() | to.bitboard()),
            _ => Points(Bitboard::EMPTY),
        }
    }

    [
        plane("men", always, |at, side| Points(at.men(side))),
        plane("enemy_men", always, |at, side| Points(at.men(!side))),
        plane("hand", always, |at, side| Count(at.hand(side).into())),
        plane("enemy_hand", always, |at, side| {
            Count(at.hand(!side).into())
        }),
        plane("owed", always, owed),
        plane("enemy_owed", always, |at, side| owed(at, !side)),
        plane("is_black", always, |_, side| Count(side as u32)),
        plane("is_to_move", always, |at, side| {
            Count((at.turn() == side).into())
        }),
        plane("clock", always, |at, _| Count(at.clock())),
        plane(
            "blocked",
            |rules| rules.placing_mill == PlacingMill::BlocksPoint,
            |at, _| Points(at.blocked()),
        ),
        plane(
            "targets",
            |rules| rules.intervention,
            |at, _| Points(at.state.targets),
        ),
        plane("spent", |rules| rules.one_time_mills, spent),
        plane(
            "enemy_spent",
            |rules| rules.one_time_mills,
            |at, side| spent(at, !side),
        ),
        plane("banned", |rules| rules.remill_ban, banned),
        plane(
            "enemy_banned",
            |rules| rules.remill_ban,
            |at, side| banned(at, !side),
        ),
        plane("removes_own", counts_mills, |at, _| {
            Count(at.state.removes_own.into())
        }),
        plane(
            "ends_placing",
            |rules| counts_mills(rules) || rules.first_to_slide == Color::Black,
            |at, _| Count(at.state.ends_placing.into()),
        ),
    ]
};

/// How one variant's points and actions are numbered, and what an observation of it holds.
///
/// With n points, which are numbered in reading order, the actions are the n placements, the n
/// removals, the n × n slides by origin and then by destination, and the pass.
#[derive(Debug)]
pub struct Encoding {
    variant: Variant,
    points: Vec<Point>,
    /// Each point's place in `points`.
    numbers: [usize; Point::MAX_COUNT],
    planes: Vec<&'static Plane>,
}

impl Encoding {
    pub fn new(variant: Variant) -> Self {
        let points: Vec<_> = variant.board().rows().flatten().copied().collect();
        let mut numbers = [0; Point::MAX_COUNT];
        for (number, point) in points.iter().enumerate() {
            numbers[point.index()] = number;
        }
        let is_used = |plane: &&Plane| (plane.is_used)(variant.rules());
        Self {
            planes: PLANES.iter().filter(is_used).collect(),
            variant,
            points,
            numbers,
        }
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    pub fn plane_names(&self) -> Vec<&'static str> {
        self.planes.iter().map(|plane| plane.name).collect()
    }

    /// The number of points and of planes.
    pub fn observation_shape(&self) -> [usize; 2] {
        [self.points.len(), self.planes.len()]
    }

    /// Writes what `side` sees of a position of these rules, point by point. Counts stop at 127.
    pub fn observe(&self, position: &Position, side: Color, observation: &mut [i8]) {
        for (index, plane) in self.planes.iter().enumerate() {
            let cells = observation[index..].iter_mut().step_by(self.planes.len());
            match (plane.read)(position, side) {
                Contents::Points(set) => cells
                    .zip(&self.points)
                    .for_each(|(cell, &point)| *cell = set.contains(point).into()),
                Contents::Count(count) => {
                    cells.for_each(|cell| *cell = count.try_into().unwrap_or(i8::MAX));
                }
            }
        }
    }

    pub fn action_count(&self) -> usize {
        let points = self.points.len();
        points * (points + 2) + 1
    }

    /// The numbers of a move's actions, in order.
    pub fn actions(&self, played: Move) -> impl Iterator<Item = usize> {
        played.actions().map(|action| self.number_of(action))
    }

    /// Each legal action with its number. There are none once the game is over.
    pub fn legal_actions(&self, game: &Game) -> impl Iterator<Item = (usize, Move)> {
        let actions = match game.outcome() {
            None => game.position().legal_actions(),
            Some(_) => Vec::new(),
        };
        (actions.into_iter()).filter_map(|action| Some((self.actions(action).next()?, action)))
    }

    /// The single action that has this number, if any has.
    pub fn action(&self, number: usize) -> Option<Move> {
        let (row, column) = (number / self.points.len(), number % self.points.len());
        let point = self.points[column];
        match row {
            0 => Some(Move::place(point)),
            1 => Some(Move::remove(point)),
            _ if number == self.action_count() - 1 => Some(Move::PASS),
            _ => Some(Move::slide(*self.points.get(row - 2)?, point)),
        }
    }

    fn number_of(&self, action: Action) -> usize {
        let (points, number) = (self.points.len(), |at: Point| self.numbers[at.index()]);
        match action.kind() {
            ActionKind::Place(to) => number(to),
            ActionKind::Remove(man) => points + number(man),
            ActionKind::Slide(from, to) => (2 + number(from)) * points + number(to),
            ActionKind::Pass => self.action_count() - 1,
        }
    }

    /// The permutations of the points' numbers that leave the rules as they are, with the identity
    /// first. They are found among the turns and reflections of the drawing, each of which may
    /// also turn its rings inside out.
    pub fn point_symmetries(&self) -> Vec<Vec<usize>> {
        let board = self.variant.board();
        let all = (0..16).filter_map(|transform| {
            let images = board.points().into_iter();
            let images = images.map(|point| transformed(board, point, transform));
            let images: Vec<_> = images.collect::<Option<_>>()?;
            let number_of_image = |point: &Point| self.numbers[images[point.index()].index()];
            is_symmetry(self.variant.rules(), &images)
                .then(|| self.points.iter().map(number_of_image).collect())
        });
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The permutation of the actions' numbers that goes with one of [`Self::point_symmetries`].
    pub fn action_symmetry(&self, points: &[usize]) -> Vec<usize> {
        let rows = [0, 1].into_iter().chain(points.iter().map(|from| from + 2));
        let moved = rows.flat_map(|row| points.iter().map(move |to| row * points.len() + to));
        moved.chain([self.action_count() - 1]).collect()
    }
}

/// Where a point goes, if that is on the board. Each of the four bits of `transform` asks for one
/// change: mirror the files, mirror the ranks, swap the two, and turn the rings inside out.
fn transformed(board: &Board, point: Point, transform: u8) -> Option<Point> {
    let place = |point| {
        let at = board.coordinates(point);
        [at.file, at.rank].map(i32::from)
    };
    let places = || board.points().into_iter().map(place);
    // Offsets from the centre are doubled, as it may lie between two files or ranks.
    let centre = [0, 1].map(|axis| {
        let along = || places().map(move |at| at[axis]);
        along().min().unwrap_or(0) + along().max().unwrap_or(0)
    });
    let offset = |at: [i32; 2]| [0, 1].map(|axis| 2 * at[axis] - centre[axis]);
    let radius = |[x, y]: [i32; 2]| x.abs().max(y.abs());
    let asks = |bit: u8| transform >> bit & 1 != 0;

    let [x, y] = offset(place(point));
    let [x, y] = [if asks(0) { -x } else { x }, if asks(1) { -y } else { y }];
    let mut image = if asks(2) { [y, x] } else { [x, y] };
    if let (true, ring @ 1..) = (asks(3), radius(image)) {
        let rings = || places().map(offset).map(radius).filter(|&ring| ring > 0);
        let opposite = rings().min()? + rings().max()? - ring;
        image = image.map(|along| along * opposite / ring);
    }
    let [file, rank] = [0, 1].map(|axis| u8::try_from(image[axis].midpoint(centre[axis])).ok());
    let (file, rank) = (file?, rank?);
    board.point_at(Coordinates { file, rank })
}

/// Whether the rules stay the same if each point, by its index, is replaced by its image.
fn is_symmetry(rules: &Rules, images: &[Point]) -> bool {
    let board = &rules.board;
    let image =
        |set: Bitboard| -> Bitboard { set.into_iter().map(|at| images[at.index()]).collect() };
    let keeps_point = |point: Point| {
        let target = images[point.index()];
        // An intervention takes the first of several pairs, so their order matters too.
        let keeps_pair = |men| {
            board.flanking_pair(point, men).map(image) == board.flanking_pair(target, image(men))
        };
        let mills = || board.mills_at(point, board.points());
        let mut pairs = mills().flat_map(|one| mills().map(move |other| one | other));
        image(board.neighbours(point)) == board.neighbours(target)
            && (!rules.intervention || pairs.all(keeps_pair))
    };
    image(board.points()) == board.points()
        && board.points().into_iter().all(keeps_point)
        && (board.mills().iter()).all(|&mill| board.mills().contains(&image(mill)))
}
