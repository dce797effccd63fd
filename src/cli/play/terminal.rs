//! The terminal in raw mode on its alternate screen. It is restored on return, on a panic and on a signal.

use std::io::{self, Write};

use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

/// For a terminal that does not tell its size.
const USUAL_SIZE: (u16, u16) = (80, 24);

pub(super) struct Terminal(());

impl Terminal {
    pub(super) fn open() -> io::Result<Terminal> {
        // A release build aborts on a panic, and so would never drop this.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        #[cfg(unix)]
        restore_on_signals()?;
        terminal::enable_raw_mode()?;
        let opened = Terminal(());
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(opened)
    }

    /// Columns and lines.
    pub(super) fn size(&self) -> (usize, usize) {
        let (columns, lines) =
            terminal::size().ok().filter(|&(columns, lines)| columns > 0 && lines > 0).unwrap_or(USUAL_SIZE);
        (columns.into(), lines.into())
    }

    /// Overwrites the screen in one write, which does not flicker as clearing it first would.
    pub(super) fn draw(&self, lines: &[String]) -> io::Result<()> {
        let mut frame = Vec::new();
        queue!(frame, cursor::MoveTo(0, 0))?;
        for (place, line) in lines.iter().enumerate() {
            queue!(frame, Print(if place > 0 { "\r\n" } else { "" }), Print(line), Clear(ClearType::UntilNewLine))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        let mut stdout = io::stdout().lock();
        stdout.write_all(&frame).and_then(|()| stdout.flush())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// If this fails, the terminal is gone.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

/// A thread waits for the signal, so that it is obeyed even during the search for a hint.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Held to the end, so that no frame is drawn on the restored screen.
            let _stdout = io::stdout().lock();
            restore();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}
