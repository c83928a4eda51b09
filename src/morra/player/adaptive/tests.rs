//! The adaptive style against scripted opponents, through the same steps as a referee's.

use std::collections::HashMap;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{MAX_SEEN_ROUNDS, Reader, Style};
use crate::morra::Player;
use crate::morra::rules::{Board, Direction, Game, HANDS, Hands, Outcome, Position};
use crate::morra::solver::{Mix, Solution, favourite, greatest, hand_values};
use crate::morra::testing::board;

#[derive(Clone, Copy, Debug)]
enum Habit {
    Fixed(usize),
    /// Random hands, with fixed odds.
    Biased(Mix),
    Cycle(&'static [usize]),
    /// Our last hand.
    Copy,
    /// The same hand after a round that raised its expected score, and otherwise the next one.
    WinStay,
    BestPlay,
    /// It sees the very mix that we draw from, and does its worst to that.
    Nemesis,
}

const PLAIN_HABITS: [Habit; 6] = [
    Habit::Fixed(0),
    Habit::Fixed(2),
    Habit::Cycle(&[0, 1, 2, 3]),
    Habit::Cycle(&[1, 1, 3, 0, 1]),
    Habit::Copy,
    Habit::WinStay,
];

/// A series of two-player games, with seats alternating.
struct Duel {
    player: Player,
    solution: Arc<Solution>,
    rng: ChaCha8Rng,
    games: usize,
    /// The exact expected loss of all rounds so far, and the most that it has been.
    loss: f64,
    deepest_loss: f64,
}

/// What the opponent remembers of this game.
#[derive(Default)]
struct Memory {
    own: usize,
    faced: usize,
    lost: bool,
}

impl Duel {
    fn new(board: &Arc<Board>, risk: u32, seed: u64) -> Self {
        let mut player = Player::default();
        player.set_seed(seed + 1);
        player.reader.set_style(Style::Adaptive);
        player.reader.set_risk(risk);
        Self {
            player,
            solution: Arc::new(Solution::new(board, 2, Direction::Clockwise, None).unwrap()),
            rng: ChaCha8Rng::seed_from_u64(seed),
            games: 0,
            loss: 0.0,
            deepest_loss: 0.0,
        }
    }

    /// Our mean score.
    fn play(&mut self, habit: Habit, games: usize) -> f64 {
        (0..games).map(|_| self.game(habit)).sum::<f64>() / games as f64
    }

    fn game(&mut self, habit: Habit) -> f64 {
        let seat = self.games % 2;
        self.games += 1;
        let mut game =
            Game::new(Arc::clone(self.solution.board()), 2, Direction::Clockwise).unwrap();
        self.player.reader.new_game();
        while game.position().is_placing() {
            let place = self.solution.best_starts(game.position())[0];
            game.play_token(&place.to_string()).unwrap();
        }
        let mut memory = Memory::default();
        loop {
            match game.outcome() {
                None => self.round(&mut game, seat, habit, &mut memory),
                Some(Outcome::Win(winner)) => return f64::from(winner == seat),
                Some(Outcome::Draw) => return 0.5,
            }
        }
    }

    /// As under a referee, we never hear how a last round ended if we were its rival.
    fn round(&mut self, game: &mut Game, seat: usize, habit: Habit, memory: &mut Memory) {
        let (before, solution) = (game.position().clone(), Arc::clone(&self.solution));
        self.player.reader.take_seat(game, seat);
        let mix = self.player.reader.mix(&solution, &before, seat);
        let value = solution.values(&before)[seat];
        let losses = hand_values(&solution.by_sum(&before, seat), &mix).map(|worth| value - worth);
        let theirs = match habit {
            Habit::Fixed(hand) => hand,
            Habit::Biased(odds) => self.draw(&odds),
            Habit::Cycle(hands) => hands[before.rounds as usize % hands.len()],
            Habit::Copy => memory.faced,
            Habit::WinStay => (memory.own + usize::from(memory.lost)) % HANDS,
            Habit::BestPlay => self.draw(&solution.mix(&before, 1 - seat)),
            Habit::Nemesis => favourite(&losses),
        };
        self.loss += losses[theirs];
        self.deepest_loss = self.deepest_loss.max(self.loss);

        let ours = self.draw(&mix);
        let [owner, rival] = if seat == before.owner {
            [ours, theirs]
        } else {
            [theirs, ours]
        };
        game.play_token(&format!("{owner}+{rival}")).unwrap();
        if seat == before.owner {
            self.player.reader.observe(game);
        }
        let lost = solution.values(game.position())[seat] > value;
        *memory = Memory {
            own: theirs,
            faced: ours,
            lost,
        };
    }

    fn draw(&mut self, odds: &Mix) -> usize {
        self.rng
            .sample(rand::distr::weighted::WeightedIndex::new(odds).unwrap())
    }

    fn mix_at(&mut self, fen: &str, moves: &str) -> Mix {
        let mut game = Game::from_fen(Arc::clone(self.solution.board()), fen).unwrap();
        for token in moves.split_whitespace() {
            game.play_token(token).unwrap();
        }
        self.player.reader.take_seat(&game, 0);
        self.player.reader.mix(&self.solution, game.position(), 0)
    }
}

/// The most that anyone can expect against fixed odds, averaged over both seats.
fn best_possible(solution: &Solution, odds: &Mix) -> f64 {
    type Table = HashMap<Position, f64>;
    let board = solution.board();
    let start = solution.start();
    let first = start.after_placing(solution.best_starts(&start)[0]);
    let opening = first.after_placing(solution.best_starts(&first)[0]);
    let solve = |seat: usize| {
        let mut table = Table::from([(opening.clone(), 0.0)]);
        for _ in 0..400 {
            for position in table.keys().cloned().collect::<Vec<_>>() {
                let by_sum = std::array::from_fn(|sum| {
                    let (after, _) = position.after_round(board, sum as u8);
                    match after.winner() {
                        Some(winner) => f64::from(winner == seat),
                        None => *table.entry(Position { rounds: 0, ..after }).or_default(),
                    }
                });
                table.insert(position, greatest(hand_values(&by_sum, odds)));
            }
        }
        table[&opening]
    };
    solve(0).midpoint(solve(1))
}

#[test]
fn plain_habits_are_beaten_after_fifty_games() {
    for habit in PLAIN_HABITS {
        let mut duel = Duel::new(&board("small"), 100, 1);
        duel.play(habit, 50);
        let score = duel.play(habit, 40);
        assert!(score >= 0.9, "{habit:?}: {score}");
    }
}

#[test]
fn no_opponent_gets_more_than_the_risk() {
    for risk in [0, 10, 100] {
        let mut duel = Duel::new(&board("small"), risk, 1);
        duel.play(Habit::BestPlay, 10);
        duel.play(Habit::Nemesis, 10);
        for bait in 0..3 {
            duel.play(Habit::Fixed(bait), 2);
            duel.play(Habit::Nemesis, 20);
        }
        assert!(
            duel.deepest_loss <= f64::from(risk) / 100.0 + 1e-6,
            "{risk}: {}",
            duel.deepest_loss
        );
    }
}

const START: &str = "a1,a4 1 cw 0";
const ZEROS: &str = "0+0 0+0 0+0 0+0";

fn differ(first: Mix, second: Mix) -> bool {
    first.iter().zip(second).any(|(p, q)| (p - q).abs() > 1e-9)
}

#[test]
fn a_resent_round_counts_once() {
    let [mut once, mut resent] = [1, 2].map(|seed| Duel::new(&board("small"), 10, seed));
    let mut game = Game::from_fen(board("small"), START).unwrap();
    for token in ZEROS.split(' ') {
        game.play_token(token).unwrap();
        resent.player.reader.observe(&game);
        game.undo();
        resent.player.reader.observe(&game);
        game.play_token(token).unwrap();
    }
    let learned = once.mix_at(START, ZEROS);
    assert!(differ(learned, once.solution.mix(game.position(), 0)));
    assert!(!differ(learned, resent.mix_at(START, ZEROS)));
}

#[test]
fn rounds_of_ever_new_numbers_are_not_all_remembered() {
    let mut reader = Reader::default();
    reader.set_style(Style::Adaptive);
    let game = Game::from_fen(board("small"), START).unwrap();
    for rounds in 0..=MAX_SEEN_ROUNDS as u32 {
        let position = Position {
            rounds,
            ..game.position().clone()
        };
        reader.note_round(&position, Hands { owner: 0, rival: 0 });
    }
    assert!(reader.seen.len() <= MAX_SEEN_ROUNDS);
}

#[test]
fn a_model_is_kept_for_its_opponent_until_the_style_or_the_board_changes() {
    let is_exploiting = |duel: &mut Duel| {
        duel.player.reader.new_game();
        let mix = duel.mix_at(START, "");
        let game = Game::from_fen(board("small"), START).unwrap();
        differ(mix, duel.solution.mix(game.position(), 0))
    };
    let forgetters: [fn(&mut Reader); 2] = [
        |reader| reader.set_style(Style::Equilibrium),
        |reader| reader.observe(&Game::from_fen(board("trap"), START).unwrap()),
    ];
    for forget in forgetters {
        let mut duel = Duel::new(&board("small"), 100, 1);
        duel.play(Habit::Fixed(3), 4);
        duel.player.reader.set_opponent("Holmes");
        assert!(!is_exploiting(&mut duel));
        duel.player.reader.set_opponent("");
        duel.player.reader.set_style(Style::Adaptive);
        assert!(is_exploiting(&mut duel));
        forget(&mut duel.player.reader);
        duel.player.reader.set_style(Style::Adaptive);
        assert!(!is_exploiting(&mut duel));
    }
}

/// Prints the tables of `spec/morra-adaptive.md`.
#[test]
#[ignore = "a measurement"]
fn measure_adaptive_play() {
    const RUNS: u64 = 20;
    let board = Board::built_in();
    let runs = |risk, run: &dyn Fn(&mut Duel) -> f64| -> Vec<f64> {
        (0..RUNS)
            .map(|seed| run(&mut Duel::new(&board, risk, seed)))
            .collect()
    };
    let summary = |results: &[f64]| {
        let mean = results.iter().sum::<f64>() / RUNS as f64;
        let variance = results.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (RUNS - 1) as f64;
        // Student's t for 95% and 19 degrees of freedom.
        format!("{mean:.3} ± {:.3}", 2.093 * (variance / RUNS as f64).sqrt())
    };
    let biased = [
        Habit::Biased([0.25; HANDS]),
        Habit::Biased([0.55, 0.15, 0.15, 0.15]),
    ];
    for habit in PLAIN_HABITS.into_iter().chain(biased) {
        let best = match habit {
            Habit::Biased(odds) => best_possible(&Duel::new(&board, 0, 0).solution, &odds),
            _ => 1.0,
        };
        // The expected loss is the score less its luck, so its interval is the narrower one.
        let shares = runs(100, &|duel| {
            duel.play(habit, 50);
            let learning = duel.loss;
            duel.play(habit, 50);
            (learning - duel.loss) / 50.0 / (best - 0.5)
        });
        println!(
            "{habit:?}: at best {best:.3}; share of the way there {}",
            summary(&shares)
        );
    }
    let bait = [(Habit::Fixed(1), 5), (Habit::Nemesis, 45)];
    for risk in [0, 100] {
        for script in [vec![(Habit::BestPlay, 100)], [bait, bait].concat()] {
            let losses = runs(risk, &|duel| {
                for &(habit, games) in &script {
                    duel.play(habit, games);
                }
                duel.deepest_loss
            });
            let worst = greatest(losses.iter().copied());
            println!(
                "Risk {risk}, {script:?}: deepest loss {}, at worst {worst:.7}",
                summary(&losses)
            );
        }
    }
}
