//! Random functions with blocks, recurrences and procedures.

use super::values::SELDOM;
use super::{Access, Place, Programmer};

/// The sorts of the parameters, the definition, and a call that soon ends. `@` is the name, and `$0` the first
/// parameter. What stands between `«` and `»` are two values of sort `T`, to be combined.
const RECURRENCES: [[&str; 3]; 8] = [
    ["int", "fn @($0) = if $0 <= 0 { `T` } else { «@($0 - 1)¦@($0 / 2)» }", "@(`int` % 12); @(70 + K)"],
    [
        "spot",
        "fn @($0) = if $0 + down is not floor | coin | digit or $0.col == 0 { `T` } else { «@($0 + down)¦@($0 + left)» }",
        "@(`spot`); @(top_right)",
    ],
    ["cell", "fn @($0) = if not open($0) { `T` } else { «@($0 + down)¦@($0 + right)» }", "@(`cell`); @(top_left)"],
    [
        "spot",
        "fn @($0) = max([`T`] + [«@($0 + e)¦`T`» for e in orthogonal if inside($0 + e) and grid[$0 + e] > grid[$0]])",
        "@(`spot`); max(@(c) for c in border)",
    ],
    [
        "spot int {int}",
        "fn @($0, $1, $2) = if $1 <= 0 { `T` } else { «@(wrap($0 + down), $1 - 1, $2 + $1)¦@($0, $1 - 2, $2)» }",
        "@(`spot`, `int` % 5, {`int`})",
    ],
    [
        "int bool",
        "fn @($0, $1) = if $0 < 1 { `T` } else { «@_twin($0 - 1, not $1)¦`T`» }
         /nfn @_twin($0, $1) = if $1 and $0 > 0 { «@($0, false)¦@_twin($0 - 1, `bool`)» } else { @($0, $1) }",
        "@(`int` % 9, `bool`); @_twin(K + 2, true)",
    ],
    [
        "[int] dir",
        "fn @($0, $1) {/nif count($0) == 0 { return `T` }/nlet so_far = `T`/nfor cut in 1..=count($0) {
         /nso_far = «so_far¦@($0[cut..], $1.left)»/nif `bool` { break }/n}/nreturn so_far/n}",
        "@(few(`[int]`), `dir`)",
    ],
    // It may need its own value.
    ["int", "fn @($0) = if $0 == K or `bool` { `T` } else { «@(($0 + 2) % 5)¦`T`» }", "@(`int` % 5)"],
];

/// A function or a procedure that has been written.
pub struct Callee {
    /// Templates of a call.
    calls: String,
    /// The sort of a function's value.
    gives: Option<String>,
    /// Where a procedure can be called.
    place: Option<Place>,
    /// It is too slow for code that runs often.
    is_slow: bool,
}

impl Programmer {
    /// The templates of a call that can stand here, chosen by the sort that it gives.
    pub fn any_call(&mut self, suits: impl Fn(Option<&str>) -> bool) -> Option<String> {
        let fits = |callee: &&Callee| {
            suits(callee.gives.as_deref())
                && callee.place.is_none_or(|place| place == self.place)
                && (!callee.is_slow || self.repeats <= SELDOM)
        };
        let callees: Vec<&Callee> = self.callees.iter().filter(fits).collect();
        self.writer.rng.choice(callees).map(|callee| callee.calls.clone())
    }

    /// Prints each function's value in a loop that changes what it may read.
    pub fn call_all(&mut self) {
        let functions = self.callees.iter().filter(|callee| callee.gives.is_some());
        let calls: Vec<String> = functions.map(|callee| callee.calls.clone()).collect();
        self.writer.line("for _turn in 0..3 {");
        for call in calls {
            let call = self.fill(&call, "");
            self.writer.line(&format!("print {call}"));
        }
        let variable = self.writer.rng.choice(&self.state).unwrap().clone();
        self.repeated(3, |this| if this.writer.chance(50) { this.change(&variable) } else { this.write_board() });
        self.writer.line("}");
    }

    pub fn function(&mut self) {
        let (outer, sort) = (self.scope.clone(), self.result_sort());
        self.scope.iter_mut().for_each(|name| name.access = Access::Read);
        let exit = format!("return `{sort}`");
        let calls = self.routine(Place::Function, 40, &exit, |this| {
            this.write(&format!("{exit}; {exit}; if `bool` {{/n{exit}/n}} else {{/n{exit}/n}}"));
        });
        self.scope = outer;
        self.callees.push(Callee { calls, gives: Some(sort), place: None, is_slow: false });
    }

    pub fn procedure(&mut self, place: Place) {
        let (outer, is_slow) = (self.scope.len(), place == Place::Script);
        let calls = self.routine(place, if is_slow { SELDOM } else { 40 }, "return", Programmer::write_board);
        self.scope.truncate(outer);
        self.callees.push(Callee { calls, gives: None, place: Some(place), is_slow });
    }

    /// Writes a `fn` with a block, and gives the template of a call.
    fn routine(&mut self, place: Place, times: u32, exit: &str, end: impl FnOnce(&mut Programmer)) -> String {
        let name = self.writer.fresh_name("f");
        let sorts: Vec<String> = (0..self.writer.rng.u32(..3)).map(|_| self.result_sort()).collect();
        let parameters: Vec<String> = sorts.iter().map(|sort| self.declare(sort)).collect();
        self.writer.line(&format!("fn {name}({}) {{", parameters.join(", ")));
        (self.place, self.exit) = (place, Some(exit.to_owned()));
        self.repeated(times, |this| {
            this.local();
            (0..this.writer.rng.u32(1..=3)).for_each(|_| this.statement(2));
            end(this);
        });
        (self.place, self.exit) = (Place::Script, None);
        self.writer.line("}");
        let arguments: Vec<String> = sorts.iter().map(|sort| format!("`{sort}`")).collect();
        format!("{name}({})", arguments.join(", "))
    }

    pub fn recurrence(&mut self) {
        let kinds = RECURRENCES.len() - usize::from(!self.writer.is_risky);
        let [sorts, definition, calls] = RECURRENCES[self.writer.rng.usize(..kinds)];
        let (outer, name, sort) = (self.scope.len(), self.writer.fresh_name("f"), self.result_sort());
        let [open, between, close] = match sort.as_str() {
            "int" => ["((", " * 2 + ", " + `int`) % 1009)"],
            "bool" => ["(", " or not ", ")"],
            set if set.starts_with('{') => ["set(few(", " + ", " + `I`))"],
            _ if self.writer.chance(50) => ["min(max(", ", `T`), ", ")"],
            _ => ["(if `bool` { ", " } else { ", " })"],
        };
        let mut text = definition.replace('«', open).replace('¦', between).replace('»', close).replace('@', &name);
        for (place, sort) in sorts.split(' ').enumerate() {
            text = text.replace(&format!("${place}"), &self.declare(sort));
        }
        let text = self.repeated(200, |this| this.fill(&text, &sort));
        self.writer.line(&text);
        self.scope.truncate(outer);
        let is_slow = self.is_large || self.writer.chance(70);
        self.callees.push(Callee { calls: calls.replace('@', &name), gives: Some(sort), place: None, is_slow });
    }

    /// Most often a sort that expressions often want.
    fn result_sort(&mut self) -> String {
        if self.writer.chance(60) {
            self.writer.pick("int; int; int; bool; spot; ext").to_owned()
        } else {
            self.any_sort()
        }
    }
}
