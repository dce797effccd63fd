//! The IR as text, for `explain --dump`.

use super::{Action, Expr, Kind, Op, Place, Problem, Stmt};
use crate::eval::shown;
use crate::model::Model;
use crate::value::{Tile, TileKind, TileSet, Value};

pub(crate) struct Printer<'p> {
    pub(crate) model: &'p Model,
}

impl Printer<'_> {
    pub(in crate::engine::generic) fn problem(&self, problem: &Problem) -> Vec<String> {
        let mut lines = Vec::new();
        for own in &problem.moves {
            lines.push(format!(
                "move {}",
                self.model.moves.get(own.signature.id).map_or("(derived)", |declared| &declared.name)
            ));
            lines.extend(indented(self.block(&own.body)));
        }
        lines.extend(problem.estimate.iter().map(|estimate| format!("estimate {}", self.expr(estimate))));
        lines.extend(problem.until.iter().map(|until| format!("until {}", self.expr(until))));
        lines.extend(problem.ending.iter().map(|ending| format!("where {}", self.expr(ending))));
        lines
    }

    pub(in crate::engine::generic) fn block(&self, block: &[Stmt]) -> Vec<String> {
        let mut lines = Vec::new();
        for stmt in block {
            let (args, local) = (self.exprs(&stmt.args), |local: &usize| self.place(Place::Local(*local)));
            lines.push(match &stmt.action {
                Action::Assign(place) => format!("{} = {args}", self.place(*place)),
                Action::AssignItem(place) => format!("set item of {}: {args}", self.place(*place)),
                Action::Write => format!("write {args}"),
                Action::Require => format!("require {args}"),
                Action::Cost => format!("cost {args}"),
                Action::If => format!("if {args}"),
                Action::While => format!("while {args}"),
                Action::For(item) => format!("for {} in {args}", local(item)),
                Action::Check => format!("check {args}"),
                Action::Recost(cost) => format!("instead of {}, cost {args}", local(cost)),
                Action::Each { item, .. } => format!("each {} in {args}", local(item)),
                Action::Loop => "loop".to_owned(),
                Action::Block(label) => format!("block {label}"),
                Action::Leave(label) => format!("leave {label}"),
                Action::Mark(mark) => format!("mark the board as {}", local(mark)),
                Action::Undo => format!("undo to {args}"),
                Action::Take(own, made) => format!("{} = take {}", local(made), self.model.moves[own.id].name),
                Action::Print => format!("print {args}"),
                Action::Seek(found) => format!("{} = seek {args}", local(found)),
                Action::Play(_) => format!("play until, within: {args}"),
                Action::Choose(item) => format!("choose {} in {args}", local(item)),
                Action::Repeat(turns) => format!("repeat {} up to {args}", local(turns)),
                Action::Claim(times) => format!("claim at most {times}: {args}"),
                Action::Unreached => "require unreached".to_owned(),
            });
            for (index, inner) in stmt.blocks.iter().enumerate().filter(|(_, inner)| !inner.is_empty()) {
                lines.extend((index > 0).then(|| if stmt.action == Action::While { "do" } else { "else" }.to_owned()));
                lines.extend(indented(self.block(inner)));
            }
        }
        lines
    }

    fn exprs(&self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<String>>().join(", ")
    }

    pub(in crate::engine::generic) fn expr(&self, expr: &Expr) -> String {
        let arg = |index: usize| self.expr(&expr.args[index]);
        match &expr.kind {
            Kind::Const(value) => shown(self.model, value),
            Kind::Read(place) => self.place(*place),
            Kind::Apply(op @ Op::Binary(_)) if !op.name().contains(char::is_alphabetic) => {
                format!("({} {} {})", arg(0), op.name(), arg(1))
            }
            Kind::Apply(op @ (Op::Is(pattern) | Op::Scan(_, pattern))) => {
                format!("{}[{}]({})", op.name(), self.tiles(&pattern.fixed), self.exprs(&expr.args))
            }
            Kind::Apply(op) => format!("{}({})", op.name(), self.exprs(&expr.args)),
            Kind::If => format!("(if {} then {} else {})", arg(0), arg(1), arg(2)),
            Kind::And => format!("({} and {})", arg(0), arg(1)),
            Kind::Or => format!("({} or {})", arg(0), arg(1)),
            Kind::Let(local) => format!("(let {} = {} in {})", self.place(Place::Local(*local)), arg(0), arg(1)),
            Kind::For(local) => format!("(for {} in {}: {})", self.place(Place::Local(*local)), arg(0), arg(1)),
            Kind::Exists => format!("exists({})", arg(0)),
            Kind::Changed => format!("changed since {}", arg(0)),
            Kind::Call(routine) | Kind::Recursive(routine) => {
                let lines = self.block(&routine.body).into_iter().chain([self.expr(&routine.result)]);
                let body: Vec<String> = lines.map(|line| line.trim().to_owned()).collect();
                format!("fn {} {{ {} }}({})", routine.id, body.join("; "), self.exprs(&expr.args))
            }
            Kind::Recurse(id) => format!("fn {id}({})", self.exprs(&expr.args)),
            Kind::Generation => "new generation".to_owned(),
            Kind::Memo => format!("memo({})", self.exprs(&expr.args)),
            Kind::Search(call) => format!("search {}({})", call.id, self.exprs(&expr.args)),
        }
    }

    pub(in crate::engine::generic) fn place(&self, place: Place) -> String {
        match place {
            Place::Global(global) => self.model.globals[global].name.clone(),
            Place::Var(var) => self.model.state.get(var).map_or(format!("${var}"), |own| own.name.clone()),
            Place::Local(local) => self.model.locals.get(local).map_or(format!("%{local}"), |own| own.name.clone()),
            Place::Spent => "spent".to_owned(),
            Place::Board => "grid".to_owned(),
        }
    }

    fn tiles(&self, tiles: &TileSet) -> String {
        let one = |kind: TileKind, code: i64| shown(self.model, &Value::Tile(Tile::new(kind, code)));
        let range = |kind, (first, last)| {
            if first == last { one(kind, first) } else { format!("{}..={}", one(kind, first), one(kind, last)) }
        };
        let kinds = [TileKind::Char, TileKind::Number].into_iter();
        kinds.flat_map(|kind| tiles.ranges(kind).map(move |own| range(kind, own))).collect::<Vec<String>>().join(" | ")
    }
}

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}
