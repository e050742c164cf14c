//! Stage 1: the solid spans in each column, and the floors on top of them.

use super::raster::Profile;
use super::{AgentLimits, MAX_STOREYS, NO_FLOOR, Triangle, Volume, WIDEST_STEP, too_many_storeys};
use crate::base::NONE;
use crate::values::error::Result;

/// The walkable top of a span, and the underside of the next span up, in some columns that are all alike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanTop {
    pub x: u32,
    /// The column after its last.
    pub end: u32,
    pub height: u32,
    pub ceiling: u32,
}

/// Solid matter, together with any gaps in it that are too low to stand in.
#[derive(Clone, Copy)]
struct Span {
    low: u32,
    high: u32,
    /// The highest walkable surface in it.
    tread: u32,
    /// The next span down in its column.
    below: u32,
}

const EMPTY: Span = Span { low: 0, high: NO_FLOOR, tread: NO_FLOOR, below: NONE };

/// Finds floors one row at a time, in memory that it reuses.
#[derive(Default)]
pub struct Heightfield {
    /// The highest span of each column, and then the others, as a sorted list per column.
    spans: Vec<Span>,
    profile: Profile,
    layers: Vec<Vec<SpanTop>>,
}

impl Heightfield {
    /// A row's floors, given the triangles that touch it. Layer `n` has the `n`th from the top of each column.
    ///
    /// It is quickest with the triangles in order of height, since each span then lands on top of its column.
    pub fn row<'a>(
        &mut self,
        volume: &Volume,
        y: u32,
        triangles: impl IntoIterator<Item = &'a Triangle>,
    ) -> Result<&[Vec<SpanTop>]> {
        let (columns, AgentLimits { headroom, step, .. }) = (volume.size[0], volume.agent);
        let spans = &mut self.spans;
        spans.clear();
        add_terrain(spans, volume, y);
        spans.resize(columns as usize, EMPTY);
        for triangle in triangles {
            self.profile.rasterise(
                triangle,
                y,
                columns,
                #[inline(always)]
                |x, low, high| {
                    add(spans, x, Span { low, high, tread: high * triangle.walkable, below: NONE }, headroom);
                },
            );
        }
        self.layers.iter_mut().for_each(Vec::clear);
        let mut end = 0;
        for alike in spans[..columns as usize].chunk_by(|one, other| are_alike(spans, one, other)) {
            let (x, mut span) = (end, &alike[0]);
            end += alike.len() as u32;
            let (mut layer, mut ceiling) = (0, NONE);
            loop {
                if span.tread != NO_FLOOR && span.high - span.tread <= step {
                    if layer == self.layers.len() {
                        self.layers.push((layer < MAX_STOREYS).then(Vec::new).ok_or_else(too_many_storeys)?);
                    }
                    self.layers[layer].push(SpanTop { x, end, height: span.high, ceiling });
                    layer += 1;
                }
                let Some(below) = spans.get(span.below as usize) else { break };
                (ceiling, span) = (span.low, below);
            }
        }
        Ok(&self.layers)
    }
}

/// Whether two columns have the same spans from these down.
#[inline(always)]
fn are_alike<'a>(spans: &'a [Span], mut one: &'a Span, mut other: &'a Span) -> bool {
    while (one.high == other.high) & (one.low == other.low) & (one.tread == other.tread) {
        if one.below == NONE || other.below == NONE {
            return one.below == other.below;
        }
        (one, other) = (&spans[one.below as usize], &spans[other.below as usize]);
    }
    false
}

/// Terrain is solid all the way down.
fn add_terrain(spans: &mut Vec<Span>, volume: &Volume, y: u32) {
    let (columns, rise) = (volume.size[0] as usize, volume.agent.rise);
    let [south, here, north] = [y.wrapping_sub(1), y, y + 1]
        .map(|y| volume.shape.terrain().chunks_exact(columns).nth(y as usize).unwrap_or_default());
    let at = |row: &[u32], x: usize| row.get(x).copied().unwrap_or(NO_FLOOR);
    spans.extend(here.iter().enumerate().map(|(x, &high)| {
        let along_x = gradient(at(here, x.wrapping_sub(1)), high, at(here, x + 1));
        let along_y = gradient(at(south, x), high, at(north, x));
        let is_gentle = along_x * along_x + along_y * along_y <= rise * rise || {
            let row = |y: usize| volume.shape.terrain().chunks_exact(columns).nth(y).unwrap_or_default();
            is_low_face(volume.agent, |offset| match offset as usize {
                offset if along_x >= along_y => at(here, x.wrapping_add(offset)),
                offset => at(row((y as usize).wrapping_add(offset)), x),
            })
        };
        Span { high, tread: if is_gentle { high } else { NO_FLOOR }, ..EMPTY }
    }));
}

/// Whether the steep stretch through a pixel levels out at both ends within a step, given the heights along one axis.
#[inline(never)]
fn is_low_face(agent: AgentLimits, height_at: impl Fn(isize) -> u32) -> bool {
    let (here, mut total) = (i64::from(height_at(0)), 0);
    let uphill = if i64::from(height_at(1)) > here { 1 } else { -1 };
    [1, -1].into_iter().all(|way: isize| {
        let mut last = here;
        for offset in 1..=WIDEST_STEP as isize {
            let next = i64::from(height_at(offset * way * uphill));
            let rise = (next - std::mem::replace(&mut last, next)) * way as i64;
            // On a slant, a slope at the limit rises 0.7 as much along each axis.
            if next == i64::from(NO_FLOOR) || rise * 10 <= i64::from(agent.rise) * 7 {
                return next != i64::from(NO_FLOOR);
            }
            total += rise;
            if total > i64::from(agent.step) {
                break;
            }
        }
        false
    })
}

/// The lesser rise on either side of a cell, so that the brink and the foot of a cliff are both flat.
#[inline]
fn gradient(before: u32, here: u32, after: u32) -> u32 {
    let steady = (before != NO_FLOOR) & (after != NO_FLOOR) & ((before < here) == (here < after));
    if steady { before.abs_diff(here).min(here.abs_diff(after)).min(1 << 15) } else { 0 }
}

#[inline(always)]
fn add(spans: &mut Vec<Span>, x: u32, span: Span, headroom: u32) {
    let spare = spans.len() as u32;
    let highest = &mut spans[x as usize];
    if highest.high == NO_FLOOR {
        *highest = span;
    } else if span.low >= highest.high + headroom {
        let covered = std::mem::replace(highest, Span { below: spare, ..span });
        spans.push(covered);
    } else if span.low >= highest.low || (highest.below == NONE && highest.low < span.high + headroom) {
        *highest = merge(span, *highest);
    } else {
        insert(spans, x as usize, span, headroom);
    }
}

#[inline]
fn merge(new: Span, old: Span) -> Span {
    Span { low: new.low.min(old.low), high: new.high.max(old.high), tread: new.tread.max(old.tread), ..old }
}

/// Puts a span in the list that starts at `slot`, merging it with those that leave no headroom between.
#[inline(never)]
fn insert(spans: &mut Vec<Span>, mut slot: usize, mut span: Span, headroom: u32) {
    let spare = spans.len() as u32;
    while spans[slot].low >= span.high + headroom {
        if spans[slot].below == NONE {
            spans[slot].below = spare;
            return spans.push(span);
        }
        slot = spans[slot].below as usize;
    }
    span.below = slot as u32;
    while let Some(other) = spans.get(span.below as usize).filter(|other| span.low < other.high + headroom) {
        span = merge(span, *other);
    }
    if span.below == slot as u32 {
        span.below = spare;
        spans.push(spans[slot]);
    }
    spans[slot] = span;
}
