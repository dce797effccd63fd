//! Tiles, and sets of them.

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Tile {
    Char(char),
    /// Never `i64::MIN`, which marks the margin of a board.
    Number(i64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum TileKind {
    #[default]
    Char,
    Number,
}

impl Tile {
    #[inline]
    pub(crate) fn new(kind: TileKind, code: i64) -> Tile {
        match kind {
            TileKind::Char => Tile::Char(char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER)),
            TileKind::Number => Tile::Number(code),
        }
    }

    #[inline]
    pub(crate) fn kind(self) -> TileKind {
        match self {
            Tile::Char(_) => TileKind::Char,
            Tile::Number(_) => TileKind::Number,
        }
    }

    /// The code point or the number.
    #[inline]
    pub(crate) fn code(self) -> i64 {
        match self {
            Tile::Char(char) => char as i64,
            Tile::Number(number) => number,
        }
    }

    /// The value that a tile has unless a symbol overrides it.
    pub(crate) fn natural_value(self) -> i64 {
        match self {
            Tile::Number(number) => number,
            Tile::Char(char @ '0'..='9') => char as i64 - '0' as i64,
            Tile::Char(char) if char.is_ascii_alphabetic() => char.to_ascii_lowercase() as i64 - 'a' as i64,
            Tile::Char(_) => 0,
        }
    }
}

/// Inclusive ranges of codes. They are sorted and never touch, so equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TileSet(Vec<(TileKind, i64, i64)>);

impl TileSet {
    pub(crate) fn one(tile: Tile) -> TileSet {
        TileSet::range(tile.kind(), tile.code(), tile.code())
    }

    /// Empty when `first` is above `last`.
    pub(crate) fn range(kind: TileKind, first: i64, last: i64) -> TileSet {
        TileSet(if first <= last { vec![(kind, first, last)] } else { Vec::new() })
    }

    pub(crate) fn union(&self, other: &TileSet) -> TileSet {
        let mut ranges = [self.0.as_slice(), &other.0].concat();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 == kept.0 && next.1 <= kept.2.saturating_add(1);
            if touches {
                kept.2 = kept.2.max(next.2);
            }
            touches
        });
        TileSet(ranges)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn contains(&self, tile: Tile) -> bool {
        self.ranges(tile.kind()).any(|(first, last)| (first..=last).contains(&tile.code()))
    }

    /// The ranges of one kind, ascending.
    #[inline]
    pub(crate) fn ranges(&self, kind: TileKind) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.0.iter().filter(move |range| range.0 == kind).map(|range| (range.1, range.2))
    }

    /// The tile of a set that has exactly one.
    pub(crate) fn single(&self) -> Option<Tile> {
        match self.0[..] {
            [(kind, first, last)] if first == last => Some(Tile::new(kind, first)),
            _ => None,
        }
    }

    pub(crate) fn overlaps(&self, other: &TileSet) -> bool {
        self.0.iter().any(|&(kind, first, last)| other.ranges(kind).any(|(low, high)| low <= last && first <= high))
    }

    pub(crate) fn is_subset(&self, other: &TileSet) -> bool {
        self.0.iter().all(|&(kind, first, last)| other.ranges(kind).any(|(low, high)| low <= first && last <= high))
    }
}
