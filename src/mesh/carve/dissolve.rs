//! Removes the sites that no outline needs any more, by ear clipping (Meisters, 1975).

use glam::DVec2;
use smallvec::SmallVec;

use super::cutter::{Cutter, THINNEST, is_thick};
use super::overlay::Overlay;
use super::ring::WELD;
use crate::base::NONE;
use crate::base::geom::{distance_to_segment, orient};
use crate::mesh::feet::LEAST_SPACING;
use crate::mesh::{PagedMesh, next_edge, previous_edge};

/// Stands for the twin of the edge that replaces a site's two fixed ones.
const CHORD: u32 = NONE - 1;
/// A site that will not go may do so once its neighbours have.
const ROUNDS: usize = 3;

/// A site, and the twin of the edge that leaves it.
type RimCorner = (u32, u32);
type Ears = SmallVec<[(u32, [RimCorner; 3]); 12]>;

/// A site that no outline or wall turns at.
enum PlainSite {
    Inner,
    /// The place in its fan of each fixed edge, and the far ends of those. A wall's second place is past the end.
    OnLine([usize; 2], [DVec2; 2]),
}

impl Overlay {
    fn as_plain(&self, site: u32, fan: &[u32]) -> Option<PlainSite> {
        let (mesh, is_on_wall) = (&self.mesh, self.mesh.twin(fan[0]).is_none());
        let mut fixed =
            (0..fan.len()).filter(|&index| self.is_fixed(fan[index])).chain(is_on_wall.then_some(fan.len()));
        let Some(first) = fixed.next() else { return Some(PlainSite::Inner) };
        let second = fixed.next().filter(|_| fixed.next().is_none())?;
        let ends =
            [mesh.target(fan[first]), mesh.origin(previous_edge(fan[second - 1]))].map(|end| mesh.site(end));
        (distance_to_segment(mesh.site(site), ends) <= 2.0 * WELD)
            .then_some(PlainSite::OnLine([first, second], ends))
    }

    /// Whether a site on a line is still the nearest point of that to a corner across open floor.
    fn is_foot(&self, fan: &[u32], [from, to]: [DVec2; 2]) -> bool {
        let along = (to - from).normalize();
        fan.iter().any(|&spoke| {
            let ([site, other], corner) = (self.mesh.ends(spoke), self.mesh.target(spoke));
            (other - site).dot(along).abs() <= LEAST_SPACING
                && !self.is_covered(spoke / 3)
                && self.as_plain(corner, &self.fan(corner)).is_none()
        })
    }
}

impl Cutter<'_> {
    /// Removes the plain sites of the triangles touched since `start`, but for the base's and the feet.
    pub fn tidy(&mut self, start: usize) {
        self.restore_delaunay();
        let mut sites = self.sites_since(start);
        sites.retain(|&site| site as usize >= self.overlay.base.sites.len());
        for _ in 0..ROUNDS {
            sites.retain(|&site| self.dissolve(site).is_none());
            self.restore_delaunay();
        }
    }

    /// Returns nothing if the site should go and could not.
    fn dissolve(&mut self, site: u32) -> Option<()> {
        let mut fan = self.overlay.fan(site);
        let (mut ears, mut spare) = (Ears::new(), SmallVec::<[u32; 2]>::new());
        match self.overlay.as_plain(site, &fan) {
            None => return Some(()),
            Some(PlainSite::OnLine(_, ends)) if self.overlay.is_foot(&fan, ends) => return Some(()),
            Some(PlainSite::Inner) => {
                clip_ears(&self.overlay.mesh, &fan, false, &mut ears)?;
                spare.extend(fan[fan.len() - 2..].iter().copied());
            }
            Some(PlainSite::OnLine([first, second], _)) => {
                fan.rotate_left(first);
                for half in
                    <[_; 2]>::from(fan.split_at(second - first)).into_iter().filter(|half| !half.is_empty())
                {
                    clip_ears(&self.overlay.mesh, half, true, &mut ears)?;
                    spare.push(half[half.len() - 1]);
                }
            }
        }
        spare.into_iter().for_each(|spoke| self.empty(spoke / 3));
        let mut chord = NONE;
        for (triangle, mut corners) in ears {
            if let Some(side) = corners.iter().position(|corner| corner.1 == CHORD) {
                corners[side].1 = std::mem::replace(&mut chord, triangle * 3 + side as u32);
            }
            self.fill(triangle, corners);
        }
        self.overlay.spokes[site as usize] = NONE;
        self.dropped.push(site);
        Some(())
    }
}

/// Triangulates the hole that some spokes' triangles leave, into their slots in order. A half is closed by a chord.
fn clip_ears(mesh: &PagedMesh, spokes: &[u32], is_half: bool, ears: &mut Ears) -> Option<()> {
    let corner = |&spoke: &u32| (mesh.target(spoke), mesh.twins[next_edge(spoke) as usize]);
    let last = is_half.then(|| (mesh.origin(previous_edge(spokes[spokes.len() - 1])), CHORD));
    let mut rim: SmallVec<[(RimCorner, DVec2); 16]> =
        spokes.iter().map(corner).chain(last).map(|corner| (corner, mesh.site(corner.0))).collect();
    let mut first = 0;
    for triangle in spokes.iter().map(|spoke| spoke / 3) {
        let count = Some(rim.len()).filter(|&count| count >= 3)?;
        let is_ear = |start: usize, thickness: f64| {
            let corners @ [a, b, c] = [0, 1, 2].map(|nth| rim[(start + nth) % count].1);
            let margin = thickness * (c - a).abs().max_element();
            let is_inside = |point: DVec2| {
                orient(a, b, point).min(orient(b, c, point)).min(orient(c, a, point) + margin) >= 0.0
            };
            is_thick(corners, thickness) && !(3..count).any(|nth| is_inside(rim[(start + nth) % count].1))
        };
        let ear = |thickness: f64| (first..first + count).find(|&start| is_ear(start, thickness));
        let start = [WELD / 16.0, THINNEST, 0.0].into_iter().find_map(ear)?;
        let [a, b, c] = [0, 1, 2].map(|nth| (start + nth) % count);
        ears.push((triangle, [rim[a].0, rim[b].0, (rim[c].0.0, if count == 3 { rim[c].0.1 } else { NONE })]));
        if count == 3 {
            return Some(());
        }
        rim[a].0.1 = triangle * 3 + 2;
        rim.remove(b);
        first = b;
    }
    None
}
