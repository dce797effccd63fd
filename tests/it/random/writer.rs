//! Writes a random spec: its state and moves, and inputs for it.

use fastrand::Rng;

use super::puzzle::{Case, Puzzle, Skin};

/// A sort of state variable, its starts, and its updates. `@` is its name, and `/n` a line end. Each keeps its values few.
const VARIABLES: [[&str; 3]; 14] = [
    [
        "int",
        "= 0; = K; in 0..=1; = $int % 3",
        "@ = $int % 3; @ += 1/nrequire @ <= K + 1; @ = min(@ + 1, 3); require @ > -2/n@ -= 1; @ = 0",
    ],
    ["int", "= 0", "@ = (@ + 1) % 4; @ = (@ + $int) % 2; @ = $int % -3; @ = [-70_000, 0, 300, 1_000_003][$int % 4]"],
    ["ext", "= infinity; = 0; in [-infinity, 1]", "@ = min(@, $int % 3); @ = -@; @ = infinity; @ = max(@, $int % 2)"],
    ["bool", "= false; in [true, false]; = $bool", "@ = not @; @ = $bool; @ = true; @ = @ or $bool"],
    ["step", "= right; in orthogonal; in [down, right, down]", "@ = $step; @ = @.left; @ = @.back"],
    ["dir", "= still; in [up, knight[0]]", "@ = $step; @ = dir($int % 2, $int % -2); @ = -@; @ = still"],
    ["axis", "in [horizontal, vertical]; = vertical", "@ = $axis; require $axis != @"],
    ["pose", "= standing; in [rolling, lying]", "@ = $pose"],
    ["tile", "= floor; = grid[$spot]", "@ = $tile; @ = grid[$spot]"],
    [
        "spot",
        "= bottom_right; = $spot; in cells(goal | start)",
        "@ = $spot; @ = wrap(@ + $dir); @ += $step/nrequire open(@); if open(@ + right) { @ += right }; @ -= $step/nrequire inside(@)",
    ],
    ["intset", "= {0} - {0}; = {1}", "@ += $int % 3; @ -= $int; @ += {$int % 2, -1}; @ = {$int % 4}; @ -= $intset"],
    [
        "spotset",
        "= cells(coin); = cells(cask); = {$spot}; = border - border",
        "@ -= $cell; if count(@) < 2 { @ += $spot }; @ = {wrap(c + down) for c in @}; @ = @ - $spotset; @ = cells($pattern)",
    ],
    ["pair", "= [0, 0]; in [[0, 1], [1, 0]]", "@[$int % 2] = $int % 3; @ = [@[1], $int % 2]; @ = sort(@)"],
    [
        "spots",
        "= [$spot]",
        "@ = [$spot, @[0]]; @[0] = $spot; if count(@) < 2 { @ += [$spot] }; @ = [@[count(@) - 1]];
        @ = [c for c in [$cell] if inside(c)] + [@[0]]; @[0] += $step/nrequire inside(@[0]);
        if open(@[0] + left) { @[0] += left };
        @ = [c + right for c in @]/nrequire all(open(c) for c in @);
        @ = [$cell] + @[..1]/nrequire @[0] is floor | coin",
    ],
];

const COSTS: &str =
    "0; 0; 1; 2; 3; 1000; 5_000_000_000; abs($int); $int % 2; $int % 5; abs($spot.value); (if $bool { 0 } else { 2 })";
const DEADLINES: &str = "spent < 4; spent <= $int + 3; spent + 1 < $ext + 4; spent + $int - 1 <= K + 2";
const WRITES: &str = "if $spot is coin { grid[$spot] = floor }; grid[top_left] = $tile; grid[$spot] = floor;
    for c in cells(coin | key) { if $bool { grid[c] = floor } }; grid[bottom_right] = if bottom_right is wall { floor } else { wall }";
const WRITES_HERE: &str = "if here is coin { grid[here] = floor }; if here is key | goal { grid[here] = wall };
    if here is coin { grid[here] = goal } else if here is goal { grid[here] = coin }; if here + right is wall { grid[here + right] = floor }";

/// Something that an expression can use.
pub struct Name {
    /// A name, a call or a look-up.
    pub text: String,
    pub sort: &'static str,
}

pub struct Variable {
    pub name: String,
    /// Templates of statements that change it.
    pub updates: &'static str,
}

pub struct Move {
    pub name: String,
    pub has_deadline: bool,
}

pub struct Writer {
    pub rng: Rng,
    pub skin: Skin,
    pub layered: bool,
    /// Forms that may fail at run time are allowed.
    pub is_risky: bool,
    pub scope: Vec<Name>,
    pub variables: Vec<Variable>,
    pub moves: Vec<Move>,
    lines: Vec<String>,
    names: u32,
}

impl Writer {
    pub fn new(seed: u64) -> Writer {
        let mut rng = Rng::with_seed(seed);
        let skin = [Skin::Ascii, Skin::Ascii, Skin::Ascii, Skin::Unicode, Skin::Numbers][rng.usize(..5)];
        let (layered, is_risky) = (rng.u32(..12) == 0, rng.u32(..6) == 0);
        let lines = vec!["enum Pose { standing, lying, rolling }".to_owned()];
        Writer {
            rng,
            skin,
            layered,
            is_risky,
            scope: Vec::new(),
            variables: Vec::new(),
            moves: Vec::new(),
            lines,
            names: 0,
        }
    }

    /// A spec of any variables, moves and questions.
    pub fn free_form(mut self) -> Puzzle {
        if self.chance(25) {
            let sort = self.pick("int; spot; spotset; ints; tile; ext");
            let value = self.fill(&format!("${sort}"));
            let name = self.declare(sort);
            self.line(&format!("let {name} = {value}"));
        }
        self.line("state {");
        if self.chance(88) {
            let start = self
                .pick("= find(start); = find(start); = find(start); = top_left; in cells(start | coin); in cells()");
            self.variable("here", "spot", start, "here = $spot; here = wrap(here + $step)");
        }
        for _ in 0..[0, 1, 1, 1, 2, 2, 3][self.rng.usize(..7)] {
            self.random_variable();
        }
        self.line("}");
        if self.chance(25) {
            self.function();
        }
        let writes = self.chance(25);
        let has_table = self.has_here() && self.chance(8);
        if has_table {
            self.table();
        }
        for _ in 0..self.rng.usize(1..=3) {
            self.random_move(writes);
        }
        if !has_table && self.chance(20) {
            self.line("after {");
            let has_deadline = self.block(1, writes);
            self.line("}");
            self.moves.iter_mut().for_each(|declared| declared.has_deadline |= has_deadline);
        }
        self.answer();
        let palette = self.pick("......#*G; ....##**Gab$A12; ..0123#G; ........G; ..#*Gap^>v<");
        let size = if self.variables.len() <= 2 && !writes && self.chance(10) { (9, 9) } else { (4, 4) };
        self.finish(palette, size, 3)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn line(&mut self, text: &str) {
        self.lines.extend(text.split("/n").map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()));
    }

    /// Writes one of the templates that `;` separates.
    pub fn write(&mut self, forms: &str) {
        let text = self.any(forms);
        self.line(&text);
    }

    pub fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Brings a new name into scope.
    pub fn declare(&mut self, sort: &'static str) -> String {
        let text = self.fresh_name(sort);
        self.scope.push(Name { text: text.clone(), sort });
        text
    }

    pub fn has_here(&self) -> bool {
        self.variables.iter().any(|variable| variable.name == "here")
    }

    pub fn variable(&mut self, name: &str, sort: &'static str, starts: &str, updates: &'static str) {
        let start = self.any(starts);
        self.line(&format!("{name} {start}"));
        self.scope.push(Name { text: name.to_owned(), sort });
        self.variables.push(Variable { name: name.to_owned(), updates });
    }

    pub fn random_variable(&mut self) {
        let [sort, starts, updates] = VARIABLES[self.rng.usize(..VARIABLES.len())];
        let name = self.fresh_name(sort);
        self.variable(&name, sort, starts, updates);
    }

    fn function(&mut self) {
        let (name, taken, given) =
            (self.fresh_name("f"), self.pick("cell; int; step; spotset"), self.pick("bool; int; spot"));
        let parameter = self.declare(taken);
        let body = self.fill(&format!("(if $bool {{ ${given} }} else {{ ${given} }})"));
        self.scope.pop();
        let argument = self.fill(&format!("${taken}"));
        self.line(&format!("fn {name}({parameter}) = {body}"));
        self.scope.push(Name { text: format!("{name}({argument})"), sort: given });
    }

    /// A table of costs, which the other moves may read.
    fn table(&mut self) {
        let (name, mover) = (self.fresh_name("table"), self.fresh_name("spread"));
        let from = self.pick("; from here in cells(coin | goal); from here = bottom_right");
        self.line(&format!(
            "move {mover}(d in orthogonal) {{ go d }}/nlet {name} = min cost per cell using {mover} {from}"
        ));
        self.moves.push(Move { name: mover, has_deadline: false });
        self.scope.push(Name { text: format!("{name}[here + down]"), sort: "ext" });
        self.scope.push(Name { text: format!("{name}[here]"), sort: "ext" });
    }

    fn random_move(&mut self, writes: bool) {
        let (name, outer) = (self.fresh_name("m"), self.scope.len());
        let mut parameters = Vec::new();
        let mut heading = None;
        if self.has_here() && self.chance(75) {
            let (items, sort) =
                if self.chance(75) { (self.fill("$steps"), "step") } else { (self.fill("$dirs"), "dir") };
            parameters.push(format!("{} in {items}", heading.insert(self.declare(sort))));
        }
        if self.chance(30) {
            parameters.push(format!("{} {}", self.binder(0), self.any("; ; ; if $bool")));
        }
        self.line(&match parameters.is_empty() {
            true => format!("move {name} {{"),
            false => format!("move {name}({}) {{", parameters.join(", ")),
        });
        let mut has_deadline = self.chance(30) && self.block(1, writes);
        if let Some(heading) = heading {
            self.line(&format!("go {heading}"));
        }
        has_deadline |= self.chance(85) && self.block(2, writes);
        self.line("}");
        self.scope.truncate(outer);
        self.moves.push(Move { name, has_deadline });
    }

    /// Statements of a move. Gives whether one is a deadline.
    fn block(&mut self, depth: u32, writes: bool) -> bool {
        let outer = self.scope.len();
        let deadlines = (0..self.rng.u32(1..=depth + 1)).filter(|_| self.statement(depth, writes)).count();
        self.scope.truncate(outer);
        deadlines > 0
    }

    /// One statement of a move. Gives whether it holds a deadline.
    pub fn statement(&mut self, depth: u32, writes: bool) -> bool {
        let outer = self.scope.len();
        let roll = self.rng.u32(..100);
        match roll {
            0..12 => self.write("require $bool or $bool; require $bool; if $bool { require $bool }"),
            12..27 if self.is_risky && self.chance(20) => self.write("cost $int; cost $ext; cost -1"),
            12..27 => {
                let cost = self.any(COSTS);
                self.line(&format!("cost {cost}"));
            }
            27..30 => {
                let deadline = self.any(DEADLINES);
                self.line(&format!("require {deadline}"));
                return true;
            }
            30..37 if self.has_here() => self.write("go $step; go $dir; go $step"),
            37..41 if self.has_here() => {
                let step = self.fill("$step");
                let name = self.declare("step");
                self.line(&format!("let {name} = {step}"));
                self.write(&format!("while open(here + {name}) {{ go {name} }}; while here + {name} is $pattern and $bool {{ go {name} }}"));
            }
            41..47 => self.local(),
            47..62 if writes => self.write(if self.has_here() && roll < 57 { WRITES_HERE } else { WRITES }),
            62..78 if depth > 0 => {
                let header = match self.rng.u32(..10) {
                    0 => format!("for {} {{", self.binder(0)),
                    1 => {
                        let turns = self.fresh_name("turns");
                        self.fill(&format!("let {turns} = 0/nwhile {turns} < $int % 3 {{/n{turns} += 1"))
                    }
                    _ => self.fill("if $bool {"),
                };
                self.line(&header);
                let mut has_deadline = self.block(depth - 1, writes);
                if header.starts_with("if") && self.chance(40) {
                    self.line("} else {");
                    has_deadline |= self.block(depth - 1, writes);
                }
                self.line("}");
                self.scope.truncate(outer);
                return has_deadline;
            }
            _ => self.update(true),
        }
        false
    }

    /// A `let`, perhaps changed at once.
    pub fn local(&mut self) {
        let (sort, change) = [
            ("int", "; @ += $int; if $bool { @ = $int }"),
            ("cell", "; @ += $dir"),
            ("spot", ""),
            ("tile", ""),
            ("ext", ""),
            ("pair", "; @[$int % 2] -= 1"),
            ("spotset", "; @ += $spot; @ -= $cell"),
            ("intset", "; @ += $int"),
        ][self.rng.usize(..8)];
        let value = self.fill(&format!("${sort}"));
        let name = self.declare(sort);
        self.line(&format!("let {name} = {value}"));
        self.write(&change.replace('@', &name));
    }

    /// Changes a state variable.
    pub fn update(&mut self, may_require: bool) {
        if self.variables.is_empty() {
            return;
        }
        // The later of two, so that `here` is more often moved by `go`.
        let count = self.variables.len();
        let Variable { name, updates } = &self.variables[self.rng.usize(..count).max(self.rng.usize(..count))];
        let allowed: Vec<_> = updates.split(';').filter(|form| may_require || !form.contains("require")).collect();
        self.write(&allowed.join(";").replace('@', name));
    }

    /// Adds up to `cases` cases, with grids of up to `size` drawn from `palette`.
    pub fn finish(mut self, palette: &str, size: (usize, usize), cases: usize) -> Puzzle {
        let cases = (0..self.rng.usize(cases / 2..=cases)).map(|_| self.case(palette, size)).collect();
        self.into_puzzle(cases)
    }

    pub fn into_puzzle(mut self, cases: Vec<Case>) -> Puzzle {
        let shares_board = self.chance(15);
        let Writer { skin, layered, lines, .. } = self;
        Puzzle { skin, layered, shares_board, more_reads: String::new(), more_symbols: "", lines, cases }
    }

    fn case(&mut self, palette: &str, (rows, cols): (usize, usize)) -> Case {
        let mut side = |most: usize| self.rng.usize(1..=most).max(self.rng.usize(1..=most));
        let layers = if self.layered { side(2) } else { 1 };
        let size = [layers, side(rows.div_ceil(layers)), side(cols)];
        self.board(palette, size)
    }

    /// Tiles after a `+` in the palette are each put on one cell only. After a `=`, the first so many tiles are shuffled.
    pub fn board(&mut self, palette: &str, [layers, rows, cols]: [usize; 3]) -> Case {
        let count = layers * rows * cols;
        let mut cells: Vec<char> = "S".chars().chain(palette.chars().skip(1)).take(count).collect();
        if palette.starts_with('=') {
            self.rng.shuffle(&mut cells);
        } else {
            let (common, single) = palette.split_once('+').unwrap_or((palette, ""));
            let common: Vec<char> = common.chars().collect();
            cells = (0..count).map(|_| common[self.rng.usize(..common.len())]).collect();
            for tile in single.chars().chain(['S']) {
                cells[self.rng.usize(..count)] = tile;
            }
        }
        let tiles = cells.chunks(rows * cols).map(|layer| layer.chunks(cols).map(<[char]>::to_vec).collect()).collect();
        Case { k: self.rng.i64(0..=3), tiles, more: String::new() }
    }
}
