//! How the spec wants things drawn.

use std::fmt;

use super::{GlobalId, VarId};
use crate::value::TileSet;

/// What a look is for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    Tiles(TileSet),
    /// A state variable that holds cells.
    Variable(VarId),
    /// A value of the input that holds cells.
    Read(GlobalId),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub(crate) colour: Option<Colour>,
    /// It is safe to print, and takes one or two columns of a terminal.
    pub(crate) sign: Option<String>,
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub(crate) [u8; 3]);

impl Look {
    pub(crate) fn is_empty(&self) -> bool {
        self.colour.is_none() && self.sign.is_none()
    }

    /// This look, with what it lacks taken from `other`.
    pub(crate) fn or(self, other: &Look) -> Look {
        Look { colour: self.colour.or(other.colour), sign: self.sign.or_else(|| other.sign.clone()) }
    }
}

impl Colour {
    /// Black or white, whichever is easier to read on this colour.
    pub(crate) fn contrast(self) -> Colour {
        let [red, green, blue] = self.0.map(u32::from);
        // The luma of Rec. 601, in thousandths.
        Colour([if 299 * red + 587 * green + 114 * blue > 128_000 { 0 } else { 255 }; 3])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
