//! Records as PGN.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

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
        let mut text = Wrapped {
            f,
            column: 0,
            piece: String::new(),
        };
        self.write_moves(&mut text)?;
        text.put(Token::Ending(self.ending.clone().or(result)))?;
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
            text.put(Note::Comment(self.title.clone()))?;
        }
        let mut notes = self.notes.iter().peekable();
        let mut follows_a_move = false;
        let labelled = numbering::labels(&self.game)
            .into_iter()
            .zip(self.game.moves());
        for (index, (label, played)) in labelled.enumerate() {
            while let Some((_, note)) = notes.next_if(|(after, _)| *after <= index) {
                text.put(note)?;
                follows_a_move = false;
            }
            let mark_of =
                |(after, note): &(usize, Note)| note.mark().filter(|_| *after == index + 1);
            let mark = notes
                .next_if(|note| mark_of(note).is_some())
                .and_then(mark_of)
                .unwrap_or_default();
            match label {
                Label::First(number) => text.put(format_args!("{number}. {played}{mark}")),
                Label::Second(number) if !follows_a_move => {
                    text.put(format_args!("{number}... {played}{mark}"))
                }
                Label::Second(_) | Label::None => text.put(format_args!("{played}{mark}")),
            }?;
            follows_a_move = true;
        }
        notes.try_for_each(|(_, note)| text.put(note))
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
            Self::Comment(text) => {
                Token::Comment(text.trim_matches(|c: char| c == ' ' || is_unprintable(c))).fmt(f)
            }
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
            Self::Comment(text) | Self::CommentLine(text) => {
                let text = printable(text);
                // PGN has no way to escape a closing brace.
                if text.bytes().any(|byte| matches!(byte, b'{' | b'}')) {
                    write!(f, "{{{}}}", text.replace('{', "(").replace('}', ")"))
                } else {
                    write!(f, "{{{text}}}")
                }
            }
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
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        text.into()
    } else {
        text.replace(is_unprintable, " ").into()
    }
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

/// Breaks lines between pieces, never inside one: a comment's words must not start a line,
/// where they could pass for a tag.
struct Wrapped<'a, 'b> {
    f: &'a mut Formatter<'b>,
    column: usize,
    /// Where a piece is measured.
    piece: String,
}

impl Wrapped<'_, '_> {
    fn put(&mut self, piece: impl Display) -> fmt::Result {
        self.piece.clear();
        write!(self.piece, "{piece}")?;
        if self.column > 0 {
            let fits = self.column + 1 + self.piece.len() <= LINE_WIDTH;
            self.f.write_str(if fits { " " } else { "\n" })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column += self.piece.len();
        self.f.write_str(&self.piece)
    }
}
