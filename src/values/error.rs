//! The two ways a call can fail: bad input, and a query with no answer.

use std::path::{Path, PathBuf};

/// The result of reading, baking, saving or drawing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be read, baked, saved or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: std::io::Error,
    },
    /// A file's contents cannot be used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// An option, or data given in memory, cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// There is no GPU adapter, or it could not finish the bake.
    #[error("{0}")]
    Gpu(String),
    /// A query failed, and `?` passed its error on.
    #[error(transparent)]
    Query(#[from] QueryError),
}

impl Error {
    /// Its cause, for a program to act on.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Io { .. } => ErrorCode::Io,
            Self::File { .. } => ErrorCode::BadFile,
            Self::Invalid(_) => ErrorCode::Invalid,
            Self::Gpu(_) => ErrorCode::Gpu,
            Self::Query(error) => error.code(),
        }
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid(cause.into())
    }

    /// Says that nothing of a kind has a name, and offers the names that there are.
    pub(crate) fn unknown_name(kind: &str, name: &str, mut names: Vec<&str>) -> Self {
        const LISTED: usize = 20;
        names.sort_unstable();
        names.dedup();
        let more = if names.len() > LISTED { " and more" } else { "" };
        names.truncate(LISTED);
        Self::Invalid(format!("no {kind} is named {name:?}; the names are {names:?}{more}"))
    }

    pub(crate) fn io(path: &Path, source: std::io::Error) -> Self {
        Self::Io { path: path.to_owned(), source }
    }

    /// Names the file that invalid data came from.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Invalid(cause) => Self::File { path: path.to_owned(), cause },
            other => other,
        }
    }
}

/// Why a query has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// The agent fits nowhere within the snap distance of the start.
    #[error("the agent fits nowhere within the snap distance of the start")]
    StartOffMap,
    /// The agent fits nowhere within the snap distance of the goal.
    #[error("the agent fits nowhere within the snap distance of the goal")]
    GoalOffMap,
    /// The agent fits at both ends, but no route joins them.
    #[error("no route joins the start to the goal for this agent")]
    Unreachable,
    /// The goal is out of reach, and this path gets as near to it as the agent can.
    /// Only queries that ask for it with [`Query::partial`](crate::Query::partial) get this.
    #[error("the goal is out of reach, and the path stops short of it")]
    Partial(crate::values::path::Path),
    /// The request was cancelled before a [`Worker`](crate::Worker) delivered its answer.
    #[error("the request was cancelled")]
    Cancelled,
    /// The request panicked on a [`Worker`](crate::Worker)'s thread, with this message.
    #[error("the request panicked: {0}")]
    Panicked(String),
    /// The query is malformed, or asks for what this kind of world does not do.
    #[error("{0}")]
    Invalid(String),
}

impl QueryError {
    /// Its cause, for a program to act on.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::StartOffMap => ErrorCode::StartOffMap,
            Self::GoalOffMap => ErrorCode::GoalOffMap,
            Self::Unreachable => ErrorCode::Unreachable,
            Self::Partial(_) => ErrorCode::Partial,
            Self::Cancelled => ErrorCode::Cancelled,
            Self::Panicked(_) => ErrorCode::Panicked,
            Self::Invalid(_) => ErrorCode::Invalid,
        }
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid(cause.into())
    }
}

/// The cause of an [`Error`] or a [`QueryError`]. A message may change between releases, but a code's name does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorCode {
    /// A file could not be read or written.
    Io,
    /// A file's contents cannot be used.
    BadFile,
    /// An option, a query or data given in memory cannot be used.
    Invalid,
    /// As [`Error::Gpu`].
    Gpu,
    /// As [`QueryError::StartOffMap`].
    StartOffMap,
    /// As [`QueryError::GoalOffMap`].
    GoalOffMap,
    /// As [`QueryError::Unreachable`].
    Unreachable,
    /// As [`QueryError::Partial`].
    Partial,
    /// As [`QueryError::Cancelled`].
    Cancelled,
    /// As [`QueryError::Panicked`].
    Panicked,
}

impl ErrorCode {
    /// Its name in snake case, such as `start_off_map`, which is also the status that the command prints.
    pub fn name(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::BadFile => "bad_file",
            Self::Invalid => "invalid",
            Self::Gpu => "gpu",
            Self::StartOffMap => "start_off_map",
            Self::GoalOffMap => "goal_off_map",
            Self::Unreachable => "unreachable",
            Self::Partial => "partial",
            Self::Cancelled => "cancelled",
            Self::Panicked => "panicked",
        }
    }
}
