//! Random expressions, from templates in which `$sort` stands for an expression of that sort.
//!
//! Sorts are finer than types, so that most specs run without an error: a `spot` is a cell on the grid, a `step` is an
//! orthogonal direction, an `int` is finite while an `ext` need not be, and a `pair` is a list of two ints.

use super::puzzle::Skin;
use super::writer::Writer;

/// A sort, then its leaves, its compound forms, and the forms that may fail at run time. `;` separates forms.
const SORTS: [[&str; 4]; 20] = [
    [
        "int",
        "0; 1; 1; 2; 3; (-1); K; rows; cols; $spot.row; $spot.col; $spot.value; count(coin)",
        "($int + $int); ($int - $int); ($int * $int); ($int / 2); ($int / -3); ($int % 3); ($int % -2); abs($int); (-$int);
         ($int / (abs($int) + 1)); ($int % (abs($int) + 1)); min($int, $int); max($int, $int); ($ext else $int);
         $cell.row; $cell.col; $cell.layer; $dir.row; $dir.col; $tile.value; count(wall | $pattern); count($ints); count($spots);
         count($intset); count($spotset); sum($ints); sum($intset); $pair[$int % 2]; min($pair); sum($each_int); count($each_cell);
         count(tiles($pattern)); (if $bool { $int } else { $int }); layers",
        "($int / $int); ($int % $int); $cell.value; $ints[$int]; $intset[0]; ($ext * 2); ($int * 4_000_000_000_000_000_000)",
    ],
    [
        "ext",
        "$int; $int; infinity; (-infinity)",
        "min($each_int); max($each_int); min($ints); max($intset); ($ext + $int); ($int - $ext); (-$ext); abs($ext);
         min($ext, $ext); max($ext, $ext); ($ext else $ext); (if $bool { $ext } else { $ext })",
        "($ext + $ext); ($ext - $ext)",
    ],
    [
        "bool",
        "($spot is $pattern); ($spot is not $pattern); ($int $compare $int); ($spot $compare $spot)",
        "($bool and $bool); ($bool or $bool); ($bool or $bool); (not $bool); ($int $compare $int); ($ext $compare $ext);
         ($cell is $pattern); ($cell is not $pattern); ($tile is $pattern); open($cell); inside($cell); ($cell $compare $cell);
         ($dir $compare $dir); ($tile $compare $tile); ($pose $compare $pose); ($axis != $axis); ($bool $compare $bool);
         ($int in $ints); ($ext not in $intset); ($cell in $spotset); ($cell not in $spots); ($dir in $steps); ($int in $int..=$int);
         ($intset $compare $intset); ($spotset $compare $spotset); ($ints $compare $ints); ($spots == $spots);
         any($each_bool); all($each_bool); (if $bool { $bool } else { $bool }); true; false",
        "",
    ],
    [
        "step",
        "up; down; left; right",
        "$step.left; $step.right; $step.back; (-$step); orthogonal[$int % 4]; (if $bool { $step } else { $step })",
        "",
    ],
    [
        "dir",
        "$step; $step; $step; still; (down + right); above; below",
        "($step * 2); ($step * 3); ($dir * ($int % 3)); ($dir + $dir); ($dir - $dir); ($cell - $cell); dir($int % 3, $int % -2);
         $dir.left; $dir.back; knight[$int % 8]; $step",
        "$spot.dir",
    ],
    [
        "spot",
        "top_left; bottom_right; top_right; bottom_left",
        "wrap($cell); wrap($cell); cells()[$int % (rows * cols)]; max($spotset + top_left); min($spot, $spot);
         (if $bool { $spot } else { $spot })",
        "$cell; find($pattern); min($spots); $spotset[0]",
    ],
    ["cell", "$spot; ($spot + $step)", "($spot + $dir); ($spot + $dir); ($cell - $dir); cell($int, $int); cell($int, 0, $int); $spot", ""],
    ["tile", "floor; wall; coin; goal; grid[$spot]; grid[$spot]", "grid[$spot]; (if $bool { $tile } else { $tile }); max($tile, $tile)", "grid[$cell]"],
    [
        "pattern",
        "floor; floor; wall; goal; coin; coin; key; door; digit; start; floor | coin; key | door | digit",
        "$tile; floor | $tile; $pattern | $pattern; $pattern; $pattern; $tile..=$tile",
        "",
    ],
    ["compare", "==; ==; !=; !=; <; <=; >; >=", "", ""],
    ["pose", "standing; lying; rolling", "[rolling, standing, lying][$int % 3]; (if $bool { $pose } else { $pose })", ""],
    ["axis", "horizontal; vertical; $step.axis", "$step.axis", "$dir.axis"],
    ["pair", "[0, 1]; [$int, $int]", "[$int, $int]; sort($pair)", ""],
    ["ints", "(0..2); (1..=3); [2, 0, 2]; (0..K); $pair", "[$each_int]; ($ints + $ints); sort($intset); ($int % 3..=$int % 4); [$int]", ""],
    ["intset", "{1}; {0, 2}; {$int}", "{$each_int}; ($intset + $int); ($intset - $int); ($intset + $intset); ($intset - $intset)", ""],
    ["spots", "[$spot]; [$spot, $spot]; ray($spot, $step)", "[$each_spot]; ray($cell, $step); sort($spotset); ($spots + $spots)", "ray($spot, $dir)"],
    [
        "spotset",
        "cells(coin); cells(goal); cells($pattern); border; {$spot}",
        "cells($pattern); {$each_spot}; ($spotset + $spot); ($spotset - $cell); ($spotset + $spotset); ($spotset - $spotset); cells()",
        "",
    ],
    ["steps", "orthogonal; orthogonal; orthogonal; [right, down]; [$step, $step]; [$step.left, $step]", "[$each_step]; ({$step} + $step)", ""],
    ["dirs", "compass; knight; diagonal; (orthogonal + [still]); [down, right, down + right]; (orthogonal + [above, below])", "[$dir, $dir]", ""],
    ["tiles", "tiles(key | coin); tiles($pattern); [floor, coin]", "", ""],
];

/// The sorts that a `for` can run over, and the sort of their items.
const SEQUENCES: [(&str, &str); 8] = [
    ("$steps", "step"),
    ("$steps", "step"),
    ("$dirs", "dir"),
    ("$ints", "int"),
    ("$intset", "int"),
    ("$spots", "spot"),
    ("$spotset", "spot"),
    ("$tiles", "tile"),
];

impl Writer {
    /// One of the forms that `;` separates, as it stands.
    pub fn pick<'f>(&mut self, forms: &'f str) -> &'f str {
        let forms: Vec<&str> = forms.split(';').map(str::trim).collect();
        forms[self.rng.usize(..forms.len())]
    }

    /// One of the forms that `;` separates, filled in.
    pub fn any(&mut self, forms: &str) -> String {
        let form = self.pick(forms);
        self.fill(form)
    }

    pub fn fill(&mut self, template: &str) -> String {
        let depth = [0, 0, 1, 1, 1, 2, 2, 3][self.rng.usize(..8)];
        self.fill_to(template, depth)
    }

    fn fill_to(&mut self, template: &str, depth: u32) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (sort, rest) =
                part.split_at(part.find(|char: char| !char.is_alphabetic() && char != '_').unwrap_or(part.len()));
            text += &(self.expr(sort, depth) + rest);
        }
        text
    }

    fn expr(&mut self, sort: &str, depth: u32) -> String {
        if let Some(item) = sort.strip_prefix("each_") {
            return self.generator(item, depth);
        }
        let [_, leaves, compounds, risky] =
            SORTS.iter().find(|row| row[0] == sort).unwrap_or_else(|| panic!("no sort {sort}"));
        let is_leaf = depth == 0 || compounds.is_empty() || self.chance(20);
        let named: Vec<String> =
            self.scope.iter().filter(|name| name.sort == sort).map(|name| name.text.clone()).collect();
        if is_leaf && !named.is_empty() && self.chance(if sort == "spot" { 85 } else { 60 }) {
            return named[self.rng.usize(..named.len())].clone();
        }
        let forms = match is_leaf {
            true => leaves,
            false if self.is_risky && !risky.is_empty() && self.chance(12) => risky,
            false => compounds,
        };
        match self.pick(forms) {
            "$spot.dir" if self.skin == Skin::Numbers => "up".to_owned(),
            form => self.fill_to(form, depth.saturating_sub(1)),
        }
    }

    fn generator(&mut self, item: &str, depth: u32) -> String {
        let outer = self.scope.len();
        let mut clauses = format!("for {}", self.binder(depth));
        if self.chance(15) {
            clauses += &format!(" for {}", self.binder(0));
        }
        if self.chance(35) {
            clauses += &self.fill_to(" if $bool", depth);
        }
        let item = self.expr(item, depth);
        self.scope.truncate(outer);
        format!("{item} {clauses}")
    }

    /// `NAME in XS`, with the name brought into scope.
    pub fn binder(&mut self, depth: u32) -> String {
        let (items, sort) = SEQUENCES[self.rng.usize(..SEQUENCES.len())];
        let items = self.fill_to(items, depth);
        format!("{} in {items}", self.declare(sort))
    }
}
