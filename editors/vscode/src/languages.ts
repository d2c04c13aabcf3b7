// Which documents are GPU assembly.

import { posix } from "node:path";
import * as vscode from "vscode";

import known from "../../nvim/languages.json";

export const LANGUAGE_IDS = known.languages.map(({ id }) => id);

const LANGUAGES = known.languages.map(({ id, patterns }) => ({ id, pattern: new RegExp(patterns.join("|")) }));

/** No listing has longer lines, and minified text should cost nothing to pass over. */
const COLUMNS_SEARCHED = 400;

export function isGpuAssembly(document: vscode.TextDocument): boolean {
  return LANGUAGE_IDS.includes(document.languageId);
}

/** How many lines must look like GPU assembly for the document to be claimed, if it can be at all. */
function linesNeeded(document: vscode.TextDocument): number | undefined {
  const extension = posix.extname(document.uri.path).slice(1);
  if (known.sharedExtensions.includes(extension) || (document.isUntitled && document.languageId === "plaintext")) {
    return 1;
  }
  return known.logExtensions.includes(extension) ? known.linesNeededInLog : undefined;
}

function detect(document: vscode.TextDocument): string | undefined {
  const needed = linesNeeded(document);
  if (needed === undefined) {
    return undefined;
  }
  const length = Math.min(document.lineCount, known.linesSearched);
  const lines = Array.from({ length }, (_, line) => document.lineAt(line).text.slice(0, COLUMNS_SEARCHED));
  return LANGUAGES.find(({ pattern }) => lines.filter((line) => pattern.test(line)).length >= needed)?.id;
}

/** Gives documents their language by content, when they are opened and when text is pasted into them. */
export function claimDocuments(): vscode.Disposable {
  // A change of language reopens the same object. Claiming it only once lets the user overrule us.
  const claimed = new WeakSet<vscode.TextDocument>();
  const claim = (document: vscode.TextDocument): void => {
    if (claimed.has(document)) {
      return;
    }
    const id = isGpuAssembly(document) ? document.languageId : detect(document);
    if (id !== undefined) {
      claimed.add(document);
      void vscode.languages.setTextDocumentLanguage(document, id);
    }
  };
  vscode.workspace.textDocuments.forEach(claim);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(claim),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some(({ text }) => text.includes("\n"))) {
        claim(document);
      }
    }),
  );
}
