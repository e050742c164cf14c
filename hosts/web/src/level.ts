import { ClearwayError, guarded } from "./errors.js";
import { Handle } from "./handle.js";
import { toJson } from "./json.js";
import { asBytes, type Bytes } from "./loader.js";
import type { BakeOptions, BakeProgress } from "./options.js";
import type { DebugMesh, PointLike, Query, Why } from "./types.js";
import { RawLevel, type RawWorld } from "./wasm/full.js";
import { withWorld, World } from "./world.js";

/** A file in memory. Its extension gives its format. */
export type LevelFile = File | { name: string; bytes: Bytes };

/** Three numbers for each vertex, and three indices for each triangle. Without indices, each three vertices are one. */
export interface Mesh {
  vertices: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

/** Heights in world units, row by row. `NaN` means no floor. */
export interface Heightmap {
  columns: number;
  rows: number;
  heights: ArrayLike<number>;
}

/** Cells row by row: true or 1 where an agent may stand. */
export interface Plan {
  columns: number;
  rows: number;
  free: ArrayLike<number | boolean>;
}

/** Of several files the first is the level, and the rest are those that it names: a glTF's buffers, a ROS map's image. */
export type LevelSource = LevelFile | LevelFile[] | Mesh | Heightmap | Plan;

/** A level that has been read, with the options to bake it by. */
export class Level extends Handle {
  /** The stages on the CPU do not yield, so in a page, call it in a worker. */
  async bake(progress: BakeProgress = {}): Promise<World> {
    const { onStage, timeShaders = false, ...others } = { ...progress };
    const misplaced = Object.keys(others).at(0);
    if (misplaced)
      throw new ClearwayError("invalid", `\`${misplaced}\` is no option here; give a bake's options to readLevel`);
    const bake = this.use((raw: RawLevel) => raw.bake((stage: string) => onStage?.(stage), timeShaders));
    for (;;) {
      const world = await new Promise<RawWorld | undefined>((wake) => {
        const baked = guarded(() => bake.poll(wake));
        if (baked) wake(baked);
      }).catch((error: unknown) => {
        // After a trap it is still borrowed, and cannot be freed.
        if (error instanceof ClearwayError && error.code !== "panicked") bake.free();
        throw error;
      });
      if (!world) continue;
      bake.free();
      return new World(world);
    }
  }

  /** Its own triangles: grey where the slope can be walked, and brown where it cannot. A flat plan has none. */
  debugMesh(): DebugMesh {
    return this.use((raw: RawLevel) => raw.debug_mesh() as DebugMesh);
  }

  /** As `World.explain` for a map baked from this level, and also names a step, slope, ceiling or crack. It bakes up to 32 times. */
  explain(world: World, from: PointLike, to: PointLike, query?: Query): Why | undefined {
    return this.use((raw: RawLevel) => withWorld(world, (map) => raw.explain(map, from, to, query) as Why | undefined));
  }
}

/** @internal */
export async function toLevel(source: LevelSource, options: BakeOptions): Promise<Level> {
  const json = toJson(options);
  if (typeof source !== "object" || (source as unknown) === null) throw notALevel();
  const arrays = ["vertices", "heights", "free"].filter((key) => key in source);
  const parts: unknown[] = Array.isArray(source) ? source : arrays.map((key) => Reflect.get(source, key) as unknown);
  if (parts.some((part) => !part)) throw notALevel();
  if ("vertices" in source) {
    const vertices = Float64Array.from(source.vertices);
    const indices = source.indices
      ? toIndices(source.indices)
      : new Uint32Array(vertices.length / 3).map((_, index) => index);
    return new Level(guarded(() => RawLevel.from_mesh(vertices, indices, json)));
  }
  if ("heights" in source) {
    const heights = Float32Array.from(source.heights);
    return new Level(guarded(() => RawLevel.from_heights(source.columns, source.rows, heights, json)));
  }
  if ("free" in source) {
    const free = Uint8Array.from(source.free, (cell) => (cell ? 1 : 0));
    return new Level(guarded(() => RawLevel.from_plan(source.columns, source.rows, free, json)));
  }
  const files = [source].flat();
  if (files.some((file) => typeof file.name !== "string")) throw notALevel();
  const names = files.map((file) => file.name);
  const contents = await Promise.all(
    files.map(async (file) => asBytes(file instanceof Blob ? await file.arrayBuffer() : file.bytes)),
  );
  return new Level(guarded(() => RawLevel.from_files(names, contents, json)));
}

/** Converting alone would quietly turn 1.5 or NaN into some other vertex. */
function toIndices(given: ArrayLike<number>): Uint32Array {
  const indices = Uint32Array.from(given);
  const bad = indices.findIndex((index, at) => index !== given[at]);
  if (bad >= 0) throw new ClearwayError("invalid", `index ${bad} is ${given[bad]}, which names no vertex`);
  return indices;
}

function notALevel(): ClearwayError {
  const shapes = "{name, bytes}, {vertices, indices}, {columns, rows, heights} or {columns, rows, free}";
  return new ClearwayError("invalid", `a level must be a File, a list of files, ${shapes}`);
}
