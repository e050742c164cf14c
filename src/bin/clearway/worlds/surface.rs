//! Surface graphs.

use std::fmt;

use clearway::Surface;
use serde_json::{Value, json};

use super::InfoFlags;
use crate::output::{Digits, Outcome, Output};

pub fn describe(surface: &Surface, request: &InfoFlags, output: &mut Output) -> Outcome {
    let summary = SurfaceSummary::of(surface);
    if request.json {
        return output.line(summary.to_json());
    }
    let [low, high] = surface.bounds().map(|corner| Digits::for_people(surface.spacing()).text(corner));
    output.line(format_args!("surface: from {low} to {high}, radius {}\n{summary}", surface.radius()))
}

pub struct SurfaceSummary<'a> {
    surface: &'a Surface,
    points: usize,
    links: usize,
    /// How many points each has, largest first.
    islands: Vec<usize>,
}

impl<'a> SurfaceSummary<'a> {
    pub fn of(surface: &'a Surface) -> Self {
        let graph = surface.graph();
        let mut islands = vec![0; graph.nodes().len()];
        graph.nodes().filter_map(|node| node.group).for_each(|group| islands[group] += 1);
        islands.retain(|&size| size > 0);
        islands.sort_unstable_by(|a, b| b.cmp(a));
        Self { surface, points: graph.nodes().len(), links: graph.edges().len(), islands }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": "surface",
            "bounds": self.surface.bounds().map(|corner| corner.to_vec()),
            "spacing": self.surface.spacing(),
            "range": self.surface.range(),
            "radius": self.surface.radius(),
            "points": self.points,
            "links": self.links,
            "islands": self.islands,
        })
    }
}

impl fmt::Display for SurfaceSummary<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { surface, points, links, islands } = self;
        let (spacing, largest) = (surface.spacing(), islands.first().unwrap_or(&0));
        let range = Digits::for_people(spacing).number(surface.range());
        write!(
            formatter,
            "{points} points {spacing} apart, {links} links up to {range} long, {largest} points in the largest island"
        )
    }
}
