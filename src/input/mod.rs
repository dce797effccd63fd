//! Reads a judge-format input as the spec's `input` item describes it.
//!
//! A clean input is only scanned and copied. Whatever forgives or explains another one runs after a quick test fails.

mod bracketed_grid;
mod bracketed_list;
mod brackets;
mod char_grid;
mod cursor;
mod decode;
mod digit_grid;
mod digits;
mod doubts;
mod exact;
mod header;
mod integer;
mod items;
mod line_kinds;
mod lists;
mod number_grid;
mod one_line;
mod output;
mod pasted;
mod prose;
mod range;
mod rows;
mod size;
mod steps;
mod texts;
mod tiles;
mod wording;

use std::cell::{LazyCell, RefCell};

use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::eval::{Evaluator, State};
use crate::model::{Ignored, InputKind, InputStep, all_steps};

use cursor::Cursor;
pub use decode::{Decoded, decode};
use doubts::Doubts;
use exact::Exact;
use items::ReadCell;
use lists::EndOfMany;
pub(crate) use output::Output;
use pasted::Alphabet;
use prose::Prose;
use range::KnownRanges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// For `run`: forgives how a file was saved or pasted, and only warns about ranges and leftovers.
    Tolerant,
    /// For `validate`: exactly a legal input, with every `expect` checked.
    Strict,
    /// For `validate --exact`: that, with numbers and white space written in the one plain way.
    Exact,
}

/// Where in an input's text the values of one case stand.
#[derive(Clone, Default)]
pub(crate) struct Places {
    /// Of the board's cells, in reading order. The padding of a short row has empty spans.
    pub(crate) cells: Vec<Span>,
    /// Of each global int, and of the column of each global cell.
    pub(crate) integers: Vec<Option<Span>>,
}

/// Reads `text`. For each case it leaves the read values and the board in `evaluator`, then calls `on_case`.
pub(crate) fn read<'a>(
    text: &str,
    strictness: Strictness,
    evaluator: &mut Evaluator<'a>,
    warnings: &mut Vec<Diagnostic>,
    on_case: &mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>,
) -> Result<()> {
    read_with(text, strictness, None, evaluator, warnings, on_case)
}

/// Reads a level that is still being drawn: the board may hold any tiles, and no `expect` is checked. `on_case` is
/// also told where the values stand.
pub(crate) fn read_unfinished<'a>(
    text: &str,
    evaluator: &mut Evaluator<'a>,
    on_case: &mut dyn FnMut(&Evaluator<'a>, &Places),
) -> Result<()> {
    let places = RefCell::default();
    read_with(text, Strictness::Tolerant, Some(&places), evaluator, &mut Vec::new(), &mut |evaluator| {
        on_case(evaluator, &places.borrow());
        Ok(())
    })
}

fn read_with<'a>(
    text: &str,
    strictness: Strictness,
    places: Option<&RefCell<Places>>,
    evaluator: &mut Evaluator<'a>,
    warnings: &mut Vec<Diagnostic>,
    on_case: &mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>,
) -> Result<()> {
    let model = evaluator.model;
    let (mut comments, mut ignores_prose) = (Vec::new(), None);
    for step in all_steps(&model.input) {
        match &step.kind {
            InputKind::Ignore(Ignored::Comments(start)) if !start.is_empty() => comments.push(start.as_str()),
            InputKind::Ignore(Ignored::Prose) => ignores_prose = Some(step.span),
            _ => {}
        }
    }
    let tolerant = Cursor::new(text, &comments, &model.symbols, Strictness::Tolerant);
    let blanked = ignores_prose.map(|span| Prose::new(model, tolerant).blanked(span, evaluator.budget)).transpose()?;
    let (blanked, skipped_grid) = blanked.unzip();
    let may_be_pasted = LazyCell::new(|| pasted::has_marks(text));
    let may_be_pasted = || *may_be_pasted;
    let cursor = Cursor::new(blanked.as_deref().unwrap_or(text), &comments, &model.symbols, strictness);
    let exact = (strictness == Strictness::Exact).then(Exact::default);
    let mut reader = Reader { ignores_prose, exact, places, ..Reader::new(cursor, evaluator, &may_be_pasted) };
    skipped_grid.flatten().map_or(Ok(()), |warning| reader.doubts.record(warning))?;
    reader.read_all(on_case).map_err(|error| reader.doubts.annotate(error))?;
    if let Some(exact) = &reader.exact {
        exact.check(reader.cursor, ignores_prose.is_some())?;
    }
    warnings.append(&mut reader.doubts.warnings);
    Ok(())
}

struct Reader<'r, 'a> {
    cursor: Cursor<'r>,
    alphabet: Alphabet<'a>,
    /// Whether the input has a mark of code anywhere. If not, no item of a long list is searched for one.
    may_be_pasted: &'r dyn Fn() -> bool,
    /// Whether a name or a bracket has been met that the spec does not read, so that the input is written as code.
    is_pasted: bool,
    /// The place of the spec's `ignore prose`.
    ignores_prose: Option<Span>,
    evaluator: &'r mut Evaluator<'a>,
    doubts: Doubts,
    /// Where in the input each global int, or the column of each global cell, was last read.
    sources: Vec<Option<Span>>,
    /// Cells that wait for the board that they must lie on.
    cells: Vec<ReadCell<'a>>,
    /// Whether the board of the present case has been read.
    has_board: bool,
    /// The last step that took any text.
    last_step: Option<&'a InputStep>,
    ranges: KnownRanges<'a>,
    /// The `apart` texts of the lists under way. Each ends a word.
    separators: Vec<&'a str>,
    /// Whether a `line of` is under way, for which the cursor's text has been cut at the end of the line.
    is_in_line: bool,
    end_of_many: Option<EndOfMany<'a>>,
    exact: Option<Exact>,
    /// Only for a level that is still being drawn.
    places: Option<&'r RefCell<Places>>,
    /// The state of the `judge` that is reading.
    state: Option<&'r State>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(cursor: Cursor<'r>, evaluator: &'r mut Evaluator<'a>, may_be_pasted: &'r dyn Fn() -> bool) -> Self {
        Reader {
            cursor,
            alphabet: Alphabet::new(evaluator.model),
            may_be_pasted,
            is_pasted: false,
            ignores_prose: None,
            sources: vec![None; evaluator.model.globals.len()],
            evaluator,
            doubts: Doubts::new(cursor.is_strict),
            cells: Vec::new(),
            has_board: false,
            last_step: None,
            ranges: KnownRanges::default(),
            separators: Vec::new(),
            is_in_line: false,
            end_of_many: None,
            exact: None,
            places: None,
            state: None,
        }
    }

    fn read_all(&mut self, on_case: &mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>) -> Result<()> {
        let model = self.evaluator.model;
        self.cursor.check_plain()?;
        if self.ignores_prose.is_none()
            && let Some(title) = header::skip_title(model, &self.alphabet, &mut self.cursor)
        {
            self.doubts.raise(title)?;
        }
        let start = self.cursor;
        let doubt = self.block(&model.input, None, on_case).and_then(|_| self.leftover());
        let is_misread = doubt
            .as_ref()
            .map_or_else(|error| error.cause() == Cause::Input && error.code() != "unmet-expectation", Option::is_some);
        if is_misread && let Some(missing) = header::missing(model, start) {
            self.doubts.forget();
            return Err(missing);
        }
        doubt?.map_or(Ok(()), |leftover| self.doubts.raise(leftover))?;
        self.warn_of_empty_many()
    }
}
