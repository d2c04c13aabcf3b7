import * as vscode from "vscode";

import { claimDocuments, isGpuAssembly } from "./languages";
import { openListing, provideListings } from "./listing";
import { Program } from "./program";
import { ReportPanel } from "./report";
import { Server } from "./server";
import { TargetItem } from "./target";

/** These work on the selection, or else on the kernel or instruction at the cursor. */
const REWRITES = ["tighten", "resync", "serial", "moveUp", "moveDown"];

let running: Server | undefined;

function editorCommand(name: string, run: (editor: vscode.TextEditor) => Promise<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(`gpuasm.${name}`, () => {
    const editor = vscode.window.activeTextEditor;
    return editor && isGpuAssembly(editor.document)
      ? run(editor)
      : vscode.window.showInformationMessage("Open a file of GPU assembly first.");
  });
}

function selectedRange({ selection: { start, end } }: vscode.TextEditor): object {
  return { start: { line: start.line, character: start.character }, end: { line: end.line, character: end.character } };
}

export function activate(context: vscode.ExtensionContext): void {
  const program = new Program(context);
  const server = (running = new Server(program));
  const target = new TargetItem(server);
  const report = new ReportPanel(server);
  const startIfNeeded = (document: vscode.TextDocument): void => {
    if (isGpuAssembly(document)) {
      void server.start();
    }
  };

  context.subscriptions.push(
    server,
    target,
    report,
    provideListings(program),
    vscode.workspace.onDidOpenTextDocument(startIfNeeded),
    vscode.workspace.onDidChangeConfiguration((event) => server.settingsChanged(event)),
    claimDocuments(),
    ...REWRITES.map((name) =>
      editorCommand(name, (editor) => server.execute(name, editor.document, { range: selectedRange(editor) })),
    ),
    editorCommand("fixAll", (editor) =>
      server.execute("fixAll", editor.document, editor.selection.isEmpty ? {} : { range: selectedRange(editor) }),
    ),
    editorCommand("selectTarget", ({ document }) => target.select(document)),
    editorCommand("showReport", ({ document }) => report.show(document)),
    vscode.commands.registerCommand("gpuasm.openListing", openListing),
    vscode.commands.registerCommand("gpuasm.restart", () => server.restart()),
  );
  vscode.workspace.textDocuments.forEach(startIfNeeded);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
