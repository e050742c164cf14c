//! A game loop that never waits for a path. A gate is closed while the first query is in flight.

use std::time::Duration;

use clearway::{Answer, AreaPlan, Areas, Path, Query, Worker, World};

#[derive(Default)]
struct Game {
    /// The guard's route, and the version of the world that it was found in.
    route: Option<(Path, u64)>,
}

fn ask(worker: &mut Worker<Game>) -> clearway::Result<()> {
    worker.path([1.0, 1.0], [7.0, 1.0], &Query::new(), |game: &mut Game, answer: Answer| {
        game.route = answer.result.ok().map(|path| (path, answer.version));
    })?;
    Ok(())
}

fn main() -> clearway::Result<()> {
    let mut plan = AreaPlan::new();
    plan.add_rectangle("hall", [0, 0], [4, 4]).add_rectangle("vault", [4, 0], [8, 4]).add_rectangle(
        "gallery",
        [0, 4],
        [8, 6],
    );
    let (mut worker, mut game) = (Worker::new(Areas::new(&plan)?, 256)?, Game::default());

    ask(&mut worker)?;
    let close = |world: &mut World| match world {
        World::Areas(areas) => areas.set_open("hall-vault", false).is_ok(),
        _ => false,
    };
    worker.edit(close, |_, answer| println!("version {}: closed: {:?}", answer.version, answer.result))?;

    while worker.pending() > 0 {
        std::thread::sleep(Duration::from_millis(16));
        worker.poll(&mut game);
        if let Some((path, version)) = game.route.take() {
            println!("version {version}: {:.2} m through {:?}", path.length(), path.gates());
            if version < worker.version() {
                println!("the world has changed since, so the guard asks again");
                ask(&mut worker)?;
            }
        }
    }
    Ok(())
}
