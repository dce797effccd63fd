//! What a spec's `input` item asks of a generator.

use std::collections::BTreeMap;

use super::palette::Palette;
use super::setting::Settings;
use crate::diagnostic::Span;
use crate::input::{all_steps, global_of};
use crate::model::{
    Expect, Expr, ExprKind, GlobalId, GridForm, InputKind, InputStep, Let, Model, ReadForm, ReadItem, Type,
};
use crate::value::TileKind;
use crate::{Options, Spec};

pub(super) struct Plan<'a> {
    pub(super) spec: &'a Spec,
    pub(super) model: &'a Model,
    pub(super) options: Options,
    pub(super) settings: Settings,
    /// What stands outside `cases`.
    pub(super) shared: Block<'a>,
    pub(super) cases: Option<Cases<'a>>,
    /// The integers that say how much else is read.
    pub(super) sizes: BTreeMap<GlobalId, Size>,
    chars: Palette,
    numbers: Palette,
}

pub(super) struct Cases<'a> {
    pub(super) count: Option<&'a Expr>,
    pub(super) block: Block<'a>,
    /// The pass that a `stop if` ends.
    pub(super) closing: Option<Block<'a>>,
}

/// Steps that are read together.
pub(super) struct Block<'a> {
    pub(super) steps: &'a [InputStep],
    pub(super) goals: Vec<Goal<'a>>,
    /// The values and further grids that it reads, but for the fields of records.
    pub(super) globals: Vec<GlobalId>,
    pub(super) has_board: bool,
    /// Whether the ranges of its `read`s hold.
    pub(super) ranged: bool,
}

/// A condition that must come out one way: an `expect` or a `stop if`.
pub(super) struct Goal<'a> {
    pub(super) condition: &'a Expr,
    pub(super) wanted: bool,
    pub(super) expect: Option<&'a Expect>,
    pub(super) span: Span,
    /// The integers that it concerns, if it concerns nothing else.
    pub(super) integers: Option<Vec<GlobalId>>,
    /// Whether it concerns only integers and the board's size.
    pub(super) is_about_sizes: bool,
}

/// What an integer counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Size {
    Side,
    Layers,
    Records,
    Cases,
}

impl<'a> Plan<'a> {
    pub(super) fn new(spec: &'a Spec, options: &Options) -> Plan<'a> {
        let model = spec.model();
        let mut sizes = BTreeMap::new();
        all_steps(&model.input).into_iter().for_each(|step| note_sizes(step, &mut sizes));
        let cases = model.input.iter().find_map(|step| match &step.kind {
            InputKind::Cases(count, steps) => Some(Cases::new(model, count.as_ref(), steps)),
            _ => None,
        });
        Plan {
            spec,
            model,
            options: options.clone(),
            settings: Settings::default(),
            shared: Block::new(model, &model.input),
            cases,
            sizes,
            chars: Palette::new(model, TileKind::Char),
            numbers: Palette::new(model, TileKind::Number),
        }
    }

    pub(super) fn palette(&self, kind: TileKind) -> &Palette {
        match kind {
            TileKind::Char => &self.chars,
            TileKind::Number => &self.numbers,
        }
    }

    /// The definition of a `let`, or else the expression itself.
    pub(super) fn resolve<'e>(&self, expr: &'e Expr) -> &'e Expr
    where
        'a: 'e,
    {
        let defines = |binding: &&Let| expr.kind == ExprKind::Global(binding.global);
        self.model.lets.iter().find(defines).map_or(expr, |binding| self.resolve(&binding.value))
    }
}

impl<'a> Cases<'a> {
    fn new(model: &'a Model, count: Option<&'a Expr>, steps: &'a [InputStep]) -> Cases<'a> {
        let stop = steps.iter().position(|step| matches!(step.kind, InputKind::StopIf(_)));
        let closing = stop.filter(|_| count.is_none()).map(|stop| {
            let mut closing = Block { ranged: false, ..Block::new(model, &steps[..=stop]) };
            closing.goals.iter_mut().for_each(|goal| goal.wanted = true);
            closing
        });
        Cases { count, block: Block::new(model, steps), closing }
    }
}

impl<'a> Block<'a> {
    fn new(model: &'a Model, steps: &'a [InputStep]) -> Block<'a> {
        let mut block = Block { steps, goals: Vec::new(), globals: Vec::new(), has_board: false, ranged: true };
        for step in steps {
            let goal = |condition: &'a Expr, expect: Option<_>| Goal {
                condition,
                wanted: expect.is_some(),
                expect,
                span: step.span,
                integers: only_integers(model, condition),
                is_about_sizes: !condition.any(&is_about_contents),
            };
            match &step.kind {
                InputKind::Read(items) => block.globals.extend(items.iter().filter_map(global_of)),
                InputKind::Grid(Some(global), _) => block.globals.push(*global),
                InputKind::Grid(None, form) => block.has_board = !matches!(form, GridForm::Filled(..)),
                InputKind::Expect(expect) => block.goals.push(goal(&expect.condition, Some(expect))),
                InputKind::StopIf(condition) => block.goals.push(goal(condition, None)),
                InputKind::Ignore(_) | InputKind::Cases(..) => {}
            }
        }
        block
    }
}

impl Goal<'_> {
    pub(super) fn searches(&self) -> bool {
        self.expect.is_some_and(|expect| expect.searches)
    }
}

/// Calls `visit` on each item, and on the fields of records.
pub(super) fn walk_items<'a>(items: &'a [ReadItem], visit: &mut impl FnMut(&'a ReadItem)) {
    for item in items {
        visit(item);
        if let ReadForm::Records { fields, .. } = &item.form {
            walk_items(fields, visit);
        }
    }
}

fn globals_in(expr: &Expr) -> Vec<GlobalId> {
    let mut globals = Vec::new();
    expr.walk(&mut |part| {
        if let ExprKind::Global(global) = part.kind {
            globals.push(global);
        }
    });
    globals
}

fn note_sizes(step: &InputStep, sizes: &mut BTreeMap<GlobalId, Size>) {
    let mut note = |expr: &Expr, size: Size| {
        for global in globals_in(expr) {
            sizes.entry(global).or_insert(size);
        }
    };
    match &step.kind {
        InputKind::Grid(_, GridForm::Sized(size, _) | GridForm::Filled(size, _)) => {
            note(&size.rows, Size::Side);
            note(&size.cols, Size::Side);
            size.layers.iter().for_each(|layers| note(layers, Size::Layers));
        }
        InputKind::Cases(Some(count), _) => note(count, Size::Cases),
        InputKind::Read(items) => walk_items(items, &mut |item| {
            if let ReadForm::Records { count, .. } = &item.form {
                note(count, Size::Records);
            }
        }),
        _ => {}
    }
}

fn is_about_contents(part: &Expr) -> bool {
    matches!(part.kind, ExprKind::Scan(..) | ExprKind::Query(_))
        || matches!(part.ty, Type::Cell | Type::Tile | Type::Record(..))
}

fn only_integers(model: &Model, condition: &Expr) -> Option<Vec<GlobalId>> {
    let needs_more = |part: &Expr| match &part.kind {
        ExprKind::Global(global) => part.ty != Type::Int || model.lets.iter().any(|binding| binding.global == *global),
        ExprKind::Measure(_) => true,
        _ => is_about_contents(part),
    };
    (!condition.any(&needs_more)).then(|| globals_in(condition))
}
