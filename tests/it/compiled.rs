//! The specs in `tests/compiled`, each of which reaches one corner of the code generator that random specs seldom do.

use std::fs;
use std::path::Path;
use std::time::Duration;

use gridspec::{Engine, Options, Spec};

use crate::support::SETTINGS;

#[test]
fn compiled_code_prints_what_the_reference_prints() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compiled");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let specs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "puzzle")).collect();
    assert!(!specs.is_empty());
    for path in specs {
        let spec =
            Spec::compile(&fs::read_to_string(&path).unwrap()).unwrap_or_else(|errors| panic!("{path:?}: {errors:?}"));
        let input = fs::read_to_string(path.with_extension("in")).unwrap();
        let solve = |options: Options| {
            let solved = spec.solve(&input, &options.timeout(Duration::from_secs(60)));
            solved.unwrap_or_else(|error| panic!("{path:?}: {error}")).output().to_owned()
        };
        let expected = solve(Options::new().engine(Engine::Reference));
        for (setting, moves) in SETTINGS.into_iter().flat_map(|setting| [(setting, false), (setting, true)]) {
            let found = solve(setting.apply(Options::new().engine(Engine::Generic).moves(moves)));
            assert_eq!(found, expected, "{path:?} with moves {moves} and {setting:?}");
        }
    }
}
