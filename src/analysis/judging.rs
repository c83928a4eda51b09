//! Comparing each turn of a Morris game with the best one.

use super::line::{Line, Outlook, Worth};
use super::turn::Turn;
use crate::any::Game;
use crate::engine::{BlockingEngine, Error, Go, Info, Setting};
use crate::morris::{self, Reason};

/// The most plies of a line that is shown.
const LONGEST_LINE: usize = 12;

/// Goes from the last turn back, so that each search knows what came of the next.
pub fn judge(
    engine: &mut BlockingEngine,
    game: &morris::Game,
    nodes: u64,
) -> Result<Vec<Turn>, Error> {
    engine.set_game(Game::Morris(without_ignored_draws(game)));
    // Neither the book nor chance may decide which move is called best.
    for setting in [
        Setting::OwnBook(false),
        Setting::Seed(1),
        Setting::Traps(false),
    ] {
        engine.set(setting)?;
    }
    let mut turns = Vec::new();
    for (index, &(ref before, played)) in game.history().iter().enumerate().rev() {
        engine.undo(1)?;
        if before.after(played).owes_capture() {
            continue;
        }
        let (played, best) = compare(engine, before.format_move(played), nodes)?;
        let mut turn = Turn {
            index,
            number: before.move_number(),
            mover: before.turn(),
            played,
            best,
        };
        if turn.is_mistake() {
            lengthen(engine, &mut turn.played)?;
            lengthen(engine, &mut turn.best)?;
        }
        turns.push(turn);
    }
    turns.reverse();
    Ok(turns)
}

/// The game, less any rule of drawing by count that its players went on past.
fn without_ignored_draws(game: &morris::Game) -> morris::Game {
    let mut replay = morris::Game::from_position(game.start().clone(), game.draw_rules());
    for &(_, played) in game.history() {
        // Both may have run out at once.
        while let Some(outcome) = replay.outcome() {
            let mut rules = replay.draw_rules();
            match outcome.reason {
                Reason::Repetition => rules.repetitions = 0,
                Reason::PlyLimit => rules.plies = 0,
                _ => break,
            }
            replay.set_draw_rules(rules);
        }
        replay.play_unchecked(played);
    }
    replay
}

/// The lines after the move that was played and after the best one, searched equally deep.
fn compare(engine: &mut BlockingEngine, played: String, nodes: u64) -> Result<(Line, Line), Error> {
    let go = Go {
        nodes: Some(nodes),
        ..Go::default()
    };
    let best = search(engine, &go)?;
    if best.pv.first() == Some(&played) {
        return Ok((line_of(&best), line_of(&best)));
    }
    let go = Go {
        depth: Some(best.depth),
        search_moves: played,
        ..go
    };
    let played = search(engine, &go)?;
    let is_as_good = Worth::of(&played).centipawns() >= Worth::of(&best).centipawns();
    Ok((
        line_of(&played),
        line_of(if is_as_good { &played } else { &best }),
    ))
}

/// The tables' line ends at the next placement or capture, which shows little. This follows a
/// decided one until the winner takes a man.
fn lengthen(engine: &mut BlockingEngine, line: &mut Line) -> Result<(), Error> {
    let winners_first_ply = match (line.worth, line.worth.outlook()) {
        (Worth::Known(_), Outlook::Win) => 0,
        (Worth::Known(_), Outlook::Loss) => 1,
        _ => return Ok(()),
    };
    let shows_why = |moves: &[String]| {
        let mut winners = moves.iter().skip(winners_first_ply).step_by(2);
        moves.len() >= LONGEST_LINE || winners.any(|played| played.contains('x'))
    };
    let go = Go {
        depth: Some(1),
        ..Go::default()
    };
    // All placements are equally far from the next, so it takes a search to find stubborn ones.
    engine.set(Setting::Traps(true))?;
    let mut step = std::mem::take(&mut line.moves);
    loop {
        if let Some(placement) = step.iter().position(|played| !played.contains('-')) {
            step.truncate(placement + 1);
        }
        engine.play(&step.join(" "))?;
        line.moves.extend(step);
        if shows_why(&line.moves) || engine.game()?.outcome().is_some() {
            break;
        }
        step = search(engine, &go)?.pv;
    }
    engine.undo(line.moves.len())?;
    line.moves.truncate(LONGEST_LINE);
    engine.set(Setting::Traps(false))
}

fn search(engine: &mut BlockingEngine, go: &Go) -> Result<Info, Error> {
    engine.think(go)?.info.ok_or(Error::GameOver)
}

fn line_of(info: &Info) -> Line {
    Line {
        moves: info.pv.iter().take(LONGEST_LINE).cloned().collect(),
        worth: Worth::of(info),
    }
}
