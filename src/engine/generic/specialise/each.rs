//! Running code for each item of a list or a set: unrolled when they are few and known, else as a loop.

use std::rc::Rc;

use super::flow::Test;
use super::tables::Key;
use super::{Flow, Operation, Slot, Specialiser, Term};
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg};
use crate::engine::generic::layout::{Form, Kind, Universe};
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Place, Scan, Type};
use crate::value::{Code, Point, Value, with_store};

/// Unrolling repeats no code more often than this.
const MAX_COPIES: usize = 64;

pub(super) type Body<'b, S> = &'b mut dyn FnMut(&mut S, Term) -> Flow<()>;

/// What the items are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A generator, whose body changes nothing that the list reads.
    Generator,
    /// A parameter: likewise, and repeated items count once.
    Parameter,
    /// A `for` statement: the list is evaluated before the body first runs.
    Statement,
}

pub(crate) fn is_range(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Binary(Binary::Range | Binary::RangeInclusive, ..))
}

impl Specialiser<'_, '_> {
    /// Runs `body` once for each choice that a generator's clauses allow.
    pub(super) fn generate(&mut self, clauses: &[Clause], body: &mut dyn FnMut(&mut Self) -> Flow<()>) -> Flow<()> {
        match clauses.split_first() {
            None => body(self),
            Some((Clause::If(condition), rest)) => self.fork(Test::Holds(condition), &mut |this, truth| {
                if truth { this.generate(rest, body) } else { Ok(()) }
            }),
            Some((Clause::For(local, list), rest)) => self.each(list, Purpose::Generator, &mut |this, item| {
                this.env.push((Slot::Place(Place::Local(*local)), item));
                this.generate(rest, body)
            }),
        }
    }

    pub(super) fn each(&mut self, list: &Expr, purpose: Purpose, body: Body<'_, Self>) -> Flow<()> {
        match &list.kind {
            _ if is_range(list) => {
                let (kind, first, last) = self.bounds(list)?;
                return self.each_between(kind, first, last, body);
            }
            ExprKind::Binary(Binary::Ray, from, dir) if purpose != Purpose::Statement || self.overlay.is_none() => {
                return self.each_on_ray(from, dir, body);
            }
            ExprKind::If(condition, yes, no) => {
                return self.copied(2, |this| {
                    this.fork(Test::Holds(condition), &mut |this, truth| {
                        this.each(if truth { yes } else { no }, purpose, body)
                    })
                });
            }
            ExprKind::Call(arguments, list) => {
                return self
                    .scoped(|this| this.bind_arguments(arguments).and_then(|()| this.each(list, purpose, body)));
            }
            ExprKind::Fold(Fold::List, clauses, item)
                if purpose == Purpose::Generator && self.closed(list)?.is_none() =>
            {
                return self.generate(clauses, &mut |this| this.expr(item).and_then(|item| body(this, item)));
            }
            ExprKind::Scan(Scan::Cells, pattern) if self.overlay.is_none() && pattern.fixed.is_empty() => {
                if let [(kind, code, last)] = self.wanted(pattern)?.varying[..]
                    && (pattern.computed.len(), kind, code) == (1, self.board.kind(), last)
                    && self.code.range(code).width() < 1 << 20
                {
                    return self.each_holding(code, body);
                }
            }
            _ => {}
        }
        let item_type = list.ty.item().expect("checked to be a list or a set");
        let is_distinct = purpose != Purpose::Parameter || matches!(list.ty, Type::Set(_));
        match self.expr(list)? {
            Term::Known(all) if is_distinct => self.each_known(&all, body),
            Term::Known(all) => self.each_known(&all.distinct(), body),
            list => match self.spread(list)? {
                Term::List(items) => self.each_term(&items, is_distinct, body),
                Term::Bits(universe, words) => self.each_member(&universe, &words, body),
                boxed => self.each_boxed(boxed, item_type, is_distinct, body),
            },
        }
    }

    /// The kind of a range's items, and the codes of its first and last.
    pub(super) fn bounds(&mut self, range: &Expr) -> Flow<(Kind, Reg, Reg)> {
        let ExprKind::Binary(op, first, last) = &range.kind else { unreachable!("the caller matched a range") };
        let (first, last) = (self.expr(first)?, self.expr(last)?);
        let ((kind, first), (same, last)) = (self.scalar(first)?, self.scalar(last)?);
        if kind != same {
            return self.decline("this range mixes characters and numbers");
        }
        let (first, last) = (self.finite(first)?, self.finite(last)?);
        Ok((kind, first, self.code.with(Alu::Sub, last, (*op == Binary::Range).into())))
    }

    fn unrolls(&self, count: u64) -> bool {
        count <= 1 || count.saturating_mul(self.copies as u64) <= MAX_COPIES as u64
    }

    fn copied(&mut self, count: usize, inner: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let outer = self.copies;
        self.copies = outer.saturating_mul(count.max(1));
        let result = inner(self);
        self.copies = outer;
        result
    }

    fn unroll(&mut self, items: Vec<Term>, body: Body<'_, Self>) -> Flow<()> {
        self.copied(items.len(), |this| items.into_iter().try_for_each(|item| this.scoped(|this| body(this, item))))
    }

    pub(super) fn each_between(&mut self, kind: Kind, first: Reg, last: Reg, body: Body<'_, Self>) -> Flow<()> {
        match (self.code.value(first), self.code.value(last)) {
            (Some(first), Some(last)) if last < first || self.unrolls(last.abs_diff(first) + 1) => {
                self.unroll((first..=last).map(|code| Term::Known(kind.value(code))).collect(), body)
            }
            _ => self.count_up(first, last, &mut |this, code| body(this, Term::Scalar(kind, code))),
        }
    }

    pub(super) fn count_up(
        &mut self,
        first: Reg,
        last: Reg,
        body: &mut dyn FnMut(&mut Self, Reg) -> Flow<()>,
    ) -> Flow<()> {
        let width = self.code.range(first).hull(self.code.range(last)).width();
        self.count_few(first, last, usize::try_from(width).unwrap_or(usize::MAX).saturating_add(1), body)
    }

    /// `count_up`, where the caller knows that there are at most so many numbers.
    pub(super) fn count_few(
        &mut self,
        first: Reg,
        last: Reg,
        most: usize,
        body: &mut dyn FnMut(&mut Self, Reg) -> Flow<()>,
    ) -> Flow<()> {
        self.scoped(|this| {
            let cursor = this.temporary(Term::Scalar(Kind::Int, first));
            let range = this.code.range(first).hull(this.code.range(last));
            let counts = Form::Scalar(Kind::Int, Interval::new(range.low, range.high.saturating_add(1)));
            this.repeat_at_most(most, vec![(cursor, counts)], &mut |this, done| {
                let current = this.reg(this.env[cursor].1.clone())?;
                this.guard_that(Alu::LessOrEqual, current, last, done)?;
                let current = this.code.narrow(current, range);
                this.env[cursor].1 = Term::Scalar(Kind::Int, this.code.with(Alu::Add, current, 1));
                body(this, current)
            })
        })
    }

    fn each_on_ray(&mut self, from: &Expr, dir: &Expr, body: Body<'_, Self>) -> Flow<()> {
        let (from, dir) = (self.expr(from)?, self.expr(dir)?);
        let is_still = self.equal(dir.clone(), Term::Known(Value::Dir(Point::STILL)))?;
        self.check(Alu::Equal, is_still, 0)?;
        self.scoped(|this| {
            let cursor = this.temporary(from);
            this.repeat(&mut |this, done| {
                this.env[cursor].1 = this.step(this.env[cursor].1.clone(), &dir, done)?;
                body(this, this.env[cursor].1.clone())
            })
        })
    }

    fn each_known(&mut self, all: &Value, body: Body<'_, Self>) -> Flow<()> {
        if self.unrolls(all.count() as u64) {
            return self.unroll(all.items().map(Term::Known).collect(), body);
        }
        if matches!(all, Value::Set(_)) && all.count() >= self.shape.slots() / 64 && self.are_on_grid(all) {
            let bits = self.cell_bits(all);
            return self.each_cell_in(bits, body);
        }
        let items: Rc<[Value]> = all.items().collect();
        let (first, last) = (self.code.constant(0), self.code.constant(items.len() as i64 - 1));
        self.count_up(first, last, &mut |this, place| body(this, Term::Choice(place, Rc::clone(&items))))
    }

    /// Each cell whose bit is set in a table.
    fn each_cell_in(&mut self, bits: Array, body: Body<'_, Self>) -> Flow<()> {
        let slots = self.shape.slots();
        let (first, last) = (self.code.constant(0), self.code.constant(slots.div_ceil(64) as i64 - 1));
        self.count_up(first, last, &mut |this, place| {
            let (word, base) = (this.code.load(bits, 8, place, Interval::ANY), this.code.with(Alu::Shl, place, 6));
            this.each_bit(&[word], 64, &mut |this, words| {
                let bit = this.code.compute(Alu::TrailingZeros, words[0], words[0]);
                let index = this.code.compute(Alu::Add, base, bit);
                let index = this.code.narrow(index, Interval::below(slots));
                body(this, Term::Cell(index, [0; 3]))
            })
        })
    }

    /// Runs `body` on the words, then on them without their lowest bit, and so on until none of at most `bits` is left.
    pub(super) fn each_bit(
        &mut self,
        words: &[Reg],
        bits: usize,
        body: &mut dyn FnMut(&mut Self, &[Reg]) -> Flow<()>,
    ) -> Flow<()> {
        let as_term = |words: &[Reg]| Term::List(words.iter().map(|word| Term::Scalar(Kind::Word, *word)).collect());
        self.scoped(|this| {
            let cursor = this.temporary(as_term(words));
            let any = Form::List(vec![Form::Scalar(Kind::Word, Interval::ANY); words.len()]);
            this.repeat_at_most(bits, vec![(cursor, any)], &mut |this, done| {
                let words = this.items(this.env[cursor].1.clone())?;
                let words = words.into_iter().map(|word| this.reg(word)).collect::<Flow<Vec<Reg>>>()?;
                let any = this.any_bit(&words);
                this.guard(any, true, done)?;
                this.env[cursor].1 = as_term(&this.without_least(&words));
                body(this, &words)
            })
        })
    }

    fn each_member(&mut self, universe: &Universe, words: &[Reg], body: Body<'_, Self>) -> Flow<()> {
        self.each_bit(words, universe.len(), &mut |this, words| {
            this.least_member(universe, words).and_then(|item| body(this, item))
        })
    }

    fn each_term(&mut self, items: &[Term], is_distinct: bool, body: Body<'_, Self>) -> Flow<()> {
        let mut place = 0;
        self.unroll(items.to_vec(), &mut |this, item| {
            place += 1;
            if is_distinct {
                return body(this, item);
            }
            // Only a parameter gets here, and its body leaves the environment as it was.
            this.aside(|this, repeated| {
                for earlier in &items[..place - 1] {
                    let same = this.equal(item.clone(), earlier.clone())?;
                    this.guard(same, false, repeated)?;
                }
                body(this, item)
            })
        })
    }

    fn each_boxed(&mut self, mut list: Term, item_type: &Type, is_distinct: bool, body: Body<'_, Self>) -> Flow<()> {
        if !is_distinct {
            list = self.call(Operation::Distinct, &[list], Form::Boxed)?.0;
        }
        let count = self
            .call(Operation::Count, std::slice::from_ref(&list), Form::Scalar(Kind::Int, Interval::of_bits(40)))?
            .1[0];
        let (first, last) = (self.code.constant(0), self.code.with(Alu::Sub, count, 1));
        self.count_up(first, last, &mut |this, place| {
            let operands = [list.clone(), Term::Scalar(Kind::Int, place)];
            let item = this.call(Operation::Item, &operands, this.form_of_type(item_type))?.0;
            body(this, item)
        })
    }

    /// Each cell that holds a tile, on a board that never changes: the cells are sorted by tile beforehand.
    fn each_holding(&mut self, code: Reg, body: Body<'_, Self>) -> Flow<()> {
        let (range, store, tables) = (self.code.range(code), self.board.store(), &mut self.workshop.tables);
        self.workshop.bakes_board = true;
        let (mut starts, mut cells) = (Vec::new(), Vec::new());
        if tables.get(&Key::TileStarts(range)).is_none() {
            self.evaluator.budget.reserve(4 * self.shape.cells()).map_err(super::Stop::Limit)?;
            (starts, cells) = with_store!(store, codes => sort_by_tile(codes, range));
        }
        let (starts, cells) =
            (tables.make(Key::TileStarts(range), || (starts, 4)), tables.make(Key::CellsByTile(range), || (cells, 4)));
        let place = self.code.with(Alu::Sub, code, range.low);
        let [first, end] = [place, self.code.with(Alu::Add, place, 1)]
            .map(|place| self.code.load(starts.array, 4, place, Interval::below(self.shape.cells() + 1)));
        let last = self.code.with(Alu::Sub, end, 1);
        self.count_up(first, last, &mut |this, place| {
            let index = this.code.load(cells.array, 4, place, Interval::below(this.shape.slots()));
            body(this, Term::Cell(index, [0; 3]))
        })
    }
}

/// Where each code of the range starts among the cells, with one more for the end; and the cells' indices.
fn sort_by_tile<C: Code>(codes: &[C], range: Interval) -> (Vec<u32>, Vec<u32>) {
    let place = |code: &C| code.code().filter(|code| range.has(*code)).map(|code| (code - range.low) as usize);
    let mut starts = vec![0u32; range.width() as usize + 2];
    codes.iter().filter_map(place).for_each(|place| starts[place + 1] += 1);
    (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
    let (mut next, mut cells) = (starts.clone(), vec![0; starts[starts.len() - 1] as usize]);
    for (index, place) in codes.iter().enumerate().filter_map(|(index, code)| Some((index, place(code)?))) {
        cells[next[place] as usize] = index as u32;
        next[place] += 1;
    }
    (starts, cells)
}
