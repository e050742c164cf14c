import type { NoPath, Path, Point, Query, Why, World } from "clearway";

import type { Edits } from "../edits.js";
import { isWalked, rounded } from "../space.js";
import { worldWith } from "./mirror.js";

export interface Question {
  from: Point;
  to: Point;
  query: Query;
}

export interface Answer {
  path: Path | NoPath;
  ms: number;
  /** As near to the goal as the agent gets, if it does not get there. */
  attempt?: Path;
  looseLinks: string[];
}

export async function route(edits: Edits, { from, to, query }: Question): Promise<Answer> {
  const world = await worldWith(edits);
  const started = performance.now();
  const path = world.path(from, to, query);
  const ms = performance.now() - started;
  const attempt = path.status === "unreachable" ? world.path(from, to, { ...query, partial: true }) : undefined;
  return {
    path,
    ms,
    attempt: attempt?.status === "partial" ? attempt : undefined,
    looseLinks: world.contents().looseLinks,
  };
}

export async function explain(edits: Edits, { from, to, query }: Question): Promise<Why | undefined> {
  return (await worldWith(edits)).explain(from, to, query);
}

/** A long route that exists, to greet a new level with. */
export function suggestQuestion(world: World, floor: Float32Array, unit: number): Question {
  let best = { length: -1, question: { from: world.bounds[0], to: world.bounds[1], query: {} } as Question };
  for (const share of isWalked(world.kind) ? [0.4, 0.2, 0.05, 0] : [0]) {
    const query = { radius: Number((share * unit).toPrecision(2)) };
    const places = placesOn(world, floor, query).map((place) => rounded(place, unit));
    for (const [index, from] of places.entries()) {
      for (const to of places.slice(index + 1)) {
        const path = world.path(from, to, query);
        if (path.status === "ok" && path.length > best.length)
          best = { length: path.length, question: { from, to, query } };
      }
    }
    if (best.length > 20 * unit) break;
  }
  return best.question;
}

function placesOn(world: World, floor: Float32Array, query: Query): Point[] {
  const seeds = Array.from({ length: 10 }, (_, index) => index);
  if (world.kind === "corridors") {
    const centre = world.islands(query.radius ?? 0).at(0)?.widest.centre;
    return centre && world.nearest(centre, query)
      ? seeds.map((seed) => world.randomPoint(centre, Infinity, seed, query))
      : [];
  }
  const [positions, stride] = world.kind === "platformer" ? [world.graph().positions, 3] : [floor, 9];
  if (positions.length === 0) return [];
  return seeds.flatMap((seed) => {
    const first = Math.floor(((seed + 0.5) / seeds.length) * (positions.length / stride)) * stride;
    const place = world.nearest(middleOf(positions.subarray(first, first + stride), world), query);
    return place ? [place] : [];
  });
}

/** The mean of some positions, with as many numbers as the world's points have. */
export function middleOf(positions: Float32Array, world: World): Point {
  const mean = (axis: number) =>
    positions.reduce((sum, value, at) => (at % 3 === axis ? sum + value : sum), 0) / (positions.length / 3);
  return world.bounds[0].map((_, axis) => mean(axis)) as Point;
}
