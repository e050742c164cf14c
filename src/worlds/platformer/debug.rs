//! A platformer graph as lines and triangles.

use glam::DVec2;

use super::Platformer;
use crate::values::debug::{DebugMesh, LINK, WALL};

impl Platformer {
    /// The level's segments and every move's line or arc, with a strip under each walk in its group's colour.
    pub fn debug_mesh(&self) -> DebugMesh {
        let (network, mut debug) = (&self.network, DebugMesh::default());
        network
            .segments
            .iter()
            .for_each(|segment| debug.add_line(segment.ends.map(|end| network.point(end)), WALL));
        for link in network.links.iter().filter(|link| link.is_airborne() || link.from < link.to) {
            let [from, to] = network.ends(link);
            let points: Vec<_> = [from]
                .into_iter()
                .chain(network.arc(link))
                .chain([to])
                .map(|point| network.point(point))
                .collect();
            points.windows(2).for_each(|chord| debug.add_line([chord[0], chord[1]], LINK));
            if !link.is_airborne() {
                let (down, group) =
                    (DVec2::NEG_Y * network.spacing / 4.0, network.waypoints[link.from as usize].group);
                for half in [[from, to, to + down], [from, to + down, from + down]] {
                    debug.add_triangle(half.map(|corner| network.point(corner)), group);
                }
            }
        }
        debug
    }
}
