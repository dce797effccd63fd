//! How the costs of a path's moves make its score.

use crate::model::Ask;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Score {
    /// Their sum.
    Cost,
    /// The dearest of them.
    Peak,
}

impl Score {
    pub(super) fn of(ask: &Ask) -> Score {
        if matches!(ask, Ask::MinPeak | Ask::MinPeakPerCell) { Score::Peak } else { Score::Cost }
    }

    /// The score after one more move. `None` if it overflows.
    pub(super) fn add(self, score: i64, cost: i64) -> Option<i64> {
        match self {
            Score::Cost => score.checked_add(cost),
            Score::Peak => Some(score.max(cost)),
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Score::Cost => "cost",
            Score::Peak => "peak",
        }
    }
}
