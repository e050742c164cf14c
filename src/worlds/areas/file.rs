//! The payload of a scene of areas in a `.nav` file: its plan and its closed gates. `docs/nav-format.md` gives the layout.

use glam::DVec2;

use super::Areas;
use super::plan::{AreaOutline, AreaPlan, ExitOutline, GateOutline};
use crate::route::live::SavedEdits;
use crate::values::error::Result;
use crate::values::store::{Kind, Reader, Writer, damaged};

fn write_points(writer: &mut Writer, points: &[DVec2]) {
    writer.array(&points.iter().map(DVec2::to_array).collect::<Vec<_>>());
}

fn read_points(reader: &mut Reader) -> Result<Vec<DVec2>> {
    Ok(reader.array::<[f64; 2]>()?.into_iter().map(DVec2::from).collect())
}

pub fn encode(Areas { plan, matrix, floor, .. }: &Areas) -> Vec<u8> {
    let mut writer = Writer::new(Kind::Areas);
    writer.value([plan.y_is_up, plan.gates.is_some()].map(u8::from));
    writer.list(&plan.areas, |writer, area| {
        writer.text(&area.id).list(&area.rings, |writer, ring| write_points(writer, ring))
    });
    writer.list(plan.gates.as_deref().unwrap_or_default(), |writer, gate| {
        writer.text(&gate.name()).text(&gate.between[0]).text(&gate.between[1]);
        write_points(writer, gate.segment.as_slice().as_flattened());
    });
    writer.list(&plan.exits, |writer, exit| {
        write_points(writer.text(&exit.id).value(exit.walk_to.to_array()), &exit.polygon)
    });
    writer.array(
        &(0_u32..)
            .zip(&matrix.open)
            .filter(|(_, is_open)| !**is_open)
            .map(|(number, _)| number)
            .collect::<Vec<_>>(),
    );
    floor.live.write(&mut writer);
    writer.finish()
}

pub fn decode(bytes: &[u8]) -> Result<Areas> {
    let mut reader = Reader::new(bytes, Kind::Areas)?;
    let (y_is_up, has_gates) = (reader.flag()?, reader.flag()?);
    let areas =
        reader.list(|reader| Ok(AreaOutline { id: reader.text()?, rings: reader.list(read_points)? }))?;
    let gates = reader.list(|reader| {
        let (id, between) = (Some(reader.text()?), [reader.text()?, reader.text()?]);
        Ok(GateOutline { id, between, segment: read_points(reader)?.try_into().ok() })
    })?;
    let exits = reader.list(|reader| {
        Ok(ExitOutline {
            id: reader.text()?,
            walk_to: reader.value::<[f64; 2]>()?.into(),
            polygon: read_points(reader)?,
        })
    })?;
    let closed: Vec<u32> = reader.array()?;
    let edit = SavedEdits::read(&mut reader)?;
    reader.finish()?;
    if areas.iter().any(|area| area.rings.is_empty()) || closed.len() > super::plan::MAX_GATES {
        return Err(damaged("its areas and gates are incomplete"));
    }
    let mut areas =
        Areas::with_closed(AreaPlan { areas, gates: has_gates.then_some(gates), exits, y_is_up }, &closed)?;
    areas.floor.change(|live, relief| live.restore(relief, edit)).map(|()| areas)
}
