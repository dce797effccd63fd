//! Tests the board's codes against a constant pattern, without a branch where a code is one byte.

use crate::value::{Code, TileKind, TileSet};

#[derive(Clone, Debug)]
pub(crate) struct Matcher {
    pub(super) tiles: TileSet,
    kind: TileKind,
    /// By a code's one byte.
    bytes: Box<[bool; 256]>,
}

impl Matcher {
    pub(crate) fn new(tiles: TileSet, kind: TileKind) -> Matcher {
        let mut bytes = Box::new([false; 256]);
        for (first, last) in tiles.ranges(kind) {
            (first.max(-127)..=last.min(127)).for_each(|code| bytes[usize::from(code as u8)] = true);
        }
        Matcher { tiles, kind, bytes }
    }

    /// False in the margin.
    #[inline]
    pub(super) fn matches<C: Code>(&self, code: C) -> bool {
        match size_of::<C>() {
            1 => self.bytes[usize::from(code.into() as u8)],
            _ => code.code().is_some_and(|code| self.tiles.contains(crate::value::Tile::new(self.kind, code))),
        }
    }
}
