//! Brackets that are never closed, or close nothing.

use super::pairing::{self, Pairing};
use super::site::Site;
use super::{Action, Repair, expected};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::token::{self, Token};

/// The most places at which a missing bracket is tried.
const MAX_PLACES: usize = 60;

/// A brace too many or too few, which may show only many lines later.
pub(super) fn braces(site: &Site) -> Option<Repair> {
    let faults = (0..site.tokens.len()).filter(|&index| site.tokens[index].is(&["{", "}"]));
    faults.filter(|&index| !matches!(site.pairs[index], Pairing::Paired(_))).take(MAX_PLACES).find_map(|index| {
        match site.pairs[index] {
            Pairing::Unclosed(due) if due <= site.at && site.tokens.get(due).is_none_or(|next| next.starts_line) => {
                unclosed_block(site, index, due)
            }
            Pairing::Stray
                if index < site.at || site.found().is_some_and(|found| found.span == site.tokens[index].span) =>
            {
                let in_bracket = index == site.at && site.open_bracket().is_some();
                let span = site.tokens[index].span;
                (!in_bracket).then(|| Repair::guess(unmatched(site, index).with_help("remove it"), span, ""))
            }
            Pairing::Stray if site.tokens[index].starts_line => unopened_block(site, index),
            _ => None,
        }
    })
}

fn unclosed_block(site: &Site, open: usize, due: usize) -> Option<Repair> {
    let brace = site.tokens[open];
    if let Some(last) = site.tokens.get(due).filter(|last| last.indent == brace.indent && site.line_end(due) == due + 1)
        && site.at <= due + 1
        && site.accepts_up_to(due + 1, last.span, "}")
    {
        let error = instead_of(*last, "}").at(brace.span, "the block starts here");
        return Some(Repair::guess(error, last.span, "}"));
    }
    let (place, text) = if site.line_end(open) == due {
        (site.after(due - 1), if site.tokens[due - 1].text == "{" { "}" } else { " }" }.to_owned())
    } else {
        let end = token::line_end(site.text, site.tokens[due - 1].span.end);
        (Span::new(end, end), format!("\n{}}}", " ".repeat(brace.indent)))
    };
    if open >= site.statement.start && !site.accepts_up_to(due, place, &text) {
        return None;
    }
    let error = unclosed(site, open).at(site.tokens[due - 1].span, "expected `}` after this").with_help("add the `}`");
    Some(Repair::guess(error, place, &text))
}

/// The `}` at `close` ends an indented block whose header has no `{`.
fn unopened_block(site: &Site, close: usize) -> Option<Repair> {
    let indent = site.tokens[close].indent;
    let last = (0..close).rfind(|&index| site.tokens[index].indent <= indent)?;
    if last < site.statement.start || site.at > last + 1 || last + 1 == close {
        return None;
    }
    if !site.accepts_up_to(last + 1, site.after(last), " {") {
        let span = site.tokens[last].span;
        let error = instead_of(site.tokens[last], "{").at(site.tokens[close].span, "the block ends here");
        return site.accepts_up_to(last + 1, span, "{").then(|| Repair::guess(error, span, "{"));
    }
    let error = Diagnostic::spec("unmatched-bracket", "this block has no opening `{`")
        .at(site.tokens[last].span, "expected `{` after this")
        .at(site.tokens[close].span, "the block ends here")
        .with_help("add the `{`");
    Some(Repair::sure(error, site.after(last), " {"))
}

/// A bracket without a partner in the statement, or on its line.
pub(super) fn in_statement(site: &Site) -> Option<Repair> {
    let line = (0..=site.statement.start).rfind(|&index| site.tokens[index].starts_line).unwrap_or(0);
    let end = site.failed_line_end().max(site.statement.end);
    let open = (line..end.min(site.at + 1)).rfind(|&index| matches!(site.pairs[index], Pairing::Unclosed(_)));
    let close = (site.at..end).find(|&index| site.pairs[index] == Pairing::Stray);
    if let Some(found) = site.found().filter(|found| found.opens() || found.closes())
        && open.is_some() != close.is_some()
        && (found.closes() == close.is_some())
        && site.accepts_up_to(end, found.span, "")
    {
        let error = if found.opens() { unclosed(site, site.at) } else { unmatched(site, site.at) };
        return Some(Repair::guess(error.with_help("remove it"), found.span, ""));
    }
    match (open, close) {
        (Some(open), Some(close)) if !site.tokens[close].starts_line => Some(mismatched(site, open, close)),
        (Some(open), _) => {
            let bracket = pairing::closer(site.tokens[open].text);
            let last = site.tokens[site.statement.end - 1].text;
            let end = if bracket == "}" && last != "{" { end } else { site.statement.end };
            let text = if bracket == "}" { " }" } else { bracket };
            let places = (open..end).rev().map(|index| site.after(index));
            Some(supply(site, unclosed(site, open), places, end, text))
        }
        (None, Some(close)) if close < site.failed_line_end() => {
            let bracket = pairing::opener(site.tokens[close].text);
            let text = if bracket == "{" { " {" } else { bracket };
            let places = (site.statement.start..site.at.min(close)).rev().map(|index| site.after(index));
            Some(supply(site, unmatched(site, close), places, site.statement.end.max(close + 1), text))
        }
        (None, _) => None,
    }
}

/// Tries a missing bracket at each place. It is a fix only if there is one place for it.
fn supply(site: &Site, error: Diagnostic, places: impl Iterator<Item = Span>, end: usize, text: &str) -> Repair {
    let bracket = text.trim();
    let mut fitting = places.take(MAX_PLACES).filter(|&place| site.accepts_up_to(end, place, text));
    match (fitting.next(), fitting.next()) {
        (Some(place), None) => {
            let before = site.tokens[site.tokens.partition_point(|token| token.span.end < place.start)];
            let error = error.at(before.span, format!("expected `{bracket}` after this"));
            Repair::guess(error.with_help(format!("add the `{bracket}`")), place, text)
        }
        (place, _) => Repair {
            error: error.with_help(format!("add the `{bracket}` where it belongs, or remove this one")),
            action: place.map_or(Action::Skip, |place| Action::Guess(place, text.to_owned())),
        },
    }
}

fn mismatched(site: &Site, open: usize, close: usize) -> Repair {
    let (open, close) = (site.tokens[open], site.tokens[close]);
    let wanted = pairing::closer(open.text);
    let error = Diagnostic::spec("unmatched-bracket", format!("`{}` cannot close `{}`", close.text, open.text))
        .at(close.span, format!("expected `{wanted}`"))
        .at(open.span, "opened here");
    if site.accepts(close.span, wanted) {
        return Repair::guess(error.with_help(format!("write `{wanted}`")), close.span, wanted);
    }
    Repair::skip(error.with_help("close each bracket with its own kind, the innermost first"))
}

fn instead_of(found: Token, brace: &str) -> Diagnostic {
    Diagnostic::spec("unexpected-token", format!("expected `{brace}`, found {}", expected::describe(found)))
        .at(found.span, format!("expected `{brace}`"))
        .with_help(format!("write `{brace}`"))
}

fn unclosed(site: &Site, index: usize) -> Diagnostic {
    let token = site.tokens[index];
    Diagnostic::spec("unclosed-bracket", format!("this `{}` is never closed", token.text)).at(token.span, "opened here")
}

fn unmatched(site: &Site, index: usize) -> Diagnostic {
    let token = site.tokens[index];
    let label = format!("no `{}` is open for it", pairing::opener(token.text));
    Diagnostic::spec("unmatched-bracket", format!("this `{}` closes nothing", token.text)).at(token.span, label)
}
