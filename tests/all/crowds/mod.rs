//! Crowds and followers.

mod api;
mod cases;
mod cli;
mod flow;
mod follower;
mod links;
mod squeezes;
mod trial;
