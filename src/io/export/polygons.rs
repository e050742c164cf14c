//! A baked map as an OBJ navmesh.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::Path;

use glam::DVec3;

use super::obj::word;
use crate::base::geom::orient;
use crate::values::error::{Error, Result};
use crate::values::frame::{Axes, Up};
use crate::values::markings::ZoneEffect;
use crate::values::query::check_distance;
use crate::values::store;
use crate::worlds::corridor::Map;

/// Corners are joined on a grid with this many steps to a cell.
const WELD_STEPS: f64 = 4096.0;

impl Map {
    /// Writes the floor as an `.obj` file of welded triangles that face up, with a material for each kind of zone
    /// that a picture would show.
    ///
    /// With a radius of 0 the floor runs up to the walls, which suits [`Navmesh`](crate::Navmesh). Most engines want it
    /// to stop their agent's radius short. A flat map lies in the plane y = 0, with its y as z.
    pub fn export_polygons(&self, file: impl AsRef<Path>, radius: f64) -> Result<()> {
        let (file, frame, mut zones) =
            (file.as_ref(), self.baked_layout().frame, self.live.markings(&[]).zones);
        // What is closed has been cut out.
        zones.retain(|zone| zone.effect != ZoneEffect::Closed);
        check_distance("the radius", radius)?;
        if store::extension(file) != "obj" {
            return Err(Error::invalid("the name of a file of polygons must end in .obj").in_file(file));
        }
        let axes = if frame.axes.is_flat() { Axes::Solid(Up::Y) } else { frame.axes };
        let (mut text, mut numbers, mut faces) =
            (String::new(), HashMap::new(), BTreeMap::<&str, Vec<_>>::new());
        let digits = (5.0 - frame.cell.log10()).max(0.0) as usize;
        for (corners, zone) in self.floor_triangles(frame.to_cells(radius), &zones) {
            let steps = corners.map(|corner| (corner * WELD_STEPS + 0.137).floor());
            let turn = orient(steps[0].truncate(), steps[1].truncate(), steps[2].truncate());
            if turn == 0.0 {
                continue;
            }
            let mut face = [0, 1, 2].map(|nth| {
                let next = numbers.len() + 1;
                *numbers.entry(steps[nth].as_i64vec3()).or_insert_with(|| {
                    let upright = frame.to_upright(corners[nth]);
                    let DVec3 { x, y, z } =
                        axes.upright(if frame.axes.is_flat() { upright.with_z(0.0) } else { upright });
                    _ = writeln!(text, "v {x:.digits$} {y:.digits$} {z:.digits$}");
                    next
                })
            });
            if (turn < 0.0) != (axes == Axes::Solid(Up::Y)) {
                face.reverse();
            }
            faces.entry(zone.map_or("", |zone| &zones[zone].kind)).or_default().push(face);
        }
        if faces.is_empty() {
            return Err(Error::invalid(format!("an agent of radius {radius} fits nowhere")));
        }
        for (kind, faces) in faces {
            text.extend((!kind.is_empty()).then(|| format!("usemtl {}\n", word(kind))));
            text.extend(faces.iter().map(|[a, b, c]| format!("f {a} {b} {c}\n")));
        }
        store::write_whole(file, text.as_bytes())
    }
}
