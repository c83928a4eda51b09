//! An analysis as text for people.

use std::fmt::{self, Display, Formatter};

use super::turn::Turn;
use super::{Analysis, Findings, percent};
use crate::morra::{Review, rounded_up};
use crate::morris::Color;
use crate::text::printable;

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let game = &self.record.game;
        let names: Vec<_> = (0..game.seats()).map(|seat| self.name(seat)).collect();
        write!(f, "Game {}: {}, ", self.number, names.join(" - "))?;
        write!(f, "{}", game.variant())?;
        if let Ok(Some(result)) = self.record.result() {
            write!(f, ", {result}")?;
        }
        writeln!(f)?;
        match &self.findings {
            Findings::Morris(turns) => write_turns(f, turns),
            Findings::Morra(review) => write_review(f, review, game.seats()),
        }
    }
}

impl Analysis {
    fn name(&self, seat: usize) -> String {
        let known = self.record.player(seat).map(printable);
        known.map_or_else(|| self.record.game.seat_name(seat), Into::into)
    }
}

fn write_turns(f: &mut Formatter<'_>, turns: &[Turn]) -> fmt::Result {
    let mistakes = || turns.iter().filter(|turn| turn.is_mistake());
    for turn in mistakes() {
        let Turn { played, best, .. } = turn;
        let mark = if turn.is_blunder() { "??" } else { "?" };
        let heading = turn.numbered(&played.moves[..1]);
        writeln!(f, "  {heading}{mark} {}", turn.verdict())?;
        writeln!(f, "      played: {}", turn.numbered(&played.moves))?;
        writeln!(f, "      better: {}", turn.numbered(&best.moves))?;
    }
    let [white, black] = [Color::White, Color::Black]
        .map(|color| mistakes().filter(|turn| turn.mover == color).count());
    let exact = turns.iter().filter(|turn| turn.is_exact()).count();
    writeln!(
        f,
        "  Moves that changed the result: White {white}, Black {black}. \
         Judged exactly: {exact}; by search: {}.",
        turns.len() - exact
    )
}

fn write_review(f: &mut Formatter<'_>, review: &Review, seats: usize) -> fmt::Result {
    writeln!(f, "  round  seat  choice  expected    cost  better")?;
    for decision in &review.decisions {
        let row = format!(
            "  {:>5}  {:>4}  {:>6}  {:>8}  {:>6}  {:>6}",
            decision
                .round
                .map_or("start".into(), |round| round.to_string()),
            decision.seat + 1,
            decision.choice,
            percent(decision.expected),
            percent(decision.cost),
            decision.better.as_deref().unwrap_or_default(),
        );
        writeln!(f, "{}", row.trim_end())?;
    }
    for seat in 0..seats {
        let own = review.decisions.iter().filter(|made| made.seat == seat);
        let total = own.fold(0.0, |total, made| total + made.cost);
        writeln!(
            f,
            "  Seat {} gave up {} of a point in all.",
            seat + 1,
            percent(total)
        )?;
    }
    writeln!(
        f,
        "  Costs are against strategies that no reply beats by more than {}.",
        rounded_up(review.gap)
    )
}
