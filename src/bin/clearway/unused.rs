//! Says when a flag that was given means nothing for the world at hand.

use clearway::World;

use crate::output::note;

/// What a world must be for a flag to apply.
pub type Test = fn(&World) -> bool;

pub const BAKED: Test = |world| matches!(world, World::Corridors(_));
pub const AREAS: Test = |world| matches!(world, World::Areas(_));
pub const WALKED: Test = |world| matches!(world, World::Corridors(_) | World::Navmesh(_) | World::Areas(_));
pub const STOREYS: Test = |world| matches!(world, World::Corridors(_) | World::Navmesh(_)) && SOLID(world);
pub const SOLID: Test = |world| world.bounds()[0].len() == 3;

/// Each flag comes with whether it was given.
pub fn note_unused(world: &World, flags: &[(&str, bool, Test)]) {
    for (flag, ..) in flags.iter().filter(|(_, is_given, applies)| *is_given && !applies(world)) {
        note(format_args!("{flag} has no effect on this kind of world."));
    }
}
