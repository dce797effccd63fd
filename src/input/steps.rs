//! The statements of the `input` item, in order: cases, grids, `expect`, and what is left at the end.

use std::sync::Arc;

use super::bracketed_grid::Standing;
use super::wording::{counted, empty_input};
use super::{Reader, tiles};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::Evaluator;
use crate::model::{Expect, Expr, GlobalId, GridForm, InputKind, InputStep, Notation, all_steps};
use crate::value::{Board, Tile, Value};

type OnCase<'f, 'a> = &'f mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>;

#[derive(PartialEq, Eq)]
pub(super) enum Pass {
    Complete,
    Stopped,
}

impl<'a> Reader<'_, 'a> {
    /// Reads the steps once, and answers unless they hold a `cases`. `case` numbers a pass of `cases`.
    pub(super) fn block(&mut self, steps: &'a [InputStep], case: Option<i64>, on_case: OnCase<'_, 'a>) -> Result<Pass> {
        let in_case = |error: Diagnostic| match case {
            Some(case) => error.with_note(format!("in case {case} of the input")),
            None => error,
        };
        let last_stop = steps.iter().rposition(|step| matches!(step.kind, InputKind::StopIf(_)));
        if last_stop.is_some() {
            self.doubts.hold();
        }
        let start = self.cursor.at;
        for (place, step) in steps.iter().enumerate() {
            if self.step(step, start, on_case).map_err(in_case)? == Pass::Stopped {
                self.doubts.drop_held();
                return Ok(Pass::Stopped);
            }
            if last_stop == Some(place) {
                self.doubts.release().map_err(in_case)?;
            }
        }
        if !steps.iter().any(|step| matches!(step.kind, InputKind::Cases(..))) {
            // Answering for a list that stopped early could take long, or fail in a way that hides the cause.
            self.left_after_many().filter(|_| case.is_none()).map_or(Ok(()), Err)?;
            self.places.inspect(|places| places.borrow_mut().integers.clone_from(&self.sources));
            on_case(self.evaluator).map_err(in_case)?;
        }
        Ok(Pass::Complete)
    }

    fn step(&mut self, step: &'a InputStep, block_start: usize, on_case: OnCase<'_, 'a>) -> Result<Pass> {
        let before = self.cursor.at;
        match &step.kind {
            InputKind::Read(items) => self.read(items)?,
            InputKind::Grid(global, form) => self.grid_step(*global, form, step.span)?,
            InputKind::Ignore(_) => {}
            InputKind::Expect(expect) => self.expect(expect, block_start)?,
            InputKind::Cases(count, steps) => {
                return self.cases(count.as_ref(), steps, step.span, on_case).map(|()| Pass::Complete);
            }
            InputKind::StopIf(condition) if self.value(condition)? == Value::Bool(true) => return Ok(Pass::Stopped),
            InputKind::StopIf(_) => {}
        }
        if self.cursor.at > before {
            self.last_step = Some(step);
        }
        Ok(Pass::Complete)
    }

    fn cases(
        &mut self,
        count: Option<&'a Expr>,
        steps: &'a [InputStep],
        span: Span,
        on_case: OnCase<'_, 'a>,
    ) -> Result<()> {
        let keyword = Span::new(span.start, span.end.min(span.start + "cases".len()));
        let count = count.map(|count| self.amount(count, "cases")).transpose()?;
        if count.is_none() && self.cursor.is_empty() {
            return self.doubts.raise(empty_input().at(keyword, "so there is no case to answer"));
        }
        let reads_board = all_steps(steps).iter().any(|step| matches!(step.kind, InputKind::Grid(None, _)));
        let outer_cells = self.cells.clone();
        for done in 0.. {
            if count.as_ref().map_or_else(|| self.cursor.is_at_end(), |count| done as u64 == count.stated) {
                break;
            }
            self.evaluator.budget.tick(16 + outer_cells.len() as u64)?;
            if let Some(case) = self.evaluator.model.case {
                self.evaluator.globals[case] = Value::Int(done + 1);
            }
            self.has_board &= !reads_board;
            self.cells.clone_from(&outer_cells);
            let before = self.cursor;
            self.exact.iter_mut().for_each(|exact| exact.allow_gap(before));
            let pass = self.block(steps, Some(done + 1), on_case).map_err(|error| match &count {
                Some(count) if error.code() == "input-ends" && before.is_at_end() => {
                    let message = format!("the input has {} where {count}", counted(done as usize, "case"));
                    count.label(Diagnostic::input("input-ends", message).at_input(before.end(), "it ends here"))
                }
                _ => error,
            })?;
            // A pass that took nothing would repeat for ever; what it cannot take is left over.
            if pass == Pass::Stopped || count.is_none() && self.cursor.at == before.at {
                break;
            }
        }
        Ok(())
    }

    fn grid_step(&mut self, global: Option<GlobalId>, form: &'a GridForm, span: Span) -> Result<()> {
        if let Some(global) = global {
            let name = &self.evaluator.model.globals[global].name;
            self.evaluator.globals[global] = Value::Grid(Arc::new(self.grid(form, span, Some(name))?));
            return Ok(());
        }
        if self.evaluator.board.shape().cells() > 0 {
            // Lets go of the last case's board first, so that two are never held.
            self.evaluator.board = Arc::default();
        }
        self.evaluator.board = Arc::new(self.grid(form, span, None)?);
        self.has_board = true;
        self.check_cells()
    }

    /// The board has no `name`.
    pub(super) fn grid(&mut self, form: &'a GridForm, span: Span, name: Option<&str>) -> Result<Board> {
        let start = self.cursor.at;
        let grid = self.grid_of_form(form, span, name)?;
        if let Some((exact, notation)) = self.exact.as_mut().zip(form.notation()) {
            exact.grid(self.cursor, start, (notation, grid.shape()), self.is_in_line)?;
        }
        Ok(grid)
    }

    /// Checks the tiles of a grid that the statement at `span` has read; `places` lists them again with their spans.
    pub(super) fn check_tiles<Tiles: Iterator<Item = (Tile, Span)>>(
        &self,
        grid: &Board,
        is_board: bool,
        span: Span,
        places: impl Fn() -> Tiles,
    ) -> Result<()> {
        let Some(unfinished) = self.places.filter(|_| is_board) else {
            return tiles::check(grid, self.cursor.symbols, is_board, span, places);
        };
        unfinished.borrow_mut().cells = places().take(grid.shape().cells()).map(|(_, place)| place).collect();
        Ok(())
    }

    fn grid_of_form(&mut self, form: &'a GridForm, span: Span, name: Option<&str>) -> Result<Board> {
        let is_board = name.is_none();
        let standing = if is_board { Standing::Board } else { Standing::Named };
        match form {
            GridForm::Sized(size, notation) => {
                let size = self.size(size, span, Some(self.cursor.rest().len()))?;
                let characters = |reader: &mut Self| reader.sized_characters(&size, is_board);
                match notation {
                    _ if size.shape.cells() == 0 => self.empty_grid(&size, notation.kind(), is_board),
                    _ if self.opens_grid(*notation, name, span)? => {
                        self.sized_in_brackets(&size, *notation, standing).inspect(|_| self.skip_comma())
                    }
                    Notation::Characters => characters(self).map_err(|error| self.explain_line(error, span)),
                    Notation::Numbers => self.numbers(&size, is_board),
                    Notation::Digits => self.digits(span, is_board, characters),
                }
            }
            GridForm::Measured { limits, ragged, notation } => {
                let limits = limits.as_deref();
                let characters =
                    |reader: &mut Self| reader.measured_characters(limits, *ragged, *notation, span, is_board);
                match notation {
                    _ if self.opens_grid(*notation, name, span)? => self
                        .measured_in_brackets(limits, *ragged, *notation, span, standing)
                        .inspect(|_| self.skip_comma()),
                    Notation::Characters => characters(self).map_err(|error| self.explain_line(error, span)),
                    Notation::Numbers => self.measured_numbers(limits, span, is_board),
                    Notation::Digits => self.digits(span, is_board, characters),
                }
            }
            GridForm::Filled(size, tile) => {
                let size = self.size(size, span, None)?;
                let Value::Tile(filler) = self.value(tile)? else { unreachable!("checked to be a tile") };
                self.evaluator.budget.reserve(size.shape.slots().saturating_mul(tiles::width(filler)))?;
                let board = Board::filled(size.shape, filler);
                tiles::check_filled(&board, filler, self.cursor.symbols, is_board, tile.span)?;
                Ok(board)
            }
        }
    }

    fn expect(&mut self, expect: &'a Expect, block_start: usize) -> Result<()> {
        if (expect.searches && !self.cursor.is_strict) || self.places.is_some() {
            return Ok(());
        }
        expect.lets.iter().try_for_each(|&place| self.evaluator.compute_let(place))?;
        if self.value(&expect.condition)? == Value::Bool(true) {
            return Ok(());
        }
        let Value::Text(why) = self.value(&expect.why)? else { unreachable!("checked to be a text") };
        let mut error = Diagnostic::input("unmet-expectation", format!("an `expect` does not hold: {why}"));
        let mut from = self.cursor;
        from.at = block_start;
        if let Some(line) = from.filled_lines().next().filter(|_| block_start < self.cursor.at) {
            error = error.at_input(from.span_of(line), "not so in the case that starts here");
        }
        Err(error.at(expect.condition.span, "this is false"))
    }

    /// The doubt about text that no step has taken.
    pub(super) fn leftover(&self) -> Result<Option<Diagnostic>> {
        self.left_after_many().map_or(Ok(()), Err)?;
        if self.cursor.is_at_end() {
            return Ok(None);
        }
        let last = self.last_step;
        if let Some(touched) = self.cursor.touched_number() {
            return Err(touched.at(last.map(|step| step.span).unwrap_or_default(), "read here"));
        }
        let mut lines = self.cursor.filled_lines();
        let first = lines.next().map_or(self.cursor.end(), |line| self.cursor.span_of(line));
        let is_whole = self.cursor.is_at_line_start() || self.cursor.is_blank(self.cursor.rest_of_line());
        let message = match lines.count() {
            0 if is_whole => "the last line of the input is left unread".to_owned(),
            0 => "the end of the last line is left unread".to_owned(),
            more => format!("{} of the input are left unread", counted(more + 1, "line")),
        };
        let doubt = Diagnostic::input("leftover-input", message).at_input(first, "unread from here on");
        let Some(last) = last else {
            return Ok(Some(doubt.with_help("the spec has read nothing; its `input` item says what to read")));
        };
        let taken = self.cursor.text[..self.cursor.at].trim_end().trim_end_matches([',', ';']);
        Ok(Some(doubt.at(last.span, "the last thing read").with_help(match &last.kind {
            InputKind::Grid(..) if self.is_pasted && taken.ends_with(']') => {
                "the grid ends with its brackets: remove what follows, or read several with `cases { … }`"
            }
            InputKind::Grid(_, GridForm::Measured { .. }) => {
                "a blank line ends a grid: remove it to go on, or read several with `cases { … }` or `many of grid`"
            }
            InputKind::Grid(..) => "check the grid's size, or remove what follows the grid",
            _ => "check the counts in the input, or remove what is left",
        })))
    }
}
