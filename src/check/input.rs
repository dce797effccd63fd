//! The `input` item.

use super::checker::{Checker, Context};
use super::expr::plain_text;
use super::index::Kind;
use super::mismatch::Advice;
use super::order::Part;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Expect, Expr, GridForm, GridSize, InputKind, InputStep, ReadForm, ReadItem};
use crate::syntax::ast::{self, Form, ItemKind, ReadKind, StmtKind};
use crate::value::TileKind;

impl<'a> Checker<'a> {
    /// `places` has each `let`'s place in the model.
    pub(super) fn input(&mut self, places: &[usize]) {
        self.needs.clear();
        let mut blocks = self.spec.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Input(block) => Some(block),
            _ => None,
        });
        if let Some(block) = blocks.next() {
            self.model.input = self.input_steps(block, None, places);
        }
    }

    /// `enclosing` is the `cases` statement that the block belongs to, if any.
    fn input_steps(&mut self, block: &'a ast::Block, enclosing: Option<Span>, places: &[usize]) -> Vec<InputStep> {
        let mut steps = Vec::new();
        for stmt in &block.stmts {
            if !self.allow_stmt(stmt) || !self.allow_around_cases(stmt, enclosing) {
                continue;
            }
            let kind = match &stmt.kind {
                StmtKind::Read(items) => {
                    self.read(items, stmt.span, &mut steps);
                    continue;
                }
                StmtKind::Grid(grid) => {
                    self.refuse_second_board(stmt.span);
                    let form = self.grid(grid);
                    self.warn_of_symbol_kind(&form, stmt.span);
                    InputKind::Grid(None, form)
                }
                StmtKind::Ignore(text) => InputKind::Ignore(self.nonblank(text, "`ignore`")),
                StmtKind::Expect { condition, why } => InputKind::Expect(self.expectation(condition, why, places)),
                StmtKind::Cases { count, body } => {
                    let header = self.first_line(stmt.span);
                    let count = count.as_ref().map(|count| self.layout_int(count, "`cases`"));
                    let steps = self.input_steps(body, Some(header), places);
                    self.finished_cases = Some(stmt.span);
                    InputKind::Cases(count, steps)
                }
                StmtKind::StopIf(condition) => {
                    let condition = self.condition(condition, "`stop if`");
                    self.settle_needs(stmt.span);
                    InputKind::StopIf(condition)
                }
                // These have been refused, as out of place or broken.
                _ => continue,
            };
            steps.push(InputStep { kind, span: stmt.span });
        }
        steps
    }

    fn allow_around_cases(&mut self, stmt: &ast::Stmt, enclosing: Option<Span>) -> bool {
        let finished = self.finished_cases.map(|cases| self.first_line(cases));
        // The input is checked last, so a use so far is a use by the rules or the answer.
        let is_used =
            |item: &ast::Read| self.names.reads.get(&item.span).is_some_and(|&id| self.names.entries[id].used);
        let (message, cases, help) = match (&stmt.kind, enclosing, finished) {
            (StmtKind::Cases { .. }, Some(cases), _) | (StmtKind::Cases { .. }, _, Some(cases)) => (
                "the input can have only one `cases`",
                Some(cases),
                "a repeated part of a case is `read xs = N of (…)`",
            ),
            (StmtKind::StopIf(_), None, _) => (
                "`stop if` ends the cases, so it must stand in `cases`",
                None,
                "write `cases { read …; stop if …; … }`",
            ),
            (StmtKind::Ignore(_) | StmtKind::Expect { .. } | StmtKind::Error(_), ..) | (_, _, None) => return true,
            (StmtKind::Read(items), ..) if !items.iter().any(is_used) => return true,
            (_, _, cases) => {
                ("the cases are answered before this is read", cases, "move this into `cases`, or above it")
            }
        };
        let diagnostic =
            Diagnostic::spec("misplaced-statement", message).at(self.first_line(stmt.span), "not allowed here");
        self.report(cases.into_iter().fold(diagnostic, |it, cases| it.at(cases, "the cases are here")).with_help(help));
        false
    }

    fn refuse_second_board(&mut self, span: Span) {
        if let Some(first) = self.board.filter(|first| *first != span) {
            self.report(
                Diagnostic::spec("duplicate-board", "a case has only one board")
                    .at(span, "a second board")
                    .at(first, "the first")
                    .with_help("give a further grid a name: `read target = grid …`"),
            );
        }
    }

    fn nonblank(&mut self, text: &ast::Text, user: &str) -> String {
        if text.value.trim().is_empty() {
            let diagnostic = Diagnostic::spec("blank-text", format!("{user} needs a text that is not blank"));
            self.report(
                diagnostic
                    .at(text.span, "nothing to look for")
                    .with_help("white space between items is skipped anyway"),
            );
        }
        text.value.clone()
    }

    fn expectation(&mut self, condition: &'a ast::Expr, why: &ast::Text, places: &[usize]) -> Expect {
        let condition = self.within(Context::Expect, |checker| checker.condition(condition, "`expect`"));
        let parts = self.settle_needs(condition.span);
        let place = |part: &Part| if let Part::Let(id) = part { Some(places[*id]) } else { None };
        let mut lets: Vec<_> = parts.iter().filter_map(place).collect();
        lets.sort_unstable();
        Expect {
            condition,
            why: plain_text(&why.value, why.span).lower(),
            lets,
            searches: parts.contains(&Part::Search),
        }
    }

    /// A size, a count or a range, which can use only what was read before it.
    fn layout(&mut self, expr: &'a ast::Expr) -> Typed {
        let value = self.expr(expr);
        self.settle_needs(expr.span);
        value
    }

    fn layout_int(&mut self, expr: &'a ast::Expr, user: &str) -> Expr {
        let value = self.layout(expr);
        self.conform(value, &Ty::Int, user)
    }

    fn allowed_ints(&mut self, range: Typed, user: &str) -> Expr {
        let item = self.items_of(&range, user);
        if !self.holes.unify(&item, &Ty::Int, range.span) {
            let advice = Advice::say("this reads an integer; `read t as tile` reads a character");
            self.refuse(&range, user, "a range of ints", advice);
        }
        range.lower()
    }

    /// A further grid is a step of its own, so one `read` may give several steps.
    fn read(&mut self, items: &'a [ast::Read], span: Span, steps: &mut Vec<InputStep>) {
        let is_grid = |item: &ast::Read| matches!(item.kind, ReadKind::Value(_, Form::Grid(_)));
        for run in items.chunk_by(|a, b| !is_grid(a) && !is_grid(b)) {
            let kind = match &run[0].kind {
                ReadKind::Value(_, Form::Grid(grid)) => InputKind::Grid(Some(self.global_of(&run[0])), self.grid(grid)),
                _ => InputKind::Read(run.iter().map(|item| self.read_item(item)).collect()),
            };
            steps.push(InputStep { kind, span });
        }
    }

    fn global_of(&self, item: &ast::Read) -> usize {
        self.names.reads.get(&item.span).map_or(0, |&entry| self.names.entries[entry].id)
    }

    fn read_item(&mut self, item: &'a ast::Read) -> ReadItem {
        let (global, entry) = (self.global_of(item), self.names.reads.get(&item.span).copied());
        let form = match &item.kind {
            ReadKind::Text(text) => ReadForm::Text(self.nonblank(text, "`read`")),
            ReadKind::Value(_, Form::Int(range)) => {
                let range = range.as_ref().map(|range| self.layout(range));
                ReadForm::Int(global, range.map(|range| self.allowed_ints(range, "`read … in`")))
            }
            ReadKind::Value(_, Form::Cell(from)) => {
                if let Some((_, span)) = from.filter(|(first, _)| !matches!(first, 0 | 1)) {
                    let diagnostic = Diagnostic::spec("cell-origin", "rows and columns are counted from 0 or from 1");
                    self.report(
                        diagnostic
                            .at(span, "this must be 0 or 1")
                            .with_help("read two ints, and build the cell with `cell(r, c)`"),
                    );
                }
                ReadForm::Cell(global, from.map_or(0, |(first, _)| first))
            }
            ReadKind::Value(_, Form::Tile(None)) => ReadForm::Tile(global),
            ReadKind::Value(_, Form::Word(None)) => ReadForm::Word(global),
            ReadKind::Value(_, Form::List(list))
                if let ast::List { count, item: Form::Record(fields), apart: None, .. } = &**list =>
            {
                let count = self.layout_int(count, "the number of records");
                let fields =
                    self.scoped(item.span, |checker| fields.iter().map(|field| checker.read_item(field)).collect());
                let record = match entry.and_then(|entry| self.names.entries[entry].ty.item()) {
                    Some(&Ty::Record(record, _)) => record,
                    _ => 0,
                };
                ReadForm::Records { global, record, count, fields }
            }
            ReadKind::Value(..) => {
                self.bad_grid(item.span, "this form is not read yet", "");
                ReadForm::Word(global)
            }
        };
        if let Some(field) = entry.filter(|&entry| self.names.entries[entry].kind == Kind::Field) {
            self.bring_into_scope(field);
        }
        ReadItem { form, span: item.span }
    }

    fn grid(&mut self, grid: &'a ast::Grid) -> GridForm {
        let sizes: Vec<_> = grid.sizes.iter().map(|size| self.layout(size)).collect();
        let ranges = sizes.iter().filter(|size| size.ty.item().is_some()).count();
        let known = sizes.iter().all(|size| size.ty != Ty::Unknown);
        if ranges == 0 && !sizes.is_empty() {
            return self.sized_grid(grid, sizes, known);
        }
        if let Some(span) = grid.numbers.or(grid.filled.as_ref().map(|tile| tile.span)) {
            self.bad_grid(
                span,
                "this kind of grid needs an exact size",
                "read the size first: `read H, W`, then `grid H by W …`",
            );
        } else if sizes.len() == 3 {
            self.bad_grid(grid.span, "a grid with layers needs an exact size", "read the size first: `read L, H, W`");
        } else if let Some(size) = sizes.iter().find(|size| known && size.ty.item().is_none()) {
            let exact = self.quote(size.span, "N");
            let help = format!("a range of one size is `{exact}..={exact}`");
            self.bad_grid(size.span, "either both sizes of a grid are ranges, or neither is", &help);
        }
        let limits: Vec<_> = sizes
            .into_iter()
            .filter(|size| size.ty.item().is_some())
            .map(|size| self.allowed_ints(size, "a grid's size"))
            .collect();
        GridForm::Measured { limits: <[Expr; 2]>::try_from(limits).ok().map(Box::new), ragged: grid.ragged.is_some() }
    }

    fn sized_grid(&mut self, grid: &'a ast::Grid, sizes: Vec<Typed>, known: bool) -> GridForm {
        if let Some(span) = grid.ragged.filter(|_| known) {
            let help = "write `grid ragged`, or give ranges: `grid 1..=50 by 1..=50 ragged`";
            self.bad_grid(span, "a ragged grid takes its size from the text", help);
        } else if let (Some(span), Some(_)) = (grid.numbers, &grid.filled) {
            self.bad_grid(
                span,
                "a filled grid is not read",
                "leave out `of numbers`: `filled 0` makes a grid of numbers",
            );
        }
        let mut sizes: Vec<_> = sizes.into_iter().map(|size| self.conform(size, &Ty::Int, "a grid's size")).collect();
        let mut last = || sizes.pop().unwrap_or_else(|| Typed::unknown(grid.span).lower());
        let (cols, rows) = (last(), last());
        let size = GridSize { layers: sizes.pop(), rows, cols };
        let Some(tile) = &grid.filled else {
            return GridForm::Sized(size, if grid.numbers.is_some() { TileKind::Number } else { TileKind::Char });
        };
        let tile = self.tile(tile, "`filled`");
        self.settle_needs(tile.span);
        GridForm::Filled(size, tile)
    }

    fn bad_grid(&mut self, span: Span, message: &str, help: &str) {
        self.report(Diagnostic::spec("grid-form", message).at(span, "this does not fit").with_help(help));
    }
}
