//! Ids, bad input, threads and odd steps.

use clearway::{Agent, AgentState, Crowd, QueryError};

use super::trial::{STEP, Trial, grid};
use crate::support::walked::PLACINGS;

fn room() -> Trial {
    Trial::new([20.0, 10.0], &[[9.0, 0.0, 10.0, 6.0]], 1, PLACINGS[0])
}

#[test]
fn a_removed_id_names_no_other_agent() {
    let mut trial = room();
    let old = trial.send([1.0, 1.0], [5.0, 5.0]);
    assert!(trial.crowd.remove(old) && trial.crowd.is_empty());
    let new = trial.send([2.0, 2.0], [18.0, 2.0]);
    assert!(new != old && trial.crowd.get(old).is_none() && !trial.crowd.remove(old));
    assert!(trial.crowd.set_goal(old, [3.0, 3.0]).is_err() && trial.crowd.stop(old).is_err());
    trial.run_until(16.0, Trial::have_arrived);
}

#[test]
fn bad_agents_goals_and_times_are_refused_by_name() {
    let (world, mut crowd) = (crate::support::plan([20.0, 10.0], 0.5, |_, _| true), Crowd::new());
    let person = || Agent::new([2.0, 2.0]);
    for (agent, cause) in [
        (person().radius(0.0), "radius"),
        (person().speed(f64::NAN), "speed"),
        (person().acceleration(-1.0), "acceleration"),
        (person().goal([1.0, 2.0, 3.0]), "two numbers"),
        (person().goal([f64::INFINITY, 2.0]), "finite"),
        (person().goal([3.0, 3.0]).driven(true), "driven"),
    ] {
        assert!(crowd.add(&world, agent).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(crowd.add(&world, Agent::new([50.0, 2.0])), Err(QueryError::StartOffMap));
    assert_eq!(crowd.add(&world, person().radius(1e300)), Err(QueryError::StartOffMap));
    assert!(crowd.is_empty() && [-1.0, f64::NAN].iter().all(|&seconds| crowd.step(&world, seconds).is_err()));

    let lost = crowd.add(&world, person().goal([50.0, 2.0])).unwrap();
    crowd.step(&world, STEP).unwrap();
    assert_eq!(crowd.get(lost).unwrap().state, AgentState::NoRoute);
    assert!(crowd.set_speed(lost, 0.0).is_err() && crowd.set_planning_seconds(0.0).is_err());
}

#[test]
fn extreme_agents_and_steps_stay_on_the_floor() {
    let mut trial = room();
    for (index, [radius, speed]) in
        [[1e-300, 1.0], [0.3, 1e300], [0.3, 1e-300], [0.3, 60.0], [1.5, 1.0]].into_iter().enumerate()
    {
        let agent = trial.agent([2.0, 2.0 + index as f64], [18.0, 2.0]).radius(radius).speed(speed);
        trial.crowd.add(&trial.world, agent).unwrap();
    }
    for seconds in [0.0, 1e-300, 1e-5, 0.5, 1e300, STEP].repeat(8) {
        trial.crowd.step(&trial.world, seconds).unwrap();
        for agent in trial.crowd.agents() {
            assert!(trial.clearance(trial.at(agent.id)) > agent.radius - 1e-3, "{agent:?}");
        }
    }
}

#[test]
fn agents_that_are_added_on_one_spot_part() {
    let mut trial = room();
    (0..40).for_each(|_| _ = trial.add(Agent::new(trial.point([4.0, 5.0])), 1.4));
    (0..300).for_each(|_| trial.crowd.step(&trial.world, STEP).unwrap());
    trial.come_to_rest(5.0);
}

#[test]
fn a_goal_that_moves_each_frame_is_chased_without_a_stop() {
    let mut trial = room();
    let agent = trial.send([1.0, 8.0], [12.0, 8.0]);
    for step in 1..=150 {
        trial.crowd.set_goal(agent, [12.0 + f64::from(step) * STEP, 8.0]).unwrap();
        trial.step();
    }
    assert!(trial.at(agent).x > 7.7 && trial.state(agent) == AgentState::Walking);
    trial.crowd.set_speed(agent, 0.5).unwrap();
    let before = trial.at(agent);
    trial.run(2.0);
    assert!((trial.at(agent).distance(before) - 1.0).abs() < 0.01);
    trial.crowd.stop(agent).unwrap();
    trial.come_to_rest(3.0);
    trial.crowd.move_to(&trial.world, agent, [3.0, 3.0]).unwrap();
    assert!(trial.at(agent).distance([3.0, 3.0].into()) < 1e-9 && trial.state(agent) == AgentState::Idle);
}

#[test]
fn any_number_of_threads_gives_the_same_tracks() {
    let trial =
        Trial::new([50.0, 24.0], &[[24.0, 0.0, 25.0, 11.0], [24.0, 12.0, 25.0, 20.0]], 0, PLACINGS[4]);
    let positions = |threads: usize| {
        let mut crowd = Crowd::new();
        for from in grid([12.0, 1.0], [12, 25], 0.9).flat_map(|at| [at, at.with_x(49.0 - at.x)]) {
            crowd.add(&trial.world, trial.agent(from, [49.0 - from.x, 23.0 - from.y])).unwrap();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..120).for_each(|_| crowd.step(&trial.world, STEP).unwrap()));
        crowd.agents().collect::<Vec<_>>()
    };
    assert!(positions(1) == positions(3));
}
