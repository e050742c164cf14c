//! Colours each pixel by the floor under it.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use crate::base::NONE;
use crate::mesh::{Scratch, Spot};
use crate::route::planner::Planner;
use crate::values::error::{Error, Result};
use crate::values::sketch::{Colour, OBSTACLE, Sketch};
use crate::values::storeys::PathStoreys;
use crate::values::view::{Stage, View};
use crate::worlds::corridor::ground::in_cells;
use crate::worlds::corridor::islands::Pieces;
use crate::worlds::corridor::layout::Layout;

/// By island, largest first.
const ISLAND_TINTS: [[f64; 3]; 8] = [
    [247.0, 246.0, 240.0],
    [255.0, 214.0, 150.0],
    [178.0, 226.0, 170.0],
    [214.0, 190.0, 240.0],
    [160.0, 218.0, 232.0],
    [250.0, 240.0, 150.0],
    [246.0, 186.0, 204.0],
    [206.0, 190.0, 160.0],
];
const NO_ROOM: DVec3 = DVec3::new(176.0, 179.0, 186.0);
const RAMP: [[f64; 3]; 5] = [
    [74.0, 84.0, 176.0],
    [36.0, 126.0, 170.0],
    [60.0, 180.0, 140.0],
    [170.0, 214.0, 90.0],
    [252.0, 236.0, 130.0],
];
const DISTANCE_BANDS: f64 = 16.0;

pub struct Backdrop<'a> {
    layout: &'a Layout,
    planner: Planner<'a>,
    view: &'a View,
    storeys: PathStoreys,
    /// The least and greatest corners of the floors in view, in cells.
    bounds: [DVec3; 2],
}

/// The floor under a pixel.
#[derive(Clone, Copy)]
struct PixelFloor {
    height: f64,
    /// [`NONE`] under an obstacle.
    triangle: u32,
    clearance: f64,
}

impl<'a> Backdrop<'a> {
    pub fn new(layout: &'a Layout, planner: Planner<'a>, view: &'a View) -> Result<Self> {
        let storeys = PathStoreys::new(view, layout.frame);
        let mut backdrop =
            Self { layout, planner, view, storeys, bounds: [DVec3::INFINITY, DVec3::NEG_INFINITY] };
        for (index, run) in (0..).zip(&layout.ground.runs) {
            for (columns, height) in layout.ground.levels_of(index) {
                let [low, high] = [(columns.start, 0.0), (columns.end, 1.0)].map(|(x, shift)| {
                    DVec3::new(x.into(), f64::from(run.start[1]) + shift, in_cells(height))
                });
                if backdrop.in_range(height) {
                    backdrop.bounds = [backdrop.bounds[0].min(low), backdrop.bounds[1].max(high)];
                }
            }
        }
        if backdrop.bounds[0].is_finite() {
            Ok(backdrop)
        } else {
            Err(Error::invalid("no floor is in view; look at --heights"))
        }
    }

    fn in_range(&self, height: u32) -> bool {
        let (frame, [low, high]) = (self.layout.frame, self.view.heights);
        // A floor exactly at a limit may have been rounded to just outside it.
        let slack = frame.cell / 128.0;
        self.layout.is_flat()
            || (low - slack..=high + slack).contains(&(frame.origin.z + in_cells(height) * frame.cell))
    }

    /// The run and height of the floor seen at a position.
    fn floor_at(&self, position: DVec2) -> Option<(u32, u32)> {
        let floors = || self.layout.ground.floors_in(position.floor().as_ivec2());
        let on_storey = |height: u32| {
            self.view
                .storey
                .is_none_or(|storey| floors().filter(|&(_, other)| other < height).count() == storey)
        };
        floors().filter(|&(_, height)| self.in_range(height) && on_storey(height)).reduce(|a, b| {
            let [lower, higher] = if a.1 <= b.1 { [a, b] } else { [b, a] };
            if self.storeys.prefers_higher(position, [lower.1, higher.1].map(in_cells)) {
                higher
            } else {
                lower
            }
        })
    }

    pub fn shows(&self, position: DVec2, height: u32) -> bool {
        self.floor_at(position).is_some_and(|(_, seen)| seen.abs_diff(height) <= self.layout.ground.climb)
    }

    pub fn paint(&self, pieces: &Pieces) -> Sketch {
        let mut sketch = Sketch::new(self.layout.frame, self.bounds.map(DVec3::truncate), self.view.pixels);
        let [width, height] = sketch.size.map(|side| side as usize);
        let samples: Vec<Option<PixelFloor>> =
            (0..height).into_par_iter().flat_map_iter(|y| self.sample_row(&sketch, y)).collect();
        let mut ranks = vec![NONE; pieces.leaders.len()];
        (0..).zip(&pieces.pieces).for_each(|(rank, &(_, (spot, _)))| {
            ranks[pieces.leaders[spot.triangle as usize] as usize] = rank
        });
        let widest = samples.iter().flatten().map(|sample| sample.clearance).fold(0.5, f64::max);
        let cell_in_pixels = sketch.scale.ceil() as usize;
        for (index, sample) in samples.iter().enumerate() {
            let Some(sample) = sample else { continue };
            if sample.triangle == NONE {
                sketch.backdrop[index] = OBSTACLE;
                continue;
            }
            let rise = (sample.height - self.bounds[0].z) / (self.bounds[1].z - self.bounds[0].z).max(1.0);
            // Lit from the top left.
            let behind = index.checked_sub((width + 1) * cell_in_pixels).and_then(|index| samples[index]);
            let slope = behind
                .map_or(0.0, |behind| (sample.height - behind.height) * sketch.scale / cell_in_pixels as f64);
            let light = if slope.abs() < 3.0 { slope.clamp(-1.0, 1.0) } else { 0.0 };
            // Lower floors are darker, so that a bridge stands out from the ground.
            let depth = if self.bounds[1].z > self.bounds[0].z { 0.88 + 0.12 * rise } else { 1.0 };
            let rank = ranks[pieces.leaders[sample.triangle as usize] as usize] as usize;
            let colour = match self.view.stage {
                Stage::Height => ramp(rise) * (0.9 + 0.25 * light),
                Stage::Distance => ramp(
                    ((sample.clearance / widest).sqrt() * DISTANCE_BANDS).floor() / (DISTANCE_BANDS - 1.0),
                ),
                _ if rank == NONE as usize
                    || sample.clearance * self.layout.frame.cell < self.view.radius =>
                {
                    NO_ROOM
                }
                _ => {
                    DVec3::from(
                        ISLAND_TINTS[if rank == 0 { 0 } else { 1 + (rank - 1) % (ISLAND_TINTS.len() - 1) }],
                    ) * (depth + 0.12 * light.min(0.2))
                }
            };
            sketch.backdrop[index] = opaque(colour);
        }
        sketch
    }

    /// Walks along a row of pixels, so that each starts from its neighbour's triangle.
    fn sample_row(&self, sketch: &Sketch, y: usize) -> Vec<Option<PixelFloor>> {
        let (layout, mesh) = (self.layout, &self.layout.mesh);
        let mut last: Option<(u32, Spot)> = None;
        // Other stages show only where the agent does not fit.
        let reach = if self.view.stage == Stage::Distance {
            f64::INFINITY
        } else {
            self.view.radius / layout.frame.cell
        };
        let mut sample = |scratch: &mut Scratch, x: u32| {
            let position = sketch.to_grid(DVec2::new(x.into(), y as f64) + 0.5);
            let (run, height) = self.floor_at(position)?;
            let walked =
                last.filter(|last| last.0 == run).and_then(|last| mesh.walk(scratch, last.1, position, 0.0));
            let spot = walked.unwrap_or_else(|| layout.spot_in_run(scratch, run, position));
            last = None;
            if walked.is_none() && layout.height_found(spot, height).abs_diff(height) > layout.ground.climb {
                return None;
            }
            last = Some((run, spot));
            if spot.position != position {
                return None;
            }
            let Some(spot) = self.planner.spot_over(scratch, spot) else {
                return Some(PixelFloor { height: in_cells(height), triangle: NONE, clearance: 0.0 });
            };
            let nearest =
                (reach > 0.0).then(|| self.planner.mesh.nearest_wall(scratch, spot, reach)).flatten();
            let clearance = nearest.map_or(f64::MAX, |(_, distance)| distance);
            Some(PixelFloor { height: in_cells(height), triangle: spot.triangle, clearance })
        };
        Scratch::with(|scratch| (0..sketch.size[0]).map(|x| sample(scratch, x)).collect())
    }
}

fn ramp(share: f64) -> DVec3 {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let index = (place as usize).min(RAMP.len() - 2);
    DVec3::from(RAMP[index]).lerp(RAMP[index + 1].into(), place - index as f64)
}

fn opaque(colour: DVec3) -> Colour {
    [colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX]
}
