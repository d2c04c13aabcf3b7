// The chip in the status bar.

import * as vscode from "vscode";

import { isGpuAssembly } from "./languages";
import type { Server, Status } from "./server";

const SOURCES: Record<NonNullable<Status["source"]>, string> = {
  option: "your choice",
  comment: "a comment in the file",
  header: "the file's header",
  project: "gpuasm.toml",
  fileName: "the file's name",
  instructions: "the instructions used",
};

function describe({ target, source, possibleTargets }: Status): string {
  if (target) {
    return source ? `Checked for ${target}, from ${SOURCES[source]}.` : `Checked for ${target}.`;
  }
  return possibleTargets?.length
    ? `The chip is not named, so only what is wrong on all of ${possibleTargets.join(", ")} is reported.`
    : "The chip is not known.";
}

export class TargetItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("target", vscode.StatusBarAlignment.Right, 100);
  private readonly statuses = new Map<string, Status>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.item.name = "gpuasm Target";
    this.item.command = "gpuasm.selectTarget";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onStatus((status) => {
        this.statuses.set(status.uri, status);
        this.show();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.statuses.delete(uri.toString());
        this.show();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.show();
      }),
    );
  }

  async select(document: vscode.TextDocument): Promise<void> {
    const status = this.statuses.get(document.uri.toString());
    const note = (chip: string): string =>
      chip === status?.target ? "current" : status?.possibleTargets?.includes(chip) ? "fits this file" : "";
    const choices = [
      { label: "Automatic", description: "from the file or gpuasm.toml", target: null },
      ...(status?.chips ?? []).map((chip) => ({ label: chip, description: note(chip), target: chip })),
    ];
    const choice = await vscode.window.showQuickPick(choices, { placeHolder: "The chip to check this file for" });
    if (choice) {
      await this.server.execute("setTarget", document, { target: choice.target });
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private show(): void {
    const document = vscode.window.activeTextEditor?.document;
    const status = document && isGpuAssembly(document) && this.statuses.get(document.uri.toString());
    if (!status) {
      this.item.hide();
      return;
    }
    this.item.text = `$(chip) ${status.target ?? "Select chip"}`;
    this.item.tooltip = `${describe(status)} Click to change.`;
    this.item.show();
  }
}
