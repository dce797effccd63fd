//! The top-level names, which are visible throughout and so are all declared before anything is checked.

use rustc_hash::FxHashMap;

use super::checker::{Checker, Function, Let};
use super::index::Kind;
use super::names::EntryId;
use super::types::Ty;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binding, EnumType, Fold, GlobalId, Move};
use crate::syntax::ast::{self, Body, Form, ItemKind, Name, ReadKind, StmtKind};

impl<'a> Checker<'a> {
    /// Declares every top-level name, and gives the state's variables.
    pub(super) fn declare_items(&mut self) -> Vec<(EntryId, &'a ast::Init)> {
        let mut variables = Vec::new();
        for item in &self.spec.items {
            match &item.kind {
                ItemKind::Input(block) => self.declare_input(block),
                ItemKind::Symbols(symbols) => self.declare_symbols(symbols),
                ItemKind::Enum { name, variants } => self.declare_enum(name, variants),
                ItemKind::Let { name, value } => {
                    let entry = self.declare(name, Kind::Let, self.lets.len(), Ty::Unknown, value.span);
                    let global = self.new_global(name, &Ty::Unknown);
                    self.lets.push(Let { entry, global, written: value, started: false, value: None });
                }
                ItemKind::Fn { name, params, body } => {
                    self.refuse_repeats(params.iter());
                    let gives = |stmt: &ast::Stmt| matches!(stmt.kind, StmtKind::Return(Some(_)));
                    let (source, is_procedure) = match body {
                        Body::Expr(value) => (value.span, false),
                        Body::Block(block) => (name.span, !block.any(&gives)),
                    };
                    let entry = self.declare(name, Kind::Function, self.functions.len(), Ty::Unknown, source);
                    self.functions.push(Function { entry, params, body, is_procedure, span: item.span });
                }
                ItemKind::State(inits) => {
                    inits.iter().filter_map(|init| init.as_ref().err()).for_each(|broken| self.doubt(broken));
                    for init in inits.iter().flatten() {
                        if init.name.text == "here" {
                            self.model.here.get_or_insert(variables.len());
                        }
                        let entry =
                            self.declare(&init.name, Kind::Variable, variables.len(), Ty::Unknown, init.value.span);
                        variables.push((entry, init));
                    }
                }
                ItemKind::Move { name, .. } => {
                    self.declare(name, Kind::Move, self.model.moves.len(), Ty::Unknown, name.span);
                    self.used_moves.push(false);
                    self.parameters.push(Vec::new());
                    let (name, span) = (name.text.clone(), name.span);
                    self.model.moves.push(Move { name, span, parameters: Vec::new(), body: Vec::new() });
                }
                ItemKind::Error(broken) => self.doubt(broken),
                ItemKind::After(_)
                | ItemKind::Answer(_)
                | ItemKind::Script(_)
                | ItemKind::Judge(_)
                | ItemKind::Looks(_)
                | ItemKind::Example { .. } => {}
            }
        }
        // The statement that reads a grid of numbers may be the one that could not be parsed.
        self.numbers |= self.spec.damaged && self.board.is_none();
        variables
    }

    pub(super) fn declare(&mut self, name: &'a Name, kind: Kind, id: usize, ty: Ty, source: Span) -> EntryId {
        let entry = self.add_entry(name, kind, id, ty, source);
        let space = match kind {
            Kind::Move => &mut self.names.moves,
            Kind::Enum => &mut self.names.enums,
            _ => &mut self.names.values,
        };
        let first = *space.entry(&name.text).or_insert(entry);
        if first != entry && !(kind == Kind::Read && name.text == "_") {
            let (first, first_kind) = (self.names.entries[first].name, self.names.entries[first].kind);
            if !matches!(kind, Kind::Move | Kind::Enum) {
                // Its uses could mean either, so none of them is judged.
                self.names.ambiguous.insert(&name.text);
                self.names.doubtful.insert(&name.text);
            }
            let help = match (first_kind, kind) {
                (Kind::Symbol, Kind::Symbol) => "rename one, or give one symbol several tiles: `box '$' | '*'`",
                _ => "rename one of them",
            };
            self.report(duplicate(name, first, kind.noun(), first_kind.noun()).with_help(help));
        }
        entry
    }

    /// Reports a name that stands twice in one list, such as a function's parameters.
    pub(super) fn refuse_repeats(&mut self, names: impl Iterator<Item = &'a Name>) {
        let mut seen = FxHashMap::default();
        for name in names.filter(|name| name.text != "_") {
            if let Some(first) = seen.insert(&name.text, name) {
                self.report(duplicate(name, first, "", "").with_help("rename or remove one of them"));
            }
        }
    }

    pub(super) fn doubt(&mut self, broken: &'a ast::Broken) {
        self.names.doubtful.extend(broken.names.iter().map(|name| &*name.text));
    }

    pub(super) fn new_global(&mut self, name: &Name, ty: &Ty) -> GlobalId {
        self.model.globals.push(Binding { name: name.text.clone(), ty: ty.lower() });
        self.model.globals.len() - 1
    }

    fn declare_enum(&mut self, name: &'a Name, variants: &'a [Name]) {
        let id = self.model.enums.len();
        self.declare(name, Kind::Enum, id, Ty::Unknown, name.span);
        for (place, variant) in variants.iter().enumerate() {
            self.declare(variant, Kind::Variant, place, Ty::Enum(id as u32), variant.span);
        }
        let variants = variants.iter().map(|variant| variant.text.clone()).collect();
        self.model.enums.push(EnumType { name: name.text.clone(), variants });
    }

    fn declare_input(&mut self, block: &'a ast::Block) {
        for stmt in &block.stmts {
            match &stmt.kind {
                StmtKind::Read(items) => _ = self.declare_reads(items, Kind::Read),
                StmtKind::Grid(grid) => {
                    self.note_numbers(grid);
                    self.board.get_or_insert(stmt.span);
                }
                StmtKind::Error(broken) => self.doubt(broken),
                // These are refused later, but what they would declare is not then unknown.
                StmtKind::Let { binder, .. } => {
                    self.names.doubtful.extend(binder.names().iter().map(|name| &*name.text))
                }
                StmtKind::Assign { target, .. } => {
                    self.names.doubtful.extend(target.assigned_names().iter().map(|name| &*name.text))
                }
                _ => stmt.blocks().for_each(|body| self.declare_input(body)),
            }
        }
    }

    fn note_numbers(&mut self, grid: &ast::Grid) {
        // Whether a symbol's tile is a number is seen from `symbols`; anything else but a character may be an int.
        let is_symbol = |name: &Name| {
            let lists = self.spec.items.iter().filter_map(|item| match &item.kind {
                ItemKind::Symbols(symbols) => Some(symbols),
                _ => None,
            });
            lists.flatten().flatten().any(|symbol| symbol.name.text == name.text)
        };
        let filled_with_int = grid.filled.as_ref().is_some_and(|tile| match &tile.kind {
            ast::ExprKind::Tile(_) => false,
            ast::ExprKind::Name(name) => !is_symbol(name),
            _ => true,
        });
        self.numbers |= grid.numbers.is_some() || filled_with_int;
    }

    pub(super) fn declare_reads(&mut self, items: &'a [ast::Read], kind: Kind) -> Vec<EntryId> {
        let mut entries = Vec::new();
        for item in items {
            let ReadKind::Value(name, form) = &item.kind else { continue };
            let ty = self.declare_form(form);
            let global = self.new_global(name, &ty);
            let entry = match kind {
                Kind::Field => self.add_entry(name, kind, global, ty, item.span),
                _ => self.declare(name, kind, global, ty, item.span),
            };
            self.names.reads.insert(item.span, entry);
            entries.push(entry);
        }
        entries
    }

    /// Declares the fields of the records in a form, and gives the type of what it reads.
    fn declare_form(&mut self, form: &'a Form) -> Ty {
        match form {
            Form::Int(_) => Ty::Int,
            Form::Cell(_) => Ty::Cell,
            Form::Tile(_) => Ty::Tile,
            Form::Word(_) => Ty::Tile.list(),
            Form::Choice(_) => Ty::Text,
            Form::Grid(grid) => {
                self.note_numbers(grid);
                Ty::Tile.table()
            }
            Form::Record(items) => {
                let fields = self.declare_reads(items, Kind::Field);
                self.record_type(fields)
            }
            Form::List(list) => {
                let item = self.declare_form(&list.item);
                self.collection(Fold::List, item, list.span)
            }
        }
    }
}

fn duplicate(name: &Name, first: &Name, kind: &str, first_kind: &str) -> Diagnostic {
    let label = |order: &str, noun: &str| match kind == first_kind {
        true => format!("{order} here"),
        false => format!("{order} here, as {noun}"),
    };
    Diagnostic::spec("duplicate-name", format!("the name `{}` is given twice", name.text))
        .at(name.span, label("again", kind))
        .at(first.span, label("first", first_kind))
}
