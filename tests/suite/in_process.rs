//! The protocol served inside this process, over streams that fail or never end.

use std::io::{self, Read, Write};
use std::sync::Arc;

/// A stream on which every call fails.
struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the line is down"))
    }
}

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk is full"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps the tables on this machine out of it.
const NO_TABLES: &[u8] = b"setoption name TablePath value <empty>\n";

#[test]
fn input_that_fails_is_reported_after_the_answers_owed() {
    let input = NO_TABLES.chain(&b"go infinite\n"[..]).chain(Broken);
    let mut output = Vec::new();
    let error = moriarty::serve(input, &mut output).unwrap_err();
    assert_eq!(error.to_string(), "cannot read input: the line is down");
    assert!(String::from_utf8(output).unwrap().contains("bestmove"));
}

#[test]
fn output_that_fails_ends_a_search_with_much_to_say() {
    let script = b"setoption name MultiPV value 24\ngo movetime 100000000\n";
    let error = moriarty::serve(NO_TABLES.chain(&script[..]), Broken).unwrap_err();
    assert_eq!(error.to_string(), "the disk is full");
}

#[test]
#[should_panic = "the reader's own"]
fn a_panic_in_the_reader_is_passed_on() {
    struct Panicking;
    impl Read for Panicking {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader's own")
        }
    }
    let _ = moriarty::serve(Panicking, io::sink());
}

#[test]
fn quit_leaves_nothing_reading() {
    /// A stream that stays open and silent.
    struct Silent {
        _owner: Arc<()>,
    }
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            loop {
                std::thread::park();
            }
        }
    }
    let owner = Arc::new(());
    let silent = Silent {
        _owner: Arc::clone(&owner),
    };
    let script = NO_TABLES.chain(&b"go infinite\nquit\n"[..]);
    moriarty::serve(script.chain(silent), io::sink()).unwrap();
    assert_eq!(Arc::strong_count(&owner), 1);
}
