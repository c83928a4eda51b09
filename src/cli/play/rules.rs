//! The rules in words, for the very game that is being played.

use crate::any::{Game, Reason};
use crate::morris;

const MORRA: &str = "\
The board is a target of rings, a the outermost. The first piece on the centre
wins. Each player starts anywhere in ring a. Then each piece in turn gets a
round: its owner and the next player each show 0 to 3 balls at once, and it goes
the sum round its ring. A sum of 0 counts as landing where it stands.
A piece that lands on a spot, drawn as an arrow, goes where that points.
A piece that lands on another pushes it one place on; both follow their spots.
Moriarty seals its hand before you choose, so it cannot change its mind.
(1) is a piece. [1] has just moved, from [·].";

pub fn of(game: &Game) -> String {
    match game {
        Game::Morris(game) => morris_rules(game),
        Game::Morra(_) => MORRA.into(),
    }
}

fn morris_rules(game: &morris::Game) -> String {
    let (variant, draws) = (game.position().variant(), game.draw_rules());
    let men = variant.men();
    let mut lines = vec![format!("Each side has {men} men, and White starts.")];
    let mut add = |line: &str| lines.push(line.into());
    add(if variant.slides_while_placing() {
        "A turn places a man (b2), or slides one a step along a line (b2-b4)."
    } else {
        "Place one a turn (b2). Once all are placed, slide a step along a line (b2-b4)."
    });
    if variant.board().has_diagonals() {
        add("The diagonals count as lines too.");
    }
    // Where no man is ever taken, nobody comes down to three.
    if variant.has_flying() && !variant.first_mill_wins() {
        add("A side with only three men may fly to any free point.");
    }
    if variant.first_mill_wins() {
        add("Three in a line are a mill. The first mill wins.");
        add("You lose if you cannot move.");
    } else {
        add("Three in a line are a mill. Closing one takes an enemy man (b2xd1).");
        add("A man in a mill is safe, unless all of that side's men are in mills.");
        add("You lose with fewer than three men, or if you cannot move.");
    }
    if usize::from(2 * men) >= variant.board().points().len() as usize {
        add("A full board is a draw.");
    }
    add(&format!(
        "It is a draw when a position comes {} times,\nor after {} turns with no man placed or taken.",
        draws.repetitions, draws.plies
    ));
    add("W and B are the men. [W] has just moved, from [·], and [×] was taken.");
    lines.join("\n")
}

/// Why a game ended.
pub fn explain(reason: Reason) -> &'static str {
    use crate::morra::Outcome::{Draw, Win};
    use crate::morris::Reason::{FirstMill, FullBoard, NoMoves, PlyLimit, Repetition, TooFewMen};
    match reason {
        Reason::Morris(TooFewMen) => "the other side is down to two men",
        Reason::Morris(NoMoves) => "the other side cannot move",
        Reason::Morris(FirstMill) => "that is the first mill",
        Reason::Morris(FullBoard) => "the board is full",
        Reason::Morris(Repetition) => "the position keeps coming back",
        Reason::Morris(PlyLimit) => "no man has been placed or taken for too long",
        Reason::Morra(Win(_)) => "that piece is on the centre",
        Reason::Morra(Draw) => "the rounds have run out",
    }
}
