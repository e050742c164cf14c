//! Queries off the game's thread.

use std::sync::{Arc, mpsc};

use clearway::{Answer, AreaPlan, Areas, Point, Query, QueryError, Ticket, Worker, World};

fn rooms() -> Areas {
    let mut plan = AreaPlan::new();
    plan.add_rectangle("a", [0, 0], [4, 4]).add_rectangle("b", [4, 0], [8, 4]).add_rectangle(
        "c",
        [0, 4],
        [8, 6],
    );
    Areas::new(&plan).unwrap()
}

fn fixture(name: &str) -> Arc<World> {
    World::load(format!("{}/tests/fixtures/{name}.nav", env!("CARGO_MANIFEST_DIR"))).unwrap().into()
}

fn keep<T>(answers: &mut Vec<Answer<T>>, answer: Answer<T>) {
    answers.push(answer);
}

fn drain<Game>(worker: &mut Worker<Game>, game: &mut Game) {
    while worker.pending() > 0 {
        worker.poll(game);
        std::thread::yield_now();
    }
}

/// Keeps the worker's thread busy until the returned value is dropped.
fn hold<Game>(worker: &mut Worker<Game>) -> mpsc::Sender<()> {
    let ((release, released), (start, started)) = (mpsc::channel(), mpsc::channel());
    worker.run(move |_| start.send(()).map(|()| released.recv()), |_, _| {}).unwrap();
    started.recv().unwrap();
    release
}

#[test]
fn every_kind_of_world_answers_as_it_does_directly() {
    let map = crate::support::plan([9.0, 9.0], 1.0, |x, y| x > 5.0 || y > 5.0);
    let cases: [(Arc<World>, Point, Point); 5] = [
        (map.into(), [1.0, 8.0].into(), [6.0, 1.0].into()),
        (fixture("navmesh"), [0.5, 0.0, 0.5].into(), [1.5, 0.0, 0.5].into()),
        (rooms().into(), [1.0, 1.0].into(), [7.0, 1.0].into()),
        (fixture("platformer"), [1.0, 0.0].into(), [8.0, 1.0].into()),
        (fixture("surface"), [0.5, 0.0, 0.6].into(), [2.5, 0.0, 0.6].into()),
    ];
    let (mut worker, mut answers, query) =
        (Worker::new(rooms(), 16).unwrap(), Vec::new(), Query::new().snap(50.0));
    for (world, from, to) in &cases {
        worker.swap(world.clone()).unwrap();
        worker.path(*from, *to, &query, keep).unwrap();
    }
    drain(&mut worker, &mut answers);
    assert_eq!(answers.iter().map(|answer| answer.version).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
    for ((world, from, to), answer) in cases.iter().zip(answers) {
        assert_eq!(answer.result.unwrap(), world.path(*from, *to, &query).unwrap());
    }
}

#[test]
fn j4_a_gate_closed_in_flight_changes_later_answers_only() {
    let shared: Arc<World> = rooms().into();
    for world in [rooms().into(), shared.clone()] {
        let (mut worker, mut answers) = (Worker::new(world, 8).unwrap(), Vec::new());
        let held = hold(&mut worker);
        worker.path([1.0, 1.0], [7.0, 1.0], &Query::new(), keep).unwrap();
        let close = |world: &mut World| {
            if let World::Areas(areas) = world {
                areas.set_open("a-b", false).unwrap()
            }
        };
        assert_eq!(worker.edit(close, |_, answer| answer.result.unwrap()), Ok(1));
        worker.path([1.0, 1.0], [7.0, 1.0], &Query::new(), keep).unwrap();
        drop(held);
        drain(&mut worker, &mut answers);
        let seen: Vec<_> =
            answers.iter().map(|it| (it.version, it.result.as_ref().unwrap().gates().len())).collect();
        assert_eq!(seen, [(0, 1), (1, 2)]);
    }
    assert_eq!(shared.path([1.0, 1.0], [7.0, 1.0], &Query::new()).unwrap().gates(), ["a-b"]);
}

#[test]
fn a_busy_worker_never_holds_up_the_game() {
    let (mut worker, mut answers) = (Worker::new(rooms(), 3).unwrap(), Vec::new());
    let held = hold(&mut worker);
    let skipped = worker.run(|_| unreachable!("it was cancelled"), keep).unwrap();
    worker.run(|_| std::thread::current().id(), keep).unwrap();
    assert!(worker.run(|_| (), |_, _| {}).is_err() && worker.swap(rooms()).is_err());
    assert_eq!((worker.cancel(skipped), worker.poll(&mut answers), worker.version()), (true, 0, 0));
    drop(held);
    drain(&mut worker, &mut answers);
    assert_eq!((&answers[0].result, worker.cancel(skipped)), (&Err(QueryError::Cancelled), false));
    assert!(answers[1].result.as_ref().is_ok_and(|&id| id != std::thread::current().id()));
    assert!(Worker::<()>::new(rooms(), 0).is_err());
}

#[test]
fn a_panic_comes_back_as_an_error_and_the_worker_goes_on() {
    let (mut worker, mut answers) = (Worker::new(rooms(), 4).unwrap(), Vec::new());
    worker.run(|_| panic!("out of {}", 7), keep).unwrap();
    worker.run(|_| 5, keep).unwrap();
    drain(&mut worker, &mut answers);
    let results: Vec<_> = answers.into_iter().map(|answer| answer.result).collect();
    assert_eq!(results, [Err(QueryError::Panicked("out of 7".into())), Ok(5)]);
}

#[test]
fn closing_answers_everything_and_dropping_joins_the_thread() {
    let world: Arc<World> = rooms().into();
    let (mut worker, mut answers) = (Worker::new(world.clone(), 500).unwrap(), Vec::new());
    let tickets: Vec<Ticket> =
        (0..500).map(|_| worker.path([1.0, 1.0], [7.0, 1.0], &Query::new(), keep).unwrap()).collect();
    worker.close(&mut answers);
    assert_eq!(answers.iter().map(|answer| answer.ticket).collect::<Vec<_>>(), tickets);
    assert!(answers.iter().all(|answer| matches!(answer.result, Ok(_) | Err(QueryError::Cancelled))));
    drop(Worker::<()>::new(world.clone(), 1).unwrap());
    assert_eq!(Arc::strong_count(&world), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_worker_sleeps() {
    let (mut worker, mut answers) = (Worker::new(rooms(), 1).unwrap(), Vec::new());
    worker.run(|_| std::fs::canonicalize("/proc/thread-self").unwrap(), keep).unwrap();
    drain(&mut worker, &mut answers);
    let file = answers.remove(0).result.unwrap().join("status");
    let status = || {
        std::thread::sleep(std::time::Duration::from_millis(30));
        let text = std::fs::read_to_string(&file).unwrap();
        text.lines().filter(|line| line.starts_with("State") || line.contains("ctxt")).collect::<String>()
    };
    // A thread that spins is never asleep, and one that naps is switched to again and again.
    assert!((0..100).any(
        |_| matches!([status(), status()], [before, after] if before == after && before.contains("sleeping"))
    ));
}

#[test]
fn a_million_requests_each_get_exactly_one_outcome() {
    const REQUESTS: usize = 1_000_000;
    /// Each request's ticket, the version when it was made, whether it was cancelled, and its outcomes.
    type Ledger = Vec<(Ticket, u64, bool, u8)>;
    // Only even versions have floor under the goal, so each answer shows which world gave it.
    let worlds: [Arc<World>; 2] =
        [9, 3].map(|side| Areas::new(AreaPlan::new().add_rectangle("a", [0, 0], [side, 3])).unwrap().into());
    let (mut worker, mut ledger) = (Worker::<Ledger>::new(worlds[0].clone(), 1000).unwrap(), Ledger::new());
    let (mut random, mut refused) = (fastrand::Rng::with_seed(6), 0);
    while ledger.len() < REQUESTS {
        let (index, goal) = (ledger.len(), [5.0 + random.f64(), 1.0]);
        let check = move |ledger: &mut Ledger, answer: Answer| {
            let (ticket, version, is_cancelled, outcomes) = &mut ledger[index];
            *outcomes += 1;
            let expected = match *version % 2 {
                _ if *is_cancelled => Err(QueryError::Cancelled),
                0 => Ok(goal.into()),
                _ => Err(QueryError::GoalOffMap),
            };
            assert_eq!(
                (answer.ticket, answer.version, answer.result.map(|path| path.points()[1])),
                (*ticket, *version, expected)
            );
        };
        let accepted = worker.path([1.0, 1.0], goal, &Query::new().snap(0.0), check);
        ledger.extend(accepted.map(|ticket| (ticket, worker.version(), false, 0)));
        if accepted.is_err() {
            refused += 1;
            std::thread::yield_now();
        }
        match random.u32(..3000) {
            0..300 => {
                let (ticket, _, is_cancelled, outcomes) =
                    &mut ledger[index.saturating_sub(random.usize(1..1500))];
                assert_eq!(worker.cancel(*ticket), *outcomes == 0);
                *is_cancelled |= *outcomes == 0;
            }
            300..310 => drop(worker.swap(worlds[(worker.version() as usize + 1) % 2].clone())),
            roll if roll < 314 || accepted.is_err() => drop(worker.poll(&mut ledger)),
            _ => {}
        }
    }
    drain(&mut worker, &mut ledger);
    let cancelled = ledger.iter().filter(|entry| entry.2).count();
    println!("{cancelled} cancelled, {} swaps, {refused} refused", worker.version());
    assert!(ledger.iter().all(|&(.., outcomes)| outcomes == 1));
    assert!(cancelled > 10_000 && worker.version() > 1000 && refused > 50);
}
