//! A world of any kind, which threads share.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clearway::{BakeOptions, Change, Edit, Error, Filter, Map, Point, Query, QueryError};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::batch;
use crate::build::Source;
use crate::convert::{self, Matrix, Object, Position, Vector, points, record, rows, vector};
use crate::errors::in_python;
use crate::graph::Graph;
use crate::keywords::{self, Keywords, json};
use crate::path::Path;
use crate::picture::Picture;
use crate::threads::{call, call_locked, lock, run};

/// The longer side of the picture that a notebook shows.
const NOTEBOOK_PIXELS: u32 = 700;

/// Corridors, a navmesh, areas, a platformer or a surface. Any number of threads may query and edit it at once.
///
/// A method with `**query` takes the keywords that `QueryOptions` lists.
#[pyclass(frozen, module = "clearway")]
pub struct World {
    /// An edit replaces it, so a query never waits for one or sees half of one.
    current: Mutex<Arc<clearway::World>>,
    editing: Mutex<()>,
    is_filtered: bool,
    pub dimensions: usize,
}

/// Calls a method of the kinds of world that have a floor to walk on.
macro_rules! on_floor {
    ($world:expr, $method:ident($($argument:expr),*)) => {
        match $world {
            clearway::World::Corridors(world) => world.$method($($argument),*),
            clearway::World::Navmesh(world) => world.$method($($argument),*),
            clearway::World::Areas(world) => world.$method($($argument),*),
            _ => Err(QueryError::Invalid(format!("{} needs a baked map, a navmesh or areas", stringify!($method)))),
        }
    };
}

fn baked<'a>(world: &'a clearway::World, method: &str) -> clearway::Result<&'a Map> {
    match world {
        clearway::World::Corridors(map) => Ok(map),
        _ => Err(Error::Invalid(format!("{method} needs a baked map"))),
    }
}

impl World {
    pub fn new(world: clearway::World, is_filtered: bool) -> Self {
        let dimensions = world.bounds()[0].len();
        Self { current: Mutex::new(Arc::new(world)), editing: Mutex::new(()), is_filtered, dimensions }
    }

    pub fn now(&self) -> Arc<clearway::World> {
        lock(&self.current).clone()
    }

    pub fn under(&self, filter: Option<&Filter>) -> clearway::Result<Arc<clearway::World>> {
        filter.map_or_else(|| Ok(self.now()), |filter| self.now().filtered(filter).map(Arc::new))
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        keywords: Option<&Keywords<'_>>,
        work: impl FnOnce(&clearway::World, &Query) -> Result<T, QueryError> + Send,
    ) -> PyResult<T> {
        let (query, filter) = keywords::query(keywords)?;
        call(py, || Ok::<_, Error>(work(&*self.under(filter.as_ref())?, &query)?))
    }

    fn change<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut clearway::World) -> clearway::Result<T> + Send,
    ) -> PyResult<T> {
        call_locked(py, &self.editing, |()| {
            let mut world = (*self.now()).clone();
            let outcome = work(&mut world)?;
            // The old world is dropped after the lock is.
            let _old = std::mem::replace(&mut *lock(&self.current), Arc::new(world));
            Ok::<_, Error>(outcome)
        })
    }
}

fn touched(py: Python<'_>, change: Change) -> PyResult<Option<Matrix<'_>>> {
    change.bounds.map(|corners| rows(py, corners[0].len(), corners)).transpose()
}

#[pymethods]
impl World {
    /// Which of the five kinds it is.
    #[getter]
    fn kind(&self) -> &'static str {
        match *self.now() {
            clearway::World::Corridors(_) => "corridors",
            clearway::World::Navmesh(_) => "navmesh",
            clearway::World::Areas(_) => "areas",
            clearway::World::Platformer(_) => "platformer",
            clearway::World::Surface(_) => "surface",
            _ => "unknown",
        }
    }

    /// The least and greatest corners of the box round it. They have as many numbers as its points do.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        rows(py, self.dimensions, self.now().bounds())
    }

    /// What its build assumed, chose or left out. A loaded world has none.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.now().notes().iter().map(|note| in_python(note)).collect()
    }

    /// The kinds of its zones and links, and the names in its level, which a filter can weigh or close.
    #[getter]
    fn kinds(&self) -> Vec<String> {
        self.now().kinds().into_iter().map(String::from).collect()
    }

    /// The ids of the obstacles, zones and links that edits have added.
    #[getter]
    fn ids(&self) -> Vec<String> {
        let world = self.now();
        let ids = world.obstacles().map(|it| it.0).chain(world.zones().map(|it| it.0));
        ids.chain(world.links().map(|it| it.0)).map(String::from).collect()
    }

    /// The ids of the links with an end off the floor. No path takes those.
    #[getter]
    fn loose_links(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        run(py, || self.now().loose_links().into_iter().map(String::from).collect())
    }

    /// Writes a `.nav` file, without any filter. If that fails, any file already there is left whole.
    fn save(&self, py: Python<'_>, file: PathBuf) -> PyResult<()> {
        call(py, || self.now().save(file))
    }

    /// The contents of its `.nav` file.
    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        run(py, || self.now().to_bytes())
    }

    /// A path between two points, passing any `via` in order. It raises a kind of `NoPath` if there is none.
    #[pyo3(signature = (start, goal, *, via = None, **query))]
    fn path(
        &self,
        py: Python<'_>,
        start: Position,
        goal: Position,
        via: Option<&Object<'_>>,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Path> {
        let via = via.map(|via| points(via, "via")).transpose()?;
        let path = self.ask(py, query, |world, query| {
            let answer = match via {
                Some(via) => world.path_via(start.0, &via, goal.0, query),
                None => world.path(start.0, goal.0, query),
            };
            Path::found(world, answer)
        })?;
        if path.is_partial { Err(crate::errors::partial(py, path)) } else { Ok(path) }
    }

    /// A path for each row, found on every core, with `None` where there is none.
    ///
    /// `starts`, `goals` and `radius` each have a row for every query, or are one value for all.
    #[pyo3(signature = (starts, goals, *, radius = None, **query))]
    fn paths(
        &self,
        py: Python<'_>,
        starts: &Object<'_>,
        goals: &Object<'_>,
        radius: Option<&Object<'_>>,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Option<Path>>> {
        let (query, filter) = keywords::query(query)?;
        let batch = batch::read(starts, goals, radius, query)?;
        batch::answer(py, &*call(py, || self.under(filter.as_ref()))?, &batch)
    }

    /// Why there is no path, or `None` if there is one.
    #[pyo3(signature = (start, goal, **query))]
    fn explain<'py>(
        &self,
        py: Python<'py>,
        start: Position,
        goal: Position,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Option<Object<'py>>> {
        let why = self.ask(py, query, |world, query| world.explain(start.0, goal.0, query))?;
        why.map(|why| record(py, "Why", (why.cause.to_string(), vector(py, why.at), why.needs))).transpose()
    }

    /// Where a path from this point would start.
    #[pyo3(signature = (point, **query))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        point: Position,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Vector<'py>> {
        Ok(vector(py, self.ask(py, query, |world, query| world.nearest(point.0, query))?))
    }

    /// What stops a straight move, or `None` if nothing does.
    #[pyo3(signature = (start, goal, **query))]
    fn trace<'py>(
        &self,
        py: Python<'py>,
        start: Position,
        goal: Position,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Option<Object<'py>>> {
        convert::hit(py, self.ask(py, query, |world, query| world.trace(start.0, goal.0, query))?)
    }

    /// Traces a fan of rays as long as the way from `start` to `goal`, across 0 to 360 degrees centred on it.
    #[pyo3(signature = (start, goal, degrees, **query))]
    fn trace_cone<'py>(
        &self,
        py: Python<'py>,
        start: Position,
        goal: Position,
        degrees: f64,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Object<'py>> {
        let cone = self.ask(py, query, |world, query| world.trace_cone(start.0, goal.0, degrees, query))?;
        record(
            py,
            "Cone",
            (convert::hit(py, cone.nearest)?, vector(py, cone.open_direction), cone.open_distance),
        )
    }

    /// Moves the agent towards a point, sliding along whatever it meets, and returns where it ends.
    #[pyo3(signature = (start, goal, **query))]
    fn slide<'py>(
        &self,
        py: Python<'py>,
        start: Position,
        goal: Position,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Vector<'py>> {
        Ok(vector(py, self.ask(py, query, |world, query| on_floor!(world, slide(start.0, goal.0, query)))?))
    }

    /// A uniformly random point that the agent can reach from `start`. The same seed gives the same point.
    #[pyo3(signature = (start, *, seed, within = f64::INFINITY, **query))]
    fn random_point<'py>(
        &self,
        py: Python<'py>,
        start: Position,
        seed: u64,
        within: f64,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Vector<'py>> {
        let point =
            self.ask(py, query, |world, query| on_floor!(world, random_point(start.0, within, seed, query)));
        Ok(vector(py, point?))
    }

    /// The distance from a point to the nearest wall or drop. Off the floor it is 0.
    fn clearance(&self, py: Python<'_>, point: Position) -> PyResult<f64> {
        call(py, || on_floor!(&*self.now(), clearance(point.0)))
    }

    /// The walls and drops that face an agent from at most `within` away, nearest first.
    #[pyo3(signature = (point, within, **query))]
    fn walls_near<'py>(
        &self,
        py: Python<'py>,
        point: Position,
        within: f64,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Object<'py>>> {
        let walls =
            self.ask(py, query, |world, query| on_floor!(world, walls_near(point.0, within, query)))?;
        let to_record = |wall: clearway::WallSegment| {
            record(
                py,
                "Wall",
                (rows(py, self.dimensions, wall.ends)?, vector(py, wall.normal), wall.distance),
            )
        };
        walls.into_iter().map(to_record).collect()
    }

    /// Whether an agent at this position can still follow the rest of a path, which may be from before an edit.
    #[pyo3(signature = (path, position, **query))]
    fn holds(
        &self,
        py: Python<'_>,
        path: &Path,
        position: Position,
        query: Option<&Keywords<'_>>,
    ) -> PyResult<bool> {
        self.ask(py, query, |world, query| on_floor!(world, holds(&path.path, position.0, query)))
    }

    /// The stretches of floor that an agent of this radius can stand on but not walk between, largest first.
    #[pyo3(signature = (radius = 0.0))]
    fn islands<'py>(&self, py: Python<'py>, radius: f64) -> PyResult<Vec<Object<'py>>> {
        let to_record = |island: clearway::Island| {
            record(py, "Island", (island.area, vector(py, island.widest.centre), island.widest.radius))
        };
        call(py, || on_floor!(&*self.now(), islands(radius)))?.into_iter().map(to_record).collect()
    }

    /// Its waypoints and links. A baked map leaves out those that are too tight for the radius.
    #[pyo3(signature = (radius = 0.0))]
    fn graph(&self, py: Python<'_>, radius: f64) -> PyResult<Graph> {
        Ok(Graph { graph: call(py, || self.now().graph().for_radius(radius))?, dimensions: self.dimensions })
    }

    /// A baked map's sparse graph of straight lanes for this radius, as Nav2 takes. Each station becomes a node.
    #[pyo3(signature = (radius, stations = None))]
    fn route_graph(
        &self,
        py: Python<'_>,
        radius: f64,
        stations: Option<BTreeMap<String, Position>>,
    ) -> PyResult<Graph> {
        let stations: Vec<(&str, Point)> =
            stations.iter().flatten().map(|(name, at)| (&**name, at.0)).collect();
        let graph = call(py, || baked(&self.now(), "route_graph")?.route_graph(radius, &stations))?;
        Ok(Graph { graph, dimensions: self.dimensions })
    }

    /// Adds, moves and removes obstacles, zones and links, whole or not at all. The keys are those of `--edits`.
    ///
    /// It returns the corners of a box round the floor that it touched, if it touched any.
    fn edit<'py>(&self, py: Python<'py>, edit: &Object<'py>) -> PyResult<Option<Matrix<'py>>> {
        let json: String = convert::helper(py, "to_json", (edit,))?.extract()?;
        touched(py, self.change(py, |world| world.edit(&Edit::from_json(&json)?))?)
    }

    /// Bakes the cells between two corners again from a changed level, and returns what `edit` does.
    ///
    /// The map's own options apply. Any given here say only how to read a file.
    #[pyo3(signature = (level, corner, opposite, /, **options))]
    fn rebake<'py>(
        &self,
        py: Python<'py>,
        level: Source,
        corner: Position,
        opposite: Position,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Option<Matrix<'py>>> {
        let json = json(py, options)?;
        let change = self.change(py, |world| {
            let mut map = baked(world, "rebake")?.clone();
            let scene = level.scene(&BakeOptions::from_json(&json)?.cell_size(map.cell_size()))?;
            map.rebake(&scene, corner.0, opposite.0).inspect(|_| *world = map.into())
        });
        touched(py, change?)
    }

    /// Opens or closes a gate between areas, or the faces of a navmesh's group or material.
    fn set_open(&self, py: Python<'_>, name: &str, is_open: bool) -> PyResult<()> {
        self.change(py, |world| match world {
            clearway::World::Areas(areas) => areas.set_open(name, is_open),
            clearway::World::Navmesh(navmesh) => navmesh.set_open(&navmesh.faces_named(name)?, is_open),
            _ => Err(Error::Invalid("set_open needs areas or a navmesh".into())),
        })
    }

    /// A snapshot on which every query obeys a filter, in place of any that this has. `FilterOptions` lists its parts.
    #[pyo3(signature = (**filter))]
    fn filtered(&self, py: Python<'_>, filter: Option<&Keywords<'_>>) -> PyResult<Self> {
        let filter = keywords::filter(filter)?;
        call(py, || self.now().filtered(&filter).map(|world| Self::new(world, true)))
    }

    /// A snapshot, which shares this world's memory and does not see its later edits.
    fn copy(&self) -> Self {
        Self { current: Mutex::new(self.now()), editing: Mutex::new(()), ..*self }
    }

    /// A picture for agents of this radius, with a path or a list of them, and a crowd's tracks.
    ///
    /// `tracks` is a list of `Crowd.positions`, one for each step. `ViewOptions` lists the other keywords.
    #[pyo3(signature = (paths = None, *, radius = 0.0, tracks = None, **view))]
    fn draw(
        &self,
        py: Python<'_>,
        paths: Option<&Object<'_>>,
        radius: f64,
        tracks: Option<&Object<'_>>,
        view: Option<&Keywords<'_>>,
    ) -> PyResult<Picture> {
        Picture::draw(py, self, keywords::view(view)?, radius, paths, tracks)
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        call(py, || self.now().sketch(&clearway::View::new().pixels(NOTEBOOK_PIXELS))?.to_png())
    }

    fn __repr__(&self) -> String {
        let [low, high] = self.now().bounds();
        format!("<clearway.World: {} from {low:.3?} to {high:.3?}>", self.kind())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Object<'_>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Vec<u8>,))> {
        if self.is_filtered {
            return Err(PyTypeError::new_err(
                "a pickle would lose this world's filter; pickle the world it came from",
            ));
        }
        Ok((py.import("clearway")?.getattr("from_bytes")?, (self.to_bytes(py)?,)))
    }
}
