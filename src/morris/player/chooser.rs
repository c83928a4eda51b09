//! Choosing one move, from the best source that covers the position: a tablebase, the book or a
//! search.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::SearchOptions;
use super::book::Book;
use super::extension::PvExtender;
use super::opponent::{OPPONENT_DEPTH, OPPONENT_NODES};
use super::ranking::{RankedMove, Ranking, best_of};
use super::skill::Ability;
use super::traps::{Candidate, TrapSearch};
use crate::morris::rules::{Game, Move, Wdl};
use crate::morris::search::{
    Info, Limits, RootLine, Score, Search, Timer, TranspositionTable, root_moves,
};
use crate::morris::tablebase::{Dtz, Tablebase};

/// The nodes for a first comparison of the moves that a tablebase calls equal. It takes a few
/// milliseconds.
const TIE_BREAK_NODES: u64 = 6000;
/// The search for traps has at most this many rounds, each with twice the nodes of the one before,
/// and looks no deeper than this. Beyond that it would learn little more.
const MAX_TRAP_ROUNDS: u32 = 12;
const MAX_TRAP_DEPTH: u32 = 32;
/// It has only this many rounds when the sole limit is a depth. A script may ask for a great depth
/// in a solved game, and still expects a quick answer.
const TRAP_ROUNDS_BY_DEPTH: u32 = 6;
/// It starts with at most this many moves, and drops a third after each round, down to the fewest.
const MOST_CANDIDATES: usize = 12;
const FEWEST_CANDIDATES: usize = 4;

/// The tablebases for a game's rules.
pub struct TablebasePair {
    /// If this tablebase covers every move, it chooses the move with no ordinary search.
    pub main: Option<Arc<Tablebase>>,
    /// The smallest endgames. If they cover every move, they rank the moves and a search then looks
    /// for a mate.
    pub endgames: Option<Arc<Tablebase>>,
}

pub struct MoveChooser<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub options: SearchOptions,
    /// The book for the game's rules.
    pub book: Option<&'a Book>,
    pub timer: &'a Timer<'a>,
    pub tt: &'a mut TranspositionTable,
    pub rng: &'a mut ChaCha8Rng,
}

impl<'a> MoveChooser<'a> {
    /// Chooses a move. It is the first move of the last line that is reported with rank 1.
    pub fn choose(
        mut self,
        tablebases: impl FnOnce() -> TablebasePair,
        report: &mut dyn FnMut(Info),
    ) {
        let moves = root_moves(self.game.position(), &self.limits.search_moves);
        if let Some(ability) = self.options.skill.ability() {
            return self.play_weakly(ability, &moves, report);
        }
        let TablebasePair { main, endgames } = tablebases();
        let [main, endgames] = [&main, &endgames].map(|tablebase| {
            tablebase
                .as_deref()
                .filter(|tablebase| !tablebase.is_empty())
        });
        let tablebases: Vec<_> = [endgames, main].into_iter().flatten().collect();
        let mut extender = (!self.options.is_reviewing)
            .then(|| PvExtender::new(self.game, &tablebases, self.timer));
        let report = &mut |mut info: Info| {
            if let Some(extender) = &mut extender {
                extender.extend(&mut info);
            }
            report(info);
        };

        let ranking = self.rank(main, &moves);
        if self.limits.mate.is_some() {
            let ranking = ranking.or_else(|| self.rank(endgames, &moves));
            self.look_for_mate(ranking, &moves, report);
        } else if let Some(ranking) = ranking {
            self.play_perfectly(&ranking, report);
        } else if let Some(ranking) = self.rank(endgames, &moves) {
            self.search_best(&ranking, &tablebases, report);
        } else if let Some(book) = self
            .book
            .filter(|_| self.options.own_book || self.is_analysis())
        {
            self.play_by_book(book, moves, &tablebases, report);
        } else {
            self.search(&moves, &tablebases, report);
        }
    }

    fn multi_pv(&self) -> usize {
        self.options.multi_pv.max(1)
    }

    /// Whether the caller is analysing the position, and not just asking for a move to play.
    fn is_analysis(&self) -> bool {
        let limits = self.limits;
        self.multi_pv() > 1 || limits.infinite || !limits.is_bounded() || self.options.is_reviewing
    }

    /// Whether the caller has set a limit on time or on nodes.
    fn has_budget(&self) -> bool {
        self.limits.is_timed() || self.limits.nodes.is_some()
    }

    fn rank<'t>(&self, tablebase: Option<&'t Tablebase>, moves: &[Move]) -> Option<Ranking<'t>>
    where
        'a: 't,
    {
        Ranking::new(tablebase?, self.game, moves, &|| self.timer.must_stop())
    }

    /// A search of `moves` by the limits and the options.
    fn usual_search<'s>(&self, moves: &'s [Move]) -> Search<'s>
    where
        'a: 's,
    {
        Search {
            game: self.game,
            moves,
            limits: self.limits,
            multi_pv: self.multi_pv(),
            threads: self.options.threads,
            uses_network: true,
            timer: self.timer,
            tablebases: &[],
        }
    }

    fn search(&mut self, moves: &[Move], tablebases: &[&Tablebase], report: &mut dyn FnMut(Info)) {
        let search = Search {
            tablebases,
            ..self.usual_search(moves)
        };
        search.run(self.tt, report);
    }

    /// DTZ is the distance to a capture, so only a search finds a mate. A tablebase still says
    /// which moves could lead to one, and what to play if none does.
    fn look_for_mate(
        &mut self,
        ranking: Option<Ranking<'_>>,
        moves: &[Move],
        report: &mut dyn FnMut(Info),
    ) {
        let Some(ranking) = ranking else {
            return self.search(moves, &[], report);
        };
        let winning = ranking.moves.iter().filter(|ranked| ranked.may_win());
        let winning: Vec<_> = winning.map(|ranked| ranked.played).collect();
        let mut is_found = false;
        if !winning.is_empty() {
            self.search(&winning, &[], &mut |info| {
                is_found |= matches!(info.score, Score::Mate { plies: 1.. });
                report(info);
            });
        }
        if !is_found {
            self.play_perfectly(&ranking, report);
        }
    }

    /// Plays by the book as far as it knows the moves, and otherwise by search.
    fn play_by_book(
        &mut self,
        book: &Book,
        mut moves: Vec<Move>,
        tablebases: &[&Tablebase],
        report: &mut dyn FnMut(Info),
    ) {
        let wins = book.winning_moves(self.game.position(), &moves);
        if !self.is_analysis() {
            let best = match self.rank(Some(&book.tablebase), &moves) {
                _ if !wins.is_empty() => wins.clone(),
                Some(ranking) if ranking.moves[0].value.wdl() >= Wdl::Draw => {
                    moves_of(best_of(&ranking.moves))
                }
                // In a lost game the book calls all moves equal, and a random half of them might
                // not include the best defence.
                _ => Vec::new(),
            };
            // The search chooses among a random half, so that openings vary.
            if !best.is_empty() {
                moves = best;
                moves.shuffle(self.rng);
                moves.truncate(moves.len().div_ceil(2));
            }
        }
        if let Some(ranking) = self.rank(Some(&book.tablebase), &moves) {
            return self.search_best(&ranking, tablebases, report);
        }
        let (known, value): (Vec<_>, _) = if wins.is_empty() {
            // Where the book ends, it still knows that every placement of a lost position loses.
            let is_lost = book.value(self.game) == Some(Dtz::Loss(1));
            let losses = moves.iter().filter(|played| is_lost && played.is_zeroing());
            (losses.copied().collect(), Some(Dtz::Loss(1)))
        } else {
            let is_certain = Book::lines_hold_under(self.game.draw_rules());
            let wins = moves.iter().filter(|played| wins.contains(played));
            (wins.copied().collect(), is_certain.then_some(Dtz::Win(1)))
        };
        if known.is_empty() {
            return self.search(&moves, tablebases, report);
        }
        let line_count = self.multi_pv().min(moves.len());
        let searched = if known.len() < line_count {
            &moves
        } else {
            &known
        };
        self.search_by_iteration(searched, line_count, tablebases, &mut |iteration| {
            with_known_moves(&known, value, iteration).for_each(&mut *report);
        });
    }

    /// Searches as usual, and reports all the lines of an iteration together.
    fn search_by_iteration(
        &mut self,
        moves: &[Move],
        line_count: usize,
        tablebases: &[&Tablebase],
        report: &mut dyn FnMut(Vec<Info>),
    ) {
        let mut iteration = Vec::new();
        self.search(moves, tablebases, &mut |info| {
            iteration.push(info);
            if iteration.len() == line_count {
                report(std::mem::take(&mut iteration));
            }
        });
    }

    /// The ranking says which moves are best. A search chooses among those, and may find a mate.
    fn search_best(
        &mut self,
        ranking: &Ranking<'_>,
        tablebases: &[&Tablebase],
        report: &mut dyn FnMut(Info),
    ) {
        let all = &ranking.moves[..];
        let line_count = self.multi_pv().min(all.len());
        let best = &all[..line_count.max(best_of(all).len())];
        // The move that puts off a capture longest need not put off the mate longest. So the length
        // of a lost game is proven only by a search of every move.
        let is_lost = all[0].value.wdl() < Wdl::Draw;
        let moves = moves_of(if is_lost { all } else { best });
        self.search_by_iteration(&moves, line_count, tablebases, &mut |mut iteration| {
            if !is_mated(&iteration[0]) {
                iteration = merge(ranking, best, &iteration);
            }
            iteration.into_iter().for_each(&mut *report);
        });
    }

    /// Plays by the tablebase, and spends the time on the choice among moves that keep the result.
    fn play_perfectly(&mut self, ranking: &Ranking<'_>, report: &mut dyn FnMut(Info)) {
        let equals = best_of(&ranking.moves);
        let mut candidates = Vec::new();
        let favourite = if equals.len() > 1 && self.options.traps {
            candidates = self.compare_quickly(ranking, equals);
            candidates.first().map(Candidate::played)
        } else {
            equals.choose(self.rng).map(|ranked| ranked.played)
        };
        let favourite = favourite.unwrap_or(equals[0].played);
        self.report_ranking(ranking, favourite, 1, ranking.moves.len() as u64, report);

        let keeping = self.trap_moves(ranking);
        if keeping.len() > 1 {
            if keeping.len() > equals.len() {
                candidates = self.compare_quickly(ranking, keeping);
            }
            self.look_for_traps(ranking, candidates, report);
        }
    }

    /// The moves among which a longer search for traps is worth making. A win needs no traps.
    fn trap_moves<'r>(&self, ranking: &'r Ranking<'_>) -> &'r [RankedMove] {
        let (limits, best) = (self.limits, &ranking.moves[0]);
        let has_room = limits.depth.is_none_or(|depth| depth > OPPONENT_DEPTH)
            && limits
                .nodes
                .is_none_or(|nodes| nodes >= 3 * TIE_BREAK_NODES)
            && self.timer.may_deepen(ranking.moves.len());
        let is_wanted = self.options.traps && limits.mate.is_none() && !self.options.is_reviewing;
        // Analysis and a search to a fixed depth choose only among the longest defences, because
        // the value that they report stands for the position.
        let is_game = !self.is_analysis() && self.has_budget();
        match best.proven_value() {
            _ if !has_room || !is_wanted || best.value.wdl() == Wdl::Win => &[],
            Some(Dtz::Loss(_)) if is_game => &ranking.moves,
            _ => best_of(&ranking.moves),
        }
    }

    /// The `moves` as traps, best first, by a search of a few milliseconds.
    fn compare_quickly(&mut self, ranking: &Ranking<'_>, moves: &[RankedMove]) -> Vec<Candidate> {
        let (lines, _) = self.score_all(&moves_of(moves), &Limits::nodes(TIE_BREAK_NODES), 1);
        let candidate = |line: RootLine| {
            let value = moves
                .iter()
                .find(|ranked| ranked.played == line.pv[0])?
                .value;
            let (tablebase, varies) = (ranking.tablebase, self.options.own_book);
            Some(Candidate::new(
                self.game, tablebase, line, value, varies, self.rng,
            ))
        };
        let mut candidates: Vec<_> = lines.into_iter().filter_map(candidate).collect();
        Candidate::sort(&mut candidates);
        candidates
    }

    /// A line for each of the `moves`, and the nodes that it took. No tablebase is probed, since that
    /// would give them all the same score.
    fn score_all(
        &mut self,
        moves: &[Move],
        limits: &Limits,
        threads: usize,
    ) -> (Vec<RootLine>, u64) {
        let search = Search {
            limits,
            multi_pv: moves.len(),
            threads,
            ..self.usual_search(moves)
        };
        let mut nodes = 0;
        (search.run(self.tt, &mut |info| nodes = info.nodes), nodes)
    }

    /// Compares the candidates in rounds, until a limit is met. Half of a round's nodes go to an
    /// alpha-beta search for the move with the best score, and half to the opponent's likely
    /// errors.
    fn look_for_traps(
        &mut self,
        ranking: &Ranking<'_>,
        mut candidates: Vec<Candidate>,
        report: &mut dyn FnMut(Info),
    ) {
        let max_depth = self.limits.depth.unwrap_or(u32::MAX).min(MAX_TRAP_DEPTH);
        let (value, timer) = (ranking.moves[0].value, self.timer);
        // The move that has been reported stands if there is no memory for more.
        let Ok(mut traps) = TrapSearch::new(self.game, ranking.tablebase, value, max_depth, timer)
        else {
            return;
        };
        candidates.truncate(MOST_CANDIDATES);
        let (mut depth, mut searched) = (1, 2 * TIE_BREAK_NODES);
        let is_by_depth = self.limits.depth.is_some() && !self.has_budget();
        let rounds = if is_by_depth {
            TRAP_ROUNDS_BY_DEPTH
        } else {
            MAX_TRAP_ROUNDS
        };
        for round in 1..=rounds {
            let left = self
                .limits
                .nodes
                .unwrap_or(u64::MAX)
                .saturating_sub(searched + traps.nodes());
            let nodes = (TIE_BREAK_NODES << round).min(left / 2);
            if nodes < OPPONENT_NODES || !timer.may_deepen(candidates.len()) {
                return;
            }
            let limits = Limits {
                nodes: Some(nodes),
                ..Limits::depth(max_depth)
            };
            let moves: Vec<_> = candidates.iter().map(Candidate::played).collect();
            let (lines, used) = self.score_all(&moves, &limits, self.options.threads);
            searched += used;
            // A search that was cut short may know less than the last one did.
            let reached = lines.iter().map(|line| line.depth).min().unwrap_or(0);
            if reached >= depth {
                depth = reached;
                for line in lines {
                    if let Some(index) = moves.iter().position(|&played| played == line.pv[0]) {
                        candidates[index].line = line;
                    }
                }
            }
            traps.widen(&mut candidates, nodes);
            Candidate::sort(&mut candidates);
            let favourite = candidates[0].played();
            self.report_ranking(ranking, favourite, depth, searched + traps.nodes(), report);
            if depth >= max_depth {
                return;
            }
            candidates.truncate(FEWEST_CANDIDATES.max(candidates.len() * 2 / 3));
        }
    }

    /// Reports the tablebase's lines in its own order, but with the `favourite` first.
    fn report_ranking(
        &self,
        ranking: &Ranking<'_>,
        favourite: Move,
        depth: u32,
        nodes: u64,
        report: &mut dyn FnMut(Info),
    ) {
        let mut moves: Vec<_> = ranking.moves.iter().collect();
        moves.sort_by_key(|ranked| ranked.played != favourite);
        for (ranked, multi_pv) in moves.into_iter().zip(1..=self.multi_pv()) {
            let pv = ranking.principal_variation(ranked);
            report(Info {
                depth,
                selective_depth: depth.max(pv.len() as u32),
                multi_pv,
                score: ranked.score(),
                is_lower_bound: false,
                value: ranked.proven_value(),
                nodes,
                time: self.timer.elapsed(),
                pv,
            });
        }
    }

    /// Scores every move, and gives rank 1 to the one that the skill level picks.
    fn play_weakly(&mut self, ability: Ability, moves: &[Move], report: &mut dyn FnMut(Info)) {
        let limits = Limits {
            depth: Some(
                self.limits
                    .depth
                    .unwrap_or(u32::MAX)
                    .min(ability.depth(self.rng)),
            ),
            ..self.limits.clone()
        };
        let search = Search {
            limits: &limits,
            multi_pv: moves.len(),
            threads: 1,
            uses_network: ability.uses_network(self.rng),
            ..self.usual_search(moves)
        };
        let mut infos = Vec::new();
        let lines = search.run(self.tt, &mut |info| {
            infos.truncate(info.multi_pv - 1);
            infos.push(info);
        });
        let picked = ability.pick(&lines, self.rng);
        let has_better_move = lines.iter().any(|line| line.score > lines[picked].score);
        infos[picked].is_lower_bound = lines[picked].is_mate() && has_better_move;
        infos[..=picked].rotate_right(1);
        for (info, multi_pv) in infos.into_iter().zip(1..=self.multi_pv()) {
            report(Info { multi_pv, ..info });
        }
    }
}

fn moves_of(ranked: &[RankedMove]) -> Vec<Move> {
    ranked.iter().map(|ranked| ranked.played).collect()
}

/// Gives the book's `value` to the `known` moves of a search's `iteration`, except where the search
/// has found a mate, and ranks the lines again. With no `value`, the known moves are wins that the
/// ply limit might spoil.
fn with_known_moves(
    known: &[Move],
    value: Option<Dtz>,
    mut iteration: Vec<Info>,
) -> impl Iterator<Item = Info> {
    let line_count = iteration.len();
    let score = value.map_or(Score::likely_win(1), |value| {
        Score::Centipawns(value.centipawns())
    });
    for &played in known {
        match iteration.iter_mut().find(|info| info.pv[0] == played) {
            Some(info) if matches!(info.score, Score::Mate { .. }) => {}
            Some(info) => (info.score, info.value) = (score, value),
            // The search has not seen this win.
            None if score.centipawns() > 0 => iteration.push(Info {
                score,
                value,
                pv: vec![played],
                ..iteration[0].clone()
            }),
            None => {}
        }
    }
    iteration.sort_by_key(|info| Reverse(info.score.centipawns()));
    let ranked = iteration.into_iter().zip(1..=line_count);
    ranked.map(|(info, multi_pv)| Info { multi_pv, ..info })
}

fn is_mated(info: &Info) -> bool {
    matches!(info.score, Score::Mate { plies: ..0 })
}

/// Merges a search's `iteration` with a tablebase's `best` moves. The result has as many lines as
/// the iteration, in the tablebase's order. The search breaks ties, and supplies the principal
/// variations and any mates.
fn merge(ranking: &Ranking<'_>, best: &[RankedMove], iteration: &[Info]) -> Vec<Info> {
    let index_of = |ranked: &RankedMove| {
        let mut lines = iteration.iter();
        lines.position(|info| info.pv[0] == ranked.played)
    };
    let mut best: Vec<_> = best
        .iter()
        .map(|ranked| (ranked, index_of(ranked)))
        .collect();
    best.sort_by_key(|&(ranked, index)| (Reverse(ranked.merit()), index.unwrap_or(usize::MAX)));
    let line = |((ranked, index), multi_pv): ((&RankedMove, Option<usize>), usize)| {
        let mut info = iteration[index.unwrap_or(0)].clone();
        // The first line's score stands for the position, whose loss the search has not proven.
        let keeps_mate = matches!(info.score, Score::Mate { .. })
            && index.is_some()
            && !(multi_pv == 1 && is_mated(&info));
        if !keeps_mate {
            (info.score, info.value) = (ranked.score(), ranked.proven_value());
        }
        if index.is_none() {
            info.pv = ranking.principal_variation(ranked);
        }
        Info { multi_pv, ..info }
    };
    best.into_iter()
        .zip(1..=iteration.len())
        .map(line)
        .collect()
}
