//! Ways between two points that are not walked.

use crate::values::point::Point;

/// A ladder, a lift, a teleporter: what Detour calls an off-mesh connection. An [`Edit`](crate::Edit) adds it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Link {
    pub(crate) ends: [Point; 2],
    pub(crate) kind: String,
    pub(crate) is_one_way: bool,
    pub(crate) cost: Option<f64>,
    pub(crate) radius: f64,
}

impl Link {
    /// A link of any length, which agents may take both ways. Its ends snap to the floor as a query's do.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self {
            ends: [from.into(), to.into()],
            kind: "link".into(),
            is_one_way: false,
            cost: None,
            radius: f64::INFINITY,
        }
    }

    /// The name by which weights and filters know it and others like it. The default is `link`.
    pub fn kind(self, kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Whether it leads only from its first end to its second.
    pub fn one_way(self, is_one_way: bool) -> Self {
        Self { is_one_way, ..self }
    }

    /// The length of walk that it is worth, before its kind's weight: 0 or more. The default is its own length.
    pub fn cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// The radius of the widest agent that it takes: 0 or more. By default it takes any.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Its two ends, as they were given.
    pub fn ends(&self) -> [Point; 2] {
        self.ends
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        match self.cost {
            Some(cost) if !(0.0..1e30).contains(&cost) => {
                Err(format!("its cost must be 0 or more, and under 1e30, not {cost:?}"))
            }
            _ if self.radius.is_nan() || self.radius < 0.0 => {
                Err(format!("its radius must be 0 or more, not {}", self.radius))
            }
            _ => Ok(()),
        }
    }
}
