//! What the searcher does with exact knowledge: traps, lines to the end, and a book's winning lines.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::book::Book;
use super::chooser::{MoveChooser, TablebasePair};
use super::{SearchOptions, Searcher, make_book};
use crate::morris::rules::tests::{position, rows};
use crate::morris::rules::{Color, DrawRules, Game, Variant, Wdl};
use crate::morris::search::{Info, InstantTime, Limits, Score, Signals, Timer, TranspositionTable};
use crate::morris::tablebase::{Dtz, Tablebase};

static SIX: LazyLock<Arc<Tablebase>> =
    LazyLock::new(|| Arc::new(Tablebase::solve(&"six".parse().unwrap(), None).unwrap()));

/// Unfinished games of `six` with this result for the side to move.
fn games_of_six(result: Wdl) -> impl Iterator<Item = Game> {
    let rows = rows(include_str!("../../../tests/vectors/values-six.tsv"));
    let games = rows.map(|row| Game::from_position(position(row[0]), DrawRules::USUAL));
    games.filter(move |game| {
        game.outcome().is_none() && SIX.probe_wdl(game.position()) == Ok(result)
    })
}

fn searcher_of_six() -> Searcher {
    let mut searcher = Searcher::with_hash(1).unwrap();
    searcher.set_tablebase(Some(Arc::clone(&SIX)));
    searcher
}

fn infos(searcher: &mut Searcher, game: &Game, limits: &Limits) -> Vec<Info> {
    let mut infos = Vec::new();
    searcher.search(game, limits, &Signals::default(), |info| {
        infos.push(info.clone());
    });
    infos
}

#[test]
fn the_search_for_traps_keeps_the_result_and_its_limits() {
    let mut searcher = searcher_of_six();
    for result in [Wdl::Draw, Wdl::Loss] {
        let (mut deepened, mut changed) = (0, 0);
        for game in games_of_six(result).take(30) {
            let infos = infos(&mut searcher, &game, &Limits::nodes(50_000));
            for info in &infos {
                let after = game.position().after(info.pv[0]);
                assert_eq!(SIX.probe_wdl(&after), Ok(-result), "{after}");
                assert!(info.nodes <= 50_000, "{info:?}");
            }
            let last = infos.last().unwrap();
            deepened += u32::from(last.depth > 1);
            changed += u32::from(last.pv[0] != infos[0].pv[0]);
        }
        assert!(
            deepened >= 15 && changed > 0,
            "{result:?}: {deepened}, {changed}"
        );
    }
}

#[test]
fn a_search_to_a_fixed_depth_keeps_the_longest_defence() {
    let mut searcher = searcher_of_six();
    for game in games_of_six(Wdl::Loss).take(30) {
        for info in infos(&mut searcher, &game, &Limits::depth(6)) {
            assert_eq!(info.value, SIX.probe_game(&game).ok());
            assert!(info.depth <= 6);
        }
    }
}

#[test]
fn a_win_a_forced_move_a_stop_and_no_traps_are_answered_at_once() {
    let (mut searcher, hour) = (
        searcher_of_six(),
        Limits::move_time(Duration::from_hours(1)),
    );
    let won = games_of_six(Wdl::Win).next().unwrap();
    assert_eq!(infos(&mut searcher, &won, &hour).len(), 1);

    let drawn = Game::new("six".parse().unwrap());
    assert!(infos(&mut searcher, &drawn, &Limits::depth(5)).len() > 1);
    let (signals, mut reports) = (Signals::default(), 0);
    searcher.search(&drawn, &hour, &signals, |_| {
        reports += 1;
        signals.stop();
    });
    assert_eq!(reports, 1);

    let has_one_sound_move = |game: &Game| {
        let after = game
            .legal_moves()
            .into_iter()
            .map(|played| game.position().after(played));
        after
            .filter(|after| SIX.probe_wdl(after) != Ok(Wdl::Win))
            .count()
            == 1
    };
    let forced = games_of_six(Wdl::Draw).find(has_one_sound_move).unwrap();
    assert_eq!(infos(&mut searcher, &forced, &hour).len(), 1);

    searcher.options_mut().traps = false;
    assert_eq!(infos(&mut searcher, &drawn, &hour).len(), 1);
}

#[test]
fn a_decided_line_runs_to_the_end_if_there_is_time() {
    let mut searcher = searcher_of_six();
    searcher.options_mut().multi_pv = 2;
    let mut longest = 0;
    for start in games_of_six(Wdl::Win)
        .take(30)
        .chain(games_of_six(Wdl::Loss).take(30))
    {
        let mover = start.position().turn();
        for info in infos(&mut searcher, &start, &Limits::depth(1)) {
            let (winner, dtz) = match info.value.unwrap() {
                Dtz::Win(dtz) => (mover, dtz),
                Dtz::Loss(dtz) => (!mover, dtz),
                _ => continue,
            };
            let mut game = start.clone();
            for &played in &info.pv {
                assert_eq!(game.outcome(), None);
                game.play(played).unwrap();
            }
            assert_eq!(game.outcome().unwrap().winner, Some(winner));
            let zeroing = info.pv.iter().position(|played| played.is_zeroing());
            assert_eq!(
                zeroing.map_or(info.pv.len(), |index| index + 1),
                dtz as usize
            );
            longest = longest.max(info.pv.len());
        }
        let hurried = infos(&mut searcher, &start, &Limits::move_time(Duration::ZERO));
        assert!(hurried[0].pv.len() <= 12);
    }
    assert!(longest > 30, "{longest}");
}

/// The lines of the last iteration of a search that has this book and no tablebase.
fn by_book(book: &Book, game: &Game, multi_pv: usize) -> Vec<Info> {
    let (time, signals, limits) = (InstantTime::default(), Signals::default(), Limits::depth(1));
    let chooser = MoveChooser {
        game,
        limits: &limits,
        options: SearchOptions {
            multi_pv,
            ..SearchOptions::default()
        },
        book: Some(book),
        timer: &Timer::start(&time, &signals, &limits, Color::White, Duration::ZERO),
        tt: &mut TranspositionTable::new(1).unwrap(),
        rng: &mut ChaCha8Rng::seed_from_u64(1),
    };
    let tablebases = || TablebasePair {
        main: None,
        endgames: None,
    };
    let mut infos = Vec::new();
    chooser.choose(tablebases, &mut |info| infos.push(info));
    infos
}

#[test]
fn winning_lines_are_exact_and_keep_the_winner_on_its_path() {
    /// Follows the book against every defence, and counts the winner's moves that it gave.
    fn follow(book: &Book, tablebase: &Tablebase, game: &mut Game) -> u32 {
        let Some(value) = book.value(game).filter(|_| game.outcome().is_none()) else {
            return 0;
        };
        assert_eq!(tablebase.probe_game(game), Ok(value), "{}", game.position());
        let [played, analysed] = [1, 3].map(|lines| by_book(book, game, lines).remove(0));
        for info in [&played, &analysed] {
            assert!(
                info.value == Some(value) || matches!(info.score, Score::Mate { .. }),
                "{info:?}"
            );
        }
        let is_won = value.wdl() == Wdl::Win;
        let moves = if is_won {
            vec![played.pv[0]]
        } else {
            game.legal_moves()
        };
        let mut count = u32::from(is_won);
        for next in moves {
            game.play(next).unwrap();
            assert_eq!(tablebase.probe_wdl(game.position()), Ok(-value.wdl()));
            count += follow(book, tablebase, game);
            game.undo();
        }
        count
    }

    let variant: Variant = "three".parse().unwrap();
    let tablebase = Tablebase::solve(&variant, None).unwrap();
    let file = make_book(&variant, &tablebase, 0, 1000).unwrap();
    let book = Book::read(&variant, file.leak()).unwrap();
    let mut game = Game::new(variant);
    let count = follow(&book, &tablebase, &mut game);
    assert!(book.tablebase.is_empty() && count > 4, "{count}");

    game.set_draw_rules(DrawRules {
        plies: 99,
        ..DrawRules::USUAL
    });
    let info = by_book(&book, &game, 1).remove(0);
    assert_eq!(game.position().format_move(info.pv[0]), "b2");
    assert_eq!((book.value(&game), info.value), (None, None));
}
