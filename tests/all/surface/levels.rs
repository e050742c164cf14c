//! Real levels at about 4,000 points.

use clearway::{Surface, SurfaceOptions};

use super::reference::{assert_covered, assert_links_are_clear, components, most_links};
use crate::support::shared;

fn check(name: &str, spacing: f64) {
    let Some(file) = shared().map(|shared| shared.join("data/levels").join(name)) else { return };
    let options = SurfaceOptions::new().spacing(spacing);
    let surface = Surface::import(&file, &options).unwrap();
    assert!(assert_covered(&surface) > 20_000);
    assert_links_are_clear(&surface);

    let [capped, uncapped] =
        [&surface, &Surface::import(&file, &options.neighbours(1_000_000)).unwrap()].map(Surface::graph);
    assert!((3000..6000).contains(&capped.nodes().len()));
    assert!(most_links(&capped) == 48 && most_links(&uncapped) > 96);
    assert!(components(&capped) == components(&uncapped));
}

#[test]
fn nav_test() {
    check("nav_test.obj", 2.0);
}

#[test]
fn house() {
    check("house.obj", 1.2);
}

#[test]
fn zdm2() {
    check("zdm2.glb", 5.0);
}
