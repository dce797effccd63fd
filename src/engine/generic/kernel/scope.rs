//! The dominator tree of the code being built. What is recorded in a scope holds in all the code that it dominates.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope(usize);

pub(super) struct Scopes {
    /// A parent is always older, and so has a lower number, than its child.
    parents: Vec<Scope>,
    /// Whether each scope is the current one or an ancestor of it.
    active: Vec<bool>,
    current: Scope,
}

impl Scopes {
    pub(super) fn new() -> Scopes {
        Scopes { parents: vec![Scope(0)], active: vec![true], current: Scope(0) }
    }

    pub(super) fn current(&self) -> Scope {
        self.current
    }

    pub(super) fn is_active(&self, scope: Scope) -> bool {
        self.active[scope.0]
    }

    /// The nearest scope that dominates both.
    pub(super) fn common(&self, mut a: Scope, mut b: Scope) -> Scope {
        while a != b {
            if a.0 > b.0 { a = self.parents[a.0] } else { b = self.parents[b.0] }
        }
        a
    }

    /// Goes on in a new child of `parent`, so that nothing is ever added to a scope that has children.
    pub(super) fn enter_below(&mut self, parent: Scope) {
        let common = self.common(self.current, parent);
        for (mut scope, active) in [(self.current, false), (parent, true)] {
            while scope != common {
                self.active[scope.0] = active;
                scope = self.parents[scope.0];
            }
        }
        self.current = Scope(self.parents.len());
        self.parents.push(parent);
        self.active.push(true);
    }
}
