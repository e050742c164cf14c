//! What the tests share.

mod barriers;
pub mod brute_force;
pub mod damage;
pub mod polygons;
pub mod quilt;
pub mod soup;
pub mod walked;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use clearway::{Backend, BakeOptions, Map, Query, Route, Scene};

pub const ROUTES: [Route; 3] = [Route::Short, Route::Exact, Route::Centre];

/// Goes past the test harness, which hides what passing tests print.
fn announce(message: &str) {
    std::io::stderr().write_all(format!("{message}\n").as_bytes()).unwrap();
}

pub fn has_adapter() -> bool {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        let found = !clearway::adapters().is_empty();
        if !found {
            announce("there is no adapter, so bakes are tested on the CPU backend only");
        }
        found
    });
    assert!(
        *FOUND || std::env::var_os("CLEARWAY_REQUIRE_GPU").is_none(),
        "CLEARWAY_REQUIRE_GPU is set, and there is no adapter"
    );
    *FOUND
}

/// The folder of real maps and reference answers, if there is one.
pub fn shared() -> Option<PathBuf> {
    let folder = std::env::var_os("CLEARWAY_SHARED").map(PathBuf::from);
    if folder.is_none() {
        announce("skipped a real-data test: CLEARWAY_SHARED is not set");
    }
    folder
}

/// Bakes on every backend there is, and checks that they agree.
pub fn on_both_backends(options: &BakeOptions, bake: impl Fn(&BakeOptions) -> clearway::Result<Map>) -> Map {
    let map = bake(&options.clone().backend(Backend::Cpu)).unwrap();
    if has_adapter() {
        let shaded = bake(&options.clone().backend(Backend::Gpu)).unwrap();
        let report = shaded.report().unwrap();
        assert!(
            report.adapter.is_some() && report.stages.iter().all(|(name, _)| *name != "discs from runs"),
            "{report:?}"
        );
        assert!(shaded.to_bytes() == map.to_bytes(), "the backends disagree");
    }
    map
}

pub fn bake(scene: &Scene, options: &BakeOptions) -> Map {
    on_both_backends(options, |options| clearway::bake(scene, options))
}

pub fn bake_file(file: &Path, options: &BakeOptions) -> Map {
    on_both_backends(options, |options| clearway::bake_file(file, options))
}

/// A plan of the given size, free wherever a cell's centre passes the test.
pub fn plan([width, height]: [f64; 2], cell: f64, is_free: impl Fn(f64, f64) -> bool) -> Map {
    let [columns, rows] = [width, height].map(|side| (side / cell).round() as u32);
    let centre = |index: u32| (f64::from(index) + 0.5) * cell;
    let free =
        (0..columns * rows).map(|index| is_free(centre(index % columns), centre(index / columns))).collect();
    bake(&Scene::occupancy(columns, rows, free).unwrap(), &BakeOptions::new().cell_size(cell))
}

/// How many seeds a property test tries. `CLEARWAY_SEEDS` multiplies that, for a longer run.
pub fn seeds(usual: u64) -> u64 {
    usual * std::env::var("CLEARWAY_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

pub fn radius(radius: f64) -> Query {
    Query::new().radius(radius)
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}\n{}", self.stdout, self.stderr))
    }
}

pub fn command(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_clearway"));
    command.current_dir(folder).args(arguments);
    command
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

/// Runs the binary in a folder, with arguments split at spaces.
pub fn clearway(folder: &Path, arguments: &str) -> Run {
    finish(&mut command(folder, arguments.split_whitespace()))
}
