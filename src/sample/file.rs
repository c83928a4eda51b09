//! A sample as a file, with a line for each position. An exam reads the same lines as its questions.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};
use std::io::{self, Read};

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::u32 as number;
use nom::combinator::value;
use nom::sequence::{preceded, terminated};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::SampledPosition;
use crate::morris::tablebase::PlyLimit;
use crate::morris::{DrawRules, Dtz, Game, Move, Position, Variant, Variants, Wdl};
use crate::record::LineDecoder;
use crate::text::echo;
use crate::text::words::{keyword, spaces, whole};

const MAX_QUESTIONS: usize = 1_000_000;
/// Comments, and the fence of lines that were pasted from Markdown.
const SKIPPED_STARTS: [&str; 3] = ["#", "//", "```"];

/// No position, move or value has a character that JSON would escape.
impl Display for SampledPosition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let position = &self.position;
        write!(f, r#"{{"fen":"{position}","value":"{}","#, self.value())?;
        if self.draw_plies != DrawRules::USUAL.plies {
            write!(f, r#""draw_plies":{},"#, self.draw_plies)?;
        }
        let named = |&(played, value): &(Move, Dtz)| (position.format_move(played), value);
        let mut values: Vec<_> = self.values.iter().map(named).collect();
        values.sort_unstable();
        let mut opening = r#""values":{""#;
        for (played, value) in values {
            f.write_str(std::mem::replace(&mut opening, r#"",""#))?;
            f.write_str(&played)?;
            f.write_str(r#"":""#)?;
            value.fmt(f)?;
        }
        f.write_str(r#""}"#)?;
        if let Some(solution) = &self.solution {
            let moves = solution.iter().map(|&played| position.format_move(played));
            write!(f, r#","solution":{}"#, moves.collect::<serde_json::Value>())?;
        }
        f.write_str("}")
    }
}

/// A position in which the game goes on, and what its moves are worth.
#[derive(Debug)]
pub struct Question {
    /// Its line in the file, from 1.
    pub line: u64,
    pub position: Position,
    /// The draw rules that its values hold under.
    pub draw_rules: DrawRules,
    /// Win, draw or loss with best play.
    pub result: Wdl,
    key: AnswerKey,
}

#[derive(Debug)]
enum AnswerKey {
    /// Every legal move, with its value.
    Values(Vec<(Move, Dtz)>),
    /// Only the moves that keep the result.
    Keeping(Vec<Move>),
}

/// Why a file cannot be read as an exam. The caller names the file.
#[derive(Debug, thiserror::Error)]
pub enum QuestionError {
    #[error("line {0}: {1}")]
    Line(u64, String),
    #[error("it holds no position")]
    Empty,
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

/// The fields of a JSON line that an exam needs.
#[derive(Deserialize)]
struct JsonLine {
    fen: String,
    draw_plies: Option<u32>,
    #[serde(deserialize_with = "sorted_entries")]
    values: Vec<(String, String)>,
}

/// Reads every entry of a JSON object. A map would silently keep only the last of a repeated key.
fn sorted_entries<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<(String, String)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, String)>;

        fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    let mut entries = json.deserialize_map(Entries)?;
    entries.sort_unstable();
    Ok(entries)
}

/// Reads every line of an exam. A position that names no variant is of `variant`.
pub fn read_questions(
    source: impl Read,
    variant: &Variant,
    variants: &Variants,
) -> Result<Vec<Question>, QuestionError> {
    let (mut lines, mut questions) = (LineDecoder::new(source)?, Vec::new());
    let position = |fen: &str, draw_rules| live_position(fen, variant, variants, draw_rules);
    for line in 1.. {
        let Some(text) = lines.next_line()? else {
            break;
        };
        let refuse = |cause| QuestionError::Line(line, cause);
        let text = text.map_err(|error| refuse(error.to_string()))?;
        let text = text.trim();
        if text.is_empty() || SKIPPED_STARTS.iter().any(|start| text.starts_with(start)) {
            continue;
        }
        if questions.len() == MAX_QUESTIONS {
            let cause = format!("an exam has at most {MAX_QUESTIONS} positions");
            return Err(refuse(cause));
        }
        let question = if text.starts_with('{') {
            Question::from_json(line, text, position)
        } else {
            Question::from_columns(line, text, position)
        };
        questions.push(question.map_err(refuse)?);
    }
    if questions.is_empty() {
        return Err(QuestionError::Empty);
    }
    Ok(questions)
}

impl Question {
    /// The moves that keep the result.
    pub fn good_moves(&self) -> Vec<Move> {
        match &self.key {
            AnswerKey::Keeping(moves) => moves.clone(),
            AnswerKey::Values(values) => {
                let keeping =
                    (values.iter()).filter(|&&(_, value)| value.wdl().game_result() == self.result);
                keeping.map(|&(played, _)| played).collect()
            }
        }
    }

    /// Whether a whole legal turn keeps the result. The order of its removals makes no difference.
    pub fn is_good(&self, played: Move) -> bool {
        let after = self.position.after(played);
        let mut good = self.good_moves().into_iter();
        good.any(|good| self.position.after(good) == after)
    }

    /// The value of a whole legal turn, if the file gives it.
    pub fn value_of(&self, played: Move) -> Option<Dtz> {
        let AnswerKey::Values(values) = &self.key else {
            return None;
        };
        let found = values.iter().find(|&&(listed, _)| listed == played);
        found.map(|&(_, value)| value)
    }

    fn from_json(
        line: u64,
        text: &str,
        position: impl Fn(&str, DrawRules) -> Result<Position, String>,
    ) -> Result<Self, String> {
        let fields: JsonLine = serde_json::from_str(text).map_err(|error| json_cause(&error))?;
        let mut draw_rules = DrawRules::USUAL;
        draw_rules.plies = fields.draw_plies.unwrap_or(draw_rules.plies);
        if draw_rules.plies > PlyLimit::GREATEST {
            return Err(format!("draw_plies is at most {}", PlyLimit::GREATEST));
        }
        let position = position(&fields.fen, draw_rules)?;
        let mut values = Vec::with_capacity(fields.values.len());
        let mut listed = HashSet::new();
        for (token, words) in &fields.values {
            let value = parse_value(words).ok_or_else(|| {
                let (token, words) = (echo(token), echo(words));
                format!("expected a value such as 'win 3' or 'draw' for '{token}', not '{words}'")
            })?;
            let played = whole_turn(&position, token)?;
            if !listed.insert(played) {
                let played = position.format_move(played);
                return Err(format!("the move {played} has two values"));
            }
            values.push((played, value));
        }
        let mut legal = position.first_legal_moves(listed.len() + 1).into_iter();
        if let Some(missing) = legal.find(|played| !listed.contains(played)) {
            let missing = position.format_move(missing);
            return Err(format!("the legal move {missing} has no value"));
        }
        let results = values.iter().map(|&(_, value)| value.wdl().game_result());
        Ok(Self {
            line,
            position,
            draw_rules,
            result: results.max().unwrap_or(Wdl::Loss),
            key: AnswerKey::Values(values),
        })
    }

    /// Reads a position, its result and the moves that keep it, with tabs between them.
    fn from_columns(
        line: u64,
        text: &str,
        position: impl Fn(&str, DrawRules) -> Result<Position, String>,
    ) -> Result<Self, String> {
        // A spreadsheet may put each field in quotes.
        let fields = text.split('\t').map(|field| field.trim().trim_matches('"'));
        let [fen, result, keeping] = fields.collect::<Vec<_>>()[..] else {
            return Err(
                "expected a JSON object with fen and values, as 'moriarty sample' writes, or \
                 just three fields with tabs between them: a position, its result and the moves \
                 that keep it"
                    .into(),
            );
        };
        let draw_rules = DrawRules::USUAL;
        let position = position(fen, draw_rules)?;
        let results = alt((
            value(Wdl::Win, keyword("win")),
            value(Wdl::Draw, keyword("draw")),
            value(Wdl::Loss, keyword("loss")),
        ));
        let result = whole(result, terminated(results, spaces))
            .ok_or_else(|| format!("expected win, draw or loss, not '{}'", echo(result)))?;
        if keeping.trim().is_empty() {
            return Err("expected the moves that keep the result".into());
        }
        let keeping = keeping.split_whitespace();
        let keeping = keeping.map(|token| whole_turn(&position, token));
        Ok(Self {
            line,
            key: AnswerKey::Keeping(keeping.collect::<Result<_, _>>()?),
            position,
            draw_rules,
            result,
        })
    }
}

fn live_position(
    fen: &str,
    variant: &Variant,
    variants: &Variants,
    draw_rules: DrawRules,
) -> Result<Position, String> {
    if keyword::<()>("morra").parse(fen).is_ok() {
        return Err(
            "expected a position of Morris, since no hand of Morra-board is an error".into(),
        );
    }
    let position = Position::parse(fen, variant, variants).map_err(|error| error.to_string())?;
    match Game::from_position(position.clone(), draw_rules).outcome() {
        Some(_) => Err("expected a position in which the game goes on".into()),
        None => Ok(position),
    }
}

fn whole_turn(position: &Position, token: &str) -> Result<Move, String> {
    (position.parse_turn(token.trim())).map_err(|error| error.to_string())
}

/// Reads what `query value` writes. That gives no distance to a cursed win or a blessed loss.
fn parse_value(words: &str) -> Option<Dtz> {
    let distance = |result| preceded((keyword(result), spaces), number);
    let past_the_limit = DrawRules::USUAL.plies + 1;
    let values = alt((
        distance("win").map(Dtz::Win),
        distance("loss").map(Dtz::Loss),
        value(Dtz::Draw, keyword("draw")),
        value(Dtz::CursedWin(past_the_limit), keyword("cursed-win")),
        value(Dtz::BlessedLoss(past_the_limit), keyword("blessed-loss")),
    ));
    whole(words, terminated(values, spaces))
}

/// The JSON parser sees one line at a time, so the line number in its message would mislead.
fn json_cause(error: &serde_json::Error) -> String {
    const MAX_CHARS: usize = 200;
    let (text, column) = (error.to_string(), error.column());
    let cause = text.strip_suffix(&format!(" at line {} column {column}", error.line()));
    let cause: String = cause.unwrap_or(&text).chars().take(MAX_CHARS).collect();
    let advice = if error.is_eof() {
        "; each object must be whole on its line"
    } else {
        ""
    };
    format!("bad JSON at column {column}: {cause}{advice}")
}
