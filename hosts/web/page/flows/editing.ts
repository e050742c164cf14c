// Placing, changing and deleting obstacles, zones and links.
import type { Edit, Point } from "clearway";

import { type Edits, idOf, merged, type Thing, without, withThing } from "../edits.js";
import type { EditFile } from "../files.js";
import { edits, goal, history, linkStart, problem, scene, type Scene, selectedId, start, tool } from "../state.js";
import { walker } from "../workers/background.js";
import { attempt, messageOf } from "./jobs.js";

const MUD_WEIGHT = 5;
/** A zone reaches this far under the floor that it is put on, in metres, so that it covers a slope. */
export const ZONE_DEPTH = 1;

/** Call it before a change that should be one step of undo. */
export function remember(): void {
  history.value = [...history.value, edits.value];
}

export function commit(next: Edits): void {
  remember();
  edits.value = next;
}

/** For a change that the library may refuse. It is made again afterwards, because the edits may have moved on. */
export function propose(change: (edits: Edits) => Edits): Promise<void> {
  return attempt(async () => {
    await walker.run((calls) => calls.sync(change(edits.value)));
    if (!problem.value?.retry) problem.value = undefined;
    commit(change(edits.value));
  });
}

export function undo(): Promise<void> {
  return attempt(async () => {
    const previous = history.value.at(-1);
    if (!previous) return;
    history.value = history.value.slice(0, -1);
    await walker.run((calls) => calls.sync(previous));
    edits.value = previous;
  });
}

export async function importEdit({ name, text }: EditFile): Promise<void> {
  try {
    await walker.run((calls) => calls.check(edits.value, text));
  } catch (cause) {
    throw new Error(`${name}: ${messageOf(cause)}`, { cause });
  }
  commit(merged(edits.value, JSON.parse(text) as Edit, scene.value?.savedIds ?? []));
}

export function remove(id: string): void {
  commit(without(edits.value, id, scene.value?.savedIds ?? []));
  if (selectedId.value === id) selectedId.value = undefined;
}

function freeId(stem: string, { savedIds }: Scene): string {
  const taken = new Set([...savedIds, ...edits.value.things.map(idOf)]);
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

function add(thing: Thing, weights: Edits["weights"] = {}): void {
  commit({ ...withThing(edits.value, thing), weights: { ...weights, ...edits.value.weights } });
  selectedId.value = idOf(thing);
}

/** Does what the tool does at a point of the floor. */
export function place(at: Point, chosen = tool.value): void {
  const shown = scene.value;
  if (!shown) return;
  const { space } = shown;
  const metres = (size: number) => Number((size * shown.unit).toPrecision(6));
  const height = (size: number) => (space.isFlat ? {} : { height: metres(size) });
  switch (chosen) {
    case "start":
      start.value = at;
      return;
    case "goal":
      goal.value = at;
      return;
    case "obstacle":
      return add({
        group: "obstacles",
        item: { id: freeId("crate", shown), box: [metres(3), metres(3)], at, ...height(2) },
      });
    case "zone": {
      const [x, y, z] = space.toView(at);
      const base = space.toWorld([x, y - metres(ZONE_DEPTH), z]);
      const item = { id: freeId("mud", shown), kind: "mud", cylinder: metres(4), at: base, ...height(3) };
      return add({ group: "zones", item }, { mud: MUD_WEIGHT });
    }
    case "link": {
      const from = linkStart.value;
      linkStart.value = from ? undefined : at;
      if (from) add({ group: "links", item: { id: freeId("link", shown), from, to: at } });
    }
  }
}
