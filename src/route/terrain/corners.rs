//! Reduces a path to its corners, by extending the legs on either side of each arc until they meet.

use glam::DVec2;

use crate::base::geom::{TOLERANCE, distance_to_segment, orient};
use crate::mesh::{GateMesh, Scratch, Spot, is_point};

/// The most points that one corner replaces, which keeps the work linear in a path's length.
const MOST_REPLACED: usize = 64;

/// A legal polyline. Leg `n` runs from spot `n` to spot `n + 1`.
struct Legs<'a> {
    mesh: &'a GateMesh,
    spots: Vec<Spot>,
    radius: f64,
    stray: f64,
}

/// Drops the points where a line goes straight on in plan view.
pub fn drop_straight<P: Copy>(line: &[P], plan: impl Fn(P) -> DVec2) -> Vec<P> {
    let mut kept: Vec<P> = Vec::with_capacity(line.len());
    for &next in line {
        if let [.., before, last] = kept[..]
            && distance_to_segment(plan(last), [before, next].map(&plan)) <= TOLERANCE / 100.0
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}

/// A line with fewer points that keeps the radius. Each lies at most `stray` outside the arc that it replaces.
pub fn sharpen(
    mesh: &GateMesh,
    scratch: &mut Scratch,
    start: Spot,
    line: &[DVec2],
    [radius, stray]: [f64; 2],
) -> Vec<DVec2> {
    let line = drop_straight(line, |point| point);
    let walk = |at: &mut Spot, &next: &DVec2| mesh.walk(scratch, *at, next, 0.0).inspect(|&spot| *at = spot);
    let legs = Legs { mesh, spots: line.iter().scan(start, walk).collect(), radius, stray };
    if is_point(stray) || legs.spots.len() < line.len() {
        return line;
    }
    // Each leg that is kept, and the corner where it starts.
    let mut kept = vec![(0, line[0])];
    while let Some(&(leg, _)) = kept.last().filter(|&&(leg, _)| leg + 2 < line.len()) {
        let in_reach = (leg + 2..line.len() - 1).take(MOST_REPLACED).map_while(|to| legs.meeting([leg, to]));
        let furthest = (leg + 2..leg + 2 + in_reach.count())
            .rev()
            .find_map(|to| Some((to, legs.corner(scratch, [leg, to])?)));
        kept.push(furthest.unwrap_or((leg + 1, line[leg + 1])));
    }
    // Where an arc needs two corners, the first has taken nearly all of the turn. Sharing it is shorter.
    for index in 1..kept.len() - 1 {
        let [(before, _), (_, first), (after, second)] = [kept[index - 1], kept[index], kept[index + 1]];
        let middle = before.midpoint(after);
        let length =
            |[a, b]: [DVec2; 2]| line[before].distance(a) + a.distance(b) + b.distance(line[after + 1]);
        if middle != kept[index].0
            && let Some(early) = legs.corner(scratch, [before, middle])
            && let Some(late) = legs.corner(scratch, [middle, after])
            && length([early, late]) < length([first, second])
        {
            (kept[index], kept[index + 1]) = ((middle, early), (after, late));
        }
    }
    kept.into_iter().map(|(_, corner)| corner).chain(line.last().copied()).collect()
}

impl Legs<'_> {
    fn ends(&self, leg: usize) -> [DVec2; 2] {
        [self.spots[leg].position, self.spots[leg + 1].position]
    }

    /// Where two legs would meet, if that is past the first, short of the second and near the line between them.
    fn meeting(&self, [from, to]: [usize; 2]) -> Option<DVec2> {
        let ([a, b], [c, d]) = (self.ends(from), self.ends(to));
        let corner = b + (b - a) * (orient(c, d, b) / (d - c).perp_dot(a - b));
        // Parallel legs give NaN or infinity, which fails these tests.
        let is_between = (corner - b).dot(b - a) >= 0.0 && (c - corner).dot(d - c) >= 0.0;
        let is_near = |leg: usize| distance_to_segment(corner, self.ends(leg)) <= self.stray + TOLERANCE;
        (is_between && (from + 1..to).any(is_near)).then_some(corner)
    }

    /// The one point that can join two legs, if the agent fits.
    fn corner(&self, scratch: &mut Scratch, [from, to]: [usize; 2]) -> Option<DVec2> {
        if to == from + 1 {
            return Some(self.spots[to].position);
        }
        let corner = self.mesh.walk(scratch, self.spots[from + 1], self.meeting([from, to])?, self.radius)?;
        let is_clear = self.mesh.joins(scratch, [corner, self.spots[to]], self.radius)
            && (!is_point(self.radius)
                || self.mesh.walk(scratch, corner, self.spots[to].position, 0.0).is_some());
        is_clear.then_some(corner.position)
    }
}
