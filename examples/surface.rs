//! Sends a sticky bot across a level, first by the shortest way and then by the fewest shots,
//! and draws both in `surface.png`.

use clearway::{Query, Surface, SurfaceOptions, View};

fn main() -> clearway::Result<()> {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj");
    let surface = Surface::import(level, &SurfaceOptions::new().spacing(0.8).range(8.0).radius(0.15))?;
    let mut sketch = surface.sketch(&View::new())?;
    for query in [Query::new(), Query::new().fewest_hops(true)] {
        let path = surface.path([2.5, 0.0, 4.0], [30.0, 0.0, 18.0], &query)?;
        println!("{} shots, {:.1} m:", path.points().len() - 1, path.length());
        for (point, normal) in path.points().iter().zip(path.normals()) {
            println!("  stick at {point:.2?}, facing {normal:.1?}");
        }
        sketch.add_path(&path, surface.radius());
    }
    sketch.save("surface.png")
}
