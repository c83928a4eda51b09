//! Finds a torn write: a game that a killed match left half written.

use super::PgnResult;

/// The `Event` tag of the games that `match` writes.
pub const MATCH_EVENT: &str = "Moriarty match";

/// Where the last game of a file's tail starts, if a match wrote it and it stops before its result.
pub fn start_of_torn_game(tail: &[u8]) -> Option<usize> {
    let first_line = format!("[Event \"{MATCH_EVENT}\"]");
    let opens_a_game = |&start: &usize| {
        let (before, rest) = tail.split_at(start);
        let follows = |suffix: &[u8]| before.is_empty() || before.ends_with(suffix);
        let is_cut_in_first_line =
            (follows(b"\n\n") || follows(b"\n\r\n")) && first_line.as_bytes().starts_with(rest);
        is_cut_in_first_line || (follows(b"\n") && rest.starts_with(b"[Event "))
    };
    let start = (0..tail.len()).rev().find(opens_a_game)?;
    let game = String::from_utf8_lossy(&tail[start..]);
    let is_ours = game.starts_with(&first_line) || first_line.starts_with(&*game);
    (is_ours && !has_result(&game)).then_some(start)
}

/// Whether a result follows the moves. Names and comments may hold any text, so they do not count.
fn has_result(game: &str) -> bool {
    let tagged = game
        .lines()
        .find_map(|line| line.strip_prefix("[Result \"")?.strip_suffix("\"]"));
    let moves: String = game
        .split_inclusive('\n')
        .skip_while(|line| line.starts_with('['))
        .collect();
    moves
        .split('}')
        .filter_map(|text| text.split('{').next())
        .flat_map(|text| text.split_inclusive(char::is_whitespace))
        .any(|word| match word.strip_suffix(char::is_whitespace) {
            Some(whole) => whole == "*" || PgnResult::parse(whole).is_some(),
            // `1-0` may be what is left of `1-0-0`.
            None => Some(word) == tagged,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &str = "[Event \"Moriarty match\"]\n[White \"é 1-0-0 b\"]\n[Result \"1-0-0\"]\n\n\
        a1 {0.1s} a2 {c 1-0-0\n[d}\n1-0-0\n\n";

    #[test]
    fn a_game_is_torn_at_any_byte_before_the_end_of_its_result() {
        for game in [GAME.to_owned(), GAME.replace('\n', "\r\n")] {
            for length in 1..=game.len() {
                let tail = [game.as_bytes(), &game.as_bytes()[..length]].concat();
                let expected = (length < game.trim_end().len()).then_some(game.len());
                assert_eq!(start_of_torn_game(&tail), expected, "{length}");
            }
        }
    }

    #[test]
    fn a_game_that_someone_has_edited_is_not_torn() {
        for edited in [
            GAME.replace("Result \"1-0-0", "Result \"0-1-0"),
            GAME.replace("\n1-0-0", " *"),
            format!("{GAME}{{a note"),
        ] {
            assert_eq!(start_of_torn_game(edited.as_bytes()), None, "{edited}");
        }
    }
}
