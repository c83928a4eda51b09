//! A record as `query records` gives it to a GUI.

use serde::Serialize;
use serde_json::{Map, Value};

use super::contents::{Annotation, Record};
use super::read::RecordError;
use super::rule_tags;

/// One game of a text, or why it cannot be read.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum RecordView {
    Game {
        /// The tags that set the game up.
        setup: Map<String, Value>,
        /// The other tags, without those that say "unknown".
        tags: Map<String, Value>,
        moves: Vec<String>,
        annotations: Vec<AnnotationView>,
        pgn: String,
    },
    Error {
        error: String,
    },
}

#[derive(Debug, Serialize)]
pub struct AnnotationView {
    /// The number of moves that come before it.
    after: usize,
    #[serde(flatten)]
    content: AnnotationContent,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum AnnotationContent {
    Comment(String),
    Glyph(u8),
    Variation(String),
}

impl From<&Record> for RecordView {
    fn from(record: &Record) -> Self {
        let setup = rule_tags::tags_of(&record.game).into_iter();
        let result = record.result_text();
        let tags = record.known_tags(&result).into_iter();
        let title = record.title_comment().map(|comment| (0, comment));
        let annotations = title.into_iter().chain(record.annotations.iter().cloned());
        Self::Game {
            setup: setup
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            tags: tags
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            moves: record.game.tokens(),
            annotations: annotations.map(AnnotationView::from).collect(),
            pgn: record.to_string(),
        }
    }
}

impl From<&RecordError> for RecordView {
    fn from(error: &RecordError) -> Self {
        let error = error.without_flag().to_string();
        Self::Error { error }
    }
}

impl From<(usize, Annotation)> for AnnotationView {
    fn from((after, annotation): (usize, Annotation)) -> Self {
        let content = match annotation {
            Annotation::Comment(comment) => AnnotationContent::Comment(comment),
            Annotation::Glyph(glyph) => AnnotationContent::Glyph(glyph),
            Annotation::Variation(variation) => AnnotationContent::Variation(variation),
        };
        Self { after, content }
    }
}
