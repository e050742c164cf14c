// The level's own triangles, and the lines that its world came with.
import { computed } from "@preact/signals-core";
import type { Vertices } from "clearway";
import type * as THREE from "three";

import { outlines, type Scene, stage } from "../state.js";
import { materials } from "./materials.js";
import { geometryOf, layer, linearColours, linesOf, meshOf } from "./shapes.js";
import type { Viewport } from "./viewport.js";

/** The colours that `debugMesh` gives to walls and to the graph's edges. */
const [WALL, GRAPH] = ["255,255,255", "255,176,40"];
/** In metres. */
const PLAN_WALL_HEIGHT = 0.8;

function linesIn({ positions, colours }: Vertices, keeps: (colour: string) => boolean): Vertices {
  const kept = Array.from({ length: positions.length / 6 }, (_, line) => line).filter((line) =>
    keeps(colours.subarray(line * 8, line * 8 + 3).join()),
  );
  return {
    positions: new Float32Array(kept.length * 6).map((_, at) => positions[kept[Math.floor(at / 6)] * 6 + (at % 6)]),
    colours: new Uint8Array(kept.length * 8).map((_, at) => colours[kept[Math.floor(at / 8)] * 8 + (at % 8)]),
  };
}

/** A flat plan has no solids, so its borders are stood up as low walls. */
function planWalls({ space, unit }: Scene, lines: Vertices): THREE.Mesh {
  const ends = space.allToView(linesIn(lines, (colour) => colour === WALL).positions);
  const [height, corners] = [PLAN_WALL_HEIGHT * unit, new Float32Array(ends.length * 3)];
  for (let at = 0; at < ends.length; at += 6) {
    const [ax, , az, bx, , bz] = ends.subarray(at, at + 6);
    corners.set([ax, 0, az, bx, 0, bz, bx, height, bz, ax, 0, az, bx, height, bz, ax, height, az], at * 3);
  }
  return meshOf(geometryOf(corners), materials.planWalls, 0);
}

export function showLevel(viewport: Viewport): void {
  layer(viewport, ({ solids, floor, space, kind }) => {
    if (!solids?.positions.length) {
      const plain = meshOf(geometryOf(space.allToView(floor)), materials.plain, 0);
      return [Object.assign(plain, { castShadow: kind === "surface" })];
    }
    const level = meshOf(
      geometryOf(space.allToView(solids.positions), linearColours(solids.colours)),
      materials.level,
      0,
    );
    return [Object.assign(level, { castShadow: true })];
  });
  layer(viewport, (scene) =>
    scene.kind === "corridors" && scene.space.isFlat && outlines.value ? [planWalls(scene, outlines.value)] : [],
  );
  const [isHidden, wantsWalls] = [computed(() => stage.value === "level"), computed(() => stage.value === "borders")];
  layer(viewport, ({ space, kind, solids }) => {
    if (!outlines.value || isHidden.value) return [];
    // A platformer is nothing without its jumps, nor a loaded map without its walls.
    const shows = (colour: string) =>
      colour === GRAPH ? kind === "platformer" : colour !== WALL || wantsWalls.value || !solids;
    const { positions, colours } = linesIn(outlines.value, shows);
    return [linesOf(geometryOf(space.allToView(positions), linearColours(colours)), materials.lines)];
  });
}
