//! For each door, the gates from its room's junction to it: an *arm*.
//!
//! A shortest path never enters a shallow pocket in a wall, so the gates into those are skipped.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::rooms::Rooms;
use crate::base::funnel::Side;
use crate::base::geom::{distance_to_segment, orient};
use crate::base::groups::Groups;
use crate::base::paged::Paged;
use crate::mesh::{GateMesh, Portal};

/// A pocket's lid keeps this share of the door's width from the other wall, so that agents seldom come near it.
const LID_CLEARANCE: f64 = 0.6;
/// A lid spans at most this many posts of the other wall, which keeps the work linear.
const MOST_ACROSS: usize = 32;

/// For each port, the gates from its room's junction to its door.
#[derive(Clone, Debug)]
pub struct Arms {
    first: Arc<Groups<Portal>>,
    /// Those that edits have replaced. It is empty until then.
    redrawn: Paged<Option<Arc<[Portal]>>, 128>,
}

/// Memory that is reused from one arm to the next.
#[derive(Default)]
struct ArmTracer {
    sleeve: Vec<u32>,
    posts: Vec<ArmPost>,
}

#[derive(Clone, Copy)]
struct ArmPost {
    position: DVec2,
    site: u32,
    side: Side,
}

impl Arms {
    pub fn new(mesh: &GateMesh, rooms: &Rooms) -> Self {
        let some = |doors: &[u32]| {
            let (mut ends, mut portals, mut tracer) = (Vec::new(), Vec::new(), ArmTracer::default());
            for &door in doors {
                portals.extend(tracer.trace(mesh, rooms, door));
                ends.push(portals.len() as u32);
            }
            (ends, portals)
        };
        let (mut starts, mut all) = (vec![0], Vec::new());
        for (ends, portals) in rooms.ports.to_vec().par_chunks(256).map(some).collect::<Vec<_>>() {
            starts.extend(ends.iter().map(|end| end + all.len() as u32));
            all.extend(portals);
        }
        all.shrink_to_fit();
        Self { first: Groups::from_parts(starts, all).into(), redrawn: Paged::default() }
    }

    pub fn redraw(&mut self, mesh: &GateMesh, rooms: &Rooms, ports: impl Iterator<Item = u32>) {
        if self.redrawn.len() == 0 {
            self.redrawn = Paged::filled(None, rooms.ports.len());
        }
        self.redrawn.grow(rooms.ports.len(), None);
        let mut tracer = ArmTracer::default();
        for port in ports {
            self.redrawn[port as usize] = Some(tracer.trace(mesh, rooms, rooms.gate(port)).collect());
        }
    }

    #[inline]
    pub fn of(&self, port: u32) -> &[Portal] {
        self.redrawn.get(port as usize).and_then(Option::as_deref).unwrap_or_else(|| self.first.get(port))
    }
}

impl ArmTracer {
    fn trace(&mut self, mesh: &GateMesh, rooms: &Rooms, door: u32) -> impl Iterator<Item = Portal> {
        self.sleeve.clear();
        self.sleeve.push(door);
        self.sleeve.extend(rooms.climb(mesh, door / 3).map(|up| mesh.twins[up as usize]));
        simplify(mesh, self.sleeve.iter().rev().copied(), mesh.width(door) * LID_CLEARANCE, &mut self.posts);
        let mut portal = [self.posts[0].site; 2];
        self.posts[1..].iter().map(move |post| {
            portal[post.side as usize] = post.site;
            portal
        })
    }
}

/// The posts of a sleeve that are left once its pockets are cut off. The first two are its first gate's.
fn simplify(mesh: &GateMesh, sleeve: impl Iterator<Item = u32>, clearance: f64, posts: &mut Vec<ArmPost>) {
    posts.clear();
    let mut latest = [u32::MAX; 2];
    for portal in sleeve.map(|gate| mesh.portal(gate)) {
        for side in Side::BOTH.into_iter().filter(|&side| portal[side as usize] != latest[side as usize]) {
            posts.push(ArmPost {
                position: mesh.site(portal[side as usize]),
                site: portal[side as usize],
                side,
            });
            let mut newest = posts.len() - 1;
            while let Some(moved) = cut_pocket(posts, newest, clearance) {
                newest = moved;
            }
        }
        latest = portal;
    }
}

/// Drops the post before one on its side, if a lid over it leaves a row of proper triangles.
/// Returns where the later post now is.
fn cut_pocket(posts: &mut Vec<ArmPost>, last: usize, clearance: f64) -> Option<usize> {
    let (side, sign, to) = (posts[last].side, posts[last].side.sign(), posts[last].position);
    let before = |index: usize, is_own: bool| {
        (index.saturating_sub(MOST_ACROSS)..index).rfind(|&index| (posts[index].side == side) == is_own)
    };
    let middle = before(last, true)?;
    let from = posts[before(middle, true)?].position;
    if orient(from, posts[middle].position, to) * sign > 0.0 {
        return None;
    }
    let first_across = before(middle, false)?;
    let across = |nth: usize| posts[if nth == 0 { first_across } else { middle + nth }].position;
    let count = last - middle;
    let is_clear = |post: DVec2| {
        orient(from, to, post) * sign < 0.0 && distance_to_segment(post, [from, to]) >= clearance
    };
    // The posts across fan out from the lid's first end for as long as they can, and then from its second.
    let faces = |end: DVec2, nth: usize| orient(across(nth - 1), across(nth), end) * sign > 0.0;
    let turn = (1..count).find(|&nth| !faces(from, nth)).unwrap_or(count);
    if !(0..count).map(across).all(is_clear) || !(turn..count).all(|nth| faces(to, nth)) {
        return None;
    }
    posts.remove(middle);
    posts[middle + turn - 1..last].rotate_right(1);
    Some(middle + turn - 1)
}
