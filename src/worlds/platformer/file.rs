//! A platformer graph's payload in a `.nav` file. `docs/nav-format.md` gives the layout.

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::flight::Gravity;
use super::level::{LARGEST, Material, Polygon, Segment};
use super::link::PlatformLink;
use super::network::{Network, PlatformWaypoint};
use crate::values::error::Result;
use crate::values::frame::Axes;
use crate::values::path::MoveKind;
use crate::values::store::{Kind, Reader, Writer, damaged};

// Each is in the order of its numbers in the file.
const AXES: [Axes; 2] = [Axes::FlatYDown, Axes::FlatYUp];
const MATERIALS: [Material; 4] = [Material::Solid, Material::OneWay, Material::Hazard, Material::Ladder];
const KINDS: [MoveKind; 5] =
    [MoveKind::Walk, MoveKind::Jump, MoveKind::Drop, MoveKind::Climb, MoveKind::DropThrough];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PlatformerHeader {
    axes: u64,
    /// Gravity, timestep, the body's width and height, spacing and weld distance.
    numbers: [f64; 6],
}

fn number<T: PartialEq>(table: &[T], value: T) -> u32 {
    table.iter().take_while(|&entry| *entry != value).count() as u32
}

fn named<T: Copy>(table: &[T], number: impl Into<u64>) -> Result<T> {
    let found = usize::try_from(number.into()).ok().and_then(|number| table.get(number));
    found.copied().ok_or_else(|| damaged("it names an unknown axis, material or kind of move"))
}

fn column<T, U: Pod>(writer: &mut Writer, rows: &[T], field: impl Fn(&T) -> U) {
    writer.array(&rows.iter().map(field).collect::<Vec<U>>());
}

pub fn encode(network: &Network) -> Vec<u8> {
    let Network { axes, gravity, body, spacing, weld, segments, polygons, waypoints, links } = network;
    let numbers = [gravity.pull, gravity.timestep, body.x, body.y, *spacing, *weld];
    let corners: Vec<DVec2> = polygons.iter().flat_map(|polygon| &polygon.corners).copied().collect();
    let mut writer = Writer::new(Kind::Platformer);
    writer.value(PlatformerHeader { axes: number(&AXES, *axes).into(), numbers });
    column(&mut writer, segments, |it| it.ends.map(|end| end.to_array()));
    column(&mut writer, segments, |it| number(&MATERIALS, it.material));
    column(&mut writer, &corners, DVec2::to_array);
    column(&mut writer, polygons, |it| [it.corners.len() as u32, number(&MATERIALS, it.material)]);
    column(&mut writer, waypoints, |it| it.position.to_array());
    column(&mut writer, waypoints, |it| it.group);
    column(&mut writer, links, |it| [it.velocity.x, it.velocity.y, it.duration]);
    column(&mut writer, links, |it| [it.from, it.to, number(&KINDS, it.kind)]);
    if let Some(speed) = gravity.max_fall_speed {
        writer.value(speed);
    }
    writer.finish()
}

/// An array of floats, none larger than `limit`.
fn floats<T: Pod>(reader: &mut Reader, limit: f64) -> Result<Vec<T>> {
    let values: Vec<T> = reader.array()?;
    let in_range = bytemuck::cast_slice::<T, f64>(&values).iter().all(|value| value.abs() <= limit);
    if in_range { Ok(values) } else { Err(damaged("a number is out of range")) }
}

/// Two arrays of one length, the first of floats, joined row by row.
fn table<F: Pod, I: Pod, T>(
    reader: &mut Reader,
    limit: f64,
    row: impl Fn(F, I) -> Result<T>,
) -> Result<Vec<T>> {
    let (floats, integers): (Vec<F>, Vec<I>) = (floats(reader, limit)?, reader.array()?);
    if floats.len() != integers.len() {
        return Err(damaged("its arrays differ in length"));
    }
    floats.into_iter().zip(integers).map(|(floats, integers)| row(floats, integers)).collect()
}

pub fn decode(bytes: &[u8]) -> Result<Network> {
    /// A waypoint may overhang the furthest segment by half the widest body.
    const FURTHEST: f64 = 2.0 * LARGEST;
    let mut reader = Reader::new(bytes, Kind::Platformer)?;
    let PlatformerHeader { axes, numbers } = reader.value()?;
    let [pull, timestep, width, height, spacing, weld] = numbers;
    if !numbers.iter().all(|number| (0.0..=LARGEST).contains(number))
        || !(timestep == 0.0 || timestep >= 1e-6)
        || spacing.min(weld) < 1e-30
    {
        return Err(damaged("its options are out of range"));
    }
    let segments = table(&mut reader, FURTHEST, |ends: [[f64; 2]; 2], material: u32| {
        Ok(Segment { ends: ends.map(DVec2::from), material: named(&MATERIALS, material)? })
    })?;
    let polygons = decode_polygons(&mut reader)?;
    let waypoints = table(&mut reader, FURTHEST, |position: [f64; 2], group| {
        Ok(PlatformWaypoint { position: position.into(), group })
    })?;
    let links =
        table(&mut reader, LARGEST.powi(3), |[x, y, duration]: [f64; 3], [from, to, kind]: [u32; 3]| {
            if from.max(to) as usize >= waypoints.len() || duration < 0.0 {
                return Err(damaged("a link is out of range"));
            }
            Ok(PlatformLink { from, to, kind: named(&KINDS, kind)?, velocity: DVec2::new(x, y), duration })
        })?;
    let max_fall_speed = if reader.is_at_end() { None } else { Some(reader.value::<f64>()?) };
    reader.finish()?;
    if max_fall_speed.is_some_and(|speed| !(speed > 0.0 && speed <= LARGEST && pull > 0.0)) {
        return Err(damaged("its fall speed is out of range"));
    }
    if segments.is_empty() || !links.is_sorted_by_key(|link| link.from) {
        return Err(damaged("it has no segments, or its links are out of order"));
    }
    let (axes, gravity, body) =
        (named(&AXES, axes)?, Gravity { pull, timestep, max_fall_speed }, DVec2::new(width, height));
    Ok(Network { axes, gravity, body, spacing, weld, segments, polygons, waypoints, links })
}

fn decode_polygons(reader: &mut Reader) -> Result<Vec<Polygon>> {
    let (corners, shapes): (Vec<[f64; 2]>, Vec<[u32; 2]>) = (floats(reader, LARGEST)?, reader.array()?);
    let mut unread = &corners[..];
    let polygon = |[count, material]: [u32; 2]| {
        let corners = unread.split_off(..count as usize).ok_or_else(|| damaged("a polygon is cut short"))?;
        Ok(Polygon {
            corners: corners.iter().copied().map(DVec2::from).collect(),
            material: named(&MATERIALS, material)?,
        })
    };
    shapes.into_iter().map(polygon).collect()
}
