//! Stage 1: the solid spans in each column, and the floors on top of them.

use super::raster::Profile;
use super::{AgentLimits, MAX_STOREYS, NO_FLOOR, Triangle, Volume, too_many_storeys};
use crate::base::NONE;
use crate::values::error::Result;

/// The walkable top of a span, and the underside of the next span up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanTop {
    pub x: u32,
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
    /// The next span up in its column.
    above: u32,
}

const EMPTY: Span = Span { low: 0, high: NO_FLOOR, tread: NO_FLOOR, above: NONE };

/// Finds floors one row at a time, in memory that it reuses.
#[derive(Default)]
pub struct Heightfield {
    /// The lowest span of each column, and then the others, as a sorted list per column.
    spans: Vec<Span>,
    profile: Profile,
    floors: Vec<SpanTop>,
}

impl Heightfield {
    /// A row's floors, by column and then from the bottom up, given the triangles that touch it.
    pub fn row(&mut self, volume: &Volume, y: u32, triangles: &[&Triangle]) -> Result<&[SpanTop]> {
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
                    add(spans, x, Span { low, high, tread: high * triangle.walkable, above: NONE }, headroom);
                },
            );
        }
        self.floors.clear();
        let is_floor = |span: &Span| span.tread != NO_FLOOR && span.high - span.tread <= step;
        for (x, mut span) in (0..columns).zip(&*spans) {
            let below = self.floors.len();
            while let Some(above) = spans.get(span.above as usize) {
                if is_floor(span) {
                    self.floors.push(SpanTop { x, height: span.high, ceiling: above.low });
                }
                span = above;
            }
            if is_floor(span) {
                self.floors.push(SpanTop { x, height: span.high, ceiling: NONE });
            }
            if self.floors.len() - below > MAX_STOREYS {
                return Err(too_many_storeys());
            }
        }
        Ok(&self.floors)
    }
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
        let is_gentle = along_x * along_x + along_y * along_y <= rise * rise;
        Span { high, tread: if is_gentle { high } else { NO_FLOOR }, ..EMPTY }
    }));
}

/// The lesser rise on either side of a cell, so that the brink and the foot of a cliff are both flat.
#[inline]
fn gradient(before: u32, here: u32, after: u32) -> u32 {
    let steady = (before != NO_FLOOR) & (after != NO_FLOOR) & ((before < here) == (here < after));
    if steady { before.abs_diff(here).min(here.abs_diff(after)).min(1 << 15) } else { 0 }
}

#[inline(always)]
fn add(spans: &mut Vec<Span>, x: u32, span: Span, headroom: u32) {
    let lowest = &mut spans[x as usize];
    if lowest.high == NO_FLOOR {
        *lowest = span;
    } else if lowest.above == NONE && span.low < lowest.high + headroom && lowest.low < span.high + headroom {
        *lowest = merge(span, *lowest);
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
    while span.low >= spans[slot].high + headroom {
        if spans[slot].above == NONE {
            spans[slot].above = spare;
            return spans.push(span);
        }
        slot = spans[slot].above as usize;
    }
    span.above = slot as u32;
    while let Some(other) = spans.get(span.above as usize).filter(|other| other.low < span.high + headroom) {
        span = merge(span, *other);
    }
    if span.above == slot as u32 {
        span.above = spare;
        spans.push(spans[slot]);
    }
    spans[slot] = span;
}
