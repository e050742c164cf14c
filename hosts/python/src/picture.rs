//! A picture of a world.

use std::path::PathBuf;

use clearway::{Error, Point, Sketch, View};
use pyo3::prelude::*;

use crate::convert::{Object, helper, points};
use crate::path::Path;
use crate::threads::call;
use crate::world::World;

/// A world seen from above. A notebook shows it.
#[pyclass(frozen, module = "clearway")]
pub struct Picture(Sketch);

impl Picture {
    pub fn draw(
        py: Python<'_>,
        world: &World,
        view: View,
        radius: f64,
        paths: Option<&Object<'_>>,
        tracks: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let paths: Vec<Option<Py<Path>>> = match paths {
            Some(one) if one.is_instance_of::<Path>() => vec![one.extract()?],
            Some(several) => several.extract()?,
            None => Vec::new(),
        };
        let paths: Vec<&clearway::Path> = paths.iter().flatten().map(|path| &path.get().path).collect();
        let tracks: Vec<Vec<Point>> = match tracks {
            Some(frames) => helper(py, "tracks", (frames,))?
                .try_iter()?
                .map(|it| points(&it?, "tracks"))
                .collect::<PyResult<_>>()?,
            None => Vec::new(),
        };
        call(py, || {
            let mut lines = paths.iter().map(|path| path.points()).chain(tracks.iter().map(Vec::as_slice));
            if lines.any(|line| line[0].len() != world.dimensions) {
                return Err(Error::Invalid(format!("this world's points have {} numbers", world.dimensions)));
            }
            let view = paths.iter().fold(view.radius(radius), |view, path| view.storeys_of(path));
            let mut sketch = world.now().sketch(&view)?;
            paths.iter().for_each(|path| sketch.add_path(path, radius));
            sketch.add_tracks(tracks.iter().map(|track| (track, radius)));
            Ok(Self(sketch))
        })
    }
}

#[pymethods]
impl Picture {
    /// Writes a `.png` or `.svg` file.
    fn save(&self, py: Python<'_>, file: PathBuf) -> PyResult<()> {
        call(py, || self.0.save(file))
    }

    /// The contents of a `.png` file.
    fn to_png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        call(py, || self.0.to_png())
    }

    /// The contents of an `.svg` file.
    fn to_svg(&self, py: Python<'_>) -> PyResult<String> {
        call(py, || self.0.to_svg())
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.to_png(py)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.to_svg(py)
    }
}
