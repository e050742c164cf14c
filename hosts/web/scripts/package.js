// Writes the npm package's files to dist.
import { cpSync, rmSync } from "node:fs";

import { run } from "./run.js";

rmSync("dist", { recursive: true, force: true });
run(process.execPath, "node_modules/typescript/bin/tsc", "--project", "tsconfig.package.json", "--noCheck");
cpSync("src/wasm", "dist/wasm", { recursive: true, filter: (file) => !file.endsWith(".d.ts") });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../../${licence}`, `dist/${licence}`);
