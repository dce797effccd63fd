//! Numbers for values that fit no register, so that equal values have equal numbers.

use rustc_hash::FxHashMap;

use crate::value::Value;

#[derive(Default)]
pub(crate) struct Boxes {
    values: Vec<Value>,
    numbers: FxHashMap<Value, i64>,
}

impl Boxes {
    pub(crate) fn number(&mut self, value: &Value) -> i64 {
        if let Some(number) = self.numbers.get(value) {
            return *number;
        }
        self.numbers.insert(value.clone(), self.values.len() as i64);
        self.values.push(value.clone());
        self.values.len() as i64 - 1
    }

    pub(crate) fn value(&self, number: i64) -> &Value {
        &self.values[number as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }
}
