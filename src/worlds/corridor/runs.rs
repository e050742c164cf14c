//! Finds the triangle under a position, by walking along its run of cells from the wall at the run's western end.

use glam::{DVec2, IVec2};

use super::layout::Layout;
use crate::base::geom::{closest_on_segment, orient};
use crate::mesh::{Scratch, Spot, next_edge, previous_edge};

/// How many walls a walk may meet on its last stretch, within one row.
const DETOURS: usize = 8;

impl Layout {
    /// The spot at a position on a run. Where straightening took that floor away, the nearest on the wall that did.
    pub fn spot_in_run(&self, scratch: &mut Scratch, run: u32, position: DVec2) -> Spot {
        self.by_shorter_run(scratch, run, position).unwrap_or_else(|| self.along_run(scratch, run, position))
    }

    /// The height at a spot that was found from a run's floor of some height.
    ///
    /// A large tolerance can take a whole landing away, and the spot is then on another storey.
    pub fn height_found(&self, spot: Spot, height: u32) -> u32 {
        if self.tolerance == 0.0 || self.is_flat() { height } else { self.height_at(spot) }
    }

    /// A run down a street crosses hundreds of triangles, where one a few rows away starts at the nearest house.
    fn by_shorter_run(&self, scratch: &mut Scratch, run: u32, position: DVec2) -> Option<Spot> {
        /// Trying another row costs as much as going this many columns along a run, and crossing a row this many.
        const COSTS: [i32; 2] = [200, 4];
        let (ground, own) = (&self.ground, self.ground.runs[run as usize]);
        let cell = IVec2::new((position.x as i32).min(own.end as i32 - 1), own.start[1].into());
        let mut best = (cell.x - i32::from(own.start[0]), None);
        for shift in [4, -4, 10, -10, 20, -20, 36, -36] {
            let crossing = COSTS[0] + COSTS[1] * i32::abs(shift);
            if best.0 <= 2 * crossing {
                break;
            }
            for (other, height) in ground.floors_in(cell + IVec2::Y * shift) {
                let cost = crossing + cell.x - i32::from(ground.runs[other as usize].start[0]);
                best = if cost < best.0 { (cost, Some((other, height, shift))) } else { best };
            }
        }
        let (other, height, shift) = best.1?;
        let [near, centre] = [cell + IVec2::Y * shift, cell].map(|cell| cell.as_dvec2() + 0.5);
        let from = Some(self.along_run(scratch, other, near)).filter(|from| from.position == near)?;
        let arrived = self.mesh.walk(scratch, from, centre, 0.0)?;
        let is_same_storey = self.is_flat()
            || ground.follow([near, centre], height, |_, _| ()) == ground.height_in(run, cell.x);
        is_same_storey.then(|| self.mesh.walk(scratch, arrived, position, 0.0))?
    }

    fn along_run(&self, scratch: &mut Scratch, run: u32, position: DVec2) -> Spot {
        let (mesh, run) = (&self.mesh, self.ground.runs[run as usize]);
        let middle = DVec2::new(position.x, f64::from(run.start[1]) + 0.5);
        let mut entered = self.piece_of_wall(run.west_site, |site| site.y > middle.y);
        let [north, south] = mesh.ends(entered);
        if north.y <= middle.y || south.y > middle.y || orient(north, south, middle) < 0.0 {
            return self.leave_wall(scratch, entered, position);
        }
        loop {
            let apex = mesh.site(mesh.origin(previous_edge(entered)));
            let exit = if apex.y > middle.y { next_edge(entered) } else { previous_edge(entered) };
            let [south, north] = mesh.ends(exit);
            if orient(south, north, middle) >= 0.0 {
                return self.approach(scratch, Spot { triangle: entered / 3, position: middle }, position);
            }
            let Some(twin) = mesh.twin(exit) else { return self.leave_wall(scratch, exit, position) };
            entered = twin;
        }
    }

    /// The spot nearest a position on the whole wall that an edge is a piece of.
    fn nearest_on_wall(&self, piece: u32, position: DVec2) -> Spot {
        let [from, to] = self.mesh.ends(piece);
        let wall = self.piece_of_wall(self.corner_of(self.mesh.origin(piece)), |site| {
            (position - site).dot(to - from) > 0.0
        });
        Spot { triangle: wall / 3, position: closest_on_segment(position, self.mesh.ends(wall)) }
    }

    fn leave_wall(&self, scratch: &mut Scratch, wall: u32, position: DVec2) -> Spot {
        self.approach(scratch, self.nearest_on_wall(wall, position), position)
    }

    /// Walks to a position, or as near to it as the walls in the way allow.
    fn approach(&self, scratch: &mut Scratch, mut spot: Spot, position: DVec2) -> Spot {
        for _ in 0..DETOURS {
            if let Some(arrived) = self.mesh.walk(scratch, spot, position, 0.0) {
                return arrived;
            }
            let nearer = self
                .mesh
                .trace(scratch, spot, position, 0.0)
                .map(|hit| self.nearest_on_wall(hit.wall, position));
            match nearer
                .filter(|nearer| nearer.position.distance(position) < spot.position.distance(position))
            {
                Some(nearer) => spot = nearer,
                None => break,
            }
        }
        spot
    }
}
