//! Findings as a SARIF 2.1.0 log.

use gpuasm_analysis::{Rule, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif;

use super::report::{Diagnostic, FileReport, Place, diagnostics};
use crate::VENDORS;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(reports: &[FileReport], shown: impl Fn(&Diagnostic) -> bool) -> sarif::Sarif {
    let driver = sarif::ToolComponent::builder()
        .name("gpuasm")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(VENDORS.rules().into_iter().map(descriptor).collect::<Vec<_>>())
        .build();
    let results: Vec<_> = diagnostics(reports).filter(|(_, it)| shown(it)).map(result).collect();
    let run = sarif::Run::builder().tool(driver).column_kind("unicodeCodePoints").results(results).build();
    sarif::Sarif::builder().version(sarif::Version::V2_1_0.to_string()).schema(sarif::SCHEMA_URL).runs([run]).build()
}

fn descriptor(rule: &Rule) -> sarif::ReportingDescriptor {
    sarif::ReportingDescriptor::builder()
        .id(rule.code)
        .short_description(&rule.summary())
        .help(sarif::MultiformatMessageString::builder().text(rule.page).markdown(rule.page).build())
        .build()
}

fn result((report, diagnostic): (&FileReport, &Diagnostic)) -> sarif::Result {
    let level = match diagnostic.severity {
        Severity::Error => sarif::ResultLevel::Error,
        Severity::Warning => sarif::ResultLevel::Warning,
        Severity::Info | Severity::Hint => sarif::ResultLevel::Note,
    };
    let related = (0..).zip(&diagnostic.related).map(|(id, related)| sarif::Location {
        id: Some(id),
        message: Some(message(&related.message)),
        ..location(&related.path, &related.place)
    });
    sarif::Result::builder()
        .rule_id(diagnostic.code)
        .level(level)
        .message(message(&diagnostic.message))
        .locations([location(&report.path, &diagnostic.place)])
        .related_locations(related.collect::<Vec<_>>())
        .build()
}

/// In SARIF's plain text, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> sarif::Message {
    sarif::Message::builder().text(text.replace("](", "] (").replace('{', "{{").replace('}', "}}")).build()
}

fn location(path: &str, place: &Place) -> sarif::Location {
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let uri = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATH).to_string();
    let region = sarif::Region::builder()
        .start_line(place.line)
        .start_column(place.column as i64)
        .end_line(place.end_line)
        .end_column(place.end_column as i64)
        .build();
    let file = sarif::ArtifactLocation::builder().uri(uri).build();
    let physical = sarif::PhysicalLocation::builder().artifact_location(file).region(region).build();
    sarif::Location::builder().physical_location(physical).build()
}
