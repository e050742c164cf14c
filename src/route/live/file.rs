//! A world's edits and fixtures in a `.nav` file. `docs/nav-format.md` gives the layout.

use glam::{DVec2, DVec3};

use super::Live;
use super::fixtures::{Fixtures, Ledge, Patch, PatchTag};
use crate::mesh::carve::Relief;
use crate::values::edit::Edit;
use crate::values::error::Result;
use crate::values::filter::check_weight;
use crate::values::link::Link;
use crate::values::obstacle::{Footprint, Obstacle};
use crate::values::path::MoveKind;
use crate::values::point::Point;
use crate::values::store::{Reader, Tag, Writer, damaged};

const OBSTACLES: &Tag = b"OBST";
const ZONES: &Tag = b"ZONE";
const LINKS: &Tag = b"LINK";
const WEIGHTS: &Tag = b"WGHT";
const PATCHES: &Tag = b"PTCH";
const LEDGES: &Tag = b"LEDG";
const LEVEL_WEIGHTS: &Tag = b"LWGT";
const STANDING: &Tag = b"TALL";
/// No fixture is further out than this many cells.
const FAR: f64 = 1e8;

/// What a file holds besides its floor.
pub struct SavedEdits {
    edit: Edit,
    fixtures: Fixtures,
}

impl Live {
    /// A list that is empty has no section.
    pub fn write(&self, writer: &mut Writer) {
        let (ledger, fixtures) = (&self.ledger, self.fixtures());
        write_list(writer, OBSTACLES, ledger.obstacles(), |writer, (id, shape)| {
            write_shape(writer.text(id), shape)
        });
        write_list(writer, ZONES, ledger.zones(), |writer, (id, kind, shape)| {
            write_shape(writer.text(id).text(kind), shape)
        });
        write_list(writer, LINKS, ledger.links(), |writer, (id, link)| {
            writer.text(id).text(&link.kind).array(&link.ends[0]).array(&link.ends[1]);
            writer.value(u8::from(link.is_one_way)).array(link.cost.as_slice()).value(link.radius);
        });
        write_list(writer, WEIGHTS, ledger.weights.iter(), |writer, (kind, weight)| {
            _ = writer.text(kind).value(**weight)
        });
        write_list(writer, PATCHES, &fixtures.patches, |writer, Patch { tag, outline, heights }| {
            let (kind, ceiling) = match tag {
                PatchTag::Kind(kind) => (kind.as_str(), 0.0),
                PatchTag::Ceiling(height) | PatchTag::Weight(height) => ("", *height),
            };
            write_corners(writer.text(kind).value(ceiling).value(*heights), outline);
        });
        write_list(writer, LEDGES, &fixtures.ledges, |writer, Ledge { kind, from, to, radius }| {
            writer
                .value(u8::from(*kind == MoveKind::Drop))
                .value([*from, *to].map(|ends| ends.map(<[f64; 3]>::from)))
                .value(*radius);
        });
        write_list(writer, LEVEL_WEIGHTS, &fixtures.weights, |writer, (kind, weight)| {
            _ = writer.text(kind).value(*weight)
        });
        if fixtures.standing > 0.0 {
            writer.section(STANDING).value(fixtures.standing);
        }
    }

    pub fn restore(&mut self, relief: &dyn Relief, saved: SavedEdits) -> Result<()> {
        self.set_fixtures(relief, saved.fixtures);
        self.edit(relief, &saved.edit).map(drop)
    }
}

impl SavedEdits {
    pub fn read(reader: &mut Reader) -> Result<Self> {
        let mut edit = Edit::new();
        for (id, shape) in read_list(reader, OBSTACLES, |reader| Ok((reader.text()?, read_shape(reader)?)))? {
            edit = edit.obstacle(id, shape);
        }
        for (id, kind, shape) in
            read_list(reader, ZONES, |reader| Ok((reader.text()?, reader.text()?, read_shape(reader)?)))?
        {
            edit = edit.zone(id, kind, shape);
        }
        for (id, link) in read_list(reader, LINKS, |reader| Ok((reader.text()?, read_link(reader)?)))? {
            edit = edit.link(id, link);
        }
        edit.weights = read_list(reader, WEIGHTS, read_weight)?;
        let fixtures = Fixtures {
            patches: read_list(reader, PATCHES, read_patch)?,
            ledges: read_list(reader, LEDGES, read_ledge)?,
            weights: read_list(reader, LEVEL_WEIGHTS, read_weight)?,
            standing: if reader.has_section(STANDING) { reader.section(STANDING)?.value()? } else { 0.0 },
        };
        check_near([fixtures.standing]).map(|()| Self { edit, fixtures })
    }
}

fn write_list<T>(
    writer: &mut Writer,
    tag: &Tag,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Writer, &T),
) {
    let items: Vec<T> = items.into_iter().collect();
    if !items.is_empty() {
        writer.section(tag).list(&items, write);
    }
}

fn read_list<'a, T>(
    reader: &mut Reader<'a>,
    tag: &Tag,
    read: impl Fn(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    if reader.has_section(tag) { reader.section(tag)?.list(read) } else { Ok(Vec::new()) }
}

fn write_corners(writer: &mut Writer, corners: &[DVec2]) {
    writer.array(&corners.iter().map(DVec2::to_array).collect::<Vec<_>>());
}

fn read_corners(reader: &mut Reader) -> Result<Vec<DVec2>> {
    Ok(reader.array::<[f64; 2]>()?.into_iter().map(DVec2::from).collect())
}

fn write_shape(writer: &mut Writer, shape: &Obstacle) {
    let (radius, corners) = match &shape.footprint {
        Footprint::Circle(radius) => (*radius, &[][..]),
        Footprint::Polygon(corners) => (0.0, &corners[..]),
    };
    let foot: &[f64] = shape.foot.as_deref().unwrap_or_default();
    write_corners(writer.value([shape.height, shape.yaw, radius]).array(foot), corners);
}

fn read_shape(reader: &mut Reader) -> Result<Obstacle> {
    let ([height, yaw, radius], foot, corners) =
        (reader.value::<[f64; 3]>()?, read_point(reader)?, read_corners(reader)?);
    let footprint = if corners.is_empty() { Footprint::Circle(radius) } else { Footprint::Polygon(corners) };
    Ok(Obstacle { footprint, height, foot, yaw })
}

fn read_point(reader: &mut Reader) -> Result<Option<Point>> {
    match reader.array::<f64>()?[..] {
        [] => Ok(None),
        [x, y] => Ok(Some([x, y].into())),
        [x, y, z] => Ok(Some([x, y, z].into())),
        _ => Err(damaged("an edit's position is unusable")),
    }
}

fn read_link(reader: &mut Reader) -> Result<Link> {
    let (kind, Some(from), Some(to)) = (reader.text()?, read_point(reader)?, read_point(reader)?) else {
        return Err(damaged("a link lacks an end"));
    };
    Ok(Link {
        kind,
        ends: [from, to],
        is_one_way: reader.flag()?,
        cost: reader.array()?.pop(),
        radius: reader.value()?,
    })
}

fn read_weight(reader: &mut Reader) -> Result<(String, f64)> {
    let (kind, weight) = (reader.text()?, reader.value()?);
    check_weight(&kind, weight).map(|()| (kind, weight))
}

fn read_patch(reader: &mut Reader) -> Result<Patch> {
    let (kind, ceiling, heights, outline) =
        (reader.text()?, reader.value::<f64>()?, reader.value()?, read_corners(reader)?);
    check_near(outline.iter().flat_map(DVec2::to_array))?;
    Ok(Patch {
        tag: if ceiling > 0.0 { PatchTag::Ceiling(ceiling) } else { PatchTag::Kind(kind) },
        outline,
        heights,
    })
}

fn read_ledge(reader: &mut Reader) -> Result<Ledge> {
    let kind = if reader.flag()? { MoveKind::Drop } else { MoveKind::Jump };
    let ends: [[[f64; 3]; 2]; 2] = reader.value()?;
    check_near(ends.into_iter().flatten().flatten())?;
    let [from, to] = ends.map(|ends| ends.map(DVec3::from));
    Ok(Ledge { kind, from, to, radius: reader.value()? })
}

fn check_near(numbers: impl IntoIterator<Item = f64>) -> Result<()> {
    let are_near = numbers.into_iter().all(|number| number.abs() <= FAR);
    if are_near { Ok(()) } else { Err(damaged("a patch, ledge or height is unusable")) }
}
