//! The rule options of Sanmill, another Morris program, translated to and from our rules.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{char, space0};
use nom::combinator::opt;
use nom::sequence::preceded;

use crate::morris::rules::{
    Blocked, Color, DrawRules, FullBoard, PlacingMill, Protection, Rules, Variant, Variants,
};
use crate::text::echo;

const MEN: &str = "PiecesCount";
const DIAGONALS: &str = "HasDiagonalLines";
const NO_PROTECTION: &str = "MayRemoveFromMillsAlways";
const BLACK_SLIDES_FIRST: &str = "IsDefenderMoveFirst";
const DRAW_PLIES: &str = "NMoveRule";
const ENDGAME_DRAW_PLIES: &str = "EndgameNMoveRule";
const REPETITIONS: &str = "ThreefoldRepetitionRule";

type Switch = (&'static str, fn(&mut Rules) -> &mut bool);

/// The options that are one of our switches by another name.
const SWITCHES: [Switch; 6] = [
    ("MayFly", |rules| &mut rules.flying),
    ("MayMoveInPlacingPhase", |rules| {
        &mut rules.slide_while_placing
    }),
    ("MayRemoveMultiple", |rules| {
        &mut rules.double_mill_takes_two
    }),
    ("RestrictRepeatedMillsFormation", |rules| {
        &mut rules.remill_ban
    }),
    ("OneTimeUseMill", |rules| &mut rules.one_time_mills),
    ("InterventionCaptureEnabled", |rules| {
        &mut rules.intervention
    }),
];

/// An option whose values are numbered, with the numbers that we have a rule for.
type NumberedOption<T> = (&'static str, &'static [(u32, T)]);

const PLACING_MILL: NumberedOption<PlacingMill> = (
    "MillFormationActionInPlacingPhase",
    &[
        (0, PlacingMill::Takes),
        (1, PlacingMill::TakesFromHand),
        (4, PlacingMill::BlocksPoint),
        (5, PlacingMill::CountsAtEnd),
    ],
);
const FULL_BOARD: NumberedOption<FullBoard> = (
    "BoardFullAction",
    &[
        (0, FullBoard::WhiteLoses),
        (1, FullBoard::BothTake),
        (3, FullBoard::WhiteTakes),
        (4, FullBoard::Draw),
    ],
);
const BLOCKED: NumberedOption<Blocked> = (
    "StalemateAction",
    &[
        (0, Blocked::Loses),
        (1, Blocked::Passes),
        (4, Blocked::Draws),
    ],
);

/// Switches of older versions, each with a value and the numbered option that it now stands for.
const OLD_SWITCHES: [(&str, bool, &str, u32); 6] = [
    ("HasBannedLocations", true, PLACING_MILL.0, 4),
    (
        "MayOnlyRemoveUnplacedPieceInPlacingPhase",
        true,
        PLACING_MILL.0,
        1,
    ),
    ("IsWhiteLoseButNotDrawWhenBoardFull", true, FULL_BOARD.0, 0),
    ("IsWhiteLoseButNotDrawWhenBoardFull", false, FULL_BOARD.0, 4),
    ("IsBlackLoseButNotDrawWhenBoardFull", false, FULL_BOARD.0, 4),
    ("IsLoseButNotChangeSideWhenNoWay", false, BLOCKED.0, 1),
];

type Fixed = (&'static str, u32, fn(&Rules) -> bool);

/// Options that we can follow at one value only, each with the rules in which it matters.
const FIXED: [Fixed; 11] = [
    ("PiecesAtLeastCount", 3, |_| true),
    ("FlyPieceCount", 3, |rules| rules.flying),
    ("StopPlacingWhenTwoEmptySquares", 0, Rules::can_fill_board),
    ("CustodianCaptureEnabled", 0, |_| true),
    ("LeapCaptureEnabled", 0, |_| true),
    ("InterventionCaptureOnSquareEdges", 1, |rules| {
        rules.intervention
    }),
    ("InterventionCaptureOnCrossLines", 1, |rules| {
        rules.intervention
    }),
    ("InterventionCaptureOnDiagonalLines", 1, |rules| {
        rules.intervention && rules.board.has_diagonals()
    }),
    ("InterventionCaptureInPlacingPhase", 1, |rules| {
        rules.intervention
    }),
    ("InterventionCaptureInMovingPhase", 1, |rules| {
        rules.intervention
    }),
    ("InterventionCaptureOnlyWhenOwnPiecesLeq3", 0, |rules| {
        rules.intervention
    }),
];

/// The name of a rule set that Sanmill's options describe and no built-in variant has.
const CUSTOM_NAME: &str = "sanmill";

/// The rules of `nine`, on its board or on the one with diagonals. Sanmill has no others.
fn rules_of_nine(has_diagonals: bool) -> Rules {
    let name = if has_diagonals { "twelve" } else { "nine" };
    let variant: Variant = name.parse().expect("a built-in name");
    Rules {
        men: 9,
        ..variant.rules().clone()
    }
}

/// Why some rules have no counterpart on the other side.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SanmillError {
    #[error("Sanmill does not play {0}: {1}")]
    Variant(Variant, &'static str),
    #[error("Sanmill does not play by these draw rules: {0}")]
    DrawRules(&'static str),
    #[error("the setting '{0} = {1}' is not {2}")]
    BadValue(&'static str, String, &'static str),
    #[error("the setting '{0} = {1}' is a rule that Moriarty does not have")]
    Unsupported(&'static str, String),
    #[error("the settings make no game that Moriarty can play: {0}")]
    Conflict(String),
}

impl Variant {
    /// The value of each of Sanmill's rule options that makes it play this variant.
    pub(crate) fn sanmill_options(
        &self,
        draws: DrawRules,
    ) -> Result<Vec<(&'static str, String)>, SanmillError> {
        let mut rules = self.rules().clone();
        let has_diagonals = rules.board.has_diagonals();
        let refuse = |cause| Err(SanmillError::Variant(self.clone(), cause));
        let endgame_plies = match rules.endgame_draw_plies {
            0 => draws.plies,
            plies => plies.min(draws.plies),
        };
        if rules.board != rules_of_nine(has_diagonals).board {
            return refuse("its only boards are those of nine and twelve");
        } else if !(9..=12).contains(&rules.men) {
            return refuse("it has 9 to 12 men a side");
        } else if rules.first_mill_wins {
            return refuse("it has no game that the first mill wins");
        } else if rules.protection == Protection::Always {
            return refuse("it has no game in which mills are always safe");
        } else if !(10..=200).contains(&draws.plies) {
            return Err(SanmillError::DrawRules("its limit is 10 to 200 plies"));
        } else if ![0, 3].contains(&draws.repetitions) {
            return Err(SanmillError::DrawRules(
                "it draws at 3 repetitions or never",
            ));
        } else if endgame_plies < 5 {
            return refuse("its limit in the endgame is at least 5 plies");
        }
        let mut options = vec![
            (MEN, rules.men.to_string()),
            (DIAGONALS, has_diagonals.to_string()),
            (
                NO_PROTECTION,
                (rules.protection == Protection::None).to_string(),
            ),
            (
                BLACK_SLIDES_FIRST,
                (rules.first_to_slide == Color::Black).to_string(),
            ),
            number_of(PLACING_MILL, &rules.placing_mill),
            number_of(FULL_BOARD, &rules.full_board),
            number_of(BLOCKED, &rules.blocked),
            (DRAW_PLIES, draws.plies.to_string()),
            (ENDGAME_DRAW_PLIES, endgame_plies.to_string()),
            (REPETITIONS, (draws.repetitions != 0).to_string()),
        ];
        options.extend(SWITCHES.map(|(name, switch)| (name, switch(&mut rules).to_string())));
        Ok(options)
    }
}

fn number_of<T: PartialEq>((name, values): NumberedOption<T>, rule: &T) -> (&'static str, String) {
    let found = values.iter().find(|(_, value)| value == rule);
    (name, found.expect("each rule has a number").0.to_string())
}

/// The rule options in some text, such as the `Name = value` lines of Sanmill's feedback.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SanmillSettings(Vec<(&'static str, String)>);

impl SanmillSettings {
    /// Finds each `Name = value`, `Name: value` and `Name value VALUE` whose name is a rule option's.
    pub fn find_in(text: &str) -> Self {
        let sign = alt((tag::<_, _, ()>("="), tag(":"), tag("value")));
        let value = take_till(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '`'));
        let mut assignment = preceded((opt(char('"')), space0, sign, space0), value);
        let (mut settings, mut end) = (Self::default(), 0);
        for word in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
            let name = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
            let after = &text[end + name.len()..];
            end += word.len();
            if let Some(name) = option_called(name)
                && let Ok((_, value)) = assignment.parse(after.get(..64).unwrap_or(after))
            {
                settings.set(name, echo(value));
            }
        }
        settings
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds later settings, which take the place of earlier ones with the same name.
    pub fn extend(&mut self, later: Self) {
        for (name, value) in later.0 {
            self.set(name, value);
        }
    }

    fn set(&mut self, name: &'static str, value: String) {
        self.0.retain(|&(earlier, _)| earlier != name);
        self.0.push((name, value));
    }

    /// The variant that the settings describe, by its built-in name if it has one. Settings that do
    /// not give the number of men only change the `assumed` variant.
    pub fn variant(&self, assumed: Option<&Variant>) -> Result<Variant, SanmillError> {
        let is_usable = |variant: &&Variant| variant.sanmill_options(DrawRules::USUAL).is_ok();
        let assumed = assumed
            .filter(|_| self.text(MEN).is_none())
            .filter(is_usable);
        let rules =
            self.rules(assumed.map_or_else(|| rules_of_nine(false), |v| v.rules().clone()))?;
        let variants = Variants::default();
        let is_the_same = |variant: &&Variant| {
            let full_board = variant.rules().full_board;
            // Sanmill's usual game of twelve men is ours, except that White loses on a full board.
            let is_usual =
                (rules.full_board, full_board) == (FullBoard::WhiteLoses, FullBoard::Draw);
            let is_moot = !rules.can_fill_board() || matches!(self.number(FULL_BOARD.0), Ok(None));
            (is_usual || is_moot || rules.full_board == full_board)
                && *variant.rules()
                    == Rules {
                        full_board,
                        ..rules.clone()
                    }
        };
        match assumed.into_iter().chain(variants.iter()).find(is_the_same) {
            Some(known) => Ok(known.clone()),
            None => Variant::new(CUSTOM_NAME, rules)
                .map_err(|error| SanmillError::Conflict(error.to_string())),
        }
    }

    /// Whether the settings say that White loses on a full board, which [`Self::variant`] may not.
    pub fn white_loses_on_a_full_board(&self) -> bool {
        self.choice(FULL_BOARD) == Ok(Some(FullBoard::WhiteLoses))
    }

    /// The draw rules that the settings give, and those of `assumed` where they are silent.
    pub fn draw_rules(&self, assumed: DrawRules) -> Result<DrawRules, SanmillError> {
        let mut draws = assumed;
        draws.plies = self.number(DRAW_PLIES)?.unwrap_or(draws.plies);
        if let Some(is_on) = self.switch(REPETITIONS)? {
            draws.repetitions = if is_on { 3 } else { 0 };
        }
        Ok(draws)
    }

    fn rules(&self, mut rules: Rules) -> Result<Rules, SanmillError> {
        if let Some(men) = self.number(MEN)? {
            rules.men = u8::try_from(men).map_err(|_| self.unsupported(MEN))?;
        }
        if let Some(has_diagonals) = self.switch(DIAGONALS)? {
            rules.board = rules_of_nine(has_diagonals).board;
        }
        for (name, switch) in SWITCHES {
            if let Some(is_on) = self.switch(name)? {
                *switch(&mut rules) = is_on;
            }
        }
        if let Some(is_on) = self.switch(NO_PROTECTION)? {
            rules.protection = if is_on {
                Protection::None
            } else {
                Protection::UnlessAll
            };
        }
        if let Some(is_on) = self.switch(BLACK_SLIDES_FIRST)? {
            rules.first_to_slide = if is_on { Color::Black } else { Color::White };
        }
        rules.placing_mill = self.choice(PLACING_MILL)?.unwrap_or(rules.placing_mill);
        rules.blocked = self.choice(BLOCKED)?.unwrap_or(rules.blocked);
        if rules.can_fill_board() {
            rules.full_board = self.choice(FULL_BOARD)?.unwrap_or(rules.full_board);
        }
        if let Some(plies) = self.number(ENDGAME_DRAW_PLIES)? {
            let is_in_force = plies < self.draw_rules(DrawRules::USUAL)?.plies;
            rules.endgame_draw_plies = if is_in_force { plies } else { 0 };
        }
        for (name, only, matters) in FIXED {
            if matters(&rules) && self.number(name)?.is_some_and(|value| value != only) {
                return Err(self.unsupported(name));
            }
        }
        Ok(rules)
    }

    fn text(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|&&(known, _)| known == name);
        found.map(|(_, value)| value.as_str())
    }

    /// An option's value, with 0 and 1 for false and true.
    fn number(&self, name: &'static str) -> Result<Option<u32>, SanmillError> {
        let Some(text) = self.text(name) else {
            return Ok(None);
        };
        let plain = text.trim_end_matches('.').to_ascii_lowercase();
        let number = plain
            .parse()
            .map(|is_on: bool| u32::from(is_on))
            .or_else(|_| plain.parse());
        let number = number.ok().filter(|&number| number <= 10_000);
        let expected = "true, false or a number up to 10000";
        (number.map(Some)).ok_or_else(|| SanmillError::BadValue(name, text.into(), expected))
    }

    fn switch(&self, name: &'static str) -> Result<Option<bool>, SanmillError> {
        match self.number(name)? {
            Some(number @ 2..) => Err(SanmillError::BadValue(
                name,
                number.to_string(),
                "true or false",
            )),
            number => Ok(number.map(|number| number == 1)),
        }
    }

    fn choice<T: Copy>(
        &self,
        (name, values): NumberedOption<T>,
    ) -> Result<Option<T>, SanmillError> {
        let mut number = self.number(name)?;
        for (old, value, _, meaning) in OLD_SWITCHES.into_iter().filter(|old| old.2 == name) {
            if self.text(name).is_none() && self.switch(old)? == Some(value) {
                // Two old switches at once make a rule that has no number.
                if number.is_some() {
                    return Err(self.unsupported(old));
                }
                number = Some(meaning);
            }
        }
        let rule = |number| values.iter().find(|&&(known, _)| known == number);
        let rule = |number| {
            rule(number)
                .map(|&(_, rule)| rule)
                .ok_or_else(|| self.unsupported(name))
        };
        number.map(rule).transpose()
    }

    fn unsupported(&self, name: &'static str) -> SanmillError {
        SanmillError::Unsupported(name, self.text(name).unwrap_or_default().into())
    }
}

/// The rule option with this name, in either case. The app's own files spell three of them otherwise.
fn option_called(name: &str) -> Option<&'static str> {
    const IN_THE_APP: [(&str, &str); 3] = [
        ("EnableInterventionCapture", "InterventionCaptureEnabled"),
        ("EnableCustodianCapture", "CustodianCaptureEnabled"),
        ("EnableLeapCapture", "LeapCaptureEnabled"),
    ];
    let names = [
        MEN,
        DIAGONALS,
        NO_PROTECTION,
        BLACK_SLIDES_FIRST,
        PLACING_MILL.0,
        FULL_BOARD.0,
    ]
    .into_iter()
    .chain([BLOCKED.0, DRAW_PLIES, ENDGAME_DRAW_PLIES, REPETITIONS])
    .chain(SWITCHES.map(|(name, _)| name))
    .chain(OLD_SWITCHES.map(|(name, ..)| name))
    .chain(FIXED.map(|(name, ..)| name));
    let mut spellings = names.map(|name| (name, name)).chain(IN_THE_APP);
    let found = spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(name));
    found.map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variant(settings: &str) -> String {
        match SanmillSettings::find_in(settings).variant(None) {
            Ok(variant) if variant.is_built_in() => variant.to_string(),
            Ok(variant) => variant.definition(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_variant_that_sanmill_plays_is_found_again_from_its_options() {
        let mut played = 0;
        for known in Variants::default().iter() {
            if let Ok(options) = known.sanmill_options(DrawRules::USUAL) {
                let lines = options
                    .iter()
                    .map(|(name, value)| format!("{name} = {value}"));
                assert_eq!(variant(&lines.collect::<Vec<_>>().join("\n")), known.name());
                played += 1;
            }
        }
        // Its 13 rule sets, and five of ours without flying or diagonals.
        assert_eq!(played, 18);
    }

    #[test]
    fn settings_give_the_rules_or_name_the_option_that_we_lack() {
        let twelve = "PiecesCount = 12 HasDiagonalLines = true";
        for (settings, expected) in [
            (format!("{twelve} BoardFullAction = 0"), "twelve"),
            (
                "PiecesCount=9 BoardFullAction=2 MayFly=false FlyPieceCount=4".into(),
                "nine-nofly",
            ),
            (
                "setoption name MayFly value 0, hasBannedLocations: True".into(),
                "chengsanqi",
            ),
            (
                "IsLoseButNotChangeSideWhenNoWay = false".into(),
                "blocked = 'passes'",
            ),
            (
                format!("{twelve} BoardFullAction = 2"),
                "'BoardFullAction = 2' is a rule",
            ),
            ("FlyPieceCount = 4".into(), "'FlyPieceCount = 4' is a rule"),
            (
                "EnableLeapCapture = true".into(),
                "'LeapCaptureEnabled = true' is a rule",
            ),
            ("MayFly = perhaps".into(), "'MayFly = perhaps' is not"),
            ("PiecesCount = 14".into(), "14 men a side do not fit"),
        ] {
            let found = variant(&settings);
            let is_a_message = expected.contains(' ');
            assert!(
                found == expected || (is_a_message && found.contains(expected)),
                "{found}"
            );
        }
    }
}
