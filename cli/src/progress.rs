//! A spinner on standard error while a command works. Only a terminal gets it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A step of work. Dropping it goes back to the step that it is part of, or clears the line.
#[must_use]
pub struct Activity {
    outer: Option<String>,
}

/// Says what the command is doing, such as `Reading the catalog`.
pub fn step(doing: &'static str) -> Activity {
    let mut shown = shown();
    let outer = shown.as_ref().map(ProgressBar::message);
    shown.get_or_insert_with(spinner).set_message(doing);
    Activity { outer }
}

fn spinner() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is well formed");
    let spinner = ProgressBar::new_spinner().with_style(style);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

impl Drop for Activity {
    fn drop(&mut self) {
        let mut shown = shown();
        match self.outer.take() {
            Some(outer) => shown.iter().for_each(|spinner| spinner.set_message(outer.clone())),
            None => shown.take().iter().for_each(ProgressBar::finish_and_clear),
        }
    }
}

/// Takes the spinner off the screen while something is printed.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    match &*shown() {
        Some(spinner) => spinner.suspend(print),
        None => print(),
    }
}
