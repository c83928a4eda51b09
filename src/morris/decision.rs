//! One choice of move, from whichever source knows best.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::judge::Judge;
use super::moves::{Move, MoveList};
use super::oracle::Patience;
use super::perfect::{Ranking, Rated, best_of};
use super::player::Request;
use super::search::{Info, Limits, Score, Search, Timer, Transpositions};
use super::skill::Skill;
use super::tables::Tables;
use super::{book, traps};

/// The search that compares moves which the tables call equal. It takes a few milliseconds.
const TIE_BREAK_NODES: u64 = 6000;
/// In that comparison: what a sure error by the opponent is worth, what going back to an earlier
/// position costs, and how much chance may add while men are placed.
const ERROR_WORTH: f32 = 500.0;
const REPETITION_COST: f32 = 60.0;
const VARIETY: f32 = 10.0;

pub struct Decision<'a> {
    pub request: Request<'a>,
    pub timer: &'a Timer<'a>,
    pub transpositions: &'a mut Transpositions,
    pub dice: &'a mut ChaCha8Rng,
}

impl<'a> Decision<'a> {
    /// The line that it expects, starting with its move.
    pub fn make(mut self, report: &mut dyn FnMut(Info)) -> Option<Vec<Move>> {
        let Request {
            game,
            limits,
            settings,
            oracle,
            ..
        } = self.request;
        let mut moves = game.position().legal_moves();
        moves.retain(|legal| limits.moves.is_empty() || limits.moves.contains(legal));
        if settings.skill < Skill::FULL {
            return self.play_weakly(&moves, report);
        }
        // Tables give the distance to a capture, which does not answer a request for a mate.
        if limits.mate_plies.is_some() {
            return self.search(&moves, &[], report);
        }
        let patience = if limits.is_timed() {
            Patience::GoWithout
        } else {
            Patience::Wait
        };
        let (tables, endings) = (
            oracle.tables(game, patience),
            oracle.endings(game, patience),
        );
        if let Some(line) = tables
            .as_deref()
            .and_then(|tables| self.play_perfectly(tables, &moves, report))
        {
            return Some(line);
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
        match endings
            .as_deref()
            .and_then(|endings| self.ranking(endings).rate(&moves))
        {
            Some(rated) => self.finish_ending(&rated, &known, report),
            None => self.search(&moves, &known, report),
        }
    }

    fn ranking<'t>(&self, tables: &'t Tables) -> Ranking<'t> {
        Ranking::new(
            Judge::new(tables, self.request.game.draw_rules()),
            self.request.game,
        )
    }

    fn usual_search<'s>(&self, moves: &'s [Move]) -> Search<'s>
    where
        'a: 's,
    {
        let Request {
            game,
            limits,
            settings,
            ..
        } = self.request;
        let evaluation = settings.skill.evaluation(game.position().variant);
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
        moves: &[Move],
        tables: &[&Tables],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<Move>> {
        let lines = Search {
            tables,
            ..self.usual_search(moves)
        }
        .run(self.transpositions, report);
        Some(lines.into_iter().next()?.pv)
    }

    /// The endings in memory say which moves are best, and a search adds how soon the game ends.
    fn finish_ending(
        &mut self,
        rated: &[Rated],
        tables: &[&Tables],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<Move>> {
        let wanted = &rated[..self
            .request
            .settings
            .multi_pv
            .clamp(best_of(rated).len(), rated.len())];
        let moves: MoveList = wanted.iter().map(|rated| rated.played).collect();
        let line = self.search(&moves, tables, &mut |mut info| {
            let rated = wanted.iter().find(|rated| rated.played == info.pv[0]);
            if let (Some(rated), Score::Centipawns(_)) = (rated, info.score) {
                (info.score, info.value) = (
                    Score::Centipawns(rated.value.centipawns()),
                    rated.is_sure.then_some(rated.value),
                );
            }
            report(info);
        })?;
        let is_best = best_of(rated).iter().any(|rated| rated.played == line[0]);
        Some(if is_best { line } else { vec![rated[0].played] })
    }

    /// Nothing, unless the tables know every move.
    fn play_perfectly(
        &mut self,
        tables: &Tables,
        moves: &[Move],
        report: &mut dyn FnMut(Info),
    ) -> Option<Vec<Move>> {
        if tables.is_empty() || !tables.may_cover(self.request.game.position().layout) {
            return None;
        }
        let ranking = self.ranking(tables);
        let mut rated = ranking.rate(moves)?;
        let favourite = self.break_tie(tables, best_of(&rated));
        rated.get_mut(..=favourite)?.rotate_right(1);
        let mut best = None;
        for (rated, rank) in rated.into_iter().zip(1..=self.request.settings.multi_pv) {
            let pv = ranking.line(rated);
            best.get_or_insert_with(|| pv.clone());
            report(Info {
                depth: 1,
                selective_depth: pv.len() as u32,
                rank,
                score: Score::Centipawns(rated.value.centipawns()),
                value: rated.is_sure.then_some(rated.value),
                nodes: moves.len() as u64,
                time: self.timer.elapsed(),
                pv,
            });
        }
        best
    }

    /// The index of the move that leaves the opponent the most to get wrong, now and later.
    fn break_tie(&mut self, tables: &Tables, equals: &[Rated]) -> usize {
        let Request { game, settings, .. } = self.request;
        if equals.len() < 2 || !settings.traps {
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
        let appeals = search
            .run(self.transpositions, &mut |_| {})
            .into_iter()
            .map(|line| {
                let after = game.position().after(line.pv[0]);
                let repeats = game
                    .repeatable_positions()
                    .any(|seen| (seen.layout, seen.turn) == (after.layout, after.turn));
                let varies = settings.own_book && line.pv[0].is_placement();
                let appeal = line.score as f32
                    + ERROR_WORTH * traps::chance_of_error(tables, after.layout)
                    - REPETITION_COST * f32::from(repeats)
                    + if varies {
                        VARIETY * self.dice.random::<f32>()
                    } else {
                        0.0
                    };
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
    fn play_weakly(&mut self, moves: &[Move], report: &mut dyn FnMut(Info)) -> Option<Vec<Move>> {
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
