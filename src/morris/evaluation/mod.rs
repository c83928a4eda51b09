//! Static evaluation: an estimate of a position for the side to move, in hundredths of a man.
//!
//! A few rule sets have a network, and others borrow the one whose rules are nearest. Rules that are
//! like none of them have a handcrafted evaluation.

pub mod features;
mod handcrafted;
pub mod network;

use std::sync::{LazyLock, OnceLock};

pub use self::handcrafted::evaluate_state;

use self::features::Patterns;
use self::network::Network;
use super::embedded::{Embedded, embedded};
use super::hardware::cpu::Cpu;
use super::rules::{FastRules, Layout, PlacingMill, Rules, State, Variant};

/// The score of a position that a network takes to be won.
const NETWORK_WIN: f32 = 300.0;

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

/// The files that `moriarty lab train` wrote, each with the variant that it was trained for.
const NETWORK_FILES: &[(&str, Embedded)] = &[
    ("nine", embedded!("nine.net")),
    ("nine-nofly", embedded!("nine-nofly.net")),
    ("twelve", embedded!("twelve.net")),
    ("morabaraba", embedded!("morabaraba.net")),
    ("lasker", embedded!("lasker.net")),
    ("chamgonu", embedded!("chamgonu.net")),
    ("mulmulan", embedded!("mulmulan.net")),
    ("elfilja", embedded!("elfilja.net")),
];

/// How differently two rule sets play. It is 0 for the same rules, whatever the order of their lines.
pub fn distance(rules: &Rules, other: &Rules) -> u32 {
    let has_same_board = match (rules.board.rings(), other.board.rings()) {
        (None, None) => rules.board == other.board,
        (rings, other_rings) => rings == other_rings,
    };
    let differences = [
        (12, !has_same_board),
        (12, rules.first_mill_wins != other.first_mill_wins),
        (12, rules.intervention != other.intervention),
        (8, rules.slide_while_placing != other.slide_while_placing),
        (6, rules.flying != other.flying),
        (4, rules.placing_mill != other.placing_mill),
        (4, rules.one_time_mills != other.one_time_mills),
        (2, rules.blocked != other.blocked),
        (1, rules.protection != other.protection),
        (
            1,
            rules.double_mill_takes_two != other.double_mill_takes_two,
        ),
        (1, rules.first_to_slide != other.first_to_slide),
        (1, rules.remill_ban != other.remill_ban),
        (1, rules.full_board != other.full_board),
        (1, rules.endgame_draw_plies != other.endgame_draw_plies),
    ];
    let weights = differences.map(|(weight, differs)| weight * u32::from(differs));
    weights.iter().sum::<u32>() + u32::from(rules.men.abs_diff(other.men))
}

/// What a network's input features need to know of the rules, if they are on a board of three rings.
pub fn feature_rules(rules: &Rules) -> Option<FastRules> {
    Some(FastRules {
        board: rules.board.rings().filter(|board| board.rings() == 3)?,
        flying: rules.flying,
        ..FastRules::NINE
    })
}

/// Whether a network for these rules has to see blocked points.
pub fn blocks_points(rules: &Rules) -> bool {
    rules.placing_mill == PlacingMill::BlocksPoint
}

/// The network that suits a rule set best.
#[derive(Clone, Copy)]
pub struct NearestNetwork {
    pub network: &'static Network,
    trained_for: &'static Rules,
    feature_rules: FastRules,
}

impl NearestNetwork {
    /// The nearest network to `rules`, among those that were trained with mills that work in the
    /// same way. It is decompressed on first use.
    pub fn to(rules: &Rules) -> Option<Self> {
        type Entry = (Variant, Embedded, OnceLock<Option<Network>>);
        static NETWORKS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
            let entry =
                |&(name, file): &(&str, _)| Some((name.parse().ok()?, file, OnceLock::new()));
            NETWORK_FILES.iter().filter_map(entry).collect()
        });
        let mills = |rules: &Rules| {
            let count_at_end = rules.placing_mill == PlacingMill::CountsAtEnd;
            (rules.first_mill_wins, rules.intervention, count_at_end)
        };
        let mut feature_rules = feature_rules(rules)?;
        let suits = |trained_for: &Rules| {
            mills(trained_for) == mills(rules)
                && (blocks_points(rules) || !blocks_points(trained_for))
        };
        let suitable = NETWORKS
            .iter()
            .filter(|(variant, ..)| suits(variant.rules()));
        let (variant, file, network) =
            suitable.min_by_key(|(variant, ..)| distance(rules, variant.rules()))?;
        let trained_for = variant.rules();
        feature_rules.flying = trained_for.flying;
        Some(Self {
            network: network
                .get_or_init(|| {
                    Network::from_bytes(file.bytes(), &PATTERNS, blocks_points(trained_for))
                })
                .as_ref()?,
            trained_for,
            feature_rules,
        })
    }
}

#[inline(always)]
fn score_of(prediction: f32) -> i32 {
    (prediction * NETWORK_WIN) as i32
}

/// The evaluation of the fast path.
#[derive(Clone, Copy)]
pub struct FastEvaluator(Option<NearestNetwork>);

impl FastEvaluator {
    pub fn new(rules: &Rules, uses_network: bool) -> Self {
        Self(uses_network.then(|| NearestNetwork::to(rules)).flatten())
    }

    #[inline(always)]
    pub fn evaluate(&self, cpu: impl Cpu, rules: FastRules, layout: Layout) -> i32 {
        match &self.0 {
            None => handcrafted::evaluate_layout(rules, layout),
            Some(nearest) => score_of(nearest.network.predict(cpu, nearest.feature_rules, layout)),
        }
    }
}

/// The evaluation of the general path.
#[derive(Clone, Copy)]
pub struct GeneralEvaluator {
    nearest: Option<NearestNetwork>,
    /// The network misjudges a rule that the handcrafted evaluation knows, so the two are averaged.
    is_blended: bool,
}

impl GeneralEvaluator {
    pub fn new(rules: &Rules, uses_network: bool) -> Self {
        let nearest = uses_network.then(|| NearestNetwork::to(rules)).flatten();
        let known = |rules: &Rules| (rules.flying, rules.one_time_mills, blocks_points(rules));
        Self {
            nearest,
            is_blended: nearest.is_some_and(|nearest| known(nearest.trained_for) != known(rules)),
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, cpu: impl Cpu, rules: &Rules, state: &State) -> i32 {
        let Some(nearest) = &self.nearest else {
            return evaluate_state(rules, state);
        };
        let (mut layout, mut unknown_terms) = (state.layout(), 0);
        if !rules.hands_alternate() && nearest.trained_for.hands_alternate() {
            // The network has seen only the hands of sides that place in turn, so any further lead
            // in hand is scored separately.
            let lead = i32::from(layout.mover_hand) - i32::from(layout.other_hand);
            layout.other_hand = layout.other_hand.min(layout.mover_hand);
            layout.mover_hand = layout.mover_hand.min(layout.other_hand + 1);
            let lead_in_hand = lead - i32::from(layout.mover_hand - layout.other_hand);
            unknown_terms += handcrafted::MAN * lead_in_hand;
        }
        if rules.full_board != nearest.trained_for.full_board {
            unknown_terms += handcrafted::full_board_term(rules, state);
        }
        let (network, feature_rules) = (nearest.network, nearest.feature_rules);
        let prediction = network.predict_with_blocked(cpu, feature_rules, layout, state.blocked);
        let score = score_of(prediction) + unknown_terms;
        if self.is_blended {
            score.midpoint(evaluate_state(rules, state))
        } else {
            score
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_network_serves_its_own_rules_unblended() {
        for (name, _) in NETWORK_FILES {
            let variant: Variant = name.parse().unwrap();
            let nearest = NearestNetwork::to(variant.rules()).unwrap();
            assert_eq!(nearest.trained_for, variant.rules());
            assert!(!GeneralEvaluator::new(variant.rules(), true).is_blended);
        }
    }

    #[test]
    fn a_variant_borrows_the_network_of_the_game_that_it_is_like() {
        let borrowed = |definition: &str| {
            let variant = Variant::from_definition("own", definition).unwrap();
            let rules = NearestNetwork::to(variant.rules())?.trained_for;
            Some((rules.men, rules.board.has_diagonals()))
        };
        assert_eq!(borrowed("base = 'nine', flying = false"), Some((9, false)));
        assert_eq!(borrowed("base = 'nine', men = 8"), Some((9, false)));
        assert_eq!(
            borrowed("base = 'nine', slide-while-placing = true"),
            Some((10, false))
        );
        assert_eq!(borrowed("base = 'twelve', men = 9"), Some((12, true)));
        assert_eq!(borrowed("base = 'mulmulan', men = 12"), Some((9, true)));
        assert_eq!(borrowed("base = 'elfilja', men = 9"), Some((12, false)));
        for unlike in ["six", "sesotho", "nine-firstmill"] {
            assert_eq!(borrowed(&format!("base = '{unlike}'")), None, "{unlike}");
        }
    }
}
