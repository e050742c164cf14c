//! A map's heights and storeys, as the shared queries ask for them.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::Map;
use super::drape::drape;
use super::ground::in_cells;
use super::locate::MapPlace;
use crate::mesh::{Scratch, Spot, next_edge};
use crate::route::live::Live;
use crate::route::planner::Planner;
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::frame::Frame;
use crate::values::path::{Disc, Gate};
use crate::values::query::Query;

/// The least radius, in cells, where there are heights. A path exactly on a cliff's edge would be on two floors.
const LEAST_SOLID_RADIUS: f64 = 2e-4;

impl Map {
    pub(crate) fn terrain(&self, query: &Query) -> Result<&Self, QueryError> {
        query.check().map(|()| self)
    }

    fn least_radius(&self) -> f64 {
        if self.layout.is_flat() { 0.0 } else { LEAST_SOLID_RADIUS }
    }

    /// The height, in units, where a straight walk ends.
    pub(super) fn follow(&self, start: MapPlace, end: DVec2) -> u32 {
        let follow = || self.layout.ground.follow([start.spot.position, end], start.height, |_, _| ());
        self.level_at(start.spot.triangle).unwrap_or_else(follow)
    }
}

impl Terrain for &Map {
    type Place = MapPlace;

    /// A cell is as high as its highest point, so the true surface may be a little below it.
    const ON_FLOOR: RangeInclusive<f64> = -1.0..=0.01;

    fn frame(&self) -> Frame {
        self.layout.frame
    }

    fn planner(&self) -> Planner<'_> {
        self.live.mesh.planner()
    }

    fn state(&self) -> &Live {
        &self.live
    }

    fn radius(&self, query: &Query) -> f64 {
        self.frame().to_cells(query.radius).max(self.least_radius())
    }

    fn locate(&self, scratch: &mut Scratch, point: DVec3, query: &Query) -> Option<MapPlace> {
        let radius = self.radius(query);
        let snap = query.snap.map(|snap| self.frame().to_cells(snap) + 2.0 * self.least_radius());
        self.layout.locate_by(
            scratch,
            point,
            self.layout.snap_limit(radius, snap),
            &|scratch, entry, limit| self.live.mesh.snap(scratch, entry, point.truncate(), radius, limit),
        )
    }

    fn place_at(&self, _: &mut Scratch, spot: Spot) -> MapPlace {
        MapPlace { spot, height: self.floor_height(spot) }
    }

    fn footing(place: MapPlace) -> u32 {
        place.height
    }

    fn place_with(spot: Spot, height: u32) -> MapPlace {
        MapPlace { spot, height }
    }

    fn is_level(&self, triangle: u32) -> bool {
        self.level_at(triangle).is_some()
    }

    fn height_of(&self, place: MapPlace) -> f64 {
        in_cells(place.height)
    }

    fn height_on_base(&self, _: &mut Scratch, spot: Spot) -> f64 {
        in_cells(self.layout.height_at(spot))
    }

    fn height_after(&self, _: &mut Scratch, start: MapPlace, end: DVec2) -> f64 {
        in_cells(self.follow(start, end))
    }

    fn place_after(&self, _: &mut Scratch, start: MapPlace, end: Spot) -> MapPlace {
        MapPlace { spot: end, height: self.follow(start, end.position) }
    }

    fn step_height(&self) -> f64 {
        in_cells(self.layout.ground.climb) + 1.0
    }

    fn storey_gap(&self, point: DVec3, height: f64) -> Option<f64> {
        self.layout.nearest_height(point).map(|storey| height - in_cells(storey)).filter(|&gap| gap != 0.0)
    }

    fn drape(&self, _: &mut Scratch, [start, _]: [MapPlace; 2], line: &[DVec2]) -> Option<Vec<DVec3>> {
        Some(match self.level_at(start.spot.triangle) {
            Some(level) => line.iter().map(|position| position.extend(in_cells(level))).collect(),
            None => drape(&self.layout.ground, line, start.height),
        })
    }

    fn disc(&self, scratch: &mut Scratch, triangle: u32) -> Disc {
        self.disc_at(self.mesh().roomiest(scratch, triangle))
    }

    fn gate(&self, gate: u32) -> Gate {
        let ends = [gate, next_edge(gate)].map(|edge| self.frame().to_world(self.origin_position(edge)));
        Gate { ends, width: self.mesh().width(gate) * self.cell_size() }
    }
}
