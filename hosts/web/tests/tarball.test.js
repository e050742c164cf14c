// What a user gets from `npm install`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";

import { buildSync } from "esbuild";

import { folder, PACKAGE, read } from "./support/cli.js";
import { write } from "./support/levels.js";

const MOST_QUERY_BYTES = 400_000;

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });

write("package.json", '{"type": "module"}');
run("npm", "install", "--offline", "--no-audit", "./" + run("npm", "pack", "--silent", PACKAGE).trim());

test("the README's first example runs in a fresh project", () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(PACKAGE, "README.md"), "utf8")) ?? [];
  assert.match(run(process.execPath, write("example.js", example)), /^ok \d+\.\d+/);
});

test("the types are whole, and refuse mistakes", () => {
  write(
    "typed.ts",
    `import { bake, createCrowd, type World } from "clearway";
    import { load } from "clearway/query";
    const world: World = await bake({ columns: 1, rows: 1, free: [true] }, { closeCracks: 0 });
    const path = (await load(world.toBytes())).path([0, 0], { x: 1, y: 1 });
    export const length: number = path.status === "ok" ? path.length : 0;
    // @ts-expect-error There may be no path.
    path.points;
    // @ts-expect-error An option is misspelled.
    (await createCrowd()).add(world, [0, 0], { raduis: 1 });
    // @ts-expect-error The small build does not save.
    (await load(world.toBytes())).toBytes();`,
  );
  const compiler = join(PACKAGE, "node_modules/typescript/bin/tsc");
  assert.equal(
    run(process.execPath, compiler, "typed.ts", ..."--strict --noEmit --module nodenext --target es2022".split(" ")),
    "",
  );
});

test("the query build, bundled for a browser, is under 400 kB with Brotli", (context) => {
  const entryPoints = [join(folder, write("game.js", 'export * from "clearway/query";'))];
  const [bundle] = buildSync({ entryPoints, bundle: true, minify: true, format: "esm", write: false }).outputFiles;
  const size =
    brotliCompressSync(bundle.contents).length +
    brotliCompressSync(read("node_modules/clearway/dist/wasm/query_bg.wasm")).length;
  context.diagnostic(`${size} bytes`);
  assert.ok(size < MOST_QUERY_BYTES, `${size} bytes`);
});
