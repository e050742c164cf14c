//! Bakes a volume as bands of rows, and joins their outlines with no seams.
//!
//! A band is baked with a margin, as if walls stood beyond it. The rows next to its own then come
//! out as in the whole, and since everything is numbered by row, joining only shifts the numbers.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::borders::LinkedFloors;
use super::heightfield::{Heightfield, SpanTop};
use super::outline::{Outline, OutlineScratch, Run, Site, outline};
use super::{Triangle, Volume};
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::values::error::{Error, Result};

/// A site can lead to one in the next row, whose number depends on the links to the row after that.
const MARGIN: u32 = 2;
/// Enough rows to make the margins cheap, and few enough to stay in the cache.
pub const ROWS_PER_BAND: u32 = 64;
/// These keep a bake within about 5 GB.
const MAX_SITES: usize = 1 << 25;
const MAX_STEPS: usize = 1 << 28;

/// Counts what the bands hold as they are made, so that a scene past the limits is refused before it takes the memory.
#[derive(Default)]
pub struct BandTally([AtomicUsize; 2]);

impl BandTally {
    pub fn add(&self, band: Band) -> Result<Band> {
        let add = |index: usize, count: usize| self.0[index].fetch_add(count, Relaxed) + count;
        if add(0, band.sites.len()) > MAX_SITES || add(1, band.steps().len()) > MAX_STEPS {
            return Err(Error::invalid(format!(
                "the floors have more than {MAX_SITES} cells of border or {MAX_STEPS} changes of level; \
                 use a larger --cell, or crop or despeckle an image"
            )));
        }
        Ok(band)
    }
}

/// The outline of some rows and their margins.
pub struct Band {
    outline: Outline,
    /// Those that belong to its own rows.
    sites: Range<usize>,
    runs: Range<usize>,
}

pub fn with_margins(rows: &Range<u32>, volume: &Volume) -> Range<u32> {
    rows.start.saturating_sub(MARGIN)..(rows.end + MARGIN).min(volume.size[1])
}

impl Band {
    pub fn new(outline: Outline, rows: Range<u32>) -> Self {
        let row_of = |site: &Site| {
            let ([x, y], [next_x, next_y]) = (site.position, outline.sites[site.next as usize].position);
            u32::from(y.min(next_y)) - u32::from(next_x < x)
        };
        let [sites, runs]: [&dyn Fn(u32) -> usize; 2] =
            [&|y: u32| outline.sites.partition_point(|site| row_of(site) < y), &|y| {
                outline.runs.partition_point(|run| u32::from(run.start[1]) < y)
            }];
        Self { sites: sites(rows.start)..sites(rows.end), runs: runs(rows.start)..runs(rows.end), outline }
    }

    fn steps(&self) -> Range<usize> {
        let start = |run: usize| self.outline.steps.start(run as u32) as usize;
        start(self.runs.start)..start(self.runs.end)
    }
}

/// The outline of a whole volume, on the CPU.
pub fn find_outline(volume: &Volume) -> Result<Outline> {
    let count = volume.size[1].div_ceil(ROWS_PER_BAND);
    let mut touching: Vec<Vec<&Triangle>> = vec![Vec::new(); count as usize];
    for triangle in volume.shape.triangles().iter().chain(&volume.obstacle_tops) {
        let rows = with_margins(&triangle.cells(1, volume.size), volume);
        (rows.start / ROWS_PER_BAND..rows.end.div_ceil(ROWS_PER_BAND))
            .for_each(|band| touching[band as usize].push(triangle));
    }
    outline_in_bands(0..volume.size[1], volume.fills_notches, |band, rows, heightfield, linked| {
        link(volume, rows, touching[band].clone(), heightfield, linked)
    })
}

/// The outline of some rows. `add_rows` is given each band's number and its rows with their margins, and links their floors.
pub fn outline_in_bands(
    all: Range<u32>,
    fills_notches: bool,
    add_rows: impl Fn(usize, Range<u32>, &mut Heightfield, &mut LinkedFloors) -> Result<()> + Sync,
) -> Result<Outline> {
    let tally = BandTally::default();
    let bands = all.clone().into_par_iter().step_by(ROWS_PER_BAND as usize).enumerate().map_init(
        <(Heightfield, LinkedFloors, OutlineScratch)>::default,
        |(heightfield, linked, scratch), (band, first)| {
            let rows = first..all.end.min(first + ROWS_PER_BAND);
            linked.clear();
            add_rows(
                band,
                first.saturating_sub(MARGIN).max(all.start)..all.end.min(rows.end + MARGIN),
                heightfield,
                linked,
            )?;
            tally.add(Band::new(outline(linked, fills_notches, scratch), rows))
        },
    );
    Ok(join(&bands.collect::<Result<Vec<Band>>>()?))
}

/// Runs stages 1 and 2 on some rows, leaving the result in `linked`.
pub fn link(
    volume: &Volume,
    rows: Range<u32>,
    triangles: Vec<&Triangle>,
    heightfield: &mut Heightfield,
    linked: &mut LinkedFloors,
) -> Result<()> {
    linked.clear();
    for_each_row(volume, rows, triangles, heightfield, |y, layers| linked.add_row(y, layers, volume.agent))
}

/// Runs stage 1 on some rows, and visits each with its layers of floors.
pub fn for_each_row<'a>(
    volume: &Volume,
    rows: Range<u32>,
    triangles: Vec<&'a Triangle>,
    heightfield: &mut Heightfield,
    mut visit: impl FnMut(u32, &[Vec<SpanTop>]),
) -> Result<()> {
    // Each with its rows and its lowest point.
    let entry = |triangle: &'a Triangle| {
        let [a, b, c] = triangle.vertices;
        (triangle.cells(1, volume.size), a[2].min(b[2]).min(c[2]), triangle)
    };
    let mut waiting: Vec<_> = triangles.into_iter().map(entry).collect();
    waiting.sort_unstable_by_key(|(rows, ..)| rows.start);
    let (mut waiting, mut active) = (waiting.into_iter().peekable(), Vec::new());
    for y in rows {
        active.extend(std::iter::from_fn(|| waiting.next_if(|(rows, ..)| rows.start <= y)));
        active.retain(|(rows, ..)| rows.end > y);
        active.sort_by_key(|&(_, lowest, _)| lowest);
        let triangles = active.iter().map(|&(.., triangle)| triangle);
        visit(y, heightfield.row(volume, y, triangles)?);
    }
    Ok(())
}

/// Joins bands that cover the rows in order.
pub fn join(bands: &[Band]) -> Outline {
    let mut next = [0_usize; 3];
    let shift_of = |band: &Band| -> [u32; 3] {
        let own = [band.sites.clone(), band.runs.clone(), band.steps()];
        std::array::from_fn(|kind| {
            next[kind] += own[kind].len();
            (next[kind] as u32).wrapping_sub(own[kind].end as u32)
        })
    };
    let shifted: Vec<(&Band, [u32; 3])> = bands.iter().zip(bands.iter().map(shift_of)).collect();
    let sites: Vec<Site> = gather(&shifted, next[0], |band, [sites, ..]| {
        let own = band.outline.sites[band.sites.clone()].iter();
        own.map(move |&site| Site { next: site.next.wrapping_add(sites), ..site })
    });
    let fans = gather(&shifted, next[0], |band, [_, runs, _]| {
        let own = band.outline.fans[band.sites.clone()].iter();
        own.map(move |fan| fan.map(|run| if run == NONE { NONE } else { run.wrapping_add(runs) }))
    });
    let runs = gather(&shifted, next[1], |band, [sites, ..]| {
        let own = band.outline.runs[band.runs.clone()].iter();
        own.map(move |&run| Run { west_site: run.west_site.wrapping_add(sites), ..run })
    });
    let mut starts = gather(&shifted, next[1] + 1, |band, [.., steps]| {
        band.runs.clone().map(move |run| band.outline.steps.start(run as u32).wrapping_add(steps))
    });
    starts[next[1]] = next[2] as u32;
    let steps = gather(&shifted, next[2], |band, _| band.outline.steps.items()[band.steps()].iter().copied());
    Outline { sites, fans, runs, steps: Groups::from_parts(starts, steps) }
}

/// Puts each band's items one after another, across threads.
fn gather<'a, T: Zeroable + Send, I: ExactSizeIterator<Item = T> + Send>(
    bands: &[(&'a Band, [u32; 3])],
    total: usize,
    items: impl Fn(&'a Band, [u32; 3]) -> I,
) -> Vec<T> {
    let mut all = bytemuck::zeroed_vec(total);
    let mut rest = &mut all[..];
    let parts = bands.iter().map(|&(band, shifts)| items(band, shifts));
    let jobs: Vec<_> = parts.map(|part| (rest.split_off_mut(..part.len()), part)).collect();
    jobs.into_par_iter().for_each(|(slots, part)| {
        slots.unwrap_or_default().iter_mut().zip(part).for_each(|(slot, item)| *slot = item);
    });
    all
}
