//! Real maps and levels against published and reference answers. `.ci/judge` checks the same routes' geometry.

use std::fs;
use std::path::{Path, PathBuf};

use clearway::{Backend, BakeOptions, Map, Query, Route, Up};
use serde_json::Value;

use crate::support::{assert_near, bake_file, radius, shared};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

fn stem(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap().split('.').next().unwrap()
}

/// Checks reachability, and returns each length over the reference under `key`.
fn ratios(map: &Map, routes: &Path, key: &str, route: Route) -> Vec<f64> {
    let text = fs::read_to_string(routes).unwrap();
    let ratio = |(query, line): (clearway::QueryLine, &str)| {
        let reference = serde_json::from_str::<Value>(line).unwrap()[key].as_f64();
        let path = map.path(query.from, query.to, &radius(query.radius.unwrap()).route(route));
        assert_eq!(path.is_ok(), reference.is_some(), "{}: {line}", routes.display());
        Some(path.ok()?.length() / reference?)
    };
    clearway::read_queries(routes).unwrap().into_iter().zip(text.lines()).filter_map(ratio).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn maps_match_their_optima() {
    let Some(shared) = shared() else { return };
    let mut checked = 0;
    for routes in
        files_in(&shared.join("routes")).into_iter().filter(|file| !file.with_extension("options").exists())
    {
        let file = match stem(&routes).strip_prefix("ros_") {
            Some(name) => files_in(&shared.join("data/ros").join(name))
                .into_iter()
                .find(|file| file.extension().unwrap() == "yaml")
                .unwrap(),
            None => shared.join(format!("data/grids/{}.map", stem(&routes))),
        };
        let map = bake_file(&file, &BakeOptions::new());
        for (route, worst) in [(Route::Short, 1.05), (Route::Exact, 1.002)] {
            let ratios = ratios(&map, &routes, "shortest", route);
            assert!(
                mean(&ratios) <= 1.001 && ratios.iter().all(|ratio| (0.9999..=worst).contains(ratio)),
                "{routes:?}"
            );
        }
        checked += 1;
    }
    assert!(checked >= 15);
}

#[test]
fn published_any_angle_lengths_are_reproduced() {
    let Some(shared) = shared() else { return };
    for name in ["AcrosstheCape", "arena", "Aurora"] {
        let map = clearway::bake_file(
            shared.join(format!("data/grids/{name}.map")),
            &BakeOptions::new().backend(Backend::Cpu),
        )
        .unwrap();
        let scenario = shared.join(format!("data/anyangle/{name}.anyangle.scen"));
        let text = fs::read_to_string(&scenario).unwrap();
        for query in clearway::read_queries(&scenario).unwrap() {
            let published: f64 =
                text.lines().nth(query.line - 1).unwrap().split_whitespace().last().unwrap().parse().unwrap();
            // One file has nine decimals, and the others about six significant digits.
            let precision = if name == "AcrosstheCape" { 1e-9 } else { published * 1e-5 };
            assert_near(
                map.path(query.from, query.to, &Query::new().route(Route::Exact)).unwrap().length(),
                published,
                precision,
            );
        }
    }
}

#[test]
fn levels_match_their_references() {
    let Some(shared) = shared() else { return };
    let mut checked = 0;
    for level in files_in(&shared.join("data/levels")) {
        let routes = shared.join(format!("routes/{}.jsonl", stem(&level)));
        let Ok(flags) = fs::read_to_string(routes.with_extension("options")) else { continue };
        let words: Vec<&str> = flags.split_whitespace().collect();
        let flag = |name: &str| {
            words.chunks(2).find(|pair| pair[0] == name).map_or(1.0, |pair| pair[1].parse().unwrap())
        };
        let options = BakeOptions::new()
            .cell_size(flag("--cell"))
            .height(flag("--height"))
            .step(flag("--step"))
            .slope(flag("--slope"))
            .scale(flag("--scale"));
        assert!(
            mean(&ratios(&bake_file(&level, &options), &routes, "reference", Route::Short)) <= 1.0,
            "{level:?}"
        );
        checked += 1;
    }
    assert!(checked >= 7);
}

#[test]
fn every_level_and_a_heightmap_bake_with_defaults() {
    let Some(shared) = shared() else { return };
    let others = ["levels/truck_town/town_model.gltf", "heightmaps/stride_16bit.png"]
        .map(|file| shared.join("data").join(file));
    for file in files_in(&shared.join("data/levels")).into_iter().filter(|file| file.is_file()).chain(others)
    {
        let options = BakeOptions::new().backend(Backend::Cpu);
        let options = match stem(&file) {
            "dutility" | "fdm6" => options.scale(0.1),
            "bullet_terrain_zup" => options.up(Up::Z),
            "town_model" => options.bounds([-150.0, -150.0], [150.0, 150.0]),
            _ => options,
        };
        let map = clearway::bake_file(&file, &options).unwrap();
        let (home, query) = (map.islands(0.3).unwrap()[0].widest.centre, radius(0.3));
        for seed in 0..50 {
            let goal = map.random_point(home, f64::INFINITY, seed, &query).unwrap();
            assert_eq!(
                map.path(home, goal, &query).map(|path| *path.points().last().unwrap()),
                Ok(goal),
                "{file:?}"
            );
        }
    }
}
