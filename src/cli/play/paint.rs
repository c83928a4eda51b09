//! Colour and line glyphs for a plain diagram. Nothing is told by colour alone.

use anstyle::{AnsiColor, Style};

const SEATS: [AnsiColor; 4] = [
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Green,
    AnsiColor::Magenta,
];
const LAST_MOVE: Style = AnsiColor::Red.on_default().bold();
const BOARD: Style = Style::new().dimmed();

pub fn paint(line: &str) -> String {
    let seat = |seat: usize| SEATS[seat].on_default().bold();
    // Only there is a digit a piece, and not part of a name.
    let mut is_bracketed = false;
    let painted = line.chars().map(|symbol| {
        is_bracketed = matches!(symbol, '(' | '[') || (is_bracketed && symbol != ' ');
        let (style, glyph) = match symbol {
            'W' => (seat(0), symbol),
            'B' => (seat(1), symbol),
            '1'..='4' if is_bracketed => (seat(symbol as usize - '1' as usize), symbol),
            '[' | ']' => (LAST_MOVE, symbol),
            'x' if is_bracketed => (LAST_MOVE, '×'),
            '.' => (Style::new(), '·'),
            '>' => (BOARD, '→'),
            '-' => (BOARD, '─'),
            '|' => (BOARD, '│'),
            '/' | '\\' => (BOARD, symbol),
            _ => (Style::new(), symbol),
        };
        format!("{style}{glyph}{style:#}")
    });
    painted.collect()
}
