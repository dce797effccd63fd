//! The cheapest assignment of pieces to targets, by the Hungarian method with shortest augmenting paths.

use smallvec::{SmallVec, smallvec};

/// The least sum of `cost(piece, target)` in which each of `count` pieces has a target of its own.
pub(super) fn cheapest(count: usize, cost: impl Fn(usize, usize) -> i32) -> i32 {
    if count == 2 {
        return (cost(0, 0) + cost(1, 1)).min(cost(0, 1) + cost(1, 0));
    }
    // A cost less the potentials of its piece and its target is never negative, and is 0 where they are matched.
    let mut potentials: SmallVec<[i32; 16]> = smallvec![0; count];
    let mut targets: SmallVec<[Target; 16]> = smallvec![Target::default(); count];
    for new in 0..count {
        targets.iter_mut().for_each(|target| (target.slack, target.is_reached) = (i32::MAX, false));
        // Dijkstra's algorithm from the new piece, through matched targets to their pieces, up to a free target.
        let (mut piece, mut last) = (new, None);
        loop {
            let (mut nearest, mut least) = (0, i32::MAX);
            for (index, target) in targets.iter_mut().enumerate().filter(|(_, own)| !own.is_reached) {
                let slack = cost(piece, index) - potentials[piece] - target.potential;
                if slack < target.slack {
                    (target.slack, target.before) = (slack, last);
                }
                if target.slack < least {
                    (nearest, least) = (index, target.slack);
                }
            }
            potentials[new] += least;
            for target in &mut targets {
                match target.piece.filter(|_| target.is_reached) {
                    Some(own) => {
                        potentials[usize::from(own)] += least;
                        target.potential -= least;
                    }
                    None => target.slack -= least,
                }
            }
            (targets[nearest].is_reached, last) = (true, Some(nearest as u8));
            let Some(holder) = targets[nearest].piece else { break };
            piece = holder.into();
        }
        // Each target on the path takes the piece of the one before it.
        while let Some(target) = last.map(usize::from) {
            last = targets[target].before;
            targets[target].piece = last.map_or(Some(new as u8), |before| targets[usize::from(before)].piece);
        }
    }
    potentials.iter().sum::<i32>() + targets.iter().map(|target| target.potential).sum::<i32>()
}

#[derive(Clone, Copy, Default)]
struct Target {
    piece: Option<u8>,
    potential: i32,
    /// In the search for the new piece: how far the target still is, and the target before it on the way.
    slack: i32,
    before: Option<u8>,
    is_reached: bool,
}

#[cfg(test)]
mod tests {
    use pathfinding::kuhn_munkres::kuhn_munkres_min;
    use pathfinding::matrix::Matrix;

    use super::*;

    #[test]
    fn it_agrees_with_another_implementation() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (1..=9).cycle().take(500) {
            let costs =
                Matrix::from_fn(count, count, |_| if random.u8(..8) == 0 { 1 << 23 } else { random.i32(0..20) });
            assert_eq!(
                cheapest(count, |piece, target| costs[(piece, target)]),
                kuhn_munkres_min(&costs).0,
                "{costs:?}"
            );
        }
    }
}
