//! What bindings to other languages build on: codes, options as JSON, and their own spellings.

use clearway::{Backend, BakeOptions, Error, ErrorCode, Map, PlatformerOptions, Query, Scene, View, respell};

use crate::support::assert_near;

/// Ten cells by four, with a wall down column 5.
fn halves() -> Scene {
    Scene::occupancy(10, 4, (0..40).map(|cell| cell % 10 != 5).collect()).unwrap()
}

fn bake(scene: &Scene) -> Map {
    clearway::bake(scene, &BakeOptions::new().backend(Backend::Cpu)).unwrap()
}

#[test]
fn each_cause_has_its_code() {
    let map = bake(&halves());
    let query = |from, to, query: Query| Error::from(map.path(from, to, &query).unwrap_err());
    let errors = [
        (Map::load("missing.nav").unwrap_err(), "io"),
        (Map::load("Cargo.toml").unwrap_err(), "bad_file"),
        (Map::from_bytes(b"?").unwrap_err(), "invalid"),
        (query([1.0, 1.0], [2.0, 1.0], Query::new().radius(-1.0)), "invalid"),
        (query([-50.0, 1.0], [2.0, 1.0], Query::new()), "start_off_map"),
        (query([1.0, 1.0], [50.0, 1.0], Query::new()), "goal_off_map"),
        (query([1.0, 1.0], [9.0, 1.0], Query::new()), "unreachable"),
        (query([1.0, 1.0], [9.0, 1.0], Query::new().partial(true)), "partial"),
    ];
    errors.iter().for_each(|(error, name)| assert_eq!(error.code().name(), *name, "{error}"));
    assert_eq!(Error::Gpu(String::new()).code(), ErrorCode::Gpu);
}

#[test]
fn a_mistake_in_the_options_is_named_in_the_hosts_spelling() {
    let snake = |error: Error| respell(&error.to_string(), |name| name.replace('-', "_"));
    for (json, expected) in [
        (
            r#"{"--size": 1}"#,
            r#"no option is named "--size"; the options are backend, bits, bounds, byte_order,"#,
        ),
        (r#"{"closeCracks": "1"}"#, r#"close_cracks must be a number, not "1""#),
        (r#"{"closeCracks": 1, "close_cracks": 1}"#, "close_cracks is given twice"),
        (r#"{"up": "x"}"#, r#"up must be "y" or "z", not "x""#),
        (r#"{"columns": 1.5}"#, "columns must be a whole number"),
        (r#"{"bounds": [1, 2, 3, 4, 5]}"#, "bounds must be two corners"),
        (r#"{"low_height": [1, {"a": 1}]}"#, "low_height must be a number, or a list of those"),
        ("[]", "the options must be an object"),
    ] {
        let message = snake(BakeOptions::from_json(json).unwrap_err());
        assert!(message.starts_with(expected), "{message}");
    }
    assert!(snake(PlatformerOptions::from_json(r#"{"gravity": 9}"#).unwrap_err()).contains("jump_speed and"));
    let options =
        BakeOptions::from_json(r#"{"height-scale": -1, "cell": null, "bounds": [0, 0, 4, 4]}"#).unwrap();
    assert!(snake(clearway::bake(&halves(), &options).unwrap_err()).starts_with("height_scale must be"));
}

#[test]
fn a_placed_plan_lies_where_it_was_put() {
    let map = bake(&halves().placed(0.5, [100.0, -20.0], std::f64::consts::FRAC_PI_2).unwrap());
    // Its columns run along y, and its rows against x.
    assert_near(map.clearance([99.0, -18.0]).unwrap(), 0.5, 1e-6);
    assert!(map.path([99.0, -19.0], [99.0, -16.0], &Query::new()).is_err());
    for (cell, x) in [(0.0, 0.0), (f64::NAN, 0.0), (1.0, f64::INFINITY)] {
        assert!(halves().placed(cell, [x, 0.0], 0.0).is_err());
    }
    assert!(Scene::heightmap(2, 2, vec![0.0; 4]).unwrap().placed(1.0, [0.0; 2], 0.0).is_err());
}

#[test]
fn a_picture_in_memory_is_the_one_that_is_saved() {
    let (sketch, folder) =
        (bake(&halves()).sketch(&View::new().pixels(64)).unwrap(), tempfile::tempdir().unwrap());
    for (name, bytes) in
        [("a.png", sketch.to_png().unwrap()), ("a.svg", sketch.to_svg().unwrap().into_bytes())]
    {
        sketch.save(folder.path().join(name)).unwrap();
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), bytes);
    }
}
