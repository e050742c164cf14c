//! Floors at different heights, and what joins them.

use clearway::{NavmeshOptions, QueryError};
use glam::{DQuat, DVec3, dvec3};

use super::import;
use crate::support::soup::Soup;
use crate::support::{ROUTES, assert_near, radius, seeds};

#[test]
fn a_riser_joins_two_treads_and_a_wall_does_not() {
    let walk = |soup: &Soup, options: NavmeshOptions, top: f64| {
        import(soup, &options).path([1.0, 0.0, 1.0], [3.0, top, 1.0], &radius(0.2))
    };
    let treads = |top| Soup::default().floor([0.0, 2.0], [0.0, 2.0], 0.0).floor([2.0, 4.0], [0.5, 2.0], top);
    let stair = |top| treads(top).wall([2.0, 0.5], [2.0, 2.0], [0.0, top]);
    assert_near(walk(&stair(0.3), NavmeshOptions::new(), 0.3).unwrap().length(), 2.3, 1e-9);
    assert_eq!(walk(&stair(3.0), NavmeshOptions::new(), 3.0), Err(QueryError::Unreachable));
    assert_eq!(walk(&treads(0.3), NavmeshOptions::new(), 0.3), Err(QueryError::Unreachable));
    assert_near(walk(&treads(0.3), NavmeshOptions::new().step(0.3), 0.3).unwrap().length(), 2.3, 1e-9);
}

#[test]
fn a_riser_joins_treads_of_any_widths() {
    let (wide, narrow) = ([0.0, 10.0], [4.0, 6.0]);
    for [low, riser, high] in
        [[wide, narrow, narrow], [wide, wide, narrow], [narrow, narrow, wide], [narrow, [1.0, 9.0], wide]]
    {
        let kerb = Soup::default().floor([0.0, 4.0], low, 0.0).floor([4.0, 8.0], high, 0.2).wall(
            [4.0, riser[0]],
            [4.0, riser[1]],
            [0.0, 0.2],
        );
        let path = import(&kerb, &NavmeshOptions::new()).path([1.0, 0.0, 5.0], [7.0, 0.2, 5.0], &radius(0.5));
        assert_near(path.unwrap().length(), 6.2, 1e-9);
    }
    let walled = Soup::default().floor([0.0, 4.0], wide, 0.0).floor([4.0, 8.0], narrow, 0.2).wall(
        [4.0, 1.0],
        [4.0, 9.0],
        [0.0, 3.0],
    );
    assert_eq!(
        import(&walled, &NavmeshOptions::new()).path([1.0, 0.0, 5.0], [7.0, 0.2, 5.0], &radius(0.0)),
        Err(QueryError::Unreachable)
    );
}

#[test]
fn only_a_low_face_along_the_seam_is_a_riser() {
    let floors = || Soup::default().floor([0.0, 4.0], [0.0, 10.0], 0.0).floor([4.0, 8.0], [4.0, 6.0], 0.2);
    let sides =
        |top| floors().wall([4.0, 4.0], [8.0, 4.0], [-0.1, top]).wall([4.0, 6.0], [8.0, 6.0], [-0.1, top]);
    let riser = |soup: Soup| soup.wall([4.0, 4.0], [4.0, 6.0], [0.0, 0.2]);
    let mut gable = riser(floors());
    gable.0.push([dvec3(4.0, 0.2, 4.0), dvec3(4.0, 3.0, 5.0), dvec3(4.0, 0.2, 6.0)]);
    for (soup, joins) in [(gable, false), (sides(0.2), false), (riser(sides(3.0)), true)] {
        assert_eq!(
            import(&soup, &NavmeshOptions::new())
                .path([1.0, 0.0, 5.0], [7.0, 0.2, 5.0], &radius(0.3))
                .is_ok(),
            joins
        );
    }
}

#[test]
fn a_kerb_joins_a_sloping_street_to_its_pavement() {
    let kerb = [[0.0, 0.0], [0.0, 0.2], [10.0, 3.2], [10.0, 3.0]].map(|[x, y]| dvec3(x, y, 2.0));
    let street =
        Soup::default().ramp([0.0, 10.0], [0.0, 2.0], [0.0, 3.0]).ramp([0.0, 10.0], [2.0, 4.0], [0.2, 3.2]);
    let path = import(&street.quad(kerb), &NavmeshOptions::new()).path(
        [5.0, 1.5, 1.0],
        [5.0, 1.7, 3.0],
        &radius(0.5),
    );
    assert_near(path.unwrap().length(), 2.2, 1e-9);
}

#[test]
fn terraces_are_joined_where_the_step_is_low_and_nowhere_else() {
    const SIDE: usize = 5;
    for seed in 0..seeds(60) {
        let (random, has_risers) = (&mut fastrand::Rng::with_seed(seed), seed % 2 == 0);
        let levels: Vec<u8> = (0..SIDE * SIDE).map(|_| random.u8(..4)).collect();
        let corner = |cell: usize| [cell % SIDE, cell / SIDE].map(|index| index as f64);
        let height = |cell: usize| 0.4 * f64::from(levels[cell]);
        let (mut soup, mut seams) = (Soup::default(), Vec::new());
        for cell in 0..SIDE * SIDE {
            let [x, z] = corner(cell);
            soup = soup.floor([x, x + 1.0], [z, z + 1.0], height(cell));
            let before = [(x > 0.0, 1, [x, z + 1.0]), (z > 0.0, SIDE, [x + 1.0, z])];
            for (other, end) in before.into_iter().filter(|it| it.0).map(|it| (cell - it.1, it.2)) {
                let (rise, is_faced) =
                    (levels[cell].abs_diff(levels[other]), has_risers && random.f64() < 0.8);
                if is_faced && rise > 0 {
                    soup = soup.wall([x, z], end, [cell, other].map(height));
                }
                seams.push(([cell, other], rise == 0 || (rise == 1 && (is_faced || !has_risers))));
            }
        }
        let options = if has_risers { NavmeshOptions::new() } else { NavmeshOptions::new().step(0.45) };
        let navmesh = import(&soup, &options);
        for (cells, is_joined) in seams {
            let [from, to] = cells.map(|cell| [corner(cell)[0] + 0.5, height(cell), corner(cell)[1] + 0.5]);
            let hit = navmesh.trace(from, to, &radius(0.3)).unwrap();
            assert_eq!(hit.is_none(), is_joined, "seed {seed}: {from:?} to {to:?}");
        }
    }
}

#[test]
fn a_wall_that_rounding_made_lean_is_still_a_wall() {
    for seed in 0..seeds(200) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (top, turn) = ([0.2, 1.0, 3.0][seed as usize % 3], DQuat::from_rotation_y(random.f64() * 6.0));
        let digits = 10_f64.powi(random.i32(4..7));
        let saved = |point: DVec3| (turn * point * digits).round() / digits;
        // The foot and the top are split at different places, so the wall's triangles have three corners in plan.
        let [low, high] = [0.0, top].map(|y| [0.0, 0.5 + 5.0 * random.f64(), 6.0].map(|z| dvec3(0.0, y, z)));
        let mut soup = Soup::default();
        for at in 0..2 {
            soup = soup.floor([-2.0, 0.0], [low[at].z, low[at + 1].z], 0.0).floor(
                [0.0, 2.0],
                [high[at].z, high[at + 1].z],
                top,
            );
            soup.0.extend([[low[at], low[at + 1], high[at]], [low[at + 1], high[at + 1], high[at]]]);
        }
        let navmesh = import(&soup.map_points(saved), &NavmeshOptions::new());
        let [from, to] = [dvec3(-1.0, 0.0, 3.0), dvec3(1.0, top, 3.0)].map(|end| saved(end).to_array());
        match navmesh.path(from, to, &radius(0.3)) {
            Ok(path) => assert!(top < 0.5 && path.length() < 2.21, "seed {seed}: {path:?}"),
            Err(error) => assert!(top > 0.5 && error == QueryError::Unreachable, "seed {seed}: {error}"),
        }
    }
}

#[test]
fn a_spiral_stair_whose_treads_meet_at_its_centre_is_climbed() {
    let at = |reach: f64, tread: f64, level: u32| {
        DQuat::from_rotation_y(tread * std::f64::consts::TAU / 16.0)
            * dvec3(reach, 0.18 * f64::from(level), 0.0)
    };
    for count in 8..40 {
        let tread = |level: u32| {
            [(0.0, 0.0), (2.0, 0.0), (2.0, 1.0)].map(|(reach, on)| at(reach, f64::from(level) + on, level))
        };
        let navmesh = import(&Soup((0..count).map(tread).collect()), &NavmeshOptions::new().step(0.2));
        let [from, to] = [0, count - 1].map(|level| at(1.2, f64::from(level) + 0.5, level).to_array());
        for (route, size) in ROUTES.into_iter().flat_map(|route| [0.0, 0.1, 0.3].map(|size| (route, size))) {
            let path = navmesh.path(from, to, &radius(size).route(route)).unwrap();
            assert!(
                path.points()
                    .windows(2)
                    .all(|leg| (-1e-9..0.181).contains(&(leg[1][1] - leg[0][1])) || size == 0.0),
                "{path:?}"
            );
            assert!(path.length() > 2.0 + 0.18 * f64::from(count - 1), "{path:?}");
        }
    }
}
