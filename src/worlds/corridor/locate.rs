//! From a caller's point to the nearest place on the right storey where the agent fits.

use glam::{DVec2, DVec3, IVec2};

use super::ground::in_cells;
use super::layout::Layout;
use crate::base::geom::TOLERANCE;
use crate::mesh::{Scratch, Spot};

/// The default snap distance is the radius, the walls' tolerance and this many cells.
const SNAP_CELLS: f64 = 3.0;
/// How many of the nearest floors are tried for a point that is not on one.
const ENTRIES_TRIED: usize = 32;
/// Keeps an entry off a wall that lies exactly on its cell's side.
const INSET: f64 = 1.0 / 64.0;

/// A spot and the height of its floor, in units.
#[derive(Clone, Copy, Debug)]
pub struct MapPlace {
    pub spot: Spot,
    pub height: u32,
}

impl From<MapPlace> for Spot {
    fn from(place: MapPlace) -> Self {
        place.spot
    }
}

/// How far a point may move, in cells.
#[derive(Clone, Copy)]
pub struct SnapLimit {
    pub distance: f64,
    /// With no snap distance given, a point anywhere up the agent's body finds the floor under it.
    free_fall: f64,
}

/// The point of a floor nearest to the point being located.
#[derive(Clone, Copy)]
struct NearestFloor {
    run: u32,
    position: DVec2,
    height: u32,
}

impl Layout {
    pub fn snap_limit(&self, radius: f64, snap: Option<f64>) -> SnapLimit {
        let free_fall = if snap.is_some() {
            self.foothold()
        } else {
            in_cells(self.ground.headroom).max(self.foothold())
        };
        SnapLimit { distance: snap.unwrap_or(radius + SNAP_CELLS + self.tolerance), free_fall }
    }

    /// A point this near a floor's height stands on it: a cell on a stair is as high as its upper tread.
    fn foothold(&self) -> f64 {
        in_cells(self.ground.climb) + 1.0
    }

    /// How far in plan a point may still move after going to a floor's height, if it may go there at all.
    fn slack(&self, point: DVec3, height: u32, snap_limit: SnapLimit) -> Option<f64> {
        match point.z - in_cells(height) {
            _ if self.is_flat() => Some(snap_limit.distance),
            fall if fall < -self.foothold() => None,
            fall if fall <= snap_limit.free_fall => Some(snap_limit.distance),
            fall => (fall <= snap_limit.distance).then(|| (snap_limit.distance.powi(2) - fall * fall).sqrt()),
        }
    }

    pub fn locate(
        &self,
        scratch: &mut Scratch,
        point: DVec3,
        radius: f64,
        snap_limit: SnapLimit,
    ) -> Option<MapPlace> {
        self.locate_by(scratch, point, snap_limit, &|scratch, entry, limit| {
            self.mesh.snap(scratch, entry, point.truncate(), radius, limit)
        })
    }

    /// `snap` finds where the agent fits, from a spot of the layout and within a distance of the point.
    pub fn locate_by(
        &self,
        scratch: &mut Scratch,
        point: DVec3,
        snap_limit: SnapLimit,
        snap: &impl Fn(&mut Scratch, Spot, f64) -> Option<Spot>,
    ) -> Option<MapPlace> {
        let mut settle = |entry: NearestFloor| {
            let from = self.spot_in_run(scratch, entry.run, entry.position);
            let found = NearestFloor {
                height: self.height_found(from, entry.height),
                position: from.position,
                ..entry
            };
            let entry = Some(found)
                .filter(|&found| found.height == entry.height || !self.is_cut_off(point, found))?;
            let spot = snap(scratch, from, self.slack(point, entry.height, snap_limit)?)?;
            Some(MapPlace {
                spot,
                height: self.ground.follow([from.position, spot.position], entry.height, |_, _| ()),
            })
        };
        let gap = |position: DVec2, height: u32| self.gap(point, position, height);
        let underfoot = self.floor_under(point, snap_limit);
        let mut best = underfoot.and_then(&mut settle);
        let is_near =
            |place: &MapPlace| (point.z - in_cells(place.height)).abs() <= self.foothold() || self.is_flat();
        // Without source triangles, nothing tells a drop from a wall, so a point on a floor stays on it.
        if best.as_ref().is_some_and(is_near) || (underfoot.is_some() && self.solids.triangles.is_empty()) {
            return best;
        }
        let mut entries = self.entries_near(point, snap_limit);
        entries.sort_by(|a, b| gap(a.position, a.height).total_cmp(&gap(b.position, b.height)));
        // For the same reason, a point inside a wall only leaves it by its nearest side.
        let nearest = entries.first().map_or(0.0, |entry| gap(entry.position, entry.height));
        let mut bound = if self.solids.triangles.is_empty() {
            nearest + nearest.clamp(TOLERANCE, 1.0)
        } else {
            f64::INFINITY
        };
        bound = best.map_or(bound, |place| gap(place.spot.position, place.height));
        let mut tried = 0;
        for entry in entries {
            if gap(entry.position, entry.height) >= bound || tried == ENTRIES_TRIED {
                break;
            }
            if self.is_cut_off(point, entry) {
                continue;
            }
            tried += 1;
            let closer = |place: &MapPlace| {
                best.is_none_or(|best| {
                    gap(place.spot.position, place.height) < gap(best.spot.position, best.height)
                })
            };
            if let Some(place) = settle(entry).filter(closer) {
                (best, bound) = (Some(place), bound.min(gap(place.spot.position, place.height)));
            }
        }
        best
    }

    fn gap(&self, point: DVec3, position: DVec2, height: u32) -> f64 {
        point.distance(position.extend(if self.is_flat() { point.z } else { in_cells(height) }))
    }

    /// The floor in the point's own column that is nearest its height.
    fn floor_under(&self, point: DVec3, snap_limit: SnapLimit) -> Option<NearestFloor> {
        let position = point.truncate();
        // Rounding must not choose between two cells that meet at a corner.
        let cell = (position + if self.is_flat() { TOLERANCE / 2.0 } else { 0.0 }).floor().as_ivec2();
        (self.ground.floors_in(cell))
            .map(|(run, height)| NearestFloor { run, position, height })
            .filter(|&entry| {
                self.slack(point, entry.height, snap_limit).is_some() && !self.is_cut_off(point, entry)
            })
            .min_by_key(|entry| self.gap(point, position, entry.height).to_bits())
    }

    /// The nearest point of each run within reach.
    fn entries_near(&self, point: DVec3, snap_limit: SnapLimit) -> Vec<NearestFloor> {
        let target = point.truncate();
        let size = IVec2::from(self.ground.size.map(|side| side as i32));
        let low = (target - snap_limit.distance - 1.0).floor().as_ivec2().max(IVec2::ZERO);
        let high = (target + snap_limit.distance + 1.0).floor().as_ivec2().min(size);
        let inset = if self.is_flat() { 0.0 } else { INSET };
        let nearest_of = |y: i32, run: u32| {
            let entries = self.ground.levels_of(run).filter_map(|(columns, height)| {
                let [low, high] = [IVec2::new(columns.start, y), IVec2::new(columns.end, y + 1)]
                    .map(|corner| corner.as_dvec2());
                let position = target.clamp(low + inset, high - inset);
                (position.distance(target) <= self.slack(point, height, snap_limit)? + 2.0 * inset)
                    .then_some(NearestFloor { run, position, height })
            });
            entries.min_by_key(|entry| self.gap(point, entry.position, entry.height).to_bits())
        };
        let runs =
            (low.y..high.y).flat_map(|y| self.ground.runs_across(y, low.x..high.x).map(move |run| (y, run)));
        runs.filter_map(|(y, run)| nearest_of(y, run)).collect()
    }

    /// Whether a wall, floor or ceiling lies between a point and an entry.
    fn is_cut_off(&self, point: DVec3, entry: NearestFloor) -> bool {
        if self.solids.triangles.is_empty() {
            return false;
        }
        let (floor, target) = (in_cells(entry.height), point.truncate());
        let knee = floor + self.foothold().min(in_cells(self.ground.headroom.midpoint(self.ground.climb)));
        // A point sunk up to a step into a floor belongs to it. Any deeper, it may be under the ceiling of the storey below.
        let has_storey_below =
            || self.ground.floors_in(target.floor().as_ivec2()).any(|(_, height)| in_cells(height) < point.z);
        let under_ceiling = floor > point.z + in_cells(self.ground.climb)
            && has_storey_below()
            && self.solids.separate(point, target.extend(floor + INSET));
        let in_place = entry.position == target && point.z <= knee;
        // A point that stands on a floor which a tolerance took away must not drop through it.
        let lift = if self.tolerance > 0.0 { 0.5 } else { 0.0 };
        under_ceiling
            || (!in_place
                && self
                    .solids
                    .separate(target.extend((point.z + lift).max(knee)), entry.position.extend(knee)))
    }

    /// The height of the floor in a position's column that is nearest to a point's.
    pub fn nearest_height(&self, point: DVec3) -> Option<u32> {
        let heights = self.ground.floors_in(point.truncate().floor().as_ivec2()).map(|(_, height)| height);
        heights.min_by_key(|&height| (point.z - in_cells(height)).abs().to_bits())
    }
}
