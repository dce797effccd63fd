//! `each`, as a loop that gathers its writes into lists, and then loops that make them.
//!
//! Two `=` conflict exactly when, once all have been made, some place does not hold what one of them gave it. So a
//! further pass over the lists finds every conflict, and the kernel faults for the evaluator to word it.

use super::{Action, Expr, Kind, Locals, Op, Place, Stmt, Usage};
use crate::diagnostic::Span;
use crate::engine::generic::report::Missed;
use crate::model::{Binary, LocalId, Type, Unary};
use crate::value::{Tile, Value};

/// An `each` that is being lowered.
pub(super) struct Gathering {
    pub(super) item: LocalId,
    /// It has no write that waits for an `each` round it.
    pub(super) is_self_contained: bool,
    assignments: Vec<Assignment>,
}

/// What a list gathers of the writes of one `grid[c] = E`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Column {
    /// The cells, where E is this constant.
    CellsGiven(Tile),
    Cells,
    Tiles,
}

/// One assignment in the block.
struct Assignment {
    /// A read of the place, or of the board.
    whole: Expr,
    op: Option<Binary>,
    /// The way to the part, and then the value. Each is a constant, or reads the list that gathers it. But the changes
    /// to a whole int are summed at once, and then the one column reads their sum.
    columns: Vec<Expr>,
    is_on_item: bool,
    span: Span,
}

impl Assignment {
    fn place(&self) -> Place {
        self.whole.place().expect("the whole is a place")
    }

    fn is_summed(&self) -> bool {
        self.op.is_some() && self.whole.ty == Type::Int
    }

    fn gathered(&self) -> impl Iterator<Item = &Expr> {
        self.columns.iter().filter(|column| column.value().is_none())
    }

    /// The lists of an `=` on a cell of the board that is not constant.
    fn board_columns(&self) -> impl Iterator<Item = (LocalId, Column)> {
        let kinds = match self.columns[1].value() {
            Some(Value::Tile(tile)) => vec![Column::CellsGiven(*tile)],
            _ => vec![Column::Cells, Column::Tiles],
        };
        self.columns.iter().zip(kinds).map(|(list, kind)| match list.place() {
            Some(Place::Local(local)) => (local, kind),
            _ => unreachable!("a column is a local"),
        })
    }

    /// A loop that runs a statement on the way and the value of each write.
    fn each_write(&self, locals: &Locals, span: Span, make: impl FnOnce(&[Expr], Expr) -> Stmt) -> Stmt {
        if self.is_summed() {
            return make(&[], self.columns[0].clone());
        }
        let (local, first) = (locals.fresh(), self.gathered().next().expect("a column is gathered").clone());
        let is_sole = self.gathered().count() == 1;
        let item = |column: &Expr| match column.ty.item().filter(|_| column.value().is_none()) {
            None => column.clone(),
            Some(ty) if is_sole => Expr::read(Place::Local(local), ty.clone(), span),
            Some(ty) => {
                column.clone().binary(Binary::Index, Expr::read(Place::Local(local), Type::Int, span), ty.clone())
            }
        };
        let mut path: Vec<Expr> = self.columns.iter().map(item).collect();
        let value = path.pop().expect("there is a value");
        let places = |list: Expr| {
            Expr::int(0, span).binary(Binary::Range, list.unary(Unary::Count, Type::Int), Type::List(Type::Int.into()))
        };
        let items = Expr { span, ..if is_sole { first } else { places(first) } };
        Stmt::new(Action::For(local), [items], span).with_blocks([vec![make(&path, value)]])
    }

    fn make(&self, path: &[Expr], value: Expr) -> Stmt {
        let old = part(&self.whole, path);
        let (ty, place) = (old.ty.clone(), self.place());
        let value = match self.op {
            None => value,
            Some(op) if ty == Type::Tile => {
                old.unary(Unary::Number, Type::Int).binary(op, value, Type::Int).unary(Unary::NumberTile, ty)
            }
            Some(op) => old.binary(op, value, ty),
        };
        let action = match place {
            Place::Board => Action::Write,
            _ if path.is_empty() => Action::Assign(place),
            _ => Action::AssignItem(place),
        };
        Stmt::new(action, path.iter().cloned().chain([value]).collect::<Vec<Expr>>(), self.span)
    }
}

/// The part of a place at the end of a way.
fn part(whole: &Expr, path: &[Expr]) -> Expr {
    path.iter().cloned().fold(whole.clone(), |whole, selector| match (whole.ty.clone(), selector.value()) {
        _ if whole.place() == Some(Place::Board) => selector.unary(Unary::TileAt, Type::Tile),
        (Type::Record(_, fields), Some(&Value::Int(field))) => {
            whole.with(Kind::Apply(Op::Field(field as usize)), [], fields[field as usize].clone())
        }
        (Type::Table(entry), _) => whole.binary(Binary::Lookup, selector, *entry),
        (Type::List(item), _) => whole.binary(Binary::Index, selector, *item),
        _ => whole.binary(Binary::Lookup, selector, Type::Tile),
    })
}

impl Gathering {
    pub(super) fn new(item: LocalId) -> Gathering {
        Gathering { item, is_self_contained: true, assignments: Vec::new() }
    }

    /// The number of assignments so far.
    pub(super) fn len(&self) -> usize {
        self.assignments.len()
    }

    /// The statements that gather a write. `operands` are the way to a part of `whole`, and then the value.
    pub(super) fn defer(
        &mut self,
        (whole, op): (Expr, Option<Binary>),
        mut operands: Vec<Expr>,
        locals: &Locals,
        span: Span,
    ) -> Vec<Stmt> {
        let (depth, mut out) = (operands.len() - 1, Vec::new());
        let is_on_item = depth == 1 && operands[0].place() == Some(Place::Local(self.item));
        let mut own = Assignment { whole, op, columns: Vec::new(), is_on_item, span };
        let fresh = |ty: Type| {
            let place = Place::Local(locals.fresh());
            (place, Expr::read(place, ty, span))
        };
        // A way that leads nowhere is an error at once, even if the move goes on to be refused.
        for selector in operands[..depth].iter_mut().filter(|selector| selector.value().is_none()) {
            let (place, read) = fresh(selector.ty.clone());
            out.push(Stmt::assign(place, std::mem::replace(selector, read)));
        }
        if own.place() == Place::Board {
            out.push(Stmt::check(operands[0].clone().unary(Unary::Inside, Type::Bool)));
        } else if depth > 0 {
            out.push(Stmt::assign(fresh(Type::Int).0, part(&own.whole, &operands[..depth])));
        }
        let is_all_constant = operands.iter().all(|operand| operand.value().is_some());
        for (index, operand) in operands.into_iter().enumerate() {
            if own.is_summed() {
                let (place, sum) = fresh(Type::Int);
                out.push(Stmt::assign(place, sum.clone().binary(Binary::Add, operand, Type::Int)));
                own.columns.push(sum);
            } else if operand.value().is_some() && !(is_all_constant && index == depth) {
                own.columns.push(operand);
            } else {
                let (place, list) = fresh(Type::List(operand.ty.clone().into()));
                out.push(Stmt::assign(
                    place,
                    list.clone().binary(Binary::Concat, operand.singleton(), list.ty.clone()),
                ));
                own.columns.push(list);
            }
        }
        self.assignments.push(own);
        out
    }

    /// The whole statement, given its block as `defer` has made it.
    pub(super) fn finish(self, items: Expr, body: Vec<Stmt>, locals: &Locals) -> Result<Vec<Stmt>, Missed> {
        let (all, span, mut out) = (&self.assignments[..], items.span, Vec::new());
        for own in all {
            if all.iter().any(|other| other.place() == own.place() && other.columns.len() != own.columns.len()) {
                return Err(Missed::at(own.span, "this `each` writes parts of one place that may hold each other"));
            }
            for column in own.gathered() {
                let empty = if own.is_summed() { Value::Int(0) } else { Value::list([]) };
                let place = column.place().expect("a column is a local");
                out.push(Stmt::assign(place, Expr::constant(empty, column.ty.clone(), span)));
            }
        }
        let (usage, is_own_cell) = (Usage::of_block(&body), all.iter().all(|own| own.is_on_item && own.op.is_none()));
        let is_item_fixed = !usage.writes(Place::Local(self.item));
        let has_loop = |stmt: &Stmt| !matches!(stmt.action, Action::If) && !stmt.blocks.is_empty();
        let writes_once = all.len() == 1
            && (is_own_cell && is_item_fixed)
            && matches!(items.ty, Type::Set(_))
            && body.iter().all(|stmt| stmt.find(&has_loop).is_none());
        let only_writes_board = self.is_self_contained
            && is_item_fixed
            && !(usage.may_refuse || usage.has_cost)
            && all.iter().all(|own| own.place() == Place::Board);
        let own_cell = || all.iter().filter(|_| is_own_cell).flat_map(Assignment::board_columns).collect();
        let action = if only_writes_board {
            Action::Each { item: self.item, own_cell: own_cell() }
        } else {
            Action::For(self.item)
        };
        out.push(Stmt::new(action, [items], span).with_blocks([body]));

        let with = |ops: &'static [Option<Binary>]| all.iter().filter(move |own| ops.contains(&own.op));
        let made = |own: &Assignment| own.each_write(locals, own.span, |path, value| own.make(path, value));
        out.extend(with(&[None]).map(made));
        for own in with(&[None]).filter(|_| !writes_once) {
            let value = own.columns.last().and_then(Expr::value);
            let agrees = |other: &Assignment| value.is_some() && other.columns.last().and_then(Expr::value) == value;
            if !with(&[None]).filter(|other| other.place() == own.place()).all(agrees) {
                let holds = |path: &[Expr], value| part(&own.whole, path).binary(Binary::Equal, value, Type::Bool);
                let span = Span::new(own.span.start, own.span.start + 1);
                out.push(own.each_write(locals, span, |path, value| Stmt::check(holds(path, value))));
            }
        }
        // A tile is counted up before it is counted down, so that it seldom leaves the symbols on the way.
        out.extend(with(&[Some(Binary::Add), Some(Binary::Remove), Some(Binary::Difference)]).map(made));
        out.extend(with(&[Some(Binary::Subtract), Some(Binary::Insert), Some(Binary::Union)]).map(made));
        Ok(out)
    }
}
