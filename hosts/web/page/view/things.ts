// The user's obstacles, zones and links.
import type { Shape } from "clearway";
import * as THREE from "three";

import { idOf, type Thing } from "../edits.js";
import { ZONE_DEPTH } from "../flows/editing.js";
import { edits, type Scene } from "../state.js";
import { materials } from "./materials.js";
import { layer, legsOf, meshOf, ORDER, strokesOf } from "./shapes.js";
import type { Viewport } from "./viewport.js";

export type Solid = Exclude<Thing, { group: "links" }>;

/** In metres, for what has no height of its own. */
const DRAWN_HEIGHT = { obstacles: 1.5, zones: 0.3 };

/** In plan about `at`, as the view's x and z. */
function footprint({ box, cylinder = 0, polygon, degrees = 0 }: Shape, { space }: Scene): THREE.Vector2[] {
  const round = () =>
    Array.from({ length: 32 }, (_, side) => [
      Math.cos((side * Math.PI) / 16) * cylinder,
      Math.sin((side * Math.PI) / 16) * cylinder,
    ]);
  const corners =
    polygon ??
    (box
      ? [
          [-1, -1],
          [1, -1],
          [1, 1],
          [-1, 1],
        ].map(([x, y]) => [(x * box[0]) / 2, (y * box[1]) / 2])
      : round());
  const turn = -space.turnSign * THREE.MathUtils.degToRad(degrees);
  return corners.map(([x, y]) => new THREE.Vector2(x, y * space.planSign).rotateAround(new THREE.Vector2(), turn));
}

export function baseOf({ item }: Solid, { space }: Scene): THREE.Vector3 {
  return new THREE.Vector3(...space.toView(item.at ?? [0, 0, 0]));
}

/** The place on the floor by which it is held. */
export function gripOf(thing: Solid, scene: Scene): THREE.Vector3 {
  const middle = new THREE.Box2().setFromPoints(footprint(thing.item, scene)).getCenter(new THREE.Vector2());
  const isSunk = thing.group === "zones" && !scene.space.isFlat && thing.item.height;
  const depth = isSunk ? Math.min(ZONE_DEPTH * scene.unit, (thing.item.height ?? 0) / 2) : 0;
  return baseOf(thing, scene).add(new THREE.Vector3(middle.x, depth, middle.y));
}

function prism(thing: Solid, scene: Scene, bounds: THREE.Box3): THREE.Mesh {
  const [{ group, item }, base] = [thing, baseOf(thing, scene)];
  const drawn = DRAWN_HEIGHT[group] * scene.unit;
  const [bottom, top] = scene.space.isFlat
    ? [0, drawn]
    : item.height
      ? [base.y, base.y + item.height]
      : [bounds.min.y, bounds.max.y + drawn];
  const geometry = new THREE.ExtrudeGeometry(new THREE.Shape(footprint(item, scene)), {
    depth: top - bottom,
    bevelEnabled: false,
  });
  geometry.rotateX(Math.PI / 2).translate(base.x, top, base.z);
  return Object.assign(meshOf(geometry, materials[group], ORDER.zones), {
    name: idOf(thing),
    userData: { isSolid: group === "obstacles" },
  });
}

function arc(ends: THREE.Vector3[]): THREE.Object3D[] {
  const [from, to] = ends;
  const peak = from
    .clone()
    .lerp(to, 0.5)
    .setY(Math.max(from.y, to.y) + from.distanceTo(to) / 3);
  const points = new THREE.QuadraticBezierCurve3(from, peak, to).getPoints(16);
  return strokesOf(legsOf(points.map((point) => point.toArray())), materials.link);
}

/** Each obstacle's and zone's mesh has its id for a name. */
export function showThings(viewport: Viewport): THREE.Group {
  return layer(viewport, (scene) =>
    edits.value.things.flatMap((thing) => {
      if (thing.group !== "links") return prism(thing, scene, viewport.bounds);
      return arc([thing.item.from, thing.item.to].map((end) => new THREE.Vector3(...scene.space.toView(end))));
    }),
  );
}
