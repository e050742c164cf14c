//! A map's baked geometry. A `.nav` file holds this, and the search tables are derived from it.

use glam::{DVec2, DVec3};

use super::discs::Discs;
use super::ground::{Ground, in_cells};
use super::solids::Solids;
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::grid::Volume;
use crate::grid::outline::{Outline, Run, Site};
use crate::mesh::{GateMesh, Scratch, Spot, edges_of};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;

#[derive(Debug)]
pub struct Layout {
    pub frame: Frame,
    /// In cells.
    pub mesh: GateMesh,
    /// The height of the floor beside each site, in units.
    pub site_heights: Vec<u32>,
    pub ground: Ground,
    pub solids: Solids,
}

impl Layout {
    pub fn new(
        frame: Frame,
        volume: &Volume,
        outline: Outline,
        discs: Discs,
        solids: Solids,
    ) -> Result<Self> {
        let sites = outline.sites.iter().map(|site| DVec2::from(site.position.map(f64::from))).collect();
        let (mesh, (site_heights, ground)) = rayon::join(
            || GateMesh::new(sites, discs.origins, discs.twins),
            || {
                let agent = [volume.agent.climb, volume.agent.headroom];
                let heights = outline.sites.iter().map(Site::height).collect();
                (heights, Ground::new(volume.size, agent, outline.runs, outline.steps))
            },
        );
        let mesh = mesh.map_err(|fault| Error::invalid(format!("the bake went wrong: {fault}")))?;
        Ok(Self { frame, mesh, site_heights, ground, solids })
    }

    pub fn is_flat(&self) -> bool {
        self.frame.axes.is_flat()
    }

    /// A site with its height, in cells.
    pub fn site_position(&self, site: u32) -> DVec3 {
        self.mesh.site(site).extend(in_cells(self.site_heights[site as usize]))
    }

    /// The centre of a triangle's disc, and its distance from the three sites.
    pub fn disc(&self, triangle: u32) -> (DVec2, f64) {
        self.mesh.disc(triangle)
    }

    /// The spot at a position in a triangle's disc, which need not be in the triangle itself.
    pub fn spot_in_disc(&self, scratch: &mut Scratch, triangle: u32, position: DVec2) -> Spot {
        let middle = self.mesh.middle(triangle);
        self.mesh.walk(scratch, middle, position, 0.0).unwrap_or(middle)
    }

    /// The height of the floor at a position in a triangle's disc, in units.
    pub fn height_in_disc(&self, triangle: u32, position: DVec2) -> u32 {
        let sites = edges_of(triangle).map(|edge| self.mesh.origin(edge));
        let distance = |site: &u32| self.mesh.site(*site).distance_squared(position).to_bits();
        let site = sites.into_iter().min_by_key(distance).unwrap_or(sites[0]);
        let near = self.site_heights[site as usize];
        let middle = self.mesh.corners(triangle).into_iter().sum::<DVec2>() / 3.0;
        let inside = self.mesh.site(site).move_towards(middle, 1e-3);
        let floors = self.ground.floors_in(inside.floor().as_ivec2()).map(|(_, height)| height);
        self.ground.follow(
            [inside, position],
            floors.min_by_key(|height| height.abs_diff(near)).unwrap_or(near),
            |_, _| (),
        )
    }

    /// The same layout with only the islands that some triangles are on.
    pub fn keep_islands_of(self, scratch: &mut Scratch, triangles: &[u32]) -> Result<Self> {
        let mesh = &self.mesh;
        let mut kept = vec![false; mesh.triangle_count()];
        for &triangle in triangles {
            mesh.region(scratch, triangle, |_| true)
                .into_iter()
                .for_each(|triangle| kept[triangle as usize] = true);
        }
        let (edges, edge_names) = renumber(mesh.origins.len(), |edge| kept[edge as usize / 3]);
        let (sites, site_names) =
            renumber(mesh.sites.len(), |site| kept[mesh.walls[site as usize] as usize / 3]);
        let Ground { size, climb, headroom, runs, steps, .. } = &self.ground;
        let (kept_runs, _) =
            renumber(runs.len(), |run| site_names[runs[run as usize].west_site as usize] != NONE);
        let steps = (0..)
            .zip(&kept_runs)
            .flat_map(|(name, &run)| steps.get(run).iter().map(move |&step| (name, step)));
        let renamed = |&run: &u32| Run {
            west_site: site_names[runs[run as usize].west_site as usize],
            ..runs[run as usize]
        };
        Ok(Self {
            mesh: GateMesh::new(
                sites.iter().map(|&site| mesh.site(site)).collect(),
                edges.iter().map(|&edge| site_names[mesh.origin(edge) as usize]).collect(),
                edges
                    .iter()
                    .map(|&edge| mesh.twin(edge).map_or(NONE, |twin| edge_names[twin as usize]))
                    .collect(),
            )
            .map_err(Error::invalid)?,
            site_heights: sites.iter().map(|&site| self.site_heights[site as usize]).collect(),
            ground: Ground::new(
                *size,
                [*climb, *headroom],
                kept_runs.iter().map(renamed).collect(),
                Groups::new(kept_runs.len(), steps),
            ),
            ..self
        })
    }
}

/// The ids that are kept, and every id's place among them.
fn renumber(count: usize, keeps: impl Fn(u32) -> bool) -> (Vec<u32>, Vec<u32>) {
    let kept: Vec<u32> = (0..count as u32).filter(|&id| keeps(id)).collect();
    let mut names = vec![NONE; count];
    (0..).zip(&kept).for_each(|(name, &id)| names[id as usize] = name);
    (kept, names)
}
