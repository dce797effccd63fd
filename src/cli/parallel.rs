//! Works on several inputs at once, and hands over the results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{RwLock, mpsc};
use std::thread;

use crate::exit::{Exit, Outcome};

/// As much as the main thread has, so that a spec's nesting is equally safe in both.
const STACK_SIZE: usize = 8 << 20;

/// Calls `work` on each item and `deliver` on each result, in the order of `items`. Gives the first failure.
///
/// The memory limit is on the whole process. So a result that `lacked_memory` is worked out again with nothing else
/// running: one input must not fail because of another.
pub(crate) fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    lacked_memory: impl Fn(&T, &R) -> bool + Sync,
    mut deliver: impl FnMut(&T, R) -> Outcome,
) -> Outcome {
    let mut outcome = Ok(());
    let mut deliver = |place: usize, result| {
        let delivered = deliver(&items[place], result);
        if delivered == Err(Exit::Done) {
            // Nobody reads on, so the searches under way are not waited for.
            std::process::exit(outcome.err().unwrap_or(Exit::Done) as i32);
        }
        outcome = outcome.and(delivered);
    };
    let next = AtomicUsize::new(0);
    let mut due = 0;
    if items.len() > 1 {
        let turn = RwLock::new(());
        let work_on = |item| {
            let shared = turn.read();
            let result = work(item);
            drop(shared);
            if !lacked_memory(item, &result) {
                return result;
            }
            drop(result);
            let _alone = turn.write();
            work(item)
        };
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(items.len()) {
                let (sender, next, work_on) = (sender.clone(), &next, &work_on);
                let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let worker = move || {
                    let mut own = places.map_while(|place| Some((place, items.get(place)?)));
                    own.try_for_each(|(place, item)| sender.send((place, work_on(item))).ok())
                };
                // If no thread can be started, all is left to the loop below.
                let _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, worker);
            }
            drop(sender);
            let mut waiting = BTreeMap::new();
            for (place, result) in receiver {
                waiting.insert(place, result);
                while let Some(result) = waiting.remove(&due) {
                    deliver(due, result);
                    due += 1;
                }
            }
        });
    }
    (due..items.len()).for_each(|place| deliver(place, work(&items[place])));
    outcome
}
