//! Tests of the public interface, on the files of format version 1 and on games solved in memory.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Dtz, Material, PlyLimit, ProbeError, ReadAt, TableRules, Tablebase};
use crate::morris::rules::tests::position;
use crate::morris::rules::{DrawRules, Game, Position, Variant, Variants, Wdl};

const NINE_3V3: &[u8] = include_bytes!("../../../tests/fixtures/tables-v1/nine.3v3.mtb");
const THREE_3V3: &[u8] = include_bytes!("../../../tests/fixtures/tables-v1/three.3v3.mtb");
const THREE_A_SIDE: Material = Material::moving(3, 3);
/// White flies into a mill, which leaves Black with two men.
const WIN_IN_ONE: &str = "WW./B../.../B....W/.../.../..B w 0 0";

fn nine(rest: &str) -> Position {
    position(&format!("nine {rest}"))
}

fn nine_with(source: impl ReadAt + 'static) -> Tablebase {
    let mut tablebase = Tablebase::new(&Variant::default()).unwrap();
    tablebase.add_table(source).unwrap();
    tablebase
}

fn own_variant(keys: &str) -> (Variant, Variants) {
    let variants: Variants = format!("[mine]\n{keys}").parse().unwrap();
    (variants.get("mine").unwrap(), variants)
}

#[test]
fn values_are_ordered_and_worded_as_the_protocol_has_them() {
    let worst_first = [
        (Dtz::Loss(0), "loss 0", -20_000),
        (Dtz::Loss(4), "loss 4", -19_996),
        (Dtz::BlessedLoss(101), "blessed-loss", -1),
        (Dtz::BlessedLoss(104), "blessed-loss", -1),
        (Dtz::Draw, "draw", 0),
        (Dtz::CursedWin(105), "cursed-win", 1),
        (Dtz::CursedWin(101), "cursed-win", 1),
        (Dtz::Win(3), "win 3", 19_997),
        (Dtz::Win(1), "win 1", 19_999),
    ];
    assert!(worst_first.is_sorted_by(|worse, better| worse.0 < better.0));
    for (dtz, text, score) in worst_first {
        assert_eq!((&*dtz.to_string(), dtz.centipawns()), (text, score));
    }
}

#[test]
fn a_probe_names_the_table_that_is_missing() {
    let tablebase = nine_with(NINE_3V3);
    assert_eq!(tablebase.probe_dtz(&nine(WIN_IN_ONE)), Ok(Dtz::Win(1)));
    assert_eq!(tablebase.probe_wdl(&nine(WIN_IN_ONE)), Ok(Wdl::Win));
    let error = tablebase.probe_wdl(&nine("WW./B../.../B....W/.../.W./..B w 0 0"));
    assert_eq!(error, Err(ProbeError::Missing(Material::moving(4, 3))));
    assert_eq!(error.unwrap_err().to_string(), "table 4v3 is missing");
    assert!(tablebase.errors().is_empty());
}

#[test]
fn a_corrupt_table_is_reported_once_however_many_threads_meet_it() {
    let mut damaged = NINE_3V3.to_vec();
    damaged[70] ^= 1;
    let mut tablebase = nine_with(damaged);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let probed = tablebase.probe_dtz(&nine(WIN_IN_ONE));
                assert_eq!(probed, Err(ProbeError::Corrupt(THREE_A_SIDE)));
            });
        }
    });
    let reported = tablebase.take_unreported();
    assert_eq!(
        reported.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["table file nine.3v3.mtb: its list of blocks is damaged"]
    );
    assert!(tablebase.take_unreported().is_empty());
    assert_eq!(tablebase.errors(), reported);

    tablebase.add_table(NINE_3V3).unwrap();
    assert_eq!(tablebase.probe_dtz(&nine(WIN_IN_ONE)), Ok(Dtz::Win(1)));
}

#[test]
fn a_source_of_ones_own_is_read_and_may_fail() {
    struct Remote(Arc<AtomicBool>);

    impl ReadAt for Remote {
        fn size(&self) -> io::Result<u64> {
            NINE_3V3.size()
        }

        fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
            if self.0.load(Relaxed) {
                return Err(io::Error::other("the line is down"));
            }
            NINE_3V3.read_exact_at(buffer, offset)
        }
    }

    let is_down = Arc::new(AtomicBool::new(false));
    let mut tablebase = nine_with(Remote(Arc::clone(&is_down)));
    assert_eq!(tablebase.probe_dtz(&nine(WIN_IN_ONE)), Ok(Dtz::Win(1)));
    // The blocks of the first copy must not stay in the cache.
    tablebase.add_table(Remote(Arc::clone(&is_down))).unwrap();
    is_down.store(true, Relaxed);
    let probed = tablebase.probe_dtz(&nine(WIN_IN_ONE));
    assert_eq!(probed, Err(ProbeError::Corrupt(THREE_A_SIDE)));
    assert_eq!(tablebase.errors()[0].cause, "the line is down");
}

#[test]
fn bytes_that_hold_no_table_of_these_rules_are_refused() {
    let three_placing = include_bytes!("../../../tests/fixtures/tables-v1/three.0+3v1+2.mtb");
    let other_table = "it holds another table, or was solved for other rules";
    let mut tablebase = Tablebase::new(&Variant::default()).unwrap();
    for (bytes, cause) in [
        (&b""[..], "it is cut short"),
        (b"a letter", "it is not a Moriarty table"),
        (&NINE_3V3[..100], "it is cut short"),
        (THREE_3V3, other_table),
        (three_placing, other_table),
    ] {
        assert_eq!(tablebase.add_table(bytes).unwrap_err().cause, cause);
    }
    assert!(tablebase.is_empty());
}

#[test]
fn tables_serve_the_same_rules_under_any_name_and_no_others() {
    let probe = |keys| {
        let (variant, variants) = own_variant(keys);
        let position = Position::parse(&format!("mine {WIN_IN_ONE}"), &variant, &variants);
        nine_with(NINE_3V3).probe_dtz(&position.unwrap())
    };
    assert_eq!(probe("base = 'nine'"), Ok(Dtz::Win(1)));
    assert_eq!(probe("base = 'nine-nofly'\nflying = true"), Ok(Dtz::Win(1)));
    for key in ["base = 'nine-nofly'", "base = 'nine'\nremill-ban = true"] {
        assert_eq!(probe(key), Err(ProbeError::OtherRules));
    }
    let mut no_flying = Tablebase::new(&own_variant("base = 'nine'\nflying = false").0).unwrap();
    assert!(no_flying.add_table(NINE_3V3).is_err());
}

#[test]
fn rules_that_cannot_be_solved_say_why() {
    let own_board = "lines = ['a1 b1 c1', 'a2 b2 c2', 'a1 a2', 'c1 c2']\nmen = 3";
    let boards = "the solver handles only the boards of three, six, nine and twelve";
    for (keys, cause) in [
        (
            "base = 'twelve-nofly'\nremill-ban = true\nblocked = 'draws'",
            "the solver does not handle blocked = \"draws\"".to_owned(),
        ),
        (
            "base = 'morabaraba-safemills'",
            "the solver does not handle remill-ban where mills are always safe".to_owned(),
        ),
        (
            "base = 'chengsanqi'",
            "the solver does not handle placing-mill = \"blocks-point\", but its moving phase can be solved".to_owned(),
        ),
        (own_board, boards.to_owned()),
        (
            &format!("{own_board}\nintervention = true"),
            format!("{boards}, and does not handle intervention = true"),
        ),
    ] {
        let error = Tablebase::solve(&own_variant(keys).0, None).unwrap_err();
        assert_eq!(error.to_string(), format!("mine cannot be solved: {cause}"));
    }
}

#[test]
fn the_name_of_any_rules_reads_back_as_them() {
    let listed = Variants::default();
    for rules in listed
        .iter()
        .filter_map(TableRules::of)
        .filter(|rules| rules.covers_placing)
    {
        for rules in [
            rules,
            rules.with_limit(PlyLimit(40)),
            rules.with_limit(PlyLimit::NONE),
        ] {
            assert_eq!(rules.to_string().parse(), Ok(rules), "{rules}");
        }
    }
    let name =
        |variant: &str| TableRules::of(&variant.parse().unwrap()).map(|rules| rules.to_string());
    assert_eq!(name("chamgonu").unwrap(), "twelve-nofly-noprotection");
    assert_eq!(name("chengsanqi").unwrap(), "nine-nofly");
    assert_eq!(
        ["dasanqi", "russian", "mulmulan", "sesotho"].map(name),
        [None, None, None, None]
    );
    for name in [
        "",
        "Nine",
        "nine-",
        "nine-plies100",
        "nine-plies040",
        "chamgonu",
        "twelve-remillban-endgame10",
    ] {
        assert_eq!(name.parse::<TableRules>(), Err(()), "{name}");
    }
}

#[test]
fn an_ordinary_moving_phase_has_endgames_and_nothing_more() {
    let zhiqi: Variant = "zhiqi".parse().unwrap();
    let tablebase = Tablebase::solve(&"chamgonu".parse().unwrap(), Some(3)).unwrap();
    // White closes a mill, and may take a man although all of Black's are in one.
    let won = position("zhiqi WW./..W/.../....../.../.../BBB w 0 0");
    assert_eq!(tablebase.probe_dtz(&won), Ok(Dtz::Win(1)));
    let start = tablebase.probe_dtz(&Position::start(zhiqi));
    assert!(matches!(start, Err(ProbeError::Missing(_))), "{start:?}");
}

#[test]
fn a_ban_is_not_valued_where_placing_is_not_solved() {
    let (variant, variants) =
        own_variant("base = 'six'\nslide-while-placing = true\nremill-ban = true");
    let tablebase = Tablebase::solve(&variant, Some(6)).unwrap();
    let text = "mine WWW/W.W/..B./.../BBB w 1 0 0 9 banned=c5-c4";
    let probed = tablebase.probe_dtz(&Position::parse(text, &variant, &variants).unwrap());
    assert!(matches!(probed, Err(ProbeError::Missing(_))), "{probed:?}");
}

#[test]
fn an_endgame_limit_makes_a_cursed_win_certain_under_any_greater_limit() {
    let tablebase = Tablebase::solve(&"morabaraba".parse().unwrap(), Some(3)).unwrap();
    let position = position("morabaraba .../.W./.../....../B.B/BW./W.. w 0 0");
    let usual = tablebase.probe_wdl(&position).unwrap();
    assert!(matches!(usual, Wdl::CursedWin | Wdl::BlessedLoss));
    let draw_rules = DrawRules {
        plies: 200,
        ..DrawRules::USUAL
    };
    let probed = tablebase.probe_game(&Game::from_position(position, draw_rules));
    assert_eq!(probed.map(Dtz::wdl), Ok(usual));
}

#[test]
fn games_with_the_same_moving_phase_share_its_files() {
    let mut lasker = Tablebase::new(&"lasker".parse().unwrap()).unwrap();
    lasker.add_table(NINE_3V3).unwrap();
    let won = position(&format!("lasker {WIN_IN_ONE}"));
    assert_eq!(lasker.probe_dtz(&won), Ok(Dtz::Win(1)));
}

#[test]
fn a_game_is_probed_under_its_own_ply_limit() {
    let tablebase = nine_with(NINE_3V3);
    let order = tablebase.file(THREE_A_SIDE).unwrap().order();
    let layouts = (0..order.words() * 64).filter_map(|bit| order.layout_at(THREE_A_SIDE, bit));
    let mut wins = layouts.filter(|&layout| tablebase.dtz(layout) == Ok(Dtz::Win(3)));
    let mut position = Position::of_layout(Variant::default(), wins.next().unwrap());
    let mut probe = |clock, plies| {
        position.clock = clock;
        let draw_rules = DrawRules {
            plies,
            ..DrawRules::USUAL
        };
        tablebase.probe_game(&Game::from_position(position.clone(), draw_rules))
    };
    assert_eq!(probe(97, 100), Ok(Dtz::Win(3)));
    assert_eq!(probe(98, 100), Ok(Dtz::CursedWin(3)));
    assert_eq!(probe(98, 0), Ok(Dtz::Win(3)));
    assert_eq!(probe(0, 2), Ok(Dtz::CursedWin(3)));
    assert_eq!(probe(198, 200), Err(ProbeError::Uncertain));
}

#[cfg(feature = "fs")]
#[test]
fn a_folder_opens_with_its_corrupt_files_set_aside() {
    let (folder, variant) = (tempfile::tempdir().unwrap(), Variant::default());
    std::fs::write(folder.path().join("nine.3v3.mtb"), NINE_3V3).unwrap();
    std::fs::write(folder.path().join("nine.4v3.mtb"), "a letter").unwrap();
    let tablebase = Tablebase::open(&folder, &variant).unwrap();
    assert_eq!(tablebase.probe_dtz(&nine(WIN_IN_ONE)), Ok(Dtz::Win(1)));
    let probed = tablebase.probe_dtz(&nine("WW./B../.../B....W/.../.W./..B w 0 0"));
    assert_eq!(probed, Err(ProbeError::Corrupt(Material::moving(4, 3))));
    assert_eq!(tablebase.errors().len(), 1);

    let error = Tablebase::open(folder.path().join("nowhere"), &variant).unwrap_err();
    assert!(error.to_string().contains("nowhere"), "{error}");
}
