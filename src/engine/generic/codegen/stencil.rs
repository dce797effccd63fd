//! Finds a `Stencil` that holds at each item of an `each` that may change the board or raise an error. The host tests
//! it on many cells at once, and the kernel runs the block only where it holds.
//!
//! The stencil may hold too often, but never too seldom. So a condition is translated for one outcome at a time, and
//! whatever is not understood becomes "always". What is understood is `is` and `open` at a constant step from the item,
//! `and`, `or`, `not`, and any test of one count of such conditions over a constant list.

use super::{Codegen, Flow, Term, expr, flow};
use crate::engine::generic::ir::{Action, Column, Expr, Kind, Op, Place, Stmt, Usage, rewrite};
use crate::engine::generic::runtime::Stencil;
use crate::model::{Binary, LocalId, Type, Unary};
use crate::value::{Point, Tile, TileSet, Value};

/// The most items of a list that is counted, and the most work of the translation, in nodes.
const MAX_COUNTED: usize = 32;
const MAX_NODES: usize = 20_000;
/// A larger stencil takes longer than the kernel would.
const MAX_SIZE: usize = 160;

/// The stencil of the cells that hold one of `tiles`, and that of those among them that need a visit. `None` if it
/// would leave none out.
pub(super) fn of_each(
    cg: &mut Codegen,
    (item, own_cell): (LocalId, &[(LocalId, Column)]),
    tiles: &TileSet,
    block: &[Stmt],
) -> Flow<Option<[Stencil; 2]>> {
    let saved = flow::save(cg);
    let mut finder = Finder { item: Place::Local(item), tiles, own_cell, whole: block, lets: Vec::new(), nodes: 0 };
    let needed = finder.block(cg, block)?;
    flow::restore(cg, &saved);
    let is_useful = needed != Stencil::ALWAYS && needed.size() <= MAX_SIZE && cg.board.store().width() == 1;
    Ok(is_useful.then(|| [holds(cg, Point::STILL, tiles, true, None), needed]))
}

/// Where a condition may be false, and where it may be true. Both hold wherever it may fail.
struct Outcomes {
    may_be: [Stencil; 2],
    may_fail: bool,
}

struct Finder<'f> {
    item: Place,
    tiles: &'f TileSet,
    own_cell: &'f [(LocalId, Column)],
    whole: &'f [Stmt],
    /// The block's locals that are assigned once, with their values.
    lets: Vec<(Place, Expr)>,
    nodes: usize,
}

/// Where it is `wanted` that the cell at a step holds one of the tiles. `in_margin` overrides that for the margin.
fn holds(cg: &Codegen, step: Point, tiles: &TileSet, wanted: bool, in_margin: Option<bool>) -> Stencil {
    Stencil::tile(step, |code| match code {
        i8::MIN => in_margin.unwrap_or(!wanted),
        _ => tiles.ranges(cg.board.kind()).any(|(low, high)| (low..=high).contains(&i64::from(code))) == wanted,
    })
}

impl Finder<'_> {
    /// Where running the statements may change the board, or fail.
    fn block(&mut self, cg: &mut Codegen, block: &[Stmt]) -> Flow<Stencil> {
        block.iter().try_fold(Stencil::NEVER, |earlier, stmt| match earlier == Stencil::ALWAYS {
            true => Ok(earlier),
            false => self.stmt(cg, stmt).map(|own| earlier.or(own)),
        })
    }

    fn stmt(&mut self, cg: &mut Codegen, stmt: &Stmt) -> Flow<Stencil> {
        let Some(mut value) = stmt.args.first().cloned() else { return Ok(Stencil::ALWAYS) };
        rewrite(&mut value, &mut |node| {
            self.lets.iter().find(|(own, _)| node.place() == Some(*own)).map(|(_, value)| value.clone())
        });
        self.nodes += Usage::of(&value).size;
        Ok(match stmt.action {
            _ if self.nodes > MAX_NODES => Stencil::ALWAYS,
            Action::If => {
                let (no, yes) = (self.block(cg, &stmt.blocks[1])?, self.block(cg, &stmt.blocks[0])?);
                self.either(cg, &value, [no, yes])?
            }
            Action::Check if value.operand(Unary::Inside).and_then(Expr::place) == Some(self.item) => Stencil::NEVER,
            Action::Assign(Place::Local(local))
                if let Some((_, column)) = self.own_cell.iter().find(|own| own.0 == local) =>
            {
                match (column, value.operands(Binary::Concat).map(|(_, more)| (more.op(), &more.args[..]))) {
                    (Column::Cells, _) => Stencil::NEVER,
                    (Column::CellsGiven(tile), _) => self.differs_from(cg, *tile),
                    (Column::Tiles, Some((Some(Op::List), [tile]))) => self.changes(cg, tile)?,
                    (Column::Tiles, _) => Stencil::ALWAYS,
                }
            }
            // A list that gathers writes reads itself.
            Action::Assign(place @ Place::Local(_)) if !value.reads(place) && self.is_only_write(stmt, place) => {
                let may_fail = self.may_fail(cg, &value)?;
                self.lets.push((place, value));
                if may_fail { Stencil::ALWAYS } else { Stencil::NEVER }
            }
            _ => Stencil::ALWAYS,
        })
    }

    fn may_fail(&mut self, cg: &mut Codegen, value: &Expr) -> Flow<bool> {
        Ok(match value.operand(Unary::Count) {
            Some(list) => self.counted(cg, list)?.is_none(),
            None if value.ty == Type::Bool => self.condition(cg, value)?.may_fail,
            None => Usage::of(value).may_fail,
        })
    }

    fn is_only_write(&self, stmt: &Stmt, place: Place) -> bool {
        let is_another = |own: &Stmt| own.blocks.is_empty() && !std::ptr::eq(own, stmt) && own.usage().writes(place);
        self.whole.iter().all(|own| own.find(&is_another).is_none())
    }

    /// Where the side that a condition chooses holds, or the condition fails.
    fn either(&mut self, cg: &mut Codegen, condition: &Expr, [no, yes]: [Stencil; 2]) -> Flow<Stencil> {
        let Outcomes { may_be: [may_be_false, may_be_true], may_fail } = self.condition(cg, condition)?;
        Ok(match may_fail {
            true if no == Stencil::NEVER => may_be_true,
            true => Stencil::ALWAYS,
            false if yes == no => yes,
            false => may_be_true.and(yes).or(may_be_false.and(no)),
        })
    }

    fn differs_from(&self, cg: &Codegen, tile: Tile) -> Stencil {
        if self.tiles.contains(tile) {
            holds(cg, Point::STILL, &TileSet::one(tile), false, None)
        } else {
            Stencil::ALWAYS
        }
    }

    /// Where a tile that is given to the item may differ from the one that it holds.
    fn changes(&mut self, cg: &mut Codegen, tile: &Expr) -> Flow<Stencil> {
        if tile.kind == Kind::If {
            let (no, yes) = (self.changes(cg, &tile.args[2])?, self.changes(cg, &tile.args[1])?);
            return self.either(cg, &tile.args[0], [no, yes]);
        }
        Ok(match self.known(cg, tile)? {
            Some(Value::Tile(tile)) => self.differs_from(cg, tile),
            _ if tile.operand(Unary::TileAt).and_then(Expr::place) == Some(self.item) => Stencil::NEVER,
            _ => Stencil::ALWAYS,
        })
    }

    /// The value of an expression that is the same for every item, and is known now.
    fn known(&mut self, cg: &mut Codegen, own: &Expr) -> Flow<Option<Value>> {
        let usage = Usage::of(own);
        self.nodes += usage.size;
        let is_outer = |place: &Place| *place != self.item && cg.is_bound(*place) && !self.is_written(*place);
        if usage.has_loop || !usage.reads.iter().all(is_outer) {
            return Ok(None);
        }
        Ok(flow::speculate(cg, |cg| expr(cg, own))?.and_then(|term| term.value().cloned()))
    }

    fn is_written(&self, place: Place) -> bool {
        place == Place::Board || Usage::of_block(self.whole).writes(place)
    }

    /// The step from the item to a cell, and whether the cell is wrapped.
    fn step(&mut self, cg: &mut Codegen, cell: &Expr) -> Flow<Option<(Point, bool)>> {
        if let Some(inner) = cell.operand(Unary::Wrap) {
            return Ok(self.step(cg, inner)?.map(|(step, _)| (step, true)));
        }
        let Some(Op::Binary(op @ (Binary::Shift | Binary::Unshift))) = cell.op() else {
            return Ok((cell.place() == Some(self.item)).then_some((Point::STILL, false)));
        };
        let (Some((from, false)), Some(Value::Dir(by))) =
            (self.step(cg, &cell.args[0])?, self.known(cg, &cell.args[1])?)
        else {
            return Ok(None);
        };
        let step = if *op == Binary::Shift { from.checked_add(by) } else { from.checked_sub(by) };
        Ok(step.filter(|step| cg.geometry.shape.offset(*step).is_some()).map(|step| (step, false)))
    }

    fn condition(&mut self, cg: &mut Codegen, condition: &Expr) -> Flow<Outcomes> {
        let exact = |may_be: [Stencil; 2]| Outcomes { may_be, may_fail: false };
        let unknown = Outcomes { may_be: [Stencil::ALWAYS; 2], may_fail: Usage::of(condition).may_fail };
        if self.nodes > MAX_NODES {
            return Ok(unknown);
        }
        if let Some(Value::Bool(truth)) = self.known(cg, condition)? {
            return Ok(exact([false, true].map(|own| if own == truth { Stencil::ALWAYS } else { Stencil::NEVER })));
        }
        Ok(match &condition.kind {
            Kind::Apply(Op::Unary(Unary::Not)) => {
                let mut inner = self.condition(cg, &condition.args[0])?;
                inner.may_be.reverse();
                inner
            }
            Kind::And | Kind::Or => {
                // `goes_on` is the outcome of the first operand after which the second is evaluated.
                let goes_on = usize::from(condition.kind == Kind::And);
                let (first, second) =
                    (self.condition(cg, &condition.args[0])?, self.condition(cg, &condition.args[1])?);
                let reached = first.may_be[goes_on].clone();
                let may_fail = first.may_fail || (second.may_fail && reached != Stencil::NEVER);
                let may_be = [0, 1].map(|outcome| match outcome == goes_on {
                    true if first.may_fail => reached.clone(),
                    true => reached.clone().and(second.may_be[outcome].clone()),
                    false if reached == Stencil::NEVER => first.may_be[outcome].clone(),
                    false => first.may_be[outcome].clone().or(second.may_be[outcome].clone()),
                });
                Outcomes { may_be, may_fail }
            }
            &Kind::Let(local) if !self.may_fail(cg, &condition.args[0])? => {
                let (mut body, place) = (condition.args[1].clone(), Some(Place::Local(local)));
                rewrite(&mut body, &mut |node| (node.place() == place).then(|| condition.args[0].clone()));
                self.condition(cg, &body)?
            }
            Kind::Apply(Op::Is(_) | Op::Unary(Unary::Open)) => self.test_of_tile(cg, condition)?.map_or(unknown, exact),
            _ => self.test_of_count(cg, condition)?.map_or(unknown, exact),
        })
    }

    fn test_of_tile(&mut self, cg: &mut Codegen, test: &Expr) -> Flow<Option<[Stencil; 2]>> {
        let Some((step, is_wrapped)) = self.step(cg, &test.args[0])? else { return Ok(None) };
        let Some(Op::Is(pattern)) = test.op() else {
            let blocking = &cg.evaluator.model.symbols.blocking;
            return Ok(Some([false, true].map(|open| holds(cg, step, blocking, !open, Some(is_wrapped || !open)))));
        };
        let mut tiles = pattern.fixed.clone();
        for operand in &test.args[1..] {
            match self.known(cg, operand)? {
                Some(Value::Tile(tile)) if pattern.parts.len() == test.args.len() - 1 => {
                    tiles = tiles.union(&TileSet::one(tile))
                }
                _ => return Ok(None),
            }
        }
        // A step into the margin wraps to some other cell, so the test may go either way.
        Ok(Some([false, true].map(|truth| holds(cg, step, &tiles, truth, is_wrapped.then_some(true)))))
    }

    /// A condition that is decided by one count. It is evaluated for each value that the count can have.
    fn test_of_count(&mut self, cg: &mut Codegen, test: &Expr) -> Flow<Option<[Stencil; 2]>> {
        let is_count = |node: &Expr| node.kind == Kind::Exists || node.operand(Unary::Count).is_some();
        let Some(count) = test.find(&is_count) else { return Ok(None) };
        let Some(parts) = self.counted(cg, &count.args[0])? else { return Ok(None) };
        if parts.iter().flatten().map(Stencil::size).sum::<usize>() > 2 * MAX_SIZE {
            return Ok(None);
        }
        let mut truths = Vec::new();
        for number in 0..=parts.len() as i64 {
            let (mut own, span) = (test.clone(), count.span);
            let value = if count.kind == Kind::Exists { Expr::bool(number > 0, span) } else { Expr::int(number, span) };
            rewrite(&mut own, &mut |node| (node == count).then(|| value.clone()));
            let Some(Value::Bool(truth)) = self.known(cg, &own)? else { return Ok(None) };
            truths.push(truth);
        }
        let at_least = |count: usize, outcome: usize| {
            Stencil::at_least(count, parts.iter().map(|part| part[outcome].clone()).collect())
        };
        let (mut may_be, mut first) = ([Stencil::NEVER; 2], 0);
        for run in truths.chunk_by(|a, b| a == b) {
            let (last, outcome) = (first + run.len() - 1, usize::from(run[0]));
            let is_in_run = at_least(first, 1).and(at_least(parts.len() - last, 0));
            may_be[outcome] = may_be[outcome].clone().or(is_in_run);
            first = last + 1;
        }
        Ok(Some(may_be))
    }

    /// For `x in XS if C`, with XS constant and nothing that may fail: the outcomes of C for each item.
    fn counted(&mut self, cg: &mut Codegen, list: &Expr) -> Flow<Option<Vec<[Stencil; 2]>>> {
        let (&Kind::For(local), Some((test, one))) = (&list.kind, list.args.get(1).and_then(Expr::as_filter)) else {
            return Ok(None);
        };
        let is_one = one.value().map_or(one.op() == Some(&Op::List) && one.args.len() == 1, |own| own.count() == 1);
        let items = self.known(cg, &list.args[0])?.filter(|items| items.count() <= MAX_COUNTED);
        let Some(items) = items.filter(|_| is_one && !Usage::of(one).may_fail) else { return Ok(None) };
        let mut parts = Vec::new();
        for item in items.items() {
            let outcomes = cg.scoped(|cg| {
                cg.bind(Place::Local(local), Term::Known(item));
                self.condition(cg, test)
            })?;
            if outcomes.may_fail {
                return Ok(None);
            }
            parts.push(outcomes.may_be);
        }
        Ok(Some(parts))
    }
}
