//! The part of the model that one search uses, in a form that reductions can rewrite.

use std::rc::Rc;

use super::usage;
use crate::model::{Binary, Clause, Expr, ExprKind, LocalId, Model, MoveId, Node, Place, Stmt, StmtKind, VarId};
use crate::value::{TileSet, Value};

#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub(super) moves: Vec<Rule>,
    pub(super) until: Option<Expr>,
    /// `where C`
    pub(super) ending: Option<Expr>,
    pub(super) counter: Option<Counter>,
    /// The only cells that `here` stands on, when the moves are routes between landmarks.
    pub(super) landmarks: Option<Rc<[Value]>>,
    /// Stands for the moves, when the search takes their steps itself.
    pub(super) tick: Option<Rc<Tick>>,
    /// What a walker is to eat all of, when its moves have been freed of the eating.
    pub(super) food: Option<TileSet>,
    pub(super) sequel: Option<Rc<Sequel>>,
}

/// What follows every step, where the variables beside `here` run alike on all paths.
#[derive(Debug)]
pub(super) struct Tick {
    pub(super) whole: Vec<Stmt>,
    /// Those of its statements that do not depend on `here`.
    pub(super) clockwork: Vec<Stmt>,
}

/// What a script does between one `seek` of a loop and the next.
#[derive(Debug)]
pub(super) struct Sequel {
    pub(super) ties: Vec<Expr>,
    pub(super) body: Vec<Stmt>,
    /// The locals from outside the loop that these read or set.
    pub(super) locals: Vec<LocalId>,
    /// The most writes that one turn makes.
    pub(super) writes: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) mv: MoveId,
    pub(super) clauses: Vec<Clause>,
    /// Stands for the last parameter, and for the loop that opened the body.
    pub(super) stride: Option<Stride>,
    pub(super) hub: Option<Hub>,
    /// The routes from each landmark. One is taken before the body runs.
    pub(super) routes: Option<Rc<[Vec<Route>]>>,
    /// With `after` at its end.
    pub(super) body: Vec<Stmt>,
}

/// A step taken again and again, where the move may end after each: longer moves reuse the work of shorter ones.
#[derive(Clone, Debug)]
pub(super) struct Stride {
    pub(super) parameter: LocalId,
    /// `None` for a ray, where the parameter is the cell reached.
    pub(super) lengths: Option<Lengths>,
    pub(super) step: Vec<Stmt>,
    /// Stop at a state that is already as near as the one being left.
    pub(super) is_run: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Lengths {
    /// At least 1.
    pub(super) least: i64,
    /// The parameter's range.
    pub(super) range: Expr,
    /// The loop's variable, and its value in the first step.
    pub(super) counter: (LocalId, i64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Route {
    /// The place of a landmark.
    pub(super) to: usize,
    pub(super) cost: i64,
    /// It is worth taking only if something changes where it ends.
    pub(super) is_detour: bool,
}

/// The clauses from `clause` on are run at most `times` times for each tile and mode.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hub {
    pub(super) clause: usize,
    pub(super) times: u8,
}

/// A variable of which one end is never worse than the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counter {
    pub(super) var: VarId,
    pub(super) prefers_high: bool,
}

impl Rules {
    pub(super) fn new(model: &Model, moves: &[MoveId], until: Option<&Expr>, ending: Option<&Expr>) -> Rules {
        let moves = moves.iter().map(|&mv| Rule::new(model, mv)).collect();
        let (until, ending) = (until.cloned(), ending.cloned());
        Rules { moves, until, ending, counter: None, landmarks: None, tick: None, food: None, sequel: None }
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.until.iter().chain(&self.ending)
    }

    /// The first node of the moves that passes `test`.
    pub(super) fn find<'r>(&'r self, test: impl Fn(Node<'r>) -> bool) -> Option<Node<'r>> {
        let in_tick = || usage::find(&self.tick.as_ref()?.whole, &test);
        self.moves.iter().find_map(|rule| rule.find(&test)).or_else(in_tick)
    }

    /// Calls `visit` on all that a kernel is made from.
    pub(super) fn walk<'r>(&'r self, visit: &mut impl FnMut(Node<'r>)) {
        self.moves.iter().for_each(|rule| rule.walk(visit));
        let ties = self.sequel.iter().flat_map(|sequel| &sequel.ties);
        self.conditions().chain(ties).for_each(|expr| expr.walk(&mut |expr| visit(Node::Expr(expr))));
        let blocks = self.tick.iter().map(|tick| &tick.whole).chain(self.sequel.iter().map(|sequel| &sequel.body));
        blocks.flatten().for_each(|stmt| stmt.walk(visit));
    }

    pub(super) fn assigns(&self, var: VarId, here: Option<VarId>) -> bool {
        let moves_here = here == Some(var) && self.landmarks.is_some();
        moves_here || self.find(|node| usage::assigns(node, Place::Var(var), here)).is_some()
    }

    pub(super) fn writes_board(&self) -> bool {
        self.find(usage::is_write).is_some()
    }

    pub(super) fn has_costs(&self) -> bool {
        self.landmarks.is_some() || self.find(usage::is_cost).is_some()
    }

    pub(super) fn has_deadline(&self) -> bool {
        self.find(usage::is_spent).is_some()
    }
}

impl Rule {
    fn new(model: &Model, mv: MoveId) -> Rule {
        let (clauses, body) = (model.moves[mv].parameters.clone(), [&model.moves[mv].body[..], &model.after].concat());
        let mut rule = Rule { mv, clauses, stride: None, hub: None, routes: None, body };
        rule.hoist_requires();
        rule.fuse_stride(model.here);
        rule
    }

    pub(super) fn walk<'r>(&'r self, visit: &mut impl FnMut(Node<'r>)) {
        let lengths = self.stride.iter().flat_map(|stride| &stride.lengths).map(|lengths| &lengths.range);
        let exprs = self.clauses.iter().map(Clause::expr).chain(lengths);
        exprs.for_each(|expr| expr.walk(&mut |expr| visit(Node::Expr(expr))));
        self.statements().for_each(|stmt| stmt.walk(visit));
    }

    /// The outermost statements, those of the stride first.
    pub(super) fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.stride.iter().flat_map(|stride| &stride.step).chain(&self.body)
    }

    pub(super) fn find<'r>(&'r self, test: impl Fn(Node<'r>) -> bool) -> Option<Node<'r>> {
        let mut found = None;
        self.walk(&mut |node| found = found.or_else(|| test(node).then_some(node)));
        found
    }

    /// The place of the `go` in the body after which `here` changes no more.
    pub(super) fn last_go(&self, here: Option<VarId>) -> Option<usize> {
        let moves = |stmt: &Stmt| {
            usage::find(std::slice::from_ref(stmt), |node| {
                here.is_some_and(|var| usage::assigns(node, Place::Var(var), here))
            })
            .is_some()
        };
        self.body.iter().rposition(moves).filter(|place| matches!(self.body[*place].kind, StmtKind::Go(_)))
    }

    /// Moves each opening `require` to just after the last parameter that it reads. They keep their order, because an
    /// earlier one may be what makes a later one safe to evaluate.
    fn hoist_requires(&mut self) {
        let mut floor = 0;
        while let Some(StmtKind::Require(condition)) = self.body.first().map(|stmt| &stmt.kind) {
            let holds_back = |clause: &Clause| match clause {
                Clause::For(local, _) => usage::reads(condition, Place::Local(*local)),
                Clause::If(_) => true,
            };
            let place = self.clauses.iter().rposition(holds_back).map_or(0, |place| place + 1).max(floor);
            self.clauses.insert(place, Clause::If(condition.clone()));
            self.body.remove(0);
            floor = place + 1;
        }
    }

    /// Finds `k in a..=b` with a body that opens with `for i in 1..=k { … }`, or with `0..k`.
    fn fuse_stride(&mut self, here: Option<VarId>) {
        let (Some(Clause::For(length, range)), Some(StmtKind::For(counter, turns, step))) =
            (self.clauses.last(), self.body.first().map(|stmt| &stmt.kind))
        else {
            return;
        };
        let int = |expr: &Expr| if let ExprKind::Const(Value::Int(int)) = expr.kind { Some(int) } else { None };
        let (ExprKind::Binary(Binary::Range | Binary::RangeInclusive, least, _), ExprKind::Binary(op, first, last)) =
            (&range.kind, &turns.kind)
        else {
            return;
        };
        let (Some(least @ 1..), Some(first)) = (int(least), int(first)) else { return };
        let parameter = Place::Local(*length);
        let touches_length = |node: Node<'_>| usage::is_read(node, parameter) || usage::assigns(node, parameter, here);
        if matches!((op, first), (Binary::RangeInclusive, 1) | (Binary::Range, 0))
            && last.kind == ExprKind::Local(*length)
            && usage::find(step, touches_length).is_none()
        {
            let lengths = Some(Lengths { least, range: range.clone(), counter: (*counter, first) });
            self.stride = Some(Stride { parameter: *length, lengths, step: step.clone(), is_run: false });
            self.clauses.pop();
            self.body.remove(0);
        }
    }
}
