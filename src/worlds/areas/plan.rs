//! A scene's areas, gates and exits as its designer gives them.

use glam::DVec2;

use crate::values::error::{Error, Result};

pub(crate) const MAX_POINTS: usize = 100_000;
pub(crate) const MAX_GATES: usize = 2048;
/// The walks between an area's gates grow with the square of their number.
pub(crate) const MAX_GATES_PER_AREA: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AreaOutline {
    pub id: String,
    /// The outline, and then the holes.
    pub rings: Vec<Vec<DVec2>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GateOutline {
    pub id: Option<String>,
    pub between: [String; 2],
    /// Without one, every stretch of border that the two share.
    pub segment: Option<[DVec2; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExitOutline {
    pub id: String,
    pub polygon: Vec<DVec2>,
    pub walk_to: DVec2,
}

/// The areas, gates and exits of a scene, to make [`Areas`](crate::Areas) from.
///
/// Polygons may be concave and wound either way. Areas may touch but not overlap.
/// Until a gate is given, every straight stretch of border that two areas share is one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AreaPlan {
    pub(crate) areas: Vec<AreaOutline>,
    pub(crate) gates: Option<Vec<GateOutline>>,
    pub(crate) exits: Vec<ExitOutline>,
    pub(crate) y_is_up: bool,
}

fn vector<F: Into<f64>>(point: [F; 2]) -> DVec2 {
    point.map(Into::into).into()
}

fn ring<F: Copy + Into<f64>>(points: &[[F; 2]]) -> Vec<DVec2> {
    points.iter().copied().map(vector).collect()
}

impl AreaPlan {
    /// An empty scene whose pictures have y running down, as on a screen.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty scene whose pictures have y running up.
    pub fn with_y_up() -> Self {
        Self { y_is_up: true, ..Self::default() }
    }

    /// Adds a walkable polygon.
    pub fn add_area<F: Copy + Into<f64>>(&mut self, id: &str, polygon: &[[F; 2]]) -> &mut Self {
        self.add_area_with_holes(id, polygon, &[])
    }

    /// Adds a walkable polygon less its holes. A hole is blocked unless another area fills it.
    ///
    /// Holes may touch or cross the outline and each other. One from wall to wall splits the area.
    pub fn add_area_with_holes<F: Copy + Into<f64>>(
        &mut self,
        id: &str,
        polygon: &[[F; 2]],
        holes: &[&[[F; 2]]],
    ) -> &mut Self {
        let rings = [polygon].iter().chain(holes).map(|points| ring(points)).collect();
        self.areas.push(AreaOutline { id: id.into(), rings });
        self
    }

    /// Adds a walkable rectangle between two opposite corners.
    pub fn add_rectangle<F: Copy + Into<f64>>(
        &mut self,
        id: &str,
        [x0, y0]: [F; 2],
        [x1, y1]: [F; 2],
    ) -> &mut Self {
        self.add_area(id, &[[x0, y0], [x1, y0], [x1, y1], [x0, y1]])
    }

    /// Adds a gate on the border that two areas share. It is named after them: `hall-yard`.
    pub fn add_gate<F: Into<f64>>(&mut self, between: [&str; 2], segment: [[F; 2]; 2]) -> &mut Self {
        self.add_named_gate(&between.join("-"), between, segment)
    }

    /// Adds a gate with a name of its own. Gates that share a name open and close together.
    pub fn add_named_gate<F: Into<f64>>(
        &mut self,
        id: &str,
        between: [&str; 2],
        segment: [[F; 2]; 2],
    ) -> &mut Self {
        let (id, between, segment) = (Some(id.into()), between.map(Into::into), Some(segment.map(vector)));
        self.gates.get_or_insert_default().push(GateOutline { id, between, segment });
        self
    }

    /// Adds a way out of the scene. A goal inside its polygon becomes `walk_to`, or the floor nearest to that.
    pub fn add_exit<F: Copy + Into<f64>>(
        &mut self,
        id: &str,
        polygon: &[[F; 2]],
        walk_to: [F; 2],
    ) -> &mut Self {
        self.exits.push(ExitOutline { id: id.into(), polygon: ring(polygon), walk_to: vector(walk_to) });
        self
    }

    /// Checks all that needs no geometry.
    pub(super) fn check(&self) -> Result<()> {
        if self.areas.is_empty() {
            return Err(Error::invalid("there are no areas"));
        }
        let areas = self.areas.iter().flat_map(|area| area.rings.iter().map(|ring| ("area", &area.id, ring)));
        let rings = areas.chain(self.exits.iter().map(|exit| ("exit", &exit.id, &exit.polygon)));
        check_limit("the scene", "points", rings.clone().map(|(.., ring)| ring.len()).sum(), MAX_POINTS)?;
        check_limit("the scene", "gates", self.gates.as_ref().map_or(0, Vec::len), MAX_GATES)?;
        for (kind, id, ring) in rings {
            check_finite(kind, id, ring)?;
            if ring.len() < 3 {
                return Err(Error::invalid(format!(
                    "{kind} {id:?} has a polygon of {} points; it needs 3",
                    ring.len()
                )));
            }
        }
        self.exits.iter().try_for_each(|exit| check_finite("exit", &exit.id, &[exit.walk_to]))?;
        self.gates.iter().flatten().try_for_each(|gate| {
            check_finite("gate", &gate.name(), gate.segment.as_slice().as_flattened())
        })?;
        check_unique("areas", self.areas.iter().map(|area| &area.id).collect())?;
        check_unique("exits", self.exits.iter().map(|exit| &exit.id).collect())
    }
}

impl GateOutline {
    pub fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.between.join("-"))
    }
}

pub(super) fn check_limit(owner: &str, what: &str, count: usize, limit: usize) -> Result<()> {
    if count > limit {
        return Err(Error::invalid(format!(
            "{owner} has {count} {what} and the limit is {limit}; a navmesh takes more"
        )));
    }
    Ok(())
}

fn check_finite(kind: &str, id: &str, points: &[DVec2]) -> Result<()> {
    match points.iter().find(|point| !point.is_finite()) {
        Some(point) => Err(Error::invalid(format!("{kind} {id:?} has a point that is not finite: {point}"))),
        None => Ok(()),
    }
}

fn check_unique(kinds: &str, mut ids: Vec<&String>) -> Result<()> {
    ids.sort_unstable();
    match ids.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::invalid(format!("two {kinds} have the id {:?}", pair[0]))),
        None => Ok(()),
    }
}
