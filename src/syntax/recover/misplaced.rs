//! Correct pieces in the wrong place: line ends, queries, statements and items.

use super::outline::Context;
use super::pairing::{self, Pairing, STATEMENTS};
use super::site::Site;
use super::{Action, Repair};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Kind, Token};

/// A line end that cuts a statement in two.
pub(super) fn line_break(site: &Site) -> Option<Repair> {
    let next = *site.tokens.get(site.at).filter(|next| next.starts_line && site.at > 0)?;
    let previous = site.previous();
    let gap = Span::new(previous.span.end, next.span.start);
    let lacks_name = site.context == Context::State && next.is(&["in", "="]);
    if pairing::starts_statement(&site.tokens[site.at..]) || next.kind == Kind::Hole || lacks_name {
        return None;
    }
    let end = if next.text == "{" { site.at + 1 } else { site.line_end(site.at).max(site.statement.end) };
    if !site.accepts_up_to(end, gap, " ") {
        return None;
    }
    let (message, help) = match next.text {
        "{" => ("a block's `{` stays on its header's line".to_owned(), "move it to the end of the line before"),
        _ if next.kind == Kind::Mark => (
            format!("a line cannot start with `{}`", next.text),
            "move it to the end of the line before: a statement goes on after an operator or a comma",
        ),
        _ => (format!("the statement ended before `{}`", next.text), "join this line to the one before"),
    };
    let error = Diagnostic::spec("misplaced-line-end", message).at(next.span, "").with_help(help);
    // The line end moves behind a sign, so that comments and the shape of the lines stay.
    let between = &site.text[gap.range()];
    let (span, text) = match next.kind {
        Kind::Mark if next.text == "{" && between.trim().is_empty() => (gap.to(next.span), " {".to_owned()),
        Kind::Mark => {
            let blank = usize::from(site.text[next.span.end..].starts_with(' '));
            (Span::new(gap.start, next.span.end + blank), format!(" {}{between}", next.text))
        }
        _ if between.trim().is_empty() => (gap, " ".to_owned()),
        _ => return Some(Repair { error, action: Action::Guess(gap, " ".to_owned()) }),
    };
    Some(Repair::guess(error, span, &text))
}

/// A query used as an operand without parentheses.
pub(super) fn query(site: &Site) -> Option<Repair> {
    let limit = site.statement.end;
    let start = (site.statement.start..(site.at + 1).min(limit)).rfind(|&index| starts_query(&site.tokens[index..]))?;
    // The query runs as far as it can, or else up to the failure.
    let mut end = start;
    while end < limit && !site.tokens[end].closes() && !site.tokens[end].is(&["else", "for"]) {
        end = if let Pairing::Paired(close) = site.pairs[end] { close + 1 } else { end + 1 };
    }
    let ends = (start + 1..=end.min(limit)).rev().take(60);
    let (span, text) = ends
        .map(|end| site.span_of(start..end))
        .map(|span| (span, format!("({})", &site.text[span.range()])))
        .find(|(span, text)| site.accepts(*span, text))?;
    let error = Diagnostic::spec("needs-parentheses", "this query needs parentheses")
        .at(span, "a query is a whole expression")
        .with_help(format!("write `{}`", text.split_whitespace().collect::<Vec<_>>().join(" ")));
    Some(Repair::guess(error, span, &text))
}

fn starts_query(tokens: &[Token]) -> bool {
    let second = tokens.get(1).map_or("", |token| token.text);
    matches!(
        (tokens[0].text, second),
        ("any", "path")
            | ("min" | "max", "cost")
            | ("min", "peak")
            | ("count", "paths" | "best")
            | ("reachable" | "trail", _)
    )
}

/// A statement outside every block, or an item inside one.
pub(super) fn statement(site: &Site) -> Option<Repair> {
    let (first, tokens) = (site.first(), &site.tokens[site.statement.start..]);
    let error = |message: String| Diagnostic::spec("misplaced-statement", message).at(first.span, "");
    if site.context != Context::Top {
        let error = error(format!("`{}` cannot stand inside a block", first.text));
        let is_item = pairing::starts_item(tokens) && site.at <= site.statement.start + 1;
        return is_item.then(|| Repair::skip(error.with_help("move it to the top level of the spec")));
    }
    if !site.failure.expects(Rule::k_answer) && !site.failure.expects(Rule::next_item) {
        return None;
    }
    let before = Span::new(first.span.start, first.span.start);
    if first.kind == Kind::Word && site.accepts(before, "let ") {
        let error = error(format!("`{}` needs `let` to be defined here", first.text));
        let help = format!("write `let {} = …`; a value that moves change belongs in `state {{ … }}`", first.text);
        return Some(Repair::guess(error.with_help(help), before, "let "));
    }
    let home = match first.text {
        "read" | "grid" | "expect" | "ignore" | "cases" => "`input { … }`",
        "require" | "go" | "cost" | "wait" => "a move: `move name { … }`",
        "print" | "stop" | "seek" | "play" | "take" | "suppose" => "a script: `answer { … }`",
        "return" => "the block of a function: `fn name(a, b) { … }`",
        _ if first.is(&STATEMENTS) => "a move, or in a script: `answer { … }`",
        _ if starts_query(tokens) && site.accepts(before, "answer ") => {
            let error = error("a query cannot stand alone".to_owned())
                .with_help("to print its value, write `answer` before it");
            return Some(Repair::guess(error, before, "answer "));
        }
        _ => return None,
    };
    Some(Repair::skip(
        error(format!("`{}` cannot stand outside a block", first.text)).with_help(format!("it belongs in {home}")),
    ))
}
