//! The `input` item.

use super::checker::{Checker, Context};
use super::expr::plain_text;
use super::index::Kind;
use super::mismatch::Advice;
use super::order::Part;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    self, Expect, Expr, ExprKind, GridForm, GridSize, Ignored, InputKind, InputStep, ListCount, ListForm, Notation,
    ReadForm, ReadItem, ReadRange, Token,
};
use crate::syntax::ast::{self, Form, ItemKind, ReadKind, StmtKind};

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
            self.check_prose();
        }
    }

    /// `ignore prose` would drop lines that the spec reads, unless they are all numbers, or rows of known tiles.
    fn check_prose(&mut self) {
        let mut steps = model::all_steps(&self.model.input).into_iter();
        let Some(ignore) = steps.find(|step| matches!(step.kind, InputKind::Ignore(Ignored::Prose))) else { return };
        let obstacle = model::tokens(&self.model.input).into_iter().find_map(|(token, span)| match token {
            Token::Text(_) | Token::Tile(_) => {
                Some((span, "this could be any line", "name the lines to skip by how they start: `ignore \";\"`"))
            }
            Token::Row(Notation::Characters) if self.model.symbols.covered.is_none() => {
                Some((span, "with no `symbols`, every line is a row", "list the tiles under `symbols`"))
            }
            Token::Number | Token::Row(_) => None,
        });
        if let Some((span, label, help)) = obstacle {
            let error = Diagnostic::spec("unclear-prose", "prose cannot be told from what this spec reads");
            self.report(error.at(ignore.span, "skips all but rows and numbers").at(span, label).with_help(help));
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
                StmtKind::Ignore(Some(text)) => InputKind::Ignore(Ignored::Comments(self.nonblank(text, "`ignore`"))),
                StmtKind::Ignore(None) => InputKind::Ignore(Ignored::Prose),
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
                "a repeated part of a case is a list: `read xs = N of (…)`, or `many of (…)`",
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
        self.settle_layout(expr.span);
        value
    }

    /// A `judge` runs when all the input has been read.
    fn settle_layout(&mut self, span: Span) {
        if !self.is_in_judge {
            self.settle_needs(span);
        }
    }

    fn layout_int(&mut self, expr: &'a ast::Expr, user: &str) -> Expr {
        let value = self.layout(expr);
        self.conform(value, &Ty::Int, user)
    }

    /// Holds `range` to be a list or a set of `wanted`, which is an int or a tile.
    fn allowed(&mut self, range: Typed, wanted: &Ty, user: &str) -> Expr {
        let item = self.items_of(&range, user);
        if !self.holes.unify(&item, wanted, range.span) {
            let (needed, advice) = match wanted {
                Ty::Int => ("a range of ints", "this reads an integer; `read t as tile in …` reads a character"),
                _ => ("a range of tiles", "this reads characters, which are written as in `'0'..='9'` or `['L', 'R']`"),
            };
            self.refuse(&range, user, needed, Advice::say(advice));
        }
        range.lower()
    }

    fn read_range(&mut self, range: Option<&'a ast::Expr>, wanted: &Ty, user: &str) -> Option<ReadRange> {
        let range = self.layout(range?);
        let values = self.allowed(range, wanted, user);
        let in_scope = self.names.locals.iter().map(|&entry| &self.names.entries[entry]);
        let fields = in_scope.filter(|entry| entry.kind == Kind::Field).map(|field| ExprKind::Global(field.id));
        let fields: Vec<_> = fields.collect();
        Some(ReadRange { uses_fields: values.any(&|part| fields.contains(&part.kind)), values })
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

    pub(super) fn read_item(&mut self, item: &'a ast::Read) -> ReadItem {
        let (global, entry) = (self.global_of(item), self.names.reads.get(&item.span).copied());
        let kind = match &item.kind {
            ReadKind::Text(text) => model::ReadKind::Text(self.nonblank(text, "`read`").trim().to_owned()),
            ReadKind::Value(_, form) => {
                let ty = entry.map_or(Ty::Unknown, |entry| self.names.entries[entry].ty.clone());
                model::ReadKind::Value(global, self.read_form(form, &ty, item.span))
            }
        };
        if let Some(field) = entry.filter(|&entry| self.names.entries[entry].kind == Kind::Field) {
            self.bring_into_scope(field);
        }
        ReadItem { kind, span: item.span }
    }

    /// `ty` is the type that was declared for what `form` reads, in the item at `span`.
    fn read_form(&mut self, form: &'a Form, ty: &Ty, span: Span) -> ReadForm {
        match form {
            Form::Int(range) => ReadForm::Int(self.read_range(range.as_ref(), &Ty::Int, "`read … in`")),
            Form::Cell(from) => {
                if let Some((_, span)) = from.filter(|(first, _)| !matches!(first, 0 | 1)) {
                    let diagnostic = Diagnostic::spec("cell-origin", "rows and columns are counted from 0 or from 1");
                    self.report(
                        diagnostic
                            .at(span, "this must be 0 or 1")
                            .with_help("read two ints, and build the cell with `cell(r, c)`"),
                    );
                }
                ReadForm::Cell(from.map_or(0, |(first, _)| first))
            }
            Form::Tile(range) => ReadForm::Tile(self.read_range(range.as_ref(), &Ty::Tile, "`tile in`")),
            Form::Word(range) => ReadForm::Word(self.read_range(range.as_ref(), &Ty::Tile, "`word in`")),
            Form::Choice(texts) => {
                ReadForm::Choice(texts.iter().map(|text| self.nonblank(text, "a choice").into()).collect())
            }
            Form::Grid(grid) => ReadForm::Grid(Box::new(self.grid(grid)), grid.span),
            Form::Record(fields) => {
                let fields = self.scoped(span, |checker| fields.iter().map(|field| checker.read_item(field)).collect());
                ReadForm::Record(if let Ty::Record(record, _) = ty { *record } else { 0 }, fields)
            }
            Form::List(list) => ReadForm::List(Box::new(ListForm {
                count: self.list_count(list),
                item: self.read_form(&list.item, ty.item().unwrap_or(&Ty::Unknown), span),
                apart: list.apart.as_ref().map(|text| self.nonblank(text, "`apart`").trim().to_owned()),
                span: list.span,
            })),
        }
    }

    fn list_count(&mut self, list: &'a ast::List) -> ListCount {
        let user = if matches!(list.item, Form::Record(_)) { "the number of records" } else { "the number of items" };
        let (word, count) = match &list.count.kind {
            ast::ExprKind::Name(name) if name.text == "many" => ("many", ListCount::Many),
            ast::ExprKind::Name(name) if name.text == "line" => ("line", ListCount::Line),
            _ => return ListCount::Stated(self.layout_int(&list.count, user)),
        };
        let field = self.names.locals.iter().rev().find(|&&field| self.names.entries[field].name.text == word);
        let Some(own) = field.or(self.names.values.get(word)).map(|&own| &self.names.entries[own]) else {
            return count;
        };
        if own.kind == Kind::Let || own.ty == Ty::Int {
            return ListCount::Stated(self.layout_int(&list.count, user));
        }
        let diagnostic = Diagnostic::spec("type-mismatch", format!("{user} needs an int, not the spec's own `{word}`"))
            .at(list.count.span, "not an int")
            .at(own.name.span, format!("this hides the `{word}` of `{word} of`"));
        self.report(diagnostic.with_help(format!("give that `{word}` another name")));
        count
    }

    fn grid(&mut self, grid: &'a ast::Grid) -> GridForm {
        let sizes: Vec<_> = grid.sizes.iter().map(|size| self.layout(size)).collect();
        let ranges = sizes.iter().filter(|size| size.ty.item().is_some()).count();
        let known = sizes.iter().all(|size| size.ty != Ty::Unknown);
        if ranges == 0 && !sizes.is_empty() {
            return self.sized_grid(grid, sizes, known);
        }
        if let Some(tile) = &grid.filled {
            let help = "read the size first: `read H, W`, then `grid H by W …`";
            self.bad_grid(tile.span, "this kind of grid needs an exact size", help);
        } else if let (Some(span), Some(_)) = (grid.ragged, grid.numbers) {
            let help = "rows of numbers that differ in length are lists: `read xs = many of line of int`";
            self.bad_grid(span, "only a grid of characters can be ragged", help);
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
            .map(|size| self.allowed(size, &Ty::Int, "a grid's size"))
            .collect();
        let limits = <[Expr; 2]>::try_from(limits).ok().map(Box::new);
        GridForm::Measured { limits, ragged: grid.ragged.is_some(), notation: notation(grid) }
    }

    fn sized_grid(&mut self, grid: &'a ast::Grid, sizes: Vec<Typed>, known: bool) -> GridForm {
        if let Some(span) = grid.ragged.filter(|_| known) {
            let help = "write `grid ragged`, or give ranges: `grid 1..=50 by 1..=50 ragged`";
            self.bad_grid(span, "a ragged grid takes its size from the text", help);
        } else if let (Some(span), Some(_)) = (grid.numbers, &grid.filled) {
            let words = if grid.is_of_digits { "of digits" } else { "of numbers" };
            let help = format!("leave out `{words}`: `filled 0` makes a grid of numbers");
            self.bad_grid(span, "a filled grid is not read", &help);
        }
        let mut sizes: Vec<_> = sizes.into_iter().map(|size| self.conform(size, &Ty::Int, "a grid's size")).collect();
        let mut last = || sizes.pop().unwrap_or_else(|| Typed::unknown(grid.span).lower());
        let (cols, rows) = (last(), last());
        let size = GridSize { layers: sizes.pop(), rows, cols };
        let Some(tile) = &grid.filled else {
            return GridForm::Sized(size, notation(grid));
        };
        let tile = self.tile(tile, "`filled`");
        self.settle_layout(tile.span);
        GridForm::Filled(size, tile)
    }

    fn bad_grid(&mut self, span: Span, message: &str, help: &str) {
        self.report(Diagnostic::spec("grid-form", message).at(span, "this does not fit").with_help(help));
    }
}

fn notation(grid: &ast::Grid) -> Notation {
    match grid.numbers {
        None => Notation::Characters,
        Some(_) if grid.is_of_digits => Notation::Digits,
        Some(_) => Notation::Numbers,
    }
}
