//! Times what a request costs the game's thread: making it, and taking its answer.

use std::time::{Duration, Instant};

use clearway::{Answer, AreaPlan, Areas, Query, Result, Worker};

const BATCH: u32 = 1000;

fn main() -> Result<()> {
    let hall = Areas::new(AreaPlan::new().add_rectangle("hall", [0, 0], [9, 9]))?;
    let (mut worker, mut found) = (Worker::new(hall, BATCH as usize)?, 0_u32);
    let (mut asking, mut polling) = (Vec::new(), Vec::new());
    for _ in 0..101 {
        let started = Instant::now();
        for _ in 0..BATCH {
            worker.path([1.0, 1.0], [8.0, 5.0], &Query::new(), |found: &mut u32, answer: Answer| {
                *found += u32::from(answer.result.is_ok());
            })?;
        }
        asking.push(started.elapsed() / BATCH);
        let mut busy = Duration::ZERO;
        while worker.pending() > 0 {
            std::thread::sleep(Duration::from_millis(5));
            let started = Instant::now();
            worker.poll(&mut found);
            busy += started.elapsed();
        }
        polling.push(busy / BATCH);
    }
    let [asking, polling] = [asking, polling].map(|mut times| *times.select_nth_unstable(50).1);
    println!("{found} paths; for each, {asking:?} to ask and {polling:?} to take the answer");
    Ok(())
}
