// Builds the .vsix with a server inside: node package.mjs [--server PROGRAM] [--target PLATFORM] [--out FILE]

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const here = import.meta.dirname;
const repository = resolve(here, "../..");
const dist = join(here, "dist");

const { values } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string", default: join(here, "gpuasm.vsix") },
  },
});
const program = values.target.startsWith("win32") ? "gpuasm.exe" : "gpuasm";

function copyLicences(from, to) {
  for (const licence of readdirSync(from).filter((name) => /^(LICEN[CS]E|NOTICE)/i.test(name))) {
    cpSync(join(from, licence), join(to, licence));
  }
}

rmSync(dist, { recursive: true, force: true });
if (values.server) {
  cpSync(values.server, join(dist, "bin", program));
} else {
  const install = ["install", "--locked", "--no-track", "--path", join(repository, "server/gpuasm"), "--root", dist];
  execFileSync("cargo", install, { stdio: "inherit" });
}
copyLicences(repository, dist);

const { metafile } = await build({
  entryPoints: [join(here, "src/extension.ts")],
  outfile: join(dist, "extension.js"),
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
const bundled = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
for (const folder of new Set(bundled)) {
  copyLicences(folder, join(dist, "licences", basename(folder)));
}

await createVSIX({
  cwd: here,
  packagePath: resolve(values.out),
  target: values.target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
