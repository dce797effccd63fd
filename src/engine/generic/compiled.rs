//! A kernel with the facts that it was specialised to, which tell whether it can serve another run.

use std::sync::Arc;

use super::codegen::Context;
use super::ir::Place;
use super::kernel::{CodeCache, Kernel, Program};
use super::layout::{BoardForm, Form, Geometry, Layout, parameter_form};
use super::runtime::{BOARD, Interrupt, Machine, unshares_cheaply};
use crate::budget::Budget;
use crate::value::{Board, TileKind, Value};

pub(super) type Attempt<T> = Result<T, Interrupt>;

pub(super) struct Compiled {
    pub(super) machine: Machine,
    pub(super) layout: Layout,
    /// The kind and the width of the board's codes.
    codes: (TileKind, usize),
    /// The stamp of the only board that it fits, if it was computed from the tiles.
    stamp: Option<(u64, u64)>,
    bakes_shape: bool,
}

impl Compiled {
    /// `expected` is a guess at the turns of the kernel's main loop.
    pub(super) fn new(
        program: Program,
        mut context: Context,
        layout: Layout,
        board: &Board,
        (code, budget): (&CodeCache, &Budget),
        expected: u64,
    ) -> Compiled {
        if layout.board == BoardForm::Mutable {
            context.memory.allow_writes(BOARD);
        }
        let kernel = Kernel::new(program, code, budget.backend(), expected);
        Compiled {
            machine: Machine::new(kernel, context.memory, context.runtime),
            layout,
            codes: (board.kind(), board.store().width()),
            stamp: context.bakes_board.then(|| board.stamp()),
            bakes_shape: context.bakes_shape,
        }
    }

    /// Sets the parameters for a run on this board. False if the kernel does not fit them, or the board.
    #[inline]
    pub(super) fn load(&mut self, values: &[Value], board: &Board, budget: &Budget) -> Attempt<bool> {
        let (geometry, shape) = (&mut self.layout.geometry, board.shape());
        let serves = geometry.shape == shape || (!self.bakes_shape && geometry.serves(shape));
        if !serves
            || self.codes != (board.kind(), board.store().width())
            || self.stamp.is_some_and(|stamp| stamp != board.stamp())
        {
            return Ok(false);
        }
        geometry.shape = shape;
        self.machine.load(&self.layout, values, shape, budget)
    }

    /// The layout for the next kernel to generalise. There is none if that kernel will fit only one board anyway, as
    /// this one does: it may as well be specialised to everything.
    pub(super) fn into_precedent(self, board: &Board) -> Option<Layout> {
        let is_other_board = self.stamp.is_some_and(|stamp| stamp.0 != board.stamp().0);
        let is_other_shape =
            self.bakes_shape && self.layout.geometry.is_dynamic && self.layout.geometry.shape != board.shape();
        (!is_other_board && !is_other_shape).then_some(self.layout)
    }

    /// The kernel's instructions, for `explain --dump`.
    pub(super) fn listing(&self) -> Vec<String> {
        self.machine.kernel.program().listing(&|site| self.machine.runtime.sites[site as usize].name())
    }
}

/// A layout with no fields yet, whose parameters cover these values and what the earlier layout did.
pub(super) fn first_layout(
    places: &[Place],
    values: &[Value],
    board: &Arc<Board>,
    earlier: Option<&Layout>,
) -> Attempt<Layout> {
    let geometry = earlier.map_or(Geometry::fixed(board.shape()), |earlier| earlier.geometry.widened(board.shape()));
    let mut parameters = Vec::<(Place, Form)>::new();
    for (place, value) in places.iter().zip(values) {
        if !unshares_cheaply(value) {
            return Err(Interrupt::Fault);
        }
        let old = earlier.and_then(|earlier| earlier.parameters.iter().find(|(own, _)| own == place));
        parameters.push((*place, parameter_form(old.map(|(_, form)| form), value, &geometry)));
    }
    Ok(Layout { fields: Vec::new(), parameters, board: BoardForm::Constant, geometry })
}
