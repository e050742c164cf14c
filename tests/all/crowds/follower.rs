//! One agent that remembers its place on a path.

use clearway::{Edit, Follower, QueryError};
use glam::{DVec2, dvec2};

use super::trial::Trial;
use crate::support::radius;

const ZIGZAG: [[f64; 4]; 2] = [[6.0, 0.0, 7.0, 7.0], [12.0, 3.0, 13.0, 10.0]];
const GOAL: DVec2 = dvec2(18.0, 8.0);

/// A follower from a corner to the goal, and the length of its path.
fn follower(trial: &Trial) -> (Follower, f64) {
    let path = trial.world.path(trial.point([1.0, 1.0]), trial.point(GOAL), &radius(0.4)).unwrap();
    (Follower::new(&trial.world, &path, &radius(0.4)).unwrap(), path.length())
}

/// Walks from a point to the goal, and returns how far that was.
fn walk(trial: &Trial, follower: &mut Follower, mut at: DVec2, stride: f64, least_clearance: f64) -> f64 {
    let mut walked = 0.0;
    for _ in 0..2000 {
        let next =
            at.move_towards(trial.drawn(follower.steer(&trial.world, trial.point(at)).unwrap()), stride);
        walked += std::mem::replace(&mut at, next).distance(next);
        assert!(trial.clearance(at) > least_clearance, "{at}");
        if at.distance(GOAL) < 1e-6 {
            return walked;
        }
    }
    panic!("stuck at {at}");
}

#[test]
fn it_walks_the_path_and_knows_what_is_left() {
    for trial in Trial::each([20.0, 10.0], &ZIGZAG) {
        for stride in [0.03, 0.5] {
            let (mut follower, length) = follower(&trial);
            assert!((follower.remaining() - length).abs() < 1e-6);
            assert!((walk(&trial, &mut follower, dvec2(1.0, 1.0), stride, 0.39) - length).abs() < 0.05);
            assert!(follower.remaining() <= stride + 1e-6);
        }
    }
}

#[test]
fn it_leads_back_an_agent_that_was_pushed_behind_a_wall() {
    for trial in Trial::each([20.0, 10.0], &ZIGZAG) {
        let (mut follower, mut at) = (follower(&trial).0, dvec2(1.0, 1.0));
        while at.x < 8.0 {
            at = at.move_towards(trial.drawn(follower.steer(&trial.world, trial.point(at)).unwrap()), 0.1);
        }
        walk(&trial, &mut follower, dvec2(5.0, 4.0), 0.05, 0.3);
    }
}

#[test]
fn it_notices_a_change_that_blocks_the_path_and_no_other() {
    for mut trial in Trial::each([20.0, 10.0], &ZIGZAG) {
        let (mut follower, start) = (follower(&trial).0, trial.point([1.0, 1.0]));
        trial.world.edit(&Edit::new().obstacle("crate", trial.obstacle([4.0, 0.5, 5.0, 2.0]))).unwrap();
        assert!(follower.steer(&trial.world, start).is_ok());
        trial.world.edit(&Edit::new().obstacle("door", trial.obstacle([12.0, -1.0, 13.0, 4.0]))).unwrap();
        assert_eq!(follower.steer(&trial.world, start), Err(QueryError::Unreachable));
        trial.world.edit(&Edit::new().remove("door")).unwrap();
        walk(&trial, &mut follower, dvec2(1.0, 1.0), 0.1, 0.39);
    }
}
