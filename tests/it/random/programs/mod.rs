//! Writes scripts and moves that compute with values of every type, and print what they compute.
//!
//! Every loop is bounded, every move costs at least 1, and a collection that grows long is cut back. So each program
//! ends soon.

mod forms;
mod functions;
mod passes;
mod searches;
mod statements;
mod values;

use super::puzzle::{Case, Puzzle, Skin};
use super::writer::Writer;

const FUNCTIONS: &str =
    "fn item_or(items, nth, spare) = if count(items) > 0 { items[nth % count(items)] } else { spare }
    /nfn few(items) = [items[nth] for nth in 0..min(count(items), 4)]
    /nfn reversed(items) = [items[count(items) - nth] for nth in 1..=count(items)]
    /nfn value_at(values, site) = values[cell(site.row % values.rows, site.col % values.cols)]
    /nfn second_of(both) {/nlet (_, later) = both/nreturn later/n}
    /nfn toggled(items, item) = if item in items { items - {item} } else { items + {item} }";

/// The tiles that only a write can put on a grid of numbers.
const AMOUNTS: &str = "; amount 30..=9_000_000_000 | -70_000..=-2";

/// A name in scope.
#[derive(Clone)]
struct Name {
    text: String,
    /// As `values` spells it.
    sort: String,
    access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    /// It lies outside an `each`, so that items may only add to it.
    Accumulate,
    Assign,
}

impl Name {
    fn is_assignable(&self) -> bool {
        self.access == Access::Assign
    }
}

/// Where the code being written runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Script,
    Move,
    Function,
}

struct Programmer {
    writer: Writer,
    scope: Vec<Name>,
    /// The state variables, `here` first.
    state: Vec<Name>,
    /// About how often the code being written runs. Code that runs often gets only short loops, and no search.
    repeats: u32,
    place: Place,
    is_in_each: bool,
    /// A `break` has a loop to leave.
    may_jump: bool,
    /// The template of a `return`, where one may stand.
    exit: Option<String>,
    callees: Vec<functions::Callee>,
    /// Templates of what may follow `take`.
    moves: Vec<String>,
    /// Without a search, the engines must agree on errors too.
    may_search: bool,
    /// The board has more than 511 cells.
    is_large: bool,
}

pub fn any_program(mut writer: Writer) -> Puzzle {
    if writer.chance(20) {
        writer.skin = Skin::Numbers;
    }
    let (may_search, is_large) = (writer.chance(65), writer.chance(12));
    let mut programmer = Programmer {
        writer,
        scope: Vec::new(),
        state: Vec::new(),
        repeats: 1,
        place: Place::Script,
        is_in_each: false,
        may_jump: false,
        exit: None,
        callees: Vec::new(),
        moves: vec!["step(`dir`); step(orthogonal[`int` % 4])".to_owned()],
        may_search,
        is_large,
    };
    programmer.items();
    programmer.with_input()
}

impl Programmer {
    fn items(&mut self) {
        self.writer.line(FUNCTIONS);
        self.writer.line(match self.writer.skin {
            Skin::Numbers => "let art = table(coin for c in box(cell(0, 0), cell(1, 2)))",
            _ => "let art = picture(\"..a\\nG.1\\n\")",
        });
        for _ in 0..self.writer.rng.u32(..3) {
            self.local();
            self.scope.iter_mut().for_each(|name| name.access = Access::Read);
        }
        self.state_item();
        (0..self.writer.rng.u32(..3)).for_each(|_| self.function());
        (0..self.writer.rng.u32(..3)).for_each(|_| self.recurrence());
        (0..self.writer.rng.u32(..2)).for_each(|_| self.procedure(Place::Move));
        self.writer.line("move step(heading in orthogonal) { go heading }");
        self.busy_move("work");
        self.busy_move("toil");
        (0..self.writer.rng.u32(..2)).for_each(|_| self.procedure(Place::Script));
        self.writer.line("answer {");
        (0..3).for_each(|_| self.local());
        (0..self.writer.rng.u32(4..10)).for_each(|_| self.statement(3));
        self.call_all();
        self.print_names(0);
        self.writer.line("print spent, [grid[c] for c in cells()]/n}");
    }

    fn state_item(&mut self) {
        let outer = self.scope.len();
        self.writer.line("state {/nhere = find(start)");
        self.scope.push(Name { text: "here".to_owned(), sort: "spot".to_owned(), access: Access::Assign });
        for _ in 0..self.writer.rng.u32(1..=3) {
            // A state cannot hold a cell that is off the board.
            let sort = self.any_sort().replace("cell", "spot").replace("trip", "pair");
            let value = self.value(&sort);
            let name = self.declare(&sort);
            self.writer.line(&format!("{name} = {value}"));
        }
        self.writer.line("}");
        self.state = self.scope[outer..].to_vec();
    }

    /// A move that changes much, and may then turn out to be illegal.
    fn busy_move(&mut self, name: &str) {
        let outer = self.scope.len();
        self.place = Place::Move;
        self.repeated(40, |this| {
            let (sort, items) = match this.writer.chance(50) {
                true => ("dir".to_owned(), this.writer.pick("orthogonal; [right, down]; [left, still]").to_owned()),
                false => {
                    let (sort, items) = this.collection(1);
                    (sort, format!("few({items})"))
                }
            };
            this.moves.push(format!("{name}(`{sort}`); {name}(item_or({items}, `int`, `{sort}`))"));
            let parameter = this.declare(&sort);
            this.writer.line(&format!("move {name}({parameter} in {items}) {{"));
            if sort == "dir" && this.writer.chance(70) {
                this.writer.line(&format!("go {parameter}"));
            }
            let variable = this.state[this.writer.rng.usize(1..this.state.len())].clone();
            this.change(&variable);
            if this.is_large || this.writer.chance(40) {
                this.write_board();
            }
            (0..this.writer.rng.u32(..3)).for_each(|_| this.statement(2));
            this.write(
                "; require `bool` or `bool`; require `int` % 3 != 0; require (here.row + here.col + K) % 3 != 0; go right;
                 require changed",
            );
            this.write("; ; cost 1 + `int` % 2");
            this.writer.line("}");
        });
        self.place = Place::Script;
        self.scope.truncate(outer);
    }

    /// Writes code that runs about so many `times` for each time that the code around it does.
    fn repeated<T>(&mut self, times: u32, write: impl FnOnce(&mut Programmer) -> T) -> T {
        let outer = self.repeats;
        self.repeats = outer.saturating_mul(times);
        let written = write(self);
        self.repeats = outer;
        written
    }

    /// Writes the block of a loop.
    fn looped(&mut self, times: u32, write: impl FnOnce(&mut Programmer)) {
        let outer = std::mem::replace(&mut self.may_jump, true);
        self.repeated(times, write);
        self.may_jump = outer;
    }

    fn with_input(mut self) -> Puzzle {
        // Without a coin or a wall, a board of numbers starts within a byte.
        let palette = self.writer.pick("......#*G; ....##**Gab$A12; ..0123G; ...12ab+G; ..#*Gap");
        let count = self.writer.rng.usize(1..=if self.is_large { 2 } else { 4 });
        let cases = (0..count).map(|_| self.case(palette)).collect();
        let is_numbers = self.writer.skin == Skin::Numbers;
        let more_reads = format!(
            "; read M; read pairs = M of (first, second); read trips = M of (place as cell, fuel); read H2, W2; \
             read other = grid H2 by W2{}",
            if is_numbers { " of numbers" } else { "; read word as word" }
        );
        Puzzle { more_reads, more_symbols: if is_numbers { AMOUNTS } else { "" }, ..self.writer.into_puzzle(cases) }
    }

    fn case(&mut self, palette: &str) -> Case {
        let writer = &mut self.writer;
        let layers = if writer.layered { writer.rng.usize(1..=2) } else { 1 };
        let (rows, cols) = match self.is_large {
            true => [(23, 23), (8, 70), (130, 4)][writer.rng.usize(..3)],
            false => (writer.rng.usize(1..=5), writer.rng.usize(1..=6)),
        };
        let board = writer.board(palette, [layers, rows, cols]);
        let records = writer.rng.usize(1..=5);
        let mut more = format!("{records}\n");
        for _ in 0..records {
            more += &format!("{} {}\n", writer.rng.i64(-3..=3), writer.rng.i64(-300..=300));
        }
        for _ in 0..records {
            more += &format!("{} {} {}\n", writer.rng.usize(..rows), writer.rng.usize(..cols), writer.rng.u32(..9));
        }
        let size = [1, writer.rng.usize(1..=3), writer.rng.usize(1..=4)];
        more += &format!("{} {}\n{}", size[1], size[2], writer.skin.rows(&writer.board(palette, size).tiles));
        if writer.skin != Skin::Numbers {
            more += writer.pick("a; abBA; G.12.c");
        }
        Case { more, ..board }
    }
}
