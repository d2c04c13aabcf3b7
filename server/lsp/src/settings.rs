//! The editor's settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gpuasm_ide::features::survey::Wanted;
use gpuasm_isa::HintKind;
use serde::Deserialize;
use serde_json::Value;

pub const SECTION: &str = "gpuasm";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub target: Option<String>,
    include_dirs: Vec<PathBuf>,
    defines: BTreeMap<String, Value>,
    dialect: Option<String>,
    hints: BTreeMap<String, bool>,
    advice: Option<bool>,
    code_lens: Option<bool>,
}

impl Settings {
    /// `None` if the value says nothing at all.
    pub fn parse(value: Value) -> Option<serde_json::Result<Self>> {
        let Value::Object(mut fields) = value else { return None };
        // Lua cannot tell an empty table from an empty list.
        fields.retain(|_, it| !it.is_null() && *it != "" && it.as_array().is_none_or(|list| !list.is_empty()));
        Some(serde_json::from_value(fields.into()))
    }

    /// Relative include folders start at `root`.
    pub fn for_reader(&self, root: &Path) -> gpuasm_isa::Settings {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        gpuasm_isa::Settings {
            include_dirs: self.include_dirs.iter().map(|folder| root.join(folder)).collect(),
            defines: self.defines.iter().map(|(name, value)| (name.clone(), text(value))).collect(),
            dialect: self.dialect.clone(),
            ..Default::default()
        }
    }

    pub fn shows(&self, kind: HintKind) -> bool {
        let name = match kind {
            HintKind::Control => "control",
            HintKind::Names => "names",
            HintKind::Needs => "needs",
            HintKind::Waits => "waits",
            HintKind::Counters => "counters",
            HintKind::Structure => "structure",
            HintKind::Stalls => "stalls",
        };
        self.hints.get(name).copied().unwrap_or(true)
    }

    pub fn wanted(&self) -> Wanted {
        Wanted { advice: self.advice.unwrap_or(true), lenses: self.code_lens.unwrap_or(true) }
    }
}
