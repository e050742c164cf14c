import type { PointLike } from "./types.js";

/** The flags of `clearway bake`. Distances are in world units, and the defaults suit a person in a scene in metres. */
export interface BakeOptions {
  /** A cell's side. The default is 1 for a pixel, and is chosen to suit a mesh. */
  cell?: number;
  /** The headroom that the agent needs. The default is 1.8. */
  height?: number;
  /** The tallest ledge that it steps up or down. The default is 0.4. */
  step?: number;
  /** The steepest floor, in degrees. The default is 45. */
  slope?: number;
  /** Also keeps the floor that has only this much headroom, for a filter's `agentHeight`. */
  lowHeight?: number | number[];
  /** The furthest that it drops from a ledge. */
  dropHeight?: number;
  /** The widest gap that it jumps. */
  jumpDistance?: number;
  /** The most that a jump gains in height. The default is the step. */
  jumpHeight?: number;
  /** The axis that points up. The default is y. */
  up?: "y" | "z";
  /** Multiplies a mesh's coordinates, before any other option applies. */
  scale?: number;
  /** The height that an image's value range spans. The default is an eighth of its longer side. */
  heightScale?: number;
  /** Bakes only the part of a mesh between two corners. */
  bounds?: [PointLike, PointLike];
  /** Keeps only the floor that is joined to these points. */
  reachableFrom?: PointLike[];
  /** Covers the gaps between a mesh's floors that are at most this wide. */
  closeCracks?: number;
  /** How far a wall may move to become straight. */
  straighten?: number;
  /** How to read an image. By default it is a plan if it is black and white, and otherwise a heightmap. */
  image?: "plan" | "heightmap" | "depth";
  /** The stored value of a heightmap's pixels that have no floor. */
  noData?: number;
  /** The width of a `.raw`, `.r16` or `.r32` heightmap that is not square. */
  columns?: number;
  bits?: 8 | 16 | 32;
  byteOrder?: "little" | "big";
  /** Makes the unknown cells of a ROS map walkable. */
  unknownIsFree?: boolean;
  /** The names of Nav2 keep-out masks among the files. */
  keepout?: string | string[];
  /** The names of Nav2 speed masks among the files. */
  speed?: string | string[];
  /** What is solid in a Tiled map or an LDtk project. */
  layer?: string | string[];
  /** What to leave out of one. */
  ignore?: string | string[];
  /** Which levels of an LDtk project to read, and at which depth. */
  level?: string | string[];
  depth?: number;
  /** `auto` uses WebGPU where there is an adapter, and otherwise the CPU. All give the same bytes. */
  backend?: "auto" | "gpu" | "cpu";
}

export interface BakeProgress {
  /** Told the name of each stage as it starts. */
  onStage?: (stage: string) => void;
  /** Waits for each shader, so that the report has its time. */
  timeShaders?: boolean;
}
