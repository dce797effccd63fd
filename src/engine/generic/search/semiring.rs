//! Dynamic programming over a semiring: the value of a state is the sum, over the edges into it, of the source's value
//! times the edge's. `sweep` and `topological` differ only in how they find an order for the states.

use super::trace::{self, OUTSIDE};
use super::{Count, TABLE};
use crate::engine::generic::codegen::flow;
use crate::engine::generic::codegen::{self, Codegen, Edge, Flow};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::runtime::Status;
use crate::engine::generic::space::{Cursors, Space};
use crate::eval::Path;

/// The cursor that holds the sum of the values of the ends.
const TOTAL: usize = 1;

/// In each the zero is the word 0, so that fresh memory stands for states that are not reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Semiring {
    /// Numbers of paths. They stick at `i64::MIN`, which stands for too many.
    Counting,
    /// Numbers of paths modulo this, from 1 up to it.
    Modular(i64),
    /// Greatest costs, plus `BIAS`.
    MaxPlus,
}

const BIAS: i64 = 1 << 62;

/// What is asked of the dynamic programming.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fold {
    pub(crate) semiring: Semiring,
    pub(crate) allows_negative_costs: bool,
    /// Only for `MaxPlus`.
    pub(crate) wants_path: bool,
}

/// The sum over all the paths.
pub(crate) struct Total {
    word: i64,
    pub(crate) path: Option<Path>,
}

impl Total {
    pub(crate) fn count(&self) -> Count {
        Count(self.word as u64)
    }

    /// `None` if there is no path.
    pub(crate) fn cost(&self) -> Option<i64> {
        (self.word != 0).then_some(self.word - BIAS)
    }
}

impl Fold {
    /// Adds the empty path to the value of a start, at an index of `TABLE`.
    pub(super) fn add_start(self, space: &mut Space, start: i64, index: usize) {
        let entry = &mut space.memory_mut().words_mut(TABLE)[index];
        let new = match self.semiring {
            Semiring::Counting => Count(*entry as u64).plus(Count(1), None).0 as i64,
            Semiring::Modular(modulus) => *entry % modulus + 1,
            Semiring::MaxPlus => BIAS.max(*entry),
        };
        if std::mem::replace(entry, new) != new && self.wants_path {
            trace::Trace::log_start(space, start);
        }
    }

    /// `path` gives the traced path to a state.
    pub(super) fn total<E>(self, word: i64, path: impl FnOnce(i64) -> Result<Path, E>) -> Result<Total, E> {
        Ok(Total { word, path: (self.wants_path && word != 0).then(|| path(OUTSIDE)).transpose()? })
    }

    pub(super) fn total_word(space: &Space) -> i64 {
        space.cursor(TOTAL)
    }
}

/// Writes the code for the number of an edge's step, which is needed only if the edge is logged.
pub(super) type Step<'s> = &'s dyn Fn(&mut Codegen) -> Flow<Reg>;

/// The part of a kernel that does the arithmetic.
pub(super) struct Folder {
    fold: Fold,
    /// The variable for `TOTAL`.
    total: Reg,
    /// The variable for the used length of the log, if a path is wanted.
    logged: Option<Reg>,
}

impl Folder {
    pub(super) fn new(fold: Fold, cg: &mut Codegen, cursors: &mut Cursors) -> Folder {
        Folder {
            fold,
            total: cursors.keep(cg, TOTAL),
            logged: fold.wants_path.then(|| cursors.keep(cg, trace::LOGGED)),
        }
    }

    /// Adds the value of a state where a path may end to the total.
    pub(super) fn end(&self, cg: &mut Codegen, [state, value]: [Reg; 2]) -> Flow<()> {
        let (old, outside) = (cg.code.snapshot(self.total, Interval::ANY), cg.code.constant(OUTSIDE));
        self.add(cg, [old, value], [state, outside], &|cg| Ok(cg.code.constant(0)), |cg, sum| {
            cg.code.assign(self.total, sum)
        })
    }

    /// What an edge makes of its source's value.
    pub(super) fn product(&self, cg: &mut Codegen, value: Reg, edge: &Edge<'_>) -> Flow<Reg> {
        if self.fold.semiring != Semiring::MaxPlus {
            return Ok(value);
        }
        let product = cg.code.compute(Alu::Add, value, edge.cost);
        let fits = codegen::within(cg, product, Interval::new(1, i64::MAX));
        flow::exit_unless(cg, fits, Status::Fault).map(|()| product)
    }

    /// Adds an edge's product to the target's entry, at an index of `TABLE`.
    pub(super) fn relax(
        &self,
        cg: &mut Codegen,
        [source, product]: [Reg; 2],
        step: Step<'_>,
        [target, index]: [Reg; 2],
    ) -> Flow<()> {
        let table = cg.array(TABLE);
        let old = cg.code.load(table, 8, index, Interval::ANY);
        self.add(cg, [old, product], [source, target], step, |cg, sum| cg.code.store(table, 8, index, sum))
    }

    /// Stores the sum of two values, the second of which is not the zero. If it is the greater, the edge is logged.
    fn add(
        &self,
        cg: &mut Codegen,
        [old, new]: [Reg; 2],
        [source, target]: [Reg; 2],
        step: Step<'_>,
        store: impl FnOnce(&mut Codegen, Reg),
    ) -> Flow<()> {
        let plain = cg.code.compute(Alu::Add, old, new);
        let sum = match self.fold.semiring {
            Semiring::MaxPlus => cg.code.compute(Alu::Max, old, new),
            Semiring::Modular(modulus) => {
                let (fits, reduced) =
                    (cg.code.with(Alu::BelowOrEqual, plain, modulus), cg.code.with(Alu::Sub, plain, modulus));
                cg.code.select(fits, plain, reduced)
            }
            // Each count is at most 2^63 and one is at least 1, so a sum that is not positive is too large.
            Semiring::Counting => {
                let (fits, too_many) =
                    (codegen::within(cg, plain, Interval::new(1, i64::MAX)), cg.code.constant(i64::MIN));
                cg.code.select(fits, plain, too_many)
            }
        };
        store(cg, sum);
        let Some(logged) = self.logged else { return Ok(()) };
        let (is_better, zero) = (cg.code.compute(Alu::Less, old, new), cg.code.constant(0));
        flow::when(cg, is_better, |cg| {
            step(cg).and_then(|step| trace::log(cg, logged, [source, target, step, zero, zero]))
        })
    }
}
