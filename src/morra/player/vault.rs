//! The secrets behind the engine's own seals.

use std::collections::VecDeque;

use crate::morra::rules::{Position, Seal, Secret};

/// How many of its seals the engine can still open.
const REMEMBERED: usize = 1024;

/// A seal that the engine made, and what for.
#[derive(Debug)]
pub struct Sealed {
    pub seal: Seal,
    pub secret: Secret,
    pub seat: usize,
    pub position: Position,
}

/// The engine's latest seals, newest first.
#[derive(Debug, Default)]
pub struct Vault(VecDeque<Sealed>);

impl Vault {
    pub fn keep(&mut self, secret: Secret, seat: usize, position: Position) -> Seal {
        let seal = secret.seal();
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front(Sealed {
            seal,
            secret,
            seat,
            position,
        });
        seal
    }

    pub fn find(&self, seal: Seal) -> Option<&Sealed> {
        self.0.iter().find(|kept| kept.seal == seal)
    }

    /// The newest seal of one seat, or of any.
    pub fn latest(&self, seat: Option<usize>) -> Option<&Sealed> {
        self.0
            .iter()
            .find(|kept| seat.is_none_or(|seat| kept.seat == seat))
    }
}
