//! The reference evaluator: it follows the model literally, and so defines what expressions, moves and scripts mean.

mod assign;
mod blame;
mod boxes;
mod collections;
mod compiler;
mod cycle;
mod each;
mod engine;
mod expr;
mod generator;
mod journal;
mod judge;
mod lists;
mod locate;
mod moves;
mod numbering;
mod operators;
mod order;
mod outline;
mod play;
mod print;
mod recursion;
mod regions;
mod repeats;
mod route;
mod scan;
mod script;
mod search;
mod starts;
mod state;
mod statement;
mod steps;
mod tables;
mod take;
mod trail;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::diagnostic::{Result, Span};
use crate::model::{Expr, Model, Type};
use crate::value::{Board, Value};

pub(crate) use compiler::{Compiler, Ran};
pub(crate) use engine::{Arrival, Engine, Finding, Search, Wanted};
pub(crate) use journal::Write;
pub(crate) use judge::Output;
pub(crate) use lists::next_places;
pub(crate) use moves::Successor;
pub(crate) use numbering::Numbering;
pub(crate) use operators::{Site, binary, ternary, unary};
pub(crate) use order::set_of;
pub(crate) use outline::has_changed;
pub(crate) use play::Playing;
pub(crate) use print::shown;
pub use print::{counted, grouped};
pub(crate) use route::{Leg, Route};
pub(crate) use script::Answer;
pub(crate) use starts::{stray_cell, stray_cell_within};
pub(crate) use state::{Choice, Path, Starts, State, Step};
pub(crate) use steps::Steps;

pub(crate) struct Evaluator<'a> {
    pub(crate) model: &'a Model,
    pub(crate) budget: &'a Budget,
    /// One for each of `Model::globals`; the input reader fills those that are read.
    pub(crate) globals: Vec<Value>,
    /// One for each of `Model::locals`.
    pub(crate) locals: Vec<Value>,
    /// The last loop or generator that compiled code gave up half way.
    pub(crate) faulted: Option<Span>,
    /// The board as read.
    pub(crate) board: Arc<Board>,
    /// `None` while it is at work.
    engine: Option<Box<dyn Engine<'a> + 'a>>,
    compiler: Option<Rc<dyn Compiler<'a> + 'a>>,
    outline: outline::Outline<'a>,
    /// Which of `Model::lets` an `expect` has already computed for this case.
    computed: Vec<bool>,
    /// The start states, once they have been needed. They are dropped whenever more input may have been read.
    declared: Option<Starts>,
    measures: scan::Measures,
    recursions: recursion::Recursions,
    /// The `each`es under way, innermost last.
    gatherings: Vec<each::Gathering>,
    /// What `spent` reads.
    pub(crate) spent: i64,
    /// The move under way, if any.
    motion: Option<moves::Motion>,
    journal: journal::Journal,
    script: script::Script,
    /// What a `judge` reads.
    output: Option<Box<dyn Output<'a> + 'a>>,
    /// If present, it counts how often the `require`, `go` or `if` at each place has come out each way.
    pub(crate) branches: Option<FxHashMap<(usize, bool), u64>>,
    /// How often the query or `seek` at each span has been run for this input.
    searches: FxHashMap<Span, u64>,
}

/// What stands in a variable that has no value yet, or whose value has been taken away.
const VACANT: Value = Value::Int(0);

impl<'a> Evaluator<'a> {
    pub(crate) fn new(model: &'a Model, budget: &'a Budget, engine: Box<dyn Engine<'a> + 'a>) -> Evaluator<'a> {
        Evaluator {
            model,
            budget,
            globals: (0..model.globals.len())
                .map(|own| if model.case == Some(own) { Value::Int(1) } else { VACANT })
                .collect(),
            locals: vec![VACANT; model.locals.len()],
            board: Arc::default(),
            compiler: engine.compiler(),
            faulted: None,
            engine: Some(engine),
            outline: outline::Outline::new(model),
            computed: vec![false; model.lets.len()],
            declared: None,
            measures: scan::Measures::default(),
            recursions: recursion::Recursions::default(),
            gatherings: Vec::new(),
            spent: 0,
            motion: None,
            journal: journal::Journal::default(),
            script: script::Script::default(),
            output: None,
            branches: None,
            searches: FxHashMap::default(),
        }
    }

    pub(crate) fn engine_name(&self) -> String {
        self.engine.as_ref().map(|engine| engine.name()).unwrap_or_default()
    }

    /// Evaluates an expression of the input or of a top-level `let`: on the board as read, queries from the start
    /// states.
    pub(crate) fn outer_value(&mut self, expr: &'a Expr) -> Result<Value> {
        self.declared = None;
        self.recursions.forget();
        let value = self.top_level_value(expr);
        // The start states share the board, which the caller may be about to write.
        self.declared = None;
        value
    }

    /// Computes `Model::lets[place]` into its global.
    pub(crate) fn compute_let(&mut self, place: usize) -> Result<()> {
        let binding = &self.model.lets[place];
        self.globals[binding.global] = self.outer_value(&binding.value)?;
        self.computed[place] = true;
        Ok(())
    }

    fn top_level_value(&mut self, expr: &'a Expr) -> Result<Value> {
        self.outline.admit(expr);
        let state = self.stateless();
        self.value(expr, &state)
    }

    /// The board as read, with no value for any variable: it stands for all the start states at once.
    fn stateless(&self) -> State {
        State { vars: Vec::new(), board: Arc::clone(&self.board) }
    }

    /// Counts one turn of the loop at `span`.
    #[inline]
    fn tick(&self, span: Span) -> Result<()> {
        self.budget.tick(1).map_err(|limit| limit.at(span, "this was still running"))
    }

    #[inline]
    fn site<'s>(&self, expr: &'s Expr, board: &'s Board) -> Site<'s>
    where
        'a: 's,
    {
        Site { model: self.model, budget: self.budget, board, ty: &expr.ty, span: expr.span }
    }

    /// The site of a statement, which has no type.
    #[inline]
    fn untyped_site<'s>(&self, span: Span, board: &'s Board) -> Site<'s>
    where
        'a: 's,
    {
        Site { model: self.model, budget: self.budget, board, ty: &Type::Int, span }
    }
}
