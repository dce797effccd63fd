//! What the editor asks about a spec, which may be half written.

use gridspec::Origin;
use gridspec::tooling::{self, Analysis};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::convert::{Offsets, Reply, Texts, byte_offset, js, variant};

#[wasm_bindgen]
pub struct Document(Analysis);

#[wasm_bindgen]
impl Document {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String) -> Document {
        Document(Analysis::new(text))
    }

    pub fn check(&self) -> JsValue {
        let mut offsets = Offsets::new(self.0.text());
        let highlights =
            self.0.highlights().into_iter().map(|(bytes, sort)| json!([offsets.range(bytes), variant(sort)]));
        js(
            &json!({ "problems": self.texts().problems(self.0.diagnostics()), "highlights": highlights.collect::<Value>() }),
        )
    }

    pub fn hover(&self, at: usize) -> JsValue {
        let text = self.0.text();
        js(&json!(self.0.hover(byte_offset(text, at)).map(|own| {
            json!({ "range": Offsets::new(text).range(own.range), "signature": own.signature, "description": own.description })
        })))
    }

    pub fn completions(&self, at: usize) -> JsValue {
        let found = self.0.completions(byte_offset(self.0.text(), at)).into_iter();
        js(&found.map(|own| json!({ "label": own.label, "type": variant(own.kind), "detail": own.detail })).collect())
    }

    pub fn format(&self) -> Reply<String> {
        tooling::format(self.0.text()).map_err(|errors| js(&self.texts().problems(&errors)))
    }

    fn texts(&self) -> Texts<'_> {
        Texts { spec: self.0.text(), input: "" }
    }
}

/// A file's text, as the command line would read it.
#[wasm_bindgen]
pub fn decode(bytes: Vec<u8>, is_spec: bool) -> JsValue {
    let decoded = tooling::decode(bytes, if is_spec { Origin::Spec } else { Origin::Input });
    let texts = Texts { spec: &decoded.text, input: &decoded.text };
    js(&json!({ "text": decoded.text, "problems": texts.problems(decoded.fault.as_slice()) }))
}
