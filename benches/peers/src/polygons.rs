//! Convex polygons in plan view, as a mesh for polyanya.

use std::collections::HashMap;

use glam::Vec2;
use polyanya::{Mesh, Polygon, Vertex};

use crate::Result;

fn sides(polygon: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..polygon.len()).map(|index| [polygon[index], polygon[(index + 1) % polygon.len()]])
}

fn owners(polygons: &[Vec<u32>]) -> HashMap<[u32; 2], usize> {
    polygons
        .iter()
        .enumerate()
        .flat_map(|(index, polygon)| sides(polygon).map(move |side| (side, index)))
        .collect()
}

/// The island with the most polygons. polyanya is flat, so roofs must not lie over the streets.
fn largest_island(polygons: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let (owners, mut is_seen, mut largest) = (owners(polygons), vec![false; polygons.len()], Vec::new());
    for first in 0..polygons.len() {
        let (mut pending, mut island) = (vec![first], Vec::new());
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                island.push(index);
                pending.extend(sides(&polygons[index]).filter_map(|[from, to]| owners.get(&[to, from])));
            }
        }
        largest = std::cmp::max_by_key(largest, island, Vec::len);
    }
    largest.sort_unstable();
    largest.into_iter().map(|index| polygons[index].clone()).collect()
}

/// Recast's polygons are clockwise in plan view, and polyanya's the other way.
pub fn from_recast((positions, polygons): (Vec<[f32; 2]>, Vec<Vec<u32>>)) -> Result<Mesh> {
    let mut polygons = largest_island(&polygons);
    polygons.iter_mut().for_each(|polygon| polygon.reverse());
    let (owners, mut fans) = (owners(&polygons), vec![Vec::new(); positions.len()]);
    for (&[from, to], &polygon) in &owners {
        let angle = (Vec2::from(positions[to as usize]) - Vec2::from(positions[from as usize])).to_angle();
        fans[from as usize].push((angle, polygon as u32, owners.contains_key(&[to, from])));
    }
    // Each vertex lists its polygons counter-clockwise, with a gap wherever there is a wall.
    let vertex = |(position, mut fan): ([f32; 2], Vec<(f32, u32, bool)>)| {
        fan.sort_by(|a, b| a.0.total_cmp(&b.0));
        let around = fan.into_iter().flat_map(|(_, polygon, is_joined)| {
            (!is_joined).then_some(u32::MAX).into_iter().chain([polygon])
        });
        Vertex::new(position.into(), around.collect())
    };
    let polygon = |corners: &Vec<u32>| {
        let neighbours = sides(corners).filter(|&[from, to]| owners.contains_key(&[to, from])).count();
        Polygon::new(corners.clone(), neighbours <= 1)
    };
    Ok(Mesh::new(
        positions.into_iter().zip(fans).map(vertex).collect(),
        polygons.iter().map(polygon).collect(),
    )?)
}
