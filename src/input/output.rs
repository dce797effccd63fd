//! Reads the output that a `judge` is given, with the forms of an input. Nothing is forgiven but the kind of white space.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::LazyLock;

use super::cursor::Cursor;
use super::{Reader, Strictness};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::{self, Evaluator, State};
use crate::model::{ReadForm, ReadItem, ReadKind, Symbols};

/// An output may hold any tile.
static NO_SYMBOLS: LazyLock<Symbols> = LazyLock::new(Symbols::default);

/// Its copies share one place in the text, so each case reads on where the last one stopped.
#[derive(Clone)]
pub(crate) struct Output<'t> {
    text: &'t str,
    /// The text that the last item took.
    last: Rc<Cell<Span>>,
    /// As `Cursor::number`.
    number: Rc<Cell<Option<Span>>>,
    /// Whether the last item is always one character.
    was_single: Rc<Cell<bool>>,
}

impl<'t> Output<'t> {
    pub(crate) fn new(text: &'t str) -> Output<'t> {
        Output { text, last: Rc::default(), number: Rc::default(), was_single: Rc::default() }
    }

    /// The line on which the last item began, from there on. `None` if it took nothing.
    pub(crate) fn last_read(&self) -> Option<Span> {
        let mut cursor = self.cursor().up_to(self.last.get().end);
        cursor.at = self.last.get().start;
        cursor.filled_lines().next().map(|line| cursor.span_of(line))
    }

    /// Fails if any text is left.
    pub(crate) fn finish(&self) -> Result<()> {
        let Some(line) = self.cursor().filled_lines().next() else { return Ok(()) };
        let error = Diagnostic::input("wrong-output", "the output goes on after all that the judge reads");
        Err(error.at_input(self.cursor().span_of(line), "unread from here on"))
    }

    /// Fails if the item would begin in the middle of a word, as in `YES2`. Single characters may touch, as in `R5`.
    fn check_apart(&self, item: &ReadItem) -> Result<()> {
        let is_single = match &item.kind {
            ReadKind::Text(text) => text.chars().count() == 1,
            ReadKind::Value(_, ReadForm::Choice(texts)) => texts.iter().all(|text| text.trim().chars().count() == 1),
            ReadKind::Value(_, form) => matches!(form, ReadForm::Tile(_)),
        };
        let (was_single, (before, after)) =
            (self.was_single.replace(is_single), self.text.split_at(self.last.get().end));
        if is_single
            || was_single
            || !before.ends_with(char::is_alphanumeric)
            || !after.starts_with(char::is_alphanumeric)
        {
            return Ok(());
        }
        let error = Diagnostic::input("wrong-output", "two things in the output have no space between them");
        Err(error.at_input(self.cursor().span_of(self.cursor().word()), "a space or a line end should come first"))
    }

    fn cursor(&self) -> Cursor<'t> {
        let mut cursor = Cursor::new(self.text, &[], &NO_SYMBOLS, Strictness::Strict);
        (cursor.at, cursor.number) = (self.last.get().end, self.number.get());
        cursor
    }
}

impl<'a> eval::Output<'a> for Output<'a> {
    fn read(&mut self, evaluator: &mut Evaluator<'a>, items: &'a [ReadItem], state: &State) -> Result<()> {
        let mut reader = Reader::new(self.cursor(), evaluator, &|| false);
        (reader.state, reader.has_board) = (Some(state), true);
        let read = items.chunks(1).try_for_each(|item| {
            self.check_apart(&item[0])?;
            let read = reader.read(item);
            self.last.set(Span::new(self.last.get().end, reader.cursor.at));
            read
        });
        self.number.set(reader.cursor.number);
        read.map_err(reworded)
    }
}

/// The reader's messages speak of an input, and its advice is for whoever wrote that.
fn reworded(mut error: Diagnostic) -> Diagnostic {
    let details = &mut *error.0;
    for text in [&mut details.message].into_iter().chain(details.labels.iter_mut().map(|label| &mut label.text)) {
        *text = text.replacen("the input", "the output", 1);
    }
    details.help = None;
    error
}
