//! Cuts triangles along the borders of zones, into convex cells of one weight. A cell is cut when it is first needed.

use glam::DVec2;
use smallvec::SmallVec;

use super::shores::{CellWeights, survey};
use super::traveller::Traveller;
use crate::base::geom::{Stroke, bounds, clip_range};
use crate::mesh::{Spot, edges_of};

/// A border this near a cell's side, in grid cells, lies along it. So zones that nearly touch leave no lane between them.
pub const THIN: f64 = 1e-3;
/// Positions this many grid cells apart differ only by rounding.
pub const ROUNDING: f64 = 1e-6;
/// A cell that more borders than this cross is halved first, so that no long list is made.
const MOST_LISTED: usize = 24;

/// What a cell's side lies on.
#[derive(Clone, Copy)]
pub enum CellSide {
    Edge(u32),
    /// The line along which a cell was cut, by that cell's number.
    Chord(u32),
}

/// Counter-clockwise, each with the side that starts there.
type CellCorners = SmallVec<[(DVec2, CellSide); 5]>;

enum CellState {
    /// With borders that may cross it, if they have been listed.
    Unknown(Option<Vec<[DVec2; 2]>>),
    Whole(f64),
    /// The cell on the chord's left, which that on its right follows.
    Cut(Stroke, u32),
}

pub struct ConvexCell {
    pub triangle: u32,
    pub corners: CellCorners,
    state: CellState,
    /// Whether its triangle has more than plain floor.
    pub is_zoned: bool,
}

#[derive(Default)]
pub struct CellTree {
    pub cells: Vec<ConvexCell>,
}

impl CellTree {
    pub fn add_triangle(&mut self, traveller: &Traveller, triangle: u32, sees_zones: bool) -> u32 {
        let points = traveller.planner.mesh.corners(triangle);
        let corners = points.into_iter().zip(edges_of(triangle).map(CellSide::Edge)).collect();
        let is_near = sees_zones && traveller.has_zones_in(bounds(points));
        let state = if is_near { CellState::Unknown(None) } else { CellState::Whole(1.0) };
        self.cells.push(ConvexCell { triangle, corners, state, is_zoned: is_near });
        let cell = self.cells.len() as u32 - 1;
        if self.chord(traveller, cell).is_none() && self.weight(cell) == 1.0 {
            self.cells[cell as usize].is_zoned = false;
        }
        cell
    }

    /// That of a cell which is known to be whole.
    pub fn weight(&self, cell: u32) -> f64 {
        if let CellState::Whole(weight) = self.cells[cell as usize].state { weight } else { 1.0 }
    }

    /// Where a cell is cut, and the first of its two parts, unless it is whole.
    pub fn chord(&mut self, traveller: &Traveller, cell: u32) -> Option<(Stroke, u32)> {
        if let CellState::Unknown(borders) = &mut self.cells[cell as usize].state {
            let borders = borders.take();
            self.cells[cell as usize].state = self.settle(traveller, cell, borders);
        }
        if let CellState::Cut(chord, left) = self.cells[cell as usize].state {
            Some((chord, left))
        } else {
            None
        }
    }

    /// The whole cell that holds a position.
    pub fn find(&mut self, traveller: &Traveller, mut cell: u32, position: DVec2) -> u32 {
        while let Some((chord, left)) = self.chord(traveller, cell) {
            cell = left + u32::from(chord.local(position).y < 0.0);
        }
        cell
    }

    /// The whole cells along part of a cell's outline, in order, each with the distance along it at which it ends.
    /// `inward` points into the cell.
    pub fn along(
        &mut self,
        traveller: &Traveller,
        cell: u32,
        side: &Stroke,
        inward: DVec2,
    ) -> SmallVec<[(f64, u32); 8]> {
        let (mut found, mut pending) =
            (SmallVec::new(), SmallVec::<[_; 8]>::from_slice(&[(cell, [0.0, side.length])]));
        while let Some((cell, range @ [from, to])) = pending.pop() {
            let Some((chord, left)) = self.chord(traveller, cell) else {
                found.push((to, cell));
                continue;
            };
            let [first, last] = range.map(|along| chord.local(side.at(along)).y);
            let part = |aside: f64| left + u32::from(aside < 0.0);
            if first.abs().max(last.abs()) <= THIN / 4.0 {
                let middle = self.cells[cell as usize].middle();
                let is_parallel = chord.direction.dot(side.direction).abs() > 0.5;
                pending.push((
                    part(if is_parallel { chord.direction.perp_dot(inward) } else { chord.local(middle).y }),
                    range,
                ));
            } else if first.min(last) >= -THIN / 4.0 || first.max(last) <= THIN / 4.0 {
                pending.push((part(first + last), range));
            } else {
                let cut = from + (to - from) * first / (first - last);
                pending.extend([(part(last), [cut, to]), (part(first), [from, cut])]);
            }
        }
        found
    }

    fn settle(&mut self, traveller: &Traveller, number: u32, borders: Option<Vec<[DVec2; 2]>>) -> CellState {
        let cell = &self.cells[number as usize];
        let within @ [low, high] = bounds(cell.corners.iter().map(|corner| corner.0));
        let sides: SmallVec<[Stroke; 6]> = cell
            .sides()
            .map(|[from, to]| Stroke::between(from, to))
            .filter(|side| side.length > THIN)
            .collect();
        let mut longest = (0.0, [low, high]);
        let mut crosses = |border: &[DVec2; 2]| {
            let depths = sides.iter().map(|side| border.map(|end| side.local(end).y - THIN));
            let [first, last] =
                depths.fold([0.0, 1.0], |range, [from, to]| clip_range(range, from, to - from));
            let length = (last - first) * border[0].distance(border[1]);
            if length > longest.0 {
                longest = (length, *border);
            }
            length > THIN
        };
        let borders = match borders {
            Some(mut borders) => {
                borders.retain(crosses);
                borders
            }
            None => traveller.borders_meeting(within).filter(&mut crosses).take(MOST_LISTED + 1).collect(),
        };
        let (size, is_listed) = ((high - low).max_element(), borders.len() <= MOST_LISTED);
        let (middle, across) =
            (low.midpoint(high), if high.x - low.x > high.y - low.y { DVec2::Y } else { DVec2::X });
        let (line, weights) = match longest {
            (length, border) if !borders.is_empty() && (is_listed || length > size / 2.0) => (border, None),
            _ if !borders.is_empty() => ([middle, middle + across], None),
            _ => match survey(
                &SmallVec::<[DVec2; 6]>::from_iter(cell.corners.iter().map(|corner| corner.0)),
                |position| cell.weight_at(traveller, position),
            ) {
                CellWeights::Even(weight) => return CellState::Whole(weight),
                CellWeights::Shore(line, weights) => (line, Some(weights)),
                CellWeights::Uneven => ([middle, middle + across], None),
            },
        };
        let Some((chord, parts)) =
            cell.cut(&Stroke::between(line[0], line[1]), number).filter(|_| sides.len() >= 3)
        else {
            let weight = || cell.weight_at(traveller, cell.middle()).0;
            return CellState::Whole(weights.map_or_else(weight, |[left, right]| left.max(right)));
        };
        let (triangle, left, borders) =
            (cell.triangle, self.cells.len() as u32, is_listed.then_some(borders));
        let unknown = || [borders.clone(), borders].map(CellState::Unknown);
        let states = weights.map_or_else(unknown, |weights| weights.map(CellState::Whole));
        self.cells.extend(parts.into_iter().zip(states).map(|(corners, state)| ConvexCell {
            triangle,
            corners,
            state,
            is_zoned: true,
        }));
        CellState::Cut(chord, left)
    }
}

impl ConvexCell {
    fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        (0..self.corners.len())
            .map(|index| [self.corners[index].0, self.corners[(index + 1) % self.corners.len()].0])
    }

    fn weight_at(&self, traveller: &Traveller, position: DVec2) -> (f64, Option<f64>) {
        traveller.weight_near(Spot { triangle: self.triangle, position }, DVec2::ZERO)
    }

    fn middle(&self) -> DVec2 {
        self.corners.iter().map(|corner| corner.0).sum::<DVec2>() / self.corners.len() as f64
    }

    /// The part of a line that is inside it, and its parts on the left and on the right.
    fn cut(&self, line: &Stroke, number: u32) -> Option<(Stroke, [CellCorners; 2])> {
        let (mut parts, mut ends) = ([CellCorners::new(), CellCorners::new()], [None; 2]);
        let aside =
            |point: DVec2| Some(line.local(point).y).filter(|aside| aside.abs() > THIN / 4.0).unwrap_or(0.0);
        for (&(_, side), [from, to]) in self.corners.iter().zip(self.sides()) {
            let [here, there] = [aside(from), aside(to)];
            let own = usize::from(if here == 0.0 { there < 0.0 } else { here < 0.0 });
            parts[own].push((from, side));
            if here != 0.0 && here * there <= 0.0 {
                let crossing = from.lerp(to, here / (here - there));
                ends[own] = Some(crossing);
                parts[own].push((crossing, CellSide::Chord(number)));
                parts[1 - own].extend((there != 0.0).then_some((crossing, side)));
            }
        }
        let chord = Stroke::between(ends[0]?, ends[1]?);
        (chord.length > 0.0 && parts.iter().all(|part| part.len() >= 3)).then_some((chord, parts))
    }
}
