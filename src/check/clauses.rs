//! The clauses of a query, `seek` or `play`.

use super::builtins::BUILTINS;
use super::checker::{Checker, Context};
use super::index::Kind;
use super::items::start;
use super::mismatch::Advice;
use super::order::Part;
use super::types::{Ty, Typed};
use super::unknown::{Role, listed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Expr, MoveId, Start, VarId};
use crate::syntax::ast::{self, ClauseKind};

#[derive(Default)]
pub(super) struct Clauses {
    pub(super) until: Option<Expr>,
    pub(super) ending: Option<Expr>,
    pub(super) within: Option<Expr>,
    pub(super) from: Vec<(VarId, Start)>,
    pub(super) board: Option<Expr>,
    pub(super) moves: Vec<MoveId>,
    pub(super) distinct: Option<Expr>,
    pub(super) estimate: Option<Expr>,
    pub(super) modulus: Option<Expr>,
    pub(super) ties: Vec<Expr>,
}

impl<'a> Checker<'a> {
    /// Checks the clauses of `owner`, written at `head`, which takes those in `allowed`.
    pub(super) fn clauses(&mut self, written: &'a [ast::Clause], owner: &str, head: Span, allowed: &[&str]) -> Clauses {
        let mut clauses = Clauses::default();
        let mut using = None;
        for (place, clause) in written.iter().enumerate() {
            if !self.allow_clause(clause, &written[..place], owner, allowed) {
                continue;
            }
            match &clause.kind {
                // `play` follows one path, so its condition may use all that the script can.
                ClauseKind::Until(test) if owner == "play" => clauses.until = Some(self.condition(test, "`until`")),
                ClauseKind::Until(test) => clauses.until = Some(self.per_state(test, "`until`")),
                ClauseKind::Where(test) => clauses.ending = Some(self.per_state(test, "`where`")),
                ClauseKind::Within(limit) => clauses.within = Some(self.expect(limit, &Ty::Int, "`within`")),
                ClauseKind::Mod(modulus) => clauses.modulus = Some(self.expect(modulus, &Ty::Int, "`mod`")),
                ClauseKind::From(inits) => self.overrides(inits, &mut clauses),
                ClauseKind::Distinct(value) => clauses.distinct = Some(self.observed(value, "`distinct`").lower()),
                ClauseKind::Estimate(rest) => {
                    let check = |checker: &mut Self| checker.expect(rest, &Ty::Int, "`estimate`");
                    clauses.estimate = Some(self.within(Context::PerState("`estimate`"), check));
                }
                ClauseKind::Using(names) => using = Some(self.named_moves(names)),
                ClauseKind::TiesBy(keys) => {
                    clauses.ties = keys.iter().map(|key| self.observed(key, "`ties by`").lower()).collect();
                }
            }
        }
        let every = self.model.moves.len();
        clauses.moves =
            using.unwrap_or_else(|| if self.may_copy(every, head) { (0..every).collect() } else { Vec::new() });
        self.need(Part::State, head);
        self.need(Part::After, head);
        if self.board.is_some() {
            self.need(Part::Board, head);
        }
        for &id in &clauses.moves {
            self.need(Part::Move(id), head);
        }
        clauses
    }

    fn allow_clause(&mut self, clause: &ast::Clause, earlier: &[ast::Clause], owner: &str, allowed: &[&str]) -> bool {
        let name = word(&clause.kind);
        if !allowed.contains(&name) {
            let help = match (name, owner) {
                ("mod", "seek" | "play")
                | ("ties by", "play")
                | ("from" | "where", "play")
                | ("from", "seek")
                | ("distinct" | "estimate", "seek" | "play") => {
                    format!("`{owner}` takes {}", listed(allowed))
                }
                ("estimate", _) => "`estimate` guides the search of `min cost`, and of no other query".to_owned(),
                ("mod", _) => "`mod` is for `count paths` and `count best paths`; elsewhere write `(…) % M`".to_owned(),
                ("ties by", _) => "a query's value never depends on a tie; `ties by` is for `seek`".to_owned(),
                _ => "the condition comes right after the word: `seek here is goal`".to_owned(),
            };
            let diagnostic = Diagnostic::spec("misplaced-clause", format!("`{owner}` cannot take `{name}`"));
            self.report(diagnostic.at(clause.keyword, "not allowed here").with_help(help));
            return false;
        }
        let Some(first) = earlier.iter().find(|other| word(&other.kind) == name) else { return true };
        self.report(
            Diagnostic::spec("duplicate-clause", format!("`{name}` is given twice"))
                .at(clause.keyword, "again here")
                .at(first.keyword, "first here")
                .with_help(match name {
                    "until" | "where" => "join the conditions with `and` or `or`",
                    "from" | "using" | "ties by" => "give it once, with commas between the parts",
                    _ => "keep one of them",
                }),
        );
        false
    }

    pub(super) fn per_state(&mut self, condition: &'a ast::Expr, user: &'static str) -> Expr {
        self.clause_end = condition.span.end;
        self.within(Context::PerState(user), |checker| checker.condition(condition, user))
    }

    /// A value that `user` takes from each state, and compares.
    pub(super) fn observed(&mut self, expr: &'a ast::Expr, user: &'static str) -> Typed {
        let value = self.within(Context::PerState(user), |checker| checker.expr(expr));
        self.need_comparable(&value.ty, value.span, user);
        value
    }

    fn named_moves(&mut self, names: &'a [ast::Name]) -> Vec<MoveId> {
        let mut moves = Vec::new();
        for name in names {
            match self.names.moves.get(&*name.text) {
                Some(&entry) => {
                    self.use_entry(entry, name.span);
                    moves.push(self.names.entries[entry].id);
                }
                None => self.unknown_name(name, Role::Move),
            }
        }
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    fn overrides(&mut self, inits: &'a [ast::Init], clauses: &mut Clauses) {
        self.refuse_repeats(inits.iter().map(|init| &init.name));
        for init in inits {
            if init.name.text == "grid" && !init.several && self.lookup_outer("grid").is_none() {
                self.use_builtin(&BUILTINS, &init.name);
                let table = self.expr(&init.value);
                clauses.board = Some(self.new_board(table, "`from grid =`"));
                continue;
            }
            let (mut value, mut ty) = self.first_values(init);
            let entry = self.lookup_outer(&init.name.text);
            let Some(entry) = entry.filter(|&entry| self.names.entries[entry].kind == Kind::Variable) else {
                self.unknown_name(&init.name, Role::Variable);
                continue;
            };
            self.mention(entry, init.name.span);
            let target = self.target(entry, init.name.span);
            if !init.several {
                value = self.tiles_for_ints(value, &target.ty);
                ty = value.ty.clone();
            }
            if !self.holes.unify(&target.ty, &ty, init.span) {
                let advice = match value.ty.item() {
                    Some(item) if !init.several && *item == target.ty => {
                        Advice::say(format!("to start from each of them, write `{} in …`", init.name.text))
                    }
                    _ if init.several => None,
                    _ => self.conversion(&value, &target.ty),
                };
                let message = format!(
                    "`{}` is {}, so it cannot start as {}",
                    init.name.text,
                    self.describe(&target.ty),
                    self.describe(&ty)
                );
                self.mismatch(message, &[&value, &target], advice);
            }
            clauses.from.push((self.names.entries[entry].id, start(init, value)));
        }
    }
}

fn word(kind: &ClauseKind) -> &'static str {
    match kind {
        ClauseKind::Until(_) => "until",
        ClauseKind::Where(_) => "where",
        ClauseKind::Within(_) => "within",
        ClauseKind::From(_) => "from",
        ClauseKind::Using(_) => "using",
        ClauseKind::Mod(_) => "mod",
        ClauseKind::TiesBy(_) => "ties by",
        ClauseKind::Distinct(_) => "distinct",
        ClauseKind::Estimate(_) => "estimate",
    }
}
