//! The item types of `{}` and `[]`, learnt from their uses over several passes.
//!
//! An operator cannot be resolved while an operand's type is a hole, so it leaves a guess instead. Guesses are taken
//! only when a whole pass has learnt nothing for certain, which makes the outcome independent of the items' order.

use rustc_hash::FxHashMap;

use super::types::{MAX_TYPE_DEPTH, Ty};
use crate::diagnostic::Span;

/// After this many passes, whatever is still open is an int.
const MAX_PASSES: usize = 24;

/// Tells apart the inlined copies of a function. Outside any call it is 0.
pub(super) type Instance = usize;

/// Earlier kinds are taken first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guess {
    /// The right side of a set's `+` or `-` is a set, if it could be either.
    Union,
    /// The operand has the type that the operation most often takes.
    Operand,
}

#[derive(Default)]
pub(super) struct Holes {
    sites: FxHashMap<(Instance, Span), usize>,
    instances: FxHashMap<(Instance, Span), Instance>,
    /// Each hole's type, and the use that told it.
    filled: Vec<Option<(Ty, Span)>>,
    guesses: Vec<(Guess, Ty, Ty, Span)>,
    passes: usize,
    met_open: bool,
    learnt: bool,
    defaulting: bool,
}

impl Holes {
    /// The copy of a function that the call at `span` makes; the same in every pass.
    pub(super) fn instance(&mut self, caller: Instance, span: Span) -> Instance {
        let next = self.instances.len() + 1;
        *self.instances.entry((caller, span)).or_insert(next)
    }

    /// The type of the items at `span`, as far as it is known.
    pub(super) fn at(&mut self, instance: Instance, span: Span) -> Ty {
        let hole = *self.sites.entry((instance, span)).or_insert_with(|| {
            self.filled.push(None);
            self.filled.len() - 1
        });
        let ty = self.resolve(&Ty::Hole(hole));
        self.met_open |= matches!(ty.core(), Ty::Hole(_));
        ty
    }

    /// The use that gave a type to the empty literal at `span`, outside any call.
    pub(super) fn reason(&self, span: Span) -> Option<Span> {
        let hole = *self.sites.get(&(0, span))?;
        self.filled[hole].as_ref().map(|(_, reason)| *reason)
    }

    pub(super) fn resolve(&self, ty: &Ty) -> Ty {
        self.resolve_within(ty, MAX_TYPE_DEPTH + 1)
    }

    fn resolve_within<'a>(&'a self, mut ty: &'a Ty, depth: usize) -> Ty {
        while let Ty::Hole(hole) = ty
            && let Some((filled, _)) = &self.filled[*hole]
        {
            ty = filled;
        }
        match ty {
            Ty::Hole(_) if self.defaulting => Ty::Int,
            // One level too deep is kept, so that the literal reports it.
            Ty::List(_) | Ty::Set(_) if depth == 0 => Ty::Int,
            Ty::List(item) => self.resolve_within(item, depth - 1).list(),
            Ty::Set(item) => self.resolve_within(item, depth - 1).set(),
            other => other.clone(),
        }
    }

    /// Whether the types could be made equal.
    pub(super) fn fits(&self, a: &Ty, b: &Ty) -> bool {
        matched(&self.resolve(a), &self.resolve(b)).is_some()
    }

    /// Makes the types equal if it can, because of the use at `span`.
    pub(super) fn unify(&mut self, a: &Ty, b: &Ty, span: Span) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        let Some(filling) = matched(&a, &b) else { return false };
        if let Some((hole, ty)) = filling {
            self.filled[hole] = Some((ty.clone(), span));
            self.learnt = true;
        }
        true
    }

    pub(super) fn guess(&mut self, kind: Guess, a: &Ty, b: &Ty, span: Span) {
        if matches!(a.core(), Ty::Hole(_)) || matches!(b.core(), Ty::Hole(_)) {
            self.guesses.push((kind, a.clone(), b.clone(), span));
        }
    }

    /// Ends a pass. False when it met no open hole, so that its result stands.
    pub(super) fn prepare_another_pass(&mut self) -> bool {
        let mut guesses = std::mem::take(&mut self.guesses);
        guesses.sort_by_key(|guess| guess.0);
        for group in guesses.chunk_by(|a, b| a.0 == b.0) {
            if !self.learnt {
                group.iter().for_each(|(_, a, b, span)| _ = self.unify(a, b, *span));
            }
        }
        self.passes += 1;
        self.defaulting = !std::mem::take(&mut self.learnt) || self.passes >= MAX_PASSES;
        std::mem::take(&mut self.met_open)
    }
}

/// `None` if two resolved types differ, else the hole that must be filled to make them equal, if any.
fn matched<'a>(a: &'a Ty, b: &'a Ty) -> Option<Option<(usize, &'a Ty)>> {
    match (a, b) {
        _ if a == b => Some(None),
        (Ty::Unknown, _) | (_, Ty::Unknown) => Some(None),
        (Ty::List(a), Ty::List(b)) | (Ty::Set(a), Ty::Set(b)) => matched(a, b),
        (Ty::Hole(hole), ty) | (ty, Ty::Hole(hole)) => match ty.core() {
            Ty::Unknown => Some(None),
            Ty::Hole(inner) if inner == hole => None,
            _ => Some(Some((*hole, ty))),
        },
        _ => None,
    }
}
