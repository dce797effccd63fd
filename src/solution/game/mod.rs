//! Moves that come from a person or a program: a list checked by `replay`, or a game played key by key. Also
//! the analysis of all the moves that could be made.

mod analysis;
mod attempt;
mod course;
mod findings;
mod hint;
mod letters;
mod play;
mod pointer;
mod position;
mod refusal;
mod replay;
mod setup;
mod spy;
mod view;

pub use analysis::{DeadEnds, Known, Level, analyze};
pub use findings::findings;
pub use play::{Command, Game};
pub use position::Position;
pub use replay::{Verdict, replay};
pub use setup::Setup;
