//! What the evaluator needs to know about a model as a whole.

use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Ask, Expr, ExprKind, InputKind, InputStep, Model, Node, Place, ReadItem, Stmt, StmtKind, Type};

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The queries, `seek`s, generators and calls that an engine may be given, by address. The walk over expressions also
    /// serves short-lived ones, so this is where it regains a reference that the engine may keep.
    delegated: FxHashMap<*const Expr, &'a Expr>,
    /// The same for the loops of the script.
    loops: FxHashMap<*const Stmt, &'a Stmt>,
    /// And for the `read`s of a `judge`.
    reads: FxHashMap<*const Stmt, &'a [ReadItem]>,
    /// The work that the evaluator has spent on each generator.
    work: FxHashMap<*const Expr, u64>,
    admitted: FxHashSet<*const Expr>,
    /// For each variable, whether its type can hold a cell.
    pub(super) holds_cells: Vec<bool>,
    /// For each `let`.
    pub(super) lets: Vec<Role>,
    /// The script has a `trail`.
    pub(super) trails: bool,
    /// A move or `after` has a `changed`.
    pub(super) has_changed: bool,
    /// The script has a `seek`, a `play` or a `take`.
    pub(super) travels: bool,
    /// The script may change the state.
    pub(super) changes_state: bool,
    /// The script has a query with best paths.
    pub(super) has_best_paths: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The answer is made from it.
    Answering,
    Other,
    /// Only the `judge` needs it, or an `expect` that holds a query. Solving runs neither.
    Validating,
}

impl<'a> Outline<'a> {
    pub(super) fn new(model: &'a Model) -> Outline<'a> {
        let holds_cells = model.state.iter().map(|variable| can_hold_cell(&variable.ty)).collect();
        let mut outline =
            Outline { holds_cells, lets: roles(model), has_changed: has_changed(model), ..Outline::default() };
        walk_block(&model.answer, &mut |node| match node {
            Node::Expr(expr) => {
                outline.delegate(expr);
                outline.trails |= matches!(expr.kind, ExprKind::Trail(_));
                outline.travels |= travels(node);
                outline.has_best_paths |= matches!(&expr.kind, ExprKind::Query(query) if has_best_paths(&query.ask));
            }
            Node::Stmt(stmt) => {
                if let StmtKind::Read(items) = &stmt.kind {
                    outline.reads.insert(stmt, items);
                }
                outline.travels |= travels(node);
                outline.changes_state |= matches!(stmt.target(), Some(None | Some(Place::Var(_))));
                outline.loops.extend((is_loop(stmt) && !chooses_boards(stmt)).then_some((ptr::from_ref(stmt), stmt)));
            }
        });
        model.state.iter().for_each(|variable| outline.admit(variable.start.expr()));
        outline.changes_state |= outline.travels;
        outline
    }

    /// Makes the queries and generators in `root` known.
    pub(super) fn admit(&mut self, root: &'a Expr) {
        if self.admitted.insert(root) {
            root.walk(&mut |expr| self.delegate(expr));
        }
    }

    fn delegate(&mut self, expr: &'a Expr) {
        let has_loop = |block: &[Stmt]| {
            let mut found = false;
            block.iter().for_each(|stmt| stmt.for_each_stmt(&mut |own| found |= is_loop(own)));
            found
        };
        let is_function = match &expr.kind {
            ExprKind::Recursive(function, _) => function.is_outermost,
            ExprKind::Call(_, body) => matches!(&body.kind, ExprKind::Block(block) if has_loop(block)),
            _ => false,
        };
        if is_function || matches!(expr.kind, ExprKind::Query(_) | ExprKind::Seek(_) | ExprKind::Fold(..)) {
            self.delegated.insert(expr, expr);
        }
    }

    /// A query or a `seek` of the script, or of an expression that has been admitted.
    #[inline]
    pub(super) fn in_model(&self, search: &Expr) -> &'a Expr {
        self.delegated[&ptr::from_ref(search)]
    }

    pub(super) fn offered_loop(&self, stmt: &Stmt) -> Option<&'a Stmt> {
        self.loops.get(&ptr::from_ref(stmt)).copied()
    }

    pub(super) fn items_of(&self, read: &Stmt) -> &'a [ReadItem] {
        self.reads[&ptr::from_ref(read)]
    }

    pub(super) fn work_of(&self, generator: &Expr) -> u64 {
        self.work.get(&ptr::from_ref(generator)).copied().unwrap_or(0)
    }

    pub(super) fn add_work(&mut self, generator: &Expr, work: u64) {
        if self.delegated.contains_key(&ptr::from_ref(generator)) {
            *self.work.entry(generator).or_default() += work;
        }
    }

    /// The generator, if a compiler may be offered it. Without a single state, it must read no variable.
    pub(super) fn offered(&self, fold: &Expr, settled: bool) -> Option<&'a Expr> {
        let fold = *self.delegated.get(&ptr::from_ref(fold))?;
        (settled || !fold.any(&|part| matches!(part.kind, ExprKind::Var(_)))).then_some(fold)
    }
}

pub(super) fn has_best_paths(ask: &Ask) -> bool {
    match ask {
        Ask::AnyPath
        | Ask::MinCost
        | Ask::MinPeak
        | Ask::MaxCost
        | Ask::CountBestPaths
        | Ask::ReachableOnBestPaths(_) => true,
        Ask::CountPaths | Ask::MinCostPerCell | Ask::MinPeakPerCell | Ask::Reachable(_) => false,
    }
}

pub(super) fn walk_block<'a>(block: &'a [Stmt], visit: &mut impl FnMut(Node<'a>)) {
    block.iter().for_each(|stmt| stmt.walk(visit));
}

/// Whether it is a `seek`, a `play` or a `take`.
pub(super) fn travels(node: Node) -> bool {
    match node {
        Node::Expr(expr) => matches!(expr.kind, ExprKind::Seek(_) | ExprKind::Take(..)),
        Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Play(_)),
    }
}

/// Whether it may depend on what has been spent.
pub(super) fn reads_spent(node: Node) -> bool {
    match node {
        Node::Expr(expr) => matches!(expr.kind, ExprKind::Spent | ExprKind::Query(_) | ExprKind::Trail(_)),
        Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::WaitUntil(_)),
    }
}

/// Whether a move or `after` has a `changed`.
pub(crate) fn has_changed(model: &Model) -> bool {
    let mut found = false;
    let mut visit = |node: Node| found |= matches!(node, Node::Expr(expr) if expr.kind == ExprKind::Changed);
    model.moves.iter().for_each(|declared| declared.walk(&mut visit));
    walk_block(&model.after, &mut visit);
    found
}

/// Whether a compiler may be offered the statement.
pub(super) fn is_loop(stmt: &Stmt) -> bool {
    use StmtKind::{Each, For, Play, Settle, While};
    matches!(stmt.kind, While(..) | For(..) | Each(..) | Settle(..) | Play(_))
}

/// Whether it is a `for` of a few turns that each put a board in place. Those may differ in size, and compiled code
/// serves one size, so only the loops inside it are offered.
fn chooses_boards(stmt: &Stmt) -> bool {
    let StmtKind::For(_, items, body) = &stmt.kind else { return false };
    matches!(items.kind, ExprKind::List(_)) && body.iter().any(|own| matches!(own.kind, StmtKind::ReplaceBoard(_)))
}

fn can_hold_cell(ty: &Type) -> bool {
    match ty {
        Type::Cell => true,
        Type::List(item) | Type::Set(item) | Type::Table(item) => can_hold_cell(item),
        Type::Record(_, fields) => fields.iter().any(can_hold_cell),
        Type::Int | Type::Bool | Type::Dir | Type::Tile | Type::Enum(_) | Type::Text | Type::Costs | Type::Grid => {
            false
        }
    }
}

fn roles(model: &Model) -> Vec<Role> {
    let mut answering = Reads(vec![false; model.globals.len()]);
    walk_block(&model.answer, &mut |node| answering.note(node));
    answering.close(model);

    let mut validating = vec![false; model.lets.len()];
    mark_validating(&model.input, &mut validating);
    let mut judging = Reads(vec![false; model.globals.len()]);
    walk_block(model.judge.as_deref().unwrap_or_default(), &mut |node| judging.note(node));
    judging.close(model);
    model.lets.iter().zip(&mut validating).for_each(|(binding, own)| *own |= judging.0[binding.global]);
    let mut needed = Reads(answering.0.clone());
    walk_block(&model.after, &mut |node| needed.note(node));
    model.moves.iter().for_each(|declared| declared.walk(&mut |node| needed.note(node)));
    model.state.iter().for_each(|variable| needed.note_all(variable.start.expr()));
    model.lets.iter().zip(validating).for_each(|(binding, validating)| needed.0[binding.global] |= !validating);
    needed.close(model);

    let role = |global: usize| match (answering.0[global], needed.0[global]) {
        (true, _) => Role::Answering,
        (false, true) => Role::Other,
        (false, false) => Role::Validating,
    };
    model.lets.iter().map(|binding| role(binding.global)).collect()
}

fn mark_validating(steps: &[InputStep], lets: &mut [bool]) {
    for step in steps {
        match &step.kind {
            InputKind::Expect(expect) if expect.searches => expect.lets.iter().for_each(|&place| lets[place] = true),
            InputKind::Cases(_, steps) => mark_validating(steps, lets),
            InputKind::Expect(_)
            | InputKind::Read(_)
            | InputKind::Grid(..)
            | InputKind::Ignore(_)
            | InputKind::StopIf(_) => {}
        }
    }
}

/// For each global, whether it is read.
struct Reads(Vec<bool>);

impl Reads {
    fn note(&mut self, node: Node) {
        if let Node::Expr(Expr { kind: ExprKind::Global(global), .. }) = node {
            self.0[*global] = true;
        }
    }

    fn note_all(&mut self, expr: &Expr) {
        expr.walk(&mut |part| self.note(Node::Expr(part)));
    }

    /// Adds what the `let`s that are read read in turn.
    fn close(&mut self, model: &Model) {
        for binding in model.lets.iter().rev() {
            if self.0[binding.global] {
                self.note_all(&binding.value);
            }
        }
    }
}
