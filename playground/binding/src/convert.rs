//! The library's values as JavaScript's.

use std::ops::Range;

use gridspec::tooling::{self, Actor, Figure, Line, Scene};
use gridspec::{Diagnostic, Label, Origin};
use js_sys::{Array, JSON, Reflect, Uint16Array, Uint32Array};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

/// The error is a list of problems.
pub(crate) type Reply<T = JsValue> = Result<T, JsValue>;

/// The texts that diagnostics point into.
#[derive(Clone, Copy)]
pub(crate) struct Texts<'a> {
    pub(crate) spec: &'a str,
    pub(crate) input: &'a str,
}

/// Turns byte offsets, which the library uses, into the UTF-16 offsets of JavaScript. It is quick while they ascend.
pub(crate) struct Offsets<'a> {
    text: &'a str,
    bytes: usize,
    units: usize,
}

impl<'a> Offsets<'a> {
    pub(crate) fn new(text: &'a str) -> Offsets<'a> {
        Offsets { text, bytes: 0, units: 0 }
    }

    pub(crate) fn range(&mut self, bytes: Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|offset| {
            let offset = self.text.floor_char_boundary(offset);
            if offset < self.bytes {
                (self.bytes, self.units) = (0, 0);
            }
            self.units += self.text[self.bytes..offset].encode_utf16().count();
            self.bytes = offset;
            self.units
        })
    }
}

pub(crate) fn byte_offset(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let is_reached = |(_, char): &(usize, char)| {
        passed += char.len_utf16();
        passed > units
    };
    text.char_indices().find(is_reached).map_or(text.len(), |(offset, _)| offset)
}

pub(crate) fn js(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).expect("serde_json writes JSON")
}

/// An object with one more field, for what is too large to go through JSON.
pub(crate) fn with_field(object: JsValue, name: &str, value: &JsValue) -> JsValue {
    Reflect::set(&object, &name.into(), value).expect("it is an object");
    object
}

impl Texts<'_> {
    /// `cell` gives the cell that some bytes of the input are, if they are one.
    pub(crate) fn problem(self, found: &Diagnostic, cell: &dyn Fn(Range<usize>) -> Option<usize>) -> Value {
        let label = |label: &Label| {
            let is_input = label.origin() == Origin::Input;
            let text = if is_input { self.input } else { self.spec };
            json!({
                "origin": variant(label.origin()),
                "range": Offsets::new(text).range(label.range()),
                "line": Line::at(text, text.floor_char_boundary(label.range().start)).number,
                "text": label.text(),
                "cell": is_input.then(|| cell(label.range())),
            })
        };
        let fix = tooling::fix(found).map(|(bytes, text)| {
            let title = tooling::fix_title(&self.spec[bytes.clone()], text);
            json!({ "range": Offsets::new(self.spec).range(bytes), "text": text, "title": title })
        });
        json!({
            "severity": variant(found.severity()),
            "cause": variant(found.cause()),
            "code": found.code(),
            "message": found.message(),
            "help": found.help(),
            "notes": found.notes(),
            "labels": found.labels().iter().map(label).collect::<Value>(),
            "fix": fix,
        })
    }

    pub(crate) fn problems(self, found: &[Diagnostic]) -> Value {
        found.iter().map(|own| self.problem(own, &|_| None)).collect()
    }

    pub(crate) fn failure(self, error: Diagnostic) -> JsValue {
        js(&self.problems(&[error]))
    }
}

/// The name of an enum's variant, in small letters.
pub(crate) fn variant(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

pub(crate) fn figures(figures: &[Figure]) -> Value {
    figures.iter().map(figure).collect()
}

fn figure(Figure { form, fill, ink, sign }: &Figure) -> Value {
    json!({ "form": variant(form), "fill": fill, "ink": ink, "sign": sign })
}

pub(crate) fn scene(scene: &Scene) -> JsValue {
    let actor = |own: &Actor| {
        let cells: Vec<u32> = own.cells.iter().map(|cell| *cell as u32).collect();
        with_field(
            js(&json!({ "name": own.name, "figure": figure(&own.figure) })),
            "cells",
            &Uint32Array::from(&cells[..]),
        )
    };
    let terrain = scene.terrain.as_ref().map_or(JsValue::NULL, |own| {
        let tiles: Value = own.tiles.iter().map(|stack| figures(stack)).collect();
        with_field(
            js(&json!({ "shape": own.shape, "tiles": tiles, "hasBlocks": own.has_blocks })),
            "cells",
            &Uint16Array::from(&own.cells[..]),
        )
    });
    let told = with_field(js(&json!({ "variables": scene.variables })), "terrain", &terrain);
    with_field(told, "actors", &scene.actors.iter().map(actor).collect::<Array>())
}
