//! A built platformer graph: the level, its waypoints and their links, all with y up.

use glam::DVec2;

use super::flight::{Flight, Gravity};
use super::ground::GroundGraph;
use super::level::{Level, Material, Polygon, Segment, flip};
use super::link::PlatformLink;
use super::marks::WaypointPlacer;
use super::obstacles::Obstacles;
use super::options::PlatformerOptions;
use super::outline::WeldedLevel;
use super::tracks::Tracks;
use super::{jumps, lines};
use crate::values::error::Result;
use crate::values::frame::Axes;
use crate::values::point::Point;

/// An arc is drawn, and given in a path's points, as this many chords.
const CHORDS: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct PlatformWaypoint {
    pub position: DVec2,
    pub group: u32,
}

pub struct Network {
    pub axes: Axes,
    pub gravity: Gravity,
    pub body: DVec2,
    pub spacing: f64,
    pub weld: f64,
    /// These include the sides of the polygons.
    pub segments: Vec<Segment>,
    pub polygons: Vec<Polygon>,
    pub waypoints: Vec<PlatformWaypoint>,
    /// In order of `from`, then `to`.
    pub links: Vec<PlatformLink>,
}

impl Network {
    /// Also returns notes for the user.
    pub fn build(level: &Level, options: &PlatformerOptions) -> Result<(Self, Vec<String>)> {
        options.check()?;
        level.check()?;
        let outline = WeldedLevel::new(level, options)?;
        let obstacles = Obstacles::new(&outline, &level.polygons, options.body);
        let tracks = Tracks::new(&outline, &obstacles, options);
        let marker = WaypointPlacer { outline: &outline, obstacles: &obstacles, tracks: &tracks, options };
        let ground = GroundGraph::new(&marker, marker.marks()?);
        let mut links = match options.link_distance {
            _ if options.has_physics() => jumps::links(&marker, &ground)?,
            Some(distance) => lines::links(&marker, &ground, distance)?,
            None => Vec::new(),
        };
        links.extend((0..ground.stops.len() as u32).flat_map(|stop| ground.links.get(stop)));
        links.sort_unstable_by_key(|link| (link.from, link.to, link.kind));
        let notes = notes(&marker);
        let network = Self {
            axes: level.axes(),
            gravity: options.gravity(),
            body: options.body,
            spacing: outline.spacing,
            weld: outline.weld,
            segments: outline.segments,
            polygons: level.polygons.clone(),
            waypoints: ground
                .stops
                .iter()
                .map(|stop| PlatformWaypoint { position: stop.shown, group: stop.group })
                .collect(),
            links,
        };
        Ok((network, notes))
    }

    pub fn ends(&self, link: &PlatformLink) -> [DVec2; 2] {
        [link.from, link.to].map(|waypoint| self.waypoints[waypoint as usize].position)
    }

    /// A position or velocity in the caller's axes.
    pub fn point(&self, upright: DVec2) -> Point {
        flip(self.axes, upright).to_array().into()
    }

    /// The points of a link between its ends.
    pub fn arc(&self, link: &PlatformLink) -> impl Iterator<Item = DVec2> + use<> {
        let flight = Flight { from: self.ends(link)[0], velocity: link.velocity, gravity: self.gravity };
        let chords = if link.is_airborne() && self.gravity.pull > 0.0 { CHORDS } else { 1 };
        let step = link.duration / f64::from(chords);
        (1..chords).map(move |chord| flight.at(step * f64::from(chord)))
    }
}

fn notes(WaypointPlacer { outline, tracks, options, .. }: &WaypointPlacer) -> Vec<String> {
    let mut notes = Vec::new();
    if !options.has_physics() && options.link_distance.is_none() {
        notes.push(
            "There are no jumps: give --link-distance, or --gravity, --jump-speed and --run-speed.".into(),
        );
    }
    let ladders = outline.segments.iter().filter(|segment| segment.material == Material::Ladder).count();
    let climbed =
        tracks.all.chunk_by(|a, b| a.segment == b.segment).filter(|parts| parts[0].is_ladder).count();
    if climbed < ladders && options.ladder_speed() > 0.0 {
        notes.push(format!("The body has no room on {} of the {ladders} ladders.", ladders - climbed));
    }
    notes
}
