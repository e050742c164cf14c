//! Standard output, messages and exit statuses.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use clearway::{Point, QueryError};

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// The single query has no complete answer.
    NoRoute(QueryError),
    Usage(String),
    Output(io::Error),
}

impl From<clearway::Error> for Failure {
    fn from(error: clearway::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        if let QueryError::Invalid(cause) = error { Self::Usage(cause) } else { Self::NoRoute(error) }
    }
}

/// With standard error closed there is nobody to tell, so failures to write it are dropped.
fn tell(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

pub fn note(message: impl Display) {
    tell("note", message);
}

pub fn warn(message: impl Display) {
    tell("warning", message);
}

/// Refuses to write over an input.
pub fn protect(input: &Path, output: &Path) -> Outcome {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(read), Ok(written)) if read == written => {
            Err(Failure::Usage(format!("{}: the output would replace the input", input.display())))
        }
        _ => Ok(()),
    }
}

pub struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout()))
    }

    pub fn line(&mut self, line: impl Display) -> Outcome {
        writeln!(self.0, "{line}").map_err(Failure::Output)
    }

    pub fn flush(&mut self) -> Outcome {
        self.0.flush().map_err(Failure::Output)
    }

    pub fn finish(mut self, outcome: Outcome) -> ExitCode {
        let (status, kind, message) = match self.flush().and(outcome) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Err(Failure::NoRoute(error)) => (1, "no route", error.to_string()),
            Err(Failure::Usage(message)) => (2, "error", message),
            Err(Failure::Output(error)) => (2, "error", format!("cannot write the output: {error}")),
        };
        tell(kind, message);
        ExitCode::from(status)
    }
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// Rounds away floating-point noise.
#[derive(Clone, Copy)]
pub struct Digits(f64);

impl Digits {
    /// Enough for a printed point to be legal still when it is given back.
    pub fn for_machines(cell: f64) -> Self {
        Self(10_f64.powf((9.0 - cell.log10()).ceil()))
    }

    /// A thousandth of a cell.
    pub fn for_people(cell: f64) -> Self {
        Self(10_f64.powf((3.0 - cell.log10()).ceil()))
    }

    pub fn number(self, value: f64) -> f64 {
        // Adding zero turns a negative zero into a plain one.
        let rounded = (value * self.0).round() / self.0 + 0.0;
        if rounded.is_finite() { rounded } else { value }
    }

    pub fn point(self, point: Point) -> Vec<f64> {
        point.iter().map(|&component| self.number(component)).collect()
    }

    /// As the command line takes it.
    pub fn text(self, point: Point) -> String {
        self.point(point).iter().map(f64::to_string).collect::<Vec<_>>().join(",")
    }
}

/// How many items of a list the text shows. The JSON has them all.
const LISTED: usize = 12;

pub fn list(output: &mut Output, heading: &str, items: impl ExactSizeIterator<Item = String>) -> Outcome {
    let count = items.len();
    output.line(format_args!("{heading}: {count}"))?;
    let rest = (count > LISTED).then(|| format!("and {} more; --json lists them all", count - LISTED));
    items.take(LISTED).chain(rest).try_for_each(|item| output.line(format_args!("  {item}")))
}
