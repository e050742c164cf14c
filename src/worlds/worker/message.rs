//! The requests and replies in the worker's ring buffers. A path query is written in place, and anything larger goes by pointer.

use std::any::Any;
use std::sync::Arc;

use crate::values::error::QueryError;
use crate::values::point::Point;
use crate::values::query::Query;
use crate::worlds::world::World;

pub type JobResult = Box<dyn Any + Send>;

pub enum Assignment {
    Path(PathRequest),
    Run(Box<dyn FnOnce(&World) -> JobResult + Send>),
    Edit(Box<dyn FnOnce(&mut World) -> JobResult + Send>),
    Swap(Arc<World>),
}

impl Assignment {
    pub fn changes_the_world(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::Swap(_))
    }
}

pub struct PathRequest {
    ends: [[f64; 3]; 2],
    is_flat: [bool; 2],
    pub query: Query,
}

impl PathRequest {
    pub fn new(ends: [Point; 2], query: Query) -> Self {
        Self { ends: ends.map(Into::into), is_flat: ends.map(|end| end.len() == 2), query }
    }

    pub fn end(&self, index: usize) -> Point {
        let [x, y, z] = self.ends[index];
        if self.is_flat[index] { [x, y].into() } else { [x, y, z].into() }
    }
}

pub enum Reply {
    Done(JobResult),
    Failed(Box<QueryError>),
    Cancelled,
}

impl Reply {
    pub fn open<T: Any>(self) -> Result<T, QueryError> {
        match self {
            Self::Done(value) => value
                .downcast()
                .map(|value| *value)
                .map_err(|_| QueryError::invalid("a reply is out of order")),
            Self::Failed(error) => Err(*error),
            Self::Cancelled => Err(QueryError::Cancelled),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_as_small_as_the_manual_says() {
        assert!(size_of::<Assignment>() <= 96 && size_of::<Reply>() <= 24);
    }
}
