//! Finds the place on a floor or ladder that a point stands for.

use glam::DVec2;

use super::boxes::Boxes;
use super::level::Material;
use super::link::PlatformLink;
use super::network::Network;
use crate::base::geom::{Stroke, closest_on_segment};

/// A position part of the way along a walk or climb.
#[derive(Clone, Copy)]
pub struct LinkPoint {
    pub link: PlatformLink,
    pub position: DVec2,
}

pub struct Locator {
    links: Boxes,
    walls: Boxes,
}

impl Locator {
    pub fn new(network: &Network) -> Self {
        let links = (0..).zip(&network.links).filter(|(_, link)| !link.is_airborne());
        let walls = (0..).zip(&network.segments).filter(|(_, segment)| segment.material == Material::Solid);
        Self {
            links: Boxes::new(links.map(|(index, link)| (index, network.ends(link)))),
            walls: Boxes::new(walls.map(|(index, segment)| (index, segment.ends))),
        }
    }

    /// The nearest spot within `snap` that is not behind anything solid.
    pub fn locate(&self, network: &Network, point: DVec2, snap: f64) -> Option<LinkPoint> {
        let within = |reach: f64| {
            let mut spots: Vec<(f64, u32, LinkPoint)> = Vec::new();
            for index in self.links.near([point; 2], reach) {
                let link = network.links[index as usize];
                let position = closest_on_segment(point, network.ends(&link));
                if position.distance(point) <= reach {
                    spots.push((position.distance(point), index, LinkPoint { link, position }));
                }
            }
            spots.sort_unstable_by_key(|&(distance, index, _)| (distance.to_bits(), index));
            spots.into_iter().map(|(.., spot)| spot).find(|spot| self.sees(network, point, spot))
        };
        // Nearly every query is on a floor already.
        let standing = within(network.weld).map(|spot| LinkPoint { position: point, ..spot });
        let close = || within(snap.min(network.spacing) + network.weld);
        standing.or_else(close).or_else(|| (snap > network.spacing).then(|| within(snap)).flatten())
    }

    fn sees(&self, network: &Network, point: DVec2, spot: &LinkPoint) -> bool {
        let tolerance = network.weld / 8.0;
        let sight = Stroke::between(point, spot.position);
        let crosses = |index: u32| {
            let [a, b] = network.segments[index as usize].ends;
            let wall = Stroke::between(a, b);
            let [before, after] = [point, spot.position].map(|end| wall.local(end).y);
            let [left, right] = [a, b].map(|end| sight.local(end).y);
            before.min(after) < -tolerance
                && before.max(after) > tolerance
                && left.min(right) <= tolerance
                && left.max(right) >= -tolerance
        };
        !self.walls.near([point, spot.position], tolerance).any(crosses)
    }
}
