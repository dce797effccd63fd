//! Misspelt keywords, and reserved words used as names.

use super::outline::Context;
use super::site::Site;
use super::{Action, Repair};
use crate::diagnostic::Diagnostic;
use crate::syntax::KEYWORDS;
use crate::syntax::token::{Kind, Token};

/// What may have been run together into one word.
const PHRASES: [&str; 10] = [
    "any path",
    "min cost",
    "min peak",
    "max cost",
    "count paths",
    "stop if",
    "wait until",
    "ties by",
    "not in",
    "is not",
];

pub(super) fn misspelt(site: &Site) -> Option<Repair> {
    let near = site.at.saturating_sub(2).max(site.statement.start + 1)..(site.at + 2).min(site.statement.end);
    let item = site.item_word().filter(|index| !near.contains(index));
    let words = near.chain(item).chain([site.statement.start]).map(|index| site.tokens[index]);
    let mut guesses: Vec<(usize, Token, &str)> = words
        .filter(|word| matches!(word.kind, Kind::Word | Kind::Reserved) && word.text.len() <= 16)
        .flat_map(|word| {
            KEYWORDS.iter().chain(&PHRASES).filter_map(move |&key| Some((distance(word, key)?, word, key)))
        })
        .filter(|(_, word, keyword)| site.accepts(word.span, keyword))
        .filter(|(_, word, _)| KEYWORDS.contains(&word.text) || !site.has_seen(word.text))
        .collect();
    guesses.sort_by_key(|&(distance, word, _)| (distance, KEYWORDS.contains(&word.text)));
    let &(least, word, keyword) = guesses.first()?;
    let equals = guesses.iter().filter(|(distance, other, _)| *distance == least && other.span == word.span);
    let choices: Vec<String> = equals.map(|(.., keyword)| format!("`{keyword}`")).collect();
    let message = match KEYWORDS.contains(&word.text) {
        true => format!("`{}` cannot stand here", word.text),
        false => format!("`{}` is not a keyword", word.text),
    };
    let error = Diagnostic::spec("unknown-keyword", message)
        .at(word.span, "")
        .with_help(format!("did you mean {}?", choices.join(" or ")));
    Some(match choices.len() {
        1 if word.text.len() > 2 && word.kind == Kind::Word => Repair::sure(error, word.span, keyword),
        1 => Repair::guess(error, word.span, keyword),
        _ => Repair::skip(error),
    })
}

/// How many slips of the hand lead from a keyword to a word, if few enough.
fn distance(word: Token, keyword: &str) -> Option<usize> {
    let distance = strsim::osa_distance(&word.text.to_lowercase(), keyword);
    let most = if keyword.len() > 4 && !KEYWORDS.contains(&word.text) { 2 } else { 1 };
    let is_inflected = keyword.len() > 5 && word.text.starts_with(&keyword[..5]);
    ((distance <= most || is_inflected) && word.text != keyword).then_some(distance)
}

pub(super) fn reserved(site: &Site) -> Option<Repair> {
    let near = site.at.saturating_sub(1).max(site.statement.start)..(site.at + 1).min(site.statement.end);
    let index = near.rev().find(|&index| {
        let word = site.tokens[index];
        // Where any value would do, the word is more likely a stray keyword than a name, unless it was declared.
        let is_known = site.misused.iter().any(|name| name == word.text);
        let is_name = || may_declare(site, index) && site.accepts(word.span, "x") && !site.accepts(word.span, "'x'");
        word.kind == Kind::Reserved && if is_known { site.advances(word.span, "x") } else { is_name() }
    })?;
    let word = site.tokens[index];
    let renamed = format!("{}_", word.text);
    let error =
        Diagnostic::spec("reserved-word", format!("`{}` is a reserved word, so it cannot be a name", word.text))
            .at(word.span, "expected a name")
            .with_help(format!("choose another name, such as `{renamed}`"));
    Some(Repair { error, action: Action::Edit(word.span, renamed) })
}

/// Whether a name at this index would be a new one, rather than a property, a call or the target of an assignment.
fn may_declare(site: &Site, index: usize) -> bool {
    if index == site.statement.start {
        return matches!(site.context, Context::Symbols | Context::State);
    }
    let is_called = site.tokens.get(index + 1).is_some_and(|next| next.text == "(");
    site.tokens[index - 1].text != "." && (!is_called || site.tokens[index - 1].is(&["fn", "move"]))
}
