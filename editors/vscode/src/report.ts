// The stall report in a side panel, linked to its source.

import { posix } from "node:path";
import * as vscode from "vscode";

import type { Server } from "./server";

/** Redrawing a whole page on each keystroke would flicker. */
const REFRESH_DELAY_MS = 400;

export class ReportPanel implements vscode.Disposable {
  private shown?: { panel: vscode.WebviewPanel; document: vscode.TextDocument };
  private timer?: NodeJS.Timeout;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.refreshSoon(document.uri.toString());
      }),
      server.onStatus(({ uri }) => {
        this.refreshSoon(uri);
      }),
    );
  }

  async show(document: vscode.TextDocument): Promise<void> {
    const html = await this.render(document);
    if (html === undefined) {
      return;
    }
    const panel = this.shown?.panel ?? this.createPanel();
    this.shown = { panel, document };
    panel.title = `Report: ${posix.basename(document.uri.path)}`;
    panel.webview.html = html;
    panel.reveal(undefined, true);
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.shown?.panel.dispose();
  }

  private async render(document: vscode.TextDocument): Promise<string | undefined> {
    const html = await this.server.execute("report", document, { format: "html" });
    return typeof html === "string" ? html : undefined;
  }

  private refreshSoon(uri: string): void {
    const shown = this.shown;
    if (shown?.document.uri.toString() !== uri) {
      return;
    }
    const refresh = async (): Promise<void> => {
      const html = shown.document.isClosed ? undefined : await this.render(shown.document);
      if (html !== undefined && this.shown === shown) {
        shown.panel.webview.html = html;
      }
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void refresh(), REFRESH_DELAY_MS);
  }

  private createPanel(): vscode.WebviewPanel {
    const column = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("gpuasm.report", "Report", column, options);
    panel.webview.onDidReceiveMessage(({ line }: { line: number }) => this.goTo(line));
    panel.onDidDispose(() => {
      clearTimeout(this.timer);
      this.shown = undefined;
    });
    return panel;
  }

  private async goTo(line: number): Promise<void> {
    const document = this.shown?.document;
    if (document && line >= 1) {
      const editor = vscode.window.visibleTextEditors.find((visible) => visible.document === document);
      await vscode.window.showTextDocument(document.uri, {
        viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
        selection: new vscode.Range(line - 1, 0, line - 1, 0),
      });
    }
  }
}
