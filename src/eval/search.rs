//! Hands queries and `seek`s to the engine.

use std::cmp::Ordering;
use std::mem;
use std::sync::Arc;

use super::order::compare_items;
use super::{Choice, Engine, Evaluator, Search, Starts, State, Wanted, shown};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Expr, ExprKind, Seek};
use crate::value::Value;

impl<'a> Evaluator<'a> {
    pub(super) fn query(&mut self, expr: &Expr, state: &State) -> Result<Value> {
        let ExprKind::Query(query) = &self.outline.in_model(expr).kind else { unreachable!("it is a query") };
        let spare = mem::take(&mut self.script.spare_products);
        let mut starts = self.starts_from(state, spare)?;
        for (var, start) in &query.from {
            match self.choice(start, state)? {
                Choice::Any(items) if items.count() == 0 => starts.products.clear(),
                choice => starts.products.iter_mut().for_each(|product| product[*var] = choice.clone()),
            }
        }
        if let Some(table) = &query.board {
            starts.board = self.value(table, state).and_then(|board| self.as_board(board, table.span))?;
        }
        let within = self.bound(query.within.as_ref(), state)?.map(Bound::limit);
        let modulus = query.modulus.as_ref().map(|modulus| self.modulus(modulus, state)).transpose()?;
        let wanted = self.script.feature(&query.ask);
        let search = Search { span: expr.span, starts, within, modulus, spent: self.spent, wanted };
        self.check_starts(&search)?;
        let finding =
            self.searching(expr.span, |this| this.with_engine(|engine, this| engine.query(this, query, &search)))?;
        if let Some(path) = finding.path.filter(|_| wanted != Wanted::Nothing) {
            self.script.add_leg(expr.span, &path.start, search.spent, path.steps);
        }
        self.keep_room(search.starts.products);
        Ok(finding.value)
    }

    /// Keeps the room of a search's starts for the next. It must share nothing with the state, or the script's next
    /// write would copy that.
    fn keep_room(&mut self, mut products: Vec<Vec<Choice>>) {
        products.truncate(1);
        products.iter_mut().for_each(Vec::clear);
        self.script.spare_products = products;
    }

    /// Whether a state was found; if so it becomes `state`.
    pub(super) fn seek(&mut self, expr: &Expr, state: &mut State) -> Result<bool> {
        let ExprKind::Seek(seek) = &self.outline.in_model(expr).kind else { unreachable!("it is a `seek`") };
        let within = self.bound(seek.within.as_ref(), state)?.map(Bound::limit);
        let spare = mem::take(&mut self.script.spare_products);
        let starts = self.starts_from(state, spare)?;
        let wanted = match (self.outline.trails, self.script.keeps_route) {
            (true, _) => Wanted::Trail,
            (false, true) => Wanted::BestPath,
            (false, false) => Wanted::Nothing,
        };
        let search = Search { span: expr.span, starts, within, modulus: None, spent: self.spent, wanted };
        self.check_starts(&search)?;
        let arrival =
            self.searching(expr.span, |this| this.with_engine(|engine, this| engine.seek(this, seek, &search)))?;
        self.keep_room(search.starts.products);
        let Some(arrival) = arrival else { return Ok(false) };
        *state = arrival.state;
        self.script.has_moved = true;
        if let Some(path) = arrival.path {
            self.took(expr.span, path, search.spent, &state.board);
        }
        self.spend(arrival.cost, expr.span)?;
        Ok(true)
    }

    pub(super) fn spend(&mut self, cost: i64, span: Span) -> Result<()> {
        self.spent = self.spent.checked_add(cost).ok_or_else(|| self.overflow(span, "what the script has spent"))?;
        Ok(())
    }

    /// The place, among distinct and equally near states, of the one with the least keys; an error if a tie remains.
    pub(crate) fn break_tie(&mut self, seek: &Seek, span: Span, states: &[State]) -> Result<usize> {
        let (mut least, mut keys) = (Vec::new(), Vec::new());
        let (mut winner, mut rival) = (0, None);
        for (place, state) in states.iter().enumerate() {
            self.tick(span)?;
            keys.clear();
            for key in &seek.ties {
                keys.push(self.value(key, state).map_err(|error| self.locate(error, state, None))?);
            }
            match if place == 0 { Ordering::Less } else { compare_items(&keys, &least, self.budget)? } {
                Ordering::Less => {
                    (winner, rival) = (place, None);
                    mem::swap(&mut least, &mut keys);
                }
                Ordering::Equal => rival = rival.or(Some(place)),
                Ordering::Greater => {}
            }
        }
        match rival {
            None => Ok(winner),
            Some(rival) => Err(self.unresolved_tie(span, seek, &least, [&states[winner], &states[rival]])),
        }
    }

    /// The error for a cost that does not fit 64 bits. `what` names the cost.
    pub(crate) fn overflow(&self, span: Span, what: &str) -> Diagnostic {
        Diagnostic::spec("overflow", format!("{what} does not fit in 64 bits"))
            .at(span, format!("it passes {}", i64::MAX))
    }

    /// The error for a count of paths that does not fit 64 bits.
    pub(crate) fn too_many_paths(&self, span: Span) -> Diagnostic {
        self.overflow(span, "the number of paths").with_help("count modulo a number, as in `mod 1_000_000_007`")
    }

    pub(super) fn with_engine<T>(&mut self, work: impl FnOnce(&mut dyn Engine<'a>, &mut Self) -> T) -> T {
        let mut engine = self.engine.take().expect("searches are checked not to nest");
        let result = work(&mut *engine, self);
        self.engine = Some(engine);
        result
    }

    /// The current state as the only start, in the room of `products`; or all the starts, if it stands for them.
    pub(super) fn starts_from(&mut self, state: &State, mut products: Vec<Vec<Choice>>) -> Result<Starts> {
        if !self.is_settled(state) {
            return self.kept_starts();
        }
        products.resize_with(1, Vec::new);
        products[0].extend(state.vars.iter().cloned().map(Choice::One));
        Ok(Starts { board: Arc::clone(&state.board), products })
    }

    pub(super) fn check_starts(&self, search: &Search) -> Result<()> {
        let shape = search.starts.board.shape();
        for product in &search.starts.products {
            for (var, choice) in product.iter().enumerate() {
                self.check_start(var, choice.value(), shape, search.span)?;
            }
        }
        Ok(())
    }

    pub(super) fn bound(&mut self, within: Option<&Expr>, state: &State) -> Result<Option<Bound>> {
        let Some(within) = within else { return Ok(None) };
        Ok(Some(match self.value(within, state)? {
            Value::Int(limit) => Bound::Finite(limit),
            Value::Infinity => Bound::Infinite,
            _ => Bound::Finite(-1),
        }))
    }

    fn modulus(&mut self, modulus: &Expr, state: &State) -> Result<i64> {
        match self.value(modulus, state)? {
            Value::Int(modulus @ 1..) => Ok(modulus),
            other => Err(Diagnostic::spec("bad-modulus", "`mod` needs a finite number that is at least 1")
                .at(modulus.span, format!("this is {}", shown(self.model, &other)))),
        }
    }
}

/// The value of a `within`.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    Finite(i64),
    Infinite,
}

impl Bound {
    pub(super) fn limit(self) -> i64 {
        match self {
            Bound::Finite(limit) => limit,
            Bound::Infinite => i64::MAX,
        }
    }
}
