//! `gridspec play`

mod terminal;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use gridspec::tooling::{Command, Game, Screen, Setup};

use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, Source};
use crate::{limits, output, progress};

use terminal::Terminal;

/// Play a puzzle by keyboard, to feel whether its rules are what you meant
#[derive(Args)]
#[command(after_help = "Keys:
  arrows move, where moves are directions; 1 to 9, or Tab and Enter, take a move from the list
  u undo    r restart    h hint    s next start    q quit

Example:
  gridspec play snaky-walk input.txt")]
pub(crate) struct Play {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// The input file
    input: PathBuf,
    /// Which case of the input to play, from 1
    #[arg(long, value_name = "N", default_value = "1")]
    case: NonZeroUsize,
    /// How long to look for the best cost, and for each hint
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, default_value = "5")]
    timeout: Duration,
}

impl Play {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let input = Source::input(reporter, &self.input)?;
        let has_keyboard = io::stdin().is_terminal() || self.input.as_os_str() == crate::source::STANDARD_INPUT;
        if !has_keyboard || !io::stdout().is_terminal() {
            let problem = Problem::error("usage", "`play` needs a terminal");
            return Err(
                reporter.fail(&problem.with_help("to check moves from a file or a pipe, use `gridspec replay`"))
            );
        }
        let options = limits::default_options().timeout(self.timeout);
        let fail = |error| puzzle.fail(reporter, &error, &input);
        let setup = Setup::new(&puzzle.spec, &input.text, self.case.get() - 1, &progress::watched(options.clone()));
        let setup = setup.map_err(fail)?.map_err(|cases| {
            let message = format!("there is no case {}: {} has {cases}", self.case, input.name);
            reporter.fail(&Problem::error("usage", message))
        })?;
        let mut game = Game::new(&setup, &options).map_err(fail)?;
        puzzle.warn(reporter, setup.warnings(), &input);
        progress::hidden(|| play(&mut game)).map_err(|failure| {
            reporter.fail(&Problem::error("usage", format!("cannot use the terminal: {failure}")))
        })?;
        output::print(reporter, &(game.summary() + "\n"))
    }
}

fn play(game: &mut Game<'_>) -> io::Result<()> {
    let terminal = Terminal::open()?;
    loop {
        let (columns, height) = terminal.size();
        // Erasing the rest of a full line would take its last character.
        let width = columns - 1;
        terminal.draw(&game.view(Screen { width, colour: output::has_colour(&io::stdout()) }, height))?;
        match crossterm::event::read()? {
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) if quits(key) => return Ok(()),
            Event::Key(key) => command(key.code).into_iter().for_each(|command| game.obey(command)),
            _ => {}
        }
    }
}

fn quits(key: KeyEvent) -> bool {
    match key.code {
        KeyCode::Char('c' | 'd') => key.modifiers.contains(KeyModifiers::CONTROL),
        code => matches!(code, KeyCode::Esc | KeyCode::Char('q' | 'Q')),
    }
}

fn command(key: KeyCode) -> Option<Command> {
    Some(match key {
        KeyCode::Up => Command::Steer(-1, 0),
        KeyCode::Down => Command::Steer(1, 0),
        KeyCode::Left => Command::Steer(0, -1),
        KeyCode::Right => Command::Steer(0, 1),
        KeyCode::Tab => Command::Next,
        KeyCode::BackTab => Command::Previous,
        KeyCode::Enter | KeyCode::Char(' ') => Command::Confirm,
        KeyCode::Char(digit @ '1'..='9') => Command::Pick(digit as usize - '1' as usize),
        KeyCode::Backspace | KeyCode::Char('u' | 'U') => Command::Undo,
        KeyCode::Char('r' | 'R') => Command::Restart,
        KeyCode::Char('s' | 'S') => Command::NextStart,
        KeyCode::Char('h' | 'H' | '?') => Command::Hint,
        _ => return None,
    })
}
