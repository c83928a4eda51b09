//! Gathers the comments, marks and variations of a game that is being read.

use super::Note;
use super::lexer::Token;

const MAX_NESTING: usize = 64;

#[derive(Debug, Default)]
pub struct Notes {
    kept: Vec<(usize, Note)>,
    depth: usize,
    variation_line: u64,
    comment_line: u64,
}

impl Notes {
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
                self.kept.push((moves, Note::Variation("(".into())));
            }
            (&Token::Glyph(glyph), 0) => self.kept.push((moves, Note::Glyph(glyph))),
            (&Token::Comment(text), 0) => self.kept.push((moves, Note::Comment(text.into()))),
            _ => self.extend_last(token),
        }
        self.follow_nesting(token);
        Ok(())
    }

    pub fn follow_nesting(&mut self, token: &Token) {
        match token {
            Token::VariationStart => self.depth += 1,
            Token::VariationEnd => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    pub fn finish(self) -> Vec<(usize, Note)> {
        self.kept
    }

    fn extend_last(&mut self, token: &Token) {
        match (self.kept.last_mut(), token) {
            (
                Some((_, Note::Comment(comment))),
                Token::Comment(text) | Token::CommentLine(text),
            ) => comment.extend([" ", text]),
            (Some((_, Note::Variation(variation))), Token::CommentLine(text)) => {
                variation.pop();
                variation.extend([" ", text, "}"]);
            }
            (Some((_, Note::Variation(variation))), _) => {
                if !variation.ends_with('(') && *token != Token::VariationEnd {
                    variation.push(' ');
                }
                variation.push_str(&token.to_string());
            }
            _ => {}
        }
    }
}
