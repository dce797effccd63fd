//! A grid of tiles.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{self, AtomicU64};

use super::{Code, Point, Set, Shape, Store, Tile, TileKind, TileSet, with_store};

/// A spec with no grid has the board of no cells.
#[derive(Debug)]
pub(crate) struct Board {
    shape: Shape,
    kind: TileKind,
    store: Store,
    /// How many cells hold each code: counted when first asked for, then kept up to date.
    census: OnceLock<BTreeMap<i64, usize>>,
    stamp: (u64, u64),
}

impl Board {
    /// `store` holds a code at each cell's index, and the margin's mark elsewhere.
    pub(crate) fn new(shape: Shape, kind: TileKind, store: Store) -> Board {
        static BOARDS: AtomicU64 = AtomicU64::new(0);
        let stamp = (BOARDS.fetch_add(1, atomic::Ordering::Relaxed), 0);
        Board { shape, kind, store, census: OnceLock::new(), stamp }
    }

    pub(crate) fn filled(shape: Shape, tile: Tile) -> Board {
        let mut store = Store::blank(shape.slots());
        shape.indices().for_each(|index| store.set(index, tile.code()));
        Board::new(shape, tile.kind(), store)
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub(crate) fn kind(&self) -> TileKind {
        self.kind
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Equal stamps mean equal contents, so what is derived from a board can be cached without holding it. The first
    /// half names the board, and the second counts its writes.
    pub(crate) fn stamp(&self) -> (u64, u64) {
        self.stamp
    }

    /// `None` off the grid.
    #[inline]
    pub(crate) fn get(&self, cell: Point) -> Option<Tile> {
        self.at(self.shape.index(cell)?)
    }

    /// `None` in the margin.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> Option<Tile> {
        Some(Tile::new(self.kind, self.store.get(index)?))
    }

    /// Writes a tile of the board's kind at the index of a cell.
    pub(crate) fn set(&mut self, index: usize, tile: Tile) {
        if let (Some(census), Some(old)) = (self.census.get_mut(), self.store.get(index)) {
            *census.entry(old).or_default() -= 1;
            *census.entry(tile.code()).or_default() += 1;
        }
        self.store.set(index, tile.code());
        self.stamp.1 += 1;
    }

    /// The codes, for a kernel to write. It must tell `note_writes` before anything else looks at the board.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        with_store!(&mut self.store, codes => bytemuck::cast_slice_mut(codes))
    }

    /// Catches up with writes made through `bytes_mut`, each an old code and a new one. Unless the census is kept, it
    /// is counted anew when it is next asked for.
    pub(crate) fn note_writes(&mut self, writes: impl Iterator<Item = (i64, i64)>, keeps_census: bool) {
        self.stamp.1 += 1;
        match self.census.get_mut().filter(|_| keeps_census) {
            Some(census) => writes.for_each(|(old, new)| {
                *census.entry(old).or_default() -= 1;
                *census.entry(new).or_default() += 1;
            }),
            None => _ = self.census.take(),
        }
    }

    /// Takes back writes, each by its index and its old code. If `note_writes` has been told of them, it must be told
    /// of this too.
    pub(crate) fn restore(&mut self, writes: impl Iterator<Item = (usize, i64)>) {
        with_store!(&mut self.store, codes => {
            writes.for_each(|(index, code)| codes[index] = Code::narrow(code).expect("the store has held this code"))
        })
    }

    /// Stores each code in at least so many bytes.
    pub(crate) fn widen(&mut self, width: usize) {
        self.store.widen_to(width);
    }

    /// The distinct tiles on the board, ascending, with the number of cells that hold each.
    pub(crate) fn census(&self) -> impl Iterator<Item = (Tile, usize)> + '_ {
        let census = self.census.get_or_init(|| match &self.store {
            Store::I8(codes) => count_narrow(codes),
            Store::I16(codes) => count_narrow(codes),
            Store::I32(codes) => count_wide(codes),
            Store::I64(codes) => count_wide(codes),
        });
        census.iter().filter(|(_, count)| **count > 0).map(|(code, count)| (Tile::new(self.kind, *code), *count))
    }

    pub(crate) fn count(&self, tiles: &TileSet) -> usize {
        self.census().filter(|(tile, _)| tiles.contains(*tile)).map(|(_, count)| count).sum()
    }

    /// The cells that hold one of `tiles`.
    pub(crate) fn cells(&self, tiles: &TileSet) -> Set {
        Set::from_cell_bits(self.shape, self.cell_bits(tiles))
    }

    /// One bit for each index, set where the cell holds one of `tiles`.
    pub(crate) fn cell_bits(&self, tiles: &TileSet) -> Vec<u64> {
        let mut bits = vec![0; self.shape.slots().div_ceil(64)];
        for (first, last) in tiles.ranges(self.kind) {
            with_store!(&self.store, codes => mark_range(codes, first, last, &mut bits));
        }
        bits
    }

    fn codes(&self) -> impl Iterator<Item = Option<i64>> + '_ {
        self.shape.indices().map(|index| self.store.get(index))
    }
}

fn count_narrow<C: Code>(codes: &[C]) -> BTreeMap<i64, usize> {
    // Separate tallies, because one counter bumped cell after cell would wait on itself.
    const LANES: usize = 4;
    let least: i64 = C::OFF.into();
    let span = (-2 * least) as usize;
    if codes.len() < span / 4 {
        return count_wide(codes);
    }
    let mut tallies = vec![[0u32; LANES]; span];
    let (chunks, rest) = codes.as_chunks::<LANES>();
    let mut tally = |chunk: &[C]| {
        for (lane, &code) in chunk.iter().enumerate() {
            tallies[(code.into() - least) as usize][lane] += 1;
        }
    };
    chunks.iter().for_each(|chunk| tally(chunk));
    tally(rest);
    let counts = tallies.iter().map(|lanes| lanes.iter().map(|&count| count as usize).sum());
    (least..).zip(counts).skip(1).filter(|(_, count)| *count > 0).collect()
}

fn count_wide<C: Code>(codes: &[C]) -> BTreeMap<i64, usize> {
    let mut sorted: Vec<i64> = codes.iter().filter_map(|code| code.code()).collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
}

/// Sets the bit of each index whose code lies in `first..=last`.
fn mark_range<C: Code>(codes: &[C], first: i64, last: i64, bits: &mut [u64]) {
    let greatest = -(C::OFF.into() + 1);
    let (Some(first), Some(last)) = (C::narrow(first.max(-greatest)), C::narrow(last.min(greatest))) else {
        return;
    };
    for (chunk, word) in codes.chunks(64).zip(bits) {
        // Two passes, so that the compiler vectorises the comparisons.
        let mut flags = [0u8; 64];
        flags.iter_mut().zip(chunk).for_each(|(flag, &code)| *flag = u8::from((first <= code) & (code <= last)));
        *word |= pack_flags(&flags);
    }
}

/// A bit for each flag, the first lowest. Each flag is 0 or 1, so one multiplication gathers eight into a byte.
#[inline]
pub(crate) fn pack_flags(flags: &[u8; 64]) -> u64 {
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

impl Default for Board {
    fn default() -> Board {
        Board::filled(Shape::default(), Tile::Char(' '))
    }
}

/// A copy has a stamp of its own, since it is made to be written. Its census is not copied: a search holds many boards.
impl Clone for Board {
    fn clone(&self) -> Board {
        Board::new(self.shape, self.kind, self.store.clone())
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        if self.store.width() == other.store.width() && (self.shape, self.kind) == (other.shape, other.kind) {
            return self.stamp == other.stamp || self.store.bytes() == other.store.bytes();
        }
        self.cmp(other).is_eq()
    }
}

impl Eq for Board {}

impl Ord for Board {
    fn cmp(&self, other: &Board) -> Ordering {
        (self.shape, self.kind).cmp(&(other.shape, other.kind)).then_with(|| self.codes().cmp(other.codes()))
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Board) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Board {
    // By code, not by byte: equal boards may be stored at different widths.
    fn hash<H: Hasher>(&self, state: &mut H) {
        with_store!(&self.store, codes => self.shape.row_ranges().for_each(|row| {
            codes[row].iter().for_each(|code| code.code().unwrap_or_default().hash(state));
        }));
    }
}
