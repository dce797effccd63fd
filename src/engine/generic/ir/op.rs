//! The operations of the IR. The language's own have their rows in `model::operation`; these add the few that take a
//! pattern or any number of operands. `codegen::ops` has the lowering of each.

use std::sync::Arc;

use super::Expr;
use crate::diagnostic::Result;
use crate::eval::{self, Evaluator, Site, State};
use crate::model::{self, Binary, Effects, ExprKind, Measure, Scan, Ternary, Type, Unary};
use crate::value::{Board, TileSet, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
    Measure(Measure),
    /// The board, as a table.
    Board,
    /// Of a cell or a tile, and then the pattern's operands.
    Is(Pattern),
    /// Of the pattern's operands.
    Scan(Scan, Pattern),
    /// Of a layer, a row and a column.
    Point,
    /// Of the items.
    List,
    /// Of a list.
    ToSet,
    /// Of the parts.
    Text,
    /// Of the fields.
    Record,
    Field(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pattern {
    pub(crate) fixed: TileSet,
    pub(crate) parts: Vec<PatternPart>,
}

/// A part of a pattern that is computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PatternPart {
    /// It has one operand.
    Tile,
    /// It has two.
    Range { is_inclusive: bool },
}

impl Op {
    pub(crate) fn name(&self) -> String {
        match self {
            Op::Unary(op) => op.row().name.to_owned(),
            Op::Binary(op) => op.row().name.to_owned(),
            Op::Ternary(op) => op.row().name.to_owned(),
            Op::Board => "grid".to_owned(),
            Op::Record => "record".to_owned(),
            Op::Measure(measure) => format!("{measure:?}").to_lowercase(),
            Op::Is(_) => "is".to_owned(),
            Op::Scan(scan, _) => format!("{scan:?}").to_lowercase(),
            Op::Point => "point".to_owned(),
            Op::List => "list".to_owned(),
            Op::ToSet => "set".to_owned(),
            Op::Text => "text".to_owned(),
            Op::Field(field) => format!("field {field}"),
        }
    }

    pub(in crate::engine::generic) fn effects(&self, operands: &[Expr]) -> Effects {
        let pure = Effects::default();
        let on_board = Effects { reads_board: true, reads_shape: true, ..pure };
        let has_range = |pattern: &Pattern| pattern.parts.iter().any(|part| *part != PatternPart::Tile);
        match self {
            Op::Unary(op) => op.row().effects,
            Op::Binary(op) => op.row().effects,
            Op::Ternary(op) => op.row().effects,
            Op::Board => on_board,
            Op::Measure(_) => Effects { reads_shape: true, ..pure },
            Op::Is(pattern) if operands[0].ty == Type::Cell => Effects { may_fail: has_range(pattern), ..on_board },
            Op::Is(pattern) => Effects { may_fail: has_range(pattern), ..pure },
            Op::Scan(scan, pattern) => Effects { may_fail: *scan == Scan::Find || has_range(pattern), ..on_board },
            Op::Point => {
                Effects { may_fail: operands.iter().any(|part| !matches!(part.value(), Some(Value::Int(_)))), ..pure }
            }
            Op::List | Op::ToSet | Op::Text | Op::Record | Op::Field(_) => pure,
        }
    }

    /// The operation's meaning: what the evaluator gives for these operands. `expr` has its type and its span.
    pub(in crate::engine::generic) fn apply(
        &self,
        operands: Vec<Value>,
        expr: &Expr,
        evaluator: &mut Evaluator<'_>,
        board: &Arc<Board>,
    ) -> Result<Value> {
        let site = Site { model: evaluator.model, budget: evaluator.budget, board, ty: &expr.ty, span: expr.span };
        let node = |kind: ExprKind| model::Expr { kind, ty: expr.ty.clone(), span: expr.span };
        let mut operands = operands.into_iter();
        let mut next = || operands.next().expect("an operand for each of the operation's");
        let pattern = |pattern: &Pattern, next: &mut dyn FnMut() -> Value| {
            let mut operand = || Box::new(node(ExprKind::Const(next())));
            let mut part = |part: &PatternPart| match part {
                PatternPart::Tile => *operand(),
                PatternPart::Range { is_inclusive: true } => {
                    node(ExprKind::Binary(Binary::RangeInclusive, operand(), operand()))
                }
                PatternPart::Range { is_inclusive: false } => {
                    node(ExprKind::Binary(Binary::Range, operand(), operand()))
                }
            };
            model::Pattern { fixed: pattern.fixed.clone(), computed: pattern.parts.iter().map(&mut part).collect() }
        };
        let kind = match self {
            Op::Unary(op) => return eval::unary(*op, next(), &site),
            Op::Binary(op) => return eval::binary(*op, next(), next(), &site),
            Op::Ternary(op) => return eval::ternary(*op, [next(), next(), next()], &site),
            Op::Board => ExprKind::Board,
            Op::Record => ExprKind::Record(operands.map(|field| node(ExprKind::Const(field))).collect()),
            Op::List => return Ok(Value::list(operands)),
            Op::ToSet => ExprKind::Set(next().items().map(|item| node(ExprKind::Const(item))).collect()),
            Op::Measure(measure) => ExprKind::Measure(*measure),
            Op::Is(own) => ExprKind::Is(node(ExprKind::Const(next())).into(), pattern(own, &mut next)),
            Op::Scan(scan, own) => ExprKind::Scan(*scan, pattern(own, &mut next)),
            Op::Point => ExprKind::Point([(); 3].map(|()| node(ExprKind::Const(next()))).into()),
            Op::Text => ExprKind::Text(operands.map(|part| node(ExprKind::Const(part))).collect()),
            Op::Field(field) => ExprKind::Field(node(ExprKind::Const(next())).into(), *field),
        };
        evaluator.value(&node(kind), &State { vars: Vec::new(), board: Arc::clone(board) })
    }
}
