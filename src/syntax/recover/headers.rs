//! A generator's clauses where they cannot stand, and `take` inside an expression.

use super::Repair;
use super::outline::Context;
use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::token::Kind;

pub(super) fn diagnose(site: &Site) -> Option<Repair> {
    take_in_expression(site).or_else(|| further_clause(site)).or_else(|| bare_generator(site))
}

fn take_in_expression(site: &Site) -> Option<Repair> {
    let (found, previous) = (site.found()?, site.previous());
    let is_inside = site.at > site.statement.start + 1 && previous.text == "take" && found.kind == Kind::Word;
    (is_inside && site.has_declared("move", found.text)).then(|| {
        let error = Diagnostic::spec("misplaced-statement", "`take` cannot stand inside an expression");
        Repair::skip(error.at(previous.span.to(found.span), "").with_help(
            "`take` is a statement, or the whole condition of an `if` or a `while`, perhaps after `not`; \
             put another test in an `if` round it",
        ))
    })
}

/// `for x in XS if C {`, or a second `for` in the header of a `for` or an `each`.
fn further_clause(site: &Site) -> Option<Repair> {
    let (first, found) = (site.first(), site.found()?);
    let has_in = site.tokens[site.statement.start..site.at].iter().any(|token| token.text == "in");
    if site.context != Context::Block || !first.is(&["for", "each"]) || !has_in || site.open_bracket().is_some() {
        return None;
    }
    let is_binding = site.tokens.get(site.at + 2).is_some_and(|token| token.text == "in");
    let (message, help) = match found.text {
        _ if found.starts_line => return None,
        "if" if first.text == "for" => {
            ("a `for` statement takes no `if`".to_owned(), "put the `if` inside its block".to_owned())
        }
        "for" | "," if is_binding => (
            format!("`{}` runs over one list or set", first.text),
            format!("put a second loop inside the first: `{} a in XS {{ for b in YS {{ … }} }}`", first.text),
        ),
        _ => return None,
    };
    Some(Repair::skip(Diagnostic::spec("unexpected-token", message).at(found.span, "").with_help(help)))
}

/// `(E for x in XS)`, outside a call.
fn bare_generator(site: &Site) -> Option<Repair> {
    let open = site.open_bracket().filter(|open| site.tokens[*open].text == "(" && *open > 0)?;
    let found = site.found().filter(|found| found.text == "for" && !found.starts_line)?;
    let is_binding = site.tokens.get(site.at + 2).is_some_and(|token| token.text == "in");
    (is_binding && site.tokens[open - 1].is(&["(", ",", "=", "in"])).then(|| {
        let error = Diagnostic::spec("unexpected-token", "a generator has no parentheses of its own");
        Repair::skip(error.at(found.span, "").with_help("write `[E for x in XS]`, or in a call `max(E for x in XS)`"))
    })
}
