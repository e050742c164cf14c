//! Sample points on each door, handled all at once so that the arithmetic runs in vector registers.

use glam::Vec2;

use crate::mesh::{GateMesh, fits};

pub const SAMPLES: usize = 4;

/// A number for each sample of a door.
pub type Lanes = [f32; SAMPLES];
pub const UNREACHED: Lanes = [f32::INFINITY; SAMPLES];

#[inline(always)]
pub fn lanes(lane: impl Fn(usize) -> f32) -> Lanes {
    let mut lanes = [0.0; SAMPLES];
    for (index, value) in lanes.iter_mut().enumerate() {
        *value = lane(index);
    }
    lanes
}

/// Unlike `f32::min`, this is one instruction.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn least(lanes: Lanes) -> f32 {
    lanes.into_iter().fold(f32::INFINITY, lesser)
}

/// How far along its door a sample is. They run evenly from one end to the other.
#[inline(always)]
pub fn share(sample: usize) -> f32 {
    sample as f32 / (SAMPLES - 1) as f32
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Door {
    start: Vec2,
    span: Vec2,
    pub width: f64,
    /// They tell it from a door at the same place on another storey.
    pub sites: [u32; 2],
}

/// A door's samples, each moved to where one agent's centre can go.
#[derive(Clone, Copy)]
pub struct Crossing {
    xs: Lanes,
    ys: Lanes,
}

impl Door {
    pub fn new(mesh: &GateMesh, gate: u32) -> Self {
        let [from, to] = mesh.ends(gate);
        Self {
            start: from.as_vec2(),
            span: (to - from).as_vec2(),
            width: from.distance(to),
            sites: mesh.portal(gate),
        }
    }

    pub fn middle(&self) -> Vec2 {
        self.start + self.span / 2.0
    }

    #[inline(always)]
    pub fn fits(&self, radius: f64) -> bool {
        fits(radius, self.width)
    }

    /// How far along the door each sample is once they span just where an agent's centre can go.
    #[inline(always)]
    pub fn shares(&self, radius: f64) -> Lanes {
        let margin = lesser(radius as f32 / self.width as f32, 0.5);
        lanes(|sample| margin + share(sample) * (1.0 - 2.0 * margin))
    }

    #[inline(always)]
    pub fn crossing(&self, radius: f64) -> Crossing {
        let shares = self.shares(radius);
        Crossing {
            xs: lanes(|sample| self.start.x + self.span.x * shares[sample]),
            ys: lanes(|sample| self.start.y + self.span.y * shares[sample]),
        }
    }
}

impl Crossing {
    #[inline(always)]
    pub fn position(&self, sample: usize) -> Vec2 {
        Vec2::new(self.xs[sample], self.ys[sample])
    }

    #[inline(always)]
    pub fn distances(&self, point: Vec2) -> Lanes {
        lanes(|sample| {
            let [x, y] = [self.xs[sample] - point.x, self.ys[sample] - point.y];
            (x * x + y * y).sqrt()
        })
    }
}

/// Where the parabola through three evenly spaced values is lowest, from -1 to 1, and its value there.
/// The value is infinite if there is no such place.
#[inline(always)]
pub fn dip([before, at, after]: [f32; 3]) -> (f32, f32) {
    let (slope, bend) = (after - before, after + before - 2.0 * at);
    let offset = -slope / (2.0 * bend);
    (offset, if slope.abs() < 2.0 * bend { at + offset * slope / 4.0 } else { f32::INFINITY })
}

/// The place on a door where a cost is least, counted in samples, and the cost there.
pub fn lowest(costs: Lanes) -> (f32, f32) {
    let samples = (0..SAMPLES).map(|sample| (sample as f32, costs[sample]));
    let dips = (1..SAMPLES - 1).map(|middle| {
        let (offset, cost) = dip([costs[middle - 1], costs[middle], costs[middle + 1]]);
        (middle as f32 + offset, cost)
    });
    samples.chain(dips).fold((0.0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

/// The two samples on either side of a place on a door, and how far it is from the first to the second.
pub fn straddle(place: f32) -> ([usize; 2], f32) {
    let first = (place as usize).min(SAMPLES - 2);
    ([first, first + 1], place - first as f32)
}
