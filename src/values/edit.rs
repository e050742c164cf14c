//! Changes to a world that is in use.

use crate::values::link::Link;
use crate::values::obstacle::Obstacle;
use crate::values::point::Point;

/// A list of changes, which [`Map::edit`](crate::Map::edit) applies in order, whole or not at all.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Edit {
    /// Each id, and what it is to name from then on.
    pub(crate) steps: Vec<(String, Option<Item>)>,
    pub(crate) weights: Vec<(String, f64)>,
}

/// What an id can name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    Obstacle(Obstacle),
    /// With its kind.
    Zone(String, Obstacle),
    Link(Link),
}

impl Edit {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an obstacle. One that has this id already is replaced, which is how it moves.
    ///
    /// It blocks each floor on which an agent would meet it, and nobody walks on its top. Its outline may be concave,
    /// and with an infinite height it reaches every storey.
    pub fn obstacle(mut self, id: impl Into<String>, obstacle: Obstacle) -> Self {
        self.steps.push((id.into(), Some(Item::Obstacle(obstacle))));
        self
    }

    /// Adds a zone of some kind, or replaces what has this id. Its kind's weight multiplies the length walked in it.
    ///
    /// It covers the floors between its shape's base and top. Where zones overlap, the one added last counts.
    pub fn zone(mut self, id: impl Into<String>, kind: impl Into<String>, shape: Obstacle) -> Self {
        self.steps.push((id.into(), Some(Item::Zone(kind.into(), shape))));
        self
    }

    /// Adds a link, or replaces what has this id.
    pub fn link(mut self, id: impl Into<String>, link: Link) -> Self {
        self.steps.push((id.into(), Some(Item::Link(link))));
        self
    }

    /// Sets the world's own weight for a kind, as [`Filter::weight`](crate::Filter::weight) does for some agents.
    pub fn weight(mut self, kind: impl Into<String>, weight: f64) -> Self {
        self.weights.push((kind.into(), weight));
        self
    }

    /// Removes what has this id. The edit fails if nothing does.
    pub fn remove(mut self, id: impl Into<String>) -> Self {
        self.steps.push((id.into(), None));
        self
    }
}

/// What an edit did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The least and greatest corners of a box round the floor that it touched. Nothing if it was off the map.
    pub bounds: Option<[Point; 2]>,
}
