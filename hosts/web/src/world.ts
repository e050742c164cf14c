import { ClearwayError } from "./errors.js";
import { toJson } from "./json.js";
import { QueryWorld } from "./query-world.js";
import type { Contents, DebugMesh, Disc, Edit, Gate, Point, PointLike, Query, WallSegment, Why } from "./types.js";
import type { RawWorld } from "./wasm/full.js";

export interface BakeReport {
  backend: "gpu" | "cpu";
  /** What ran the shaders. */
  adapter?: string;
  /** The grid's columns and rows. */
  cells: [number, number];
  /** The whole bake, without reading the level or opening the device. */
  ms: number;
  stages: { name: string; ms: number }[];
}

/** A stretch of floor that an agent can stand on but not walk off. */
export interface Island {
  area: number;
  /** Its roomiest place. */
  widest: Disc;
  /** Its least and greatest heights. */
  heights: [number, number];
}

export interface Graph {
  /** Three numbers for each node. */
  positions: Float32Array;
  /** The radius of the free disc round each node of a baked map. */
  radii: Float32Array;
  /** Two nodes for each edge, which leads from the first to the second. */
  edges: Uint32Array;
  /** The widest agent that each edge takes. */
  clearances: Float32Array;
}

/** A world of any kind, to query, edit, save and draw. */
export class World extends QueryWorld {
  /** How its bake went. A loaded world has no report. */
  get report(): BakeReport | undefined {
    return this.use((raw: RawWorld) => raw.report());
  }

  /** Why there is no path, unless there is one. It may take as long as a load. */
  explain(from: PointLike, to: PointLike, query?: Query): Why | undefined {
    return this.use((raw: RawWorld) => raw.explain(from, to, query));
  }

  /** Where a move ends that slides along whatever it meets. */
  slide(from: PointLike, to: PointLike, query?: Query): Point {
    return this.use((raw: RawWorld) => raw.slide(from, to, query));
  }

  /** The distance to the nearest wall or drop. Off the floor it is 0. */
  clearance(point: PointLike): number {
    return this.use((raw: RawWorld) => raw.clearance(point));
  }

  /** The walls and drops that face an agent from at most `within` away, nearest first. */
  wallsNear(point: PointLike, within: number, query?: Query): WallSegment[] {
    return this.use((raw: RawWorld) => raw.walls_near(point, within, query));
  }

  /** A uniformly random point that the agent can reach. `within` may be `Infinity`. The same seed gives the same point. */
  randomPoint(from: PointLike, within: number, seed: number, query?: Query): Point {
    return this.use((raw: RawWorld) => raw.random_point(from, within, seed, query));
  }

  /** Adds, moves and removes obstacles, zones and links, for every radius. Returns the box round the floor that it touched. */
  edit(edit: Edit | string): [Point, Point] | undefined {
    const json = typeof edit === "string" ? edit : toJson(edit);
    return this.use((raw: RawWorld) => raw.edit(json));
  }

  contents(): Contents {
    return this.use((raw: RawWorld) => raw.contents());
  }

  /** A copy that shares its memory, and does not see later edits. */
  snapshot(): World {
    return new World(this.use((raw: RawWorld) => raw.snapshot()));
  }

  /** The contents of its `.nav` file, with its edits. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.use((raw: RawWorld) => raw.to_bytes() as Uint8Array<ArrayBuffer>);
  }

  /** Its floor, borders, graph, zones and links. They lie exactly on its surfaces, so draw them with a depth bias. */
  debugMesh(): DebugMesh {
    return this.use((raw: RawWorld) => raw.debug_mesh());
  }

  graph(): Graph {
    return this.use((raw: RawWorld) => raw.graph());
  }

  /** The islands that an agent of this radius finds on a baked map, largest first. */
  islands(radius: number): Island[] {
    return this.use((raw: RawWorld) => raw.islands(radius));
  }

  /** For each of those islands, the triangles on which the agent's centre can be, as nine numbers each. */
  islandFloors(radius: number): Float32Array[] {
    return this.use((raw: RawWorld) => raw.island_floors(radius));
  }

  /** The gates that keep those islands apart by being too narrow, widest first. */
  bottlenecks(radius: number): Gate[] {
    return this.use((raw: RawWorld) => raw.bottlenecks(radius));
  }
}

/** @internal */
export function withWorld<T>(world: World, call: (raw: RawWorld) => T): T {
  if (world instanceof World) return world.use(call);
  throw new ClearwayError("invalid", 'this needs a World from "clearway"');
}
