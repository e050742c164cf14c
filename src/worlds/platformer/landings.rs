//! Which waypoints a flight may land on.

use glam::DVec2;

use super::ground::GroundGraph;
use super::level::Material;
use super::marks::{Footing, WaypointPlacer};

/// For each waypoint, whether it has a firm footing and is at least the margin from any brink or hazard along its floor.
pub fn allowed(marker: &WaypointPlacer, ground: &GroundGraph) -> Vec<bool> {
    let (stops, margin) = (&ground.stops, marker.options.margin);
    let is_danger = |stop: u32| {
        let (node, reach) = (stops[stop as usize], DVec2::X * marker.outline.weld);
        let meets_hazard = || {
            marker
                .obstacles
                .near([node.position - reach, node.position + reach])
                .any(|hull| hull.material == Material::Hazard)
        };
        node.footing == Footing::Brink || (ground.walks(stop).count() == 1 && meets_hazard())
    };
    let numbers = 0..stops.len() as u32;
    let mut room: Vec<f64> = numbers
        .clone()
        .map(|stop| if margin > 0.0 && is_danger(stop) { 0.0 } else { f64::INFINITY })
        .collect();
    // Waypoints are numbered from left to right, so one sweep each way carries the distances along every floor.
    for stop in numbers.clone().chain(numbers.rev()) {
        for walk in ground.walks(stop) {
            let [from, to] = [walk.from, walk.to].map(|end| end as usize);
            room[from] = room[from].min(room[to] + (stops[to].position.x - stops[from].position.x).abs());
        }
    }
    stops.iter().zip(room).map(|(stop, room)| stop.footing <= Footing::Firm && room >= margin).collect()
}
