//! A graph as OBJ lines, to lay over the level in a modelling program.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::values::graph::{Graph, GraphMarks};
use crate::values::path::Path;

const SEGMENTS_PER_DISC: u32 = 24;

struct Obj {
    text: String,
    vertices: usize,
}

impl Obj {
    /// Returns the number of the first.
    fn add_vertices(&mut self, points: impl Iterator<Item = DVec3>) -> usize {
        let first = self.vertices + 1;
        for DVec3 { x, y, z } in points {
            self.text += &format!("v {x:.5} {y:.5} {z:.5}\n");
            self.vertices += 1;
        }
        first
    }

    /// One element to a segment, since not every importer reads longer ones.
    fn add_polyline(&mut self, points: impl Iterator<Item = DVec3>) {
        for vertex in self.add_vertices(points)..self.vertices {
            self.text += &format!("l {vertex} {}\n", vertex + 1);
        }
    }
}

/// A user's name, with nothing in it that would end a statement or join it to the next.
pub fn word(name: &str) -> String {
    name.replace(
        |letter: char| {
            letter.is_control() || (letter.is_whitespace() && letter != ' ') || "\\#".contains(letter)
        },
        "_",
    )
}

/// The objects are `waypoints` with their links, `corridors` with a circle for each disc, `zones_KIND`, `links_KIND`, and
/// `path_1` onwards.
pub fn overlay(graph: &Graph, paths: &[Path]) -> String {
    let mut obj = Obj { text: "o waypoints\n".into(), vertices: 0 };
    let first = obj.add_vertices(graph.nodes().map(|node| node.position.vector()));
    obj.text.extend(graph.links().iter().map(|[from, to]| format!("l {} {}\n", first + from, first + to)));

    obj.text += "o corridors\n";
    for (centre, radius) in graph.nodes().filter_map(|node| Some((node.position.vector(), node.radius?))) {
        let spoke =
            |step: u32| DVec2::from_angle(TAU * f64::from(step) / f64::from(SEGMENTS_PER_DISC)).extend(0.0);
        obj.add_polyline(
            (0..=SEGMENTS_PER_DISC).map(|step| centre + graph.axes.upright(spoke(step)) * radius),
        );
    }
    if let Some(GraphMarks { frame, zones, links }) = graph.marks.as_deref() {
        let mut objects = BTreeMap::<String, Vec<[DVec3; 2]>>::new();
        zones.iter().for_each(|(zone, lines)| {
            objects.entry(format!("zones_{}", zone.kind)).or_default().extend(lines)
        });
        links
            .iter()
            .for_each(|link| objects.entry(format!("links_{}", link.kind)).or_default().extend(link.lines()));
        for (name, lines) in objects {
            obj.text += &format!("o {}\n", word(&name));
            lines
                .iter()
                .for_each(|line| obj.add_polyline(line.iter().map(|&end| frame.to_world(end).vector())));
        }
    }
    for (number, path) in (1..).zip(paths) {
        obj.text += &format!("o path_{number}\n");
        obj.add_polyline(path.points().iter().map(|point| point.vector()));
    }
    obj.text
}
