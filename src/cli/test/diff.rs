//! Shows how an answer differs from the expected one.

use std::time::Duration;

use gridspec::tooling::Comparison;
use similar::{ChangeTag, TextDiff};

const MOST_LINES: usize = 30;
const LINE_WIDTH: usize = 100;
/// After this long, the diff may be larger than it need be.
const PATIENCE: Duration = Duration::from_millis(500);

/// The lines that differ, with their numbers and a little context.
pub(super) fn diff(expected: &str, output: &str) -> String {
    let (expected, output): (Vec<&str>, Vec<&str>) =
        (Comparison::lines(expected).collect(), Comparison::lines(output).collect());
    let skipped = first_column_shown(&expected, &output);
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&expected, &output);
    let groups = diff.grouped_ops(2);
    let mut changes = groups.iter().flatten().flat_map(|operation| diff.iter_changes(operation));
    let mut text = String::new();
    for change in changes.by_ref().take(MOST_LINES) {
        let side = match change.tag() {
            ChangeTag::Equal => "",
            ChangeTag::Delete => "- expected",
            ChangeTag::Insert => "+ got",
        };
        let number = change.old_index().or(change.new_index()).unwrap_or_default() + 1;
        text += &format!("      {side:10} {number:4} │ {}\n", cut(change.value(), skipped));
    }
    match changes.filter(|change| change.tag() != ChangeTag::Equal).count() {
        0 if output.is_empty() => text + "      the spec printed nothing\n",
        0 if text.is_empty() => {
            "      only the white space at the ends of lines differs, and the match is exact\n".to_owned()
        }
        0 => text,
        more => text + &format!("      and {more} more lines that differ\n"),
    }
}

/// Long lines are shown from a little before the first difference.
fn first_column_shown(expected: &[&str], output: &[&str]) -> usize {
    let Some((wanted, got)) = expected.iter().zip(output).find(|(wanted, got)| wanted != got) else { return 0 };
    let shared = wanted.chars().zip(got.chars()).take_while(|(wanted, got)| wanted == got).count();
    if shared < LINE_WIDTH * 3 / 4 { 0 } else { shared - LINE_WIDTH / 4 }
}

fn cut(line: &str, skipped: usize) -> String {
    let skipped = if line.chars().nth(LINE_WIDTH.max(skipped)).is_some() { skipped } else { 0 };
    let mut chars = line.chars().skip(skipped);
    let shown: String = chars.by_ref().take(LINE_WIDTH).collect();
    format!("{}{shown}{}", if skipped > 0 { "…" } else { "" }, if chars.next().is_some() { "…" } else { "" })
}
