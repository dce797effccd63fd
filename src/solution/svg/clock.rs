//! The picture's time: a pause, the ticks of the film, a longer pause, and again.

use std::fmt::Display;

/// In seconds: the slowest tick, the longest film, and the pauses.
const TICK: f64 = 0.25;
const LONGEST: f64 = 30.0;
const PAUSES: (f64, f64) = (0.75, 2.0);

pub(super) struct Clock {
    /// In ticks.
    lead: usize,
    total: usize,
    seconds: f64,
}

impl Clock {
    pub(super) fn new(ticks: usize) -> Clock {
        // A film of very few ticks goes slower, or it would be over at a glance.
        let tick = (LONGEST / ticks as f64).min(if ticks < 12 { 2.0 * TICK } else { TICK });
        let [lead, rest] = [PAUSES.0, PAUSES.1].map(|pause| (pause / tick).ceil() as usize);
        let total = lead + ticks + rest;
        Clock { lead, total, seconds: total as f64 * tick }
    }

    /// Shows its parent from one tick until another, or to the end.
    pub(super) fn shown(&self, from: usize, until: Option<usize>) -> String {
        let mut keys = vec![(0.0, if from == 0 { "visible" } else { "hidden" })];
        keys.extend((from > 0).then(|| (self.time(from), "visible")));
        keys.extend(until.map(|until| (self.time(until), "hidden")));
        self.keyed(r#"animate attributeName="visibility" calcMode="discrete""#, &keys)
    }

    /// Animates through a value at each of some ticks, ascending.
    pub(super) fn glide<T: Display + Clone>(&self, element: &str, keys: &[(usize, T)]) -> String {
        let first = keys.first().map(|(_, value)| (0.0, value.clone()));
        let last = keys.last().map(|(_, value)| (1.0, value.clone()));
        let keys = keys.iter().map(|(tick, value)| (self.time(*tick), value.clone()));
        self.keyed(element, &first.into_iter().chain(keys).chain(last).collect::<Vec<_>>())
    }

    /// Animates through a value for every tick, which needs no list of times.
    pub(super) fn run(&self, element: &str, values: &[String]) -> String {
        let value = |moment: usize| values[moment.saturating_sub(self.lead).min(values.len() - 1)].as_str();
        self.tag(element, &(0..=self.total).map(value).collect::<Vec<_>>().join(";"))
    }

    fn time(&self, tick: usize) -> f64 {
        (self.lead + tick) as f64 / self.total as f64
    }

    fn keyed<T: Display>(&self, element: &str, keys: &[(f64, T)]) -> String {
        let times: Vec<String> = keys.iter().map(|(time, _)| ((time * 1e5).round() / 1e5).to_string()).collect();
        let values: Vec<String> = keys.iter().map(|(_, value)| value.to_string()).collect();
        self.tag(&format!("{element} keyTimes=\"{}\"", times.join(";")), &values.join(";"))
    }

    fn tag(&self, element: &str, values: &str) -> String {
        format!("<{element} values=\"{values}\" dur=\"{:.2}s\" repeatCount=\"indefinite\"/>", self.seconds)
    }
}
