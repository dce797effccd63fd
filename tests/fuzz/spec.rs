//! Any text as a spec gives a checked spec or errors that point into the text.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let diagnostics = gridspec::Spec::compile(text).map_or_else(|errors| errors, |spec| spec.warnings().to_vec());
    for label in diagnostics.iter().flat_map(gridspec::Diagnostic::labels) {
        assert!(text.get(label.range()).is_some(), "{label:?} is not a part of the text");
    }
});
