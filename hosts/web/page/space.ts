// A world's points have its own axes, and perhaps only two numbers. In the view, y is always up.
import type { Point, WorldKind } from "clearway";

export type Triple = [number, number, number];

/** Only these kinds have a radius, edits and crowds. */
export function isWalked(kind: WorldKind): boolean {
  return kind !== "platformer" && kind !== "surface";
}

/** To about a thousandth of a metre, so that the command line can be given the very same numbers. */
export function rounded(point: number[], unit: number): Point {
  const digits = Math.min(Math.max(Math.ceil(3 - Math.log10(unit)), 0), 20);
  return point.map((value) => Number(value.toFixed(digits)) + 0) as Point;
}

export class Space {
  readonly isFlat: boolean;
  /** Which way the second axis of the plan runs along the view's z. */
  readonly planSign: number;
  /** Which way a shape's `degrees` turn it about the view's y. */
  readonly turnSign: number;
  readonly #upZ: number;
  readonly #unit: number;

  constructor({ upward, bounds, unit }: { upward: Triple; bounds: Point[]; unit: number }) {
    this.#upZ = upward[2];
    this.#unit = unit;
    this.isFlat = bounds[0].length === 2;
    this.planSign = this.#upZ > 0 ? -1 : 1;
    this.turnSign = this.#upZ < 0 ? -1 : 1;
  }

  toView([x, y, z = 0]: Point | number[]): Triple {
    return this.#upZ ? [x, z * this.#upZ, -y * this.#upZ] : [x, y, z];
  }

  toWorld([x, y, z]: Triple): Point {
    const point = this.#upZ ? [x, -z * this.#upZ, y * this.#upZ] : [x, y, z];
    return rounded(point.slice(0, this.isFlat ? 2 : 3), this.#unit);
  }

  allToView(positions: Float32Array | Float64Array): Float32Array {
    const view = new Float32Array(positions);
    for (let at = 0; this.#upZ && at < view.length; at += 3) {
      view[at + 1] = positions[at + 2] * this.#upZ;
      view[at + 2] = -positions[at + 1] * this.#upZ;
    }
    return view;
  }
}
