//! A navmesh's payload in a `.nav` file. `docs/nav-format.md` gives the layout.

use super::faces::WEIGHTS;
use super::{DEFAULT_REACH, Navmesh};
use crate::route::live::SavedEdits;
use crate::values::error::Result;
use crate::values::frame::{Axes, Up};
use crate::values::scene::Part;
use crate::values::store::{Kind, Reader, Writer, damaged};
use crate::worlds::floor;

pub fn encode(navmesh: &Navmesh) -> Vec<u8> {
    let mut writer = Writer::new(Kind::Navmesh);
    floor::file::encode(&navmesh.floor, writer.value(u8::from(navmesh.up() == Up::Z)));
    let open: Vec<u8> = navmesh.open.iter().map(|&open| open.into()).collect();
    writer.array(&navmesh.sources).array(&navmesh.weights.to_vec()).array(&open).list(
        &navmesh.parts,
        |writer, part| {
            writer.text(&part.name).value([part.triangles.start, part.triangles.end]);
        },
    );
    navmesh.floor.live.write(&mut writer);
    writer.finish()
}

pub fn decode(bytes: &[u8]) -> Result<Navmesh> {
    let mut reader = Reader::new(bytes, Kind::Navmesh)?;
    let up = if reader.flag()? { Up::Z } else { Up::Y };
    let floor = floor::file::decode(&mut reader, Axes::Solid(up), DEFAULT_REACH)?;
    let (sources, weights, open): (Vec<u32>, Vec<f32>, Vec<u8>) =
        (reader.array()?, reader.array()?, reader.array()?);
    let parts = reader
        .list(|reader| Ok(Part { name: reader.text()?, triangles: reader.value()?..reader.value()? }))?;
    let edit = SavedEdits::read(&mut reader)?;
    reader.finish()?;
    if [sources.len(), weights.len(), open.len()] != [floor.faces.triangle_count(); 3]
        || !sources.is_sorted()
        || !weights.iter().all(|weight| WEIGHTS.contains(weight))
    {
        return Err(damaged("its faces' properties do not fit them"));
    }
    let mut navmesh =
        Navmesh::assemble(floor, sources, parts, weights, open.into_iter().map(|open| open != 0).collect())?;
    navmesh.floor.change(|live, relief| live.restore(relief, edit)).map(|()| navmesh)
}
