//! Builds one level for two characters, prints their moves, and draws the goblin's in `cave.png`.

use clearway::{Level, LevelOptions, Platformer, PlatformerOptions, Query, View};

fn main() -> clearway::Result<()> {
    let level =
        Level::import(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cave.json"), &LevelOptions::new())?;
    let goblin = PlatformerOptions::new().physics(20.0, 10.0, 4.0).body(0.6, 1.2).timestep(1.0 / 60.0);
    let (start, treasure) = ([1.0, 0.0], [1.0, 9.0]);

    let world = Platformer::new(&level, &goblin)?;
    let path = world.path(start, treasure, &Query::new())?;
    for step in path.moves() {
        println!(
            "goblin: {:5} to {:.2?} at {:.2?} for {:.2} s",
            step.kind, step.to, step.velocity, step.duration
        );
    }

    let dog = goblin.body(1.0, 0.6).climb_speed(0.0);
    if let Err(error) = Platformer::new(&level, &dog)?.path(start, treasure, &Query::new()) {
        println!("dog: {error}");
    }

    let mut sketch = world.sketch(&View::new())?;
    sketch.add_path(&path, 0.0);
    sketch.save("cave.png")
}
