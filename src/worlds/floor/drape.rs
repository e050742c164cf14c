//! Lays a plan-view polyline over the faces.

use glam::{DVec2, DVec3};

use super::{FacePlace, LiveFloor, Walkable};
use crate::base::NONE;
use crate::base::geom::{Stroke, TOLERANCE};
use crate::base::profile::simplify;
use crate::mesh::{Scratch, Spot};

/// A draped line strays from the faces by at most this many cells.
const STRAY: f64 = 1e-3;

/// The part of a polyline that lies on one face.
#[derive(Clone, Copy)]
pub struct Piece {
    pub face: u32,
    pub ends: [DVec2; 2],
    /// Which of the polyline's segments it is on.
    pub leg: usize,
}

impl Walkable {
    /// Cuts a legal polyline between two places at every gate between faces.
    pub fn pieces(
        &self,
        scratch: &mut Scratch,
        [start, end]: [FacePlace; 2],
        line: &[DVec2],
    ) -> Option<Vec<Piece>> {
        let gates = self.faces.follow(scratch, start.on_face(), &line[1..], Some(end.face))?;
        let (mut face, mut pieces) = (start.face, Vec::with_capacity(gates.len() + 1));
        for (leg, (ends, gates)) in line.windows(2).zip(gates.split(|&gate| gate == NONE)).enumerate() {
            let (stroke, mut along) = (Stroke::between(ends[0], ends[1]), 0.0);
            for &gate in gates {
                let ([p, q], from) = (self.faces.ends(gate).map(|end| stroke.local(end)), stroke.at(along));
                // A gate that the line runs along may be crossed at once.
                if (p.y - q.y).abs() > 2.0 * TOLERANCE {
                    along = (p.x + (q.x - p.x) * (p.y / (p.y - q.y)).clamp(0.0, 1.0))
                        .max(along)
                        .min(stroke.length);
                }
                pieces.push(Piece { face, ends: [from, stroke.at(along)], leg });
                face = self.faces.beyond(gate);
            }
            pieces.push(Piece { face, ends: [stroke.at(along), ends[1]], leg });
        }
        Some(pieces)
    }
}

impl LiveFloor {
    /// Gives heights to a polyline, with a point added wherever the slope changes.
    pub(super) fn lay_over_faces(
        &self,
        scratch: &mut Scratch,
        ends: [FacePlace; 2],
        line: &[DVec2],
    ) -> Option<Vec<DVec3>> {
        let first = line[0].extend(self.height(ends[0].on_face()));
        if self.is_level {
            return Some(line.iter().map(|position| position.extend(first.z)).collect());
        }
        let (mut draped, mut profile) = (vec![first], Vec::new());
        for pieces in self.walkable.pieces(scratch, ends, line)?.chunk_by(|a, b| a.leg == b.leg) {
            let (from, to) = (line[pieces[0].leg], line[pieces[0].leg + 1]);
            let length = from.distance(to).max(f64::MIN_POSITIVE);
            profile.clear();
            profile.push(DVec2::new(0.0, draped[draped.len() - 1].z));
            profile.extend(pieces.iter().flat_map(|&Piece { face, ends, .. }| {
                ends.map(|position| {
                    DVec2::new(
                        from.distance(position) / length,
                        self.height(Spot { triangle: face, position }),
                    )
                })
            }));
            simplify(&profile, |_| STRAY, |sample| draped.push(from.lerp(to, sample.x).extend(sample.y)));
        }
        draped.dedup_by(|a, b| a.distance(*b) <= TOLERANCE);
        draped.resize(draped.len().max(2), first);
        Some(draped)
    }
}
