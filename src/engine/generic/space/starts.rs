//! Fitting start states and fixed values into a layout.

use rustc_hash::FxHashSet;

use super::{Attempt, Space};
use crate::engine::generic::kernel::{Buffer, Interval};
use crate::engine::generic::layout::{FINITE, Form, Kind, Layout, Overlay};
use crate::engine::generic::rules::Rules;
use crate::engine::generic::usage;
use crate::eval::{Choice, Evaluator, Starts};
use crate::model::{Model, Place};
use crate::value::{Ones, Shape, TileKind, Value};

/// The narrowest layout for these starts. What `earlier` had to allow for, it allows for too, and generously: a value
/// that has changed between two searches of a script will go on changing.
pub(super) fn first_layout(
    evaluator: &Evaluator<'_>,
    rules: &Rules,
    starts: &Starts,
    earlier: Option<&Layout>,
) -> Layout {
    let (shape, here) = (starts.board.shape(), evaluator.model.here);
    let mut layout = Layout { overlay: rules.writes_board().then(Overlay::default), ..Layout::default() };
    let carried = rules.sequel.as_ref().map(|sequel| usage::assigned(&sequel.body)).unwrap_or_default();
    let input = |place: Place, form: Form| match earlier
        .and_then(|earlier| earlier.inputs.iter().find(|(own, _)| *own == place))
    {
        _ if carried.contains(&place) => (place, roomy(evaluator.model, &form, shape)),
        Some((_, old)) if *old != form => {
            (place, lifted(old, shape).widened(old.join(&form, shape), &mut Form::unbounded))
        }
        _ => (place, form),
    };
    for var in 0..starts.products.first().map_or(0, Vec::len) {
        let forms = starts.products.iter().map(|product| form_of_choice(&product[var], shape));
        let form = forms.reduce(|a, b| a.join(&b, shape)).expect("there is a product");
        let old = earlier.and_then(|earlier| earlier.fields.iter().find(|(own, _)| *own == var));
        match (&rules.landmarks, old) {
            (Some(landmarks), _) if here == Some(var) => layout.fields.push((var, Form::Choice(landmarks.clone()))),
            (_, Some((_, old))) => layout.fields.push((var, old.join(&form, shape))),
            _ if rules.assigns(var, here) || !matches!(form, Form::Known(_)) => {
                layout.fields.push((var, lifted(&form, shape)))
            }
            _ => layout.inputs.push(input(Place::Var(var), form)),
        }
    }
    let mut outer: Vec<Place> = rules.conditions().flat_map(usage::free_places).collect();
    outer.extend(rules.sequel.iter().flat_map(|sequel| &sequel.locals).map(|local| Place::Local(*local)));
    outer.sort_unstable();
    outer.dedup();
    for place in outer {
        if let Place::Local(local) = place {
            layout.inputs.push(input(place, Form::Known(evaluator.locals[local].clone())));
        }
    }
    layout
}

fn lifted(form: &Form, shape: Shape) -> Form {
    match form {
        Form::Known(Value::Bool(_)) => Form::Scalar(Kind::Bool, Interval::FLAG),
        Form::Known(value) => Form::lift(value, shape),
        _ => form.clone(),
    }
}

/// A form for most values that a script may give to what now has this one.
fn roomy(model: &Model, form: &Form, shape: Shape) -> Form {
    match lifted(form, shape) {
        Form::Scalar(Kind::Int, range) if !FINITE.covers(range) => Form::Scalar(Kind::Int, Interval::ANY),
        Form::Scalar(kind @ (Kind::Int | Kind::Tile(TileKind::Number)), _) => Form::Scalar(kind, FINITE),
        Form::Scalar(kind @ Kind::Tile(_), _) => Form::Scalar(kind, Interval::new(0, char::MAX as i64)),
        Form::Scalar(kind @ Kind::Enum(id), _) => {
            Form::Scalar(kind, Interval::below(model.enums[id as usize].variants.len()))
        }
        lifted => lifted,
    }
}

fn form_of_choice(choice: &Choice, shape: Shape) -> Form {
    match choice {
        Choice::One(value) => Form::Known(value.clone()),
        Choice::Any(Value::Set(set)) if set.len() > 1 && set.cell_bits(shape).is_some() => Form::ON_GRID,
        Choice::Any(items) => {
            items.items().map(Form::Known).reduce(|a, b| a.join(&b, shape)).expect("no product is empty")
        }
    }
}

impl Space {
    /// Clears the last search and numbers the starts of the next. False if they do not fit the layout.
    pub(crate) fn load(&mut self, evaluator: &Evaluator<'_>, starts: &Starts) -> Attempt<bool> {
        self.reset(evaluator.budget)?;
        self.starts.clear();
        let mut codes = std::mem::take(&mut self.memory[Buffer::Inputs]);
        codes.clear();
        if self.layout.is_opaque {
            for start in starts.iter() {
                let number = self.services.workshop.boxes.number(&self.layout.whole(start));
                self.add_start(evaluator, &[number])?;
            }
        } else {
            let fits = self.encode_inputs(evaluator, starts, &mut codes);
            let inputs = codes.len();
            for product in &starts.products {
                if !fits || !self.add_product(evaluator, product, (0, inputs), &mut codes, starts.board.shape())? {
                    return Ok(false);
                }
            }
            codes.truncate(inputs);
        }
        self.memory[Buffer::Inputs] = codes;
        let may_repeat =
            |product: &Vec<Choice>| product.iter().any(|choice| matches!(choice, Choice::Any(Value::List(_))));
        if self.starts.len() > 1 && (starts.products.len() > 1 || starts.products.iter().any(may_repeat)) {
            let mut seen = FxHashSet::default();
            self.starts.retain(|start| seen.insert(*start));
        }
        Ok(true)
    }

    fn encode_inputs(&mut self, evaluator: &Evaluator<'_>, starts: &Starts, codes: &mut Vec<i64>) -> bool {
        let (shape, boxes) = (starts.board.shape(), &mut self.services.workshop.boxes);
        self.layout.inputs.iter().all(|(place, form)| match place {
            Place::Local(local) => form.encode(&evaluator.locals[*local], shape, boxes, codes),
            Place::Var(var) => match &starts.products[..] {
                [product] if let Choice::One(value) = &product[*var] => form.encode(value, shape, boxes, codes),
                products => match products
                    .iter()
                    .map(|product| form_of_choice(&product[*var], shape))
                    .reduce(|a, b| a.join(&b, shape))
                {
                    Some(Form::Known(value)) => form.encode(&value, shape, boxes, codes),
                    _ => false,
                },
            },
        })
    }

    /// Adds each start that goes on from the fields before `field`, whose codes stand in `codes` from `first` on.
    fn add_product(
        &mut self,
        evaluator: &Evaluator<'_>,
        product: &[Choice],
        (field, first): (usize, usize),
        codes: &mut Vec<i64>,
        shape: Shape,
    ) -> Attempt<bool> {
        let Some(&(var, _)) = self.layout.fields.get(field) else {
            self.add_start(evaluator, &codes[first..])?;
            return Ok(true);
        };
        // There may be a start on every cell, and then only the index differs.
        if let ([(_, Form::Cell(_))], Choice::Any(Value::Set(cells)), 0) =
            (&self.layout.fields[..], &product[var], self.packing.mode_words)
            && let (Some(bits), Some(shift)) = (cells.cell_bits(shape), self.cell_shift(var))
        {
            evaluator.budget.reserve(8 * cells.len())?;
            self.starts.extend(Ones::new(bits).map(|index| (index as i64) << shift));
            return Ok(true);
        }
        let mut add = |this: &mut Space, value: &Value| {
            let before = codes.len();
            let fits = this.layout.fields[field].1.encode(value, shape, &mut this.services.workshop.boxes, codes)
                && this.add_product(evaluator, product, (field + 1, first), codes, shape)?;
            codes.truncate(before);
            Ok(fits)
        };
        match &product[var] {
            Choice::One(value) => add(self, value),
            Choice::Any(items) => {
                items.items().try_fold(true, |fits, value| if fits { add(self, &value) } else { Ok(false) })
            }
        }
    }

    /// The overlay's words may be left out of `codes`: at the start they are 0.
    #[inline]
    fn add_start(&mut self, evaluator: &Evaluator<'_>, codes: &[i64]) -> Attempt<()> {
        evaluator.budget.tick(1)?;
        let words = self.packing.mode_words;
        let dense = self.packing.pack(codes, &mut self.memory[Buffer::Scratch][..words]);
        let mode = if words == 0 { 0 } else { self.services.intern(&mut self.memory, evaluator.budget)? };
        self.starts.push(mode << self.packing.dense_bits | dense);
        Ok(())
    }
}
