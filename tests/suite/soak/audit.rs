//! Matches each line of output to the command that it answers.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use regex::Regex;

pub const ERROR: &str = "info string error: ";
pub const PERFT_CUT_SHORT: &str = "info string error: perft was cut short\n";

/// Every line that may come in any number, in full.
const CHATTER: &str = r"(?x) ^(
      info\ depth\ [0-9]+ (\ seldepth\ [0-9]+)? (\ multipv\ [0-9]+)?
        \ score\ (cp|eval|mate|win)\ -?[0-9]+ \ nodes\ [0-9]+ \ nps\ [0-9]+ \ time\ [0-9]+
        (\ value\ ((win|loss)\ [0-9]+|draw|cursed-win|blessed-loss))?
        (\ pv(\ ([-xa-g0-9]+|seal:[0-9a-f]{64}))+)?
    | info\ string\ seat\ [1-4]\ equilibrium(\ [0-9.]+){4}
    | info\ string\ sum\ [0-6]\ pieces\ [a-z0-9,]+\ expects\ [0-9.]+
    | [-+xa-g0-9]+:\ [0-9]+
    | (id\ (name|author)|option\ name|\|) (\ .*)?
)$";

/// One line that is owed: it starts with one of these. One that ends in `\n` is the whole line.
pub type Owed = Vec<String>;

/// A line to send, and what is owed for it.
#[derive(Default)]
pub struct Order {
    pub line: Vec<u8>,
    /// How long to wait after sending it.
    pub pause: Duration,
    pub replies: Vec<Owed>,
    /// The last word of the search that it asks for.
    pub ending: Option<Owed>,
}

/// Replies come in the order of their commands, and so do endings, but a reply may overtake an ending.
pub struct Audit {
    replies: VecDeque<Owed>,
    endings: VecDeque<Owed>,
    chatter: Regex,
    /// How many lines there were of each sort.
    pub tally: BTreeMap<&'static str, usize>,
}

impl Audit {
    pub fn new() -> Self {
        Self {
            replies: VecDeque::new(),
            endings: VecDeque::new(),
            chatter: Regex::new(CHATTER).unwrap(),
            tally: BTreeMap::new(),
        }
    }

    pub fn expect(&mut self, orders: &[Order]) {
        for order in orders {
            self.replies.extend(order.replies.iter().cloned());
            self.endings.extend(order.ending.clone());
        }
    }

    /// `answers` must be all that is owed, except that a held search must not have answered.
    pub fn check(&mut self, answers: &[String], is_holding_search: bool) -> Result<(), String> {
        answers.iter().try_for_each(|line| self.settle(line))?;
        if self.replies.is_empty() && self.endings.len() == usize::from(is_holding_search) {
            return Ok(());
        }
        let Self {
            replies, endings, ..
        } = self;
        Err(format!(
            "with a search held: {is_holding_search}, still owed: {replies:?}, {endings:?}"
        ))
    }

    fn settle(&mut self, line: &str) -> Result<(), String> {
        *self.tally.entry(sort_of(line)).or_default() += 1;
        if self.chatter.is_match(line) {
            return Ok(());
        }
        let line = format!("{line}\n");
        let is_ending = ["bestmove", "nodes", PERFT_CUT_SHORT].map(|start| line.starts_with(start));
        let owed = if is_ending.contains(&true) {
            self.endings.pop_front()
        } else {
            self.replies.pop_front()
        };
        if owed.iter().flatten().any(|start| line.starts_with(start)) {
            return Ok(());
        }
        Err(format!("got {line:?} where {owed:?} was owed"))
    }
}

/// The first of these that the line starts with.
fn sort_of(line: &str) -> &'static str {
    let sorts = [
        "bestmove none",
        "bestmove (none)",
        "bestmove",
        "info depth 1 ",
        "info depth",
        "info string error",
        "nodes",
        "readyok",
        "response",
        "revealed",
    ];
    let sort = sorts.into_iter().find(|start| line.starts_with(start));
    sort.unwrap_or("other")
}
