// What the view draws of a world, as vertex data in the world's own axes.
import type { Gate, Graph, Point, Vertices, World } from "clearway";

import { type Edits, NO_EDITS } from "../edits.js";
import { isWalked } from "../space.js";
import { afresh, worldWith } from "./mirror.js";
import { middleOf } from "./routing.js";

export type Stage = "reachable" | "level" | "heights" | "borders" | "distance" | "triangles" | "corridors";

export type Painting =
  | { stage: "level" }
  | { stage: "reachable"; reached: Float32Array; cutOff: Float32Array; gaps: Gate[] }
  | { stage: "heights" | "triangles"; floor: Float32Array }
  | { stage: "borders"; islands: Float32Array[] }
  | { stage: "distance"; floor: Float32Array; clearances: Float32Array }
  | { stage: "corridors"; graph: Graph; radius: number };

/** Each is tested with a query of its own. */
const MOST_FACES_TESTED = 4000;
/** The distance to the walls is measured at about this many places along the world's diagonal. */
const DISTANCE_SAMPLES_ACROSS = 70;
/** Uneven floor is drawn cell by cell, so a larger map's outlines would take hundreds of megabytes. */
const MOST_OUTLINED_CELLS = 2_000_000;

function join(parts: Float32Array[]): Float32Array {
  const joined = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
  return joined;
}

function facesOf(floor: Float32Array): Float32Array[] {
  return Array.from({ length: floor.length / 9 }, (_, face) => floor.subarray(face * 9, face * 9 + 9));
}

export function floorOf(world: World): Float32Array {
  return world.kind === "corridors" ? join(world.islandFloors(0)) : world.debugMesh().triangles.positions;
}

/** The walls, and the ledges, zones and links that the world came with. */
export async function outlines(remove: string[]): Promise<Vertices | undefined> {
  const world = await afresh({ ...NO_EDITS, remove });
  const [low, high] = world.bounds;
  const area = high.reduce((product, value, axis) => product * (world.upward[axis] ? 1 : value - low[axis]), 1);
  const isTooLarge = low.length === 3 && area / (world.cell ?? Infinity) ** 2 > MOST_OUTLINED_CELLS;
  const lines = isTooLarge ? undefined : world.debugMesh().lines;
  world.free();
  return lines;
}

export async function paint(stage: Stage, edits: Edits, from: Point, radius: number): Promise<Painting> {
  const world = await worldWith(edits);
  switch (stage) {
    case "level":
      return { stage };
    case "reachable":
      return reachable(world, from, radius);
    case "heights":
    case "triangles":
      return { stage, floor: floorOf(world) };
    case "borders":
      return { stage, islands: world.kind === "corridors" ? world.islandFloors(0) : [floorOf(world)] };
    case "distance":
      return distance(world);
    case "corridors":
      return { stage, graph: world.graph(), radius };
  }
}

function reachable(world: World, from: Point, radius: number): Painting {
  const reaches = (to: ArrayLike<number>) => world.path(from, to, { radius }).status === "ok";
  const split = (parts: Float32Array[], isReached: boolean[]) => ({
    reached: join(parts.filter((_, index) => isReached[index])),
    cutOff: join(parts.filter((_, index) => !isReached[index])),
  });
  if (world.kind === "corridors") {
    const isReached = world.islands(radius).map((island) => reaches(island.widest.centre));
    return { stage: "reachable", ...split(world.islandFloors(radius), isReached), gaps: world.bottlenecks(radius) };
  }
  // All of a surface is floor, and a tint would hide its shape.
  if (world.kind === "surface") return { stage: "level" };
  const faces = facesOf(floorOf(world));
  if (!isWalked(world.kind) || faces.length > MOST_FACES_TESTED) return { stage: "borders", islands: [join(faces)] };
  return {
    stage: "reachable",
    ...split(
      faces,
      faces.map((face) => reaches(middleOf(face, world))),
    ),
    gaps: [],
  };
}

function distance(world: World): Painting {
  const [low, high] = world.bounds;
  const longest = Math.hypot(...high.map((value, axis) => value - low[axis])) / DISTANCE_SAMPLES_ACROSS;
  const [floor, clearances]: number[][] = [[], []];
  const sample = (at: number[]) => ({ at, clearance: world.clearance(at.slice(0, low.length)) });
  const halve = (corners: ReturnType<typeof sample>[]): void => {
    const sides = corners.map(({ at }, index) =>
      Math.hypot(...at.map((value, axis) => value - corners[(index + 1) % 3].at[axis])),
    );
    const first = sides.indexOf(Math.max(...sides));
    if (sides[first] <= longest) {
      floor.push(...corners.flatMap(({ at }) => at));
      clearances.push(...corners.map(({ clearance }) => clearance));
      return;
    }
    const [a, b, c] = [0, 1, 2].map((nth) => corners[(first + nth) % 3]);
    const middle = sample(a.at.map((value, axis) => (value + b.at[axis]) / 2));
    halve([a, middle, c]);
    halve([middle, b, c]);
  };
  for (const face of facesOf(floorOf(world)))
    halve([0, 3, 6].map((first) => sample([...face.subarray(first, first + 3)])));
  return { stage: "distance", floor: new Float32Array(floor), clearances: new Float32Array(clearances) };
}
