//! Agents get past each other, arrive, and come to rest.

use clearway::{Agent, AgentState};
use glam::{DVec2, dvec2};

use super::trial::{STEP, Trial, grid};
use crate::support::seeds;
use crate::support::walked::PLACINGS;

/// A passage along the middle of a floor that is 8 wide.
fn passage([from, to]: [f64; 2], width: f64) -> [[f64; 4]; 2] {
    [[from, 0.0, to, 4.0 - width / 2.0], [from, 4.0 + width / 2.0, to, 8.0]]
}

#[test]
fn opposite_streams_form_lanes() {
    for mut trial in Trial::each([30.0, 3.0], &[]) {
        for from in grid([1.0, 0.6], [8, 4], 0.6) {
            trial.add(trial.agent(from, [29.5, from.y]).radius(0.22), 1.4);
            trial.add(trial.agent([30.0 - from.x, from.y], [0.5, from.y]).radius(0.22), 1.4);
        }
        trial.run_until(1.4 * 30.0 / 1.4, Trial::have_left);
    }
}

#[test]
fn agents_take_turns_in_single_file() {
    for mut trial in Trial::each([22.0, 8.0], &passage([8.0, 14.0], 0.8)) {
        for from in grid([1.5, 2.0], [3, 4], 1.2) {
            trial.send(from, [21.0, from.y]);
            trial.send([22.0 - from.x, from.y], [1.0, from.y]);
        }
        let mut has_waited = false;
        trial.run_until(70.0, |trial| {
            has_waited |= trial.crowd.agents().any(|agent| agent.state == AgentState::Waiting);
            trial.have_left()
        });
        assert!(has_waited);
    }
}

#[test]
fn idlers_are_moved_out_of_a_passage_that_they_fill() {
    for mut trial in Trial::each([20.0, 8.0], &passage([6.0, 12.0], 0.8)) {
        grid([6.5, 4.0], [8, 1], 0.7).for_each(|at| _ = trial.add(Agent::new(trial.point(at)), 1.4));
        trial.send([1.0, 4.0], [19.0, 4.0]);
        trial.run_until(30.0, Trial::have_arrived);
        trial.come_to_rest(5.0);
    }
}

#[test]
fn a_group_settles_round_its_goal_and_stands_still() {
    // In the open, in a corner and against a wall.
    let goals = [([20.0, 8.0], 4.0), ([29.5, 15.5], 7.2), ([20.0, 15.5], 6.0)];
    for (mut trial, (goal, reach)) in Trial::each([30.0, 16.0], &[]).into_iter().zip(goals) {
        let ids: Vec<_> = grid([1.0, 4.0], [8, 8], 0.9).map(|from| trial.send(from, goal)).collect();
        trial.come_to_rest(50.0);
        let furthest = ids.iter().map(|&id| trial.at(id).distance(goal.into())).fold(0.0, f64::max);
        assert!(trial.have_arrived() && furthest < reach, "{furthest}");
    }
}

#[test]
fn a_blocked_agent_takes_another_way_or_says_that_it_is_stuck() {
    for (other_door, state) in [(6.5, AgentState::Arrived), (8.0, AgentState::Stuck)] {
        let mut trial =
            Trial::new([12.0, 8.0], &[[6.0, 0.0, 6.5, 3.5], [6.0, 4.5, 6.5, other_door]], 0, PLACINGS[4]);
        trial.add(Agent::new(trial.point([6.25, 4.0])).driven(true), 1.4);
        let agent = trial.send([1.0, 4.0], [11.0, 4.0]);
        trial.run_until(30.0, |trial| trial.state(agent) == state);
    }
}

#[test]
fn the_higher_priority_keeps_nearer_to_its_line() {
    for first in [0, 1] {
        let mut trial = Trial::new([12.0, 6.0], &[], 1, PLACINGS[0]);
        let ids = [0_u8, 1].map(|side| {
            let [from, to] = [side, 1 - side].map(|end| [1.0 + 10.0 * f64::from(end), 3.0]);
            trial.add(trial.agent(from, to).priority(u8::from(side == first)), 1.4)
        });
        let mut strayed = [0.0; 2];
        trial.run_until(10.0, |trial| {
            strayed = [0, 1].map(|side| f64::max(strayed[side], (trial.at(ids[side]).y - 3.0).abs()));
            trial.have_arrived()
        });
        assert!(strayed[usize::from(first)] < strayed[usize::from(1 - first)], "{strayed:?}");
    }
}

#[test]
fn a_standing_crowd_parts_for_a_driven_agent() {
    let mut trial = Trial::new([16.0, 12.0], &[], 2, PLACINGS[0]);
    let ids: Vec<_> =
        grid([5.0, 3.5], [6, 6], 1.0).map(|at| trial.add(Agent::new(trial.point(at)), 1.4)).collect();
    let player = trial.crowd.add(&trial.world, Agent::new(trial.point([1.0, 6.2])).driven(true)).unwrap();
    for step in 0..420 {
        let at = dvec2(1.0 + f64::from(step) * STEP, 6.2);
        trial.crowd.move_to(&trial.world, player, trial.point(at)).unwrap();
        trial.step();
        assert!(
            trial.at(player).distance(at) < 1e-9 && ids.iter().all(|&id| trial.at(id).distance(at) > 0.54)
        );
    }
}

#[test]
fn an_agent_alone_keeps_to_its_acceleration_and_stops_on_its_goal() {
    for mut trial in Trial::each([20.0, 10.0], &[]) {
        let (agent, mut speed) =
            (trial.add(trial.agent([1.0, 5.0], [19.0, 5.0]).acceleration(1.0), 3.0), 0.0);
        let seconds = trial.run_until(11.0, |trial| {
            let now = crate::support::walked::in_plan(trial.crowd.get(agent).unwrap().velocity).length();
            assert!((now - std::mem::replace(&mut speed, now)).abs() < 1.001 * STEP);
            trial.have_arrived()
        });
        trial.come_to_rest(3.0);
        assert!(seconds > 8.9 && trial.at(agent).distance(dvec2(19.0, 5.0)) < 0.02, "{}", trial.at(agent));
    }
}

#[test]
fn mixed_crowds_among_random_blocks_all_arrive() {
    for seed in 0..seeds(6) {
        let mut random = fastrand::Rng::with_seed(seed);
        // Gaps between blocks are 1.2 or more, which takes the largest agent and no two of them.
        let mut block = |at: DVec2| {
            let [x0, y0, x1, y1] = [(); 4].map(|()| f64::from(random.u8(6..18)) / 10.0);
            [at.x + x0, at.y + y0, at.x + 5.0 - x1, at.y + 5.0 - y1]
        };
        let blocks: Vec<_> = grid([2.0, 2.0], [4, 3], 5.0).map(&mut block).collect();
        let mut trial = Trial::new([24.0, 19.0], &blocks, seed as usize % 2, PLACINGS[seed as usize % 5]);
        let mut places: Vec<_> =
            grid([0.8, 0.8], [19, 15], 1.2).filter(|&at| trial.clearance(at) > 0.56).collect();
        random.shuffle(&mut places);
        for trip in places.chunks_exact(2).take(60) {
            let agent = trial.agent(trip[0], trip[1]).radius([0.2, 0.3, 0.3, 0.5][random.usize(..4)]);
            trial.add(agent.priority(random.u8(..2)), 1.0 + random.f64());
        }
        trial.run_until(90.0, Trial::have_arrived);
        trial.come_to_rest(40.0);
        // Two whose goals are in one passage may be in the wrong order, and have no room to change it.
        let is_away = |agent: &clearway::AgentStatus| {
            trial.at(agent.id).distance(trial.drawn(agent.goal.unwrap())) > 1.0
        };
        assert!(trial.crowd.agents().filter(is_away).count() <= 2, "seed {seed}");
    }
}
