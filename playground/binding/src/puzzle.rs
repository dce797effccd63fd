//! A compiled spec, and the levels that are drawn for it.

use gridspec::tooling::{Brush, Edited, Playback, Sketch};
use gridspec::{Diagnostic, Solution, Spec};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::convert::{self, Reply, Texts, js, with_field};
use crate::host::options;

/// Reading a level only evaluates its sizes and ranges, so this is never reached in earnest.
const READING_SECONDS: f64 = 5.0;

/// A spec with one input, of which one case is shown.
#[wasm_bindgen]
pub struct Puzzle {
    pub(crate) spec: Spec,
    text: String,
    pub(crate) input: String,
    pub(crate) case: usize,
    /// With its moves.
    pub(crate) solution: Option<Solution>,
    pub(crate) playback: Option<Playback>,
}

#[wasm_bindgen]
impl Puzzle {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String) -> Reply<Puzzle> {
        let spec = Spec::compile(&text).map_err(|errors| js(&Texts { spec: &text, input: "" }.problems(&errors)))?;
        Ok(Puzzle { spec, text, input: String::new(), case: 0, solution: None, playback: None })
    }

    pub fn load(&mut self, input: String, case: usize) {
        self.solution.take_if(|_| self.input != input);
        (self.input, self.case) = (input, case);
    }

    pub fn title(&self) -> String {
        self.spec.title().to_owned()
    }

    pub fn example(&self) -> Option<String> {
        self.spec.examples().first().map(|example| example.input().to_owned())
    }

    pub fn level(&self) -> Reply {
        self.with_sketch(|sketch| {
            let brushes: Value = sketch.brushes().iter().map(brush).collect();
            let level = json!({ "cases": sketch.cases(), "brushes": brushes, "freeSides": sketch.free_sides() });
            Ok(with_field(js(&level), "scene", &sketch.scene().as_ref().map_or(JsValue::NULL, convert::scene)))
        })
    }

    pub fn paint(&self, cells: &[usize], tile: &str) -> Reply {
        self.with_sketch(|sketch| sketch.painted(cells, tile)).map(edited)
    }

    pub fn pin(&self, name: &str, cell: usize) -> Reply {
        self.with_sketch(|sketch| sketch.pinned(name, cell)).map(edited)
    }

    pub fn resize(&self, rows: usize, cols: usize) -> Reply {
        self.with_sketch(|sketch| sketch.resized([rows, cols])).map(edited)
    }
}

impl Puzzle {
    pub(crate) fn texts(&self) -> Texts<'_> {
        Texts { spec: &self.text, input: &self.input }
    }

    /// Like `Texts::failure`, with the cells that the error is about.
    pub(crate) fn failure(&self, error: Diagnostic) -> JsValue {
        // Other errors may point at a cell only to say where a grid starts or ends.
        let is_about_cells = matches!(error.code(), "unknown-tile" | "repeated-symbol");
        let sketch = is_about_cells.then(|| self.sketch().ok()).flatten();
        js(&json!([self.texts().problem(&error, &|bytes| sketch.as_ref()?.cell_at(bytes))]))
    }

    pub(crate) fn sketch(&self) -> Result<Sketch<'_>, Diagnostic> {
        Sketch::new(&self.spec, &self.input, self.case, &options(READING_SECONDS))
    }

    fn with_sketch<T>(&self, work: impl FnOnce(Sketch<'_>) -> Result<T, Diagnostic>) -> Reply<T> {
        self.sketch().and_then(work).map_err(|error| self.texts().failure(error))
    }
}

pub(crate) fn edited(edited: Edited) -> JsValue {
    js(&json!({ "text": edited.text, "isRewritten": edited.is_rewritten }))
}

fn brush(brush: &Brush) -> Value {
    let tiles = brush.tiles.iter().map(|(text, figures)| json!({ "text": text, "figures": convert::figures(figures) }));
    json!({ "name": brush.name, "tiles": tiles.collect::<Value>(), "hasMore": brush.has_more, "isAlone": brush.is_alone, "isPin": brush.is_pin })
}
