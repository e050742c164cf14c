/** Bakes, loads, queries and edits worlds, and runs crowds on them. */
import { Crowd } from "./crowd.js";
import { guarded } from "./errors.js";
import { type Level, type LevelSource, toLevel } from "./level.js";
import { asBytes, asName, type Bytes, starter } from "./loader.js";
import type { BakeOptions, BakeProgress } from "./options.js";
import start, { RawCrowd, RawWorld } from "./wasm/full.js";
import { World } from "./world.js";

export { type Agent, type AgentOptions, type Agents, type AgentState, Crowd } from "./crowd.js";
export { ClearwayError, type ErrorCode } from "./errors.js";
export { type Heightmap, Level, type LevelFile, type LevelSource, type Mesh, type Plan } from "./level.js";
export type { Bytes, WasmSource } from "./loader.js";
export type * from "./options.js";
export type * from "./types.js";
export { type BakeReport, type Graph, type Island, World } from "./world.js";

/** Starts WebAssembly. The other functions call it, so it is needed only if the `.wasm` file is not beside this one. */
export const init = starter(start, () => new URL("./wasm/full_bg.wasm", import.meta.url));

/** Turns a level into a map that answers queries for agents of any radius, with the same bytes as `clearway bake`. */
export async function bake(source: LevelSource, options: BakeOptions & BakeProgress = {}): Promise<World> {
  const { onStage, timeShaders, ...flags } = { ...options };
  const level = await readLevel(source, flags);
  try {
    return await level.bake({ onStage, timeShaders });
  } finally {
    level.free();
  }
}

/** The first half of `bake`, for a program that also draws the level, or asks it why a route is missing. */
export async function readLevel(source: LevelSource, options: BakeOptions = {}): Promise<Level> {
  await init();
  return toLevel(source, options);
}

/** Reads the contents of a `.nav` file of any kind. An error gives the file's name, if there is one. */
export async function load(bytes: Bytes, name?: string): Promise<World> {
  await init();
  return new World(guarded(() => RawWorld.load(asBytes(bytes), asName(name))));
}

export async function createCrowd(): Promise<Crowd> {
  await init();
  return new Crowd(new RawCrowd());
}
