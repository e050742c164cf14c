import { Handle } from "./handle.js";
import type * as types from "./types.js";
import type { Point, PointLike, Query } from "./types.js";
import type { RawWorld } from "./wasm/query.js";

/** A world, with the queries that both builds have. */
export class QueryWorld extends Handle {
  declare readonly kind: types.WorldKind;
  /** The least and greatest corners of the box round it. */
  declare readonly bounds: [Point, Point];
  /** The unit vector that points up from its floor, or out of a flat world's picture. */
  declare readonly upward: [number, number, number];
  /** A cell's side, if it is a baked map. */
  declare readonly cell?: number;
  /** What its bake assumed, chose or left out. A loaded world has none. */
  declare readonly notes: string[];

  /** @internal */
  constructor(raw: RawWorld) {
    super(raw);
    Object.assign(this, raw.facts());
  }

  /** A path for an agent of any radius. Having none is an answer, and only a malformed query throws. */
  path(from: PointLike, to: PointLike, query?: types.PathQuery): types.Path | types.NoPath {
    const { via, ...rest } = query ?? {};
    return this.use((raw: RawWorld) => raw.path(from, via, to, typeof query === "object" ? rest : query));
  }

  /** Where a path from this point would start, unless the agent fits nowhere within the snap distance. */
  nearest(point: PointLike, query?: Query): Point | undefined {
    return this.use((raw: RawWorld) => raw.nearest(point, query));
  }

  /** What stops a straight move over the floor, if anything does. */
  trace(from: PointLike, to: PointLike, query?: Query): types.Hit | undefined {
    return this.use((raw: RawWorld) => raw.trace(from, to, query));
  }

  /** A snapshot on which every query obeys a filter. */
  filtered(filter: types.Filter): this {
    const copy = this.use((raw: RawWorld) => raw.filtered(filter));
    return new (this.constructor as new (raw: RawWorld) => this)(copy);
  }
}
