// The language server: starting it, restarting it, and its commands.

import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  type StaticFeature,
} from "vscode-languageclient/node";

import { LANGUAGE_IDS } from "./languages";
import { LISTING_SCHEME } from "./listing";
import type { Program } from "./program";

export interface Status {
  uri: string;
  isa?: string;
  target?: string | null;
  source?: "option" | "comment" | "header" | "project" | "fileName" | "instructions";
  possibleTargets?: string[];
  chips?: string[];
}

const SETTINGS = ["target", "includeDirs", "defines", "dialect", "hints", "advice", "codeLens"];
const MOST_AUTOMATIC_RESTARTS = 3;

const STATUS_FEATURE: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { gpuasmStatus: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

function settings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("gpuasm");
  const entries = SETTINGS.map((name) => [name, configuration.get(name)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}

/** Notifications turn `[label](command:…)` into a link, and a reason may quote the user's file. */
function asPlainText(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

export class Server implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("gpuasm", { log: true });
  private readonly statusChanged = new vscode.EventEmitter<Status>();
  /** Absent until the server is first needed. Resolves to nothing if it could not be started. */
  private client?: Promise<LanguageClient | undefined>;

  readonly onStatus = this.statusChanged.event;

  constructor(private readonly program: Program) {}

  start(): Promise<LanguageClient | undefined> {
    return (this.client ??= this.launch());
  }

  async restart(): Promise<void> {
    await (this.client = this.stop().then(() => this.launch()));
  }

  async stop(): Promise<void> {
    // A server that has hung or crashed cannot shut down in order, and is killed.
    await (await this.client)?.dispose().catch(() => undefined);
  }

  async settingsChanged(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (this.client && event.affectsConfiguration("gpuasm.serverPath")) {
      await this.restart();
    } else if (event.affectsConfiguration("gpuasm")) {
      const client = await this.client;
      if (client?.isRunning()) {
        await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { gpuasm: settings() } });
      }
    }
  }

  /** Runs one of the server's commands on a document. A refusal is shown, and gives nothing. */
  async execute(name: string, document: vscode.TextDocument, argument: object = {}): Promise<unknown> {
    const client = await this.start();
    if (!client?.isRunning()) {
      void this.complain("The gpuasm server is not running.");
      return undefined;
    }
    try {
      return await client.sendRequest(ExecuteCommandRequest.type, {
        command: `gpuasm.server.${name}`,
        arguments: [{ ...argument, uri: document.uri.toString() }],
      });
    } catch (error) {
      void vscode.window.showWarningMessage(`gpuasm: ${asPlainText((error as Error).message)}`);
      return undefined;
    }
  }

  dispose(): void {
    this.statusChanged.dispose();
    this.output.dispose();
  }

  private async launch(): Promise<LanguageClient | undefined> {
    const { path, workingFolder } = this.program;
    try {
      this.output.info(`Starting ${path}: ${(await this.program.run("--version")).trim()}`);
      const executable = { command: path, args: ["lsp"], options: { cwd: workingFolder } };
      const client = new LanguageClient("gpuasm", executable, this.clientOptions());
      client.registerFeature(STATUS_FEATURE);
      client.onNotification("gpuasm/status", (status: Status) => {
        this.statusChanged.fire(status);
      });
      await client.start();
      return client;
    } catch (error) {
      this.output.error(String(error));
      void this.complain(
        `Cannot run ${path}. Set gpuasm.serverPath to a working gpuasm, or clear it to use the bundled one.`,
      );
      return undefined;
    }
  }

  private clientOptions(): LanguageClientOptions {
    const schemes = ["file", "untitled", LISTING_SCHEME];
    let crashes = 0;
    return {
      documentSelector: LANGUAGE_IDS.flatMap((language) => schemes.map((scheme) => ({ language, scheme }))),
      initializationOptions: settings,
      outputChannel: this.output,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (++crashes <= MOST_AUTOMATIC_RESTARTS) {
            return { action: CloseAction.Restart, handled: true };
          }
          void this.complain("The gpuasm server keeps stopping. The log says why; restart it when you are ready.");
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    };
  }

  private async complain(message: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(message, "Restart", "Show Log", "Open Settings");
    if (choice === "Restart") {
      await this.restart();
    } else if (choice === "Show Log") {
      this.output.show();
    } else if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "gpuasm.serverPath");
    }
  }
}
