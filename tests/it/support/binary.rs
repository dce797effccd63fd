//! Runs the real binary in a temporary folder.

use std::fs;
use std::io::{Write, read_to_string};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use tempfile::TempDir;

/// Far above any honest run, so that a hang fails its test and does not stall the rest.
const PATIENCE: Duration = Duration::from_secs(120);

/// A temporary working folder, so that diagnostics name files the same way on every machine.
pub struct Folder(TempDir);

/// How a run ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    /// -1 if a signal ended it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the binary in an empty folder.
pub fn gridspec(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    Folder::new().run_with(arguments, stdin)
}

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// Adds a file, and the folders that it is in.
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The binary, with nothing in the environment that changes how it draws.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gridspec"));
        command.args(arguments).current_dir(self.path());
        for name in ["NO_COLOR", "CLICOLOR_FORCE", "FORCE_COLOR", "COLUMNS"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with(arguments, "")
    }

    pub fn run_with(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (ended, end) = mpsc::channel();
        std::thread::scope(|scope| {
            // The binary may end without reading it all.
            scope.spawn(move || pipe.write_all(stdin));
            let stdout = scope.spawn(|| read_to_string(stdout));
            scope.spawn(move || ended.send(read_to_string(stderr)));
            let Ok(stderr) = end.recv_timeout(PATIENCE) else {
                child.kill().unwrap();
                child.wait().unwrap();
                panic!("gridspec {arguments:?} hangs");
            };
            let code = child.wait().unwrap().code().unwrap_or(-1);
            Ran { code, stdout: stdout.join().unwrap().unwrap(), stderr: stderr.unwrap() }
        })
    }
}

impl Ran {
    /// The standard output of a run that succeeded and said nothing else.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!((self.code, self.stderr.as_str()), (0, ""), "standard output: {}", self.stdout);
        self.stdout
    }

    /// The standard error of a run that ended with `code` and printed no result.
    #[track_caller]
    pub fn failure(self, code: i32) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (code, ""), "standard error: {}", self.stderr);
        self.stderr
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).expect("the binary writes UTF-8");
        Ran { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// All three outputs, for a snapshot.
impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}exit {}", self.stderr, self.stdout, self.code)
    }
}
