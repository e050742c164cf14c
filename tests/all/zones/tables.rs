//! Long paths, which are found by tables that a world keeps.

use clearway::{AreaPlan, Areas, Edit, Filter, Link, Query};
use fastrand::Rng;
use glam::DVec2;

use super::random::random_town;
use crate::edits::cases::rectangle;
use crate::edits::random::{free_point, prism, random_shape};
use crate::support::walked::{PLACINGS, Placing, Walked};
use crate::support::{assert_near, radius, seeds};

/// A square with some boxes taken out of it.
fn square(placing: Placing, side: f64, boxes: &[[f64; 4]]) -> Walked {
    let ring = |&[x0, y0, x1, y1]: &[f64; 4]| -> Vec<[f64; 2]> {
        [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|corner| placing.at(corner).into()).into()
    };
    let (mut plan, holes) = (AreaPlan::new(), Vec::from_iter(boxes.iter().map(ring)));
    plan.add_area_with_holes(
        "all",
        &ring(&[0.0, 0.0, side, side]),
        &Vec::from_iter(holes.iter().map(Vec::as_slice)),
    );
    Walked::Areas(Areas::new(&plan).unwrap().into())
}

/// Blocks and lanes that are each 2 wide.
fn town(placing: Placing, blocks: u32, missing: &[[u32; 2]]) -> Walked {
    let corners =
        (0..blocks * blocks).map(|block| [block / blocks, block % blocks].map(|index| 2 + 4 * index));
    let block = |[x, y]: [u32; 2]| [x, y, x + 2, y + 2].map(f64::from);
    let boxes: Vec<_> = corners.filter(|corner| !missing.contains(corner)).map(block).collect();
    square(placing, f64::from(4 * blocks + 2), &boxes)
}

fn cost(world: &Walked, placing: Placing, [from, to]: [[f64; 2]; 2], size: f64) -> f64 {
    world.path(placing.at(from), placing.at(to), &radius(size)).unwrap().cost()
}

#[test]
fn a_border_is_followed_where_the_agent_fits_exactly() {
    for placing in PLACINGS {
        let mut world = town(placing, 10, &[[2, 30], [6, 2], [18, 30], [22, 2], [22, 30], [26, 22]]);
        let ends = [[25.0, 27.0], [21.0, 15.0]];
        let plain = cost(&world, placing, ends, 1.0);
        world.edit(
            &Edit::new()
                .zone("z", "lava", rectangle(placing, [17.0, 25.0], [18.0, 19.0]))
                .weight("lava", 100.0),
        );
        assert_near(cost(&world, placing, ends, 1.0), plain, 0.01);
    }
}

#[test]
fn a_thin_road_is_not_priced_too_high() {
    for placing in PLACINGS {
        let mut world = town(placing, 8, &[[2, 6], [14, 10], [14, 14], [30, 6]]);
        let zones = [
            ("mud", [5.0, 12.0], [19.0, 27.0]),
            ("road", [21.0, 46.0], [26.0, 26.25]),
            ("scrub", [11.0, 12.0], [1.0, 16.0]),
            ("road", [12.0, 12.5], [10.0, 32.0]),
        ];
        let weights = Edit::new().weight("road", 0.5).weight("scrub", 2.0).weight("mud", 5.0);
        world.edit(&(0..).zip(zones).fold(weights, |edit, (id, (kind, xs, ys))| {
            edit.zone(format!("{id}"), kind, rectangle(placing, xs, ys))
        }));
        assert_near(cost(&world, placing, [[25.0, 26.0], [8.0, 13.0]], 0.0), 19.82, 0.03 * 19.82);
    }
}

#[test]
fn a_dear_zone_is_left_by_the_nearest_border_of_a_corner() {
    for placing in PLACINGS {
        let mut world = square(placing, 22.0, &[[14.4, 2.2, 16.1, 2.9], [18.3, 5.6, 19.9, 8.0]]);
        let strip =
            [[17.32, 5.15], [-8.86, 16.63], [-9.06, 16.17], [17.12, 4.69]].map(|corner| placing.at(corner));
        world.edit(&Edit::new().zone("z", "lava", prism(&strip)).weight("lava", 100.0));
        assert_near(cost(&world, placing, [[16.916, 4.815], [6.1, 14.5]], 0.55), 18.6, 0.2);
    }
}

/// One that adds, moves or removes one of a few things, or changes a weight.
fn random_edit(random: &mut Rng, world: &Walked, placing: Placing, present: &mut Vec<String>) -> Edit {
    let (id, shape) = (format!("thing {}", random.u32(..6)), random_shape(random, placing));
    let was_present =
        present.iter().position(|other| *other == id).map(|index| present.remove(index)).is_some();
    if was_present && random.bool() {
        return Edit::new().remove(id);
    }
    present.push(id.clone());
    let [from, to] = [shape[0], random_shape(random, placing)[0]].map(|end| world.point(end));
    match random.u32(..5) {
        0 => Edit::new().link(id, Link::new(from, to).cost(random.f64())),
        1 => Edit::new().zone(id, "mud", prism(&shape)).weight("mud", 0.2 + 6.0 * random.f64()),
        2 => Edit::new().zone(id, "road", prism(&shape)),
        _ => Edit::new().obstacle(id, prism(&Vec::from_iter(shape.iter().map(|at| shape[0].lerp(*at, 0.3))))),
    }
}

#[test]
fn an_answer_does_not_depend_on_earlier_queries() {
    let mut changed = 0;
    for seed in 0..seeds(4) {
        let random = &mut Rng::with_seed(seed);
        let (plain, placing, yard) = random_town(random, seed);
        let mut point = || free_point(random, placing, &yard, 0.3).unwrap();
        // Some of these radii share their tables.
        let queries: Vec<(DVec2, DVec2, Query)> =
            (0..12).map(|index| (point(), point(), radius(0.25 + 0.01 * f64::from(index % 6)))).collect();
        let links = (0..4).fold(Edit::new().weight("road", 0.4).weight("mud", 6.0), |edit, id| {
            edit.link(format!("link {id}"), Link::new(plain.point(point()), plain.point(point())).cost(1.0))
        });
        let mut edits = vec![(0..12).fold(links, |edit, id| {
            edit.zone(format!("{id}"), ["road", "mud"][id % 2], prism(&random_shape(random, placing)))
        })];
        let filter = Filter::new().weight("road", 0.7).close("2");
        let answers = |world: &Walked| -> Vec<_> {
            let answer =
                |(from, to, query): &_| world.path(*from, *to, query).map(|path| path.points().to_vec()).ok();
            queries.iter().map(answer).collect()
        };
        let (mut used, mut present, mut before) =
            (plain.clone(), Vec::new(), (plain.clone(), answers(&plain)));
        for count in 0..12 {
            used.edit(&edits[count]);
            // Clones share their tables, so this is built again.
            let mut unused = random_town(&mut Rng::with_seed(seed), seed).0;
            edits.iter().for_each(|edit| _ = (unused.edit(edit), unused.filtered(&filter)));
            let now = answers(&used);
            assert_eq!(now, answers(&unused), "seed {seed}, edit {count}");
            assert_eq!(
                answers(&used.filtered(&filter)),
                answers(&unused.filtered(&filter)),
                "seed {seed}, edit {count}"
            );
            assert_eq!(answers(&before.0), before.1, "seed {seed}, the snapshot before edit {count}");
            changed += usize::from(now != before.1);
            before = (used.clone(), now);
            edits.push(random_edit(random, &plain, placing, &mut present));
        }
    }
    assert!(changed > 20, "{changed}");
}
