//! The straight stretches along which the feet can walk or climb.

use glam::DVec2;
use rayon::prelude::*;

use super::boxes::Boxes;
use super::flight::Flight;
use super::level::Material;
use super::obstacles::Obstacles;
use super::options::PlatformerOptions;
use super::outline::WeldedLevel;
use crate::base::geom::distance_to_segment;

#[derive(Clone, Copy)]
pub struct Track {
    /// From left to right, or upwards.
    pub ends: [DVec2; 2],
    /// The outline's segment that it comes from.
    pub segment: u32,
    pub is_ladder: bool,
}

impl Track {
    /// The point of a floor's line at this x.
    pub fn at(&self, x: f64) -> DVec2 {
        let [a, b] = self.ends;
        DVec2::new(x, a.y + self.slope() * (x.clamp(a.x, b.x) - a.x))
    }

    pub fn slope(&self) -> f64 {
        let span = self.ends[1] - self.ends[0];
        span.y / span.x
    }
}

pub struct Tracks {
    pub all: Vec<Track>,
    boxes: Boxes,
    /// A point this near a track is on it.
    pub tolerance: f64,
}

impl Tracks {
    pub fn new(outline: &WeldedLevel, obstacles: &Obstacles, options: &PlatformerOptions) -> Self {
        let steepest = options.slope.to_radians().tan() + 1e-9;
        let tolerance = 16.0 * obstacles.noise;
        let of_segment = |index: usize| {
            let (segment, hull) = (outline.segments[index], &obstacles.hulls[index]);
            let span = segment.ends[1] - segment.ends[0];
            let lines: Vec<[DVec2; 2]> = match segment.material {
                Material::Ladder if options.ladder_speed() > 0.0 => vec![segment.ends],
                Material::Solid | Material::OneWay if span.y.abs() <= span.x * steepest => {
                    hull.roof_edges().collect()
                }
                _ => Vec::new(),
            };
            lines
                .into_iter()
                .flat_map(|line| free_parts(line, obstacles))
                .filter(|&[a, b]| a.distance(b) > 2.0 * tolerance && !obstacles.is_buried(a.midpoint(b)))
                .map(move |ends| Track {
                    ends,
                    segment: index as u32,
                    is_ladder: segment.material == Material::Ladder,
                })
        };
        let all: Vec<Track> = (0..outline.segments.len()).into_par_iter().flat_map_iter(of_segment).collect();
        Self { boxes: Boxes::new((0..).zip(all.iter().map(|track| track.ends))), all, tolerance }
    }

    pub fn floors_near(&self, corners: [DVec2; 2]) -> impl Iterator<Item = &Track> {
        let near = self.boxes.near(corners, self.tolerance).map(|index| &self.all[index as usize]);
        near.filter(|track| !track.is_ladder)
    }

    pub fn floors_at(&self, point: DVec2) -> impl Iterator<Item = &Track> {
        self.floors_near([point; 2])
            .filter(move |track| distance_to_segment(point, track.ends) <= self.tolerance)
    }
}

/// The parts of a line where the body overlaps nothing solid or hazardous.
fn free_parts([a, b]: [DVec2; 2], obstacles: &Obstacles) -> Vec<[DVec2; 2]> {
    let line = Flight::straight(a, b);
    let mut covered: Vec<[f64; 2]> = obstacles
        .near([a, b])
        .filter(|hull| hull.material != Material::OneWay)
        .filter_map(|hull| hull.time_inside(&line, [0.0, 1.0], obstacles.noise))
        .collect();
    covered.sort_unstable_by(|one, other| one[0].total_cmp(&other[0]));
    let (mut parts, mut reached) = (Vec::new(), 0.0);
    for [start, end] in covered.into_iter().chain([[1.0, 1.0]]) {
        if start > reached {
            parts.push([line.at(reached), if start == 1.0 { b } else { line.at(start) }]);
        }
        reached = end.max(reached);
    }
    parts
}
