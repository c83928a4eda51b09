//! Solutions kept in the tables folder. Whatever goes wrong with it only costs time.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::file::{self, Flaw};
use super::graph::Graph;
use super::strategies::Strategies;
use crate::storage::{remove_drafts, write_whole};

/// Why the folder has no solution to offer.
#[derive(Debug, thiserror::Error)]
enum Miss {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Flawed(#[from] Flaw),
}

impl Miss {
    /// Whether a file is there that another user or a later release may have a use for.
    fn is_of_a_file_to_keep(&self) -> bool {
        match self {
            Self::Unreadable(cause) => cause.kind() != io::ErrorKind::NotFound,
            Self::Flawed(flaw) => matches!(flaw, Flaw::LaterVersion(_)),
        }
    }
}

/// The stored strategies if they are sound, or else those of `solve`, which are then stored.
pub fn load_or(tables: &Path, graph: &Graph, solve: impl FnOnce() -> Strategies) -> Strategies {
    let name = file::name(graph);
    let path = tables.join(&name);
    if let Ok(strategies) = load(&path, graph) {
        return strategies;
    }
    // Engines that start together take turns, so that only the first one solves.
    let turn = fs::create_dir_all(tables).and_then(|()| lock(&path.with_extension("lock")));
    match load(&path, graph) {
        Ok(strategies) => return strategies,
        Err(miss) if miss.is_of_a_file_to_keep() => {
            log::error!("{}: {miss}; solving without it", path.display());
            drop(turn);
            return solve();
        }
        Err(miss) => log::info!("{}: {miss}; solving", path.display()),
    }
    if turn.is_ok()
        && let Err(cause) = remove_drafts(tables, |draft| draft.starts_with(&name))
    {
        log::warn!("cannot tidy {}: {cause}", tables.display());
    }
    let strategies = solve();
    if let Err(cause) = write_whole(&path, |draft| file::write(draft, graph, &strategies)) {
        log::error!("cannot keep the solution in {}: {cause}", path.display());
    }
    strategies
}

fn lock(path: &Path) -> io::Result<File> {
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

fn load(path: &Path, graph: &Graph) -> Result<Strategies, Miss> {
    // Asked before opening, which would wait for ever on a named pipe.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file").into());
    }
    let past_the_end = file::length(graph) + 1;
    let mut bytes = Vec::with_capacity(past_the_end);
    let mut source = File::open(path)?.take(past_the_end as u64);
    source.read_to_end(&mut bytes)?;
    Ok(file::parse(&bytes, graph)?)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;
    use std::sync::Arc;
    use std::thread;

    use super::{Graph, file, load_or};
    use crate::morra::rules::{Board, Direction};
    use crate::morra::solver::zero_sum;
    use crate::morra::testing::board;

    fn trap() -> Graph {
        Graph::new(&board("trap"), 2, Direction::Clockwise)
    }

    /// Whether the game had to be solved.
    fn solves(tables: &Path, graph: &Graph) -> bool {
        let mut solved = false;
        let found = load_or(tables, graph, || {
            solved = true;
            zero_sum::solve(graph)
        });
        assert_eq!(found, zero_sum::solve(graph));
        solved
    }

    #[test]
    fn a_solution_is_found_again_by_the_board_s_content_and_the_direction() {
        let tables = tempfile::tempdir().unwrap();
        let solves_edited = |from, to, direction| {
            let edited = Board::parse(&board("trap").to_toml().replace(from, to)).unwrap();
            solves(tables.path(), &Graph::new(&Arc::new(edited), 2, direction))
        };
        assert!(solves(tables.path(), &trap()));
        assert!(!solves_edited("trap", "renamed", Direction::Clockwise));
        assert!(solves_edited("a3", "a4", Direction::Clockwise));
        assert!(solves_edited("trap", "trap", Direction::Anticlockwise));
    }

    #[test]
    fn a_damaged_file_is_solved_again_and_replaced() {
        let (tables, trap) = (tempfile::tempdir().unwrap(), trap());
        for length in [0, file::length(&trap), file::length(&trap) + 1] {
            fs::write(tables.path().join(file::name(&trap)), vec![0; length]).unwrap();
            assert!(solves(tables.path(), &trap));
            assert!(!solves(tables.path(), &trap));
        }
    }

    #[test]
    fn only_this_solution_s_drafts_are_removed() {
        let (tables, trap) = (tempfile::tempdir().unwrap(), trap());
        let drafts = [file::name(&trap), "morra-0.solution".to_owned()]
            .map(|name| tables.path().join(name + "x1y2z3.unfinished"));
        for draft in &drafts {
            fs::write(draft, "MORRA").unwrap();
        }
        assert!(solves(tables.path(), &trap));
        assert_eq!(drafts.map(|draft| draft.exists()), [false, true]);
    }

    #[test]
    fn of_engines_that_start_together_only_one_solves() {
        let (tables, trap) = (tempfile::tempdir().unwrap(), trap());
        let solved = thread::scope(|scope| {
            let engines = [(); 4].map(|()| scope.spawn(|| solves(tables.path(), &trap)));
            engines.map(|engine| usize::from(engine.join().unwrap()))
        });
        assert_eq!(solved.iter().sum::<usize>(), 1);
    }

    #[test]
    fn a_folder_that_cannot_be_made_only_costs_time() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(solves(file.path(), &trap()));
    }
}
