//! What only the crate can see: fixes, the index and the model's shape.

mod soundness;

use super::builtins::BUILTINS;
use super::compile;
use super::index::{Kind, Target};
use crate::model::{Clause, ExprKind, InputKind, Model, Node, Place, Stmt, StmtKind, Type};
use crate::value::{Tile, Value};

const HEAD: &str = "puzzle \"T\"\ninput { grid }\nsymbols { floor '.' | '1'; wall '#' blocks; key 'a'..='f' }\n\
                    state { here = top_left }\nmove step(d in orthogonal) { go d }\n";

fn model(items: &str) -> Model {
    let checked = compile(&format!("puzzle \"T\"\n{items}"));
    checked.model.unwrap_or_else(|| panic!("{:?}", checked.diagnostics))
}

#[test]
fn each_fix_mends_its_error() {
    for (wrong, right) in [
        ("here is wlal", "here is wall"),
        ("here.rwo", "here.row"),
        ("cuont(wall)", "count(wall)"),
        ("min cost using stpe", "min cost using step"),
        ("here==wall", "here is wall"),
        ("grid[here] != key", "grid[here] is not key"),
        ("here not in key", "here is not key"),
        ("up is not down", "up != down"),
        ("here is \"#\"", "here is '#'"),
        ("grid[here] == \"#\"", "grid[here] == '#'"),
        ("here is 1", "here is '1'"),
        ("grid[here+up] + 1", "(here+up).value + 1"),
        ("orthogonal + still", "orthogonal + [still]"),
        ("up == orthogonal", "up in orthogonal"),
        ("up == vertical", "up.axis == vertical"),
        ("border.size", "count(border)"),
        ("open(wall)", "open(find(wall))"),
    ] {
        let mut text = format!("{HEAD}answer {wrong}");
        let diagnostics = compile(&text).diagnostics;
        let [diagnostic] = &diagnostics[..] else { panic!("{wrong}: {diagnostics:?}") };
        let fix = diagnostic.0.fix.as_ref().unwrap_or_else(|| panic!("{wrong}: no fix"));
        text.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(text, format!("{HEAD}answer {right}"));
        assert!(compile(&text).model.is_some(), "{right}");
    }
}

#[test]
fn the_index_survives_errors_and_merges_inlined_copies() {
    let text = format!("{HEAD}fn twice(n) = n + n\nanswer {{ let x = twice(up); print twice(1), x, nothing }}");
    let checked = compile(&text);
    assert!(checked.model.is_none());
    let definitions = &checked.index.definitions;
    let named = |name: &str| definitions.iter().filter(|it| it.name == name).collect::<Vec<_>>();
    assert_eq!(named("n").len(), 1);
    assert_eq!((named("x")[0].kind, named("x")[0].ty.as_deref()), (Kind::Local, Some("direction")));
    assert_eq!(&text[named("x")[0].scope.unwrap().range()], "; print twice(1), x, nothing }");
    assert_eq!(checked.index.uses.len(), 9);
    for used in &checked.index.uses {
        let name = match used.target {
            Target::Definition(place) => &definitions[place].name,
            Target::Builtin(builtin) => builtin.name,
        };
        assert_eq!(name, &text[used.span.range()]);
    }
}

#[test]
fn every_listed_builtin_value_has_the_listed_type() {
    for builtin in BUILTINS.iter().filter(|builtin| !builtin.is_function() && builtin.name != "grid") {
        let index = compile(&format!("{HEAD}answer {{ let x = {} }}", builtin.name)).index;
        assert_eq!(index.definitions.last().unwrap().ty.as_deref(), Some(builtin.signature), "{}", builtin.name);
    }
}

#[test]
fn empty_literals_get_their_final_types() {
    let model = model("state { seen = {}; route = []; none = {} }\nmove m { route += [seen]; seen += up }\nanswer 1");
    let directions = Type::Set(Box::new(Type::Dir));
    let types: Vec<_> = model.state.iter().map(|variable| variable.start.expr().ty.clone()).collect();
    assert_eq!(types, [directions.clone(), Type::List(Box::new(directions)), Type::Set(Box::new(Type::Int))]);
}

#[test]
fn each_call_has_locals_of_its_own() {
    let model = model("fn same(x) = x\nfn unused(y) = y\nanswer { print same(1), same(up) }");
    assert_eq!(model.locals.iter().map(|local| local.ty.clone()).collect::<Vec<_>>(), [Type::Int, Type::Dir]);
}

#[test]
fn a_literal_number_becomes_its_tile() {
    let model = model("input { grid 1 by 1 of numbers }\nanswer { grid[top_left] = -1 }");
    let StmtKind::Write(_, tile) = &model.answer[0].kind else { panic!("not a write") };
    assert_eq!(tile.kind, ExprKind::Const(Value::Tile(Tile::Number(-1))));
}

#[test]
fn an_assigned_parameter_is_a_copy() {
    let model = model("state { n = 0 }\nmove add(k in 1..=2) { k += 1; n += k }\nanswer min cost until n > 4");
    let Clause::For(parameter, _) = model.moves[0].parameters[0] else { panic!("not a parameter") };
    let mut assigned = Vec::new();
    model.moves[0].walk(&mut |node| {
        if let Node::Stmt(Stmt { kind: StmtKind::Assign(place, _), .. }) = node {
            assigned.push(*place);
        }
    });
    assert_eq!(assigned.len(), 3);
    assert!(!assigned.contains(&Place::Local(parameter)));
}

#[test]
fn an_expect_lists_the_lets_that_it_needs() {
    let model = model(
        "input { read n; expect b > 0, \"\"; expect c, \"\" }\nlet b = a + 1\nlet c = any path\nlet a = n\nanswer 1",
    );
    let name = |place: &usize| &*model.globals[model.lets[*place].global].name;
    let expects = model.input.iter().filter_map(|step| match &step.kind {
        InputKind::Expect(expect) => Some((expect.lets.iter().map(name).collect(), expect.searches)),
        _ => None,
    });
    assert_eq!(expects.collect::<Vec<_>>(), [(vec!["a", "b"], false), (vec!["c"], true)]);
}
