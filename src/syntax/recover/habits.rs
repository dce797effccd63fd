//! What is right in another language.

use super::outline::Context;
use super::pairing::Pairing;
use super::site::Site;
use super::{Action, Repair, quotes, words};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::token::{self, Kind};

/// Tokens, and the ones that mean the same here.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["&&"], "and"),
    (&["||"], "or"),
    (&["!"], "not"),
    (&["==="], "=="),
    (&["!=="], "!="),
    (&["<>"], "!="),
    (&["~="], "!="),
    (&["=<"], "<="),
    (&[":="], "="),
    (&["..."], "..="),
    (&["…"], "..="),
    (&["..<"], ".."),
    (&["≤"], "<="),
    (&["≥"], ">="),
    (&["≠"], "!="),
    (&["×"], "*"),
    (&["÷"], "/"),
    (&["−"], "-"),
    (&["–"], "-"),
    (&["，"], ","),
    (&["；"], ";"),
    (&["elif"], "else if"),
    (&["elsif"], "else if"),
    (&["elseif"], "else if"),
    (&["not", "is"], "is not"),
    (&["is", "not", "in"], "not in"),
    (&["is", "in"], "in"),
    (&["let", "mut"], "let"),
    (&["var"], "let"),
    (&["const"], "let"),
    (&["def"], "fn"),
    (&["func"], "fn"),
    (&["function"], "fn"),
    (&["foreach"], "for"),
    (&["for", "each"], "for"),
    (&["assert"], "require"),
    (&["wait", "till"], "wait until"),
    (&["++"], "+= 1"),
];

const OWN_FOR: &str = "each list of a generator has its own `for`";

/// Tokens, the ones that were probably meant, and why. Those for one context come first.
const SLIPS: &[(Option<Context>, &[&str], &str, &str)] = &[
    (Some(Context::Symbols), &["="], "", "nothing stands between a symbol's name and its tiles"),
    (Some(Context::Symbols), &[":"], "", "nothing stands between a symbol's name and its tiles"),
    (Some(Context::Symbols), &[","], ";", "symbols are separated by a line end or `;`"),
    (Some(Context::Symbols), &[","], "|", "a symbol's tiles are joined by `|`"),
    (Some(Context::Symbols), &["or"], "|", "a symbol's tiles are joined by `|`"),
    (Some(Context::Symbols), &["-"], "..=", "a range is written with `..=`"),
    (Some(Context::Looks), &["="], "", "nothing stands between a name and its look"),
    (Some(Context::Looks), &[":"], "", "nothing stands between a name and its look"),
    (Some(Context::State), &[","], ";", "state variables are separated by a line end or `;`"),
    (Some(Context::State), &[":"], "=", "a state variable gets its first value with `=`"),
    (Some(Context::State), &["let"], "", "a state variable needs no `let`"),
    (None, &["="], "==", "`=` assigns; values are compared with `==`"),
    (None, &["=="], "=", "`==` compares; a name gets its value with `=`"),
    (None, &["=>"], "=", "a function's value follows `=`"),
    (None, &["=>"], ">=", "`=>` is written `>=` here"),
    (None, &["mod"], "%", "a remainder is written `%`; `mod` is a clause of `count paths`"),
    (None, &[","], "for", OWN_FOR),
    (None, &["to"], "..=", "a range is written with `..=`"),
    (None, &["x"], "by", "a grid's sizes are joined by `by`"),
    (None, &["-", "-"], "-= 1", "`--` is written `-= 1` here"),
    (None, &["then"], "", "a block follows its condition directly, without `then`"),
    (None, &["do"], "", "a block follows its header directly, without `do`"),
];

/// `# …`, `-- …` or `/* … */`
pub(super) fn comment(site: &Site) -> Option<Repair> {
    let found = site.found()?;
    let (start, rest) = (found.span.start, &site.text[found.span.start..]);
    let marker = ["#", "/*", "--"].into_iter().find(|marker| rest.starts_with(marker))?;
    if let Some(repair) = quotes::unquoted_colour(site) {
        return Some(repair);
    }
    let is_tile = site.context == Context::Symbols && site.at == site.statement.start + 1 || rest.starts_with("#'");
    if marker == "--" && !found.starts_line || is_tile || site.wants_value() && !found.starts_line {
        return quotes::unquoted_tile(site).or_else(|| block_comment(site, start, rest));
    }
    if marker == "/*" {
        return block_comment(site, start, rest);
    }
    // A paragraph of them is one mistake.
    let lines = token::lines(rest).take_while(|line| rest[line.range()].trim_start().starts_with(marker));
    let (mut fixed, mut end) = (String::new(), 0);
    for line in lines {
        fixed += &rest[end..line.end].replacen(marker, "//", 1);
        end = line.end;
    }
    let error = foreign("a comment starts with `//`", Span::new(start, start + marker.len()));
    Some(Repair::sure(error.with_help(format!("write `//` for `{marker}`")), Span::new(start, start + end), &fixed))
}

fn block_comment(site: &Site, start: usize, rest: &str) -> Option<Repair> {
    let body = rest.strip_prefix("/*")?;
    let error = foreign("there are no `/* */` comments", Span::new(start, start + 2))
        .with_help("start each line of the comment with `//`");
    let Some((inner, after)) = body.split_once("*/") else {
        return Some(Repair::sure(error, Span::new(start, start + 2), "//"));
    };
    let span = Span::new(start, start + inner.len() + 4);
    if !after[..token::line_end(after, 0)].trim().is_empty() {
        return Some(Repair { error, action: Action::Edit(span, " ".to_owned()) });
    }
    let indent = " ".repeat(site.found()?.indent);
    let lines = inner.trim().lines().map(|line| format!("// {}", line.trim().trim_start_matches('*').trim()));
    Some(Repair::sure(error, span, &lines.collect::<Vec<_>>().join(&format!("\n{indent}"))))
}

/// A word or sign that is spelt differently here.
pub(super) fn spelling(site: &Site) -> Option<Repair> {
    let synonym = SYNONYMS.iter().find_map(|&(pattern, ours)| {
        let (span, text) = replacement(site, pattern, ours)?;
        let error = foreign(&format!("`{}` is written `{ours}` here", pattern.join(" ")), span);
        let help = match ours {
            "..=" => "write `..=` to include the last value, or `..` to stop before it".to_owned(),
            _ => format!("write `{ours}`"),
        };
        let repair = if pattern == ["!"] { Repair::guess } else { Repair::sure };
        Some(repair(error.with_help(help), span, &text))
    });
    let slips = SLIPS.iter().filter(|(context, ..)| context.is_none_or(|context| context == site.context));
    synonym.or_else(|| {
        slips.into_iter().find_map(|&(_, pattern, ours, message)| {
            let (span, text) = replacement(site, pattern, ours)?;
            // These readings are far-fetched, unless they mend the whole statement.
            let is_condition =
                pattern == ["="] && site.first().is(&["if", "else", "while", "require", "stop", "answer"]);
            let is_list = ours == ";";
            if !is_condition && !is_list && site.context != Context::Symbols && !site.accepts(span, &text) {
                return None;
            }
            let help = if ours.is_empty() { "remove it".to_owned() } else { format!("write `{ours}`") };
            Some(Repair::guess(foreign(message, span).with_help(help), span, &text))
        })
    })
}

/// The edit that puts `ours` for a pattern at or just before the failure, if the grammar approves.
fn replacement(site: &Site, pattern: &[&str], ours: &str) -> Option<(Span, String)> {
    let starts = site.at.saturating_sub(pattern.len()).max(site.statement.start)..=site.at;
    starts.rev().find_map(|start| {
        let tokens = site.tokens.get(start..start + pattern.len())?;
        if !tokens.iter().map(|token| token.text).eq(pattern.iter().copied()) {
            return None;
        }
        let span = site.span_of(start..start + pattern.len());
        let text = token::spaced(site.text, span, ours);
        site.advances(span, &text).then_some((span, text))
    })
}

/// A construct that has another shape here, or none.
pub(super) fn shape(site: &Site) -> Option<Repair> {
    if let Some(repair) = rewritable(site) {
        return Some(repair);
    }
    let (first, previous) = (site.first(), site.previous());
    let found = site.found()?;
    let after_value = site.failure.expects(Rule::sign);
    let in_index = site
        .open_bracket()
        .is_some_and(|open| open > 0 && site.tokens[open].text == "[" && site.tokens[open - 1].ends_value());
    let has_else = site.tokens[site.at..site.statement.end.max(site.at)].iter().any(|token| token.text == "else");
    let (message, help) = match found.text {
        "?" if after_value => ("there is no `? :` operator", "write `if C { A } else { B }`"),
        "if" if after_value && has_else => ("the condition of a choice comes first", "write `if C { A } else { B }`"),
        "**" | "^" if previous.ends_value() => ("there is no power operator", "write `pow(a, b)`"),
        "<<" | ">>" if previous.ends_value() => (
            "there are no shift operators",
            "multiply or divide by `pow(2, k)`; `bit(n, k)` tells whether one bit is set",
        ),
        ":" if in_index => ("a slice is written with `..`", "write `xs[a..b]`, `xs[a..]` or `xs[..b]`"),
        ":" if site.failure.expects(Rule::open_brace) && !site.wants_value() => {
            ("a block is written in braces", "write `{` for `:`, and `}` where the block ends")
        }
        ":" | "->"
            if first.is(&["let", "fn"]) && site.tokens[site.statement.start..site.at].iter().all(|t| t.text != "=") =>
        {
            ("types are never written", "leave the type out: it is inferred")
        }
        "(" if site.at > 1 && site.tokens[site.at - 2].text == "." && previous.kind == Kind::Word => (
            "values have no methods",
            "a property has no parentheses, as in `d.left`; a function is called as `count(xs)`",
        ),
        "=" if first.text == "for" => ("a `for` runs over a list, a set or a range", "write `for i in 0..n { … }`"),
        "path" | "paths" if after_value && previous.kind == Kind::Word && words::misspelt(site).is_none() => (
            "there is no such query",
            "the queries are `min cost`, `min peak`, `max cost`, `any path`, `count paths`, `count best paths` \
             and `reachable E`",
        ),
        "," if in_index => ("an index is one value", "for a row and a column, write `grid[cell(r, c)]`"),
        _ if found.kind == Kind::Number && found.text.contains(|c: char| !c.is_ascii_digit() && c != '_') => {
            let error = Diagnostic::spec("bad-number", format!("`{}` is not a whole number", found.text));
            let help =
                "numbers are whole and decimal, such as `12` or `1_000_000`, and a name cannot start with a digit";
            return Some(Repair::skip(error.at(found.span, "").with_help(help)));
        }
        _ => return None,
    };
    Some(Repair::skip(foreign(message, found.span).with_help(help)))
}

/// The shapes that can be rewritten exactly.
fn rewritable(site: &Site) -> Option<Repair> {
    let (found, first) = (site.found()?, site.first());
    let source = |span: Span| &site.text[span.range()];
    let rewrite = |message: &str, blame: Span, span: Span, text: String| {
        let error = foreign(message, blame).with_help(format!("write `{text}`"));
        site.accepts(span, &text).then(|| Repair::guess(error, span, &text))
    };
    let group = |open: usize| match site.pairs[open] {
        Pairing::Paired(close) if site.tokens[open].text == "(" => Some(site.span_of(open..close + 1)),
        _ => None,
    };
    match found.text {
        "&=" if site.at > site.statement.start && site.at + 1 < site.statement.end => {
            let target = source(site.span_of(site.statement.start..site.at));
            let value = source(site.span_of(site.at + 1..site.statement.end));
            let value = if site.at + 2 == site.statement.end { value.to_owned() } else { format!("({value})") };
            let text = format!("{target} = {target} & {value}");
            rewrite("there is no `&=`", found.span, site.span(), text)
        }
        // `each (…)` reads as a call, and so fails only at its block.
        "in" | "{"
            if first.is(&["for", "each"])
                && matches!(site.pairs[site.statement.start + 1], Pairing::Paired(close) if close + 1 >= site.at) =>
        {
            let span = group(site.statement.start + 1)?;
            let inner = source(Span::new(span.start + 1, span.end - 1)).to_owned();
            let blame = site.tokens[site.statement.start + 1].span;
            rewrite(&format!("the header of `{}` has no parentheses", first.text), blame, span, inner)
        }
        // In a call, the name after the comma could have started another argument.
        "in" if site.at >= 2 && site.tokens[site.at - 2].text == "," => {
            let comma = site.tokens[site.at - 2].span;
            let (error, text) =
                (foreign(OWN_FOR, comma).with_help("write `for`"), token::spaced(site.text, comma, "for"));
            site.accepts(comma, &text).then(|| Repair::guess(error, comma, &text))
        }
        ":" if site.open_bracket().is_some_and(|open| site.tokens[open].text == "[") => {
            let error = foreign("a slice is written with `..`", found.span).with_help("write `..`");
            site.accepts(found.span, "..").then(|| Repair::guess(error, found.span, ".."))
        }
        _ => None,
    }
}

pub(super) fn foreign(message: &str, span: Span) -> Diagnostic {
    Diagnostic::spec("foreign-syntax", message).at(span, "")
}
