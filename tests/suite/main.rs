//! The tests that use the whole product. They are one program, so that it is linked once.

mod adreno;
mod amd_features;
mod amd_hazards;
mod amd_sources;
mod cases;
mod cli;
mod command;
mod common;
mod diffs;
mod estimates;
mod generator;
mod hostile;
mod incremental;
mod nvidia;
mod properties;
mod protocol;
mod rule_pages;
mod saved_forms;
mod simulator;
mod stencils;
