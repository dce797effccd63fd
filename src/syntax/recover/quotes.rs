//! Tiles and texts whose quotes are missing, or of the wrong kind.

use super::outline::Context;
use super::site::Site;
use super::{Action, Repair};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::token::{self, Kind, Token};

const CURLY_DOUBLE: [&str; 5] = ["“", "”", "„", "«", "»"];
const CURLY_SINGLE: [&str; 5] = ["‘", "’", "‚", "`", "´"];

pub(super) fn diagnose(site: &Site) -> Option<Repair> {
    let end = site.failed_line_end();
    let is_quote =
        |token: &&Token| token.is(&["'", "\"", "\"\"\""]) || token.is(&CURLY_DOUBLE) || token.is(&CURLY_SINGLE);
    // An apostrophe in a `#` comment is no quote.
    let starts_comment = |token: &Token| token.is(&["#", "/*"]) && !site.text[token.span.end..].starts_with('\'');
    let rest = site.tokens.get(site.at..end)?;
    let Some(&quote) = rest.iter().take_while(|token| !starts_comment(token)).find(is_quote) else {
        return unquoted_tile(site).or_else(|| inner_quote(site));
    };
    let line = &site.text[quote.span.end..token::line_end(site.text, quote.span.end)];
    Some(match quote.text {
        "\"\"\"" => long_text(site, quote, line),
        "\"" => text(site, quote, line),
        "'" => tile(site, quote, line),
        _ => curly(quote, line),
    })
}

/// `"#"` or a bare `#` where a tile belongs.
pub(super) fn unquoted_tile(site: &Site) -> Option<Repair> {
    let found = site.found().filter(|found| !found.starts_line)?;
    let in_symbols = site.context == Context::Symbols && !site.failure.expects(Rule::separator);
    let inner = match found.kind {
        Kind::Text if in_symbols => &found.text[1..found.text.len() - 1],
        Kind::Word | Kind::Mark if in_symbols => found.text,
        Kind::Mark if site.wants_value() && (found.is(&["#", "@", "$"]) || site.previous().text == "is") => found.text,
        _ => return None,
    };
    let quoted = quote_tile(inner);
    if inner.chars().count() != 1 || found.opens() || found.closes() || !site.advances(found.span, &quoted) {
        return None;
    }
    let label = if found.kind == Kind::Text { "this is a text" } else { "this has no quotes" };
    let error = Diagnostic::spec("bad-tile", "a tile is written in single quotes").at(found.span, label);
    Some(Repair::guess(error.with_help(format!("write `{quoted}`")), found.span, &quoted))
}

/// `#16a34a` in a look, which is no comment there.
pub(super) fn unquoted_colour(site: &Site) -> Option<Repair> {
    let start = site.found().filter(|found| site.context == Context::Looks && !found.starts_line)?.span.start;
    let digits = site.text[start..].strip_prefix('#')?.bytes().take_while(u8::is_ascii_hexdigit).count();
    let span = matches!(digits, 3 | 6).then(|| Span::new(start, start + 1 + digits))?;
    let quoted = format!("\"{}\"", &site.text[span.range()]);
    let error = Diagnostic::spec("bad-look", "a colour's code is written in quotes").at(span, "this has no quotes");
    Some(Repair::sure(error.with_help(format!("write `{quoted}`")), span, &quoted))
}

/// A text that its writer did not mean to end where it does.
fn inner_quote(site: &Site) -> Option<Repair> {
    let (text, found) = (site.previous(), site.found()?);
    let another_follows = site.tokens[site.at..site.failed_line_end()].iter().any(|token| token.kind == Kind::Text);
    if text.kind != Kind::Text || text.span.end != found.span.start || !another_follows {
        return None;
    }
    let (error, help) = if text.text.matches('{').count() > text.text.matches('}').count() {
        (
            Diagnostic::spec("bad-interpolation", "an interpolation cannot hold a text"),
            "name the inner value with `let`, and write `{name}`",
        )
    } else {
        (
            Diagnostic::spec("unclosed-quote", "a quote inside a text ends it"),
            "write `\\\"` for a quote that belongs to the text",
        )
    };
    let quote = Span::new(text.span.end - 1, text.span.end);
    Some(Repair::skip(error.at(quote, "the text ends here").with_help(help)))
}

fn quote_tile(character: &str) -> String {
    format!("'{}'", character.replace('\\', r"\\").replace('\'', r"\'"))
}

fn curly(quote: Token, line: &str) -> Repair {
    let (kinds, straight) = if quote.is(&CURLY_DOUBLE) { (CURLY_DOUBLE, "\"") } else { (CURLY_SINGLE, "'") };
    let message = format!("`{}` is not a quote that a spec can use", quote.text);
    let error = Diagnostic::spec("curly-quote", message).at(quote.span, format!("expected a straight `{straight}`"));
    let closings = kinds.iter().chain([&straight]).filter_map(|kind| line.find(kind).map(|at| (at, kind.len())));
    let Some((at, length)) = closings.min() else {
        return Repair::skip(error.with_help(format!("write `{straight}`")));
    };
    let straight = if line[..at].chars().count() > 2 { "\"" } else { straight };
    let fixed = format!("{straight}{}{straight}", &line[..at]);
    let span = Span::new(quote.span.start, quote.span.end + at + length);
    Repair::sure(error.with_help(format!("write `{fixed}`")), span, &fixed)
}

fn long_text(site: &Site, quote: Token, line: &str) -> Repair {
    let help = "a long text starts on the line after `\"\"\"`, and ends at a line that starts with `\"\"\"`";
    let closing = site.tokens.iter().find(|token| token.span.start >= quote.span.end && token.text.contains("\"\"\""));
    let error = match closing {
        _ if !line.trim().is_empty() && !line.trim().starts_with("//") => {
            Diagnostic::spec("bad-long-text", "nothing may follow an opening `\"\"\"` on its line")
                .at(quote.span, "opened here")
        }
        Some(closing) => Diagnostic::spec("bad-long-text", "a closing `\"\"\"` must start its line")
            .at(closing.span, "move this to a line of its own"),
        None => Diagnostic::spec("unclosed-quote", "this text is never closed").at(quote.span, "opened here"),
    };
    Repair { error: error.with_help(help), action: Action::SkipItem }
}

fn text(site: &Site, quote: Token, line: &str) -> Repair {
    // With a quote missing, the later ones pair up wrongly, and the parse fails before the one that is left over.
    if let Some(found) = site.found().filter(|found| found.span.start < quote.span.start) {
        let before = site.previous();
        if before.kind == Kind::Text && before.span.end == found.span.start {
            let span = Span::new(before.span.start, before.span.start + 1);
            let error = Diagnostic::spec("unclosed-quote", "the quotes on this line do not pair up");
            let error = error.at(span, "this text ends at the next `\"`").at(quote.span, "this one is left over");
            return Repair::skip(error.with_help("close each text with `\"`; inside a text, write `\\\"`"));
        }
        let error = Diagnostic::spec("unclosed-quote", "this text has no opening quote").at(quote.span, "it ends here");
        let (error, place) =
            (error.with_help("add the `\"` at its start"), Span::new(found.span.start, found.span.start));
        return if site.accepts(place, "\"") { Repair::guess(error, place, "\"") } else { Repair::skip(error) };
    }
    let error = Diagnostic::spec("unclosed-quote", "this text is never closed")
        .at(quote.span, "opened here")
        .with_help("add the closing `\"` on the same line");
    let ends = [line.trim_end_matches([' ', '\t', '}', ')', ']', ';']), line.trim_end()];
    let inside_brackets = !site.first().starts_line || site.open_bracket().is_some();
    let at = quote.span.end + ends[usize::from(!inside_brackets)].len();
    let place = Span::new(at, at);
    if site.accepts(place, "\"") { Repair::guess(error, place, "\"") } else { Repair::skip(error) }
}

fn tile(site: &Site, quote: Token, line: &str) -> Repair {
    let (start, end) = (quote.span.start, quote.span.end);
    let bad = |message: &str, span: Span| Diagnostic::spec("bad-tile", message).at(span, "");
    if line.starts_with("''") || line.starts_with(r"\'") {
        let (span, fixed) = (Span::new(start, end + 2), quote_tile(&line[..1]));
        let error = bad("this tile needs an escape", span).with_help(format!("write `{fixed}`"));
        return Repair::guess(error, span, &fixed);
    }
    let next = end + line.chars().next().map_or(0, char::len_utf8);
    let before = site.text.floor_char_boundary(start.saturating_sub(1));
    let halves = [
        (Span::new(start, next), Span::new(end, next), "this tile is never closed"),
        (Span::new(before, end), Span::new(before, start), "this tile has no opening quote"),
    ];
    for (span, character, message) in halves {
        let fixed = format!("'{}'", &site.text[character.range()]);
        if site.accepts(span, &fixed) {
            let error = Diagnostic::spec("unclosed-quote", message).at(quote.span, "this quote has no partner");
            return Repair::guess(error.with_help(format!("write `{fixed}`")), span, &fixed);
        }
    }
    let Some(length) = line.find('\'') else {
        let error = Diagnostic::spec("unclosed-quote", "this quote is never closed").at(quote.span, "opened here");
        return Repair::skip(error.with_help("a tile is written `'#'`, and a text `\"like this\"`"));
    };
    let (span, inner) = (Span::new(start, end + length + 1), &line[..length]);
    let as_text = format!("\"{inner}\"");
    if inner.is_empty() {
        return Repair::skip(bad("this tile is empty", span).with_help("a blank is written `' '`"));
    }
    if site.accepts(span, &as_text) && !site.previous().is(&["is", "|", "==", "!="]) {
        let error = bad("a text is written in double quotes", span).with_help(format!("write `{as_text}`"));
        return Repair::guess(error, span, &as_text);
    }
    let tiles: Vec<String> = inner.chars().take(4).map(|character| quote_tile(&character.to_string())).collect();
    let help = if inner.is_ascii() {
        format!("join several tiles with `|`: `{}`", tiles.join(" | "))
    } else {
        format!("this is {} code points, and a cell holds one", inner.chars().count())
    };
    Repair::skip(bad("a tile is one character", span).with_help(help))
}
