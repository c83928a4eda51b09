//! Tests that drive the real binary.

mod analysis;
mod check;
mod commands;
mod confinement;
mod dialects;
mod engine_limits;
mod errors;
mod forfeits;
mod harness;
mod help;
mod in_process;
mod input;
mod lab;
mod long_solves;
#[cfg(unix)]
mod manual;
mod match_faults;
mod match_format;
mod match_rules;
mod matches;
mod morra_boards;
mod morra_files;
mod morra_games;
mod morra_styles;
mod morris_games;
mod order;
mod perfect_play;
mod play;
mod posted_records;
mod processes;
mod protocol_records;
#[cfg(unix)]
mod record_faults;
mod records;
mod rule_sets;
mod samples;
mod searching;
#[cfg(target_os = "linux")]
mod soak;
mod stored_records;
mod table_faults;
mod table_files;
mod tables;
mod values;
