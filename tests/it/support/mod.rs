//! What the tests of several features share.

mod binary;
mod examples;
mod snapshot;
#[cfg(target_os = "linux")]
mod terminal;

pub use binary::{Folder, Ran, gridspec};
pub use examples::{entries, example_spec, examples, repository};
pub(crate) use snapshot::{checked, codes, spec_snapshots};
#[cfg(target_os = "linux")]
pub use terminal::pseudo_terminal;

/// One way for the generic engine to run. An eager one treats a small input as it would a large one.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub is_eager: bool,
    pub backend: gridspec::tooling::Backend,
}

/// The first is what users get. The others put every kernel on the checked interpreter and on machine code.
pub const SETTINGS: [Setting; 4] = {
    use gridspec::tooling::Backend::{Checked, Loops, MachineCode, Tiered};
    [
        Setting { is_eager: false, backend: Tiered },
        Setting { is_eager: true, backend: Checked },
        Setting { is_eager: true, backend: MachineCode },
        Setting { is_eager: false, backend: Loops },
    ]
};

impl Setting {
    pub fn apply(self, options: gridspec::Options) -> gridspec::Options {
        let options = gridspec::tooling::with_backend(options, self.backend);
        if self.is_eager { gridspec::tooling::eager(options) } else { options }
    }
}
