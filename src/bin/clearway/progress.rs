//! Shows the running stage on a terminal. In a log, it names the stages once the work has proved slow.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::note;

const SLOW: Duration = Duration::from_secs(3);

/// Dropping it clears the line.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let spinner = ProgressBar::new_spinner().with_style(style).with_message("reading");
        spinner.enable_steady_tick(Duration::from_millis(120));
        Self(spinner)
    }

    pub fn listener(&self) -> impl Fn(&str) + Send + Sync + 'static {
        let spinner = self.0.clone();
        move |stage| {
            if spinner.is_hidden() && spinner.elapsed() > SLOW {
                note(format_args!("Baking for {} s; now at {stage}.", spinner.elapsed().as_secs()));
            }
            spinner.set_message(format!("baking: {stage}"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
