//! Whether an output is the expected one, by each of the rules that judges use.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    /// White space at the ends of lines and of the text does not count.
    Lines,
    Exact,
    /// Any white space is as good as any other.
    Tokens,
    /// Token by token on each line. A number may be off by either of these errors.
    Float {
        absolute: f64,
        relative: f64,
    },
}

impl Comparison {
    pub(crate) fn accepts(self, expected: &str, output: &str) -> bool {
        match self {
            Comparison::Lines => lines(expected).eq(lines(output)),
            Comparison::Exact => expected == output,
            Comparison::Tokens => expected.split_whitespace().eq(output.split_whitespace()),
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

/// Without the white space that `Comparison::Lines` does not count. A line ends at LF, CRLF or a lone CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().flat_map(|line| line.trim_end().split('\r')).map(str::trim_end)
}

/// Whether both have as many items, and each two at the same place agree.
fn all_pairs<'t>(
    mut expected: impl Iterator<Item = &'t str>,
    mut output: impl Iterator<Item = &'t str>,
    agree: impl Fn(&str, &str) -> bool,
) -> bool {
    expected.all(|wanted| output.next().is_some_and(|got| agree(wanted, got))) && output.next().is_none()
}
