//! Names that mean nothing where they stand, and what was probably meant.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::builtins::BUILTINS;
use super::checker::{Checker, Context};
use super::index::{Index, Kind, Target, Use};
use super::names::Entry;
use super::types::Typed;
use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax::ast::Name;

/// One diagnostic labels this many uses of an unknown name.
const MAX_LABELS: usize = 4;

const SIMILAR: &str = "a similar name is declared here";

/// What other languages, and problem statements, call our names.
const HABITS: &[(&str, &str)] = &[
    ("len", "count"),
    ("length", "count"),
    ("size", "count"),
    ("sorted", "sort"),
    ("reversed", "reverse"),
    ("combinations", "subsets"),
    ("permutations", "orderings"),
    ("components", "regions"),
    ("manhattan", "distance"),
    ("power", "pow"),
    ("inf", "infinity"),
    ("INF", "infinity"),
    ("north", "up"),
    ("south", "down"),
    ("west", "left"),
    ("east", "right"),
    ("height", "rows"),
    ("width", "cols"),
    ("columns", "cols"),
    ("board", "grid"),
    ("directions", "orthogonal"),
    ("column", "col"),
    ("x", "col"),
    ("y", "row"),
    ("z", "layer"),
    ("r", "row"),
    ("c", "col"),
    ("opposite", "back"),
    ("reverse", "back"),
    ("direction", "dir"),
];

/// What the name would have to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    /// The target of an assignment.
    Target,
    Function,
    Move,
    /// After `from`.
    Variable,
}

impl<'a> Checker<'a> {
    pub(super) fn unknown_name(&mut self, name: &'a Name, role: Role) {
        if self.names.doubtful.contains(&*name.text) {
            return;
        }
        if let Some(&place) = self.names.unknown.get(&*name.text) {
            return self.label_another_use(place, name);
        }
        let place = self.diagnostics.len();
        let diagnostic = match role {
            Role::Move => Diagnostic::spec("unknown-move", format!("there is no move `{}`", name.text)),
            Role::Function => Diagnostic::spec("unknown-name", format!("there is no function `{}`", name.text)),
            Role::Variable => Diagnostic::spec("unknown-name", format!("there is no state variable `{}`", name.text)),
            Role::Value | Role::Target => Diagnostic::spec("unknown-name", format!("unknown name `{}`", name.text)),
        };
        self.report(if self.is_flooded() { diagnostic.at(name.span, "") } else { self.advise(diagnostic, name, role) });
        if place < self.diagnostics.len() {
            self.names.unknown.insert(&name.text, place);
        }
    }

    fn label_another_use(&mut self, diagnostic: usize, name: &Name) {
        let earlier = &mut self.diagnostics[diagnostic];
        if earlier.labels().len() < MAX_LABELS && earlier.labels().iter().all(|label| label.span != name.span) {
            *earlier = earlier.clone().at(name.span, "also used here");
        }
    }

    /// Reports a field that a record or a tuple lacks, once for all its uses.
    pub(super) fn unknown_field(&mut self, record: &Typed, id: u32, name: &Name) {
        if let Some(&place) = self.names.unknown_fields.get(&(id, name.text.clone())) {
            return self.label_another_use(place, name);
        }
        let message = format!("{} has no `.{}`", self.describe(&record.ty), name.text);
        let diagnostic = Diagnostic::spec("unknown-property", message).at(name.span, "unknown property");
        let names = &self.model.records[id as usize];
        let known: Vec<&str> = names.0.iter().map(String::as_str).collect();
        let diagnostic = match nearest(&name.text, &known) {
            _ if names.is_tuple() => {
                diagnostic.with_help(format!("take it apart: `let (a, b) = {}`", self.quote(record.span, "t")))
            }
            Some(meant) => {
                let fields = self.fields.iter().filter(|(own, _)| *own == id).flat_map(|(_, fields)| fields);
                let declared = fields.map(|&field| self.names.entries[field].name).find(|own| own.text == meant);
                did_you_mean(declared.into_iter().fold(diagnostic, |it, own| it.at(own.span, SIMILAR)), name, meant)
            }
            None => {
                let known: Vec<String> = known.iter().map(|known| format!(".{known}")).collect();
                diagnostic.with_help(format!("the record has {}", listed(&known)))
            }
        };
        let place = self.diagnostics.len();
        self.report(diagnostic);
        if place < self.diagnostics.len() {
            self.names.unknown_fields.insert((id, name.text.clone()), place);
        }
    }

    fn advise(&self, diagnostic: Diagnostic, name: &Name, role: Role) -> Diagnostic {
        let text = &*name.text;
        if text == "here" && role != Role::Move {
            return self.advise_here(diagnostic.at(name.span, "not declared"));
        }
        let candidates = self.candidates(role);
        let meant = nearest(text, &candidates);
        let is_near = |entry: &Entry| {
            meant.is_none()
                || entry.scope.is_none()
                || self.calls.first().is_some_and(|call| entry.scope.is_some_and(|scope| scope.to(call.span) == scope))
        };
        // A local of some other block says less than a similar name that is visible.
        let elsewhere = self.names.entries.iter().rev().find(|entry| entry.name.text == text && is_near(entry));
        if let Some(Entry { name: declared, kind, .. }) = elsewhere {
            let help = match (role, kind) {
                (Role::Move, _) => "`using` and `take` need the name of a move".to_owned(),
                (Role::Variable, _) => "`from` gives other first values to variables of `state`".to_owned(),
                (_, Kind::Move) => "only `using` and `take` can name a move".to_owned(),
                (_, Kind::Enum) => "an enum's variants are written alone, and `[a, b]` lists them".to_owned(),
                (_, Kind::Field) => format!("take it from a record, as in `records[0].{text}`"),
                _ if !self.calls.is_empty() => format!("a function sees no outer locals: pass `{text}` as an argument"),
                _ => "a local name is visible only in its own block or generator".to_owned(),
            };
            let label = format!("this `{text}` is {}", kind.noun());
            return diagnostic.at(name.span, "not known here").at(declared.span, label).with_help(help);
        }
        let diagnostic = diagnostic.at(name.span, "not declared");
        match (meant, role) {
            (Some(meant), _) => {
                // The slip may as well be in the declaration.
                let own = if role == Role::Move { self.names.moves.get(meant).copied() } else { self.lookup(meant) };
                let declared = own.map(|entry| self.names.entries[entry].name.span);
                let labelled = declared.into_iter().fold(diagnostic, |it, span| it.at(span, SIMILAR));
                did_you_mean(labelled, name, meant)
            }
            (None, Role::Target) => diagnostic.with_help(format!("declare it with `let {text} = …`, or in `state`")),
            (None, Role::Function) if text == "range" => diagnostic.with_help("a range is written `0..n` or `1..=n`"),
            (None, Role::Function) if text == "take" => diagnostic.with_help("a move is made by `take step(left)`"),
            (None, Role::Move | Role::Variable) if !candidates.is_empty() => {
                diagnostic.with_help(format!("the spec has {}", listed(&candidates)))
            }
            (None, _) => diagnostic,
        }
    }

    /// Says how to get a `here`.
    pub(super) fn advise_here(&self, diagnostic: Diagnostic) -> Diagnostic {
        let similar = nearest("here", &self.candidates(Role::Variable)).and_then(|name| self.lookup_outer(name));
        match similar.map(|entry| self.names.entries[entry].name) {
            Some(name) => did_you_mean(diagnostic.at(name.span, SIMILAR), name, "here"),
            None => diagnostic.with_help("declare it, as in `state { here = top_left }`"),
        }
    }

    /// The names that could stand here, likeliest first.
    fn candidates(&self, role: Role) -> Vec<&'a str> {
        let suits = |kind| match role {
            Role::Move => kind == Kind::Move,
            Role::Function => kind == Kind::Function,
            Role::Variable => kind == Kind::Variable,
            Role::Target => matches!(kind, Kind::Variable | Kind::Local | Kind::Parameter | Kind::Item),
            Role::Value => !matches!(kind, Kind::Move | Kind::Function | Kind::Enum | Kind::Field),
        };
        let locals = self.names.locals.iter().rev().map(|&entry| &self.names.entries[entry]);
        let locals = locals.filter(|entry| suits(entry.kind) || (role == Role::Value && entry.kind == Kind::Field));
        let outer = self.names.entries.iter().filter(|entry| entry.scope.is_none() && suits(entry.kind));
        let builtins = BUILTINS.iter().filter(|builtin| match role {
            Role::Value => !builtin.is_function(),
            Role::Function => builtin.is_function(),
            Role::Target => builtin.name == "grid",
            Role::Move | Role::Variable => false,
        });
        let words: &[&str] = match role {
            Role::Value if self.context == Context::Input => &["true", "false", "many", "line"],
            Role::Value => &["true", "false"],
            _ => &[],
        };
        let own = locals.chain(outer).map(|entry| &*entry.name.text);
        own.chain(builtins.map(|builtin| builtin.name)).chain(words.iter().copied()).collect()
    }
}

/// When the similar name that is declared is never used, and the unknown one is `here` or is written more often, be it
/// in comments, the slip is in the declaration. That becomes the place of the error and of its fix.
pub(super) fn blame_declaration(diagnostic: &mut Diagnostic, text: &str, index: &Index) {
    let details = &mut diagnostic.0;
    let (Some(fix), Some(place)) = (&details.fix, details.labels.iter().position(|label| label.text == SIMILAR)) else {
        return;
    };
    let declared = details.labels[place].span;
    let is_used = |used: &Use| matches!(used.target, Target::Definition(id) if index.definitions[id].span == declared);
    if fix.span != declared {
        let meant = &text[fix.span.range()];
        let words = || text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let count = |name: &str| words().filter(|word| word.eq_ignore_ascii_case(name)).count();
        let is_usual = details.labels.len() >= 3 || count(meant) > count(&text[declared.range()]);
        if !is_usual || index.uses.iter().any(is_used) {
            return;
        }
        details.help = Some(format!("did you mean to declare `{meant}`?"));
        details.fix = Some(Fix { span: declared, replacement: meant.to_owned() });
    }
    details.labels[..=place].rotate_right(1);
}

/// The candidate that `name` is most likely a slip for; of equals, the first.
pub(super) fn nearest<'c>(name: &str, candidates: &[&'c str]) -> Option<&'c str> {
    let lower = name.to_lowercase();
    let length = lower.chars().count();
    // Comparing costs the product of the lengths, and nobody types a name this long.
    let allowed = if length > 64 { 0 } else { ((length + 1) / 3).max(1) };
    let comparable = candidates.iter().filter(|other| allowed > 0 && other.chars().count().abs_diff(length) <= allowed);
    let distances = comparable.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), *other));
    let close = distances
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|&(distance, other)| (distance, Reverse(likeness(name, other))));
    let habit = HABITS.iter().find(|(theirs, ours)| *theirs == name && candidates.contains(ours));
    match (close, habit) {
        (Some((0 | 1, other)), _) | (Some((_, other)), None) => Some(other),
        (_, habit) => habit.map(|(_, ours)| *ours),
    }
}

/// Tells apart words that are equally many slips away: swapped and dropped letters are likelier than wrong ones.
fn likeness(name: &str, other: &str) -> (bool, usize) {
    let letters = |word: &str| word.chars().collect::<BTreeSet<char>>();
    let start = name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let end = name.chars().rev().zip(other.chars().rev()).take_while(|(a, b)| a == b).count();
    (letters(name) == letters(other), start + end)
}

pub(super) fn did_you_mean(diagnostic: Diagnostic, name: &Name, meant: &str) -> Diagnostic {
    diagnostic.with_help(format!("did you mean `{meant}`?")).with_fix(name.span, meant)
}

/// Such as "`a`, `b` and `c`".
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    let quoted: Vec<_> = names.iter().take(12).map(|name| format!("`{}`", name.as_ref())).collect();
    match quoted.split_last() {
        _ if quoted.len() < names.len() => format!("{} and more", quoted.join(", ")),
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}
