//! What is learnt over several passes: the item types of `{}` and `[]` from their uses, the result types of functions
//! that call themselves, and a few facts that may be met after they are needed.
//!
//! An operator cannot be resolved while an operand's type is a hole, so it leaves a guess instead. Guesses are taken
//! only when a whole pass has learnt nothing for certain, which makes the outcome independent of the items' order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{MAX_TYPE_DEPTH, MAX_TYPE_SIZE, Ty};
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    /// The spec reads no board, but makes one with `grid = T`.
    MakesBoard,
    /// It makes that from a table of ints.
    MakesNumbers,
    /// This function, by its entry, calls itself.
    Recursive(usize),
}

#[derive(Default)]
pub(super) struct Holes {
    facts: FxHashSet<Fact>,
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
    /// A new fact calls for another pass.
    pub(super) fn learn(&mut self, fact: Fact) {
        if self.facts.insert(fact) {
            (self.learnt, self.met_open) = (true, true);
        }
    }

    pub(super) fn knows(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    /// Whether this pass will be thrown away.
    pub(super) fn is_provisional(&self) -> bool {
        self.met_open
    }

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
        self.met_open |= ty.has_hole();
        ty
    }

    /// Gives an open hole what is known of a type whose other parts could not be checked yet.
    pub(super) fn outline(&mut self, hole: &Ty, ty: &Ty, span: Span) {
        if matches!(self.resolve(hole), Ty::Hole(_)) && !ty.parts().is_empty() {
            let outline = self.with_holes(ty);
            self.unify(hole, &outline, span);
        }
    }

    fn with_holes(&mut self, ty: &Ty) -> Ty {
        match ty {
            Ty::Unknown => {
                self.filled.push(None);
                Ty::Hole(self.filled.len() - 1)
            }
            Ty::List(item) => self.with_holes(item).list(),
            Ty::Set(item) => self.with_holes(item).set(),
            Ty::Table(entry) => self.with_holes(entry).table(),
            Ty::Record(id, fields) => Ty::Record(*id, fields.iter().map(|field| self.with_holes(field)).collect()),
            other => other.clone(),
        }
    }

    /// The use that gave a type to the empty literal at `span`, outside any call.
    pub(super) fn reason(&self, span: Span) -> Option<Span> {
        let hole = *self.sites.get(&(0, span))?;
        self.filled[hole].as_ref().map(|(_, reason)| *reason)
    }

    pub(super) fn resolve(&self, ty: &Ty) -> Ty {
        self.resolve_within(ty, MAX_TYPE_DEPTH + 1, &mut (2 * MAX_TYPE_SIZE + ty.size()))
    }

    fn resolve_within<'a>(&'a self, mut ty: &'a Ty, depth: usize, room: &mut usize) -> Ty {
        *room = room.saturating_sub(1);
        while let Ty::Hole(hole) = ty
            && let Some((filled, _)) = &self.filled[*hole]
        {
            ty = filled;
        }
        match ty {
            Ty::Hole(_) if self.defaulting => Ty::Int,
            // The type is cut off just beyond the limits, so that the literal which makes it still reports them.
            _ if (depth == 0 || *room == 0) && !ty.parts().is_empty() => Ty::Int,
            Ty::List(item) => self.resolve_within(item, depth - 1, room).list(),
            Ty::Set(item) => self.resolve_within(item, depth - 1, room).set(),
            Ty::Table(entry) => self.resolve_within(entry, depth - 1, room).table(),
            Ty::Record(id, fields) => {
                Ty::Record(*id, fields.iter().map(|field| self.resolve_within(field, depth - 1, room)).collect())
            }
            other => other.clone(),
        }
    }

    /// Whether the types could be made equal.
    pub(super) fn fits(&mut self, a: &Ty, b: &Ty) -> bool {
        let mut filled = Vec::new();
        let fits = self.fill(a, b, Span::default(), &mut filled);
        filled.into_iter().for_each(|hole| self.filled[hole] = None);
        fits
    }

    /// Makes the types equal if it can, because of the use at `span`.
    pub(super) fn unify(&mut self, a: &Ty, b: &Ty, span: Span) -> bool {
        let mut filled = Vec::new();
        let fits = self.fill(a, b, span, &mut filled);
        self.learnt |= fits && !filled.is_empty();
        filled.into_iter().filter(|_| !fits).for_each(|hole| self.filled[hole] = None);
        fits
    }

    /// Fills the holes that must be filled for the types to be equal, and lists them. False if they still differ.
    fn fill(&mut self, a: &Ty, b: &Ty, span: Span, filled: &mut Vec<usize>) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        match (&a, &b) {
            _ if a == b => true,
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::Hole(_), ty) | (ty, Ty::Hole(_)) if ty.has_unknown() => true,
            (Ty::Hole(hole), ty) | (ty, Ty::Hole(hole)) => {
                let is_finite = !ty.has(&|part| *part == Ty::Hole(*hole));
                if is_finite {
                    self.filled[*hole] = Some((ty.clone(), span));
                    filled.push(*hole);
                }
                is_finite
            }
            (Ty::Record(one, _), Ty::Record(other, _)) if one != other => false,
            (Ty::List(_), Ty::List(_))
            | (Ty::Set(_), Ty::Set(_))
            | (Ty::Table(_), Ty::Table(_))
            | (Ty::Record(..), Ty::Record(..)) => {
                a.parts().iter().zip(b.parts()).all(|(a, b)| self.fill(a, b, span, filled))
            }
            _ => false,
        }
    }

    pub(super) fn guess(&mut self, kind: Guess, a: &Ty, b: &Ty, span: Span) {
        if a.has_hole() || b.has_hole() {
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
