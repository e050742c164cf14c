// All that the page knows. Flows write to it, and the panels and the view follow it.
import { computed, signal } from "@preact/signals-core";
import type { Point, Query, Vertices, Why } from "clearway";

import { type Edits, NO_EDITS } from "./edits.js";
import type { EditFile } from "./files.js";
import { isWalked, type Space } from "./space.js";
import type { Opened, Recipe } from "./workers/baking.js";
import type { Painting, Stage } from "./workers/painting.js";
import type { Answer, Question } from "./workers/routing.js";
import type { CrowdFrame } from "./workers/walking.js";

export interface Scene extends Opened {
  recipe: Recipe;
  space: Space;
  /** Whether it is the last scene baked again, so that the camera can stay. */
  isRebake: boolean;
}

/** A level that is not shown yet, and the edits that wait for it. */
export interface Opening {
  recipe: Recipe;
  edits: EditFile[];
}

export type Tool = "goal" | "start" | "obstacle" | "zone" | "link";

export const scene = signal<Scene | undefined>(undefined);
export const canWalk = computed(() => scene.value !== undefined && isWalked(scene.value.kind));
/** The level that is being baked. */
export const opening = signal<Opening | undefined>(undefined);
/** The stage that it has reached. */
export const progress = signal("");
/** `retry` is what did not bake, which the form's options now apply to. */
export const problem = signal<{ message: string; retry?: Opening } | undefined>(undefined);
/** What the form shows, and what a change to it bakes. */
export const inForm = computed<Opening | undefined>(
  () => opening.value ?? problem.value?.retry ?? (scene.value && { recipe: scene.value.recipe, edits: [] }),
);

export const start = signal<Point>([0, 0]);
export const goal = signal<Point>([0, 0]);
export const radius = signal(0);
export const routeKind = signal<NonNullable<Query["route"]>>("short");
export const question = computed<Question>(() => {
  const route = routeKind.value === "short" ? undefined : routeKind.value;
  return { from: start.value, to: goal.value, query: canWalk.value ? { radius: radius.value, route } : {} };
});
export const answer = signal<Answer | undefined>(undefined);
export const why = signal<Why | undefined>(undefined);

export const stage = signal<Stage>("reachable");
export const painting = signal<Painting | undefined>(undefined);
export const outlines = signal<Vertices | undefined>(undefined);
/** Whatever is higher is hidden. */
export const cutHeight = signal(Infinity);

export const tool = signal<Tool>("goal");
export const edits = signal<Edits>(NO_EDITS);
export const history = signal<Edits[]>([]);
export const selectedId = signal<string | undefined>(undefined);
/** The first end of a link that is being placed. */
export const linkStart = signal<Point | undefined>(undefined);

export const crowdSize = signal(1000);
export const crowdState = signal<"absent" | "running" | "paused">("absent");
export const crowdSeeksGoal = signal(false);
export const crowdRadius = computed(() => 0.3 * (scene.value?.unit ?? 1));
export const crowdFrame = signal<CrowdFrame | undefined>(undefined);

/** How many answers are still to come. */
export const pendingJobs = signal(0);
