//! The language server.
//!
//! One thread reads messages, one runs tower-lsp, and one, the worker, owns the documents: it applies every edit
//! that is waiting, analyses once, and answers requests in order. A newer edit interrupts the analysis.
//! Passes over a whole file (advice, lenses,
//! rewrites, reports) run on further threads, on a snapshot, so that no edit waits for them.

mod actions;
mod backend;
mod buffer;
mod capabilities;
mod commands;
mod diagnostics;
mod editor;
mod files;
mod hosts;
mod navigation;
mod positions;
mod reading;
mod settings;
mod transport;
mod typing;
mod view;
mod worker;
mod workspace;

use std::io::{self, Read, Write};

use gpuasm_ide::Vendors;
use tower_lsp::LspService;

use backend::Backend;
pub use transport::Ending;
use transport::Link;

/// As much as a main thread has, which the limits on nesting are set for.
const STACK_BYTES: usize = 8 << 20;
const BACKGROUND_THREADS: usize = 2;

/// Serves one client until it says `exit` or goes away.
pub fn serve(
    vendors: Vendors,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<Ending> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(BACKGROUND_THREADS)
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let (link, events) = Link::open(input, output)?;
    let ending = runtime.block_on(async {
        let (service, socket) = LspService::new(|client| Backend::new(vendors, client, link.clone()));
        transport::run(service, socket, link, events).await
    });
    runtime.shutdown_background();
    Ok(ending)
}
