//! One-token slips in every example spec: each should give one error, on its own line.

use std::ops::Range;

use gridspec::tooling::Analysis;
use gridspec::{Diagnostic, Spec};

use crate::support::examples;

const SLIPS_PER_KIND: usize = 12;
const KINDS: [Kind; 6] = [Kind::Delete, Kind::Double, Kind::Swap, Kind::Replace, Kind::Insert, Kind::Misspell];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Delete,
    Double,
    Swap,
    Replace,
    Insert,
    Misspell,
}

struct Slip {
    text: String,
    line: usize,
    /// The token that was touched.
    token: String,
}

#[derive(Debug, Default)]
struct Score {
    rejected: usize,
    single: usize,
    on_line: usize,
    suggested: usize,
}

#[test]
fn a_slip_gives_one_error_on_its_line() {
    let mut random = random();
    let specs = specs();
    let (mut rejected, mut on_line) = (0, 0);
    for kind in KINDS {
        let mut score = Score::default();
        for spec in &specs {
            let tokens = tokens(spec);
            for _ in 0..SLIPS_PER_KIND {
                score.add(kind, &slip(kind, spec, &tokens, &mut random));
            }
        }
        println!("{kind:?}: {score:?}");
        assert!(score.rejected > specs.len() * SLIPS_PER_KIND / 2, "{kind:?}: {score:?}");
        assert!(kind != Kind::Misspell || score.suggested * 100 >= score.rejected * 95, "{score:?}");
        (rejected, on_line) = (rejected + score.rejected, on_line + score.on_line);
    }
    println!("{on_line} of {rejected}");
    assert!(on_line * 100 >= rejected * 95, "{on_line} of {rejected}");
}

/// Specs with many slips at once. The front end must give a model or an error, with every span inside the text.
#[test]
fn a_run_of_slips_gives_no_panic() {
    let mut random = random();
    for spec in specs() {
        let mut text = spec;
        for _ in 0..SLIPS_PER_KIND {
            let kind = random.choice(KINDS).unwrap();
            text = slip(kind, &text, &tokens(&text), &mut random).text;
            let analysis = Analysis::new(text.clone());
            let mut labels = analysis.diagnostics().iter().flat_map(|diagnostic| diagnostic.labels());
            assert!(labels.all(|label| text.get(label.range()).is_some()), "{text}");
            assert!(Spec::compile(&text).err().is_none_or(|errors| !errors.is_empty()), "{text}");
        }
    }
}

/// `GRIDSPEC_SEED` gives other slips.
fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(std::env::var("GRIDSPEC_SEED").map_or(5, |seed| seed.parse().unwrap()))
}

fn specs() -> Vec<String> {
    examples().into_iter().map(|example| example.text).collect()
}

impl Score {
    fn add(&mut self, kind: Kind, slip: &Slip) {
        let Err(errors) = Spec::compile(&slip.text) else { return };
        let line = |error: &Diagnostic| error.labels().first().map(|label| line_of(&slip.text, label.range().start));
        let on_line = errors.len() == 1 && line(&errors[0]) == Some(slip.line);
        let suggests =
            |error: &Diagnostic| error.help().is_some_and(|help| help.contains(&format!("`{}`", slip.token)));
        let suggested = kind == Kind::Misspell && errors.iter().any(suggests);
        self.rejected += 1;
        self.single += usize::from(errors.len() == 1);
        self.on_line += usize::from(on_line);
        self.suggested += usize::from(suggested);
        if !on_line || kind == Kind::Misspell && !suggested {
            let errors: Vec<_> = errors.iter().map(|error| (line(error).unwrap_or(0), error.message())).collect();
            let text = slip.text.lines().nth(slip.line - 1).unwrap_or_default();
            println!("{kind:?} `{}` {}: {text}\n    {errors:?}", slip.token, slip.line);
        }
    }
}

fn slip(kind: Kind, spec: &str, tokens: &[Range<usize>], random: &mut fastrand::Rng) -> Slip {
    loop {
        let index = random.usize(..tokens.len() - 1);
        let (mut range, next) = (tokens[index].clone(), tokens[index + 1].clone());
        let (token, other) = (&spec[range.clone()], &spec[tokens[random.usize(..tokens.len())].clone()]);
        let replacement = match kind {
            Kind::Delete => " ".to_owned(),
            Kind::Double => format!("{token} {token}"),
            Kind::Replace => format!(" {other} "),
            Kind::Insert => format!(" {other} {token}"),
            Kind::Swap if !spec[range.start..next.end].contains('\n') => {
                range.end = next.end;
                format!(" {} {token} ", &spec[next])
            }
            Kind::Misspell if token.len() > 2 && token.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_') => {
                misspell(token, random)
            }
            _ => continue,
        };
        // A slip leaves the indentation as it was.
        let starts_line = spec[..range.start].trim_end_matches(' ').ends_with('\n');
        let replacement = if starts_line { replacement.trim_start() } else { &replacement };
        let rest = if replacement.is_empty() { spec[range.end..].trim_start_matches(' ') } else { &spec[range.end..] };
        if !replacement.contains('\n') {
            let text = [&spec[..range.start], replacement, rest].concat();
            return Slip { text, line: line_of(spec, range.start), token: token.to_owned() };
        }
    }
}

fn misspell(word: &str, random: &mut fastrand::Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let at = random.usize(..letters.len() - 1);
    match random.u8(..4) {
        0 => letters.swap(at, at + 1),
        1 => _ = letters.remove(at + 1),
        2 => letters.insert(at, letters[at]),
        _ => letters[at] = random.lowercase(),
    }
    letters.into_iter().collect()
}

/// Written apart from the parser's own tokens, so that the two cannot share a fault.
fn tokens(spec: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < spec.len() {
        let rest = &spec[at..];
        let closed = |quote: &str| rest[quote.len()..].find(quote).unwrap() + 2 * quote.len();
        let length = match rest.chars().next().unwrap() {
            _ if rest.starts_with("//") => rest.find('\n').unwrap(),
            _ if rest.starts_with("\"\"\"") => closed("\"\"\""),
            '"' | '\'' => closed(&rest[..1]),
            c if c.is_alphanumeric() || c == '_' => rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap(),
            _ => ["..=", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%="]
                .iter()
                .find(|s| rest.starts_with(*s))
                .map_or(1, |s| s.len()),
        };
        if !rest.starts_with("//") && !rest.starts_with(char::is_whitespace) {
            tokens.push(at..at + length);
        }
        at += length;
    }
    tokens
}

fn line_of(text: &str, at: usize) -> usize {
    text[..at].matches('\n').count() + 1
}
