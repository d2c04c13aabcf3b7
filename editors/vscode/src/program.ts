// The `gpuasm` program on disk.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";

const MOST_OUTPUT_BYTES = 500 << 20;

export class Program {
  constructor(private readonly context: vscode.ExtensionContext) {}

  /** The manifest restricts `serverPath`, so VS Code hides an untrusted workspace's value from us. */
  get path(): string {
    const chosen = vscode.workspace.getConfiguration("gpuasm").get("serverPath", "").trim();
    const bundled = process.platform === "win32" ? "dist/bin/gpuasm.exe" : "dist/bin/gpuasm";
    return chosen ? chosen.replace(/^~(?=[/\\])/, homedir) : this.context.asAbsolutePath(bundled);
  }

  /** Not the workspace: Windows looks for programs in the working folder first. */
  get workingFolder(): string {
    return this.context.extensionPath;
  }

  /** What the program prints. On failure, throws what it said was wrong. */
  async run(...args: string[]): Promise<string> {
    try {
      const options = { cwd: this.workingFolder, maxBuffer: MOST_OUTPUT_BYTES };
      return (await promisify(execFile)(this.path, args, options)).stdout;
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      throw new Error(stderr?.trim() || message, { cause: error });
    }
  }
}
