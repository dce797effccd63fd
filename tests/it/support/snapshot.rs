//! Snapshots that hold a spec and its diagnostics together, as the user sees them.

use super::Folder;

/// The spec, then all that `gridspec check` says of it.
pub fn checked(spec: &str) -> String {
    let ran = Folder::new().with("spec.puzzle", spec).run(&["check", "spec.puzzle"]);
    format!("{}\n\n$ gridspec check spec.puzzle\n{ran}", spec.trim_end())
}

/// The codes of a spec's errors or warnings, in order, with spaces between.
pub fn codes(spec: &str) -> String {
    let diagnostics = gridspec::Spec::compile(spec).map_or_else(|errors| errors, |spec| spec.warnings().to_vec());
    diagnostics.iter().map(|diagnostic| diagnostic.code()).collect::<Vec<_>>().join(" ")
}

/// A test for each `name: "codes" => spec;`. It checks the codes, and keeps a snapshot under `snapshots/`.
macro_rules! spec_snapshots {
    ($($name:ident: $codes:literal => $spec:expr;)*) => {$(
        #[test]
        fn $name() {
            let spec: &str = &$spec;
            let shown = $crate::support::checked(spec);
            assert_eq!($crate::support::codes(spec), $codes, "{shown}");
            insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(shown) });
        }
    )*};
}
pub(crate) use spec_snapshots;
