//! Changing a world that is in use.

use std::ffi::c_char;

use clearway::{Edit, Link, Obstacle, World};

use crate::pointers::{Growing, given, items, optional_text, text};
use crate::status::{CwStatus, Outcome, guard, invalid};
use crate::values::{CW_DEFAULT, CwPoint, set};
use crate::world::CwWorld;

/// An upright prism. Set one of `polygon`, `box` and `cylinder`. In plan the axes are x and z if Y is up, else x and y.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwShape {
    size: usize,
    /// Two numbers for each corner, relative to `at`. It may be concave.
    polygon: *const f64,
    corner_count: usize,
    /// A box's two sides in plan.
    r#box: [f64; 2],
    /// A cylinder's radius.
    cylinder: f64,
    /// The middle of its base.
    at: CwPoint,
    /// Its turn about the up axis, by the right-hand rule.
    degrees: f64,
    /// Above 0. By default it reaches every storey.
    height: f64,
}

// SAFETY: it starts with its size and ends with a double.
unsafe impl Growing for CwShape {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        polygon: std::ptr::null(),
        corner_count: 0,
        r#box: [0.0; 2],
        cylinder: 0.0,
        at: CwPoint::ZERO,
        degrees: 0.0,
        height: CW_DEFAULT,
    };
}

/// A ladder, a lift or a teleporter. Its ends snap to the floor.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwLink {
    size: usize,
    /// The name by which weights and filters know it. NULL means "link".
    kind: *const c_char,
    one_way: bool,
    from: CwPoint,
    to: CwPoint,
    /// The length of walk that it is worth: 0 or more. The default is its own length.
    cost: f64,
    /// The radius of the widest agent that it takes. By default it takes any.
    radius: f64,
}

// SAFETY: it starts with its size and ends with a double.
unsafe impl Growing for CwLink {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        kind: std::ptr::null(),
        one_way: false,
        from: CwPoint::ZERO,
        to: CwPoint::ZERO,
        cost: CW_DEFAULT,
        radius: CW_DEFAULT,
    };
}

unsafe fn placed(world: &CwWorld, shape: *const CwShape) -> Outcome<Obstacle> {
    let shape = given(unsafe { CwShape::read(shape, "shape") }?, "shape")?;
    let outline = unsafe { items(shape.polygon.cast::<[f64; 2]>(), shape.corner_count, "polygon") }?;
    let height = if shape.height == CW_DEFAULT { f64::INFINITY } else { shape.height };
    let solid = match (outline, shape.r#box, shape.cylinder) {
        ([_, ..], [0.0, 0.0], 0.0) => Obstacle::prism(outline, height),
        ([], [width, depth], 0.0) if width > 0.0 && depth > 0.0 => Obstacle::cuboid([width, depth], height),
        ([], [0.0, 0.0], radius) if radius > 0.0 => Obstacle::cylinder(radius, height),
        _ => return Err(invalid("a shape needs just one of polygon, box and cylinder, with sizes above 0")),
    };
    Ok(solid.turned(shape.degrees.to_radians()).at(world.point(shape.at)))
}

fn apply(world: Option<&mut CwWorld>, make: impl FnOnce(&CwWorld) -> Outcome<Edit>) -> CwStatus {
    guard(|| {
        let world = given(world, "world")?;
        let edit = make(world)?;
        world.world.edit(&edit)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_shape_init(shape: *mut CwShape, size: usize) -> CwStatus {
    unsafe { Growing::init(shape, size, "shape") }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_link_init(link: *mut CwLink, size: usize) -> CwStatus {
    unsafe { Growing::init(link, size, "link") }
}

/// Blocks the floor for every radius, at once. As for zones and links, whatever has this id is replaced, which is how
/// a thing moves. After a failed edit the world is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_set_obstacle(
    world: Option<&mut CwWorld>,
    id: *const c_char,
    shape: *const CwShape,
) -> CwStatus {
    apply(world, |world| unsafe { Ok(Edit::new().obstacle(text(id, "id")?, placed(world, shape)?)) })
}

/// Gives the floors in a shape a kind, to weigh or close. Where zones overlap, the one added last counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_set_zone(
    world: Option<&mut CwWorld>,
    id: *const c_char,
    kind: *const c_char,
    shape: *const CwShape,
) -> CwStatus {
    apply(world, |world| unsafe {
        Ok(Edit::new().zone(text(id, "id")?, text(kind, "kind")?, placed(world, shape)?))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_set_link(
    world: Option<&mut CwWorld>,
    id: *const c_char,
    link: *const CwLink,
) -> CwStatus {
    apply(world, |world| {
        let (id, it) = unsafe { (text(id, "id")?, given(CwLink::read(link, "link")?, "link")?) };
        let link = Link::new(world.point(it.from), world.point(it.to)).one_way(it.one_way);
        let link = unsafe { optional_text(it.kind, "kind") }?.into_iter().fold(link, Link::kind);
        Ok(Edit::new().link(id, set(set(link, it.cost, Link::cost), it.radius, Link::radius)))
    })
}

/// Multiplies the length walked in zones of a kind, and the cost of its links: above 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_set_weight(
    world: Option<&mut CwWorld>,
    kind: *const c_char,
    weight: f64,
) -> CwStatus {
    apply(world, |_| Ok(Edit::new().weight(unsafe { text(kind, "kind") }?, weight)))
}

/// Removes an obstacle, a zone or a link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_remove(world: Option<&mut CwWorld>, id: *const c_char) -> CwStatus {
    apply(world, |_| Ok(Edit::new().remove(unsafe { text(id, "id") }?)))
}

/// Applies many changes, whole or not at all, from the JSON that `clearway edit --edits` reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_edit_json(world: Option<&mut CwWorld>, json: *const c_char) -> CwStatus {
    apply(world, |_| Ok(Edit::from_json(unsafe { text(json, "json") }?)?))
}

/// Opens or closes a gate between areas, or the faces of a navmesh's group or material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_set_open(
    world: Option<&mut CwWorld>,
    name: *const c_char,
    is_open: bool,
) -> CwStatus {
    guard(|| {
        let (world, name) = (given(world, "world")?, unsafe { text(name, "name") }?);
        match &mut world.world {
            World::Areas(areas) => Ok(areas.set_open(name, is_open)?),
            World::Navmesh(navmesh) => Ok(navmesh.set_open(&navmesh.faces_named(name)?, is_open)?),
            _ => Err(invalid("only areas and navmeshes have parts to open and close")),
        }
    })
}
