//! Queries on other threads while a world is edited.

use clearway::{Answer, Edit, Obstacle, Worker, World};

use crate::support::{assert_near, plan, radius};

fn pillar(x: f64) -> Edit {
    Edit::new().obstacle("pillar", Obstacle::cuboid([1.0, 1.0], 1.0).at([x, 5.0]))
}

#[test]
fn a_snapshot_answers_as_it_did_while_another_thread_edits() {
    let mut map = plan([40.0, 10.0], 0.5, |_, _| true);
    let (send, receive) = std::sync::mpsc::channel::<(clearway::Map, f64)>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            for (snapshot, x) in receive {
                let hit = snapshot.trace([1.0, 5.0], [39.0, 5.0], &radius(0.5)).unwrap().unwrap();
                assert_near(hit.point[0], x - 1.0, 1e-6);
            }
        });
        for x in (0..300).map(|step| 5.0 + f64::from(step) / 10.0) {
            map.edit(&pillar(x)).unwrap();
            send.send((map.clone(), x)).unwrap();
        }
        drop(send);
    });
}

#[test]
fn a_worker_edits_a_shared_world_and_hands_it_back() {
    let shared: std::sync::Arc<World> = plan([40.0, 10.0], 0.5, |_, _| true).into();
    let (mut worker, mut returned) = (Worker::new(shared.clone(), 4).unwrap(), None);
    let keep = |returned: &mut Option<World>, answer: Answer<clearway::Result<World>>| {
        *returned = answer.result.unwrap().ok()
    };
    worker.edit(|world| world.edit(&pillar(20.0)).map(|_| world.clone()), keep).unwrap();
    while worker.pending() > 0 {
        worker.poll(&mut returned);
    }
    let is_blocked = |world: &World| world.trace([1.0, 5.0], [39.0, 5.0], &radius(0.0)).unwrap().is_some();
    assert!(is_blocked(&returned.unwrap()) && !is_blocked(&shared));
}
