//! Records as PGN.

use std::fmt::{self, Display, Formatter};

use super::lexer::{MARKS, Token};
use super::numbering::{self, Label};
use super::{Note, Record, setup};

const LINE_WIDTH: usize = 79;

/// The tags that PGN requires before `Result`, with what stands for "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// The whole game, ending in a blank line.
impl Display for Record {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let result = self.stated_result();
        self.write_tags(f, &Token::Ending(result.clone()).to_string())?;
        let mut text = Wrapped { f, column: 0 };
        self.write_moves(&mut text)?;
        text.put(&Token::Ending(self.ending.clone().or(result)).to_string())?;
        f.write_str("\n\n")
    }
}

impl Record {
    fn write_tags(&self, f: &mut Formatter<'_>, result: &str) -> fmt::Result {
        for (name, unknown) in ROSTER {
            let title =
                Some(self.title.as_str()).filter(|title| name == "Event" && !title.is_empty());
            write_tag(f, name, self.tag(name).or(title).unwrap_or(unknown))?;
        }
        write_tag(f, "Result", result)?;
        for (name, value) in setup::tags_of(&self.game) {
            write_tag(f, name, &value)?;
        }
        let written = || {
            ROSTER
                .iter()
                .map(|(name, _)| name)
                .chain(&["Result"])
                .chain(&setup::TAGS)
        };
        for (name, value) in &self.tags {
            if !written().any(|known| known.eq_ignore_ascii_case(name)) {
                write_tag(f, name, value)?;
            }
        }
        writeln!(f)
    }

    fn write_moves(&self, text: &mut Wrapped) -> fmt::Result {
        if self.tag("Event").is_some() && !self.title.is_empty() {
            text.put(&Note::Comment(self.title.clone()).to_string())?;
        }
        let mut notes = self.notes.iter().peekable();
        let mut follows_a_move = false;
        for (index, (mut played, label)) in self
            .game
            .moves()
            .into_iter()
            .zip(numbering::labels(&self.game))
            .enumerate()
        {
            while let Some((_, note)) = notes.next_if(|(after, _)| *after <= index) {
                text.put(&note.to_string())?;
                follows_a_move = false;
            }
            let mark = |(after, note): &(usize, Note)| note.mark().filter(|_| *after == index + 1);
            played.extend(notes.next_if(|note| mark(note).is_some()).and_then(mark));
            match label {
                Label::First(number) => text.put(&format!("{number}. {played}"))?,
                Label::Second(number) if !follows_a_move => {
                    text.put(&format!("{number}... {played}"))?;
                }
                Label::Second(_) | Label::None => text.put(&played)?,
            }
            follows_a_move = true;
        }
        notes.try_for_each(|(_, note)| text.put(&note.to_string()))
    }
}

impl Note {
    fn mark(&self) -> Option<&'static str> {
        match *self {
            Self::Glyph(glyph) => MARKS.get(usize::from(glyph).checked_sub(1)?).copied(),
            _ => None,
        }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Comment(text) => Token::Comment(printable(text).trim()).fmt(f),
            Self::Glyph(glyph) => Token::Glyph(*glyph).fmt(f),
            Self::Variation(text) => f.write_str(&printable(text)),
        }
    }
}

/// As move text. Tags are never part of that.
impl Display for Token<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tag(..) | Self::BadTag => Ok(()),
            // PGN has no way to escape a closing brace.
            Self::Comment(text) | Self::CommentLine(text) => write!(
                f,
                "{{{}}}",
                printable(text).replace('{', "(").replace('}', ")")
            ),
            Self::VariationStart => f.write_str("("),
            Self::VariationEnd => f.write_str(")"),
            Self::Number(number) => write!(f, "{number}."),
            Self::SecondNumber(number) => write!(f, "{number}..."),
            Self::Glyph(glyph) => write!(f, "${glyph}"),
            Self::Ending(Some(score)) => score.fmt(f),
            Self::Ending(None) => f.write_str("*"),
            Self::Word(word) => f.write_str(word),
        }
    }
}

fn write_tag(f: &mut Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    writeln!(
        f,
        "[{name} \"{}\"]",
        printable(value).replace('\\', "\\\\").replace('"', "\\\"")
    )
}

/// Text that stays on its line and cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

/// Breaks lines between pieces, never inside one: a comment's words must not start a line,
/// where they could pass for a tag.
struct Wrapped<'a, 'b> {
    f: &'a mut Formatter<'b>,
    column: usize,
}

impl Wrapped<'_, '_> {
    fn put(&mut self, piece: &str) -> fmt::Result {
        if self.column > 0 {
            let fits = self.column + 1 + piece.len() <= LINE_WIDTH;
            self.f.write_str(if fits { " " } else { "\n" })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column += piece.len();
        self.f.write_str(piece)
    }
}
