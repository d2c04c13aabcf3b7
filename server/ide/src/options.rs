//! Everything besides its text that decides a document's findings.

use std::collections::BTreeMap;

use gpuasm_isa::Settings;

use crate::config::{Latencies, Level};

#[derive(Clone, Default)]
pub struct Options {
    /// From the command line or the editor's settings. It outranks all that the file says.
    pub target: Option<String>,
    /// From `gpuasm.toml`. The file outranks it.
    pub project_target: Option<String>,
    /// The editor's language id.
    pub language: Option<String>,
    /// The user named this very file, so `target` is meant for it whatever it looks like.
    pub is_named: bool,
    pub levels: BTreeMap<String, Level>,
    pub latencies: Latencies,
    pub settings: Settings,
}
