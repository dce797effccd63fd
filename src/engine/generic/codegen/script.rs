//! What only a script does: printing, and handing searches and results back to the evaluator.

use super::each::{self, Item, Sink};
use super::flow::{self, Test};
use super::{Codegen, Flow, Term, expr, host, stmt, term};
use crate::engine::generic::ir::{Expr, Kind, Op, Place, SearchCall};
use crate::engine::generic::kernel::Interval;
use crate::engine::generic::layout::{FINITE, Form, Scalar};
use crate::engine::generic::runtime::{Site, Status};
use crate::model::{Binary, LocalId, Type, Unary};

/// Prints a value. A text is printed part by part, and never built.
pub(super) fn print(cg: &mut Codegen, value: &Expr) -> Flow<()> {
    let args = &value.args[..];
    match &value.kind {
        Kind::Apply(Op::Text) => args.iter().try_for_each(|part| print(cg, part)),
        Kind::Apply(Op::Unary(Unary::Join)) => {
            each::stream(cg, &args[0], &mut Sink { weight: 40, takes_flags: false, take: &mut print_item })
        }
        Kind::Apply(Op::Binary(Binary::JoinWith)) if let Some(between) = args[1].value() => cg.scoped(|cg| {
            let is_later = cg.temporary(Term::bool(false));
            let mut take = |cg: &mut Codegen, item: Item<'_>| {
                let flag = std::mem::replace(&mut cg.env[is_later].1, Term::bool(true));
                let flag = term::reg(cg, flag)?;
                flow::when(cg, flag, |cg| print_term(cg, Term::Known(between.clone())))?;
                print_item(cg, item)
            };
            each::stream(cg, &args[0], &mut Sink { weight: 40, takes_flags: false, take: &mut take })
        }),
        Kind::If if value.ty == Type::Text => {
            flow::fork(cg, Test::Holds(&args[0]), &mut |cg, truth| print(cg, &args[if truth { 1 } else { 2 }]))
        }
        Kind::Let(local) => cg.scoped(|cg| expr::bind(cg, *local, &args[0]).and_then(|()| print(cg, &args[1]))),
        _ => expr(cg, value).and_then(|own| print_term(cg, own)),
    }
}

fn print_item(cg: &mut Codegen, item: Item<'_>) -> Flow<()> {
    match item {
        Item::Expr(own) => print(cg, own),
        Item::Term(own) | Item::Flagged(own, _) => print_term(cg, own),
    }
}

fn print_term(cg: &mut Codegen, value: Term) -> Flow<()> {
    let form = host::pass(cg, &[value])?.remove(0);
    host::call(cg, Site::Print(form), &[]).map(drop)
}

/// The value of a query or a `trail`. For a `seek`: whether it succeeded, `spent`, and the variables.
pub(super) fn search(cg: &mut Codegen, own: &Expr, call: &SearchCall, is_seek: bool) -> Flow<Vec<Term>> {
    let inputs = own.args.iter().map(|input| expr(cg, input)).collect::<Flow<Vec<Term>>>()?;
    let spent = term::reg(cg, cg.get(Place::Spent))?;
    let mut forms = vec![host::form_of_type(cg, if is_seek { &Type::Bool } else { &own.ty }, call.gives_variables)];
    if is_seek {
        forms.push(Form::Scalar(Scalar::Int, Interval::new(0, FINITE.high)));
        forms.extend(cg.evaluator.model.state.iter().map(|variable| host::form_of_type(cg, &variable.ty, true)));
        cg.board_version += 1;
    }
    let inputs = call.places.iter().copied().zip(host::pass(cg, &inputs)?).collect();
    let results = forms.iter().map(|form| (form.clone(), cg.new_slot())).collect();
    host::call(cg, Site::Search { id: call.id, inputs, results, is_seek, may_forget: cg.undoable == 0 }, &[spent])?;
    Ok(host::results(cg, &forms))
}

pub(super) fn seek(cg: &mut Codegen, found: LocalId, own: &Expr) -> Flow<()> {
    let Kind::Search(call) = &own.kind else { unreachable!("a `seek` is a search") };
    let places = [Place::Local(found), Place::Spent].into_iter().chain((0..).map(Place::Var));
    search(cg, own, call, true)?.into_iter().zip(places).for_each(|(result, place)| stmt::assign(cg, place, result));
    Ok(())
}

/// Ends the kernel with these results.
pub(crate) fn finish_with(cg: &mut Codegen, results: &[Term]) -> Flow<()> {
    let forms = host::pass(cg, results)?;
    host::call(cg, Site::Return(forms), &[])?;
    flow::exit(cg, Status::Done)
}
