// The command line, which is the reference for the package's bytes and answers.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLES = resolve(PACKAGE, "../../examples");
const PROGRAM = resolve(PACKAGE, process.env.CLEARWAY_BINARY ?? "../../target/debug/clearway");

/** The tests' files go here. */
export const folder = mkdtempSync(join(tmpdir(), "clearway-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** @param {string[]} args */
export function clearway(...args) {
  return execFileSync(PROGRAM, args, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/**
 * Runs lines as if they were pasted into a terminal.
 * @param {string} lines
 */
export function paste(lines) {
  const env = { ...process.env, PATH: dirname(PROGRAM) + delimiter + process.env.PATH };
  return spawnSync("sh", ["-e", "-c", lines], { cwd: folder, env, encoding: "utf8" });
}

/** @param {string} name */
export function read(name) {
  return readFileSync(resolve(folder, name));
}

/** @type {(level: string, ...flags: string[]) => Buffer} */
export function bakedByCli(level, ...flags) {
  clearway("bake", level, "-o", "reference.nav", "--backend", "cpu", ...flags);
  return read("reference.nav");
}
