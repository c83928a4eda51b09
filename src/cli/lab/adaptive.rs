//! `moriarty lab adaptive`

use std::io::{self, Write};
use std::sync::Arc;

use clap::{Args, value_parser};

use crate::cli::error::CliError;
use crate::morra::player::simulation::{Bot, Simulation, best_response_value};
use crate::morra::{Board, Direction, Game, Solution, Style};

/// The number of runs behind each figure.
const RUNS: u64 = 20;
/// Student's t for a 95% interval and 19 degrees of freedom.
const STUDENT_T: f64 = 2.093;

const EXPLOITABLE: [(&str, Bot); 8] = [
    ("always 0", Bot::Cycle(&[0])),
    ("always 2", Bot::Cycle(&[2])),
    ("cycles 0 1 2 3", Bot::Cycle(&[0, 1, 2, 3])),
    ("cycles 1 1 3 0 1", Bot::Cycle(&[1, 1, 3, 0, 1])),
    ("copies our last hand", Bot::Copy),
    ("win-stay, lose-shift", Bot::WinStayLoseShift),
    ("random, uniform", Bot::Random([0.25; 4])),
    ("random, 0 at 55%", Bot::Random([0.55, 0.15, 0.15, 0.15])),
];

/// Measure Morra's adaptive style against scripted opponents, on the built-in board
#[derive(Args)]
pub struct Adaptive {
    /// How many games each of the 20 runs has
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(2..))]
    games: u16,
}

impl Adaptive {
    pub fn run(self) -> Result<(), CliError> {
        let game = Game::new(Board::built_in(), 2, Direction::Clockwise)?;
        let (solution, output) = (Arc::new(Solution::solve(&game)?), &mut io::stdout());
        self.print_exploitation(&solution, output)?;
        writeln!(output)?;
        Ok(self.print_safety(&solution, output)?)
    }

    /// How much of the possible gain is taken from each bot, in the second half of a run.
    fn print_exploitation(&self, solution: &Arc<Solution>, out: &mut impl Write) -> io::Result<()> {
        let games = usize::from(self.games);
        let (learning, measured) = (games / 2, games.div_ceil(2));
        writeln!(out, "{:22} best possible  share of the gain", "opponent")?;
        for (name, bot) in EXPLOITABLE {
            let best = match bot {
                Bot::Random(strategy) => best_response_value(solution, &strategy),
                _ => 1.0,
            };
            let shares = runs(solution, Style::DEFAULT_RISK, |simulation| {
                simulation.play(bot, learning);
                let loss_so_far = simulation.loss;
                simulation.play(bot, measured);
                100.0 * (loss_so_far - simulation.loss) / measured as f64 / (best - 0.5)
            });
            let (mean, margin) = mean_and_margin(&shares);
            writeln!(out, "{name:22} {best:<14.3} {mean:.1}% ± {margin:.1}")?;
        }
        Ok(())
    }

    /// How far the expected total score ever falls below the games' values.
    fn print_safety(&self, solution: &Arc<Solution>, out: &mut impl Write) -> io::Result<()> {
        type BotByGame = fn(u16) -> Bot;
        let opponents: [(&str, BotByGame); 2] = [
            ("equilibrium", |_| Bot::Equilibrium),
            ("bait and punish", |game| match game % 50 {
                0..5 => Bot::Cycle(&[1]),
                _ => Bot::Nemesis,
            }),
        ];
        writeln!(out, "{:22} Risk  deepest loss   worst run", "opponent")?;
        for (name, bot) in opponents {
            for risk in [0, Style::DEFAULT_RISK] {
                let losses = runs(solution, risk, |simulation| {
                    for game in 0..self.games {
                        simulation.play(bot(game), 1);
                    }
                    simulation.deepest_loss
                });
                let (mean, margin) = mean_and_margin(&losses);
                let worst = losses.into_iter().fold(0.0, f64::max);
                writeln!(
                    out,
                    "{name:22} {risk:<5} {mean:.3} ± {margin:.3}  {worst:.3}"
                )?;
            }
        }
        Ok(())
    }
}

fn runs(solution: &Arc<Solution>, risk: u32, run: impl Fn(&mut Simulation) -> f64) -> Vec<f64> {
    let with_seed = |seed| run(&mut Simulation::new(solution, risk, seed));
    (0..RUNS).map(with_seed).collect()
}

/// The mean of [`RUNS`] results, and half the width of its 95% confidence interval.
fn mean_and_margin(results: &[f64]) -> (f64, f64) {
    let count = results.len() as f64;
    let mean = results.iter().sum::<f64>() / count;
    let variance = results.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, STUDENT_T * (variance / count).sqrt())
}
