//! Perft as an engine gives it and as the rules give it, and the difference between the two.

use std::collections::BTreeMap;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till1};
use nom::character::complete::{char, u64 as number};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use crate::any::{Game, Move};
use crate::morris;
use crate::text::echo;
use crate::text::words::{spaces, whole};

/// A count that would visit more positions than this is not asked for, since the engine may be slow.
const MAX_NODES: usize = 20_000;
/// A difference names this many moves.
const MAX_MOVES_NAMED: usize = 4;

/// The lines of play to some depth, divided by their first move.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Divide {
    /// By the move in lower case. It is empty for an engine that gives only the total.
    by_move: BTreeMap<String, u64>,
    total: u64,
}

impl Divide {
    /// The true counts, unless they are too large. Draws by counting play no part.
    pub fn of(game: &Game, depth: u32) -> Option<Self> {
        let (mut game, mut nodes_left) = (game.clone(), MAX_NODES);
        if let Game::Morra(game) = &mut game {
            game.set_max_rounds(0);
        }
        let counts = count_by_move(&mut game, depth, &mut nodes_left)?.into_iter();
        let by_move: BTreeMap<_, _> = counts
            .map(|(first, lines)| (game.format_move(&first), lines))
            .collect();
        let total = by_move.values().sum();
        Some(Self { by_move, total })
    }

    /// Takes in a line of an engine's answer, and tells whether it was the total, which comes last.
    /// That is our `nodes 24`, or `Nodes searched: 24` as chess engines write it.
    pub fn read_line(&mut self, line: &str) -> bool {
        let count = || delimited(spaces, number, spaces);
        let nodes = (tag_no_case("nodes"), spaces, opt(tag_no_case("searched")));
        let label = alt((nodes.map(drop), tag_no_case("total").map(drop)));
        if let Some(total) = whole(line.trim(), preceded((label, opt(char(':'))), count())) {
            self.total = total;
            return true;
        }
        let token = take_till1(|c: char| c == ':' || c.is_whitespace());
        if let Some((token, lines)) =
            whole(line.trim(), (token, preceded((spaces, char(':')), count())))
        {
            self.by_move.insert(token.to_lowercase(), lines);
        }
        false
    }

    pub fn lists_moves(&self) -> bool {
        !self.by_move.is_empty()
    }

    /// Whether this count at depth 1 is of just these moves.
    pub fn agrees_with(&self, moves: &[morris::Move], game: &Game) -> bool {
        let by_move = self.in_our_spelling(game);
        let is_listed = |&played| by_move.contains_key(&game.format_move(&Move::Morris(played)));
        self.total == moves.len() as u64 && (by_move.is_empty() || moves.iter().all(is_listed))
    }

    /// How these counts differ from the `expected` ones, in words.
    pub fn difference_from(&self, expected: &Self, game: &Game) -> Option<String> {
        let given = self.in_our_spelling(game);
        let lacking = |these: &BTreeMap<String, u64>, those: &BTreeMap<String, u64>| {
            let mut tokens = (those.keys()).filter(|&token| !these.contains_key(token));
            let named = tokens
                .by_ref()
                .take(MAX_MOVES_NAMED)
                .map(|token| echo(token));
            let named = named.collect::<Vec<_>>().join(" ");
            match tokens.count() {
                0 => named,
                more => format!("{named} and {more} more"),
            }
        };
        let mut differences = Vec::new();
        if self.total != expected.total {
            differences.push(format!("counts {} and not {}", self.total, expected.total));
        }
        if !given.is_empty() {
            let lists = [
                ("leaves out", lacking(&given, &expected.by_move)),
                ("wrongly lists", lacking(&expected.by_move, &given)),
            ];
            let lists = lists.into_iter().filter(|(_, moves)| !moves.is_empty());
            differences.extend(lists.map(|(verb, moves)| format!("{verb} {moves}")));
            let miscounted = expected.by_move.iter().find_map(|(token, &lines)| {
                let given = given.get(token).filter(|&&given| given != lines)?;
                Some(format!("gives {token} {given} lines and not {lines}"))
            });
            differences.extend(miscounted);
        }
        (!differences.is_empty()).then(|| format!("its perft {}", differences.join("; it ")))
    }

    /// The counts by move, where an engine may have written `d2d3` for `d2-d3`. A line such as
    /// `time: 5` names no move, and is dropped.
    fn in_our_spelling(&self, game: &Game) -> BTreeMap<String, u64> {
        let respell = |token: &str| match game {
            Game::Morris(game) => {
                let position = game.position();
                let played = morris::Move::parse(token, position.variant().board()).ok()?;
                Some(position.format_move(played))
            }
            Game::Morra(_) => Some(game.format_move(&game.parse_move(token).ok()?)),
        };
        let counts = self.by_move.iter();
        counts
            .filter_map(|(token, &lines)| Some((respell(token)?, lines)))
            .collect()
    }
}

fn count_by_move(game: &mut Game, depth: u32, nodes_left: &mut usize) -> Option<Vec<(Move, u64)>> {
    let moves = match &*game {
        Game::Morris(game) => {
            let moves = game.position().first_legal_moves(*nodes_left + 1);
            moves.into_iter().map(Move::Morris).collect()
        }
        Game::Morra(_) => game.legal_moves(),
    };
    *nodes_left = nodes_left.checked_sub(moves.len())?;
    let count = |first: Move| {
        if depth <= 1 {
            return Some((first, 1));
        }
        game.play(first.clone()).ok()?;
        let later = count_by_move(game, depth - 1, nodes_left)?;
        game.undo();
        Some((first, later.iter().map(|(_, lines)| lines).sum()))
    };
    moves.into_iter().map(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::any::Rules;

    fn difference(answer: &str) -> Option<String> {
        let game = Game::from_fen(&Rules::default(), "three W.W/BWB/B.. w 0 0").unwrap();
        let mut given = Divide::default();
        let totals: Vec<_> = answer.lines().map(|line| given.read_line(line)).collect();
        assert_eq!(
            totals.iter().position(|&is_total| is_total),
            Some(totals.len() - 1)
        );
        given.difference_from(&Divide::of(&game, 2).unwrap(), &game)
    }

    #[test]
    fn the_usual_spellings_are_read() {
        let moves = "A3B3: 3\nb2-b1 : 4\nb2-b3:0\ninfo nodes 3\ntime: 5\nb2-c1: 4\nc3-b3: 3\n";
        for total in [
            "nodes 14",
            "\nNodes searched: 14",
            "nodes: 14",
            "Total: 14 ",
        ] {
            assert_eq!(difference(total), None, "{total}");
            assert_eq!(difference(&format!("{moves}{total}")), None, "{total}");
        }
    }

    #[test]
    fn a_difference_names_the_moves() {
        assert_eq!(
            difference("a3-b3: 3\na3-b1: 1\nb2-b1: 5\nb2-b3: 0\nb2-c1: 4\nnodes 13").unwrap(),
            "its perft counts 13 and not 14; it leaves out c3-b3; it wrongly lists a3-b1; \
             it gives b2-b1 5 lines and not 4"
        );
    }
}
