//! Imported navmeshes.

use clearway::{Cone, Graph, Hit, Island, Navmesh, Path, Point, Query, QueryError, Sketch, View};
use serde_json::{Value, json};

use super::{World, grain_within, islands};
use crate::info::{Info, list};
use crate::output::{Digits, Outcome, Output};

impl World for Navmesh {
    fn dimensions(&self) -> usize {
        3
    }

    fn grain(&self) -> f64 {
        grain_within(self.bounds())
    }

    fn paths(&self, queries: &[(Point, Point, Query)]) -> Vec<Result<Path, QueryError>> {
        self.paths(queries)
    }

    fn trace(&self, from: Point, to: Point, query: &Query) -> Result<Option<Hit>, QueryError> {
        self.trace(from, to, query)
    }

    fn trace_cone(&self, from: Point, to: Point, degrees: f64, query: &Query) -> Result<Cone, QueryError> {
        self.trace_cone(from, to, degrees, query)
    }

    fn sketch(&self, view: &View) -> clearway::Result<Sketch> {
        self.sketch(view)
    }

    fn graph(&self) -> Graph {
        self.graph()
    }

    fn set_open(&mut self, names: &[String], is_open: bool) -> Outcome {
        let faces = names.iter().map(|name| self.faces_named(name)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.set_open(&faces.concat(), is_open)?)
    }

    fn set_weight(&mut self, name: &str, weight: f64) -> Outcome {
        Ok(self.set_weight(&self.faces_named(name)?, weight)?)
    }

    fn describe(&self, request: &Info, output: &mut Output) -> Outcome {
        let mut islands = self.islands(request.radius)?;
        islands.retain(|island| {
            request.heights.is_none_or(|[low, high]| island.heights[0] <= high && island.heights[1] >= low)
        });
        if request.json {
            output.line(summary(self, &islands))
        } else {
            write_summary(output, self, request.radius, &islands)
        }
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
    let digits = Digits::for_people(navmesh.grain() * 10.0);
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
    let (digits, [closed, weighted]) = (Digits::for_machines(navmesh.grain()), changed(navmesh));
    json!({
        "kind": "navmesh",
        "faces": navmesh.faces().len(),
        "closed": closed,
        "weighted": weighted,
        "bounds": navmesh.bounds().map(|corner| digits.point(corner)),
        "names": navmesh.names(),
        "islands": islands::to_json(islands, digits),
    })
}
