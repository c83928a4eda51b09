//! The tags that say which game a record is of and where it starts, read and written.

use std::borrow::Cow;
use std::cell::RefCell;
use std::iter;
use std::sync::Arc;

use super::contents::find_tag;
use super::variant_names::variant_called;
use crate::any::{Game, Rules, Variant};
use crate::morra::{self, Board, BoardError};
use crate::morris::{self, DrawRules, SanmillSettings};
use crate::text::echo;

pub const VARIANT: &str = "Variant";
pub const SET_UP: &str = "SetUp";
pub const FEN: &str = "FEN";
/// The definition of a user's variant. A long one goes on in `VariantRules2` and so on.
const DEFINITION: &str = "VariantRules";
const BOARD: &str = "BoardName";
const RINGS: &str = "Rings";
/// A long list goes on in `Spots2`, `Spots3` and so on.
const SPOTS: &str = "Spots";
/// These two keep each line within the 255 characters that PGN allows.
const SPOTS_PER_TAG: usize = 20;
const DEFINITION_BYTES_PER_TAG: usize = 200;
/// The rules that draw a game by counting, each with its greatest value.
const DRAW_PLIES: (&str, u32) = ("DrawPlies", Rules::MAX_DRAW_PLIES);
const DRAW_REPETITIONS: (&str, u32) = ("DrawRepetitions", Rules::MAX_DRAW_REPETITIONS);
const MAX_ROUNDS: (&str, u32) = ("MaxRounds", Rules::MAX_ROUND_LIMIT);
/// `PlayOK`'s code for the game, with its options after a comma.
pub const GAME_TYPE: &str = "GameType";
const PLAYOK_MORRIS: &str = "70";

/// Values of the `Variant` tag that say nothing of the rules.
const NO_VARIANT: [&str; 4] = ["custom", "unknown", "?", "-"];

/// A tag as it is written.
pub type RuleTag = (Cow<'static, str>, String);

/// All that a record says before its moves.
#[derive(Clone, Debug, Default)]
pub struct GameHeader {
    pub tags: Vec<(String, String)>,
    pub settings: SanmillSettings,
    /// A position on a line of its own, which takes the place of a `FEN` tag.
    pub position: Option<String>,
}

impl GameHeader {
    /// A tag's value. An empty tag says nothing.
    fn tag(&self, name: &str) -> Option<&str> {
        Some(find_tag(&self.tags, name)?.trim()).filter(|value| !value.is_empty())
    }

    /// The values of a tag and of its numbered continuations, in order.
    fn continued_tag(&self, name: &str) -> String {
        let parts = self
            .tags
            .iter()
            .filter_map(|(other, value)| Some((part_number(other, name)?, value.as_str())));
        let mut parts: Vec<_> = parts.collect();
        parts.sort_by_key(|&(number, _)| number);
        let values: Vec<_> = parts.into_iter().map(|(_, value)| value).collect();
        values.join(" ")
    }
}

/// Sets up the game that each header of a file describes.
pub struct GameLoader<'a> {
    defaults: &'a Rules,
    /// The games of a file mostly share one board and one variant, which are slow to build.
    last_board: LastBuilt<Arc<Board>>,
    last_variant: LastBuilt<Variant>,
}

/// A value, and the text that it was built from.
type LastBuilt<T> = RefCell<Option<(String, T)>>;

fn build_once<T: Clone>(
    last: &LastBuilt<T>,
    text: &str,
    build: impl FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    match &mut *last.borrow_mut() {
        Some((known, value)) if known == text => Ok(value.clone()),
        last => Ok(last.insert((text.to_owned(), build()?)).1.clone()),
    }
}

impl<'a> GameLoader<'a> {
    /// `defaults` apply where a header is silent.
    pub fn new(defaults: &'a Rules) -> Self {
        Self {
            defaults,
            last_board: RefCell::default(),
            last_variant: RefCell::default(),
        }
    }

    pub fn game(&self, header: &GameHeader) -> Result<Game, String> {
        let stated = self.stated_variant(header)?;
        let variant = stated.as_ref().unwrap_or(&self.defaults.variant);
        let game = start(&self.rules(variant.clone(), header)?, header)?;
        match stated {
            Some(named) if named != game.variant() => {
                let source = if header.settings.is_empty() {
                    "the Variant tag says"
                } else {
                    "the settings say"
                };
                Err(format!(
                    "{source} {named}, but the position is of {}",
                    game.variant()
                ))
            }
            _ => Ok(game),
        }
    }

    /// The game as one of `variant`. It is `None` if the header states a variant of its own.
    pub fn game_assuming(&self, variant: &morris::Variant, header: &GameHeader) -> Option<Game> {
        let variant = Variant::Morris(variant.clone());
        if self.stated_variant(header) != Ok(None) {
            return None;
        }
        let game = start(&self.rules(variant.clone(), header).ok()?, header).ok()?;
        (game.variant() == variant).then_some(game)
    }

    /// The variant by the record's own definition, by its name, or by Sanmill's settings.
    fn stated_variant(&self, header: &GameHeader) -> Result<Option<Variant>, String> {
        let says_nothing = |name: &str| {
            NO_VARIANT
                .iter()
                .any(|word| word.eq_ignore_ascii_case(name))
                && !self.defaults.variants.iter().any(|own| own.name() == name)
        };
        let variant = match (header.tag(VARIANT), header.tag(DEFINITION)) {
            (Some(name), Some(_)) => {
                let definition = header.continued_tag(DEFINITION);
                build_once(&self.last_variant, &format!("{name}\n{definition}"), || {
                    let variant = morris::Variant::from_definition(name, &definition);
                    let variant = variant.map_err(|cause| format!("bad {DEFINITION} tag: {cause}"));
                    variant.map(Variant::Morris)
                })
            }
            (None, Some(_)) => Err(format!("a {DEFINITION} tag needs a Variant tag to name it")),
            (Some(name), None) if !says_nothing(name) => {
                build_once(&self.last_variant, name, || {
                    variant_called(name, self.defaults)
                })
            }
            _ if header.settings.is_empty() => return Ok(None),
            _ => {
                let assumed = match &self.defaults.variant {
                    Variant::Morris(variant) => Some(variant),
                    Variant::Morra => None,
                };
                let variant = header.settings.variant(assumed);
                variant
                    .map(Variant::Morris)
                    .map_err(|error| error.to_string())
            }
        };
        variant.map(Some)
    }

    fn rules(&self, variant: Variant, header: &GameHeader) -> Result<Rules, String> {
        if let Some(kind) = header.tag(GAME_TYPE)
            && kind.split(',').next() != Some(PLAYOK_MORRIS)
        {
            let kind = echo(kind);
            return Err(format!(
                "GameType '{kind}' is not PlayOK's Morris, which is {PLAYOK_MORRIS}"
            ));
        }
        let mut rules = self.defaults.clone();
        rules.variant = variant;
        rules.draws =
            (header.settings.draw_rules(rules.draws)).map_err(|error| error.to_string())?;
        for ((name, most), rule) in [
            (DRAW_PLIES, &mut rules.draws.plies),
            (DRAW_REPETITIONS, &mut rules.draws.repetitions),
            (MAX_ROUNDS, &mut rules.max_rounds),
        ] {
            if let Some(text) = header.tag(name) {
                let number = text.parse().ok().filter(|&number| number <= most);
                *rule = number.ok_or_else(|| {
                    let text = echo(text);
                    format!("the {name} tag is '{text}', and not a number from 0 to {most}")
                })?;
            }
        }
        match (header.tag(RINGS), header.tag(SPOTS)) {
            (None, None) => {}
            (Some(rings), Some(_)) => {
                let text = board_file(header.tag(BOARD), rings, &header.continued_tag(SPOTS));
                rules.board = build_once(&self.last_board, &text, || board(&text))?;
            }
            _ => return Err("a board needs both a Rings and a Spots tag".into()),
        }
        Ok(rules)
    }
}

/// The game at the header's start position.
fn start(rules: &Rules, header: &GameHeader) -> Result<Game, String> {
    let game = match header.position.as_deref().or(header.tag(FEN)) {
        None if header.tag(SET_UP) == Some("1") => {
            return Err("the SetUp tag is 1, but there is no FEN tag".into());
        }
        // Some match managers write the usual start as a word.
        None | Some("startpos") => Game::new(rules),
        Some(fen) => Game::from_fen(rules, fen),
    };
    let game = game.map_err(|error| error.to_string())?;
    if header.tag(SET_UP) == Some("0") && !game.has_usual_start() {
        return Err("the SetUp tag is 0, but the position is not the usual start".into());
    }
    Ok(game)
}

/// Writes the tags as a board file, so that the parser of board files can check them.
fn board_file(name: Option<&str>, rings: &str, spots: &str) -> String {
    let quoted = toml::Value::from;
    let rings: Vec<_> = rings.split_whitespace().collect();
    let mut lines = vec![format!("rings = [{}]", rings.join(","))];
    lines.extend(name.map(|name| format!("name = {}", quoted(name))));
    lines.extend(spots.split_whitespace().map(|spot| {
        let (from, to) = spot.split_once('-').unwrap_or((spot, ""));
        format!("spots.{} = {}", quoted(from), quoted(to))
    }));
    lines.join("\n")
}

fn board(file: &str) -> Result<Arc<Board>, String> {
    Board::parse(file)
        .map(Arc::new)
        .map_err(|error| match error {
            BoardError::Invalid { cause, .. } => format!("bad Rings or Spots tag: {cause}"),
            other => other.to_string(),
        })
}

/// Which part of the continued tag `stem` this tag is, if any.
fn part_number(name: &str, stem: &str) -> Option<u64> {
    let (start, digits) = name.split_at_checked(stem.len())?;
    let is_part =
        start.eq_ignore_ascii_case(stem) && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_part.then(|| digits.parse().unwrap_or(1))
}

/// Whether [`tags_of`] takes the place of this tag.
pub fn is_rule_tag(name: &str) -> bool {
    let start = [VARIANT, SET_UP, FEN, BOARD, RINGS, GAME_TYPE];
    let draws = [DRAW_PLIES.0, DRAW_REPETITIONS.0, MAX_ROUNDS.0];
    start
        .iter()
        .chain(&draws)
        .any(|known| known.eq_ignore_ascii_case(name))
        || [SPOTS, DEFINITION]
            .iter()
            .any(|stem| part_number(name, stem).is_some())
}

/// The tags that let a record of this game stand alone.
pub fn tags_of(game: &Game) -> Vec<RuleTag> {
    let mut tags = vec![(VARIANT.into(), game.variant().to_string())];
    if matches!(game, Game::Morra(_)) || !game.has_usual_start() {
        tags.extend([(SET_UP.into(), "1".into()), (FEN.into(), game.start_fen())]);
    }
    match game {
        Game::Morris(game) => {
            tags.extend(draw_tags(game.draw_rules()));
            tags.extend(definition_tags(game.position().variant()));
        }
        Game::Morra(game) => {
            tags.extend(count_tag(
                MAX_ROUNDS,
                game.max_rounds(),
                morra::Game::DEFAULT_MAX_ROUNDS,
            ));
            tags.extend(board_tags(game.board()));
        }
    }
    tags
}

/// The tags of those draw rules that are not the usual ones.
pub fn draw_tags(draws: DrawRules) -> impl Iterator<Item = RuleTag> {
    let usual = DrawRules::default();
    let repetitions = count_tag(DRAW_REPETITIONS, draws.repetitions, usual.repetitions);
    count_tag(DRAW_PLIES, draws.plies, usual.plies)
        .into_iter()
        .chain(repetitions)
}

fn count_tag((name, _): (&'static str, u32), count: u32, usual: u32) -> Option<RuleTag> {
    (count != usual).then(|| (name.into(), count.to_string()))
}

fn definition_tags(variant: &morris::Variant) -> impl Iterator<Item = RuleTag> {
    let mut parts: Vec<String> = Vec::new();
    if !variant.is_built_in() {
        for item in variant.definition().split_inclusive(", ") {
            match parts.last_mut() {
                Some(part) if part.len() + item.len() <= DEFINITION_BYTES_PER_TAG => {
                    part.push_str(item);
                }
                _ => parts.push(item.into()),
            }
        }
    }
    continued(
        DEFINITION,
        parts.into_iter().map(|part| part.trim_end().into()),
    )
}

fn board_tags(board: &Board) -> Vec<RuleTag> {
    let rings: Vec<_> = board.rings().iter().map(u8::to_string).collect();
    let spots: Vec<_> = board
        .spots()
        .map(|(from, to)| format!("{from}-{to}"))
        .collect();
    let mut tags = vec![
        (BOARD.into(), board.name().into()),
        (RINGS.into(), rings.join(" ")),
    ];
    tags.extend(continued(
        SPOTS,
        spots.chunks(SPOTS_PER_TAG).map(|list| list.join(" ")),
    ));
    tags
}

/// Names the parts of a long value `Name`, `Name2`, `Name3` and so on.
fn continued(
    name: &'static str,
    parts: impl Iterator<Item = String>,
) -> impl Iterator<Item = RuleTag> {
    let later_names = (2..).map(move |number| format!("{name}{number}").into());
    parts
        .zip(iter::once(name.into()).chain(later_names))
        .map(|(part, name)| (name, part))
}
