//! Low steep faces, cracks, and points and paths that are a little off the ground.

use clearway::{BakeOptions, Map, Query, QueryError, Scene};
use glam::{DQuat, DVec3, dvec3};

use crate::support::soup::Soup;
use crate::support::{assert_near, bake, radius};

/// A strip 2 wide whose section along x has these points.
fn extruded(section: &[[f64; 2]]) -> Soup {
    section.windows(2).fold(Soup::default(), |soup, pair| {
        soup.ramp([pair[0][0], pair[1][0]], [0.0, 2.0], [pair[0][1], pair[1][1]])
    })
}

/// Whether a strip can be walked from x = 0.5 to a goal, at each of several turns and cell sizes.
fn crossings(soup: &Soup, goal: [f64; 2], options: &BakeOptions) -> Vec<bool> {
    let cross = |(angle, cell): (f64, f64)| {
        let [from, to] = [dvec3(0.5, 0.0, 1.0), dvec3(goal[0], goal[1], 1.0)]
            .map(|end| (DQuat::from_rotation_y(angle) * end).to_array());
        let map = bake(&soup.clone().turned(angle).scene(), &options.clone().cell_size(cell));
        map.path(from, to, &radius(0.3)).is_ok()
    };
    [(0.0, 0.0125), (0.3, 0.02), (std::f64::consts::FRAC_PI_4, 0.025), (2.0, 0.1)].map(cross).into()
}

#[test]
fn a1_a_steep_face_no_taller_than_the_step_is_a_step() {
    let kerb = extruded(&[[0.0, 0.0], [1.0, 0.0], [1.04, 0.05], [2.0, 0.05]]);
    let rounded = extruded(&[[0.0, 0.0], [1.0, 0.0], [1.02, 0.15], [1.08, 0.3], [1.16, 0.39], [2.0, 0.39]]);
    let gutter = extruded(&[[0.0, 0.0], [1.0, 0.0], [1.1, -0.12], [1.2, 0.0], [2.0, 0.0]]);
    let stairs = extruded(&[
        [0.0, 0.0],
        [0.9, 0.0],
        [0.96, 0.2],
        [1.2, 0.2],
        [1.26, 0.4],
        [1.5, 0.4],
        [1.56, 0.6],
        [2.2, 0.6],
    ]);
    let sunken = extruded(&[[0.0, 0.0], [1.0, 0.0]]).ramp([0.7, 1.15], [0.0, 2.0], [-0.6, 0.3]).floor(
        [1.15, 2.0],
        [0.0, 2.0],
        0.3,
    );
    assert_eq!(crossings(&sunken, [1.6, 0.3], &BakeOptions::new()), [true; 4]);
    for (soup, goal) in
        [(kerb, [1.6, 0.05]), (rounded, [1.6, 0.39]), (gutter, [1.6, 0.0]), (stairs, [1.85, 0.6])]
    {
        assert_eq!(crossings(&soup, goal, &BakeOptions::new()), [true; 4], "{goal:?}");
    }
}

#[test]
fn a1_chamfered_tiles_are_one_floor() {
    let tile = |soup: Soup, index: u32| {
        let middle = dvec3(f64::from(index % 4) + 0.5, 0.0, f64::from(index / 4) + 0.5) / 2.0;
        let ring = |half: f64, y: f64| {
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|[x, z]| middle + dvec3(x * half, y, z * half))
        };
        let (top, foot) = (ring(0.2, 0.0), ring(0.25, -0.07));
        (0..4).fold(soup.quad(top), |soup, side| {
            soup.quad([foot[side], foot[(side + 1) % 4], top[(side + 1) % 4], top[side]])
        })
    };
    assert_eq!(crossings(&(0..16).fold(Soup::default(), tile), [1.6, 0.0], &BakeOptions::new()), [true; 4]);
}

#[test]
fn a1_a_tall_slope_is_a_wall_however_it_is_cut_up() {
    let rise = 46_f64.to_radians().tan();
    for (length, pieces) in [(4.0, 1), (1.0, 20), (0.42, 3)] {
        let slope = (0..=pieces)
            .map(|piece| length * f64::from(piece) / f64::from(pieces))
            .map(|x| [1.0 + x, x * rise]);
        let section: Vec<_> =
            [[0.0, 0.0]].into_iter().chain(slope).chain([[2.0 + length, length * rise]]).collect();
        let crossed = crossings(&extruded(&section), [1.5 + length, length * rise], &BakeOptions::new());
        // Cells of 0.1 take a little off each end of the shortest slope.
        assert!(
            crossed[..if length < 1.0 { 2 } else { 4 }].iter().all(|crossed| !crossed),
            "{length}: {crossed:?}"
        );
    }
}

#[test]
fn a1_a_heightmap_has_steps_too() {
    for (top, turned) in [(0.39, false), (0.39, true), (0.6, false), (0.6, true)] {
        let height = |index: u32| {
            ((if turned { index / 60 } else { index % 60 } as f32 - 25.0) * 0.08).clamp(0.0, top)
        };
        let map = bake(
            &Scene::heightmap(60, 60, (0..3600).map(height).collect()).unwrap(),
            &BakeOptions::new().cell_size(0.04),
        );
        assert_eq!(map.path([0.5, 0.0, 0.5], [2.0, top, 2.0], &radius(0.3)).is_ok(), top < 0.4);
    }
}

#[test]
fn a2_a_point_up_to_a_step_below_a_floor_is_on_it() {
    let floors = Soup::default().floor([0.0, 6.0], [0.0, 6.0], 0.0).floor([0.0, 6.0], [0.0, 6.0], 3.0);
    for map in [0.025, 0.1].map(|cell| floors.bake(cell)) {
        for height in [2.97, 2.8, 2.61] {
            let path = map.path([1.0, height, 1.0], [5.0, 3.0, 5.0], &Query::new()).unwrap();
            assert_near(path.length(), 32_f64.sqrt(), 0.03);
        }
    }
    let tread = |soup: Soup, step: u32| {
        soup.floor(
            [step, step + 1].map(|edge| 1.0 + f64::from(edge) * 0.3),
            [0.0, 2.0],
            f64::from(step + 1) * 0.2,
        )
    };
    let stairs = (0..15)
        .fold(extruded(&[[1.0, 0.0], [5.5, 3.0]]).floor([0.0, 6.0], [0.0, 2.0], 0.0), tread)
        .bake(0.05);
    assert_near(stairs.nearest([4.95, 3.95 / 1.5, 1.0], &Query::new()).unwrap()[1], 2.8, 0.01);
}

#[test]
fn a6_a_path_stays_within_a_cell_and_a_half_of_smooth_ground() {
    let ground = |x: f64, z: f64| dvec3(x, 1.2 * (x / 2.5).sin() * (z / 3.0).cos(), z);
    let square = |soup: Soup, index: u32| {
        let [x, z] = [index % 120, index / 120].map(|step| f64::from(step) / 8.0);
        soup.quad(
            [[0.0, 0.0], [0.0, 0.125], [0.125, 0.125], [0.125, 0.0]].map(|[dx, dz]| ground(x + dx, z + dz)),
        )
    };
    let map: Map = (0..14_400).fold(Soup::default(), square).bake(0.04);
    for [from, to] in [[ground(1.0, 1.0), ground(14.0, 13.0)], [ground(14.0, 3.0), ground(1.0, 3.0)]] {
        for leg in map.path(from.to_array(), to.to_array(), &Query::new()).unwrap().points().windows(2) {
            let [from, to] = [leg[0], leg[1]].map(|point| DVec3::from(<[f64; 3]>::from(point)));
            (0..=20)
                .map(|share| from.lerp(to, f64::from(share) / 20.0))
                .for_each(|at| assert_near(at.y, ground(at.x, at.z).y, 0.06));
        }
    }
}

pub fn planks() -> Soup {
    (0..8)
        .map(|plank| f64::from(plank) * 0.3)
        .fold(Soup::default(), |soup, x| soup.floor([x, x + 0.25], [0.0, 2.0], 0.0))
}

#[test]
fn a9_cracks_close_up_to_the_width_given() {
    assert_eq!(crossings(&planks(), [1.9, 0.0], &BakeOptions::new().close_cracks(0.06)), [true; 4]);
    assert_eq!(crossings(&planks(), [1.9, 0.0], &BakeOptions::new().close_cracks(0.04))[..1], [false]);
    let tile = |soup: Soup, index: u32| {
        let [x, z] = [index % 5, index / 5].map(|step| f64::from(step) * 0.4);
        soup.floor([x, x + 0.35], [z, z + 0.35], 0.0)
    };
    assert_eq!(
        crossings(&(0..25).fold(Soup::default(), tile), [1.45, 0.0], &BakeOptions::new().close_cracks(0.06)),
        [true; 4]
    );
    let walled = bake(
        &planks().wall([1.17, 0.0], [1.17, 2.0], [0.0, 3.0]).scene(),
        &BakeOptions::new().close_cracks(0.06),
    );
    assert_eq!(walled.path([0.5, 0.0, 1.0], [1.9, 0.0, 1.0], &Query::new()), Err(QueryError::Unreachable));
}
