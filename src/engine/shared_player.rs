//! The Morris player, which the search thread holds while it runs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::morris::Searcher as Player;

#[derive(Clone)]
pub struct SharedPlayer(Arc<Mutex<Player>>);

impl SharedPlayer {
    pub fn new(player: Player) -> Self {
        Self(Arc::new(Mutex::new(player)))
    }

    /// A panic in the search thread is passed on when that is joined, so poison needs no handling.
    pub fn lock(&self) -> MutexGuard<'_, Player> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
