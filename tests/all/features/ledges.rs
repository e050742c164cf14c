//! Drops and jumps.

use clearway::{BakeOptions, Filter, Map, MoveKind, Path, Scene};
use glam::{DQuat, DVec3};

use super::{ANGLES, baked, options, turned};
use crate::support::soup::Soup;
use crate::support::{assert_near, radius, seeds};

fn flights(path: &Path) -> Vec<MoveKind> {
    path.moves().iter().map(|step| step.kind).filter(|&kind| kind != MoveKind::Walk).collect()
}

/// The flights of the path between two points of a level, which must be the same however it is turned.
#[track_caller]
fn way(soup: &Soup, options: &BakeOptions, [from, to]: [[f64; 3]; 2], size: f64) -> Option<Vec<MoveKind>> {
    let ways = ANGLES.map(|angle| {
        let map = baked(&soup.clone().turned(angle).scene(), options);
        map.path(turned(angle, from), turned(angle, to), &radius(size)).ok().map(|path| flights(&path))
    });
    assert!(ways.iter().all(|way| *way == ways[0]), "{ways:?}");
    ways[0].clone()
}

fn ground() -> Soup {
    Soup::default().floor([0.0, 14.0], [0.0, 10.0], 0.0)
}

fn roofs(rise: f64) -> Soup {
    Soup::default().floor([0.0, 5.0], [0.0, 6.0], 0.0).floor([6.5, 12.0], [0.0, 6.0], rise)
}

#[test]
fn z6_a_deck_is_left_by_a_drop_and_not_climbed() {
    let (down, up) = ([[2.0, 2.0, 5.0], [12.0, 0.0, 5.0]], [[12.0, 0.0, 5.0], [2.0, 2.0, 5.0]]);
    for deck in
        [ground().floor([0.0, 5.0], [0.0, 10.0], 2.0), ground().block([0.0, 5.0], [0.0, 10.0], [0.0, 2.0])]
    {
        for size in [0.0, 0.3, 1.5] {
            assert_eq!(way(&deck, &options().drop_height(2.5), down, size), Some(vec![MoveKind::Drop]));
        }
        assert_eq!(way(&deck, &options().drop_height(2.5), up, 0.3), None);
        assert_eq!(way(&deck, &options().drop_height(1.9), down, 0.3), None);
        assert_eq!(way(&deck, &options().jump_height(2.0), up, 0.3), Some(vec![MoveKind::Jump]));
    }
}

#[test]
fn z6_a_gap_is_jumped_and_never_through_a_wall() {
    let (across, jumps) = ([[1.0, 0.0, 3.0], [11.0, 0.0, 3.0]], options().jump_distance(2.0));
    let jump = Some(vec![MoveKind::Jump]);
    assert_eq!(way(&roofs(0.0), &jumps, across, 0.3), jump);
    assert_eq!(way(&roofs(0.0), &options().jump_distance(1.1), across, 0.3), None);
    assert_eq!(way(&roofs(0.0).wall([5.7, -1.0], [5.7, 7.0], [-1.0, 3.0]), &jumps, across, 0.0), None);
    assert_eq!(way(&roofs(0.0).block([5.6, 5.8], [-1.0, 7.0], [1.5, 1.6]), &jumps, across, 0.0), None);
    let window =
        roofs(0.0).wall([5.7, -1.0], [5.7, 4.0], [-1.0, 3.0]).wall([5.7, 5.0], [5.7, 7.0], [-1.0, 3.0]);
    assert_eq!([0.45, 0.51].map(|size| way(&window, &jumps, across, size)), [jump.clone(), None]);
    let upwards = [across[0], [11.0, 1.0, 3.0]];
    assert_eq!(
        [jumps.clone(), jumps.jump_height(1.0)].map(|jumps| way(&roofs(1.0), &jumps, upwards, 0.3)),
        [None, jump]
    );
}

#[test]
fn an_agent_leaves_anywhere_along_a_ledge_and_walks_where_it_can() {
    let deck =
        Soup::default().floor([0.0, 14.0], [0.0, 30.0], 0.0).block([0.0, 5.0], [0.0, 30.0], [0.0, 2.0]);
    let map = baked(&deck.ramp([5.0, 9.0], [0.0, 2.0], [2.0, 0.0]).scene(), &options().drop_height(2.5));
    for z in [7.0, 9.3, 14.1, 22.7, 29.0] {
        let path = map.path([2.0, 2.0, z], [12.0, 0.0, z], &radius(0.3)).unwrap();
        path.points().iter().for_each(|point| assert_near(point[2], z, 0.3));
    }
    assert_eq!(flights(&map.path([2.0, 2.0, 2.2], [12.0, 0.0, 2.2], &radius(0.3)).unwrap()), []);
    let walker = map.filtered(&Filter::new().close("drop")).unwrap();
    assert!(walker.path([2.0, 2.0, 20.0], [12.0, 0.0, 20.0], &radius(0.3)).unwrap().length() > 36.0);
}

#[test]
fn a_heightmap_has_drops_and_its_crags_stop_jumps() {
    let crosses = |profile: fn(u32) -> f32, options: BakeOptions| {
        let scene =
            Scene::heightmap(80, 30, (0..80 * 30).map(|pixel| profile(pixel % 80)).collect()).unwrap();
        let [from, to] = [10, 70].map(|x| [f64::from(x) / 10.0, profile(x).into(), 1.5]);
        baked(&scene, &options).path(from, to, &radius(0.3)).is_ok()
    };
    let cliff = |x: u32| ((42.0 - x as f32) * 0.5).clamp(0.0, 2.0);
    assert!(crosses(cliff, options().drop_height(2.5)) && !crosses(cliff, options()));
    assert!(crosses(|x| if (35..45).contains(&x) { f32::NAN } else { 0.0 }, options().jump_distance(2.0)));
    assert!(!crosses(|x| (3.0 - (x as f32 - 40.0).abs() * 0.6).max(0.0), options().jump_distance(2.0)));
}

#[test]
fn reachable_from_keeps_what_a_drop_leads_to() {
    let steps = ground().floor([0.0, 5.0], [0.0, 10.0], 2.0).floor([0.0, 2.0], [0.0, 10.0], 4.0);
    let map = baked(&steps.scene(), &options().drop_height(2.5).reachable_from([4.0, 2.0, 5.0]));
    assert_eq!(
        Vec::from_iter(map.islands(0.0).unwrap().iter().map(|island| island.heights[0].round())),
        [0.0, 2.0]
    );
}

#[test]
fn a_rebake_makes_the_ledges_again() {
    let (jumps, wall) = (options().jump_distance(2.0), roofs(0.0).wall([5.7, 0.0], [5.7, 6.0], [-1.0, 3.0]));
    let mut map = baked(&roofs(0.0).scene(), &jumps);
    let crosses = |map: &Map| map.path([1.0, 0.0, 3.0], [11.0, 0.0, 3.0], &radius(0.3)).is_ok();
    assert_eq!(map.rebake(&roofs(0.0).scene(), [4.0, 0.0], [7.0, 6.0]).unwrap().bounds, None);
    for (scene, is_open) in [(wall.scene(), false), (roofs(0.0).scene(), true)] {
        map.rebake(&scene, [5.5, 0.0], [5.9, 6.0]).unwrap();
        assert_eq!(crosses(&map), is_open);
    }
}

#[test]
fn no_flight_among_random_blocks_meets_a_triangle() {
    let mut flown = 0;
    for seed in 0..seeds(12) {
        let (mut random, mut soup, mut tops) =
            (fastrand::Rng::with_seed(seed), ground(), vec![DVec3::new(0.7, 0.0, 0.7)]);
        let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
        for index in 0..14 {
            let (centre, turn) = (
                DVec3::new(between(2.0, 12.0), 0.0, between(2.0, 8.0)),
                DQuat::from_rotation_y(between(0.0, 6.3)),
            );
            let ([x, z], top) = ([between(0.5, 1.5), between(0.5, 1.5)], between(0.6, 4.0));
            let part = match index % 4 {
                0 => Soup::default().wall([-x, 0.0], [x, 0.0], [top - 1.0, top]),
                1 => Soup::default().floor([-x, x], [-z, z], top),
                _ => Soup::default().block([-x, x], [-z, z], [0.0, top]),
            };
            soup.0.extend(part.map_points(|point| centre + turn * point).0);
            tops.push(centre.with_y(top));
        }
        let map = baked(&soup.scene(), &options().drop_height(3.0).jump_distance(2.0).jump_height(1.2));
        for (index, (from, to)) in
            tops.iter().flat_map(|from| tops.iter().map(move |to| (from, to))).enumerate()
        {
            let size = [0.1, 0.3, 0.45][index % 3];
            let Ok(path) = map.path(from.to_array(), to.to_array(), &radius(size)) else { continue };
            for step in path.moves().iter().filter(|step| step.kind != MoveKind::Walk) {
                let [from, to] = [step.from, step.to].map(|end| DVec3::from(<[f64; 3]>::from(end)));
                assert!((-3.01..1.21).contains(&(to.y - from.y)), "seed {seed}: {step:?}");
                let corners = [from, from.with_y(from.y.max(to.y)), to.with_y(from.y.max(to.y)), to];
                for spoke in 0..24 {
                    let aside = DQuat::from_rotation_y(f64::from(spoke)) * DVec3::X * size * 0.98;
                    let part = aside.with_y([0.9, 1.3, 1.75][spoke as usize % 3]);
                    assert!(
                        corners.windows(2).all(|leg| !soup.meets(leg[0] + part, leg[1] + part)),
                        "seed {seed}, radius {size}: {step:?}"
                    );
                }
                flown += 1;
            }
        }
    }
    assert!(flown > 200, "{flown}");
}

#[test]
fn a_long_path_jumps_at_every_radius() {
    // A trench with a doorway to jump through, a far bridge, and pillars that make many rooms.
    let mut level = Soup::default().floor([30.0, 31.5], [38.0, 42.0], 0.0);
    for (west, bank) in [(0.0, 29.0), (31.5, 31.5)] {
        level = level.floor([west, west + 30.0], [0.0, 42.0], 0.0);
        for zs in [[0.0, 4.0], [7.0, 38.0]] {
            level = level.block([bank, bank + 1.0], zs, [0.0, 6.0]);
        }
        for pillar in 0..35 {
            let [x, z] = [west + 3.5 + 5.0 * f64::from(pillar % 5), 3.0 + 5.0 * f64::from(pillar / 5)];
            level = level.block([x, x + 2.0], [z, z + 2.0], [0.0, 6.0]);
        }
    }
    let map = baked(&level.scene(), &options().cell_size(0.125).jump_distance(2.0));
    for size in (110..130).map(|step| f64::from(step) / 200.0) {
        let path = map.path([1.5, 0.0, 6.5], [60.0, 0.0, 6.5], &radius(size)).unwrap();
        assert_eq!(flights(&path), [MoveKind::Jump], "{size}");
    }
}
