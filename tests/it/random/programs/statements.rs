//! Random statements, for scripts and for moves.

use super::forms::CHANGES;
use super::values::{SELDOM, item_of, table_item_of};
use super::{Access, Name, Place, Programmer};
use crate::random::puzzle::Skin;

/// A collection with more values than this in it is given a new value.
const MOST_VALUES: u32 = 150;

const WRITES: &str = "grid[`spot`] = `tile`; grid[here] = `tile`; grid[here] = coin; grid[`spot`] = wall;
    grid[wrap(here + `dir`)] = grid[here]; for c in few(cells(`pattern`)) { grid[c] = `tile` }; for c in cells(coin | key) { grid[c] = floor };
    grid = mirror(grid); grid = grid.back; (grid[here], grid[top_left]) = (grid[top_left], grid[here])";
/// Each side of the limits of one, two and four bytes.
const NUMBER_WRITES: &str =
    "grid[`spot`] = [127, 128, 255, 256, -128, -129][`int` % 6]; grid[here] = abs(here.value) + 100;
    grid[`spot`] = [32_768, 65_536, -40_000, 2_147_483_648, 5_000_000_000][`int` % 5]; grid[here] = 250 + `int` % 10;
    grid[`spot`] += 100; grid[here] -= 200; grid = table(40 + `int` % 300)";
/// Most keep every cell of the old board, so that a `spot` stays one.
const NEW_BOARDS: &str = "grid = table(value_at(grid, c) for c in box(cell(0, 0), cell(rows - 1 + K % 2, cols)));
    grid = table((if c in grid { grid[c] } else { wall }) for c in box(cell(-1, -1), cell(rows, cols)));
    if rows == cols { grid = grid.right }; grid = `<tile>`/nhere = wrap(here)";
const PRINTS: &str = "print `T`; print `T`, `X`; print `bool`, `int`, `ext`; print `text`; print `ext` else \"none\";
    print if `bool` { `T` } else { `text` }; print if `bool` { `int` } else if `bool` { `T` } else { \"neither\" };
    print `T` `compare` `T`, `T` in `{T}`; print `text` == `text`, `text` in [`text`, \"none\"]; print `<X>`; print `[{cell}]`";
const SCANS: &str =
    "print count(`pattern`), cells(`pattern`); print tiles(`pattern` | digit | key), count(coin), count(wall);
    print if count(coin) == 1 { find(coin) } else { count(floor) }; print sum(c.value for c in border), open(here)";

/// An expression for the number of values in `collection`, at every depth.
fn size(collection: &str, sort: &str) -> String {
    match item_of(sort).filter(|item| item_of(item).is_some()) {
        Some(item) => {
            let part = format!("part{}", sort.len());
            format!("sum(1 + {} for {part} in {collection})", size(&part, item))
        }
        None => format!("count({collection})"),
    }
}

impl Programmer {
    /// Writes one of the templates that `;` separates.
    pub fn write(&mut self, templates: &str) {
        let sort = self.any_sort();
        let text = self.fill(templates, &sort);
        self.writer.line(&text);
    }

    /// `depth` is how many blocks may yet be nested.
    pub fn statement(&mut self, depth: u32) {
        let (prints, may_write) = (self.prints(), self.may_write());
        match self.writer.rng.u32(..135) {
            0..10 => self.local(),
            10..18 => self.alias(),
            18..34 if depth > 0 => self.any_loop(depth - 1),
            34..42 if depth > 0 => self.choice(depth - 1),
            42..52 if depth > 0 => self.each(depth - 1),
            52..56 if depth > 0 => self.settle(depth - 1),
            56..60 => self.tuples(),
            60..67 if self.may_jump => self.write("if `bool` { break }; if `bool` { continue }"),
            67..71 if let Some(exit) = self.exit.clone() => self.write(&format!("if `bool` {{ {exit} }}")),
            71..77 if may_write && let Some(call) = self.any_call(|gives| gives.is_none()) => self.write(&call),
            77..85 if may_write => self.write_board(),
            85..91 if self.place == Place::Move => self.write(
                "require `bool` or `bool`; require `int` % 4 != 1; if `bool` { require `bool` }; require changed or `bool`;
                 if changed { cost 2 }",
            ),
            _ if !prints => self.any_change(),
            85..94 => self.write(PRINTS),
            94 => self.write("stop if `bool` and `int` % 5 == 2"),
            95..101 if self.repeats <= SELDOM => self.play(),
            101..107 => self.take(depth),
            107..113 if depth > 0 => self.suppose(depth - 1),
            113 => self.replace_board(),
            114..128 if self.may_search && self.repeats <= SELDOM * 4 => self.search(depth),
            _ => self.any_change(),
        }
    }

    fn prints(&self) -> bool {
        self.place == Place::Script && !self.is_in_each
    }

    /// Whether any cell of the board can be written, with no fear of a conflict.
    pub fn may_write(&self) -> bool {
        self.place != Place::Function && !self.is_in_each
    }

    /// Takes a tuple apart, into new names or old ones.
    fn tuples(&mut self) {
        let first = self.any_name(|name| name.is_assignable() && !["costs", "sheet", "text"].contains(&&*name.sort));
        if let Some(first) = first.filter(|_| self.writer.chance(50)) {
            let second = self.any_name(|name| name.is_assignable() && name.sort == first.sort).unwrap();
            self.writer.line(&format!("({0}, {1}) = ({1}, {0})", first.text, second.text));
            return self.print_name(&first);
        }
        let sort = self.writer.pick("duo; nest");
        let value = self.value(sort);
        let names = self.binder(sort);
        self.writer.line(&format!("let {names} = {value}"));
    }

    /// Declares a name for a value of this sort, or for each part of a tuple.
    pub fn binder(&mut self, sort: &str) -> String {
        match sort {
            "duo" if self.writer.chance(70) => format!("({}, {})", self.declare("int"), self.declare("spot")),
            "nest" if self.writer.chance(70) => {
                format!("(_, {}, ({}, _))", self.declare("[int]"), self.declare("bool"))
            }
            _ => self.declare(sort),
        }
    }

    pub fn local(&mut self) {
        let sort = match self.writer.chance(12) {
            true => self.writer.pick("text; text; sheet").to_owned(),
            false => self.any_sort(),
        };
        let value = self.value(&sort);
        let name = self.declare(&sort);
        self.writer.line(&format!("let {name} = {value}"));
    }

    /// Statements, a `print` of the names from place `outer` on, and the end of their scope.
    pub fn block(&mut self, depth: u32, outer: usize) {
        (0..self.writer.rng.u32(1..=3)).for_each(|_| self.statement(depth));
        self.print_names(outer);
        self.scope.truncate(outer);
    }

    pub fn print_names(&mut self, outer: usize) {
        let names = self.scope[outer..].to_vec();
        names.iter().for_each(|name| self.print_name(name));
    }

    pub fn print_name(&mut self, Name { text, sort, .. }: &Name) {
        match sort.as_str() {
            _ if !self.prints() => {}
            "sheet" => self.writer.line(&format!("print {text}[cell(H2 - 1, W2 - 1)]")),
            "costs" => self.writer.line(&format!("print [{text}[c + right] for c in cells()]")),
            _ => self.writer.line(&format!("print {text}")),
        }
    }

    /// Gives a collection a second holder, and changes one of the two. The other must stay as it was.
    fn alias(&mut self) {
        let is_shallow = |name: &Name| (1..=3).contains(&name.sort.matches(['[', '{']).count());
        let Some(first) = self.any_name(is_shallow) else { return self.local() };
        let (shape, value) = [("@", "@"), ("@", "@"), ("[@]", "[@, @]"), ("{@}", "{@}")][self.writer.rng.usize(..4)];
        let name = self.declare(&shape.replace('@', &first.sort));
        self.writer.line(&format!("let {name} = {}", value.replace('@', &first.text)));
        let second = self.scope.last().unwrap().clone();
        let changed = if first.is_assignable() && self.writer.chance(50) { &first } else { &second };
        self.change(changed);
        self.print_name(&first);
        self.print_name(&second);
    }

    fn any_change(&mut self) {
        if self.is_in_each && self.writer.chance(60) {
            return self.accumulate();
        }
        if let Some(name) = self.any_name(|name| name.is_assignable() && name.sort != "costs") {
            self.change(&name);
            if self.writer.chance(50) {
                self.print_name(&name);
            }
        }
    }

    /// Assigns the name, or an item at some depth in it.
    pub fn change(&mut self, name: &Name) {
        let (outer, mut target, mut sort, mut blocks) = (self.scope.len(), name.text.clone(), name.sort.as_str(), 0);
        while sort.starts_with('[') && self.writer.chance(60) {
            let value = self.value("int");
            let index = self.declare("int");
            self.writer.line(&format!("if count({target}) > 0 {{/nlet {index} = {value} % count({target})"));
            (target, sort, blocks) = (format!("{target}[{index}]"), item_of(sort).unwrap(), blocks + 1);
        }
        if let Some(item) = table_item_of(sort).filter(|_| self.writer.chance(70)) {
            let value = self.fill("`cell`; `spot`; `spot`", "");
            let cell = self.declare("cell");
            self.writer.line(&format!("if true {{/nlet {cell} = {value}/nif {cell} in {target} {{"));
            (target, sort, blocks) = (format!("{target}[{cell}]"), item, blocks + 2);
        }
        let [_, changes] = CHANGES.iter().find(|[prefix, _]| sort.starts_with(prefix)).unwrap();
        let change = self.fill(changes, sort);
        self.writer.line(&(change.replace('@', &target) + &"/n}".repeat(blocks)));
        self.scope.truncate(outer);
        if item_of(&name.sort).is_some() {
            // With no name in scope, the new value cannot be as long as the old.
            let scope = std::mem::take(&mut self.scope);
            let fresh = self.fill("`T`", &name.sort);
            self.scope = scope;
            let (text, size) = (&name.text, size(&name.text, &name.sort));
            if self.repeats > 1 || self.writer.chance(50) {
                self.writer.line(&format!("if {size} > {MOST_VALUES} {{ {text} = {fresh} }}"));
            }
        }
    }

    pub fn write_board(&mut self) {
        let outgrows = self.writer.skin == Skin::Numbers && self.writer.chance(60);
        self.write(if outgrows { NUMBER_WRITES } else { WRITES });
        if self.prints() {
            self.write(SCANS);
        }
    }

    /// Gives the board another size.
    pub fn replace_board(&mut self) {
        if self.repeats <= SELDOM && !self.writer.layered {
            self.write(NEW_BOARDS);
            self.writer.line("print rows, cols, bottom_right, count(border)/nprint grid");
        }
    }

    fn choice(&mut self, depth: u32) {
        self.write("if `bool` {");
        self.block(depth, self.scope.len());
        while self.writer.chance(30) {
            self.write("} else if `bool` {");
            self.block(depth, self.scope.len());
        }
        if self.writer.chance(50) {
            self.writer.line("} else {");
            self.block(depth, self.scope.len());
        }
        self.writer.line("}");
    }

    /// A local at 0 that only the caller's own lines assign.
    pub fn counter(&mut self) -> String {
        let name = self.declare("int");
        self.scope.last_mut().unwrap().access = Access::Read;
        self.writer.line(&format!("let {name} = 0"));
        name
    }

    fn any_loop(&mut self, depth: u32) {
        let named = self.any_name(|name| name.is_assignable() && item_of(&name.sort).is_some());
        match (self.writer.rng.u32(..10), named) {
            (0..3, Some(name)) => return self.loop_that_changes(&name, depth),
            (0..5, _) => {
                let (turns, condition) = (self.counter(), self.fill("true; true; `bool`", ""));
                self.writer.line(&format!("while {turns} < 2 + K and {condition} {{/n{turns} += 1"));
                self.looped(4, |this| this.block(depth, this.scope.len()));
            }
            (roll, _) => {
                let (outer, (sort, items)) = (self.scope.len(), self.collection(1));
                let (sort, items, times) = match roll {
                    5 => ("int".to_owned(), "1..=3".to_owned(), 3),
                    8 if self.repeats <= SELDOM => match self.writer.rng.u32(..3) {
                        0 => (format!("{{{sort}}}"), format!("subsets(few({items}), K)"), 6),
                        1 => (format!("[{sort}]"), format!("orderings({items}[..3])"), 6),
                        _ => ("cell".to_owned(), "box(cell(K, 1), cell(1, -1))".to_owned(), 6),
                    },
                    6 | 7 if self.repeats == 1 && !self.is_large => (sort, items, 50),
                    _ => (sort, format!("few({items})"), 4),
                };
                let item = self.binder(&sort);
                self.writer.line(&format!("for {item} in {items} {{"));
                self.looped(times, |this| this.block(if times > 4 { depth.min(1) } else { depth }, outer));
            }
        }
        self.writer.line("}");
    }

    /// Loops over a collection while changing it. The loop must see the items that it had at first.
    fn loop_that_changes(&mut self, name: &Name, depth: u32) {
        let (turns, outer) = (self.counter(), self.scope.len());
        let (item, most) = (self.declare(item_of(&name.sort).unwrap()), if self.repeats == 1 { 70 } else { 4 });
        self.writer.line(&format!("for {item} in {} {{/n{turns} += 1/nif {turns} <= {most} {{", name.text));
        self.looped(most, |this| {
            this.change(name);
            this.block(if most > 4 { 0 } else { depth }, outer);
        });
        self.writer.line("}/n}");
        self.print_name(name);
    }
}
