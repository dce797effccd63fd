//! Every example gives its saved answers, on every engine.

use gridspec::{Engine, Options, Spec};

use crate::support::{examples, repository};

fn answers_match(engine: Engine) {
    for example in examples() {
        let spec = Spec::compile(&example.text).unwrap();
        let own = spec.examples().iter().map(|own| (own.input(), own.output()));
        for (input, output) in example.cases.iter().map(|(input, output)| (&**input, &**output)).chain(own) {
            let solution = spec.solve(input, &Options::new().engine(engine));
            let solution = solution.unwrap_or_else(|error| panic!("{}: {error}\n{input}", example.name));
            assert_eq!(solution.output().trim_end(), output.trim_end(), "{}\n{input}", example.name);
        }
    }
}

#[test]
fn answers_on_the_chosen_engine() {
    answers_match(Engine::Auto);
}

#[test]
fn answers_on_the_generic_engine() {
    answers_match(Engine::Generic);
}

#[test]
fn answers_on_the_reference_engine() {
    answers_match(Engine::Reference);
}

#[test]
fn specs_have_no_warnings_and_inputs_are_valid() {
    for example in examples() {
        let spec = Spec::compile(&example.text).unwrap();
        assert_eq!(spec.warnings(), [], "{}", example.name);
        assert!(example.cases.len() >= 3, "{}", example.name);
        for (input, _) in &example.cases {
            assert_eq!(spec.validate(input, &Options::new()), Ok(()), "{}\n{input}", example.name);
        }
    }
}

#[test]
fn the_index_links_every_example() {
    let index = std::fs::read_to_string(repository("examples/README.md")).unwrap();
    for example in examples() {
        assert!(index.contains(&format!("/{}.puzzle)", example.name)), "{} is not in the index", example.name);
    }
}
