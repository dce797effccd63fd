//! `gridspec list`

use clap::Args;
use serde_json::json;

use crate::exit::Outcome;
use crate::output;
use crate::report::Reporter;
use crate::shipped::{SHIPPED, Shipped};

/// List the specs that are built in
#[derive(Args)]
#[command(after_help = "Example:\n  gridspec list")]
pub(crate) struct List {}

impl List {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let line = |shipped: &Shipped| match reporter.is_json() {
            true => format!("{}\n", json!({ "name": shipped.name, "summary": shipped.summary() })),
            false => format!("{:12}{}\n", shipped.name, shipped.summary()),
        };
        output::print(reporter, &SHIPPED.iter().map(line).collect::<String>())
    }
}
