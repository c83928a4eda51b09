//! Records in PGN's export format.

use std::fmt::{self, Display, Formatter, Write};

use super::contents::{Annotation, Record};
use super::numbering::{self, MoveNumber};
use super::rule_tags;
use super::spelling::{is_blank, push_comment};
use super::tags::{DATE, EVENT, RESULT, ROUND, SEAT_TAGS, SITE};
use crate::text::printable;

const LINE_WIDTH: usize = 79;
/// The most that PGN allows in a tag. A longer title becomes a comment.
const LONGEST_EVENT: usize = 255;

/// The tags that PGN requires, in its order, with what stands for "unknown".
const ROSTER: [(&str, &str); 7] = [
    (EVENT, "?"),
    (SITE, "?"),
    (DATE, "????.??.??"),
    (ROUND, "?"),
    (SEAT_TAGS[0], "?"),
    (SEAT_TAGS[1], "?"),
    (RESULT, "*"),
];

/// The whole game, ending in a blank line.
impl Display for Record {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let result = self.stated_result();
        let result = result.map_or_else(|| "*".into(), |score| score.to_string());
        f.write_str(&self.tag_section(&result))?;
        let mut movetext = Movetext::with_room_for(self.game.length() + self.notes.len());
        if !self.title.is_empty() && !self.is_title_the_event() {
            movetext.put_note(&Annotation::Comment(self.title.clone()))?;
        }
        self.put_moves(&mut movetext)?;
        movetext.put(&result);
        writeln!(f, "{}\n", movetext.lines)
    }
}

impl Record {
    fn is_title_the_event(&self) -> bool {
        self.tag(EVENT).is_none() && (1..=LONGEST_EVENT).contains(&self.title.chars().count())
    }

    /// The roster, the other tags in byte order, and a blank line.
    fn tag_section(&self, result: &str) -> String {
        let roster = ROSTER.map(|(name, unknown)| match name {
            EVENT if self.is_title_the_event() => (name, self.title.as_str()),
            RESULT => (name, result),
            _ => (name, self.tag(name).unwrap_or(unknown)),
        });
        let is_replaced = |name: &str| {
            let is_named = |(known, _): &(&str, _)| known.eq_ignore_ascii_case(name);
            ROSTER.iter().any(is_named) || rule_tags::is_setup_tag(name)
        };
        let setup = rule_tags::tags_of(&self.game);
        let mut others: Vec<_> = (self.tags.iter())
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(name, _)| !is_replaced(name))
            .chain(setup.iter().map(|(name, value)| (&**name, value.as_str())))
            .collect();
        others.sort_unstable();

        let mut section = String::with_capacity(512);
        for (name, value) in roster.into_iter().chain(others) {
            push_tag(&mut section, name, value);
        }
        section + "\n"
    }

    fn put_moves(&self, movetext: &mut Movetext) -> fmt::Result {
        let mut notes = self.notes.iter().peekable();
        let labels = numbering::labels(&self.game);
        for (index, (label, played)) in labels.into_iter().zip(self.game.tokens()).enumerate() {
            let mut follows_a_move = index > 0;
            while let Some((_, note)) = notes.next_if(|(after, _)| *after <= index) {
                movetext.put_note(note)?;
                follows_a_move = false;
            }
            match label {
                MoveNumber::First(number) => movetext.put_number(number, ".")?,
                MoveNumber::Second(number) if !follows_a_move => {
                    movetext.put_number(number, "...")?
                }
                MoveNumber::Second(_) | MoveNumber::None => {}
            }
            movetext.put(&played);
        }
        notes.try_for_each(|(_, note)| movetext.put_note(note))
    }
}

fn push_tag(section: &mut String, name: &str, value: &str) {
    let mut value = printable(value);
    if value.bytes().any(|byte| matches!(byte, b'\\' | b'"')) {
        value = value.replace('\\', "\\\\").replace('"', "\\\"").into();
    }
    section.extend(["[", name, " \"", &value, "\"]\n"]);
}

/// Lines that are each filled with as many tokens as fit.
struct Movetext {
    lines: String,
    line_start: usize,
    /// Where a token is put together, so that none needs memory of its own.
    token: String,
}

impl Movetext {
    fn with_room_for(tokens: usize) -> Self {
        Self {
            lines: String::with_capacity(16 * tokens),
            line_start: 0,
            token: String::new(),
        }
    }

    fn put(&mut self, token: &str) {
        let column = self.lines.len() - self.line_start;
        if column > 0 && column + 1 + token.len() > LINE_WIDTH {
            self.lines.push('\n');
            self.line_start = self.lines.len();
        } else if column > 0 {
            self.lines.push(' ');
        }
        self.lines.push_str(token);
    }

    fn put_number(&mut self, number: u32, dots: &str) -> fmt::Result {
        self.put_composed(|token| {
            write!(token, "{number}")?;
            token.write_str(dots)
        })
    }

    fn put_note(&mut self, note: &Annotation) -> fmt::Result {
        self.put_composed(|token| match note {
            Annotation::Comment(comment) => {
                push_comment(token, comment);
                Ok(())
            }
            Annotation::Glyph(glyph) => write!(token, "${glyph}"),
            Annotation::Variation(variation) => token.write_str(&printable(variation)),
        })
    }

    /// What is too long for any line is broken between its words.
    fn put_composed(&mut self, compose: impl FnOnce(&mut String) -> fmt::Result) -> fmt::Result {
        let mut text = std::mem::take(&mut self.token);
        text.clear();
        compose(&mut text)?;
        let mut start = 0;
        if text.len() > LINE_WIDTH {
            for space in breaks(&text) {
                self.put(&text[start..space]);
                start = space + 1;
            }
        }
        self.put(&text[start..]);
        self.token = text;
        Ok(())
    }
}

/// The spaces that a line may end at and still read the same. A reader trims each line,
/// and may take one for a tag or skip it on account of its first character.
fn breaks(text: &str) -> impl Iterator<Item = usize> {
    let may_not_start_a_line = |c| is_blank(c) || matches!(c, '[' | '%' | '#' | '`');
    let spaces = text.match_indices(' ').map(|(space, _)| space);
    spaces.filter(move |&space| {
        !text[..space].ends_with(is_blank) && !text[space + 1..].starts_with(may_not_start_a_line)
    })
}
