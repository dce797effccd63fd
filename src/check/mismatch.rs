//! Type errors: each side labelled, with where its type came from and what to write instead.

use super::checker::Checker;
use super::holes::Guess;
use super::index::Kind;
use super::names::EntryId;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Expr, ExprKind, Unary};
use crate::syntax::ast;
use crate::value::Value;

/// What to write instead, perhaps as an edit.
pub(super) struct Advice {
    help: String,
    fix: Option<(Span, String)>,
}

impl Advice {
    pub(super) fn say(help: impl Into<String>) -> Option<Advice> {
        Some(Advice { help: help.into(), fix: None })
    }

    pub(super) fn edit(help: impl Into<String>, span: Span, replacement: impl Into<String>) -> Option<Advice> {
        Some(Advice { help: help.into(), fix: Some((span, replacement.into())) })
    }
}

impl<'a> Checker<'a> {
    /// Checks an expression that `user`, such as "`go`", needs to have one type.
    pub(super) fn expect(&mut self, expr: &'a ast::Expr, wanted: &Ty, user: &str) -> Expr {
        let value = self.expr(expr);
        self.conform(value, wanted, user)
    }

    pub(super) fn conform(&mut self, value: Typed, wanted: &Ty, user: &str) -> Expr {
        if value.ty != *wanted && !self.holes.unify(&value.ty, wanted, value.span) {
            self.refuse(&value, user, &self.describe(wanted), self.conversion(&value, wanted));
        }
        value.lower()
    }

    /// Reports that `user` needs something other than `value`.
    pub(super) fn refuse(&mut self, value: &Typed, user: &str, needed: &str, advice: Option<Advice>) -> Typed {
        self.mismatch(format!("{user} needs {needed}, not {}", self.describe(&value.ty)), &[value], advice)
    }

    /// The type of the items of a list or a set.
    pub(super) fn items_of(&mut self, value: &Typed, user: &str) -> Ty {
        if let Some(item) = value.ty.item() {
            return item.clone();
        }
        if let Ty::Hole(_) = value.ty {
            let item = self.holes.at(self.instance(), value.span);
            self.holes.guess(Guess::Operand, &value.ty, &item.list(), value.span);
            return Ty::Unknown;
        }
        let text = self.quote(value.span, "x");
        let advice = match value.ty {
            Ty::Int => Advice::say(format!("a range is a list, as in `1..={text}`")),
            Ty::Tile => Advice::say(format!("the cells that hold it are `cells({text})`")),
            Ty::Costs => Advice::say(format!("list its entries: `[{text}[c] for c in cells()]`")),
            Ty::Table(_) => Advice::say(format!("list its values: `[{text}[c] for c in cells({text})]`")),
            Ty::Text
                if let ExprKind::Const(Value::Text(own)) = &value.kind
                    && (1..=8).contains(&own.len())
                    && own.chars().all(char::is_alphanumeric) =>
            {
                let tiles: Vec<String> = own.chars().map(|char| format!("'{char}'")).collect();
                Advice::say(format!("a text has no parts; its characters as a list are `[{}]`", tiles.join(", ")))
            }
            Ty::Text => Advice::say("a text has no parts; a word that is read, like `['a', 'b']`, is a list of tiles"),
            Ty::Record(..) => Advice::say("a list has square brackets, as in `[a, b]`"),
            _ => Advice::say(format!("a list of one is `[{text}]`")),
        };
        self.refuse(value, user, "a list or a set", advice).ty
    }

    /// Reports a value that has no order, where `user` would need one.
    pub(super) fn need_comparable(&mut self, ty: &Ty, span: Span, user: &str) {
        if ty.has(&|part| *part == Ty::Text) {
            let help = "a text has no order; use an enum, a tile such as `'a'`, or its `index` in a list of texts";
            self.not_comparable(ty, span, format!("{user} cannot take a text"), help);
        }
        self.need_equatable(ty, span, user);
    }

    /// Reports a value that cannot even be told from another.
    pub(super) fn need_equatable(&mut self, ty: &Ty, span: Span, user: &str) {
        if ty.has(&|part| *part == Ty::Costs) {
            let help = "it can only be indexed and printed; `table(t[c] for c in cells())` is a copy that can do more";
            self.not_comparable(ty, span, format!("{user} cannot take the result of a `per cell` query"), help);
        }
    }

    fn not_comparable(&mut self, ty: &Ty, span: Span, message: String, help: &str) {
        let diagnostic = Diagnostic::spec("not-comparable", message);
        self.report_with_call(diagnostic.at(span, format!("this is {}", self.describe(ty))).with_help(help));
    }

    /// Reports a type error that involves `values`; the first is the one to blame.
    pub(super) fn mismatch(&mut self, message: String, values: &[&Typed], advice: Option<Advice>) -> Typed {
        let result = Typed::unknown(values[0].span);
        let mut origins: Vec<_> = values.iter().filter_map(|value| value.origin).collect();
        origins.dedup();
        let complaint = |value: &Typed| match values.iter().find(|other| other.ty != value.ty) {
            Some(other) => value.origin.zip(Some(self.describe(&other.ty))),
            None => value.origin.zip(Some(message.clone())),
        };
        let complaints: Vec<_> = values.iter().filter_map(|value| complaint(value)).collect();
        let repeated = complaints.iter().any(|complaint| self.blamed.contains(complaint));
        let follows = self.calls.first().is_some_and(|call| call.failed);
        if repeated || follows || values.iter().any(|value| value.ty.has_unknown()) {
            return result;
        }
        self.blamed.extend(complaints);
        self.calls.iter_mut().for_each(|call| call.failed = true);

        let mut diagnostic = Diagnostic::spec("type-mismatch", message);
        for value in values {
            diagnostic = diagnostic.at(value.span, self.describe(&value.ty));
        }
        for &origin in &origins {
            diagnostic = self.explain(diagnostic, origin);
        }
        if let Some(Advice { help, fix }) = advice {
            diagnostic = diagnostic.with_help(help);
            if let Some((span, replacement)) = fix {
                diagnostic = diagnostic.with_fix(span, replacement);
            }
        }
        let in_call = |span: Span| self.calls.first().is_some_and(|call| call.span.to(span) == call.span);
        if diagnostic.labels().iter().any(|label| in_call(label.span)) {
            self.report(diagnostic);
        } else {
            self.report_with_call(diagnostic);
        }
        result
    }

    /// Labels the place that gave a name its type.
    fn explain(&self, diagnostic: Diagnostic, origin: EntryId) -> Diagnostic {
        let entry = &self.names.entries[origin];
        let (name, ty) = (&entry.name.text, self.describe(&entry.ty));
        let (span, text) = match (self.holes.reason(entry.source), entry.kind) {
            (Some(reason), _) => (reason, format!("this use makes `{name}` {ty}")),
            (_, Kind::Symbol) => (entry.name.span, format!("`{name}` is a symbol, so it stands for its tile")),
            (_, Kind::Variant) => return diagnostic,
            (_, Kind::Field) if !self.names.reads.contains_key(&entry.source) => return diagnostic,
            (_, Kind::Read | Kind::Field) => (entry.source, format!("`{name}` is read as {ty}")),
            (_, Kind::Function) => (entry.source, format!("`{name}` gives its result here")),
            _ => (entry.source, format!("this makes `{name}` {ty}")),
        };
        if diagnostic.labels().iter().any(|label| label.span == span) { diagnostic } else { diagnostic.at(span, text) }
    }

    /// How to get a `wanted` from a value that is often mistaken for one.
    pub(super) fn conversion(&self, value: &Typed, wanted: &Ty) -> Option<Advice> {
        let text = self.quote(value.span, "…");
        let edit = |help: &str, replacement: String| match text {
            "…" => Advice::say(format!("{help} `{replacement}`")),
            _ => Advice::edit(format!("{help} `{replacement}`"), value.span, replacement),
        };
        let operand = self.operand(value.span);
        match (&value.kind, &value.ty, wanted) {
            (ExprKind::Const(Value::Text(inner)), _, Ty::Tile) if inner.chars().count() == 1 => {
                let inner = text.trim_matches('"');
                edit("a tile has single quotes:", if inner == "'" { r"'\''".into() } else { format!("'{inner}'") })
            }
            (ExprKind::Const(Value::Int(0..=9)), _, Ty::Tile) if !self.numbers => {
                edit("on a grid of characters, a digit's tile is", format!("'{text}'"))
            }
            (ExprKind::Const(Value::Tile(_)), _, Ty::Text)
                if text.starts_with('\'') && !text.contains(['"', '\\', '{', '}']) =>
            {
                edit("a text has double quotes:", text.replace('\'', "\""))
            }
            (_, Ty::Costs, Ty::Tile) => Advice::say("it has the board's cells, which are `cells()`"),
            (ExprKind::Const(_), Ty::Int, _) => None,
            (ExprKind::Unary(Unary::TileAt, cell), _, Ty::Int) => {
                edit("the number of its tile is", format!("{}.value", self.operand(cell.span)))
            }
            (_, Ty::Cell | Ty::Tile, Ty::Int) => edit("the number of its tile is", format!("{operand}.value")),
            (_, Ty::Cell, Ty::Tile) => edit("the tile on it is", format!("grid[{text}]")),
            (_, Ty::Tile, Ty::Cell) => edit("the one cell that holds it is", format!("find({text})")),
            (_, Ty::Tile, Ty::Dir) => edit("the direction of an arrow tile is", format!("{operand}.dir")),
            (_, Ty::Dir, &Ty::AXIS) => edit("the axis of a direction is", format!("{operand}.axis")),
            (_, Ty::Dir, Ty::Cell) => Advice::say(format!("a cell plus a direction is a cell: `here + {text}`")),
            (_, Ty::Cell, Ty::Dir) => Advice::say(format!("a cell minus a cell is a direction: `{operand} - here`")),
            (_, Ty::Int, Ty::Bool) => Advice::say(format!("compare it, as in `{text} > 0`")),
            (_, Ty::Tile, Ty::Bool) => Advice::say(format!("test a cell for it, as in `here is {text}`")),
            (_, Ty::Bool, Ty::Int) => Advice::say(format!("choose the numbers: `if {text} {{ 1 }} else {{ 0 }}`")),
            (_, Ty::Costs, Ty::Int) => Advice::say(format!("look up a cell: `{operand}[c]`")),
            (_, Ty::Table(entry), _) if **entry == *wanted => Advice::say(format!("look up a cell: `{operand}[c]`")),
            (ExprKind::Record(_), Ty::Record(_, fields), Ty::Cell | Ty::Dir) if fields[..] == [Ty::Int, Ty::Int] => {
                let name = if *wanted == Ty::Cell { "cell" } else { "dir" };
                edit("a row and a column are written", format!("{name}{text}"))
            }
            (ExprKind::Record(fields), _, Ty::Bool) if fields.len() == 1 => {
                Advice::say("compare with `==`; one `=` makes a record")
            }
            (_, Ty::Set(a), Ty::List(b)) if a == b => edit("its items as a list are", format!("sort({text})")),
            (_, Ty::List(a), Ty::Set(b)) if a == b => edit("its items as a set are", format!("set({text})")),
            (_, Ty::List(_) | Ty::Set(_), Ty::Int) => {
                Advice::say(format!("the number of its items is `count({text})`"))
            }
            (_, Ty::List(_) | Ty::Set(_), Ty::Bool) => Advice::say(format!("`count({text}) > 0` tests for an item")),
            (_, Ty::List(item) | Ty::Set(item), _) if **item == *wanted => {
                Advice::say(format!("choose one of its items, with `x in {text}` or `{operand}[0]`"))
            }
            _ => None,
        }
    }

    /// The text at `span`, ready for a `.` or `[` to follow.
    fn operand(&self, span: Span) -> String {
        let text = self.quote(span, "…");
        let mut depth = 0;
        let is_loose = text.chars().any(|char| {
            depth += i32::from("([{".contains(char)) - i32::from(")]}".contains(char));
            depth == 0 && " +-*/%".contains(char)
        });
        if is_loose { format!("({text})") } else { text.to_owned() }
    }

    /// How to make one of two values match the other, trying the second first.
    pub(super) fn reconciliation(&self, a: &Typed, b: &Typed) -> Option<Advice> {
        self.conversion(b, &a.ty).or_else(|| self.conversion(a, &b.ty))
    }
}
