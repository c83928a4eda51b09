//! Records in PGN's export format.

use std::fmt::{self, Display, Formatter, Write};

use super::contents::{Annotation, DATE, EVENT, RESULT, ROUND, Record, SEAT_TAGS, SITE};
use super::numbering::{self, MoveNumber};
use super::rule_tags::{self, RuleTag};
use super::spelling::{is_blank, push_comment};
use crate::any::Move;
use crate::morris;
use crate::text::printable;

const LINE_WIDTH: usize = 79;
/// The most that PGN allows in a tag. A longer title becomes a comment.
const LONGEST_EVENT: usize = 255;

/// The Seven Tag Roster: the tags that PGN requires, in its order, with what stands for "unknown".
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
        f.write_str(&self.to_pgn(&rule_tags::tags_of(&self.game), "pass"))
    }
}

impl Record {
    /// The record as PGN, with these tags for its rules and this word for a pass.
    pub(super) fn to_pgn(&self, rule_tags: &[RuleTag], pass: &str) -> String {
        let result = self.result_text();
        let mut text =
            String::with_capacity(512 + 16 * (self.game.length() + self.annotations.len()));
        for (name, value) in self.written_tags(rule_tags, &result) {
            push_tag(&mut text, name, value);
        }
        let mut movetext = Movetext::after(text + "\n");
        if let Some(title) = self.title_comment() {
            movetext.put_annotation(&title);
        }
        self.put_moves(&mut movetext, pass);
        movetext.put(&result);
        movetext.lines + "\n\n"
    }

    pub(super) fn result_text(&self) -> String {
        let result = self.stated_result();
        result.map_or_else(|| "*".into(), |result| result.to_string())
    }

    /// The title as a comment, if there is one and the `Event` tag cannot hold it.
    pub(super) fn title_comment(&self) -> Option<Annotation> {
        (!self.title.is_empty() && !self.is_title_the_event())
            .then(|| Annotation::Comment(self.title.clone()))
    }

    /// The tags that are written, but for those of the rules and those that say "unknown".
    pub(super) fn known_tags<'a>(&'a self, result: &'a str) -> Vec<(&'a str, &'a str)> {
        let mut tags = self.written_tags(&[], result);
        tags.retain(|tag| !ROSTER.contains(tag));
        tags
    }

    fn is_title_the_event(&self) -> bool {
        self.tag(EVENT).is_none() && (1..=LONGEST_EVENT).contains(&self.title.chars().count())
    }

    /// The Seven Tag Roster, and then the other tags in byte order.
    fn written_tags<'a>(
        &'a self,
        rule_tags: &'a [RuleTag],
        result: &'a str,
    ) -> Vec<(&'a str, &'a str)> {
        let roster = ROSTER.map(|(name, unknown)| match name {
            EVENT if self.is_title_the_event() => (name, self.title.as_str()),
            RESULT => (name, result),
            _ => (name, self.tag(name).unwrap_or(unknown)),
        });
        let is_replaced = |name: &str| {
            let is_named = |(known, _): &(&str, _)| known.eq_ignore_ascii_case(name);
            ROSTER.iter().any(is_named) || rule_tags::is_rule_tag(name)
        };
        let mut others: Vec<_> = (self.tags.iter())
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(name, _)| !is_replaced(name))
            .chain(
                rule_tags
                    .iter()
                    .map(|(name, value)| (&**name, value.as_str())),
            )
            .collect();
        others.sort_unstable();
        roster.into_iter().chain(others).collect()
    }

    fn put_moves(&self, movetext: &mut Movetext, pass: &str) {
        let mut annotations = self.annotations.iter().peekable();
        let numbers = numbering::move_numbers(&self.game);
        let mut follows_white = false;
        for (index, (number, played)) in numbers.into_iter().zip(self.game.moves()).enumerate() {
            while let Some((_, annotation)) = annotations.next_if(|(after, _)| *after <= index) {
                movetext.put_annotation(annotation);
                follows_white = false;
            }
            match number {
                MoveNumber::First(number) => movetext.put_number(number, "."),
                MoveNumber::Second(number) if !follows_white => movetext.put_number(number, "..."),
                MoveNumber::Second(_) | MoveNumber::None => {}
            }
            follows_white = matches!(number, MoveNumber::First(_));
            match played {
                Move::Morris(morris::Move::PASS) => movetext.put(pass),
                _ => movetext.put(&self.game.format_move(&played)),
            }
        }
        annotations.for_each(|(_, annotation)| movetext.put_annotation(annotation));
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
    fn after(tags: String) -> Self {
        Self {
            line_start: tags.len(),
            lines: tags,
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

    fn put_number(&mut self, number: u32, dots: &str) {
        self.put_composed(|token| _ = write!(token, "{number}{dots}"));
    }

    fn put_annotation(&mut self, annotation: &Annotation) {
        self.put_composed(|token| match annotation {
            Annotation::Comment(comment) => push_comment(token, comment),
            Annotation::Glyph(glyph) => _ = write!(token, "${glyph}"),
            Annotation::Variation(variation) => token.push_str(&printable(variation)),
        });
    }

    /// Adds the text that `compose` makes. If no line can hold it, it is broken between its words.
    fn put_composed(&mut self, compose: impl FnOnce(&mut String)) {
        let mut text = std::mem::take(&mut self.token);
        text.clear();
        compose(&mut text);
        let mut start = 0;
        if text.len() > LINE_WIDTH {
            for space in breaks(&text) {
                self.put(&text[start..space]);
                start = space + 1;
            }
        }
        self.put(&text[start..]);
        self.token = text;
    }
}

/// The spaces that a line may end at and still read the same. A reader trims each line,
/// and may take one for a tag or skip it on account of its first character.
fn breaks(text: &str) -> impl Iterator<Item = usize> {
    let may_not_start_a_line =
        |c| is_blank(c) || matches!(c, '[' | '%' | '#' | '`' | '>' | '~' | '*' | '-' | '+' | '•');
    let spaces = text.match_indices(' ').map(|(space, _)| space);
    spaces.filter(move |&space| {
        !text[..space].ends_with(is_blank) && !text[space + 1..].starts_with(may_not_start_a_line)
    })
}
