//! The specs that are built into the binary.

pub(crate) struct Shipped {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
}

pub(crate) const SHIPPED: [Shipped; 3] = [
    Shipped { name: "baby-shark", text: include_str!("../../specs/baby-shark.puzzle") },
    Shipped { name: "snaky-walk", text: include_str!("../../specs/snaky-walk.puzzle") },
    Shipped { name: "zmija", text: include_str!("../../specs/zmija.puzzle") },
];

impl Shipped {
    /// The comment that the spec opens with.
    pub(crate) fn summary(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix("// ")).unwrap_or_default()
    }
}
