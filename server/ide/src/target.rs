//! Decides which vendor and chip a text is for.

use std::fmt;
use std::path::Path;

use gpuasm_analysis::Chip;
use gpuasm_isa::Isa;
use gpuasm_syntax::{Source, Span};

use crate::annotations::Annotation;
use crate::{Options, Vendors};

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetSource {
    Option,
    Comment,
    Header,
    Project,
    FileName,
    Instructions,
}

#[derive(Clone)]
pub struct Target {
    pub isa: &'static dyn Isa,
    /// One chip, unless the instructions are all there is to go by.
    pub chips: Vec<Chip>,
    pub source: TargetSource,
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (self.isa.name(), &self.chips, self.source) == (other.isa.name(), &other.chips, other.source)
    }
}

/// Why a text cannot be analysed at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    NotGpuAssembly,
    BadTarget { message: String, span: Span },
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotGpuAssembly => f.write_str(
                "this does not look like AMD, NVIDIA or Adreno assembly; if it is, name its chip with --target",
            ),
            Self::BadTarget { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for Unusable {}

pub(crate) fn resolve(
    vendors: Vendors,
    source: &Source,
    annotations: &[Annotation],
    options: &Options,
) -> Result<Target, Unusable> {
    let named = |name: &str, span| vendors.chip(name).map_err(|message| Unusable::BadTarget { message, span });
    let top = source.trimmed(0);
    let by_option = options.target.as_deref().map(|name| named(name, top)).transpose()?;
    let by_comment = annotations.iter().find_map(|it| Some(named(it.target()?, it.span)));
    let by_comment = if by_option.is_some() { by_comment.and_then(Result::ok) } else { by_comment.transpose()? };
    let by_project = options.project_target.as_deref().map(|name| named(name, top)).transpose()?;
    let by_name = options.settings.path.as_deref().and_then(|path| target_in_name(vendors, path));

    let by_language = vendors.iter().find(|isa| Some(isa.language_id()) == options.language.as_deref());
    let likely = [by_option, by_name, by_project].into_iter().flatten().map(|(isa, _)| isa);
    let insisted = [by_option, by_name, by_project].into_iter().flatten().next().filter(|_| options.is_named);
    let holds_code =
        |isa: &dyn Isa, name| options.settings.include(name, None).is_ok_and(|(_, it)| isa.recognises(&it));
    let isa = (by_comment.map(|(isa, _)| isa).or(by_language))
        .or_else(|| likely.chain(vendors.iter()).find(|isa| isa.recognises(source)))
        .or_else(|| vendors.iter().find(|isa| isa.includes(source).into_iter().any(|name| holds_code(*isa, name))))
        .or(insisted.map(|(isa, _)| isa))
        .ok_or(Unusable::NotGpuAssembly)?;
    if let Some((other, chip)) = by_option.filter(|(other, _)| options.is_named && other.name() != isa.name()) {
        let message = format!("this is {} assembly, but the target is {}", isa.name(), other.chip_name(chip));
        return Err(Unusable::BadTarget { message, span: top });
    }

    let own = |found: Option<(&dyn Isa, Chip)>, source| {
        found.filter(|(other, _)| other.name() == isa.name()).map(|(_, chip)| Target { isa, chips: vec![chip], source })
    };
    if let Some(target) = own(by_option, TargetSource::Option).or(own(by_comment, TargetSource::Comment)) {
        return Ok(target);
    }
    let by_header = isa.declared_target(source).map(|name| named(&name, top)).transpose()?;
    Ok(own(by_header, TargetSource::Header)
        .or(own(by_project, TargetSource::Project))
        .or(own(by_name, TargetSource::FileName))
        .unwrap_or_else(|| Target { isa, chips: isa.possible_chips(source), source: TargetSource::Instructions }))
}

/// `gemm.gfx942.s`, `gemm_gfx942.s` or `gemm-sm_90.sass`.
fn target_in_name(vendors: Vendors, path: &Path) -> Option<(&'static dyn Isa, Chip)> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let cuts = name.match_indices(['.', '-', '_']).map(|(at, _)| at);
    let ends: Vec<usize> = cuts.chain([name.len()]).collect();
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    let words = starts.enumerate().flat_map(|(index, start)| ends[index..].iter().take(2).map(move |&end| start..end));
    words.filter_map(|word| vendors.iter().find_map(|isa| Some((isa, isa.chip(&name[word.clone()])?)))).last()
}
