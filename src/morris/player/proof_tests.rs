//! Every mate and every value is checked against a brute force that knows the game's history.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::tests::{TestEngine, reversed};
use super::{Searcher, TablebaseCache};
use crate::morris::rules::tests::game;
use crate::morris::rules::{Color, DrawRules, Game, Move, Position, Variant, Wdl};
use crate::morris::search::{Info, Limits, Score, Signals};
use crate::morris::tablebase::Dtz;

/// How far the brute force looks.
const PLIES: u32 = 7;

/// Plain minimax by [`Game`]'s own rules.
#[derive(Clone, Copy)]
struct BruteForce<'a> {
    winner: Color,
    /// If it is given, a placement or a capture ends the count, and this says who has won.
    tablebases: Option<&'a TablebaseCache>,
}

impl BruteForce<'_> {
    fn wins(self, game: &mut Game, plies: u32) -> bool {
        if let Some(outcome) = game.outcome() {
            return outcome.winner == Some(self.winner);
        }
        let is_winners_turn = game.position().turn() == self.winner;
        let mut moves = game.legal_moves().into_iter();
        let wins = |played| self.wins_after(game, played, plies);
        plies > 0
            && if is_winners_turn {
                moves.any(wins)
            } else {
                moves.all(wins)
            }
    }

    /// The `plies` include the move.
    fn wins_after(self, game: &mut Game, played: Move, plies: u32) -> bool {
        game.play(played).unwrap();
        let wins = match self.tablebases.filter(|_| played.is_zeroing()) {
            None => self.wins(game, plies - 1),
            Some(tablebases) => {
                let is_winners_turn = game.position().turn() == self.winner;
                let win = if is_winners_turn { Wdl::Win } else { Wdl::Loss };
                tablebases.value(game).unwrap().wdl() == win
            }
        };
        game.undo();
        wins
    }
}

fn mates_within(game: &Game, winner: Color, plies: u32) -> bool {
    BruteForce {
        winner,
        tablebases: None,
    }
    .wins(&mut game.clone(), plies)
}

/// Checks a line's mate, which is the position's as well if it is the best line.
fn check_mate(game: &Game, info: &Info) {
    let Score::Mate { plies } = info.score else {
        return;
    };
    let (mover, within) = (game.position().turn(), plies.unsigned_abs());
    let winner = if plies > 0 { mover } else { !mover };
    let brute_force = BruteForce {
        winner,
        tablebases: None,
    };
    let holds = within > PLIES
        || (brute_force.wins_after(&mut game.clone(), info.pv[0], within)
            && (info.multi_pv > 1 || mates_within(game, winner, within)));
    assert!(holds, "{info:?} in {}", describe(game));
}

/// Checks a line's value, as far as the brute force looks.
fn check_value(game: &Game, info: &Info, tablebases: &TablebaseCache) {
    let wins = |winner, plies| {
        let brute_force = BruteForce {
            winner,
            tablebases: Some(tablebases),
        };
        plies > 0 && brute_force.wins_after(&mut game.clone(), info.pv[0], plies)
    };
    let takes_exactly = |winner, plies: u32| {
        !wins(winner, (plies - 1).min(PLIES)) && (plies > PLIES || wins(winner, plies))
    };
    let mover = game.position().turn();
    let holds = match info.value {
        None => true,
        Some(Dtz::Win(plies)) => takes_exactly(mover, plies),
        Some(Dtz::Loss(plies)) => takes_exactly(!mover, plies),
        Some(_) => !wins(mover, PLIES) && !wins(!mover, PLIES),
    };
    assert!(holds, "{info:?} in {}", describe(game));
}

fn describe(game: &Game) -> String {
    let moves: Vec<_> = game
        .moves()
        .map(|played| game.start_position().format_move(played))
        .collect();
    format!(
        "{} moves {}, {:?}",
        game.start_position(),
        moves.join(" "),
        game.draw_rules()
    )
}

fn without_history(game: &Game) -> Game {
    Game::from_position(game.position().clone(), game.draw_rules())
}

/// A position of the moving phase that a quick search finds to be a mate in a few plies.
fn decided_position(variant: &Variant, rng: &mut ChaCha8Rng) -> Position {
    let mut searcher = Searcher::with_hash(1).unwrap();
    loop {
        let mut game = Game::new(variant.clone());
        while let Some(&played) = game.legal_moves().choose(rng)
            && game.moves().len() < 60
        {
            game.play(played).unwrap();
            let (position, signals) = (game.position(), Signals::default());
            if position.state.is_placing_over()
                && let Some(result) = searcher.search(&game, &Limits::depth(6), &signals, |_| {})
                && let Score::Mate {
                    plies: 3..=6 | -6..=-3,
                } = result.info.score
            {
                return position.clone().with_no_plies_used();
            }
        }
    }
}

/// Shuffles men back and forth from decided positions, under various draw rules. `search` gets
/// every game on the way, and returns its best move.
fn shuffle(variant: &Variant, games: u32, mut search: impl FnMut(&Game, &mut ChaCha8Rng) -> Move) {
    let mut rng = ChaCha8Rng::seed_from_u64(13);
    for _ in 0..games {
        let mut start = decided_position(variant, &mut rng);
        start.clock = *[0, 0, 86, 93].choose(&mut rng).unwrap();
        let draw_rules = DrawRules {
            plies: *[100, 100, 100, 0].choose(&mut rng).unwrap(),
            repetitions: *[2, 3, 3].choose(&mut rng).unwrap(),
        };
        let mut game = Game::from_position(start, draw_rules);
        while game.outcome().is_none() && game.moves().len() < 14 {
            let best = search(&game, &mut rng);
            let goes_on = |&played: &Move| {
                let mut next = game.clone();
                next.play(played).unwrap();
                !played.is_zeroing() && next.outcome().is_none()
            };
            let quiet: Vec<_> = game.legal_moves().into_iter().filter(goes_on).collect();
            let back = game.moves().nth_back(1).and_then(reversed);
            let played = back
                .filter(|back| quiet.contains(back) && rng.random_bool(0.8))
                .or(Some(best).filter(|best| quiet.contains(best) && rng.random_bool(0.7)))
                .or(quiet.choose(&mut rng).copied());
            game.play(played.unwrap_or(best)).unwrap();
        }
    }
}

#[test]
fn every_mate_holds_with_the_history_and_a_mate_search_misses_none() {
    let definitions = [
        "base = 'three'",
        "base = 'six-nofly'",
        "base = 'six-nofly-firstmill'",
        "base = 'three', blocked = 'passes', endgame-draw-plies = 10",
        "base = 'six-nofly', remill-ban = true, endgame-draw-plies = 7",
        "base = 'six-nofly', intervention = true, blocked = 'passes'",
    ];
    // How often the history spoilt a mate, on the general path and on the fast one.
    let mut spoilt = [0; 2];
    for definition in definitions {
        let variant = Variant::from_definition("own", definition).unwrap();
        let mut searcher = Searcher::with_hash(1).unwrap();
        let spoilt = &mut spoilt[usize::from(variant.fast_rules().is_some())];
        shuffle(&variant, 40, |game, rng| {
            let limits = match rng.random_range(0..4) {
                0 => Limits::mate(3),
                1 => Limits::nodes(rng.random_range(0..600)),
                _ => Limits::depth(8),
            };
            searcher.options_mut().multi_pv = rng.random_range(1..=2);
            let check = |info: &Info| check_mate(game, info);
            let result = searcher.search(game, &limits, &Signals::default(), check);
            let (result, mover) = (result.unwrap(), game.position().turn());
            let can_mate = mates_within(game, mover, 5);
            if limits.mate.is_some() && can_mate {
                let is_found = matches!(result.info.score, Score::Mate { plies: 1..=5 });
                assert!(is_found, "{}", describe(game));
            }
            *spoilt += u32::from(!can_mate && mates_within(&without_history(game), mover, 5));
            result.best_move
        });
    }
    assert!(spoilt.iter().all(|&times| times >= 2), "{spoilt:?}");
}

#[test]
fn every_value_holds_with_the_history() {
    let mut engine = TestEngine::new();
    engine.searcher.options_mut().multi_pv = 3;
    for name in ["three", "six-nofly"] {
        let (mut changed, mut unproven) = (0, 0);
        shuffle(&name.parse().unwrap(), 40, |game, _| {
            let (result, infos) = engine.go(game, &Limits::depth(1));
            for info in &infos {
                check_value(game, info, &engine.tablebases);
                unproven += u32::from(info.value.is_none());
            }
            changed += u32::from(result.info.value != engine.tablebases.value(game));
            result.best_move
        });
        assert!(
            changed > 10 && unproven < changed,
            "{name}: {changed}, {unproven}"
        );
    }
}

#[test]
fn a_loss_in_an_endgame_in_memory_is_no_quicker_than_its_longest_defence() {
    let mut engine = TestEngine::new();
    let (variant, mut rng) = ("nine-nofly".parse().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let (rules, mut mates) = (Variant::fast_rules(&variant).unwrap(), 0);
    let points: Vec<_> = rules.board.points().into_iter().collect();
    for _ in 0..1500 {
        let men: Vec<_> = points.sample(&mut rng, 8).copied().collect();
        let mut position = Position::start(variant.clone());
        position.state.men = [&men[..4], &men[4..]].map(|men| men.iter().copied().collect());
        position.state.hands = [0; 2];
        let game = Game::from_position(position, DrawRules::USUAL);
        if game.outcome().is_none() {
            let (result, _) = engine.go(&game, &Limits::depth(7));
            check_mate(&game, &result.info);
            mates += u32::from(matches!(result.info.score, Score::Mate { plies: ..0 }));
        }
    }
    assert!(mates > 0);
}

#[test]
fn a_repetition_counts_however_long_ago_it_was() {
    // White is mated in two, unless d2-b2 makes Black's winning reply a third repetition.
    let start = "nine-firstmill B.W/.B./.../.BBBW./W../W.W/... w 0 0";
    let long_wait = " a7-d7 g7-g4 d7-a7 g4-g7".repeat(100);
    let mut game = game(
        start,
        &format!("b2-d2 b4-a4 d2-b2 a4-b4 b2-d2 {long_wait} b4-a4"),
    );
    game.set_draw_rules(DrawRules {
        plies: 0,
        repetitions: 3,
    });
    assert!(mates_within(&without_history(&game), Color::Black, 4));
    assert!(!mates_within(&game, Color::Black, 4));
    let (result, _) = TestEngine::new().go(&game, &Limits::depth(8));
    check_mate(&game, &result.info);
    assert_eq!(game.position().format_move(result.best_move), "d2-b2");
}
