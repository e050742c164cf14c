//! Making worlds: from files, from arrays and from bytes.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use clearway::{
    Areas, BakeOptions, Level, Navmesh, NavmeshOptions, Platformer, PlatformerOptions, Surface,
    SurfaceOptions,
};
use numpy::{Element, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::convert::{Object, helper};
use crate::errors::{exception, invalid};
use crate::keywords::{Keywords, json};
use crate::threads::call;
use crate::world::World;

/// A level made from arrays, which it copies. It can be baked any number of times.
#[pyclass(frozen, from_py_object, module = "clearway")]
#[derive(Clone)]
pub struct Scene(Arc<clearway::Scene>);

/// The columns, rows and items of an array that has passed a check in `_convert.py`.
fn checked<T: Element + Copy>(check: &str, array: &Object<'_>) -> PyResult<(u32, u32, Vec<T>)> {
    let array: PyReadonlyArray2<'_, T> = helper(array.py(), check, (array,))?.extract()?;
    let side = |side: usize| u32::try_from(side).map_err(|_| invalid("the array is too large"));
    Ok((side(array.as_array().ncols())?, side(array.as_array().nrows())?, array.as_slice()?.to_vec()))
}

#[pymethods]
impl Scene {
    /// Triangles wound either way: `vertices` is n by 3 numbers, and `triangles` m by 3 indices.
    #[staticmethod]
    fn mesh(py: Python<'_>, vertices: &Object<'_>, triangles: &Object<'_>) -> PyResult<Self> {
        let (vertices, triangles) =
            (checked::<f64>("vertices", vertices)?.2, checked("triangles", triangles)?.2);
        call(py, || clearway::Scene::mesh(vertices.as_chunks().0, triangles.as_chunks().0).map(Arc::new))
            .map(Self)
    }

    /// A flat plan of booleans, `free[row, column]`, whose columns run along x and rows along y.
    ///
    /// `cell` is a cell's side, and `origin` the outer corner of `free[0, 0]`. `yaw` turns the plan about it, in radians.
    #[staticmethod]
    #[pyo3(signature = (free, *, cell = 1.0, origin = vec![0.0; 2], yaw = 0.0))]
    fn grid(py: Python<'_>, free: &Object<'_>, cell: f64, origin: Vec<f64>, yaw: f64) -> PyResult<Self> {
        let origin = origin
            .try_into()
            .map_err(|_| crate::errors::invalid("origin needs two numbers; give a turn as yaw"))?;
        let (columns, rows, free) = checked::<u8>("flags", free)?;
        let scene = clearway::Scene::occupancy(columns, rows, free.into_iter().map(|it| it != 0).collect());
        let placed = scene.and_then(|scene| scene.placed(cell, origin, yaw));
        placed.map(|scene| Self(scene.into())).map_err(|error| exception(py, error))
    }

    /// Terrain, `heights[row, column]`, in world units. There is no floor where it is NaN or masked.
    #[staticmethod]
    fn heightmap(py: Python<'_>, heights: &Object<'_>) -> PyResult<Self> {
        let (columns, rows, heights) = checked("heights", heights)?;
        call(py, || clearway::Scene::heightmap(columns, rows, heights).map(Arc::new)).map(Self)
    }
}

#[derive(FromPyObject)]
pub enum Source {
    #[pyo3(annotation = "Scene")]
    Scene(Scene),
    #[pyo3(annotation = "os.PathLike")]
    File(PathBuf),
}

impl Source {
    pub fn scene(&self, options: &BakeOptions) -> clearway::Result<Cow<'_, clearway::Scene>> {
        match self {
            Self::Scene(scene) => Ok(Cow::Borrowed(&scene.0)),
            Self::File(file) => clearway::Scene::import(file, options).map(Cow::Owned),
        }
    }
}

fn build<W: Into<clearway::World>>(
    py: Python<'_>,
    make: impl FnOnce() -> clearway::Result<W> + Send,
) -> PyResult<World> {
    call(py, || make().map(|world| World::new(world.into(), false)))
}

/// Bakes a `Scene`, or a mesh, image, map or tile map in a file, for agents of every radius.
///
/// The options are the flags of `clearway bake`, which `BakeOptions` lists.
#[pyfunction]
#[pyo3(signature = (level, /, **options))]
pub fn bake(py: Python<'_>, level: Source, options: Option<&Keywords<'_>>) -> PyResult<World> {
    let json = json(py, options)?;
    build(py, || match (&level, BakeOptions::from_json(&json)?) {
        (Source::Scene(scene), options) => clearway::bake(&scene.0, &options),
        (Source::File(file), options) => clearway::bake_file(file, &options),
    })
}

/// Imports a mesh whose every face is walkable. `NavmeshOptions` lists the options.
#[pyfunction]
#[pyo3(signature = (mesh, /, **options))]
pub fn navmesh(py: Python<'_>, mesh: Source, options: Option<&Keywords<'_>>) -> PyResult<World> {
    let json = json(py, options)?;
    build(py, || match (&mesh, NavmeshOptions::from_json(&json)?) {
        (Source::Scene(scene), options) => Navmesh::new(&scene.0, &options),
        (Source::File(file), options) => Navmesh::import(file, &options),
    })
}

/// Builds points and straight shots on a mesh's floors, walls and ceilings. `SurfaceOptions` lists the options.
#[pyfunction]
#[pyo3(signature = (mesh, /, **options))]
pub fn surface(py: Python<'_>, mesh: Source, options: Option<&Keywords<'_>>) -> PyResult<World> {
    let json = json(py, options)?;
    build(py, || match (&mesh, SurfaceOptions::from_json(&json)?) {
        (Source::Scene(scene), options) => Surface::new(&scene.0, &options),
        (Source::File(file), options) => Surface::import(file, &options),
    })
}

/// Builds waypoints and jumps for a side-view level in JSON, Tiled or LDtk. `PlatformerOptions` lists the options.
#[pyfunction]
#[pyo3(signature = (file, /, **options))]
pub fn platformer(py: Python<'_>, file: PathBuf, options: Option<&Keywords<'_>>) -> PyResult<World> {
    let json = json(py, options)?;
    build(py, || {
        let (character, layers) = PlatformerOptions::from_json(&json)?;
        Platformer::new(&Level::import(file, &layers)?, &character)
    })
}

/// Builds a point-and-click scene from JSON, or from some object layers of a Tiled map.
#[pyfunction]
#[pyo3(signature = (file, /, *, layer = None))]
pub fn areas(py: Python<'_>, file: PathBuf, layer: Option<&Object<'_>>) -> PyResult<World> {
    let layers = layer.map(crate::keywords::names).transpose()?;
    build(py, || match &layers {
        Some(layers) => Areas::import_tiled(file, &Vec::from_iter(layers.iter().map(String::as_str))),
        None => Areas::import(file),
    })
}

/// Reads a `.nav` file of any kind.
#[pyfunction]
#[pyo3(signature = (file, /))]
pub fn load(py: Python<'_>, file: PathBuf) -> PyResult<World> {
    build(py, || clearway::World::load(file))
}

/// Reads the contents of a `.nav` file of any kind.
#[pyfunction]
#[pyo3(signature = (data, /))]
pub fn from_bytes(py: Python<'_>, data: Cow<'_, [u8]>) -> PyResult<World> {
    build(py, || clearway::World::from_bytes(&data))
}
