//! The folders of `examples/`.

use std::fs;
use std::path::{Path, PathBuf};

/// A spec with its saved cases.
pub struct Example {
    pub name: String,
    /// From `specs/` for a shipped spec, else from the example's folder.
    pub text: String,
    /// Each input with its answer.
    pub cases: Vec<(String, String)>,
}

/// A file or folder of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a folder holds, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Every example, the shipped specs among them, by name.
pub fn examples() -> Vec<Example> {
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let folders = entries(&repository("examples")).into_iter().filter(|path| path.is_dir());
    let example = |folder: PathBuf| {
        let name = folder.file_name().unwrap().to_str().unwrap().to_owned();
        let own = folder.join(format!("{name}.puzzle"));
        let path = if own.exists() { own } else { repository(&format!("specs/{name}.puzzle")) };
        let inputs = entries(&folder).into_iter().filter(|path| path.extension().is_some_and(|end| end == "in"));
        let cases = inputs.map(|input| (read(&input), read(&input.with_extension("out")))).collect();
        Example { name, text: read(&path), cases }
    };
    folders.map(example).collect()
}

/// The spec of one example, compiled.
pub fn example_spec(name: &str) -> gridspec::Spec {
    gridspec::Spec::compile(&examples().into_iter().find(|example| example.name == name).unwrap().text).unwrap()
}
