//! A floor's heights and storeys, as the shared queries ask for them.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::locate::FOOTHOLD;
use super::{FacePlace, LiveFloor};
use crate::base::geom::{TOLERANCE, distance_to_segment};
use crate::mesh::{Scratch, Spot};
use crate::route::live::Live;
use crate::route::planner::Planner;
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::frame::Frame;
use crate::values::path::{Disc, Gate};
use crate::values::query::Query;

impl LiveFloor {
    pub fn terrain(&self, query: &Query) -> Result<&Self, QueryError> {
        query.check()?;
        if self.is_empty { Err(QueryError::StartOffMap) } else { Ok(self) }
    }

    pub(super) fn disc_at(&self, (spot, radius): (Spot, f64)) -> Disc {
        let centre = self.frame().to_world(spot.position.extend(self.height_at(spot)));
        Disc { centre, radius: radius * self.frame().cell }
    }
}

impl Terrain for &LiveFloor {
    type Place = FacePlace;

    const ON_FLOOR: RangeInclusive<f64> = -TOLERANCE..=TOLERANCE;

    fn frame(&self) -> Frame {
        self.frame
    }

    fn planner(&self) -> Planner<'_> {
        self.live.mesh.planner()
    }

    fn state(&self) -> &Live {
        &self.live
    }

    fn radius(&self, query: &Query) -> f64 {
        self.frame().to_cells(query.radius)
    }

    fn locate(&self, scratch: &mut Scratch, point: DVec3, query: &Query) -> Option<FacePlace> {
        self.find_place(scratch, point, query)
    }

    fn place_at(&self, scratch: &mut Scratch, spot: Spot) -> FacePlace {
        let on_base = self.planner().to_base(scratch, spot);
        FacePlace { spot, face: self.walkable.face_at(scratch, on_base) }
    }

    fn footing(place: FacePlace) -> u32 {
        place.face
    }

    fn place_with(spot: Spot, face: u32) -> FacePlace {
        FacePlace { spot, face }
    }

    fn height_of(&self, place: FacePlace) -> f64 {
        self.height(place.on_face())
    }

    fn height_at(&self, spot: Spot) -> f64 {
        if self.is_level {
            return self.heights[0];
        }
        self.height_of(Scratch::with(|scratch| self.place_at(scratch, spot)))
    }

    fn height_on_base(&self, scratch: &mut Scratch, spot: Spot) -> f64 {
        self.height_of(FacePlace { spot, face: self.walkable.face_at(scratch, spot) })
    }

    fn height_after(&self, scratch: &mut Scratch, start: FacePlace, end: DVec2) -> f64 {
        self.height(self.walkable.faces.walk(scratch, start.on_face(), end, 0.0).unwrap_or(start.on_face()))
    }

    fn place_after(&self, scratch: &mut Scratch, start: FacePlace, end: Spot) -> FacePlace {
        match self.walkable.faces.step(scratch, start.on_face(), end.position) {
            Some(on_face) => FacePlace { spot: end, face: on_face.triangle },
            None => self.place_at(scratch, end),
        }
    }

    fn step_height(&self) -> f64 {
        self.tallest_step + 1.0
    }

    fn storey_gap(&self, point: DVec3, height: f64) -> Option<f64> {
        let (storey, faces) = (self.nearest_face(point, 0.0, |_| true)?, &self.faces);
        let gap = |triangle: u32| height - self.height(Spot { triangle, ..storey });
        // A point on the edge of a step is on both treads.
        let is_on = |gate: u32| distance_to_segment(storey.position, faces.ends(gate)) <= 2.0 * TOLERANCE;
        let treads = || Scratch::with(|scratch| faces.region(scratch, storey.triangle, is_on));
        let is_apart = |face: u32| gap(face).abs() > FOOTHOLD;
        (is_apart(storey.triangle) && treads().into_iter().all(is_apart)).then(|| gap(storey.triangle))
    }

    fn drape(&self, scratch: &mut Scratch, ends: [FacePlace; 2], line: &[DVec2]) -> Option<Vec<DVec3>> {
        self.lay_over_faces(scratch, ends, line)
    }

    fn disc(&self, scratch: &mut Scratch, triangle: u32) -> Disc {
        self.disc_at(self.planner().mesh.roomiest(scratch, triangle))
    }

    fn gate(&self, gate: u32) -> Gate {
        let (mesh, frame) = (self.planner().mesh, self.frame());
        let height = |position| self.height_at(Spot { triangle: gate / 3, position });
        let ends = mesh.ends(gate).map(|end| frame.to_world(end.extend(height(end))));
        Gate { ends, width: mesh.width(gate) * frame.cell }
    }
}
