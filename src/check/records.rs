//! Tuples and records: making them, and taking them apart.

use super::checker::Checker;
use super::holes::Guess;
use super::index::Kind;
use super::mismatch::Advice;
use super::names::EntryId;
use super::types::{MAX_TYPE_SIZE, Ty, Typed};
use crate::diagnostic::Span;
use crate::model::{Expr, ExprKind, FieldNames, LocalId};
use crate::syntax::ast::{self, Binder, Name};

/// Locals with their values, to be bound in this order.
pub(super) type Bound = Vec<(LocalId, Expr)>;

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn tuple(&mut self, items: &'a [ast::Expr], span: Span) -> Typed {
        let items: Vec<Typed> = items.iter().map(|item| self.expr(item)).collect();
        let ty = self.tuple_type(items.iter().map(|item| item.ty.clone()).collect());
        self.bounded(items, ty, span)
    }

    #[inline(never)]
    pub(super) fn record(&mut self, fields: &'a [(Name, ast::Expr)], span: Span) -> Typed {
        let values: Vec<Typed> = fields.iter().map(|(_, value)| self.expr(value)).collect();
        let entries = fields.iter().zip(&values);
        let entries =
            entries.map(|((name, _), value)| self.add_entry(name, Kind::Field, 0, value.ty.clone(), value.span));
        let entries = entries.collect();
        let ty = self.record_type(entries);
        self.bounded(values, ty, span)
    }

    /// Each `let` may double the size of a type, so that is bounded like its depth.
    fn bounded(&mut self, fields: Vec<Typed>, ty: Ty, span: Span) -> Typed {
        if ty.size() > MAX_TYPE_SIZE {
            self.report_too_large(span, format!("this has over {MAX_TYPE_SIZE} parts in all"), "use a list");
        }
        if self.growth.refused || fields.iter().any(|field| self.is_too_deep(&field.ty, span)) {
            return Typed::unknown(span);
        }
        Typed::new(ExprKind::Record(fields.into_iter().map(Typed::lower).collect()), ty, span)
    }

    pub(super) fn tuple_type(&mut self, items: Vec<Ty>) -> Ty {
        Ty::Record(self.field_names(vec![String::new(); items.len()]), items)
    }

    /// The type of the records with these fields, whether they are read or written.
    pub(super) fn record_type(&mut self, fields: Vec<EntryId>) -> Ty {
        let entries = fields.iter().map(|&field| &self.names.entries[field]);
        let (names, types): (Vec<&Name>, _) = entries.map(|field| (field.name, field.ty.clone())).unzip();
        let id = self.field_names(names.iter().map(|name| name.text.clone()).collect());
        self.refuse_repeats(names.into_iter());
        self.fields.push((id, fields));
        Ty::Record(id, types)
    }

    fn field_names(&mut self, names: Vec<String>) -> u32 {
        let records = &mut self.model.records;
        records.iter().position(|known| known.0 == names).unwrap_or_else(|| {
            records.push(FieldNames(names));
            records.len() - 1
        }) as u32
    }

    /// The place and the type of a record's field, and where such a field is first declared.
    pub(super) fn field(&mut self, record: &Typed, name: &Name) -> Option<(usize, Ty, Option<EntryId>)> {
        let Ty::Record(id, types) = &record.ty else { return None };
        let Some(place) = self.model.records[*id as usize].0.iter().position(|own| *own == name.text) else {
            self.unknown_field(record, *id, name);
            return None;
        };
        let mut entries = self.fields.iter().filter(|(own, _)| own == id).map(|(_, fields)| fields[place]);
        let entry = entries.find(|&entry| self.holes.resolve(&self.names.entries[entry].ty) == types[place]);
        entry.into_iter().for_each(|entry| self.use_entry(entry, name.span));
        Some((place, types[place].clone(), entry))
    }

    /// Declares what a `for` binds. Gives the local for the whole item, and the parts that are then taken from it.
    pub(super) fn bind_all(&mut self, binder: &'a Binder, kind: Kind, ty: Ty, source: Span) -> (LocalId, Bound) {
        if let Binder::Name(name) = binder {
            return (self.bind(name, kind, ty, source), Vec::new());
        }
        let (whole, mut parts) = (self.new_local("item", &ty), Vec::new());
        self.bind_value(binder, kind, Typed::new(ExprKind::Local(whole), ty, source), &mut parts);
        (whole, parts)
    }

    /// Declares the names of a binder, each with its part of the value.
    pub(super) fn bind_value(&mut self, binder: &'a Binder, kind: Kind, value: Typed, bound: &mut Bound) {
        match binder {
            Binder::Name(name) => bound.push((self.bind(name, kind, value.ty.clone(), value.span), value.lower())),
            Binder::Tuple(parts, span) => {
                self.refuse_repeats(binder.names().into_iter());
                let spans: Vec<Span> = parts.iter().map(Binder::span).collect();
                for (part, item) in parts.iter().zip(self.items_of_tuple(value, &spans, *span, bound)) {
                    if !matches!(part, Binder::Name(name) if name.text == "_") {
                        self.bind_value(part, kind, item, bound);
                    }
                }
            }
        }
    }

    /// The items of a tuple that is taken apart at `span`, one for each of `parts`. The tuple is evaluated into
    /// `bound`, so that the items only read locals.
    pub(super) fn items_of_tuple(&mut self, tuple: Typed, parts: &[Span], span: Span, bound: &mut Bound) -> Vec<Typed> {
        let (source, unknown) = (tuple.span, vec![Typed::unknown(tuple.span); parts.len()]);
        let types = match &tuple.ty {
            Ty::Record(id, types) if self.model.records[*id as usize].is_tuple() && types.len() == parts.len() => {
                types.clone()
            }
            Ty::Hole(_) => {
                let holes = parts.iter().map(|part| self.holes.at(self.instance(), *part)).collect();
                let likely = self.tuple_type(holes);
                self.holes.guess(Guess::Operand, &tuple.ty, &likely, span);
                return unknown;
            }
            other => {
                let advice = match other {
                    Ty::Cell | Ty::Dir => Advice::say("its numbers are `.row` and `.col`"),
                    Ty::Record(id, _) if !self.model.records[*id as usize].is_tuple() => {
                        Advice::say("a record's fields are taken by name, as in `r.at`")
                    }
                    Ty::List(_) => Advice::say("a list's items are taken by place, as in `xs[0]`"),
                    _ => None,
                };
                let user = format!("`{}`", self.quote(span, "(…)"));
                self.refuse(&tuple, &user, &format!("a tuple of {}", parts.len()), advice);
                return unknown;
            }
        };
        let mut keep = |value: Expr, ty: Ty| match value.kind {
            ExprKind::Const(_) => Typed::new(value.kind, ty, source),
            _ => {
                let local = self.new_local("item", &ty);
                bound.push((local, value));
                Typed::new(ExprKind::Local(local), ty, source)
            }
        };
        if let ExprKind::Record(items) = tuple.kind {
            return items.into_iter().zip(types).map(|(item, ty)| keep(item, ty)).collect();
        }
        let ty = tuple.ty.clone();
        let whole = keep(tuple.lower(), ty);
        let item = |(place, ty)| Typed::new(ExprKind::Field(whole.clone().boxed(), place), ty, source);
        types.into_iter().enumerate().map(item).collect()
    }
}
