//! The platformer world.

mod cases;
mod flights;
mod formats;
mod simulation;

use clearway::{Material, Platformer};

use self::simulation::{Character, Segment};

const HERO: Character = Character { gravity: 20.0, jump: 10.0, run: 4.0, body: [0.6, 1.2] };

/// A graph's segments with y up, read from its file by the layout that the manual gives.
fn saved_segments(world: &Platformer) -> Vec<Segment> {
    let bytes = &crate::support::damage::inflated(&world.to_bytes())[20..];
    let count = u64::from_le_bytes(bytes[80..88].try_into().unwrap()) as usize;
    let ends = bytes[88..].chunks(32).take(count).map(bytemuck::pod_read_unaligned);
    let numbers = bytes[96 + 32 * count..].chunks(4).map(|number| usize::from(number[0]));
    let materials =
        numbers.map(|at| [Material::Solid, Material::OneWay, Material::Hazard, Material::Ladder][at]);
    materials.take(count).zip(ends).collect()
}
