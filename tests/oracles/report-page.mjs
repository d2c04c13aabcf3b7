#!/usr/bin/env node
// Drives the page of `gpuasm report --format html` in Chromium. Both programs come from PATH.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";
const TRIP = "global_load_dword v4, v0, s[0:1]\nv_mul_f32 v6, v6, v7\ns_waitcnt vmcnt(0)\nv_add_f32 v5, v5, v4\n";
const kernel = (name, body) => `.type "${name}",@function\n"${name}":\n${body}s_endpgm\n`;
const SMALL = kernel("sum", `top:\n${TRIP}s_cbranch_scc1 top\n`) + kernel(HOSTILE, `v_mov_b32 v0, "${HOSTILE}"\n`);

const folder = mkdtempSync(join(tmpdir(), "gpuasm-page-"));
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** The test fails if the page logs an error or loads anything. */
async function open(t, source, { beforeLoad, ...options } = {}) {
  const args = ["report", "--format", "html", "--target", "gfx942", "-"];
  const file = join(folder, "report.html");
  writeFileSync(file, spawnSync("gpuasm", args, { input: source, maxBuffer: 1 << 28 }).stdout);
  const [page, faults] = [await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options }), []];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(beforeLoad ?? "");
  await page.goto(pathToFileURL(file).href);
  return page;
}

const selected = (page, text) => page.locator(".row.selected", { hasText: text }).waitFor();

test("it opens on the worst stall, which leads to its producer", async (t) => {
  const page = await open(t, SMALL);
  await selected(page, "s_waitcnt");
  assert.match(await page.locator("#details").innerText(), /Stalls ~312 cycles on each trip: v4, line 4/);
  await page.locator("#details .jump").click();
  await selected(page, "global_load_dword");
  await page.keyboard.press("n");
  await selected(page, "s_waitcnt");
});

test("the timeline, the pressure chart, the loops and the graph select instructions", async (t) => {
  const page = await open(t, SMALL);
  await page.locator("#timeline").click({ position: { x: 400, y: 55 } });
  await selected(page, "global_load_dword");
  await page.locator("#pressure").click({ position: { x: 420, y: 50 } });
  await selected(page, "s_endpgm");
  await page.getByRole("tab", { name: "Loops" }).click();
  await page.getByRole("row", { name: /top.*~332/ }).click();
  await selected(page, "global_load_dword");
  await page.getByRole("tab", { name: "Graph" }).click();
  assert.equal(await page.locator("svg .edge.back").count(), 1);
  await page.locator("svg .block").last().click();
  await selected(page, "s_endpgm");
});

test("users' text stays text", async (t) => {
  const page = await open(t, SMALL);
  await page.getByRole("tab", { name: "Kernels" }).click();
  await page.getByRole("row", { name: HOSTILE }).click();
  await selected(page, HOSTILE);
  assert.equal(await page.locator("#kernel").inputValue(), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
});

test("it follows the system's theme, has a switch, and fits a narrow panel", async (t) => {
  const page = await open(t, SMALL, { colorScheme: "dark", viewport: { width: 420, height: 800 } });
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  assert.equal(await background(), "rgb(16, 18, 24)");
  await page.locator("#theme").click();
  assert.equal(await background(), "rgb(243, 244, 246)");
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 420);
});

test("in an editor it keeps its place and reports clicks", async (t) => {
  const beforeLoad = `window.acquireVsCodeApi = () => ({
    postMessage: (message) => (window.posted = message),
    getState: () => ({ kernel: "sum", line: 5, tab: "Loops" }),
    setState() {},
  })`;
  const page = await open(t, SMALL, { beforeLoad });
  await selected(page, "v_mul_f32");
  await page.locator(".row", { hasText: "v_add_f32" }).click();
  assert.deepEqual(await page.evaluate("posted"), { line: 7 });
});

test("at 30,000 instructions only the rows in view exist", async (t) => {
  const blocks = Array.from({ length: 3400 }, (_, id) => `s_cbranch_scc1 b${id}\n${TRIP}${TRIP}b${id}:\n`);
  const page = await open(t, kernel("long", blocks.join("")));
  await page.locator("#search").fill("s_endpgm");
  await selected(page, "s_endpgm");
  assert.ok((await page.locator(".row").count()) < 100);
  await page.locator("#search").fill(":20003");
  await selected(page, "s_cbranch_scc1 b2000");
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.locator("svg .block.selected", { hasText: "b1999" }).waitFor();
});

test("a file without instructions says so", async (t) => {
  const page = await open(t, ".text\n");
  await page.getByText("There are no instructions").waitFor();
});
