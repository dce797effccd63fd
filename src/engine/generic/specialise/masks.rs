//! Loops over a set of bits that need no loop: a test of every member, or a write at every member, is a few masks.
//!
//! That takes code in which each cell that is looked at or written is known once the member is, such as `c + down`.

use super::sets::{Shift, shifts};
use super::tiles::Wanted;
use super::{Flow, Slot, Specialiser, Status, Stop, Term, bind};
use crate::diagnostic::Cause;
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::Universe;
use crate::engine::generic::usage;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, LocalId, Pattern, Place, Stmt, StmtKind, Type, Unary};
use crate::value::Value;

/// With more shifts than this for each word, a loop over the few members is quicker.
const MAX_SHIFTS: usize = 6;

/// A local that runs over the members of a set, and the items that it can be.
#[derive(Clone, Copy)]
struct Member<'u>(LocalId, &'u Universe);

impl Specialiser<'_, '_> {
    /// Whether the test is not `usual` for some choice of the clauses, of which the first runs over a set of bits.
    pub(super) fn exceptions(&mut self, clauses: &[Clause], test: &Expr, usual: bool) -> Flow<Option<Reg>> {
        let [Clause::For(local, set), rest @ ..] = clauses else { return Ok(None) };
        if !matches!(set.ty, Type::Set(_)) || rest.iter().any(|clause| reads(clause.expr(), *local)) {
            return Ok(None);
        }
        self.attempt(|this| {
            let Term::Bits(universe, members) = this.expr(set)? else { return Err(Stop::Dead) };
            this.fold_flags(Fold::Any, rest, &mut |this| {
                let mut words = this.passing(Member(*local, &universe), test)?;
                for (word, members) in words.iter_mut().zip(&members) {
                    let unusual = this.code.with(Alu::Xor, *word, -i64::from(usual));
                    *word = this.code.compute(Alu::And, *members, unusual);
                }
                Ok(this.any_bit(&words))
            })
        })
    }

    /// The bits of the items that pass a test; those beyond the universe may be anything. `Dead` if it takes a loop.
    fn passing(&mut self, member: Member<'_>, test: &Expr) -> Flow<Vec<Reg>> {
        let Member(local, universe) = member;
        if let Some(results) = self.for_each_item(member, test)? {
            return Ok(self.mask(universe.len(), |place| results[place] == Value::Bool(true)));
        }
        match &test.kind {
            ExprKind::Unary(Unary::Not, inner) => {
                Ok(self.passing(member, inner)?.into_iter().map(|word| self.code.with(Alu::Xor, word, -1)).collect())
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let alu = if matches!(test.kind, ExprKind::And(..)) { Alu::And } else { Alu::Or };
                let (a, b) = (self.passing(member, a)?, self.passing(member, b)?);
                Ok(self.wordwise(alu, &a, &b))
            }
            ExprKind::Binary(Binary::In, item, set) if !reads(set, local) => {
                let items = self.for_each_item(member, item)?.ok_or(Stop::Dead)?;
                let Term::Bits(own, words) = self.expr(set)? else { return Err(Stop::Dead) };
                self.gather(&own, &words, &items)
            }
            ExprKind::Is(cell, pattern)
                if cell.ty == Type::Cell && !pattern.computed.iter().any(|part| reads(part, local)) =>
            {
                let cells = self.for_each_item(member, cell)?.ok_or(Stop::Dead)?;
                self.holding(&cells, pattern)
            }
            _ => Err(Stop::Dead),
        }
    }

    /// A bit for each of the cells: whether its tile fits the pattern now.
    fn holding(&mut self, cells: &[Value], pattern: &Pattern) -> Flow<Vec<Reg>> {
        let (overlay, wanted) = (self.overlay.ok_or(Stop::Dead)?, self.wanted(pattern)?);
        self.workshop.bakes_board = true;
        let words = self.matching(overlay, &wanted)?;
        let mut words = self.gather(&overlay.cells, &words, cells)?;
        let lasting =
            |cell: &Value| self.board.get(cell.point()).filter(|_| overlay.cells.binary_search(cell).is_err());
        let tiles: Vec<_> = cells.iter().map(lasting).collect();
        for (place, tile) in tiles.iter().enumerate() {
            if let Some(tile) = tile.filter(|_| !tiles[..place].contains(tile)) {
                let code = self.code.constant(tile.code());
                let fits = self.matches(code, tile.kind(), &wanted, false);
                let holders = self.mask(cells.len(), |place| tiles[place] == Some(tile));
                let hits: Vec<Reg> = holders.into_iter().map(|word| self.code.compute(Alu::Mul, fits, word)).collect();
                words = self.wordwise(Alu::Or, &words, &hits);
            }
        }
        Ok(words)
    }

    /// Does `for c in set { grid[…] = tile }` for all the members at once. False if it is not that simple.
    pub(super) fn write_each(&mut self, local: LocalId, set: &Expr, body: &[Stmt]) -> Flow<bool> {
        let ([Stmt { kind: StmtKind::Write(cell, tile), .. }], Some(overlay)) = (body, self.overlay) else {
            return Ok(false);
        };
        if !matches!(set.ty, Type::Set(_)) || reads(tile, local) || tile.any(&usage::looks_at_board) {
            return Ok(false);
        }
        let operands = self.attempt(|this| {
            let Term::Bits(universe, members) = this.expr(set)? else { return Err(Stop::Dead) };
            let cells = this.for_each_item(Member(local, &universe), cell)?.ok_or(Stop::Dead)?;
            let places = cells.iter().enumerate();
            let places = places.filter_map(|(from, cell)| Some((from, overlay.cells.binary_search(cell).ok()?)));
            let (kind, code) = this.tile(tile)?;
            let shifts = few(shifts(places), cells.len()).filter(|_| kind == this.board.kind()).ok_or(Stop::Dead)?;
            let likely = if cells[..] == universe[..] { cells.clone() } else { this.cells_likely_in(Interval::ANY)? };
            Ok((members, cells, shifts, code, likely))
        })?;
        let Some((members, cells, shifts, code, likely)) = operands else { return Ok(false) };
        let tiles = self.likely_tiles(code);
        if tiles.is_empty() {
            return Ok(false);
        }
        if !self.demand(overlay, likely, &tiles)? {
            return Ok(true);
        }
        let (shape, number) = (self.shape, self.number_of(overlay, code)?);
        self.check(Alu::NotEqual, number, 0)?;
        let off_grid = self.mask(cells.len(), |place| !shape.contains(cells[place].point()));
        let unforeseen = self.mask(cells.len(), |place| {
            shape.contains(cells[place].point()) && overlay.cells.binary_search(&cells[place]).is_err()
        });
        for (barred, status) in [(off_grid, Status::Fault), (unforeseen, Status::Surprise)] {
            let strays = self.wordwise(Alu::And, &members, &barred);
            let has_stray = self.any_bit(&strays);
            let is_clear = self.code.not(has_stray);
            self.exit_unless(is_clear, status)?;
        }
        let written = self.shuffle(&members, &shifts, overlay.cells.len());
        let wanted = Wanted { varying: vec![(self.board.kind(), code, code)], ..Wanted::default() };
        let originals = self.matching_at_start(overlay, &wanted)?;
        // A cell that gets its first tile back must read as never written, or equal boards would differ.
        let restored = self.wordwise(Alu::And, &written, &originals);
        let changed = self.wordwise(Alu::Xor, &written, &restored);
        let mut words = Vec::new();
        for (plane, old) in self.planes().iter().enumerate() {
            let plane = self.code.constant(plane as i64);
            let bit = self.bit(number, plane);
            let set: Vec<Reg> = changed.iter().map(|word| self.code.compute(Alu::Mul, *word, bit)).collect();
            let stale = self.wordwise(Alu::And, old, &written);
            let cleared = self.wordwise(Alu::Xor, old, &stale);
            words.extend(self.wordwise(Alu::Or, &cleared, &set));
        }
        self.set_planes(words);
        Ok(true)
    }

    /// The value of an expression for each item, if all else that it reads is known, and none is an error.
    fn for_each_item(&mut self, Member(local, universe): Member<'_>, expr: &Expr) -> Flow<Option<Vec<Value>>> {
        let own = Slot::Place(Place::Local(local));
        let state = self.scoped(|this| {
            this.env.push((own, Term::int(0)));
            Ok(this.known_state(expr))
        })?;
        let Some(mut state) = state else { return Ok(None) };
        let mut results = Vec::with_capacity(universe.len());
        for item in universe.iter() {
            bind(Place::Local(local), item.clone(), &mut state, &mut self.evaluator.locals);
            match self.evaluator.value(expr, &state) {
                Ok(result) => results.push(result),
                Err(error) if error.cause() == Cause::Limit => return Err(Stop::Limit(error)),
                Err(_) => return Ok(None),
            }
        }
        Ok(Some(results))
    }

    /// A bit for each of the items: whether it is in the set.
    fn gather(&mut self, universe: &Universe, words: &[Reg], items: &[Value]) -> Flow<Vec<Reg>> {
        let places = items.iter().enumerate().filter_map(|(to, item)| Some((universe.binary_search(item).ok()?, to)));
        let shifts = few(shifts(places), items.len()).ok_or(Stop::Dead)?;
        Ok(self.shuffle(words, &shifts, items.len()))
    }

    fn mask(&mut self, members: usize, is_set: impl Fn(usize) -> bool) -> Vec<Reg> {
        let mut words = vec![0; members / 64 + 1];
        (0..members).for_each(|place| words[place / 64] |= i64::from(is_set(place)) << (place % 64));
        words.into_iter().map(|word| self.code.constant(word)).collect()
    }

    fn wordwise(&mut self, alu: Alu, a: &[Reg], b: &[Reg]) -> Vec<Reg> {
        a.iter().zip(b).map(|(a, b)| self.code.compute(alu, *a, *b)).collect()
    }
}

fn reads(expr: &Expr, local: LocalId) -> bool {
    usage::reads(expr, Place::Local(local))
}

fn few(shifts: Vec<Shift>, members: usize) -> Option<Vec<Shift>> {
    (shifts.len() <= MAX_SHIFTS * (members / 64 + 1)).then_some(shifts)
}
