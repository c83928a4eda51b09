//! An analysis in its three forms: a summary for people, annotated PGN, and JSON.
//!
//! Seats count from 1 in all of them.

use std::fmt::{self, Display, Formatter};

use serde_json::{Value, json};

use super::judge::Verdict;
use super::variation::{Variation, numbered, without_negative_zero};
use super::{Analysis, Findings};
use crate::morra::{Decision, Review, rounded_up};
use crate::morris::{Color, Position, Score};
use crate::record::{Annotation, Record};
use crate::text::printable;

const ANNOTATOR_TAG: &str = "Annotator";
/// PGN's numeric annotation glyphs for `?` and `??`.
const MISTAKE_GLYPH: u8 = 2;
const BLUNDER_GLYPH: u8 = 4;

/// An annotation, with the number of moves that come before it.
type PlacedAnnotation = (usize, Annotation);

impl Analysis {
    /// The record with the findings added. Annotating the result again adds nothing twice.
    pub fn annotated(self) -> Record {
        let mut record = self.record;
        let mut added: Vec<_> = match &self.findings {
            Findings::Morris(verdicts) => mistakes(verdicts).flat_map(annotate_mistake).collect(),
            Findings::Morra(review) => review.decisions.iter().map(annotate_decision).collect(),
        };
        let values = self.values.iter();
        added.extend(values.map(|values| (0, Annotation::Comment(values.comment()))));
        added.retain(|annotation| !has_annotation(&record, annotation));
        record.annotations.extend(added);
        // A glyph belongs right after its move, before any comment.
        let is_glyph = |annotation: &Annotation| matches!(annotation, Annotation::Glyph(_));
        (record.annotations).sort_by_key(|(moves, annotation)| (*moves, !is_glyph(annotation)));
        if record.tag(ANNOTATOR_TAG).is_none() {
            record.tags.push((ANNOTATOR_TAG.into(), "Moriarty".into()));
        }
        record
    }

    pub fn json(&self) -> Value {
        let Self { record, .. } = self;
        let players: Vec<_> = (0..record.game.seats())
            .map(|seat| record.player(seat))
            .collect();
        let mut game = json!({
            "game": self.number,
            "variant": record.game.variant().to_string(),
            "start": record.game.start_fen(),
            "players": players,
            "result": record.result().ok().flatten().map(|result| result.to_string()),
        });
        match &self.findings {
            Findings::Morris(verdicts) => {
                game["moves"] = verdicts.iter().map(verdict_json).collect();
            }
            Findings::Morra(review) => {
                game["choices"] = review.decisions.iter().map(decision_json).collect();
                game["gap"] = review.gap.into();
            }
        }
        if let Some(values) = &self.values {
            values.add_to_json(&mut game);
        }
        game
    }

    /// A name for each seat.
    pub(super) fn player_names(&self) -> Vec<String> {
        let name = |seat| {
            let known = self.record.player(seat).map(printable);
            known.map_or_else(|| self.record.game.seat_name(seat), Into::into)
        };
        (0..self.record.game.seats()).map(name).collect()
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let game = &self.record.game;
        if let Some(values) = &self.values {
            return write!(f, "Game {}: {}\n{values}", self.number, game.fen());
        }
        let names = self.player_names();
        write!(f, "Game {}: {}, ", self.number, names.join(" - "))?;
        write!(f, "{}", game.variant())?;
        if let Ok(Some(result)) = self.record.result() {
            write!(f, ", {result}")?;
        }
        writeln!(f)?;
        match &self.findings {
            Findings::Morris(verdicts) => write_verdicts(f, verdicts),
            Findings::Morra(review) => write_review(f, review, game.seats()),
        }
    }
}

/// A probability or an expected score, for people.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", without_negative_zero(100.0 * share))
}

fn mistakes(verdicts: &[Verdict]) -> impl Iterator<Item = &Verdict> {
    verdicts.iter().filter(|verdict| verdict.is_mistake())
}

/// The word for what a verdict rests on.
pub(super) fn basis(is_exact: bool) -> &'static str {
    if is_exact { "exact" } else { "search" }
}

/// What is said after a mistake's move, as in "draws, where b2 wins (exact)".
fn comparison(verdict: &Verdict) -> String {
    let better = verdict.position.format_move(verdict.best.moves[0]);
    let [played, best] = [&verdict.played, &verdict.best].map(|line| line.describe(verdict.draws));
    format!(
        "{played}, where {better} {best} ({})",
        basis(verdict.is_exact)
    )
}

fn write_verdicts(f: &mut Formatter<'_>, verdicts: &[Verdict]) -> fmt::Result {
    for mistake in mistakes(verdicts) {
        let (start, played) = (&mistake.position, &mistake.played.moves);
        let mark = if mistake.is_blunder() { "??" } else { "?" };
        let heading = numbered(start, &played[..1]);
        writeln!(f, "  {heading}{mark} {}", comparison(mistake))?;
        writeln!(f, "      position: {start}")?;
        writeln!(f, "      played: {}", numbered(start, played))?;
        writeln!(f, "      better: {}", numbered(start, &mistake.best.moves))?;
    }
    let [white, black] = [Color::White, Color::Black].map(|color| {
        let own = mistakes(verdicts).filter(|mistake| mistake.position.turn() == color);
        own.count()
    });
    let exact = verdicts.iter().filter(|verdict| verdict.is_exact).count();
    writeln!(
        f,
        "  Moves that changed the result: White {white}, Black {black}. \
         Judged exactly: {exact}; by search: {}.",
        verdicts.len() - exact
    )
}

fn write_review(f: &mut Formatter<'_>, review: &Review, seats: usize) -> fmt::Result {
    writeln!(
        f,
        "  round  seat  choice  expected    cost  better  position"
    )?;
    for decision in &review.decisions {
        let row = format!(
            "  {:>5}  {:>4}  {:>6}  {:>8}  {:>6}  {:>6}  {}",
            (decision.round).map_or("start".into(), |round| round.to_string()),
            decision.seat + 1,
            decision.choice,
            percent(decision.expected),
            percent(decision.cost),
            (decision.better).map_or(String::new(), |better| better.to_string()),
            (decision.better).map_or(String::new(), |_| decision.position.to_string()),
        );
        writeln!(f, "{}", row.trim_end())?;
    }
    for seat in 0..seats {
        let own = review.decisions.iter().filter(|made| made.seat == seat);
        let total = percent(own.fold(0.0, |total, made| total + made.cost));
        writeln!(f, "  Seat {} gave up {total} of a point in all.", seat + 1)?;
    }
    writeln!(
        f,
        "  Costs are against strategies that no reply beats by more than {}.",
        rounded_up(review.gap)
    )
}

fn annotate_mistake(mistake: &Verdict) -> [PlacedAnnotation; 3] {
    let glyph = if mistake.is_blunder() {
        BLUNDER_GLYPH
    } else {
        MISTAKE_GLYPH
    };
    let [played, best] =
        [&mistake.played, &mistake.best].map(|line| numbered(&mistake.position, &line.moves));
    [
        Annotation::Glyph(glyph),
        Annotation::Comment(format!("This {}: {played}", comparison(mistake))),
        Annotation::Variation(format!("({best})")),
    ]
    .map(|annotation| (mistake.index + 1, annotation))
}

fn annotate_decision(decision: &Decision) -> PlacedAnnotation {
    let (seat, choice, cost) = (decision.seat + 1, decision.choice, percent(decision.cost));
    let advice = (decision.better).map_or(String::new(), |better| format!("; {better} is better"));
    let comment = format!("Seat {seat}'s {choice} costs {cost}{advice}");
    (decision.moves, Annotation::Comment(comment))
}

fn has_annotation(record: &Record, (moves, annotation): &PlacedAnnotation) -> bool {
    let first = record
        .annotations
        .partition_point(|(after, _)| after < moves);
    record.annotations[first..]
        .iter()
        .take_while(|(after, _)| after == moves)
        .any(|(_, existing)| existing == annotation)
}

fn verdict_json(verdict: &Verdict) -> Value {
    let position = &verdict.position;
    json!({
        "number": position.move_number(),
        "seat": position.turn() as usize + 1,
        "fen": position.to_string(),
        "move": position.format_move(verdict.played.moves[0]),
        "mistake": verdict.is_mistake(),
        "basis": basis(verdict.is_exact),
        "played": variation_json(position, &verdict.played),
        "best": variation_json(position, &verdict.best),
    })
}

pub(super) fn variation_json(start: &Position, variation: &Variation) -> Value {
    let moves = variation.moves.iter();
    let moves: Vec<_> = moves.map(|&played| start.format_move(played)).collect();
    let result = variation.result().game_result_name();
    let mut object = json!({ "line": moves, "result": result });
    match (variation.value, variation.score) {
        (Some(value), _) => object["value"] = value.to_string().into(),
        (None, Score::Centipawns(score)) => object["cp"] = score.into(),
        (None, Score::Mate { plies }) => object["mate_plies"] = plies.into(),
    }
    object
}

fn decision_json(decision: &Decision) -> Value {
    json!({
        "round": decision.round,
        "seat": decision.seat + 1,
        "fen": decision.position.to_string(),
        "choice": decision.choice,
        "expected": decision.expected,
        "cost": decision.cost,
        "better": decision.better,
    })
}
