//! Bakes a level once, finds paths for three sizes of agent, and draws them in `courtyard.png`.

use clearway::{BakeOptions, Query, View};

fn main() -> clearway::Result<()> {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj");
    let map = clearway::bake_file(level, &BakeOptions::new())?;
    let mut sketch = map.sketch(&View::new())?;
    for radius in [0.3, 0.7, 1.2] {
        match map.path([2.5, 0.0, 4.0], [19.0, 3.0, 2.5], &Query::new().radius(radius)) {
            Ok(path) => {
                println!("radius {radius}: {:.2} m through {} points", path.length(), path.points().len());
                sketch.add_path(&path, radius);
            }
            Err(error) => println!("radius {radius}: {error}"),
        }
    }
    sketch.save("courtyard.png")
}
