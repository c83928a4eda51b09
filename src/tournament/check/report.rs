//! What a check has found, as text for people and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde_json::{Value, json};

use super::topic::Topic;
use crate::text::printable;

const NO_DISTINGUISHING_POSITION: &str = "no position that it can be given shows this in a move";
const SPOILED: &str = "a failure that is listed under another name spoils this test";

pub struct CheckReport {
    pub engine: String,
    variant: String,
    /// Whether every test was run. After some failures, the later tests would tell nothing.
    pub is_complete: bool,
    topics: BTreeMap<Topic, Status>,
}

/// A departure from a rule, and how to see it again.
pub struct Finding {
    pub rule: String,
    pub cause: String,
    /// The lines to send to a fresh copy of the engine.
    pub input: Vec<String>,
}

enum Status {
    Skipped(&'static str),
    /// It gave this many right answers, and no wrong one.
    Passed(usize),
    /// It departs from the protocol in a way that no match would notice.
    Warning(Finding),
    Failed(Finding),
}

impl CheckReport {
    pub(super) fn new(engine: String, variant: String) -> Self {
        Self {
            engine,
            variant,
            is_complete: false,
            topics: BTreeMap::new(),
        }
    }

    pub fn has_passed(&self) -> bool {
        !self.topics.keys().any(|&topic| self.has_failed(topic))
    }

    pub fn json(&self) -> Value {
        let check = |(topic, status): (&Topic, &Status)| {
            let mut check = json!({ "name": topic.name(), "status": status.word() });
            match status {
                Status::Skipped(cause) => check["cause"] = (*cause).into(),
                Status::Passed(answers) => check["answers"] = (*answers).into(),
                Status::Warning(finding) | Status::Failed(finding) => {
                    check["rule"] = json!(finding.rule);
                    check["cause"] = json!(finding.cause);
                    check["input"] = json!(finding.input);
                }
            }
            check
        };
        json!({
            "engine": self.engine,
            "variant": self.variant,
            "passed": self.has_passed(),
            "complete": self.is_complete,
            "checks": self.topics.iter().map(check).collect::<Value>(),
        })
    }

    pub(super) fn has_failed(&self, topic: Topic) -> bool {
        matches!(self.topics.get(&topic), Some(Status::Failed(_)))
    }

    pub(super) fn has_finding(&self, topic: Topic) -> bool {
        self.topics.get(&topic).and_then(Status::finding).is_some()
    }

    /// Lists a topic, as skipped until it has an answer.
    pub(super) fn include(&mut self, topic: Topic) {
        self.skip(topic, NO_DISTINGUISHING_POSITION);
    }

    pub(super) fn skip(&mut self, topic: Topic, cause: &'static str) {
        self.topics.entry(topic).or_insert(Status::Skipped(cause));
    }

    /// Lists a topic as skipped whatever its answers were, unless it has a finding of its own.
    pub(super) fn spoil(&mut self, topic: Topic) {
        if !self.has_finding(topic) {
            self.topics.insert(topic, Status::Skipped(SPOILED));
        }
    }

    /// Counts one right answer.
    pub(super) fn pass(&mut self, topic: Topic) {
        match self.topics.entry(topic).or_insert(Status::Passed(0)) {
            Status::Passed(answers) => *answers += 1,
            skipped @ Status::Skipped(_) => *skipped = Status::Passed(1),
            Status::Warning(_) | Status::Failed(_) => {}
        }
    }

    pub(super) fn warn(&mut self, topic: Topic, finding: Finding) {
        if !self.has_finding(topic) {
            self.topics.insert(topic, Status::Warning(finding));
        }
    }

    /// Only the first failure of a topic is kept.
    pub(super) fn fail(&mut self, topic: Topic, finding: Finding) {
        if !self.has_failed(topic) {
            self.topics.insert(topic, Status::Failed(finding));
        }
    }
}

impl Status {
    fn word(&self) -> &'static str {
        match self {
            Self::Skipped(_) => "skipped",
            Self::Passed(_) => "passed",
            Self::Warning(_) => "warning",
            Self::Failed(_) => "failed",
        }
    }

    fn finding(&self) -> Option<&Finding> {
        match self {
            Self::Warning(finding) | Self::Failed(finding) => Some(finding),
            Self::Skipped(_) | Self::Passed(_) => None,
        }
    }
}

impl Display for CheckReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (topic, status) in &self.topics {
            let note = match status {
                Status::Skipped(cause) => (*cause).to_owned(),
                Status::Passed(1) => "1 answer".into(),
                Status::Passed(answers) => format!("{answers} answers"),
                Status::Warning(_) | Status::Failed(_) => "see below".into(),
            };
            writeln!(f, "{:<8} {:<22} {note}", status.word(), topic.name())?;
        }
        // The failures come last, where they are seen first.
        let mut findings: Vec<_> = (self.topics.iter())
            .filter_map(|(&topic, status)| Some((topic, status.word(), status.finding()?)))
            .collect();
        findings.sort_by_key(|&(topic, ..)| self.has_failed(topic));
        for (topic, word, finding) in findings {
            writeln!(f, "\n{word}: {}", topic.name())?;
            writeln!(f, "  rule:  {}", finding.rule)?;
            writeln!(f, "  cause: {}", printable(&finding.cause))?;
            writeln!(f, "  input:")?;
            (finding.input.iter()).try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        let (engine, variant) = (&self.engine, &self.variant);
        if self.has_passed() {
            return writeln!(f, "\n{engine} passes in {variant}.");
        }
        let failed = self.topics.keys().filter(|&&topic| self.has_failed(topic));
        let names: Vec<_> = failed.map(|topic| topic.name()).collect();
        writeln!(f, "\n{engine} fails in {variant}: {}.", names.join(", "))?;
        if !self.is_complete {
            writeln!(f, "Put that right first: the other tests were not run.")?;
        }
        Ok(())
    }
}
