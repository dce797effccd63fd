//! `docs/errors.md` lists exactly the codes that the source can give.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::{entries, repository};

const CONSTRUCTORS: [&str; 4] = ["Diagnostic::spec(", "Diagnostic::input(", "Diagnostic::limit(", "Problem::error("];

fn collect_codes(path: &Path, codes: &mut BTreeSet<String>) {
    if path.is_dir() {
        return entries(path).iter().for_each(|entry| collect_codes(entry, codes));
    }
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    for call in CONSTRUCTORS.iter().flat_map(|constructor| text.split(constructor).skip(1)) {
        let code = call.trim_start().strip_prefix('"').and_then(|rest| rest.split('"').next());
        codes.insert(code.unwrap_or_else(|| panic!("{}: a code must be a literal", path.display())).to_owned());
    }
}

#[test]
fn the_page_lists_each_code_once() {
    let mut given = BTreeSet::new();
    collect_codes(&repository("src"), &mut given);
    let page = fs::read_to_string(repository("docs/errors.md")).unwrap();
    let mut listed = BTreeSet::new();
    for code in page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()) {
        assert!(listed.insert(code.to_owned()), "{code} is listed twice");
    }
    let (missing, stale): (Vec<_>, Vec<_>) = (given.difference(&listed).collect(), listed.difference(&given).collect());
    assert!(missing.is_empty() && stale.is_empty(), "docs/errors.md lacks {missing:?}, and must drop {stale:?}");
}
