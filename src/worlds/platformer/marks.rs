//! Chooses where waypoints go. Marks that coincide are merged later.

use glam::{DVec2, dvec2};
use rayon::prelude::*;

use super::flight::Flight;
use super::level::Material;
use super::obstacles::Obstacles;
use super::options::PlatformerOptions;
use super::outline::WeldedLevel;
use super::tracks::{Track, Tracks};
use crate::base::geom::orient;
use crate::values::error::{Error, Result};

const MAX_WAYPOINTS: f64 = 8e6;
/// How many sideways speeds are tried, each way of leaving a ledge, to find what lies far below it.
const PROBES: u32 = 12;

/// How well the body is held up. Where marks merge, the last in this order decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footing {
    /// Only the edge of the body is on the ledge. Jumps use it when nothing firmer will do.
    Toe,
    Firm,
    /// The body just spans a gap, so it can only walk on.
    Loose,
    /// The body is just leaving the ledge, so it can only drop.
    Brink,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub position: DVec2,
    pub segment: u32,
    pub footing: Footing,
    /// It is exactly an end of its segment.
    pub is_end: bool,
    /// The launch point, high above, whose probe landed here.
    pub reached_from: Option<DVec2>,
}

pub struct WaypointPlacer<'a> {
    pub outline: &'a WeldedLevel,
    pub obstacles: &'a Obstacles<'a>,
    pub tracks: &'a Tracks,
    pub options: &'a PlatformerOptions,
}

/// Even in the largest level, every landing this far below a waypoint is tried. Probes look lower.
pub fn search_depth(options: &PlatformerOptions, spacing: f64) -> f64 {
    (3.0 * options.apex()).max(4.0 * spacing)
}

fn mark(track: &Track, position: DVec2) -> Mark {
    Mark { position, segment: track.segment, footing: Footing::Firm, is_end: false, reached_from: None }
}

impl WaypointPlacer<'_> {
    pub fn marks(&self) -> Result<Vec<Mark>> {
        let (tracks, spacing) = (&self.tracks.all, self.outline.spacing);
        if tracks.iter().all(|track| track.is_ladder) {
            return Err(Error::invalid(
                "there is nowhere to stand; check --body, --slope and which layer is solid",
            ));
        }
        let count: f64 =
            tracks.iter().map(|track| track.ends[0].distance(track.ends[1]) / spacing + 2.0).sum();
        if count > MAX_WAYPOINTS {
            return Err(Error::invalid(format!(
                "a spacing of {spacing} would make about {count:.0} waypoints, and the limit is {MAX_WAYPOINTS}; \
                 raise --spacing"
            )));
        }
        let of_track =
            |track: &Track| if track.is_ladder { self.on_ladder(track) } else { self.on_floor(track) };
        Ok(tracks.par_iter().flat_map_iter(of_track).collect())
    }

    fn evenly(&self, track: &Track, [a, b]: [DVec2; 2]) -> impl Iterator<Item = Mark> {
        let count = (a.distance(b) / self.outline.spacing - 1e-3).ceil().max(2.0);
        (1..count as u32).map(move |step| mark(track, a + (b - a) * f64::from(step) / count))
    }

    fn on_ladder(&self, ladder: &Track) -> Vec<Mark> {
        let [a, b] = ladder.ends;
        let crossing = |floor: &Track| {
            let [before, after] = floor.ends.map(|end| orient(a, b, end));
            let point = floor.ends[0].lerp(floor.ends[1], before / (before - after));
            let is_on_ladder =
                crate::base::geom::distance_to_segment(point, ladder.ends) <= self.tracks.tolerance;
            (before * after <= 0.0 && is_on_ladder).then(|| mark(floor, point))
        };
        let rungs = self.evenly(ladder, ladder.ends).chain(ladder.ends.map(|end| mark(ladder, end)));
        rungs.chain(self.tracks.floors_near(ladder.ends).filter_map(crossing)).collect()
    }

    fn on_floor(&self, track: &Track) -> Vec<Mark> {
        let ([a, b], segment) = (track.ends, self.outline.segments[track.segment as usize].ends);
        let is_level = a.y == b.y;
        let ends = segment.into_iter().filter(|end| is_level && end.y == a.y && (a.x..=b.x).contains(&end.x));
        let mut marks: Vec<Mark> = ends.map(|end| Mark { is_end: true, ..mark(track, end) }).collect();
        // A level track overhangs its segment, and the one at the top of a slope is all overhang.
        let [left, right] =
            if is_level { [a.x.max(segment[0].x), b.x.min(segment[1].x)] } else { [a.x, b.x] };
        if left < right && is_level == (segment[0].y == segment[1].y) {
            marks.extend(self.evenly(track, [track.at(left), track.at(right)]));
        }
        self.at_end(track, a, -1.0, &mut marks);
        self.at_end(track, b, 1.0, &mut marks);
        if self.options.has_physics()
            && self.outline.segments[track.segment as usize].material == Material::OneWay
        {
            self.through(track, &mut marks);
        }
        marks
    }

    /// Both ends of a jump straight up through a one-way platform, where the way up is too narrow for the even spacing to find.
    /// For a character that drops through, also both ends of every way straight down.
    fn through(&self, track: &Track, marks: &mut Vec<Mark>) {
        let ([a, b], drops) = (track.ends, self.options.drop_through);
        let depth =
            if drops { search_depth(self.options, self.outline.spacing) } else { self.options.apex() };
        let hulls = self.obstacles.near([a.min(b) - DVec2::Y * depth, a.max(b)]);
        let sides = hulls.flat_map(|hull| hull.roof).map(|corner| corner.x.clamp(a.x, b.x));
        let mut cuts: Vec<f64> = sides.chain([a.x, b.x]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|next, last| *next - *last <= 4.0 * self.outline.weld);
        let launch = |x: f64| {
            let top = track.at(x);
            self.landing(top - DVec2::Y * self.outline.weld, DVec2::ZERO)
                .filter(|floor| drops || top.y - floor.position.y < depth)
        };
        let floor = |pair: &[f64]| {
            ([pair[0], pair[1]], launch(pair[0].midpoint(pair[1])).map(|floor| floor.position))
        };
        let strips: Vec<([f64; 2], Option<DVec2>)> = cuts.windows(2).map(floor).collect();
        let steepest = self.options.slope.to_radians().tan();
        let is_one_floor =
            |(a, b): (DVec2, DVec2)| (b.y - a.y).abs() <= (b.x - a.x) * steepest + self.outline.weld;
        for shaft in strips.chunk_by(|one, other| one.1.zip(other.1).is_some_and(is_one_floor)) {
            let [left, right] = [shaft[0].0[0], shaft[shaft.len() - 1].0[1]];
            if let Some(floor) =
                launch(left.midpoint(right)).filter(|_| drops || right - left < 2.0 * self.outline.spacing)
            {
                let top = track.at(floor.position.x);
                marks.extend([Mark { reached_from: drops.then_some(top), ..floor }, mark(track, top)]);
            }
        }
    }

    fn at_end(&self, track: &Track, end: DVec2, outwards: f64, marks: &mut Vec<Mark>) {
        let step = 4.0 * self.tracks.tolerance;
        let passes = |other: &Track, side: f64| other.ends.iter().any(|far| (far.x - end.x) * side > step);
        let onward = || self.tracks.floors_at(end).filter(|other| passes(other, outwards));
        if onward().any(|other| other.slope() == track.slope() && passes(other, -outwards)) {
            return;
        }
        let is_brink =
            onward().next().is_none() && self.obstacles.is_open([end, end + DVec2::X * outwards * step]);
        let holds = |floor: &Track| {
            let [left, _, right] = self.obstacles.hulls[floor.segment as usize].roof;
            (left.x + step..right.x - step).contains(&end.x)
        };
        let footing = match is_brink {
            true => Footing::Brink,
            false if self.tracks.floors_at(end).any(holds) => Footing::Firm,
            false => Footing::Loose,
        };
        marks.push(Mark { footing, ..mark(track, end) });
        if onward().next().is_some() || !self.options.has_physics() {
            return;
        }
        if self.options.margin > 0.0 {
            marks.extend(self.past_margin(end, outwards));
        }
        let grip = (self.obstacles.body.x * 0.05).max(self.outline.spacing * 0.01);
        if !is_brink {
            let launch =
                self.run_up(end, outwards * step).map(|distance| end.x - outwards * (distance + grip));
            let on_track = launch.filter(|x| (track.ends[0].x..track.ends[1].x).contains(x));
            return marks.extend(on_track.map(|x| mark(track, track.at(x))));
        }
        let toe = track.at(end.x - outwards * grip.min((track.ends[1].x - track.ends[0].x) / 2.0));
        marks.push(Mark { footing: Footing::Toe, ..mark(track, toe) });
        marks.extend(self.below(end, outwards * grip));
        self.probe([end, toe], outwards, marks);
    }

    /// The nearest landing to the end of a floor that the margin allows.
    fn past_margin(&self, end: DVec2, outwards: f64) -> impl Iterator<Item = Mark> {
        let distance = self.options.margin + 4.0 * self.outline.weld;
        let (x, rise) = (end.x - outwards * distance, distance * self.options.slope.to_radians().tan());
        let floors = self.tracks.floors_near([dvec2(x, end.y - rise), dvec2(x, end.y + rise)]);
        floors
            .filter(move |floor| (floor.ends[0].x..floor.ends[1].x).contains(&x))
            .map(move |floor| mark(floor, floor.at(x)))
    }

    /// How far before a low obstacle the longest jump over it starts, if the even spacing would miss that.
    fn run_up(&self, end: DVec2, step: f64) -> Option<f64> {
        let (ahead, gravity) = (end + DVec2::X * step, self.options.gravity());
        let top = self.obstacles.blocker(&Flight::straight(end, ahead), 1.0).and_then(|_| {
            self.obstacles.near([ahead; 2]).flat_map(|hull| hull.roof).map(|corner| corner.y).reduce(f64::max)
        })?;
        let jump = Flight { from: end, velocity: DVec2::Y * self.options.jump_speed(), gravity };
        let [rise, _] = jump.time_above(DVec2::Y, top)?;
        Some(rise * self.options.run_speed()).filter(|&distance| distance < self.outline.spacing * 0.75)
    }

    /// The floor just clear of a ledge: the only way down a narrow shaft, and the only way up it.
    fn below(&self, brink: DVec2, grip: f64) -> Option<Mark> {
        let starts = [4.0, 1.0, 0.1].map(|share| brink + DVec2::X * grip * share);
        let from = starts.into_iter().find(|&start| self.obstacles.is_open([brink, start]))?;
        let landing = self.landing(from, DVec2::ZERO)?;
        Some(Mark { reached_from: Some(brink), ..landing })
    }

    fn probe(&self, [brink, toe]: [DVec2; 2], outwards: f64, marks: &mut Vec<Mark>) {
        let deep = brink.y - search_depth(self.options, self.outline.spacing);
        if deep < self.obstacles.bottom {
            return;
        }
        let first = marks.len();
        for (from, rise) in [(brink, 0.0), (toe, self.options.jump_speed())] {
            for share in (1..=PROBES).map(|step| 0.999 * f64::from(step) / f64::from(PROBES)) {
                let landing = self.landing(from, dvec2(outwards * share * self.options.run_speed(), rise));
                if let Some(landing) = landing.filter(|landing| landing.position.y < deep)
                    && marks[first..].iter().all(|known| known.segment != landing.segment)
                {
                    marks.push(Mark { reached_from: Some(from), ..landing });
                }
            }
        }
    }

    fn landing(&self, from: DVec2, velocity: DVec2) -> Option<Mark> {
        let gravity = self.options.gravity();
        let stretch = gravity.descent_to(-self.outline.spacing.max(self.options.apex()), velocity.y)?;
        let point = self.obstacles.cast(&Flight { from, velocity, gravity }, stretch)?;
        let floor = self.tracks.floors_at(point).min_by_key(|floor| floor.segment)?;
        Some(mark(floor, floor.at(point.x)))
    }
}
