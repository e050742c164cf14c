//! The C interface. Doc comments on exported items are the header's, in the order of these modules.

#![allow(clippy::missing_safety_doc, reason = "the top of the header gives the rules for every pointer")]
#![allow(clippy::enum_variant_names, reason = "C's constants share one namespace")]

// Every other unsafe block only passes the caller's pointers on to this module.
#[warn(clippy::undocumented_unsafe_blocks)]
mod pointers;

mod status;

mod values;

mod world;

mod baking;

mod queries;

mod path;

mod edits;

mod filter;

mod crowd;
