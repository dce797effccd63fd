//! The reference engine.

use crate::diagnostic::Result;
use crate::eval::{Arrival, Engine, Evaluator, Finding, Search};
use crate::model::{Query, Seek};

pub(crate) struct Reference;

impl Reference {
    pub(crate) fn new() -> Reference {
        Reference
    }
}

impl<'a> Engine<'a> for Reference {
    fn name(&self) -> String {
        "reference".to_owned()
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding> {
        todo!()
    }

    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>> {
        todo!()
    }
}
