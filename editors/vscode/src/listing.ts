// A code object or cubin, opened as a read-only listing.

import * as vscode from "vscode";

import type { Program } from "./program";

export const LISTING_SCHEME = "gpuasm-listing";

/** An extension that is claimed by content, so that the listing gets its vendor's language. */
const SUFFIX = ".dis";

export function provideListings(program: Program): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(LISTING_SCHEME, {
    provideTextDocumentContent: (uri) => program.run("disassemble", uri.fsPath.slice(0, -SUFFIX.length)),
  });
}

export async function openListing(file?: vscode.Uri): Promise<void> {
  file ??= (
    await vscode.window.showOpenDialog({ title: "Open a code object or cubin", openLabel: "Disassemble" })
  )?.[0];
  if (file) {
    // The query makes a rebuilt binary a new document.
    const query = String((await vscode.workspace.fs.stat(file)).mtime);
    await vscode.window.showTextDocument(file.with({ scheme: LISTING_SCHEME, path: file.path + SUFFIX, query }));
  }
}
