//! How much floor the agents that share a goal will take up round it.

use std::collections::HashMap;

use super::member::Member;

/// The share of the floor that agents cover when they stand together at their ease.
const PACKING: f64 = 0.6;

/// For each goal's name, how many agents have it and the sum of their squared radii.
#[derive(Default)]
pub struct Gatherings(HashMap<u32, (u32, f64)>);

impl Gatherings {
    pub fn join(&mut self, member: &Member) {
        if let Some(goal) = member.goal {
            let (count, area) = self.0.entry(goal.name).or_default();
            (*count, *area) = (*count + 1, *area + member.radius * member.radius);
        }
    }

    pub fn leave(&mut self, member: &Member) {
        let Some(goal) = member.goal else { return };
        match self.0.get_mut(&goal.name) {
            Some((count @ 2.., area)) => (*count, *area) = (*count - 1, *area - member.radius * member.radius),
            _ => drop(self.0.remove(&goal.name)),
        }
    }

    pub fn rescale(&mut self, scale: f64) {
        self.0.values_mut().for_each(|(_, area)| *area *= scale * scale);
    }

    /// The radius of a circle that would hold all who have an agent's goal.
    pub fn radius(&self, member: &Member) -> f64 {
        let area = member.goal.and_then(|goal| self.0.get(&goal.name)).map_or(0.0, |&(_, area)| area);
        (area.max(0.0) / t!("PACK", 0.55)).sqrt() + member.radius
    }
}
