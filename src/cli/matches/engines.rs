//! The `--engine` argument.

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};

/// The words of each `--engine`, which clap's derive would run together.
pub struct Engines(pub Vec<Vec<String>>);

impl Args for Engines {
    fn augment_args(command: clap::Command) -> clap::Command {
        let engine = Arg::new("engine")
            .long("engine")
            .num_args(1..)
            .action(ArgAction::Append)
            .required(true);
        command.arg(
            engine
                .value_name("KEY=VALUE")
                .help("An engine; give one for each"),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches
            .get_occurrences::<String>("engine")
            .into_iter()
            .flatten();
        Ok(Self(
            occurrences.map(|words| words.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
