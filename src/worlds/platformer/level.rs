//! A side-view level as it is given, before any character is considered.

use glam::DVec2;

use crate::base::geom::bounds;
use crate::values::error::{Error, Result};
use crate::values::frame::Axes;

/// The most segments in a level, counting each side of a polygon.
pub(crate) const MAX_SEGMENTS: usize = 4_000_000;
/// No coordinate, length, speed or time is larger than this.
pub(crate) const LARGEST: f64 = 1e9;

/// What a part of a [`Level`] does to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Material {
    /// Blocks from every side, and is walked on where it is flat enough.
    Solid,
    /// Holds a character up, but lets it through from below and from the sides.
    OneWay,
    /// Must not be touched.
    Hazard,
    /// Is climbed. The middle of the feet follows the segment.
    Ladder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub ends: [DVec2; 2],
    pub material: Material,
}

/// A filled shape, solid or hazardous.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polygon {
    pub corners: Vec<DVec2>,
    pub material: Material,
}

impl Polygon {
    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// Where the sides cross a level line.
    pub fn crossings(&self, y: f64) -> impl Iterator<Item = f64> + '_ {
        self.sides()
            .filter(move |[a, b]| (a.y > y) != (b.y > y))
            .map(move |[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.crossings(point.y).filter(|&x| x > point.x).count() % 2 == 1
    }
}

/// The geometry of a side-view level, in any order and direction.
///
/// One level serves any number of characters: build a [`Platformer`](crate::Platformer) for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    y_down: bool,
    /// With y up, whichever way the caller's runs.
    pub(crate) segments: Vec<Segment>,
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) notes: Vec<String>,
}

impl Level {
    /// An empty level whose y axis points up.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty level whose y axis points down, as in Tiled, LDtk and Godot.
    pub fn with_y_down() -> Self {
        Self { y_down: true, ..Self::default() }
    }

    /// Adds a segment of no thickness.
    pub fn add_segment<F: Copy + Into<f64>>(&mut self, material: Material, ends: [[F; 2]; 2]) -> &mut Self {
        self.segments.push(Segment { ends: ends.map(|end| self.upright(end)), material });
        self
    }

    /// Adds a filled shape, wound either way. Shapes may overlap, and nothing stands inside one.
    ///
    /// Of a one-way shape only the top counts. A ladder is climbed up its middle, and its top can be stood on.
    pub fn add_polygon<F: Copy + Into<f64>>(&mut self, material: Material, corners: &[[F; 2]]) -> &mut Self {
        let polygon = Polygon { corners: corners.iter().map(|&at| self.upright(at)).collect(), material };
        let usable = corners.len() >= 3 && polygon.corners.iter().all(|&corner| is_in_range(corner));
        match material {
            Material::OneWay if usable => {
                let turning: f64 = polygon.sides().map(|[a, b]| a.perp_dot(b)).sum();
                let tops = polygon.sides().filter(|[a, b]| a.x != b.x && (b.x - a.x) * turning <= 0.0);
                self.segments.extend(tops.map(|ends| Segment { ends, material }));
            }
            Material::Ladder if usable => {
                let [low, high] = bounds(polygon.corners.iter().copied());
                let middle = low.x.midpoint(high.x);
                self.segments.extend([
                    Segment { ends: [low.with_x(middle), high.with_x(middle)], material },
                    Segment { ends: [high.with_x(low.x), high], material: Material::OneWay },
                ]);
            }
            _ => self.polygons.push(polygon),
        }
        self
    }

    /// What a reader assumed or left out, as sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn axes(&self) -> Axes {
        if self.y_down { Axes::FlatYDown } else { Axes::FlatYUp }
    }

    fn upright<F: Copy + Into<f64>>(&self, point: [F; 2]) -> DVec2 {
        flip(self.axes(), point.map(Into::into).into())
    }

    /// Every segment, and every side of a polygon.
    pub(super) fn outline(&self) -> impl Iterator<Item = Segment> + '_ {
        let sides = self
            .polygons
            .iter()
            .flat_map(|polygon| polygon.sides().map(|ends| Segment { ends, material: polygon.material }));
        self.segments.iter().copied().chain(sides)
    }

    pub(super) fn check(&self) -> Result<()> {
        let count = self.outline().count();
        if count > MAX_SEGMENTS {
            return Err(Error::invalid(format!(
                "the level has {count} segments; the limit is {MAX_SEGMENTS}"
            )));
        }
        let out_of_range = |kind: &str, index: usize, points: &[DVec2]| {
            let point = points.iter().find(|&&point| !is_in_range(point))?;
            let DVec2 { x, y } = flip(self.axes(), *point);
            Some(format!("{kind} {index} has the point {x:?},{y:?}; coordinates must be within ±{LARGEST:e}"))
        };
        let segments = self.segments.iter().enumerate().map(|(at, it)| out_of_range("segment", at, &it.ends));
        let polygons = self.polygons.iter().enumerate().map(|(index, polygon)| match polygon.corners.len() {
            corners @ ..3 => Some(format!("polygon {index} has {corners} corners, and needs 3 or more")),
            _ => out_of_range("polygon", index, &polygon.corners),
        });
        segments.chain(polygons).flatten().next().map_or(Ok(()), |cause| Err(Error::invalid(cause)))
    }
}

pub(crate) fn is_in_range(point: DVec2) -> bool {
    point.abs().cmple(DVec2::splat(LARGEST)).all()
}

/// Turns the caller's y to point up, or back again. Adding zero turns a negative zero into a plain one.
pub(super) fn flip(axes: Axes, point: DVec2) -> DVec2 {
    point.with_y(if axes == Axes::FlatYDown { -point.y } else { point.y }) + 0.0
}
