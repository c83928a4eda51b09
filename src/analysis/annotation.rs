//! An analysis as notes in the game's record.

use super::turn::Turn;
use super::{Analysis, Findings, percent};
use crate::morra::Decision;
use crate::record::{Note, Record};

const ANNOTATOR: &str = "Annotator";
/// PGN's glyphs for `?` and `??`.
const MISTAKE: u8 = 2;
const BLUNDER: u8 = 4;

impl Analysis {
    /// The record with all that it held, and the findings. Annotating it again adds nothing twice.
    pub fn annotated(self) -> Record {
        let mut record = self.record;
        let mut added: Vec<_> = match &self.findings {
            Findings::Morris(turns) => {
                let mistakes = turns.iter().filter(|turn| turn.is_mistake());
                mistakes.flat_map(notes_on).collect()
            }
            Findings::Morra(review) => review.decisions.iter().map(note_on).collect(),
        };
        added.retain(|note| !holds(&record, note));
        record.notes.extend(added);
        // A mark belongs right after its move.
        let order = |(moves, note): &(usize, Note)| (*moves, !matches!(note, Note::Glyph(_)));
        record.notes.sort_by_key(order);
        if record.tag(ANNOTATOR).is_none() {
            record.tags.push((ANNOTATOR.into(), "Moriarty".into()));
        }
        record
    }
}

fn notes_on(turn: &Turn) -> [(usize, Note); 3] {
    let (verdict, sequel) = (turn.verdict(), turn.numbered(&turn.played.moves));
    [
        Note::Glyph(if turn.is_blunder() { BLUNDER } else { MISTAKE }),
        Note::Comment(format!("This {verdict}: {sequel}")),
        Note::Variation(format!("({})", turn.numbered(&turn.best.moves))),
    ]
    .map(|note| (turn.index + 1, note))
}

fn note_on(decision: &Decision) -> (usize, Note) {
    let (seat, choice, cost) = (decision.seat + 1, &decision.choice, percent(decision.cost));
    let advice = decision.better.as_ref();
    let advice = advice.map_or(String::new(), |better| format!("; {better} is better"));
    let comment = format!("Seat {seat}'s {choice} costs {cost}{advice}");
    (decision.moves, Note::Comment(comment))
}

fn holds(record: &Record, (moves, note): &(usize, Note)) -> bool {
    let first = record.notes.partition_point(|(after, _)| after < moves);
    let mut there = record.notes[first..]
        .iter()
        .take_while(|(after, _)| after == moves);
    there.any(|(_, held)| held == note)
}
