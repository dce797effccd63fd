//! All that may take long: answers, their moves, explanations and new levels. The page stops any by ending the worker.

use std::cell::RefCell;

use gridspec::Case;
use gridspec::tooling::{self, Edited, Found, Generator, Objective, Pace, Playback, Pool, Quest, Scale};
use js_sys::Int32Array;
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use crate::convert::{self, Reply, Texts, js, with_field};
use crate::host::options;
use crate::puzzle::{Puzzle, edited};

/// The work for one input in a search for a harder level: about a tenth of a second.
const WORK_PER_LEVEL: u64 = 2_000_000;
const USUAL_SIDE: u64 = 10;

#[wasm_bindgen]
impl Puzzle {
    /// Without moves, as `gridspec run` solves: they cost time and memory that could keep an answer from coming.
    pub fn solve(&self, seconds: f64) -> Reply {
        let solution = self.spec.solve(&self.input, &options(seconds)).map_err(|error| self.failure(error))?;
        Ok(js(&json!({
            "output": solution.output(),
            "states": solution.cases().iter().map(Case::states).sum::<u64>(),
            "warnings": self.texts().problems(solution.warnings()),
        })))
    }

    /// Gets ready for `frame`. Gives `null` if the case has no path.
    pub fn route(&mut self, seconds: f64) -> Reply {
        let options = options(seconds).moves(true);
        if self.solution.is_none() {
            self.solution = Some(self.spec.solve(&self.input, &options).map_err(|error| self.failure(error))?);
        }
        let playback = self.solved_case().map_or(Ok(None), |case| Playback::new(&self.spec, case, &options));
        self.playback = playback.map_err(|error| self.failure(error))?;
        Ok(self.playback.as_ref().map_or(JsValue::NULL, |own| {
            let track: Vec<i32> = own.track().iter().map(|cell| cell.map_or(-1, |cell| cell as i32)).collect();
            with_field(js(&json!({ "moves": own.moves() })), "track", &Int32Array::from(&track[..]))
        }))
    }

    pub fn frame(&mut self, moves: usize) -> Reply {
        let Some(playback) = &mut self.playback else { return Ok(JsValue::NULL) };
        let frame = playback.frame(moves, &options(f64::INFINITY)).map_err(|error| self.failure(error))?;
        let told = js(&json!({ "lastMove": frame.last_move, "score": frame.score }));
        Ok(with_field(told, "scene", &convert::scene(&frame.scene)))
    }

    pub fn svg(&self) -> Reply<Option<String>> {
        let picture =
            self.solved_case().map_or(Ok(None), |case| tooling::svg(&self.spec, case, &options(f64::INFINITY)));
        picture.map_err(|error| self.failure(error))
    }

    pub fn explain(&self, seconds: f64) -> Reply<String> {
        self.spec.explain(Some(&self.input), &options(seconds)).map_err(|error| self.failure(error))
    }

    pub fn analyze(&self, seconds: f64) -> Reply {
        let mut findings = Vec::new();
        let mut deliver = |_, _, level| findings = tooling::findings(&level);
        tooling::analyze(&self.spec, &self.input, &options(seconds), Some(self.case), &mut Vec::new(), &mut deliver)
            .map_err(|error| self.failure(error))?;
        Ok(js(&json!(findings)))
    }

    /// In the place of the case that is shown, or of a text that cannot be read.
    pub fn random(&self, seed: u32) -> Reply {
        let made = match self.sketch() {
            Ok(sketch) => sketch.alone().0.typical(seed.into()).and_then(|new| sketch.replaced(&new)),
            Err(_) => {
                let new = Generator::new(&self.spec, &options(f64::INFINITY)).typical(seed.into());
                new.map(|text| Edited { text, is_rewritten: false })
            }
        };
        made.map(edited).map_err(|error| self.texts_of_generator().failure(error))
    }

    /// A harder level in the place of the case that is shown, with its score and what that counts; `null` if none is
    /// found in the time.
    pub fn harder(&self, seed: u32, seconds: f64) -> Reply {
        let sketch = self.sketch().map_err(|error| self.failure(error))?;
        let (generator, from) = sketch.alone();
        let (options, fail) = (options(f64::INFINITY), |error| self.texts_of_generator().failure(error));
        self.spec.validate(&from, &options).map_err(fail)?;
        let output = self.spec.solve(&from, &options).map_err(fail)?.output().to_owned();
        let is_number = output.contains(|char: char| char.is_ascii_digit()) || output.contains("infinity");
        let objective = if is_number { Objective::Answer } else { Objective::States };
        let clock = Clock { started: Instant::now(), seconds, best: RefCell::new(Pool::new(1)) };
        let quest = Quest { objective, scale: Scale::UpTo(USUAL_SIDE), from: Some(&from), starts: 1 };
        let searched = generator.maximize(quest, seed.into(), &clock);
        let Some(best) = clock.best.into_inner().into_inputs().pop().filter(|best| best.input != from) else {
            return searched.map(|()| JsValue::NULL).map_err(fail);
        };
        let told = js(&json!({ "score": best.score, "counts": convert::variant(objective) }));
        Ok(with_field(told, "edited", &edited(sketch.replaced(&best.input).map_err(fail)?)))
    }
}

impl Puzzle {
    /// The generator's errors point into inputs of its own, which the page has not got.
    fn texts_of_generator(&self) -> Texts<'_> {
        Texts { input: "", ..self.texts() }
    }

    fn solved_case(&self) -> Option<&Case> {
        let cases = self.solution.as_ref()?.cases();
        cases.get(self.case).or(cases.last())
    }
}

struct Clock {
    started: Instant,
    seconds: f64,
    /// Of equals the first, which is the level that the search started from.
    best: RefCell<Pool>,
}

impl Pace for Clock {
    fn done(&self, _: u64) -> f64 {
        self.started.elapsed().as_secs_f64() / self.seconds
    }

    fn most_work(&self) -> u64 {
        WORK_PER_LEVEL
    }

    fn offer(&self, found: &Found) {
        self.best.borrow_mut().offer(found);
    }
}
