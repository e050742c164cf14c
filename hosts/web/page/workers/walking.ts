import { type Agents, createCrowd, type Crowd, type Point } from "clearway";

import type { Edits } from "../edits.js";
import { worldWith } from "./mirror.js";

export interface CrowdPlan {
  size: number;
  radius: number;
  speed: number;
  /** They appear on the floor that can be reached from here. */
  around: Point;
}

export interface CrowdFrame extends Agents {
  stepMs: number;
}

/** Those with nothing to do look for a new goal about once in this many seconds. */
const REST_SECONDS = 1;

let walking: { crowd: Crowd; places: Point[]; sharedGoal?: Point } | undefined;

function anyOf(places: Point[]): Point {
  return places[Math.floor(Math.random() * places.length)];
}

export async function fillCrowd(edits: Edits, { size, radius, speed, around }: CrowdPlan): Promise<void> {
  const [crowd, world] = [await createCrowd(), await worldWith(edits)];
  const places = Array.from({ length: Math.max(size, 100) }, (_, seed) =>
    world.randomPoint(around, Infinity, seed, { radius }),
  );
  for (const place of places.slice(0, size)) {
    crowd.add(world, place, { radius, speed: speed * (0.8 + 0.4 * Math.random()), goal: anyOf(places) });
  }
  walking?.crowd.free();
  walking = { crowd, places };
}

/** Without a shared goal, each wanders from place to place. */
export async function stepCrowd(edits: Edits, seconds: number, sharedGoal?: Point): Promise<CrowdFrame | undefined> {
  const world = await worldWith(edits);
  if (!walking) return undefined;
  const { crowd, places } = walking;
  const started = performance.now();
  crowd.step(world, seconds);
  const stepMs = performance.now() - started;
  const agents = crowd.agents();
  const hasNewOrders = String(sharedGoal) !== String(walking.sharedGoal);
  walking.sharedGoal = sharedGoal;
  agents.ids.forEach((id, index) => {
    const isDone = ["arrived", "stuck", "no_route"].includes(agents.states[index]);
    if (hasNewOrders || (!sharedGoal && isDone && Math.random() < seconds / REST_SECONDS)) {
      crowd.setGoal(id, sharedGoal ?? anyOf(places));
    }
  });
  return { ...agents, stepMs };
}
