//! `gpuasm.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use gpuasm_analysis::Severity;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Options, Vendors};

pub const FILE_NAME: &str = "gpuasm.toml";

/// Settings for the GPU assembly in this folder and below.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "gpuasm.toml")]
struct ConfigFile {
    /// The chip for files that do not name theirs, such as "gfx942", "sm_90a" or "a660".
    target: Option<String>,
    /// Folders to search for included files, relative to this file.
    include: Vec<PathBuf>,
    /// Symbols that are defined before the first line.
    define: BTreeMap<String, Value>,
    /// The notation, where the text does not show it: "maxas" or "turingas".
    dialect: Option<String>,
    /// The severity of each rule, by its code.
    rules: BTreeMap<String, Level>,
    /// Memory latencies for stall estimates, in cycles.
    latency: Latencies,
    /// The files that an override applies to: glob patterns, relative to this file. One without a slash matches in any folder.
    paths: Vec<String>,
    /// Settings for some paths only. Later ones win; include folders add up.
    #[serde(rename = "override")]
    overrides: Vec<ConfigFile>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a definition is an integer or a string")]
enum Value {
    Integer(i64),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Hint => Some(Severity::Hint),
            Self::Off => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Latencies {
    /// Global, buffer and scratch memory.
    pub global: Option<u16>,
    /// LDS, shared or local memory.
    pub shared: Option<u16>,
    /// Scalar and constant loads.
    pub constant: Option<u16>,
    /// Texture and image fetches.
    pub texture: Option<u16>,
}

#[derive(Debug)]
pub struct ConfigError {
    pub message: String,
    /// Byte offsets in the file.
    pub range: Range<usize>,
}

#[derive(Debug)]
pub struct Config {
    folder: PathBuf,
    /// The top level, which applies to every path, and then the overrides.
    sections: Vec<(Option<GlobSet>, ConfigFile)>,
}

impl Config {
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(ConfigFile)
    }

    /// `folder` is the absolute path of the folder that holds the file.
    pub fn parse(text: &str, folder: &Path, vendors: Vendors) -> Result<Self, ConfigError> {
        let mut top: ConfigFile = toml::from_str(text)
            .map_err(|error| ConfigError { message: error.message().into(), range: error.span().unwrap_or(0..0) })?;
        let blame = |(word, message): (&str, String)| ConfigError {
            message,
            range: text.find(word).map_or(0..0, |at| at..at + word.len()),
        };
        let overrides = std::mem::take(&mut top.overrides);
        if !top.paths.is_empty() {
            return Err(blame(("paths", "`paths` belongs in an [[override]] table".into())));
        }
        top.validate(vendors).map_err(blame)?;
        let mut sections = vec![(None, top)];
        for section in overrides {
            if section.paths.is_empty() || !section.overrides.is_empty() {
                return Err(blame(("override", "each [[override]] needs `paths`, and holds no other".into())));
            }
            section.validate(vendors).map_err(blame)?;
            sections.push((Some(section.globs().map_err(blame)?), section));
        }
        Ok(Self { folder: folder.to_owned(), sections })
    }

    /// Adds the settings for the file at this absolute path. Those already in `options` win.
    pub fn apply(&self, path: &Path, options: &mut Options) {
        let relative = path.strip_prefix(&self.folder).unwrap_or(path);
        let matching = self.sections.iter().filter(|(globs, _)| globs.as_ref().is_none_or(|it| it.is_match(relative)));
        for (_, section) in matching.rev() {
            let Options { project_target, settings, levels, latencies, .. } = options;
            *project_target = project_target.take().or_else(|| section.target.clone());
            settings.dialect = settings.dialect.take().or_else(|| section.dialect.clone());
            settings.include_dirs.extend(section.include.iter().map(|dir| self.folder.join(dir)));
            for (name, value) in &section.define {
                if settings.defines.iter().all(|(defined, _)| defined != name) {
                    let value = match value {
                        Value::Integer(number) => number.to_string(),
                        Value::Text(text) => text.clone(),
                    };
                    settings.defines.push((name.clone(), value));
                }
            }
            for (code, &level) in &section.rules {
                levels.entry(code.clone()).or_insert(level);
            }
            *latencies = Latencies {
                global: latencies.global.or(section.latency.global),
                shared: latencies.shared.or(section.latency.shared),
                constant: latencies.constant.or(section.latency.constant),
                texture: latencies.texture.or(section.latency.texture),
            };
        }
    }
}

impl ConfigFile {
    /// An error has the word to blame, and a message.
    fn validate(&self, vendors: Vendors) -> Result<(), (&str, String)> {
        if let Some(target) = &self.target {
            vendors.chip(target).map_err(|message| (target.as_str(), message))?;
        }
        if let Some(dialect) = &self.dialect {
            vendors.dialect(dialect).map_err(|message| (dialect.as_str(), message))?;
        }
        match self.rules.keys().find(|code| vendors.rule(code).is_none()) {
            Some(code) => Err((code, format!("unknown rule `{code}`; `gpuasm explain` lists the rules"))),
            None => Ok(()),
        }
    }

    fn globs(&self) -> Result<GlobSet, (&str, String)> {
        let mut globs = GlobSet::builder();
        for pattern in &self.paths {
            let anchored = match pattern.trim_start_matches("./") {
                folder if folder.ends_with('/') => format!("{folder}**"),
                path if path.contains('/') => path.to_owned(),
                name => format!("**/{name}"),
            };
            let glob = GlobBuilder::new(&anchored).literal_separator(true).build();
            globs.add(glob.map_err(|error| (pattern.as_str(), error.to_string()))?);
        }
        globs.build().map_err(|error| ("paths", error.to_string()))
    }
}
