//! Agents on links, and agents with filters.

use clearway::{Agent, AgentId, AgentState, Crowd, Edit, Filter, Follower, Link, Map, MoveKind, Point};

use super::trial::{STEP, Trial, gap_to, grid};
use crate::support::radius;
use crate::support::soup::Soup;
use crate::support::walked::PLACINGS;

const FOOT: [f64; 3] = [9.0, 0.0, 5.0];
const TOP: [f64; 3] = [11.0, 4.0, 5.0];

/// A yard and a roof, with a ladder between them.
fn yard() -> Map {
    let mut map =
        Soup::default().floor([0.0, 10.0], [0.0, 10.0], 0.0).floor([10.0, 20.0], [0.0, 10.0], 4.0).bake(0.1);
    map.edit(&Edit::new().link("ladder", Link::new(FOOT, TOP))).unwrap();
    map
}

fn assert_apart(crowd: &Crowd) {
    let places: Vec<Point> = crowd.agents().map(|agent| agent.position).collect();
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.54), "an overlap at {place:?}");
    }
}

#[test]
fn twenty_agents_queue_for_a_ladder_and_the_host_takes_each_up() {
    let (map, mut crowd) = (yard(), Crowd::new());
    let add = |at: glam::DVec2| {
        let agent = Agent::new([at.x, 0.0, at.y]).goal([at.x + 14.0, 4.0, at.y]).manual_links(true);
        crowd.add(&map, agent).unwrap()
    };
    let ids: Vec<AgentId> = grid([1.0, 3.0], [4, 5], 1.0).map(add).collect();
    let (mut climbed, mut steps_on_it, mut has_queued) = (Vec::new(), 0, false);
    for _ in 0..2400 {
        crowd.step(&map, STEP).unwrap();
        assert_apart(&crowd);
        has_queued |= crowd.agents().filter(|agent| agent.state == AgentState::Waiting).count() > 10;
        assert!(crowd.agents().all(|agent| agent.state != AgentState::Stuck));
        let on_it: Vec<AgentId> = ids.iter().copied().filter(|&id| crowd.crossing(id).is_some()).collect();
        assert!(on_it.len() <= 1);
        let Some(&id) = on_it.first() else { continue };
        let crossing = crowd.crossing(id).unwrap();
        assert_eq!((crossing.kind, crossing.link.as_deref()), (MoveKind::Link, Some("ladder")));
        assert!(crowd.get(id).unwrap().position.distance(FOOT) < 0.2 && crossing.to.distance(TOP) < 0.1);
        steps_on_it += 1;
        if steps_on_it % 45 == 0 {
            crowd.finish_crossing(id).unwrap();
            assert!(crowd.finish_crossing(id).is_err());
            climbed.push(id);
        }
    }
    climbed.sort();
    assert!(has_queued && climbed == ids, "{} climbed", climbed.len());
    assert!(crowd.agents().all(|agent| agent.state == AgentState::Arrived && agent.position[1] > 3.9));
}

#[test]
fn agents_cross_by_themselves_both_ways_and_clear_the_landing() {
    let (map, mut crowd) = (yard(), Crowd::new());
    for at in grid([3.0, 3.0], [1, 5], 1.0) {
        crowd.add(&map, Agent::new([at.x, 0.0, at.y]).goal([18.0, 4.0, at.y])).unwrap();
        crowd.add(&map, Agent::new([16.0, 4.0, at.y]).goal([1.0, 0.0, at.y])).unwrap();
    }
    crowd.add(&map, Agent::new(TOP)).unwrap();
    for _ in 0..1800 {
        let before: Vec<_> = crowd.agents().collect();
        crowd.step(&map, STEP).unwrap();
        assert_apart(&crowd);
        assert!(
            crowd
                .agents()
                .zip(before)
                .all(|(now, was)| now.position.distance(was.position) < 1.05 * 1.4 * STEP)
        );
    }
    assert_eq!(crowd.agents().filter(|agent| agent.state == AgentState::Arrived).count(), 10);
}

#[test]
fn a_link_is_free_again_when_its_agent_is_removed_and_is_not_taken_once_it_is_gone() {
    let (mut map, mut crowd) = (yard(), Crowd::new());
    let mut add =
        |x: f64| crowd.add(&map, Agent::new([x, 0.0, 5.0]).goal([18.0, 4.0, x]).manual_links(true)).unwrap();
    let [first, second, third] = [8.0, 6.0, 4.0].map(&mut add);
    let run = |crowd: &mut Crowd, map: &Map| (0..120).for_each(|_| crowd.step(map, STEP).unwrap());
    run(&mut crowd, &map);
    assert!(crowd.crossing(first).is_some() && crowd.remove(first));
    run(&mut crowd, &map);
    map.edit(&Edit::new().remove("ladder")).unwrap();
    crowd.set_goal(second, [12.0, 4.0, 8.0]).unwrap();
    run(&mut crowd, &map);
    crowd.finish_crossing(second).unwrap();
    run(&mut crowd, &map);
    assert!(crowd.get(second).unwrap().position.distance([12.0, 4.0, 8.0]) < 0.1);
    assert_eq!(crowd.get(third).unwrap().state, AgentState::NoRoute);
}

#[test]
fn a_link_takes_one_agent_at_a_time_whatever_their_radii() {
    for mut trial in Trial::each([22.0, 10.0], &[[10.0, 0.0, 12.0, 10.0]]) {
        let link = Link::new(trial.point([9.85, 5.0]), trial.point([12.15, 5.0]));
        trial.world.edit(&Edit::new().link("plank", link)).unwrap();
        for (from, to, radius) in [(8.0, 18.0, 0.2), (14.0, 4.0, 0.3), (7.0, 20.0, 0.4), (15.0, 2.0, 0.25)] {
            trial.crowd.add(&trial.world, trial.agent([from, 5.0], [to, 5.0]).radius(radius)).unwrap();
        }
        trial.run_until(40.0, |trial| {
            assert!(trial.crowd.agents().filter(|agent| agent.state == AgentState::Crossing).count() <= 1);
            trial.have_arrived()
        });
    }
}

#[test]
fn agents_with_no_route_share_a_failed_search_and_pace_their_tries() {
    for (kind, placing) in [(0, 0), (1, 3), (0, 4)] {
        let mut trial = Trial::new([22.0, 10.0], &[[10.0, 0.0, 12.0, 10.0]], kind, PLACINGS[placing]);
        let [west, east] = [9.0, 13.0].map(|x| trial.point([x, 5.0]));
        trial.world.edit(&Edit::new().link("chute", Link::new(east, west).one_way(true))).unwrap();
        grid([1.0, 1.0], [4, 8], 1.0).for_each(|from| _ = trial.send(from, [from.x + 15.0, from.y]));
        let back = trial.send([14.0, 5.0], [7.0, 5.0]);
        for step in 0..60 {
            let x = 19.0 + f64::from(step) / 60.0;
            trial.world.edit(&Edit::new().obstacle("cart", trial.obstacle([x, 9.5, x + 0.5, 9.9]))).unwrap();
            trial.crowd.step(&trial.world, STEP).unwrap();
        }
        assert_eq!(trial.crowd.agents().filter(|agent| agent.state == AgentState::NoRoute).count(), 32);
        assert!(
            trial.state(back) != AgentState::NoRoute && trial.crowd.searches() <= 12,
            "{}",
            trial.crowd.searches()
        );
        trial.world.edit(&Edit::new().link("bridge", Link::new(west, east))).unwrap();
        (0..20).for_each(|_| trial.crowd.step(&trial.world, STEP).unwrap());
        assert!(trial.crowd.agents().all(|agent| agent.state != AgentState::NoRoute));
    }
}

#[test]
fn a_follower_leads_over_a_link() {
    let (map, goal) = (yard(), Point::from([18.0, 4.0, 2.0]));
    let path = map.path([1.0, 0.0, 1.0], goal, &radius(0.3)).unwrap();
    let (mut follower, mut at, mut on_it) =
        (Follower::new(&map, &path, &radius(0.3)).unwrap(), glam::dvec3(1.0, 0.0, 1.0), 0);
    for _ in 0..(path.length() / 0.1) as usize + 5 {
        let target = follower.steer(&map, at.to_array()).unwrap();
        at = at.move_towards(glam::DVec3::from_slice(&target), 0.1);
        on_it += usize::from(follower.crossing().is_some());
    }
    assert!(goal.distance(at.to_array()) < 1e-6 && (40..=46).contains(&on_it), "{at} {on_it}");
}

#[test]
fn agents_with_different_filters_go_different_ways_and_avoid_each_other() {
    let pond = [8.0, 3.0, 12.0, 11.0];
    for mut trial in Trial::each([20.0, 12.0], &[]) {
        trial.world.edit(&Edit::new().zone("pond", "water", trial.obstacle(pond))).unwrap();
        let filters = [Filter::new(), Filter::new().close("water"), Filter::new().weight("water", 20.0)];
        let mut add = |(index, from): (usize, glam::DVec2)| {
            trial.add(trial.agent(from, [19.0 - from.x, from.y]).filter(filters[index % 3].clone()), 1.4)
        };
        let ids: Vec<_> = grid([1.0, 5.0], [3, 3], 1.0).enumerate().map(&mut add).collect();
        let (mut has_swum, mut steps) = ([false; 9], 0);
        trial.run_until(30.0, |trial| {
            steps += 1;
            if steps == 60 {
                trial.blocks.push([13.0, 0.0, 14.0, 1.5]);
                trial.world.edit(&Edit::new().obstacle("crate", trial.obstacle(trial.blocks[0]))).unwrap();
            }
            for (index, &id) in ids.iter().enumerate() {
                assert!(index % 3 != 1 || gap_to(pond, trial.at(id)) > 0.299);
                has_swum[index] |= gap_to([9.0, 4.0, 11.0, 10.0], trial.at(id)) < 0.5;
            }
            trial.have_arrived()
        });
        assert_eq!(has_swum, std::array::from_fn(|index| index % 3 == 0));
    }
}
