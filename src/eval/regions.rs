//! Connected sets of cells: `regions` by union-find, and `region` by a flood from its cell.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Site;
use super::collections::as_set;
use crate::diagnostic::Result;
use crate::value::{Ones, Point, Set, Shape, Value};

/// Numbers the cells of a set in reading order.
enum Numbers {
    /// By index on the board; `u32::MAX` for none.
    Dense(Shape, Vec<u32>),
    Sparse(FxHashMap<Point, u32>),
}

impl Numbers {
    fn new(cells: &[Point], shape: Shape) -> Numbers {
        if cells.len() < shape.slots() / 64 || cells.iter().any(|cell| !shape.contains(*cell)) {
            return Numbers::Sparse(cells.iter().copied().zip(0..).collect());
        }
        let mut numbers = vec![u32::MAX; shape.slots()];
        cells.iter().filter_map(|cell| shape.index(*cell)).zip(0..).for_each(|(index, number)| numbers[index] = number);
        Numbers::Dense(shape, numbers)
    }

    #[inline]
    fn of(&self, cell: Point) -> Option<u32> {
        match self {
            Numbers::Dense(shape, numbers) => Some(numbers[shape.index(cell)?]).filter(|number| *number != u32::MAX),
            Numbers::Sparse(numbers) => numbers.get(&cell).copied(),
        }
    }
}

/// The root of a tree of `parents`. Each parent is lower than its child, so a root is the least cell of its region.
#[inline]
fn root(parents: &mut [u32], mut number: u32) -> u32 {
    while parents[number as usize] != number {
        parents[number as usize] = parents[parents[number as usize] as usize];
        number = parents[number as usize];
    }
    number
}

/// Each direction of the links and its opposite, once. None if the links are pairs.
fn directions(links: &Value) -> Vec<Point> {
    let dirs = links.items().map_while(|link| if let Value::Dir(dir) = link { Some(dir) } else { None });
    let mut dirs: Vec<Point> = dirs.flat_map(|dir| [Some(dir), dir.checked_mul(-1)]).flatten().collect();
    dirs.sort_unstable();
    dirs.dedup();
    dirs
}

pub(super) fn regions(cells: &Value, links: &Value, site: &Site) -> Result<Value> {
    site.reserve_values(2 * cells.count())?;
    if let Some(regions) = regions_of_bits(cells, links, site)? {
        return Ok(regions);
    }
    let mut points: Vec<Point> = cells.items().map(|cell| cell.point()).collect();
    if let Value::List(_) = cells {
        points.sort_unstable();
        points.dedup();
    }
    let (numbers, mut parents) = (Numbers::new(&points, site.board.shape()), Vec::from_iter(0..points.len() as u32));
    let mut join = |a: u32, b: u32| {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b) as usize] = a.min(b);
    };
    // Of a direction and its opposite, one is enough.
    for dir in directions(links).into_iter().filter(|dir| *dir < Point::STILL) {
        site.work(points.len())?;
        for (cell, own) in points.iter().zip(0..) {
            cell.checked_add(dir).and_then(|next| numbers.of(next)).into_iter().for_each(|other| join(own, other));
        }
    }
    site.work(links.count())?;
    for pair in links.listed().unwrap_or_default().iter().filter_map(Value::listed) {
        numbers.of(pair[0].point()).zip(numbers.of(pair[1].point())).into_iter().for_each(|(a, b)| join(a, b));
    }
    // A parent comes first, so by a cell's turn its parent's entry has become the number of their region.
    let mut sizes = Vec::new();
    for number in 0..parents.len() {
        let parent = parents[number] as usize;
        parents[number] = if parent == number { sizes.len() as u32 } else { parents[parent] };
        sizes.extend((parent == number).then_some(0));
        sizes[parents[number] as usize] += 1;
    }
    let mut regions: Vec<Vec<Value>> = sizes.into_iter().map(Vec::with_capacity).collect();
    points.into_iter().zip(parents).for_each(|(cell, region)| regions[region as usize].push(Value::Cell(cell)));
    Ok(Value::list(regions.into_iter().map(|cells| set_of_cells(cells, site))))
}

/// `regions` by flooding, if the set is kept as bits and each link is a step within the board's margin.
fn regions_of_bits(cells: &Value, links: &Value, site: &Site) -> Result<Option<Value>> {
    let (shape, dirs) = (site.board.shape(), directions(links));
    let offsets: Option<Vec<isize>> = dirs.iter().map(|dir| shape.offset(*dir)).collect();
    let (Value::Set(set), Some(offsets), true) = (cells, offsets, has_no_pairs(links)) else { return Ok(None) };
    let Some(bits) = set.cell_bits(shape) else { return Ok(None) };
    let (mut is_left, mut found, mut regions) = (vec![false; shape.slots()], Vec::<u32>::new(), Vec::new());
    Ones::new(bits).for_each(|index| is_left[index] = true);
    for first in Ones::new(bits) {
        found.clear();
        found.extend(std::mem::take(&mut is_left[first]).then_some(first as u32));
        let mut next = 0;
        while let Some(&cell) = found.get(next) {
            next += 1;
            for near in offsets.iter().map(|offset| (cell as usize).wrapping_add_signed(*offset)) {
                if std::mem::take(&mut is_left[near]) {
                    found.push(near as u32);
                }
            }
        }
        site.work(found.len() * offsets.len())?;
        if found.len() > shape.slots() / 256 {
            regions.push(Value::Set(Arc::new(Set::from_indices(shape, found.iter().map(|index| *index as usize)))));
        } else if !found.is_empty() {
            found.sort_unstable();
            regions.push(set_of_cells(
                found.iter().map(|index| Value::Cell(shape.point(*index as usize))).collect(),
                site,
            ));
        }
    }
    Ok(Some(Value::List(Arc::new(regions))))
}

fn set_of_cells(ascending: Vec<Value>, site: &Site) -> Value {
    Value::Set(Arc::new(Set::from_ascending(ascending).compacted(site.board.shape())))
}

/// `region(c, XS, LINKS)`
pub(super) fn region(cell: Point, cells: &Value, links: &Value, site: &Site) -> Result<Value> {
    if let Value::Set(set) = cells
        && has_no_pairs(links)
    {
        return flood(cell, |cell| set.contains(&Value::Cell(cell)), links, site);
    }
    let all = regions(cells, links, site)?;
    Ok(all.items().find(|region| as_set(region).contains(&Value::Cell(cell))).unwrap_or_else(|| Value::set([])))
}

pub(super) fn has_no_pairs(links: &Value) -> bool {
    !matches!(links.items().next(), Some(Value::Record(..)))
}

/// The cells that pass `is_member` and are joined to `start` by directions. The work is in proportion to them alone.
pub(super) fn flood(start: Point, is_member: impl Fn(Point) -> bool, links: &Value, site: &Site) -> Result<Value> {
    let (shape, dirs) = (site.board.shape(), directions(links));
    let (mut found, mut next) = (Vec::from_iter(is_member(start).then_some(start)), 0);
    // The cells seen are hashed until they are enough to pay for a bit for each cell of the board.
    let (mut hashed, mut bits): (FxHashSet<Point>, Vec<u64>) = (found.iter().copied().collect(), Vec::new());
    while let Some(&cell) = found.get(next) {
        next += 1;
        if next.is_power_of_two() {
            site.reserve_values(2 * next)?;
        }
        site.work(4 + dirs.len())?;
        if bits.is_empty() && found.len() > shape.slots() / 2048 {
            bits = vec![0; shape.slots().div_ceil(64)];
            found.iter().filter_map(|cell| shape.index(*cell)).for_each(|index| bits[index / 64] |= 1 << (index % 64));
        }
        for near in dirs.iter().filter_map(|dir| cell.checked_add(*dir)) {
            match shape.index(near).filter(|_| !bits.is_empty()) {
                Some(index) if bits[index / 64] >> (index % 64) & 1 == 0 && is_member(near) => {
                    bits[index / 64] |= 1 << (index % 64)
                }
                None if is_member(near) && hashed.insert(near) => {}
                _ => continue,
            }
            found.push(near);
        }
    }
    if found.len() > shape.slots() / 256 && !bits.is_empty() && hashed.iter().all(|cell| shape.contains(*cell)) {
        return Ok(Value::Set(Arc::new(Set::from_cell_bits(shape, bits))));
    }
    found.sort_unstable();
    Ok(set_of_cells(found.into_iter().map(Value::Cell).collect(), site))
}
