//! The `judge` item: a script that reads an output, and cannot print.

use super::checker::{Checker, Context};
use super::index::Kind;
use super::stmt::declaration;
use super::types::Typed;
use crate::diagnostic::Span;
use crate::model::{ExprKind, Stmt, StmtKind};
use crate::syntax::ast::{self, ItemKind, ReadKind};

impl<'a> Checker<'a> {
    pub(super) fn judge(&mut self) {
        self.is_in_judge = true;
        for item in &self.spec.items {
            if let ItemKind::Judge(block) = &item.kind {
                self.model.judge = Some(self.within(Context::Script, |checker| checker.block(block)));
            }
        }
        self.is_in_judge = false;
    }

    /// The items are read as the fields of a record are, each into a global that the later ones can see. Then each
    /// becomes a local of the block.
    pub(super) fn read_output(&mut self, items: &'a [ast::Read], span: Span, out: &mut Vec<Stmt>) {
        let names = || {
            items.iter().filter_map(|item| match &item.kind {
                ReadKind::Value(name, _) => Some((name, item.span)),
                ReadKind::Text(_) => None,
            })
        };
        self.refuse_repeats(names().map(|(name, _)| name));
        let fields = self.declare_reads(items, Kind::Field);
        let read = self.scoped(span, |checker| items.iter().map(|item| checker.read_item(item)).collect());
        out.push(Stmt { kind: StmtKind::Read(read), span });
        for ((name, source), field) in names().zip(fields) {
            let (global, ty) = (self.names.entries[field].id, self.names.entries[field].ty.clone());
            let local = self.bind(name, Kind::Local, ty.clone(), source);
            out.push(declaration((local, Typed::new(ExprKind::Global(global), ty, source).lower())));
        }
    }
}
