//! Lays a shape over the floors that it reaches, and takes it off again.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;

use super::cutter::{Cutter, distinct};
use super::ring::Ring;
use super::sheets::TriangleTree;
use crate::mesh::{Scratch, Spot, edges_of};

/// Where a floor rises or sinks out of a shape's reach, the cover ends within this share of its size, kept between
/// these numbers of cells.
const FINEST: (f64, [f64; 2]) = (1.0 / 24.0, [1.5, 4.0]);
/// The same for the triangles in which a floor that is out of reach at their edges is taken to be so inside them.
const COARSEST: (f64, [f64; 2]) = (1.0 / 6.0, [24.0, f64::INFINITY]);

/// The heights of a base mesh, in cells. Each answer is the least and the greatest.
pub trait Relief {
    /// Of the sheet in a box that a spot is on. It may be wider than the truth.
    fn heights_in(&self, scratch: &mut Scratch, sheet: Spot, within: [DVec2; 2]) -> [f64; 2];

    /// Along a polyline from a spot.
    fn heights_along(&self, scratch: &mut Scratch, from: Spot, line: &[DVec2]) -> [f64; 2];
}

/// The heights of the floors that a shape covers.
#[derive(Clone, Copy, Debug)]
pub struct HeightBand {
    pub low: f64,
    pub high: f64,
    /// A floor that is covered stays so as it rises this high, so that nobody walks up a slope onto the shape.
    pub top: f64,
}

impl HeightBand {
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, top: f64::INFINITY };

    pub fn meets(self, [low, high]: [f64; 2]) -> bool {
        high > self.low && low < self.high
    }

    pub fn holds(self, [low, high]: [f64; 2]) -> bool {
        low > self.low && high < self.high
    }

    /// From one height to another, both included.
    pub fn between([low, high]: [f64; 2], margin: f64) -> Self {
        Self { low: low - margin, high: high + margin, top: high + margin }
    }

    fn to_top(self) -> Self {
        Self { high: self.top, ..self }
    }
}

/// A shape on the grid. One with only two corners is a *slit*: a wall of no thickness.
#[derive(Clone, Debug)]
pub struct Cut {
    /// No other cut on the same overlay has it.
    pub number: u64,
    pub ring: Ring,
    pub band: HeightBand,
    /// A spot of the base on the only sheet to cover, if there is only one.
    pub sheet: Option<Spot>,
}

impl Cutter<'_> {
    fn sheets(&mut self, tree: &TriangleTree, cut: &Cut) -> Vec<Spot> {
        cut.sheet
            .map_or_else(|| tree.sheets(&self.overlay.base, self.scratch, cut.ring.bounds), |spot| vec![spot])
    }

    pub fn add(&mut self, tree: &TriangleTree, relief: &dyn Relief, cut: &Cut) {
        let Cut { number, ring, band, .. } = cut;
        if let [there, back] = ring.sides[..] {
            return self.set_slit(tree, cut, [there.from, back.from], true);
        }
        for spot in self.sheets(tree, cut) {
            let is_bounded = band.low.is_finite() || band.high.is_finite();
            let heights =
                if is_bounded { relief.heights_in(self.scratch, spot, ring.bounds) } else { [0.0; 2] };
            if !band.meets(heights) {
                continue;
            }
            let (start, sheet) = (self.touched.len(), self.sheet(spot, ring.bounds));
            self.conform(&sheet, ring);
            let covered =
                if band.holds(heights) { self.inside(spot, ring) } else { self.in_band(relief, spot, cut) };
            for triangle in covered {
                let cover = &mut self.overlay.covers[triangle as usize];
                cover.insert(cover.partition_point(|other| other < number), *number);
                self.touched.push(triangle);
            }
            self.tidy(start);
        }
    }

    fn set_slit(&mut self, tree: &TriangleTree, cut: &Cut, ends: [DVec2; 2], is_present: bool) {
        let (start, spots) = (self.touched.len(), self.sheets(tree, cut));
        let set = |cutter: &mut Self, is_present| {
            Arc::make_mut(&mut cutter.overlay.slits).set(cut.ring.bounds, ends, is_present)
        };
        if is_present {
            set(self, true);
        }
        for spot in spots {
            if is_present {
                let sheet = self.sheet(spot, cut.ring.bounds);
                self.conform(&sheet, &cut.ring);
            }
            let mut beside = self.sheet(spot, cut.ring.bounds);
            beside
                .retain(|&triangle| self.overlay.mesh.gates(triangle).any(|gate| self.overlay.is_slit(gate)));
            self.touched.extend(beside);
        }
        if !is_present {
            set(self, false);
        }
        self.tidy(start);
    }

    pub fn remove(&mut self, tree: &TriangleTree, cut: &Cut) {
        if let [there, back] = cut.ring.sides[..] {
            return self.set_slit(tree, cut, [there.from, back.from], false);
        }
        for spot in self.sheets(tree, cut) {
            let start = self.touched.len();
            for triangle in self.sheet(spot, cut.ring.bounds) {
                if let Ok(index) = self.overlay.covers[triangle as usize].binary_search(&cut.number) {
                    self.overlay.covers[triangle as usize].remove(index);
                    self.touched.push(triangle);
                }
            }
            self.tidy(start);
        }
    }

    /// A sheet's triangles inside an outline that it conforms to.
    fn inside(&mut self, spot: Spot, ring: &Ring) -> Vec<u32> {
        let mut sheet = self.sheet(spot, ring.bounds);
        sheet.retain(|&triangle| ring.covers(self.overlay.mesh.corners(triangle)));
        sheet
    }

    /// Those of them that are at the cut's heights, after halving the ones that are so only in part.
    fn in_band(&mut self, relief: &dyn Relief, spot: Spot, Cut { ring, band, .. }: &Cut) -> Vec<u32> {
        let size = ring.bounds[0].distance(ring.bounds[1]);
        let [finest, coarsest] =
            [FINEST, COARSEST].map(|(share, [least, most])| (share * size).clamp(least, most));
        let (mut known, wide) = (HashMap::<[u32; 3], [f64; 2]>::new(), band.to_top());
        loop {
            let inside = distinct(self.inside(spot, ring));
            let mut measure = |&triangle: &u32| {
                let (overlay, sites) =
                    (&*self.overlay, edges_of(triangle).map(|edge| self.overlay.mesh.origin(edge)));
                *known.entry(sites).or_insert_with(|| {
                    let middle = overlay.to_base(self.scratch, overlay.mesh.middle(triangle));
                    let [a, b, c] =
                        overlay.mesh.corners(triangle).map(|corner| corner.lerp(middle.position, 0.01));
                    relief.heights_along(self.scratch, middle, &[a, b, c, a])
                })
            };
            let heights: Vec<[f64; 2]> = inside.iter().map(&mut measure).collect();
            let (is_met, start) = (heights.iter().any(|&heights| band.meets(heights)), self.touched.len());
            for (&triangle, &heights) in
                inside.iter().zip(&heights).filter(|(_, heights)| !wide.holds(**heights))
            {
                let (mesh, limit) =
                    (&self.overlay.mesh, if is_met && wide.meets(heights) { finest } else { coarsest });
                let longest =
                    edges_of(triangle).into_iter().max_by_key(|&edge| mesh.squared_width(edge).to_bits());
                if let Some(edge) = longest.filter(|&edge| mesh.width(edge) > limit) {
                    let [from, to] = mesh.ends(edge);
                    self.split_edge(edge, from.midpoint(to));
                }
            }
            if self.touched.len() == start {
                return self.spread(&inside, &heights, *band);
            }
        }
    }

    /// Of some triangles in order, those in a band, and those joined to them below its top.
    fn spread(&self, triangles: &[u32], heights: &[[f64; 2]], band: HeightBand) -> Vec<u32> {
        let (mesh, mut is_covered) = (&self.overlay.mesh, vec![false; triangles.len()]);
        let mut pending: Vec<usize> =
            (0..triangles.len()).filter(|&index| band.meets(heights[index])).collect();
        while let Some(index) = pending.pop() {
            if band.to_top().meets(heights[index]) && !std::mem::replace(&mut is_covered[index], true) {
                let beyond =
                    mesh.gates(triangles[index]).map(|gate| triangles.binary_search(&mesh.beyond(gate)));
                pending.extend(beyond.flatten());
            }
        }
        triangles
            .iter()
            .zip(is_covered)
            .filter(|(_, is_covered)| *is_covered)
            .map(|(&triangle, _)| triangle)
            .collect()
    }
}
