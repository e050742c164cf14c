//! One drawing of a floor, turned and shifted, as each kind of world that is walked.

use clearway::{
    AreaPlan, Areas, Hit, Map, Navmesh, NavmeshOptions, Path, Point, Query, QueryError, Up, WallSegment,
};
use glam::{DVec2, dvec2};

/// Turns and shifts that keep round numbers round, and others that do not.
pub const PLACINGS: [Placing; 5] = [
    Placing { degrees: 0.0, shift: dvec2(0.0, 0.0) },
    Placing { degrees: 0.0, shift: dvec2(-3.7, 100.1) },
    Placing { degrees: 90.0, shift: dvec2(0.3, 0.6) },
    Placing { degrees: 15.0, shift: dvec2(0.0, 0.0) },
    Placing { degrees: 217.0, shift: dvec2(-41.3, 7.9) },
];

#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub degrees: f64,
    pub shift: DVec2,
}

impl Placing {
    pub fn at(self, point: impl Into<DVec2>) -> DVec2 {
        DVec2::from_angle(self.degrees.to_radians()).rotate(point.into()) + self.shift
    }
}

#[derive(Clone, Debug)]
pub enum Walked {
    /// With the number of components in its points.
    Map(Box<Map>, usize),
    Navmesh(Box<Navmesh>),
    Areas(Box<Areas>),
}

macro_rules! each {
    ($walked:expr, $world:ident => $call:expr) => {
        match $walked {
            Walked::Map($world, _) => $call,
            Walked::Navmesh($world) => $call,
            Walked::Areas($world) => $call,
        }
    };
}

pub fn in_plan(point: Point) -> DVec2 {
    dvec2(point[0], point[point.len() - 1])
}

/// A level floor of convex quadrilaterals.
pub fn scene(quads: &[[DVec2; 4]]) -> clearway::Scene {
    let lift = |corner: DVec2| glam::dvec3(corner.x, 0.0, corner.y);
    quads.iter().fold(super::soup::Soup::default(), |soup, quad| soup.quad(quad.map(lift))).scene()
}

/// The rectangles between some lines, less those whose middles are blocked.
pub fn tiles(
    placing: Placing,
    xs: &[f64],
    ys: &[f64],
    is_free: impl Fn(f64, f64) -> bool,
) -> Vec<[DVec2; 4]> {
    let boxes = xs.windows(2).flat_map(|x| ys.windows(2).map(move |y| [x[0], x[1], y[0], y[1]]));
    let free = boxes.filter(|&[x0, x1, y0, y1]| is_free(x0.midpoint(x1), y0.midpoint(y1)));
    free.map(|[x0, x1, y0, y1]| [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|corner| placing.at(corner)))
        .collect()
}

impl Walked {
    /// The worlds whose walls are exactly those of the floor.
    pub fn exact(quads: &[[DVec2; 4]]) -> [Self; 2] {
        let mut plan = AreaPlan::new();
        for (id, quad) in quads.iter().enumerate() {
            plan.add_area(&id.to_string(), &quad.map(<[f64; 2]>::from));
        }
        let navmesh = Navmesh::new(&scene(quads), &NavmeshOptions::new().up(Up::Y)).unwrap();
        [Self::Navmesh(navmesh.into()), Self::Areas(Areas::new(&plan).unwrap().into())]
    }

    /// Those, and a map with cells of 0.1.
    pub fn all(quads: &[[DVec2; 4]]) -> [Self; 3] {
        let options = clearway::BakeOptions::new().cell_size(0.1).backend(clearway::Backend::Cpu);
        let [navmesh, areas] = Self::exact(quads);
        [navmesh, areas, Self::Map(clearway::bake(&scene(quads), &options).unwrap().into(), 3)]
    }

    pub fn edit(&mut self, edit: &clearway::Edit) -> clearway::Change {
        each!(self, world => world.edit(edit)).unwrap()
    }

    pub fn filtered(&self, filter: &clearway::Filter) -> Self {
        let mut copy = self.clone();
        each!(&mut copy, world => **world = world.filtered(filter).unwrap());
        copy
    }

    pub fn world(&self) -> clearway::World {
        each!(self, world => (**world).clone().into())
    }

    pub fn point(&self, DVec2 { x, y }: DVec2) -> Point {
        match self {
            Self::Areas(_) | Self::Map(_, 2) => [x, y].into(),
            _ => [x, 0.0, y].into(),
        }
    }

    pub fn path(&self, from: DVec2, to: DVec2, query: &Query) -> Result<Path, QueryError> {
        each!(self, world => world.path(self.point(from), self.point(to), query))
    }

    pub fn nearest(&self, point: DVec2, query: &Query) -> Result<DVec2, QueryError> {
        each!(self, world => world.nearest(self.point(point), query)).map(in_plan)
    }

    pub fn trace(&self, from: DVec2, to: DVec2, query: &Query) -> Option<Hit> {
        each!(self, world => world.trace(self.point(from), self.point(to), query)).unwrap()
    }

    pub fn clearance(&self, point: DVec2) -> f64 {
        each!(self, world => world.clearance(self.point(point))).unwrap()
    }

    pub fn walls_near(&self, point: DVec2, within: f64) -> Result<Vec<WallSegment>, QueryError> {
        each!(self, world => world.walls_near(self.point(point), within, &Query::new()))
    }

    pub fn holds(&self, path: &Path, position: DVec2, query: &Query) -> bool {
        each!(self, world => world.holds(path, self.point(position), query)).unwrap()
    }

    pub fn steer(&self, path: &Path, position: DVec2, query: &Query) -> Result<DVec2, QueryError> {
        each!(self, world => world.steer(path, self.point(position), query)).map(in_plan)
    }

    pub fn slide(&self, from: DVec2, to: DVec2, query: &Query) -> DVec2 {
        in_plan(each!(self, world => world.slide(self.point(from), self.point(to), query)).unwrap())
    }

    /// The positions of an agent that steers along a path to its end.
    #[track_caller]
    pub fn follow(&self, path: &Path, stride: f64, query: &Query) -> Vec<DVec2> {
        let mut track = vec![in_plan(path.points()[0])];
        let goal = in_plan(path.points()[path.points().len() - 1]);
        while let Some(&at) = track.last().filter(|at| at.distance(goal) > 1e-6) {
            let target =
                self.steer(path, at, query).unwrap_or_else(|error| panic!("{error} at {at}: {path:?}"));
            track.push(self.slide(at, at.move_towards(target, stride), query));
            assert!(
                track.len() < 10 + path.points().len() + (1.1 * path.length() / stride) as usize,
                "stuck at {at}: {path:?}"
            );
        }
        track
    }
}
