//! Boards, games and their values as the JSON queries give them to a GUI.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use serde::Serialize;

use crate::morra::error::Error;
use crate::morra::rules::{
    Board, Game, HANDS, Hands, Journey, Move, Outcome, Place, Position, RoundStage, SUMS,
};
use crate::morra::solver::{MixedStrategy, Solution, hand_values};
use crate::text::one_line;

/// The answer to `query board`.
#[derive(Debug, Serialize)]
pub struct BoardView {
    variant: &'static str,
    name: String,
    /// The name, and whose design the board is if it is the built-in one.
    title: String,
    rings: Vec<u8>,
    spots: BTreeMap<Place, Place>,
    places: Vec<PlaceView>,
}

#[derive(Debug, Serialize)]
struct PlaceView {
    name: Place,
    x: f64,
    y: f64,
}

impl Board {
    /// What a GUI draws.
    pub(crate) fn view(&self) -> BoardView {
        let rounded = |x: f64| (x * 1e4).round() / 1e4 + 0.0;
        let place = |name| {
            let [x, y] = self.coordinates(name).map(rounded);
            PlaceView { name, x, y }
        };
        BoardView {
            variant: "morra",
            name: one_line(self.name()),
            title: self.title(),
            rings: self.rings().to_vec(),
            spots: self.spots().collect(),
            places: self.places().chain([Place::CENTRE]).map(place).collect(),
        }
    }

    /// Where a place is drawn: the centre at the origin, `a1` at (0, 1), and y upwards.
    pub(crate) fn coordinates(&self, place: Place) -> [f64; 2] {
        if place == Place::CENTRE {
            return [0.0; 2];
        }
        let radius = 1.0 - f64::from(place.ring) / self.rings().len() as f64;
        let turn = f64::from(place.step) / f64::from(self.rings()[usize::from(place.ring)]);
        let (sin, cos) = (turn * TAU).sin_cos();
        [radius * sin, radius * cos]
    }
}

/// The answer to `query state`. Seats count from 1.
#[derive(Debug, Serialize)]
pub struct StateView {
    variant: &'static str,
    start: String,
    moves: Vec<String>,
    position: String,
    turn: usize,
    legal: Vec<String>,
    last: Option<LastView>,
    result: String,
    reason: Option<&'static str>,
    /// Null for a piece that is not placed yet.
    pieces: Vec<Option<Place>>,
    direction: &'static str,
    rounds: u32,
    /// What the next move is: `place`, `round`, `answer` or `open`.
    step: &'static str,
    owner: usize,
    rival: usize,
    round: Option<RoundView>,
}

#[derive(Debug, Serialize)]
struct LastView {
    #[serde(rename = "move")]
    played: String,
}

/// The latest finished round.
#[derive(Debug, Serialize)]
struct RoundView {
    #[serde(rename = "move")]
    played: String,
    moved: JourneyView,
    pushed: Vec<JourneyView>,
    hands: [HandView; 2],
}

#[derive(Debug, Serialize)]
struct JourneyView {
    seat: usize,
    from: Place,
    landing: Place,
    to: Place,
}

#[derive(Debug, Serialize)]
struct HandView {
    seat: usize,
    balls: u8,
    /// The expected score that this hand gave up against the equilibrium, if the board can be solved.
    cost: Option<f64>,
}

impl StateView {
    /// Whether the view would use a solution. Only the costs of a finished round do.
    pub fn needs_solution(game: &Game) -> bool {
        game.rounds().next().is_some()
    }

    /// Without a solution, the costs are null.
    pub fn new(game: &Game, solution: Option<&Solution>) -> Self {
        let position = game.position();
        let moves = game.moves().map(Move::to_string).collect::<Vec<_>>();
        let mut legal: Vec<String> = game.legal_moves().iter().map(Move::to_string).collect();
        legal.sort_unstable();
        let result = match game.outcome() {
            Some(Outcome::Win(seat)) => format!("p{}win", seat + 1),
            Some(Outcome::Draw) => "draw".to_owned(),
            None => "none".to_owned(),
        };
        let round = |(before, hands)| RoundView::new(game.board(), before, hands, solution);
        Self {
            variant: "morra",
            start: game.start_position().to_string(),
            last: moves.last().cloned().map(|played| LastView { played }),
            moves,
            position: position.to_string(),
            turn: game.turn() + 1,
            legal,
            result,
            reason: game.outcome().map(Outcome::reason),
            pieces: (0..position.players)
                .map(|seat| position.pieces.get(seat).copied())
                .collect(),
            direction: position.direction.name(),
            rounds: position.rounds,
            step: match game.stage() {
                _ if position.is_placing() => "place",
                RoundStage::NotStarted => "round",
                RoundStage::Committed(_) => "answer",
                RoundStage::Answered(..) => "open",
            },
            owner: position.owner + 1,
            rival: position.rival() + 1,
            round: game.rounds().next_back().map(round),
        }
    }
}

impl RoundView {
    fn new(board: &Board, before: &Position, hands: Hands, solution: Option<&Solution>) -> Self {
        let (_, journeys) = before.after_round(board, hands.sum());
        let hand = |seat: usize, balls: u8| HandView {
            seat: seat + 1,
            balls,
            cost: solution.map(|solution| solution.hand_cost(before, seat, balls)),
        };
        Self {
            played: hands.to_string(),
            moved: JourneyView::from(&journeys[0]),
            pushed: journeys[1..].iter().map(JourneyView::from).collect(),
            hands: [
                hand(before.owner, hands.owner),
                hand(before.rival(), hands.rival),
            ],
        }
    }
}

impl From<&Journey> for JourneyView {
    fn from(journey: &Journey) -> Self {
        Self {
            seat: journey.seat + 1,
            from: journey.from,
            landing: journey.landing,
            to: journey.to,
        }
    }
}

/// The answer to `query values`: each seat's expected score after whatever can come next.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ValuesView {
    Places(BTreeMap<Place, Vec<f64>>),
    /// It is empty once the game is over.
    Sums(BTreeMap<u8, Vec<f64>>),
}

impl ValuesView {
    pub fn new(game: &Game, solution: &Solution) -> Result<Self, Error> {
        solution.check_is_for(game)?;
        let (board, position) = (game.board(), game.position());
        let scores = |after| {
            solution
                .values_at(&after)
                .into_iter()
                .map(twelve_decimals)
                .collect()
        };
        Ok(if game.outcome().is_some() {
            Self::Sums(BTreeMap::new())
        } else if position.is_placing() {
            let entry = |place| (place, scores(position.after_placing(place)));
            Self::Places(board.starts().map(entry).collect())
        } else {
            let entry = |sum| (sum, scores(position.after_round(board, sum).0));
            Self::Sums((0..SUMS as u8).map(entry).collect())
        })
    }
}

/// The answer to `query matrix`: the current round as a matrix game. Seats count from 1, and each
/// pair has the owner's item first.
#[derive(Debug, Serialize)]
pub struct MatrixView {
    pub owner: usize,
    pub rival: usize,
    /// The owner's expected score, by the owner's balls and then the rival's.
    pub payoffs: [[f64; HANDS]; HANDS],
    pub strategies: [MixedStrategy; 2],
    /// What each hand earns its own seat against the other's strategy.
    pub expected: [[f64; HANDS]; 2],
}

impl MatrixView {
    pub fn new(game: &Game, solution: &Solution) -> Result<Self, Error> {
        let [owner, rival] = game.round_seats();
        let owners = solution.mixed_strategy(game, owner)?;
        let rivals = solution.mixed_strategy(game, rival)?;
        let by_sum = [owner, rival].map(|seat| solution.payoffs_at(game.position(), seat));
        let row = |own: usize| std::array::from_fn(|other| twelve_decimals(by_sum[0][own + other]));
        let expected = [
            hand_values(&by_sum[0], &rivals),
            hand_values(&by_sum[1], &owners),
        ];
        Ok(Self {
            owner: owner + 1,
            rival: rival + 1,
            payoffs: std::array::from_fn(row),
            strategies: [owners, rivals].map(|strategy| strategy.map(twelve_decimals)),
            expected: expected.map(|by_hand| by_hand.map(twelve_decimals)),
        })
    }
}

/// A number with the digits that `query value` gives it.
fn twelve_decimals(number: f64) -> f64 {
    (number * 1e12).round() / 1e12 + 0.0
}
