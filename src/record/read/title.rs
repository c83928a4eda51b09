//! What a game's title may hold besides its name: the variant, or a mistyped first move.

use nom::Parser;
use nom::bytes::complete::{is_a, tag_no_case, take_till};
use nom::character::complete::one_of;
use nom::combinator::opt;
use nom::sequence::preceded;

use crate::record::spelling::plain_char;
use crate::text::echo;

/// The name that a title gives as in `Variant: twelve`.
pub fn variant_in_title(title: &str) -> Option<&str> {
    let name = take_till(|c| matches!(c, '\n' | ',' | ';' | '|' | '(' | ')'));
    let label = (tag_no_case::<_, _, ()>("variant"), opt(one_of("eE")));
    let mut labelled = preceded((label, opt(is_a("*\" \t")), one_of(":=")), name);
    let starts_a_word = |&(start, _): &(usize, _)| !title[..start].ends_with(char::is_alphabetic);
    let mut starts = title.match_indices(['V', 'v']).filter(starts_a_word);
    let (_, name) = starts.find_map(|(start, _)| labelled.parse(&title[start..]).ok())?;
    Some(name.trim_matches(|c: char| !c.is_alphanumeric())).filter(|name| !name.is_empty())
}

/// What separates a title from the moves that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TitleGap {
    Space,
    LineBreak,
    BlankLine,
}

/// Finds a word in a title's last line that may really be the first move, either mistyped or next
/// to a stray word. If it were dropped from a list with no move numbers, the game would still be
/// legal, but with the colours swapped.
pub fn move_hidden_in_title<'a>(title: &'a str, gap: TitleGap, next_move: &str) -> Option<&'a str> {
    let line = title.lines().next_back()?;
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '.' | '?');
    let is_word = |word: &&str| word.contains(char::is_alphanumeric);
    let words: Vec<_> = line.split(is_separator).filter(is_word).collect();
    let unannotated = line.split(['{', '(']).next()?.trim_end();
    if !unannotated.is_empty()
        && line.ends_with(['}', ')'])
        && unannotated.len() < line.len()
        && let Some(word) = move_hidden_in_title(unannotated, gap, next_move)
    {
        return Some(word);
    }
    let (&first, &last) = (words.first()?, words.last()?);
    let points: Vec<_> = words.iter().filter(|word| is_point(word)).collect();
    if line.ends_with(':') || points.first().is_some_and(|&&point| point == next_move) {
        return None;
    }
    let is_two_letters = first.len() <= 2 && first.starts_with(|c| matches!(c, 'a'..='g'));
    let has_label = matches!(words[..], [.., label, _] if label.ends_with(':'));
    let is_terse = gap != TitleGap::BlankLine && words.len() <= 3;
    // A title's own line may end in a short code, such as "B2" or "v2".
    let is_typo = |word: &str| {
        word.len() > 2 && word.starts_with(char::is_lowercase) && is_nearly_a_point(word)
    };
    let ends_in_a_typo = match gap {
        TitleGap::Space => is_nearly_a_point(last),
        TitleGap::LineBreak => is_typo(last),
        TitleGap::BlankLine => false,
    };
    if let Some(split) =
        split_point_ending(line).filter(|&split| gap == TitleGap::Space || split == line)
    {
        Some(split)
    } else if (words.len() == 1 && is_two_letters)
        || words.iter().all(|word| is_nearly_a_point(word))
    {
        Some(first)
    } else if ends_in_a_typo || (has_label && is_point(last)) {
        Some(last)
    } else if let [.., typo, _] = words[..]
        && is_typo(typo)
        && is_point(last)
    {
        Some(typo)
    } else if points.len() > 1 || (is_terse && (is_point(first) || is_point(last))) {
        Some(points[0])
    } else {
        None
    }
}

/// The error for a word that [`move_hidden_in_title`] has found.
pub fn hidden_move_cause(word: &str) -> String {
    let word = echo(word);
    let remedy = "correct it, or number the moves if it is part of a title";
    format!("'{word}' may be the first move, but cannot be read as one: {remedy}")
}

/// The end of a line, if it is a point's name with a space in it: `d 2` or `2 d`.
fn split_point_ending(line: &str) -> Option<&str> {
    let (before, end) = line.split_at_checked(line.len().checked_sub("d 2".len())?)?;
    let is_point = match *end.as_bytes() {
        [b'a'..=b'g', b' ', b'1'..=b'7'] | [b'1'..=b'7', b' ', b'a'..=b'g'] => true,
        [b'A'..=b'G', b' ', b'1'..=b'7'] => before.is_empty(),
        _ => false,
    };
    (is_point && (before.is_empty() || before.ends_with(' '))).then_some(end)
}

/// Titles such as "Table B2" have capitals, so only a point in lower case counts.
fn is_point(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'g', b'1'..=b'7'])
}

/// Whether a word is a point's name but for one added, wrong or misplaced character, and any
/// punctuation or label before it, as in `*d2*` or `White:d2`.
fn is_nearly_a_point(word: &str) -> bool {
    // "Rd1", "Bd2" and "Gm3" stand for a round, a board and a game, but "Wd2" is White's move.
    if let &[first @ b'A'..=b'Z', second @ b'a'..=b'z', _] = word.as_bytes()
        && !first.eq_ignore_ascii_case(&second)
        && (second > b'g' || matches!(&word[..2], "Rd" | "Bd"))
    {
        return false;
    }
    let name = word.rsplit(':').next().unwrap_or(word).chars();
    let mut name: Vec<_> = (name.map(plain_char).filter(|c| c.is_alphanumeric())).collect();
    // A key that was held down counts once.
    let mut pressed = name.clone();
    pressed.dedup();
    if name.len() > 3 && pressed.len() == 2 {
        name = pressed;
    }
    let is_file = |c: char| matches!(c, 'a'..='g');
    let is_rank = |c: char| matches!(c, '1'..='7');
    let is_letter = |c: char| c.is_alphabetic() && c < '\u{2e80}';
    match name[..] {
        [first, second] => {
            (is_letter(first) && is_rank(second))
                || (is_file(first) && second.is_numeric())
                || (is_rank(first) && is_file(second))
        }
        [first, second, third] => {
            let mut pairs = [(first, second), (first, third), (second, third)].into_iter();
            pairs.any(|(file, rank)| is_file(file) && is_rank(rank))
        }
        _ => false,
    }
}
