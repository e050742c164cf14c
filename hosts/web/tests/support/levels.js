// Small files of each kind, written to the tests' folder.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { PNG } from "pngjs";

import { clearway, EXAMPLES, folder, read } from "./cli.js";

/** @type {(name: string, content: string | Uint8Array) => string} */
export function write(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

/** @param {string} name */
export function inMemory(name) {
  return { name: basename(name), bytes: read(name) };
}

/** @param {string} name */
export function example(name) {
  copyFileSync(join(EXAMPLES, name), join(folder, name));
  return name;
}

const SIDE = 96;

/** @param {(x: number, y: number) => number} shade */
function pixels(shade) {
  return Buffer.from(Array.from({ length: SIDE * SIDE }, (_, at) => shade(at % SIDE, Math.floor(at / SIDE))));
}

/** @param {Buffer} data */
function png(data) {
  return PNG.sync.write(Object.assign(new PNG({ width: SIDE, height: SIDE }), { data }), {
    inputColorType: 0,
    inputHasAlpha: false,
    colorType: 0,
  });
}

const hills = pixels((x, y) => (Math.hypot(x - 60, y - 40) < 12 ? 255 : 80 + 60 * Math.sin(x / 11) * Math.cos(y / 14)));
const rooms = pixels((x, y) => ((x % 32 < 2 && y % 32 < 20) || (y % 32 < 2 && x % 32 < 22) ? 0 : 255));

function gltf() {
  const corners = new Float32Array([0, 0, 0, 12, 0, 0, 0, 0, 9, 12, 0, 0, 12, 1, 9, 0, 0, 9]);
  const document = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
    buffers: [{ uri: "buffers/yard%20floor.bin", byteLength: corners.byteLength }],
  };
  mkdirSync(join(folder, "buffers"), { recursive: true });
  return [
    write("yard.gltf", JSON.stringify(document)),
    write("buffers/yard floor.bin", new Uint8Array(corners.buffer)),
  ];
}

const ROS =
  "image: lab.pgm\nresolution: 0.1\norigin: [-4, -2.5, 0.3]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n";

/** In each list the level is first. */
export const LEVELS = {
  mesh: [example("courtyard.obj")],
  gltf: gltf(),
  heightmap: [write("hills.png", png(hills))],
  plan: [write("rooms.png", png(rooms))],
  ros: [write("lab.yaml", ROS), write("lab.pgm", Buffer.concat([Buffer.from(`P5 ${SIDE} ${SIDE} 255\n`), rooms]))],
};

/** A file of each kind of world, by kind. */
export function navFiles() {
  const commands = {
    corridors: ["bake", "courtyard.obj", "--backend", "cpu"],
    navmesh: ["navmesh", example("marsh.obj")],
    areas: ["areas", example("manor.json")],
    platformer: [
      "platformer",
      example("cave.json"),
      ..."--gravity 20 --jump-speed 10 --run-speed 4 --body 0.6x1.2".split(" "),
    ],
    surface: ["surface", "courtyard.obj", "--spacing", "3", "--range", "8"],
  };
  return Object.entries(commands).map(([kind, command]) => {
    clearway(...command, "-o", `${kind}.nav`);
    return { kind, name: `${kind}.nav` };
  });
}
