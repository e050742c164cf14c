//! The shapes of obstacles and zones.

use std::f32::consts::{PI, TAU};

use bevy_math::primitives::{Cuboid, Cylinder};
use bevy_math::{Affine3A, DVec2, Vec2, Vec3};
use clearway::Obstacle;

use crate::axes::WorldAxes;

/// The sides of the prism that stands for a cylinder which is stretched or tilted.
const CYLINDER_SIDES: u16 = 24;

/// A solid that is centred on its entity, as Bevy's own primitives are. It turns and scales with the entity.
///
/// One that is tilted counts as the upright, convex prism round it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NavShape {
    /// With its sides along x, y and z.
    Cuboid(Vec3),
    /// Along the world's up axis.
    Cylinder {
        /// Above 0.
        radius: f32,
        /// Above 0.
        height: f32,
    },
    /// Along the world's up axis.
    Prism {
        /// Its x and z where Y is up, and otherwise its x and y. It may be concave.
        outline: Vec<Vec2>,
        /// Above 0.
        height: f32,
    },
}

impl From<Cuboid> for NavShape {
    fn from(cuboid: Cuboid) -> Self {
        Self::Cuboid(cuboid.size())
    }
}

impl From<Cylinder> for NavShape {
    fn from(cylinder: Cylinder) -> Self {
        Self::Cylinder { radius: cylinder.radius, height: 2.0 * cylinder.half_height }
    }
}

impl NavShape {
    pub(crate) fn placed(&self, placement: Affine3A, axes: WorldAxes) -> Obstacle {
        let (outline, height) = match self {
            Self::Cuboid(sides) => {
                let sides = axes.swap(*sides);
                (
                    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
                        .map(|corner| Vec2::from(corner) * sides.truncate())
                        .into(),
                    sides.z,
                )
            }
            Self::Cylinder { radius, height } => {
                let (sides, reach) =
                    (f32::from(CYLINDER_SIDES), radius / (PI / f32::from(CYLINDER_SIDES)).cos());
                (
                    (0..CYLINDER_SIDES)
                        .map(|side| Vec2::from_angle(TAU * f32::from(side) / sides) * reach)
                        .collect(),
                    *height,
                )
            }
            Self::Prism { outline, height } => (outline.clone(), *height),
        };
        let turned = |corner: Vec3| axes.swap(placement.transform_vector3(axes.swap(corner)));
        let corners = |level: f32| outline.iter().map(move |corner| turned(corner.extend(level)));
        let all = || corners(-height / 2.0).chain(corners(height / 2.0));
        let [low, high] = all().fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], corner| {
            [low.min(corner.z), high.max(corner.z)]
        });
        let [along, across, upwards] = [Vec3::X, Vec3::Y, Vec3::Z].map(turned);
        let is_upright = upwards.truncate().length() <= 1e-4 * upwards.length();
        let is_round = (along.length() - across.length()).abs() <= 1e-4 * along.length()
            && along.dot(across).abs() <= 1e-4 * along.length_squared();
        let tall = if axes == WorldAxes::Flat { f64::INFINITY } else { (high - low).into() };
        let shape = match self {
            Self::Cylinder { radius, .. } if is_upright && is_round => {
                Obstacle::cylinder((radius * along.length()).into(), tall)
            }
            _ if is_upright => Obstacle::prism(
                &Vec::from_iter(corners(0.0).map(|corner| corner.truncate().as_dvec2().into())),
                tall,
            ),
            _ => Obstacle::prism(
                &convex_hull(all().map(|corner| corner.truncate().as_dvec2()).collect()),
                tall,
            ),
        };
        shape.at(axes.point(Vec3::from(placement.translation) + axes.up() * low))
    }
}

/// Andrew's monotone chain.
fn convex_hull(mut points: Vec<DVec2>) -> Vec<[f64; 2]> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &points {
            while chain.last_chunk().is_some_and(|&[a, b]| (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        hull.extend(chain.iter().map(DVec2::to_array));
        points.reverse();
    }
    hull
}
