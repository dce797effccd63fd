//! From IR to a kernel, by partial evaluation: what is known now is computed now, and code is written for the rest.
//!
//! It does not know what a search is. An algorithm writes its own loop, and calls `successors` for the moves.
//!
//! A kernel raises no errors. Wherever the evaluator might, or a value outgrows its form, the kernel exits with
//! `Status::Fault`, and the caller asks the evaluator what really happens there. An operation with no lowering for its
//! operands becomes a host call to its meaning, so one unusual line does not slow the rest.

mod bits;
mod board;
mod boxes;
mod calls;
mod cells;
mod collections;
mod condition;
mod constants;
mod each;
mod expr;
pub(super) mod flow;
mod generators;
mod host;
mod incremental;
mod ints;
mod join;
mod lists;
mod masks;
mod memo;
mod moves;
mod objects;
mod ops;
mod overlay;
mod parts;
mod play;
mod records;
mod script;
mod set_masks;
mod state;
mod stencil;
mod stmt;
mod successors;
mod tables;
mod term;
mod tiles;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use cells::{cell_at, index_on_grid};
pub(super) use condition::{assume, flag};
pub(super) use constants::Constants;
pub(super) use each::{count_up, each_bit};
pub(super) use expr::expr;
pub(super) use host::{append, make_room};
pub(super) use ints::within;
pub(super) use script::finish_with;
pub(super) use state::{Packed, Source};
pub(super) use stmt::{run, run_one};
pub(super) use successors::{Edge, Moves, Unchecked, if_path_ends};
pub(super) use term::{Term, reg};
pub(super) use tiles::is_open;

use super::ir::{Label, Place};
use super::kernel::{self, Array, Builder, Interval, Memory, Program, Reg, Scope};
use super::layout::{BoardForm, Form, Geometry, Layout, Overlay};
use super::report::Missed;
use super::runtime::{PARAMETERS, Runtime, SIZES, Slot, Status, new_memory};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Evaluator;
use crate::model::VarId;
use crate::value::{Board, Value};

/// Why no more code follows.
pub(super) enum Stop {
    /// Every path has jumped elsewhere.
    Unreachable,
    /// This cannot be compiled, or not in this way.
    Declined(Missed),
    Limit(Diagnostic),
}

pub(super) type Flow<T> = Result<T, Stop>;

/// Turns the end of one path into `None`, for callers that have other paths to go on with.
pub(super) fn if_reachable<T>(flow: Flow<T>) -> Flow<Option<T>> {
    match flow {
        Err(Stop::Unreachable) => Ok(None),
        other => other.map(Some),
    }
}

/// What a term in the environment stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Name {
    /// For `Place::Board`, the words of the overlay.
    Place(Place),
    /// The sum of the `cost`s that the move has run, and whether it has run one.
    Cost,
    Paid,
    /// A cursor or an accumulator, found by its index.
    Temporary,
}

type Env = Vec<(Name, Term)>;
type Carried = Vec<(usize, Name, Form)>;

/// What lasts from one attempt at a kernel to the next, and then serves the kernel as it runs.
pub(super) struct Context {
    pub(super) memory: Memory,
    pub(super) runtime: Runtime,
    constants: Constants,
    /// The kernel holds something computed from the board's tiles, or from its shape, so it fits no other.
    pub(super) bakes_board: bool,
    pub(super) bakes_shape: bool,
    /// A guess at which cells a set or a write reaches has failed, so none is left out any more.
    pub(super) makes_no_guesses: bool,
    /// A write that changes nothing is logged too, as an `each` that writes beside its item needs.
    pub(super) logs_rewrites: bool,
    /// Whether this is a search, where small sets are worth keeping in registers and loops are worth unrolling far.
    is_search: bool,
    /// The forms that each loop has been found to carry, by its span and the length of its environment, and then by the
    /// index there. An outer loop is written again whenever its own forms widen, and without these the inner ones would
    /// start over each time. The length keeps apart the loops that one piece of source nests.
    carried: FxHashMap<(Span, usize), Carried>,
}

impl Context {
    pub(super) fn new(is_search: bool, board: &Board) -> Context {
        Context {
            memory: new_memory(),
            runtime: Runtime { shape: board.shape(), ..Runtime::default() },
            constants: Constants::default(),
            bakes_board: false,
            bakes_shape: false,
            makes_no_guesses: false,
            logs_rewrites: false,
            is_search,
            carried: FxHashMap::default(),
        }
    }
}

/// What an attempt at a kernel has found out. The kernel is right only if the layout covers it.
#[derive(Default)]
pub(super) struct Observed {
    /// Forms that moves give to fields, and that the layout does not cover.
    pub(super) forms: Vec<(VarId, Form)>,
    /// A larger overlay, if one is needed.
    pub(super) overlay: Option<Overlay>,
    /// The range of the costs of legal moves.
    pub(super) costs: Option<Interval>,
    /// Likely ends for the ranges of ints.
    pub(super) thresholds: Vec<i64>,
    /// The operations left to the evaluator.
    pub(super) evaluated: Vec<Missed>,
    /// The bytes used of `CLAIMS`.
    pub(super) claims: usize,
    /// False if the ranges alone show that no path ever ends.
    pub(super) can_end: bool,
}

impl Observed {
    pub(super) fn is_covered(&self) -> bool {
        self.forms.is_empty() && self.overlay.is_none()
    }
}

/// The state of one attempt at a kernel. The modules beside this one are functions of it.
pub(super) struct Codegen<'g, 'a> {
    pub(super) code: Builder,
    pub(super) layout: &'g Layout,
    pub(super) observed: Observed,
    /// The source of the code being written.
    pub(super) span: Span,
    /// Whether remainders come from tables, which suits a loop whose dividends mostly rise by one.
    pub(super) tabulates_remainders: bool,
    evaluator: &'g mut Evaluator<'a>,
    context: &'g mut Context,
    board: &'g Arc<Board>,
    geometry: Geometry,
    /// As `runtime::SIZES` lists them.
    sizes: [Reg; SIZES],
    env: Env,
    flow: flow::Control,
    /// The ends of the blocks, and the recursions, round the code being written.
    blocks: Vec<(Label, flow::Label)>,
    recursions: Vec<calls::Recursing>,
    /// The slot that owns each variable's object.
    slots: FxHashMap<Place, Slot>,
    /// It changes wherever the board may have.
    board_version: u32,
    /// How many of the moves and marks being written may still need the log of writes.
    undoable: usize,
    is_in_move: bool,
    /// A cell's index, with the code read there; and with its coordinates. Each holds only within its scope, since the
    /// builder may have folded the index by what a branch had shown.
    tiles_read: Vec<(Scope, Reg, Reg)>,
    coordinates: Vec<(Scope, Reg, [Reg; 3])>,
    /// The words that may still be appended to each of these arrays without a test of its capacity.
    room: Vec<(Reg, i64)>,
    /// The objects that are known to be interned, and so are never changed in place.
    interned: Vec<Reg>,
    /// A flag, a cell's index, and a constant set that the cell is in while the flag is 1.
    memberships: Vec<(Reg, Reg, Value)>,
}

impl<'g, 'a> Codegen<'g, 'a> {
    /// Begins a kernel, with the layout's parameters bound.
    pub(super) fn new(
        evaluator: &'g mut Evaluator<'a>,
        context: &'g mut Context,
        layout: &'g Layout,
        board: &'g Arc<Board>,
    ) -> Self {
        let (mut code, geometry) = (Builder::new(evaluator.budget.backend().asserts_ranges()), layout.geometry);
        let (shape, bound, parameters) = (geometry.shape, geometry.bound, code.constant(PARAMETERS.0 as i64));
        let actual = [shape.layers, shape.rows, shape.cols, shape.stride(), shape.layer_stride()];
        let most = [bound.layers, bound.rows, bound.cols, bound.stride(), geometry.slots];
        let sizes = std::array::from_fn(|index| match geometry.is_dynamic {
            true => code.load_word(parameters, index, Interval::new(1, most[index] as i64)),
            false => code.constant(actual[index] as i64),
        });
        let (mut env, mut next) = (Vec::new(), SIZES..);
        for (place, form) in &layout.parameters {
            let mut words = form
                .ranges(&geometry)
                .into_iter()
                .zip(&mut next)
                .map(|(range, index)| code.load_word(parameters, index, range));
            env.push((Name::Place(*place), Term::assemble(form, &mut words)));
        }
        context.runtime.sites.clear();
        context.carried.clear();
        Codegen {
            flow: flow::Control::new(&mut code),
            code,
            layout,
            observed: Observed::default(),
            span: Span::default(),
            tabulates_remainders: false,
            evaluator,
            context,
            board,
            geometry,
            sizes,
            env,
            blocks: Vec::new(),
            recursions: Vec::new(),
            slots: FxHashMap::default(),
            board_version: 0,
            undoable: 0,
            is_in_move: false,
            tiles_read: Vec::new(),
            coordinates: Vec::new(),
            room: Vec::new(),
            interned: Vec::new(),
            memberships: Vec::new(),
        }
    }

    /// Ends the kernel, after a path that has jumped away. `save` writes what a `Done` or `Paused` exit does first.
    pub(super) fn finish(mut self, save: impl Fn(&mut Builder)) -> (Program, Observed) {
        for status in Status::ALL {
            let edges: Vec<kernel::Edge> = self.flow.exits_with(status);
            if !edges.is_empty() {
                self.code.bind(&edges);
                if matches!(status, Status::Done | Status::Paused) {
                    save(&mut self.code);
                }
                self.code.exit(status as u8);
            }
        }
        (self.code.finish(), self.observed)
    }

    /// The register that names an array.
    pub(super) fn array(&mut self, array: Array) -> Reg {
        self.code.constant(array.0 as i64)
    }

    /// Notes that the kernel serves only boards of this one's shape, and gives that.
    pub(super) fn baked_shape(&mut self) -> crate::value::Shape {
        self.context.bakes_shape = true;
        self.geometry.shape
    }

    pub(super) fn get(&self, place: Place) -> Term {
        self.named(Name::Place(place))
    }

    pub(super) fn set(&mut self, place: Place, term: Term) {
        match self.find(Name::Place(place)) {
            Some(index) => self.env[index].1 = term,
            None => self.bind(place, term),
        }
    }

    /// Gives a place a term until the enclosing scope ends.
    pub(super) fn bind(&mut self, place: Place, term: Term) {
        self.env.push((Name::Place(place), term));
    }

    fn is_bound(&self, place: Place) -> bool {
        self.find(Name::Place(place)).is_some()
    }

    fn find(&self, name: Name) -> Option<usize> {
        self.env.iter().rposition(|(own, _)| *own == name)
    }

    fn named(&self, name: Name) -> Term {
        self.env[self.find(name).unwrap_or_else(|| unreachable!("{name:?} is read before it is bound"))].1.clone()
    }

    /// Adds a temporary, and returns its index in the environment.
    fn temporary(&mut self, term: Term) -> usize {
        self.env.push((Name::Temporary, term));
        self.env.len() - 1
    }

    /// Runs `inner`, then forgets the locals that it bound.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let depth = self.env.len();
        let result = inner(self);
        self.env.truncate(depth);
        result
    }

    fn decline<T>(&self, reason: &str) -> Flow<T> {
        Err(Stop::Declined(Missed::at(self.span, reason)))
    }

    fn overlay(&self) -> Option<&'g Overlay> {
        if let BoardForm::Overlay(overlay) = &self.layout.board { Some(overlay) } else { None }
    }

    fn new_slot(&mut self) -> Slot {
        self.context.runtime.heap.new_slot()
    }

    fn slot_of(&mut self, place: Place) -> Slot {
        *self.slots.entry(place).or_insert_with(|| self.context.runtime.heap.new_slot())
    }
}
