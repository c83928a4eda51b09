//! Morra-board in the terminal.
//!
//! The engine commits to its hand before the person chooses, and reveals it afterwards. To the
//! person, as in the protocol, a commitment is called a seal.

use std::sync::Arc;

use super::console::say;
use super::session::{GameUi, MoveAttempt};
use super::state::Sides;
use super::target;
use crate::analysis::percent;
use crate::any::{self, Seat};
use crate::cli::error::{CliError, solve_notices};
use crate::morra::player::Player;
use crate::morra::{
    Commitment, Direction, Game, HANDS, Hands, Journey, Move, Outcome, Position, RoundAnalysis,
    Solution, SolutionCache, Style, rounded_up,
};
use crate::morris::Skill;
use crate::text::echo;
use crate::tournament::GameClock;

/// How many of a commitment's hex digits are shown. They are enough to check it by.
const SEAL_DIGITS: usize = 16;
/// A seat is ahead if it expects this much more than an even share of the point.
const CLEAR_LEAD: f64 = 0.001;
/// A hand with a lower probability would be shown as 0.0%.
const RAREST_SHOWN: f64 = 0.0005;

const SEALING: &str = "Moriarty seals its hand before you choose, so it cannot change its mind.";
const KEY: &str = "\
Ring a is the outermost. An arrow under a place is its spot, and names where that leads. \
(1) is a piece. [1] has just moved, from [·].";

pub struct MorraUi {
    game: Game,
    sides: Sides,
    player: Player,
    solutions: SolutionCache,
}

impl MorraUi {
    pub fn new(game: Game, sides: Sides, style: Style, solutions: SolutionCache) -> Self {
        let mut player = Player::new(rand::random());
        player.set_style(style);
        Self {
            game,
            sides,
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

    /// The seat whose choice a hint is about.
    fn advised_seat(&self) -> Seat {
        match self.sides {
            Sides::One(seat) => seat,
            Sides::All => self.game.turn(),
        }
    }

    fn best_place(&self, solution: &Solution) -> Result<String, CliError> {
        let place = solution.best_places(&self.game)?[0];
        let score = percent(solution.values(&self.game)?[self.advised_seat()]);
        Ok(format!(
            "Try {place}: with best play you expect {score} of the point."
        ))
    }

    /// The round as a matrix game, with both mixed strategies in its margins, and then the advice.
    fn matrix(&self, solution: &Solution) -> Result<String, CliError> {
        let (seat, game) = (self.advised_seat(), &self.game);
        let other = game.position().opponent_of(seat);
        let round = RoundAnalysis::new(game, solution, seat)?;
        let (own, others) = (round.equilibrium, solution.mixed_strategy(game, other)?);
        let (name, others_name) = (self.seat_name(seat), self.seat_name(other));
        let row = |label: &str, cells: &[String]| {
            let cells: Vec<_> = cells.iter().map(|cell| format!("{cell:>8}")).collect();
            format!("  {label:<14}{}", cells.concat())
        };
        let hands = (0..HANDS).map(|balls| balls.to_string());
        let heads: Vec<_> = hands.chain(["mean".into(), "best".into()]).collect();
        let mut lines = vec![
            format!("The share of the point that {name} can expect after each pair of hands:"),
            row(&format!("{others_name} shows"), &heads),
        ];
        for (balls, probability) in own.into_iter().enumerate() {
            let payoffs = || round.sums[balls..][..HANDS].iter().map(|&(_, score)| score);
            let mean = payoffs().zip(others).map(|(score, p)| score * p).sum();
            let cells: Vec<_> = payoffs().chain([mean, probability]).map(percent).collect();
            lines.push(row(&format!("{name}: {balls}"), &cells));
        }
        lines.push(row("best", &others.map(percent)));
        lines.push(format!(
            "'best' is how often to show each hand, and 'mean' is against {others_name}'s best."
        ));
        let hands: Vec<_> = (own.into_iter().enumerate())
            .filter(|&(_, probability)| probability >= RAREST_SHOWN)
            .map(|(balls, probability)| format!("{balls} ({})", percent(probability)))
            .collect();
        lines.push(match &hands[..] {
            [hand] => format!("Best play shows {hand}."),
            _ => format!("Best play picks at random among {}.", hands.join(", ")),
        });
        Ok(lines.join("\n"))
    }

    /// A sentence for the hands of a round, and one for each piece that they move.
    fn describe_round(&self, before: &Position, hands: Hands) -> Vec<String> {
        let [owner, rival] = [before.owner(), before.rival()].map(|seat| self.seat_name(seat));
        let (first, second, sum) = (hands.owner, hands.rival, hands.sum());
        let mut sentences = vec![format!("{first} ({owner}) + {second} ({rival}) = {sum}.")];
        let (_, journeys) = before.after_round(self.game.board(), sum);
        for (order, journey) in journeys.into_iter().enumerate() {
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
            sentences.push(format!("{piece} {way}{spot}."));
        }
        sentences
    }

    fn say_last_round(&self) -> Result<(), CliError> {
        let last = self.game.rounds().next_back();
        let sentences = last.map(|(before, hands)| self.describe_round(before, hands));
        say(format_args!(
            "Hands: {}",
            sentences.unwrap_or_default().join("\n")
        ))
    }

    fn seat_name(&self, seat: Seat) -> String {
        if self.sides == Sides::One(seat) {
            "you".into()
        } else {
            format!("seat {}", seat + 1)
        }
    }

    fn piece_name(&self, seat: Seat) -> String {
        if self.sides == Sides::One(seat) {
            "Your piece".into()
        } else {
            format!("Piece {}", seat + 1)
        }
    }

    /// Plays the person's hand against the one that the engine has sealed.
    fn play_hand(&mut self, word: &str) -> Result<MoveAttempt, CliError> {
        let Some(balls) = (0..HANDS as u8).find(|balls| balls.to_string() == word) else {
            let cause = format!("A hand is 0 to 3 balls, not '{}'", echo(word));
            return Ok(MoveAttempt::Illegal(cause));
        };
        let (secret, _) = self.player.reveal_and_play(&mut self.game, None, balls)?;
        let (balls, nonce, seal) = (secret.balls(), secret.nonce(), short(secret.commitment()));
        say(format_args!("The seal opens: {seal} starts the SHA-256 of"))?;
        say(format_args!("  {balls}:{nonce}"))?;
        self.say_last_round().map(|()| MoveAttempt::Played)
    }

    /// Plays a whole round, whose hands the people have shown to each other.
    fn play_both_hands(&mut self, word: &str) -> Result<MoveAttempt, CliError> {
        // Blanks have been dropped, so `2 1` comes as `21`.
        let is_typed = |round: &Move| {
            let text = round.to_string();
            text == word || text.replace('+', "") == word
        };
        let Some(round) = self.game.legal_moves().into_iter().find(is_typed) else {
            let word = echo(word);
            let cause = format!("A round is two hands of 0 to 3 balls, as in 2+1, not '{word}'");
            return Ok(MoveAttempt::Illegal(cause));
        };
        self.game.play(round)?;
        self.say_last_round().map(|()| MoveAttempt::Played)
    }
}

fn short(commitment: Commitment) -> String {
    commitment.to_string()[..SEAL_DIGITS].to_owned()
}

impl GameUi for MorraUi {
    fn game(&self) -> any::Game {
        any::Game::Morra(self.game.clone())
    }

    fn welcome(&self) -> String {
        let (title, players) = (self.game.board().title(), self.game.players());
        let seats = match self.sides {
            Sides::One(seat) => format!("You are seat {} of {players}.", seat + 1),
            Sides::All if players == 2 => "You play both seats.".into(),
            Sides::All => format!("You play all {players} seats."),
        };
        let way = match (target::draw(&self.game), self.game.direction()) {
            (Some(_), Direction::Clockwise) => "clockwise",
            (Some(_), Direction::Anticlockwise) => "anticlockwise",
            (None, Direction::Clockwise) => "to the right along the rows of their ring",
            (None, Direction::Anticlockwise) => "to the left along the rows of their ring",
        };
        let wait = if players > 2 && self.sides != Sides::All {
            "\nSolving a board for more than two may take a minute, the first time."
        } else {
            ""
        };
        format!(
            "Morra-board on {title}.\n{seats} Pieces go {way}, and the first on the centre wins.{wait}"
        )
    }

    fn rules(&self) -> String {
        let rules = self.game.rules_text();
        match self.sides {
            Sides::One(_) => format!("{rules}\n{SEALING}\n{KEY}"),
            Sides::All => format!("{rules}\n{KEY}"),
        }
    }

    fn diagram(&self) -> Vec<String> {
        target::draw(&self.game).unwrap_or_else(|| self.game.diagram())
    }

    fn history(&self) -> Vec<String> {
        let places = self.game.moves().filter_map(|played| match played {
            Move::Start(place) => Some(place),
            _ => None,
        });
        let seats = self.game.start_position().pieces().len()..;
        let starts = (seats.zip(places))
            .map(|(seat, place)| format!("     {} starts on {place}.", self.piece_name(seat)));
        let rounds = self.game.rounds().map(|(before, hands)| {
            let sentences = self.describe_round(before, hands);
            let number = u64::from(before.rounds()) + 1;
            let pushes = sentences[2..].iter().map(|push| format!("     {push}"));
            let first = format!("{number:>3}. {}", sentences[..2].join(" "));
            [first].into_iter().chain(pushes).collect::<Vec<_>>()
        });
        starts.chain(rounds.flatten()).collect()
    }

    fn engine_name(&self) -> String {
        "Moriarty".into()
    }

    fn set_level(&mut self, _: Skill) -> String {
        "Morra-board has no levels.".into()
    }

    /// People who play each other need no solution until they ask for a hint.
    fn prepare(&mut self) -> Result<(), CliError> {
        if self.sides == Sides::All {
            return Ok(());
        }
        self.solution().map(drop)
    }

    fn new_game(&mut self) {
        for _ in 0..self.game.length() {
            self.game.undo();
        }
        self.player.new_game();
    }

    fn undo(&mut self) {
        let rounds_begun = self.game.rounds_begun();
        self.game.undo();
        self.player.take_back(&self.game, rounds_begun);
    }

    /// It needs no time to think.
    fn play_engine(&mut self, _: Option<GameClock>) -> Result<(), CliError> {
        let [owner, rival] = self.game.round_seats();
        if self.game.is_placing() {
            let place = self.choose(None)?;
            self.game.play(place.clone())?;
            return say(format_args!("Seat {} starts on {place}.", owner + 1));
        }
        self.commit(owner)?;
        self.commit(rival)?;
        let balls = self.player.reveal(Some(rival))?.balls();
        (self.player).reveal_and_play(&mut self.game, Some(owner), balls)?;
        self.say_last_round()
    }

    fn begin_turn(&mut self) -> Result<String, CliError> {
        let (position, [owner, _]) = (self.game.position().clone(), self.game.round_seats());
        if position.is_placing() {
            return Ok(match self.sides {
                Sides::One(_) => "Start in the outer ring, as in a1> ".into(),
                Sides::All => format!("Seat {}: Start in the outer ring, as in a1> ", owner + 1),
            });
        }
        let landing = |sum| {
            let (after, _) = position.after_round(self.game.board(), sum);
            format!("{sum}→{}", after.pieces()[owner])
        };
        let landings: Vec<_> = (0..=2 * (HANDS as u8 - 1)).map(landing).collect();
        let (piece, landings) = (self.piece_name(owner), landings.join("  "));
        say(format_args!("{piece} moves by the sum: {landings}"))?;

        let round = u64::from(position.rounds()) + 1;
        let Sides::One(person) = self.sides else {
            let [owner, rival] = self.game.round_seats().map(|seat| seat + 1);
            return Ok(format!(
                "{round}. The hands of seats {owner} and {rival}, as in 2+1> "
            ));
        };
        let opponent = position.opponent_of(person);
        let seal = short(self.commit(opponent)?);
        say(format_args!("Seat {} seals {seal}", opponent + 1))?;
        Ok(format!("{round}. Show 0, 1, 2 or 3 balls> "))
    }

    fn play_person(&mut self, word: &str) -> Result<MoveAttempt, CliError> {
        if self.game.is_placing() {
            let played = (self.game.parse_move(word)).and_then(|place| self.game.play(place));
            return Ok(played.map_or_else(MoveAttempt::illegal, |()| MoveAttempt::Played));
        }
        match self.sides {
            Sides::One(_) => self.play_hand(word),
            Sides::All => self.play_both_hands(word),
        }
    }

    fn legal_words(&self) -> Vec<String> {
        if self.game.is_placing() || self.sides == Sides::All {
            let moves = self.game.legal_moves();
            moves.iter().map(Move::to_string).collect()
        } else {
            (0..HANDS).map(|balls| balls.to_string()).collect()
        }
    }

    fn hint(&mut self) -> Result<String, CliError> {
        let solution = match self.solution() {
            Err(CliError::Failed(cause)) => return Ok(format!("There is no hint: {cause}.")),
            solution => solution?,
        };
        let advice = if self.game.is_placing() {
            self.best_place(&solution)?
        } else {
            self.matrix(&solution)?
        };
        if solution.is_certified() {
            return Ok(advice);
        }
        let gap = rounded_up(solution.gap());
        Ok(format!(
            "{advice} This is not exact: a best reply may gain {gap}."
        ))
    }

    fn objection_to_a_draw(&mut self) -> Result<Option<&'static str>, CliError> {
        let scores = self.solution()?.values(&self.game)?;
        let share = 1.0 / scores.len() as f64;
        let is_ahead = |seat: Seat| !self.sides.has(seat) && scores[seat] > share + CLEAR_LEAD;
        Ok((0..scores.len()).any(is_ahead).then_some("it is ahead"))
    }

    fn end_reason(&self) -> Option<String> {
        let reason = match self.game.outcome()? {
            Outcome::Win(_) => "that piece is on the centre",
            Outcome::Draw => "the rounds have run out",
        };
        Some(reason.into())
    }
}
