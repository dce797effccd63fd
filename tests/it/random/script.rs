//! Writes random queries and scripts.

use super::writer::Writer;

const GOALS_HERE: &str = "here is goal; here is goal; here == bottom_right; here is coin | key; here in border; here is goal and $bool; $bool";
const SHOWN: &str = "$int; $ext; $spot; $cell; $bool; $dir; $tile; $spotset; $intset; $pair; [$spot.row, $int]";
const BOUNDS: &str = "0; 1; 2; 3; 4; 6; K; K + 3; -1; infinity";

impl Writer {
    /// The `answer` item.
    pub fn answer(&mut self) {
        match self.rng.u32(..100) {
            0..55 => self.questions(&["", "", ""]),
            55..60 => self.long_folds(),
            60..70 => self.seek_loop(),
            _ => self.script(),
        }
    }

    /// An answer of up to one query for each of `goals`. An empty goal is any goal.
    pub fn questions(&mut self, goals: &[&str]) {
        self.line("answer {");
        for goal in &goals[..self.rng.usize(1..=goals.len())] {
            self.print_query(goal, false);
        }
        self.line("}");
    }

    fn goal(&mut self, goal: &str) -> String {
        match goal {
            "" if self.has_here() => self.any(GOALS_HERE),
            "" => self.fill("$bool"),
            goal => self.fill(goal),
        }
    }

    /// `settled` says that the script has one state, which the clauses may read.
    fn print_query(&mut self, goal: &str, settled: bool) {
        let shown = if self.has_here() && self.chance(50) { "here".to_owned() } else { self.any(SHOWN) };
        let mut ask = self.pick(
            "any path; min cost; min cost; min cost; max cost; max cost; count paths; count paths; count best paths;
             min cost per cell; min peak; min peak per cell; reachable @; reachable @ on best paths",
        );
        let timeless = matches!(ask, "max cost" | "count paths");
        let using = self.using(timeless || ask.starts_with("min peak"));
        if using.is_none() || ask.ends_with("cell") && !self.has_here() {
            ask = "min cost";
        }
        let mut clauses = vec![using.unwrap_or_default()];
        match self.rng.u32(..10) {
            0..5 => clauses.push(format!("until {}", self.goal(goal))),
            5..7 => clauses.push(format!("where {}", self.goal(goal))),
            7 => clauses.push(format!("until {} where {}", self.goal(goal), self.goal(""))),
            _ => {}
        }
        if self.chance(if timeless { 55 } else { 20 }) {
            clauses.push(format!("within {}", self.pick(BOUNDS)));
        }
        if self.has_here() && self.chance(15) {
            clauses.push(match settled && self.chance(50) {
                true => self.any("from here = $spot; from here in $spots"),
                false => self.any("from here = bottom_right; from here in cells(coin | goal); from here in border"),
            });
        }
        if self.chance(4) {
            clauses.push(format!("distinct {shown}"));
        }
        if ask.starts_with("count") && self.chance(40) {
            clauses.push(format!("mod {}", self.pick("1; 2; 7; 1_000_000_007; 9_223_372_036_854_775_807")));
        }
        self.rng.shuffle(&mut clauses);
        let query = format!("{} {}", ask.replace('@', &shown), clauses.join(" "));
        if ask.ends_with("cell") {
            let table = self.fresh_name("table");
            self.line(&format!("let {table} = {query}/nprint [{table}[c] for c in cells()], {table}[top_left + up]"));
        } else {
            self.line(&format!("print {query}"));
        }
    }

    /// A `using` clause, or an empty one. `None` if `timeless` moves are needed and there are none.
    fn using(&mut self, timeless: bool) -> Option<String> {
        let fit = self.moves.iter().filter(|declared| !(timeless && declared.has_deadline));
        let mut names: Vec<String> = fit.map(|declared| declared.name.clone()).collect();
        if names.len() == self.moves.len() && self.chance(80) {
            return Some(String::new());
        }
        self.rng.shuffle(&mut names);
        names.truncate(self.rng.usize(1..=names.len().max(1)));
        (!names.is_empty()).then(|| format!("using {}", names.join(", ")))
    }

    /// Generators long enough to be offered to the engine.
    fn long_folds(&mut self) {
        self.settled(|writer| {
            let outer = writer.scope.len();
            let (number, cell) = (writer.declare("int"), writer.declare("spot"));
            let clauses = format!("for {number} in -30..2000 for {cell} in [wrap(cell({number} / 7, {number}))]");
            let fold = writer.any(
                "sum($int @); min($ext @ if $bool); max($int @); count($cell @ if $bool); any($bool @); all($bool @);
                 [$int @]; [$ext @ if $bool]; [$cell @ if $bool]; [$tile @]; [$dir @]; {$spot @ if $bool}; {$cell @ if $bool}",
            );
            writer.line(&format!("print {}", fold.replace('@', &clauses)));
            writer.scope.truncate(outer);
        });
    }

    pub fn script(&mut self) {
        self.settled(|writer| {
            let outer = writer.scope.len();
            (0..writer.rng.u32(1..=5)).for_each(|_| writer.script_statement(true));
            writer.scope.truncate(outer);
            let variables: String = writer.variables.iter().map(|variable| format!("{}, ", variable.name)).collect();
            writer.line(&format!("print {variables}spent, join([grid[c] for c in cells()])"));
        });
    }

    /// A `while seek` whose turns an engine can take over.
    pub fn seek_loop(&mut self) {
        self.settled(|writer| {
            let outer = writer.scope.len();
            let (turns, total) = (writer.fresh_name("turns"), writer.declare("int"));
            let goal = match writer.has_here() && writer.chance(70) {
                true => writer
                    .any("here is not floor; here is coin | key | digit | goal; (here.row + here.col) % 3 == @ % 3"),
                false => writer.goal(""),
            };
            let (goal, using) = (goal.replace('@', &turns), writer.using(false).unwrap_or_default());
            let keys: Vec<&str> = writer.variables.iter().map(|variable| variable.name.as_str()).collect();
            let keys = if keys.is_empty() { "0".to_owned() } else { keys.join(", ") };
            let ties = format!("ties by {}{keys}", writer.any("; ; -$spot.row, ; $int, ; $bool, $tile, "));
            let within = writer.pick("; ; ; ; within 3; within 4 - @").replace('@', &turns);
            writer.line(&format!("let {turns} = 0/nlet {total} = 0"));
            writer.line(&format!("while seek {turns} < 9 and ({goal}) {using} {within} {ties} {{/n{turns} += 1"));
            for _ in 0..writer.rng.u32(..4) {
                match writer.rng.u32(..10) {
                    0..3 => writer.update(false),
                    3 => writer.local(),
                    4..7 => {
                        let change =
                            writer.any("@ += $int; @ = 7; @ += spent; if $bool { @ = $int }; for i in 0..K { @ += i }");
                        writer.line(&change.replace('@', &total));
                    }
                    7 => writer.write("grid[$spot] = $tile; grid[$spot] = wall; if $bool { grid[$spot] = coin }"),
                    _ => {
                        let rare = writer.any("if @ == 4 { print spent }; stop if @ == 7 and $bool");
                        writer.line(&rare.replace('@', &turns));
                    }
                }
            }
            if writer.has_here() {
                writer.write("grid[here] = floor; grid[here] = floor; grid[here] = wall; ");
            }
            writer.scope.truncate(outer);
            let variables: String = writer.variables.iter().map(|variable| format!("{}, ", variable.name)).collect();
            writer.line(&format!("}}/nprint {variables}{turns}, {total}, spent, join([grid[c] for c in cells()])"));
        });
    }

    /// An answer that first settles on one state.
    fn settled(&mut self, body: impl FnOnce(&mut Writer)) {
        let goal = if self.chance(75) { "true".to_owned() } else { self.goal("") };
        let ties = self.ties();
        self.line(&format!("answer {{/nif seek {goal} {ties} {{"));
        body(self);
        self.line("}/n}");
    }

    fn ties(&mut self) -> String {
        let mut keys: Vec<String> = self.variables.iter().map(|variable| variable.name.clone()).collect();
        self.rng.shuffle(&mut keys);
        if self.chance(40) {
            keys.insert(0, self.any("-$spot.row; -$spot.col; $int; $bool"));
        }
        if self.chance(90) {
            keys.push("[grid[c] for c in cells()]".to_owned());
        } else {
            keys.truncate(self.rng.usize(..=keys.len()));
        }
        if keys.is_empty() { String::new() } else { format!("ties by {}", keys.join(", ")) }
    }

    fn seek(&mut self) -> String {
        let within = if self.chance(15) { format!("within {}", self.pick(BOUNDS)) } else { String::new() };
        format!("seek {} {} {within} {}", self.goal(""), self.using(false).unwrap_or_default(), self.ties())
    }

    fn script_statement(&mut self, may_nest: bool) {
        match self.rng.u32(..100) {
            0..20 => {
                let seek = self.seek();
                self.line(&format!("{seek}/nprint spent"));
            }
            20..35 if may_nest => {
                let (turns, seek, outer) = (self.fresh_name("turns"), self.seek(), self.scope.len());
                self.line(&format!("let {turns} = 0/nwhile {seek} {{/n{turns} += 1/nstop if {turns} > 6/nprint spent"));
                if self.has_here() {
                    self.write("grid[here] = floor; grid[here] = floor; grid[here] = wall; ");
                }
                self.script_statement(false);
                self.scope.truncate(outer);
                self.line("}");
            }
            35..42 if may_nest => {
                let (outer, binder) = (self.scope.len(), self.binder(0));
                self.line(&format!("for {binder} {{"));
                (0..2).for_each(|_| self.script_statement(false));
                self.scope.truncate(outer);
                self.line("}");
            }
            42..50 => {
                let until = if self.chance(50) { format!("until {}", self.goal("")) } else { String::new() };
                let (using, within) = (self.using(false).unwrap_or_default(), self.rng.u32(..12));
                self.line(&format!("play {using} {until} within {within}"));
            }
            50..60 => {
                let names: Vec<&str> =
                    self.variables.iter().map(|variable| variable.name.as_str()).chain(["count(coin)"]).collect();
                self.line(&format!(
                    "print {}",
                    names.iter().map(|name| format!("(trail {name})")).collect::<Vec<_>>().join(", ")
                ));
            }
            60..70 => self.write("grid[$spot] = $tile; grid[$spot] = wall; grid[$spot] = coin"),
            70..77 => self.local(),
            77..86 => self.update(false),
            _ => self.print_query("", true),
        }
    }
}
