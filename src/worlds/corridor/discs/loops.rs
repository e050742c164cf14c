//! Walls as closed loops of sites, and how loose triangles join into the floor between them.

use std::cmp::Ordering;

use glam::DVec2;
use rayon::prelude::*;

use crate::base::NONE;
use crate::base::geom::orient;
use crate::base::groups::Groups;
use crate::grid::outline::Site;
use crate::mesh::TriMesh;

/// Positions have at most 25 bits, so products of their differences are exact.
pub struct WallLoops {
    pub positions: Vec<DVec2>,
    /// The floor is on the left of the wall from each site to its next.
    pub nexts: Vec<u32>,
    pub previous: Vec<u32>,
}

impl WallLoops {
    /// Each site must be the next of exactly one.
    pub fn new(positions: Vec<DVec2>, nexts: Vec<u32>) -> Self {
        let mut previous = vec![NONE; nexts.len()];
        (0..).zip(&nexts).for_each(|(site, &next)| previous[next as usize] = site);
        Self { positions, nexts, previous }
    }

    pub fn of(sites: &[Site]) -> Self {
        let (positions, nexts) =
            sites.iter().map(|site| (DVec2::from(site.position.map(f64::from)), site.next)).unzip();
        Self::new(positions, nexts)
    }

    #[inline]
    pub fn at(&self, site: u32) -> DVec2 {
        self.positions[site as usize]
    }

    #[inline]
    pub fn next(&self, site: u32) -> u32 {
        self.nexts[site as usize]
    }

    /// Whether a triangle is counter-clockwise and stays within the fan of floor at each of its sites.
    pub fn holds(&self, [a, b, c]: [u32; 3]) -> bool {
        let within_fan = |[site, opening, closing]: [u32; 3]| {
            let [first, opening, closing, last] =
                [self.next(site), opening, closing, self.previous[site as usize]]
                    .map(|other| self.at(other) - self.at(site));
            // Counter-clockwise from the site's wall, which itself is 0 where a fan opens and 4 where it closes.
            let sector = |ray: DVec2, on_wall: u8| match first.perp_dot(ray).partial_cmp(&0.0) {
                Some(Ordering::Greater) => 1,
                Some(Ordering::Less) => 3,
                _ if first.dot(ray) < 0.0 => 2,
                _ => on_wall,
            };
            let [opens, closes, ends] = [sector(opening, 0), sector(closing, 4), sector(last, 4)];
            opens <= closes && (closes < ends || (closes == ends && closing.perp_dot(last) >= 0.0))
        };
        orient(self.at(a), self.at(b), self.at(c)) > 0.0
            && [[a, b, c], [b, c, a], [c, a, b]].into_iter().all(within_fan)
    }

    /// Joins triangles along their edges. Fails with the sites at fault, unless every wall is
    /// the edge of exactly one and every other edge has exactly one twin.
    pub fn stitch(&self, triangles: &[[u32; 3]]) -> Result<TriMesh, Vec<u32>> {
        let edges = (0_u32..).zip(triangles).flat_map(|(index, &[a, b, c])| {
            [(a, [b, index * 3]), (b, [c, index * 3 + 1]), (c, [a, index * 3 + 2])]
        });
        let mut leaving = Groups::new(self.nexts.len(), edges);
        leaving.sort_each_by_key(|&[target, _]| target);
        let find = |from: u32, to: u32| {
            let edges = leaving.get(from);
            edges.binary_search_by_key(&to, |&[target, _]| target).map_or(NONE, |index| edges[index][1])
        };
        let twin = |from: u32, to: u32| {
            if self.next(from) == to || self.next(to) == from { NONE } else { find(to, from) }
        };
        let twins: Vec<[u32; 3]> = triangles
            .par_iter()
            .with_min_len(4096)
            .map(|&[a, b, c]| [twin(a, b), twin(b, c), twin(c, a)])
            .collect();
        let twins = twins.into_flattened();
        let is_at_fault = |&site: &u32| {
            let edges = leaving.get(site);
            let open = edges.iter().filter(|&&[_, edge]| twins[edge as usize] == NONE);
            !open.map(|&[to, _]| to).eq([self.next(site)])
                || edges.windows(2).any(|pair| pair[0][0] == pair[1][0])
        };
        let faults: Vec<u32> =
            (0..self.nexts.len() as u32).into_par_iter().with_min_len(4096).filter(is_at_fault).collect();
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(TriMesh { sites: self.positions.clone(), origins: triangles.as_flattened().to_vec(), twins })
    }
}
