//! Measures Clearway beside Recast, Detour and polyanya, and prints the tables of `docs/performance.md`.
//!
//! `CLEARWAY_SHARED` names the folder of scenes. Arguments choose sections by name; the default is all but `large`.

mod bakes;
mod crowds;
mod detour;
mod detour_crowd;
mod edits;
mod lattice;
mod measure;
mod polygons;
mod queries;
mod recast;
mod scenes;
mod tile_cache;
mod worst;
mod zones;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Section = fn() -> Result;

const SECTIONS: &[(&str, Section)] = &[
    ("bake", bakes::compare),
    ("gpu", bakes::on_hardware),
    ("scaling", bakes::scaling),
    ("queries", queries::on_corridors),
    ("navmesh", queries::on_a_navmesh),
    ("worst", worst::queries),
    ("crowd", crowds::beside_detour),
    ("multitude", crowds::at_scale),
    ("obstacles", edits::obstacles),
    ("wear", edits::wear),
    ("rebake", edits::rebakes),
    ("zones", zones::compare),
    ("large", bakes::large),
];

fn main() -> Result {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = SECTIONS.iter().map(|section| section.0).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no section {unknown}; choose from {}", names.join(", ")).into());
    }
    measure::count_foreign_allocations();
    let is_chosen = |name: &str| {
        if chosen.is_empty() { name != "large" } else { chosen.iter().any(|chosen| chosen == name) }
    };
    SECTIONS.iter().filter(|section| is_chosen(section.0)).try_for_each(|(_, run)| run())
}
