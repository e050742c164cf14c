//! The shader stages in order, each a function from one set of buffers to the next.

use wgpu::Buffer;

use super::job::Job;
use super::{Gpu, catching_errors};
use crate::error::{Error, Result};
use crate::field::outline::{Level, Outline, Run, Site};
use crate::field::{MAX_STOREYS, Matter, SOUTH, Triangle, Volume, WEST, too_many_storeys};
use crate::progress::Stages;

/// The stretch of a row that one thread of `raster.wgsl` clips a triangle to.
const CELLS_PER_THREAD: u32 = 32;
/// The pointers that one thread of `runs.wgsl` follows.
const HOPS: u32 = 16;

/// Unmerged spans, grouped by column.
struct Slots {
    starts: Buffer,
    inverted_lows: Buffer,
    highs: Buffer,
    treads: Buffer,
}

pub(super) struct Floors {
    pub count: u32,
    pub column_starts: Buffer,
    pub positions: Buffer,
    pub heights: Buffer,
    pub ceilings: Buffer,
}

pub(super) struct Linked {
    pub floors: Floors,
    pub links: Buffer,
}

/// The outline, with what the flood needs to start.
pub(super) struct Traced {
    /// How many sites, runs and levels there are.
    counts: [u32; 3],
    sites: Buffer,
    runs: Buffer,
    levels: Buffer,
    first_sites: Buffer,
    x_runs: Buffer,
    y_runs: Buffer,
    seeds: Buffer,
}

impl Gpu {
    /// The outline of a volume's floors, and the three sites of each disc on their medial axis.
    pub fn survey(&self, volume: &Volume, stages: &mut Stages) -> Result<(Outline, Vec<[u32; 3]>)> {
        catching_errors(&self.device, || {
            let job = &mut Job::new(self, volume, bands(volume));
            let floors = stages.time("heightfield", || heightfield(job, volume))?;
            let (linked, traced) = stages.time("borders", || {
                let linked = borders(job, floors)?;
                outline(job, &linked, volume.size).map(|traced| (linked, traced))
            })?;
            let seeds = stages.time("flood", || flood(job, &linked, &traced, &jumps(volume.size)))?;
            let (discs, count) = stages.time("axis", || axis(job, &linked, &traced, &seeds))?;
            stages.time("read-back", || Ok((traced.read(job)?, job.read_values(&discs, count)?)))
        })
    }
}

/// How many bands, each as tall as the headroom, cover the volume's heights.
pub(super) fn bands(volume: &Volume) -> u32 {
    let Matter::Triangles(triangles) = &volume.matter else { return 1 };
    let top = triangles.iter().flat_map(|triangle| triangle.vertices).map(|[_, _, z]| z as u32).max();
    top.unwrap_or(0) / volume.body.headroom + 1
}

/// A jump of 1 first, then halving from the widest disc that could fit, then 2 and 1 again to mend errors.
pub(super) fn jumps([columns, rows]: [u32; 2]) -> Vec<u32> {
    let longest = (columns.min(rows) / 4).next_power_of_two();
    let halving = std::iter::successors(Some(longest), |&jump| (jump > 1).then_some(jump / 2));
    [1].into_iter().chain(halving).chain([2, 1]).collect()
}

impl Slots {
    fn new(job: &Job, starts: Buffer, count: u32) -> Result<Self> {
        let [inverted_lows, highs, treads] = job.words(count)?;
        Ok(Self { starts, inverted_lows, highs, treads })
    }

    fn with<'a>(&'a self, others: &[(&'a str, &'a Buffer)]) -> Vec<(&'a str, &'a Buffer)> {
        [
            &[("slot_starts", &self.starts), ("inverted_lows", &self.inverted_lows), ("highs", &self.highs)],
            others,
        ]
        .concat()
    }
}

fn rasterise(job: &mut Job, triangles: &[Triangle], size: [u32; 2]) -> Result<Slots> {
    let mut items = 0_u32;
    let mut first_items = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        first_items.push(items);
        let [columns, rows] = [0, 1].map(|axis| triangle.cells(axis, size).len() as u32);
        let too_many = || {
            Error::Gpu(
                "the triangles cover too many cells for the GPU; use a larger --cell or --backend cpu".into(),
            )
        };
        items = items.checked_add(columns.div_ceil(CELLS_PER_THREAD) * rows).ok_or_else(too_many)?;
    }
    let (columns, count) = (size[0] * size[1], triangles.len() as u32);
    let (triangles, first_items) = (job.upload(triangles)?, job.upload(&first_items)?);
    let [fragment_counts, starts] = job.words(columns + 1)?;
    let sources =
        [("triangles", &triangles), ("first_items", &first_items), ("fragment_counts", &fragment_counts)];
    job.run("count_fragments", items, count, &sources);
    job.run("count_slots", columns, 0, &[("fragment_counts", &fragment_counts), ("slot_starts", &starts)]);
    job.scan(&starts, columns)?;
    let [total] = job.read_words([(&starts, columns)])?;
    let slots = Slots::new(job, starts, total)?;
    job.run("fill_slots", items, count, &slots.with(&[&sources[..], &[("treads", &slots.treads)]].concat()));
    Ok(slots)
}

pub(super) fn heightfield(job: &mut Job, volume: &Volume) -> Result<Floors> {
    let columns = volume.size[0] * volume.size[1];
    let slots = match &volume.matter {
        Matter::Triangles(triangles) => rasterise(job, triangles, volume.size)?,
        Matter::Terrain(heights) => {
            let (terrain, slots) =
                (job.upload(heights)?, Slots::new(job, job.buffer::<u32>(columns + 1)?, columns)?);
            job.run(
                "fill_terrain",
                columns,
                0,
                &slots.with(&[("terrain", &terrain), ("treads", &slots.treads)]),
            );
            slots
        }
    };
    let (column_starts, most_storeys) = (job.buffer::<u32>(columns + 1)?, job.buffer::<u32>(1)?);
    let buffers =
        [("treads", &slots.treads), ("column_starts", &column_starts), ("most_storeys", &most_storeys)];
    job.run("merge_spans", columns, 0, &slots.with(&buffers));
    job.scan(&column_starts, columns)?;
    let [count, storeys] = job.read_words([(&column_starts, columns), (&most_storeys, 0)])?;
    if storeys as usize > MAX_STOREYS {
        return Err(too_many_storeys());
    }
    let [positions, heights, ceilings] = job.words(count)?;
    let buffers = [
        ("column_starts", &column_starts),
        ("positions", &positions),
        ("heights", &heights),
        ("ceilings", &ceilings),
    ];
    job.run("list_floors", columns, 0, &slots.with(&buffers));
    Ok(Floors { count, column_starts, positions, heights, ceilings })
}

impl Linked {
    /// Runs an entry point on every floor, with the buffers that walking between floors needs.
    fn walk(&self, job: &mut Job, entry_point: &str, argument: u32, others: &[(&str, &Buffer)]) {
        let floors = &self.floors;
        let own = [
            ("column_starts", &floors.column_starts),
            ("positions", &floors.positions),
            ("links", &self.links),
        ];
        job.run(entry_point, floors.count, argument, &[&own, others].concat());
    }
}

pub(super) fn borders(job: &mut Job, floors: Floors) -> Result<Linked> {
    let [links, cut_links] = job.words(floors.count)?;
    let uncut = Linked { floors, links };
    uncut.walk(
        job,
        "link_floors",
        0,
        &[("heights", &uncut.floors.heights), ("ceilings", &uncut.floors.ceilings)],
    );
    uncut.walk(job, "cut_spirals", 0, &[("cut_links", &cut_links)]);
    Ok(Linked { links: cut_links, ..uncut })
}

/// For each floor, the last one reached by walking across a side for at most `longest` cells.
fn run_starts(job: &mut Job, linked: &Linked, side: usize, longest: u32) -> Result<Buffer> {
    let [pointers] = job.words(linked.floors.count)?;
    linked.walk(job, "point_back", side as u32, &[("pointers", &pointers)]);
    for _ in 0..=longest.ilog(HOPS) {
        job.run("jump_pointers", linked.floors.count, 0, &[("pointers", &pointers)]);
    }
    Ok(pointers)
}

pub(super) fn outline(job: &mut Job, linked: &Linked, size: [u32; 2]) -> Result<Traced> {
    let count = linked.floors.count;
    let [first_sites, first_runs, first_levels, seeds] = job.words(count + 1)?;
    let (heights, numbered) = (("heights", &linked.floors.heights), ("first_sites", &first_sites));
    linked.walk(
        job,
        "count_outline",
        0,
        &[heights, numbered, ("first_runs", &first_runs), ("first_levels", &first_levels)],
    );
    let firsts = [&first_sites, &first_runs, &first_levels];
    firsts.iter().try_for_each(|values| job.scan(values, count))?;
    let (x_runs, y_runs) =
        (run_starts(job, linked, WEST, size[0])?, run_starts(job, linked, SOUTH, size[1])?);
    linked.walk(
        job,
        "plant_seeds",
        0,
        &[numbered, ("x_runs", &x_runs), ("y_runs", &y_runs), ("seeds", &seeds)],
    );
    job.run("number_runs", count, 0, &[("x_runs", &x_runs), ("first_runs", &first_runs)]);

    let counts = job.read_words(firsts.map(|values| (values, count)))?;
    let (sites, runs, levels) =
        (job.buffer::<Site>(counts[0])?, job.buffer::<Run>(counts[1])?, job.buffer::<Level>(counts[2])?);
    linked.walk(job, "list_sites", 0, &[heights, numbered, ("x_runs", &x_runs), ("sites", &sites)]);
    let sources = [
        ("positions", &linked.floors.positions),
        ("links", &linked.links),
        heights,
        numbered,
        ("x_runs", &x_runs),
    ];
    job.run(
        "list_runs",
        count,
        0,
        &[&sources[..], &[("first_levels", &first_levels), ("runs", &runs), ("levels", &levels)]].concat(),
    );
    Ok(Traced { counts, sites, runs, levels, first_sites, x_runs, y_runs, seeds })
}

impl Traced {
    pub fn read(&self, job: &mut Job) -> Result<Outline> {
        Ok(Outline {
            sites: job.read_values(&self.sites, self.counts[0])?,
            runs: job.read_values(&self.runs, self.counts[1])?,
            levels: job.read_values(&self.levels, self.counts[2])?,
        })
    }
}

pub(super) fn flood(job: &mut Job, linked: &Linked, traced: &Traced, jumps: &[u32]) -> Result<Buffer> {
    let floors = &linked.floors;
    let (mut seeds, mut next_seeds) = (traced.seeds.clone(), job.buffer::<u32>(floors.count)?);
    for &jump in jumps {
        let buffers = [
            ("column_starts", &floors.column_starts),
            ("positions", &floors.positions),
            ("sites", &traced.sites),
            ("x_runs", &traced.x_runs),
            ("y_runs", &traced.y_runs),
            ("seeds", &seeds),
            ("next_seeds", &next_seeds),
        ];
        job.run("flood", floors.count, jump, &buffers);
        std::mem::swap(&mut seeds, &mut next_seeds);
    }
    // Waiting here keeps the flood's time out of the next stage's.
    job.read_words([])?;
    Ok(seeds)
}

pub(super) fn axis(job: &mut Job, linked: &Linked, traced: &Traced, seeds: &Buffer) -> Result<(Buffer, u32)> {
    let [first_discs] = job.words(linked.floors.count + 1)?;
    let sources = [("first_sites", &traced.first_sites), ("seeds", seeds), ("first_discs", &first_discs)];
    linked.walk(job, "count_discs", 0, &sources);
    job.scan(&first_discs, linked.floors.count)?;
    let [count] = job.read_words([(&first_discs, linked.floors.count)])?;
    let discs = job.buffer::<[u32; 3]>(count)?;
    linked.walk(job, "list_discs", 0, &[&sources[..], &[("discs", &discs)]].concat());
    Ok((discs, count))
}
