//! Comparing moves that keep a tablebase's result, by how likely a fallible opponent is to go wrong.
//!
//! A [`Candidate`] starts with a quick estimate of that chance. Given time, [`TrapSearch`] replaces
//! it by an expectimax search, in which the opponent moves as an [`OpponentModel`] does.

use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use rand::{Rng, RngExt};

use super::opponent::{OPPONENT_NODES, OpponentModel};
use crate::morris::rules::{Color, Game, Move, Position, State, Wdl};
use crate::morris::search::{RootLine, Timer, root_moves};
use crate::morris::tablebase::{Dtz, Tablebase};

/// The bonus that is added to a move's score if the opponent is certain to go wrong after it.
const ERROR_BONUS: f32 = 500.0;
/// The penalty for going back to an earlier position, unless the game is lost.
const REPETITION_PENALTY: f32 = 60.0;
/// The bonus for each ply of a loss's DTZ, since a longer defence gives the opponent more chances
/// to go wrong.
const RESISTANCE_BONUS: f32 = 2.0;
/// The most noise that is added to a placement's score, so that openings vary.
const OPENING_NOISE: f32 = 10.0;
/// The opponent is assumed not to foresee a result with this DTZ or more. Quicker ones are easier
/// to see.
const INVISIBLE_DTZ: f32 = 20.0;
/// While placing, DTZ is always 1 and says nothing. So a losing placement gets one of these weights
/// instead: the first if it loses a man at once, and the second if it does not.
const DROPS_A_MAN: f32 = 0.05;
const LOOKS_SOUND: f32 = 0.4;

/// Even the quickest result is overlooked this often, as a capture may look like an exchange.
const LEAST_OVERSIGHT: f32 = 0.02;
/// How many of its own moves the trap search tries in a position below the root.
const CONTINUATIONS: usize = 3;
/// An error counts this much less for each move that comes before it.
const DISCOUNT: f32 = 0.9;
/// The search stops widening once it follows lines that are this unlikely.
const LEAST_THRESHOLD: f32 = 1.0 / 4096.0;

/// A root move that keeps the result.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its line in the latest alpha-beta search, whose score tells how much pressure the move puts
    /// on the opponent.
    pub line: RootLine,
    chance_of_error: f32,
    /// The bonuses, penalties and noise, which no search changes.
    bias: f32,
}

impl Candidate {
    /// The first move of `line`, which has this `value`.
    pub fn new(
        game: &Game,
        tablebase: &Tablebase,
        line: RootLine,
        value: Dtz,
        varies_openings: bool,
        rng: &mut impl Rng,
    ) -> Self {
        let played = line.pv[0];
        let after = game.position().after(played);
        let mut bias = match value {
            Dtz::Loss(plies) => RESISTANCE_BONUS * plies as f32,
            _ if game.occurrences(&after.state).next().is_some() => -REPETITION_PENALTY,
            _ => 0.0,
        };
        if varies_openings && played.is_placement() {
            bias += OPENING_NOISE * rng.random::<f32>();
        }
        Self {
            line,
            chance_of_error: estimate_chance_of_error(tablebase, &after, game.position().turn()),
            bias,
        }
    }

    pub fn played(&self) -> Move {
        self.line.pv[0]
    }

    fn appeal(&self) -> f32 {
        // Among placements, only the search knows which ends the game soonest.
        if self.played().is_placement() && self.line.is_mate() {
            return self.line.score as f32;
        }
        self.line.score as f32 + ERROR_BONUS * self.chance_of_error + self.bias
    }

    /// Puts the best trap first.
    pub fn sort(candidates: &mut [Self]) {
        candidates.sort_by(|one, other| other.appeal().total_cmp(&one.appeal()));
    }
}

/// The chance that the opponent of `trapper` now picks a losing move, if it picks each move in
/// proportion to how hard that move is to refute. It is 0 where finding out would take long.
fn estimate_chance_of_error(tablebase: &Tablebase, position: &Position, trapper: Color) -> f32 {
    // The last three placing plies have no tables, so each reply would take a deep search.
    let is_slow = position.state.hands.iter().sum::<u8>() == 3;
    if is_slow || position.turn() == trapper || position.outcome().is_some() {
        return 0.0;
    }
    let (mut losing, mut sound) = (0.0, 0.0);
    for reply in root_moves(position, &[]) {
        match temptation(tablebase, &position.after(reply), trapper) {
            Some(weight) => losing += weight,
            None => sound += 1.0,
        }
    }
    losing / (losing + sound).max(f32::MIN_POSITIVE)
}

/// How tempting a losing reply is, on a scale where a sound reply counts 1. `after` is the position
/// that it leads to. It is `None` if the reply does not lose.
fn temptation(tablebase: &Tablebase, after: &Position, trapper: Color) -> Option<f32> {
    let value = tablebase.probe_dtz(after).ok()?;
    if result_for(trapper, after, value) != Wdl::Win {
        return None;
    }
    if after.state.is_placing_over() {
        return Some(oversight(value));
    }
    let gaps = after.rules().board.closing_points(after.men(trapper));
    let drops_a_man = gaps.intersects(after.rules().free_points(&after.state));
    Some(if drops_a_man {
        DROPS_A_MAN
    } else {
        LOOKS_SOUND
    })
}

/// How likely a win or a loss of the moving phase is to be overlooked.
fn oversight(value: Dtz) -> f32 {
    let plies = value.plies().unwrap_or_default();
    (plies as f32 / INVISIBLE_DTZ).powi(2).min(1.0)
}

/// The result for `color` of a position with this value: a win, a draw or a loss.
fn result_for(color: Color, position: &Position, value: Dtz) -> Wdl {
    let result = value.wdl().game_result();
    if position.turn() == color {
        result
    } else {
        -result
    }
}

/// A move in the trap search's tree.
#[derive(Clone, Copy)]
enum Branch {
    /// The trapper's move, which keeps the result.
    Continuation(Move),
    /// The opponent's move that keeps the result, with its probability.
    SoundReply(Move, f32),
    /// The probability of one of the opponent's moves that worsen its result.
    Error(f32),
}

/// Expectimax over the lines that keep a result, for the chance that the opponent errs in them.
///
/// It follows a line for as long as the probability of reaching it is above a threshold, and widens
/// by lowering that. It keeps what it learns of each position, so it can stop and go on cheaply.
pub struct TrapSearch<'a> {
    root: &'a Game,
    tablebase: &'a Tablebase,
    timer: &'a Timer<'a>,
    opponent: OpponentModel<'a>,
    /// The result for the side to move at the root: a draw or a loss.
    result: Wdl,
    /// The most plies of a line.
    depth: u32,
    branches: HashMap<State, Rc<[Branch]>>,
    /// The positions of the current line.
    path: Vec<State>,
    threshold: f32,
    probes: u64,
    node_limit: u64,
}

impl<'a> TrapSearch<'a> {
    /// A search of a game whose position has this `value`.
    pub fn new(
        root: &'a Game,
        tablebase: &'a Tablebase,
        value: Dtz,
        depth: u32,
        timer: &'a Timer<'a>,
    ) -> io::Result<Self> {
        Ok(Self {
            root,
            tablebase,
            timer,
            opponent: OpponentModel::new(timer)?,
            result: result_for(root.position().turn(), root.position(), value),
            depth,
            branches: HashMap::new(),
            path: Vec::new(),
            threshold: 1.0,
            probes: 0,
            node_limit: 0,
        })
    }

    /// The nodes and probes so far.
    pub fn nodes(&self) -> u64 {
        self.opponent.nodes + self.probes
    }

    /// Searches for up to `nodes` more nodes. The candidates' chances change only when all of them
    /// have been searched equally widely, since a wider search finds more chances.
    pub fn widen(&mut self, candidates: &mut [Candidate], nodes: u64) {
        self.node_limit = self.nodes() + nodes;
        while self.threshold >= LEAST_THRESHOLD {
            let chances = candidates.iter().map(|candidate| {
                self.path.clear();
                let after = self.root.position().after(candidate.played());
                self.chance_of_error(&after, 1.0)
            });
            let Some(chances) = chances.collect::<Option<Vec<_>>>() else {
                return;
            };
            for (candidate, chance) in candidates.iter_mut().zip(chances) {
                candidate.chance_of_error = chance;
            }
            self.threshold /= 2.0;
        }
    }

    /// The chance of an error from a position on, which is reached with probability `reach`. It is
    /// `None` if the search has to stop.
    fn chance_of_error(&mut self, position: &Position, reach: f32) -> Option<f32> {
        // An opponent that has found its way through a position once will do so again.
        let is_repeated = self.path.contains(&position.state)
            || self.root.occurrences(&position.state).next().is_some();
        let game = self.game_at(position);
        if is_repeated || self.path.len() as u32 + 1 >= self.depth || game.outcome().is_some() {
            return Some(0.0);
        }
        let branches = self.branches_of(&game)?;
        self.path.push(position.state);
        let mut chance: f32 = 0.0;
        for &branch in branches.iter() {
            match branch {
                Branch::Continuation(played) => {
                    // Halving the reach keeps a line of forced replies from going on for ever.
                    let later = self.chance_of_error(&position.after(played), reach / 2.0)?;
                    chance = chance.max(DISCOUNT * later);
                }
                Branch::SoundReply(reply, probability) if reach * probability > self.threshold => {
                    let later =
                        self.chance_of_error(&position.after(reply), reach * probability)?;
                    chance += probability * later;
                }
                Branch::SoundReply(..) => {}
                Branch::Error(probability) => chance += probability,
            }
        }
        self.path.pop();
        Some(chance)
    }

    fn branches_of(&mut self, game: &Game) -> Option<Rc<[Branch]>> {
        let state = game.position().state;
        if let Some(known) = self.branches.get(&state) {
            return Some(Rc::clone(known));
        }
        // The first ply of a search is always finished, and may take more than its share.
        if self.nodes() + 2 * OPPONENT_NODES > self.node_limit || self.timer.must_stop() {
            return None;
        }
        let branches: Rc<[_]> = if state.turn == self.root.position().turn() {
            self.continuations(game)?.into()
        } else {
            self.replies(game)?.into()
        };
        self.branches.insert(state, Rc::clone(&branches));
        Some(branches)
    }

    fn continuations(&mut self, game: &Game) -> Option<Vec<Branch>> {
        let mut moves = Vec::new();
        for played in root_moves(game.position(), &[]) {
            if self.probe(&game.position().after(played))?.0 >= self.result {
                moves.push(played);
            }
        }
        if moves.len() > CONTINUATIONS {
            let lines = self.opponent.best_lines(game, &moves, CONTINUATIONS);
            moves = lines.iter().map(|line| line.pv[0]).collect();
        }
        Some(moves.into_iter().map(Branch::Continuation).collect())
    }

    /// The model looks only a few plies ahead, and a real opponent may look further. So a move that
    /// soon loses is made less likely than the model says, and one that soon wins is made more
    /// likely.
    fn replies(&mut self, game: &Game) -> Option<Vec<Branch>> {
        let mut weighted = Vec::new();
        for (reply, probability) in self.opponent.replies(game) {
            let after = game.position().after(reply);
            let (result, value) = self.probe(&after)?;
            let oversight = oversight(value).max(LEAST_OVERSIGHT);
            let weight = match result {
                Wdl::Win if after.state.is_placing_over() => probability * oversight,
                Wdl::Loss if after.state.is_placing_over() => probability / oversight,
                _ => probability,
            };
            weighted.push((reply, result, weight));
        }
        let total: f32 = weighted.iter().map(|&(.., weight)| weight).sum();
        let branch = |(reply, result, weight): (Move, Wdl, f32)| {
            if result > self.result {
                Branch::Error(weight / total)
            } else {
                Branch::SoundReply(reply, weight / total)
            }
        };
        Some(weighted.into_iter().map(branch).collect())
    }

    /// A position's result for the root's mover, and its value. One that cannot be probed is taken
    /// to change nothing. It is `None` if the search has to stop, since a probe may be slow.
    fn probe(&mut self, position: &Position) -> Option<(Wdl, Dtz)> {
        if self.timer.must_stop() {
            return None;
        }
        self.probes += 1;
        // Even under a ply limit that it was not solved for, the tablebase is still the best guide.
        let value = (self.tablebase.probe_game(&self.game_at(position)))
            .or_else(|_| self.tablebase.probe_dtz(position));
        let trapper = self.root.position().turn();
        Some(value.map_or((self.result, Dtz::Draw), |value| {
            (result_for(trapper, position, value), value)
        }))
    }

    fn game_at(&self, position: &Position) -> Game {
        Game::from_position(position.clone(), self.root.draw_rules())
    }
}
