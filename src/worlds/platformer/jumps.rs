//! Chooses the jumps and drops between platforms.
//!
//! A platform is a row of waypoints that can be walked, or climbed, both ways. Between two platforms every
//! pair of waypoints is a candidate, and one is left out when a link already chosen does about as well.

use glam::{DVec2, dvec2};
use rayon::prelude::*;

use super::aim::Aim;
use super::ground::GroundGraph;
use super::landings;
use super::level::Material;
use super::link::PlatformLink;
use super::marks::{Footing, WaypointPlacer, search_depth};
use crate::base::geom::bounds;
use crate::base::search::Search;
use crate::values::error::{Error, Result};
use crate::values::path::MoveKind;

/// Long platforms are taken this many waypoints at a time, which keeps the work in proportion.
const STRETCH: usize = 48;
/// A jump onto or off a ladder is kept only if climbing takes this many times as long.
const LADDER_RELUCTANCE: f64 = 8.0;
const MAX_CANDIDATES: usize = 2_000_000_000;
const MAX_TARGETS: usize = 50_000;
/// Landings are sought further down than usual while that makes no more candidates than this.
const AFFORDABLE_CANDIDATES: usize = 1_000_000;

/// Where a waypoint is on its platform.
#[derive(Clone, Copy)]
struct PlatformPlace {
    platform: u32,
    /// The time to get here from the platform's first waypoint.
    time: f64,
}

struct Candidate {
    from: u32,
    to: u32,
    kind: MoveKind,
    times: [f64; 2],
    /// An end is on tiptoe or on a ladder.
    is_awkward: bool,
    /// The time lost against running as far, in coarse units so that near ties go to the shorter move.
    delay: i64,
}

struct JumpPlanner<'a> {
    marker: &'a WaypointPlacer<'a>,
    ground: &'a GroundGraph,
    places: Vec<PlatformPlace>,
    /// By waypoint, whether a flight may end there.
    landings: Vec<bool>,
    /// A link must save this much time to be worth having.
    worth: f64,
    /// Down to this far below a waypoint every landing is tried.
    depth: f64,
}

pub fn links(marker: &WaypointPlacer, ground: &GroundGraph) -> Result<Vec<PlatformLink>> {
    let (platforms, places) = find_platforms(ground);
    let worth =
        1.01 * marker.outline.spacing / marker.options.run_speed() + marker.options.gravity().timestep;
    let depth = search_depth(marker.options, marker.outline.spacing);
    let mut planner =
        JumpPlanner { marker, ground, places, landings: landings::allowed(marker, ground), worth, depth };
    let stretches: Vec<&[u32]> = platforms.iter().flat_map(|platform| platform.chunks(STRETCH)).collect();
    if !planner.has_at_most(&stretches, MAX_CANDIDATES) {
        return Err(Error::invalid(
            "too many waypoints are within a jump of each other; raise --spacing, set --link-distance, \
                 or check that --gravity and the speeds are in the level's units",
        ));
    }
    planner.deepen(&stretches);
    let leaving = |search: &mut Search, stretch: &&[u32]| planner.leaving(search, stretch);
    Ok(stretches.par_iter().map_init(Search::default, leaving).flatten_iter().collect())
}

fn find_platforms(ground: &GroundGraph) -> (Vec<Vec<u32>>, Vec<PlatformPlace>) {
    let (mut platforms, mut places): (Vec<Vec<u32>>, Vec<PlatformPlace>) = (Vec::new(), Vec::new());
    let kind_at = |stop: u32| ground.links.get(stop).iter().map(|link| link.kind).min();
    for stop in 0..ground.stops.len() as u32 {
        let continues = |back: &&PlatformLink| {
            back.to < stop
                && [stop, back.to].map(kind_at) == [Some(back.kind); 2]
                && platforms[places[back.to as usize].platform as usize].last() == Some(&back.to)
                && ground.links.get(back.to).iter().any(|forth| forth.to == stop)
        };
        let place = match ground.links.get(stop).iter().find(continues) {
            Some(back) => PlatformPlace {
                time: places[back.to as usize].time + back.duration,
                ..places[back.to as usize]
            },
            None => {
                platforms.push(Vec::new());
                PlatformPlace { platform: platforms.len() as u32 - 1, time: 0.0 }
            }
        };
        platforms[place.platform as usize].push(stop);
        places.push(place);
    }
    (platforms, places)
}

impl JumpPlanner<'_> {
    fn position(&self, stop: u32) -> DVec2 {
        self.ground.stops[stop as usize].position
    }

    /// The time between two waypoints of one platform.
    fn along(&self, from: u32, to: u32) -> f64 {
        (self.places[from as usize].time - self.places[to as usize].time).abs()
    }

    fn has_at_most(&self, stretches: &[&[u32]], candidates: usize) -> bool {
        let count = |left: usize, stretch: &&[u32]| {
            let targets = self.targets(stretch).take(MAX_TARGETS).count();
            left.checked_sub(targets * stretch.len()).filter(|_| targets < MAX_TARGETS)
        };
        stretches.iter().try_fold(candidates, count).is_some()
    }

    /// Looks all the way down a level that is small enough, where probes could miss a ledge.
    fn deepen(&mut self, stretches: &[&[u32]]) {
        let [low, high] = bounds(self.ground.stops.iter().map(|stop| stop.position));
        while self.depth < high.y - low.y {
            self.depth *= 2.0;
            if !self.has_at_most(stretches, AFFORDABLE_CANDIDATES) {
                self.depth /= 2.0;
                return;
            }
        }
    }

    fn targets(&self, stretch: &[u32]) -> impl Iterator<Item = u32> {
        let options = self.marker.options;
        let depth = self.depth.min(options.max_drop.unwrap_or(f64::MAX));
        let time = options.gravity().descent_to(-depth, options.jump_speed()).unwrap_or(0.0);
        let limit = DVec2::splat(options.link_distance.unwrap_or(f64::MAX));
        let [down, up] =
            [depth, options.apex()].map(|height| dvec2(time * options.run_speed(), height).min(limit));
        let [low, high] = bounds(stretch.iter().map(|&stop| self.position(stop)));
        let probed = stretch.iter().flat_map(|&stop| self.ground.probed.get(stop)).copied();
        let near = self.ground.boxes.near([low - down, high + up], self.marker.outline.weld);
        near.chain(probed).filter(|&stop| self.landings[stop as usize])
    }

    fn leaving(&self, search: &mut Search, stretch: &[u32]) -> Vec<PlatformLink> {
        let platform = |stop: u32| self.places[stop as usize].platform;
        let mut targets: Vec<u32> = self.targets(stretch).collect();
        targets.sort_unstable_by_key(|&stop| (platform(stop), stop));
        targets.dedup();
        let mut aim = Aim::new(self.marker.obstacles, self.marker.options);
        let (mut links, mut candidates) = (Vec::new(), Vec::new());
        let launches: Vec<(u32, MoveKind)> =
            stretch.iter().flat_map(|&from| self.ways_off(from).map(move |kind| (from, kind))).collect();
        for targets in targets.chunk_by(|&a, &b| platform(a) == platform(b)) {
            let pairs =
                launches.iter().flat_map(|&(from, kind)| targets.iter().map(move |&to| ([from, to], kind)));
            candidates.extend(pairs.filter_map(|(ends, kind)| self.candidate(&aim, ends, kind)));
            candidates.sort_by_key(|it| {
                (it.is_awkward, it.kind == MoveKind::Jump, it.delay, it.times[0].to_bits())
            });
            let first = links.len();
            for candidate in candidates.drain(..) {
                let link = self.choose(&mut aim, &candidate, &links[first..]);
                links.extend(link.filter(|link| self.beats_the_ground(search, link)));
            }
        }
        links
    }

    /// The kinds of flight that can start at a waypoint.
    fn ways_off(&self, stop: u32) -> impl Iterator<Item = MoveKind> + use<> {
        let usual = match self.ground.stops[stop as usize].footing {
            Footing::Loose => None,
            Footing::Brink => Some(MoveKind::Drop),
            _ => Some(MoveKind::Jump),
        };
        let WaypointPlacer { outline, tracks, options, .. } = self.marker;
        let can_sink = options.drop_through
            && usual == Some(MoveKind::Jump)
            && tracks
                .floors_at(self.position(stop))
                .any(|floor| outline.segments[floor.segment as usize].material == Material::OneWay);
        usual.into_iter().chain(can_sink.then_some(MoveKind::DropThrough))
    }

    fn uses_ladder(&self, ends: [u32; 2]) -> bool {
        ends.into_iter().any(|stop| self.ground.is_rung(stop))
    }

    fn beats_the_ground(&self, search: &mut Search, link: &PlatformLink) -> bool {
        let reluctance = if self.uses_ladder([link.from, link.to]) { LADDER_RELUCTANCE } else { 1.0 };
        !self.ground.walks_within(search, link, (link.duration + self.worth) * reluctance)
    }

    fn candidate(&self, aim: &Aim, [from, to]: [u32; 2], kind: MoveKind) -> Option<Candidate> {
        let [start, end] = [from, to].map(|stop| self.ground.stops[stop as usize]);
        let (options, offset) = (self.marker.options, end.position - start.position);
        let running = offset.x.abs() / options.run_speed();
        let shares_platform = self.places[from as usize].platform == self.places[to as usize].platform;
        let by_ground = if shares_platform { self.along(from, to) } else { f64::INFINITY };
        if by_ground <= running + self.worth || !options.allows(offset, self.marker.outline.weld) {
            return None;
        }
        let times = match kind {
            MoveKind::Jump => aim.jump_times(offset)?,
            // Straight down, the body would never have left the ledge.
            MoveKind::Drop if offset.x.abs() <= self.marker.outline.weld => return None,
            MoveKind::DropThrough if offset.y >= -self.marker.outline.weld => return None,
            _ => aim.drop_times(offset)?,
        };
        // A landing at the very end of a floor, against a wall, would also be a collision.
        let has_room = || self.ground.walks(to).any(|walk| walk.velocity.x * offset.x >= 0.0);
        if !(has_room() || self.ground.is_rung(to)) {
            return None;
        }
        let is_awkward =
            [start, end].iter().any(|stop| stop.footing == Footing::Toe) || self.uses_ladder([from, to]);
        let delay = ((times[0] - running) / self.worth * 8.0) as i64;
        (by_ground > times[0] + self.worth).then_some(Candidate { from, to, kind, times, is_awkward, delay })
    }

    fn choose(&self, aim: &mut Aim, candidate: &Candidate, chosen: &[PlatformLink]) -> Option<PlatformLink> {
        let &Candidate { from, to, kind, times, is_awkward, .. } = candidate;
        let options = self.marker.options;
        let worth = if is_awkward {
            4.0 * self.worth + 2.0 * options.body.x / options.run_speed()
        } else {
            self.worth
        };
        let by_way_of =
            |link: &PlatformLink| self.along(from, link.from) + link.duration + self.along(link.to, to);
        let to_beat = chosen.iter().map(by_way_of).fold(f64::INFINITY, f64::min) - worth;
        if times[0] >= to_beat {
            return None;
        }
        let mut slopes = [0.0; 2];
        for (slope, walk) in slopes.iter_mut().zip(self.ground.walks(to)) {
            *slope = walk.velocity.y / walk.velocity.x;
        }
        let mut ends = [from, to].map(|stop| self.position(stop));
        if kind == MoveKind::DropThrough {
            // From just inside a floor, a one-way one lets go and a solid one blocks.
            ends[0].y -= 2.0 * self.marker.tracks.tolerance;
        }
        let (flight, duration) = aim.solve(ends, times, slopes)?;
        // Rounding must not take a speed past its limit, or give a drop any lift.
        let most =
            dvec2(options.run_speed(), if kind == MoveKind::Jump { options.jump_speed() } else { 0.0 });
        let mut velocity = flight.velocity.clamp(dvec2(-most.x, 0.0), most);
        if duration == times[1] {
            velocity.y = most.y;
        }
        (duration < to_beat).then_some(PlatformLink { from, to, kind, velocity, duration })
    }
}
