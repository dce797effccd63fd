//! Visiting every part of an expression or a statement.

use smallvec::{SmallVec, smallvec};

use super::{Clause, Expr, ExprKind, GridForm, ListCount, Move, Place, ReadForm, Start, Stmt, StmtKind, Type};

/// Nearly always few, and the analyses ask for them often.
type Operands<'a> = SmallVec<[&'a Expr; 4]>;

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

impl Clause {
    pub(crate) fn expr(&self) -> &Expr {
        let (Clause::For(_, expr) | Clause::If(expr)) = self;
        expr
    }
}

impl Start {
    pub(crate) fn expr(&self) -> &Expr {
        let (Start::One(expr) | Start::Any(expr)) = self;
        expr
    }
}

impl Expr {
    /// The direct operands, in the order written.
    pub(crate) fn children(&self) -> Operands<'_> {
        use ExprKind::*;
        match &self.kind {
            Const(_) | Global(_) | Local(_) | Var(_) | Spent | Changed | Board | Measure(_) => Operands::new(),
            Unary(_, a) | Field(a, _) | Trail(a) => smallvec![&**a],
            Binary(_, a, b) | And(a, b) | Or(a, b) | Else(a, b) => smallvec![&**a, &**b],
            If(a, b, c) => smallvec![&**a, &**b, &**c],
            Is(subject, pattern) => [&**subject].into_iter().chain(&pattern.computed).collect(),
            Scan(_, pattern) => pattern.computed.iter().collect(),
            Point(parts) | Ternary(_, parts) => parts.iter().collect(),
            List(items) | Set(items) | Text(items) | Record(items) | Recurse(_, items) | Take(_, items) => {
                items.iter().collect()
            }
            Fold(_, clauses, item) => clauses.iter().map(Clause::expr).chain([&**item]).collect(),
            Call(arguments, body) => arguments.iter().map(|(_, argument)| argument).chain([&**body]).collect(),
            Recursive(function, arguments) => arguments.iter().chain([&function.body]).collect(),
            Block(block) => {
                let mut operands = Operands::new();
                block.iter().for_each(|stmt| stmt.for_each_stmt(&mut |inner| operands.extend(inner.children().0)));
                operands
            }
            Query(query) => {
                let super::Query { ask, until, ending, within, from, board, moves: _, modulus, distinct, estimate } =
                    &**query;
                let clauses = [until, ending, within, modulus, distinct, estimate, board];
                let from = from.iter().map(|(_, start)| start.expr());
                ask.gathered().into_iter().chain(clauses.into_iter().flatten()).chain(from).collect()
            }
            Seek(seek) => [&seek.goal].into_iter().chain(&seek.within).chain(&seek.ties).collect(),
        }
    }

    /// Whether this node itself looks at the board's tiles.
    pub(crate) fn reads_board(&self) -> bool {
        use ExprKind::*;
        match &self.kind {
            Unary(op, _) => op.row().effects.reads_board,
            Binary(op, ..) => op.row().effects.reads_board,
            Ternary(op, _) => op.row().effects.reads_board,
            Is(subject, _) => subject.ty == Type::Cell,
            Board | Changed | Scan(..) | Query(_) | Seek(_) | Take(..) | Trail(_) => true,
            Const(_) | Global(_) | Local(_) | Var(_) | Spent | Measure(_) | And(..) | Or(..) | Else(..) | If(..) => {
                false
            }
            Point(_) | List(_) | Set(_) | Text(_) | Record(_) | Field(..) | Fold(..) | Call(..) | Block(_) => false,
            Recursive(..) | Recurse(..) => false,
        }
    }

    /// Whether this node itself depends on the board's size, other than by looking at tiles.
    pub(crate) fn reads_shape(&self) -> bool {
        match &self.kind {
            ExprKind::Unary(op, _) => op.row().effects.reads_shape,
            ExprKind::Binary(op, ..) => op.row().effects.reads_shape,
            kind => matches!(kind, ExprKind::Measure(_)),
        }
    }

    /// Calls `visit` on this expression and on everything in it, parents first.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }

    /// Whether this expression or anything in it passes `test`.
    pub(crate) fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }
}

impl Stmt {
    /// The statement's own expressions, and its blocks.
    pub(crate) fn children(&self) -> (Operands<'_>, [&[Stmt]; 2]) {
        use StmtKind::*;
        let none: &[Stmt] = &[];
        match &self.kind {
            Require(a) | Go(a) | Cost(a) | Assign(_, a) | StopIf(a) | Attempt(a) | ReplaceBoard(a) | WaitUntil(a) => {
                (smallvec![a], [none; 2])
            }
            Defer(deferred) => (deferred.path.iter().chain([&deferred.value]).collect(), [none; 2]),
            Settle(_, body) | Suppose(body) | Procedure(body) => (Operands::new(), [body, none]),
            Break | Continue => (Operands::new(), [none; 2]),
            Return(value) => (value.iter().collect(), [none; 2]),
            AssignItem(_, indices, item) => (indices.iter().chain([item]).collect(), [none; 2]),
            Write(cell, tile) => (smallvec![cell, tile], [none; 2]),
            If(condition, then, otherwise) => (smallvec![condition], [then, otherwise]),
            While(a, body) | For(_, a, body) | Each(_, a, body) => (smallvec![a], [body, none]),
            Expect(condition, _) => (smallvec![condition], [none; 2]),
            Read(items) => {
                (items.iter().filter_map(|item| item.value()).flat_map(|own| own.1.exprs()).collect(), [none; 2])
            }
            Print(items) => (items.iter().collect(), [none; 2]),
            Play(play) => (play.until.iter().chain(&play.within).collect(), [none; 2]),
        }
    }

    /// Calls `visit` on this statement and on those in its blocks, parents first.
    pub(crate) fn for_each_stmt<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        visit(self);
        self.children().1.into_iter().flatten().for_each(|inner| inner.for_each_stmt(visit));
    }

    /// What this statement itself assigns, now or when an `each` ends: a place, or with `None` the board.
    pub(crate) fn target(&self) -> Option<Option<Place>> {
        use StmtKind::*;
        match &self.kind {
            Assign(place, _) | AssignItem(place, ..) => Some(Some(*place)),
            Write(..) | ReplaceBoard(_) => Some(None),
            Defer(deferred) => Some(deferred.place),
            Require(_) | Go(_) | Cost(_) | WaitUntil(_) | Print(_) | StopIf(_) | Attempt(_) | Play(_) => None,
            If(..) | While(..) | For(..) | Each(..) | Settle(..) | Suppose(_) | Procedure(_) => None,
            Break | Continue | Return(_) | Read(_) | Expect(..) => None,
        }
    }

    /// Calls `visit` on this statement and on everything in it, parents first. Of a function's block it meets only the
    /// expressions.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Stmt(self));
        let (exprs, blocks) = self.children();
        exprs.into_iter().for_each(|expr| expr.walk(&mut |expr| visit(Node::Expr(expr))));
        blocks.into_iter().flatten().for_each(|stmt| stmt.walk(visit));
    }
}

impl ReadForm {
    /// Its ranges, counts and sizes, at any depth.
    fn exprs(&self) -> Operands<'_> {
        match self {
            ReadForm::Int(range) | ReadForm::Tile(range) | ReadForm::Word(range) => {
                range.iter().map(|range| &range.values).collect()
            }
            ReadForm::Cell(_) | ReadForm::Choice(_) => Operands::new(),
            ReadForm::Grid(grid, _) => match &**grid {
                GridForm::Sized(size, _) => size.layers.iter().chain([&size.rows, &size.cols]).collect(),
                GridForm::Filled(size, tile) => size.layers.iter().chain([&size.rows, &size.cols, tile]).collect(),
                GridForm::Measured { limits, .. } => limits.iter().flat_map(|limits| limits.iter()).collect(),
            },
            ReadForm::Record(_, fields) => {
                fields.iter().filter_map(|field| field.value()).flat_map(|(_, form)| form.exprs()).collect()
            }
            ReadForm::List(list) => {
                let count = if let ListCount::Stated(count) = &list.count { Some(count) } else { None };
                count.into_iter().chain(list.item.exprs()).collect()
            }
        }
    }
}

impl Move {
    /// Calls `visit` on everything in the parameters and the body.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        self.parameters.iter().for_each(|clause| clause.expr().walk(&mut |expr| visit(Node::Expr(expr))));
        self.body.iter().for_each(|stmt| stmt.walk(visit));
    }
}
