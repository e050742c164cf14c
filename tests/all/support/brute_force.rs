//! Slow answers on a grid of blocked squares, sharing no code with the library.

pub type Xy = [f64; 2];

pub fn cross(a: Xy, b: Xy, c: Xy) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

pub fn distance(a: Xy, b: Xy) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn crosses(a: Xy, b: Xy, c: Xy, d: Xy) -> bool {
    cross(a, b, c) * cross(a, b, d) < 0.0 && cross(c, d, a) * cross(c, d, b) < 0.0
}

pub fn along(a: Xy, b: Xy, share: f64) -> Xy {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn to_segment(point: Xy, a: Xy, b: Xy) -> f64 {
    let dot = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    distance(point, along(a, b, (dot / distance(a, b).powi(2).max(1e-30)).clamp(0.0, 1.0)))
}

fn nearest_in_square(square: Xy, point: Xy) -> Xy {
    [0, 1].map(|axis| point[axis].clamp(square[axis], square[axis] + 1.0))
}

fn corners([x, y]: Xy) -> [Xy; 4] {
    [[x, y], [x + 1.0, y], [x + 1.0, y + 1.0], [x, y + 1.0]]
}

pub struct Grid {
    pub size: [i32; 2],
    pub free: Vec<bool>,
    /// The least corner of each blocked square, with a ring of them round the map.
    squares: Vec<Xy>,
}

impl Grid {
    pub fn new(size: [i32; 2], free: Vec<bool>) -> Self {
        let mut grid = Self { size, free, squares: Vec::new() };
        let cells = (-1..=size[1]).flat_map(|y| (-1..=size[0]).map(move |x| [f64::from(x), f64::from(y)]));
        grid.squares = cells.filter(|&cell| !grid.is_free(cell)).collect();
        grid
    }

    pub fn is_free(&self, point: Xy) -> bool {
        let [x, y] = point.map(|value| value.floor() as i32);
        (0..self.size[0]).contains(&x)
            && (0..self.size[1]).contains(&y)
            && self.free[(y * self.size[0] + x) as usize]
    }

    pub fn clearance(&self, point: Xy) -> f64 {
        self.squares
            .iter()
            .map(|&square| distance(point, nearest_in_square(square, point)))
            .fold(f64::INFINITY, f64::min)
    }

    /// Whether a disc can slide along a segment.
    pub fn admits(&self, a: Xy, b: Xy, radius: f64) -> bool {
        let in_the_way = |&square: &Xy| {
            let corners = corners(square);
            to_segment(square, a, b) < radius + 1.5
                && ([a, b]
                    .into_iter()
                    .any(|end| distance(end, nearest_in_square(square, end)) < radius - 1e-6)
                    || corners.into_iter().any(|corner| to_segment(corner, a, b) < radius - 1e-6))
        };
        !self.squares.iter().any(in_the_way) && self.admits_point(a, b)
    }

    /// A point may touch walls, but not enter one or slip between two that meet at a corner.
    fn admits_point(&self, a: Xy, b: Xy) -> bool {
        let mut shares = vec![0.0, 1.0];
        for axis in 0..2 {
            shares.extend(
                (0..=self.size[axis])
                    .map(|line| (f64::from(line) - a[axis]) / (b[axis] - a[axis]))
                    .filter(|share| *share > 1e-9 && *share < 1.0 - 1e-9),
            );
        }
        shares.sort_by(f64::total_cmp);
        let around = |[x, y]: Xy| {
            [[-1e-7, -1e-7], [1e-7, -1e-7], [1e-7, 1e-7], [-1e-7, 1e-7]]
                .map(|[dx, dy]| self.is_free([x + dx, y + dy]))
        };
        let is_pinch = |share: f64| {
            matches!(around(along(a, b, share)), [true, false, true, false] | [false, true, false, true])
        };
        shares.windows(2).all(|pair| around(along(a, b, pair[0].midpoint(pair[1]))).contains(&true))
            && !shares[1..shares.len() - 1].iter().copied().any(is_pinch)
    }

    pub fn connects(&self, start: Xy, goal: Xy, radius: f64) -> bool {
        super::barriers::are_connected(self.squares.len(), |index, other| {
            let squares = [self.squares[index], self.squares[other]];
            let [here, there] = squares.map(|[x, y]| [x + 0.5, y + 0.5]);
            if (here[0] - there[0]).abs().max((here[1] - there[1]).abs()) > 2.0 * radius + 1.0 {
                return None;
            }
            let near = nearest_in_square(squares[0], there);
            let far = nearest_in_square(squares[1], near);
            let is_passable = distance(near, far) > 0.0 && distance(near, far) >= 2.0 * radius - 1e-9;
            let link = [here, near, far, there];
            (!is_passable).then(|| link.windows(2).filter(|leg| crosses(leg[0], leg[1], start, goal)).count())
        })
    }

    /// The shortest distance for a point, by Dijkstra over every pair of corners.
    pub fn shortest(&self, start: Xy, goal: Xy) -> f64 {
        let juts_out = |&[x, y]: &Xy| {
            corners([x - 0.5, y - 0.5]).into_iter().filter(|&cell| self.is_free(cell)).count() == 3
        };
        let mut open: Vec<(f64, Xy)> = self
            .squares
            .iter()
            .flat_map(|&square| corners(square))
            .filter(juts_out)
            .chain([goal])
            .map(|point| (f64::INFINITY, point))
            .collect();
        let mut at = (0.0, start);
        while at.1 != goal {
            for (cost, point) in &mut open {
                let through = at.0 + distance(at.1, *point);
                if through < *cost && self.admits_point(at.1, *point) {
                    *cost = through;
                }
            }
            at = open.swap_remove((0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0)).unwrap());
        }
        at.0
    }
}
