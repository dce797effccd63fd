//! The ways in which a value of the language is held in integers.

use std::rc::Rc;

use super::Boxes;
use crate::engine::generic::kernel::Interval;
use crate::value::{MARGIN, Ones, Point, Shape, Tile, TileKind, Value};

/// The ints that a kernel handles. Two of them add without wrapping, and the ends of `i64` are free to be the infinities.
pub(crate) const FINITE: Interval = Interval::new(-(1 << 62) + 1, (1 << 62) - 1);
/// The most items that a set held as bits may draw on.
pub(crate) const MAX_MEMBERS: usize = 511;
const MAX_CHOICES: usize = 64;
const MAX_LIST: usize = 64;

/// How far off the grid a cell may be, by layer, row and column. It never exceeds the board's margin.
pub(crate) type Slack = [u64; 3];

/// The items that a set may hold, ascending. Bit `i` stands for item `i`, and the bit after the last is always clear.
pub(crate) type Universe = Rc<[Value]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    Bool,
    Tile(TileKind),
    Enum(u32),
    /// Sixty-four bits that are no value of the language.
    Word,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// Always this value, so it needs no integer.
    Known(Value),
    Scalar(Kind, Interval),
    /// The place of the value among these.
    Choice(Rc<[Value]>),
    /// A cell's index.
    Cell(Slack),
    /// The coordinates of a cell, or of a direction.
    Point {
        is_cell: bool,
        ranges: [Interval; 3],
    },
    List(Vec<Form>),
    Bits(Universe),
    /// The value's number in `Boxes`. Any value has this form.
    Boxed,
}

impl Kind {
    /// The kind and code of a value that fits one register.
    #[inline]
    pub(crate) fn of(value: &Value) -> Option<(Kind, i64)> {
        match *value {
            Value::Int(int) => FINITE.has(int).then_some((Kind::Int, int)),
            Value::Infinity => Some((Kind::Int, i64::MAX)),
            Value::NegativeInfinity => Some((Kind::Int, i64::MIN)),
            Value::Bool(truth) => Some((Kind::Bool, truth.into())),
            Value::Tile(tile) => FINITE.has(tile.code()).then_some((Kind::Tile(tile.kind()), tile.code())),
            Value::Enum(id, variant) => Some((Kind::Enum(id), variant.into())),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn value(self, code: i64) -> Value {
        match (self, code) {
            (Kind::Int, i64::MAX) => Value::Infinity,
            (Kind::Int, i64::MIN) => Value::NegativeInfinity,
            (Kind::Int | Kind::Word, _) => Value::Int(code),
            (Kind::Bool, _) => Value::Bool(code != 0),
            (Kind::Tile(kind), _) => Value::Tile(Tile::new(kind, code)),
            (Kind::Enum(id), _) => Value::Enum(id, code as u32),
        }
    }
}

impl Form {
    pub(crate) const ON_GRID: Form = Form::Cell([0; 3]);

    /// The number of integers.
    pub(crate) fn len(&self) -> usize {
        match self {
            Form::Known(_) => 0,
            Form::Scalar(..) | Form::Choice(_) | Form::Cell(_) | Form::Boxed => 1,
            Form::Point { .. } => 3,
            Form::List(items) => items.iter().map(Form::len).sum(),
            Form::Bits(universe) => universe.len() / 64 + 1,
        }
    }

    pub(crate) fn ranges(&self, shape: Shape) -> Vec<Interval> {
        match self {
            Form::Known(_) => Vec::new(),
            Form::Scalar(_, range) => vec![*range],
            Form::Choice(values) => vec![Interval::below(values.len())],
            Form::Cell(_) => vec![Interval::below(shape.slots())],
            Form::Point { ranges, .. } => ranges.to_vec(),
            Form::List(items) => items.iter().flat_map(|item| item.ranges(shape)).collect(),
            Form::Bits(universe) => word_ranges(universe.len()).collect(),
            Form::Boxed => vec![Interval::of_bits(40)],
        }
    }

    /// Appends the value's integers. False, with some perhaps appended, if the value does not have this form.
    pub(crate) fn encode(&self, value: &Value, shape: Shape, boxes: &mut Boxes, out: &mut Vec<i64>) -> bool {
        let mut push = |code: Option<i64>| code.map(|code| out.push(code)).is_some();
        match (self, value) {
            (Form::Known(known), _) => known == value,
            (Form::Scalar(kind, range), _) => {
                push(Kind::of(value).filter(|(own, code)| own == kind && range.has(*code)).map(|(_, code)| code))
            }
            (Form::Choice(values), _) => push(values.iter().position(|own| own == value).map(|place| place as i64)),
            (Form::Cell(_), Value::Cell(cell)) => push(shape.index(*cell).map(|index| index as i64)),
            (Form::Point { ranges, .. }, Value::Cell(point) | Value::Dir(point)) => {
                ranges.iter().zip(point.parts()).all(|(range, part)| push(range.has(part).then_some(part)))
            }
            (Form::List(forms), Value::List(items)) => {
                forms.len() == items.len()
                    && forms.iter().zip(items.iter()).all(|(form, item)| form.encode(item, shape, boxes, out))
            }
            (Form::Bits(universe), Value::Set(set)) => {
                let start = out.len();
                out.resize(start + self.len(), 0);
                set.iter().all(|item| {
                    universe.binary_search(&item).map(|bit| out[start + bit / 64] |= 1 << (bit % 64)).is_ok()
                })
            }
            (Form::Boxed, _) => push(Some(boxes.number(value))),
            _ => false,
        }
    }

    /// Takes `self.len()` integers.
    pub(crate) fn decode(&self, codes: &mut impl Iterator<Item = i64>, shape: Shape, boxes: &Boxes) -> Value {
        let mut next = || codes.next().expect("a code for each of the form's integers");
        match self {
            Form::Known(value) => value.clone(),
            Form::Scalar(kind, _) => kind.value(next()),
            Form::Choice(values) => values[next() as usize].clone(),
            Form::Cell(_) => Value::Cell(shape.point(next() as usize)),
            Form::Point { is_cell: true, .. } => Value::Cell(Point::new(next(), next(), next())),
            Form::Point { .. } => Value::Dir(Point::new(next(), next(), next())),
            Form::List(items) => Value::list(items.iter().map(|item| item.decode(codes, shape, boxes))),
            Form::Bits(universe) => {
                let words: Vec<u64> = (0..self.len()).map(|_| next() as u64).collect();
                Value::set(Ones::new(&words).map(|bit| universe[bit].clone()))
            }
            Form::Boxed => boxes.value(next()).clone(),
        }
    }

    /// A form for every value of either. Where `self` already is one, it is `self`.
    pub(crate) fn join(&self, other: &Form, shape: Shape) -> Form {
        match (self, other) {
            _ if self == other => self.clone(),
            (Form::Boxed, _) | (_, Form::Boxed) => Form::Boxed,
            (Form::Choice(values), Form::Known(value)) if values.contains(value) => self.clone(),
            (Form::Known(value), _) => Form::lift(value, shape).join(other, shape),
            (_, Form::Known(value)) => self.join(&Form::lift(value, shape), shape),
            (Form::Choice(own), Form::Choice(more)) if more.len() <= MAX_CHOICES || own.len() <= 4 * MAX_CHOICES => {
                let new: Vec<Value> = more.iter().filter(|value| !own.contains(value)).cloned().collect();
                if new.is_empty() || own.len() + new.len() <= MAX_CHOICES {
                    return Form::Choice(own.iter().cloned().chain(new).collect());
                }
                Form::spread(own, shape).join(other, shape)
            }
            (Form::Choice(values), _) => Form::spread(values, shape).join(other, shape),
            (_, Form::Choice(values)) => self.join(&Form::spread(values, shape), shape),
            (Form::Scalar(kind, a), Form::Scalar(same, b)) if kind == same => Form::Scalar(*kind, a.hull(*b)),
            (Form::Cell(a), Form::Cell(b)) => Form::Cell([0, 1, 2].map(|axis| a[axis].max(b[axis]))),
            (Form::Cell(slack), Form::Point { .. }) => Form::coordinates(*slack, shape).join(other, shape),
            (Form::Point { .. }, Form::Cell(slack)) => self.join(&Form::coordinates(*slack, shape), shape),
            (Form::Point { is_cell, ranges: a }, Form::Point { ranges: b, .. }) => {
                Form::Point { is_cell: *is_cell, ranges: [0, 1, 2].map(|axis| a[axis].hull(b[axis])) }
            }
            (Form::List(a), Form::List(b)) if a.len() == b.len() => {
                Form::List(a.iter().zip(b).map(|(a, b)| a.join(b, shape)).collect())
            }
            (Form::Bits(a), Form::Bits(b)) => Form::bits(a.iter().chain(b.iter()).cloned(), shape),
            _ => Form::Boxed,
        }
    }

    /// The joined form with each growing end of a range put where `stretch` says, so that a repeated join soon settles.
    pub(crate) fn widened(&self, joined: Form, stretch: &mut impl FnMut(Interval, Interval) -> Interval) -> Form {
        let mut widen = |old: Interval, new: Interval| if old == new { new } else { stretch(old, new).hull(new) };
        match (self, joined) {
            (Form::Scalar(Kind::Int, old), Form::Scalar(kind, new)) => Form::Scalar(kind, widen(*old, new)),
            (Form::Scalar(Kind::Word, old), Form::Scalar(kind, new)) if *old != new => {
                Form::Scalar(kind, Interval::ANY)
            }
            (Form::Point { ranges: old, .. }, Form::Point { is_cell, ranges: new }) => {
                Form::Point { is_cell, ranges: [0, 1, 2].map(|axis| widen(old[axis], new[axis])) }
            }
            (Form::List(old), Form::List(new)) => {
                Form::List(old.iter().zip(new).map(|(old, new)| old.widened(new, stretch)).collect())
            }
            (_, joined) => joined,
        }
    }

    /// A `stretch` that takes each growing end as far as it can go.
    pub(crate) fn unbounded(old: Interval, new: Interval) -> Interval {
        let low = if new.low < old.low { FINITE.low } else { new.low };
        Interval::new(low, if new.high > old.high { FINITE.high } else { new.high })
    }

    /// The least form of a value that can also hold others like it.
    pub(crate) fn lift(value: &Value, shape: Shape) -> Form {
        match value {
            Value::Dir(_) | Value::Record(..) => Form::Choice(Rc::new([value.clone()])),
            _ => Form::spread_one(value, shape),
        }
    }

    /// A form for all the values that is no `Choice`.
    pub(crate) fn spread(values: &[Value], shape: Shape) -> Form {
        values
            .iter()
            .map(|value| Form::spread_one(value, shape))
            .reduce(|a, b| a.join(&b, shape))
            .unwrap_or(Form::Boxed)
    }

    fn spread_one(value: &Value, shape: Shape) -> Form {
        match value {
            Value::Cell(cell) if shape.contains(*cell) => Form::ON_GRID,
            Value::Cell(point) | Value::Dir(point) if point.parts().iter().all(|part| FINITE.has(*part)) => {
                Form::Point { is_cell: matches!(value, Value::Cell(_)), ranges: point.parts().map(Interval::one) }
            }
            Value::List(items) if items.len() <= MAX_LIST => {
                Form::List(items.iter().cloned().map(Form::Known).collect())
            }
            Value::Set(set) if set.len() <= MAX_MEMBERS => Form::bits(set.iter(), shape),
            _ => Kind::of(value).map_or(Form::Boxed, |(kind, code)| Form::Scalar(kind, Interval::one(code))),
        }
    }

    /// The form of the sets drawn from these items: bits, if they are few and simple.
    pub(crate) fn bits(items: impl Iterator<Item = Value>, shape: Shape) -> Form {
        let mut items: Vec<Value> = items.collect();
        items.sort();
        items.dedup();
        let is_simple = |item: &Value| match item {
            Value::Cell(cell) => shape.contains(*cell),
            Value::Dir(_) => true,
            _ => Kind::of(item).is_some_and(|(kind, _)| Kind::of(&items[0]).is_some_and(|(first, _)| first == kind)),
        };
        if items.len() <= MAX_MEMBERS && items.iter().all(is_simple) { Form::Bits(items.into()) } else { Form::Boxed }
    }

    /// The coordinates that a cell with this slack can have.
    pub(crate) fn coordinate_ranges(slack: Slack, shape: Shape) -> [Interval; 3] {
        let sizes = [shape.layers, shape.rows, shape.cols];
        [0, 1, 2].map(|axis| Interval::new(-(slack[axis] as i64), sizes[axis].max(1) as i64 - 1 + slack[axis] as i64))
    }

    fn coordinates(slack: Slack, shape: Shape) -> Form {
        Form::Point { is_cell: true, ranges: Form::coordinate_ranges(slack, shape) }
    }

    /// The most slack that a cell's index can bear.
    pub(crate) fn margin(shape: Shape) -> Slack {
        [shape.layer_margin() as u64, MARGIN as u64, MARGIN as u64]
    }
}

/// The range of each word of a set of `members` bits.
pub(super) fn word_ranges(members: usize) -> impl Iterator<Item = Interval> {
    (0..=members / 64).map(move |word| Interval::of_bits((members - 64 * word).min(64) as u32))
}
