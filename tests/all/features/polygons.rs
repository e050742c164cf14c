//! A baked map as a navmesh for other programs.

use clearway::{Edit, Map, Navmesh, NavmeshOptions, Obstacle, Path, Query, Route, Scene};

use super::{ANGLES, baked, options, turned};
use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

fn exported(map: &Map, radius: f64) -> Navmesh {
    let folder = tempfile::tempdir().unwrap();
    map.export_polygons(folder.path().join("floor.obj"), radius).unwrap();
    Navmesh::import(folder.path().join("floor.obj"), &NavmeshOptions::new()).unwrap()
}

fn in_plan(path: &Path) -> f64 {
    path.points().windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2])).sum()
}

#[test]
fn the_polygons_have_the_routes_of_the_map_with_any_radius_taken_off() {
    let level =
        Soup::default().floor([0.0, 14.0], [0.0, 10.0], 0.0).ramp([2.0, 8.0], [7.0, 10.0], [0.0, 3.0]);
    let level = level.floor([8.0, 14.0], [0.0, 10.0], 3.0).wall([5.0, 0.0], [5.0, 5.0], [0.0, 2.0]);
    for angle in ANGLES {
        let (mut map, at) =
            (baked(&level.clone().turned(angle).scene(), &options()), |point| turned(angle, point));
        let (silo, bog) = (
            Obstacle::cylinder(1.0, 2.0).at(at([11.0, 3.0, 5.0])),
            Obstacle::cylinder(1.5, 1.0).at(at([11.0, -0.5, 5.0])),
        );
        map.edit(&Edit::new().obstacle("silo", silo).zone("bog", "wet\nmud", bog)).unwrap();
        let (whole, shrunk, exact) =
            (exported(&map, 0.0), exported(&map, 0.4), Query::new().route(Route::Exact));
        for goal in [[13.0, 3.0, 1.0], [13.0, 0.0, 1.0], [6.0, 0.0, 1.0]].map(at) {
            let (start, agent) = (at([1.0, 0.0, 1.0]), exact.radius(0.4));
            let expected = in_plan(&map.path(start, goal, &agent).unwrap());
            assert_near(in_plan(&whole.path(start, goal, &agent).unwrap()), expected, 0.003 * expected);
            assert_near(in_plan(&shrunk.path(start, goal, &exact).unwrap()), expected, 0.003 * expected);
        }
        for corner in shrunk.faces().flat_map(|face| face.corners) {
            let fitted = map.nearest(corner, &radius(0.399)).unwrap();
            assert!(
                (fitted[0] - corner[0]).hypot(fitted[2] - corner[2]) < 1e-3,
                "{corner:?} to {fitted:?} at {angle}"
            );
            // The ramp's side is a step, which polygons can only slope across.
            assert_near(corner[1], fitted[1], 0.4);
        }
        let (muddy, face_at) =
            (whole.faces_named("wet_mud").unwrap(), |y| whole.face_at(at([11.0, y, 6.2])).unwrap().id);
        assert!(muddy.contains(&face_at(0.0)) && !muddy.contains(&face_at(3.0)));
    }
}

#[test]
fn the_polygons_follow_a_hill_far_from_any_wall() {
    let height = |x: f64, z: f64| 2.0 * (-((x - 7.0).powi(2) + (z - 11.0).powi(2)) / 8.0).exp();
    let heights = (0..200 * 200)
        .map(|pixel| height(f64::from(pixel % 200) / 10.0, f64::from(pixel / 200) / 10.0) as f32);
    let navmesh = exported(&baked(&Scene::heightmap(200, 200, heights.collect()).unwrap(), &options()), 0.0);
    assert!(navmesh.faces().len() < 400 && navmesh.islands(0.0).unwrap().len() == 1);
    navmesh.faces().for_each(|face| assert_near(face.centre[1], height(face.centre[0], face.centre[2]), 0.3));
    assert!(navmesh.nearest([7.0, 2.0, 11.0], &Query::new().snap(0.3)).is_ok());
}
