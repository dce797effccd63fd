//! The error of last resort: what was expected, what was found, and how such a statement is written.

use super::outline::Context;
use super::site::Site;
use super::{Action, Repair};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Kind, Token};

const ITEMS: &str = r#"an item is `int`, `cell`, `tile`, `word`, `grid`, `"a" | "b"`, a record `(a, b)` or a list"#;

pub(super) fn diagnose(site: &Site) -> Repair {
    let repair = explain(site);
    // Stray lines between items, such as a pasted input, are one mistake however many they are.
    let is_stray = site.context == Context::Top && site.at == site.statement.start && site.first().starts_line;
    if is_stray && repair.error.0.fix.is_none() { Repair { action: Action::SkipItem, ..repair } } else { repair }
}

fn explain(site: &Site) -> Repair {
    if let Some(repair) = unknown_character(site).or_else(|| missing_else(site)).or_else(|| unknown_item(site)) {
        return repair;
    }
    let previous = site.previous();
    // A lone name or a call reads as the start of an assignment, which is rarely what it was meant to be.
    let is_no_statement =
        site.context == Context::Block && site.failure.expects(Rule::add_equals) && !site.wants_value();
    let wanted = wanted(site);
    let error = match site.found() {
        _ if is_no_statement && site.at == site.statement.start + 1 && form(site).is_none() => {
            let first = site.first();
            Diagnostic::spec("unexpected-token", format!("expected a statement, found `{}`", first.text))
                .at(first.span, "this is no keyword, and no `=`, `+=` or `(` follows it")
        }
        Some(found) => Diagnostic::spec("unexpected-token", format!("expected {wanted}, found {}", describe(found)))
            .at(found.span, format!("expected {wanted}")),
        None => Diagnostic::spec("unexpected-end", format!("expected {wanted} after {}", describe(previous)))
            .at(previous.span, "the line ends after this"),
    };
    let is_before_if = site.tokens.get(site.at).is_some_and(|next| next.text == "if");
    let may_be_set = site.statement.start == 2
        && site.tokens[0].text == "answer"
        && !site.first().starts_line
        && !site.first().is(&super::pairing::STATEMENTS);
    Repair::skip(match (single_edit(site), form(site)) {
        (Some((span, text, help)), _) => error.with_help(help).with_fix(span, text),
        (None, Some(form)) => error.with_help(form),
        (None, None) if site.context == Context::Top && site.at == site.statement.start => error.with_help(
            "a spec is made of `input`, `symbols`, `state`, `move`, `after`, `let`, `fn`, `enum`, `answer`, `judge`, `looks` and `example`",
        ),
        (None, None) if site.statement.len() == 1 && site.has_declared("fn", site.first().text) => {
            error.with_help(format!("a call has parentheses: `{}()`", site.first().text))
        }
        (None, None) if site.first().text == "each" && is_before_if => {
            error.with_help("the `if` of an `each` stays on the same line")
        }
        (None, None) if may_be_set => {
            error.with_help("`{` after `answer` opens a script; to answer with a set, write `answer ({…})`")
        }
        (None, None) if site.context == Context::Block && site.at <= site.statement.start + 1 => error.with_help(
            "a statement is an assignment or a call, or starts with a keyword such as `let`, `if`, `go`, \
             `print` or `read`",
        ),
        (None, None) => error,
    })
}

fn unknown_character(site: &Site) -> Option<Repair> {
    let found = site.found().filter(|found| found.is_foreign() && !found.is(&["!", "!==", "&&"]))?;
    let character = found.text.chars().next()?;
    let name = match character {
        // A NUL may stand for another control character.
        '\0' => "a control character".to_owned(),
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ if character.escape_debug().len() > 1 => format!("the character U+{:04X}", u32::from(character)),
        _ => format!("`{character}` (U+{:04X})", u32::from(character)),
    };
    let error = Diagnostic::spec("unknown-character", format!("{name} has no meaning in a spec"))
        .at(found.span, format!("expected {}", wanted(site)));
    Some(Repair::skip(match (site.accepts(found.span, ""), form(site)) {
        (true, _) => error.with_help("remove it").with_fix(found.span, ""),
        (false, Some(form)) => error.with_help(form),
        (false, None) => error,
    }))
}

fn missing_else(site: &Site) -> Option<Repair> {
    let only_else = site.failure.expected.iter().all(|rule| *rule == Rule::k_else);
    let keyword = site.tokens[site.statement.start..site.at].iter().rfind(|token| token.text == "if")?;
    (only_else && site.previous().text == "}").then(|| {
        Repair::skip(
            Diagnostic::spec("missing-else", "an `if` that gives a value needs an `else`")
                .at(site.previous().span, "expected `else` after this")
                .at(keyword.span, "this has no value when its condition is false")
                .with_help("write `if C { A } else { B }`"),
        )
    })
}

fn unknown_item(site: &Site) -> Option<Repair> {
    let word = site.tokens[site.item_word()?];
    site.accepts(word.span, "int").then(|| {
        let error = Diagnostic::spec("unexpected-token", format!("expected a kind of item, found {}", describe(word)));
        Repair::skip(error.at(word.span, "expected a kind of item").with_help(ITEMS))
    })
}

/// The one small edit that mends the statement, and the help that describes it.
fn single_edit(site: &Site) -> Option<(Span, String, String)> {
    let (found, previous) = (site.found().filter(|_| site.at > site.statement.start)?, site.previous());
    let repeated = Span::new(previous.span.end, found.span.end);
    if found.text == previous.text && site.accepts(repeated, "") {
        return Some((repeated, String::new(), format!("`{}` is written twice; remove one", found.text)));
    }
    let place = site.after(site.at - 1);
    let missing = site.failure.expected.iter().filter_map(|&rule| spelling(rule)).filter(|text| text != "{");
    let mut fitting = missing.filter(|text| site.accepts(place, &format!(" {text} ")));
    // Between two values an operator may be missing just as well, but in a list a comma is far more likely.
    let text = match (fitting.next(), fitting.next()) {
        _ if site.failure.expects(Rule::comma) && site.accepts(place, ",") => ",".to_owned(),
        _ if site.failure.expects(Rule::separator) && site.accepts(place, ";") => {
            return Some((place, ";".to_owned(), "start a new line here, or separate the two with `;`".to_owned()));
        }
        (Some(text), None) if !site.failure.expects(Rule::sign) => format!(" {text}"),
        _ => return None,
    };
    let help = format!("add `{}` after {}", text.trim(), describe(previous));
    Some((place, if previous.span.end == found.span.start { text + " " } else { text }, help))
}

pub(super) fn describe(token: Token) -> String {
    match token.kind {
        Kind::Text => "a text".to_owned(),
        Kind::Hole => "this".to_owned(),
        _ if token.text.len() > 40 => "a long word".to_owned(),
        _ => format!("`{}`", token.text),
    }
}

/// What the grammar would have taken, in the language's words.
fn wanted(site: &Site) -> String {
    let expects = |rule| site.failure.expects(rule);
    let at_start = site.at == site.statement.start;
    match site.context {
        _ if site.wants_value() => return "a value".to_owned(),
        Context::Top if at_start => return "an item".to_owned(),
        Context::Block if at_start => return "a statement".to_owned(),
        Context::Symbols if at_start => return "a symbol's name".to_owned(),
        Context::Looks if at_start => return "a symbol, a variable or a tile".to_owned(),
        Context::Looks => return "a colour or a sign".to_owned(),
        Context::State if at_start => return "a variable's name".to_owned(),
        _ => {}
    }
    let after_value = expects(Rule::sign);
    // A keyword that is not reserved could also start an assignment or a call, but is hardly meant to.
    let after_keyword =
        site.at == site.statement.start + 1 && site.first().is(&["wait", "take", "each", "stop", "settle", "suppose"]);
    let mut choices: Vec<String> = Vec::new();
    for &rule in &site.failure.expected {
        let choice = match rule {
            Rule::equals | Rule::add_equals | Rule::open_paren if after_keyword && site.context == Context::Block => {
                continue;
            }
            Rule::name | Rule::place => "a name".to_owned(),
            Rule::text | Rule::long_text | Rule::texts => "a text in double quotes".to_owned(),
            Rule::tile | Rule::tile_range => "a tile".to_owned(),
            Rule::int | Rule::signed => "a number".to_owned(),
            Rule::read_item => "a name or a text".to_owned(),
            Rule::sign => "an operator".to_owned(),
            Rule::block => "`{`".to_owned(),
            Rule::clause if !expects(Rule::sign) => "a clause such as `until`".to_owned(),
            Rule::close_brace if expects(Rule::separator) => continue,
            Rule::k_by | Rule::k_of | Rule::comma | Rule::open_brace => {
                format!("`{}`", spelling(rule).unwrap_or_default())
            }
            Rule::close_paren | Rule::close_bracket | Rule::close_brace => {
                format!("`{}`", spelling(rule).unwrap_or_default())
            }
            // Whatever else may follow a value would bury the few that matter.
            _ if after_value => continue,
            _ => match spelling(rule) {
                Some(text) => format!("`{text}`"),
                None => continue,
            },
        };
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    choices.sort_by_key(|choice| choice.starts_with('`'));
    if expects(Rule::separator) {
        choices.push("the end of the line".to_owned());
    }
    match choices.split_last() {
        None => "something else".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

/// The text of a keyword or a punctuation mark.
fn spelling(rule: Rule) -> Option<String> {
    let mark = match rule {
        Rule::open_paren => "(",
        Rule::close_paren => ")",
        Rule::close_bracket => "]",
        Rule::open_brace => "{",
        Rule::close_brace => "}",
        Rule::comma => ",",
        Rule::bar => "|",
        Rule::dots => "..=",
        Rule::equals => "=",
        Rule::add_equals => "+=",
        _ => return format!("{rule:?}").strip_prefix("k_").map(str::to_owned),
    };
    Some(mark.to_owned())
}

/// How the statement is written. Inside one of its values, that would be no help.
fn form(site: &Site) -> Option<&'static str> {
    if site.context == Context::Symbols {
        return Some("a symbol is written like `wall '#' blocks`, `start 'S' once` or `key 'a'..='f' | 'k' value 1`");
    }
    if site.context == Context::Looks {
        return Some("a look is written like `wall grey`, `here \"🐍\"` or `goal \"#16a34a\" \"G\"`");
    }
    let mut before = site.tokens[site.statement.start..site.at.max(site.statement.start)].iter().rev();
    let clause = before.find(|token| token.is(&["from", "using", "ties"])).filter(|_| site.first().text != "read");
    let in_value = (site.wants_value() || site.failure.expects(Rule::sign)) && site.at > site.statement.start + 1;
    Some(match clause.unwrap_or(&site.first()).text {
        "expect" if site.open_bracket().is_none() => "write `expect CONDITION, \"why\"`",
        "grid" if site.tokens.get(site.statement.start + 1).is_none_or(|next| next.text != "[") => {
            "write `grid`, `grid H by W`, `grid H by W of numbers` or `grid H by W filled '.'`"
        }
        "if" | "else" | "while" | "settle" | "suppose"
            if site.failure.expects(Rule::open_brace) && !site.wants_value() =>
        {
            "the statements that follow go in braces: `{ … }`"
        }
        "else" if site.at == site.statement.start => "an `else` follows the `}` of an `if`",
        _ if site.previous().text == "trail" && site.wants_value() => {
            "`trail` lists a value along the last path: `trail here`"
        }
        "read" if site.previous().text == "of" => ITEMS,
        _ if in_value => return None,
        "from" => "write `from x = E, y in XS`",
        "using" => "`using` takes the names of moves, and every comma that follows",
        "ties" => "write `ties by K1, K2`",
        _ if site.context == Context::State => {
            "a state variable is written `x = E`, or `x in XS` to start with any of several"
        }
        "puzzle" => "write `puzzle \"Title\"`",
        "input" | "symbols" | "looks" | "state" | "after" | "judge" if site.context == Context::Top => {
            "its contents go in braces: `{ … }`"
        }
        "enum" => "write `enum Name { first, second }`",
        "fn" => "write `fn name(a, b) = E`, or with statements `fn name(a, b) { … }`",
        "let" if site.context == Context::Top => "write `let name = E`",
        "let" => "write `let name = E`, or to take a tuple apart `let (a, b) = E`",
        "move" => "write `move name { … }`, or with parameters `move name(p in XS, q in YS if C) { … }`",
        "answer" => "write `answer E`, or a script: `answer { … }`",
        "example" => {
            "write `example \"INPUT\" gives \"OUTPUT\"`; a text of several lines stands between lines of `\"\"\"`"
        }
        "read" => "write `read N`, `read N in 1..=100`, `read p as cell`, `read s as word` or `read xs = N of int`",
        "ignore" => "write `ignore \";\"` or `ignore prose`",
        "cases" => "write `cases T { … }` or `cases { … }`",
        "for" => "write `for x in XS { … }`",
        "each" => "write `each x in XS { … }` or `each x in XS if C { … }`",
        "take" => "write `take name`, or with the move's arguments `take name(a, b)`",
        "wait" => "write `wait until TIME`",
        "break" | "continue" => "it stands alone, and is for the innermost loop",
        "stop" => "write `stop if CONDITION`",
        "go" => "write `go DIRECTION`",
        "require" => "write `require CONDITION`",
        _ => return None,
    })
}
