//! Picks, among the floors in a column, the one that a picture of some paths should show.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use crate::base::geom::Stroke;
use crate::values::frame::Frame;
use crate::values::view::View;

/// A floor above a path counts as this much further off, so that beside a stair the lower storey shows.
const UPWARDS: f64 = 3.0;

/// The segments of a view's paths in plan view, with the heights of their ends. In cells.
pub struct PathStoreys(RTree<GeomWithData<Line<[f64; 2]>, [f64; 2]>>);

impl PathStoreys {
    pub fn new(view: &View, frame: Frame) -> Self {
        let segment = |ends: &[_; 2]| {
            let [from, to]: [DVec3; 2] = [frame.to_grid(ends[0]).ok()?, frame.to_grid(ends[1]).ok()?];
            // A segment with no length has no nearest point, so one that goes straight up is made to lean.
            let end = if from.xy().distance(to.xy()) < 1e-3 { from.xy() + 1e-3 } else { to.xy() };
            Some(GeomWithData::new(Line::new(from.xy().into(), end.into()), [from.z, to.z]))
        };
        Self(RTree::bulk_load(view.segments.iter().filter_map(segment).collect()))
    }

    /// Whether the higher of two floors at a position should hide the lower. With no paths it always does.
    pub fn prefers_higher(&self, position: DVec2, [lower, higher]: [f64; 2]) -> bool {
        self.0.nearest_neighbor(&position.into()).is_none_or(|segment| {
            let stroke = Stroke::between(segment.geom().from.into(), segment.geom().to.into());
            let share = (stroke.local(position).x / stroke.length.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            let height = segment.data[0] + (segment.data[1] - segment.data[0]) * share;
            UPWARDS * (higher - height) < height - lower
        })
    }
}
