//! Bounds on the model, which can be far deeper and larger than the text that it comes from.

use super::checker::Checker;
use crate::diagnostic::{Diagnostic, Span};

/// How deep an expression may be with its functions written out, and with the `let`s that it is the first to use.
const MAX_DEPTH: usize = 400;
/// How much may be copied in all: bytes of functions, moves of queries, ranges of symbols, needs of the input's lines.
const MAX_COPIED: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Growth {
    depth: usize,
    copied: usize,
    /// A limit has been passed, so no further expression is checked.
    pub(super) refused: bool,
}

impl Checker<'_> {
    /// Runs `check` one level deeper, unless a limit is passed.
    pub(super) fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.nested_by(1, span, check)
    }

    pub(super) fn nested_by<T>(&mut self, levels: usize, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.growth.depth + levels > MAX_DEPTH {
            let message = format!("with the functions and `let`s that it uses, this is over {MAX_DEPTH} levels deep");
            self.report_too_large(span, message, "name parts of it with `let`, each above the ones that use it");
        }
        if self.growth.refused {
            return None;
        }
        self.growth.depth += levels;
        let checked = check(self);
        self.growth.depth -= levels;
        Some(checked)
    }

    /// Whether the use at `span` may copy `amount` more into the model.
    pub(super) fn may_copy(&mut self, amount: usize, span: Span) -> bool {
        self.growth.copied += amount;
        if self.growth.copied > MAX_COPIED && !self.growth.refused {
            let message = format!("with all its names written out, the spec is over {} MiB", MAX_COPIED >> 20);
            self.report_too_large(
                span,
                message,
                "each call is a copy of the function: call it once and pass the result",
            );
        }
        !self.growth.refused
    }

    pub(super) fn report_too_large(&mut self, span: Span, message: String, help: &str) {
        if !std::mem::replace(&mut self.growth.refused, true) {
            let span = self.calls.first().map_or(span, |call| call.span);
            self.report(Diagnostic::spec("too-complex", message).at(span, "the limit is passed here").with_help(help));
        }
    }
}
