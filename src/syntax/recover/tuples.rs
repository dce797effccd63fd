//! Tuples, records and patterns that are written as in another language, or where they cannot stand.

use super::Repair;
use super::habits::foreign;
use super::outline::Context;
use super::pairing::Pairing;
use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::token::Kind;

pub(super) fn diagnose(site: &Site) -> Option<Repair> {
    let (found, previous) = (site.found()?, site.previous());
    let group = site.open_bracket().filter(|&open| site.tokens[open].text == "(");
    match found.text {
        ")" if previous.text == "," => {
            let error = Diagnostic::spec("short-tuple", "a tuple has two values or more")
                .at(site.tokens[group?].span.to(found.span), "this has one")
                .with_help("remove the comma; a list of one is `[a]`");
            site.accepts(previous.span, "").then(|| Repair::guess(error, previous.span, ""))
        }
        "," => without_parentheses(site),
        "=" if group.is_some_and(|open| open > 0 && site.tokens[open - 1].kind == Kind::Word)
            && site.tokens[site.at - 2].is(&["(", ","])
            && !site.accepts(found.span, "==") =>
        {
            let error = foreign("arguments have no names", previous.span.to(found.span));
            Some(Repair::skip(error.with_help("give them in order; a record has parentheses of its own: `f((a = 1))`")))
        }
        ":" if previous.kind == Kind::Word && group.is_some() && site.advances(found.span, " =") => {
            let error = foreign("a record's field gets its value with `=`", found.span).with_help("write `=`");
            Some(Repair::guess(error, found.span, " ="))
        }
        "(" if site.first().is(&["move", "fn"]) && previous.is(&["(", ","]) && site.wants_name() => Some(Repair::skip(
            Diagnostic::spec("misplaced-pattern", "a parameter is one name")
                .at(found.span, "a tuple cannot be taken apart here")
                .with_help("name the whole tuple, and take it apart in the block: `let (a, b) = t`"),
        )),
        _ if found.kind == Kind::Number && previous.text == "." && site.at > 1 => {
            let error = foreign("the items of a tuple have no numbers", previous.span.to(found.span));
            let is_tight = site.tokens[site.at - 2].span.end == previous.span.start;
            is_tight.then(|| Repair::skip(error.with_help("take it apart: `let (a, b) = t`")))
        }
        _ => None,
    }
}

/// `for a, b in XS`, `return a, b`, or `a, b = b, a` with both its sides.
fn without_parentheses(site: &Site) -> Option<Repair> {
    let (first, end) = (site.statement.start, site.statement.end);
    let source = |from: usize, to: usize| (from < to).then(|| &site.text[site.span_of(from..to).range()]);
    let repair = |span: Span, text: String| {
        let error = foreign("a tuple is written in parentheses", span).with_help(format!("write `{text}`"));
        site.accepts(span, &text).then(|| Repair::guess(error, span, &text))
    };
    if site.at > first + 1 && site.tokens[site.at - 2].is(&["for", "each"]) {
        let word = (site.at..end).find(|&index| site.tokens[index].text == "in")?;
        return repair(site.span_of(site.at - 1..word), format!("({})", source(site.at - 1, word)?));
    }
    if site.context != Context::Block || site.open_bracket().is_some() {
        return None;
    }
    let outside = |from: usize, to: usize, text: &str| {
        let mut index = from;
        while index < to && site.tokens[index].text != text {
            index = if let Pairing::Paired(close) = site.pairs[index] { close.max(index) + 1 } else { index + 1 };
        }
        (index < to).then_some(index)
    };
    let side = |from: usize, to: usize| {
        let text = source(from, to)?;
        Some(if outside(from, to, ",").is_some() { format!("({text})") } else { text.to_owned() })
    };
    let start = first + usize::from(site.first().is(&["let", "return"]));
    let text = match outside(start, end, "=") {
        Some(equals) => format!("{} = {}", side(start, equals)?, side(equals + 1, end)?),
        None if site.first().text == "return" => side(start, end)?,
        None => return None,
    };
    repair(site.span_of(start..end), text)
}
