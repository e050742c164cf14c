//! How one kind of agent sees a world's zones and links.

use std::collections::{BTreeMap, BTreeSet};

use crate::values::error::{Error, Result};

/// Weights and closures for some agents only. [`Map::filtered`](crate::Map::filtered) applies it.
///
/// A name that nothing in the world has is no error, since zones and links come and go.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Filter {
    pub(crate) weights: BTreeMap<String, f64>,
    pub(crate) closed: BTreeSet<String>,
    pub(crate) agent_height: Option<f64>,
}

impl Filter {
    /// The world's own weights, with nothing closed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Multiplies the length walked in zones of a kind, and the cost of its links: 10⁻⁹ to 10⁹.
    pub fn weight(mut self, kind: impl Into<String>, weight: f64) -> Self {
        self.weights.insert(kind.into(), weight);
        self
    }

    /// Closes the zones and links of a kind, or the one with an id. A closed zone is a wall, and the radius is kept from it.
    pub fn close(mut self, kind_or_id: impl Into<String>) -> Self {
        self.closed.insert(kind_or_id.into());
        self
    }

    /// The agent's height, which decides the ceilings and obstacles that it passes under: above 0.
    /// The default is the height that the map was baked for, and it cannot be more.
    pub fn agent_height(self, height: f64) -> Self {
        Self { agent_height: Some(height), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some(height) = self.agent_height.filter(|height| !(height.is_finite() && *height > 0.0)) {
            return Err(Error::invalid(format!(
                "the agent's height must be finite and above 0, not {height}"
            )));
        }
        self.weights.iter().try_for_each(|(kind, &weight)| check_weight(kind, weight))
    }
}

pub(crate) fn check_weight(kind: &str, weight: f64) -> Result<()> {
    if (1e-9..=1e9).contains(&weight) {
        return Ok(());
    }
    Err(Error::invalid(format!("the weight of {kind:?} must be above 0, from 1e-9 to 1e9, not {weight}")))
}
