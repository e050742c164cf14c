//! Sends a crowd from random places to one goal in a single batch, and draws it in `crowd.svg`.

use clearway::{BakeOptions, Point, Query, View};

fn main() -> clearway::Result<()> {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj");
    let map = clearway::bake_file(level, &BakeOptions::new())?;
    let (meeting, exit) = (Point::from([6.0, 0.0, 14.0]), Point::from([34.0, 0.0, 20.5]));

    // Giving each agent its own preferred clearance spreads the crowd out at corners.
    let mut queries = Vec::new();
    for agent in 0..12_u32 {
        let query = Query::new().radius(0.25).preferred_clearance(0.1 * f64::from(agent)).corridor(true);
        queries.push((map.random_point(meeting, 6.0, agent.into(), &query)?, exit, query));
    }
    let mut sketch = map.sketch(&View::new().storey(0))?;
    for path in map.paths(&queries) {
        let path = path?;
        let gates = path.corridor().into_iter().flat_map(|corridor| &corridor.gates);
        let narrowest = gates.map(|gate| gate.width).fold(f64::INFINITY, f64::min);
        println!("{:.1} m, with room for {} abreast", path.length(), (narrowest / 0.5).floor());
        sketch.add_path(&path, 0.0);
    }
    sketch.save("crowd.svg")
}
