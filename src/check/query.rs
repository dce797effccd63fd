//! Queries, `seek`, `play`, `take`, `trail`, `spent` and `changed`, and where each may stand.

use super::calls::arguments;
use super::checker::{Checker, Context};
use super::clauses::Clauses;
use super::order::Part;
use super::types::{Ty, Typed};
use super::unknown::Role;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Ask, Expr, ExprKind, Fold, MoveId, Place, Play, Query, Seek, Stmt, StmtKind};
use crate::syntax::ast::{self, BinaryOp, QueryKind};

const QUERY_CLAUSES: &[&str] = &["until", "where", "within", "from", "using", "distinct"];

/// A query or a `seek`, with what it asks of its moves.
pub(super) struct Searcher {
    name: &'static str,
    head: Span,
    moves: Vec<MoveId>,
    allows_deadlines: bool,
    allows_waits: bool,
    distinct: Option<Expr>,
}

impl<'a> Checker<'a> {
    #[inline(never)]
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
            QueryKind::MinPeak => ("min peak", Ask::MinPeak, Ty::Int),
            QueryKind::MinPeakPerCell => {
                self.need_here(head, "`min peak per cell`");
                ("min peak per cell", Ask::MinPeakPerCell, Ty::Costs)
            }
            QueryKind::Reachable { value, on_best_paths } => {
                let value = self.observed(value, "`reachable`");
                let ty = self.collection(Fold::Set, value.ty.clone(), value.span);
                let ask = if *on_best_paths { Ask::ReachableOnBestPaths } else { Ask::Reachable };
                ("reachable", ask(value.lower()), ty)
            }
        };
        let own: &[&str] = match ask {
            Ask::CountPaths | Ask::CountBestPaths => &["mod"],
            Ask::MinCost => &["estimate"],
            _ => &[],
        };
        let Clauses { until, ending, within, from, board, moves, modulus, distinct, estimate, ties: _ } =
            self.clauses(&query.clauses, name, head, &[QUERY_CLAUSES, own].concat());
        self.need(Part::Search, head);
        self.searchers.push(Searcher {
            name: if matches!(ask, Ask::ReachableOnBestPaths(_)) { "reachable … on best paths" } else { name },
            head,
            moves: moves.clone(),
            allows_deadlines: !matches!(ask, Ask::MaxCost | Ask::CountPaths | Ask::MinPeak | Ask::MinPeakPerCell),
            allows_waits: matches!(ask, Ask::AnyPath | Ask::MinCost | Ask::MinCostPerCell | Ask::Reachable(_)),
            distinct: distinct.clone(),
        });
        let query = Query { ask, until, ending, within, from, board, moves, modulus, distinct, estimate };
        Typed::new(ExprKind::Query(Box::new(query)), ty, span)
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
        let (head, moves) = (Span::new(seek.span.start, seek.goal.span.end), clauses.moves.clone());
        self.searchers.push(Searcher {
            name: "seek",
            head,
            moves,
            allows_deadlines: true,
            allows_waits: false,
            distinct: None,
        });
        let checked = Seek { goal, moves: clauses.moves, within: clauses.within, ties: clauses.ties };
        Typed::new(ExprKind::Seek(Box::new(checked)), Ty::Bool, seek.span).lower()
    }

    pub(super) fn take(&mut self, call: &'a ast::Call) -> Expr {
        let ast::Call { name, args, span } = call;
        let Some(&entry) = self.names.moves.get(&*name.text) else {
            self.unknown_name(name, Role::Move);
            self.skim(args);
            return Typed::unknown(*span).lower();
        };
        self.use_entry(entry, name.span);
        let (id, declared) = (self.names.entries[entry].id, self.names.entries[entry].name.span);
        self.need(Part::Move(id), *span);
        let types = self.parameters[id].clone();
        if args.len() != types.len() {
            let message = format!("the move `{}` takes {}, not {}", name.text, arguments(types.len()), args.len());
            self.report(
                Diagnostic::spec("argument-count", message).at(*span, "taken here").at(declared, "declared here"),
            );
            self.skim(args);
            return Typed::unknown(*span).lower();
        }
        let user = format!("the move `{}`", name.text);
        let mut argument = |(arg, ty): (&'a ast::Expr, &Ty)| {
            let value = self.expr(arg);
            let value = self.tiles_for_ints(value, ty);
            self.conform(value, ty, &user)
        };
        Typed::new(ExprKind::Take(id, args.iter().zip(&types).map(&mut argument).collect()), Ty::Bool, *span).lower()
    }

    pub(super) fn changed(&mut self, span: Span) -> Typed {
        let is_in_function = self.calls.iter().any(|call| !call.is_procedure);
        if is_in_function || !matches!(self.context, Context::Move | Context::Uncalled) {
            let (place, help) = match is_in_function {
                true => ("a function", "pass it in as an argument, from a move"),
                false => {
                    (self.context.noun(), "it is for moves and `after`; `settle { … }` repeats until nothing changes")
                }
            };
            let diagnostic = Diagnostic::spec("misplaced-changed", format!("{place} cannot use `changed`"));
            self.report_with_call(diagnostic.at(span, "not allowed here").with_help(help));
        }
        Typed::new(ExprKind::Changed, Ty::Bool, span)
    }

    pub(super) fn play(&mut self, clauses: &'a [ast::Clause], span: Span) -> Play {
        let clauses = self.clauses(clauses, "play", span, &["using", "until", "within"]);
        Play { moves: clauses.moves, until: clauses.until, within: clauses.within }
    }

    #[inline(never)]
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
                    "a deadline is a whole `require spent < E` or `require spent + 1 <= E`, and an opening time is \
                     `wait until E`; any other clock belongs in `state`",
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

    /// Reports each query and `seek` that uses a move which it cannot, and warns of a move that `distinct` rules out.
    pub(super) fn check_searchers(&mut self) {
        for Searcher { name, head, moves, allows_deadlines, allows_waits, distinct } in
            std::mem::take(&mut self.searchers)
        {
            let first = |wanted: Part| {
                let parts = moves.iter().copied().map(Part::Move).chain([Part::After]);
                parts
                    .filter_map(|part| self.graph.get(&part))
                    .flatten()
                    .find(|need| need.part == wanted)
                    .map(|need| need.span)
            };
            let (deadline, wait) =
                (first(Part::Deadline).filter(|_| !allows_deadlines), first(Part::Wait).filter(|_| !allows_waits));
            let help = "keep the time in a state variable, or leave the move out with `using`";
            if let Some(deadline) = deadline {
                self.report(
                    Diagnostic::spec("deadline-in-query", format!("`{name}` cannot use a move with a deadline"))
                        .at(head, "here an earlier arrival is not always the better one")
                        .at(deadline, "the deadline")
                        .with_help(help),
                );
            }
            if let Some(wait) = wait {
                self.report(
                    Diagnostic::spec("wait-in-query", format!("`{name}` cannot use a move that waits"))
                        .at(head, "here more matters than the earliest arrival")
                        .at(wait, "the wait")
                        .with_help(help),
                );
            }
            if let Some(distinct) = distinct {
                moves.into_iter().for_each(|id| self.warn_if_never_distinct(&distinct, id));
            }
        }
    }

    fn warn_if_never_distinct(&mut self, distinct: &Expr, id: MoveId) {
        let (declared, mut may_change) = (&self.model.moves[id], false);
        let mut visit = |stmt: &Stmt| {
            let goes = matches!(stmt.kind, StmtKind::Go(_)).then_some(self.model.here.map(Place::Var));
            may_change |= match stmt.target().or(goes) {
                Some(Some(Place::Var(var))) => distinct.any(&|part| part.kind == ExprKind::Var(var)),
                Some(None) => distinct.any(&Expr::reads_board),
                Some(Some(Place::Local(_))) | None => false,
            }
        };
        declared.body.iter().chain(&self.model.after).for_each(|stmt| stmt.for_each_stmt(&mut visit));
        if !may_change {
            let diagnostic =
                Diagnostic::spec("never-distinct", format!("`distinct` always forbids the move `{}`", declared.name))
                    .at(declared.span, "this move never changes that value")
                    .at(distinct.span, "this must be new after every move")
                    .with_help(
                        "add what the move changes, as in `distinct (here, facing)`, or leave it out with `using`",
                    );
            self.report(diagnostic.warning());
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
