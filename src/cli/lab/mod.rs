//! `moriarty lab`: the commands that make the engine's built-in data, and measure its strength.

mod adaptive;
mod critical;
mod data;
mod exam;
mod openings;
mod truth;

use clap::{Args, Subcommand};

use super::problem::Problem;

const EXAMPLES: &str = "\
These are tools for work on the engine itself. Playing and analysing need none of them.

Examples:
  moriarty lab openings --count 200 > openings.txt
  moriarty lab critical games.pgn > critical.tsv
  moriarty lab exam critical.tsv --engine cmd=moriarty movetime=100";

/// Make the built-in weights and book, and measure strength
#[derive(Args)]
#[command(hide = true, after_help = EXAMPLES)]
pub struct Lab {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    Train(data::Train),
    Book(data::Book),
    Openings(openings::Openings),
    Critical(critical::Critical),
    Exam(exam::Exam),
    Adaptive(adaptive::Adaptive),
}

impl Lab {
    pub fn run(self) -> Result<(), Problem> {
        match self.task {
            Task::Train(task) => task.run(),
            Task::Book(task) => task.run(),
            Task::Openings(task) => task.run(),
            Task::Critical(task) => task.run(),
            Task::Exam(task) => task.run(),
            Task::Adaptive(task) => task.run(),
        }
    }
}
