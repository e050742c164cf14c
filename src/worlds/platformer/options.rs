//! The character that a graph is built for.

use glam::DVec2;

use super::flight::Gravity;
use super::level::LARGEST;
use crate::values::error::{Error, Result};
use crate::values::range::check_ranges;

/// A character's size and abilities. Distances are in the level's units and times in seconds.
///
/// With [`physics`](Self::physics), links are arcs that the character can fly. With only a
/// [`link_distance`](Self::link_distance), they are straight lines. With neither, it only walks and climbs.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlatformerOptions {
    spacing: Option<f64>,
    pub(super) link_distance: Option<f64>,
    pub(super) max_rise: Option<f64>,
    pub(super) max_drop: Option<f64>,
    /// Gravity, jump speed and run speed.
    physics: Option<[f64; 3]>,
    climb_speed: Option<f64>,
    pub(super) body: DVec2,
    timestep: f64,
    max_fall_speed: Option<f64>,
    pub(super) drop_through: bool,
    pub(super) margin: f64,
    pub(super) fixed_jump: bool,
    pub(super) slope: f64,
}

impl Default for PlatformerOptions {
    fn default() -> Self {
        Self {
            spacing: None,
            link_distance: None,
            max_rise: None,
            max_drop: None,
            physics: None,
            climb_speed: None,
            body: DVec2::ZERO,
            timestep: 0.0,
            max_fall_speed: None,
            drop_through: false,
            margin: 0.0,
            fixed_jump: false,
            slope: 50.0,
        }
    }
}

impl PlatformerOptions {
    /// A character of no size that walks one unit a second and cannot jump.
    pub fn new() -> Self {
        Self::default()
    }

    /// Downward acceleration (more than 0), the greatest upward speed at launch (0 or more),
    /// and the greatest speed along the ground or sideways in the air (more than 0).
    pub fn physics(self, gravity: f64, jump_speed: f64, run_speed: f64) -> Self {
        Self { physics: Some([gravity, jump_speed, run_speed]), ..self }
    }

    /// The size of the character's upright box: 0 or more each way. The default is a point.
    pub fn body(self, width: f64, height: f64) -> Self {
        Self { body: DVec2::new(width, height), ..self }
    }

    /// The game's fixed step, in which velocity is updated before position: 0.000001 to 1.
    /// The default, 0, gives true parabolas.
    pub fn timestep(self, seconds: f64) -> Self {
        Self { timestep: seconds, ..self }
    }

    /// Whether every jump leaves at the full jump speed. By default a jump may be gentler.
    pub fn fixed_jump(self, fixed_jump: bool) -> Self {
        Self { fixed_jump, ..self }
    }

    /// The speed to which the game limits a fall, after it applies gravity: more than 0. By default there is none.
    pub fn max_fall_speed(self, speed: f64) -> Self {
        Self { max_fall_speed: Some(speed), ..self }
    }

    /// Whether the character can let itself fall through a one-way platform. By default it cannot.
    pub fn drop_through(self, drop_through: bool) -> Self {
        Self { drop_through, ..self }
    }

    /// How far short or long a flight may land and still be on the floor, clear of hazards: 0 or more. The default is 0.
    pub fn margin(self, distance: f64) -> Self {
        Self { margin: distance, ..self }
    }

    /// The greatest distance between neighbouring waypoints: more than 0. The default is a quarter of
    /// the longest level jump, or else half the link distance, or else half a typical segment.
    pub fn spacing(self, distance: f64) -> Self {
        Self { spacing: Some(distance), ..self }
    }

    /// The furthest apart that a link's ends may be: more than 0.
    pub fn link_distance(self, distance: f64) -> Self {
        Self { link_distance: Some(distance), ..self }
    }

    /// The most that a jump may gain in height: 0 or more. Steeper links run only downwards.
    pub fn max_rise(self, height: f64) -> Self {
        Self { max_rise: Some(height), ..self }
    }

    /// The most that a jump or drop may lose in height: 0 or more. By default any fall is safe.
    pub fn max_drop(self, height: f64) -> Self {
        Self { max_drop: Some(height), ..self }
    }

    /// The speed along a ladder, or 0 for a character that cannot climb. The default is half the run speed.
    pub fn climb_speed(self, speed: f64) -> Self {
        Self { climb_speed: Some(speed), ..self }
    }

    /// The steepest walkable segment, in degrees: 0 to 89. The default is 50.
    pub fn slope(self, degrees: f64) -> Self {
        Self { slope: degrees, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        const SMALLEST: f64 = 1.0 / LARGEST;
        let physics = |index: usize| self.physics.map(|values| values[index]);
        check_ranges(&[
            ("--spacing", self.spacing, SMALLEST..=LARGEST),
            ("--link-distance", self.link_distance, SMALLEST..=LARGEST),
            ("--max-rise", self.max_rise, 0.0..=LARGEST),
            ("--max-drop", self.max_drop, 0.0..=LARGEST),
            ("--gravity", physics(0), SMALLEST..=LARGEST),
            ("--jump-speed", physics(1), 0.0..=LARGEST),
            ("--run-speed", physics(2), SMALLEST..=LARGEST),
            ("--climb-speed", self.climb_speed.filter(|&speed| speed != 0.0), SMALLEST..=LARGEST),
            ("--body's width", Some(self.body.x), 0.0..=LARGEST),
            ("--body's height", Some(self.body.y), 0.0..=LARGEST),
            ("--timestep", Some(self.timestep).filter(|&step| step != 0.0), 1e-6..=1.0),
            ("--max-fall-speed", self.max_fall_speed, SMALLEST..=LARGEST),
            ("--margin", Some(self.margin), 0.0..=LARGEST),
            ("--slope", Some(self.slope), 0.0..=89.0),
        ])?;
        let for_flights = [
            ("--timestep", self.timestep > 0.0),
            ("--fixed-jump", self.fixed_jump),
            ("--max-fall-speed", self.max_fall_speed.is_some()),
            ("--drop-through", self.drop_through),
            ("--margin", self.margin > 0.0),
        ];
        match for_flights.iter().find(|(_, is_given)| *is_given && self.physics.is_none()) {
            Some((flag, _)) => {
                Err(Error::invalid(format!("{flag} needs --gravity, --jump-speed and --run-speed")))
            }
            None => Ok(()),
        }
    }

    /// No pull at all, without physics.
    pub(super) fn gravity(&self) -> Gravity {
        Gravity {
            pull: self.physics.map_or(0.0, |[pull, ..]| pull),
            timestep: self.timestep,
            max_fall_speed: self.max_fall_speed,
        }
    }

    pub(super) fn has_physics(&self) -> bool {
        self.physics.is_some()
    }

    pub(super) fn jump_speed(&self) -> f64 {
        self.physics.map_or(0.0, |[_, jump, _]| jump)
    }

    pub(super) fn run_speed(&self) -> f64 {
        self.physics.map_or(1.0, |[.., run]| run)
    }

    pub(super) fn ladder_speed(&self) -> f64 {
        self.climb_speed.unwrap_or(self.run_speed() / 2.0)
    }

    /// The top of a full jump along a true parabola, which a stepped one never passes.
    pub(super) fn apex(&self) -> f64 {
        self.physics.map_or(0.0, |[pull, jump, _]| jump * jump / (2.0 * pull))
    }

    pub(super) fn spacing_for(&self, typical_segment: f64) -> f64 {
        let by_jump = self.physics.map(|[pull, jump, run]| jump.max(run / 2.0) * run / (2.0 * pull));
        let chosen = by_jump.into_iter().chain(self.link_distance.map(|distance| distance / 2.0));
        let default = chosen.reduce(f64::min).unwrap_or(typical_segment / 2.0);
        self.spacing.unwrap_or(default.clamp(1.0 / LARGEST, LARGEST))
    }

    /// Whether the limits on length, rise and drop let a link span this offset.
    pub(super) fn allows(&self, offset: DVec2, tolerance: f64) -> bool {
        let within = |limit: Option<f64>, value: f64| limit.is_none_or(|limit| value <= limit + tolerance);
        within(self.max_rise, offset.y)
            && within(self.max_drop, -offset.y)
            && self.link_distance.is_none_or(|limit| offset.length() <= limit + tolerance)
    }
}
