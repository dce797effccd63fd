//! What a kernel and the code that runs it agree on.

use super::Slot;
use crate::engine::generic::layout::Form;
use crate::model::Expr;
use crate::value::Shape;

/// Why a kernel exited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Done,
    /// Out of fuel between two states; it can go on.
    Paused,
    /// The evaluator must look at the current state: there is an error, or a value too large for the kernel.
    Fault,
    /// A cell was written, or put in a set, that was guessed never to be.
    Surprise,
    /// In a sweep or a row, a move led to an earlier state, or a sum did not fit.
    Backward,
    /// In a sweep or a row, a move led beyond the window.
    Far,
}

impl Status {
    pub(crate) const ALL: [Status; 6] =
        [Status::Done, Status::Paused, Status::Fault, Status::Surprise, Status::Backward, Status::Far];
}

/// The places in `Buffer::Cursors`. Those before `Ends` are in registers during a run; the first three are stored
/// for `Site::Refuel`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cursor {
    Fuel,
    /// The used length of the queue.
    Tail,
    /// The used length of the log.
    Log,
    /// The states from `Head` up to `Limit` in the queue are to be expanded, all at cost `Now`. A method with no queue goes
    /// through those numbers, and counts in `Now` the states that it meets.
    Head,
    Limit,
    Now,
    /// The used length of the ends.
    Ends,
    /// Whether an end has been found.
    Found,
    /// The state being expanded.
    Current,
    /// The greatest cost worth reaching; for `Method::Rows`, the least label of an end.
    Last,
    /// What the script had spent before this search.
    Spent,
    /// For `Method::Rows`: the step of `Head`, 1 or -1.
    Sense,
    /// The first of the numbers of that row and their count; and the same for the rows that moves may lead on to.
    Row,
    RowSize,
    Ahead,
    AheadSize,
    /// The first and the last row of a flood's level.
    TopRow,
    BottomRow,
    /// Unless this is 0, the run is the sequel of a `seek` that found so many ends.
    Choices,
}

pub(crate) const CURSORS: usize = Cursor::Choices as usize + 1;
pub(crate) const SCRATCH: usize = 512;
/// An end is a state, then its cost or its tally.
pub(crate) const END_WORDS: usize = 2;
/// A deferred successor is its dense number and its cost, then the words of its mode.
pub(crate) const DEFERRED_WORDS: usize = 2;
/// What one food adds to a label, which is more than any path may cost.
pub(crate) const MEAL: i64 = 1 << 36;

/// How many rows on a move of `Method::Rows` may lead.
pub(crate) const ROWS_AHEAD: usize = 2;

/// The longest step, along a row or a column, that a flood takes.
pub(crate) const MAX_FLOOD_STEP: u64 = 8;

/// The words for each row of a flood's level.
pub(crate) fn row_words(shape: Shape) -> usize {
    (shape.cols + MAX_FLOOD_STEP as usize).div_ceil(64)
}

/// An edge as the log holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Logged {
    pub(crate) source: i64,
    pub(crate) target: i64,
    /// The cost at which the source was expanded.
    pub(crate) reached: i64,
    pub(crate) cost: i64,
    /// The boxed list of the move's number and its arguments, if steps were asked for.
    pub(crate) step: i64,
}

impl Logged {
    pub(crate) const WORDS: usize = 5;

    #[inline]
    pub(crate) fn all(log: &[i64]) -> impl DoubleEndedIterator<Item = Logged> + '_ {
        let records = log.as_chunks::<{ Logged::WORDS }>().0.iter();
        records.map(|&[source, target, reached, cost, step]| Logged { source, target, reached, cost, step })
    }
}

/// A request to the host. Arguments and results pass through `Buffer::Scratch`; a negative return is a failure.
#[derive(Debug)]
pub(crate) enum Site {
    /// Checks the limits, makes room in the buffers, and returns new fuel.
    Refuel,
    /// Returns the number of the mode whose words are given.
    Intern,
    /// Returns whether these arguments have been claimed fewer than `times` times in this search.
    Claim { arguments: usize, times: u8 },
    /// A function of its arguments, whose results are remembered.
    Pure { operation: Operation, inputs: Vec<Form>, output: Form },
    /// For an opaque state: returns whether the condition holds.
    Holds(Expr),
    /// For an opaque state and what it has spent: returns the number of its successors.
    Expand,
    /// Gives the state, cost and step of one of those successors.
    Successor,
}

#[derive(Debug)]
pub(crate) enum Operation {
    /// The expression, with each input in its slot.
    Evaluate(Expr, Vec<Slot>),
    /// The input itself, in another form.
    Convert,
    /// Whether every cell in the input is on the grid.
    IsOnGrid,
    /// A list without its repeats.
    Distinct,
    Count,
    /// The item of a list or a set at a place.
    Item,
}

/// How a search orders its states, which decides what a kernel does with each successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Level by level, each costing `step` more. New states are appended to the queue, and the kernel goes on to them.
    Breadth { step: i64 },
    /// One cost at a time. A state whose cost improves is appended to the queue with that cost.
    Buckets,
    /// The states given, and no marks.
    Given,
    /// The state given is a clock, and the marks are a set of cells. The next clock is appended to the queue, and the
    /// cells that fail its tick are dropped.
    Flood,
    /// Every number in turn, passing a tally forward through a ring of `window` marks.
    Sweep { tally: Tally, window: u64 },
    /// The numbers of one row, up or down, passing labels on through a ring of `window` marks. A label rises by `MEAL`
    /// for each food come to, and falls by each cost.
    Rows { window: u64 },
    /// A state's mark is its tally, and two bytes of the claims count the moves that enter it. While `Cursor::Now` is 0
    /// they count up, and a state is queued when first entered; then they count down, and it is queued at 0.
    Topological { tally: Tally },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// A count of paths, held in `1..=modulus`.
    Modulo(i64),
    /// A count of paths, which sticks at `Tally::TOO_MANY`.
    Count,
    /// The greatest cost, plus `Tally::BIAS`.
    Longest,
}

impl Tally {
    /// As an unsigned number, the least count that is no int.
    pub(crate) const TOO_MANY: i64 = i64::MIN;
    pub(crate) const BIAS: i64 = 1 << 62;

    /// A state's mark, once the path of no moves is added.
    pub(crate) fn with_start(self, mark: i64) -> i64 {
        match self {
            Tally::Modulo(modulus) => mark % modulus + 1,
            Tally::Count if mark == Tally::TOO_MANY => mark,
            Tally::Count => mark.wrapping_add(1),
            Tally::Longest => Tally::BIAS.max(mark),
        }
    }
}

/// What the marks hold. Zero always means a state not yet met, so fresh memory needs no filling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sieve {
    None,
    /// A bit for each state.
    Bits,
    /// For all the states that differ only in their lowest `bits`, one more than the best of those bits XOR `flip`.
    Scores {
        bits: u32,
        flip: i64,
    },
    /// For each state, `top` less its best cost so far.
    Labels {
        is_wide: bool,
    },
}

impl Sieve {
    /// The bytes in one mark.
    pub(crate) fn width(self) -> usize {
        match self {
            Sieve::Scores { bits: ..=6, .. } => 1,
            Sieve::Scores { .. } | Sieve::Labels { is_wide: false } => 4,
            _ => 8,
        }
    }

    /// The place of a state's mark is its number shifted down by this.
    pub(crate) fn shift(self) -> u32 {
        match self {
            Sieve::Bits => 6,
            Sieve::Scores { bits, .. } => bits,
            _ => 0,
        }
    }

    /// A mark of bits or of scores, once it covers this state too.
    #[inline]
    pub(crate) fn with(self, mark: i64, state: i64) -> i64 {
        match self {
            Sieve::Scores { bits, flip } => mark.max((state & ((1 << bits) - 1) ^ flip) + 1),
            _ => mark | 1 << (state & 63),
        }
    }

    /// Unsigned.
    pub(crate) fn top(self) -> i64 {
        if self.width() == 8 { -1 } else { i32::MAX.into() }
    }
}

/// Which edges go into the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    Nothing,
    /// Those that reach a state first, or more cheaply than before.
    Improving,
    /// Those that reach a state at least as cheaply as before.
    Tight,
    All,
}

/// When a search has found enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    AtFirstEnd,
    /// When every end at the cost of the first is found.
    AfterBestEnds,
    Never,
}

/// All that a kernel is told about the search that it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tactic {
    pub(crate) method: Method,
    pub(crate) sieve: Sieve,
    pub(crate) record: Record,
    pub(crate) halt: Halt,
    /// Whether logged edges name their steps.
    pub(crate) names_steps: bool,
    pub(crate) allows_negative_costs: bool,
    /// Every move ends where a `go` took it, on a board that never changes. A state on a closed cell can then be marked
    /// like one that has been met, and most moves are settled by the mark alone.
    pub(crate) marks_closed_cells: bool,
    /// A successor in another mode is left in the log, which nothing else uses, for the host to offer.
    pub(crate) defers_modes: bool,
}
