//! Progress and warnings, on standard error.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use endlab_table::{Monitor, Spent};
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Shows bars if standard error is a terminal, and remembers what was solved.
pub struct Terminal {
    quiet: bool,
    display: MultiProgress,
    bars: Mutex<Vec<ProgressBar>>,
    solved: Mutex<Vec<SolvedTable>>,
}

#[derive(Clone)]
pub struct SolvedTable {
    pub table: String,
    pub what: String,
    pub time: Spent,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Terminal {
    pub fn new(quiet: bool) -> Self {
        let target = if quiet {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        Self {
            quiet,
            display: MultiProgress::with_draw_target(target),
            bars: Mutex::default(),
            solved: Mutex::default(),
        }
    }

    pub fn solved_tables(&self) -> Vec<SolvedTable> {
        locked(&self.solved).clone()
    }

    fn print(&self, line: &str) {
        self.display
            .suspend(|| _ = writeln!(std::io::stderr(), "{line}"));
    }
}

impl Monitor for Terminal {
    fn begin(&self, label: &str, steps: u64) {
        let mut bar = ProgressBar::hidden();
        if !self.display.is_hidden() && steps > 0 {
            let style = ProgressStyle::with_template(
                "{spinner} {prefix} {bar:30} {percent}% {elapsed} {msg}",
            );
            bar = self.display.add(
                ProgressBar::new(steps)
                    .with_prefix(label.to_owned())
                    .with_style(style.unwrap_or(ProgressStyle::default_bar())),
            );
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        locked(&self.bars).push(bar);
    }

    fn detail(&self, detail: &str) {
        locked(&self.bars)
            .last()
            .inspect(|bar| bar.set_message(detail.to_owned()));
    }

    fn advance(&self, steps: u64) {
        locked(&self.bars).last().inspect(|bar| bar.inc(steps));
    }

    fn end(&self) {
        locked(&self.bars)
            .pop()
            .inspect(ProgressBar::finish_and_clear);
    }

    fn solved(&self, table: &str, what: &str, time: Spent) {
        locked(&self.solved).push(SolvedTable {
            table: table.to_owned(),
            what: what.to_owned(),
            time,
        });
    }

    fn note(&self, message: &str) {
        if !self.quiet {
            self.print(message);
        }
    }

    fn warn(&self, message: &str) {
        self.print(&format!("warning: {message}"));
    }
}
