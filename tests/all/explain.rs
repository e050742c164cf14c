//! Why there is no route.

use clearway::{AreaPlan, Areas, Backend, BakeOptions, Cause, Query, Why};

use crate::steps::planks;
use crate::support::soup::Soup;
use crate::support::{assert_near, clearway, radius};

fn corridor() -> Soup {
    Soup::default().floor([0.0, 6.0], [0.0, 2.0], 0.0)
}

fn why(soup: &Soup, goal: [f64; 3]) -> Option<Why> {
    let (scene, options) = (soup.scene(), BakeOptions::new().backend(Backend::Cpu));
    clearway::bake(&scene, &options)
        .unwrap()
        .explain_with(&scene, &options, [0.5, 0.0, 1.0], goal, &radius(0.3))
        .unwrap()
}

#[test]
fn a9_a10_the_cause_is_named_with_its_place_and_the_value_that_passes() {
    let ledge = corridor().block([3.0, 6.0], [0.0, 2.0], [0.0, 0.6]);
    let door = corridor().wall([3.0, 0.0], [3.0, 0.75], [0.0, 3.0]).wall([3.0, 1.25], [3.0, 2.0], [0.0, 3.0]);
    let beam = corridor().block([3.0, 3.3], [0.0, 2.0], [1.5, 3.0]);
    let hill = corridor().ramp([3.0, 5.0], [0.0, 2.0], [0.0, 2.0 * 52_f64.to_radians().tan()]).floor(
        [5.0, 6.0],
        [0.0, 2.0],
        2.56,
    );
    for (soup, goal, cause, x, needs) in [
        (ledge, [5.5, 0.6, 1.0], Cause::Step, 3.0, 0.6),
        (door, [5.5, 0.0, 1.0], Cause::Gap, 3.0, 0.25),
        (beam, [5.5, 0.0, 1.0], Cause::Headroom, 3.0, 1.5),
        // The floor under the hill lets an agent up its first step.
        (hill, [5.5, 2.56, 1.0], Cause::Slope, 3.3, 52.0),
        (planks(), [1.9, 0.0, 1.0], Cause::Crack, 0.55, 0.05),
    ] {
        let why = why(&soup, goal).unwrap();
        assert_eq!(why.cause, cause, "{why:?}");
        assert_near(why.at[0], x, 0.1);
        assert_near(why.needs.unwrap(), needs, 0.01 + 0.02 * needs);
    }
    assert_eq!(why(&corridor(), [5.5, 0.0, 1.0]), None);
    let off = why(&corridor(), [5.0, 0.0, 9.0]).unwrap();
    assert!(off.cause == Cause::OffMap && off.at.distance([5.0, 0.0, 1.7]) < 0.01, "{off:?}");
}

#[test]
fn a_closed_gate_is_named() {
    let mut plan = AreaPlan::new();
    plan.add_rectangle("hall", [0, 0], [4, 2]).add_rectangle("yard", [4, 0], [9, 2]);
    let mut areas = Areas::new(&plan).unwrap();
    areas.set_open("hall-yard", false).unwrap();
    let why = areas.explain([1.0, 1.0], [8.0, 1.0], &Query::new()).unwrap().unwrap();
    assert!(why.cause == Cause::Closed && why.at.distance([4.0, 1.0]) < 0.01, "{why:?}");
}

#[test]
fn the_command_explains_from_a_level_and_says_when_it_needs_one() {
    let folder = tempfile::tempdir().unwrap();
    let ledge =
        "v 0 0 0\nv 0 0 2\nv 3 0 2\nv 3 0 0\nv 3 .6 0\nv 3 .6 2\nv 6 .6 2\nv 6 .6 0\nf 1 2 3 4\nf 5 6 7 8\n";
    std::fs::write(folder.path().join("ledge.obj"), ledge).unwrap();
    let run = |arguments: &str| clearway(folder.path(), arguments);
    let answer = run("path ledge.obj --from 1,0,1 --to 5,.6,1 --explain --json").json();
    assert_eq!((&answer["why"]["cause"], &answer["why"]["needs"]), (&"step".into(), &0.6.into()));
    assert!(run("path ledge.obj --from 1,0,1 --to 5,.6,1 --explain").stdout.contains("--step 0.6"));
    run("bake ledge.obj -o ledge.nav");
    assert!(run("path ledge.nav --from 1,0,1 --to 5,.6,1 --explain").stderr.contains("source level"));
    assert!(run("path ledge.nav --from 1,0,1 --to 1,0,7").stderr.contains("nearest floor"));
}
