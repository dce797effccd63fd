//! A function's block that is written like an expression.

use super::Repair;
use super::habits::foreign;
use super::outline::Context;
use super::pairing::{self, Pairing};
use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};

/// `fn name(a) = { … }`, with statements in the braces.
pub(super) fn equals_before_block(site: &Site) -> Option<Repair> {
    let brace = (site.statement.start + 2..site.at).find(|&index| site.tokens[index].text == "{")?;
    if site.first().text != "fn" || site.tokens[brace - 1].text != "=" {
        return None;
    }
    let span = Span::new(site.tokens[brace - 2].span.end, site.tokens[brace - 1].span.end);
    let error = foreign("no `=` stands before a function's block", site.tokens[brace - 1].span).with_help("remove it");
    site.accepts(span, "").then(|| Repair::sure(error, span, ""))
}

/// A value that stands alone at the end of a function's block, or of a branch there.
pub(super) fn bare_value(site: &Site) -> Option<Repair> {
    let start = site.statement.start;
    let is_last = site.tokens.get(site.statement.end).is_some_and(|next| next.text == "}");
    if site.context != Context::Block || !is_last || pairing::starts_statement(&site.tokens[start..]) {
        return None;
    }
    let is_open = |index: &usize| matches!(site.pairs[*index], Pairing::Paired(close) if close > start);
    let header = (0..=(0..start).find(is_open)?).rfind(|&index| site.tokens[index].starts_line)?;
    let before = Span::new(site.first().span.start, site.first().span.start);
    (site.tokens[header].text == "fn" && site.accepts(before, "return ")).then(|| {
        let error = Diagnostic::spec("missing-return", "a function's block gives its value with `return`")
            .at(site.span(), "this value stands alone")
            .with_help("write `return` before it");
        Repair::guess(error, before, "return ")
    })
}
