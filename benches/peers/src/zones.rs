//! Paths among zones and links, beside Detour's and a brute-force search.

use std::collections::HashMap;

use clearway::{Edit, Filter, Link, Map, MoveKind, Obstacle, Point, Query};
use glam::{DVec2, IVec2};

use crate::detour::{Detour, Leg, OffMeshConnection};
use crate::edits::{Site, sites};
use crate::lattice::Lattice;
use crate::measure::{least, on_threads, once, table, thread_clock};
use crate::queries::Run;
use crate::{Result, recast};

const KINDS: [(&str, f64); 3] = [("road", 0.5), ("scrub", 2.0), ("mud", 5.0)];
const ZONES: usize = 100;
const LINKS: usize = 200;
/// The starts, and the goals for each.
const PAIRS: [usize; 2] = [10, 30];

/// A rectangle, counter-clockwise, and the index of its kind.
type Zone = ([DVec2; 4], usize);

struct Course {
    map: Map,
    lattice: Lattice,
    zones: Vec<Zone>,
    /// Each with whether it is one-way.
    links: Vec<([IVec2; 2], bool)>,
    pairs: Vec<[IVec2; 2]>,
}

fn weight_at(zones: &[Zone], at: DVec2) -> f64 {
    let holds = |corners: &[DVec2; 4]| {
        (0..4).all(|side| (corners[(side + 1) % 4] - corners[side]).perp_dot(at - corners[side]) >= 0.0)
    };
    zones.iter().rfind(|zone| holds(&zone.0)).map_or(1.0, |zone| KINDS[zone.1].1)
}

fn on_ground(map: &Map, at: DVec2) -> Point {
    if map.up().is_some() { [at.x, 0.0, at.y].into() } else { at.to_array().into() }
}

fn in_plan(point: Point) -> DVec2 {
    DVec2::new(point[0], point[point.len() - 1])
}

impl Course {
    fn new(site: &Site) -> Result<Self> {
        let (map, mut random) = (site.bake(&site.level)?, fastrand::Rng::with_seed(4));
        let ([low, high], cell) = (map.bounds().map(in_plan), map.cell_size());
        let spacing = (high - low).max_element() / 1024.0;
        let (origin, size) = (low + spacing / 2.0, ((high - low) / spacing).as_ivec2());
        let mut lattice = Lattice { origin, spacing, size, weights: Vec::new(), links: HashMap::new() };
        // Recast erodes by whole cells and straightens its edges, so the points keep clear of that too.
        let (heart, roomy) = (
            map.islands(site.radius)?[0].widest.centre,
            Query::new().radius(site.radius + 3.0 * cell).snap(0.0),
        );
        let points = std::iter::repeat_with(|| IVec2::new(random.i32(0..size.x), random.i32(0..size.y)));
        let mut points =
            points.filter(|&point| map.path(on_ground(&map, lattice.position(point)), heart, &roomy).is_ok());
        let mut point = || points.next().unwrap_or_default();
        let pairs = (0..PAIRS[0]).flat_map(|_| {
            let start = point();
            Vec::from_iter((0..PAIRS[1]).map(|_| [start, point()]))
        });
        let pairs: Vec<[IVec2; 2]> = pairs.collect();
        let ends = std::iter::repeat_with(|| [point(), point()])
            .filter(|[from, to]| (1..100 * 100).contains(&from.distance_squared(*to)));
        let links: Vec<_> = ends.zip([true, false].into_iter().cycle()).take(LINKS).collect();
        let mut shapes = fastrand::Rng::with_seed(5);
        let zone = |index: usize| {
            let (middle, turn) =
                (lattice.position(point()), DVec2::from_angle(shapes.f64() * std::f64::consts::TAU));
            let half = DVec2::new(10.0 + 30.0 * shapes.f64(), 10.0 + 30.0 * shapes.f64()) * spacing;
            (
                [-half, half.with_y(-half.y), half, half.with_x(-half.x)]
                    .map(|corner| middle + turn.rotate(corner)),
                index % KINDS.len(),
            )
        };
        let zones: Vec<Zone> = (0..ZONES).map(zone).collect();
        let weight = |index: i32| {
            let at = lattice.position(IVec2::new(index % size.x, index / size.x));
            let fits = map.clearance(on_ground(&map, at)).is_ok_and(|room| room >= site.radius);
            if fits { weight_at(&zones, at) as f32 } else { f32::INFINITY }
        };
        lattice.weights = (0..size.x * size.y).map(weight).collect();
        for &([from, to], is_one_way) in &links {
            lattice.links.entry(from).or_default().push(to);
            lattice.links.entry(to).or_default().extend((!is_one_way).then_some(from));
        }
        Ok(Self { map, lattice, zones, links, pairs })
    }

    fn point(&self, point: IVec2) -> Point {
        on_ground(&self.map, self.lattice.position(point))
    }

    fn shape(&self, zone: usize) -> Obstacle {
        Obstacle::prism(&self.zones[zone].0.map(Into::into), f64::INFINITY)
    }

    fn link(&self, link: usize) -> Link {
        let ([from, to], is_one_way) = self.links[link];
        Link::new(self.point(from), self.point(to)).one_way(is_one_way)
    }

    fn edited(&self) -> Result<Map> {
        let edit = KINDS.iter().fold(Edit::new(), |edit, &(kind, weight)| edit.weight(kind, weight));
        let edit = (0..ZONES).fold(edit, |edit, zone| {
            edit.zone(format!("z{zone}"), KINDS[self.zones[zone].1].0, self.shape(zone))
        });
        let mut map = self.map.clone();
        map.edit(&(0..LINKS).fold(edit, |edit, link| edit.link(format!("l{link}"), self.link(link))))?;
        Ok(map)
    }

    fn detour(&self, site: &Site) -> Result<Detour> {
        let areas: Vec<_> = self
            .zones
            .iter()
            .map(|(corners, kind)| (corners.map(|corner| corner.as_vec2()), *kind as u8 + 1))
            .collect();
        let connection = |&(ends, is_one_way): &([IVec2; 2], bool)| OffMeshConnection {
            ends: ends.map(|end| in_space(self.point(end))),
            is_one_way,
        };
        let mesh = recast::with_areas(&site.level, site.radius as f32, &areas)?;
        let mut detour = Detour::with_connections(&mesh, &Vec::from_iter(self.links.iter().map(connection)))?;
        // Its estimate takes no cost to be under 1.
        detour.set_costs(|area| {
            KINDS.get(area.wrapping_sub(1)).map_or(1.0, |kind| kind.1) as f32 / KINDS[0].1 as f32
        });
        Ok(detour)
    }

    /// Every library's path is priced here, in small steps. A walk along a border pays the lesser weight.
    fn price(&self, legs: impl Iterator<Item = Leg>) -> f64 {
        let price = |Leg { ends: [from, to], is_link }| {
            let steps = (from.distance(to) / self.lattice.spacing * 8.0).ceil().max(1.0);
            let aside = (to - from).normalize_or_zero().perp() * self.lattice.spacing / 500.0;
            let weight = |step: u32| {
                if is_link {
                    1.0
                } else {
                    let at = from.lerp(to, (f64::from(step) + 0.5) / steps);
                    weight_at(&self.zones, at + aside).min(weight_at(&self.zones, at - aside))
                }
            };
            (0..steps as u32).map(weight).sum::<f64>() * from.distance(to) / steps
        };
        legs.map(price).sum()
    }

    fn excesses(&self, reference: &[f64], cost: impl FnMut([Point; 2]) -> Option<f64>) -> String {
        let costs = self.pairs.iter().map(|pair| pair.map(|end| self.point(end))).map(cost);
        let excesses: Vec<f64> =
            costs.zip(reference).filter_map(|(cost, best)| Some((cost? / best - 1.0) * 100.0)).collect();
        let worst = excesses.iter().copied().fold(f64::MIN, f64::max);
        format!(
            "{:+.2}%, {worst:+.1}% ({} found)",
            excesses.iter().sum::<f64>() / excesses.len() as f64,
            excesses.len()
        )
    }

    fn reference(&self) -> Vec<f64> {
        let of_start = |pairs: &[[IVec2; 2]]| {
            let costs = self.lattice.costs_from(pairs[0][0]);
            Vec::from_iter(
                pairs.iter().map(|pair| self.lattice.index(pair[1]).map_or(f64::NAN, |index| costs[index])),
            )
        };
        self.pairs.chunks(PAIRS[1]).flat_map(of_start).collect()
    }
}

fn in_space(point: Point) -> [f32; 3] {
    [point[0] as f32, 0.0, point[point.len() - 1] as f32]
}

/// The mean time in microseconds to add and to remove one of some things.
fn change_time(map: &Map, add: impl Fn(usize) -> Edit) -> Result<f64> {
    let (mut map, remove) = (map.clone(), Edit::new().remove("new"));
    let mut round =
        || (0..ZONES).try_for_each(|index| map.edit(&add(index)).and_then(|_| map.edit(&remove)).map(drop));
    round()?;
    Ok(least(thread_clock, round) * 1e3 / (2 * ZONES) as f64)
}

pub fn compare() -> Result {
    let mut changes = Vec::new();
    table(
        "Paths among 100 zones and 200 links",
        "Scene | Over brute force: mean, worst | Detour's | Time | Detour's | With no zones or links | Straight after a zone has moved",
    );
    for site in &sites()?[..2] {
        let (course, query) = (Course::new(site)?, Query::new().radius(site.radius));
        let (map, mut detour, reference) = (course.edited()?, course.detour(site)?, course.reference());
        let ours = course.excesses(&reference, |[from, to]| {
            let path = map.path(from, to, &query).ok()?;
            let is_link = |leg: &[Point]| {
                path.moves().iter().any(|step| step.kind == MoveKind::Link && [step.from, step.to] == leg)
            };
            Some(
                course.price(
                    path.points()
                        .windows(2)
                        .map(|leg| Leg { ends: [leg[0], leg[1]].map(in_plan), is_link: is_link(leg) }),
                ),
            )
        });
        let theirs = course.excesses(&reference, |pair| Some(course.price(detour.legs(pair.map(in_space))?)));
        let pairs: Vec<[Point; 2]> =
            course.pairs.iter().map(|pair| pair.map(|end| course.point(end))).collect();
        let [time, plain] = [&map, &course.map]
            .map(|map| Run::new(&pairs, |[from, to]| Some(map.path(from, to, &query).ok()?.cost())).mean());
        let (mut changed, mut zones) = (map.clone(), (0..ZONES).cycle());
        let after_edit = Run::single(&pairs, |[from, to]| {
            changed.edit(&Edit::new().zone("moving", "mud", course.shape(zones.next()?))).ok()?;
            Some(changed.path(from, to, &query).ok()?.cost())
        });
        let their_time = Run::new(&pairs, |pair| detour.length(pair.map(in_space))).mean();
        println!(
            "| {} | {ours} | {theirs} | {time:.0} µs | {their_time:.0} µs ({:.1}×) | {plain:.0} µs ({:.1}×) | {:.1} ms |",
            site.name,
            time / their_time,
            time / plain,
            after_edit.mean() / 1e3
        );

        let ([from, to], bytes, filter) =
            (pairs[0], map.to_bytes(), Filter::new().weight("road", 0.25).close("mud"));
        let load = on_threads(1, || least(thread_clock, || Map::from_bytes(&bytes)));
        let first_use = once(thread_clock, || map.filtered(&filter).map(|map| map.path(from, to, &query))).0;
        let zone = change_time(&map, |index| Edit::new().zone("new", "mud", course.shape(index)))?;
        let link = change_time(&map, |index| Edit::new().link("new", course.link(index)))?;
        let obstacle = change_time(&map, |index| Edit::new().obstacle("new", course.shape(index)))?;
        changes.push(format!(
            "| {} | {first_use:.1} ms | {load:.1} ms | {zone:.0} µs | {link:.0} µs | {obstacle:.0} µs |",
            site.name
        ));
    }
    table(
        "Filters and changes there",
        "Scene | A filter's first path | A load | Changing a zone | A link | An obstacle of the zone's shape",
    );
    changes.iter().for_each(|row| println!("{row}"));
    Ok(())
}
