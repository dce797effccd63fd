//! A compiled spec.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::check::{self, Checked};
use crate::diagnostic::Diagnostic;
use crate::engine::generic::TableCache;
use crate::model::Model;

/// A spec that has been parsed and checked. It can solve any number of inputs, from any number of threads.
#[derive(Clone)]
pub struct Spec {
    model: Model,
    text: String,
    warnings: Vec<Diagnostic>,
    examples: Vec<Example>,
    pub(super) tables: Arc<TableCache>,
}

/// An `example` block: a test that the spec carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    input: String,
    output: String,
    range: Range<usize>,
}

impl Spec {
    /// Parses and checks the text of a spec.
    ///
    /// # Errors
    /// Every error found, along with the warnings, in the order of the text.
    ///
    /// # Examples
    /// ```
    /// let text = "puzzle \"Area\"\ninput { read width, height }\nanswer widht * height";
    /// let diagnostics = gridspec::Spec::compile(text).unwrap_err();
    /// let error = diagnostics.iter().find(|diagnostic| diagnostic.code() == "unknown-name").unwrap();
    /// assert_eq!(&text[error.labels()[0].range()], "widht");
    /// assert!(error.help().unwrap().contains("width"));
    /// ```
    pub fn compile(text: &str) -> Result<Spec, Vec<Diagnostic>> {
        let Checked { model, diagnostics, .. } = check::compile(text);
        let Some(model) = model else { return Err(diagnostics) };
        let examples = model.examples.iter().map(|example| Example {
            input: example.input.clone(),
            output: example.output.clone(),
            range: example.span.range(),
        });
        Ok(Spec {
            examples: examples.collect(),
            model,
            text: text.to_owned(),
            warnings: diagnostics,
            tables: Arc::default(),
        })
    }

    /// The text after `puzzle`.
    pub fn title(&self) -> &str {
        &self.model.title
    }

    /// What looks like a slip in the spec, such as a move that is never used.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The spec's own examples, in the order written.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }
}

impl Example {
    /// The input.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The expected output. Compare it without each line's trailing white space.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The bytes of the spec's text that the example covers.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spec").field("title", &self.title()).finish_non_exhaustive()
    }
}
