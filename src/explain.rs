//! Puts into words what the engines make of a model.

use crate::diagnostic::{Diagnostic, Span};
use crate::engine::fast::{self, Declined};
use crate::engine::generic::{self, Profile, Remark};
use crate::eval::counted;
use crate::model::{Ask, Expr, ExprKind, Model, Node, Start, StmtKind, Type};

/// What came of running a spec on an input.
pub(crate) struct Trial {
    pub(crate) profiles: Vec<Profile>,
    /// Why the fast path would not take a case.
    pub(crate) declined: Option<Declined>,
    pub(crate) limit: Option<Diagnostic>,
}

/// The most characters of a source line that are quoted.
const QUOTED: usize = 100;

pub(crate) fn explain(model: &Model, text: &str, tries_fast_path: bool, trial: Option<&Trial>, dumps: bool) -> String {
    let mut page = Page { model, text, dumps, lines: vec![model.title.clone()] };
    page.state();
    page.engine(tries_fast_path, trial);
    let mut nodes = Vec::new();
    model.lets.iter().for_each(|binding| binding.value.walk(&mut |expr| nodes.push(Node::Expr(expr))));
    model.answer.iter().for_each(|stmt| stmt.walk(&mut |node| nodes.push(node)));
    let has_trail = nodes.iter().any(|node| matches!(node, Node::Expr(Expr { kind: ExprKind::Trail(_), .. })));
    let mut shown = Vec::new();
    for node in nodes {
        match node {
            // A search in a `fn` stands once for each call.
            Node::Expr(expr)
                if matches!(expr.kind, ExprKind::Query(_) | ExprKind::Seek(_)) && !shown.contains(&expr.span) =>
            {
                shown.push(expr.span);
                page.search(expr, has_trail, trial);
            }
            Node::Stmt(stmt) if matches!(stmt.kind, StmtKind::Play(_)) => {
                page.heading(&format!("Play, {}", page.quote(stmt.span)));
                page.say("There is nothing to search: one move is taken after another.");
            }
            _ => {}
        }
    }
    for profile in trial.iter().flat_map(|trial| &trial.profiles).filter(|profile| profile.is_script) {
        page.heading(&format!("Loop, {}", page.quote(profile.span)));
        if !profile.dump.is_empty() {
            page.say(&format!("It was handed to the compiler {}.", counted(profile.runs, "time")));
        }
        page.evaluated(profile);
        page.dump(&profile.dump);
    }
    page.lines.push(String::new());
    match trial {
        None => page
            .lines
            .push("Give an input too, to see the representation and the algorithm that each search gets.\n".to_owned()),
        Some(Trial { limit: Some(limit), .. }) => {
            page.lines.push(format!("The trial run was cut short: {limit}."));
            page.lines.extend(limit.notes().iter().map(|note| format!("By then, {note}.")).chain([String::new()]));
        }
        Some(_) => {}
    }
    page.lines.join("\n")
}

struct Page<'p> {
    model: &'p Model,
    text: &'p str,
    /// Whether to print the IR and the kernels.
    dumps: bool,
    lines: Vec<String>,
}

impl Page<'_> {
    fn heading(&mut self, heading: &str) {
        self.lines.extend([String::new(), heading.to_owned()]);
    }

    fn say(&mut self, sentence: &str) {
        self.lines.push(format!("  {sentence}"));
    }

    fn point_at(&mut self, span: Span) {
        self.lines.push(format!("      {}", self.quote(span)));
    }

    /// The number of the span's first line, and the span's part of that line.
    fn quote(&self, span: Span) -> String {
        let line = self.text[..span.start].matches('\n').count() + 1;
        let whole = &self.text[span.range()];
        let part: String = whole.lines().next().unwrap_or_default().chars().take(QUOTED).collect();
        format!("line {line}: {}{}", part.trim_end(), if part.len() < whole.len() { " …" } else { "" })
    }

    fn state(&mut self) {
        self.heading("State");
        for variable in &self.model.state {
            let starts = if matches!(variable.start, Start::Any(_)) { ", with several starts" } else { "" };
            self.say(&format!("`{}`: {}{starts}", variable.name, self.type_name(&variable.ty)));
        }
        let mut write = None;
        let mut look = |node: Node<'_>| match node {
            Node::Stmt(stmt) if stmt.target() == Some(None) => write = write.or(Some(stmt.span)),
            _ => {}
        };
        self.model
            .moves
            .iter()
            .flat_map(|declared| &declared.body)
            .chain(&self.model.after)
            .for_each(|stmt| stmt.walk(&mut look));
        match write {
            Some(span) => self.say(&format!("the board, which moves write ({})", self.quote(span))),
            None => self.say("No move writes the board, so a search keeps no copies of it."),
        }
    }

    fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Enum(id) => self.model.enums[*id as usize].variants.join(" or "),
            Type::List(item) => format!("list of {}", self.type_name(item)),
            Type::Set(item) => format!("set of {}", self.type_name(item)),
            Type::Record(id, _) => {
                (if self.model.records[*id as usize].is_tuple() { "tuple" } else { "record" }).to_owned()
            }
            Type::Costs | Type::Grid | Type::Table(_) => "table".to_owned(),
            plain => format!("{plain:?}").to_lowercase(),
        }
    }

    fn engine(&mut self, tries_fast_path: bool, trial: Option<&Trial>) {
        self.heading("Engine");
        let found = fast::recognise(self.model);
        match (found.as_ref(), trial.and_then(|trial| trial.declined.as_ref())) {
            _ if !tries_fast_path => self.say("No fast path is tried. What follows is the generic engine's work."),
            (Err(declined), _) | (_, Some(declined)) => {
                self.say(&format!("generic. No fast path: {}.", declined.reason));
                declined.span.into_iter().for_each(|span| self.point_at(span));
            }
            (Ok(fast), None) => {
                self.say(&format!("{}: these rules have a hand-tuned fast path.", fast.name()));
                self.say(
                    "What follows is what the generic engine does if a rule is changed, or with `--engine generic`.",
                );
            }
        }
    }

    fn search(&mut self, search: &Expr, has_trail: bool, trial: Option<&Trial>) {
        self.heading(&format!("Search, {}", self.quote(search.span)));
        self.say(method(search));
        let profile = trial
            .and_then(|trial| trial.profiles.iter().find(|profile| profile.span == search.span && !profile.is_script));
        let (proved, ir) = generic::analyse(self.model, search, has_trail);
        let decided = || profile.into_iter().flat_map(|profile| &profile.remarks);
        for remark in &proved {
            self.remark(remark, "Proved", None);
            decided()
                .filter(|own| own.technique == remark.technique)
                .for_each(|own| self.remark(own, "Used", Some(search.span)));
        }
        let needs_no_proof = |own: &&Remark| proved.iter().all(|remark| remark.technique != own.technique);
        decided().filter(needs_no_proof).for_each(|own| self.remark(own, "Used", Some(search.span)));
        let Some(profile) = profile else { return self.dump(&ir) };
        profile.choices.iter().for_each(|choice| self.say(choice));
        self.evaluated(profile);
        self.say(&format!("It ran {} and met {}.", counted(profile.runs, "time"), counted(profile.states, "state")));
        self.dump(if profile.dump.is_empty() { &ir } else { &profile.dump });
    }

    fn evaluated(&mut self, profile: &Profile) {
        for (index, missed) in profile.evaluated.iter().enumerate() {
            if !profile.evaluated[..index].contains(missed) {
                self.say(&format!("Left to the evaluator, which is slower: {}.", missed.reason));
                self.point_at(missed.span);
            }
        }
    }

    fn dump(&mut self, lines: &[String]) {
        self.lines.extend(lines.iter().filter(|_| self.dumps).map(|line| format!("    | {line}")));
    }

    /// It does not point at `obvious`.
    fn remark(&mut self, remark: &Remark, verb: &str, obvious: Option<Span>) {
        let name = remark.technique;
        match &remark.verdict {
            Ok(proved) => self.say(&format!("{verb} ({name}): {proved}.")),
            Err(missed) => {
                self.say(&format!("Not used ({name}): {}.", missed.reason));
                if Some(missed.span) != obvious {
                    self.point_at(missed.span);
                }
            }
        }
    }
}

fn method(search: &Expr) -> &'static str {
    let ExprKind::Query(query) = &search.kind else {
        return "States are taken in order of cost, up to all the nearest that fit.";
    };
    match query.ask {
        Ask::AnyPath | Ask::MinCost => {
            "A blind search takes states in order of cost, up to the first where a path may end."
        }
        Ask::MinPeak => "States are taken in order of their peak, up to the first where a path may end.",
        Ask::MinCostPerCell | Ask::MinPeakPerCell | Ask::Reachable(_) => {
            "Every state that can be reached is visited once."
        }
        Ask::MaxCost | Ask::CountPaths => {
            "This is dynamic programming over all states in topological order, watching for cycles."
        }
        Ask::CountBestPaths | Ask::ReachableOnBestPaths(_) => {
            "States are taken in order of cost; then the moves that waste nothing are followed."
        }
    }
}
