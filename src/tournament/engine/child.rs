//! Starts an engine's program, and kills it with all that it started. All platform code is here.

use std::env::consts::EXE_SUFFIX;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::entrant::Entrant;

/// Is killed when dropped. It is `None` afterwards, since its id may then be another's.
pub struct Child(Option<Box<dyn ChildWrapper>>);

impl Child {
    /// On Linux the child ends with the calling thread, even if the match is killed outright.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(target_os = "linux")]
        command.wrap(process_wrap::std::PropagateThreadDeath::new(libc::SIGKILL)?);
        // `KillOnDrop` also has Windows end the job when the match is killed. It must come last.
        #[cfg(windows)]
        command
            .wrap(process_wrap::std::JobObject)
            .wrap(process_wrap::std::KillOnDrop);
        command.spawn().map(|child| Self(Some(child)))
    }

    /// Tells how the child ended, if that is known.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        let mut child = self.0.take()?;
        match child.start_kill() {
            Ok(()) => child.wait().ok(),
            // It has ended already, or is out of reach and might never end.
            Err(_) => child.try_wait().ok()?,
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The command that starts an engine. No shell is involved.
pub fn command(entrant: &Entrant) -> io::Result<Command> {
    let program = match locate(&entrant.command, entrant.folder.as_deref(), EXE_SUFFIX) {
        // Platforms differ on whether a relative path counts from the child's folder or ours.
        Some(path) => path::absolute(path)?,
        None => entrant.command.clone(),
    };
    let mut command = Command::new(program);
    command.args(&entrant.arguments);
    if let Some(folder) = &entrant.folder {
        command.current_dir(folder);
    }
    Ok(command)
}

/// Looks in the engine's folder and then in the current one. The system looks on `PATH`.
fn locate(program: &Path, folder: Option<&Path>, suffix: &str) -> Option<PathBuf> {
    let mut with_suffix = program.as_os_str().to_owned();
    with_suffix.push(suffix);
    folder
        .into_iter()
        .chain([Path::new("")])
        .flat_map(|folder| [folder.join(&with_suffix), folder.join(program)])
        .find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_found_with_or_without_the_suffix_that_windows_adds() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("my engine 1.2.exe");
        std::fs::write(&program, "").unwrap();
        let found = |name: &str| locate(name.as_ref(), Some(folder.path()), ".exe");
        assert_eq!(found("my engine 1.2").as_ref(), Some(&program));
        assert_eq!(found("my engine 1.2.exe").as_ref(), Some(&program));
        assert_eq!(found("my engine 1"), None);
    }
}
