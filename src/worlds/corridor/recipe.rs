//! What a map remembers of its bake, so that part of it can be baked again in the same way.

use super::cuts::Parting;
use crate::values::point::Point;

/// The bake's options, in world units.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub height: f64,
    pub step: f64,
    pub slope: f64,
    pub scale: f64,
    pub close_cracks: f64,
    pub height_scale: Option<f64>,
    pub fills_notches: bool,
    pub bounds: Option<[Point; 2]>,
    pub reachable_from: Vec<Point>,
    /// The flags that changed how the level's file was read.
    pub reading: Vec<String>,
    /// Empty unless a tolerance has moved the walls, which otherwise show where these are.
    pub cuts: Vec<Parting>,
}
