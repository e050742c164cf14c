import { Handle } from "./handle.js";
import type { Filter, Move, Point, PointLike } from "./types.js";
import type { RawCrowd } from "./wasm/full.js";
import { withWorld, type World } from "./world.js";

export interface AgentOptions {
  /** Without one it stands, and makes way. */
  goal?: PointLike;
  /** The default is 0.3. */
  radius?: number;
  /** The default is 1.4. */
  speed?: number;
  /** The default is five times the speed. */
  acceleration?: number;
  /** Up to 255. The higher keeps its line, and the lower makes way. */
  priority?: number;
  filter?: Filter;
  /** Only `moveTo` moves it, as for a player. */
  driven?: boolean;
  /** It stands at the start of a link until `finishCrossing`. */
  manualLinks?: boolean;
}

export type AgentState =
  "idle" | "planning" | "walking" | "waiting" | "crossing" | "arrived" | "stuck" | "no_route" | "off_map";

export interface Agent {
  position: Point;
  velocity: Point;
  radius: number;
  state: AgentState;
  goal?: Point;
  /** The link, jump or drop that it is on. */
  crossing?: Pick<Move, "kind" | "from" | "to" | "link">;
}

/** Every agent, in the order in which they were added. Positions and velocities have three numbers each. */
export interface Agents {
  ids: Uint32Array;
  positions: Float64Array;
  velocities: Float64Array;
  states: AgentState[];
}

/** Agents that find their own paths and avoid each other, on a baked map, a navmesh or areas. */
export class Crowd extends Handle {
  get size(): number {
    return this.use((raw: RawCrowd) => raw.size());
  }

  /** Adds an agent at the nearest place where it fits, and returns its id. With no such place it throws `start_off_map`. */
  add(world: World, position: PointLike, options?: AgentOptions): number {
    return this.use((raw: RawCrowd) => withWorld(world, (floor) => raw.add(floor, position, options)));
  }

  /** Returns whether it was there. Its id never names another. */
  remove(id: number): boolean {
    return this.use((raw: RawCrowd) => raw.remove(id));
  }

  /** Takes in the world's edits, plans a share of the paths that are wanted, and moves every agent. */
  step(world: World, seconds: number): void {
    this.use((raw: RawCrowd) => withWorld(world, (floor) => raw.step(floor, seconds)));
  }

  get(id: number): Agent | undefined {
    return this.use((raw: RawCrowd) => raw.get(id) as Agent | undefined);
  }

  agents(): Agents {
    return this.use((raw: RawCrowd) => raw.agents() as Agents);
  }

  setGoal(id: number, goal: PointLike): void {
    this.use((raw: RawCrowd) => raw.set_goal(id, goal));
  }

  /** Takes its goal away. */
  stop(id: number): void {
    this.use((raw: RawCrowd) => raw.stop(id));
  }

  setSpeed(id: number, speed: number): void {
    this.use((raw: RawCrowd) => raw.set_speed(id, speed));
  }

  /** Puts an agent at a point: a driven one in each frame, or any other to teleport it. */
  moveTo(world: World, id: number, position: PointLike): void {
    this.use((raw: RawCrowd) => withWorld(world, (floor) => raw.move_to(floor, id, position)));
  }

  /** Puts an agent with `manualLinks` at the far end of its link. */
  finishCrossing(id: number): void {
    this.use((raw: RawCrowd) => raw.finish_crossing(id));
  }
}
