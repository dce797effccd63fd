//! `changed`, `settle`, `suppose`, `grid = T` and `grid == T`, in terms of simpler statements.
//!
//! The first three compare with, or go back to, an earlier state. Its variables are copied into locals, and its board
//! is a mark in the log of writes, so none of them costs more than the writes that were made.

use super::{Action, Expr, Kind, Label, Locals, Op, Place, Stmt, Usage, not, simplify};
use crate::diagnostic::Span;
use crate::model::{Binary, LocalId, Measure, Model, Type, Unary};

/// What some statements may change, as it was before them.
pub(super) struct Earlier {
    /// Each place, and a read of its copy.
    copies: Vec<(Place, Expr)>,
    /// The local that holds the mark, if they write the board.
    mark: Option<LocalId>,
    span: Span,
}

impl Earlier {
    /// It covers the variables and the board, and those of `others` that `body` writes.
    pub(super) fn new(body: &[Stmt], others: &[Place], (model, locals): (&Model, &Locals), span: Span) -> Earlier {
        let writes = Usage::of_block(body).writes;
        let copy = |place: &Place| {
            let ty = match *place {
                Place::Var(var) => model.state[var].ty.clone(),
                Place::Local(local) if others.contains(place) => model.locals[local].ty.clone(),
                Place::Spent if others.contains(place) => Type::Int,
                _ => return None,
            };
            Some((*place, Expr::read(Place::Local(locals.fresh()), ty, span)))
        };
        let mark = writes.contains(&Place::Board).then(|| locals.fresh());
        Earlier { copies: writes.iter().filter_map(copy).collect(), mark, span }
    }

    /// Whether anything differs from it.
    pub(super) fn differs(&self) -> Expr {
        let places = self.copies.iter().map(|(place, copy)| {
            Expr::read(*place, copy.ty.clone(), self.span).binary(Binary::NotEqual, copy.clone(), Type::Bool)
        });
        let board = self.read_mark().map(|mark| mark.with(Kind::Changed, [], Type::Bool));
        places.chain(board).reduce(|a, b| a.with(Kind::Or, [b], Type::Bool)).unwrap_or(Expr::bool(false, self.span))
    }

    /// The statements that go back to it.
    fn restore(&self) -> Vec<Stmt> {
        let board = self.read_mark().map(|mark| Stmt::new(Action::Undo, [mark], self.span));
        self.copies.iter().map(|(place, copy)| Stmt::assign(*place, copy.clone())).chain(board).collect()
    }

    fn read_mark(&self) -> Option<Expr> {
        self.mark.map(|mark| Expr::read(Place::Local(mark), Type::Int, self.span))
    }

    /// The statements that take it, and then run `body`.
    pub(super) fn before(&self, body: Vec<Stmt>) -> Vec<Stmt> {
        let copies = self.copies.iter().map(|(place, copy)| {
            Stmt::assign(copy.place().expect("a copy is a local"), Expr::read(*place, copy.ty.clone(), self.span))
        });
        match self.mark {
            Some(mark) => copies.chain([Stmt::new(Action::Mark(mark), [], self.span).with_blocks([body])]).collect(),
            None => copies.chain(body).collect(),
        }
    }
}

/// The statements, in a block if any of them leaves it.
pub(super) fn labelled(label: Label, body: Vec<Stmt>, span: Span) -> Vec<Stmt> {
    match Usage::of_block(&body).leaves.contains(&label) {
        true => vec![Stmt::new(Action::Block(label), [], span).with_blocks([body])],
        false => body,
    }
}

/// The loop of a `settle`, which ends by leaving the block `end`.
pub(super) fn settle(earlier: &Earlier, mut pass: Vec<Stmt>, end: Label) -> Stmt {
    let (span, leave) = (earlier.span, Stmt::new(Action::Leave(end), [], earlier.span));
    pass.push(Stmt::new(Action::If, [not(earlier.differs())], span).with_blocks([vec![leave], Vec::new()]));
    Stmt::new(Action::Loop, [], span).with_blocks([earlier.before(pass)])
}

pub(super) fn suppose(earlier: &Earlier, mut body: Vec<Stmt>) -> Vec<Stmt> {
    fn restore_on_leaving(block: &mut Vec<Stmt>, outer: &[Label], restore: &[Stmt]) {
        block.iter_mut().flat_map(|stmt| &mut stmt.blocks).for_each(|inner| restore_on_leaving(inner, outer, restore));
        let leaves = |stmt: &Stmt| matches!(stmt.action, Action::Leave(label) if outer.contains(&label));
        if let Some(first) = block.iter().position(leaves) {
            block.splice(first..first, restore.iter().cloned());
        }
    }
    let (outer, restore) = (Usage::of_block(&body).leaves, earlier.restore());
    restore_on_leaving(&mut body, &outer, &restore);
    body.extend(restore);
    earlier.before(body)
}

/// `grid = table`. A kernel serves one size of board, so it faults on a table of another.
pub(super) fn replace_board(table: Expr, locals: &Locals) -> Vec<Stmt> {
    let (span, held, item) = (table.span, Place::Local(locals.fresh()), locals.fresh());
    let (read, cell) = (Expr::read(held, table.ty.clone(), span), Expr::read(Place::Local(item), Type::Cell, span));
    let (cells, checks) = (all_cells(span), same_sizes(&read).map(Stmt::check));
    let write = Stmt::new(Action::Write, [cell.clone(), read.binary(Binary::Lookup, cell, Type::Tile)], span);
    let copy = Stmt::new(Action::For(item), [cells], span).with_blocks([vec![write]]);
    [Stmt::assign(held, table)].into_iter().chain(checks).chain([copy]).collect()
}

/// `grid == table`, cell by cell. A search can keep the board in registers only if it is never needed whole.
pub(super) fn compared_by_cells(node: &Expr, locals: &Locals) -> Option<Expr> {
    let (a, b) = node.operands(Binary::Equal).or(node.operands(Binary::NotEqual))?;
    let is_at_hand = |table: &Expr| table.ty == Type::Grid && matches!(table.kind, Kind::Read(_) | Kind::Const(_));
    let (_, table) =
        [(a, b), (b, a)].into_iter().find(|(board, table)| board.op() == Some(&Op::Board) && is_at_hand(table))?;
    let (span, item) = (node.span, locals.fresh());
    let cell = Expr::read(Place::Local(item), Type::Cell, span);
    let wanted = table.clone().binary(Binary::Lookup, cell.clone(), Type::Tile);
    let differs = cell.unary(Unary::TileAt, Type::Tile).binary(Binary::NotEqual, wanted, Type::Bool);
    let witness = differs.filter(Expr::bool(true, span).singleton());
    let (ty, cells) = (witness.ty.clone(), all_cells(span));
    let is_same = not(cells.with(Kind::For(item), [witness], ty).with(Kind::Exists, [], Type::Bool));
    let equal = same_sizes(table).into_iter().rfold(is_same, |rest, own| own.with(Kind::And, [rest], Type::Bool));
    Some(simplify(if node.operands(Binary::Equal).is_some() { equal } else { not(equal) }))
}

fn all_cells(span: Span) -> Expr {
    Expr::new(Kind::Apply(Op::Measure(Measure::Cells)), [], Type::Set(Type::Cell.into()), span)
}

/// The tests that a table has the board's shape.
fn same_sizes(table: &Expr) -> [Expr; 3] {
    let (cells, measure) =
        (all_cells(table.span), |own: Measure| Expr::new(Kind::Apply(Op::Measure(own)), [], Type::Int, table.span));
    let own_cells = table.clone().unary(Unary::TableCells, cells.ty.clone());
    let sizes = [
        (table.clone().unary(Unary::TableRows, Type::Int), measure(Measure::Rows)),
        (table.clone().unary(Unary::TableCols, Type::Int), measure(Measure::Cols)),
        (own_cells.unary(Unary::Count, Type::Int), cells.unary(Unary::Count, Type::Int)),
    ];
    sizes.map(|(own, board)| own.binary(Binary::Equal, board, Type::Bool))
}
