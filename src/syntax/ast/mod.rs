//! The syntax tree: a spec as written, before names and types mean anything.
//!
//! The tree is looser than the language. Any statement may stand in any block, items and clauses may repeat or be
//! missing, and every query takes every clause, so that the checker can refuse them in the language's words.
//! Its depth is bounded, so passes over it may recurse.

mod read;

use crate::diagnostic::Span;
pub(crate) use read::{Form, Grid, List, Read, ReadKind};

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
    Looks(Vec<Result<Look, Broken>>),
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
        body: Body,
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
    Judge(Block),
    Example {
        input: Text,
        output: Text,
    },
    Error(Broken),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Body {
    /// `fn name(…) = E`
    Expr(Expr),
    /// `fn name(…) { … }`: a function if it has `return E`, and else a procedure.
    Block(Block),
}

/// What `let`, `for` and `each` declare.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Binder {
    Name(Name),
    /// `(a, b)`, which takes a tuple apart.
    Tuple(Vec<Binder>, Span),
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

/// `SUBJECT [COLOUR] [SIGN]`, with the last two in any order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub(crate) subject: Subject,
    pub(crate) parts: Vec<LookPart>,
}

/// What a look is for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    Name(Name),
    Tiles(TileRange),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LookPart {
    /// Only a colour can be written so.
    Word(Name),
    /// A text or a tile.
    Quoted(Text),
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
    /// `ignore ";"` with the text, `ignore prose` without.
    Ignore(Option<Text>),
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
    /// The target is a name with any indices and fields after it, or a tuple of targets. `op` is the `+` of `+=`.
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    Let {
        binder: Binder,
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
        binder: Binder,
        values: Expr,
        body: Block,
    },
    Each {
        binder: Binder,
        values: Expr,
        filter: Option<Expr>,
        body: Block,
    },
    Settle(Block),
    Suppose(Block),
    Break,
    Continue,
    Return(Option<Expr>),
    /// Of a procedure.
    Call(Call),
    Take(Call),
    WaitUntil(Expr),
    Print(Vec<Expr>),
    StopIf(Expr),
    Seek(Seek),
    Play(Vec<Clause>),
    Error(Broken),
}

/// A procedure or a move, with its arguments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    pub(crate) name: Name,
    pub(crate) args: Vec<Expr>,
    pub(crate) span: Span,
}

/// What an `if` or `while` statement tests.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Expr(Expr),
    Seek(Seek),
    Take(Call),
    /// `not` before a `seek` or a `take`.
    Not(Box<Condition>, Span),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seek {
    pub(crate) goal: Expr,
    pub(crate) clauses: Vec<Clause>,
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
    /// Of two or more.
    Tuple(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    /// `[E for …]`
    ListOf(Box<Generator>),
    /// `{E for …}`
    SetOf(Box<Generator>),
    /// `f(E for …)`. It is only ever a call's first argument.
    Generator(Box<Generator>),
    Call {
        name: Name,
        args: Vec<Expr>,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    /// `base[first..end]`, where either bound may be left out.
    Slice {
        base: Box<Expr>,
        first: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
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
    /// `&`
    Intersection,
}

/// `element for x in XS if C …`. The first step is a `For`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Generator {
    pub(crate) element: Expr,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    For { binder: Binder, values: Expr },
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
    MinPeak,
    MinPeakPerCell,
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
    Distinct(Expr),
    Estimate(Expr),
}

impl Binder {
    pub(crate) fn span(&self) -> Span {
        match self {
            Binder::Name(name) => name.span,
            Binder::Tuple(_, span) => *span,
        }
    }

    pub(crate) fn names(&self) -> Vec<&Name> {
        match self {
            Binder::Name(name) => vec![name],
            Binder::Tuple(parts, _) => parts.iter().flat_map(Binder::names).collect(),
        }
    }
}

impl Expr {
    /// The names that an assignment to this target changes.
    pub(crate) fn assigned_names(&self) -> Vec<&Name> {
        match &self.kind {
            ExprKind::Name(name) => vec![name],
            ExprKind::Index { base, .. } | ExprKind::Slice { base, .. } | ExprKind::Field { base, .. } => {
                base.assigned_names()
            }
            ExprKind::Tuple(targets) => targets.iter().flat_map(Expr::assigned_names).collect(),
            _ => Vec::new(),
        }
    }
}

impl Stmt {
    /// The blocks directly inside it.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> {
        use StmtKind::*;
        let (first, second) = match &self.kind {
            If { then, otherwise, .. } => (Some(then), otherwise.as_ref()),
            While { body, .. } | For { body, .. } | Each { body, .. } | Cases { body, .. } => (Some(body), None),
            Settle(body) | Suppose(body) => (Some(body), None),
            Read(_) | Grid(_) | Ignore(_) | Expect { .. } | Require(_) | Go(_) | Cost(_) | WaitUntil(_) => (None, None),
            Assign { .. } | Let { .. } | Break | Continue | Return(_) | Call(_) | Error(_) => (None, None),
            Print(_) | StopIf(_) | Seek(_) | Play(_) | Take(_) => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Block {
    /// Whether any statement in it, at any depth, passes `test`.
    pub(crate) fn any(&self, test: &impl Fn(&Stmt) -> bool) -> bool {
        self.stmts.iter().any(|stmt| test(stmt) || stmt.blocks().any(|block| block.any(test)))
    }
}
