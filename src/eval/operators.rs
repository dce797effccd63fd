//! The operators, as functions of values alone.

use std::cmp::Ordering;
use std::sync::Arc;

use super::lists::{self, Arrangements};
use super::{boxes, collections, order, print, regions, shown, tables};
use crate::budget::Budget;
use crate::diagnostic::{Blame, Diagnostic, Result, Span};
use crate::model::{Binary, Model, Ternary, Type, Unary};
use crate::value::{Board, Point, Shape, Tile, Value};

/// Where an operator is applied.
#[derive(Clone, Copy)]
pub(crate) struct Site<'s> {
    pub(crate) model: &'s Model,
    pub(crate) budget: &'s Budget,
    /// The current board.
    pub(crate) board: &'s Board,
    /// The type of the result.
    pub(crate) ty: &'s Type,
    /// What an error points at.
    pub(crate) span: Span,
}

#[inline]
pub(crate) fn unary(op: Unary, value: Value, site: &Site) -> Result<Value> {
    let turned = |row: Option<i64>, col: Option<i64>| match row.zip(col) {
        Some((row, col)) => Ok(Value::Dir(Point::new(value.point().layer, row, col))),
        None => Err(site.overflow(format!("{} turned", site.shown(&value)))),
    };
    Ok(match op {
        Unary::Not => Value::Bool(value == Value::Bool(false)),
        Unary::Negate => negate(&value, site)?,
        Unary::Abs if value < Value::Int(0) => negate(&value, site)?,
        Unary::Abs => value,
        Unary::Layer => Value::Int(value.point().layer),
        Unary::Row => Value::Int(value.point().row),
        Unary::Col => Value::Int(value.point().col),
        Unary::Left => turned(value.point().col.checked_neg(), Some(value.point().row))?,
        Unary::Right => turned(Some(value.point().col), value.point().row.checked_neg())?,
        Unary::Back => {
            let back = value.point().checked_mul(-1);
            Value::Dir(back.ok_or_else(|| site.overflow(format!("{} reversed", site.shown(&value))))?)
        }
        Unary::Axis => axis(value.point(), site)?,
        Unary::TileAt => Value::Tile(site.tile_at(site.board, value.point())?),
        Unary::Value => Value::Int(site.model.symbols.value(tile(&value))),
        Unary::Dir => Value::Dir(arrow(tile(&value), site)?),
        Unary::NumberTile => match site.finite(&value, "stand for a tile")? {
            i64::MIN => return Err(site.overflow(format!("the tile {}", i64::MIN))),
            number => Value::Tile(Tile::Number(number)),
        },
        Unary::Inside => Value::Bool(site.board.shape().contains(value.point())),
        Unary::Open => Value::Bool(site.is_open(value.point())),
        Unary::Wrap => Value::Cell(wrap(value.point(), site)?),
        Unary::Count => Value::Int(value.count() as i64),
        Unary::Sort => collections::sort(value, site)?,
        Unary::Sum => collections::sum(&value, site)?,
        Unary::Min | Unary::Max => collections::extreme(op == Unary::Min, &value, site)?,
        Unary::Join => join(&value, "", site)?,
        Unary::Number => Value::Int(number(tile(&value), site)?),
        Unary::Letter => Value::Tile(letter(value.point(), site)?),
        Unary::Sign => Value::Int(value.cmp(&Value::Int(0)) as i64),
        Unary::Characters => {
            site.reserve_values(text(&value).len())?;
            Value::list(text(&value).chars().map(|char| Value::Tile(Tile::Char(char))))
        }
        Unary::CellsInRow | Unary::CellsInCol => boxes::line(op == Unary::CellsInRow, &value, site)?,
        Unary::BoxRound => site.work(value.count()).and_then(|()| boxes::set(boxes::corners(&value), site))?,
        Unary::Picture => tables::picture(text(&value), site)?,
        Unary::Fill => tables::filled(value, site)?,
        Unary::TableRows => Value::Int(value.table_shape().rows as i64),
        Unary::TableCols => Value::Int(value.table_shape().cols as i64),
        Unary::TableCells => tables::cells(&value, site)?,
        Unary::TurnRight | Unary::TurnLeft | Unary::TurnBack | Unary::Mirror => tables::rearranged(op, &value, site)?,
        Unary::NumberTable => tables::number_tiles(&value, site)?,
        Unary::Reverse => lists::reverse(&value, site)?,
        Unary::Orderings => Arrangements::orderings(&value, site)?.list(site)?,
        Unary::Steps => lists::steps(&value, site)?,
    })
}

/// The left operand is changed in place if nothing else shares it.
#[inline]
pub(crate) fn binary(op: Binary, a: Value, b: Value, site: &Site) -> Result<Value> {
    let point = |point: Option<Point>, sign: &str| match (point, site.ty) {
        (Some(point), Type::Cell) => Ok(Value::Cell(point)),
        (Some(point), _) => Ok(Value::Dir(point)),
        (None, _) => Err(site.overflow_of(&a, sign, &b)),
    };
    Ok(match op {
        Binary::Add => add(&a, &b, site)?,
        Binary::Subtract => subtract(&a, &b, site)?,
        Binary::Multiply => {
            let product = site.finite(&a, "be multiplied")?.checked_mul(site.finite(&b, "be multiplied")?);
            Value::Int(product.ok_or_else(|| site.overflow_of(&a, "*", &b))?)
        }
        Binary::Divide | Binary::Remainder => divide(op == Binary::Divide, &a, &b, site)?,
        Binary::Shift => point(a.point().checked_add(b.point()), "+")?,
        Binary::Unshift => point(a.point().checked_sub(b.point()), "-")?,
        Binary::Scale => point(a.point().checked_mul(site.finite(&b, "be multiplied")?), "*")?,
        Binary::Equal
        | Binary::NotEqual
        | Binary::Less
        | Binary::LessOrEqual
        | Binary::Greater
        | Binary::GreaterOrEqual => Value::Bool(site.compare(op, &a, &b)?),
        Binary::Min => {
            if site.order(&a, &b)?.is_le() {
                a
            } else {
                b
            }
        }
        Binary::Max => {
            if site.order(&a, &b)?.is_gt() {
                a
            } else {
                b
            }
        }
        Binary::Range | Binary::RangeInclusive => collections::Range::new(op, &a, &b, site)?.list(site)?,
        Binary::In => Value::Bool(collections::contains(&b, &a, site)?),
        Binary::Index => collections::item(&a, &b, site)?,
        Binary::Lookup => match &a {
            Value::Costs(table) => table.get(b.point()),
            table => {
                tables::place(table, b.point(), site).map(|_| tables::entry(table, table.table_shape(), b.point()))?
            }
        },
        Binary::OnTable => Value::Bool(b.table_shape().contains(a.point())),
        Binary::Tabulate => tables::tabulate(&a, &b, site)?,
        Binary::Repeat => lists::repeat(&a, &b, site)?,
        Binary::IndexOf => lists::index_of(&a, &b, site)?,
        Binary::Subsets => Arrangements::subsets(&a, &b, site)?.list(site)?,
        Binary::JoinWith => join(&a, text(&b), site)?,
        Binary::Box => boxes::set(Some(boxes::between(a.point(), b.point())), site)?,
        Binary::Regions => regions::regions(&a, &b, site)?,
        Binary::Pow => Value::Int(power(&a, &b, site)?),
        Binary::Bit => {
            Value::Bool(site.finite(&a, "have bits")? >> site.natural(&b, "the number of a bit")?.min(63) & 1 == 1)
        }
        Binary::Distance => {
            let parts = a.point().parts().into_iter().zip(b.point().parts());
            let distance = i64::try_from(parts.map(|(a, b)| u128::from(a.abs_diff(b))).sum::<u128>());
            Value::Int(distance.map_err(|_| site.overflow_of(&a, "to", &b))?)
        }
        Binary::Intersection => collections::intersection(&a, &b, site)?,
        Binary::Concat => collections::concat(a, &b, site)?,
        Binary::Insert => collections::insert(a, b, site)?,
        Binary::Remove => collections::remove(a, &b, site)?,
        Binary::Union => collections::union(a, b, site)?,
        Binary::Difference => collections::difference(a, &b, site)?,
        Binary::Ray => collections::ray(a.point(), b.point(), site)?,
    })
}

pub(crate) fn ternary(op: Ternary, [a, b, c]: [Value; 3], site: &Site) -> Result<Value> {
    match op {
        Ternary::Slice => lists::slice(&a, [&b, &c], site),
        Ternary::Region => regions::region(a.point(), &b, &c, site),
    }
}

/// Whether a comparison holds of operands in this order.
#[inline]
pub(super) fn accepts(comparison: Binary, order: Ordering) -> bool {
    match comparison {
        Binary::Equal => order.is_eq(),
        Binary::NotEqual => order.is_ne(),
        Binary::Less => order.is_lt(),
        Binary::LessOrEqual => order.is_le(),
        Binary::Greater => order.is_gt(),
        Binary::GreaterOrEqual => order.is_ge(),
        other => unreachable!("checked to be a comparison: {other:?}"),
    }
}

#[inline]
pub(super) fn tile(value: &Value) -> Tile {
    match value {
        Value::Tile(tile) => *tile,
        other => unreachable!("checked to be a tile: {other:?}"),
    }
}

fn text(value: &Value) -> &str {
    match value {
        Value::Text(text) => text,
        other => unreachable!("checked to be a text: {other:?}"),
    }
}

fn join(items: &Value, between: &str, site: &Site) -> Result<Value> {
    let mut text = String::new();
    for (place, item) in items.items().enumerate() {
        if place > 0 && !between.is_empty() {
            site.reserve(between.len())?;
            text.push_str(between);
        }
        print::append(&mut text, &item, site)?;
    }
    Ok(Value::Text(Arc::from(text)))
}

fn power(base: &Value, exponent: &Value, site: &Site) -> Result<i64> {
    let (int, count) = (site.finite(base, "be raised to a power")?, site.natural(exponent, "the exponent of `pow`")?);
    // Beyond 64 only -1, 0 and 1 have powers that fit, and those depend on the exponent's parity alone.
    let power = int.checked_pow(if count > 64 { 64 + count % 2 } else { count } as u32);
    power.ok_or_else(|| site.overflow(format!("pow({int}, {count})")))
}

fn number(tile: Tile, site: &Site) -> Result<i64> {
    let Tile::Number(number) = tile else {
        return Err(Diagnostic::spec("tile-kind", "only a number tile can be counted up or down")
            .at(site.span, format!("this is the character {}", site.shown(&Value::Tile(tile)))));
    };
    Ok(number)
}

fn letter(dir: Point, site: &Site) -> Result<Tile> {
    let letters = [(Point::UP, 'U'), (Point::DOWN, 'D'), (Point::LEFT, 'L'), (Point::RIGHT, 'R')];
    letters.into_iter().find(|(own, _)| *own == dir).map(|(_, letter)| Tile::Char(letter)).ok_or_else(|| {
        Diagnostic::spec("no-letter", format!("{} has no letter", site.shown(&Value::Dir(dir))))
            .at(site.span, "only `up`, `down`, `left` and `right` have one")
    })
}

fn negate(value: &Value, site: &Site) -> Result<Value> {
    Ok(match value {
        Value::Int(int) => Value::Int(int.checked_neg().ok_or_else(|| site.overflow(format!("-({int})")))?),
        Value::Infinity => Value::NegativeInfinity,
        _ => Value::Infinity,
    })
}

#[inline]
pub(super) fn add(a: &Value, b: &Value, site: &Site) -> Result<Value> {
    match (a, b) {
        (Value::Int(x), Value::Int(y)) => x.checked_add(*y).map(Value::Int).ok_or_else(|| site.overflow_of(a, "+", b)),
        (infinite, Value::Int(_)) | (Value::Int(_), infinite) => Ok(infinite.clone()),
        _ if a == b => Ok(a.clone()),
        _ => Err(site.opposite_infinities(a, "+", b)),
    }
}

#[inline]
pub(super) fn subtract(a: &Value, b: &Value, site: &Site) -> Result<Value> {
    match (a, b) {
        (Value::Int(x), Value::Int(y)) => x.checked_sub(*y).map(Value::Int).ok_or_else(|| site.overflow_of(a, "-", b)),
        (infinite, Value::Int(_)) => Ok(infinite.clone()),
        _ if a != b => negate(b, site),
        _ => Err(site.opposite_infinities(a, "-", b)),
    }
}

/// The floored quotient, or else the remainder, which has the divisor's sign.
fn divide(quotient: bool, a: &Value, b: &Value, site: &Site) -> Result<Value> {
    let (x, y) = (site.finite(a, "take part in a division")?, site.finite(b, "take part in a division")?);
    if y == 0 {
        let sign = if quotient { "/" } else { "%" };
        return Err(Diagnostic::spec("division-by-zero", "division by zero").at(site.span, format!("{x} {sign} 0")));
    }
    let remainder = x.wrapping_rem(y);
    let rounded_up = remainder != 0 && (remainder < 0) != (y < 0);
    Ok(Value::Int(match quotient {
        true => x.checked_div(y).ok_or_else(|| site.overflow_of(a, "/", b))? - i64::from(rounded_up),
        false if rounded_up => remainder + y,
        false => remainder,
    }))
}

fn axis(dir: Point, site: &Site) -> Result<Value> {
    match (dir.row != 0, dir.col != 0) {
        (false, true) => Ok(Value::HORIZONTAL),
        (true, false) => Ok(Value::VERTICAL),
        _ => Err(Diagnostic::spec("no-axis", format!("{} has no axis", site.shown(&Value::Dir(dir))))
            .at(site.span, "neither horizontal nor vertical")
            .with_help("`.axis` needs a direction that changes the row or the column, but not both")),
    }
}

fn arrow(tile: Tile, site: &Site) -> Result<Point> {
    match tile {
        Tile::Char('^' | 'U' | 'N') => Ok(Point::UP),
        Tile::Char('v' | 'D' | 'S') => Ok(Point::DOWN),
        Tile::Char('<' | 'L' | 'W') => Ok(Point::LEFT),
        Tile::Char('>' | 'R' | 'E') => Ok(Point::RIGHT),
        _ => Err(Diagnostic::spec(
            "no-direction",
            format!("the tile {} is not an arrow or the letter of a direction", site.shown(&Value::Tile(tile))),
        )
        .at(site.span, "it has no direction")
        .with_help("only ^ v < >, U D L R and N S W E have a `.dir`; test the tile with `is` first")),
    }
}

fn wrap(cell: Point, site: &Site) -> Result<Point> {
    let shape = site.board.shape();
    if shape.cells() == 0 {
        return Err(site.off_grid(cell, shape));
    }
    let within = |place: i64, size: usize| place.rem_euclid(size as i64);
    Ok(Point::new(within(cell.layer, shape.layers), within(cell.row, shape.rows), within(cell.col, shape.cols)))
}

impl Site<'_> {
    #[inline]
    pub(super) fn is_open(&self, cell: Point) -> bool {
        self.board.get(cell).is_some_and(|tile| !self.model.symbols.blocking.contains(tile))
    }

    #[inline]
    fn tile_at(&self, grid: &Board, cell: Point) -> Result<Tile> {
        grid.get(cell).ok_or_else(|| self.off_grid(cell, grid.shape()))
    }

    #[inline]
    fn compare(&self, op: Binary, a: &Value, b: &Value) -> Result<bool> {
        Ok(match op {
            Binary::Equal => self.equal(a, b)?,
            Binary::NotEqual => !self.equal(a, b)?,
            _ => accepts(op, self.order(a, b)?),
        })
    }

    #[inline]
    pub(super) fn order(&self, a: &Value, b: &Value) -> Result<Ordering> {
        if a.is_scalar() { Ok(a.cmp(b)) } else { self.charged(|budget| order::compare(a, b, budget)) }
    }

    #[inline]
    pub(super) fn equal(&self, a: &Value, b: &Value) -> Result<bool> {
        if a.is_scalar() { Ok(a == b) } else { self.charged(|budget| order::equal(a, b, budget)) }
    }

    /// Runs something that may be long and that only a limit can stop. The limit then points here.
    pub(super) fn charged<T>(&self, run: impl FnOnce(&Budget) -> Result<T>) -> Result<T> {
        let began = self.budget.work();
        run(self.budget).map_err(|mut limit| {
            if limit.0.blame == Blame::Open {
                limit.0.blame = Blame::Run { work: self.budget.work() - began, search: None };
            }
            limit.at(self.span, "this was still running")
        })
    }

    /// The number in an int, which must be finite to `action`.
    #[inline]
    pub(super) fn finite(&self, value: &Value, action: &str) -> Result<i64> {
        match value {
            Value::Int(int) => Ok(*int),
            infinite => Err(self.not_finite(infinite, action)),
        }
    }

    /// The number in an int that, as `what`, must be finite and at least 0.
    fn natural(&self, value: &Value, what: &str) -> Result<i64> {
        match value {
            Value::Int(int @ 0..) => Ok(*int),
            Value::Infinity | Value::NegativeInfinity => Err(self.not_finite(value, &format!("be {what}"))),
            int => Err(Diagnostic::spec("negative-operand", format!("{what} cannot be negative"))
                .at(self.span, format!("it is {}", self.shown(int)))),
        }
    }

    /// Counts the work of touching `items` values.
    #[inline]
    pub(super) fn work(&self, items: usize) -> Result<()> {
        self.budget.tick(items as u64 / 4).map_err(|limit| limit.at(self.span, "this was still running"))
    }

    /// Asks for room, before making something of that size.
    pub(super) fn reserve(&self, bytes: usize) -> Result<()> {
        let reserved = self.budget.reserve(bytes).and_then(|()| self.budget.tick(bytes as u64 / 64));
        reserved.map_err(|limit| match bytes >> 20 {
            0 => limit.at(self.span, "this was still running"),
            mebibytes => limit.at(self.span, format!("this needs {mebibytes} MiB more")),
        })
    }

    pub(super) fn reserve_values(&self, count: usize) -> Result<()> {
        self.reserve(count.saturating_mul(size_of::<Value>()))
    }

    pub(super) fn shown(&self, value: &Value) -> String {
        shown(self.model, value)
    }

    #[cold]
    fn not_finite(&self, infinite: &Value, action: &str) -> Diagnostic {
        let infinite = self.shown(infinite);
        Diagnostic::spec("infinite-operand", format!("{infinite} cannot {action}"))
            .at(self.span, format!("this meets {infinite}"))
            .with_help("give it a finite value first, as in `(x else 0)`")
    }

    #[cold]
    fn opposite_infinities(&self, a: &Value, sign: &str, b: &Value) -> Diagnostic {
        Diagnostic::spec("infinite-operand", "opposite infinities cannot be added")
            .at(self.span, format!("{} {sign} {}", self.shown(a), self.shown(b)))
            .with_help("give one a finite value first, as in `(x else 0)`")
    }

    #[cold]
    pub(super) fn overflow_of(&self, a: &Value, sign: &str, b: &Value) -> Diagnostic {
        self.overflow(format!("{} {sign} {}", self.shown(a), self.shown(b)))
    }

    #[cold]
    pub(super) fn overflow(&self, operation: String) -> Diagnostic {
        Diagnostic::spec("overflow", "the result does not fit in 64 bits").at(self.span, operation).with_help(format!(
            "an int lies between {} and {}",
            i64::MIN,
            i64::MAX
        ))
    }

    #[cold]
    pub(super) fn off_grid(&self, cell: Point, shape: Shape) -> Diagnostic {
        Diagnostic::spec("off-grid", format!("{} is off the grid", self.shown(&Value::Cell(cell))))
            .at(self.span, print::extent("grid", shape))
            .with_help("test the cell first, with `inside(c)` or `c is …`")
    }
}
