//! What a search for hard inputs makes as great as it can.

use crate::Spec;
use crate::diagnostic::Diagnostic;
use crate::generate::outcome::{Method, Outcome};
use crate::model::{Expr, ExprKind, Model, Node, Stmt, StmtKind, Type};
use crate::syntax::{self, ast::ItemKind};
use crate::value::Value;

/// How hard an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The greatest integer that the spec prints.
    Answer,
    /// The states that its searches meet.
    States,
    /// The same, of an input with no solution.
    StatesInVain,
}

impl Objective {
    pub(super) fn method(self) -> Method {
        if self == Objective::StatesInVain { Method::WithMoves } else { Method::Quickest }
    }

    /// `None` if the input does not count at all.
    pub(in crate::generate) fn score(self, model: &Model, outcome: &Outcome) -> Option<i64> {
        match self {
            Objective::Answer => {
                let fallbacks = fallbacks(model);
                outcome.integers().filter(|own| !fallbacks.contains(own)).max()
            }
            Objective::StatesInVain if outcome.has_solution => None,
            Objective::States | Objective::StatesInVain => i64::try_from(outcome.states).ok(),
        }
    }
}

/// The numbers that stand for no answer, however great they are: the N of each `else N`, and a large one that is printed
/// as it is written.
fn fallbacks(model: &Model) -> Vec<i64> {
    const LARGE: i64 = 100;
    let literal = |expr: &Expr| if let ExprKind::Const(Value::Int(number)) = expr.kind { Some(number) } else { None };
    let mut found = Vec::new();
    let mut visit = |node: Node| match node {
        Node::Expr(Expr { kind: ExprKind::Else(_, otherwise), .. }) => found.extend(literal(otherwise)),
        Node::Stmt(Stmt { kind: StmtKind::Print(items), .. }) => {
            found.extend(items.iter().filter_map(literal).filter(|own| *own >= LARGE))
        }
        _ => {}
    };
    model.answer.iter().for_each(|stmt| stmt.walk(&mut visit));
    found
}

/// The text of a spec that answers `expression` in place of its own answer. All else keeps its place in the text.
pub fn asking(text: &str, expression: &str) -> String {
    let items = syntax::parse(text).0.items;
    let answer = items.iter().find(|item| matches!(item.kind, ItemKind::Answer(_) | ItemKind::Script(_)));
    let span = answer.map(|item| item.span).unwrap_or_default();
    let line_ends = text[span.range()].matches(['\n', '\r']);
    // An item that is followed by `;` must stay an item.
    let stand_in =
        if text[span.end..].trim_start_matches([' ', '\t']).starts_with(';') { "let _answer = 0" } else { "" };
    let (before, after) = (&text[..span.start], text[span.end..].trim_end());
    format!(
        "{before}{stand_in}{}{after}\nanswer ({})\n",
        line_ends.collect::<String>(),
        expression.replace(['\n', '\r'], " ")
    )
}

/// Compiles what `asking` gives.
///
/// # Errors
/// The expression is wrong, or no int.
pub fn compile_asking(text: &str) -> Result<Spec, Vec<Diagnostic>> {
    let spec = Spec::compile(text)?;
    match spec.model().answer.first().map(|stmt| &stmt.kind) {
        Some(StmtKind::Print(printed)) if printed[0].ty != Type::Int => {
            let error =
                Diagnostic::spec("type-mismatch", "only an int can be maximized").at(printed[0].span, "not an int");
            Err(vec![error.with_help("count it, as in `count(…)`, or write `if C { 1 } else { 0 }`")])
        }
        _ => Ok(spec),
    }
}
