//! Tells the words that people write around a game from its moves.
//!
//! A title comes before a game and an afterword follows it. Either may name points, so a line is
//! judged by its whole shape. A line that could be moves with a mistake in them is left to be
//! read as moves, and so refused, since dropping it would change the game in silence.

use super::builder::RecordBuilder;
use super::lexer::{Spanned, Token, is_pass, resembles_move};
use super::notations::from_playok;

/// This many moves in a row are a list, whatever else is on the line.
const SHORTEST_LIST: usize = 3;
/// A remark may list all of one side's men, so only a longer run of moves must be a game.
const MOST_MEN: usize = 12;
/// Words that label the moves after them as a game.
const GAME_LABELS: [&str; 7] = ["game", "round", "match", "rematch", "vs", "partie", "spiel"];

/// How many of a line's tokens come before its first tag or move.
pub fn title_length(tokens: &[Spanned]) -> usize {
    let opens_a_game = |spanned: &Spanned| spanned.token.is_tag() || is_move(spanned);
    match tokens.iter().position(opens_a_game) {
        Some(first) if tokens[first].token.is_tag() => first,
        Some(first) => start_of_moves(tokens, first).unwrap_or(tokens.len()),
        None if begins_without_a_word(tokens) => 0,
        None => tokens.len(),
    }
}

/// Where the moves begin, unless `first` is a lone point amid words, as in "A1 league" or "Table B2".
fn start_of_moves(tokens: &[Spanned], first: usize) -> Option<usize> {
    if tokens[0].token == Token::Number(1) || !tokens.iter().any(is_title_word) {
        return Some(0);
    }
    let before = &tokens[..first];
    let is_numbered = before.last().and_then(number) == Some(1);
    let start = if before.iter().any(is_title_word) {
        first - usize::from(is_numbered)
    } else {
        0
    };
    (is_numbered || tokens[first + 1..].iter().any(is_move)).then_some(start)
}

/// Whether a line with no move in coordinates is part of a game all the same.
fn begins_without_a_word(tokens: &[Spanned]) -> bool {
    match tokens {
        [first, others @ ..] if first.token == Token::Number(1) => {
            others.first().is_none_or(|next| {
                next.token.is_comment() || next.token == Token::Result(None) || is_playok_move(next)
            })
        }
        _ => tokens.iter().all(|spanned| spanned.token.is_comment()) || is_row_of_numbers(tokens),
    }
}

/// Whether a line is three or more of `PlayOK`'s moves, with no move numbers among them.
pub fn is_row_of_numbers(tokens: &[Spanned]) -> bool {
    (tokens.first_chunk::<SHORTEST_LIST>()).is_some_and(|first| first.iter().all(is_playok_move))
}

/// Whether a line starts with a tag, or with the move number 1 and a move.
pub fn starts_a_game(tokens: &[Spanned]) -> bool {
    match tokens {
        [first, ..] if matches!(first.token, Token::Tag(..)) => true,
        [first, second, ..] => {
            let is_dotted = first.token == Token::Number(1);
            number(first) == Some(1) && (is_move(second) || (is_dotted && is_playok_move(second)))
        }
        _ => false,
    }
}

/// Whether a move has the number 1 anywhere among these tokens.
pub fn has_move_one(tokens: &[Spanned]) -> bool {
    let mut pairs = tokens.array_windows();
    pairs.any(|[first, second]| number(first) == Some(1) && is_move(second))
}

fn is_move(spanned: &Spanned) -> bool {
    resembles_move(spanned.token.word())
}

fn is_playok_move(spanned: &Spanned) -> bool {
    from_playok(spanned.token.word()).is_some()
}

fn is_title_word(spanned: &Spanned) -> bool {
    !is_move(spanned) && spanned.token.word().contains(|c: char| !c.is_ascii_digit())
}

/// Whether a token is a word of some language, and so neither a move nor a mistyped one.
fn is_dictionary_word(spanned: &Spanned) -> bool {
    let word = spanned.token.word();
    // Chinese and Japanese have no spaces, so a point's name runs on into the sentence.
    let has_ideographs = word.contains(|c: char| c >= '\u{2e80}' && c.is_alphabetic());
    let has_digits = word.contains(|c: char| c.is_ascii_digit());
    word.contains(char::is_alphabetic) && (has_ideographs || !has_digits) && !is_pass(word)
}

/// A move number, with or without a dot.
fn number(spanned: &Spanned) -> Option<u32> {
    match &spanned.token {
        &(Token::Number(number) | Token::SecondNumber(number)) => Some(number),
        token => token.word().parse().ok(),
    }
}

/// What a line holds outside its comments and brackets.
#[derive(Debug, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "they are independent observations"
)]
pub struct LineShape<'a> {
    words: usize,
    moves: usize,
    /// The most moves that come with no word between them.
    longest_run: usize,
    first_move: &'a str,
    /// The number just before the first move.
    first_number: Option<u32>,
    /// The greatest number that stands just before a move.
    greatest_number: u32,
    starts_with_move: bool,
    has_word_after_move: bool,
    /// The first move follows a colon or a digit, as in `Game 2: d2 d6`.
    has_label: bool,
    /// The last word before the first move is all in lower case, as in a sentence and not a title.
    follows_lower_case_word: bool,
    ends_a_sentence: bool,
    is_question: bool,
    has_comma: bool,
    /// There is a mark such as `?`, or something in round brackets.
    has_annotation: bool,
    has_result: bool,
    has_dotted_number: bool,
    /// How many words before the first move start with a capital, as names do.
    capitals: usize,
    /// A word before the first move announces a game.
    names_a_game: bool,
}

impl<'a> LineShape<'a> {
    /// The shape of the tokens of `text`, or `None` if there is a tag among them.
    pub fn of(tokens: &'a [Spanned], text: &str) -> Option<Self> {
        let mut shape = Self {
            ends_a_sentence: text.ends_with(['.', '?', '!']),
            is_question: text.ends_with('?'),
            has_comma: text.contains(','),
            ..Self::default()
        };
        let (mut depth, mut run) = (0_usize, 0);
        for (index, spanned) in tokens.iter().enumerate() {
            let previous = index.checked_sub(1).map(|index| &tokens[index]);
            match spanned.token {
                // Prose has square brackets too, as in Markdown's links.
                Token::Tag(..) | Token::BadTag => {
                    let is_link = text.contains("](");
                    if text.contains(['"', '“']) || (shape.words == 0 && !is_link) {
                        return None;
                    }
                    shape.words += 1;
                }
                Token::VariationStart => (depth, shape.has_annotation) = (depth + 1, true),
                Token::VariationEnd => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                Token::Glyph(_) => shape.has_annotation = true,
                Token::Result(_) => shape.has_result = true,
                Token::Number(_) | Token::SecondNumber(_) => shape.has_dotted_number = true,
                _ if is_dictionary_word(spanned) => {
                    shape.words += 1;
                    if shape.moves == 0 {
                        let written = text
                            .get(spanned.start - tokens[0].start..)
                            .unwrap_or_default();
                        let word = spanned.token.word();
                        let label = word.trim_matches(|c: char| !c.is_alphabetic());
                        shape.names_a_game |=
                            GAME_LABELS.contains(&label) || (index == 0 && label == "moves");
                        shape.follows_lower_case_word =
                            written.starts_with(word) && word.chars().all(char::is_lowercase);
                    }
                    shape.has_word_after_move |= shape.moves > 0;
                    run = 0;
                }
                _ if is_move(spanned) || (index == 1 && is_numbered_playok_move(tokens)) => {
                    run += 1;
                    shape.longest_run = shape.longest_run.max(run);
                    if shape.moves == 0 {
                        let before = text.get(..spanned.start - tokens[0].start);
                        let words = before.unwrap_or_default().split([' ', '-']);
                        shape.capitals = words
                            .filter(|word| word.starts_with(char::is_uppercase))
                            .count();
                    }
                    shape.add_move(spanned, previous);
                }
                _ => {}
            }
        }
        Some(shape)
    }

    fn add_move(&mut self, played: &'a Spanned, previous: Option<&Spanned>) {
        let move_number = previous.and_then(number);
        self.greatest_number = self.greatest_number.max(move_number.unwrap_or(0));
        if self.moves == 0 {
            let label = previous.map_or("", |previous| previous.token.word());
            self.first_move = played.token.word();
            self.first_number = move_number;
            self.starts_with_move = self.words == 0;
            self.has_label = label.ends_with(|c: char| c == ':' || c.is_ascii_digit());
        }
        self.moves += 1;
    }

    /// Whether the line is a sentence before the first game, although it names moves.
    pub fn is_foreword(&self) -> bool {
        let is_numbered = self.starts_with_move && self.first_number.is_some();
        self.has_word_after_move && self.is_mostly_words() && !is_numbered
    }

    fn is_mostly_words(&self) -> bool {
        self.words >= self.moves.max(2) && self.longest_run < SHORTEST_LIST
    }

    /// Whether the line talks about the game before it. This is asked only if that game has its
    /// result, or if a blank line comes between the two.
    pub fn is_afterword(&self, game: &RecordBuilder) -> bool {
        if self.words == 0 || (!game.is_ended() && self.may_continue(game)) {
            return false;
        }
        let may_open_a_game = self.first_number == Some(1) || self.longest_run >= SHORTEST_LIST;
        if self.has_word_after_move {
            return !may_open_a_game || self.words > self.moves || self.is_mostly_words();
        }
        !self.is_titled_game()
    }

    /// Whether the line only mentions points, after a game whose own moves have numbers.
    /// `is_closed` says that the game cannot go on with a move that has no number.
    pub fn is_remark_on_numbered_list(&self, game: &RecordBuilder, is_closed: bool) -> bool {
        let is_unnumbered = self.moves > 0 && self.greatest_number == 0 && !self.has_dotted_number;
        if game.last_move_number() == 0 || !is_unnumbered || self.longest_run > MOST_MEN {
            return false;
        }
        if !self.starts_with_move {
            return !self.is_labelled_game() && !self.is_list_after_heading(game);
        }
        let is_prose = self.words > 0 || self.is_question;
        let is_marked = is_prose || self.has_annotation || self.ends_a_sentence;
        let is_remark = match self.longest_run {
            1 => is_marked,
            2 => is_prose || (is_marked && self.has_comma),
            _ => is_prose && self.has_comma,
        };
        is_closed && is_remark && !self.has_result
    }

    /// Whether the moves follow the players' names, or are a long run after a heading. Commas or a
    /// word in lower case before them suggest a sentence instead.
    fn is_list_after_heading(&self, game: &RecordBuilder) -> bool {
        let is_long = self.longest_run > SHORTEST_LIST;
        let is_heading = !self.has_comma && !self.follows_lower_case_word;
        let follows_names = self.capitals > 1 && (is_long || self.has_label);
        (is_long && self.has_result)
            || (is_heading && (follows_names || (is_long && game.is_ended())))
    }

    /// Whether the line starts as `Game 2: d2 d6` does.
    fn is_labelled_game(&self) -> bool {
        let is_short_label = self.words <= 3 && (self.has_label || self.first_number.is_some());
        self.names_a_game && (is_short_label || !self.follows_lower_case_word)
    }

    /// Whether the line is too short to be more than the end of a sentence or a signature.
    pub fn is_lone_point(&self) -> bool {
        self.moves == 1 && self.first_number.is_none() && !self.has_result
    }

    /// Whether a line with no words belongs to an afterword that has begun: the end of a
    /// sentence, a date, or moves that the writer would have preferred. If the afterword
    /// `has_move_one`, numbered moves may instead be a new game whose first line has a mistake.
    pub fn goes_on_with_afterword(
        &self,
        tokens: &[Spanned],
        game: &RecordBuilder,
        has_move_one: bool,
    ) -> bool {
        let is_earlier = |number| !has_move_one && (2..=game.last_move_number()).contains(&number);
        match tokens[0].token {
            _ if self.words > 0 => false,
            Token::Number(number) | Token::SecondNumber(number) => is_earlier(number),
            _ if self.moves == 0 => !is_row_of_numbers(tokens),
            _ => self.ends_a_sentence && self.moves < SHORTEST_LIST && self.first_number.is_none(),
        }
    }

    /// Whether the line is a title and then the first moves of a new game.
    fn is_titled_game(&self) -> bool {
        let may_be_sentence = self.words > 1 && self.follows_lower_case_word && !self.has_label;
        let is_sentence = may_be_sentence && self.ends_a_sentence;
        let is_first = match self.first_number {
            _ if self.first_move.contains(['-', 'x']) => false,
            Some(1) => true,
            Some(_) if !self.has_label && !self.is_labelled_game() => false,
            _ if self.is_question || self.moves < 2 => false,
            _ => !may_be_sentence || self.words <= self.moves || self.moves >= SHORTEST_LIST,
        };
        is_first && !is_sentence
    }

    /// Whether the line may be the next moves of the game, with a stray word among them.
    fn may_continue(&self, game: &RecordBuilder) -> bool {
        let last = game.last_move_number();
        let has_next_number = last > 0 && self.greatest_number > last;
        if has_next_number && self.moves >= self.words.max(2) && !self.is_question {
            return true;
        }
        if !self.starts_with_move {
            return false;
        }
        let is_legal = || game.is_legal(self.first_move);
        let is_terse = self.words == 1 && !self.ends_a_sentence;
        match self.first_number {
            Some(number) => number > last || (number == last && is_legal()),
            None if self.longest_run > 1 && self.moves > self.words => !self.is_question,
            None => (last == 0 || game.awaits_numbered_move() || is_terse) && is_legal(),
        }
    }

    /// Whether the line is the next move number and then one word, which is a mistyped move.
    pub fn is_mistyped_move(&self, tokens: &[Spanned], game: &RecordBuilder) -> bool {
        let last = game.last_move_number();
        let is_next = number(&tokens[0]).is_some_and(|number| number == last.saturating_add(1));
        is_next && last > 0 && !game.is_ended() && self.words <= self.moves.max(1)
    }
}

fn is_numbered_playok_move(tokens: &[Spanned]) -> bool {
    matches!(tokens[0].token, Token::Number(_)) && is_playok_move(&tokens[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::read::lexer::{Lexer, Syntax};
    use crate::record::read::title::{TitleGap, move_hidden_in_title};

    fn title(line: &str) -> &str {
        let tokens = Lexer::default().tokens(line, Syntax::List);
        tokens
            .get(title_length(&tokens))
            .map_or(line, |first| line[..first.start].trim())
    }

    #[test]
    fn a_title_may_hold_numbers_and_a_point() {
        for line in [
            "Tuesday's game",
            "1. Round one",
            "1.3.2026",
            "2026-03-01",
            "A1 league",
            "Table B2",
            "Anna - Bo (1-0)",
        ] {
            assert_eq!(title(line), line);
            assert_eq!(move_hidden_in_title(line, TitleGap::LineBreak, "d2"), None);
        }
    }

    #[test]
    fn a_title_ends_at_the_first_move() {
        assert_eq!(title("Game 3: 1. d2"), "Game 3:");
        assert_eq!(title("Game 3 d2 d6"), "Game 3");
        assert_eq!(title("Final [White \"A\"]"), "Final");
    }

    #[test]
    fn a_bad_first_move_is_no_title() {
        for line in [
            "z9",
            "z9 d6",
            "1. dd d6",
            "d2 oops f4",
            "1 d2 d6",
            "1. 11 7",
            "11 7 9",
            "{a} d2",
            "1.",
        ] {
            assert_eq!(title(line), "");
        }
    }
}
