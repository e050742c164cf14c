//! Bakes a plan made in code, and queries it from its bytes. This needs none of the crate's features.

use clearway::{BakeOptions, Map, Query, Route, Scene};

fn main() -> clearway::Result<()> {
    let rows = ["....#.......", "....#..##...", ".......##...", "....#.......", "....#......."];
    let free = rows.concat().chars().map(|cell| cell == '.').collect();
    let bytes =
        clearway::bake(&Scene::occupancy(12, 5, free)?, &BakeOptions::new().cell_size(0.5))?.to_bytes();

    let map = Map::from_bytes(&bytes)?;
    let (start, goal, robot) = ([0.5, 0.5], [5.5, 1.0], Query::new().radius(0.2));
    println!("clearance at the start: {} m", map.clearance(start)?);
    if let Some(hit) = map.trace(start, goal, &robot)? {
        println!("a straight line stops after {:.2} m", hit.distance);
    }
    for route in [Route::Short, Route::Exact, Route::Centre] {
        println!("{route:?}: {:.3} m", map.path(start, goal, &robot.route(route))?.length());
    }
    Ok(())
}
