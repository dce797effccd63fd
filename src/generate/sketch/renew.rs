//! A new level in the place of one case among several. The generator works on an input that has only that case.

use super::{Edited, Sketch, read, refusal, splice};
use crate::diagnostic::Result;
use crate::generate::draft::Draft;
use crate::generate::numbers::Numbers;
use crate::generate::plan::{Plan, Size};
use crate::generate::workshop::Workshop;
use crate::generate::{Generator, Scale};
use crate::model::GlobalId;
use crate::value::Value;

fn is_count(plan: &Plan, global: GlobalId) -> bool {
    plan.sizes.get(&global) == Some(&Size::Cases)
}

pub(super) fn alone<'a>(sketch: &Sketch<'a>) -> (Generator<'a>, String) {
    let mut plan = Plan::new(sketch.plan.spec, &sketch.plan.options);
    let mut draft = Draft { shared: sketch.draft.shared.clone(), cases: Vec::new() };
    draft.cases.extend(sketch.case_scope().map(|case| sketch.draft.cases[case].clone()));
    for (global, value) in draft.shared.values.iter_mut().filter(|_| sketch.cases() > 1) {
        if let Value::Int(number) = value {
            *number = if is_count(&plan, *global) { 1 } else { *number };
            plan.settings.integers.insert(*global, Numbers::one(*number));
        }
    }
    let text = Workshop::new(&plan, 0, Scale::UpTo(1)).text(&draft);
    (Generator { plan }, text)
}

pub(super) fn replaced(sketch: &Sketch<'_>, text: &str) -> Result<Edited> {
    let Some(case) = sketch.case_scope().filter(|_| sketch.cases() > 1) else {
        return Ok(Edited { text: text.to_owned(), is_rewritten: false });
    };
    let (new, mut wanted) = (read(&sketch.plan, text, 0)?.draft, sketch.draft.clone());
    let is_kept = |(global, value): (&GlobalId, &Value)| {
        is_count(&sketch.plan, *global) || new.shared.values.get(global) == Some(value)
    };
    let shares = new.shared.board == wanted.shared.board && wanted.shared.values.iter().all(is_kept);
    wanted.cases[case] = new.cases.into_iter().next().filter(|_| shares).ok_or_else(|| {
        refusal("the cases share more than integers, so one of them cannot be made anew")
            .with_help("keep just one case in the level's text")
    })?;
    splice::text(sketch, &wanted)
}
