//! The evaluation that a person would make: men, room to move, and mills that are nearly closed.

use crate::morris::rules::{FastRules, Layout};

const MAN: i32 = 100;
const SLIDE: i32 = 9;
const OPEN_MILL: i32 = 14;
/// A flying side cannot be shut in, so it counts as having this many slides.
const SLIDES_OF_A_FLYER: u32 = 8;

#[inline(always)]
pub fn evaluate(variant: FastRules, layout: Layout) -> i32 {
    strength(variant, layout) - strength(variant, layout.swapped())
}

#[inline(always)]
fn strength(variant: FastRules, layout: Layout) -> i32 {
    let (board, free) = (variant.board, variant.free_points(layout));
    let slides = if variant.may_fly(layout) {
        SLIDES_OF_A_FLYER
    } else {
        board.edges_between(layout.mover, free).count_ones()
    };
    let open_mills = (board.closing_points(layout.mover) & free).len();
    MAN * layout.mover_men() as i32 + SLIDE * slides as i32 + OPEN_MILL * open_mills as i32
}
