//! What the network learns from.

use crate::morris::rules::Layout;

#[derive(Clone, Copy)]
pub struct Sample {
    pub layout: Layout,
    /// The worth of the layout to the side to move.
    pub target: f32,
    /// The tables gave the target.
    pub is_exact: bool,
}
