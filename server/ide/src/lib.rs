//! Documents, settings and features, in plain offsets. It names no vendor and knows nothing of LSP or the disk.

mod advice;
mod allow;
pub mod annotations;
mod candidates;
pub mod config;
mod document;
pub mod estimate;
pub mod features;
mod options;
pub mod rewrite;
pub mod rules;
mod target;
mod vendors;

pub use advice::advice;
pub use allow::allow_edit;
pub use document::{Analysis, Document};
pub use options::Options;
pub use target::{Target, TargetSource, Unusable};
pub use vendors::Vendors;
