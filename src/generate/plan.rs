//! What a spec's `input` item asks of a generator.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::palette::Palette;
use super::setting::Settings;
use crate::diagnostic::Span;
use crate::model::{
    Expect, Expr, ExprKind, GlobalId, GridForm, GridSize, InputKind, InputStep, Let, ListCount, Model, ReadForm,
    ReadItem, Type, all_steps,
};
use crate::value::{TileKind, Value};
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
    /// Those of them that give the columns of a grid, and not its rows.
    pub(super) columns: Vec<GlobalId>,
    /// How each value and each field of a record is read.
    pub(super) forms: BTreeMap<GlobalId, &'a ReadForm>,
    /// The texts of every choice, in the order written.
    pub(super) choices: Vec<&'a Arc<str>>,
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
    Items,
    Cases,
}

impl<'a> Plan<'a> {
    pub(super) fn new(spec: &'a Spec, options: &Options) -> Plan<'a> {
        let model = spec.model();
        let mut sizes = BTreeMap::new();
        all_steps(&model.input).into_iter().for_each(|step| note_sizes(step, &mut sizes));
        let sized = all_steps(&model.input).into_iter().flat_map(grids_of).filter_map(|grid| match grid {
            GridForm::Sized(size, _) | GridForm::Filled(size, _) => Some(size),
            GridForm::Measured { .. } => None,
        });
        let only_in_columns = |size: &GridSize| {
            globals_in(&size.cols).into_iter().filter(|own| !globals_in(&size.rows).contains(own)).collect::<Vec<_>>()
        };
        let columns = sized.flat_map(only_in_columns).collect();
        let (mut forms, mut choices) = (BTreeMap::new(), Vec::new());
        for step in all_steps(&model.input) {
            walk_forms(step, &mut |global, form| {
                forms.entry(global).or_insert(form);
                if let ReadForm::Choice(texts) = form {
                    choices.extend(texts);
                }
            });
        }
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
            columns,
            forms,
            choices,
            chars: Palette::new(model, TileKind::Char),
            numbers: Palette::new(model, TileKind::Number),
        }
    }

    /// The same plan without the settings that fix a side or a cell, for a small model of a large input.
    pub(super) fn with_any_sides(&self) -> Plan<'a> {
        let mut settings = Settings { sides: [None, None], ..self.settings.clone() };
        settings.integers.retain(|global, _| self.sizes.get(global) != Some(&Size::Side));
        settings.values.retain(|_, value| !matches!(value, Value::Cell(_)));
        Plan { settings, ..Plan::new(self.spec, &self.options) }
    }

    /// The block of a case, or for `None` the shared one.
    pub(super) fn block(&self, case: Option<usize>) -> &Block<'a> {
        case.and(self.cases.as_ref()).map_or(&self.shared, |cases| &cases.block)
    }

    /// Whether some grid has no fixed size.
    pub(super) fn has_free_sides(&self) -> bool {
        let mut grids = all_steps(&self.model.input).into_iter().flat_map(grids_of);
        self.sizes.values().any(|size| *size == Size::Side) || grids.any(|own| matches!(own, GridForm::Measured { .. }))
    }

    /// Whether the tiles of an empty cell are a range, as heights and costs are.
    pub(super) fn has_many_plain_tiles(&self) -> bool {
        let notations = all_steps(&self.model.input).into_iter().flat_map(grids_of).filter_map(GridForm::notation);
        notations.map(|own| self.palette(own.kind())).any(|palette| palette.groups[0].len() > 3)
    }

    /// The integers that are read, those in lists and records too.
    pub(super) fn integers(&self) -> impl Iterator<Item = GlobalId> + '_ {
        fn is_integer(form: &ReadForm) -> bool {
            if let ReadForm::List(list) = form { is_integer(&list.item) } else { matches!(form, ReadForm::Int(_)) }
        }
        self.forms.iter().filter(|(_, form)| is_integer(form)).map(|(global, _)| *global)
    }

    pub(super) fn palette(&self, kind: TileKind) -> &Palette {
        match kind {
            TileKind::Char => &self.chars,
            TileKind::Number => &self.numbers,
        }
    }

    /// How the part of a value is read that `path` leads to, through lists and records. For a tile of a word, that is
    /// as the word.
    pub(super) fn form_at(&self, global: GlobalId, path: &[usize]) -> Option<(GlobalId, &'a ReadForm)> {
        path.iter().try_fold((global, *self.forms.get(&global)?), |(global, form), &place| match form {
            ReadForm::List(list) => Some((global, &list.item)),
            ReadForm::Record(_, fields) => fields.iter().filter_map(ReadItem::value).nth(place),
            _ => Some((global, form)),
        })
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
                InputKind::Read(items) => block.globals.extend(items.iter().filter_map(ReadItem::global)),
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

/// Whether `form` reads a list whose length nothing states.
pub(super) fn is_uncounted(form: &ReadForm) -> bool {
    match form {
        ReadForm::List(list) => !matches!(list.count, ListCount::Stated(_)),
        form => matches!(form, ReadForm::Word(_)),
    }
}

/// Calls `visit` on each form of a `read` and then on those inside it, with the value or field that it belongs to.
pub(super) fn walk_forms<'a>(step: &'a InputStep, visit: &mut dyn FnMut(GlobalId, &'a ReadForm)) {
    fn walk<'a>((global, form): (GlobalId, &'a ReadForm), visit: &mut dyn FnMut(GlobalId, &'a ReadForm)) {
        visit(global, form);
        match form {
            ReadForm::List(list) => walk((global, &list.item), visit),
            ReadForm::Record(_, fields) => fields.iter().filter_map(ReadItem::value).for_each(|it| walk(it, visit)),
            _ => {}
        }
    }
    if let InputKind::Read(items) = &step.kind {
        items.iter().filter_map(ReadItem::value).for_each(|value| walk(value, visit));
    }
}

/// The grids that a step reads or fills, at any depth.
pub(super) fn grids_of(step: &InputStep) -> Vec<&GridForm> {
    let mut grids = Vec::from_iter(if let InputKind::Grid(_, grid) = &step.kind { Some(grid) } else { None });
    walk_forms(step, &mut |_, form| {
        if let ReadForm::Grid(grid, _) = form {
            grids.push(grid);
        }
    });
    grids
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
    if let InputKind::Cases(Some(count), _) = &step.kind {
        note(count, Size::Cases);
    }
    walk_forms(step, &mut |_, form| {
        if let ReadForm::List(list) = form
            && let ListCount::Stated(count) = &list.count
        {
            note(count, Size::Items);
        }
    });
    for grid in grids_of(step) {
        if let GridForm::Sized(size, _) | GridForm::Filled(size, _) = grid {
            note(&size.rows, Size::Side);
            note(&size.cols, Size::Side);
            size.layers.iter().for_each(|layers| note(layers, Size::Layers));
        }
    }
}

fn is_about_contents(part: &Expr) -> bool {
    part.reads_board() || matches!(part.ty, Type::Cell | Type::Tile | Type::Text | Type::Grid | Type::Record(..))
}

fn only_integers(model: &Model, condition: &Expr) -> Option<Vec<GlobalId>> {
    let needs_more = |part: &Expr| match &part.kind {
        ExprKind::Global(global) => part.ty != Type::Int || model.lets.iter().any(|binding| binding.global == *global),
        _ => part.reads_shape() || is_about_contents(part),
    };
    (!condition.any(&needs_more)).then(|| globals_in(condition))
}
