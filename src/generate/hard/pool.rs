//! The hardest inputs found so far.

/// A valid input, with how hard it is.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its value of the objective.
    pub score: i64,
    /// Its text.
    pub input: String,
}

/// Keeps so many different inputs. Most that a search offers are small changes of one another, so each list of near
/// relatives counts as one, unless there are too few such lists.
pub struct Pool {
    count: usize,
    /// The best first, as in `distinct`.
    unlike: Vec<Found>,
    distinct: Vec<Found>,
}

impl Pool {
    /// An empty pool.
    pub fn new(count: usize) -> Pool {
        Pool { count, unlike: Vec::new(), distinct: Vec::new() }
    }

    /// Keeps it if it is among the best.
    pub fn offer(&mut self, found: &Found) {
        insert(&mut self.distinct, found, self.count, |a, b| a == b);
        insert(&mut self.unlike, found, self.count, are_alike);
    }

    /// The greatest score.
    pub fn best(&self) -> Option<i64> {
        self.distinct.first().map(|own| own.score)
    }

    /// The hardest first.
    pub fn into_inputs(mut self) -> Vec<Found> {
        self.distinct.retain(|own| self.unlike.iter().all(|other| other.input != own.input));
        self.unlike.extend(self.distinct);
        self.unlike.truncate(self.count);
        self.unlike.sort_by_key(|own| std::cmp::Reverse(own.score));
        self.unlike
    }
}

fn insert(kept: &mut Vec<Found>, new: &Found, count: usize, is_rival: fn(&str, &str) -> bool) {
    let place = kept.partition_point(|own| own.score >= new.score);
    if place < count && !kept[..place].iter().any(|own| is_rival(&own.input, &new.input)) {
        kept.retain(|own| !is_rival(&own.input, &new.input));
        kept.insert(place, new.clone());
        kept.truncate(count);
    }
}

/// Whether they differ in at most an eighth of their characters, line by line.
fn are_alike(a: &str, b: &str) -> bool {
    let differences =
        |(a, b): (&str, &str)| a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).count() + a.len().abs_diff(b.len());
    a.lines().zip(b.lines()).map(differences).sum::<usize>() + a.len().abs_diff(b.len()) <= a.len() / 8
}
