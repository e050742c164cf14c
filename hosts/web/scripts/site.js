// Writes the playground to site, which any static file server can serve.
import { cpSync, rmSync, writeFileSync } from "node:fs";

import { build } from "esbuild";

import "./run.js";
import { sampleLevel } from "./sample.js";

rmSync("site", { recursive: true, force: true });
await build({
  entryPoints: ["page/main.ts", "page/workers/worker.ts", "page/style.css"],
  entryNames: "[name]",
  outdir: "site",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
cpSync("page/index.html", "site/index.html");
cpSync("page/icon.svg", "site/icon.svg");
cpSync("dist/wasm/full_bg.wasm", "site/clearway.wasm");
writeFileSync("site/town.obj", sampleLevel());
