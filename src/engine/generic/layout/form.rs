//! Forms: the ways in which a value of the language is held in integers. A form is also an abstract type, in that it
//! says which values there can be, so forms are joined and widened like the intervals in them.

use std::rc::Rc;

use super::{Geometry, Overhang, locate};
use crate::engine::generic::kernel::Interval;
use crate::value::{Point, Shape, Tile, TileKind, Value};

/// The ints that a kernel handles. Two of them add without wrapping, and the ends of `i64` are free to be the
/// infinities.
pub(crate) const FINITE: Interval = Interval::new(-(1 << 62) + 1, (1 << 62) - 1);
/// The most items that a set held in registers may draw on.
pub(crate) const MAX_DOMAIN: usize = 511;
const MAX_CHOICES: usize = 64;
/// The most registers for a list.
pub(crate) const MAX_TUPLE: usize = 64;
/// The most fields of a record in registers.
pub(crate) const MAX_FIELDS: usize = 16;

/// The items that a set may hold, ascending. Bit `i` stands for item `i`, and the bit after the last is always clear.
pub(crate) type Domain = Rc<[Value]>;

/// The word form of the items of a list or a set. `None` if it never has any.
pub(crate) type Items = Option<Rc<Form>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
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
    Scalar(Scalar, Interval),
    /// The value's index among these.
    Choice(Rc<[Value]>),
    /// A cell's index.
    Cell(Overhang),
    /// The coordinates of a cell, or of a direction. As an item of an object they are packed into one word.
    Point {
        is_cell: bool,
        ranges: [Interval; 3],
    },
    /// A list of fixed length, with no object in it.
    Tuple(Vec<Form>),
    /// A record or a tuple whose fields are atoms, each in integers of its own.
    Fields(u32, Vec<Form>),
    /// A set, as a bit for each item of a domain.
    Bits(Domain),
    /// This and the rest are *objects*: the integer is the number of an array in the heap.
    List(Items),
    Set(Items),
    Record(u32, Rc<[Form]>),
    Table(Table),
    /// A `Value` that only the host can look into. Any value has this form.
    Boxed,
}

/// A further grid, or a table of costs, whose codes a kernel reads in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    /// `None` for costs.
    pub(crate) tiles: Option<TileKind>,
    /// The bytes in one code.
    pub(crate) width: usize,
    /// `None` for the board's shape.
    pub(crate) shape: Option<Shape>,
}

impl Scalar {
    /// The kind and code of a value that fits one register.
    #[inline]
    pub(crate) fn of(value: &Value) -> Option<(Scalar, i64)> {
        match *value {
            Value::Int(int) => FINITE.has(int).then_some((Scalar::Int, int)),
            Value::Infinity => Some((Scalar::Int, i64::MAX)),
            Value::NegativeInfinity => Some((Scalar::Int, i64::MIN)),
            Value::Bool(truth) => Some((Scalar::Bool, truth.into())),
            Value::Tile(tile) => FINITE.has(tile.code()).then_some((Scalar::Tile(tile.kind()), tile.code())),
            Value::Enum(id, variant) => Some((Scalar::Enum(id), variant.into())),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn value(self, code: i64) -> Value {
        match (self, code) {
            (Scalar::Int, i64::MAX) => Value::Infinity,
            (Scalar::Int, i64::MIN) => Value::NegativeInfinity,
            (Scalar::Int | Scalar::Word, _) => Value::Int(code),
            (Scalar::Bool, _) => Value::Bool(code != 0),
            (Scalar::Tile(kind), _) => Value::Tile(Tile::new(kind, code)),
            (Scalar::Enum(id), _) => Value::Enum(id, code as u32),
        }
    }
}

/// The bits that each coordinate gets in a packed point. Each is stored plus half its span, so words order like points.
pub(crate) fn point_bits(ranges: &[Interval; 3]) -> [u32; 3] {
    if ranges[0] == Interval::one(0) { [0, 31, 31] } else { [14, 24, 24] }
}

/// The coordinates that fit so many bits.
pub(crate) fn packable(bits: u32) -> Interval {
    if bits == 0 { Interval::one(0) } else { Interval::new(-1 << (bits - 1), (1 << (bits - 1)) - 1) }
}

impl Form {
    pub(crate) const ON_GRID: Form = Form::Cell([0; 3]);
    pub(crate) const INT: Form = Form::Scalar(Scalar::Int, Interval::ANY);

    /// The id of the record that stands for a table of tiles, laid out like any other table.
    pub(crate) const TILE_TABLE: u32 = Value::TABLE - 1;

    /// The record that holds any table of such values.
    pub(crate) fn table_of(id: u32, value: Form) -> Form {
        let size = Form::Scalar(Scalar::Int, Interval::of_bits(40));
        Form::Record(id, [size.clone(), size.clone(), size, Form::List(Some(value.into()))].into())
    }

    pub(crate) fn tile(kind: TileKind) -> Form {
        Form::Scalar(
            Scalar::Tile(kind),
            if kind == TileKind::Char { Interval::new(0, char::MAX as i64) } else { FINITE },
        )
    }

    pub(crate) fn tile_table(kind: TileKind) -> Form {
        Form::table_of(Form::TILE_TABLE, Form::tile(kind))
    }

    #[inline]
    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Form::List(_) | Form::Set(_) | Form::Record(..) | Form::Table(_) | Form::Boxed)
    }

    /// The number of integers.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Form::Known(_) => 0,
            Form::Point { .. } => 3,
            Form::Tuple(items) | Form::Fields(_, items) => items.iter().map(Form::len).sum(),
            Form::Bits(domain) => domain.len() / 64 + 1,
            _ => 1,
        }
    }

    pub(crate) fn ranges(&self, geometry: &Geometry) -> Vec<Interval> {
        match self {
            Form::Known(_) => Vec::new(),
            Form::Scalar(_, range) => vec![*range],
            Form::Choice(values) => vec![Interval::below(values.len())],
            Form::Cell(_) => vec![geometry.indices()],
            Form::Point { ranges, .. } => ranges.to_vec(),
            Form::Tuple(items) | Form::Fields(_, items) => {
                items.iter().flat_map(|item| item.ranges(geometry)).collect()
            }
            Form::Bits(domain) => word_ranges(domain.len()).collect(),
            Form::List(_) | Form::Set(_) | Form::Record(..) | Form::Table(_) | Form::Boxed => {
                vec![Interval::of_bits(32)]
            }
        }
    }

    /// A form for every value of either. Where `self` already is one, it is `self`.
    pub(crate) fn join(&self, other: &Form, geometry: &Geometry) -> Form {
        match (self, other) {
            _ if self == other => self.clone(),
            (Form::Boxed, _) | (_, Form::Boxed) => Form::Boxed,
            (Form::Choice(values), Form::Known(value)) if values.contains(value) => self.clone(),
            (Form::Known(value), _) => Form::lift(value, geometry).join(other, geometry),
            (_, Form::Known(value)) => self.join(&Form::lift(value, geometry), geometry),
            (Form::Choice(own), Form::Choice(more)) if more.len() <= MAX_CHOICES || own.len() <= 4 * MAX_CHOICES => {
                let new: Vec<Value> = more.iter().filter(|value| !own.contains(value)).cloned().collect();
                if new.is_empty() || own.len() + new.len() <= MAX_CHOICES {
                    return Form::Choice(own.iter().cloned().chain(new).collect());
                }
                Form::generalise(own, geometry).join(other, geometry)
            }
            (Form::Choice(values), _) => Form::generalise(values, geometry).join(other, geometry),
            (_, Form::Choice(values)) => self.join(&Form::generalise(values, geometry), geometry),
            (Form::Scalar(kind, a), Form::Scalar(same, b)) if kind == same => Form::Scalar(*kind, a.hull(*b)),
            (Form::Cell(a), Form::Cell(b)) => Form::Cell([0, 1, 2].map(|axis| a[axis].max(b[axis]))),
            (Form::Cell(overhang), point @ Form::Point { .. }) | (point @ Form::Point { .. }, Form::Cell(overhang)) => {
                point.join(&Form::Point { is_cell: true, ranges: geometry.coordinates(*overhang) }, geometry)
            }
            (Form::Point { is_cell, ranges: a }, Form::Point { ranges: b, .. }) => {
                Form::Point { is_cell: *is_cell, ranges: [0, 1, 2].map(|axis| a[axis].hull(b[axis])) }
            }
            (Form::Tuple(a), Form::Tuple(b)) if a.len() == b.len() => {
                Form::tuple(a.iter().zip(b).map(|(a, b)| a.join(b, geometry)).collect(), geometry)
            }
            (Form::Bits(a), Form::Bits(b)) => Form::bits(a.iter().chain(b.iter()).cloned(), geometry),
            (Form::Record(..), Form::Fields(..)) if self.covers(&other.word(geometry), geometry) => self.clone(),
            // Loading a record's fields costs less than making one.
            (Form::Fields(id, _), _) | (_, Form::Fields(id, _))
                if let Some((a, b)) = self.atoms().zip(other.atoms()).filter(|(a, b)| a.len() == b.len()) =>
            {
                let joined = Form::Fields(*id, a.iter().zip(b).map(|(a, b)| a.join(b, geometry)).collect());
                if joined.atoms().is_some() { joined } else { joined.word(geometry) }
            }
            (Form::Tuple(_) | Form::Fields(..) | Form::Bits(_), _) => self.word(geometry).join(other, geometry),
            (_, Form::Tuple(_) | Form::Fields(..) | Form::Bits(_)) => self.join(&other.word(geometry), geometry),
            (Form::List(a), Form::List(b)) => Form::List(join_items(a, b, geometry)),
            (Form::Set(a), Form::Set(b)) => Form::Set(join_items(a, b, geometry)),
            (Form::Record(id, a), Form::Record(_, b)) if a.len() == b.len() => {
                let fields: Rc<[Form]> =
                    a.iter().zip(b.iter()).map(|(a, b)| a.join(b, geometry).word(geometry)).collect();
                let mixes_tiles = *id == Form::TILE_TABLE && fields.contains(&Form::List(Some(Form::Boxed.into())));
                if mixes_tiles { Form::Boxed } else { Form::Record(*id, fields) }
            }
            (Form::Table(a), Form::Table(b)) if (a.tiles, a.shape) == (b.tiles, b.shape) => {
                Form::Table(Table { width: a.width.max(b.width), ..*a })
            }
            (Form::Table(Table { tiles: Some(kind), .. }), other @ (Form::Table(_) | Form::Record(..)))
            | (other @ Form::Record(..), Form::Table(Table { tiles: Some(kind), .. })) => {
                other.join(&Form::tile_table(*kind), geometry)
            }
            _ => Form::Boxed,
        }
    }

    /// The forms of a record's fields, if none is an object.
    fn atoms(&self) -> Option<&[Form]> {
        let fields = match self {
            Form::Fields(_, fields) => &fields[..],
            Form::Record(_, fields) => fields,
            _ => return None,
        };
        (!fields.iter().any(Form::is_object)).then_some(fields)
    }

    pub(crate) fn covers(&self, other: &Form, geometry: &Geometry) -> bool {
        self.join(other, geometry) == *self
    }

    /// The joined form with each growing end of a range put where `stretch` says, so that a repeated join soon settles.
    pub(crate) fn widened(&self, joined: Form, stretch: &mut impl FnMut(Interval, Interval) -> Interval) -> Form {
        let mut widen = |old: Interval, new: Interval| if old == new { new } else { stretch(old, new).hull(new) };
        match (self, joined) {
            (Form::Scalar(Scalar::Int | Scalar::Tile(TileKind::Number), old), Form::Scalar(kind, new)) => {
                Form::Scalar(kind, widen(*old, new))
            }
            (Form::Scalar(Scalar::Word, old), Form::Scalar(kind, new)) if *old != new => {
                Form::Scalar(kind, Interval::ANY)
            }
            (Form::Point { ranges: old, .. }, Form::Point { is_cell, ranges: new }) => {
                Form::Point { is_cell, ranges: [0, 1, 2].map(|axis| widen(old[axis], new[axis])) }
            }
            (Form::Tuple(old), Form::Tuple(new)) => {
                Form::Tuple(old.iter().zip(new).map(|(old, new)| old.widened(new, stretch)).collect())
            }
            (Form::Fields(_, old), Form::Fields(id, new)) => {
                Form::Fields(id, old.iter().zip(new).map(|(old, new)| old.widened(new, stretch)).collect())
            }
            (Form::List(Some(old)), Form::List(Some(new))) => {
                Form::List(Some(old.widened(Form::clone(&new), stretch).packed().into()))
            }
            (Form::Set(Some(old)), Form::Set(Some(new))) => {
                Form::Set(Some(old.widened(Form::clone(&new), stretch).packed().into()))
            }
            (Form::Record(_, old), Form::Record(id, new)) => Form::Record(
                id,
                old.iter().zip(new.iter()).map(|(old, new)| old.widened(new.clone(), stretch).packed()).collect(),
            ),
            (_, joined) => joined,
        }
    }

    /// A `stretch` that takes each growing end as far as it can go.
    pub(crate) fn unbounded(old: Interval, new: Interval) -> Interval {
        let low = if new.low < old.low { FINITE.low } else { new.low };
        Interval::new(low, if new.high > old.high { FINITE.high } else { new.high })
    }

    /// The least form of a value that can also hold others like it.
    pub(crate) fn lift(value: &Value, geometry: &Geometry) -> Form {
        match value {
            Value::Dir(_) => Form::Choice(Rc::new([value.clone()])),
            _ => Form::generalise(std::slice::from_ref(value), geometry),
        }
    }

    /// A form for all the values that is neither `Known` nor a `Choice`.
    pub(crate) fn generalise(values: &[Value], geometry: &Geometry) -> Form {
        if values.iter().all(|value| matches!(value, Value::Int(_) | Value::Bool(_))) {
            return Form::items_of(values.iter(), geometry).map_or(Form::Boxed, Rc::unwrap_or_clone);
        }
        let is_on_grid = |value: &Value| matches!(value, Value::Cell(cell) if geometry.shape.contains(*cell));
        if values.iter().all(is_on_grid) {
            return Form::ON_GRID;
        }
        let one = |value: &Value| match value {
            Value::List(items) if items.len() <= MAX_TUPLE && items.iter().all(is_atom) => {
                Form::Tuple(items.iter().cloned().map(Form::Known).collect())
            }
            Value::Record(id, fields) if is_flat_record(value) => {
                Form::Fields(*id, fields.iter().cloned().map(Form::Known).collect())
            }
            Value::Set(set) if set.len() <= MAX_DOMAIN => Form::bits(set.iter(), geometry),
            _ => Form::word_of(value, geometry),
        };
        values.iter().map(one).reduce(|a, b| a.join(&b, geometry)).unwrap_or(Form::Boxed)
    }

    fn tuple(items: Vec<Form>, geometry: &Geometry) -> Form {
        let is_flat = !items.iter().any(Form::is_object);
        let tuple = Form::Tuple(items);
        if is_flat && tuple.len() <= MAX_TUPLE { tuple } else { tuple.word(geometry) }
    }

    /// The form of the sets drawn from these items: bits, if they are few and simple.
    pub(crate) fn bits(items: impl Iterator<Item = Value>, geometry: &Geometry) -> Form {
        let mut items: Vec<Value> = items.collect();
        if !items.iter().all(is_atom) {
            return Form::Set(Form::items_of(items.iter(), geometry));
        }
        items.sort();
        items.dedup();
        let is_simple = |item: &Value| match item {
            Value::Cell(cell) => geometry.shape.contains(*cell),
            Value::Dir(_) => true,
            _ => {
                Scalar::of(item).is_some_and(|(kind, _)| Scalar::of(&items[0]).is_some_and(|(first, _)| first == kind))
            }
        };
        match items.len() <= MAX_DOMAIN && items.iter().all(is_simple) {
            true => Form::Bits(items.into()),
            false => Form::Set(Form::items_of(items.iter(), geometry)),
        }
    }

    /// The *word form*: the one in which an object holds such a value as an item, in a single word.
    pub(crate) fn word(&self, geometry: &Geometry) -> Form {
        match self {
            Form::Known(value) => Form::word_of(value, geometry),
            Form::Choice(values) => Form::items_of(values.iter(), geometry).map_or(Form::Boxed, Rc::unwrap_or_clone),
            Form::Tuple(items) => Form::List(
                items.iter().fold(None, |all, item| join_items(&all, &Some(item.word(geometry).into()), geometry)),
            ),
            Form::Fields(id, fields) => Form::Record(*id, fields.iter().map(|field| field.word(geometry)).collect()),
            Form::Bits(domain) => Form::Set(Form::items_of(domain.iter(), geometry)),
            _ => self.clone().packed(),
        }
    }

    /// With a point's ranges cut to what one word holds. Storing any other point deoptimises.
    fn packed(self) -> Form {
        let Form::Point { is_cell, ranges } = self else { return self };
        let limits = point_bits(&ranges).map(packable);
        Form::Point { is_cell, ranges: [0, 1, 2].map(|axis| ranges[axis].meet(limits[axis]).unwrap_or(limits[axis])) }
    }

    /// The least word form of a value.
    pub(crate) fn word_of(value: &Value, geometry: &Geometry) -> Form {
        let own_shape = |shape: Shape| Some(shape).filter(|shape| *shape != geometry.shape);
        match value {
            Value::Cell(cell) if let Some((_, overhang)) = locate(geometry.shape, *cell) => Form::Cell(overhang),
            Value::Cell(point) | Value::Dir(point) => {
                let form =
                    Form::Point { is_cell: matches!(value, Value::Cell(_)), ranges: point.parts().map(Interval::one) };
                if form.clone().packed() == form { form } else { Form::Boxed }
            }
            Value::List(items) => Form::List(Form::items_of(items.iter(), geometry)),
            Value::Set(set) if set.len() > 0 && set.cell_bits(geometry.shape).is_some() => {
                Form::Set(Some(Form::ON_GRID.into()))
            }
            Value::Set(set) => Form::Set(Form::items_of(set.iter(), geometry)),
            Value::Record(id, fields) if fields.len() < 64 => {
                Form::Record(*id, fields.iter().map(|field| Form::word_of(field, geometry)).collect())
            }
            Value::Grid(grid) => Form::Table(Table {
                tiles: Some(grid.kind()),
                width: grid.store().width(),
                shape: own_shape(grid.shape()),
            }),
            Value::Costs(costs) if costs.shape() == geometry.shape => {
                Form::Table(Table { tiles: None, width: costs.store().width(), shape: None })
            }
            _ => Scalar::of(value).map_or(Form::Boxed, |(kind, code)| Form::Scalar(kind, Interval::one(code))),
        }
    }

    fn items_of<V: std::borrow::Borrow<Value>>(values: impl Iterator<Item = V>, geometry: &Geometry) -> Items {
        let mut all: Option<Form> = None;
        for value in values {
            match (&mut all, Scalar::of(value.borrow())) {
                (Some(Form::Scalar(kind, range)), Some((same, code))) if *kind == same => {
                    *range = range.hull(Interval::one(code))
                }
                (Some(form), _) if !form.is_object() && form.code(value.borrow(), geometry.shape).is_some() => {}
                (Some(form), _) => *form = form.join(&Form::word_of(value.borrow(), geometry), geometry).packed(),
                (None, _) => all = Some(Form::word_of(value.borrow(), geometry)),
            }
        }
        all.map(Rc::new)
    }

    /// Whether each word of this word form stands for the same value in `wider`, which covers it.
    pub(crate) fn is_stored_like(&self, wider: &Form) -> bool {
        match (self, wider) {
            (Form::Scalar(..), Form::Scalar(..)) | (Form::Cell(_), Form::Cell(_)) | (Form::Boxed, Form::Boxed) => true,
            (Form::Point { ranges: a, .. }, Form::Point { ranges: b, .. }) => point_bits(a) == point_bits(b),
            (Form::List(a), Form::List(b)) | (Form::Set(a), Form::Set(b)) => {
                a.as_ref().is_none_or(|a| b.as_ref().is_some_and(|b| a.is_stored_like(b)))
            }
            (Form::Record(_, a), Form::Record(_, b)) => a.iter().zip(b.iter()).all(|(a, b)| a.is_stored_like(b)),
            (Form::Table(a), Form::Table(b)) => a == b,
            _ => false,
        }
    }

    /// The word of a value in a word form that is no object, if it has this form.
    #[inline(always)]
    pub(crate) fn code(&self, value: &Value, shape: Shape) -> Option<i64> {
        // The items of a long list are nearly always one of these, which then cost no call.
        match (self, value) {
            (Form::Cell(_), Value::Cell(cell)) if let Some(index) = shape.index(*cell) => Some(index as i64),
            (Form::Scalar(Scalar::Int, range), Value::Int(int)) if FINITE.has(*int) => range.has(*int).then_some(*int),
            _ => self.any_code(value, shape),
        }
    }

    fn any_code(&self, value: &Value, shape: Shape) -> Option<i64> {
        match (self, value) {
            (Form::Scalar(kind, range), _) => {
                Scalar::of(value).filter(|(own, code)| own == kind && range.has(*code)).map(|(_, code)| code)
            }
            (Form::Cell(most), Value::Cell(cell)) => locate(shape, *cell)
                .filter(|(_, own)| (0..3).all(|axis| own[axis] <= most[axis]))
                .map(|(index, _)| index),
            (Form::Point { ranges, .. }, Value::Cell(point) | Value::Dir(point)) => {
                let (bits, parts) = (point_bits(ranges), point.parts());
                (0..3).try_fold(0, |word, axis| {
                    ranges[axis].has(parts[axis]).then(|| word << bits[axis] | (parts[axis] - packable(bits[axis]).low))
                })
            }
            _ => None,
        }
    }

    /// The value of a word in a word form that is no object.
    #[inline]
    pub(crate) fn value(&self, word: i64, shape: Shape) -> Value {
        match self {
            Form::Scalar(kind, _) => kind.value(word),
            Form::Cell(_) => Value::Cell(shape.point(word as usize)),
            Form::Point { is_cell, ranges } => {
                let [layer, row, col] = point_bits(ranges);
                let part = |shift: u32, bits: u32| (word >> shift & ((1 << bits) - 1)) + packable(bits).low;
                point_value(*is_cell, Point::new(part(row + col, layer), part(col, row), part(0, col)))
            }
            _ => unreachable!("not the word form of a scalar or a point: {self:?}"),
        }
    }
}

pub(crate) fn point_value(is_cell: bool, point: Point) -> Value {
    if is_cell { Value::Cell(point) } else { Value::Dir(point) }
}

/// Whether a value has no other in it.
pub(crate) fn is_atom(value: &Value) -> bool {
    !matches!(
        value,
        Value::List(_) | Value::Set(_) | Value::Record(..) | Value::Text(_) | Value::Costs(_) | Value::Grid(_)
    )
}

/// Whether a value is a record that registers can hold.
pub(crate) fn is_flat_record(value: &Value) -> bool {
    matches!(value, Value::Record(_, fields) if fields.len() <= MAX_FIELDS && fields.iter().all(is_atom))
}

pub(crate) fn join_items(a: &Items, b: &Items, geometry: &Geometry) -> Items {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.join(b, geometry).packed().into()),
        _ => a.clone().or_else(|| b.clone()),
    }
}

/// The range of each word of a set of `members` bits.
pub(super) fn word_ranges(members: usize) -> impl Iterator<Item = Interval> {
    (0..=members / 64).map(move |word| Interval::of_bits((members - 64 * word).min(64) as u32))
}
