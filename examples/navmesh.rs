//! Imports a navmesh, makes its swamp dear and closes its bridge, and draws how the path changes.

use clearway::{Navmesh, NavmeshOptions, Query, View};

fn main() -> clearway::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/marsh.obj");
    let mut navmesh = Navmesh::import(file, &NavmeshOptions::new())?;
    let (from, to, query) = ([1.0, 0.0, 6.0], [17.0, 0.0, 1.0], Query::new().radius(0.3));
    let before = navmesh.path(from, to, &query)?;

    navmesh.set_weight(&navmesh.faces_named("swamp")?, 5.0)?;
    navmesh.set_open(&navmesh.faces_named("bridge")?, false)?;
    let after = navmesh.path(from, to, &query)?;
    println!(
        "{:.2} m by the bridge, {:.2} m round the swamp and by the ford",
        before.length(),
        after.length()
    );

    let mut sketch = navmesh.sketch(&View::new())?;
    sketch.add_path(&after, 0.3);
    sketch.save("marsh.png")
}
