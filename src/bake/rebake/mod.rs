//! Bakes a box of a map again from a changed scene.
//!
//! The map's runs of cells are the truth. The box's are replaced, and the walls and triangles follow from the runs, so
//! there is no seam to mend.

mod cells;
mod floors;
mod solids;
mod touched;
mod walls;
mod window;

use std::borrow::Cow;

use glam::DVec3;

use self::cells::CellBox;
use self::walls::{INFLUENCE, WallSplice};
use super::backend::triangulate;
use super::{BakeOptions, Job, quantise, went_wrong};
use crate::grid::outline::Site;
use crate::grid::straighten::Walls;
use crate::grid::{MAX_HEIGHT, UNITS_PER_CELL, Volume};
use crate::mesh::Scratch;
use crate::values::edit::Change;
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::point::Point;
use crate::values::progress::Stages;
use crate::values::scene::Scene;
use crate::values::store::damaged;
use crate::worlds::corridor::Map;
use crate::worlds::corridor::baked::BakedMap;
use crate::worlds::corridor::cuts::{Parting, find_cuts};
use crate::worlds::corridor::ground::{Ground, in_cells};
use crate::worlds::corridor::layout::Layout;
use crate::worlds::corridor::recipe::Recipe;
use crate::worlds::corridor::solids::Solids;

impl Map {
    /// Bakes the cells between two corners again from a changed scene, so that walls can fall and floors appear.
    ///
    /// It runs on the CPU, with the options that the map was baked with. The box reaches every storey, so its corners
    /// need no heights. The rest of the map keeps its floors, whatever the scene has there, and obstacles stay.
    /// After an error the map is as it was; otherwise [`notes`](Self::notes) are the re-bake's.
    ///
    /// ```
    /// use clearway::{BakeOptions, Query, Scene};
    ///
    /// let mut free: Vec<bool> = (0..100).map(|cell| cell % 10 != 5).collect();
    /// let mut map = clearway::bake(&Scene::occupancy(10, 10, free.clone())?, &BakeOptions::new())?;
    /// assert!(map.path([1.0, 1.0], [9.0, 1.0], &Query::new()).is_err());
    /// free[45] = true;
    /// map.rebake(&Scene::occupancy(10, 10, free)?, [5.0, 4.0], [6.0, 5.0])?;
    /// assert!(map.path([1.0, 1.0], [9.0, 1.0], &Query::new()).is_ok());
    /// # Ok::<(), clearway::Error>(())
    /// ```
    pub fn rebake(
        &mut self,
        scene: &Scene,
        corner: impl Into<Point>,
        opposite: impl Into<Point>,
    ) -> Result<Change> {
        let old = self.baked_layout();
        let asked = CellBox::covering([corner.into(), opposite.into()], old.frame, old.is_from_mesh())?;
        let (grid, mut notes) = (CellBox::of_grid(old.ground.size), scene.notes.clone());
        if asked.within(grid).is_empty() {
            let [low, high] = self.bounds();
            return Err(Error::invalid(format!(
                "the box is off the map, which lies from {low:?} to {high:?}"
            )));
        }
        if asked.within(grid.grown(1)) != asked {
            notes.push("The box reaches past the map's grid, which a re-bake never widens.".into());
        }
        let change = match rebaked(old, scene, asked.within(grid))? {
            Some((layout, touched)) => self.replace_layout(layout, &[touched]),
            None => Change { bounds: None },
        };
        self.notes = notes;
        Ok(change)
    }
}

/// The new layout and the box that it differs in, in its own cells, unless it is the same.
fn rebaked(old: &Layout, scene: &Scene, cells: CellBox) -> Result<Option<(Layout, [DVec3; 2])>> {
    let (recipe, options) = recipe_for(old, scene)?;
    let Job { mut frame, volume, barriers } =
        Job::new(window::quantise_window(scene, &options, old, cells)?, &scene.obstacles)?;
    if [volume.agent.climb, volume.agent.headroom] != [old.ground.climb, old.ground.headroom] {
        return Err(damaged("its options do not fit its grid"));
    }
    let (corners, lift) = (old.corners(), zero(old.frame) - zero(frame));
    let (mut walls, area) = OldFloors::lifted(old, &corners, lift)?.walls_with(&volume, cells)?;
    if walls.runs.is_empty() {
        return Err(no_floor());
    }
    let (solids, solids_differ) = if old.is_from_mesh() {
        let lifted = |[x, y, z]: [i32; 3]| [x, y, z.saturating_add(lift as i32)];
        let new = volume.shape.triangles().iter().map(|triangle| triangle.vertices).chain(barriers);
        solids::splice_solids(
            old.solids.triangles.iter().map(|facet| facet.map(lifted)),
            new,
            cells,
            volume.size,
        )
    } else {
        quantise::lower_terrain(&mut frame, &mut walls);
        Default::default()
    };
    let found = triangulate((walls, None), &mut Stages::default())?;
    let baked = BakedMap::new(frame, &volume, found, old.tolerance, Solids::new(solids), recipe.clone());
    let new = without_new_strays(Layout::new(baked).map_err(went_wrong)?, &recipe.reachable_from, cells)?;

    let moved = touched::moved_walls([&corners, &new.corners()], [old.frame, frame].map(zero), area);
    if moved.is_none() && !solids_differ && frame == old.frame && new.ground.has_floors_of(&old.ground) {
        return Ok(None);
    }
    let touched = moved.map_or(cells, |moved| moved.with(cells));
    let heights = [old, &new].map(|layout| {
        layout
            .ground
            .height_range()
            .map(|height| in_cells(height) + (layout.frame.origin.z - frame.origin.z) / frame.cell)
    });
    let low = touched.low.as_dvec2().extend(heights[0][0].min(heights[1][0]));
    Ok(Some((new, [low, touched.high.as_dvec2().extend(heights[0][1].max(heights[1][1]))])))
}

fn recipe_for<'a>(layout: &'a Layout, scene: &Scene) -> Result<(&'a Recipe, BakeOptions)> {
    let recipe = layout.recipe.as_ref().ok_or_else(|| {
        Error::invalid(
            "the map was first saved in format 1, which lacks the bake's step, slope and scale; \
             bake the whole level again once",
        )
    })?;
    // Carrying on would, for one, open what a keep-out mask had closed.
    if let Some(flag) =
        scene.reading.iter().find_map(|used| recipe.reading.iter().find(|flag| !used.contains(flag)))
    {
        return Err(Error::invalid(format!("the map's level was read with {flag}, so this one must be too")));
    }
    let options = BakeOptions::following(recipe, layout.frame);
    options.check().map_err(|_| damaged("its options are unusable"))?;
    Ok((recipe, options))
}

fn no_floor() -> Error {
    Error::invalid(
        "nothing would be walkable: the scene has no floor in the box, and the map none outside it",
    )
}

/// The height of a grid's zero above the world's, in units.
fn zero(frame: Frame) -> i64 {
    ((frame.origin.z / frame.cell).round() as i64)
        .saturating_mul(UNITS_PER_CELL.into())
        .clamp(-1 << 60, 1 << 60)
}

/// A map's floors and walls, measured from the zero that the new scene needs.
struct OldFloors<'a> {
    ground: Cow<'a, Ground>,
    corners: Cow<'a, [Site]>,
    /// Given only where the walls do not show them.
    cuts: Option<Vec<Parting>>,
    is_flat: bool,
}

impl<'a> OldFloors<'a> {
    fn lifted(layout: &'a Layout, corners: &'a [Site], lift: i64) -> Result<Self> {
        let highest = i64::from(layout.ground.height_range()[1]);
        if lift < 0 || highest + lift >= MAX_HEIGHT.into() {
            let (most, cell) = (MAX_HEIGHT / UNITS_PER_CELL, layout.frame.cell);
            return Err(Error::invalid(format!(
                "the map's heights would span more than {most} cells of {cell}"
            )));
        }
        let (lift, mut ground, mut corners) =
            (lift as u32, Cow::Borrowed(&layout.ground), Cow::from(corners));
        if lift > 0 {
            ground.to_mut().steps.items_mut().iter_mut().for_each(|step| step.height += lift);
            corners.to_mut().iter_mut().for_each(|corner| corner.packed += lift);
        }
        let stored = layout.recipe.iter().flat_map(|recipe| &recipe.cuts);
        let cuts = stored.map(|&[y, x, height]| [y, x, height.saturating_add(lift)]).collect();
        Ok(Self {
            ground,
            corners,
            cuts: (layout.tolerance > 0.0).then_some(cuts),
            is_flat: layout.is_flat(),
        })
    }

    /// The whole map's walls once a volume has replaced some cells, and a box round those that may have changed.
    fn walls_with(self, volume: &Volume, cells: CellBox) -> Result<(Walls, CellBox)> {
        let grid = CellBox::of_grid(volume.size);
        // A tolerance has removed corners that it must now be offered again, so no wall can be kept.
        let splice = self.cuts.is_none().then(|| WallSplice::new(&self.corners, cells));
        let area = splice.as_ref().map_or(grid, |splice| splice.area);
        let traced = area.grown(INFLUENCE).within(grid);
        let mut cuts = self.cuts.unwrap_or_default();
        for (id, &corner) in (0..).zip(&*self.corners).filter(|_| splice.is_some() && !self.is_flat) {
            if walls::extent(&self.corners, id).meets(traced) {
                find_cuts(&self.ground, [corner, self.corners[corner.next as usize]], &mut cuts);
            }
        }
        let (ground, new_cuts) = floors::splice_floors(&self.ground, volume, cells)?;
        let (columns, rows) = (cells.columns(), cells.rows());
        cuts.retain(|[y, x, _]| !columns.contains(x) || !(rows.start..=rows.end).contains(y));
        cuts.extend(new_cuts);
        cuts.sort_unstable();
        let walls = walls::trace(&ground, &cuts, volume, traced)?;
        Ok((if let Some(splice) = splice { splice.finish(&walls, ground)? } else { walls }, area))
    }
}

/// Drops the islands that `--reachable-from` would, but for those with floor outside the box, which could never come back.
fn without_new_strays(layout: Layout, starts: &[Point], cells: CellBox) -> Result<Layout> {
    if starts.is_empty() {
        return Ok(layout);
    }
    let (scratch, columns) = (&mut Scratch::default(), cells.columns());
    let outside = layout.ground.runs.iter().filter(|run| {
        let [x, y] = run.start.map(u32::from);
        !cells.rows().contains(&y) || x < columns.start || run.end > columns.end
    });
    let mut kept: Vec<u32> = outside.map(|run| layout.mesh.walls[run.west_site as usize] / 3).collect();
    kept.extend(starts.iter().filter_map(|&start| super::triangle_at(&layout, scratch, start).ok()));
    if kept.is_empty() { Err(no_floor()) } else { layout.keep_islands_of(scratch, &kept) }
}
