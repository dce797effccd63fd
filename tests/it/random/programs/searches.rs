//! Random queries, `seek`s and `play`s in a script.
//!
//! The move `step` changes only `here`. The other moves may lead to states without end, so they go with a small `within`.

use super::Programmer;

const GOALS: &str =
    "here is `pattern`; here is not floor; here == `spot`; here in `{cell}`; here.row + here.col >= `int` % 5;
    here is `pattern` or `bool`; `bool`; `X` `compare` `X`";

/// The sort of a query's value, where `T` is any sort, and the query, where `@` is a goal.
const QUERIES: [[&str; 2]; 6] = [
    ["ext", "min cost until @; min cost where @; max cost until @; min peak until @"],
    ["bool", "any path until @"],
    ["int", "count best paths until @ mod 1009; count paths where @"],
    ["{spot}", "reachable here; reachable here until @; reachable here on best paths until @"],
    ["{T}", "reachable `T`; reachable `T` where @; reachable `T` on best paths until @"],
    ["costs", "min cost per cell; min cost per cell until @; min peak per cell"],
];

impl Programmer {
    pub fn search(&mut self, depth: u32) {
        match self.writer.rng.u32(..10) {
            0..6 => self.query(),
            6..8 if depth > 0 => {
                let turns = self.counter();
                let seek = self.seek(&format!("{turns} < 3 and "));
                self.writer.line(&format!("while {seek} {{/n{turns} += 1"));
                self.looped(3, |this| {
                    if this.writer.chance(50) {
                        this.print_trail();
                    }
                    this.write("grid[here] = floor; grid[here] = `tile`; here = wrap(here + right); ");
                    this.block(depth - 1, this.scope.len());
                });
                self.writer.line("}");
            }
            _ => {
                let seek = self.seek("");
                self.writer.line(&format!("if {seek} {{"));
                self.print_trail();
                self.writer.line("}");
                self.print_state();
            }
        }
    }

    pub fn play(&mut self) {
        let using = self.writer.pick("using work; using toil; using work, toil; using toil, step; ");
        let until = if self.writer.chance(30) { format!("until {}", self.goal()) } else { String::new() };
        let within = self.writer.rng.u32(1..12);
        self.writer.line(&format!("play {using} {until} within {within}"));
        if self.writer.chance(60) {
            self.print_trail();
        }
        self.print_state();
    }

    pub fn take(&mut self, depth: u32) {
        let made = self.writer.rng.choice(&self.moves).unwrap().clone();
        let made = self.fill(&made, "");
        match self.writer.rng.u32(..10) {
            0..2 if depth > 0 => {
                let turns = self.counter();
                self.writer.line(&format!("while take {made} {{/n{turns} += 1/nif {turns} > 3 {{ break }}"));
                self.looped(3, |this| this.block(depth - 1, this.scope.len()));
                self.writer.line("}");
            }
            0..6 => {
                let not = self.writer.pick("; not");
                self.writer.line(&format!("if {not} take {made} {{ print spent }}"));
            }
            _ => self.writer.line(&format!("take {made}")),
        }
        self.print_state();
    }

    pub fn suppose(&mut self, depth: u32) {
        let has_trail = self.writer.chance(30);
        self.writer.line(if has_trail { "play using step within 2/nsuppose {" } else { "suppose {" });
        match self.writer.rng.u32(..10) {
            0..2 => self.replace_board(),
            2..6 => self.write_board(),
            _ => self.take(0),
        }
        self.block(depth, self.scope.len());
        self.writer.line("}");
        self.print_state();
        self.write(if has_trail { "print trail here" } else { "print grid; " });
    }

    fn print_state(&mut self) {
        let names: Vec<&str> = self.state.iter().map(|name| name.text.as_str()).collect();
        self.writer.line(&format!("print {}, spent, cells(coin | wall)", names.join(", ")));
    }

    fn print_trail(&mut self) {
        let variable = self.writer.rng.choice(&self.state).unwrap().text.clone();
        self.repeated(10, |this| {
            this.write(&format!(
                "print trail {variable}; print (trail here), (trail `T`); print trail count(`pattern`)"
            ));
        });
    }

    fn goal(&mut self) -> String {
        self.repeated(50, |this| this.fill(GOALS, ""))
    }

    /// The `using` and `within` of a search. `is_finite` says that its value is of use without a `within`.
    fn bounds(&mut self, is_finite: bool) -> &'static str {
        self.writer.pick(match (self.repeats > 1, is_finite && !self.is_large) {
            (false, true) => {
                "using step; using step within 3; within 2; using work, toil within 3; using work within 4"
            }
            (false, false) => "using step within 5; within 2; using work, toil within 2; using toil within 3",
            (true, true) => "using step; using step; using step within K; within 1; using work within 2",
            (true, false) => "using step within 3; using step within K; within 1; using toil within 2",
        })
    }

    /// `guard` opens the goal. The keys tell any two states apart.
    fn seek(&mut self, guard: &str) -> String {
        let (goal, bounds, first) = (self.goal(), self.bounds(true), self.fill("; ; -here.col, ; `int`, ", ""));
        let keys: Vec<&str> = self.state.iter().map(|name| name.text.as_str()).collect();
        match bounds.starts_with("using step") {
            true => format!("seek {guard}({goal}) {bounds} ties by {first} here"),
            false => {
                format!("seek {guard}({goal}) {bounds} ties by {first} {}, [grid[c] for c in cells()]", keys.join(", "))
            }
        }
    }

    /// Keeps a query's value in a local, new or old.
    fn query(&mut self) {
        let ([sort, queries], asked) = (QUERIES[self.writer.rng.usize(..QUERIES.len())], self.any_sort());
        let query = self.repeated(50, |this| this.fill(queries, &asked)).replace('@', &self.goal());
        let bounds = self.bounds(!query.starts_with("count paths"));
        let variable = self.writer.rng.choice(&self.state).unwrap().clone();
        let from = self.fill(
            "; ; from here = `spot`; from here in few(`{spot}`); from @ = `T`; from @ in few(`[T]`);
             from grid = grid.back; from grid = table(floor), here = `spot`",
            &variable.sort,
        );
        let query = format!("{query} {bounds} {}", from.replace('@', &variable.text));
        let sort = sort.replace('T', &asked);
        let old = self.any_name(|name| name.is_assignable() && name.sort == sort).filter(|_| self.writer.chance(40));
        match old {
            Some(old) => {
                self.writer.line(&format!("{} = {query}", old.text));
                self.print_name(&old);
            }
            None => {
                let name = self.declare(&sort);
                self.writer.line(&format!("let {name} = {query}"));
                self.print_names(self.scope.len() - 1);
            }
        }
    }
}
