//! Agents with little room: under obstacles, in gaps that they just fit, in nooks, and at one goal.

use clearway::{Agent, AgentState, Crowd, Edit};
use glam::{DVec2, dvec2};

use super::trial::{Block, STEP, Trial, gap_to, grid};
use crate::support::walked::PLACINGS;

/// A room of 4 by 4 in the south-west corner, with a doorway to the east.
const ROOM: [Block; 3] = [[0.0, 4.0, 4.2, 4.2], [4.0, 0.0, 4.2, 1.0], [4.0, 2.0, 4.2, 4.0]];
const DOOR: Block = [4.0, 0.9, 4.2, 2.1];

#[test]
fn an_agent_steps_out_of_an_obstacle_through_no_wall_and_no_door() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut trial in Trial::each([9.0, 8.0], &ROOM) {
        for round in 0..45 {
            let mut tenths = |low: u32, high: u32| f64::from(random.u32(low..=high)) / 10.0;
            let from = dvec2(tenths(25, 36), tenths(4, 36));
            // It leaves floor to the west, which may be further than that beyond the walls.
            let cover = [tenths(8, 15), from.y - tenths(5, 30), tenths(37, 46), from.y + tenths(5, 30)];
            trial.crowd = Crowd::new();
            let id = trial.crowd.add(&trial.world, Agent::new(trial.point(from))).unwrap();
            let mut edit = Edit::new().obstacle("crate", trial.obstacle(cover));
            // The door is open, is shut, or shuts while the agent is on its way.
            let shuts_at = [None, Some(0), Some(2)][round % 3];
            for step in 0..120 {
                if shuts_at == Some(step) {
                    edit = edit.obstacle("door", trial.obstacle(DOOR));
                }
                trial.world.edit(&std::mem::take(&mut edit)).unwrap();
                let was = trial.at(id);
                trial.crowd.step(&trial.world, STEP).unwrap();
                let at = trial.at(id);
                assert!(
                    trial.clearance(at) > 0.2 && at.distance(was) < 1.401 * STEP,
                    "{from} {cover:?}: {at}"
                );
                assert!(shuts_at.is_none() || at.x < 4.0, "{from} {cover:?}: {at}");
            }
            assert!(
                trial.state(id) == AgentState::Idle && gap_to(cover, trial.at(id)) > 0.299,
                "{from} {cover:?}"
            );
            trial.world.edit(&Edit::new().obstacle("door", trial.obstacle(DOOR))).unwrap();
            trial.world.edit(&Edit::new().remove("door").remove("crate")).unwrap();
        }
    }
}

#[test]
fn an_agent_that_is_covered_in_a_shut_room_stays_until_the_door_opens() {
    for mut trial in Trial::each([9.0, 8.0], &ROOM) {
        let id = trial.crowd.add(&trial.world, Agent::new(trial.point([3.0, 1.5]))).unwrap();
        let (cover, door) = (trial.obstacle([-1.0, -1.0, 4.1, 4.1]), trial.obstacle(DOOR));
        trial.world.edit(&Edit::new().obstacle("crate", cover).obstacle("door", door)).unwrap();
        trial.run(2.0);
        assert!(trial.state(id) == AgentState::OffMap && trial.at(id).distance(dvec2(3.0, 1.5)) < 1e-3);
        trial.world.edit(&Edit::new().remove("door")).unwrap();
        trial.run(2.0);
        assert!(trial.state(id) == AgentState::Idle && trial.at(id).x > 4.39);
    }
}

#[test]
fn agents_pass_through_a_gap_of_exactly_their_width() {
    for (placing, radius) in PLACINGS.into_iter().zip([0.5, 0.4, 0.25, 0.5, 0.3]) {
        let walls = [[4.0, 0.0, 7.0, 3.0 - radius], [4.0, 3.0 + radius, 7.0, 6.0]];
        let mut trial = Trial::new([11.0, 6.0], &walls, 1, placing);
        for y in [3.0, 1.0, 5.0] {
            trial.add(trial.agent([1.0, y], [10.0, y]).radius(radius), 1.4);
        }
        trial.run_until(30.0, Trial::have_arrived);
    }
}

#[test]
fn agents_that_meet_in_a_passage_with_nooks_get_past_each_other() {
    // Each side has a recess that is too shallow to pass in.
    let walls = [
        [4.0, 0.0, 8.0, 2.4],
        [4.0, 2.4, 5.0, 2.65],
        [5.8, 2.4, 8.0, 2.65],
        [4.0, 3.6, 8.0, 6.0],
        [4.0, 3.35, 6.2, 3.6],
        [7.0, 3.35, 8.0, 3.6],
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..15 {
        let mut trial = Trial::new([12.0, 6.0], &walls, round % 2, PLACINGS[round % 5]);
        for x in [3.5, 4.5, 5.4, 6.6, 7.5, 8.5] {
            trial.send(
                [x, 3.0],
                [if x < 4.0 + 4.0 * random.f64() { 11.0 } else { 1.0 }, 1.0 + 4.0 * random.f64()],
            );
        }
        trial.run_until(60.0, Trial::have_left);
    }
}

#[test]
fn a_group_comes_to_rest_just_beyond_a_single_file_passage() {
    for mut trial in Trial::each([18.0, 8.0], &[[6.0, 0.0, 10.0, 3.5], [6.0, 4.5, 10.0, 8.0]]) {
        grid([1.0, 1.0], [4, 7], 1.0).for_each(|from| _ = trial.send(from, [11.0, 4.0]));
        trial.come_to_rest(55.0);
        assert!(trial.have_arrived());
    }
}

#[test]
fn goals_that_almost_coincide_are_one() {
    let mut random = fastrand::Rng::with_seed(3);
    for mut trial in Trial::each([16.0, 16.0], &[]) {
        for from in grid([1.0, 1.0], [5, 5], 1.0) {
            trial.send(from, 10.0 + DVec2::from_angle(7.0 * random.f64()) * 0.05 * random.f64());
        }
        trial.come_to_rest(30.0);
        assert!(trial.have_arrived());
    }
}
