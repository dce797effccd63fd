//! What a piece of IR reads, writes and may do. Every analysis asks this, so an operation's effects are stated once.

#![deny(clippy::wildcard_enum_match_arm)]

use smallvec::SmallVec;

use super::{Action, Expr, Kind, Label, Op, Place, Stmt};
use crate::model::{Binary, Unary};

#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// Each once. Locals that a `Let`, a `For` or a parameter in the piece binds are left out.
    pub(in crate::engine::generic) reads: SmallVec<[Place; 8]>,
    pub(in crate::engine::generic) writes: SmallVec<[Place; 4]>,
    pub(crate) reads_shape: bool,
    /// It may raise an error, other than by a coordinate that overflows 64 bits.
    pub(crate) may_fail: bool,
    /// It may make the move illegal, or stop the script.
    pub(crate) may_refuse: bool,
    /// The blocks round it that it may leave.
    pub(in crate::engine::generic) leaves: SmallVec<[Label; 2]>,
    pub(crate) has_cost: bool,
    pub(crate) has_loop: bool,
    /// It holds a query, a `seek` or a `trail`.
    pub(crate) searches: bool,
    /// The number of nodes.
    pub(crate) size: usize,
}

impl Usage {
    pub(in crate::engine::generic) fn of(expr: &Expr) -> Usage {
        let mut usage = Usage::default();
        usage.add_expr(expr);
        usage
    }

    pub(in crate::engine::generic) fn of_block<'b>(block: impl IntoIterator<Item = &'b Stmt>) -> Usage {
        let (mut usage, mut chosen) = (Usage::default(), Vec::new());
        for stmt in block {
            usage.add_stmt(stmt);
            if let Action::Choose(local) | Action::Repeat(local) = stmt.action {
                chosen.push(Place::Local(local));
            }
        }
        usage.reads.retain(|place| !chosen.contains(place));
        usage
    }

    pub(in crate::engine::generic) fn reads(&self, place: Place) -> bool {
        self.reads.contains(&place)
    }

    pub(in crate::engine::generic) fn writes(&self, place: Place) -> bool {
        self.writes.contains(&place)
    }

    pub(in crate::engine::generic) fn touches(&self, place: Place) -> bool {
        self.reads(place) || self.writes(place)
    }

    /// Whether this writes anything that `other` reads.
    pub(crate) fn affects(&self, other: &Usage) -> bool {
        self.writes.iter().any(|place| other.reads(*place))
    }

    /// The places whose values must come from outside: those read, less the locals that the piece declares by
    /// assigning.
    pub(in crate::engine::generic) fn inputs(&self) -> impl Iterator<Item = Place> + '_ {
        self.reads.iter().copied().filter(|place| !matches!(place, Place::Local(_)) || !self.writes(*place))
    }

    fn read(&mut self, place: Place) {
        if !self.reads(place) {
            self.reads.push(place);
        }
    }

    fn write(&mut self, place: Place) {
        if !self.writes(place) {
            self.writes.push(place);
        }
    }

    fn forget(&mut self, local: Place) {
        self.reads.retain(|place| *place != local);
    }

    pub(in crate::engine::generic) fn add_expr(&mut self, expr: &Expr) {
        self.size += 1;
        expr.args.iter().for_each(|arg| self.add_expr(arg));
        match &expr.kind {
            Kind::Read(place) => self.read(*place),
            Kind::Apply(op) => {
                let effects = op.effects(&expr.args);
                let only_overflows = matches!(
                    op,
                    Op::Unary(Unary::Left | Unary::Right | Unary::Back) | Op::Binary(Binary::Shift | Binary::Unshift)
                );
                self.may_fail |= effects.may_fail && !only_overflows;
                self.reads_shape |= effects.reads_shape;
                if effects.reads_board {
                    self.read(Place::Board);
                }
            }
            Kind::Let(local) => self.forget(Place::Local(*local)),
            Kind::For(local) => {
                self.has_loop = true;
                self.forget(Place::Local(*local));
            }
            Kind::Search(_) => {
                (self.searches, self.may_fail, self.reads_shape) = (true, true, true);
                self.read(Place::Board);
                self.read(Place::Spent);
            }
            Kind::Changed => self.read(Place::Board),
            Kind::Call(routine) | Kind::Recursive(routine) => {
                (self.has_loop, self.may_fail) = (true, true);
                self.size += routine.usage.size;
                self.reads_shape |= routine.usage.reads_shape;
                self.searches |= routine.usage.searches;
                if routine.usage.reads(Place::Board) {
                    self.read(Place::Board);
                }
            }
            Kind::Recurse(_) => {
                (self.has_loop, self.may_fail) = (true, true);
                // A look-up in the table of remembered values.
                self.size += 20;
            }
            Kind::Const(_) | Kind::If | Kind::And | Kind::Or | Kind::Exists | Kind::Generation | Kind::Memo => {}
        }
    }

    fn add_stmt(&mut self, stmt: &Stmt) {
        self.size += 1;
        let (may_refuse, has_cost) = (self.may_refuse, self.has_cost);
        stmt.args.iter().for_each(|arg| self.add_expr(arg));
        stmt.blocks.iter().flatten().for_each(|inner| self.add_stmt(inner));
        match &stmt.action {
            Action::Assign(place) => self.write(*place),
            Action::AssignItem(place) => {
                self.may_fail = true;
                self.read(*place);
                self.write(*place);
            }
            Action::Write => {
                (self.may_fail, self.reads_shape) = (true, true);
                self.write(Place::Board);
            }
            Action::Require | Action::Claim(_) | Action::Unreached => self.may_refuse = true,
            Action::Cost => (self.has_cost, self.may_fail) = (true, true),
            Action::Recost(local) => {
                (self.has_cost, self.may_fail) = (true, true);
                self.forget(Place::Local(*local));
            }
            Action::Check => self.may_fail = true,
            Action::Block(label) => self.leaves.retain(|own| own != label),
            Action::Leave(label) => self.leaves.push(*label),
            Action::Mark(local) => self.forget(Place::Local(*local)),
            Action::Undo => self.write(Place::Board),
            Action::Take(_, made) => {
                (self.may_fail, self.may_refuse, self.has_cost) = (true, may_refuse, has_cost);
                self.read(Place::Spent);
                [Place::Spent, Place::Local(*made)].into_iter().for_each(|place| self.write(place));
            }
            Action::If | Action::Print => {}
            Action::While | Action::Loop => (self.has_loop, self.may_fail) = (true, true),
            Action::Choose(_) | Action::Repeat(_) => self.has_loop = true,
            Action::For(local) | Action::Each { item: local, .. } => {
                self.has_loop = true;
                self.forget(Place::Local(*local));
            }
            Action::Seek(found) => {
                let vars = stmt.args[0].places().iter().filter(|place| matches!(place, Place::Var(_)));
                vars.chain(&[Place::Local(*found), Place::Board, Place::Spent]).for_each(|place| self.write(*place));
            }
            Action::Play(moves) => {
                (self.has_loop, self.may_fail, self.may_refuse, self.has_cost) = (true, true, may_refuse, has_cost);
                moves.iter().flat_map(|own| &own.parameters).for_each(|local| self.forget(Place::Local(*local)));
                self.read(Place::Spent);
                self.write(Place::Spent);
            }
        }
    }
}

impl Expr {
    pub(in crate::engine::generic) fn reads(&self, place: Place) -> bool {
        Usage::of(self).reads(place)
    }

    /// The places of a `Kind::Search`, and else none.
    pub(in crate::engine::generic) fn places(&self) -> &[Place] {
        if let Kind::Search(call) = &self.kind { &call.places } else { &[] }
    }
}

impl Stmt {
    pub(in crate::engine::generic) fn usage(&self) -> Usage {
        Usage::of_block([self])
    }
}
