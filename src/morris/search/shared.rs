//! What all the threads of one search have in common.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::claims::Claims;
use super::timer::Timer;
use super::transpositions::Table;
use crate::morris::evaluation::Evaluation;
use crate::morris::rules::{DrawRules, FastRules};
use crate::morris::tables::Tables;

pub struct Shared<'a> {
    pub variant: FastRules,
    pub draw_rules: DrawRules,
    pub evaluation: Evaluation,
    pub transpositions: Table<'a>,
    pub timer: &'a Timer<'a>,
    pub tables: &'a [&'a Tables],
    pub node_limit: u64,
    /// Nothing is pruned or reduced, so that no forced win within the depth is missed.
    pub is_exhaustive: bool,
    /// None for a lone thread.
    pub claims: Option<Claims>,
    pub nodes: AtomicU64,
    pub is_finished: AtomicBool,
}
