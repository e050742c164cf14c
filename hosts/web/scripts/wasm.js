// Compiles the two builds, and writes each with its glue to src/wasm.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter } from "node:path";

import { run } from "./run.js";

const TARGET = "wasm32-unknown-unknown";
const BUILDS = [
  { name: "full", profile: "release", features: "full" },
  { name: "query", profile: "small", features: "" },
];

/** @param {string[]} args */
async function cargoBuild(...args) {
  const [status] = await once(spawn("cargo", ["build", "--locked", ...args], { stdio: "inherit" }), "exit");
  if (status !== 0) throw new Error(`cargo build ${args.join(" ")} failed`);
}

if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
  process.env.PATH = run("bash", "../../.ci/toolchain") + delimiter + process.env.PATH;
}
// Each has long stretches on one core, so they go side by side.
await Promise.all([
  cargoBuild("--package", "bindgen"),
  ...BUILDS.map(({ profile, features }) =>
    cargoBuild("--profile", profile, "--target", TARGET, "--features", features),
  ),
]);
const folder = process.env.CARGO_TARGET_DIR ?? "target";
for (const { name, profile } of BUILDS) {
  run(`${folder}/debug/bindgen`, `${folder}/${TARGET}/${profile}/clearway_web.wasm`, "src/wasm", name);
}
