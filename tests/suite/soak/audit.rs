//! Matches each line of output to the command that it answers.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use regex::Regex;

pub const ERROR: &str = "info string error: ";
pub const PERFT_CUT_SHORT: &str = "info string error: perft was cut short\n";

/// Every line that may come in any number, in full.
const INFORMATION: &str = r"(?x) ^(
      info\ depth\ [0-9]+ (\ seldepth\ [0-9]+)? (\ multipv\ [0-9]+)?
        \ score\ (cp|eval|mate|win)\ -?[0-9]+ (\ lowerbound)? \ nodes\ [0-9]+ \ nps\ [0-9]+ \ time\ [0-9]+
        (\ value\ ((win|loss)\ [0-9]+|draw|cursed-win|blessed-loss))?
        (\ pv(\ ([-xa-g0-9]+|seal:[0-9a-f]{64}))+)?
    | info\ string\ seat\ [1-4]\ equilibrium(\ [0-9.]+){4}
    | info\ string\ sum\ [0-6]\ pieces\ [a-z0-9,]+\ expects\ [0-9.]+
    | [-+xa-g0-9]+:\ [0-9]+
    | (id\ (name|author)|option\ name|\|) (\ .*)?
)$";

/// One line that is owed: it starts with one of these. One that ends in `\n` is the whole line.
pub type Expected = Vec<String>;

/// A line to send, and what is owed for it.
#[derive(Default)]
pub struct Exchange {
    pub line: Vec<u8>,
    /// How long to wait after sending it.
    pub pause: Duration,
    pub replies: Vec<Expected>,
    /// The last line of the search that it starts.
    pub search_result: Option<Expected>,
}

/// Replies come in the order of their commands, and so do search results, but a reply may overtake a result.
pub struct Audit {
    replies: VecDeque<Expected>,
    search_results: VecDeque<Expected>,
    information: Regex,
    /// How many lines there were of each category.
    pub tally: BTreeMap<&'static str, usize>,
}

impl Audit {
    pub fn new() -> Self {
        Self {
            replies: VecDeque::new(),
            search_results: VecDeque::new(),
            information: Regex::new(INFORMATION).unwrap(),
            tally: BTreeMap::new(),
        }
    }

    pub fn expect(&mut self, exchanges: &[Exchange]) {
        for exchange in exchanges {
            self.replies.extend(exchange.replies.iter().cloned());
            self.search_results.extend(exchange.search_result.clone());
        }
    }

    /// `answers` must be all that is owed, except that a held search must not have answered.
    pub fn check(&mut self, answers: &[String], is_holding_search: bool) -> Result<(), String> {
        answers.iter().try_for_each(|line| self.match_line(line))?;
        if self.replies.is_empty() && self.search_results.len() == usize::from(is_holding_search) {
            return Ok(());
        }
        let Self {
            replies,
            search_results,
            ..
        } = self;
        Err(format!(
            "with a search held: {is_holding_search}, still owed: {replies:?}, {search_results:?}"
        ))
    }

    fn match_line(&mut self, line: &str) -> Result<(), String> {
        *self.tally.entry(category_of(line)).or_default() += 1;
        if self.information.is_match(line) {
            return Ok(());
        }
        let line = format!("{line}\n");
        let is_search_result =
            ["bestmove", "nodes", PERFT_CUT_SHORT].map(|start| line.starts_with(start));
        let owed = if is_search_result.contains(&true) {
            self.search_results.pop_front()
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
fn category_of(line: &str) -> &'static str {
    let categories = [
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
    let category = categories.into_iter().find(|start| line.starts_with(start));
    category.unwrap_or("other")
}
