//! Morris in the terminal, in any rule set.

use std::time::Duration;

use super::console::say;
use super::session::{GameUi, MoveAttempt};
use super::state::{ENGINE_NAME_PREFIX, Sides};
use crate::analysis::Variation;
use crate::any::{self, Seat};
use crate::cli::error::{CliError, warn_of_unused_tables};
use crate::morris::{
    Blocked, Color, Game, Limits, Move, MoveError, PlacingMill, Position, Reason, SearchResult,
    Searcher, Signals, Skill, TablebaseCache,
};
use crate::tournament::GameClock;

/// The time for a hint, and for the engine's move if it has no clock.
const THINKING_TIME: Duration = Duration::from_millis(400);
/// When a draw is offered, a side counts as ahead if it leads by this many hundredths of a man.
const CLEAR_LEAD: i32 = 50;
/// This is more than any position has, unless a turn can take several men.
const MAX_LISTED_TURNS: usize = 10_000;

pub struct MorrisUi {
    game: Game,
    sides: Sides,
    level: Skill,
    searcher: Searcher,
    tablebases: TablebaseCache,
}

impl MorrisUi {
    pub fn new(game: Game, sides: Sides, level: Skill, tablebases: TablebaseCache) -> Self {
        let mut searcher = Searcher::new();
        searcher.set_seed(rand::random());
        Self {
            game,
            sides,
            level,
            searcher,
            tablebases,
        }
    }

    fn search(&mut self, skill: Skill, clock: Option<GameClock>) -> Result<SearchResult, CliError> {
        self.searcher.options_mut().skill = skill;
        let (mut limits, signals) = (Limits::default(), Signals::default());
        match clock {
            Some(clock) => {
                limits.time = [Some(clock.left); 2];
                limits.increment = [clock.increment(); 2];
            }
            None => limits.move_time = Some(THINKING_TIME),
        }
        let found =
            (self.tablebases).search(&mut self.searcher, &self.game, &limits, &signals, |_| {});
        warn_of_unused_tables(&self.tablebases);
        found.ok_or_else(|| CliError::Failed("the game is over".into()))
    }

    /// The legal turns in the order of their text. If one of them takes several men, it gives the
    /// single actions instead, as the orders of those removals can run into millions.
    fn listed_moves(&self) -> Vec<Move> {
        let position = self.game.position();
        let mut moves = position.first_legal_moves(MAX_LISTED_TURNS);
        if moves.len() == MAX_LISTED_TURNS || moves.iter().any(|turn| turn.removals().len() > 1) {
            moves = position.legal_actions();
        }
        moves.sort_by_cached_key(|&listed| position.format_move(listed));
        moves
    }

    /// What the person has to do now, with an example.
    fn task(&self) -> String {
        let (position, moves) = (self.game.position(), self.listed_moves());
        let example = |is_wanted: fn(Move) -> bool| {
            let found = moves.iter().find(|&&listed| is_wanted(listed));
            found.map(|&listed| position.format_move(listed))
        };
        if let Some(&removal) = moves.first().filter(|_| position.owes_capture()) {
            let (task, example) = (self.removal_task(removal), position.format_move(removal));
            return format!("{task}, as in {example}");
        }
        let is_slide = |listed: Move| listed.from().is_some();
        match (example(Move::is_placement), example(is_slide)) {
            (Some(place), Some(slide)) => format!("Place or move, as in {place} or {slide}"),
            (Some(place), None) => format!("Place, as in {place}"),
            (None, Some(slide)) => format!("Move, as in {slide}"),
            (None, None) => "You cannot move, so type pass".into(),
        }
    }

    /// Why the person has to remove men, and how many. `removal` is any legal one.
    fn removal_task(&self, removal: Move) -> String {
        let position = self.game.position();
        let own_men = position.men(position.turn());
        if removal.removals().iter().any(|&man| own_men.contains(man)) {
            return "Placing is over, with no mill. Remove a man of your own".into();
        }
        let rest_of_turn = position.first_legal_moves(1);
        let owed = rest_of_turn.first().map_or(1, |rest| rest.removals().len());
        let begun = (self.game.moves().next_back()).filter(|_| self.game.is_mid_turn());
        if begun.is_some_and(Move::is_capture) {
            return format!("Take {owed} more");
        }
        let cause = begun.and_then(|step| cause_of_capture(position, step));
        let cause = match cause {
            None if self.game.moves().len() == 0 => "A capture is owed.",
            cause => cause.unwrap_or("Placing is over."),
        };
        match owed {
            1 => format!("{cause} Take"),
            _ => format!("{cause} Take {owed} men, one at a time"),
        }
    }

    /// Reads a move. When a removal is owed, a bare point stands for removing the man on it.
    fn parse_move(&self, word: &str) -> Result<Move, MoveError> {
        let position = self.game.position();
        match position.variant().board().point(word) {
            Some(man) if position.owes_capture() => Ok(Move::remove(man)),
            _ => position.parse_move(word),
        }
    }

    /// Describes what the last move did that its text does not show, given the position before it.
    fn describe_side_effects(&self, before: &Position) -> Result<(), CliError> {
        let (position, mover) = (self.game.position(), before.turn());
        let whose = self.possessive(!mover);
        match before.hand(!mover) - position.hand(!mover) {
            0 => {}
            1 => say(format_args!("The mill takes a man from {whose} hand."))?,
            men => say(format_args!("The mills take {men} men from {whose} hand."))?,
        }
        if position.turn() != mover || self.game.is_mid_turn() || self.game.outcome().is_some() {
            return Ok(());
        }
        say(format_args!("It is {} turn again.", self.possessive(mover)))
    }

    fn possessive(&self, color: Color) -> String {
        match self.sides {
            Sides::All => format!("{color}'s"),
            Sides::One(seat) if seat == color as Seat => "your".into(),
            Sides::One(_) => "Moriarty's".into(),
        }
    }
}

/// What a placement or a slide has just done to earn a capture, unless it merely ended placing.
fn cause_of_capture(position: &Position, step: Move) -> Option<&'static str> {
    let (rules, mover, to) = (position.rules(), position.turn(), step.to()?);
    let board = position.variant().board();
    if rules.intervention && board.flanking_pair(to, position.men(!mover)).is_some() {
        return Some("Between two men!");
    }
    let mills_take = !step.is_placement() || rules.placing_mill != PlacingMill::CountsAtEnd;
    let is_in_mill = board.mills_at(to, position.men(mover)).next().is_some();
    (mills_take && is_in_mill).then_some("A mill!")
}

impl GameUi for MorrisUi {
    fn game(&self) -> any::Game {
        any::Game::Morris(self.game.clone())
    }

    fn welcome(&self) -> String {
        let (variant, engine) = (self.game.position().variant(), self.engine_name());
        match self.sides {
            Sides::One(seat) => {
                let color = Color::BOTH[seat];
                format!("Morris ({variant}). You are {color}, against {engine}.")
            }
            Sides::All => format!("Morris ({variant}). You play both sides."),
        }
    }

    fn rules(&self) -> String {
        let variant = self.game.position().variant();
        let mut paragraphs = variant.rules_text(self.game.draw_rules()).to_vec();
        paragraphs
            .push("W and B are the men. [W] has just moved, from [·], and [×] was taken.".into());
        if variant.rules().placing_mill == PlacingMill::BlocksPoint {
            paragraphs.push("# is a blocked point.".into());
        }
        paragraphs.join("\n")
    }

    fn diagram(&self) -> Vec<String> {
        self.game().diagram()
    }

    /// White's turns are on the left, and Black's on the right.
    fn history(&self) -> Vec<String> {
        let mut rows: Vec<(u32, [String; 2])> = Vec::new();
        for (before, played) in self.game.history() {
            let (side, text) = (before.turn() as usize, before.format_move(*played));
            match rows.last_mut() {
                Some((_, [_, black])) if side == 1 && black.is_empty() => *black = text,
                _ if side == 1 => rows.push((before.move_number(), ["...".into(), text])),
                _ => rows.push((before.move_number(), [text, String::new()])),
            }
        }
        let width = rows.iter().map(|(_, [white, _])| white.len()).max();
        let width = width.unwrap_or(0);
        let line = |(number, [white, black]): &(u32, [String; 2])| {
            let line = format!("{number:>3}. {white:<width$}  {black}");
            line.trim_end().to_owned()
        };
        rows.iter().map(line).collect()
    }

    fn engine_name(&self) -> String {
        format!("{ENGINE_NAME_PREFIX}{}", self.level.0)
    }

    fn set_level(&mut self, level: Skill) -> String {
        self.level = level;
        format!("You now play {}.", self.engine_name())
    }

    fn prepare(&mut self) -> Result<(), CliError> {
        self.tablebases.prepare(&self.game);
        self.searcher.prepare(&self.game);
        warn_of_unused_tables(&self.tablebases);
        Ok(())
    }

    fn new_game(&mut self) {
        while self.game.undo().is_some() {}
        self.searcher.new_game();
        self.searcher.set_seed(rand::random());
    }

    fn undo(&mut self) {
        self.game.undo();
    }

    fn play_engine(&mut self, clock: Option<GameClock>) -> Result<(), CliError> {
        let before = self.game.position().clone();
        let best = self.search(self.level, clock)?.best_move;
        self.game.play_unchecked(best);
        if best == Move::PASS {
            say("Moriarty cannot move, and passes.")?;
        } else {
            say(format_args!("Moriarty plays {}.", before.format_move(best)))?;
        }
        self.describe_side_effects(&before)
    }

    fn begin_turn(&mut self) -> Result<String, CliError> {
        let position = self.game.position();
        for color in [Color::White, Color::Black] {
            let (placed, held) = (position.men(color).len(), position.hand(color));
            say(format_args!(
                "{color}: {placed} on the board, {held} in hand"
            ))?;
        }
        if !position.blocked().is_empty() {
            let points = position.variant().board().names(position.blocked());
            let points = points.join(" ");
            say(format_args!("Blocked until placing ends: {points}"))?;
        }
        let (number, task) = (position.move_number(), self.task());
        Ok(match self.sides {
            Sides::One(_) => format!("{number}. {task}> "),
            Sides::All => format!("{number}. {}: {task}> ", position.turn()),
        })
    }

    fn play_person(&mut self, word: &str) -> Result<MoveAttempt, CliError> {
        let before = self.game.position().clone();
        match self
            .parse_move(word)
            .and_then(|played| self.game.play(played))
        {
            Ok(()) => self
                .describe_side_effects(&before)
                .map(|()| MoveAttempt::Played),
            Err(error) => Ok(MoveAttempt::illegal(error)),
        }
    }

    fn legal_words(&self) -> Vec<String> {
        let format = |listed| self.game.position().format_move(listed);
        self.listed_moves().into_iter().map(format).collect()
    }

    fn hint(&mut self) -> Result<String, CliError> {
        let found = self.search(Skill::FULL, None)?;
        let best = self.game.position().format_move(found.best_move);
        let variation = Variation::new(&found.info);
        let basis = if variation.is_proven() {
            "with best play"
        } else {
            "by search"
        };
        let result = variation.describe(self.game.draw_rules());
        Ok(format!("Try {best}: {basis} it {result}."))
    }

    fn objection_to_a_draw(&mut self) -> Result<Option<&'static str>, CliError> {
        let persons_lead = Variation::new(&self.search(Skill::FULL, None)?.info).centipawns();
        let is_placing = Color::BOTH.map(|side| self.game.position().hand(side)) != [0, 0];
        Ok(if persons_lead <= -CLEAR_LEAD {
            Some("it is ahead")
        } else {
            (persons_lead < CLEAR_LEAD && is_placing).then_some("there are still men to place")
        })
    }

    fn end_reason(&self) -> Option<String> {
        let (position, outcome) = (self.game.position(), self.game.outcome()?);
        let reason = match (outcome.reason, outcome.winner) {
            (Reason::TooFewMen, Some(winner)) if position.material(!winner) == 2 => {
                "the other side is down to two men"
            }
            (Reason::TooFewMen, _) => "the other side has fewer than three men",
            (Reason::NoMoves, Some(_)) => "the other side cannot move",
            (Reason::NoMoves, None) if position.rules().blocked == Blocked::Passes => {
                "neither side can move"
            }
            (Reason::NoMoves, None) => return Some(format!("{} cannot move", position.turn())),
            (Reason::FirstMill, _) => "that is the first mill",
            (Reason::FullBoard, Some(_)) => "the board is full, which loses for White",
            (Reason::FullBoard, None) => "the board is full",
            (Reason::Repetition, _) => "the position keeps coming back",
            (Reason::PlyLimit, _) => "no man has been placed or taken for too long",
        };
        Some(reason.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::morris::Variants;

    /// Small rule sets, in which a few moves reach each special case.
    const VARIANTS: &str = r#"
        [counted]
        base = "nine"
        men = 4
        placing-mill = "counts-at-end"

        [blackslides]
        base = "nine"
        men = 3
        first-to-slide = "black"

        [path]
        men = 3
        flying = false
        lines = ["a1 b1", "b1 c1", "c1 d1", "d1 e1", "e1 f1", "f1 g1"]

        [passing]
        base = "path"
        blocked = "passes"

        [stalemate]
        base = "path"
        blocked = "draws"

        [islands]
        base = "passing"
        lines = ["a1 b1", "b1 c1", "a2 b2", "b2 c2", "a3 b3"]

        [full]
        base = "path"
        full-board = "white-loses"
        lines = ["a1 b1", "b1 c1", "a2 b2", "b2 c2"]
    "#;

    /// The UI after the person has typed both sides' moves.
    fn after(variant: &str, typed: &str) -> MorrisUi {
        let variants: Variants = VARIANTS.parse().unwrap();
        let game = Game::new(variants.get(variant).unwrap());
        let mut ui = MorrisUi::new(game, Sides::All, Skill(0), TablebaseCache::new(None));
        for word in typed.split(' ') {
            ui.game.play(ui.parse_move(word).unwrap()).unwrap();
        }
        ui
    }

    #[test]
    fn the_prompt_says_what_is_owed_and_why() {
        let flanking = "b6 a1 e4 g1 d1";
        for (variant, typed, task) in [
            ("nine", "a1 a7 d1 d7 g1", "A mill! Take, as in xa7"),
            (
                "mulmulan",
                flanking,
                "Between two men! Take 2 men, one at a time, as in xa1",
            ),
            (
                "mulmulan",
                &format!("{flanking} a1"),
                "Take 1 more, as in xg1",
            ),
            (
                "dasanqi",
                "d1 b6 g1 d6 a4 e4 a7 f2 a1",
                "A mill! Take 2 men, one at a time, as in xb6",
            ),
            (
                "counted",
                "a1 a7 d1 d7 b2 b6 c3 c5",
                "Placing is over, with no mill. Remove a man of your own, as in xa1",
            ),
            (
                "counted",
                "a1 a7 d1 d7 g1 b6 c3 c5",
                "Placing is over. Take 2 men, one at a time, as in xa7",
            ),
            (
                "passing",
                "a1 d1 b1 e1 c1 f1",
                "You cannot move, so type pass",
            ),
        ] {
            assert_eq!(after(variant, typed).task(), task);
        }
    }

    #[test]
    fn a_turn_of_several_removals_is_listed_one_action_at_a_time() {
        let words = after("mulmulan", "b6 a1 e4 g1").legal_words();
        assert_eq!(words.len(), 20);
        assert!(words.contains(&"d1".into()), "{words:?}");
    }

    #[test]
    fn the_history_gives_each_of_two_turns_running_its_own_line() {
        let typed = "a1 a7 d2 b6 g4 c5 c5-d5 a1-d1";
        let lines = ["  3. g4     c5", "  4. ...    c5-d5", "  5. a1-d1"];
        assert_eq!(after("blackslides", typed).history()[2..], lines);
    }

    #[test]
    fn each_end_has_its_true_reason() {
        let blocked = "a1 d1 b1 e1 c1 f1";
        let filled = "a1 a2 b1 b2 c1 c2";
        for (variant, typed, reason) in [
            ("path", blocked, "the other side cannot move"),
            ("stalemate", blocked, "White cannot move"),
            ("islands", filled, "neither side can move"),
            ("full", filled, "the board is full, which loses for White"),
            (
                "counted",
                "a1 a7 d1 d7 g1 b6 c3 c5 a7 d7",
                "the other side is down to two men",
            ),
        ] {
            assert_eq!(after(variant, typed).end_reason().unwrap(), reason);
        }
    }
}
