//! Another way for an agent that others have blocked: A* over the triangles, with the passage ahead shut.

use glam::DVec2;

use super::member::Member;
use crate::base::NONE;
use crate::base::geom::{closest_on_segment, length_of};
use crate::base::search::Visit;
use crate::mesh::{GateMesh, Scratch, Spot, fits};

/// The passage that is blocked is within this many radii along the course.
const BLOCKED_WITHIN: f64 = 16.0;
/// No few agents can block a gate of more radii than this.
const WIDEST_BLOCKED: f64 = 12.0;
/// The detour meets the course again this many radii on.
const REJOIN: f64 = 60.0;
/// The search gives up after this many triangles.
const MOST_SEARCHED: usize = 2048;
/// A detour may add this many times the time that has been lost.
const WORTH: f64 = 3.0;

/// A line to the goal that keeps out of the narrowest gate ahead, if one is worth taking.
pub fn find(mesh: &GateMesh, scratch: &mut Scratch, member: &Member, line: &[DVec2]) -> Option<Vec<DVec2>> {
    let (start, radius) = (member.spot, member.radius);
    let (near, _) = split(line, BLOCKED_WITHIN * radius);
    let sleeve = mesh.sleeve_along(scratch, start, &near[1..]);
    let shut = sleeve.into_iter().min_by(|&a, &b| mesh.width(a).total_cmp(&mesh.width(b)));
    let shut = shut.filter(|&gate| mesh.width(gate) < WIDEST_BLOCKED * radius)?;

    let (replaced, rest) = split(line, REJOIN * radius);
    let end = replaced[1..].iter().try_fold(start, |spot, &next| mesh.walk(scratch, spot, next, 0.0))?;
    let longest = length_of(&replaced) + WORTH * member.stalled * member.speed;
    let sleeve = search(mesh, scratch, [start, end], |gate| gate != shut && fits(radius, mesh.width(gate)))?;
    let mut detour =
        mesh.taut(scratch, [start, end], &sleeve, radius, 0.0).filter(|way| length_of(way) <= longest)?;
    detour.extend(rest);
    Some(detour)
}

/// The first `length` of a line, and its points after that.
fn split(line: &[DVec2], mut length: f64) -> (Vec<DVec2>, &[DVec2]) {
    for (next, leg) in (1..).zip(line.windows(2)) {
        if leg[0].distance(leg[1]) > length {
            return ([&line[..next], &[leg[0].move_towards(leg[1], length)]].concat(), &line[next..]);
        }
        length -= leg[0].distance(leg[1]);
    }
    (line.to_vec(), &[])
}

fn search(
    mesh: &GateMesh,
    scratch: &mut Scratch,
    [start, end]: [Spot; 2],
    is_open: impl Fn(u32) -> bool,
) -> Option<Vec<u32>> {
    let crossing = |gate: u32| {
        if gate == NONE { start.position } else { closest_on_segment(end.position, mesh.ends(gate)) }
    };
    let search = &mut scratch.search;
    search.restart();
    search.offer(Visit { node: start.triangle, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
    for _ in 0..MOST_SEARCHED {
        let visit = search.pop()?;
        if visit.node == end.triangle {
            let mut sleeve: Vec<u32> = search.route_back(visit.node).map(|visit| visit.edge).collect();
            sleeve.pop();
            sleeve.reverse();
            return Some(sleeve);
        }
        for gate in mesh.gates(visit.node).filter(|&gate| is_open(gate)) {
            let cost = visit.cost + crossing(visit.edge).distance(crossing(gate));
            let onward = Visit { node: mesh.beyond(gate), parent: visit.node, edge: gate, cost };
            search.offer(onward, || crossing(gate).distance(end.position));
        }
    }
    None
}
