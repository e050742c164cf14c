//! A fixed-step platformer, as a game would write it. It shares nothing with the planner.

use clearway::{Level, Material, PlatformerOptions};

pub type Vector = [f64; 2];
pub type Segment = (Material, [Vector; 2]);

#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub gravity: f64,
    pub jump: f64,
    pub run: f64,
    pub body: Vector,
}

pub const TIMESTEP: f64 = 1.0 / 60.0;

impl Character {
    pub fn options(self) -> PlatformerOptions {
        let options = PlatformerOptions::new().physics(self.gravity, self.jump, self.run);
        options.body(self.body[0], self.body[1]).timestep(TIMESTEP)
    }
}

pub fn level(segments: &[Segment]) -> Level {
    let mut level = Level::new();
    for &(material, ends) in segments {
        level.add_segment(material, ends);
    }
    level
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// On top of a segment that can be stood on.
    Landed {
        segment: usize,
        at: Vector,
        time: f64,
    },
    Crashed {
        segment: usize,
        at: Vector,
    },
    InTheAir {
        at: Vector,
    },
}

/// With y up.
pub struct Game<'a> {
    pub segments: &'a [Segment],
    pub character: Character,
    /// Overlaps shallower than this are contact, not collision.
    pub skin: f64,
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn can_stand_on((material, [a, b]): Segment) -> bool {
    matches!(material, Material::Solid | Material::OneWay)
        && (b[1] - a[1]).abs() <= 1.19 * (b[0] - a[0]).abs()
}

impl Game<'_> {
    /// The share of a move at which the box meets a segment, by separating axes, and the normal there.
    /// The share is negative if they overlap already.
    fn sweep(&self, feet: Vector, motion: Vector, [a, b]: [Vector; 2]) -> Option<(f64, Vector)> {
        let [width, height] = self.character.body;
        let is_apart = |axis: usize| {
            let reach = self.character.body[axis] + motion[axis].abs();
            a[axis].min(b[axis]) > feet[axis] + reach || a[axis].max(b[axis]) < feet[axis] - reach
        };
        if is_apart(0) || is_apart(1) {
            return None;
        }
        let (centre, length) = ([feet[0], feet[1] + height / 2.0], (b[0] - a[0]).hypot(b[1] - a[1]));
        let (mut enter, mut leave, mut normal) = (f64::NEG_INFINITY, f64::INFINITY, [0.0; 2]);
        for axis in [[1.0, 0.0], [0.0, 1.0], [(a[1] - b[1]) / length, (b[0] - a[0]) / length]] {
            let reach = (axis[0].abs() * width + axis[1].abs() * height) / 2.0 - self.skin;
            let low = dot(a, axis).min(dot(b, axis)) - reach - dot(centre, axis);
            let high = dot(a, axis).max(dot(b, axis)) + reach - dot(centre, axis);
            let speed = dot(motion, axis);
            if speed == 0.0 {
                if low >= 0.0 || high <= 0.0 {
                    return None;
                }
                continue;
            }
            let (first, last) =
                if speed > 0.0 { (low / speed, high / speed) } else { (high / speed, low / speed) };
            if first > enter {
                (enter, normal) = (first, axis.map(|part| -part * speed.signum()));
            }
            leave = leave.min(last);
        }
        (enter < leave && enter <= 1.0 && leave > 0.0).then_some((enter, normal))
    }

    /// Whether a straight move overlaps nothing solid or hazardous.
    pub fn is_free(&self, from: Vector, to: Vector) -> bool {
        let mut blocking =
            self.segments.iter().filter(|it| matches!(it.0, Material::Solid | Material::Hazard));
        blocking.all(|&(_, ends)| self.sweep(from, [to[0] - from[0], to[1] - from[1]], ends).is_none())
    }

    /// The first thing that a move meets. Of several met at once, one that can be stood on.
    fn step(&self, at: Vector, motion: Vector) -> Option<(f64, usize, bool)> {
        let hits = self.segments.iter().enumerate().filter_map(|(index, &(material, ends))| {
            let (share, normal) = self.sweep(at, motion, ends).filter(|_| material != Material::Ladder)?;
            let lands = share >= 0.0 && normal[1] > 0.0 && can_stand_on((material, ends));
            (lands || material != Material::OneWay).then_some((share, index, lands))
        });
        let lead = |&(share, _, lands): &(f64, usize, bool)| share - if lands { 1e-6 } else { 0.0 };
        hits.min_by(|a, b| lead(a).total_cmp(&lead(b)))
    }

    /// Flies until something is met or time runs out.
    pub fn fly(&self, at: Vector, velocity: Vector, limit: f64) -> Outcome {
        self.fly_capped(at, velocity, limit, f64::INFINITY)
    }

    /// The same in a game that limits the speed of a fall.
    pub fn fly_capped(&self, mut at: Vector, mut velocity: Vector, limit: f64, fall_speed: f64) -> Outcome {
        let mut time = 0.0;
        while time < limit - 1e-9 {
            velocity[1] = (velocity[1] - self.character.gravity * TIMESTEP).max(-fall_speed);
            let duration = TIMESTEP.min(limit - time);
            let motion = velocity.map(|speed| speed * duration);
            let hit = self.step(at, motion);
            let share = hit.map_or(1.0, |(share, ..)| share.max(0.0));
            at = [at[0] + motion[0] * share, at[1] + motion[1] * share];
            time += duration * share;
            match hit {
                Some((_, segment, true)) => return Outcome::Landed { segment, at, time },
                Some((_, segment, false)) => return Outcome::Crashed { segment, at },
                None => {}
            }
        }
        Outcome::InTheAir { at }
    }

    /// The segment that holds up a body standing here.
    pub fn support(&self, at: Vector) -> Option<usize> {
        let hit = self.step(at, [0.0, -20.0 * self.skin]);
        hit.filter(|&(.., lands)| lands).map(|(_, segment, _)| segment)
    }
}
