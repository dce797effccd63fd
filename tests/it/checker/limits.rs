//! Specs that grow when they are checked are refused, and those just inside the limits run.

use gridspec::{Options, Spec};

use super::puzzle;
use crate::support::codes;

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|n| line(n, n - 1) + "\n").collect()
}

fn answer(items: &str) -> String {
    Spec::compile(&puzzle(items)).unwrap().solve("", &Options::new()).unwrap().output().to_owned()
}

#[test]
fn functions_that_double_in_size() {
    let chain = lines(60, |n, before| format!("fn f{n}(x) = f{before}(x) + f{before}(x)"));
    assert_eq!(codes(&puzzle(&format!("fn f0(x) = x\n{chain}answer f60(1)"))), "too-complex");
    assert_eq!(codes(&puzzle(&format!("fn f0(x) = x\n{chain}answer 1"))), "too-complex");
}

#[test]
fn a_long_chain_of_calls() {
    let spec = |count| {
        let chain = lines(count, |n, before| format!("fn f{n}(x) = f{before}(x)"));
        format!("fn f0(x) = x\n{chain}answer f{count}(1)")
    };
    assert_eq!(answer(&spec(390)), "1\n");
    assert_eq!(codes(&puzzle(&spec(5000))), "too-complex");
}

#[test]
fn a_long_chain_of_lets() {
    let forwards = lines(5000, |n, before| format!("let a{n} = a{before} + 1"));
    assert_eq!(answer(&format!("let a0 = 0\n{forwards}answer a5000")), "5000\n");
    let backwards =
        |count| lines(count, |n, before| format!("let a{before} = a{n}")) + &format!("let a{count} = 0\nanswer a0");
    assert_eq!(answer(&backwards(390)), "0\n");
    assert_eq!(codes(&puzzle(&backwards(5000))), "too-complex");
}

#[test]
fn types_that_nest_without_end() {
    let chain = lines(100, |n, before| format!("let a{n} = [a{before}]"));
    assert_eq!(codes(&puzzle(&format!("let a0 = 0\n{chain}answer a100"))), "too-complex");
    assert_eq!(codes(&puzzle("answer { let xs = []; xs = [xs] }")), "type-mismatch");
    let declared = lines(100, |n, _| format!("let a{n} = []"));
    let linked = lines(100, |n, before| format!("a{before} = [a{n}]"));
    assert_eq!(codes(&puzzle(&format!("answer {{\nlet a0 = []\n{declared}{linked}}}"))), "too-complex");
}

#[test]
fn small_uses_of_large_things() {
    let uses = |name: &str| lines(3000, |n, _| format!("let a{n} = {name}")) + "answer 1";
    let text = format!("fn long() = \"{}\"\n", "x".repeat(1000));
    assert_eq!(codes(&puzzle(&(text + &uses("long()")))), "too-complex");
    let moves = lines(1000, |n, _| format!("move m{n} {{}}"));
    assert_eq!(codes(&puzzle(&(moves + &uses("any path")))), "too-complex");
}

#[test]
fn errors_stop_at_a_hundred() {
    let unknown = lines(3000, |n, _| format!("let a{n} = b{n}"));
    assert_eq!(Spec::compile(&puzzle(&format!("{unknown}answer 1"))).unwrap_err().len(), 100);
}

#[test]
fn a_long_chain_of_procedures() {
    let spec = |count| {
        let chain = lines(count, |n, before| format!("fn p{n}(x) {{ if x > 0 {{ p{before}(x) }} }}"));
        format!("fn p0(x) {{ print x }}\n{chain}answer {{ p{count}(1) }}")
    };
    assert_eq!(answer(&spec(190)), "1\n");
    assert_eq!(codes(&puzzle(&spec(5000))), "too-complex");
}

#[test]
fn tuples_that_double_in_size() {
    let chain = lines(30, |n, before| format!("let a{n} = (a{before}, a{before})"));
    assert_eq!(codes(&puzzle(&format!("let a0 = 0\n{chain}answer a30"))), "too-complex");
    let declared = lines(30, |n, _| format!("let a{n} = []"));
    let linked = lines(30, |n, before| format!("a{before} = [(a{n}, a{n})]"));
    assert_eq!(codes(&puzzle(&format!("answer {{\nlet a0 = []\n{declared}{linked}}}"))), "too-complex");
}

#[test]
fn a_pattern_of_many_names_in_a_generator() {
    let spec = |count| {
        let (names, values) = (lines(count, |n, _| format!("a{n},")), lines(count, |n, _| format!("{n},")));
        format!("answer [a{count} for ({names}) in [({values})]]")
    };
    assert_eq!(answer(&spec(390)), "[390]\n");
    assert_eq!(codes(&puzzle(&spec(900))), "too-complex");
}
