//! The input to the funnel algorithm: the left and right ends of a row of gates.

use glam::DVec2;

use super::PagedMesh;
use crate::base::NONE;
use crate::base::funnel::{Funnel, GateEnd, Side};
use crate::base::geom::Stroke;

/// The left and right sites of a gate, or of any line across the floor, as seen on passing through it.
pub type Portal = [u32; 2];

/// A strip of floor. The first two posts are its first portal's, and each later one moves one end of the portal.
#[derive(Default)]
pub struct Channel {
    pub posts: Vec<GateEnd>,
    latest: Portal,
}

impl Channel {
    pub fn restart(&mut self) -> &mut Self {
        self.posts.clear();
        self.latest = [NONE; 2];
        self
    }

    #[inline(always)]
    fn push(&mut self, tri_mesh: &PagedMesh, portal: Portal) {
        for side in Side::BOTH {
            let site = portal[side as usize];
            if site != self.latest[side as usize] {
                self.posts.push(GateEnd {
                    position: tri_mesh.site(site),
                    side,
                    site,
                    index: self.posts.len() as u32,
                });
            }
        }
        self.latest = portal;
    }

    pub fn extend(&mut self, tri_mesh: &PagedMesh, portals: &[Portal]) -> &mut Self {
        portals.iter().for_each(|&portal| self.push(tri_mesh, portal));
        self
    }

    /// Goes through some portals the other way, from the last to the first.
    pub fn retrace(&mut self, tri_mesh: &PagedMesh, portals: &[Portal]) -> &mut Self {
        portals.iter().rev().for_each(|&[left, right]| self.push(tri_mesh, [right, left]));
        self
    }

    /// Goes through a sleeve: a row of gates, each out of the last one's triangle.
    pub fn extend_gates(&mut self, tri_mesh: &PagedMesh, sleeve: &[u32]) -> &mut Self {
        sleeve.iter().for_each(|&gate| self.push(tri_mesh, tri_mesh.portal(gate)));
        self
    }

    pub fn pull(&self, funnel: &mut Funnel, start: DVec2) {
        funnel.restart(start);
        self.posts.iter().for_each(|&post| funnel.push(post));
    }

    /// The portal that a post moves an end to: that post, and the latest on the other side. It is not the first.
    pub(super) fn portal_at(&self, index: usize) -> [&GateEnd; 2] {
        let post = &self.posts[index];
        [post, self.posts[..index].iter().rfind(|other| other.side != post.side).unwrap_or(post)]
    }

    /// Whether all within `reach` of a stroke that runs between two posts is inside the channel, and so on the floor.
    pub(super) fn surrounds(&self, stroke: &Stroke, reach: f64, between: [u32; 2]) -> bool {
        let (mut first, last) = (between[0].min(between[1]) as usize, between[0].max(between[1]) as usize);
        if last >= self.posts.len() {
            return false;
        }
        let portal = |index: usize| {
            let mut portal = [DVec2::ZERO; 2];
            self.portal_at(index)
                .into_iter()
                .for_each(|post| portal[post.side as usize] = stroke.local(post.position));
            portal
        };
        // Start behind the stroke, and check the sides until a portal is past it.
        let mut ends = loop {
            if first < 2 {
                return false;
            }
            first -= 1;
            let ends = portal(first);
            if !stroke.touches(ends, reach) {
                break ends;
            }
        };
        let mut is_entered = false;
        for (index, post) in self.posts.iter().enumerate().skip(first + 1) {
            let moved = stroke.local(post.position);
            if stroke.touches([std::mem::replace(&mut ends[post.side as usize], moved), moved], reach) {
                return false;
            }
            if index >= last || !is_entered {
                match stroke.touches(ends, reach) {
                    false if index >= last && is_entered => return true,
                    touches => is_entered |= touches,
                }
            }
        }
        false
    }
}
