//! Tests through the public API and the command line.

mod areas;
mod baking_cases;
mod cli;
mod crowds;
mod embedding;
mod explain;
mod files;
mod floor_cases;
mod following;
mod layout;
mod navmesh;
mod obstacles;
mod path_cases;
mod platformer;
mod random_levels;
mod random_plans;
mod real_data;
mod releases;
mod round_numbers;

mod robots;
mod stalls;
mod steering;
mod steps;
mod support;
mod surface;
mod top_down;
mod walls;
mod worker;
