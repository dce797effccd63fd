//! The intermediate representation (IR): moves, goals, functions, generators and scripts in one typed tree.
//!
//! `lower` makes it from the model and `simplify` brings it to one form, so that what follows sees what a spec means
//! and not how it was worded. Every node has the same fields, whatever its kind, so a walk cannot miss a new kind's
//! operands. There is one kind of generator, `For`, which joins lists; `sum`, `count` and the like are ordinary
//! operations on it, and the code generator fuses the two so that no list is built.

mod conditions;
mod control;
mod gather;
mod hoist;
mod lower;
mod op;
mod print;
mod routine;
mod schedule;
mod scope;
mod simplify;
mod usage;

use std::cell::Cell;
use std::rc::Rc;

pub(super) use conditions::{conjuncts, not};
pub(super) use gather::Column;
pub(super) use hoist::{hoist_invariants, memoise, memoise_value};
pub(super) use lower::Lowering;
pub(super) use op::{Op, Pattern, PatternPart};
pub(super) use print::Printer;
pub(super) use routine::Routine;
pub(super) use scope::outer_locals;
pub(super) use simplify::{rewrite, simplify, simplify_block};
pub(super) use usage::Usage;

use crate::diagnostic::Span;
use crate::model::{Binary, GlobalId, LocalId, Measure, MoveId, Type, Unary, VarId};
use crate::value::Value;

/// What can be read or assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Place {
    Global(GlobalId),
    Var(VarId),
    Local(LocalId),
    Spent,
    /// The tiles. Operations read them without an operand.
    Board,
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub(super) kind: Kind,
    pub(super) args: Vec<Expr>,
    pub(super) ty: Type,
    pub(super) span: Span,
}

/// Each comment lists the node's `args`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Const(Value),
    Read(Place),
    /// The operands, which are all evaluated.
    Apply(Op),
    /// A condition and two values.
    If,
    And,
    Or,
    /// The local's value, and the body.
    Let(LocalId),
    /// A list or a set, and a list. Its value is the second list for each item of the first, joined.
    For(LocalId),
    /// A list. Whether it has an item; nothing after the first is evaluated.
    Exists,
    /// A number that no earlier evaluation of any `Generation` gave.
    Generation,
    /// A generation, and a value that is computed only once for each generation.
    Memo,
    /// The value of each of the call's places.
    Search(Rc<SearchCall>),
    /// The local of an `Action::Mark`. Whether the board differs from what it was there.
    Changed,
    /// The value of each place that the routine captures.
    Call(Rc<Routine>),
    /// A generation, for which the routine's values are remembered; its arguments; and what it captures.
    Recursive(Rc<Routine>),
    /// The arguments for the `Recursive` round it that has this id.
    Recurse(usize),
}

/// Names an `Action::Block`.
pub(super) type Label = usize;

/// A query, `seek` or `trail`, which compiled code hands back to the evaluator, and so to the planner.
#[derive(Debug, PartialEq)]
pub(super) struct SearchCall {
    /// An index into `Lowering::searches`.
    pub(super) id: usize,
    /// The variables, and the locals from outside the search that it reads.
    pub(super) places: Vec<Place>,
    /// Whether it gathers the values of a variable, in which every cell is on the grid.
    pub(super) gives_variables: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Stmt {
    pub(super) action: Action,
    pub(super) args: Vec<Expr>,
    pub(super) blocks: Vec<Vec<Stmt>>,
    pub(super) span: Span,
}

/// Each comment lists the statement's `args`, and then its `blocks`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    /// The value.
    Assign(Place),
    /// The way to a part from the outside in, by indices, fields and cells; and the part's value.
    AssignItem(Place),
    /// The cell and the tile.
    Write,
    /// The condition. Unless it holds, the move is illegal or the script stops.
    Require,
    /// The condition. Unless it holds, the kernel faults.
    Check,
    Cost,
    /// The move's whole cost, given in the local what it would have been, which must not be negative.
    Recost(LocalId),
    /// The condition; two blocks.
    If,
    /// The condition; a block that runs before each test of it, and the body.
    While,
    /// The items; the body.
    For(LocalId),
    /// A `For` whose body only gathers writes to the board, which the next statements make. If each is an `=` on the
    /// item itself, `own_cell` has the lists that gather them.
    Each {
        item: LocalId,
        own_cell: Vec<(LocalId, Column)>,
    },
    /// The body, which runs until it leaves. It faults if it comes back to a state.
    Loop,
    /// The body. A `Leave` in it goes on after it.
    Block(Label),
    Leave(Label),
    /// The body, in which the local stands for the board as it was before.
    Mark(LocalId),
    /// The local of a `Mark`. It puts that board back.
    Undo,
    /// One text.
    Print,
    /// A `Kind::Search`. It assigns the variables, the board and `spent`, and to the local whether it succeeded.
    Seek(LocalId),
    /// The `until` condition and the `within` bound; one block for each of these moves.
    Play(Vec<Signature>),
    /// The move, with its parameters assigned and tested. It assigns to the local whether the move was made.
    Take(Signature, LocalId),
    /// The items. The rest of the move runs once for each distinct one. It stands only in a move's outermost block.
    Choose(LocalId),
    /// The most turns; the step. After each turn of the step the rest of the move runs, with the local counting turns.
    Repeat(LocalId),
    /// The keys. Only the first so many arrivals in a search with the same keys go on.
    Claim(u8),
    /// Goes on unless the state so far has been reached at no more cost than the state being expanded.
    Unreached,
}

/// What names a step: the move, and the locals that hold its arguments when it ends.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Signature {
    pub(super) id: MoveId,
    pub(super) parameters: Vec<LocalId>,
}

#[derive(Clone, Debug)]
pub(super) struct Move {
    pub(super) signature: Signature,
    /// With `after` at its end.
    pub(super) body: Vec<Stmt>,
    /// The span of the name.
    pub(super) span: Span,
}

/// The graph that one query or `seek` asks about. Reductions map one of these to another.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) moves: Vec<Move>,
    pub(super) until: Option<Expr>,
    /// `where C`
    pub(super) ending: Option<Expr>,
    /// `estimate E`, in the problem that the informed searches get.
    pub(super) estimate: Option<Expr>,
    pub(super) here: Option<VarId>,
    /// The type of each variable.
    pub(super) variables: Vec<Type>,
    pub(super) locals: Locals,
}

/// Hands out locals beyond those of the model. Its copies share one count.
#[derive(Clone, Debug)]
pub(super) struct Locals(Rc<Cell<LocalId>>);

impl Locals {
    pub(super) fn fresh(&self) -> LocalId {
        self.0.replace(self.0.get() + 1)
    }
}

/// Equality ignores where a node was written.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.kind == other.kind && self.args == other.args
    }
}

impl PartialEq for Stmt {
    fn eq(&self, other: &Stmt) -> bool {
        self.action == other.action && self.args == other.args && self.blocks == other.blocks
    }
}

impl Expr {
    pub(super) fn new(kind: Kind, args: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Expr {
        Expr { kind, args: args.into(), ty, span }
    }

    pub(super) fn constant(value: Value, ty: Type, span: Span) -> Expr {
        Expr::new(Kind::Const(value), [], ty, span)
    }

    pub(super) fn int(int: i64, span: Span) -> Expr {
        Expr::constant(Value::Int(int), Type::Int, span)
    }

    pub(super) fn bool(truth: bool, span: Span) -> Expr {
        Expr::constant(Value::Bool(truth), Type::Bool, span)
    }

    pub(super) fn read(place: Place, ty: Type, span: Span) -> Expr {
        Expr::new(Kind::Read(place), [], ty, span)
    }

    /// A node with this as its first operand, and at its span.
    pub(super) fn with(self, kind: Kind, others: impl IntoIterator<Item = Expr>, ty: Type) -> Expr {
        let span = self.span;
        Expr::new(kind, [self].into_iter().chain(others).collect::<Vec<Expr>>(), ty, span)
    }

    pub(super) fn unary(self, op: Unary, ty: Type) -> Expr {
        self.with(Kind::Apply(Op::Unary(op)), [], ty)
    }

    pub(super) fn binary(self, op: Binary, other: Expr, ty: Type) -> Expr {
        self.with(Kind::Apply(Op::Binary(op)), [other], ty)
    }

    /// The list of this one item.
    pub(super) fn singleton(self) -> Expr {
        let ty = Type::List(self.ty.clone().into());
        self.with(Kind::Apply(Op::List), [], ty)
    }

    /// `list` where this holds, and else no items.
    pub(super) fn filter(self, list: Expr) -> Expr {
        let (ty, span) = (list.ty.clone(), list.span);
        self.with(Kind::If, [list, Expr::constant(Value::list([]), ty.clone(), span)], ty)
    }

    pub(super) fn value(&self) -> Option<&Value> {
        if let Kind::Const(value) = &self.kind { Some(value) } else { None }
    }

    pub(super) fn place(&self) -> Option<Place> {
        if let Kind::Read(place) = self.kind { Some(place) } else { None }
    }

    pub(super) fn op(&self) -> Option<&Op> {
        if let Kind::Apply(op) = &self.kind { Some(op) } else { None }
    }

    /// The operand, if this is `op` of one.
    pub(super) fn operand(&self, op: Unary) -> Option<&Expr> {
        (self.op() == Some(&Op::Unary(op))).then(|| &self.args[0])
    }

    /// The operands, if this is `op` of two.
    pub(super) fn operands(&self, op: Binary) -> Option<(&Expr, &Expr)> {
        (self.op() == Some(&Op::Binary(op))).then(|| (&self.args[0], &self.args[1]))
    }

    pub(super) fn is_range(&self) -> bool {
        matches!(self.op(), Some(Op::Binary(Binary::Range | Binary::RangeInclusive)))
    }

    /// Whether it is a set of cells that its corners describe.
    pub(super) fn is_box(&self) -> bool {
        matches!(
            self.op(),
            Some(
                Op::Binary(Binary::Box)
                    | Op::Unary(Unary::CellsInRow | Unary::CellsInCol | Unary::TableCells)
                    | Op::Measure(Measure::Cells)
            )
        )
    }

    /// Whether it is a list of subsets or of orderings.
    pub(super) fn is_arrangements(&self) -> bool {
        matches!(self.op(), Some(Op::Binary(Binary::Subsets) | Op::Unary(Unary::Orderings)))
    }

    /// Whether it is the constant list or set of no items.
    pub(super) fn is_empty(&self) -> bool {
        matches!(self.value(), Some(items @ (Value::List(_) | Value::Set(_))) if items.count() == 0)
    }

    /// The condition and the list of what `filter` makes.
    pub(super) fn as_filter(&self) -> Option<(&Expr, &Expr)> {
        (self.kind == Kind::If && self.args[2].is_empty()).then(|| (&self.args[0], &self.args[1]))
    }

    /// The first node, parents first, that passes `test`.
    pub(super) fn find(&self, test: &impl Fn(&Expr) -> bool) -> Option<&Expr> {
        if test(self) { Some(self) } else { self.args.iter().find_map(|arg| arg.find(test)) }
    }
}

impl Stmt {
    pub(super) fn new(action: Action, args: impl Into<Vec<Expr>>, span: Span) -> Stmt {
        Stmt { action, args: args.into(), blocks: Vec::new(), span }
    }

    pub(super) fn assign(place: Place, value: Expr) -> Stmt {
        let span = value.span;
        Stmt::new(Action::Assign(place), [value], span)
    }

    pub(super) fn require(condition: Expr) -> Stmt {
        let span = condition.span;
        Stmt::new(Action::Require, [condition], span)
    }

    pub(super) fn check(condition: Expr) -> Stmt {
        Stmt { action: Action::Check, ..Stmt::require(condition) }
    }

    pub(super) fn with_blocks(self, blocks: impl Into<Vec<Vec<Stmt>>>) -> Stmt {
        Stmt { blocks: blocks.into(), ..self }
    }

    /// The condition of a `require`.
    pub(super) fn required(&self) -> Option<&Expr> {
        (self.action == Action::Require).then(|| &self.args[0])
    }

    /// The value, if this assigns the whole of `place`.
    pub(super) fn assigned_to(&self, place: Place) -> Option<&Expr> {
        (self.action == Action::Assign(place)).then(|| &self.args[0])
    }

    /// The first statement, parents first, that passes `test`.
    pub(super) fn find(&self, test: &impl Fn(&Stmt) -> bool) -> Option<&Stmt> {
        if test(self) { Some(self) } else { self.blocks.iter().flatten().find_map(|stmt| stmt.find(test)) }
    }

    pub(super) fn find_expr(&self, test: &impl Fn(&Expr) -> bool) -> Option<&Expr> {
        let own = self.args.iter().find_map(|arg| arg.find(test));
        own.or_else(|| self.blocks.iter().flatten().find_map(|stmt| stmt.find_expr(test)))
    }

    /// Calls `visit` on the outermost expressions of this statement and of those in it.
    pub(super) fn for_each_arg(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.args.iter_mut().for_each(&mut *visit);
        self.blocks.iter_mut().flatten().for_each(|stmt| stmt.for_each_arg(visit));
    }
}

impl Problem {
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.until.iter().chain(&self.ending)
    }

    /// The outermost statements of all the moves.
    pub(super) fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.moves.iter().flat_map(|own| &own.body)
    }

    /// The first statement of any move that passes `test`.
    pub(super) fn find(&self, test: impl Fn(&Stmt) -> bool) -> Option<&Stmt> {
        self.statements().find_map(|stmt| stmt.find(&test))
    }

    pub(super) fn for_each_arg(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.moves.iter_mut().flat_map(|own| &mut own.body).for_each(|stmt| stmt.for_each_arg(visit));
        self.until.iter_mut().chain(&mut self.ending).chain(&mut self.estimate).for_each(visit);
    }

    /// Makes each move cost what its cost adds to the dearest so far, so that a path costs its peak.
    pub(super) fn cost_what_raises_peak(&mut self) {
        for own in &mut self.moves {
            let (cost, span) = (self.locals.fresh(), own.span);
            let [own_cost, peak] = [Place::Local(cost), Place::Spent].map(|place| Expr::read(place, Type::Int, span));
            let raised = own_cost.binary(Binary::Max, peak.clone(), Type::Int);
            own.body.push(Stmt::new(Action::Recost(cost), [raised.binary(Binary::Subtract, peak, Type::Int)], span));
        }
    }

    /// What the moves, the conditions and the estimate read and write.
    pub(super) fn usage(&self) -> Usage {
        let mut usage = Usage::of_block(self.statements());
        self.conditions().chain(&self.estimate).for_each(|expr| usage.add_expr(expr));
        usage
    }
}
