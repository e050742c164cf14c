//! Imported navmeshes.

use clearway::{Island, Navmesh};
use serde_json::{Value, json};

use super::InfoFlags;
use super::{grain_within, islands};
use crate::output::{Digits, Outcome, Output, list};

pub fn describe(navmesh: &Navmesh, request: &InfoFlags, output: &mut Output) -> Outcome {
    let mut islands = navmesh.islands(request.radius)?;
    islands.retain(|island| {
        request.heights.is_none_or(|[low, high]| island.heights[0] <= high && island.heights[1] >= low)
    });
    if request.json {
        output.line(summary(navmesh, &islands))
    } else {
        write_summary(output, navmesh, request.radius, &islands)
    }
}

/// How many faces are closed, and how many have a weight other than 1.
fn changed(navmesh: &Navmesh) -> [usize; 2] {
    let count = |[closed, weighted]: [usize; 2], face: clearway::Face| {
        [closed + usize::from(!face.is_open), weighted + usize::from(face.weight != 1.0)]
    };
    navmesh.faces().fold([0, 0], count)
}

pub fn write_summary(output: &mut Output, navmesh: &Navmesh, radius: f64, islands: &[Island]) -> Outcome {
    let digits = Digits::for_people(grain_within(navmesh.bounds()) * 10.0);
    let ([low, high], [closed, weighted]) =
        (navmesh.bounds().map(|corner| digits.text(corner)), changed(navmesh));
    let count = navmesh.faces().len();
    output.line(format_args!(
        "navmesh: {count} faces, {closed} closed and {weighted} weighted, from {low} to {high}"
    ))?;
    list(output, "names", navmesh.names().iter().map(|name| format!("{name:?}")))?;
    islands::write(output, radius, islands, digits)
}

pub fn summary(navmesh: &Navmesh, islands: &[Island]) -> Value {
    let (digits, [closed, weighted]) =
        (Digits::for_machines(grain_within(navmesh.bounds())), changed(navmesh));
    json!({
        "kind": "navmesh",
        "faces": navmesh.faces().len(),
        "closed": closed,
        "weighted": weighted,
        "bounds": navmesh.bounds().map(|corner| digits.point(corner)),
        "names": navmesh.names(),
        "obstacles": Value::from_iter(navmesh.obstacles().map(|(id, _)| id)),
        "islands": islands::to_json(islands, digits),
    })
}
