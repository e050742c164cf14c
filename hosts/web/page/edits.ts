// The user's edits, as one value that is replaced whole, so that undoing is keeping the old one.
import type { Edit, Link, Point, Shape, Zone } from "clearway";

export type Thing =
  | { group: "obstacles"; item: Shape & { at?: Point } }
  | { group: "zones"; item: Zone & { at?: Point } }
  | { group: "links"; item: Link & { from: Point; to: Point } };

export interface Edits {
  things: Thing[];
  weights: Record<string, number>;
  /** The ids of what a `.nav` file came with, and is to lose. */
  remove: string[];
}

export const NO_EDITS: Edits = { things: [], weights: {}, remove: [] };
export const GROUPS = ["obstacles", "zones", "links"] as const;

export function idOf(thing: Thing): string {
  return String(thing.item.id);
}

/** As the library and the command line read it, with no empty keys. */
export function toEdit({ things, weights, remove }: Edits): Edit {
  const lists = GROUPS.map(
    (group) => [group, things.filter((thing) => thing.group === group).map((thing) => thing.item)] as const,
  );
  return Object.fromEntries(
    [...lists, ["weights", weights], ["remove", remove]].filter(([, value]) => Object.keys(value).length > 0),
  );
}

/** A thing that changes goes last, as it does in the library, where the later of two zones counts. */
export function withThing(edits: Edits, thing: Thing): Edits {
  return { ...edits, things: [...edits.things.filter((other) => idOf(other) !== idOf(thing)), thing] };
}

export function without(edits: Edits, id: string, savedIds: string[]): Edits {
  const remove = savedIds.includes(id) && !edits.remove.includes(id) ? [...edits.remove, id] : edits.remove;
  return { ...edits, remove, things: edits.things.filter((thing) => idOf(thing) !== id) };
}

/** Adds an edit that the library has accepted. */
export function merged(edits: Edits, edit: Edit, savedIds: string[]): Edits {
  const things = GROUPS.flatMap((group) => (edit[group] ?? []).map((item) => ({ group, item }) as Thing));
  const replaced = [...(edit.remove ?? []).map(String), ...things.map(idOf)];
  const rest = replaced.reduce((sum, id) => without(sum, id, savedIds), edits);
  const weights = Object.entries(edit.weights ?? {}).filter(([, weight]) => typeof weight === "number");
  return {
    ...rest,
    things: [...rest.things, ...things],
    weights: { ...edits.weights, ...Object.fromEntries(weights) },
  };
}
