//! The syntax tree: a spec as written, before names and types mean anything.
//!
//! The tree is looser than the language. Any statement may stand in any block, items and clauses may repeat or be
//! missing, and every query takes every clause, so that the checker can refuse them in the language's words.
//! Its depth is bounded, so passes over it may recurse.

use crate::diagnostic::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spec {
    /// From `puzzle "Title"`. The parser has reported a missing, misplaced or second title.
    pub(crate) title: Option<Text>,
    pub(crate) items: Vec<Item>,
    /// Whether a syntax error was reported. If so, nothing should be reported as missing or unused.
    pub(crate) damaged: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// A text literal without interpolation. The value has its escapes and indentation resolved; the span has the quotes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub(crate) value: String,
    pub(crate) span: Span,
}

/// An item, statement or entry that could not be parsed. The error has been reported.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Broken {
    /// Every name that it may have declared, be it of a value, a function or a move. This errs on the side of too many:
    /// they never clash with a real declaration, and only keep uses of them from being reported as unknown.
    pub(crate) names: Vec<Name>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub(crate) kind: ItemKind,
    /// The first word.
    pub(crate) keyword: Span,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ItemKind {
    Input(Block),
    Symbols(Vec<Result<Symbol, Broken>>),
    Enum {
        name: Name,
        variants: Vec<Name>,
    },
    Let {
        name: Name,
        value: Expr,
    },
    Fn {
        name: Name,
        params: Vec<Name>,
        body: Expr,
    },
    State(Vec<Result<Init, Broken>>),
    Move {
        name: Name,
        params: Vec<Param>,
        body: Block,
    },
    After(Block),
    /// `answer E`
    Answer(Expr),
    /// `answer { … }`
    Script(Block),
    Example {
        input: Text,
        output: Text,
    },
    Error(Broken),
}

/// `NAME TILES [blocks] [once] [value N]`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Symbol {
    pub(crate) name: Name,
    pub(crate) tiles: Vec<TileRange>,
    pub(crate) blocks: Option<Span>,
    pub(crate) once: Option<Span>,
    pub(crate) value: Option<(i64, Span)>,
    pub(crate) span: Span,
}

/// One tile, or with `last` a range of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TileRange {
    pub(crate) first: TileLiteral,
    pub(crate) last: Option<TileLiteral>,
    /// Whether `last` belongs to the range (`..=`); true of a single tile.
    pub(crate) inclusive: bool,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TileLiteral {
    Char(char),
    Number(i64),
}

/// `x = E` or `x in XS`, in `state` or after `from`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Init {
    pub(crate) name: Name,
    /// Whether it is written with `in`.
    pub(crate) several: bool,
    pub(crate) value: Expr,
    pub(crate) span: Span,
}

/// `p in XS [if C]`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Param {
    pub(crate) name: Name,
    pub(crate) values: Expr,
    pub(crate) filter: Option<Expr>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub(crate) stmts: Vec<Stmt>,
    /// With the braces.
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StmtKind {
    Read(Vec<Read>),
    Grid(Grid),
    Ignore(Text),
    Expect {
        condition: Expr,
        why: Text,
    },
    Cases {
        count: Option<Expr>,
        body: Block,
    },
    Require(Expr),
    Go(Expr),
    Cost(Expr),
    /// `name[i][j] = value`, with any number of indices. `grid[c] = T` is one.
    Assign {
        name: Name,
        indices: Vec<Expr>,
        op: AssignOp,
        value: Expr,
    },
    Let {
        name: Name,
        value: Expr,
    },
    /// `else if` is an `otherwise` that holds just that `if`, and has its span.
    If {
        condition: Condition,
        then: Block,
        otherwise: Option<Block>,
    },
    While {
        condition: Condition,
        body: Block,
    },
    For {
        name: Name,
        values: Expr,
        body: Block,
    },
    Print(Vec<Expr>),
    StopIf(Expr),
    Seek(Seek),
    Play(Vec<Clause>),
    Error(Broken),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AssignOp {
    Set,
    Add,
    Subtract,
}

/// What an `if` or `while` statement tests.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Expr(Expr),
    Seek(Seek),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seek {
    pub(crate) goal: Expr,
    pub(crate) clauses: Vec<Clause>,
    pub(crate) span: Span,
}

/// One item of a `read`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub(crate) kind: ReadKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReadKind {
    /// `"height"`
    Text(Text),
    /// `H` or `H in E`
    Int {
        name: Name,
        range: Option<Expr>,
    },
    /// `p as cell` or `p as cell from N`. The checker holds N to 0 or 1.
    Cell {
        name: Name,
        from: Option<(i64, Span)>,
    },
    Tile(Name),
    Word(Name),
    /// `trips = M of (…)`
    Records {
        name: Name,
        count: Expr,
        fields: Vec<Read>,
    },
    /// `target = grid …`
    Grid {
        name: Name,
        grid: Grid,
    },
}

/// `grid [A by B [by C]] [of numbers] [ragged] [filled T]`, in whatever combination.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    /// None, two or three, as written. Each may be a range.
    pub(crate) sizes: Vec<Expr>,
    pub(crate) numbers: Option<Span>,
    pub(crate) ragged: Option<Span>,
    pub(crate) filled: Option<Expr>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    /// Parentheses leave no node, but the span has them.
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// Never negative: `-1` is a `Negate`. It may be `i64::MAX`.
    Int(i64),
    Bool(bool),
    /// `'#'`
    Tile(char),
    Text(Vec<TextPart>),
    /// Built-in names too: `infinity`, `up`, `spent`, `grid`.
    Name(Name),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// `[E for …]`
    ListOf(Box<Generator>),
    /// `{E for …}`
    SetOf(Box<Generator>),
    /// `f(E for …)`. It is only ever a call's one argument.
    Generator(Box<Generator>),
    Call {
        name: Name,
        args: Vec<Expr>,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    Field {
        base: Box<Expr>,
        field: Name,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Query(Box<Query>),
    /// `trail E`. The parser gives it only if the spec declares no `trail`.
    Trail(Box<Expr>),
    /// The error has been reported.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextPart {
    Literal(String),
    Value(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Else,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Is,
    IsNot,
    /// `|`
    Union,
    /// `..`
    Range,
    /// `..=`
    RangeInclusive,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// `element for x in XS if C …`. The first step is a `For`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Generator {
    pub(crate) element: Expr,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    For { name: Name, values: Expr },
    If(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub(crate) kind: QueryKind,
    /// All that comes before the clauses.
    pub(crate) head: Span,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum QueryKind {
    AnyPath,
    MinCost,
    MaxCost,
    CountPaths,
    CountBestPaths,
    MinCostPerCell,
    Reachable { value: Expr, on_best_paths: bool },
}

/// A clause of a query, `seek` or `play`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clause {
    pub(crate) kind: ClauseKind,
    /// The first word.
    pub(crate) keyword: Span,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClauseKind {
    Until(Expr),
    Where(Expr),
    Within(Expr),
    From(Vec<Init>),
    Using(Vec<Name>),
    Mod(Expr),
    TiesBy(Vec<Expr>),
}
