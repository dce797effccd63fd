//! Writes files so that a failure loses nothing.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Linux follows this many links in a row before it takes them for a loop.
const MOST_LINKS: usize = 40;

/// Writes a file that does not exist yet, and leaves no half of it behind.
pub(crate) fn create(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| {
        let _ = fs::remove_file(path);
    })
}

/// Swaps in the new text in one step, so that a failure leaves the old. Links and permissions stay.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let permissions = match path.metadata() {
        // A device or a pipe, such as /dev/stdout, must stay what it is.
        Ok(old) if !old.is_file() => return fs::write(path, text),
        Ok(_) => Some(writable(path)?),
        Err(failure) if failure.kind() == io::ErrorKind::NotFound => None,
        Err(failure) => return Err(failure),
    };
    let target = target(path);
    // Made as any new file is, where a temporary one would be for its owner's eyes only.
    let mut file =
        tempfile::Builder::new().make_in(target.parent().unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&target).map(drop).map_err(|failure| failure.error)
}

/// Where the links that start at `path` lead, whether or not a file is there.
pub(crate) fn target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// The permissions of a file that may be written. A rename would not ask.
fn writable(path: &Path) -> io::Result<Permissions> {
    let permissions = File::options().append(true).open(path)?.metadata()?.permissions();
    if permissions.readonly() { Err(io::Error::other("it is read-only")) } else { Ok(permissions) }
}

/// Fails if a folder could never be made here, because a file is in the way.
pub(crate) fn check_folder(dir: &Path) -> io::Result<()> {
    match dir.ancestors().find(|path| path.exists()) {
        Some(file) if !file.is_dir() => Err(io::Error::other(format!("{} is not a folder", file.display()))),
        _ => Ok(()),
    }
}
