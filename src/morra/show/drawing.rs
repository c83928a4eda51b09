//! A game drawn as text, with each ring unrolled into a row.

use crate::morra::rules::{Board, Game, Place};
use crate::text::one_line;

/// Longer rings continue in further rows.
const PLACES_IN_A_ROW: usize = 12;

impl Game {
    /// The board and its pieces, with a bar before each line so that none looks like a reply.
    pub(crate) fn drawing(&self) -> Vec<String> {
        let mut lines = self.board().drawing(&self.position().pieces);
        lines.push(format!("| {}", self.position()));
        lines
    }

    /// The board alone, with the [marks](Self::marks_on) of each place beneath it.
    pub(crate) fn diagram(&self) -> Vec<String> {
        self.board().rows(|place| self.marks_on(place))
    }

    /// The pieces on a place, with square brackets if the latest round moved one to or from it.
    pub(crate) fn marks_on(&self, place: Place) -> String {
        let journeys = self.last_journeys();
        match seats_on(place, &self.position().pieces) {
            Some(seats) if journeys.iter().any(|j| j.to == place) => format!("[{seats}]"),
            Some(seats) => format!("({seats})"),
            None if journeys.iter().any(|j| j.from == place) => "[.]".into(),
            None => String::new(),
        }
    }
}

impl Board {
    /// This is shown wherever the built-in board is.
    pub(super) const CREDIT: &str = "Moriarty's own design, not Piet Hein's board";
    /// This follows the credit where there is room.
    pub(super) const ADVICE: &str =
        "To play on another board, type it in as a BoardFile: see moriarty board --help";

    /// The name, and whose design the board is if it is ours.
    pub(crate) fn title(&self) -> String {
        let name = one_line(self.name());
        if self.is_built_in() {
            format!("{name} ({})", Self::CREDIT)
        } else {
            name
        }
    }

    /// Each place, with the target of its spot and the seats of its `pieces` beneath it.
    pub(crate) fn drawing(&self, pieces: &[Place]) -> Vec<String> {
        let mut lines = vec![format!("board: {}", self.title())];
        lines.extend(self.is_built_in().then(|| Self::ADVICE.to_owned()));
        lines.push(String::new());
        lines.extend(self.rows(|place| {
            seats_on(place, pieces).map_or(String::new(), |seats| format!("({seats})"))
        }));
        lines.push(String::new());
        let barred = |line: &String| format!("| {line}").trim_end().to_owned();
        lines.iter().map(barred).collect()
    }

    fn rows(&self, occupants: impl Fn(Place) -> String) -> Vec<String> {
        let mut rows = Vec::new();
        let mut draw = |row: &[Place]| {
            let lines = [
                cells(row, |place| place.to_string()),
                cells(row, |p| {
                    self.spot(p).map_or(String::new(), |to| format!(">{to}"))
                }),
                cells(row, &occupants),
            ];
            let filled = lines.into_iter().filter(|line| !line.is_empty());
            rows.push(filled.collect::<Vec<_>>());
        };
        for ring in 0..self.rings().len() as u8 {
            let places: Vec<Place> = self.ring(ring).collect();
            places.chunks(PLACES_IN_A_ROW).for_each(&mut draw);
        }
        draw(&[Place::CENTRE]);
        rows.join(&String::new())
    }
}

fn cells(row: &[Place], text: impl Fn(Place) -> String) -> String {
    let cells: Vec<String> = row.iter().map(|&p| format!("{:7}", text(p))).collect();
    cells.join(" ").trim_end().to_owned()
}

fn seats_on(place: Place, pieces: &[Place]) -> Option<String> {
    let seats = ('1'..).zip(pieces).filter(|&(_, &piece)| piece == place);
    let digits: String = seats.map(|(seat, _)| seat).collect();
    (!digits.is_empty()).then_some(digits)
}
