//! Morra-board at the terminal. The engine's seal is shown before the person chooses, and opened after.

use super::console::say;
use super::sitting::{Attempt, Manners, Sitting};
use crate::analysis::percent;
use crate::any::{Game, Seat};
use crate::cli::problem::Problem;
use crate::engine::{Error, Go, Revealed, Value};
use crate::morra::{self, Direction, HANDS, Journey, Note, rounded_up};
use crate::morris::Skill;
use crate::text::echo;

/// A rarer hand would be shown as 0.0%.
const RAREST_SHOWN: f64 = 0.0005;

pub struct Morra;

impl Manners for Morra {
    fn welcome(&self, sitting: &Sitting) -> Result<String, Problem> {
        let game = game(sitting)?;
        let way = match game.direction() {
            Direction::Clockwise => "right",
            Direction::Anticlockwise => "left",
        };
        let wait = if game.players() > 2 {
            "\nSolving a board for more than two may take a minute, the first time."
        } else {
            ""
        };
        Ok(format!(
            "Morra-board on {}.\nYou are seat {} of {}. Each row is a ring, and pieces go round to the {way}.{wait}",
            game.board().title(),
            sitting.seat + 1,
            game.players(),
        ))
    }

    fn engine_name(&self, _: &Sitting) -> String {
        "Moriarty".into()
    }

    fn set_level(&self, _: &mut Sitting, _: Skill) -> String {
        "Morra-board has no levels.".into()
    }

    fn needs_person(&self, sitting: &Sitting) -> Result<bool, Problem> {
        let game = game(sitting)?;
        Ok(if game.is_placing() {
            game.turn() == sitting.seat
        } else {
            game.round_seats().contains(&sitting.seat)
        })
    }

    fn play_engine(&self, sitting: &mut Sitting) -> Result<(), Problem> {
        let [owner, rival] = game(sitting)?.round_seats();
        if game(sitting)?.is_placing() {
            let place = sitting.engine.think(&Go::default())?.token;
            sitting.engine.play(&place)?;
            return say(format_args!("Seat {} starts on {place}.", owner + 1));
        }
        seal(sitting, owner)?;
        seal(sitting, rival)?;
        let balls = sitting.engine.reveal(Some(rival), None)?.secret.balls;
        let revealed = sitting.engine.reveal(Some(owner), Some(balls))?;
        narrate(sitting, [owner, rival], &revealed)
    }

    fn begin_turn(&self, sitting: &mut Sitting) -> Result<String, Problem> {
        let game = game(sitting)?;
        if game.is_placing() {
            return Ok("Start in the outer ring, as in a1> ".into());
        }
        let (round, [owner, rival]) = (game.rounds_played() + 1, game.round_seats());
        let sums = sitting.engine.lesson(sitting.seat)?.sums;
        let ends = sums.iter().enumerate();
        let ends = ends.map(|(sum, (pieces, _))| format!("{sum}→{}", pieces[owner]));
        let (piece, ends) = (piece(sitting, owner), ends.collect::<Vec<_>>().join("  "));
        say(format_args!("{piece} moves by the sum: {ends}"))?;
        let opponent = if owner == sitting.seat { rival } else { owner };
        let hash = seal(sitting, opponent)?;
        say(format_args!("Seat {} seals {hash}", opponent + 1))?;
        Ok(format!("{round}. Show 0, 1, 2 or 3 balls> "))
    }

    fn play_person(&self, sitting: &mut Sitting, word: &str) -> Result<Attempt, Problem> {
        if game(sitting)?.is_placing() {
            return Ok(sitting.attempt(word));
        }
        let Some(balls) = (0..HANDS as u8).find(|balls| balls.to_string() == word) else {
            let cause = format!("A hand is 0 to 3 balls, not '{}'", echo(word));
            return Ok(Attempt::Refused(cause));
        };
        let seats = game(sitting)?.round_seats();
        let revealed = sitting.engine.reveal(None, Some(balls))?;
        let morra::Secret { balls, nonce } = &revealed.secret;
        say(format_args!(
            "The seal opens: it is the SHA-256 of {balls}:{nonce}"
        ))?;
        narrate(sitting, seats, &revealed)?;
        Ok(Attempt::Played)
    }

    fn legal_words(&self, sitting: &Sitting) -> Result<Vec<String>, Problem> {
        let game = game(sitting)?;
        Ok(if game.is_placing() {
            game.legal_tokens()
        } else {
            (0..HANDS).map(|balls| balls.to_string()).collect()
        })
    }

    fn hint(&self, sitting: &mut Sitting) -> Result<String, Problem> {
        let advice = if game(sitting)?.is_placing() {
            best_start(sitting)?
        } else {
            best_mix(sitting)?
        };
        let gap = sitting
            .engine
            .take_notes()
            .into_iter()
            .find_map(|note| match note {
                Note::Uncertified { gap } => Some(rounded_up(gap)),
                Note::Lesson(_) => None,
            });
        Ok(match gap {
            Some(gap) => format!("{advice} This is not exact: a best reply may gain {gap}."),
            None => advice,
        })
    }
}

fn game(sitting: &Sitting) -> Result<&morra::Game, Error> {
    match sitting.game()? {
        Game::Morra(game) => Ok(game),
        Game::Morris(_) => Err(Error::MorraOnly("play")),
    }
}

/// Has the engine pick a hand for `seat`, and gives its hash.
fn seal(sitting: &mut Sitting, seat: Seat) -> Result<String, Error> {
    let go = Go {
        seat: Some(seat),
        ..Go::default()
    };
    Ok(sitting.engine.think(&go)?.token.replace("seal:", ""))
}

fn best_start(sitting: &mut Sitting) -> Result<String, Problem> {
    let mut best = (f64::NEG_INFINITY, String::new());
    for place in sitting.game()?.legal_tokens() {
        sitting.engine.play(&place)?;
        let value = sitting.engine.value();
        sitting.engine.undo(1)?;
        if let Value::Morra(scores) = value?
            && scores[sitting.seat] > best.0
        {
            best = (scores[sitting.seat], place);
        }
    }
    let (score, place) = (percent(best.0), best.1);
    Ok(format!(
        "Try {place}: with best play you expect {score} of the point."
    ))
}

fn best_mix(sitting: &mut Sitting) -> Result<String, Problem> {
    let mix = sitting.engine.strategy(sitting.seat)?;
    let shown = mix
        .iter()
        .enumerate()
        .filter(|&(_, &share)| share >= RAREST_SHOWN);
    let shares = shown.map(|(balls, &share)| format!("{balls} ({})", percent(share)));
    let shares = shares.collect::<Vec<_>>().join(", ");
    Ok(format!("Best play picks at random among {shares}."))
}

/// Tells of the round just played by two seats, the owner first.
fn narrate(sitting: &Sitting, seats: [Seat; 2], revealed: &Revealed) -> Result<(), Problem> {
    if let Some(hands) = revealed.round {
        let [owner, rival] = seats.map(|seat| match seat {
            _ if seat == sitting.seat => "you".into(),
            _ => format!("seat {}", seat + 1),
        });
        let (first, second) = (hands.owner, hands.rival);
        let sum = first + second;
        say(format_args!(
            "Hands: {first} ({owner}) + {second} ({rival}) = {sum}."
        ))?;
    }
    for (order, journey) in game(sitting)?.last_journeys().into_iter().enumerate() {
        let Journey {
            from, landing, to, ..
        } = journey;
        let way = match order {
            0 if from == landing => format!("lands on {landing} again"),
            0 => format!("goes from {from} to {landing}"),
            _ => format!("is pushed from {from} to {landing}"),
        };
        let spot = (to != landing).then(|| format!(", whose spot leads to {to}"));
        let (piece, spot) = (piece(sitting, journey.seat), spot.unwrap_or_default());
        say(format_args!("{piece} {way}{spot}."))?;
    }
    Ok(())
}

fn piece(sitting: &Sitting, seat: Seat) -> String {
    if seat == sitting.seat {
        "Your piece".into()
    } else {
        format!("Piece {}", seat + 1)
    }
}
