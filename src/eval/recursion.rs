//! Functions that call themselves: each value is remembered, and the depth is bounded by memory alone.
//!
//! The calls under way stand in a list. A call is evaluated on the native stack until that is deep. Then the
//! evaluations under way are dropped, which is safe because a function has no effects, and the list is worked off from
//! its end. By a dropped call's turn, the one that it was waiting for is remembered.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::numbering::hash;
use super::order::equal_items;
use super::{Evaluator, State, VACANT, counted, shown};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Expr, ExprKind, Recursive, Stmt, VarId};
use crate::value::Value;

/// The levels of expressions and blocks that calls may hold on the native stack.
const MAX_LEVELS: usize = 200;
const MAX_OFFERS: usize = 8;
/// How many calls of a cycle its error shows.
const CALLS_SHOWN: usize = 6;

#[derive(Default)]
pub(super) struct Recursions {
    /// By the number of the copy, once it has been called.
    copies: FxHashMap<usize, Arc<Callee>>,
    /// By the instance of an outermost function, while no call of it is under way.
    memos: FxHashMap<usize, Memo>,
    /// Those of the outermost calls under way, innermost last.
    running: Vec<Memo>,
    levels: usize,
    /// By the number of the copy: how often a call of it has been offered to a compiler.
    offers: FxHashMap<usize, usize>,
    /// The error on its way up is no error, but drops the evaluations under way.
    is_unwinding: bool,
}

/// A copy of a function, with what its body is like.
struct Callee {
    function: Arc<Recursive>,
    levels: usize,
    vars: Vec<VarId>,
    reads_board: bool,
    reads_spent: bool,
    reads_trail: bool,
}

/// The calls of an outermost function, and of those in it that call it back.
#[derive(Default)]
struct Memo {
    /// What the values depend on: the stamp of the board, and the variables and `spent`, as far as each is read.
    inputs: (Option<(u64, u64)>, Vec<Value>),
    calls: Vec<Call>,
    /// The place of each call, by its hash. One whose hash is taken uses the next free one.
    places: FxHashMap<u64, usize>,
    /// The places of the calls under way, innermost last.
    pending: Vec<usize>,
}

struct Call {
    copy: Arc<Callee>,
    arguments: Vec<Value>,
    /// `None` while it is under way.
    value: Option<Value>,
}

impl Recursions {
    /// Drops the values, which may depend on what has been read.
    pub(super) fn forget(&mut self) {
        self.memos.clear();
        self.offers.clear();
    }

    /// Compiled code forgets the values when the call ends, so only the first few calls are worth offering.
    pub(super) fn may_offer(&mut self, function: &Recursive) -> bool {
        let offers = self.offers.entry(function.copy).or_default();
        *offers += 1;
        *offers <= MAX_OFFERS && self.running.is_empty()
    }

    fn memo(&mut self) -> &mut Memo {
        self.running.last_mut().expect("an outermost call is under way")
    }
}

impl Callee {
    fn new(function: &Arc<Recursive>, variables: usize) -> Callee {
        let body = &function.body;
        let has = |test: fn(&ExprKind) -> bool| body.any(&|part| test(&part.kind));
        let searches = has(|kind| matches!(kind, ExprKind::Query(_)));
        Callee {
            function: Arc::clone(function),
            levels: 2 + levels(body),
            vars: (0..variables).filter(|var| searches || body.any(&|part| part.kind == ExprKind::Var(*var))).collect(),
            reads_board: body.any(&|part| part.reads_board() || part.reads_shape()),
            reads_spent: searches || has(|kind| *kind == ExprKind::Spent),
            reads_trail: has(|kind| matches!(kind, ExprKind::Trail(_))),
        }
    }
}

/// How deep the evaluator goes for an expression, calls of itself aside.
fn levels(expr: &Expr) -> usize {
    fn of_block(block: &[Stmt]) -> usize {
        let of_stmt = |stmt: &Stmt| {
            let (exprs, blocks) = stmt.children();
            exprs.into_iter().map(levels).chain(blocks.map(of_block)).max().unwrap_or(0)
        };
        2 + block.iter().map(of_stmt).max().unwrap_or(0)
    }
    let own = if let ExprKind::Fold(_, clauses, _) = &expr.kind { 2 + clauses.len() } else { 1 };
    match &expr.kind {
        ExprKind::Block(block) => of_block(block),
        _ => own + expr.children().into_iter().map(levels).max().unwrap_or(0),
    }
}

impl Evaluator<'_> {
    /// A call of a function that is not being called already.
    pub(super) fn call_recursive(
        &mut self,
        function: &Arc<Recursive>,
        arguments: Vec<Value>,
        span: Span,
        state: &State,
    ) -> Result<Value> {
        let new = || Arc::new(Callee::new(function, self.model.state.len()));
        let copy = Arc::clone(self.recursions.copies.entry(function.copy).or_insert_with(new));
        if !function.is_outermost {
            return self.recurse(function.copy, arguments, span, state);
        }
        let values = copy.vars.iter().filter_map(|var| state.vars.get(*var).cloned());
        let values: Vec<Value> = values.chain(copy.reads_spent.then_some(Value::Int(self.spent))).collect();
        let inputs = (copy.reads_board.then(|| state.board.stamp()), values);
        let memo = match self.recursions.memos.remove(&function.instance).filter(|_| !copy.reads_trail) {
            Some(memo) if memo.inputs.0 == inputs.0 && equal_items(&memo.inputs.1, &inputs.1, self.budget)? => memo,
            _ => Memo { inputs, ..Memo::default() },
        };
        self.recursions.running.push(memo);
        let mut result = self.recurse(function.copy, arguments, span, state);
        while mem::take(&mut self.recursions.is_unwinding)
            || (result.is_ok() && !self.recursions.memo().pending.is_empty())
        {
            result = self.finish_call(state);
        }
        if let Err(limit) = &result
            && limit.labels().is_empty()
        {
            let label = format!("this had gone {} deep", counted(self.recursions.memo().pending.len() as u64, "call"));
            result = result.map_err(|limit| limit.at(span, label));
        }
        let memo = self.recursions.running.pop().expect("it was pushed above");
        result.inspect(|_| _ = self.recursions.memos.insert(function.instance, memo))
    }

    pub(super) fn recurse(&mut self, copy: usize, arguments: Vec<Value>, span: Span, state: &State) -> Result<Value> {
        self.tick(span)?;
        let (copy, budget) = (Arc::clone(&self.recursions.copies[&copy]), self.budget);
        let (memo, mut hash) = (self.recursions.memo(), hash(&arguments, budget)? ^ copy.function.instance as u64);
        let new = memo.calls.len();
        loop {
            let place = *memo.places.entry(hash).or_insert(new);
            let Some(known) = memo.calls.get(place) else { break };
            if known.copy.function.instance == copy.function.instance
                && equal_items(&known.arguments, &arguments, budget)?
            {
                return known.value.clone().ok_or_else(|| self.circular(place, span));
            }
            hash = hash.wrapping_add(1);
        }
        if new == memo.calls.capacity() {
            budget
                .reserve(2 * size_of_val(&memo.calls[..]))
                .map_err(|limit| limit.at(span, "its values fill the memory"))?;
        }
        memo.calls.push(Call { copy, arguments, value: None });
        memo.pending.push(new);
        if self.recursions.levels > MAX_LEVELS {
            self.recursions.is_unwinding = true;
            // `call_recursive` catches this, so nobody sees it.
            return Err(Diagnostic::limit("memory-limit", "the calls go too deep"));
        }
        self.finish_call(state)
    }

    /// Evaluates the innermost call under way.
    fn finish_call(&mut self, state: &State) -> Result<Value> {
        let memo = self.recursions.running.last().expect("an outermost call is under way");
        let place = *memo.pending.last().expect("a call is under way");
        let Call { copy, arguments, .. } = &memo.calls[place];
        let (copy, function) = (Arc::clone(copy), &*copy.function);
        let outer: Vec<Value> =
            self.locals[function.locals.clone()].iter_mut().map(|own| mem::replace(own, VACANT)).collect();
        function.parameters.iter().zip(arguments).for_each(|(local, argument)| self.locals[*local] = argument.clone());
        self.recursions.levels += copy.levels;
        let value = self.value(&copy.function.body, state);
        self.recursions.levels -= copy.levels;
        self.locals[copy.function.locals.clone()].iter_mut().zip(outer).for_each(|(own, outer)| *own = outer);
        let (value, memo) = (value?, self.recursions.memo());
        memo.pending.pop();
        Ok(memo.calls[place].value.insert(value).clone())
    }

    /// The error for a call, at `span`, of the one under way at `place`.
    #[cold]
    fn circular(&self, place: usize, span: Span) -> Diagnostic {
        let memo = self.recursions.running.last().expect("an outermost call is under way");
        let written = |place: &usize| {
            let Call { copy, arguments, .. } = &memo.calls[*place];
            let arguments: Vec<String> = arguments.iter().map(|argument| shown(self.model, argument)).collect();
            format!("{}({})", copy.function.name, arguments.join(", "))
        };
        let cycle = &memo.pending[memo.pending.iter().rposition(|own| *own == place).unwrap_or(0)..];
        let mut chain: Vec<String> = cycle.iter().take(CALLS_SHOWN).map(written).collect();
        chain.extend((cycle.len() > CALLS_SHOWN).then(|| format!("… {} more", cycle.len() - CALLS_SHOWN)));
        Diagnostic::spec("circular-call", format!("{} needs its own value", written(&place)))
            .at(span, "this calls it again")
            .with_note(format!("the calls are {} → {}", chain.join(" → "), written(&place)))
            .with_help("each call must lead towards a case that calls nothing; where the way can loop, use a query or `region`")
    }
}
