// A worker's copy of the page's world. Each call brings the edits, and only what differs is applied.
import { load, type World } from "clearway";

import { type Edits, idOf, NO_EDITS, toEdit } from "../edits.js";

interface Mirror {
  unedited: World;
  world: World;
  applied: Edits;
}

let current: Promise<Mirror> | undefined;

export async function open(bytes: Uint8Array): Promise<void> {
  const old = current;
  current = load(bytes).then((unedited) => ({ unedited, world: unedited.snapshot(), applied: NO_EDITS }));
  void old?.then(
    ({ unedited, world }) => [unedited, world].forEach((held) => held.free()),
    () => undefined,
  );
  await current;
}

async function mirror(): Promise<Mirror> {
  if (!current) throw new Error("no world is open");
  return current;
}

/** The unedited world with these edits, as the command line would make it. The caller frees it. */
export async function afresh(edits: Edits): Promise<World> {
  return withEdits((await mirror()).unedited, edits);
}

function withEdits(unedited: World, edits: Edits): World {
  const [world, edit] = [unedited.snapshot(), toEdit(edits)];
  if (Object.keys(edit).length > 0) world.edit(edit);
  return world;
}

export async function worldWith(edits: Edits): Promise<World> {
  const held = await mirror();
  const { applied } = held;
  const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
  if (!same([edits.weights, edits.remove], [applied.weights, applied.remove])) {
    const world = withEdits(held.unedited, edits);
    held.world.free();
    held.world = world;
  } else if (!same(edits.things, applied.things)) {
    const before = new Map(applied.things.map((thing) => [idOf(thing), thing]));
    const ids = new Set(edits.things.map(idOf));
    // The later of two zones counts, so those after one that changed are added again.
    const [zones, oldZones] = [edits, applied].map(({ things }) => things.filter((thing) => thing.group === "zones"));
    const kept = zones.findIndex((zone, index) => !same(zone, oldZones[index]));
    const others = edits.things.filter((thing) => thing.group !== "zones" && !same(thing, before.get(idOf(thing))));
    const things = [...others, ...(kept < 0 ? [] : zones.slice(kept))];
    held.world.edit(toEdit({ things, weights: {}, remove: [...before.keys()].filter((id) => !ids.has(id)) }));
  }
  held.applied = edits;
  return held.world;
}

/** Throws the library's own error if the edits are bad. */
export async function sync(edits: Edits): Promise<void> {
  await worldWith(edits);
}

export async function save(edits: Edits): Promise<Uint8Array<ArrayBuffer>> {
  const world = await afresh(edits);
  const bytes = world.toBytes();
  world.free();
  return bytes;
}

/** Throws the library's own error if an edit from a file cannot follow these. */
export async function check(edits: Edits, edit: string): Promise<void> {
  const world = (await worldWith(edits)).snapshot();
  try {
    world.edit(edit);
  } finally {
    world.free();
  }
}
