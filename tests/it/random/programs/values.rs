//! Random expressions of a wanted sort.
//!
//! A list's sort is `[item]`, a set's `{item}` and a table's `<item>`.
//! Sorts are finer than types, so that most programs run without an error: an `int` is small, a `wide` may be near
//! 2^62, an `ext` may be infinite, and a `spot` is a cell on the board. A `pair`, a `trip` and an `actor` are records, a
//! `duo` and a `nest` are tuples, a `sheet` is a further grid, and `costs` is a table of costs.
//!
//! In a template, a sort between backticks stands for an expression. In that sort, `T` is the template's own sort, `I` its
//! item, and `X` any one sort. `each S` is a generator of that sort.

use super::forms::{OF_LIST, OF_ORDERED, OF_SET, OF_SORT, OF_TABLE, RISKY};
use super::{Access, Name, Programmer};
use crate::random::puzzle::Skin;

const SCALARS: &str =
    "int; int; int; int; wide; ext; bool; spot; spot; cell; cell; dir; tile; pose; pair; trip; duo; nest; actor";
const SHAPES: &str = "@; @; @; [@]; [@]; [@]; {@}; {@}; {@}; {@}; [[@]]; [[@]]; [{@}]; {[@]}; {{@}}; [[[@]]];
    <@>; <@>; <int>; <tile>; <{@}>; [<@>]; {<@>}";
/// The sorts that cannot be compared or kept in a set.
const UNORDERED: [&str; 6] = ["links", "text", "sheet", "costs", "pattern", "compare"];
/// A value of the first sort serves as one of the second, also inside a collection.
const WIDENINGS: [(&str, &str); 4] = [("int", "wide"), ("int", "ext"), ("wide", "ext"), ("spot", "cell")];
/// Code that runs more often than this loops over a few items only.
pub const SELDOM: u32 = 5;

pub fn item_of(sort: &str) -> Option<&str> {
    sort.starts_with(['[', '{']).then(|| &sort[1..sort.len() - 1])
}

pub fn table_item_of(sort: &str) -> Option<&str> {
    sort.strip_prefix('<').map(|rest| &rest[..rest.len() - 1])
}

fn fits(sort: &str, wanted: &str) -> bool {
    sort == wanted || WIDENINGS.iter().any(|(narrow, wide)| sort.replace(narrow, wide) == wanted)
}

impl Programmer {
    /// Any sort that has an order.
    pub fn any_sort(&mut self) -> String {
        self.writer.pick(SHAPES).replace('@', self.writer.pick(SCALARS))
    }

    /// Most often the sort of a collection's items, so that the collections in scope get read.
    fn item_sort(&mut self) -> String {
        match self.any_name(|name| item_of(&name.sort).is_some()).filter(|_| self.writer.chance(75)) {
            Some(name) => item_of(&name.sort).unwrap().to_owned(),
            None => self.writer.pick(SCALARS).to_owned(),
        }
    }

    pub fn any_name(&mut self, suits: impl Fn(&Name) -> bool) -> Option<Name> {
        let names: Vec<&Name> = self.scope.iter().filter(|name| suits(name)).collect();
        self.writer.rng.choice(names).cloned()
    }

    /// Brings a new name into scope.
    pub fn declare(&mut self, sort: &str) -> String {
        let text = self.writer.fresh_name("v");
        self.scope.push(Name { text: text.clone(), sort: sort.to_owned(), access: Access::Assign });
        text
    }

    pub fn value(&mut self, sort: &str) -> String {
        self.fill("`T`", sort)
    }

    /// One of the templates that `;` separates, filled in with `sort` for `T`.
    pub fn fill(&mut self, templates: &str, sort: &str) -> String {
        let depth = [0, 1, 1, 1, 2, 2, 3][self.writer.rng.usize(..7)];
        self.fill_to(templates, sort, depth)
    }

    fn fill_to(&mut self, templates: &str, sort: &str, depth: u32) -> String {
        let (template, mut any) = (self.writer.pick(templates), self.item_sort());
        if template.contains("<X>") && any.contains('<') {
            any = "int".to_owned();
        }
        let item = item_of(sort).or(table_item_of(sort)).unwrap_or("");
        let parts = template.split('`').enumerate().map(|(place, part)| match place % 2 {
            0 => part.to_owned(),
            _ => self.expr(&part.replace('T', sort).replace('I', item).replace('X', &any), depth),
        });
        parts.collect()
    }

    fn expr(&mut self, sort: &str, depth: u32) -> String {
        if let Some(item) = sort.strip_prefix("each ") {
            return self.generator(item, depth);
        }
        let is_leaf = depth == 0 || self.writer.chance(20);
        if is_leaf
            && self.writer.chance(75)
            && let Some(found) = self.look_up(sort)
        {
            return found;
        }
        if !is_leaf
            && self.writer.chance(30)
            && let Some(call) = self.any_call(|gives| gives.is_some_and(|gives| fits(gives, sort)))
        {
            return self.fill_to(&call, sort, depth - 1);
        }
        let mut forms: Vec<&str> = Vec::new();
        forms.extend(OF_SORT.iter().find(|row| row[0] == sort).map(|row| row[if is_leaf { 1 } else { 2 }]));
        forms
            .extend(item_of(sort).map(|_| if sort.starts_with('[') { OF_LIST } else { OF_SET }[usize::from(!is_leaf)]));
        forms.extend(table_item_of(sort).map(|_| OF_TABLE[usize::from(!is_leaf)]));
        forms.retain(|forms| !forms.is_empty());
        if sort == "[tile]" && self.writer.skin != Skin::Numbers {
            forms.push("word");
        }
        if !is_leaf && !UNORDERED.contains(&sort) {
            if self.writer.is_risky && self.writer.chance(3) {
                forms = vec![RISKY[usize::from(sort == "int")]];
            } else if forms.is_empty() || self.writer.chance(20) {
                forms = vec![OF_ORDERED];
            }
        }
        match self.writer.rng.choice(forms) {
            Some(forms) => self.fill_to(forms, sort, if is_leaf { 0 } else { depth - 1 }),
            None => self.expr(sort, 0),
        }
    }

    /// A name, or an item of a named collection or table.
    fn look_up(&mut self, sort: &str) -> Option<String> {
        let holds = |name: &Name| {
            item_of(&name.sort).or(table_item_of(&name.sort)) == Some(sort) || (name.sort == "costs" && sort == "ext")
        };
        let name = self.any_name(|name| fits(&name.sort, sort) || holds(name))?;
        if !holds(&name) {
            return Some(name.text);
        }
        // The collection is hidden meanwhile, so that the index and the spare value do not look into it for ever.
        let hidden: Vec<Name> = std::mem::take(&mut self.scope);
        self.scope = hidden.iter().filter(|other| !other.sort.starts_with(['[', '{', '<'])).cloned().collect();
        let form = match name.sort.as_str() {
            "costs" => "@[`cell`]",
            table if table.starts_with('<') => "@[cell(K % @.rows, M % @.cols)]; value_at(@, `cell`)",
            _ => "(if count(@) > 0 { @[`int` % count(@)] } else { `T` })",
        };
        let found = self.fill_to(form, sort, 0).replace('@', &name.text);
        self.scope = hidden;
        Some(found)
    }

    /// The sort of its items, and a list or a set.
    pub fn collection(&mut self, depth: u32) -> (String, String) {
        let item = self.item_sort();
        let sort = self.writer.pick("[@]; {@}").replace('@', &item);
        (item, self.expr(&sort, depth))
    }

    fn generator(&mut self, item: &str, depth: u32) -> String {
        let (outer, (sort, items)) = (self.scope.len(), self.collection(depth.min(1)));
        let (items, times) = if self.repeats > SELDOM { (format!("few({items})"), 4) } else { (items, 50) };
        let mut clauses = format!("for {} in {items}", self.declare(&sort));
        let item = self.repeated(times, |this| {
            if this.writer.chance(15) {
                clauses += &format!(" for {} in 0..2", this.declare("int"));
            }
            if this.writer.chance(35) {
                clauses += &format!(" if {}", this.expr("bool", depth.min(1)));
            }
            this.expr(item, depth)
        });
        self.scope.truncate(outer);
        format!("{item} {clauses}")
    }
}
