// Finds the floor under the pointer, and under a step of the keyboard.
import { computed } from "@preact/signals-core";
import * as THREE from "three";
import { MeshBVH } from "three-mesh-bvh";

import { cutHeight, scene } from "../state.js";
import { geometryOf } from "./shapes.js";

const GROUND = new THREE.Plane(new THREE.Vector3(0, 1, 0));
const DOWN = new THREE.Vector3(0, -1, 0);

const floors = computed(() => scene.value && new MeshBVH(geometryOf(scene.value.space.allToView(scene.value.floor))));

/** Where a ray meets the floors under the cut, nearest first. */
function hits(ray: THREE.Ray): THREE.Vector3[] {
  if (scene.value?.space.isFlat) return [ray.intersectPlane(GROUND, new THREE.Vector3()) ?? []].flat();
  const found = floors.value?.raycast(ray, THREE.DoubleSide) ?? [];
  return found
    .sort((one, other) => one.distance - other.distance)
    .map((hit) => hit.point)
    .filter((point) => point.y <= cutHeight.value);
}

export function floorAlong(ray: THREE.Ray): THREE.Vector3 | undefined {
  return hits(ray).at(0);
}

/** The floors in a point's column, highest first. */
export function floorsAt(point: THREE.Vector3, top: number): THREE.Vector3[] {
  return hits(new THREE.Ray(point.clone().setY(top), DOWN));
}
