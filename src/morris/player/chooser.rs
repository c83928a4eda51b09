//! One choice of move, from whichever source knows best: a tablebase, the book or a search.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::book::Book;
use super::ranking::{RankedMove, Ranking, best_of};
use super::skill::Skill;
use super::{SearchOptions, traps};
use crate::morris::rules::{Game, Move, Wdl};
use crate::morris::search::{Info, Limits, Score, Search, Timer, TranspositionTable, root_moves};
use crate::morris::tablebase::Tablebase;
use rand::seq::SliceRandom;

/// The search that compares moves which a tablebase calls equal. It takes a few milliseconds.
const TIE_BREAK_NODES: u64 = 6000;

/// The tablebases for a game's rules.
pub struct TablebasePair {
    /// Where this knows every move, it alone chooses.
    pub main: Option<Arc<Tablebase>>,
    /// The smallest endgames. Where this knows every move, a search still looks for the mate.
    pub endgames: Option<Arc<Tablebase>>,
}

pub struct MoveChooser<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub options: SearchOptions,
    pub timer: &'a Timer<'a>,
    pub tt: &'a mut TranspositionTable,
    pub rng: &'a mut ChaCha8Rng,
}

impl<'a> MoveChooser<'a> {
    /// Reports lines, of which the last with rank 1 starts with the chosen move.
    pub fn choose(
        mut self,
        tablebases: impl FnOnce() -> TablebasePair,
        report: &mut dyn FnMut(Info),
    ) {
        let mut moves = root_moves(self.game.position(), &self.limits.search_moves);
        if self.options.skill < Skill::FULL {
            return self.play_weakly(&moves, report);
        }
        let TablebasePair { main, endgames } = tablebases();
        let [main, endgames] = [&main, &endgames].map(|tablebase| {
            tablebase
                .as_deref()
                .filter(|tablebase| !tablebase.is_empty())
        });
        let ranking = self.rank(main, &moves);
        if self.limits.mate.is_some() {
            let ranking = ranking.or_else(|| self.rank(endgames, &moves));
            return self.look_for_mate(ranking, &moves, report);
        }
        if let Some(ranking) = ranking {
            return self.play_perfectly(ranking, report);
        }
        let is_analysis = self.multi_pv() > 1 || !self.limits.is_bounded();
        if self.options.own_book
            && !is_analysis
            && let Some(book) = Book::of(self.game.position().variant())
            && let Some(ranking) = self.rank(Some(&book.tablebase), &moves)
        {
            moves = best_of(&ranking.moves)
                .iter()
                .map(|ranked| ranked.played)
                .collect();
            moves.shuffle(self.rng);
            moves.truncate(moves.len().div_ceil(2));
        }
        let tablebases: Vec<_> = [endgames, main].into_iter().flatten().collect();
        match self.rank(endgames, &moves) {
            Some(ranking) => self.finish_endgame(&ranking, &tablebases, report),
            None => self.search(&moves, &tablebases, report),
        }
    }

    fn multi_pv(&self) -> usize {
        self.options.multi_pv.max(1)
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
            uses_network: self.options.skill.uses_network(),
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
            self.play_perfectly(ranking, report);
        }
    }

    /// The tablebase says which moves are best, and a search adds how soon the game ends.
    fn finish_endgame(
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
        let searched = if is_lost { all } else { best };
        let moves: Vec<_> = searched.iter().map(|ranked| ranked.played).collect();
        let mut iteration = Vec::new();
        self.search(&moves, tablebases, &mut |info| {
            iteration.push(info);
            if iteration.len() < line_count {
                return;
            }
            if !is_mated(&iteration[0]) {
                iteration = merge(ranking, best, &iteration);
            }
            iteration.drain(..).for_each(&mut *report);
        });
    }

    /// Plays by the tablebase alone.
    fn play_perfectly(&mut self, mut ranking: Ranking<'_>, report: &mut dyn FnMut(Info)) {
        let favourite = self.break_tie(ranking.tablebase, best_of(&ranking.moves));
        ranking.moves[..=favourite].rotate_right(1);
        for (ranked, multi_pv) in ranking.moves.iter().zip(1..=self.multi_pv()) {
            let pv = ranking.principal_variation(ranked);
            report(Info {
                depth: 1,
                selective_depth: pv.len() as u32,
                multi_pv,
                score: ranked.score(),
                is_lower_bound: false,
                value: ranked.proven_value(),
                nodes: ranking.moves.len() as u64,
                time: self.timer.elapsed(),
                pv,
            });
        }
    }

    /// The index of the move that leaves the opponent the most to get wrong, now and later.
    fn break_tie(&mut self, tablebase: &Tablebase, equals: &[RankedMove]) -> usize {
        if equals.len() < 2 || !self.options.traps {
            return self.rng.random_range(0..equals.len().max(1));
        }
        let moves: Vec<_> = equals.iter().map(|ranked| ranked.played).collect();
        let search = Search {
            limits: &Limits::nodes(TIE_BREAK_NODES),
            multi_pv: moves.len(),
            threads: 1,
            ..self.usual_search(&moves)
        };
        let lines = search.run(self.tt, &mut |_| {});
        let appeals = lines.iter().map(|line| {
            let appeal = traps::appeal(self.game, tablebase, line, self.options.own_book, self.rng);
            (appeal, line.pv[0])
        });
        let favourite = appeals
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, played)| played);
        let index = moves.iter().position(|&played| Some(played) == favourite);
        index.unwrap_or(0)
    }

    /// Scores every move, and gives rank 1 to the one that the skill level picks.
    fn play_weakly(&mut self, moves: &[Move], report: &mut dyn FnMut(Info)) {
        let skill = self.options.skill;
        let limits = Limits {
            depth: Some(self.limits.depth.unwrap_or(u32::MAX).min(skill.depth())),
            ..self.limits.clone()
        };
        let search = Search {
            limits: &limits,
            multi_pv: moves.len(),
            threads: 1,
            ..self.usual_search(moves)
        };
        let mut infos = Vec::new();
        let lines = search.run(self.tt, &mut |info| {
            infos.truncate(info.multi_pv - 1);
            infos.push(info);
        });
        let picked = skill.pick(&lines, self.rng);
        let has_better_move = lines.iter().any(|line| line.score > lines[picked].score);
        infos[picked].is_lower_bound = lines[picked].is_mate() && has_better_move;
        infos[..=picked].rotate_right(1);
        for (info, multi_pv) in infos.into_iter().zip(1..=self.multi_pv()) {
            report(Info { multi_pv, ..info });
        }
    }
}

fn is_mated(info: &Info) -> bool {
    matches!(info.score, Score::Mate { plies: ..0 })
}

/// As many of a tablebase's `best` moves as the search's `iteration` has lines, in the tablebase's
/// order. The search breaks ties, and adds its lines and its mates.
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
