// Everything that can be taken hold of and moved.
import { computed, type Signal } from "@preact/signals-core";
import type { Point } from "clearway";
import * as THREE from "three";

import { idOf, type Thing, withThing } from "../edits.js";
import { edits, goal, scene, type Scene, start } from "../state.js";
import { baseOf, gripOf } from "./things.js";

export interface Grip {
  key: string;
  /** Its name, and its class in the style sheet. */
  label: string;
  style: string;
  /** The id of its obstacle, zone or link. */
  id?: string;
  position: THREE.Vector3;
  moveTo(position: THREE.Vector3): void;
}

function pin(label: string, point: Signal<Point>, { space }: Scene): Grip {
  const moveTo = (position: THREE.Vector3) => (point.value = space.toWorld(position.toArray()));
  return {
    key: label,
    label,
    style: label.toLowerCase(),
    position: new THREE.Vector3(...space.toView(point.value)),
    moveTo,
  };
}

function gripsOf(thing: Thing, shown: Scene): Grip[] {
  const [id, { space }] = [idOf(thing), shown];
  const grip = (key: string, label: string, position: THREE.Vector3, offset = new THREE.Vector3()): Grip => {
    const moveTo = (to: THREE.Vector3) => {
      const item = { ...thing.item, [key]: space.toWorld(to.clone().add(offset).toArray()) };
      edits.value = withThing(edits.value, { ...thing, item } as Thing);
    };
    return { key: `${key} ${id}`, label, style: thing.group, id, position, moveTo };
  };
  if (thing.group === "links") {
    return (["from", "to"] as const).map((end) =>
      grip(end, `${id} ${end}`, new THREE.Vector3(...space.toView(thing.item[end]))),
    );
  }
  const position = gripOf(thing, shown);
  return [grip("at", id, position, baseOf(thing, shown).sub(position))];
}

export const grips = computed<Map<string, Grip>>(() => {
  const shown = scene.value;
  const all = shown
    ? [
        pin("Start", start, shown),
        pin("Goal", goal, shown),
        ...edits.value.things.flatMap((thing) => gripsOf(thing, shown)),
      ]
    : [];
  return new Map(all.map((grip) => [grip.key, grip]));
});
