//! Where each statement may stand, and where `break`, `continue` and `return` lead.

use super::checker::{Checker, Context};
use super::types::Typed;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{LocalId, Place};
use crate::syntax::ast::{self, Condition, ExprKind, StmtKind};

/// What stands round a statement.
pub(super) enum Enclosing {
    /// A `for`, a `while` or a `settle`.
    Loop,
    /// With its local. Those declared outside it have lower numbers.
    Each(LocalId),
    Procedure,
    /// The block of a function, with the first value returned whose type is known.
    Function(Option<Typed>),
}

impl<'a> Checker<'a> {
    /// Runs `check` inside one more block, and gives that back too.
    pub(super) fn enclosed<T>(&mut self, by: Enclosing, check: impl FnOnce(&mut Self) -> T) -> (T, Enclosing) {
        self.enclosing.push(by);
        (check(self), self.enclosing.pop().expect("it was pushed above"))
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.enclosing.iter().any(|own| matches!(own, Enclosing::Function(_)))
    }

    /// The `each` at whose end a write takes effect: the outermost one that the place lies outside. `None` as a place
    /// is the board.
    pub(super) fn deferring_each(&self, place: Option<Place>) -> Option<LocalId> {
        let own = self.enclosing.iter().rev().take_while(|own| !matches!(own, Enclosing::Function(_)));
        let eaches = own.filter_map(|own| if let Enclosing::Each(local) = own { Some(*local) } else { None });
        eaches.filter(|each| !matches!(place, Some(Place::Local(local)) if local >= *each)).min()
    }

    /// Reports a statement that belongs in another kind of block than the current one.
    pub(super) fn allow_stmt(&mut self, stmt: &'a ast::Stmt) -> bool {
        use Context::{Input, Move, Script};
        use StmtKind::*;
        let (what, allowed): (_, &[Context]) = match &stmt.kind {
            Read(_) if self.is_in_judge => ("`read`", &[Script]),
            Expect { .. } if self.is_in_judge => ("`expect`", &[Script]),
            Print(_) | Grid(_) | Ignore(_) | Cases { .. } | Require(_)
                if self.is_in_judge && self.context == Script =>
            {
                return self.refuse_in_judge(stmt);
            }
            Read(_) => ("`read`", &[Input]),
            Grid(_) => ("`grid`", &[Input]),
            Ignore(_) => ("`ignore`", &[Input]),
            Expect { .. } => ("`expect`", &[Input]),
            Cases { .. } => ("`cases`", &[Input]),
            Require(_) => ("`require`", &[Move]),
            Go(_) => ("`go`", &[Move]),
            Cost(_) => ("`cost`", &[Move]),
            WaitUntil(_) => ("`wait until`", &[Move]),
            Assign { .. } => ("an assignment", &[Move, Script]),
            Let { .. } => ("`let`", &[Move, Script]),
            If { .. } => ("`if`", &[Move, Script]),
            While { .. } => ("`while`", &[Move, Script]),
            For { .. } => ("`for`", &[Move, Script]),
            Each { .. } => ("`each`", &[Move, Script]),
            Settle(_) => ("`settle`", &[Move, Script]),
            Break => ("`break`", &[Move, Script]),
            Continue => ("`continue`", &[Move, Script]),
            Return(_) => ("`return`", &[Move, Script]),
            Call(_) => ("a call", &[Move, Script]),
            Print(_) => ("`print`", &[Script]),
            StopIf(_) => ("`stop if`", &[Script, Input]),
            Seek(_) => ("`seek`", &[Script]),
            Play(_) => ("`play`", &[Script]),
            Take(_) => ("`take`", &[Script]),
            Suppose(_) => ("`suppose`", &[Script]),
            Error(_) => return true,
        };
        let help = match (&stmt.kind, self.context, allowed) {
            (Let { .. } | Assign { .. }, ..) => "put a `let` outside `input`; names are visible throughout",
            (For { .. } | While { .. } | Each { .. }, ..) => {
                "`read xs = N of int` reads a list, and `cases T { … }` several cases"
            }
            (Require(_) | If { .. }, Input, _) => "`expect C, \"why\"` states what an input must be like",
            (Expect { .. } | StopIf(_), Move, _) => "`require C` makes a move illegal unless C holds",
            (Require(_), Script, _) => "`stop if C` ends a script early",
            (Go(_), Script, _) => "a script makes moves with `take`, `seek` and `play`, or assigns `here`",
            (Call(_), ..) => "`input` reads values with `read` and `grid`",
            (Read(_) | Expect { .. }, Script, _) => "it belongs in `input { … }`, or for an output in `judge { … }`",
            (_, _, [Input]) => "it belongs in `input { … }`",
            (_, _, [Move]) => "it belongs in a `move` or in `after`",
            _ => "it belongs in `answer { … }`",
        };
        self.allow(what, stmt.span, allowed, help)
    }

    fn refuse_in_judge(&mut self, stmt: &ast::Stmt) -> bool {
        let (what, help) = match stmt.kind {
            StmtKind::Grid(_) => ("`grid`", "give the output's grid a name: `read drawn = grid rows by cols`"),
            StmtKind::Cases { .. } => ("`cases`", "the judge runs once for each case, and reads on where it stopped"),
            StmtKind::Ignore(_) => ("`ignore`", "no line of an output is skipped"),
            StmtKind::Print(_) => ("`print`", "`expect C, \"why\"` gives the reason for refusing an output"),
            _ => ("`require`", "`expect C, \"why\"` states what an output must be like"),
        };
        self.misplaced(format!("{what} cannot stand in `judge`"), stmt.span, help);
        false
    }

    /// Reports `what` unless it stands in one of these contexts, and in no function or `each` that cannot hold it.
    pub(super) fn allow(&mut self, what: &str, span: Span, allowed: &[Context], help: &str) -> bool {
        let is_general = allowed == [Context::Move, Context::Script];
        let is_in_place =
            allowed.contains(&self.context) || (self.context == Context::Uncalled && allowed != [Context::Input]);
        let (place, help) = match self.deferring_each(None) {
            _ if self.is_in_function() && is_general => return true,
            _ if self.is_in_function() => ("a function", "a `fn` with no `return E` is a procedure, which may hold it"),
            _ if !is_in_place && self.context == Context::Input => ("`input`", help),
            _ if !is_in_place => (self.context.noun(), help),
            Some(_) if !is_general && !["`require`", "`cost`"].contains(&what) => {
                ("`each`", "its items have no order; use `for`, or put this after the `each`")
            }
            _ => return true,
        };
        self.misplaced(format!("{what} cannot stand in {place}"), span, help);
        false
    }

    fn misplaced(&mut self, message: String, span: Span, help: &str) {
        let diagnostic = Diagnostic::spec("misplaced-statement", message);
        self.report_with_call(diagnostic.at(self.first_line(span), "not allowed here").with_help(help));
    }

    /// Reports a `break` or a `continue` that has no loop.
    pub(super) fn need_loop(&mut self, span: Span) {
        let word = self.source(span);
        let (message, help) = match self.enclosing.last() {
            Some(Enclosing::Loop) => return,
            Some(Enclosing::Each(_)) => (
                format!("`{word}` cannot leave an `each`"),
                "its items have no order; choose them with `each x in XS if C`",
            ),
            Some(Enclosing::Procedure | Enclosing::Function(_)) => (
                format!("`{word}` has no loop in this `fn`"),
                "it cannot reach the caller's loop; `return` leaves the `fn`",
            ),
            None => (format!("`{word}` has no loop"), "it belongs in a `for`, a `while` or a `settle`"),
        };
        self.misplaced(message, span, help);
    }

    /// The place among `enclosing` of the function or the procedure that a `return` leaves, if it can.
    pub(super) fn need_callee(&mut self, span: Span, has_value: bool) -> Option<usize> {
        let place = self.enclosing.iter().rposition(|own| !matches!(own, Enclosing::Loop));
        let (message, help) = match place.map(|place| &self.enclosing[place]) {
            Some(Enclosing::Function(_)) if !has_value => {
                ("this `return` gives no value", "another `return` of this function gives one, so all must")
            }
            Some(Enclosing::Function(_) | Enclosing::Procedure) => return place,
            Some(_) => ("`return` cannot leave an `each`", "its items have no order; use `for`"),
            None if self.context == Context::Move => {
                ("`return` cannot stand in a move", "`require C` makes a move illegal, and `if` leaves statements out")
            }
            None => ("`return` cannot stand in a script", "`print` gives the answer, and `stop if C` ends the script"),
        };
        self.misplaced(message.to_owned(), span, help);
        None
    }

    pub(super) fn first_line(&self, span: Span) -> Span {
        Span::new(span.start, span.start + self.source(span).lines().next().map_or(0, str::len))
    }
}

/// Whether no way through the block comes to its end.
pub(super) fn always_returns(block: &ast::Block) -> bool {
    block.stmts.iter().any(|stmt| match &stmt.kind {
        StmtKind::Return(_) => true,
        StmtKind::If { then, otherwise: Some(otherwise), .. } => always_returns(then) && always_returns(otherwise),
        StmtKind::While { condition: Condition::Expr(condition), body } => {
            condition.kind == ExprKind::Bool(true) && !breaks(body)
        }
        _ => false,
    })
}

/// Whether the body of a loop has a `break` of that loop.
fn breaks(body: &ast::Block) -> bool {
    body.stmts.iter().any(|stmt| match stmt.kind {
        StmtKind::Break => true,
        StmtKind::If { .. } | StmtKind::Suppose(_) => stmt.blocks().any(breaks),
        _ => false,
    })
}
