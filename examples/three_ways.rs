//! Sends a soldier, a hovercraft and a rat across one map, and draws their three ways in `three-ways.png`.

use clearway::{BakeOptions, Edit, Filter, Link, Obstacle, Query, Stage, View};

fn main() -> clearway::Result<()> {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/crossing.obj");
    let options = BakeOptions::new().step(0.2).low_height(0.3).drop_height(3.0);
    // All but the inside of the wall is reached from its top.
    let mut map = clearway::bake_file(level, &options.reachable_from([20.0, 3.0, 4.0]))?;
    let bog = Obstacle::prism(&[[0.0, 0.0], [6.0, -1.0], [7.0, 3.5], [1.0, 4.0]], 1.0).at([8.0, -0.5, 6.0]);
    let ladder = Link::new([18.4, 0.0, 4.0], [19.6, 3.0, 4.0]).kind("ladder").cost(6.0).radius(0.5);
    // The level's materials are kinds of zone already.
    map.edit(
        &Edit::new().zone("bog", "mud", bog).link("ladder", ladder).weight("mud", 4.0).weight("water", 8.0),
    )?;

    let agents = [
        ("soldier", 0.4, Filter::new()),
        ("hovercraft", 1.2, Filter::new().weight("water", 0.5).weight("mud", 1.0).close("drop")),
        ("rat", 0.1, Filter::new().agent_height(0.3).close("ladder").close("water")),
    ];
    let mut paths = Vec::new();
    for (name, radius, filter) in agents {
        let path =
            map.filtered(&filter)?.path([3.0, 0.0, 12.0], [37.0, 0.0, 12.0], &Query::new().radius(radius))?;
        let moves: Vec<String> = path.moves().iter().map(|step| step.kind.to_string()).collect();
        let (length, cost, low) = (path.length(), path.cost(), path.low_stretches().len());
        println!(
            "{name}: {length:.1} m at a cost of {cost:.1}, with {low} low stretches and the moves {moves:?}"
        );
        paths.push((path, radius));
    }

    let view = paths
        .iter()
        .map(|(path, _)| path)
        .fold(View::new().stage(Stage::Borders).pixels(1000), View::storeys_of);
    let mut sketch = map.sketch(&view)?;
    paths.iter().for_each(|(path, radius)| sketch.add_path(path, *radius));
    sketch.save("three-ways.png")
}
