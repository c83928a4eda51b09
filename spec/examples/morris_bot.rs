//! A small engine for nine men's Morris, with its own rules and no dependencies.
//! `spec/guide-engine.md` shows how to build it, test it and enter it in a match.

use std::fmt;
use std::io;

/// The points, in the order in which a position's text lists them.
const POINTS: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// Each line is a mill, and its middle point is joined to its two ends.
#[rustfmt::skip]
const LINES: [[usize; 3]; 16] = [
    [0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11], [12, 13, 14], [15, 16, 17], [18, 19, 20], [21, 22, 23],
    [0, 9, 21], [3, 10, 18], [6, 11, 15], [1, 4, 7], [16, 19, 22], [8, 12, 17], [5, 13, 20], [2, 14, 23],
];

const WHITE: usize = 0;
const BLACK: usize = 1;

/// The plies that it looks ahead. That is so quick that it can ignore the clock.
const DEPTH: i32 = 3;
const WIN: i32 = 1000;

/// A whole turn: a placement or a slide, and any man that it takes.
#[derive(Clone, Copy)]
struct Move {
    from: Option<usize>,
    to: usize,
    taken: Option<usize>,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(from) = self.from {
            write!(f, "{}-", POINTS[from])?;
        }
        write!(f, "{}", POINTS[self.to])?;
        if let Some(taken) = self.taken {
            write!(f, "x{}", POINTS[taken])?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Position {
    /// The side whose man is on each point.
    board: [Option<usize>; 24],
    hands: [usize; 2],
    turn: usize,
}

impl Position {
    const START: Self = Self {
        board: [None; 24],
        hands: [9, 9],
        turn: WHITE,
    };

    /// Reads the words after `position`.
    fn parse(words: &[&str]) -> Option<Self> {
        let mut position = match words {
            ["startpos", ..] => Self::START,
            ["fen", "nine", board, turn, white, black, ..] => {
                let side = |letter| "WB".find(letter);
                let board: Vec<_> = board.replace('/', "").chars().map(side).collect();
                Self {
                    board: board.try_into().ok()?,
                    hands: [white.parse().ok()?, black.parse().ok()?],
                    turn: if *turn == "w" { WHITE } else { BLACK },
                }
            }
            _ => return None,
        };
        for word in words.iter().skip_while(|&&word| word != "moves").skip(1) {
            let mut moves = position.moves().into_iter();
            position = position.after(moves.find(|legal| legal.to_string() == *word)?);
        }
        Some(position)
    }

    fn points_of(&self, side: Option<usize>) -> impl Iterator<Item = usize> {
        (0..POINTS.len()).filter(move |&point| self.board[point] == side)
    }

    fn men(&self, side: usize) -> usize {
        self.points_of(Some(side)).count() + self.hands[side]
    }

    fn is_in_mill(&self, point: usize) -> bool {
        let is_full = |line: &[usize; 3]| line.iter().all(|&p| self.board[p] == self.board[point]);
        (LINES.iter()).any(|line| line.contains(&point) && is_full(line))
    }

    /// A man in a mill is safe, unless all of its side's men are in mills.
    fn removable_men(&self, side: usize) -> Vec<usize> {
        let (in_mills, others): (Vec<_>, Vec<_>) =
            (self.points_of(Some(side))).partition(|&point| self.is_in_mill(point));
        if others.is_empty() { in_mills } else { others }
    }

    /// The legal moves. There are none if the side to move has lost.
    fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.men(self.turn) < 3 {
            return moves;
        }
        let may_fly = self.men(self.turn) == 3;
        for to in self.points_of(None) {
            if self.hands[self.turn] > 0 {
                self.add_moves(&mut moves, None, to);
                continue;
            }
            for from in self.points_of(Some(self.turn)) {
                if may_fly || are_neighbours(from, to) {
                    self.add_moves(&mut moves, Some(from), to);
                }
            }
        }
        moves
    }

    /// Adds a placement or a slide. If it closes a mill, it is added once for each man it may take.
    fn add_moves(&self, moves: &mut Vec<Move>, from: Option<usize>, to: usize) {
        let taking = |taken| Move { from, to, taken };
        let mut removable = Vec::new();
        if self.after(taking(None)).is_in_mill(to) {
            removable = self.removable_men(1 - self.turn);
        }
        if removable.is_empty() {
            moves.push(taking(None));
        }
        moves.extend(removable.into_iter().map(Some).map(taking));
    }

    fn after(mut self, Move { from, to, taken }: Move) -> Self {
        match from {
            Some(from) => self.board[from] = None,
            None => self.hands[self.turn] -= 1,
        }
        self.board[to] = Some(self.turn);
        if let Some(taken) = taken {
            self.board[taken] = None;
        }
        self.turn = 1 - self.turn;
        self
    }

    /// The number of ways to play `depth` plies from here.
    fn perft(&self, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let count = |legal| self.after(legal).perft(depth - 1);
        self.moves().into_iter().map(count).sum()
    }

    /// The score for the side to move, by an alpha-beta search that counts only men.
    fn search(&self, depth: i32, mut alpha: i32, beta: i32) -> i32 {
        if depth == 0 {
            return self.men(self.turn) as i32 - self.men(1 - self.turn) as i32;
        }
        let moves = self.moves();
        if moves.is_empty() {
            // The sooner the loss, the worse it is.
            return -WIN - depth;
        }
        for legal in moves {
            alpha = alpha.max(-self.after(legal).search(depth - 1, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    fn best_move(&self) -> Option<Move> {
        let score = |&legal: &Move| -self.after(legal).search(DEPTH - 1, -2 * WIN, 2 * WIN);
        self.moves().into_iter().max_by_key(score)
    }
}

fn are_neighbours(a: usize, b: usize) -> bool {
    let mut edges = LINES.iter().flat_map(|line| line.windows(2));
    edges.any(|edge| edge == [a, b] || edge == [b, a])
}

fn answer_go(position: Option<&Position>) {
    match position.and_then(Position::best_move) {
        Some(best) => println!("bestmove {best}"),
        None => println!("bestmove (none)"),
    }
}

// Rust flushes stdout after each line. In most other languages you must do that yourself.
fn main() -> io::Result<()> {
    let mut position = Some(Position::START);
    let mut awaits_stop = false;
    for line in io::stdin().lines() {
        match line?.split_whitespace().collect::<Vec<_>>()[..] {
            ["uci"] => println!("id name Example\nuciok"),
            ["isready"] => println!("readyok"),
            ["position", ref words @ ..] => {
                position = Position::parse(words);
                if position.is_none() {
                    println!("info string error: bad position or illegal move");
                }
            }
            ["go", "perft", depth] => match (position, depth.parse()) {
                (Some(position), Ok(depth)) => println!("nodes {}", position.perft(depth)),
                _ => println!("info string error: perft needs a position and a depth"),
            },
            ["go", "infinite"] => awaits_stop = true,
            ["go", ..] => answer_go(position.as_ref()),
            ["stop"] if awaits_stop => {
                awaits_stop = false;
                answer_go(position.as_ref());
            }
            ["quit"] => break,
            // Other commands, such as `ucinewgame`, need no answer.
            _ => {}
        }
    }
    Ok(())
}
