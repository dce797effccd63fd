//! The successor function: a kernel that lists the edges out of some states, and keeps no queue and no visited set.
//!
//! The searches in `informed` are written on it in plain Rust, since their time goes on bounds and hashing. To them a
//! state is the words of its key, which holds all of it.

use smallvec::SmallVec;

use crate::diagnostic::Diagnostic;
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Flow, Moves, Source, Term};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg};
use crate::engine::generic::layout::{Density, FINITE, Overlay, Packing, Scalar};
use crate::engine::generic::runtime::{Interrupt, KEYS, Status, algorithm_array};
use crate::engine::generic::space::{Algorithm, Cursors, Run, Setting};
use crate::eval::{Path, State, shown};
use crate::model::{self, Query};

/// For each state: what has been spent there, which the kernel replaces with its result; and where its edges end.
const HEADS: Array = algorithm_array(1);
const EDGES: Array = algorithm_array(2);

/// The cursors: the number of states, whether their estimates are wanted and not their edges, the state in hand, and
/// the used length of `EDGES`.
const COUNT: usize = 1;
const IS_ESTIMATING: usize = 2;
const CURRENT: usize = 3;
const USED: usize = 4;

/// An edge is its cost, its step's number and its target's estimate, and then the target.
const PREFIX: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Expansion {
    wants: Wants,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wants {
    Cost,
    /// The edges name their steps.
    Path,
    /// That, and a state where `where` holds has its edges too.
    Graph,
}

impl Algorithm for Expansion {
    type Request = Wants;
    type Scratch = ();

    fn choose(wants: Wants, setting: &Setting<'_>) -> Option<(Expansion, Packing)> {
        let density = Density { position: None, counter: None, is_position_major: false, narrow_bits: 0, max_bits: 0 };
        Some((Expansion { wants }, Packing::new(&setting.layout.ranges(), density)))
    }

    fn write(self, cg: &mut Codegen, problem: &Problem, packing: &Packing, cursors: &mut Cursors) -> Flow<()> {
        let (used, zero) = (cursors.keep(cg, USED), cg.code.constant(0));
        let (next, count) = (cg.code.variable(zero), Cursors::load(cg, COUNT, Interval::ANY));
        let top = cg.code.begin_loop();
        let is_more = cg.code.compute(Alu::Less, next, count);
        flow::exit_unless(cg, is_more, Status::Done)?;
        let (state, heads) = (cg.code.snapshot(next, Interval::of_bits(32)), cg.array(HEADS));
        Cursors::store(cg, CURRENT, state);
        let head = cg.code.with(Alu::Mul, state, 2);
        flow::block(cg, |cg, done| {
            let source = Source::unpack(cg, packing, state)?;
            self.expand(cg, problem, &source, [head, used], done)
        })?;
        let end = cg.code.with(Alu::Add, head, 1);
        cg.code.store(heads, 8, end, used);
        cg.code.increase(next, 1);
        cg.code.jump(top);
        Ok(())
    }

    fn describe(self, _: Interval) -> String {
        "The kernel only lists each state's moves, and the search takes them in its own order.".to_owned()
    }
}

impl Expansion {
    fn expand(
        self,
        cg: &mut Codegen,
        problem: &Problem,
        source: &Source<'_>,
        [head, used]: [Reg; 2],
        done: Label,
    ) -> Flow<()> {
        let (heads, edges, [zero, one]) = (cg.array(HEADS), cg.array(EDGES), [0, 1].map(|int| cg.code.constant(int)));
        if let Some(estimate) = &problem.estimate {
            let is_estimating = Cursors::load(cg, IS_ESTIMATING, Interval::FLAG);
            flow::when(cg, is_estimating, |cg| {
                let value = codegen::expr(cg, estimate).and_then(|value| codegen::reg(cg, value))?;
                cg.code.store(heads, 8, head, value);
                flow::jump(cg, done)
            })?;
        }
        let spent = cg.code.load(heads, 8, head, Interval::new(0, FINITE.high));
        cg.bind(Place::Spent, Term::Scalar(Scalar::Int, spent));
        cg.code.store(heads, 8, head, zero);
        codegen::if_path_ends(cg, problem, done, |cg| {
            cg.code.store(heads, 8, head, one);
            if self.wants == Wants::Graph { Ok(()) } else { flow::jump(cg, done) }
        })?;
        codegen::make_room(cg, edges, used)?;
        let list = &mut |cg: &mut Codegen, edge: codegen::Edge<'_>, _| {
            let step = if self.wants != Wants::Cost { edge.step(cg)? } else { zero };
            codegen::append(cg, edges, used, &[&[edge.cost, step, zero], &edge.target.key[..]].concat())
        };
        Moves::plain(problem, source, false, list).for_each(cg)
    }
}

/// Some states, and once they have been expanded, their edges.
pub(crate) struct Batch {
    width: usize,
    words: Vec<i64>,
    /// What it cost to reach each state.
    pub(super) costs: Vec<i64>,
    heads: Vec<i64>,
    edges: Vec<i64>,
}

pub(super) struct Edge<'b> {
    /// Of the path up to the target.
    pub(super) cost: i64,
    pub(super) step: u32,
    /// The spec's `estimate` at the target, or 0 if that is more. `i64::MAX` is infinite.
    pub(super) estimate: i64,
    pub(super) target: &'b [i64],
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.costs.clear();
    }

    pub(super) fn push(&mut self, words: &[i64], cost: i64) {
        self.words.extend_from_slice(words);
        self.costs.push(cost);
    }

    /// The first state where a path may end. It has no edges, but for `Wants::Graph`.
    pub(super) fn end(&self) -> Option<usize> {
        self.heads.iter().step_by(2).position(|is_end| *is_end == 1)
    }

    #[inline]
    pub(super) fn edges(&self, state: usize) -> impl ExactSizeIterator<Item = Edge<'_>> + DoubleEndedIterator {
        let spent = self.costs[state];
        self.records(state).map(move |edge| Edge {
            cost: spent + edge[0],
            step: edge[1] as u32,
            estimate: edge[2].max(0),
            target: &edge[PREFIX..],
        })
    }

    #[inline]
    fn records(&self, state: usize) -> std::slice::ChunksExact<'_, i64> {
        let first = if state == 0 { 0 } else { self.heads[2 * state - 1] };
        self.edges[first as usize..self.heads[2 * state + 1] as usize].chunks_exact(PREFIX + self.width)
    }
}

/// The number that these bits of a state make, the lowest first.
#[inline]
pub(crate) fn number_in(words: &[i64], bits: &[u32]) -> usize {
    bits.iter().rfold(0, |number, bit| number << 1 | (words[*bit as usize / 64] >> (bit % 64) & 1) as usize)
}

/// The host's side.
pub(crate) struct Expander<'e, 'r, 'a> {
    pub(in crate::engine::generic) run: &'e mut Run<'r, 'a, Expansion>,
    pub(in crate::engine::generic) effort: &'e Effort<'e>,
    pub(in crate::engine::generic) query: &'e Query,
    /// The words in a state.
    pub(super) width: usize,
    starts: Vec<i64>,
}

impl<'e, 'r, 'a> Expander<'e, 'r, 'a> {
    /// `NotApplicable` if there is only one state.
    pub(in crate::engine::generic) fn new(
        run: &'e mut Run<'r, 'a, Expansion>,
        query: &'e Query,
        effort: &'e Effort<'e>,
    ) -> Attempt<Self> {
        let (width, keys) = (run.space.packing.key_words, &run.space.memory()[KEYS]);
        let starts = run.space.starts.iter().flat_map(|own| &keys[*own as usize * width..][..width]).copied().collect();
        if width == 0 { Err(Interrupt::NotApplicable) } else { Ok(Expander { run, effort, query, width, starts }) }
    }

    pub(crate) fn start(&self, index: usize) -> &[i64] {
        &self.starts[index * self.width..][..self.width]
    }

    pub(super) fn batch(&self) -> Batch {
        Batch { width: self.width, words: Vec::new(), costs: Vec::new(), heads: Vec::new(), edges: Vec::new() }
    }

    /// A batch of one state that does not exist, with an edge to each start.
    pub(super) fn starts(&mut self) -> Attempt<Batch> {
        let edges: Vec<i64> = self.starts.chunks(self.width).flat_map(|own| [&[0; PREFIX], own].concat()).collect();
        let mut batch = Batch { costs: vec![0], heads: vec![0, edges.len() as i64], edges, ..self.batch() };
        self.estimate_targets(&mut batch)?;
        Ok(batch)
    }

    /// The greatest cost of a path that counts.
    pub(super) fn last(&self) -> i64 {
        self.run.search.bound().unwrap_or(i64::MAX - 1)
    }

    pub(super) fn has_estimate(&self) -> bool {
        self.query.estimate.is_some()
    }

    pub(super) fn expand(&mut self, batch: &mut Batch) -> Attempt<()> {
        let earlier = self.run.search.spent;
        if batch.costs.iter().any(|cost| earlier.saturating_add(*cost) > FINITE.high) {
            return Err(Interrupt::Fault);
        }
        self.resume(&batch.words, batch.costs.iter().map(|cost| earlier + cost), false)?;
        let (memory, used) = (self.run.space.memory(), self.run.space.cursor(USED) as usize);
        memory[HEADS][..2 * batch.costs.len()].clone_into(&mut batch.heads);
        memory[EDGES][..used].clone_into(&mut batch.edges);
        self.effort.budget.visit(batch.costs.len() as u64)?;
        self.effort.spend(4 + (2 + self.run.space.work_per_state() as usize) * batch.costs.len() + used / 2)?;
        self.estimate_targets(batch)
    }

    fn resume(&mut self, words: &[i64], heads: impl ExactSizeIterator<Item = i64>, is_estimating: bool) -> Attempt<()> {
        let count = heads.len();
        self.put(words);
        let memory = self.run.space.memory_mut();
        if memory[HEADS].len() < 2 * count {
            memory[HEADS].resize(2 * count, 0);
        }
        memory.words_mut(HEADS).iter_mut().step_by(2).zip(heads).for_each(|(head, value)| *head = value);
        for (cursor, value) in [(COUNT, count as i64), (IS_ESTIMATING, is_estimating.into()), (USED, 0)] {
            self.run.space.set_cursor(cursor, value);
        }
        let before = self.effort.budget.work();
        self.run.resume()?;
        self.effort.spend((self.effort.budget.work() - before) as usize)
    }

    /// Makes these the states with the first numbers.
    fn put(&mut self, words: &[i64]) {
        let memory = self.run.space.memory_mut();
        if memory[KEYS].len() < words.len() {
            memory[KEYS].resize(words.len(), 0);
        }
        memory.words_mut(KEYS)[..words.len()].copy_from_slice(words);
    }

    pub(crate) fn state(&mut self, words: &[i64]) -> Attempt<State> {
        self.put(words);
        self.run.state(0)
    }

    /// The path from a start by the steps with these numbers, if one is wanted.
    pub(super) fn path(&mut self, start: &[i64], steps: impl ExactSizeIterator<Item = u32>) -> Attempt<Option<Path>> {
        self.put(start);
        (self.run.algorithm.wants != Wants::Cost).then(|| self.run.path(0, steps)).transpose()
    }

    /// The bits that hold the number of one of an overlay's cells, the lowest first.
    pub(in crate::engine::generic) fn bits_of_cell(&self, overlay: &Overlay, place: usize) -> SmallVec<[u32; 8]> {
        let (packing, first) = (&self.run.space.packing, self.run.space.compiled.layout.board_parts().start);
        let bit = |plane: usize| packing.bit(first + plane * overlay.words_per_plane(), place);
        (0..overlay.planes()).map(bit).collect()
    }

    /// Fills in the estimates of a batch's targets, and holds the spec to its promise on these states and edges.
    fn estimate_targets(&mut self, batch: &mut Batch) -> Attempt<()> {
        let Some(estimate) = &self.query.estimate else { return Ok(()) };
        let (width, sources) = (self.width, batch.words.len() / self.width);
        batch.edges.chunks(PREFIX + width).for_each(|edge| batch.words.extend_from_slice(&edge[PREFIX..]));
        let count = batch.words.len() / width;
        if let Err(interrupt) = self.resume(&batch.words, (0..count).map(|_| 0), true) {
            let Interrupt::Fault = interrupt else { return Err(interrupt) };
            let state = self.state(&batch.words[self.run.space.cursor(CURRENT) as usize * width..][..width])?;
            let error = self.run.evaluator.value(estimate, &state).err();
            return Err(error.map_or(interrupt, |error| self.run.evaluator.locate(error, &state, None).into()));
        }
        self.effort.spend(4 * count)?;
        let heads = &self.run.space.memory()[HEADS];
        let estimates: SmallVec<[i64; 64]> = (0..sources).map(|own| heads[2 * own]).collect();
        batch.edges.chunks_mut(PREFIX + width).zip(sources..).for_each(|(edge, own)| edge[2] = heads[2 * own]);
        batch.words.truncate(sources * width);
        for (index, own) in estimates.into_iter().enumerate() {
            let is_steep =
                |edge: &&[i64]| edge[2] != i64::MAX && (own == i64::MAX || edge[2].saturating_add(edge[0]) < own);
            let steep = batch.records(index).find(is_steep);
            if steep.is_some() || (batch.heads[2 * index] == 1 && own > 0) {
                return Err(self.broken_promise(estimate, &batch.words[index * width..][..width], own, steep)?.into());
            }
        }
        Ok(())
    }

    /// The error for an estimate that is above 0 at an end, or that `edge` lowers by more than it costs.
    #[cold]
    fn broken_promise(
        &mut self,
        estimate: &model::Expr,
        words: &[i64],
        own: i64,
        edge: Option<&[i64]>,
    ) -> Attempt<Diagnostic> {
        let (state, model) = (self.state(words)?, self.run.evaluator.model);
        let int = |code: i64| shown(model, &Scalar::Int.value(code));
        let (message, label) = match edge {
            None => ("`estimate` is above 0 where a path ends".to_owned(), format!("this is {} there", int(own))),
            Some(edge) => {
                let (target, evaluator) = (self.state(&edge[PREFIX..])?, &mut *self.run.evaluator);
                let all = evaluator.successors(&self.query.moves, &state, self.run.search.spent).unwrap_or_default();
                let found = all.iter().find(|own| own.state == target && own.cost == edge[0]);
                let name =
                    found.map_or("a move".to_owned(), |own| format!("the move {}", evaluator.shown_move(&own.step)));
                let message = format!("{name} costs {}, but lowers `estimate` by more", edge[0]);
                (message, format!("this falls from {} to {}", int(own), int(edge[2])))
            }
        };
        let error = Diagnostic::spec("broken-estimate", message).at(estimate.span, label).with_help(
            "an estimate must be at most 0 at the goal, and fall by no more than each move costs; lower it, or leave it out",
        );
        Ok(self.run.evaluator.locate(error, &state, None))
    }
}
