//! The shader stages in order. Each leaves its result in the buffers that the next one names.

use std::ops::Range;

pub use super::plan::Plan;
use super::workspace::{Batch, Total};
use crate::grid::quantiser::Quantiser;
use crate::grid::{MAX_STOREYS, SOUTH, Volume, WEST};

/// The pointers that one thread of `runs.wgsl` or `straighten.wgsl` follows.
const HOPS: u32 = 16;
/// The notches that one thread of `straighten.wgsl` fills.
const NOTCHES_PER_PASS: u32 = 1024;

/// Reads the texture named `source` into the terrain.
pub fn capture(plan: &mut Plan, quantiser: Quantiser, is_flipped: bool) {
    plan.stage = "heightfield";
    plan.workspace.upload("quantiser", &[quantiser]);
    plan.reserve(&["terrain"], plan.columns());
    plan.run_with("capture", plan.columns(), &[is_flipped.into()], &[]);
}

/// Plans every stage for some rows, after [`Plan::start`]. Returns nothing if they do not fit the limit.
///
/// Walls and discs can span bands, so only a whole volume is straightened and flooded.
pub fn bake(plan: &mut Plan, volume: &Volume, rows: &Range<u32>) -> Option<()> {
    heightfield(plan, volume, rows)?;
    borders(plan);
    outline(plan, volume.fills_notches);
    if rows.len() as u32 == volume.size[1] {
        straighten(plan, volume.fills_notches);
        let seeds = flood(plan, &jumps(volume.size));
        axis(plan, seeds);
        if let Some(arguments) = plan.workspace.publish {
            plan.run_with("publish", plan.columns(), &arguments, &[("seeds", seeds)]);
        }
    }
    Some(())
}

/// A jump of 1 first, then halving from the widest disc that could fit, then 2 and 1 again to mend errors.
pub fn jumps([columns, rows]: [u32; 2]) -> Vec<u32> {
    let longest = (columns.min(rows) / 4).next_power_of_two();
    let halving = std::iter::successors(Some(longest), |&jump| (jump > 1).then_some(jump / 2));
    [1].into_iter().chain(halving).chain([2, 1]).collect()
}

pub fn heightfield(plan: &mut Plan, volume: &Volume, rows: &Range<u32>) -> Option<()> {
    let columns = Some(plan.columns()).filter(|&columns| u64::from(columns) < plan.workspace.limit / 4)?;
    let scene = plan.workspace.upload_scene(volume, rows)?;
    let batches =
        [scene.batch, plan.workspace.batch(["lids", "lid_items"], &volume.obstacle_tops, volume.size, rows)?];
    plan.params.layers = batches[0].top.max(batches[1].top) / volume.agent.headroom + 1;
    let [slots, floors] = [0, 1].map(|kind| {
        let terrain = if scene.terrain.is_some() { columns } else { 0 };
        let most = u64::from(columns) * u64::from(plan.params.layers);
        (u64::from(terrain) + batches[0].fragments[kind] + batches[1].fragments[kind]).clamp(1, most)
    });
    let sites = floors / 6 + 1024;
    plan.workspace.make_room([slots, floors, sites, sites / 2, floors, sites, sites / 2]);

    plan.stage = "heightfield";
    let for_triangles = |plan: &mut Plan, entry_point| {
        for Batch { names, count, items, .. } in batches {
            plan.run_with(
                entry_point,
                items,
                &[count],
                &[("triangles", names[0]), ("first_items", names[1])],
            );
        }
    };
    plan.zeroed(&["fragment_counts"], columns);
    plan.reserve(&["slot_starts", "column_starts"], columns + 1);
    plan.zeroed(&["inverted_lows", "highs", "treads"], plan.capacity(Total::Slots));
    for_triangles(plan, "count_fragments");
    plan.run_with("count_slots", columns, &[scene.terrain.is_some().into()], &[]);
    plan.count(Total::Slots, "slot_starts", columns);
    if let Some(held) = scene.terrain {
        plan.run_with("fill_terrain", columns, &[rows.start - held.start, held.len() as u32], &[]);
    }
    for_triangles(plan, "fill_slots");

    plan.zeroed(&["most_storeys"], 1);
    plan.run("merge_spans", columns);
    plan.note(Total::Storeys, "most_storeys", 0, MAX_STOREYS as u32);
    plan.count(Total::Floors, "column_starts", columns);
    plan.reserve(&["positions", "heights", "ceilings"], plan.capacity(Total::Floors));
    plan.run("list_floors", columns);
    Some(())
}

fn borders(plan: &mut Plan) {
    plan.stage = "borders";
    let floors = plan.capacity(Total::Floors);
    // The flood's second buffer is free until it starts.
    plan.reserve(&["links", "next_seeds"], floors);
    plan.run_with("link_floors", floors, &[], &[("links", "next_seeds")]);
    plan.run_with("cut_spirals", floors, &[], &[("links", "next_seeds"), ("cut_links", "links")]);
}

/// For each floor, finds the last one reached by walking across a side for at most `longest` cells.
fn find_run_starts(plan: &mut Plan, name: &'static str, side: usize, longest: u32) {
    let (floors, aliases) = (plan.capacity(Total::Floors), [("pointers", name)]);
    plan.reserve(&[name], floors);
    plan.run_with("point_back", floors, &[side as u32], &aliases);
    (0..=longest.ilog(HOPS)).for_each(|_| plan.run_with("jump_pointers", floors, &[], &aliases));
}

fn outline(plan: &mut Plan, marks_cramped: bool) {
    let floors = plan.capacity(Total::Floors);
    let firsts =
        [(Total::Sites, "first_sites"), (Total::Runs, "first_runs"), (Total::Levels, "first_levels")];
    plan.zeroed(&firsts.map(|(_, name)| name), floors + 1);
    plan.run("count_outline", floors);
    firsts.into_iter().for_each(|(total, name)| plan.count(total, name, floors));
    find_run_starts(plan, "x_runs", WEST, plan.params.size[0]);
    find_run_starts(plan, "y_runs", SOUTH, plan.params.size[1]);
    plan.reserve(&["seeds"], floors);
    plan.run("plant_seeds", floors);
    plan.run("number_runs", floors);

    for (name, total, words) in
        [("sites", Total::Sites, 3), ("fans", Total::Sites, 4), ("levels", Total::Levels, 2)]
    {
        plan.reserve(&[name], plan.capacity(total) * words);
    }
    plan.zeroed(&["runs"], plan.capacity(Total::Runs) * 3);
    plan.run_with("list_sites", floors, &[marks_cramped.into()], &[]);
    plan.run("list_runs", floors);
}

fn straighten(plan: &mut Plan, fills_notches: bool) {
    plan.stage = "walls";
    let (sites, [columns, rows]) = (plan.capacity(Total::Sites), plan.params.size);
    let link_kept_sites = |plan: &mut Plan, keeps_corners: bool| {
        plan.run_with("point_ahead", sites, &[keeps_corners.into()], &[]);
        (0..=(columns + rows).ilog(HOPS)).for_each(|_| plan.run("jump_ahead", sites));
        plan.run("point_behind", sites);
    };
    plan.reserve(&["ahead", "behind", "kept", "nodes"], sites);
    link_kept_sites(plan, true);
    if fills_notches {
        // The nodes are not found yet, so their buffer is free.
        let aliases = [("cursors", "nodes")];
        plan.reserve(&["stack"], sites * 2);
        plan.run_with("find_staircases", sites, &[], &aliases);
        // Each notch takes a staircase at least one cell along both axes.
        (0..columns.min(rows).div_ceil(NOTCHES_PER_PASS))
            .for_each(|_| plan.run_with("fill_notches", sites, &[], &aliases));
        link_kept_sites(plan, false);
    }
    plan.zeroed(&["first_corners", "first_nodes"], sites + 1);
    plan.run("count_corners", sites);
    plan.count(Total::Corners, "first_corners", sites);
    plan.scan("first_nodes", sites);
    plan.reserve(&["corners"], plan.capacity(Total::Corners) * 3);
    plan.reserve(&["corner_runs"], plan.capacity(Total::Corners));
    plan.run("list_corners", sites);
    plan.run("find_nodes", sites);
    plan.run("rename_west_sites", plan.capacity(Total::Runs));
}

/// Returns the name of the buffer that the seeds end in.
fn flood(plan: &mut Plan, jumps: &[u32]) -> &'static str {
    plan.stage = "flood";
    let mut names = ["seeds", "next_seeds"];
    for &jump in jumps {
        let aliases = [("seeds", names[0]), ("next_seeds", names[1])];
        plan.run_with("flood", plan.capacity(Total::Floors), &[jump], &aliases);
        names.reverse();
    }
    names[0]
}

fn axis(plan: &mut Plan, seeds: &'static str) {
    plan.stage = "axis";
    let floors = plan.capacity(Total::Floors);
    plan.zeroed(&["first_discs"], floors + 1);
    plan.run_with("count_discs", floors, &[], &[("seeds", seeds)]);
    plan.count(Total::Discs, "first_discs", floors);
    plan.reserve(&["discs"], plan.capacity(Total::Discs) * 3);
    plan.run_with("list_discs", floors, &[], &[("seeds", seeds)]);
}
