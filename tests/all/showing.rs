//! What a host needs to show a world in its own view.

use clearway::{Backend, BakeOptions, Point, Scene, World};

use crate::support::radius;
use crate::support::soup::Soup;

fn area([a, b, c]: &[Point; 3]) -> f64 {
    ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])).abs() / 2.0
}

#[test]
fn each_island_has_the_floor_that_an_agent_stands_on() {
    let rooms = Soup::default().floor([0.0, 10.0], [0.0, 4.0], 0.0);
    let rooms = rooms.wall([3.0, 0.0], [3.0, 1.5], [0.0, 3.0]).wall([3.0, 2.5], [3.0, 4.0], [0.0, 3.0]);
    let map =
        clearway::bake(&rooms.scene(), &BakeOptions::new().cell_size(0.05).backend(Backend::Cpu)).unwrap();
    assert_eq!([0.3, 0.8, 1.7, 2.5].map(|size| map.island_floors(size).unwrap().len()), [1, 2, 1, 0]);
    let (floors, islands) = (map.island_floors(0.8).unwrap(), map.islands(0.8).unwrap());
    for ((floor, island), length) in floors.iter().zip(islands).zip([7.0, 3.0]) {
        let covered: f64 = floor.iter().map(area).sum();
        assert!((covered - (length - 1.6) * (4.0 - 1.6)).abs() < 0.3, "{covered}");
        for corner in floor.iter().flatten() {
            assert!(map.clearance(*corner).unwrap() > 0.77, "{corner:?}");
            assert!(map.path(island.widest.centre, *corner, &radius(0.8)).is_ok(), "{corner:?}");
        }
    }
    assert!(map.island_floors(-1.0).is_err());
}

#[test]
fn files_in_memory_bake_with_their_companions_and_each_world_says_which_way_is_up() {
    let upward = |scene: &Scene, options: BakeOptions| {
        World::from(clearway::bake(scene, &options.backend(Backend::Cpu)).unwrap()).upward()
    };
    let yaml = "image: /on/the/robot/lab.pgm\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\n\
        occupied_thresh: 0.65\nfree_thresh: 0.2\n";
    let files = [("lab.yaml", yaml.into()), ("lab.pgm", [&b"P5 2 2 255 "[..], &[254; 4]].concat())];
    let read = |files: &[(&str, Vec<u8>)]| {
        clearway::with_files(files.to_vec(), || Scene::import("lab.yaml", &BakeOptions::new()))
    };
    assert!(read(&files[..1]).unwrap_err().to_string().contains("lab.pgm: it is not among the files"));
    assert_eq!(upward(&read(&files).unwrap(), BakeOptions::new()), [0.0, 0.0, 1.0]);
    assert_eq!(upward(&Scene::occupancy(2, 2, vec![true; 4]).unwrap(), BakeOptions::new()), [0.0, 0.0, -1.0]);
    let field = Scene::heightmap(2, 2, vec![0.0; 4]).unwrap();
    assert_eq!(upward(&field, BakeOptions::new()), [0.0, 1.0, 0.0]);
    assert_eq!(upward(&field, BakeOptions::new().up(clearway::Up::Z)), [0.0, 0.0, 1.0]);
}
