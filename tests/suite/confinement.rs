//! Runs the binary under the system's limits, or without the right to write.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::commands::{Folder, finish};
use crate::harness::BINARY;

/// The user that owns nothing.
const NOBODY: u32 = 65534;

impl Folder {
    /// Like `command`, in a shell that first runs `prelude`, such as `ulimit -f 1; exec > out`.
    pub fn command_after(&self, prelude: &str, line: &str) -> Command {
        let script = format!("{prelude}\nexec \"$0\" \"$@\"");
        self.command_by("sh".as_ref(), &["-c", &script, BINARY], line)
    }

    /// Like `command`, but as a user to whom file permissions apply, which they do not to root.
    /// That user may not reach the build, so this puts a copy, `moriarty`, in the folder.
    pub fn unprivileged_command(&self, line: &str) -> Command {
        let copy = self.path("moriarty");
        if !copy.exists() {
            // If we wrote the copy ourselves, another test's child could inherit the open handle,
            // and running the copy would then fail with "text file busy".
            let copied = Command::new("cp").arg(BINARY).arg(&copy).status();
            assert!(copied.unwrap().success());
            self.set_mode("moriarty", 0o755);
            self.set_mode("", 0o755);
        }
        let mut command = self.command_by(copy.as_ref(), &[], line);
        if copy.metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn command_by(&self, program: &OsStr, first_arguments: &[&str], line: &str) -> Command {
        let plain = self.command(line);
        let mut command = Command::new(program);
        command.args(first_arguments).args(plain.get_args());
        for (name, value) in plain.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.current_dir(self.path(""));
        command
    }
}

#[test]
fn a_file_size_limit_is_an_error_and_no_signal() {
    let folder = Folder::new();
    let mut command = folder.command_after("ulimit -f 1; exec > out", "completions bash");
    let ran = finish(&mut command, b"");
    ran.assert_fails(1, "File too large");
}

#[test]
fn a_file_that_may_not_be_read_is_named() {
    let folder = Folder::new();
    folder.write("games.pgn", "1. d2 *");
    folder.set_mode("games.pgn", 0o000);
    let mut command = folder.unprivileged_command("convert games.pgn --to fen");
    let ran = finish(&mut command, b"");
    assert_eq!(ran.status, 1);
    let refusal = "error: games.pgn: Permission denied";
    assert!(ran.stderr.starts_with(refusal), "{}", ran.stderr);
}
