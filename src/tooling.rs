//! What the binary and the playground need beyond the public interface. It is not API, and may change in any release.

pub use crate::budget::{Backend, Forced, Progress};
pub use crate::diagnostic::lines::Line;
pub use crate::diagnostic::visible::visible_text;
pub use crate::engine::state_graph::Count;
pub use crate::eval::{counted, grouped};
pub use crate::generate::{
    Brush, Edited, Found, Generator, Hunter, Objective, Pace, Part, Pool, Quest, Scale, Sketch, TestCase, Trial,
    asking, compile_asking, seed_at,
};
pub use crate::ide::{Analysis, Completion, CompletionKind, Highlight, Hover, fix, fix_title};
pub use crate::input::{Decoded, decode};
pub use crate::judge::{Comparison, Judge, Rejection};
pub use crate::solution::{
    Actor, Command, DeadEnds, Figure, Form, Frame, Game, Known, Level, Playback, Position, Scene, Screen, Setup,
    Terrain, Verdict, analyze, findings, replay, show, svg,
};
pub use crate::syntax::format::format;

/// The most bytes that the file of a spec can have: UTF-32 takes four for each, and four for its byte-order mark.
pub const MAX_SPEC_FILE: usize = 4 * crate::syntax::MAX_SIZE + 4;

/// The moves that `Case::moves` gives, without a string for each step.
pub fn moves(case: &crate::Case) -> Option<impl ExactSizeIterator<Item = &str>> {
    case.each_move()
}

/// `Spec::validate`, which also refuses a number or white space that is not written in the one plain way.
pub fn validate_exactly(spec: &crate::Spec, input: &str, options: &crate::Options) -> Result<(), crate::Diagnostic> {
    spec.validate_as(crate::input::Strictness::Exact, input, options)
}

/// Limits the memory to what `limit` gives, unless `Options::max_memory` is set. Short runs never call it.
pub fn with_default_memory(mut options: crate::Options, limit: fn() -> usize) -> crate::Options {
    options.limits.default_memory = Some(limit);
    options
}

/// For tests: the generic engine does at once what only a large search is worth, so that small inputs reach it.
pub fn eager(mut options: crate::Options) -> crate::Options {
    options.limits.is_eager = true;
    options
}

/// `Options::watch`, for a watcher that is told more than the states.
pub fn with_watcher(
    mut options: crate::Options,
    watcher: impl Fn(Progress) -> bool + Send + Sync + 'static,
) -> crate::Options {
    options.limits.watcher = Some(std::sync::Arc::new(watcher));
    options
}

/// For tests: see `Forced`.
pub fn forced(mut options: crate::Options, search: Forced) -> crate::Options {
    options.limits.forced = Some(search);
    options
}

/// For tests: how the generic engine runs its kernels.
pub fn with_backend(mut options: crate::Options, backend: Backend) -> crate::Options {
    options.limits.backend = backend;
    options
}

/// `Spec::explain`, with the IR and the kernel of each search and of each compiled part of the script.
pub fn dump(spec: &crate::Spec, input: Option<&str>, options: &crate::Options) -> Result<String, crate::Diagnostic> {
    spec.explain_with(input, options, true)
}
