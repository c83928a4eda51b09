//! Static evaluation: an estimate of a position for the side to move, in hundredths of a man.
//!
//! `nine`, `twelve` and `lasker` each have a network, which rule sets close to them borrow. All
//! others have a handcrafted evaluation.

pub mod features;
mod handcrafted;
pub mod network;

use std::sync::{LazyLock, OnceLock};

pub use self::handcrafted::evaluate_state;

use self::features::Patterns;
use self::network::Network;
use super::embedded::{Embedded, embedded};
use super::hardware::cpu::Cpu;
use super::rules::{FastRules, Layout, PlacingMill, Rules, State};

/// The score of a position that a network takes to be won.
const NETWORK_WIN: f32 = 300.0;

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

/// The network files, as `moriarty lab train` wrote them.
static NETWORK_FILES: [(FastRules, Embedded); 3] = [
    (FastRules::NINE, embedded!("nine.net")),
    (FastRules::TWELVE, embedded!("twelve.net")),
    (FastRules::LASKER, embedded!("lasker.net")),
];

/// The network that was trained for these very rules. It is decompressed on first use.
pub fn network_for(rules: FastRules) -> Option<&'static Network> {
    static NETWORKS: [OnceLock<Option<Network>>; 3] = [const { OnceLock::new() }; 3];
    let mut files = NETWORK_FILES.iter().zip(&NETWORKS);
    let ((_, file), network) = files.find(|((trained_for, _), _)| *trained_for == rules)?;
    network
        .get_or_init(|| Network::from_bytes(file.bytes(), &PATTERNS))
        .as_ref()
}

/// The evaluation of the fast path.
#[derive(Clone, Copy)]
pub struct FastEvaluator(Option<&'static Network>);

impl FastEvaluator {
    pub fn new(rules: FastRules, uses_network: bool) -> Self {
        Self(uses_network.then(|| network_for(rules)).flatten())
    }

    #[inline(always)]
    pub fn evaluate(self, cpu: impl Cpu, rules: FastRules, layout: Layout) -> i32 {
        match self.0 {
            None => handcrafted::evaluate_layout(rules, layout),
            Some(network) => (network.predict(cpu, rules, layout) * NETWORK_WIN) as i32,
        }
    }
}

/// The evaluation of the general path.
#[derive(Clone, Copy)]
pub struct GeneralEvaluator {
    /// A borrowed network, with the rules that it was trained for.
    network: Option<(FastRules, &'static Network)>,
    /// The network misjudges some rule, so its score is averaged with the handcrafted one.
    is_blended: bool,
}

impl GeneralEvaluator {
    pub fn new(rules: &Rules, uses_network: bool) -> Self {
        let close_rules = close_fast_rules(rules).filter(|_| uses_network);
        Self {
            network: close_rules.and_then(|close| Some((close, network_for(close)?))),
            is_blended: !rules.flying
                || rules.one_time_mills
                || rules.placing_mill == PlacingMill::BlocksPoint,
        }
    }

    #[inline(always)]
    pub fn evaluate(self, cpu: impl Cpu, rules: &Rules, state: &State) -> i32 {
        let Some((close_rules, network)) = self.network else {
            return evaluate_state(rules, state);
        };
        let mut layout = state.layout();
        let mut lead_in_hand = 0;
        if rules.placing_mill == PlacingMill::TakesFromHand && !rules.slide_while_placing {
            // The network has seen only hands that place in turn, so other men are counted apart.
            let lead = i32::from(layout.mover_hand) - i32::from(layout.other_hand);
            layout.other_hand = layout.other_hand.min(layout.mover_hand);
            layout.mover_hand = layout.mover_hand.min(layout.other_hand + 1);
            lead_in_hand = lead - i32::from(layout.mover_hand - layout.other_hand);
        }
        let score = (network.predict(cpu, close_rules, layout) * NETWORK_WIN) as i32
            + handcrafted::MAN * lead_in_hand
            + handcrafted::full_board_term(rules, state);
        if self.is_blended {
            score.midpoint(evaluate_state(rules, state))
        } else {
            score
        }
    }
}

/// Rules of the fast path that play enough like `rules` for their network to be worth borrowing.
fn close_fast_rules(rules: &Rules) -> Option<FastRules> {
    let mills_work_alike = !rules.intervention && rules.placing_mill != PlacingMill::CountsAtEnd;
    mills_work_alike.then_some(FastRules {
        board: rules.board.rings()?,
        men: rules.men,
        flying: true,
        first_mill_wins: rules.first_mill_wins,
        slide_while_placing: rules.slide_while_placing,
    })
}
