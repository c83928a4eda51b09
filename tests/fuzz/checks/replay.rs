//! Runs every check on its seeds, which include all that the fuzzer has found.

use std::fs;

use super::common::test_file;

/// A seed that is named `refused-...` must be refused, and any other accepted.
fn replay(target: &str, check: fn(&[u8]) -> bool) {
    let folder = test_file("fuzz/seeds").join(target);
    let seeds: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    assert!(!seeds.is_empty());
    for seed in seeds {
        let name = seed.file_name().into_string().unwrap();
        println!("{name}");
        let is_accepted = check(&fs::read(seed.path()).unwrap());
        assert_eq!(is_accepted, !name.starts_with("refused-"), "{name}");
    }
}

macro_rules! replay {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            replay(stringify!($target), super::$target::check);
        }
    )*};
}

replay!(
    arguments,
    boards,
    commands,
    exams,
    morra_notation,
    morris_notation,
    records,
    replies,
    session,
    solutions,
    tables,
    variants
);
