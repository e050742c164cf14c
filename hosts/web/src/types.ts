/** A position in the world's own axes and units: two numbers in a flat world, and three in one with heights. */
export type Point = [number, number] | [number, number, number];

/** A point as an array, a typed array, or a vector such as three.js's. */
export type PointLike = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z?: number };

export type WorldKind = "corridors" | "navmesh" | "areas" | "platformer" | "surface";

export interface Query {
  /** The distance that the agent keeps from walls and drops. The default is 0. */
  radius?: number;
  /** How far a point where the agent does not fit may move. On a baked map the default is the radius and three cells. */
  snap?: number;
  /** The quickest to find (the default), the shortest, the furthest from walls, or for areas, aimed at the goal. */
  route?: "short" | "exact" | "centre" | "direct";
  /** A further distance to keep from walls where there is room. */
  clearance?: number;
  /** If the goal is out of reach, goes as near to it as possible. */
  partial?: boolean;
  /** Gives only the few points at which to turn, and none for arcs or for height. */
  corners?: boolean;
  /** Adds the discs and gates along the route. */
  corridor?: boolean;
  /** On a surface, takes the fewest shots and not the shortest way. */
  fewestHops?: boolean;
  /** On a surface, the kinds of face not to stop on. */
  avoid?: ("floors" | "walls" | "ceilings")[];
}

export interface PathQuery extends Query {
  /** Points to pass through, in order. */
  via?: PointLike[];
}

export interface Filter {
  /** Multiplies the cost of each kind of zone or link. */
  weights?: Record<string, number>;
  /** The kinds and ids of zones and links to keep out of. */
  close?: string[];
  /** Lets the agent under lower ceilings, on a map baked with `lowHeight`. */
  agentHeight?: number;
}

export interface Move {
  kind: "walk" | "link" | "jump" | "drop" | "climb" | "drop_through";
  from: Point;
  to: Point;
  /** The id of a link. */
  link?: string;
  /** In a platformer, the velocity and the seconds that land it. */
  velocity?: Point;
  duration?: number;
}

export interface Disc {
  centre: Point;
  radius: number;
}

export interface Gate {
  ends: [Point, Point];
  width: number;
}

export interface Path {
  /** A partial path stops short of the goal. Only a query with `partial` gets one. */
  status: "ok" | "partial";
  points: Point[];
  length: number;
  cost: number;
  /** The whole path in order, if it is more than a walk. Otherwise empty. */
  moves: Move[];
  /** The ends of each stretch in which the agent cannot stand. */
  low?: [Point, Point][];
  /** Among areas, the gates that it passes and the exit that it ends at. */
  gates?: string[];
  exit?: string;
  /** On a surface, the normal at each point. */
  normals?: Point[];
  corridor?: { discs: Disc[]; gates: Gate[] };
}

export interface NoPath {
  status: "unreachable" | "start_off_map" | "goal_off_map";
}

export interface Why {
  cause: "gap" | "step" | "slope" | "headroom" | "crack" | "closed" | "obstacle" | "off_map";
  at: Point;
  /** The `radius`, `step`, `slope`, `height`, `closeCracks` or `snap` that would give a route, if one is known. */
  needs?: number;
}

export interface Hit {
  point: Point;
  normal: Point;
  distance: number;
}

export interface WallSegment {
  ends: [Point, Point];
  normal: Point;
  distance: number;
}

/** Just one of `box`, `cylinder` and `polygon` is needed. */
export interface Shape {
  /** One that exists is replaced, which is how a thing moves. */
  id: string | number;
  /** Its two sides in plan. */
  box?: [number, number];
  /** Its radius. */
  cylinder?: number;
  /** Its corners in plan, relative to `at`. It may be concave. */
  polygon?: [number, number][];
  /** The middle of its base. */
  at?: PointLike;
  /** Its turn about the up axis. */
  degrees?: number;
  /** Without one, it reaches every storey. */
  height?: number;
}

export interface Zone extends Shape {
  /** The name that weights and filters know it by. */
  kind: string;
}

export interface Link {
  id: string | number;
  from: PointLike;
  to: PointLike;
  kind?: string;
  one_way?: boolean;
  /** The length of walk that it is worth. The default is its length. */
  cost?: number;
  /** The widest agent that it takes. */
  radius?: number;
}

/** The same JSON as the command line's `--edits`. It is applied whole or not at all, and `remove` goes first. */
export interface Edit {
  obstacles?: Shape[];
  zones?: Zone[];
  links?: Link[];
  /** The world's own weights for kinds of zone and link. */
  weights?: Record<string, number>;
  remove?: (string | number)[];
}

/** The ids of what edits have added. */
export interface Contents {
  obstacles: string[];
  zones: string[];
  links: string[];
  /** The links with an end off the floor, which no path takes. */
  looseLinks: string[];
  /** Every kind that a filter can weigh or close. */
  kinds: string[];
}

/** Three numbers of position and four bytes of sRGB colour and opacity for each vertex. */
export interface Vertices {
  positions: Float32Array;
  colours: Uint8Array;
}

/** Two vertices to a line and three to a triangle. In a flat world the third number of a position is 0. */
export interface DebugMesh {
  lines: Vertices;
  triangles: Vertices;
}
