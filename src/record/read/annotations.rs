//! Gathers the comments, marks and variations of a game that is being read.

use super::lexer::{Lexer, Syntax, Token, stands_alone};
use crate::morris::{Move, Position};
use crate::record::Annotation;
use crate::record::spelling::push_comment;

const MAX_NESTING: usize = 64;

#[derive(Debug, Default)]
pub struct Annotations {
    kept: Vec<(usize, Annotation)>,
    depth: usize,
    variation_line: u64,
    comment_line: u64,
    /// A comment within a variation, held until all its lines have come.
    inner_comment: Option<String>,
}

impl Annotations {
    pub fn in_variation(&self) -> bool {
        self.depth > 0
    }

    /// Where the outermost variation that is still open began.
    pub fn open_variation_line(&self) -> Option<u64> {
        self.in_variation().then_some(self.variation_line)
    }

    /// Where the latest comment began.
    pub fn comment_line(&self) -> u64 {
        self.comment_line
    }

    /// Takes a token that is no part of the main line, and that follows `moves` moves.
    pub fn take(&mut self, token: &Token, moves: usize, line: u64) -> Result<(), String> {
        if let Token::Comment(_) = token {
            self.comment_line = line;
        }
        match (token, self.depth) {
            (Token::VariationEnd, 0) => return Err("')' closes no variation".into()),
            (Token::VariationStart, MAX_NESTING) => {
                return Err(format!("variations nest over {MAX_NESTING} deep"));
            }
            (Token::VariationStart, 0) => {
                self.variation_line = line;
                self.kept.push((moves, Annotation::Variation("(".into())));
            }
            (&Token::Glyph(glyph), 0) => self.kept.push((moves, Annotation::Glyph(glyph))),
            (&Token::Comment(text), 0) => self.kept.push((moves, Annotation::Comment(text.into()))),
            (Token::CommentLine(text), _) => self.extend_comment(text),
            _ => self.extend_variation(token),
        }
        self.follow_nesting(token);
        Ok(())
    }

    /// Keeps count of the brackets, which is all that is needed of a game that has been refused.
    pub fn follow_nesting(&mut self, token: &Token) {
        match token {
            Token::VariationStart => self.depth += 1,
            Token::VariationEnd => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    pub fn variations(&self) -> impl Iterator<Item = &str> {
        self.kept
            .iter()
            .filter_map(|(_, annotation)| match annotation {
                Annotation::Variation(text) => Some(text.as_str()),
                _ => None,
            })
    }

    pub fn finish(self) -> Vec<(usize, Annotation)> {
        self.kept
    }

    fn extend_comment(&mut self, line: &str) {
        if let (Some(comment), _) | (None, Some((_, Annotation::Comment(comment)))) =
            (&mut self.inner_comment, self.kept.last_mut())
            && !line.is_empty()
        {
            comment.extend([" ", line]);
        }
    }

    fn extend_variation(&mut self, token: &Token) {
        let Some((_, Annotation::Variation(variation))) = self.kept.last_mut() else {
            return;
        };
        if let Some(comment) = self.inner_comment.take() {
            push_comment(variation, &comment);
        }
        if !variation.ends_with('(') && *token != Token::VariationEnd {
            variation.push(' ');
        }
        match token {
            Token::Comment(text) => self.inner_comment = Some((*text).into()),
            Token::VariationStart => variation.push('('),
            Token::VariationEnd => variation.push(')'),
            Token::Number(number) => variation.extend([&number.to_string(), "."]),
            Token::SecondNumber(number) => variation.extend([&number.to_string(), "..."]),
            Token::Glyph(glyph) => variation.extend(["$", &glyph.to_string()]),
            Token::Result(Some(result)) => variation.push_str(&result.to_string()),
            Token::Result(None) => variation.push('*'),
            Token::Word(word) if stands_alone(word) => variation.push_str(word),
            Token::Word(word) => push_comment(variation, word),
            Token::Tag(..) | Token::BadTag | Token::CommentLine(_) => {}
        }
    }
}

/// Whether the text of a variation, with those within it, holds only legal moves in our own
/// spelling. `start` is the position before the move that it replaces.
pub fn variation_is_legal(text: &str, start: &Position) -> bool {
    // For each open variation, the positions before and after its latest move.
    let mut open = vec![(Some(start.clone()), start.clone())];
    let mut take = |token: Token| {
        let (before, current) = open.last_mut()?;
        match token {
            Token::VariationStart => {
                let branch = before.clone()?;
                open.push((None, branch));
            }
            Token::VariationEnd => drop(open.pop()),
            Token::Word(word) => {
                let played = current.parse_move(&word).ok()?;
                (played != Move::PASS && current.format_move(played) == word).then_some(())?;
                *before = Some(current.clone());
                current.play(played).ok()?;
            }
            _ => {}
        }
        Some(())
    };
    let mut tokens = Lexer::default().tokens(text, Syntax::Pgn).into_iter();
    tokens.all(|spanned| take(spanned.token).is_some())
}
