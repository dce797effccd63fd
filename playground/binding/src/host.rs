//! What the worker provides: someone to tell of progress and of a panic, and the limits of a run.

use std::alloc::System;
use std::time::Duration;

use cap::Cap;
use gridspec::{Options, tooling};
use wasm_bindgen::prelude::wasm_bindgen;

/// A quarter of what 32 bits can address. A table that doubles needs its old and its new size at once.
const MAX_MEMORY: usize = 1 << 30;
const PAGE: usize = 1 << 16;

/// Counts the bytes in use. The instance's size would not do as a gauge: a search that frees its tables to try another
/// way would still seem to hold them.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn progress(states: f64, least_cost: f64);
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// The bytes that this instance holds. It never gives any back.
#[wasm_bindgen(js_name = memoryHeld)]
pub fn memory_held() -> usize {
    std::arch::wasm32::memory_size::<0>().saturating_mul(PAGE)
}

/// There is no time limit if `seconds` is infinite.
pub(crate) fn options(seconds: f64) -> Options {
    let options = Options::new().max_memory(MAX_MEMORY).memory_gauge(|| ALLOCATOR.allocated());
    let options = Duration::try_from_secs_f64(seconds).into_iter().fold(options, Options::timeout);
    tooling::with_watcher(options, |now| {
        progress(now.states as f64, now.least_cost as f64);
        true
    })
}
