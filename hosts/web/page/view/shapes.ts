// Small helpers for making three.js objects from vertex data in the view's axes.
import { effect } from "@preact/signals-core";
import * as THREE from "three";
import type { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

import { scene, type Scene } from "../state.js";
import { overlayBias } from "./materials.js";
import type { Viewport } from "./viewport.js";

/** The order in which translucent things are drawn. */
export const ORDER = { floor: 1, lines: 2, band: 3, zones: 4, strokes: 5 };

export function geometryOf(positions: ArrayLike<number>, colours?: ArrayLike<number>): THREE.BufferGeometry {
  const attribute = (values: ArrayLike<number>) =>
    new THREE.BufferAttribute(values instanceof Float32Array ? values : Float32Array.from(values), 3);
  const geometry = new THREE.BufferGeometry().setAttribute("position", attribute(positions));
  return colours ? geometry.setAttribute("color", attribute(colours)) : geometry;
}

const LINEAR = Array.from({ length: 256 }, (_, byte) => new THREE.Color(byte).b);

/** From four bytes of sRGB to the three numbers that three.js wants. */
export function linearColours(bytes: ArrayLike<number>): Float32Array {
  return new Float32Array((bytes.length / 4) * 3).map((_, at) => LINEAR[bytes[at + Math.floor(at / 3)]]);
}

export function meshOf(
  geometry: THREE.BufferGeometry,
  material: THREE.Material,
  renderOrder = ORDER.floor,
): THREE.Mesh {
  return Object.assign(new THREE.Mesh(geometry, material), { renderOrder, receiveShadow: true });
}

export function linesOf(geometry: THREE.BufferGeometry, material: THREE.Material): THREE.LineSegments {
  return Object.assign(new THREE.LineSegments(geometry, material), { renderOrder: ORDER.lines });
}

/** Wide lines, from two points for each. */
export function strokesOf(ends: number[][], passes: LineMaterial[]): THREE.Object3D[] {
  if (ends.length === 0) return [];
  const geometry = new LineSegmentsGeometry().setPositions(ends.flat()).translate(0, overlayBias.value / 2, 0);
  return passes.map((material) => Object.assign(new LineSegments2(geometry, material), { renderOrder: ORDER.strokes }));
}

/** Each point of a line with the next. */
export function legsOf<T>(points: T[]): T[] {
  return points.slice(1).flatMap((point, index) => [points[index], point]);
}

/** Shows what `draw` returns, and draws it again whenever a signal that it read changes. */
export function layer(viewport: Viewport, draw: (scene: Scene) => THREE.Object3D[]): THREE.Group {
  const group = new THREE.Group();
  viewport.world.add(group);
  effect(() => {
    for (const object of scene.value ? draw(scene.value) : []) group.add(object);
    viewport.redraw();
    return () => {
      group.traverse((object) => (object as Partial<THREE.Mesh>).geometry?.dispose());
      group.clear();
    };
  });
  return group;
}
