//! Two groups swap ends of a courtyard, and their tracks are drawn in `crowd.svg`.

use clearway::{Agent, AgentState, BakeOptions, Crowd, Point, Query, View};

fn main() -> clearway::Result<()> {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj");
    let map = clearway::bake_file(level, &BakeOptions::new())?;
    let ends = [Point::from([6.0, 0.0, 14.0]), Point::from([34.0, 0.0, 20.5])];

    let mut crowd = Crowd::new();
    for index in 0..60 {
        let start = map.random_point(ends[index % 2], 5.0, index as u64, &Query::new().radius(0.25))?;
        crowd.add(&map, Agent::new(start).goal(ends[1 - index % 2]).radius(0.25))?;
    }

    let (mut tracks, mut seconds) = (vec![Vec::new(); crowd.len()], 0.0);
    while seconds < 120.0 && crowd.agents().any(|agent| agent.state != AgentState::Arrived) {
        crowd.step(&map, 0.1)?;
        seconds += 0.1;
        tracks.iter_mut().zip(crowd.agents()).for_each(|(track, agent)| track.push(agent.position));
    }
    let arrived = crowd.agents().filter(|agent| agent.state == AgentState::Arrived).count();
    println!("{arrived} of {} arrived in {seconds:.0} s", crowd.len());

    let mut sketch = map.sketch(&View::new().storey(0))?;
    sketch.add_tracks(tracks.iter().map(|track| (track, 0.25)));
    sketch.save("crowd.svg")
}
