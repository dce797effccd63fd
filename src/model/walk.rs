//! Visiting every part of an expression or a statement.

use smallvec::{SmallVec, smallvec};

use super::{Ask, Clause, Expr, ExprKind, Move, Start, Stmt, StmtKind};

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
            Const(_) | Global(_) | Local(_) | Var(_) | Spent | Measure(_) => Operands::new(),
            Unary(_, a) | Field(a, _) | Trail(a) => smallvec![&**a],
            Binary(_, a, b) | And(a, b) | Or(a, b) | Else(a, b) => smallvec![&**a, &**b],
            If(a, b, c) => smallvec![&**a, &**b, &**c],
            Is(subject, pattern) => [&**subject].into_iter().chain(&pattern.computed).collect(),
            Scan(_, pattern) => pattern.computed.iter().collect(),
            Point(parts) => parts.iter().collect(),
            List(items) | Set(items) | Text(items) => items.iter().collect(),
            Fold(_, clauses, item) => clauses.iter().map(Clause::expr).chain([&**item]).collect(),
            Call(arguments, body) => arguments.iter().map(|(_, argument)| argument).chain([&**body]).collect(),
            Query(query) => {
                let asked = match &query.ask {
                    Ask::Reachable(asked) | Ask::ReachableOnBestPaths(asked) => Some(asked),
                    Ask::AnyPath
                    | Ask::MinCost
                    | Ask::MaxCost
                    | Ask::CountPaths
                    | Ask::CountBestPaths
                    | Ask::MinCostPerCell => None,
                };
                let clauses = [&query.until, &query.ending, &query.within, &query.modulus];
                let from = query.from.iter().map(|(_, start)| start.expr());
                asked.into_iter().chain(clauses.into_iter().flatten()).chain(from).collect()
            }
            Seek(seek) => [&seek.goal].into_iter().chain(&seek.within).chain(&seek.ties).collect(),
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
            Require(a) | Go(a) | Cost(a) | Assign(_, a) | StopIf(a) | Seek(a) => (smallvec![a], [none; 2]),
            AssignItem(_, indices, item) => (indices.iter().chain([item]).collect(), [none; 2]),
            Write(cell, tile) => (smallvec![cell, tile], [none; 2]),
            If(condition, then, otherwise) => (smallvec![condition], [then, otherwise]),
            While(a, body) | For(_, a, body) => (smallvec![a], [body, none]),
            Print(items) => (items.iter().collect(), [none; 2]),
            Play(play) => (play.until.iter().chain(&play.within).collect(), [none; 2]),
        }
    }

    /// Calls `visit` on this statement and on everything in it, parents first.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Stmt(self));
        let (exprs, blocks) = self.children();
        exprs.into_iter().for_each(|expr| expr.walk(&mut |expr| visit(Node::Expr(expr))));
        blocks.into_iter().flatten().for_each(|stmt| stmt.walk(visit));
    }
}

impl Move {
    /// Calls `visit` on everything in the parameters and the body.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        self.parameters.iter().for_each(|clause| clause.expr().walk(&mut |expr| visit(Node::Expr(expr))));
        self.body.iter().for_each(|stmt| stmt.walk(visit));
    }
}
