//! One choice of move, from whichever source knows best.

use std::cmp::Reverse;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::oracle::Patience;
use super::ranking::{Ranking, Rated, best_of};
use super::request::Request;
use super::skill::Skill;
use super::{book, traps};
use crate::morris::rules::{MoveList, PackedMove};
use crate::morris::search::{Info, Limits, Score, Search, Timer, Transpositions};
use crate::morris::tables::{Judge, Tables};

/// The search that compares moves which the tables call equal. It takes a few milliseconds.
const TIE_BREAK_NODES: u64 = 6000;

pub struct Decision<'a> {
    pub request: Request<'a>,
    pub timer: &'a Timer<'a>,
    pub transpositions: &'a mut Transpositions,
    pub dice: &'a mut ChaCha8Rng,
}

/// A position in which the tables know every move.
struct Solved<'t> {
    tables: &'t Tables,
    ranking: Ranking<'t>,
    /// Best first.
    rated: Vec<Rated>,
}

impl<'a> Decision<'a> {
    /// The line that it expects, starting with its move.
    pub fn make(mut self, report: &mut dyn FnMut(Info)) -> Option<Vec<PackedMove>> {
        let Request {
            game,
            limits,
            settings,
            oracle,
            ..
        } = self.request;
        let mut moves = game.position().packed_moves();
        moves.retain(|legal| limits.moves.is_empty() || limits.moves.contains(legal));
        if settings.skill < Skill::FULL {
            return self.play_weakly(&moves, report);
        }
        let patience = if limits.is_timed() {
            Patience::GoWithout
        } else {
            Patience::Wait
        };
        let tables = oracle.tables(game, patience);
        let endings = oracle.endings(game, patience);
        let solved = self.solve(tables.as_deref(), &moves);
        if limits.mate_plies.is_some() {
            let solved = solved.or_else(|| self.solve(endings.as_deref(), &moves));
            return self.look_for_mate(solved, &moves, report);
        }
        if let Some(solved) = solved {
            return self.play_perfectly(solved, report);
        }
        let is_playing = settings.multi_pv == 1 && limits.is_bounded();
        if settings.own_book && is_playing {
            book::shortlist(game, &mut moves, self.dice);
        }
        let known: Vec<_> = [&endings, &tables]
            .into_iter()
            .filter_map(Option::as_deref)
            .filter(|tables| !tables.is_empty())
            .collect();
        match self.solve(endings.as_deref(), &moves) {
            Some(ending) => self.finish_ending(&ending.rated, &known, report),
            None => self.search(&moves, &known, report),
        }
    }

    /// Nothing, unless the tables know every move.
    fn solve<'t>(&self, tables: Option<&'t Tables>, moves: &[PackedMove]) -> Option<Solved<'t>> {
        let tables = tables.filter(|tables| !tables.is_empty())?;
        let game = self.request.game;
        let ranking = Ranking::new(Judge::new(tables, game.draw_rules()), game);
        Some(Solved {
            tables,
            rated: ranking.rate(moves)?,
            ranking,
        })
    }

    fn usual_search<'s>(&self, moves: &'s [PackedMove]) -> Search<'s>
    where
        'a: 's,
    {
        let Request {
            game,
            limits,
            settings,
            ..
        } = self.request;
        let evaluation = settings.skill.evaluation(game.position().fast());
        Search {
            game,
            moves,
            limits,
            lines: settings.multi_pv,
            threads: settings.threads,
            evaluation,
            timer: self.timer,
            tables: &[],
        }
    }

    fn search(
        &mut self,
        moves: &[PackedMove],
        tables: &[&Tables],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<PackedMove>> {
        let lines = Search {
            tables,
            ..self.usual_search(moves)
        }
        .run(self.transpositions, report);
        Some(lines.into_iter().next()?.pv)
    }

    /// Tables give the distance to a capture, so only a search finds a mate. They still say which
    /// moves could lead to one, and what to play if none does.
    fn look_for_mate(
        &mut self,
        solved: Option<Solved<'_>>,
        moves: &[PackedMove],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<PackedMove>> {
        // Earlier searches pruned, so what they stored could hide a mate.
        self.transpositions.clear();
        let Some(solved) = solved else {
            return self.search(moves, &[], report);
        };
        let hopeful = solved.rated.iter().filter(|rated| rated.may_win());
        let hopeful: MoveList = hopeful.map(|rated| rated.played).collect();
        if !hopeful.is_empty() {
            let mut is_found = false;
            let line = self.search(&hopeful, &[], &mut |info| {
                is_found |= matches!(info.score, Score::Mate { plies } if plies > 0);
                report(info);
            });
            if is_found {
                return line;
            }
        }
        self.play_perfectly(solved, report)
    }

    /// The endings in memory say which moves are best, and a search adds how soon the game ends.
    fn finish_ending(
        &mut self,
        rated: &[Rated],
        tables: &[&Tables],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<PackedMove>> {
        let lines = self.request.settings.multi_pv.min(rated.len());
        let wanted = &rated[..lines.max(best_of(rated).len())];
        let moves: MoveList = wanted.iter().map(|rated| rated.played).collect();
        let (mut iteration, mut best) = (Vec::new(), None);
        self.search(&moves, tables, &mut |info| {
            let rated = wanted.iter().find(|rated| rated.played == info.pv[0]);
            iteration.extend(rated.map(|rated| (rated, info)));
            if iteration.len() < lines {
                return;
            }
            iteration.sort_by_key(|(rated, _)| Reverse(rated.merit()));
            best = Some(iteration[0].1.pv.clone());
            for ((rated, mut info), rank) in iteration.drain(..).zip(1..) {
                if let Score::Centipawns(_) = info.score {
                    (info.score, info.value) = (rated.score(), rated.sure_value());
                }
                report(Info { rank, ..info });
            }
        });
        best
    }

    fn play_perfectly(
        &mut self,
        solved: Solved<'_>,
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<PackedMove>> {
        let Solved {
            tables,
            ranking,
            mut rated,
        } = solved;
        let favourite = self.break_tie(tables, best_of(&rated));
        rated.get_mut(..=favourite)?.rotate_right(1);
        let (mut best, nodes) = (None, rated.len() as u64);
        for (rated, rank) in rated.into_iter().zip(1..=self.request.settings.multi_pv) {
            let pv = ranking.line(rated);
            best.get_or_insert_with(|| pv.clone());
            report(Info {
                depth: 1,
                selective_depth: pv.len() as u32,
                rank,
                score: rated.score(),
                value: rated.sure_value(),
                nodes,
                time: self.timer.elapsed(),
                pv,
            });
        }
        best
    }

    /// The index of the move that leaves the opponent the most to get wrong, now and later.
    fn break_tie(&mut self, tables: &Tables, equals: &[Rated]) -> usize {
        if equals.len() < 2 || !self.request.settings.traps {
            return self.dice.random_range(0..equals.len().max(1));
        }
        let moves: MoveList = equals.iter().map(|rated| rated.played).collect();
        let limits = Limits {
            nodes: Some(TIE_BREAK_NODES),
            ..Limits::default()
        };
        let search = Search {
            limits: &limits,
            lines: moves.len(),
            threads: 1,
            ..self.usual_search(&moves)
        };
        let lines = search.run(self.transpositions, &mut |_| {});
        let appeals = lines.iter().map(|line| {
            let appeal = traps::appeal(self.request, tables, line, self.dice);
            (appeal, line.pv[0])
        });
        let favourite = appeals
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, played)| played);
        moves
            .iter()
            .position(|&played| Some(played) == favourite)
            .unwrap_or(0)
    }

    /// Scores every move, and reports the one that it picks as the best.
    fn play_weakly(
        &mut self,
        moves: &[PackedMove],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<PackedMove>> {
        let Request {
            limits, settings, ..
        } = self.request;
        let depth = limits.depth.unwrap_or(u32::MAX).min(settings.skill.depth());
        let limits = Limits {
            depth: Some(depth),
            ..limits.clone()
        };
        let search = Search {
            limits: &limits,
            lines: moves.len(),
            threads: 1,
            ..self.usual_search(moves)
        };
        let mut infos = Vec::new();
        let lines = search.run(self.transpositions, &mut |info| {
            infos.truncate(info.rank - 1);
            infos.push(info);
        });
        let picked = settings.skill.pick(&lines, self.dice);
        infos.get_mut(..=picked)?.rotate_right(1);
        for (info, rank) in infos.into_iter().zip(1..=settings.multi_pv) {
            report(Info { rank, ..info });
        }
        Some(lines.into_iter().nth(picked)?.pv)
    }
}
