//! Tests of one engine's protocol and rules.
//!
//! The rules are checked by mutation testing. A `mutant` is the true rules with one thing changed,
//! as a faulty engine might have them.
//!
//! | file | job |
//! |---|---|
//! | `search` | finds positions that distinguish a mutant from the true rules |
//! | `plan`, `morris`, `morra` | list the games that the engine is asked about |
//! | this one | runs the tests in order |
//! | `connection`, `perft` | talk to the engine, and read its counts |
//! | `diagnosis` | decides which rule each wrong answer breaks |
//! | `topic`, `report` | name each rule, and print what was found |

mod connection;
mod diagnosis;
mod morra;
mod morris;
mod mutant;
mod perft;
mod plan;
mod report;
mod search;
mod topic;

use std::time::{Duration, Instant};

use self::connection::{Connection, is_no_move};
use self::diagnosis::Diagnosis;
use self::mutant::WrongTurn;
use self::plan::{Plan, Probe, Test};
use self::report::{CheckReport, Finding};
use self::topic::Topic;
use super::engine::{BestMoveAnswer, Conditions, Entrant};
use super::forfeit::{ForfeitCause, PlayError};
use super::time_control::TimeControl;
use crate::any::{Game, Seat};
use crate::protocol::dialect::UGI;

/// A test ends early once it has taken this long, so that a slow engine is asked less.
const TIME_PER_TEST: Duration = Duration::from_secs(3);
/// After this long, an engine that has already failed is tested no further.
const TIME_FOR_A_FAILED_ENGINE: Duration = Duration::from_secs(20);
/// A busy machine can make any engine late, so only this many late answers in a row are a failure.
const ATTEMPTS: u32 = 3;
const MOVE_TIME: Duration = Duration::from_millis(500);
/// The clocks are far apart, so that an engine which reads its opponent's is late.
const OWN_CLOCK: Duration = Duration::from_secs(1);
const OTHER_CLOCK: Duration = Duration::from_mins(10);

/// Tests an engine under the rules of `conditions`, and leaves none of its processes running.
pub fn check(entrant: &Entrant, conditions: &Conditions) -> CheckReport {
    let plan = &Plan::new(&conditions.rules);
    let mut checker = Checker {
        engine: Connection::new(entrant, conditions),
        entrant,
        conditions,
        report: CheckReport::new(entrant.label(), conditions.rules.variant.to_string()),
        plan,
        diagnosis: Diagnosis::new(&plan.mutants),
        has_perft: false,
        started: Instant::now(),
    };
    checker.report.is_complete = checker.run().is_some();
    (checker.diagnosis).conclude(&conditions.rules, &mut checker.report);
    checker.report
}

struct Checker<'a> {
    engine: Connection<'a>,
    entrant: &'a Entrant,
    conditions: &'a Conditions,
    report: CheckReport,
    plan: &'a Plan,
    /// It holds the wrong moves and counts, which join the report at the end.
    diagnosis: Diagnosis<'a>,
    has_perft: bool,
    started: Instant,
}

impl Checker<'_> {
    /// Runs the tests. Here and in the methods below, `None` ends the check early: it has been
    /// interrupted, or a failure has made the later tests meaningless.
    fn run(&mut self) -> Option<()> {
        let plan = self.plan;
        let named = self.engine.start();
        let name = self.require(Topic::Handshake, named)?;
        if let Some(name) = self.entrant.name.clone().or(name) {
            self.report.engine = name;
        }
        let ready = self.engine.new_game().map(drop);
        self.require(Topic::Ready, ready)?;
        self.test(&plan.first_move)?;
        if self.has_failed(Topic::Go) {
            return None;
        }
        let settled = self.engine.check_for_second_move();
        self.require(Topic::Go, settled)?;

        plan.basics.iter().try_for_each(|test| self.test(test))?;
        self.test_time()?;
        if self.has_failed(Topic::Moves) || self.has_failed(Topic::Men) {
            return None;
        }

        self.has_perft = self.engine.has_perft(&plan.start);
        plan.rules.iter().try_for_each(|test| self.test(test))?;
        self.test_deeper_perft()?;
        self.test_finished_games()?;
        self.test_queries()?;
        if self.engine.quit() {
            self.report.pass(Topic::Quit);
        } else {
            let cause = "it was still running after quit and the end of its input";
            self.warn(Topic::Quit, cause.into());
        }
        Some(())
    }

    fn may_go_on(&self) -> Option<()> {
        let is_overdue = self.started.elapsed() > TIME_FOR_A_FAILED_ENGINE;
        let is_sound = self.report.has_passed() && self.diagnosis.is_empty();
        let must_end = self.conditions.is_stopped() || is_overdue && !is_sound;
        (!must_end).then_some(())
    }

    fn has_failed(&self, topic: Topic) -> bool {
        self.report.has_failed(topic) || self.diagnosis.blames(topic)
    }

    /// An engine that cannot read a position is not asked about the rules in one.
    fn can_be_given(&self, game: &Game) -> bool {
        game.has_usual_start() || !self.has_failed(Topic::SetUpPositions)
    }

    fn test(&mut self, test: &Test) -> Option<()> {
        let started = Instant::now();
        self.report.include(test.topic);
        for (index, probe) in test.probes.iter().enumerate() {
            self.may_go_on()?;
            if self.has_failed(test.topic) || started.elapsed() > TIME_PER_TEST {
                break;
            }
            if !self.can_be_given(&probe.game) {
                continue;
            }
            if self.has_perft && probe.can_count() {
                self.compare_counts(test.topic, probe, 1);
            }
            if probe.shows_in_play && !self.has_failed(test.topic) {
                self.ask_for_move(test.topic, probe, test.is_one_game && index > 0);
            }
        }
        Some(())
    }

    fn ask_for_move(&mut self, topic: Topic, probe: &Probe, continues_game: bool) {
        let mut game = probe.game.clone();
        let Err(refused) = self.engine.play(&mut game, continues_game) else {
            self.diagnosis.add_right_turn(probe, &game);
            return self.report.pass(topic);
        };
        let token = refused.answer.as_ref().map(|answer| answer.token.as_str());
        let cause = match &refused.answer {
            Some(answer) if is_no_move(&answer.token) => no_move_cause(&game, answer),
            _ => refused.error.to_string(),
        };
        let wrong = WrongTurn::new(&probe.game, &game, token);
        let input = self.engine.transcript();
        self.diagnosis.add_turn(topic, probe, &wrong, cause, input);
        if token.is_none() {
            self.engine.kill();
        }
    }

    /// Compares the engine's perft with ours.
    fn compare_counts(&mut self, topic: Topic, probe: &Probe, depth: u32) {
        let Some(expected) = perft::Divide::of(&probe.game, depth) else {
            return;
        };
        let given = match self.engine.perft(&probe.game, depth) {
            Ok(given) => given,
            Err(error) => {
                let input = self.engine.transcript();
                (self.diagnosis).add_refused_count(probe, error.to_string(), input);
                self.engine.kill();
                self.has_perft = !self.has_failed(Topic::Perft);
                return;
            }
        };
        let Some(difference) = given.difference_from(&expected, &probe.game) else {
            return self.report.pass(topic);
        };
        let input = self.engine.transcript();
        (self.diagnosis).add_count(probe, depth, &given, difference, input);
    }

    fn test_deeper_perft(&mut self) -> Option<()> {
        if !self.has_perft && !self.has_failed(Topic::Perft) {
            self.report
                .skip(Topic::Perft, "it does not answer go perft");
        }
        let started = Instant::now();
        for (game, depth) in &self.plan.counts {
            self.may_go_on()?;
            let is_over = self.has_failed(Topic::Perft) || started.elapsed() > TIME_PER_TEST;
            if self.has_perft && !is_over && self.can_be_given(game) {
                self.compare_counts(Topic::Perft, &Probe::new(game.clone()), *depth);
            }
        }
        Some(())
    }

    fn test_time(&mut self) -> Option<()> {
        let games = &self.plan.timed;
        let game = games.last()?;
        let per_move = TimeControl::per_move(MOVE_TIME);
        self.test_promptness(Topic::MoveTime, |engine| {
            engine.move_in_time(game, per_move, &vec![None; game.seats()])
        })?;
        for game in games {
            let control = |seat: Seat| {
                let time = if seat == game.turn() {
                    OWN_CLOCK
                } else {
                    OTHER_CLOCK
                };
                TimeControl::sudden_death(time)
            };
            let clocks: Vec<_> = (0..game.seats())
                .map(|seat| control(seat).clock())
                .collect();
            self.test_promptness(Topic::Clock, |engine| {
                engine.move_in_time(game, control(game.turn()), &clocks)
            })?;
        }
        let mut departure = None;
        self.test_promptness(Topic::Stop, |engine| {
            departure = engine.stop(game)?;
            Ok(())
        })?;
        if let Some(departure) = departure {
            self.warn(Topic::Stop, departure.into());
        }
        Some(())
    }

    fn test_promptness(
        &mut self,
        topic: Topic,
        mut attempt: impl FnMut(&mut Connection) -> Result<(), PlayError>,
    ) -> Option<()> {
        for attempts_left in (0..ATTEMPTS).rev() {
            self.may_go_on()?;
            if self.has_failed(topic) {
                break;
            }
            match attempt(&mut self.engine) {
                Err(PlayError::Forfeit(late))
                    if late.cause == ForfeitCause::Time && attempts_left > 0 =>
                {
                    self.engine.kill();
                }
                last => {
                    self.require(topic, last);
                    break;
                }
            }
        }
        Some(())
    }

    /// No referee asks for a move in a finished game, so only a wrong count of moves is a failure.
    fn test_finished_games(&mut self) -> Option<()> {
        for game in &self.plan.finished {
            self.may_go_on()?;
            if !self.can_be_given(game) || self.has_failed(Topic::GameOver) {
                continue;
            }
            if self.has_perft {
                self.compare_counts(Topic::GameOver, &Probe::new(game.clone()), 1);
            }
            if self.has_failed(Topic::GameOver) || self.report.has_finding(Topic::GameOver) {
                continue;
            }
            let cause = match self.engine.move_after_the_end(game) {
                Ok(None) => {
                    self.report.pass(Topic::GameOver);
                    continue;
                }
                Ok(Some(token)) => format!("it answers '{token}'"),
                Err(error) => error.to_string(),
            };
            self.warn(
                Topic::GameOver,
                format!("{}, {cause}", describe_outcome(game)),
            );
            self.engine.kill();
        }
        Some(())
    }

    /// UGI's managers know no rules, and ask the engine whose turn it is and who has won.
    fn test_queries(&mut self) -> Option<()> {
        let plan = self.plan;
        if self.entrant.protocol.dialect != &UGI {
            return Some(());
        }
        for game in plan.timed.iter().chain(&plan.finished) {
            self.may_go_on()?;
            if !self.can_be_given(game) {
                continue;
            }
            let result = match game.outcome().map(|outcome| outcome.winner) {
                None => "none".to_owned(),
                Some(None) => "draw".to_owned(),
                Some(Some(seat)) => format!("p{}win", seat + 1),
            };
            let is_over = game.outcome().is_some();
            let turn = (!is_over).then(|| ("p1turn", (game.turn() == 0).to_string()));
            let always = [("gameover", is_over.to_string()), ("result", result)];
            for (subject, expected) in always.into_iter().chain(turn) {
                match self.engine.query(game, subject) {
                    Ok(given) if given.eq_ignore_ascii_case(&expected) => continue,
                    Ok(given) => {
                        let cause = format!("it answers '{given}' and not '{expected}'");
                        self.fail(
                            Topic::Queries,
                            format!("{}, {cause}", describe_outcome(game)),
                        );
                    }
                    Err(error) => self.warn(Topic::Queries, error.to_string()),
                }
                self.engine.kill();
                return Some(());
            }
            self.report.pass(Topic::Queries);
        }
        Some(())
    }

    /// Counts a pass, or else records the failure and ends the engine.
    fn require<T>(&mut self, topic: Topic, result: Result<T, PlayError>) -> Option<T> {
        match &result {
            Ok(_) => self.report.pass(topic),
            Err(error) => {
                self.fail(topic, error.to_string());
                self.engine.kill();
            }
        }
        result.ok()
    }

    fn fail(&mut self, topic: Topic, cause: String) {
        let finding = self.finding(topic, cause);
        self.report.fail(topic, finding);
    }

    fn warn(&mut self, topic: Topic, cause: String) {
        let finding = self.finding(topic, cause);
        self.report.warn(topic, finding);
    }

    fn finding(&self, topic: Topic, cause: String) -> Finding {
        Finding {
            rule: topic.rule(&self.conditions.rules),
            cause,
            input: self.engine.transcript(),
        }
    }
}

/// Says that the engine gave no move, and names one that it had.
fn no_move_cause(game: &Game, answer: &BestMoveAnswer) -> String {
    let token = &answer.token;
    let example = game.legal_tokens().into_iter().next();
    let example = example.map_or(String::new(), |legal| format!(" and {legal} is legal"));
    let error = answer.error.as_ref();
    let error = error.map_or(String::new(), |error| {
        format!("; before that it said '{error}'")
    });
    format!("it answers 'bestmove {token}', though the game goes on{example}{error}")
}

/// Whether and how the game has ended, as the start of a sentence.
fn describe_outcome(game: &Game) -> String {
    match game.outcome() {
        Some(outcome) => format!("in a game that is over by {}", outcome.reason.name()),
        None => "in a game that goes on".into(),
    }
}
