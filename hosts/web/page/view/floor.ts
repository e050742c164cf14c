// The floor, as the chosen stage shows it.
import type { Graph } from "clearway";
import * as THREE from "three";

import { painting, type Scene } from "../state.js";
import type { Painting } from "../workers/painting.js";
import { materials } from "./materials.js";
import { geometryOf, layer, linesOf, meshOf, strokesOf } from "./shapes.js";
import type { Viewport } from "./viewport.js";

const [OPEN, NARROW, DISC] = [0xffffff, 0xff3020, 0x2f7fa6].map((colour) => new THREE.Color(colour).toArray());
const DISC_SIDES = 24;
/** More would hide the graph. */
const MOST_DISCS = 3000;
/** The bands that the distance texture has, and their width in metres. */
const [BANDS, BAND_WIDTH] = [64, 0.5];

function painted(
  positions: Float32Array,
  colourAt: (height: number, colour: THREE.Color, vertex: number) => THREE.Color,
): THREE.Mesh {
  const [colours, colour] = [new Float32Array(positions.length), new THREE.Color()];
  for (let at = 0; at < positions.length; at += 3) colourAt(positions[at + 1], colour, at / 3).toArray(colours, at);
  return meshOf(geometryOf(positions, colours), materials.painted);
}

function heights(floor: Float32Array, { bounds, space }: Scene): THREE.Mesh {
  const [low, high] = bounds.map((corner) => space.toView(corner)[1]);
  return painted(floor, (height, colour) =>
    colour.setHSL(0.66 - (0.52 * (height - low)) / (high - low || 1), 0.7, 0.5, THREE.SRGBColorSpace),
  );
}

function islands(floors: Float32Array[]): THREE.Mesh {
  const all = new Float32Array(floors.reduce((sum, floor) => sum + floor.length, 0));
  const owners = new Uint32Array(all.length / 3);
  floors.reduce(
    (at, floor, island) => (
      all.set(floor, at),
      owners.fill(island, at / 3, (at + floor.length) / 3),
      at + floor.length
    ),
    0,
  );
  return painted(all, (_, colour, vertex) =>
    colour.setHSL(0.55 + 0.382 * owners[vertex], 0.6, 0.45, THREE.SRGBColorSpace),
  );
}

function corridors({ radii, edges, clearances }: Graph, nodes: Float32Array, radius: number): THREE.Object3D {
  const [ends, colours]: number[][] = [[], []];
  const add = (from: Iterable<number>, to: Iterable<number>, colour: number[]) => {
    ends.push(...from, ...to);
    colours.push(...colour, ...colour);
  };
  const node = (index: number) => nodes.subarray(index * 3, index * 3 + 3);
  for (let index = 0; radii.length <= MOST_DISCS && index < radii.length; index++) {
    const [[x, y, z], size] = [node(index), radii[index]];
    const rim = (side: number) => [
      x + size * Math.cos((2 * Math.PI * side) / DISC_SIDES),
      y,
      z + size * Math.sin((2 * Math.PI * side) / DISC_SIDES),
    ];
    for (let side = 0; size > radius && side < DISC_SIDES; side++) add(rim(side), rim(side + 1), DISC);
  }
  clearances.forEach((clearance, edge) =>
    add(node(edges[2 * edge]), node(edges[2 * edge + 1]), clearance < radius ? NARROW : OPEN),
  );
  return linesOf(geometryOf(ends, colours), materials.lines);
}

function draw(shown: Painting, scene: Scene): THREE.Object3D[] {
  const { space } = scene;
  const geometry = (positions: Float32Array) => geometryOf(space.allToView(positions));
  switch (shown.stage) {
    case "level":
      return [];
    case "reachable": {
      const gaps = strokesOf(
        shown.gaps.flatMap((gap) => gap.ends.map((end) => space.toView(end))),
        materials.gap,
      );
      return [
        meshOf(geometry(shown.reached), materials.reached),
        meshOf(geometry(shown.cutOff), materials.cutOff),
        ...gaps,
      ];
    }
    case "heights":
      return [heights(space.allToView(shown.floor), scene)];
    case "borders":
      return [islands(shown.islands.map((floor) => space.allToView(floor)))];
    case "distance": {
      const across = new Float32Array(shown.clearances.length * 2).map(
        (_, at) => shown.clearances[at >> 1] / (BANDS * BAND_WIDTH * scene.unit),
      );
      return [
        meshOf(geometry(shown.floor).setAttribute("uv", new THREE.BufferAttribute(across, 2)), materials.distance),
      ];
    }
    case "triangles":
      return [meshOf(geometry(shown.floor), materials.reached), meshOf(geometry(shown.floor), materials.wire, 2)];
    case "corridors": {
      const backdrop = painted(space.allToView(scene.floor), (_, colour) => colour.set(0x17405c));
      return [backdrop, corridors(shown.graph, space.allToView(shown.graph.positions), shown.radius)];
    }
  }
}

export function showFloor(viewport: Viewport): void {
  layer(viewport, (scene) => (painting.value ? draw(painting.value, scene) : []));
}
