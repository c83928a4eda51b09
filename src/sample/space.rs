//! The positions of a rule set, numbered so that they can be picked at random and never twice.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::morris::{Bitboard, Color, FEWEST_MEN, PlacingMill, Position, Rules, Variant};

/// The side to move, and how many men each side has. Pairs hold White's, then Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceCounts {
    pub on_board: [u8; 2],
    pub hands: [u8; 2],
    pub turn: Color,
}

impl PieceCounts {
    /// The counts that an unfinished game can have. The hands fit the side to move, and no side has
    /// lost more men than its opponent can have taken.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let sizes = |hand: u8| (FEWEST_MEN as u8).saturating_sub(hand)..=rules.men - hand;
        let side = || (0..=rules.men).flat_map(|hand| sizes(hand).map(move |men| (men, hand)));
        let mut all = Vec::new();
        for (white, white_hand) in side() {
            for (black, black_hand) in side() {
                all.extend(Color::BOTH.map(|turn| Self {
                    on_board: [white, black],
                    hands: [white_hand, black_hand],
                    turn,
                }));
            }
        }
        all.retain(|counts| counts.can_occur(rules));
        all
    }

    fn can_occur(self, rules: &Rules) -> bool {
        let [white, black] = self.hands;
        let hands_fit = !rules.hands_alternate()
            || !self.is_placing()
            || black == white + u8::from(self.turn == Color::Black);
        let takes_nothing = rules.first_mill_wins
            || self.is_placing() && rules.placing_mill == PlacingMill::CountsAtEnd;
        let has_possible_losses = |side: usize| {
            let lost = rules.men - self.hands[side] - self.on_board[side];
            // The first mill takes three placements, and each further one may close another.
            let mills = (rules.men - self.hands[1 - side]).saturating_sub(2);
            let may_slide = !self.is_placing() || !rules.hands_alternate();
            lost == 0 || !takes_nothing && (lost <= mills || mills > 0 && may_slide)
        };
        hands_fit && has_possible_losses(0) && has_possible_losses(1)
    }

    pub fn is_placing(self) -> bool {
        self.hands != [0, 0]
    }

    /// The position with these counts and these men, unless the rules refuse it or owe a removal in it.
    pub fn position(self, variant: &Variant, men: [Bitboard; 2]) -> Option<Position> {
        let position = Position::from_men(variant.clone(), men, self.hands, self.turn, 0).ok()?;
        (!position.owes_capture()).then_some(position)
    }

    /// One of the positions with these counts, each as likely as any other.
    pub fn random(self, variant: &Variant, rng: &mut ChaCha8Rng) -> Option<Position> {
        let arrangements = self.arrangements(variant);
        self.nth(variant, rng.random_range(0..arrangements), arrangements)
    }

    /// In how many ways the men can stand on the board.
    fn arrangements(self, variant: &Variant) -> u64 {
        let choose = |points: u64, men: u64| (0..men).fold(1, |n, k| n * (points - k) / (k + 1));
        let points = variant.board().points().len().into();
        let [white, black] = self.on_board.map(u64::from);
        choose(points, white) * choose(points - white, black)
    }

    /// The position that has this rank among all the `arrangements`.
    fn nth(self, variant: &Variant, mut rank: u64, mut arrangements: u64) -> Option<Position> {
        let points = variant.board().points();
        let (mut men, mut left) = ([Bitboard::EMPTY; 2], self.on_board.map(u64::from));
        for (point, points_left) in points.into_iter().zip((1..=u64::from(points.len())).rev()) {
            // Those with a white man on this point come first, and then those with a black one.
            let [white, black] = left.map(|men| arrangements * men / points_left);
            let (side, skipped, kept) = match rank {
                _ if rank < white => (Some(0), 0, white),
                _ if rank < white + black => (Some(1), white, black),
                _ => (None, white + black, arrangements - white - black),
            };
            (rank, arrangements) = (rank - skipped, kept);
            if let Some(side) = side {
                men[side] |= point.into();
                left[side] -= 1;
            }
        }
        self.position(variant, men)
    }
}

/// Every position with certain counts, in a random order and in constant memory.
pub struct Shuffle {
    variant: Variant,
    /// Each count, with the numbers that its positions have.
    ranges: Vec<(PieceCounts, std::ops::Range<u64>)>,
    order: Permutation,
    given: u64,
}

impl Shuffle {
    pub fn new(variant: &Variant, counts: &[PieceCounts], rng: &mut ChaCha8Rng) -> Self {
        let mut size = 0;
        let range = |&counts: &PieceCounts| {
            let start = size;
            size += counts.arrangements(variant);
            (counts, start..size)
        };
        Self {
            variant: variant.clone(),
            ranges: counts.iter().map(range).collect(),
            order: Permutation::new(size, rng),
            given: 0,
        }
    }
}

impl Iterator for Shuffle {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        while self.given < self.order.size {
            let number = self.order.image(self.given);
            self.given += 1;
            let place = self
                .ranges
                .partition_point(|(_, range)| range.end <= number);
            let (counts, range) = &self.ranges[place];
            let position = counts.nth(&self.variant, number - range.start, range.end - range.start);
            if position.is_some() {
                return position;
            }
        }
        None
    }
}

/// A pseudorandom permutation of the numbers below `size`: a Feistel network, with cycle walking.
struct Permutation {
    size: u64,
    half_bits: u32,
    keys: [u64; 6],
}

impl Permutation {
    fn new(size: u64, rng: &mut ChaCha8Rng) -> Self {
        Self {
            size,
            half_bits: (size.max(2).ilog2() + 1).div_ceil(2),
            keys: rng.random(),
        }
    }

    fn image(&self, mut number: u64) -> u64 {
        let mask = (1 << self.half_bits) - 1;
        loop {
            let halves = (number >> self.half_bits, number & mask);
            let (high, low) = self.keys.iter().fold(halves, |(high, low), key| {
                let mixed = (low ^ key).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
                (low, high ^ mixed >> (64 - self.half_bits))
            });
            number = high << self.half_bits | low;
            if number < self.size {
                return number;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_permutation_gives_each_number_once() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for size in [1, 2, 3, 4, 255, 256, 257, 1000] {
            let order = Permutation::new(size, &mut rng);
            let mut images: Vec<_> = (0..size).map(|number| order.image(number)).collect();
            assert!(size < 255 || !images.is_sorted());
            images.sort_unstable();
            assert!(images.into_iter().eq(0..size));
        }
    }

    #[test]
    fn a_shuffle_holds_every_position_that_a_game_reaches() {
        let variant: Variant = "three".parse().unwrap();
        let counts = PieceCounts::all(variant.rules());
        let shuffle = Shuffle::new(&variant, &counts, &mut ChaCha8Rng::seed_from_u64(1));
        let keys: Vec<_> = shuffle.map(|position| position.key()).collect();
        // There are 1, 9, 72, 252, 756 and 1260 ways while placing, and then 1680 for each side.
        assert_eq!(keys.len(), 5710);
        let mut unseen: HashSet<_> = keys.into_iter().collect();
        assert_eq!(unseen.len(), 5710);

        let (mut open, mut reached) = (vec![Position::start(variant)], HashSet::new());
        while let Some(position) = open.pop() {
            if reached.insert(position.key()) {
                assert!(unseen.remove(&position.key()), "{position}");
                let moves = position.legal_moves().into_iter();
                open.extend(moves.map(|played| position.after(played)));
            }
        }
    }

    #[test]
    fn the_counts_of_random_games_are_listed() {
        use rand::seq::IndexedRandom;

        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for name in ["six", "nine", "lasker", "morabaraba", "nine-firstmill"] {
            let variant: Variant = name.parse().unwrap();
            let all = PieceCounts::all(variant.rules());
            for _ in 0..20 {
                let mut game = crate::morris::Game::new(variant.clone());
                while let Some(&played) = game.legal_moves().choose(&mut rng) {
                    let position = game.position();
                    let counts = PieceCounts {
                        on_board: Color::BOTH.map(|color| position.men(color).len() as u8),
                        hands: Color::BOTH.map(|color| position.hand(color)),
                        turn: position.turn(),
                    };
                    assert!(all.contains(&counts), "{position}");
                    game.play(played).unwrap();
                }
            }
        }
    }
}
