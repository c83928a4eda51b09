//! The engine inside another program.

use std::io::{self, Read, Write};

use crate::protocol::{self, SessionOptions};

/// Runs an engine that reads protocol commands from `input` and answers on `output`, until `quit`
/// or the end of input. Any number may run at once.
///
/// `input` is read on a thread of its own, so that `stop` is seen during a search. Nothing is read
/// after `quit`. If `output` fails, that thread ends when its last read returns.
///
/// ```
/// let script = "position startpos moves a1 a7 d1 d7\ngo depth 6\n";
/// let mut output = Vec::new();
/// moriarty::serve(script.as_bytes(), &mut output)?;
/// assert!(String::from_utf8_lossy(&output).contains("bestmove g1"));
/// # std::io::Result::Ok(())
/// ```
///
/// # Errors
///
/// If either stream fails, or the system has no thread or memory for an engine. A refused command
/// is no error: it is answered with `info string error: ...`, and the engine goes on.
pub fn serve(input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
    protocol::run(input, output, SessionOptions::default()).map(drop)
}
