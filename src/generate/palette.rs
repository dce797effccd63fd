//! The tiles that an input may hold, and painting a board with them.

use super::dice::Dice;
use super::numbers::Numbers;
use super::plan::grids_of;
use crate::model::{Expr, ExprKind, InputKind, Model, Node, Notation, Scan, Unary, all_steps};
use crate::value::{Board, Tile, TileKind, TileSet, Value};

/// Control characters and surrogates, which a wide range of tiles may take in but no file can show.
const UNPRINTABLE: [(i64, i64); 3] = [(0, 0x1f), (0x7f, 0xa0), (0xd800, 0xdfff)];

/// The tiles of one kind.
pub(super) struct Palette {
    pub(super) kind: TileKind,
    /// The tiles that may stand in any number of cells, by the symbols that they have. The plainest come first, and none
    /// is empty.
    pub(super) groups: Vec<Numbers>,
    /// Each stands in exactly one cell of the board.
    pub(super) singles: Vec<Numbers>,
    pub(super) blocking: Numbers,
    /// The union of the groups.
    pub(super) common: Numbers,
    pub(super) all: Numbers,
    /// What an empty cell holds.
    pub(super) plain: i64,
}

impl Palette {
    pub(super) fn new(model: &Model, kind: TileKind) -> Palette {
        let notations = all_steps(&model.input).into_iter().flat_map(grids_of).filter_map(|grid| grid.notation());
        let notations: Vec<Notation> = notations.collect();
        let unusable = match kind {
            TileKind::Char => Numbers::of_ranges(UNPRINTABLE),
            TileKind::Number if notations.contains(&Notation::Digits) && !notations.contains(&Notation::Numbers) => {
                Numbers::range(i64::MIN, i64::MAX).without(&digits())
            }
            TileKind::Number => Numbers::default(),
        };
        let usable = |tiles: &TileSet| Numbers::of_tiles(tiles, kind).without(&unusable);
        let symbols = &model.symbols;
        let once = symbols.all.iter().filter(|symbol| symbol.once).map(|symbol| &symbol.tiles);
        let mut singles: Vec<Numbers> = Vec::new();
        for single in once.chain(found_at_the_start(model)).map(usable) {
            if !single.is_empty() && !singles.contains(&single) {
                singles.push(single);
            }
        }
        let mut groups: Vec<Numbers> = match symbols.covered {
            Some(_) => symbols.all.iter().map(|symbol| usable(&symbol.tiles)).collect(),
            None => undeclared_tiles(model, kind).iter().map(usable).collect(),
        };
        groups = apart(groups);
        let (all, single) = (union(&groups), union(&singles));
        // When every symbol is `once`, they fill the board between them.
        if !all.without(&single).is_empty() {
            groups = groups.iter().map(|group| group.without(&single)).filter(|group| !group.is_empty()).collect();
        }
        let blocking = usable(&symbols.blocking);
        let usual_floor = Numbers::of_ranges(match kind {
            TileKind::Char => vec![(' ' as i64, ' ' as i64), ('.' as i64, '.' as i64)],
            TileKind::Number => vec![(0, 0)],
        });
        groups.sort_by_key(|group| (group.without(&blocking).is_empty(), group.and(&usual_floor).is_empty()));
        if groups.is_empty() {
            groups.push(usual_floor);
        }
        let plain = groups[0].nearest(0).unwrap_or_default();
        Palette { kind, common: union(&groups), all: all.or(&single), groups, singles, blocking, plain }
    }

    pub(super) fn tile(&self, code: i64) -> Tile {
        Tile::new(self.kind, code)
    }

    /// Orders tiles from the plainest, which is 0: by group, then by distance from the group's plainest tile.
    pub(super) fn oddity(&self, code: i64) -> (usize, u64) {
        let group = self.groups.iter().position(|group| group.contains(code));
        let plainest = group.and_then(|group| self.groups[group].nearest(0));
        (group.unwrap_or(self.groups.len()), plainest.unwrap_or(0).abs_diff(code))
    }

    pub(super) fn is_single(&self, code: i64) -> bool {
        self.singles.iter().any(|single| single.contains(code))
    }

    /// A tile of some group, each group being as likely.
    pub(super) fn draw(&self, dice: &mut Dice) -> i64 {
        dice.pick(&self.groups).and_then(|group| group.draw(dice)).unwrap_or(self.plain)
    }

    /// One of `wanted`, if it can be, one that may be repeated.
    pub(super) fn draw_from(&self, wanted: &Numbers, dice: &mut Dice) -> Option<i64> {
        wanted.and(&self.common).draw(dice).or_else(|| wanted.and(&self.all).draw(dice))
    }

    /// Writes a tile. One that must be alone changes places with what was there.
    pub(super) fn paint(&self, board: &mut Board, index: usize, code: i64) {
        let covered = Some(code_at(board, index)).filter(|old| self.is_single(*old) || self.groups[0].contains(*old));
        for single in self.singles.iter().filter(|single| single.contains(code)) {
            for holder in holders(board, single) {
                board.set(holder, self.tile(covered.filter(|old| !single.contains(*old)).unwrap_or(self.plain)));
            }
        }
        board.set(index, self.tile(code));
    }

    /// Leaves exactly one cell with each single, if there is room.
    pub(super) fn settle(&self, board: &mut Board, dice: &mut Dice) {
        let mut taken = Vec::new();
        let mut missing = Vec::new();
        for single in &self.singles {
            let cells = holders(board, single);
            match cells.iter().find(|index| taken.contains(*index)).or_else(|| dice.pick(&cells)).copied() {
                Some(kept) => {
                    cells.iter().filter(|index| **index != kept).for_each(|&at| board.set(at, self.tile(self.plain)));
                    taken.push(kept);
                }
                None => missing.push(single),
            }
        }
        for single in missing {
            let met = |index: &usize| single.contains(code_at(board, *index));
            if taken.iter().any(met) || taken.len() >= board.shape().cells() {
                continue;
            }
            let others = union(self.singles.iter().filter(|other| *other != single));
            let code = single.without(&others).draw(dice).or_else(|| single.draw(dice)).unwrap_or(self.plain);
            let index = std::iter::repeat_with(|| random_index(board, dice)).find(|index| !taken.contains(index));
            taken.extend(index.inspect(|&index| board.set(index, self.tile(code))));
        }
    }
}

/// What a grid of digits can hold.
pub(super) fn digits() -> Numbers {
    Numbers::range(0, 9)
}

/// Those of `codes` that can be read as a tile outside a grid, where white space is skipped.
pub(super) fn visible(codes: &Numbers) -> Numbers {
    const SPACES: [(i64, i64); 8] = [
        (0x20, 0x20),
        (0xad, 0xad),
        (0x1680, 0x1680),
        (0x2000, 0x200f),
        (0x2028, 0x202f),
        (0x205f, 0x2060),
        (0x3000, 0x3000),
        (0xfe0e, 0xfeff),
    ];
    codes.without(&Numbers::of_ranges(UNPRINTABLE.into_iter().chain(SPACES)))
}

/// The code of the tile at a cell's index.
pub(super) fn code_at(board: &Board, index: usize) -> i64 {
    board.store().get(index).unwrap_or_default()
}

/// The indices of the cells that hold one of `codes`.
pub(super) fn holders(board: &Board, codes: &Numbers) -> Vec<usize> {
    board.shape().indices().filter(|&index| codes.contains(code_at(board, index))).collect()
}

/// The index of any cell. The board has one.
pub(super) fn random_index(board: &Board, dice: &mut Dice) -> usize {
    let shape = board.shape();
    shape.row_start(dice.below(shape.layers), dice.below(shape.rows)) + dice.below(shape.cols)
}

/// Splits sets where they overlap, so that a tile with two symbols has a density of its own.
fn apart(sets: Vec<Numbers>) -> Vec<Numbers> {
    let mut parts: Vec<Numbers> = Vec::new();
    for set in sets {
        let shared: Vec<Numbers> = parts.iter().map(|part| part.and(&set)).collect();
        let own = set.without(&union(&parts));
        let rests = parts.iter().map(|part| part.without(&set));
        parts = rests.chain([own]).chain(shared).filter(|part| !part.is_empty()).collect();
    }
    parts
}

fn union<'n>(sets: impl IntoIterator<Item = &'n Numbers>) -> Numbers {
    sets.into_iter().fold(Numbers::default(), |all, set| all.or(set))
}

/// The `let`s, and the start values of the state.
fn first_values(model: &Model) -> impl Iterator<Item = &Expr> {
    model.lets.iter().map(|binding| &binding.value).chain(model.state.iter().map(|var| var.start.expr()))
}

/// What `find` looks for in a `let` or a start state. With any other count than one, there would be no answer.
fn found_at_the_start(model: &Model) -> impl Iterator<Item = &TileSet> {
    first_values(model).filter_map(|value| match &value.kind {
        ExprKind::Scan(Scan::Find, pattern) if pattern.computed.is_empty() => Some(&pattern.fixed),
        _ => None,
    })
}

/// For a spec with no `symbols`: the tiles that it mentions, and some that it does not.
fn undeclared_tiles(model: &Model, kind: TileKind) -> Vec<TileSet> {
    let mut mentioned = Vec::new();
    let mut valued = kind == TileKind::Number;
    let mut visit = |expr: &Expr| match &expr.kind {
        ExprKind::Const(Value::Tile(tile)) => mentioned.push(TileSet::one(*tile)),
        ExprKind::Is(_, pattern) | ExprKind::Scan(_, pattern) if !pattern.fixed.is_empty() => {
            mentioned.push(pattern.fixed.clone())
        }
        ExprKind::Unary(Unary::Value, _) => valued = true,
        ExprKind::Unary(Unary::Dir, _) => mentioned.extend("^v<>".chars().map(|arrow| TileSet::one(Tile::Char(arrow)))),
        _ => {}
    };
    let conditions = all_steps(&model.input).into_iter().filter_map(|step| match &step.kind {
        InputKind::Expect(expect) => Some(&expect.condition),
        _ => None,
    });
    first_values(model).chain(conditions).for_each(|expr| expr.walk(&mut visit));
    let mut visit_node = |node: Node| {
        if let Node::Expr(expr) = node {
            visit(expr);
        }
    };
    model.moves.iter().for_each(|mv| mv.walk(&mut visit_node));
    model.after.iter().chain(&model.answer).for_each(|stmt| stmt.walk(&mut visit_node));
    let (first, last) = match kind {
        TileKind::Number => (0, 9),
        TileKind::Char if valued => ('0' as i64, '9' as i64),
        TileKind::Char if mentioned.is_empty() => ('a' as i64, 'z' as i64),
        TileKind::Char => ('.' as i64, '.' as i64),
    };
    mentioned.insert(0, TileSet::range(kind, first, last));
    mentioned
}
