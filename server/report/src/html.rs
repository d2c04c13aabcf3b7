//! One page that holds its data, style and scripts, and loads nothing.

use askama::Template;

use crate::Files;

const STYLE: &str = include_str!("../page/style.css");
/// They share one scope, and the last one starts the page.
const SCRIPTS: &[&str] = &[
    include_str!("../page/dom.js"),
    include_str!("../page/kernel.js"),
    include_str!("../page/summary.js"),
    include_str!("../page/listing.js"),
    include_str!("../page/timeline.js"),
    include_str!("../page/pressure.js"),
    include_str!("../page/graph.js"),
    include_str!("../page/tables.js"),
    include_str!("../page/main.js"),
];

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    data: &'a Files<'a>,
}

pub fn page(data: &Files) -> String {
    Page { data }.render().expect("every key is a string")
}
