//! Every later version must report on and resume the files in `fixtures/match-v1*`, which `match`
//! wrote. Each is cut off inside its last game. They are never written again.

use serde_json::{Value, json};

use crate::commands::{Folder, book_moves, tag_values};

/// A file, the match that wrote it, and what it holds.
struct StoredMatch {
    pgn: &'static str,
    line: &'static str,
    /// Each engine's name, wins, draws, losses and forfeits.
    standings: Value,
    /// Those of the whole match. The last is the one that was cut.
    rounds: &'static [&'static str],
}

impl StoredMatch {
    fn check(&self) {
        let folder = Folder::new();
        folder.write("games", self.pgn);
        let ran = folder.run("report games --json");
        let cut = format!("game {}", self.rounds.len());
        ran.assert_fails(1, &cut);
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        let row = |engine: &Value| {
            ["name", "wins", "draws", "losses", "forfeits"].map(|field| engine[field].clone())
        };
        let rows: Vec<_> = report["engines"]
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect();
        assert_eq!(json!(rows), self.standings);

        let line = format!("match {} --pgn games --resume --json", self.line);
        let resumed = folder.run(&line).json();
        assert_eq!(resumed["games"], self.rounds.len());
        assert_eq!(folder.run("report games --json").json(), resumed);
        let games = folder.read("games");
        let (whole, torn) = self.pgn.split_at(self.pgn.rfind("[Event ").unwrap());
        let replayed = games.strip_prefix(whole).expect("the whole games are kept");
        assert_eq!(tag_values(&games, "Round"), self.rounds);
        for tag in ["Match", "White", "Black"] {
            assert_eq!(tag_values(replayed, tag), tag_values(torn, tag));
        }
        assert!(!book_moves(torn).is_empty());
        assert_eq!(book_moves(replayed), book_moves(torn));
    }
}

#[test]
fn a_morris_match_of_version_1() {
    let stored = StoredMatch {
        pgn: include_str!("../fixtures/match-v1/morris.pgn"),
        line: "ENGINE name=Åse depth=3 option.Hash=1 ENGINE name=Bo movetime=60000 nodes=50 \
            --openings TESTS/fixtures/match-v1/openings.txt --random-plies 4 --seed 7 --games 4",
        standings: json!([["Åse", 1, 2, 0, {}], ["Bo", 0, 2, 1, { "crash": 1 }]]),
        rounds: &["1.1", "1.2", "2.1", "2.2"],
    };
    stored.check();
}

#[test]
fn a_morra_match_of_version_1() {
    let stored = StoredMatch {
        pgn: include_str!("../fixtures/match-v1/morra.pgn"),
        line: "--variant morra --board TESTS/fixtures/match-v1/board.toml --players 3 --direction ccw \
            ENGINE name=A ENGINE name=B ENGINE name=C --each tc=40/60+0.5 --random-plies 5",
        standings: json!([["A", 1, 0, 1, {}], ["B", 1, 0, 1, {}], ["C", 0, 0, 2, {}]]),
        rounds: &["1.1", "1.2", "1.3"],
    };
    stored.check();
}

#[test]
fn matches_under_rules_of_their_own() {
    let standings = || json!([["A", 0, 1, 0, {}], ["B", 0, 1, 0, {}]]);
    let morris = StoredMatch {
        pgn: include_str!("../fixtures/match-v1-rules/morris.pgn"),
        line: "--variant-file TESTS/fixtures/variants-v1/variants.toml --variant counted \
            --draw-plies 8 --draw-repetitions 2 ENGINE name=A depth=2 ENGINE name=B depth=1 \
            --each option.Hash=1 --random-plies 14 --seed 3",
        standings: standings(),
        rounds: &["1.1", "1.2"],
    };
    morris.check();
    let morra = StoredMatch {
        pgn: include_str!("../fixtures/match-v1-rules/morra.pgn"),
        line: "--variant morra --max-rounds 3 ENGINE name=A ENGINE name=B \
            --each tc=60+0.5 --random-plies 3",
        standings: standings(),
        rounds: &["1.1", "1.2"],
    };
    morra.check();
}

#[test]
fn matches_whose_draw_rules_are_in_the_options_of_the_engines() {
    let standings = || json!([["A", 1, 0, 0, {}], ["B", 0, 0, 1, {}]]);
    let morris = StoredMatch {
        pgn: include_str!("../fixtures/match-v1-options/morris.pgn"),
        line: "ENGINE name=A depth=2 ENGINE name=B depth=1 \
            --each option.DrawPlies=200 option.DrawRepetitions=4 --random-plies 4 --seed 3",
        standings: standings(),
        rounds: &["1.1", "1.2"],
    };
    morris.check();
    let morra = StoredMatch {
        pgn: include_str!("../fixtures/match-v1-options/morra.pgn"),
        line: "--variant morra ENGINE name=A ENGINE name=B \
            --each tc=60+0.5 option.MaxRounds=5000 --random-plies 3",
        standings: standings(),
        rounds: &["1.1", "1.2"],
    };
    morra.check();
}
