//! Host calls: what a kernel cannot do itself. `a` and `b` are the call's two arguments, and further ones pass through
//! `SCRATCH`. A negative result is a failure, unless the comment says that the call cannot fail.

use super::memo::Hashed;
use super::{ListOp, LoopState, Matcher, Neighbourhood};
use crate::diagnostic::Span;
use crate::engine::generic::ir::{Expr, Place};
use crate::engine::generic::layout::Form;
use crate::model::MoveId;
use crate::value::Point;

/// A root of the heap: it owns a reference to the last object put in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub(crate) usize);

#[derive(Clone, Debug)]
pub(crate) enum Site {
    /// Looks at the limits after `a` turns of loops: it ends a turn of the last of these loops, which are those
    /// running, each with whether it may never end.
    Poll(Vec<(Span, bool)>),
    /// Makes array `a` at least `b` words long.
    Grow,

    /// A new empty list or set.
    New(Slot),
    /// Puts `a` into the slot. It cannot fail.
    Keep(Slot),
    /// A copy of `a`.
    Copy(Slot),
    /// Replaces item `b` of list `a` by a copy of it, and gives that.
    CopyItem,
    /// Appends the object `b` to list `a`.
    PushObject,
    /// Makes the object in `SCRATCH` item `b` of list `a`.
    StoreObject,
    /// Appends the items of list `b` to list `a`.
    Extend,
    /// Sorts list `a`, whose items have this form.
    Sort(Form),
    /// The items of list `a` without their repeats.
    Distinct(Slot, Form),
    /// The index of the least item of list `a`; or of the greatest, if `b` is 1.
    Extreme(Form),
    /// 0, 1 or 2 as `a` is less than, equal to or greater than `b`.
    Compare(Form),
    /// The one immortal object that is equal to `a`.
    Intern(Form),
    /// The same if there is one already, and else 0.
    Find(Form),
    /// These five take the set `a` and the item, or the set, `b`. All but the first change `a`.
    Contains,
    Insert,
    Remove,
    Union,
    Difference,
    /// The items of set `a` as a list.
    Items(Slot, Form),
    /// Puts item `b` of set `a`, whose items are no objects, into `SCRATCH`.
    Nth,
    /// A record of so many words in `SCRATCH`, with a bit for each that is an object.
    Record {
        len: usize,
        children: u64,
        slot: Slot,
    },
    List(ListOp, Slot),
    /// Steps the list `a` on to the places of the next subset or ordering of `b` items. 0 if there is none, and else 1.
    NextPlaces {
        are_subsets: bool,
    },
    /// The regions of the set `a`.
    Regions {
        links: Vec<Point>,
        slot: Slot,
    },
    /// The region of the cell `a`: among those with these tiles, or else in the set `b`.
    Region {
        tiles: Option<Matcher>,
        links: Vec<Point>,
        slot: Slot,
    },
    /// The index of the hashed entry for the key in `SCRATCH`, in the table `a` of a recursion; or of a free one.
    Probe(Hashed),
    /// Doubles the hashed part of that table.
    Rehash(Hashed),
    /// The value in `SCRATCH` in another form.
    Convert {
        from: Form,
        to: Form,
        slot: Slot,
    },
    /// An operation that has no lowering for these operands. The expression has no `args`. A scan of a board that
    /// cannot change `is_remembered`.
    Apply {
        expr: Expr,
        operands: Vec<Form>,
        result: Form,
        slot: Slot,
        may_forget_writes: bool,
        is_remembered: bool,
    },

    /// Makes room in `WRITES`, by forgetting what is there if no undo can need it.
    FlushWrites {
        may_forget: bool,
    },
    /// Takes back the writes beyond the used length `a`.
    Undo,
    /// 1 if those writes have left the board other than it was, and else 0.
    HasChanged,
    /// The list of the items that an `each` must visit.
    Revisit(Box<Neighbourhood>, Slot),
    /// The set of the cells that hold these tiles. If `as_bits`, it has a bit for each index of the board.
    Cells {
        tiles: Matcher,
        as_bits: bool,
        slot: Slot,
    },
    /// Makes the board differ from the start's in the cells of the interned list `a`.
    EnterBoard,
    /// The interned list of the cells in which the board now differs from the start's.
    InternBoard,
    /// Fails if the state is as at an earlier call since the one with `a` 0. A `play` has made so many `moves` since
    /// the last call.
    CheckRepeat {
        state: LoopState,
        moves: u64,
    },
    /// Fails if the board and the words in `SCRATCH` have the hash that they had at an earlier call since the one with
    /// `a` 0.
    CheckHash {
        words: usize,
    },
    /// The cost of the whole cycles that a `play` can skip, after `a` moves and with `b` spent. What it may still spend
    /// follows the state in `SCRATCH`. The state is compared with that at the last power of two of moves, if the
    /// `first` such call has been made.
    SkipCycles {
        state: LoopState,
        first: i64,
    },

    /// The number of the key in `SCRATCH`.
    InternKey,
    /// Whether the words in `SCRATCH` have been claimed fewer than `times` times in this search.
    Claim {
        words: usize,
        times: u8,
    },
    /// The number of the step with the arguments in `SCRATCH`.
    Step(MoveId, Vec<Form>),

    /// Prints the value in `SCRATCH`.
    Print(Form),
    /// A query, `trail` or `seek`, with `a` spent. The results are its value, and for a `seek` then `spent` and the
    /// variables.
    Search {
        id: usize,
        inputs: Vec<(Place, Form)>,
        results: Vec<(Form, Slot)>,
        is_seek: bool,
        may_forget: bool,
    },
    /// A `play` sets out from the variables in `SCRATCH`, with `a` spent.
    BeginPlay {
        forms: Vec<Form>,
        may_forget: bool,
    },
    /// The `play` took step number `a`.
    Played,
    /// The `play` has ended, `a` moves after its last `CheckRepeat`.
    EndPlay {
        span: Span,
        may_forget: bool,
    },
    /// The kernel's results are in `SCRATCH`.
    Return(Vec<Form>),
}

impl Site {
    /// The name of the variant, for listings.
    pub(crate) fn name(&self) -> String {
        format!("{self:?}").chars().take_while(char::is_ascii_alphabetic).collect()
    }
}
