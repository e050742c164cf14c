//! Walls with no thickness, storeys, a world that changes, and orders to everyone at once.

use clearway::{Agent, AgentState, Crowd, Edit, Map, Point, Query};
use glam::{DVec2, dvec2};

use super::trial::{STEP, Trial, gap_to, grid};
use crate::support::soup::Soup;
use crate::support::walked::{PLACINGS, in_plan};

#[test]
fn a_crowd_that_presses_on_a_wall_with_no_thickness_keeps_its_side() {
    // Two areas that touch and have a gate only at one end.
    let mut plan = clearway::AreaPlan::new();
    plan.add_rectangle("west", [0.0, 0.0], [10.0, 12.0]).add_rectangle("east", [10.0, 0.0], [20.0, 12.0]);
    plan.add_gate(["west", "east"], [[10.0, 10.5], [10.0, 12.0]]);
    let areas = clearway::Areas::new(&plan).unwrap();
    let map = Soup::default()
        .floor([0.0, 20.0], [0.0, 12.0], 0.0)
        .wall([10.0, 0.0], [10.0, 10.5], [0.0, 3.0])
        .bake(0.1);
    for world in [clearway::World::from(areas), map.into()] {
        let is_flat = world.bounds()[0].len() == 2;
        let point = |at: DVec2| if is_flat { Point::from([at.x, at.y]) } else { [at.x, 0.0, at.y].into() };
        let mut crowd = Crowd::new();
        // Half gather against the wall, and the rest squeeze past them to a goal just behind it.
        for (index, from) in grid([2.0, 1.0], [10, 10], 0.7).enumerate() {
            let goal = dvec2(if index % 2 == 0 { 9.5 } else { 10.5 }, 5.0);
            crowd.add(&world, Agent::new(point(from)).goal(point(goal)).speed(3.0)).unwrap();
        }
        for _ in 0..1500 {
            let before: Vec<DVec2> = crowd.agents().map(|agent| in_plan(agent.position)).collect();
            crowd.step(&world, STEP).unwrap();
            for (was, at) in before.iter().zip(crowd.agents().map(|agent| in_plan(agent.position))) {
                assert!(
                    gap_to([10.0, 0.0, 10.0, 10.5], at) > 0.299 && at.distance(*was) < 0.101,
                    "{was} to {at}"
                );
            }
        }
        let is_on_its_side =
            |agent: &clearway::AgentStatus| (agent.position[0] < 10.0) == (agent.goal.unwrap()[0] < 10.0);
        assert_eq!(crowd.agents().filter(|agent| !is_on_its_side(agent)).collect::<Vec<_>>(), []);
    }
}

#[test]
fn agents_on_different_storeys_walk_as_if_alone() {
    let soup = Soup::default().floor([0.0, 12.0], [0.0, 12.0], 0.0).floor([0.0, 12.0], [0.0, 12.0], 3.0);
    let navmesh = clearway::Navmesh::new(&soup.scene(), &clearway::NavmeshOptions::new()).unwrap();
    for world in [clearway::World::from(soup.bake(0.1)), navmesh.into()] {
        let tracks = |storeys: &[f64]| {
            let mut crowd = Crowd::new();
            for &y in storeys {
                for turn in 0..6 {
                    let out = DVec2::from_angle(f64::from(turn) + y) * 5.0;
                    let [from, to] = [6.0 + out, 6.0 - out].map(|at| [at.x, y, at.y]);
                    crowd.add(&world, Agent::new(from).goal(to)).unwrap();
                }
            }
            let frame =
                |_| crowd.step(&world, STEP).map(|()| crowd.agents().map(|agent| agent.position).collect());
            (0..400).map(frame).collect::<Result<Vec<Vec<Point>>, _>>().unwrap()
        };
        let (both, lower, upper) = (tracks(&[0.0, 3.0]), tracks(&[0.0]), tracks(&[3.0]));
        assert!(both[399][0].distance(both[0][0]) > 9.0);
        for (both, (lower, upper)) in both.iter().zip(lower.iter().zip(&upper)) {
            assert!(both.iter().zip(lower.iter().chain(upper)).all(|(a, &b)| a.distance(b) < 1e-9));
        }
    }
}

#[test]
fn agents_on_one_ramp_avoid_each_other() {
    let map = Soup::default().ramp([0.0, 12.0], [0.0, 3.0], [0.0, 9.0]).bake(0.1);
    let (mut crowd, [low, high]) = (Crowd::new(), [[1.0, 0.75, 1.5], [11.0, 8.25, 1.5]]);
    let ids = [[low, high], [high, low]]
        .map(|[from, to]| crowd.add(&map, Agent::new(from).goal(to).radius(0.5)).unwrap());
    for _ in 0..360 {
        crowd.step(&map, STEP).unwrap();
        let [a, b] = ids.map(|id| crowd.get(id).unwrap().position);
        assert!(in_plan(a).distance(in_plan(b)) > 0.999 && (a[1] - 0.75 * a[0]).abs() < 0.2, "{a:?} {b:?}");
    }
    assert!(crowd.agents().all(|agent| agent.state == AgentState::Arrived));
}

/// A wall with a door in its middle and another at its far end.
const TWO_DOORS: [[f64; 4]; 2] = [[10.0, 0.0, 10.5, 4.5], [10.0, 5.5, 10.5, 12.5]];

#[test]
fn a_queue_that_a_door_shuts_on_leaves_by_the_other() {
    for mut trial in Trial::each([20.0, 14.0], &TWO_DOORS) {
        grid([4.0, 3.0], [6, 6], 0.8).for_each(|from| _ = trial.send(from, [18.0, 5.0]));
        trial.run(6.0);
        let door = [10.1, 4.0, 10.4, 6.0];
        trial.world.edit(&Edit::new().obstacle("door", trial.obstacle(door))).unwrap();
        // Those whom it lands on step out into their neighbours.
        (0..60).for_each(|_| trial.crowd.step(&trial.world, STEP).unwrap());
        assert!(trial.crowd.agents().filter(|agent| trial.drawn(agent.position).x < 10.0).count() > 20);
        trial.blocks.push(door);
        trial.run_until(45.0, Trial::have_left);
    }
}

#[test]
fn an_agent_that_an_obstacle_lands_on_steps_out_and_goes_on() {
    for mut trial in Trial::each([20.0, 10.0], &[]) {
        let (walker, idler) =
            (trial.send([2.0, 5.0], [18.0, 5.0]), trial.add(Agent::new(trial.point([7.0, 6.0])), 1.4));
        trial.run(3.0);
        let shed = [4.0, 3.5, 9.0, 7.0];
        trial.world.edit(&Edit::new().obstacle("shed", trial.obstacle(shed))).unwrap();
        trial.run(1.5);
        trial.blocks.push(shed);
        trial.run_until(14.0, Trial::have_arrived);
        assert!(
            trial.at(walker).distance(dvec2(18.0, 5.0)) < 0.01
                && trial.at(idler).distance(dvec2(7.0, 7.3)) < 0.01
        );
    }
}

#[test]
fn only_the_agents_that_a_change_concerns_plan_again() {
    for mut trial in Trial::each([30.0, 22.0], &[]) {
        grid([1.0, 2.0], [1, 10], 2.0).for_each(|from| _ = trial.send(from, [29.0, from.y]));
        trial.run(4.0);
        let (ahead, behind) = ([15.0, 3.5, 16.0, 6.5], [1.0, 13.0, 3.0, 15.0]);
        let edit =
            Edit::new().obstacle("ahead", trial.obstacle(ahead)).obstacle("behind", trial.obstacle(behind));
        trial.world.edit(&edit).unwrap();
        trial.blocks.extend([ahead, behind]);
        trial.run(2.0);
        // A change is known by the box round it, which is larger when it is turned.
        assert!((12..=14).contains(&trial.crowd.searches()), "{}", trial.crowd.searches());
        trial.run_until(20.0, Trial::have_arrived);
    }
}

#[test]
fn an_agent_with_no_route_waits_for_one_to_open() {
    for mut trial in Trial::each([20.0, 10.0], &[]) {
        let agent = trial.send([2.0, 5.0], [18.0, 5.0]);
        trial.run(1.0);
        trial.world.edit(&Edit::new().obstacle("wall", trial.obstacle([10.0, -1.0, 11.0, 11.0]))).unwrap();
        trial.run(1.0);
        assert_eq!(trial.state(agent), AgentState::NoRoute);
        trial.world.edit(&Edit::new().obstacle("wall", trial.obstacle([-5.0, -5.0, 25.0, 15.0]))).unwrap();
        trial.run(1.0);
        assert_eq!(trial.state(agent), AgentState::OffMap);
        trial.world.edit(&Edit::new().remove("wall")).unwrap();
        trial.run_until(13.0, Trial::have_arrived);
    }
}

#[test]
fn a_crowd_carries_on_in_a_new_bake_with_another_grid() {
    let floor = || Soup::default().floor([0.0, 20.0], [0.0, 10.0], 0.0);
    let (old, new) = (
        floor().bake(0.1),
        floor().floor([-3.0, 0.0], [0.0, 4.0], 0.0).block([9.0, 11.0], [2.0, 8.0], [0.0, 1.5]).bake(0.25),
    );
    let mut crowd = Crowd::new();
    let agent = crowd.add(&old, Agent::new([2.0, 0.0, 5.0]).goal([18.0, 0.0, 5.0])).unwrap();
    for step in 0..480 {
        let was = in_plan(crowd.get(agent).unwrap().position);
        crowd.step(if step < 60 { &old } else { &new }, STEP).unwrap();
        let at = in_plan(crowd.get(agent).unwrap().position);
        assert!(
            at.distance(was) < 1.401 * STEP && gap_to([9.0, 2.0, 11.0, 8.0], at) > 0.299,
            "{was} to {at}"
        );
    }
    let arrived = crowd.get(agent).unwrap();
    assert_eq!(arrived.state, AgentState::Arrived);

    let plan = clearway::Scene::occupancy(4, 4, vec![true; 16]).unwrap();
    let flat = clearway::bake(&plan, &clearway::BakeOptions::new().backend(clearway::Backend::Cpu)).unwrap();
    assert!(crowd.step(&flat, STEP).unwrap_err().to_string().contains("flat world"));
    assert_eq!(crowd.get(agent), Some(arrived));
}

#[test]
fn agents_keep_out_of_obstacles_that_move_among_them() {
    for mut trial in Trial::each([24.0, 12.0], &[]) {
        grid([1.0, 2.0], [2, 9], 1.0).for_each(|from| _ = trial.send(from, [from.x + 21.0, from.y]));
        // The cart may shove one agent a little way into the next.
        trial.apart = 0.9;
        let mut x = 19.0;
        trial.run_until(40.0, |trial| {
            x = f64::max(x - 0.6 * STEP, 5.0);
            trial.blocks = vec![[x, 5.0, x + 2.0, 7.0]];
            trial.world.edit(&Edit::new().obstacle("cart", trial.obstacle(trial.blocks[0]))).unwrap();
            trial.have_arrived()
        });
    }
}

fn town() -> Map {
    crate::support::plan([160.0, 160.0], 0.5, |x, y| x % 20.0 < 12.0 || y % 20.0 < 12.0)
}

#[test]
fn new_goals_for_thousands_are_planned_a_share_at_a_time() {
    let (map, mut crowd) = (town(), Crowd::new());
    let starts =
        grid([1.0, 1.0], [76, 76], 2.0).filter(|at| at.x % 20.0 < 12.0 || at.y % 20.0 < 12.0).take(4000);
    let starts: Vec<[f64; 2]> = starts.map(Into::into).collect();
    let ids: Vec<_> = starts.iter().map(|&from| crowd.add(&map, Agent::new(from)).unwrap()).collect();
    let goal = |index: usize| starts[(index * 1237 + 2000) % 4000];
    ids.iter().enumerate().for_each(|(index, &id)| crowd.set_goal(id, goal(index)).unwrap());
    for _ in 0..30 {
        let before = crowd.searches();
        crowd.step(&map, STEP).unwrap();
        assert!(crowd.searches() - before <= 4000 / 10);
    }
    assert!(crowd.agents().all(|agent| agent.state != AgentState::Planning));
    let is_nearer = |&index: &usize| {
        let left = |from: Point| map.path(from, goal(index), &Query::new().radius(0.3)).unwrap().length();
        left(crowd.get(ids[index]).unwrap().position) < left(starts[index].into())
    };
    // A few have had to step back for others.
    assert!((0..4000).step_by(10).filter(is_nearer).count() >= 390);
}

#[test]
fn agents_with_one_goal_share_their_searches() {
    let mut trial = Trial::new([40.0, 20.0], &[[20.0, 0.0, 21.0, 15.0]], 0, PLACINGS[3]);
    grid([2.0, 2.0], [12, 12], 0.8).for_each(|from| _ = trial.send(from, [35.0, 5.0]));
    trial.run(0.5);
    assert!(
        trial.crowd.agents().all(|agent| agent.state == AgentState::Walking) && trial.crowd.searches() < 20
    );
}

#[test]
fn agents_that_stand_do_not_wait_behind_those_that_walk() {
    let (map, mut crowd) = (town(), Crowd::new());
    let starts = grid([1.0, 1.0], [40, 76], 2.0).filter(|at| at.x % 20.0 < 12.0 || at.y % 20.0 < 12.0);
    let add = |from| crowd.add(&map, Agent::new(<[f64; 2]>::from(from)).goal([150.0, 150.0])).unwrap();
    let ids: Vec<_> = starts.take(2000).map(add).collect();
    (0..30).for_each(|_| crowd.step(&map, STEP).unwrap());
    for (index, &id) in (0..).zip(&ids) {
        crowd.set_goal(id, [143.0 + f64::from(index % 7), 142.0 + f64::from(index) / 250.0]).unwrap();
    }
    let late = crowd.add(&map, Agent::new([150.0, 5.0]).goal([5.0, 150.0])).unwrap();
    (0..5).for_each(|_| crowd.step(&map, STEP).unwrap());
    assert_eq!(crowd.get(late).unwrap().state, AgentState::Walking);
}
