//! `--save`: writes a failing input and its right answer under a name that is free.

use std::fs;
use std::io;
use std::path::Path;

use super::tester::{Failure, Fault};
use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use crate::{files, output};

/// Refuses, before the hunt, a folder that could never be made.
pub(super) fn check(reporter: Reporter, dir: &Path) -> Outcome {
    files::check_folder(dir).map_err(|error| fail(reporter, dir, &error))
}

/// An input on which the spec itself fails has no answer to save.
pub(super) fn save(reporter: Reporter, dir: &Path, failure: &Failure) -> Outcome {
    fs::create_dir_all(dir).map_err(|error| fail(reporter, dir, &error))?;
    for number in 1u64.. {
        let [input, answer, other] = ["in", "out", "ans"].map(|ending| dir.join(format!("stress-{number}.{ending}")));
        if [&answer, &other].iter().any(|path| path.symlink_metadata().is_ok()) {
            continue;
        }
        match files::create(&input, &failure.input) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created.map_err(|error| fail(reporter, &input, &error))?,
        }
        let mut saved = input.display().to_string();
        if let Fault::Program { expected, .. } = &failure.fault {
            files::create(&answer, expected).map_err(|error| fail(reporter, &answer, &error))?;
            saved += &format!(" and {}", answer.display());
        }
        if !reporter.is_json() {
            output::tell(&output::visible_text(&format!("Saved {saved}.\n")));
        }
        break;
    }
    Ok(())
}

fn fail(reporter: Reporter, path: &Path, error: &io::Error) -> crate::exit::Exit {
    reporter.fail(&Problem::file("write", &path.display().to_string(), error))
}
