//! A world's obstacles, zones and links.

use clearway::World;
use serde_json::{Value, json};

use crate::output::{Outcome, Output, list, warn};

/// Adds them to a description. A baked map's `links` are those of its waypoints.
pub fn added_to(mut description: Value, world: &World) -> Value {
    description["obstacles"] = world.obstacles().map(|(id, _)| id).collect();
    description["zones"] = world.zones().map(|(id, kind, _)| json!({"id": id, "kind": kind})).collect();
    let links =
        world.links().map(|(id, link)| json!({"id": id, "from": *link.ends()[0], "to": *link.ends()[1]}));
    description["off_mesh_links"] = links.collect();
    description["loose_links"] = world.loose_links().into();
    description["kinds"] = world.kinds().into();
    description
}

pub fn write(output: &mut Output, world: &World) -> Outcome {
    let loose = world.loose_links();
    let link = |(id, link): (&str, &clearway::Link)| {
        let ([from, to], state) =
            (link.ends(), if loose.contains(&id) { ", with an end off the floor" } else { "" });
        format!("{id:?} from {from:?} to {to:?}{state}")
    };
    let names = if let World::Navmesh(navmesh) = world { navmesh.names() } else { Vec::new() };
    let kinds = world.kinds().into_iter().filter(|kind| names.binary_search(kind).is_err());
    let lists: [(&str, Vec<String>); 4] = [
        ("obstacles", world.obstacles().map(|(id, _)| format!("{id:?}")).collect()),
        ("zones", world.zones().map(|(id, kind, _)| format!("{id:?} of kind {kind:?}")).collect()),
        ("links", world.links().map(link).collect()),
        ("kinds for --weight and --close", kinds.map(|kind| format!("{kind:?}")).collect()),
    ];
    let mut filled = lists.into_iter().filter(|(_, items)| !items.is_empty());
    filled.try_for_each(|(heading, items)| list(output, heading, items.into_iter()))
}

pub fn warn_of_loose(links: &[&str]) {
    if !links.is_empty() {
        warn(format_args!("These links have an end off the floor, so no path takes them: {links:?}."));
    }
}
