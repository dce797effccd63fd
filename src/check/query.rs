//! Queries, `seek`, `play`, `trail` and `spent`, and where each may stand.

use super::checker::{Checker, Context};
use super::clauses::Clauses;
use super::order::Part;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Ask, Expr, ExprKind, Fold, Play, Query, Seek};
use crate::syntax::ast::{self, BinaryOp, QueryKind};

const QUERY_CLAUSES: &[&str] = &["until", "where", "within", "from", "using", "mod"];

impl<'a> Checker<'a> {
    pub(super) fn query(&mut self, query: &'a ast::Query, span: Span) -> Typed {
        let head = query.head;
        if !matches!(self.context, Context::Expect | Context::Let | Context::Script | Context::Uncalled) {
            self.refuse_query(head);
            return Typed::unknown(span);
        }
        let (name, ask, ty) = match &query.kind {
            QueryKind::AnyPath => ("any path", Ask::AnyPath, Ty::Bool),
            QueryKind::MinCost => ("min cost", Ask::MinCost, Ty::Int),
            QueryKind::MaxCost => ("max cost", Ask::MaxCost, Ty::Int),
            QueryKind::CountPaths => ("count paths", Ask::CountPaths, Ty::Int),
            QueryKind::CountBestPaths => ("count best paths", Ask::CountBestPaths, Ty::Int),
            QueryKind::MinCostPerCell => {
                self.need_here(head, "`min cost per cell`");
                ("min cost per cell", Ask::MinCostPerCell, Ty::Costs)
            }
            QueryKind::Reachable { value, on_best_paths } => {
                let value = self.observed(value, "`reachable`");
                let ty = self.collection(Fold::Set, value.ty.clone(), value.span);
                let ask = if *on_best_paths { Ask::ReachableOnBestPaths } else { Ask::Reachable };
                ("reachable", ask(value.lower()), ty)
            }
        };
        let counts = matches!(ask, Ask::CountPaths | Ask::CountBestPaths);
        let allowed = &QUERY_CLAUSES[..QUERY_CLAUSES.len() - usize::from(!counts)];
        let clauses = self.clauses(&query.clauses, name, head, allowed);
        self.need(Part::Search, head);
        if matches!(ask, Ask::MaxCost | Ask::CountPaths) {
            self.timeless.push((name, head, clauses.moves.clone()));
        }
        let Clauses { until, ending, within, from, moves, modulus, .. } = clauses;
        Typed::new(ExprKind::Query(Box::new(Query { ask, until, ending, within, from, moves, modulus })), ty, span)
    }

    fn refuse_query(&mut self, head: Span) {
        let help = match self.context {
            Context::Input => "in `input`, only `expect` can hold a query",
            Context::Start(_) => "the first state cannot depend on a search from it; give a later query `from x = …`",
            _ => "compute it once in a `let`; `min cost per cell` gives a table for every cell",
        };
        let diagnostic = Diagnostic::spec("misplaced-query", format!("{} cannot hold a query", self.context.noun()));
        self.report_with_call(diagnostic.at(head, "this would start a search").with_help(help));
    }

    pub(super) fn seek(&mut self, seek: &'a ast::Seek) -> Expr {
        let goal = self.per_state(&seek.goal, "`seek`");
        let clauses = self.clauses(&seek.clauses, "seek", seek.span, &["using", "within", "ties by"]);
        let checked = Seek { goal, moves: clauses.moves, within: clauses.within, ties: clauses.ties };
        Typed::new(ExprKind::Seek(Box::new(checked)), Ty::Bool, seek.span).lower()
    }

    pub(super) fn play(&mut self, clauses: &'a [ast::Clause], span: Span) -> Play {
        let clauses = self.clauses(clauses, "play", span, &["using", "until", "within"]);
        Play { moves: clauses.moves, until: clauses.until, within: clauses.within }
    }

    pub(super) fn trail(&mut self, value: &'a ast::Expr, span: Span) -> Typed {
        if !matches!(self.context, Context::Script | Context::Uncalled) {
            self.report_with_call(
                Diagnostic::spec("misplaced-trail", format!("{} cannot use `trail`", self.context.noun()))
                    .at(span, "this follows a script's last `seek` or `play`")
                    .with_help("name it with `let` in `answer { … }`, after the `seek` or `play`"),
            );
            return Typed::unknown(span);
        }
        let value = self.within(Context::PerState("`trail`"), |checker| checker.expr(value));
        let ty = self.collection(Fold::List, value.ty.clone(), span);
        Typed::new(ExprKind::Trail(value.boxed()), ty, span)
    }

    pub(super) fn spent(&mut self, span: Span) -> Typed {
        if self.deadline != Some(span) && !matches!(self.context, Context::Script | Context::Uncalled) {
            let (message, help) = match self.context {
                Context::Move => (
                    "a move can use `spent` only in a deadline".to_owned(),
                    "a deadline is a whole `require spent < E` or `require spent + 1 <= E`; any other clock belongs in `state`",
                ),
                Context::PerState(place) => (
                    format!("{place} cannot use `spent`"),
                    "bound the cost with `within N`, or keep a clock in `state`",
                ),
                other => (format!("{} cannot use `spent`", other.noun()), "`spent` is for scripts and deadlines"),
            };
            self.report_with_call(
                Diagnostic::spec("misplaced-spent", message).at(span, "not allowed here").with_help(help),
            );
        }
        Typed::new(ExprKind::Spent, Ty::Int, span)
    }

    /// The `spent` that makes the condition of a `require` a deadline, if it is one.
    pub(super) fn deadline_in(&self, condition: &ast::Expr) -> Option<Span> {
        let ast::ExprKind::Binary { op: BinaryOp::Less | BinaryOp::LessOrEqual, left, .. } = &condition.kind else {
            return None;
        };
        let mut first = left;
        while let ast::ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, left, .. } = &first.kind {
            first = left;
        }
        matches!(&first.kind, ast::ExprKind::Name(name) if self.is_builtin(name, "spent")).then_some(first.span)
    }

    /// Reports each `max cost` and `count paths` that uses a move with a deadline.
    pub(super) fn refuse_deadlines(&mut self) {
        for (name, head, moves) in std::mem::take(&mut self.timeless) {
            let parts = moves.into_iter().map(Part::Move).chain([Part::After]);
            let mut needs = parts.filter_map(|part| self.graph.get(&part)).flatten();
            if let Some(deadline) = needs.find(|need| need.part == Part::Deadline) {
                self.report(
                    Diagnostic::spec("deadline-in-query", format!("`{name}` cannot use a move with a deadline"))
                        .at(head, "here an earlier arrival is not always the better one")
                        .at(deadline.span, "the deadline")
                        .with_help("keep the time in a state variable, or leave the move out with `using`"),
                );
            }
        }
    }

    pub(super) fn need_here(&mut self, span: Span, user: &str) {
        self.need_board(span);
        let unknown = self.names.doubtful.contains("here") || self.names.unknown.contains_key("here");
        if self.model.here.is_none() && !unknown {
            self.names.doubtful.insert("here");
            let diagnostic = Diagnostic::spec("no-here", format!("{user} needs a state variable named `here`"));
            self.report(self.advise_here(diagnostic.at(span, "this works on `here`")));
        }
    }
}
