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

macro_rules! examples {
    ($($name:literal)*) => {
        &[$(Shipped { name: $name, text: include_str!(concat!("../../examples/", $name, "/", $name, ".puzzle")) }),*]
    };
}

/// The specs of `examples/`, which `new --from` copies. A test checks that none is missing.
pub(crate) const EXAMPLES: &[Shipped] = examples! {
    "ball-fall" "blizzard-basin" "block-groups" "candy-walk" "cleaning-robot" "coin-game" "crucible"
    "diagonal-shark" "downhill-paths" "dungeon-3d" "eight-puzzle" "ferry-seats" "fifteen-puzzle" "fire-escape"
    "flower-garden" "grid-paths" "guard-patrol" "hill-climbing" "horse-monkey" "housing-blocks" "ice-floor"
    "keys-and-doors" "klotski" "laptop-stickers" "longest-hike" "longest-line" "marble-tilt" "maze-coordinates"
    "melting-cheese" "octopus-flashes" "pipe-moving" "reindeer-maze" "robot-commands" "robot-vacuum" "rope-knots"
    "rush-hour" "sand-castle" "snaky-break" "sokoban" "synchronized-players" "teleporters" "tomatoes" "vault-keys"
    "wall-breaker" "warehouse-robot" "wizard-warp" "zmija-walls"
};

impl Shipped {
    /// The comment that the spec opens with.
    pub(crate) fn summary(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix("// ")).unwrap_or_default()
    }
}
