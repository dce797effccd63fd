//! Random `each` and `settle` statements.

use super::values::{SELDOM, item_of, table_item_of};
use super::{Access, Name, Programmer};
use crate::random::puzzle::Skin;

/// Writes for the item `@` that no other item's write conflicts with.
const BOARD_WRITES: &str = "grid[@] = `tile`; grid[@] = `tile`; grid[wrap(@ + down)] = grid[@]; grid[@] = grid[wrap(@ + `dir`)];
    if `bool` { grid[@] = coin } else { grid[@] = floor }; for e in orthogonal { if @ + e is floor { grid[@ + e] = coin } }";
const NUMBER_WRITES: &str = "grid[wrap(@ + `dir`)] += 100; grid[@] = 50/ngrid[here] += 1000; grid[@] -= 40_000";
const CONFLICTS: &str =
    "grid[here] = grid[@]; grid[wrap(@ + `dir`)] = `tile`; grid[@] = wall/ngrid[wrap(@ + left)] = floor";
/// Blocks that come to rest by themselves.
const FLOODS: &str = "each c in cells(floor) if c + up is coin | key or c + left is coin { grid[c] = coin };
    for c in few(cells(coin)) { if c + down is floor { (grid[c], grid[c + down]) = (floor, coin) } };
    if here + right is floor { here += right }; each c in cells(wall) if count(e for e in orthogonal if c + e is wall) < 2 { grid[c] = floor }";

impl Programmer {
    pub fn each(&mut self, depth: u32) {
        let outer = self.scope.clone();
        let indexed = self.any_name(|name| name.is_assignable() && name.sort.starts_with(['[', '<']));
        // The items, and the write that each makes to a place of its own.
        let (sort, items, write) = match (self.writer.rng.u32(..10), &indexed) {
            (0..4, _) if self.may_write() => {
                let write = match self.writer.rng.u32(..10) {
                    0..3 if self.writer.is_risky => CONFLICTS,
                    3..7 if self.writer.skin == Skin::Numbers => NUMBER_WRITES,
                    _ => BOARD_WRITES,
                };
                ("spot".to_owned(), self.fill("cells(); cells(`pattern`); `{spot}`", ""), write.to_owned())
            }
            (0..8, Some(Name { text, sort, .. })) => {
                let (index, items, item) = match table_item_of(sort) {
                    Some(item) => ("cell", format!("cells({text})"), item),
                    None => ("int", format!("0..count({text})"), item_of(sort).unwrap()),
                };
                let other = if index == "int" { format!("(@ + 1) % count({text})") } else { "top_left".to_owned() };
                let mut writes = format!("{text}[@] = {text}[{other}]");
                writes += &match item {
                    "int" => format!(
                        "; {text}[@] = `int` % 1000; {text}[{other}] += `int` % 9; {text}[@] = 1/n{text}[{other}] -= 1"
                    ),
                    "actor" => {
                        format!("; {text}[@].at = `spot`/n{text}[{other}].load += 1; {text}[{other}].bag += `int` % 9")
                    }
                    set if set.starts_with('{') => {
                        format!("; {text}[{other}] -= {text}[@]/n{text}[@] += `{}`", item_of(set).unwrap())
                    }
                    list if list.starts_with('[') => format!("; {text}[@] = few(`{list}`)"),
                    _ => format!("; {text}[@] = `{item}`"),
                };
                (index.to_owned(), items, writes)
            }
            _ => {
                let (sort, items) = self.collection(1);
                (sort, items, String::new())
            }
        };
        let is_long = self.repeats <= SELDOM && !self.is_large || self.repeats == 1 && sort == "spot";
        let items = if is_long { items } else { format!("few({items})") };
        let item = if write.is_empty() { self.binder(&sort) } else { self.declare(&sort) };
        for (place, name) in self.scope.iter_mut().enumerate() {
            name.access =
                if place < outer.len() && name.access != Access::Read { Access::Accumulate } else { Access::Read };
        }
        let context = (self.is_in_each, self.may_jump, self.exit.take());
        (self.is_in_each, self.may_jump) = (true, false);
        self.repeated(if is_long { 50 } else { 4 }, |this| {
            let filter = this.fill("; ; if `bool`", "");
            this.writer.line(&format!("each {item} in {items} {filter} {{"));
            let depth = if this.is_large { 0 } else { depth.min(1 + u32::from(!is_long)) };
            (0..this.writer.rng.u32(..3)).for_each(|_| this.statement(depth));
            match write.is_empty() {
                true => (0..2).for_each(|_| this.accumulate()),
                false => this.write(&write.replace('@', &item)),
            }
        });
        self.writer.line("}");
        (self.is_in_each, self.may_jump, self.exit) = context;
        self.scope = outer;
        indexed.iter().for_each(|name| self.print_name(name));
    }

    /// Writes a place outside the `each`, most often in a way that all items can.
    pub fn accumulate(&mut self) {
        let is_risky = self.writer.is_risky && self.writer.chance(15);
        let changes = |sort: &str| match sort {
            "int" | "wide" => Some("@ += `int` % 9; @ -= 1; @ += @ % 3; @ = 5/n@ += 1"),
            "bool" => Some("@ = true; if `bool` { @ = true }"),
            "actor" => Some("@.load += `int` % 9; @.bag -= `int`; @.at = top_left"),
            set if set.starts_with('{') => Some("@ += `I`; @ -= `I`; @ -= `T`; @ += `I`/n@ -= @"),
            _ => (is_risky && sort != "costs").then_some("@ = `T`"),
        };
        if let Some(name) = self.any_name(|name| name.access == Access::Accumulate && changes(&name.sort).is_some()) {
            let change = self.fill(changes(&name.sort).unwrap(), &name.sort);
            self.writer.line(&change.replace('@', &name.text));
        }
    }

    pub fn settle(&mut self, depth: u32) {
        let number = self.any_name(|name| name.is_assignable() && name.sort == "int");
        match (self.writer.rng.u32(..10), number) {
            (0..3, _) if self.may_write() && (self.repeats == 1 || !self.is_large) => {
                self.writer.line("settle {");
                self.write(FLOODS);
            }
            (0..5, Some(name)) => {
                let cycle = if self.writer.is_risky { "; @ = (@ + K) % 3" } else { "" };
                self.writer.line("settle {");
                self.write(
                    &format!("@ /= 3; @ = @ + 1/nif @ % 4 != 0 {{ continue }}/n@ -= 1{cycle}").replace('@', &name.text),
                );
            }
            _ => {
                let turns = self.counter();
                self.writer.line(&format!("settle {{/nif {turns} < 1 + K {{/n{turns} += 1"));
                self.looped(3, |this| this.block(depth, this.scope.len()));
                self.writer.line("}");
            }
        }
        self.writer.line("}");
    }
}
