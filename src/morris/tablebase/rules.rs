//! The rules that tables are solved for: which variants have them, their moves, and their name.

use std::fmt;
use std::str::FromStr;

use super::ban::ProbeState;
use super::{Material, PlyLimit, TablebaseError};
use crate::morris::rules::{
    Bitboard, FEWEST_MEN, FastRules, MoveList, Protection, RingBoard, Rules, Variant, keys,
};

/// Everything that the values in a tablebase depend on. The variant's name is not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableRules {
    pub fast: FastRules,
    pub protection: Protection,
    pub remill_ban: bool,
    /// The ply limit once a side has three men and none is in hand, or 0 for the usual one.
    pub endgame_plies: u16,
    pub limit: PlyLimit,
    /// If it is false, the game places by rules of its own, and has tables only for its moving phase.
    pub covers_placing: bool,
}

/// The keys that the solver handles, whatever their values.
const SOLVED_KEYS: [&str; 8] = [
    "lines",
    "men",
    "flying",
    "first-mill-wins",
    "slide-while-placing",
    "protection",
    "remill-ban",
    "endgame-draw-plies",
];
/// The keys that have no effect once the first man has slid.
const PLACING_KEYS: [&str; 3] = ["placing-mill", "first-to-slide", "full-board"];

impl TableRules {
    /// The rules of a variant's tables under the usual ply limit, if it can have any.
    pub fn of(variant: &Variant) -> Option<Self> {
        let rules = variant.rules();
        let board = rules.board.rings()?;
        if !rules.has_ordinary_moving_phase() || unsolved_combination(rules, board).is_some() {
            return None;
        }
        let covers_placing =
            rules.has_ordinary_placing_phase() && !(rules.remill_ban && rules.slide_while_placing);
        Some(Self {
            fast: FastRules {
                board,
                men: rules.men,
                flying: rules.flying,
                first_mill_wins: rules.first_mill_wins,
                slide_while_placing: rules.slide_while_placing && covers_placing,
            },
            protection: if rules.first_mill_wins {
                Protection::UnlessAll
            } else {
                rules.protection
            },
            remill_ban: rules.remill_ban,
            endgame_plies: rules.endgame_draw_plies as u16,
            limit: PlyLimit::USUAL,
            covers_placing,
        })
    }

    /// As [`Self::of`], with an error that names what the solver does not handle.
    pub fn solvable(variant: &Variant) -> Result<Self, TablebaseError> {
        Self::of(variant).ok_or_else(|| {
            let rules = variant.rules();
            let unsolved = unsolved_keys(rules, &PLACING_KEYS);
            let boards = "the solver handles only the boards of three, six, nine and twelve";
            let cause = match rules
                .board
                .rings()
                .map(|board| unsolved_combination(rules, board))
            {
                None if unsolved.is_empty() => boards.to_owned(),
                None => format!("{boards}, and does not handle {unsolved}"),
                Some(Some(cause)) => cause.to_owned(),
                Some(None) => format!("the solver does not handle {unsolved}"),
            };
            TablebaseError::unsupported(variant, cause)
        })
    }

    /// As [`Self::solvable`], but with no `max_men` the placing phase must be solvable too.
    #[cfg(feature = "solve")]
    pub fn to_solve(variant: &Variant, max_men: Option<u8>) -> Result<Self, TablebaseError> {
        let rules = Self::solvable(variant)?;
        if rules.covers_placing || max_men.is_some() {
            return Ok(rules);
        }
        let mut unsolved = unsolved_keys(variant.rules(), &[]);
        if unsolved.is_empty() {
            unsolved.push_str("remill-ban with slide-while-placing");
        }
        let cause =
            format!("the solver does not handle {unsolved}, but its moving phase can be solved");
        Err(TablebaseError::unsupported(variant, cause))
    }

    /// Whether the whole game is solved in about a second, and so needs no files.
    pub fn is_small(self) -> bool {
        let is_like_six = self.fast.men <= 6 && !self.fast.slide_while_placing;
        self.fast.board.rings() == 1 || (self.fast.board.is_small() && is_like_six)
    }

    #[must_use]
    pub fn with_limit(self, limit: PlyLimit) -> Self {
        Self { limit, ..self }
    }

    /// The ply limit that one table is solved for.
    #[inline]
    pub fn limit_in(self, table: Material) -> PlyLimit {
        let is_endgame =
            !table.is_placing() && u32::from(table.mover.min(table.other)) == FEWEST_MEN;
        if is_endgame && self.endgame_plies > 0 {
            PlyLimit(self.limit.0.min(self.endgame_plies))
        } else {
            self.limit
        }
    }

    /// The rules whose files may hold `table`, starting with these. A table does not depend on how
    /// many men the game began with, and an endgame table does not depend on how they were placed.
    #[cfg(feature = "fs")]
    pub fn sharing(self, table: Material) -> impl Iterator<Item = Self> {
        let games = [(9, false), (12, false), (10, true)].into_iter();
        let others = games.map(move |(men, slide_while_placing)| Self {
            fast: FastRules {
                men,
                slide_while_placing,
                ..self.fast
            },
            ..self
        });
        let slides = self.fast.slide_while_placing;
        let is_shared = move |other: &Self| {
            let places_alike = other.fast.slide_while_placing == slides;
            (places_alike || !table.is_placing()) && (!places_alike || other.base() != self.base())
        };
        std::iter::once(self).chain(others.filter(is_shared))
    }

    /// Those of `men` that a mill may take.
    #[inline(always)]
    pub fn removable(self, men: Bitboard) -> Bitboard {
        match self.protection {
            Protection::UnlessAll => self.fast.removable(men),
            Protection::None => men,
            Protection::Always => men & !self.fast.board.in_mills(men),
        }
    }

    /// Every move of a game that is not over, those that close a mill first.
    #[inline]
    pub fn moves(self, state: impl Into<ProbeState>) -> MoveList {
        let (state, mut moves) = (state.into(), MoveList::new());
        let layout = state.layout;
        self.fast
            .for_each_closing_step(layout, |step| match self.removable(layout.other) {
                _ if state.bans(self, step) => {}
                Bitboard::EMPTY => moves.push(step),
                removable => moves.extend(removable.into_iter().map(|man| step.taking(man))),
            });
        self.fast.add_quiet_moves(layout, &mut moves);
        moves
    }

    /// The moves that leave a mill to close another.
    #[cfg(feature = "solve")]
    #[inline]
    pub fn swings(self, state: ProbeState) -> MoveList {
        let mut swings = MoveList::new();
        self.fast.for_each_closing_step(state.layout, |step| {
            if state.leaves_mill(self, step) && !state.bans(self, step) {
                let removable = self.removable(state.layout.other).into_iter();
                swings.extend(removable.map(|man| step.taking(man)));
            }
        });
        swings
    }

    /// The built-in variant that their name starts with.
    fn base(self) -> &'static str {
        let has_diagonals = self.fast.board.has_diagonals();
        match self.fast.board.rings() {
            1 if has_diagonals => "three",
            1 => "three-plain",
            2 => "six",
            _ if has_diagonals && self.remill_ban && self.endgame_plies == 10 => "morabaraba",
            _ if has_diagonals => "twelve",
            _ if self.fast.slide_while_placing => "lasker",
            _ if self.fast.men <= 9 => "nine",
            _ => "twelve-plain",
        }
    }

    /// A variant that has these rules. It is a built-in one if any has them.
    pub fn variant(self) -> Variant {
        let usual = self.with_limit(PlyLimit::USUAL);
        let built_in = usual.to_string().parse().ok();
        built_in
            .filter(|variant| Self::of(variant) == Some(usual))
            .unwrap_or_else(|| {
                let base: Variant = self.base().parse().expect("the base is built in");
                let rules = Rules {
                    men: self.fast.men,
                    flying: self.fast.flying,
                    first_mill_wins: self.fast.first_mill_wins,
                    slide_while_placing: self.fast.slide_while_placing,
                    protection: self.protection,
                    remill_ban: self.remill_ban,
                    endgame_draw_plies: self.endgame_plies.into(),
                    ..base.rules().clone()
                };
                Variant::new("custom", rules).expect("they came from valid rules")
            })
    }
}

/// Why the solver does not handle some keys together, though it handles each alone.
fn unsolved_combination(rules: &Rules, board: &RingBoard) -> Option<&'static str> {
    if board.rings() == 1 && (rules.flying || !rules.first_mill_wins) {
        Some("on the 3x3 board the solver needs first-mill-wins, and no flying")
    } else if rules.remill_ban && rules.protection == Protection::Always {
        Some("the solver does not handle remill-ban where mills are always safe")
    } else {
        None
    }
}

/// The keys that the solver does not handle, with their values, leaving out the `ignored` ones.
fn unsolved_keys(rules: &Rules, ignored: &[&str]) -> String {
    let defaults = keys(Variant::default().rules());
    let is_listed = |key: &str| SOLVED_KEYS.contains(&key) || ignored.contains(&key);
    let unsolved = keys(rules).into_iter();
    let unsolved =
        unsolved.filter(|(key, value)| !is_listed(key) && defaults.get(key) != Some(value));
    let settings: Vec<_> = unsolved
        .map(|(key, value)| format!("{key} = {value}"))
        .collect();
    settings.join(", ")
}

/// The name that their files start with: a built-in variant's, with a further suffix for each rule
/// that no variant's name can express.
impl fmt::Display for TableRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (base, fast) = (self.base(), self.fast);
        let (is_grid, is_morabaraba) = (fast.board.rings() == 1, base == "morabaraba");
        f.write_str(base)?;
        for (suffix, applies) in [
            ("-nofly", !fast.flying && !is_grid),
            ("-firstmill", fast.first_mill_wins && !is_grid),
            ("-safemills", self.protection == Protection::Always),
            ("-noprotection", self.protection == Protection::None),
            ("-earlyslides", fast.slide_while_placing && base != "lasker"),
            ("-remillban", self.remill_ban && !is_morabaraba),
        ] {
            if applies {
                f.write_str(suffix)?;
            }
        }
        if self.endgame_plies > 0 && !is_morabaraba {
            write!(f, "-endgame{}", self.endgame_plies)?;
        }
        if self.limit != PlyLimit::USUAL {
            write!(f, "-plies{}", self.limit.0)?;
        }
        Ok(())
    }
}

/// Reads that name, and no other spelling of it.
impl FromStr for TableRules {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        let mut ends = name
            .match_indices('-')
            .map(|(end, _)| end)
            .chain([name.len()])
            .rev();
        let (end, variant) = ends
            .find_map(|end| Some((end, name[..end].parse::<Variant>().ok()?)))
            .ok_or(())?;
        let (mut rules, mut limit) = (variant.rules().clone(), PlyLimit::USUAL);
        for suffix in name[end..].split('-').skip(1) {
            let word = suffix.trim_end_matches(|c: char| c.is_ascii_digit());
            match (word, suffix[word.len()..].parse::<u16>()) {
                ("noprotection", _) => rules.protection = Protection::None,
                ("earlyslides", _) => rules.slide_while_placing = true,
                ("remillban", _) => rules.remill_ban = true,
                ("endgame", Ok(plies)) => rules.endgame_draw_plies = plies.into(),
                ("plies", Ok(plies)) => limit = PlyLimit::of(plies.into()),
                _ => return Err(()),
            }
        }
        let parsed = Variant::new("custom", rules)
            .ok()
            .as_ref()
            .and_then(Self::of);
        let parsed = parsed.map(|rules| rules.with_limit(limit));
        parsed.filter(|rules| rules.to_string() == name).ok_or(())
    }
}
