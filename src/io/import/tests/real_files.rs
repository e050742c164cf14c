//! Files from other tools, against the figures in the `SOURCES.md` beside them.

use std::io::Write;
use std::path::PathBuf;

use glam::DVec3;

use crate::io::import::{ImportOptions, file, read_mesh, read_queries, read_scene};
use crate::values::scene::{Occupancy, Shape};

struct Sample {
    path: PathBuf,
    description: String,
}

/// Every listed file with one of the extensions. There are none without `CLEARWAY_SHARED`.
fn samples(extensions: &[&str]) -> Vec<Sample> {
    let Some(shared) = std::env::var_os("CLEARWAY_SHARED") else {
        // The test harness would hide `eprintln!`.
        writeln!(std::io::stderr(), "skipped the real {extensions:?} files: CLEARWAY_SHARED is not set")
            .unwrap();
        return Vec::new();
    };
    let data = PathBuf::from(shared).join("data");
    let mut folder = data.clone();
    let mut samples = Vec::new();
    for line in std::fs::read_to_string(data.join("SOURCES.md")).unwrap().lines() {
        if let Some(heading) = line.strip_prefix("## ") {
            folder = data.join(heading);
        } else if let ["", names, description, ..] = line.split('|').collect::<Vec<_>>()[..] {
            let paths = names.split('`').skip(1).step_by(2).map(|name| folder.join(name));
            let wanted =
                paths.filter(|path| extensions.iter().any(|extension| file::has_extension(path, extension)));
            samples.extend(wanted.map(|path| Sample { path, description: description.into() }));
        }
    }
    assert!(!samples.is_empty(), "SOURCES.md lists no {extensions:?} file");
    samples
}

fn numbers(text: &str) -> impl DoubleEndedIterator<Item = f64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-').filter_map(|word| word.parse().ok())
}

impl Sample {
    fn number_before(&self, words: &str) -> Option<f64> {
        numbers(self.description.split_once(words)?.0).next_back()
    }

    fn numbers_after(&self, words: &str) -> Vec<f64> {
        self.description.split_once(words).map_or(Vec::new(), |(_, rest)| numbers(rest).collect())
    }

    fn occupancy(&self, unknown_is_free: bool) -> (Occupancy, Vec<String>) {
        let scene = read_scene(&self.path, &ImportOptions { unknown_is_free, ..Default::default() }).unwrap();
        match scene.shape {
            Shape::Occupancy(map) => (map, scene.notes),
            _ => panic!("{} is not an occupancy map", self.path.display()),
        }
    }
}

fn free_cells(map: &Occupancy) -> f64 {
    map.free.iter().filter(|&&free| free).count() as f64
}

#[test]
fn meshes_have_their_triangles_and_boxes() {
    for sample in samples(&["obj", "gltf", "glb"]) {
        let (name, mesh) = (sample.path.display(), read_mesh(&sample.path).unwrap());
        // These are listed without figures. Each is a unit cube about the origin.
        if sample.description.contains("_compression") {
            assert_eq!(mesh.triangles.len(), 12, "{name}");
            assert!(
                mesh.vertices.iter().all(|vertex| vertex.abs().abs_diff_eq(DVec3::splat(0.5), 1e-3)),
                "{name}"
            );
            continue;
        }
        // Cutting a polygon may leave out the triangles of a fan that have no area.
        let most = sample.number_before(" triangle").unwrap();
        let is_cut = sample.description.contains("face sizes");
        let least = most - sample.number_before(" of zero area").filter(|_| is_cut).unwrap_or(0.0);
        let count = mesh.triangles.len() as f64;
        assert!((least..=most).contains(&count), "{name} has {count} triangles");

        let low = mesh.vertices.iter().copied().reduce(DVec3::min).unwrap();
        let high = mesh.vertices.iter().copied().reduce(DVec3::max).unwrap();
        let corners = sample.numbers_after("box (");
        let is_near = |found: DVec3, listed| found.abs_diff_eq(DVec3::from_slice(listed), 0.051);
        assert!(is_near(low, &corners[..3]) && is_near(high, &corners[3..]), "{name} spans {low} to {high}");
    }
}

#[test]
fn grid_maps_have_their_free_cells() {
    for sample in samples(&["map"]) {
        let (map, notes) = sample.occupancy(false);
        let listed: f64 =
            ["`.`", "`G`", "`S`"].iter().filter_map(|cell| sample.numbers_after(cell).first().copied()).sum();
        assert_eq!(free_cells(&map), listed, "{}", sample.path.display());
        assert!(sample.description.contains(&format!("{}x{} cells", map.size[0], map.size[1])));
        assert_eq!(notes, [""; 0]);
    }
}

#[test]
fn scenarios_have_their_queries() {
    for sample in samples(&["scen"]) {
        let listed = sample.number_before(" queries").or(sample.number_before(" Euclidean")).unwrap();
        assert_eq!(read_queries(&sample.path).unwrap().len() as f64, listed, "{}", sample.path.display());
    }
}

#[test]
fn ros_maps_have_their_poses_and_shares() {
    for sample in samples(&["yaml"]) {
        let name = sample.path.display();
        let (map, notes) = sample.occupancy(false);
        let placement = map.placement.unwrap();
        assert_eq!(Some(placement.cell), sample.number_before(" m/cell"), "{name}");
        assert_eq!(
            [placement.origin.x, placement.origin.y, placement.yaw],
            sample.numbers_after("origin")[..3]
        );

        let percent_free = |map: &Occupancy| 100.0 * free_cells(map) / map.free.len() as f64;
        let occupied = 100.0 - percent_free(&sample.occupancy(true).0);
        assert!(
            (occupied - sample.numbers_after("occupied")[0]).abs() < 0.051,
            "{name}: {occupied}% occupied"
        );

        // The listed share of free cells counts any unknown grey that the threshold lets through.
        let grey = sample.numbers_after("grey 205").first().copied();
        assert_eq!(
            notes.len(),
            usize::from(grey.is_some()) + usize::from(placement.yaw != 0.0),
            "{name}: {notes:?}"
        );
        let error = percent_free(&map) + grey.unwrap_or(0.0) - sample.numbers_after("free")[0];
        assert!(error.abs() < if grey.is_some() { 0.55 } else { 0.051 }, "{name}: {error}% too much is free");
    }
}

#[test]
fn heightmaps_have_their_value_ranges() {
    for sample in
        samples(&["png", "raw", "tif", "exr"]).iter().filter(|sample| sample.description.contains("values"))
    {
        let Shape::Heightmap(map) = read_scene(&sample.path, &ImportOptions::default()).unwrap().shape else {
            panic!("{} is not a heightmap", sample.path.display());
        };
        let bits = sample.number_before("-bit").or(sample.description.contains("uint16").then_some(16.0));
        let white = bits.map_or(1.0, |bits| bits.exp2() - 1.0);
        let range = [f32::min, f32::max].map(|pick| map.heights.iter().copied().reduce(pick).unwrap());
        let listed = sample.description.rsplit_once("values ").unwrap().1.trim().split("..");
        let (name, listed) = (sample.path.display(), listed.map(|number| number.parse::<f64>().unwrap()));
        let precision = if sample.description.contains("float32") { 0.5 } else { 0.01 };
        let is_listed =
            |(height, listed): (f32, f64)| (f64::from(height) * white - listed).abs() <= precision;
        assert!(range.into_iter().zip(listed).all(is_listed), "{name}: {range:?}");
        assert!(sample.description.contains(&format!("{}x{}", map.size[0], map.size[1])), "{name}");
        assert!(!map.heights.iter().any(|height| height.is_nan()), "{name}");
        if let Some([width, height]) = map.pixel {
            assert!(sample.description.contains(&format!("about {width:.0} m by {height:.0} m")), "{name}");
        }
    }
}
