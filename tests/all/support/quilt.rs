//! A crooked grid of free and blocked quadrilaterals, with slow answers that share no code with the library.

use glam::{DVec2, dvec2};

pub struct Quilt {
    /// Counter-clockwise, each with its column and row.
    pub patches: Vec<([usize; 2], [DVec2; 4])>,
    pub walls: Vec<[DVec2; 2]>,
}

fn side([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    (b - a).perp_dot(point - a)
}

fn crosses(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    crosses_by(first, second, 1e-9)
}

fn crosses_by(first: [DVec2; 2], second: [DVec2; 2], margin: f64) -> bool {
    let straddles = |line: [DVec2; 2], [a, b]: [DVec2; 2]| {
        side(line, a).min(side(line, b)) < -margin && side(line, a).max(side(line, b)) > margin
    };
    straddles(first, second) && straddles(second, first)
}

/// The nearest points of two segments that do not cross.
fn nearest(first: [DVec2; 2], second: [DVec2; 2]) -> [DVec2; 2] {
    let foot = |point: DVec2, [a, b]: [DVec2; 2]| {
        a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(1e-30)).clamp(0.0, 1.0))
    };
    let pairs = first
        .map(|end| [end, foot(end, second)])
        .into_iter()
        .chain(second.map(|end| [foot(end, first), end]));
    pairs.min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1]))).unwrap()
}

impl Quilt {
    /// Some columns are wide, so that corners face the middles of long walls.
    pub fn new(random: &mut fastrand::Rng, [columns, rows]: [usize; 2], blocked_share: f64) -> Self {
        let (turn, stretch) = (DVec2::from_angle(random.f64() * 6.0), 1.0 + random.f64() * 3.0);
        let mut corner = |x: usize, y: usize| {
            turn.rotate(dvec2((x as f64 + random.f64() * 0.45) * stretch, y as f64 + random.f64() * 0.45))
        };
        let corners: Vec<Vec<DVec2>> =
            (0..=columns).map(|x| (0..=rows).map(|y| corner(x, y)).collect()).collect();
        let cells = (0..columns)
            .flat_map(|x| (0..rows).map(move |y| [x, y]))
            .filter(|_| random.f64() > blocked_share);
        let patch = |[x, y]: [usize; 2]| {
            ([x, y], [corners[x][y], corners[x + 1][y], corners[x + 1][y + 1], corners[x][y + 1]])
        };
        let patches: Vec<_> = cells.map(patch).collect();
        let sides: Vec<[DVec2; 2]> =
            patches.iter().flat_map(|(_, quad)| (0..4).map(|at| [quad[at], quad[(at + 1) % 4]])).collect();
        let walls = sides.iter().copied().filter(|&[a, b]| !sides.contains(&[b, a])).collect();
        Self { patches, walls }
    }

    pub fn patch_at(&self, point: DVec2) -> Option<usize> {
        self.patches
            .iter()
            .position(|(_, quad)| (0..4).all(|at| side([quad[at], quad[(at + 1) % 4]], point) > -1e-7))
    }

    pub fn clearance(&self, segment: [DVec2; 2]) -> f64 {
        let gap = |&wall: &[DVec2; 2]| {
            let [a, b] = nearest(segment, wall);
            if crosses(segment, wall) { -1.0 } else { a.distance(b) }
        };
        self.walls.iter().map(gap).fold(f64::INFINITY, f64::min)
    }

    /// Whether a segment crosses a wall by more than a point that touches one may be rounded.
    pub fn cuts_a_wall(&self, segment: [DVec2; 2]) -> bool {
        self.walls.iter().any(|&wall| crosses_by(segment, wall, 1e-5))
    }

    /// A random point where a disc fits, if one turns up.
    pub fn point(&self, random: &mut fastrand::Rng, radius: f64) -> Option<DVec2> {
        let mut points = (0..40).map(|_| {
            let [a, b, c, d] = self.patches[random.usize(..self.patches.len())].1;
            let share = random.f64();
            a.lerp(b, share).lerp(d.lerp(c, share), random.f64())
        });
        points.find(|&point| self.clearance([point; 2]) > radius + 1e-6)
    }

    #[track_caller]
    pub fn assert_walkable(&self, line: &[DVec2], radius: f64) {
        for leg in line.windows(2) {
            let clearance = self.clearance([leg[0], leg[1]]);
            assert!(clearance >= radius - 1e-6, "{leg:?} keeps {clearance} of {radius}");
            assert!(
                (0..=8).all(|step| self.patch_at(leg[0].lerp(leg[1], f64::from(step) / 8.0)).is_some()),
                "{leg:?} leaves the floor"
            );
        }
    }

    pub fn connects(&self, ends: [DVec2; 2], radius: f64) -> bool {
        super::barriers::are_connected(self.walls.len(), |index, other| {
            let [near, far] = nearest(self.walls[index], self.walls[other]);
            let link = [self.walls[index][0], near, far, self.walls[other][0]];
            (near.distance(far) < (2.0 * radius).max(1e-9))
                .then(|| link.windows(2).filter(|leg| crosses([leg[0], leg[1]], ends)).count())
        })
    }
}
