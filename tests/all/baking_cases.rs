//! Small inputs that other navigation tools have got wrong: baking.

use std::f64::consts::FRAC_PI_2;

use clearway::{Backend, BakeOptions, Map, Query, QueryError, Scene, Up};
use glam::{Vec3Swizzles, dvec3};

use crate::support::soup::Soup;
use crate::support::{assert_near, bake, bake_file, has_adapter, plan, radius};

fn ground() -> Soup {
    Soup::default().floor([0.0, 10.0], [0.0, 10.0], 0.0)
}

fn island_count(map: &Map) -> usize {
    map.islands(0.0).unwrap().len()
}

/// The error of a bake that fails the same way on every backend.
fn refusal(scene: &Scene, options: BakeOptions) -> String {
    let on = |backend| clearway::bake(scene, &options.clone().backend(backend)).unwrap_err().to_string();
    assert!(!has_adapter() || on(Backend::Gpu) == on(Backend::Cpu));
    on(Backend::Cpu)
}

fn bake_files(files: &[(&str, &[u8])], options: &BakeOptions) -> Map {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    bake_file(&folder.path().join(files[0].0), options)
}

#[test]
fn b1_walls_of_no_thickness_are_solid() {
    for [from, to] in [[[5.0, 0.0], [5.0, 10.0]], [[5.1, 0.0], [5.1, 10.0]], [[0.0, 0.0], [10.0, 10.0]]] {
        let map = ground().wall(from, to, [0.0, 3.0]).bake(0.25);
        assert_eq!(map.path([1.0, 0.0, 6.0], [9.0, 0.0, 4.0], &Query::new()), Err(QueryError::Unreachable));
    }
    assert_eq!(
        plan([10.0, 10.0], 1.0, |x, y| x != y).path([1.0, 6.0], [9.0, 4.0], &Query::new()),
        Err(QueryError::Unreachable)
    );
}

#[test]
fn b2_nothing_walkable_names_an_option() {
    let sliver = Soup::default().floor([0.0, 10.0], [0.0, 0.01], 0.0).scene();
    let no_floor = Soup::default().wall([0.0, 0.0], [5.0, 5.0], [0.0, 3.0]).scene();
    let blocked = Scene::occupancy(2, 2, vec![false; 4]).unwrap();
    let cases = [
        (&sliver, BakeOptions::new(), "--cell"),
        (&sliver, BakeOptions::new().cell_size(0.25), "--cell"),
        (&no_floor, BakeOptions::new(), "--up"),
        (&blocked, BakeOptions::new(), "--image"),
    ];
    for (scene, options, option) in cases {
        let message = refusal(scene, options);
        assert!(message.contains("nothing is walkable") && message.contains(option), "{message}");
    }
    let open = plan([20.0, 20.0], 1.0, |_, _| true);
    assert_eq!((island_count(&open), open.graph().nodes().len()), (1, 1));
}

#[test]
fn b3_a_goal_beside_a_box_snaps_outwards() {
    let map = ground().block([3.0, 7.0], [3.0, 7.0], [0.0, 4.0]).bake(0.25);
    for goal in [[2.95, 0.0, 5.0], [7.05, 0.0, 5.0], [5.0, 0.0, 2.95], [5.0, 0.0, 7.05]] {
        let end = *map.path([1.0, 0.0, 1.0], goal, &radius(0.3)).unwrap().points().last().unwrap();
        assert_near((end[0] - 5.0).abs().max((end[2] - 5.0).abs()), 2.3 + 0.125, 0.125 + 1e-9);
    }
}

#[test]
fn b4_one_bake_serves_both_radii() {
    let map = ground()
        .wall([5.0, 0.0], [5.0, 4.5], [0.0, 3.0])
        .wall([5.0, 5.5], [5.0, 10.0], [0.0, 3.0])
        .bake(0.05);
    let passes = |size| map.path([2.0, 0.0, 2.0], [8.0, 0.0, 2.0], &radius(size)).is_ok();
    assert_eq!([0.4, 0.5, 0.51, 0.6].map(passes), [true, true, false, false]);
    assert_eq!(map.islands(0.6).unwrap().len(), 2);
    assert_eq!(map.bottlenecks(0.6).unwrap().iter().map(|gate| gate.width).collect::<Vec<_>>(), [1.0]);
    assert_eq!(map.graph().edges().filter_map(|edge| edge.clearance).reduce(f64::min), Some(0.5));
}

/// The number of independent loops in a connected waypoint graph.
fn loops(map: &Map) -> usize {
    let graph = map.graph();
    let mut linked = petgraph::graph::UnGraph::<(), ()>::new_undirected();
    graph.nodes().for_each(|_| _ = linked.add_node(()));
    linked.extend_with_edges(graph.edges().map(|edge| (edge.from as u32, edge.to as u32)));
    assert_eq!(petgraph::algo::connected_components(&linked), 1);
    graph.edges().len() / 2 + 1 - graph.nodes().len()
}

#[test]
fn b5_narrow_passages_connect_and_a_ring_is_one_loop() {
    for width in [1.0, 2.0, 3.0, 4.0] {
        let straight =
            plan([30.0, 12.0], 1.0, |x, y| !(10.0..20.0).contains(&x) || (4.0..4.0 + width).contains(&y));
        // A slanting passage needs one more cell in each row for its cells to share sides.
        let slanting = plan([30.0, 30.0], 1.0, |x, y| {
            x.max(y) < 10.0 || x.min(y) > 20.0 || (0.0..=width).contains(&(x - y))
        });
        for (map, far_room) in [(straight, [25.0, 6.0]), (slanting, [25.0, 25.0])] {
            assert_eq!((island_count(&map), loops(&map)), (1, 0));
            assert!(map.path([5.0, 5.0], far_room, &radius(0.0)).is_ok());
            assert!(
                [[5.0, 5.0], far_room]
                    .into_iter()
                    .all(|room| map.graph().nodes().any(|node| node.position.distance(room) < 2.0))
            );
        }
    }
    for (side, pillar) in [(3.0, 0.6), (20.0, 2.0), (41.0, 0.6)] {
        assert_eq!(
            loops(
                &plan([side, side], 1.0, |x, y| (x - side / 2.0).abs().max((y - side / 2.0).abs()) > pillar)
            ),
            1
        );
    }
}

#[test]
fn b6_a_16_bit_ramp_has_no_terraces() {
    let image = image::ImageBuffer::from_fn(200, 4, |x, _| image::Luma([x as u16 * 10]));
    let mut png = std::io::Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let map = bake_files(
        &[("ramp.png", png.get_ref())],
        &BakeOptions::new().height_scale(655.35).image(clearway::ImageKind::Heightmap),
    );
    for x in (0..200).map(f64::from) {
        assert_near(map.nearest([x + 0.5, x * 0.1 + 1.0, 2.0], &Query::new()).unwrap()[1], x * 0.1, 0.003);
    }
    assert_eq!(map.path([0.5, 0.0, 2.0], [199.5, 19.9, 2.0], &Query::new()).unwrap().points().len(), 2);
}

#[test]
fn b7_grey_205_is_unknown() {
    for (threshold, unknown_is_free, islands, warned) in
        [(0.196, false, 2, false), (0.25, false, 2, true), (0.196, true, 1, false)]
    {
        let yaml = format!(
            "image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: {threshold}\noccupied_thresh: 0.65\n"
        );
        let map = bake_files(
            &[("m.yaml", yaml.as_bytes()), ("m.pgm", b"P2 3 1 255 254 205 254\n")],
            &BakeOptions::new().unknown_is_free(unknown_is_free),
        );
        assert_eq!(
            (island_count(&map), map.notes().iter().any(|note| note.contains("205"))),
            (islands, warned)
        );
    }
}

#[test]
fn b8_ros_origin_and_yaw_place_the_obstacle() {
    for (yaw, obstacle, beside) in
        [(0.0, [10.25, 20.75], [10.75, 20.75]), (FRAC_PI_2, [9.25, 20.25], [9.25, 20.75])]
    {
        let yaml = format!(
            "image: m.pgm\nresolution: 0.5\norigin: [10, 20, {yaw}]\nfree_thresh: 0.196\noccupied_thresh: 0.65\n"
        );
        let map = bake_files(
            &[("m.yaml", yaml.as_bytes()), ("m.pgm", b"P2 3 2 255 0 254 254 254 254 254\n")],
            &BakeOptions::new(),
        );
        assert_near(map.nearest(obstacle, &Query::new()).unwrap().distance(obstacle), 0.25, 1e-9);
        assert_near(map.trace(beside, obstacle, &Query::new()).unwrap().unwrap().distance, 0.25, 1e-9);
    }
}

#[test]
fn b9_negative_indices_count_from_the_latest_vertex() {
    let obj = b"v 0 0 0\nv 2 0 0\nv 0 0 2\nf -3 -2 -1\nv 5 0 0\nv 7 0 0\nv 5 0 2\nf -3 -2 -1\n";
    assert_eq!(island_count(&bake_files(&[("two.obj", obj)], &BakeOptions::new())), 2);
}

#[test]
fn g1_the_last_cell_is_right_at_any_size() {
    for [width, height] in [[2048.0, 2048.0], [65.0, 3.0], [1.0, 1.0], [1.0, 129.0]] {
        // The last cell, and apart from it only a grid of thin passages, which floods quickly.
        let map = plan([width, height], 1.0, |x, y| {
            (x > width - 1.0 && y > height - 1.0) || (x < width - 2.0 && (x % 64.0 < 60.0 || y < 1.0))
        });
        assert_eq!(map.clearance([width - 0.5, height - 0.5]), Ok(0.5));
        assert_eq!(map.islands(0.0).unwrap().last().unwrap().area, 1.0);
    }
}

#[test]
fn g5_the_last_of_100_000_triangles_counts() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut soup = Soup::default().floor([0.0, 2.0], [0.0, 0.5], 0.0);
    soup.0.extend(
        (0..100_000).map(|_| [(); 3].map(|()| dvec3(0.75 + random.f64() * 0.5, 0.0, random.f64() * 0.5))),
    );
    let crosses =
        |soup: &Soup| soup.bake(0.25).path([0.2, 0.0, 0.25], [1.8, 0.0, 0.25], &Query::new()).is_ok();
    assert!(crosses(&soup) && !crosses(&soup.wall([1.1, 0.0], [1.1, 0.5], [0.0, 3.0])));
}

#[test]
fn height_step_and_slope_are_limits_in_world_units() {
    let passes = |soup: Soup, goal_height: f64| {
        soup.bake(0.1).path([1.0, 0.0, 5.0], [9.0, goal_height, 5.0], &radius(0.3)).is_ok()
    };
    let ledge = |height: f64| passes(ground().block([5.0, 10.0], [0.0, 10.0], [0.0, height]), height);
    let tunnel = |height: f64| passes(ground().block([4.0, 6.0], [0.0, 10.0], [height, 5.0]), 0.0);
    let hill = |height: f64| {
        passes(
            ground().ramp([4.0, 6.0], [0.0, 10.0], [0.0, height]).floor([6.0, 10.0], [0.0, 10.0], height),
            height,
        )
    };
    assert_eq!(
        [ledge(0.4), ledge(0.41), tunnel(1.8), tunnel(1.79), hill(2.0), hill(2.05)],
        [true, false, true, false, true, false]
    );
}

#[test]
fn up_axis_and_scale_give_the_same_route() {
    let soup = ground().block([4.0, 6.0], [2.0, 10.0], [0.0, 3.0]).ramp([7.0, 9.0], [4.0, 8.0], [0.0, 1.0]);
    let expected = soup.bake(0.125).path([1.0, 0.0, 8.0], [8.5, 0.75, 6.0], &radius(0.3)).unwrap();
    let options = BakeOptions::new().cell_size(0.125).up(Up::Z).scale(0.01);
    let path = bake(&soup.map_points(|point| point.xzy() * 100.0).scene(), &options)
        .path([1.0, 8.0, 0.0], [8.5, 6.0, 0.75], &radius(0.3))
        .unwrap();
    assert_eq!(path.points().len(), expected.points().len());
    path.points()
        .iter()
        .zip(expected.points())
        .for_each(|(point, other)| assert_near(point.distance([other[0], other[2], other[1]]), 0.0, 1e-9));
}

#[test]
fn bounds_and_reachability_trim_the_map() {
    let town = Soup::default()
        .floor([-1e5, 1e5], [-1e5, 1e5], 0.0)
        .block([3.0, 7.0], [3.0, 7.0], [0.0, 4.0])
        .floor([8.0, 10.0], [0.0, 10.0], 1.5)
        .scene();
    let options = BakeOptions::new().cell_size(0.25);
    assert!(refusal(&town, options.clone()).contains("--bounds"));
    let in_plan = options.clone().bounds([0.0, 0.0], [10.0, 10.0]);
    assert_eq!((bake(&town, &in_plan).cells(), island_count(&bake(&town, &in_plan))), ([40, 40], 4));
    // The low roof is above the box, yet still takes away the ground under it.
    assert_eq!(bake(&town, &options.bounds([0.0, -1.0, 0.0], [10.0, 1.0, 10.0])).bounds()[1][0], 8.0);

    let kept = Map::from_bytes(
        &bake(&town, &in_plan.clone().reachable_from([1.0, 0.0, 1.0]).reachable_from([5.0, 4.0, 5.0]))
            .to_bytes(),
    )
    .unwrap();
    assert_eq!(island_count(&kept), 2);
    assert!(kept.path([1.0, 0.0, 1.0], [7.6, 0.0, 9.0], &radius(0.3)).is_ok());
    assert_eq!(kept.nearest([5.0, 0.0, 5.0], &Query::new()), Err(QueryError::StartOffMap));
    assert!(refusal(&town, in_plan.reachable_from([50.0, 0.0, 1.0])).contains("--reachable-from"));
}

#[test]
fn bad_options_are_named() {
    let options = BakeOptions::new;
    let cases = [
        (options().cell_size(0.0), "--cell"),
        (options().cell_size(1e-9), "--cell"),
        (options().height(f64::NAN), "--height"),
        (options().step(2.0), "--step"),
        (options().slope(90.0), "--slope"),
        (options().scale(-1.0), "--scale"),
        (options().bounds([20.0, 20.0], [30.0, 30.0]), "--bounds"),
    ];
    for (options, name) in cases {
        let message = refusal(&ground().scene(), options);
        assert!(message.contains(name), "{message}");
    }
    let tower = (0..300)
        .fold(Soup::default(), |soup, storey| soup.floor([0.0, 1.0], [0.0, 1.0], f64::from(storey) * 2.0));
    assert!(refusal(&tower.scene(), options().cell_size(0.25)).contains("255 floors"));
}
