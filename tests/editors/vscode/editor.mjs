// Real VS Code (code-server) in Chromium, with a .vsix installed into an empty profile.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "telemetry.telemetryLevel": "off",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
};

function onPath(program) {
  const folders = process.env.PATH.split(delimiter);
  const found = folders.map((folder) => join(folder, program)).find(existsSync);
  if (!found) throw new Error(`${program} is not on PATH; .ci/run tools installs it`);
  return found;
}

async function address(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url) {
      server.stdout.resume();
      return url;
    }
  }
  throw new Error("code-server did not start");
}

export class Editor {
  home = mkdtempSync(join(tmpdir(), "gpuasm-vscode-"));
  /** The workspace, which is not trusted. */
  folder = join(this.home, "kernels");

  constructor() {
    mkdirSync(this.folder);
  }

  /** The machine's settings are watched for changes, and may name a program. */
  configure(settings, scope = "Machine") {
    mkdirSync(join(this.home, "data", scope), { recursive: true });
    writeFileSync(join(this.home, "data", scope, "settings.json"), JSON.stringify(settings));
  }

  async start(vsix, settings = {}, view = { viewport: { width: 1400, height: 800 } }) {
    this.configure({ ...QUIET, ...settings }, "User");
    this.configure({});
    const program = onPath("code-server");
    // The launcher takes `node` from PATH, and needs the version that was installed with it.
    const PATH = dirname(program) + delimiter + process.env.PATH;
    const env = {
      ...process.env,
      PATH,
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
    };
    const profile = ["--user-data-dir", join(this.home, "data"), "--extensions-dir", join(this.home, "extensions")];
    execFileSync(program, [...profile, "--install-extension", vsix], { env });
    const local = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
    this.server = spawn(program, [...profile, ...local.split(" ")], { env, detached: true });
    const url = await address(this.server);

    this.browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ ...view, permissions: ["clipboard-read", "clipboard-write"] });
    this.page.setDefaultTimeout(60_000);
    await this.page.goto(`${url}?folder=${this.folder}`);
    await this.page.getByRole("treeitem").first().waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server) process.kill(-this.server.pid, "SIGKILL");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The id of the language server that this editor's own copy of the extension runs. */
  serverProcess() {
    return Number(execFileSync("pgrep", ["--full", `^${this.home}/extensions/.* lsp`], { encoding: "utf8" }));
  }

  file(name) {
    return this.page.getByRole("treeitem", { name }).first();
  }

  async open(name) {
    await this.file(name).dblclick();
    await this.page.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).first().waitFor();
  }

  /** Types into the open quick pick, and takes the row that shows `label`. */
  async pick(label, prefix = "") {
    await this.page.locator(".quick-input-box input").fill(prefix + label);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async command(title) {
    await this.page.keyboard.press("F1");
    await this.pick(title, ">");
  }

  async goTo(line) {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}`);
    await this.page.keyboard.press("Enter");
    await this.status(`Ln ${line},`).waitFor();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  line(text) {
    return this.page.locator(".view-line", { hasText: text }).first();
  }

  status(text) {
    return this.page.locator(".statusbar-item", { hasText: text }).first();
  }

  notification(text) {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  /** The squiggle lies under the text, so it takes no clicks itself. */
  async clickSquiggle() {
    await this.page.locator(".squiggly-error").first().click({ force: true });
  }

  /** Waits until the editor shows an error squiggle, or none. */
  squiggle(isShown = true) {
    const squiggle = this.page.locator(".squiggly-error").first();
    return squiggle.waitFor({ state: isShown ? "attached" : "detached" });
  }
}
