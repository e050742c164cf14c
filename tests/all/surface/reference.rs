//! Checks of a surface graph against its triangles, by methods that the library does not use.

use clearway::{Graph, Point, Surface};
use glam::DVec3;
use petgraph::graph::DiGraph;

pub type Triangle = [DVec3; 3];

pub fn vector(point: Point) -> DVec3 {
    DVec3::from_slice(&point)
}

/// The source triangles, read from the file by the layout that the manual gives.
pub fn triangles(surface: &Surface) -> Vec<Triangle> {
    let bytes = &crate::support::damage::inflated(&surface.to_bytes())[20..];
    let count = |at: usize| bytemuck::pod_read_unaligned::<u64>(&bytes[at..at + 8]) as usize;
    let vertices: Vec<[f64; 3]> = bytemuck::pod_collect_to_vec(&bytes[64..][..24 * count(56)]);
    let next = 64 + 24 * vertices.len();
    let corners: Vec<[u32; 3]> = bytemuck::pod_collect_to_vec(&bytes[next + 8..][..12 * count(next)]);
    corners.iter().map(|corners| corners.map(|vertex| vertices[vertex as usize].into())).collect()
}

/// Möller and Trumbore's test, without the segment's very ends.
fn crosses([from, to]: [DVec3; 2], [a, b, c]: Triangle) -> bool {
    let (direction, first, second, offset) = (to - from, b - a, c - a, from - a);
    let (p, q) = (direction.cross(second), offset.cross(first));
    let scale = 1.0 / first.dot(p);
    let (u, v, share) = (offset.dot(p) * scale, direction.dot(q) * scale, second.dot(q) * scale);
    scale.abs() < 1e12 && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (1e-9..1.0 - 1e-9).contains(&share)
}

fn distance(point: DVec3, [a, b, c]: Triangle) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a).normalize(), [[a, b], [b, c], [c, a]]);
    if edges.iter().all(|&[p, q]| (q - p).cross(point - p).dot(normal) >= 0.0) {
        return normal.dot(point - a).abs();
    }
    let to_edge = |[p, q]: [DVec3; 2]| {
        point.distance(p.lerp(q, ((point - p).dot(q - p) / p.distance_squared(q)).clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
}

/// The triangles whose boxes come within a margin of the box round some points.
fn near<'a>(
    triangles: &'a [Triangle],
    points: &[DVec3],
    margin: f64,
) -> impl Iterator<Item = Triangle> + use<'a> {
    let low = (points.iter().copied().fold(DVec3::MAX, DVec3::min) - margin).to_array();
    let high = (points.iter().copied().fold(DVec3::MIN, DVec3::max) + margin).to_array();
    let is_apart = |[a, b, c]: [f64; 3], low: f64, high: f64| {
        (a < low && b < low && c < low) || (a > high && b > high && c > high)
    };
    triangles.iter().copied().filter(move |[a, b, c]| {
        !is_apart([a.x, b.x, c.x], low[0], high[0])
            && !is_apart([a.z, b.z, c.z], low[2], high[2])
            && !is_apart([a.y, b.y, c.y], low[1], high[1])
    })
}

/// Each end is a position and a normal.
pub fn assert_shot_is_clear(surface: &Surface, triangles: &[Triangle], [from, to]: [[DVec3; 2]; 2]) {
    let (offset, radius) = (to[0] - from[0], surface.radius());
    assert!(
        offset.length() <= surface.range() * (1.0 + 1e-12)
            && from[1].dot(offset) > 0.0
            && to[1].dot(offset) < 0.0
    );
    let centres =
        [from, to].map(|[position, normal]| position + normal * (radius + surface.spacing() * 1e-4));
    for triangle in near(triangles, &centres, radius) {
        let clears =
            |step: u8| distance(centres[0].lerp(centres[1], f64::from(step) / 40.0), triangle) >= radius;
        assert!(
            !crosses(centres, triangle) && (radius == 0.0 || (0..=40).all(clears)),
            "{from:?} to {to:?} meets {triangle:?}"
        );
    }
}

fn perches(graph: &Graph) -> Vec<[DVec3; 2]> {
    graph.nodes().map(|node| [node.position, node.normal.unwrap()].map(vector)).collect()
}

pub fn assert_links_are_clear(surface: &Surface) {
    use rayon::prelude::*;
    let (graph, triangles) = (surface.graph(), triangles(surface));
    let (perches, edges) = (perches(&graph), graph.edges().collect::<Vec<_>>());
    edges.par_chunk_by(|a, b| a.from == b.from).for_each(|links| {
        let ends: Vec<DVec3> =
            links.iter().flat_map(|link| [perches[link.from][0], perches[link.to][0]]).collect();
        let local: Vec<Triangle> = near(&triangles, &ends, 2.0 * surface.radius() + 0.01).collect();
        links
            .iter()
            .for_each(|link| assert_shot_is_clear(surface, &local, [perches[link.from], perches[link.to]]));
    });
}

/// Samples every triangle, several times to a spacing. A sample with no like-facing point within a spacing
/// must be hidden: from the open sky, and from the nearest points of the graph's largest island.
pub fn assert_covered(surface: &Surface) -> usize {
    let (graph, triangles, spacing) = (surface.graph(), triangles(surface), surface.spacing());
    let (perches, mut random) = (perches(&graph), fastrand::Rng::with_seed(5));
    let tree = rstar::RTree::bulk_load(
        perches
            .iter()
            .map(|[at, normal]| rstar::primitives::GeomWithData::new(at.to_array(), *normal))
            .collect(),
    );
    let largest = components(&graph).into_iter().max_by_key(Vec::len).unwrap();
    let (mut samples, mut uncovered) = (0, Vec::new());
    for &[a, b, c] in &triangles {
        let cross = (b - a).cross(c - a);
        // The manual says that a triangle this thin is a seam and no surface.
        if cross.length() < 1e-4 * spacing * a.distance(b).max(b.distance(c)).max(c.distance(a)) {
            continue;
        }
        for _ in 0..2 + ((cross.length() * 8.0 / spacing + a.distance(b) + a.distance(c)) / spacing) as usize
        {
            let (root, share, normal) = (random.f64().sqrt(), random.f64(), cross.normalize());
            let at = a.lerp(b.lerp(c, share), root);
            samples += 1;
            if !tree
                .locate_within_distance(at.to_array(), spacing * spacing)
                .any(|point| point.data.dot(normal) > 0.76)
            {
                uncovered.push([at + normal * spacing * 1e-4, normal]);
            }
        }
    }
    random.shuffle(&mut uncovered);
    let sky = 2.0 * surface.bounds()[0].distance(surface.bounds()[1]);
    let is_exposed = |&&[at, normal]: &&[DVec3; 2]| {
        let mut viewers: Vec<DVec3> = largest
            .iter()
            .map(|&point| perches[point])
            .filter(|&[position, facing]| facing.dot(at - position) > 0.0 && normal.dot(position - at) > 0.0)
            .map(|[position, facing]| position + facing * spacing * 1e-4)
            .collect();
        viewers.sort_by_key(|viewer| viewer.distance(at).to_bits());
        let local: Vec<Triangle> = near(&triangles, &[at], 3.0 * spacing).collect();
        let sees = |&viewer: &DVec3| {
            [&local, &triangles].iter().all(|all| !all.iter().any(|&it| crosses([at, viewer], it)))
        };
        viewers.iter().take(12).chain([&(at + normal * sky)]).any(sees)
    };
    let exposed: Vec<_> = uncovered.iter().take(1500).filter(is_exposed).collect();
    println!(
        "{} points, {samples} samples, {} uncovered, {} exposed",
        perches.len(),
        uncovered.len(),
        exposed.len()
    );
    assert!(exposed.is_empty(), "{exposed:?}");
    samples
}

/// The strongly connected components, in one order.
pub fn components(graph: &Graph) -> Vec<Vec<usize>> {
    let mut peer = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = graph.nodes().map(|_| peer.add_node(())).collect();
    peer.extend_with_edges(graph.edges().map(|edge| (nodes[edge.from], nodes[edge.to])));
    let indices =
        |component: Vec<petgraph::graph::NodeIndex>| component.iter().map(|node| node.index()).collect();
    let mut components: Vec<Vec<usize>> =
        petgraph::algo::kosaraju_scc(&peer).into_iter().map(indices).collect();
    components.iter_mut().for_each(|component| component.sort_unstable());
    components.sort_unstable();
    components
}

pub fn most_links(graph: &Graph) -> usize {
    graph.edges().collect::<Vec<_>>().chunk_by(|a, b| a.from == b.from).map(<[_]>::len).max().unwrap_or(0)
}
