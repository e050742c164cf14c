//! The compiled part of the Python package. Doc comments on its classes are Python's docstrings.

#![forbid(unsafe_code)]

mod batch;
mod build;
mod convert;
mod crowd;
mod errors;
mod follower;
mod graph;
mod keywords;
mod path;
mod picture;
mod threads;
mod world;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        build::{Scene, areas, bake, from_bytes, load, navmesh, platformer, surface},
        crowd::Crowd,
        follower::Follower,
        graph::Graph,
        path::Path,
        picture::Picture,
        threads::after_fork,
        world::World,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
