//! Morra-board in the terminal.
//!
//! The engine commits to its hand before the person chooses, and reveals it afterwards. To the
//! person, as in the protocol, a commitment is called a seal.

use std::sync::Arc;

use super::console::say;
use super::session::{GameUi, MoveAttempt};
use crate::analysis::percent;
use crate::any::{self, Seat};
use crate::cli::error::{CliError, solve_notices};
use crate::morra::player::Player;
use crate::morra::{
    Commitment, Direction, Game, HANDS, Hands, Journey, Move, Outcome, RoundAnalysis, Solution,
    SolutionCache, Style, rounded_up,
};
use crate::morris::Skill;
use crate::text::echo;

/// A hand with a lower probability would be shown as 0.0%.
const RAREST_SHOWN: f64 = 0.0005;

const KEY: &str = "\
Moriarty seals its hand before you choose, so it cannot change its mind.
Ring a is the outermost, and a spot is drawn as an arrow. \
(1) is a piece. [1] has just moved, from [·].";

pub struct MorraUi {
    game: Game,
    person: Seat,
    player: Player,
    solutions: SolutionCache,
}

impl MorraUi {
    pub fn new(game: Game, person: Seat, style: Style, solutions: SolutionCache) -> Self {
        let mut player = Player::new(rand::random());
        player.set_style(style);
        Self {
            game,
            person,
            player,
            solutions,
        }
    }

    fn solution(&self) -> Result<Arc<Solution>, CliError> {
        let never_stop = false.into();
        let solution = self
            .solutions
            .get_with(&self.game, &never_stop, solve_notices());
        Ok(solution?)
    }

    /// The engine's place, or its commitment to a hand for `seat`.
    fn choose(&mut self, seat: Option<Seat>) -> Result<Move, CliError> {
        let solution = self.solution()?;
        Ok(self.player.choose(&self.game, &solution, seat)?.played)
    }

    fn commit(&mut self, seat: Seat) -> Result<Commitment, CliError> {
        self.choose(Some(seat))?;
        Ok(self.player.reveal(Some(seat))?.commitment())
    }

    fn best_place(&self, solution: &Solution) -> Result<String, CliError> {
        let place = solution.best_places(&self.game)?[0];
        let score = percent(solution.values(&self.game)?[self.person]);
        Ok(format!(
            "Try {place}: with best play you expect {score} of the point."
        ))
    }

    fn best_mixed_strategy(&self, solution: &Solution) -> Result<String, CliError> {
        let strategy = solution.mixed_strategy(&self.game, self.person)?;
        let hands: Vec<_> = (strategy.into_iter().enumerate())
            .filter(|&(_, probability)| probability >= RAREST_SHOWN)
            .map(|(balls, probability)| format!("{balls} ({})", percent(probability)))
            .collect();
        let hands = hands.join(", ");
        Ok(format!("Best play picks at random among {hands}."))
    }

    /// Describes the round that two seats have just played. The owner is the first of them.
    fn describe_round(&self, seats: [Seat; 2], hands: Hands) -> Result<(), CliError> {
        let [owner, rival] = seats.map(|seat| match seat {
            _ if seat == self.person => "you".into(),
            _ => format!("seat {}", seat + 1),
        });
        let (first, second, sum) = (hands.owner, hands.rival, hands.sum());
        say(format_args!(
            "Hands: {first} ({owner}) + {second} ({rival}) = {sum}."
        ))?;
        for (order, journey) in self.game.last_journeys().into_iter().enumerate() {
            let Journey {
                from, landing, to, ..
            } = journey;
            let way = match order {
                0 if from == landing => format!("lands on {landing} again"),
                0 => format!("goes from {from} to {landing}"),
                _ => format!("is pushed from {from} to {landing}"),
            };
            let spot = (to != landing).then(|| format!(", whose spot leads to {to}"));
            let (piece, spot) = (self.piece_name(journey.seat), spot.unwrap_or_default());
            say(format_args!("{piece} {way}{spot}."))?;
        }
        Ok(())
    }

    fn piece_name(&self, seat: Seat) -> String {
        if seat == self.person {
            "Your piece".into()
        } else {
            format!("Piece {}", seat + 1)
        }
    }
}

impl GameUi for MorraUi {
    fn game(&self) -> any::Game {
        any::Game::Morra(self.game.clone())
    }

    fn welcome(&self) -> String {
        let way = match self.game.direction() {
            Direction::Clockwise => "right",
            Direction::Anticlockwise => "left",
        };
        let wait = if self.game.players() > 2 {
            "\nSolving a board for more than two may take a minute, the first time."
        } else {
            ""
        };
        format!(
            "Morra-board on {}.\nYou are seat {} of {}. Each row is a ring, and pieces go round to the {way}.{wait}",
            self.game.board().title(),
            self.person + 1,
            self.game.players(),
        )
    }

    fn rules(&self) -> String {
        format!("{}\n{KEY}", self.game.rules_text())
    }

    fn engine_name(&self) -> String {
        "Moriarty".into()
    }

    fn set_level(&mut self, _: Skill) -> String {
        "Morra-board has no levels.".into()
    }

    fn prepare(&mut self) -> Result<(), CliError> {
        self.solution().map(drop)
    }

    fn new_game(&mut self) {
        for _ in 0..self.game.length() {
            self.game.undo();
        }
        self.player.new_game();
    }

    fn undo(&mut self) {
        self.game.undo();
    }

    fn is_persons_turn(&self) -> bool {
        if self.game.is_placing() {
            self.game.turn() == self.person
        } else {
            self.game.round_seats().contains(&self.person)
        }
    }

    fn play_engine(&mut self) -> Result<(), CliError> {
        let [owner, rival] = self.game.round_seats();
        if self.game.is_placing() {
            let place = self.choose(None)?;
            self.game.play(place.clone())?;
            return say(format_args!("Seat {} starts on {place}.", owner + 1));
        }
        self.commit(owner)?;
        self.commit(rival)?;
        let balls = self.player.reveal(Some(rival))?.balls();
        let (_, hands) = (self.player).reveal_and_play(&mut self.game, Some(owner), balls)?;
        self.describe_round([owner, rival], hands)
    }

    fn begin_turn(&mut self) -> Result<String, CliError> {
        if self.game.is_placing() {
            return Ok("Start in the outer ring, as in a1> ".into());
        }
        let [owner, rival] = self.game.round_seats();
        let sums = RoundAnalysis::new(&self.game, &*self.solution()?, self.person)?.sums;
        let landings: Vec<_> = (sums.iter().enumerate())
            .map(|(sum, (pieces, _))| format!("{sum}→{}", pieces[owner]))
            .collect();
        let (piece, landings) = (self.piece_name(owner), landings.join("  "));
        say(format_args!("{piece} moves by the sum: {landings}"))?;

        let opponent = if owner == self.person { rival } else { owner };
        let commitment = self.commit(opponent)?;
        say(format_args!("Seat {} seals {commitment}", opponent + 1))?;
        let round = self.game.rounds_played() + 1;
        Ok(format!("{round}. Show 0, 1, 2 or 3 balls> "))
    }

    fn play_person(&mut self, word: &str) -> Result<MoveAttempt, CliError> {
        if self.game.is_placing() {
            let played = (self.game.parse_move(word)).and_then(|place| self.game.play(place));
            return Ok(played.map_or_else(MoveAttempt::illegal, |()| MoveAttempt::Played));
        }
        let Some(balls) = (0..HANDS as u8).find(|balls| balls.to_string() == word) else {
            let cause = format!("A hand is 0 to 3 balls, not '{}'", echo(word));
            return Ok(MoveAttempt::Illegal(cause));
        };
        let seats = self.game.round_seats();
        let (secret, hands) = self.player.reveal_and_play(&mut self.game, None, balls)?;
        let (balls, nonce) = (secret.balls(), secret.nonce());
        say(format_args!(
            "The seal opens: it is the SHA-256 of {balls}:{nonce}"
        ))?;
        self.describe_round(seats, hands)?;
        Ok(MoveAttempt::Played)
    }

    fn legal_words(&self) -> Vec<String> {
        let mut words: Vec<_> = if self.game.is_placing() {
            let places = self.game.legal_moves();
            places.iter().map(Move::to_string).collect()
        } else {
            (0..HANDS).map(|balls| balls.to_string()).collect()
        };
        words.sort_unstable();
        words
    }

    fn hint(&mut self) -> Result<String, CliError> {
        let solution = self.solution()?;
        let advice = if self.game.is_placing() {
            self.best_place(&solution)?
        } else {
            self.best_mixed_strategy(&solution)?
        };
        if solution.is_certified() {
            return Ok(advice);
        }
        let gap = rounded_up(solution.gap());
        Ok(format!(
            "{advice} This is not exact: a best reply may gain {gap}."
        ))
    }

    fn end_reason(&self) -> Option<String> {
        let reason = match self.game.outcome()? {
            Outcome::Win(_) => "that piece is on the centre",
            Outcome::Draw => "the rounds have run out",
        };
        Some(reason.into())
    }
}
