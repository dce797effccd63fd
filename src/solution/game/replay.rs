//! Checks a list of moves, written as `run --moves` prints it or as letters.

use std::collections::HashSet;
use std::iter::Peekable;

use super::attempt::{Attempt, Fault, Stage, distinction};
use super::course::{Course, courses};
use super::letters::{self, Letters, Spelling, Written, are_letters, is_run_length};
use crate::api::{Options, Spec};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::Evaluator;
use crate::model::{Ask, Model, MoveId};
use crate::solution::score::Score;
use crate::solution::{count_moves, printable};

/// What came of one case's moves.
#[derive(Debug)]
pub struct Verdict {
    /// How many were legal.
    pub moves: usize,
    /// Their cost, if they are all legal and meet the goal.
    pub cost: Option<i64>,
    /// The cost of the spec's own solution, if it has one and that is known to be the best.
    pub best: Option<i64>,
    /// What those two are: `cost`, or `peak` if only the dearest move counts.
    pub score: &'static str,
    /// What is wrong. Its labels of `Origin::Input` point into the list of moves.
    pub fault: Option<Diagnostic>,
}

/// Checks `list` against each case of `input`, up to the first whose moves cannot be followed.
///
/// # Errors
/// The input is wrong, the spec fails on it, or a limit is reached.
pub fn replay(
    spec: &Spec,
    input: &str,
    list: &str,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Verdict>, Diagnostic> {
    let courses: Vec<Course<'_>> = courses(spec, input, options, |_| true, warnings)?.into_iter().flatten().collect();
    let answers = courses.iter().map(|course| course.solved.as_ref().map(|case| case.output()).map_err(Clone::clone));
    let answers = answers.collect::<Result<Vec<&str>>>()?;
    let budget = options.budget();
    let answer_lines: HashSet<&str> = answers.iter().flat_map(|answer| lines(answer)).map(|line| line.text).collect();
    let (mut spelling, whole) = (None, lines(list).map(|line| line.text));
    let (mut lines, mut verdicts) = (lines(list).peekable(), Vec::new());
    for (place, course) in courses.iter().enumerate() {
        let evaluator = &mut course.evaluator(&budget);
        // A case that prints nothing leaves no line to end the moves of the one before it.
        let later = &answers[place + 1..];
        let next_answer = later.iter().find(|answer| !answer.trim().is_empty()).or(later.first()).copied();
        let spelling = *spelling.get_or_insert_with(|| {
            let unnamed = whole.clone().filter(|line| move_named(evaluator.model, line).is_none());
            let (answers, others): (Vec<&str>, Vec<&str>) = unnamed.partition(|line| answer_lines.contains(line));
            Spelling::of(evaluator.model, &others, &answers)
        });
        let mut reader = Reader { course, evaluator, spelling, next_answer, last: None };
        let verdict = reader.verdict(&mut lines, answers[place])?;
        let lost = verdict.fault.is_some() && verdict.cost.is_none();
        verdicts.push(verdict);
        if lost {
            break;
        }
    }
    if let Some(line) = lines.next().filter(|_| courses.is_empty()) {
        let fault = Diagnostic::input("surplus-move", "the input has no case").at_input(line.span, "");
        verdicts.push(Verdict { moves: 0, cost: None, best: None, score: Score::Cost.noun(), fault: Some(fault) });
    }
    Ok(verdicts)
}

#[derive(Clone, Copy)]
struct Line<'t> {
    text: &'t str,
    span: Span,
}

impl<'t> Line<'t> {
    /// `text` is a slice of this line.
    fn part(self, text: &'t str) -> Line<'t> {
        let start = self.span.start + (text.as_ptr().addr() - self.text.as_ptr().addr());
        Line { text, span: Span::new(start, start + text.len()) }
    }
}

/// The lines that are not blank, trimmed.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let whole = Line { text, span: Span::new(0, text.len()) };
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).map(move |line| whole.part(line))
}

/// A wrong arrival, and the cost that was due there. It explains whatever goes wrong after it, but may yet turn out to be
/// on the way, at no cost.
type Astray = Option<(Fault, i64)>;

/// Reads one case's share of the list.
struct Reader<'r, 'a> {
    course: &'a Course<'a>,
    evaluator: &'r mut Evaluator<'a>,
    spelling: Spelling,
    /// `None` for the last case.
    next_answer: Option<&'a str>,
    /// The last line read.
    last: Option<Span>,
}

impl<'a> Reader<'_, 'a> {
    fn verdict<'t>(
        &mut self,
        list: &mut Peekable<impl Iterator<Item = Line<'t>> + Clone>,
        answer: &str,
    ) -> Result<Verdict> {
        let (course, model) = (self.course, self.evaluator.model);
        let mut verdict =
            Verdict { moves: 0, cost: None, best: course.best, score: course.score().noun(), fault: None };
        let right = starts_with(list.clone(), answer);
        // An answer that ends in the path, as letters, needs no moves below it.
        let length = lines(answer).count();
        let is_path = |line: Line| move_named(model, line.text).is_some() || are_letters(model, line.text);
        let spells_path = right
            && course.cost.is_some()
            && lines(answer).last().is_some_and(is_path)
            && !course.moves().is_empty()
            && list.clone().nth(length).is_none_or(|line| self.ends(list.clone().skip(length), &line));
        let first = list.peek().copied();
        let given = (usize::from(spells_path)..length)
            .map_while(|_| list.next_if(|line| right || !looks_like_move(model, line.text)));
        self.last = given.map(|line| line.span).reduce(Span::to);
        let wrong_answer = self.last.filter(|_| !right).map(|span| {
            let message = format!("the list gives another answer than {}", excerpt(answer.trim()));
            Diagnostic::input("wrong-answer", message).at_input(span, "neither that answer nor a move")
        });
        let headed = self.last.is_some();

        // With no solution to hold them against, no moves are all that `run --moves` prints.
        let has_moves = list
            .peek()
            .copied()
            .is_some_and(|line| self.next_answer.is_none() || (headed && !self.ends(list.clone(), &line)));
        if course.cost.is_none() && !has_moves {
            return Ok(Verdict { fault: wrong_answer, ..verdict });
        }
        let own = course.solved.iter().filter_map(|case| Some(case.route.as_ref()?.start.clone()));
        let starts = own.clone().chain(course.quest.starts.iter().filter(|start| own.clone().all(|own| own != *start)));
        let Some(mut attempt) = Attempt::new(course, self.evaluator, starts)? else {
            let fault =
                Diagnostic::input("illegal-move", "there is no start state").at(course.quest.span, "has no path");
            return Ok(Verdict { fault: Some(fault), ..verdict });
        };
        let followed = self.follow(&mut attempt, list, headed)?;
        verdict.moves = attempt.moves;
        match followed {
            Ok(cost) => Ok(Verdict { cost: Some(cost), fault: self.not_best(cost).or(wrong_answer), ..verdict }),
            Err(fault) => {
                // With no move below it, a line of words that is not the answer was meant as the moves.
                let is_unread = wrong_answer.is_some() && attempt.moves == 0 && fault.code() == "goal-not-met";
                let unread = first.filter(|line| is_unread && line.text.contains(char::is_alphabetic));
                let fault = unread.map_or(fault, |line| unknown_move(model, line, &line.text[..0]));
                Ok(Verdict { fault: Some(fault), ..verdict })
            }
        }
    }

    /// Makes the case's moves, and gives their cost.
    fn follow<'t>(
        &mut self,
        attempt: &mut Attempt<'a>,
        list: &mut Peekable<impl Iterator<Item = Line<'t>> + Clone>,
        headed: bool,
    ) -> Result<Result<i64, Fault>> {
        let mut astray: Astray = None;
        while let Some(&line) = list.peek() {
            if self.next_answer.is_some()
                && (self.ends(list.clone(), &line) || (!headed && self.is_complete(attempt)?))
            {
                break;
            }
            list.next();
            let model = self.evaluator.model;
            let made = match move_named(model, line.text) {
                Some(mv) => self.make(attempt, &(mv, line.text.to_owned()), line, &mut astray)?,
                None => match Letters::new(model, line.text, self.spelling) {
                    Ok(letters) => self.spell(attempt, &letters, line, &mut astray)?,
                    Err(letter) => Err(unknown_move(model, line, letter)),
                },
            };
            if let Err(fault) = made {
                return Ok(Err(fault));
            }
        }
        Ok(match (attempt.result(self.course, self.evaluator)?, astray) {
            (Some(cost), _) => Ok(cost),
            (None, Some((fault, _))) => Err(fault),
            (None, None) => Err(self.unfinished(attempt)?),
        })
    }

    /// Makes one move, which the list has at `place`.
    fn make(
        &mut self,
        attempt: &mut Attempt<'a>,
        (mv, written): &Written,
        place: Line<'_>,
        astray: &mut Astray,
    ) -> Result<Result<(), Fault>> {
        self.last = Some(place.span);
        let (number, was_due) = (attempt.moves + 1, due(attempt));
        let at_place = |fault: Fault| fault.at_input(place.span, format!("move {number}"));
        if let Err(fault) = attempt.take(self.course, self.evaluator, *mv, written)? {
            return Ok(Err(astray.take().map_or_else(|| at_place(fault), |(earlier, _)| earlier)));
        }
        *astray = match astray.take() {
            Some((fault, due)) if attempt.leader().cost > due => return Ok(Err(fault)),
            Some(earlier) if due(attempt) == was_due => Some(earlier),
            _ => attempt.astray(self.evaluator)?.map(at_place).zip(due(attempt)),
        };
        Ok(Ok(()))
    }

    /// Makes a move for each letter of `line`, or one for a word such as `NW` where that diagonal is legal.
    fn spell<'t>(
        &mut self,
        attempt: &mut Attempt<'a>,
        letters: &Letters<'t>,
        line: Line<'t>,
        astray: &mut Astray,
    ) -> Result<Result<(), Fault>> {
        let model = self.evaluator.model;
        for word in letters.words() {
            let diagonals = self.legal(attempt, &letters.diagonal_moves(model, word))?;
            if let Some((_, diagonal)) = diagonals.first().filter(|_| !self.spelling.has_move_per_word) {
                return Ok(Err(ambiguous(attempt, line.part(word), diagonal, "two moves")));
            }
            let parts: Vec<&str> = if diagonals.is_empty() { letters::each(word).collect() } else { vec![word] };
            for part in parts {
                let moves = if diagonals.is_empty() { letters.moves(model, part) } else { diagonals.clone() };
                // Where a letter fits several, as `walk(d)` and `push(d)`, it is the legal one.
                let legal = if moves.len() > 1 { self.legal(attempt, &moves)? } else { Vec::new() };
                if let [(_, one), (_, other), ..] = &legal[..] {
                    return Ok(Err(ambiguous(attempt, line.part(part), one, &format!("`{other}`"))));
                }
                if let Err(fault) = self.make(attempt, legal.first().unwrap_or(&moves[0]), line.part(part), astray)? {
                    return Ok(Err(fault));
                }
            }
        }
        Ok(Ok(()))
    }

    /// Those of `moves` that could be made next.
    fn legal(&mut self, attempt: &Attempt<'a>, moves: &[Written]) -> Result<Vec<Written>> {
        let mut legal = Vec::new();
        for written in moves {
            let is_legal = attempt.clone().take(self.course, self.evaluator, written.0, &written.1)?.is_ok();
            legal.extend(is_legal.then(|| written.clone()));
        }
        Ok(legal)
    }

    /// Whether `line`, the first of `rest`, is the next case's answer, right or wrong.
    fn ends<'t>(&self, rest: impl Iterator<Item = Line<'t>>, line: &Line<'_>) -> bool {
        self.next_answer
            .is_some_and(|answer| starts_with(rest, answer) || !looks_like_move(self.evaluator.model, line.text))
    }

    /// With no answer lines between the cases, one ends as soon as it can.
    fn is_complete(&mut self, attempt: &Attempt<'a>) -> Result<bool> {
        let stops = self.course.scripted || self.course.quest.query.until.is_some();
        Ok(attempt.result(self.course, self.evaluator)?.is_some_and(|cost| stops || Some(cost) == self.course.cost))
    }

    fn unfinished(&mut self, attempt: &Attempt<'a>) -> Result<Fault> {
        let (state, quest) = (&attempt.leader().state, &self.course.quest);
        let (span, label) = match &attempt.stage {
            Stage::Seek { span, target, .. } => {
                (*span, format!("goes on to {}", distinction(self.evaluator, target, state)))
            }
            Stage::Forced { span, steps, .. } => {
                (*span, format!("goes on with {}", self.evaluator.shown_move(self.course.step(steps.start))))
            }
            Stage::Quest | Stage::Done => {
                let goal = match &quest.query.until {
                    Some(until) if !self.evaluator.holds(until, state)? => Some(until),
                    _ => quest.query.ending.as_ref(),
                };
                (goal.map_or(quest.span, |goal| goal.span), "does not hold where they end".to_owned())
            }
        };
        let message = format!("the goal is not met after {}", count_moves(attempt.moves));
        let fault = Diagnostic::input("goal-not-met", message).at(span, label);
        let fault = self.last.into_iter().fold(fault, |fault, last| fault.at_input(last, "the moves end here"));
        Ok(self.evaluator.locate(fault, state, None))
    }

    fn not_best(&self, cost: i64) -> Option<Fault> {
        let course = self.course;
        let best = course.best.filter(|best| *best != cost && course.cost_matters())?;
        let extreme = if course.quest.query.ask == Ask::MaxCost && !course.scripted { "greatest" } else { "least" };
        let message = match course.score() {
            Score::Cost => format!("the moves cost {cost}, but the {extreme} cost is {best}"),
            Score::Peak => format!("the dearest move costs {cost}, but the least peak is {best}"),
        };
        let fault = Diagnostic::input("not-best", message);
        Some(fault.with_help("they are legal and meet the goal; `gridspec run --moves` prints a best path"))
    }
}

fn due(attempt: &Attempt<'_>) -> Option<i64> {
    if let Stage::Seek { due, .. } = attempt.stage { Some(due) } else { None }
}

/// Whether `answer` has any lines, and `list` begins with them.
fn starts_with<'t>(mut list: impl Iterator<Item = Line<'t>>, answer: &str) -> bool {
    !answer.trim().is_empty() && lines(answer).all(|line| list.next().is_some_and(|given| given.text == line.text))
}

fn name_in(line: &str) -> &str {
    line.split('(').next().unwrap_or(line).trim_end()
}

fn move_named(model: &Model, line: &str) -> Option<MoveId> {
    model.moves.iter().position(|declared| declared.name == name_in(line))
}

/// Letters, or a name, perhaps with arguments: a misspelt move is not to be taken for an answer.
fn looks_like_move(model: &Model, line: &str) -> bool {
    let name = name_in(line);
    let is_name = name.chars().all(|char| char.is_alphanumeric() || char == '_')
        && name.starts_with(|char: char| !char.is_numeric());
    is_name
        || move_named(model, line.split_whitespace().next().unwrap_or(line)).is_some()
        || are_letters(model, line)
        || is_run_length(model, line)
}

fn ambiguous(attempt: &Attempt<'_>, place: Line<'_>, one: &str, other: &str) -> Fault {
    Diagnostic::input("unknown-move", format!("`{}` may be `{one}` or {other}", place.text))
        .at_input(place.span, format!("move {}", attempt.moves + 1))
        .with_help("write one move a line, as `run --moves` does")
}

/// `letter` is the first of `line` that names no move.
fn unknown_move<'t>(model: &Model, line: Line<'t>, letter: &'t str) -> Fault {
    /// So many letters in a row name moves only in a line that is meant so.
    const EVIDENT: usize = 4;
    if is_run_length(model, line.text) {
        return Diagnostic::input("unknown-move", "run-length moves are not read")
            .at_input(line.span, "a number repeats a move")
            .with_help("write the moves out in full: `rrr` for `3r`");
    }
    let form = |declared: &crate::model::Move| {
        format!("`{}{}`", declared.name, if declared.parameters.is_empty() { "" } else { "(…)" })
    };
    let help = match model.moves.iter().map(form).collect::<Vec<_>>().join(", ") {
        forms if forms.is_empty() => "this spec has no moves".to_owned(),
        forms => format!("write one move a line, as `run --moves` does: {forms}"),
    };
    let is_letters = line.part(letter).span.start - line.span.start >= EVIDENT && !line.text.contains('(');
    let line = if is_letters { line.part(letter) } else { line };
    let message = format!("{} is not a move", excerpt(line.text));
    Diagnostic::input("unknown-move", message).at_input(line.span, "no such move").with_help(help)
}

/// The start of a user's text, quoted for a message.
pub(super) fn excerpt(text: &str) -> String {
    format!("`{}`", printable(&crate::solution::clip(&text.replace('\n', " "), 40)))
}
