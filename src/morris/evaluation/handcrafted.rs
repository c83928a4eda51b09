//! Handcrafted evaluations: material, mobility, and mills that are about to close.
//!
//! The fast path has a simple one. The general path's also knows what each rule changes.

use crate::morris::rules::{
    Bitboard, Blocked, Color, FEWEST_MEN, FastRules, FullBoard, Layout, PlacingMill, Rules, State,
};

pub const MAN: i32 = 100;
const SLIDE: i32 = 9;
/// Two men of a mill whose third point is free.
const OPEN_MILL: i32 = 14;
/// A flying side cannot be blocked, so it counts as having this many slides.
const SLIDES_OF_A_FLYER: u32 = 8;

/// Without flying, most games end in a blockade, so a slide is worth more.
const SLIDE_WITHOUT_FLYING: i32 = 12;
/// What it costs to have only 0, 1, 2 or 3 slides, where a blocked side loses.
const NEARLY_BLOCKED: [i32; 4] = [120, 60, 25, 10];
/// A point on which a side can take a man with its next move, beyond an [`OPEN_MILL`].
const THREAT: i32 = 16;
/// Two such points, which one move cannot both fill.
const DOUBLE_THREAT: i32 = 40;
/// Each man of a mill that can be opened and closed again.
const MAN_IN_MILL: i32 = 4;
/// Each point of a side's one-time mills that is spent.
const SPENT_POINT: i32 = 3;
/// The worth of a lead of no mills, of one, and of more, where mills are counted when placing ends.
/// Any lead takes just one more man, so a larger lead is only a safer one.
const LEAD_IN_MILLS: [i32; 3] = [0, 70, 100];
/// The worth of winning on a full board, as the board fills with no man taken.
const FULL_BOARD_WIN: i32 = 160;

#[inline(always)]
pub fn evaluate_layout(rules: FastRules, layout: Layout) -> i32 {
    layout_strength(rules, layout) - layout_strength(rules, layout.swapped())
}

/// The terms of the side to move.
#[inline(always)]
fn layout_strength(rules: FastRules, layout: Layout) -> i32 {
    let (board, free) = (rules.board, rules.free_points(layout));
    let slides = if rules.may_fly(layout) {
        SLIDES_OF_A_FLYER
    } else {
        board.edges_between(layout.mover, free).count_ones()
    };
    let open_mills = (board.closing_points(layout.mover) & free).len();
    MAN * layout.mover_men() as i32 + SLIDE * slides as i32 + OPEN_MILL * open_mills as i32
}

/// Evaluates any state under any rules, even one in which removals are owed.
#[inline(always)]
pub fn evaluate_state(rules: &Rules, state: &State) -> i32 {
    strength(rules, state, state.turn) - strength(rules, state, !state.turn)
        + counted_mills_term(rules, state)
        + full_board_term(rules, state)
}

/// The terms of one side.
#[inline(always)]
fn strength(rules: &Rules, state: &State, color: Color) -> i32 {
    let (own, spent) = (state.men[color as usize], state.spent[color as usize]);
    let remover = if state.removes_own { color } else { !color };
    let men = state.material(color) as i32 - i32::from(state.owed[remover as usize]);
    MAN * men
        + mobility(rules, state, color)
        + threats(rules, state, color)
        + MAN_IN_MILL * (rules.board.in_mills(own) & !spent).len() as i32
        - SPENT_POINT * spent.len() as i32
}

#[inline(always)]
fn flies(rules: &Rules, state: &State, color: Color) -> bool {
    rules.flying && state.material(color) == FEWEST_MEN
}

#[inline(always)]
fn mobility(rules: &Rules, state: &State, color: Color) -> i32 {
    if flies(rules, state, color) {
        return SLIDE * SLIDES_OF_A_FLYER as i32;
    }
    let (own, free) = (state.men[color as usize], rules.free_points(state));
    let weight = if rules.flying {
        SLIDE
    } else {
        SLIDE_WITHOUT_FLYING
    };
    let slides = count_slides(rules, own, free);
    if state.is_placing_over() {
        let danger = NEARLY_BLOCKED
            .get(slides as usize)
            .filter(|_| rules.blocked == Blocked::Loses);
        return weight * slides - danger.unwrap_or(&0);
    }
    // A free point may yet be filled, but a blocked one is sure to be free when sliding begins.
    weight * slides / 2 + weight * count_slides(rules, own, state.blocked)
}

#[inline(always)]
fn count_slides(rules: &Rules, men: Bitboard, destinations: Bitboard) -> i32 {
    if let Some(rings) = rules.board.rings() {
        return rings.edges_between(men, destinations).count_ones() as i32;
    }
    let mut slides = 0;
    for to in destinations {
        slides += (rules.board.neighbours(to) & men).len() as i32;
    }
    slides
}

/// The worth of the open mills that would still pay, and of the points for an intervention.
#[inline(always)]
fn threats(rules: &Rules, state: &State, color: Color) -> i32 {
    let (board, free) = (&rules.board, rules.free_points(state));
    let (own, enemy) = (state.men[color as usize], state.men[!color as usize]);
    let goes_anywhere = state.hands[color as usize] > 0 || flies(rules, state, color);
    let (mut score, mut threatened) = (0, Bitboard::EMPTY);
    for gap in board.closing_points(own) & free {
        for mill in board.mills_at(gap, own | gap.bitboard()) {
            if mill.is_subset_of(state.spent[color as usize]) {
                continue;
            }
            score += OPEN_MILL;
            if goes_anywhere || board.neighbours(gap).intersects(own & !mill) {
                threatened |= gap.bitboard();
            }
        }
    }
    if rules.intervention {
        for gap in board.closing_points(enemy) & free {
            let is_reached = goes_anywhere || board.neighbours(gap).intersects(own);
            if is_reached && board.flanking_pair(gap, enemy).is_some() {
                // An intervention takes two men, so it counts for more than a mill.
                score += OPEN_MILL + THREAT;
                threatened |= gap.bitboard();
            }
        }
    }
    score + THREAT * threatened.len() as i32 + DOUBLE_THREAT * i32::from(threatened.len() > 1)
}

/// The mover's lead in mills that are still to be counted.
#[inline(always)]
fn counted_mills_term(rules: &Rules, state: &State) -> i32 {
    if rules.placing_mill != PlacingMill::CountsAtEnd || state.is_placing_over() {
        return 0;
    }
    let (own, enemy) = (
        state.men[state.turn as usize],
        state.men[!state.turn as usize],
    );
    let mut lead = 0;
    for mill in rules.board.mills() {
        lead += i32::from(mill.is_subset_of(own)) - i32::from(mill.is_subset_of(enemy));
    }
    lead.signum() * LEAD_IN_MILLS[lead.unsigned_abs().min(2) as usize]
}

/// What a full board would be worth to the mover, if the game is heading for one.
#[inline(always)]
pub fn full_board_term(rules: &Rules, state: &State) -> i32 {
    let for_white = match rules.full_board {
        FullBoard::Draw | FullBoard::BothTake => return 0,
        FullBoard::WhiteLoses => -FULL_BOARD_WIN,
        FullBoard::WhiteTakes => MAN / 2,
    };
    let points = rules.board.points().len();
    let men = state.material(Color::White) + state.material(Color::Black);
    if men < points || rules.placing_mill == PlacingMill::CountsAtEnd {
        return 0;
    }
    let (filled, points) = ((state.men[0] | state.men[1]).len() as i32, points as i32);
    let worth = for_white * filled.pow(2) / points.pow(2);
    if state.turn == Color::White {
        worth
    } else {
        -worth
    }
}
