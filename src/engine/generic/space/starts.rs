//! Fitting the start states into a layout.

use rustc_hash::FxHashSet;

use super::{Space, first_value};
use crate::budget::Budget;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::kernel::Interval;
use crate::engine::generic::layout::{BoardForm, Form, Geometry, Scalar, rounded};
use crate::engine::generic::runtime::{BoardLog, CLAIMS, Interrupt, SCRATCH, is_small_enough};
use crate::eval::{Choice, Starts};
use crate::model::VarId;
use crate::value::{Ones, Value};

/// The most lists, sets and records in a variable at the start.
const MAX_OBJECTS: usize = 1 << 22;

/// Whether a variable surely has the same value in every start.
#[inline]
pub(super) fn is_fixed(starts: &Starts, var: VarId) -> bool {
    let is_single = |choice: &Choice| !matches!(choice, Choice::Any(items) if items.count() > 1);
    let (first, others) = starts.products.split_first().expect("there is a start");
    is_single(&first[var])
        && others.iter().all(|own| is_single(&own[var]) && first_value(&own[var]) == first_value(&first[var]))
}

/// The narrowest form for a variable's values in the starts, that also covers its form in an earlier search.
pub(super) fn form(starts: &Starts, var: VarId, earlier: Option<&Form>, geometry: &Geometry) -> Attempt<Form> {
    let (mut joined, mut objects) = (None::<Form>, MAX_OBJECTS);
    let mut add = |form: Form| joined = Some(joined.take().map_or(form.clone(), |joined| joined.join(&form, geometry)));
    for product in &starts.products {
        let (Choice::One(value) | Choice::Any(value)) = &product[var];
        match &product[var] {
            _ if !is_small_enough(value, &mut objects) => return Err(Interrupt::Fault),
            Choice::One(value) => add(Form::Known(value.clone())),
            // The evaluator has checked that they are on the grid.
            Choice::Any(cells) if matches!(cells.items().next(), Some(Value::Cell(_))) => add(Form::ON_GRID),
            Choice::Any(items) => items.items().map(Form::Known).for_each(&mut add),
        }
    }
    let form = match joined.expect("there is a start") {
        Form::Known(Value::Bool(_)) => Form::Scalar(Scalar::Bool, Interval::FLAG),
        Form::Known(value) => Form::lift(&value, geometry),
        form => form,
    };
    // Only an earlier start tells of later ones. The cells of an earlier domain may be those of another board.
    Ok(
        match earlier.filter(|earlier| {
            !matches!(earlier, Form::Bits(_) | Form::Tuple(_) | Form::Fields(..) | Form::Boxed) || !geometry.is_dynamic
        }) {
            Some(earlier) => earlier.widened(earlier.join(&form, geometry), &mut rounded),
            None => form,
        },
    )
}

/// Forgets the last search and numbers the starts of the next. False if they do not fit the layout.
#[inline]
pub(super) fn load(space: &mut Space, starts: &Starts, budget: &Budget) -> Attempt<bool> {
    let (machine, layout) = (&mut space.compiled.machine, &space.compiled.layout);
    if !(0..starts.products[0].len()).all(|var| layout.field(var).is_some() || is_fixed(starts, var)) {
        return Ok(false);
    }
    machine.runtime.keys.reset(&mut machine.memory, &space.packing);
    if !machine.runtime.calls.claims.is_empty() {
        machine.runtime.calls.claims.clear();
    }
    // `memset` of no bytes at a dangling address is slow on some processors.
    if !machine.memory[CLAIMS].is_empty() {
        machine.memory.words_mut(CLAIMS).fill(0);
    }
    space.clear_cursors();
    space.starts.clear();
    space.codes.clear();
    for product in &starts.products {
        if !add_product(space, product, 0, budget)? {
            return Ok(false);
        }
    }
    let may_repeat = |product: &Vec<Choice>| product.iter().any(|choice| matches!(choice, Choice::Any(Value::List(_))));
    if space.starts.len() > 1 && (starts.products.len() > 1 || starts.products.iter().any(may_repeat)) {
        let mut seen = FxHashSet::default();
        space.starts.retain(|start| seen.insert(*start));
    }
    Ok(true)
}

/// Adds each start that goes on from the fields before `field`, whose integers stand in `space.codes`.
fn add_product(space: &mut Space, product: &[Choice], field: usize, budget: &Budget) -> Attempt<bool> {
    let layout = &space.compiled.layout;
    let Some(&(var, _)) = layout.fields.get(field) else { return add_start(space, budget).map(|()| true) };
    // There may be a start on every cell, and then only the index differs.
    if let ([(_, Form::Cell(_))], Choice::Any(Value::Set(cells)), 0) =
        (&layout.fields[..], &product[var], space.packing.key_words)
        && let Some(bits) = cells.cell_bits(layout.geometry.shape).filter(|_| layout.board != BoardForm::Mutable)
    {
        budget.reserve(8 * cells.len())?;
        let shift = space.packing.parts[0].shift;
        space.starts.extend(Ones::new(bits).map(|index| (index as i64) << shift));
        return Ok(true);
    }
    let mut add = |value: &Value| {
        let (before, form) = (space.codes.len(), &space.compiled.layout.fields[field].1);
        let fits = space.compiled.machine.converter(budget).encode_interned(value, form, &mut space.codes)?
            && add_product(space, product, field + 1, budget)?;
        space.codes.truncate(before);
        Ok(fits)
    };
    match &product[var] {
        Choice::One(value) => add(value),
        Choice::Any(items) => items.items().try_fold(true, |fits, value| if fits { add(&value) } else { Ok(false) }),
    }
}

/// An overlay's words are left out of the integers: at the start they are 0.
#[inline]
fn add_start(space: &mut Space, budget: &Budget) -> Attempt<()> {
    budget.tick(1)?;
    let (machine, words) = (&mut space.compiled.machine, space.packing.key_words);
    if space.compiled.layout.board == BoardForm::Mutable {
        space.codes.push(BoardLog::unchanged(&mut machine.runtime.heap, &mut machine.memory, budget)?);
    }
    let dense = space.packing.pack(&space.codes, &mut machine.memory.words_mut(SCRATCH)[..words]);
    let key = if words == 0 { 0 } else { machine.runtime.keys.intern(&mut machine.memory, SCRATCH, budget)? };
    space.starts.push(key << space.packing.dense_bits | dense);
    Ok(())
}
