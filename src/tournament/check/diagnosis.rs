//! Which rule each wrong answer breaks.
//!
//! One flaw can spoil many tests, since an engine refuses any game whose moves it has wrong. So each
//! wrong answer gets a provisional diagnosis at once, which decides what is tested next. At the end,
//! all of them are looked at together, to find the fewest flaws that explain them.

use std::cmp::Reverse;

use super::mutant::{Mutant, WrongTurn};
use super::perft::Divide;
use super::plan::Probe;
use super::report::{CheckReport, Finding};
use super::topic::Topic;
use crate::any::{Game, Move, Rules};
use crate::morris;

/// The topic that an answer is blamed on, and the index of a mutant that would give that answer.
type Blame = (Topic, Option<usize>);

pub struct Diagnosis<'a> {
    mutants: &'a [Mutant],
    answers: Vec<WrongAnswer>,
    /// Each legal turn that the engine gave, and the game that it was asked about.
    right_turns: Vec<(Game, morris::Move)>,
}

struct WrongAnswer {
    blame: Blame,
    cause: String,
    input: Vec<String>,
    /// The mutants by whose rules this answer is right.
    agreeing: Vec<usize>,
    /// The mutants that refuse the game or have no move in it. They could give any answer.
    stuck: Vec<usize>,
}

impl WrongAnswer {
    fn is_explained_by(&self, mutant: usize) -> bool {
        self.agreeing.contains(&mutant) || self.stuck.contains(&mutant)
    }
}

impl<'a> Diagnosis<'a> {
    pub fn new(mutants: &'a [Mutant]) -> Self {
        Self {
            mutants,
            answers: Vec::new(),
            right_turns: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.answers.is_empty()
    }

    /// Whether an answer has been blamed on this topic so far.
    pub fn blames(&self, topic: Topic) -> bool {
        self.answers.iter().any(|answer| answer.blame.0 == topic)
    }

    /// Adds the legal turn that led from the probe's game to `after`.
    pub fn add_right_turn(&mut self, probe: &Probe, after: &Game) {
        if let Some(Move::Morris(played)) = after.last_move() {
            self.right_turns.push((probe.game.clone(), played));
        }
    }

    /// Adds an illegal turn, or the lack of any, in a test of `topic`.
    pub fn add_turn(
        &mut self,
        topic: Topic,
        probe: &Probe,
        wrong: &WrongTurn,
        cause: String,
        input: Vec<String>,
    ) {
        let agreeing = self.mutants_where(|mutant| mutant.allows(&probe.game, wrong));
        let stuck = self.mutants_where(|mutant| mutant.is_stuck(&probe.game));
        let broken = wrong.broken_rule().map(|rule| (rule, None));
        let by_being_stuck = self.suspect(probe, &stuck);
        // If the probe's own mutant would not give this answer, the rule under test is not to blame.
        let by_default = probe.mutant.map_or(topic, |_| Topic::LegalMoves);
        let blame = (broken.filter(|&(rule, _)| self.blames(rule)))
            .or(self.suspect(probe, &agreeing))
            .or(by_being_stuck.filter(|_| wrong.is_pass()))
            .or(broken)
            .or(agreeing.first().map(|&mutant| self.blame_on(mutant)))
            .or(by_being_stuck)
            .unwrap_or((by_default, None));
        self.answers.push(WrongAnswer {
            blame,
            cause,
            input,
            agreeing,
            stuck,
        });
    }

    /// Adds a perft that is not the true one.
    pub fn add_count(
        &mut self,
        probe: &Probe,
        depth: u32,
        given: &Divide,
        cause: String,
        input: Vec<String>,
    ) {
        let agreeing = self.mutants_where(|mutant| {
            let moves = mutant.moves_in(&probe.game).filter(|_| depth == 1);
            moves.is_some_and(|moves| given.agrees_with(&moves, &probe.game))
        });
        // A total alone agrees with some mutant by chance.
        let any_mutant = agreeing.first().filter(|_| given.lists_moves());
        let by_mutant = self.suspect(probe, &agreeing);
        let blame = match by_mutant.or(any_mutant.map(|&mutant| self.blame_on(mutant))) {
            Some(blame) => blame,
            None if probe.game.outcome().is_some() => (Topic::GameOver, None),
            // A deeper count is bound to be wrong once a rule is.
            None if depth > 1 && self.blamed_mutants().next().is_some() => return,
            None => (Topic::Perft, None),
        };
        self.answers.push(WrongAnswer {
            blame,
            cause,
            input,
            agreeing,
            stuck: self.mutants_where(|mutant| mutant.is_stuck(&probe.game)),
        });
    }

    /// Adds a perft that was not given.
    pub fn add_refused_count(&mut self, probe: &Probe, cause: String, input: Vec<String>) {
        let stuck = self.mutants_where(|mutant| mutant.is_stuck(&probe.game));
        self.answers.push(WrongAnswer {
            blame: self.suspect(probe, &stuck).unwrap_or((Topic::Perft, None)),
            cause,
            input,
            agreeing: Vec::new(),
            stuck,
        });
    }

    /// Reports the answers as failures, under as few names as will account for them.
    pub fn conclude(mut self, rules: &Rules, report: &mut CheckReport) {
        let mut spoiled = Vec::new();
        while let Some(mutant) = self.best_explanation() {
            let blame = self.blame_on(mutant);
            let is_explained = |answer: &mut WrongAnswer| answer.is_explained_by(mutant);
            let explained: Vec<_> = self.answers.extract_if(.., is_explained).collect();
            spoiled.extend(explained.iter().map(|answer| answer.blame.0));
            let shows_it = |answer: &WrongAnswer| {
                Reverse((answer.agreeing.contains(&mutant), answer.blame == blame))
            };
            if let Some(clearest) = explained.into_iter().min_by_key(shows_it) {
                self.report(WrongAnswer { blame, ..clearest }, rules, report);
            }
        }
        for answer in std::mem::take(&mut self.answers) {
            self.report(answer, rules, report);
        }
        for topic in spoiled {
            report.spoil(topic);
        }
    }

    /// The mutant that explains the most wrong answers, if that is more than one. A mutant can fit
    /// some answers by chance, so one that has not been blamed yet must pass a stricter test. It must
    /// agree with one wrong answer, explain them all, and allow every right answer.
    fn best_explanation(&self) -> Option<usize> {
        let explained = |mutant: usize| {
            let answers = self.answers.iter();
            answers.filter(|one| one.is_explained_by(mutant)).count()
        };
        let agreeing = self.answers.iter().flat_map(|answer| &answer.agreeing);
        let others = (agreeing.copied())
            .filter(|&mutant| explained(mutant) == self.answers.len() && !self.refutes(mutant));
        let candidates = self.blamed_mutants().chain(others);
        let best = candidates.min_by_key(|&mutant| Reverse(explained(mutant)))?;
        (explained(best) > 1).then_some(best)
    }

    /// Whether the engine has played a legal turn that this mutant does not have.
    fn refutes(&self, mutant: usize) -> bool {
        self.right_turns.iter().any(|(game, played)| {
            let moves = self.mutants[mutant].moves_in(game);
            moves.is_some_and(|moves| !moves.contains(played))
        })
    }

    fn report(&self, answer: WrongAnswer, rules: &Rules, report: &mut CheckReport) {
        let ((topic, mutant), cause) = (answer.blame, answer.cause);
        let cause = match mutant {
            Some(mutant) => format!("{cause}. It behaves as if {}", self.mutants[mutant].as_if),
            None => cause,
        };
        let (rule, input) = (topic.rule(rules), answer.input);
        report.fail(topic, Finding { rule, cause, input });
    }

    /// The first of `mutants` that has been blamed before, or else the one that the probe looks for.
    fn suspect(&self, probe: &Probe, mutants: &[usize]) -> Option<Blame> {
        let mut suspects = self.blamed_mutants().chain(probe.mutant);
        let found = suspects.find(|suspect| mutants.contains(suspect))?;
        Some(self.blame_on(found))
    }

    fn blamed_mutants(&self) -> impl Iterator<Item = usize> {
        self.answers.iter().filter_map(|answer| answer.blame.1)
    }

    fn blame_on(&self, mutant: usize) -> Blame {
        (self.mutants[mutant].topic, Some(mutant))
    }

    fn mutants_where(&self, is_wanted: impl Fn(&Mutant) -> bool) -> Vec<usize> {
        let indices = 0..self.mutants.len();
        (indices.filter(|&index| is_wanted(&self.mutants[index]))).collect()
    }
}
