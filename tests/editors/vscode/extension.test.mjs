// The packaged extension in real VS Code: VSIX=gpuasm.vsix node --test tests/editors/vscode

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";

import { Editor } from "./editor.mjs";

const shared = join(import.meta.dirname, "..");
const cases = JSON.parse(readFileSync(join(shared, "cases.json"), "utf8"));
const manifest = JSON.parse(readFileSync(join(shared, "../../editors/vscode/package.json"), "utf8"));
const languageName = (id) => manifest.contributes.languages.find((language) => language.id === id).aliases[0];
const editor = new Editor();

before(async () => {
  cpSync(join(shared, "files"), editor.folder, { recursive: true });
  execFileSync(join(shared, "code-object"), [join(editor.folder, "built.co")]);
  // The workspace is untrusted, so every test below also shows that this setting is ignored.
  mkdirSync(join(editor.folder, ".vscode"));
  writeFileSync(join(editor.folder, ".vscode/settings.json"), '{ "gpuasm.serverPath": "/no/such/server" }');
  await editor.start(process.env.VSIX);
  await editor.status("Restricted Mode").waitFor();
});

afterEach(async ({ name }) => {
  if (process.env.SCREENSHOTS) await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  await editor.press("Escape");
  while ((await editor.page.locator(".tabs-container .tab").count()) > 0) {
    await editor.command("View: Revert and Close Editor");
  }
});

after(() => editor.stop());

async function openFault(file) {
  await editor.open(file);
  await editor.squiggle();
}

for (const { file, language, target, line, register, producerLine, hint, fixed } of cases.faults) {
  test(`${language} has a squiggle, a hint, a hover and a quick-fix`, async () => {
    await openFault(file);
    await editor.status(languageName(language)).waitFor();
    await editor.status(target).waitFor();
    // Text that is in the view but not in the file carries a class of this kind.
    await editor.page.locator('.view-line [class*="dyn-rule"]', { hasText: hint }).first().waitFor();

    // The lens pushes the lines down when it arrives.
    await editor.page.locator(".codelens-decoration", { hasText: "cycles" }).first().waitFor();
    await editor.clickSquiggle();
    await editor.status(`Ln ${line},`).waitFor();
    await editor.press("Control+k", "Control+i");
    await editor.page.locator(".monaco-hover .markdown-hover", { hasText: `line ${producerLine}` }).waitFor();
    await editor.page.locator(".monaco-hover .marker", { hasText: `${register} is read` }).waitFor();

    await editor.press("Escape", "Control+.");
    await editor.page.locator(".action-widget .monaco-list-row.focused").waitFor();
    await editor.press("Enter");
    await editor.line(fixed).waitFor();
    await editor.squiggle(false);
  });
}

test("other files are left alone", async () => {
  for (const file of cases.foreign) {
    await editor.open(file);
    // A round trip through the extension, which has then seen the file.
    await editor.command("gpuasm: Restart Server");
    assert.equal((await editor.page.locator("#status\\.editor\\.mode").innerText()).trim(), "Plain Text");
  }
});

test("a dump pasted into an untitled tab is checked and fixed", async () => {
  await editor.command("File: New Untitled Text File");
  await editor.page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
  const dump = readFileSync(join(editor.folder, "sum.s"), "utf8");
  await editor.page.evaluate((text) => navigator.clipboard.writeText(text), dump);
  await editor.press("Control+v");
  await editor.squiggle();
  await editor.command("gpuasm: Fix All");
  await editor.line("s_waitcnt lgkmcnt(1)").waitFor();
});

test("the status bar changes the target", async () => {
  await openFault("sum.s");
  await editor.status("gfx942").click();
  await editor.pick("gfx90a");
  await editor.status("gfx90a").waitFor();
});

test("the rewrites edit the kernel at the cursor", async () => {
  await openFault("sum.s");
  await editor.goTo(5);
  await editor.command("gpuasm: Recompute Synchronisation");
  await editor.line("s_waitcnt lgkmcnt(1)").waitFor();
  await editor.command("gpuasm: Move Instruction Up");
  await editor.line("s_waitcnt lgkmcnt(1)").waitFor({ state: "detached" });
  await editor.status("Ln 4,").waitFor();
  await editor.command("gpuasm: Wait After Every Instruction");
  await editor.line("s_waitcnt vmcnt(0)").waitFor();
});

test("a refused move says why", async () => {
  await openFault("sum.s");
  await editor.goTo(4);
  await editor.command("gpuasm: Move Instruction Up");
  await editor.notification("it reads v1, which line 3 writes").waitFor();
});

test("the report leads back to the source", async () => {
  await openFault("sum.s");
  await editor.command("gpuasm: Show Stall Report");
  const report = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.getByText("v_add_f32").last().click();
  await editor.status("Ln 8,").waitFor();
});

test("a code object opens as a listing", async () => {
  await editor.file("built.co").click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: "as a Listing" }).hover();
  await editor.press("Enter");
  await editor.line("ds_read_b32").waitFor();
  await editor.squiggle();
});

test("settings apply at once", async () => {
  await openFault("sum.s");
  editor.configure({ "gpuasm.target": "gfx908" });
  await editor.status("gfx908").waitFor();
});

test("a killed server comes back", async () => {
  await openFault("sum.s");
  process.kill(editor.serverProcess(), "SIGKILL");
  await editor.goTo(6);
  await editor.page.keyboard.type("s_waitcnt lgkmcnt(0)\n");
  await editor.squiggle(false);
  await editor.page.locator('.view-line [class*="dyn-rule"]', { hasText: "lines 4 and 5" }).first().waitFor();
});

test("a missing server is reported, and highlighting does without it", async () => {
  editor.configure({ "gpuasm.serverPath": "/no/such/program" });
  await editor.notification("Cannot run /no/such/program").waitFor();
  await editor.open("root.asm");
  await editor.line("sqrt").locator("span > span").getByText("r1.y", { exact: true }).waitFor();
  editor.configure({});
  await editor.squiggle();
});
