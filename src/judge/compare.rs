//! Whether an output is the expected one, by each of the rules that judges use.

use crate::diagnostic::{Diagnostic, Span};

/// The characters of a text that a message quotes.
const QUOTED: usize = 60;

/// A rule for comparing an output with the expected one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// White space at the ends of lines and of the text does not count.
    Lines,
    /// Every character counts.
    Exact,
    /// Token by token. With neither option, this is the rule of Kattis.
    Tokens {
        /// Otherwise `a` is as good as `A`.
        minds_case: bool,
        /// Otherwise any white space is as good as any other.
        minds_space: bool,
    },
    /// Token by token on each line. A number may be off by either error.
    Float {
        /// An amount.
        absolute: f64,
        /// A part of the expected number.
        relative: f64,
    },
}

impl Comparison {
    /// What `--compare tokens` means.
    pub const TOKENS: Comparison = Comparison::Tokens { minds_case: false, minds_space: false };

    /// The lines of a text, without the white space that `Lines` does not count. One ends at LF, CRLF or a lone CR.
    pub fn lines(text: &str) -> impl Iterator<Item = &str> {
        lines(text)
    }

    /// Why `output` is not the expected text, with a label on its first difference. `None` if it is.
    pub(super) fn reason(self, expected: &str, output: &str) -> Option<Diagnostic> {
        if self.accepts(expected, output) {
            return None;
        }
        let (wanted, got) = match self {
            Comparison::Tokens { minds_case, minds_space: false } => {
                let agree = |a: &str, b: &str| a == b || (!minds_case && a.eq_ignore_ascii_case(b));
                first_difference(expected.split_ascii_whitespace(), output.split_ascii_whitespace(), agree)
            }
            _ => first_difference(lines(expected), lines(output), |a, b| a == b),
        };
        let wrong = |message: String| Diagnostic::input("wrong-output", message);
        let place = |part: &str| {
            let start = part.as_ptr().addr() - output.as_ptr().addr();
            Span::new(start, start + part.len())
        };
        let reason = match (wanted, got) {
            (Some(wanted), Some(got)) => {
                let shared = wanted.bytes().zip(got.bytes()).take_while(|(a, b)| a == b).count();
                let skipped = wanted.floor_char_boundary(if shared < QUOTED { 0 } else { shared });
                let (wanted, got) = (&wanted[skipped..], &got[skipped..]);
                wrong(format!("the output has {} where {} is expected", quoted(got), quoted(wanted)))
                    .at_input(place(got), "the first difference")
            }
            (Some(wanted), None) => {
                let reason = wrong(format!("the output ends where {} is expected", quoted(wanted)));
                let last = output.split_ascii_whitespace().next_back();
                last.into_iter().fold(reason, |reason, last| reason.at_input(place(last), "more should follow"))
            }
            (None, Some(got)) => wrong("the output goes on after the answer".into()).at_input(place(got), "from here"),
            (None, None) => wrong("the output differs from the answer in its white space".into()),
        };
        Some(self.hint(expected, output).into_iter().fold(reason, Diagnostic::with_help))
    }

    /// For an output that `Lines` refuses and Kattis would accept.
    pub fn hint(self, expected: &str, output: &str) -> Option<String> {
        let what = match expected.split_ascii_whitespace().eq(output.split_ascii_whitespace()) {
            _ if self != Comparison::Lines || !Comparison::TOKENS.accepts(expected, output) => return None,
            true => "the spacing",
            false => "the case of letters, and perhaps the spacing,",
        };
        Some(format!("only {what} differs; `--compare tokens` accepts that"))
    }

    /// Whether `output` is as good as `expected`.
    pub fn accepts(self, expected: &str, output: &str) -> bool {
        match self {
            Comparison::Lines => lines(expected).eq(lines(output)),
            Comparison::Exact | Comparison::Tokens { minds_case: true, minds_space: true } => expected == output,
            Comparison::Tokens { minds_space: true, .. } => expected.eq_ignore_ascii_case(output),
            Comparison::Tokens { minds_case: true, .. } => {
                expected.split_ascii_whitespace().eq(output.split_ascii_whitespace())
            }
            Comparison::Tokens { .. } => {
                all_pairs(expected.split_ascii_whitespace(), output.split_ascii_whitespace(), str::eq_ignore_ascii_case)
            }
            Comparison::Float { absolute, relative } => {
                let is_near = |wanted: &str, got: &str| {
                    let numbers = wanted.parse::<f64>().ok().zip(got.parse::<f64>().ok());
                    let numbers = numbers.filter(|(wanted, _)| wanted.is_finite());
                    numbers.is_some_and(|(wanted, got)| (wanted - got).abs() <= absolute.max(relative * wanted.abs()))
                };
                all_pairs(lines(expected), lines(output), |wanted, got| {
                    let is_same = |wanted: &str, got: &str| wanted == got || is_near(wanted, got);
                    all_pairs(wanted.split_whitespace(), got.split_whitespace(), is_same)
                })
            }
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().flat_map(|line| line.trim_end().split('\r')).map(str::trim_end)
}

/// Whether both have as many items, and each two at the same place agree.
fn all_pairs<'t>(
    expected: impl Iterator<Item = &'t str>,
    output: impl Iterator<Item = &'t str>,
    agree: impl Fn(&str, &str) -> bool,
) -> bool {
    first_difference(expected, output, agree) == (None, None)
}

/// The first items that do not agree. One is `None` if its side has ended, and both if there is no difference.
fn first_difference<'t>(
    mut expected: impl Iterator<Item = &'t str>,
    mut output: impl Iterator<Item = &'t str>,
    agree: impl Fn(&str, &str) -> bool,
) -> (Option<&'t str>, Option<&'t str>) {
    loop {
        match (expected.next(), output.next()) {
            (Some(wanted), Some(got)) if agree(wanted, got) => {}
            difference => return difference,
        }
    }
}

pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        _ if text.is_empty() => "an empty line".to_owned(),
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
