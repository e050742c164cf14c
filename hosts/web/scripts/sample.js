// The playground's first level. Its ways into the keep differ in width, so the route changes with the radius.

/** @typedef {[number, number]} Span */
/** @typedef {[number, number, number]} Corner */

class Town {
  lines = ["# A town with a canal and a keep. Y is up, in metres."];

  /** @param {Corner[]} corners */
  face(...corners) {
    for (const corner of corners) this.lines.push(`v ${corner.map((value) => +value.toFixed(3)).join(" ")}`);
    this.lines.push(`f ${corners.map((_, index) => index - corners.length).join(" ")}`);
  }

  /**
   * An upright solid, whose top has a height at each corner.
   * @param {Corner[]} top
   * @param {number} base
   */
  solid(top, base) {
    this.face(...top);
    top.forEach((from, index) => {
      const to = top[(index + 1) % top.length];
      this.face(from, to, [to[0], base, to[2]], [from[0], base, from[2]]);
    });
  }

  /** @type {(x: Span, z: Span, top: number, base?: number) => void} */
  block(x, z, top, base = 0) {
    this.ramp(x, z, [top, top], base);
  }

  /** @type {(x: Span, z: Span, westAndEast: Span, base?: number) => void} */
  ramp([west, east], [north, south], [low, high], base = -0.1) {
    // prettier-ignore
    this.solid([[west, low, north], [west, low, south], [east, high, south], [east, high, north]], base);
  }

  /** @type {(x: number, z: number, radius: number, top: number, base?: number) => void} */
  column(x, z, radius, top, base = 0) {
    const angles = Array.from({ length: 12 }, (_, side) => (side * Math.PI) / 6);
    this.solid(
      angles.map((angle) => [x + radius * Math.cos(angle), top, z + radius * Math.sin(angle)]),
      base,
    );
  }

  /** @type {(x: Span, z: Span, eaves: number) => void} */
  house([west, east], [north, south], eaves) {
    this.block([west, east], [north, south], eaves);
    /** @type {Corner} */
    const peak = [(west + east) / 2, eaves + 0.55 * Math.max(east - west, south - north), (north + south) / 2];
    this.face([west, eaves, north], [west, eaves, south], peak);
    this.face([west, eaves, south], [east, eaves, south], peak);
    this.face([east, eaves, south], [east, eaves, north], peak);
    this.face([east, eaves, north], [west, eaves, north], peak);
  }
}

/** @param {Town} town */
function canal(town) {
  town.block([0, 36], [0, 60], 0, -1.5);
  town.block([42, 88], [0, 60], 0, -1.5);
  town.block([36, 42], [0, 60], -1.3, -1.5);
  town.block([36, 42], [45, 46.6], 0, -0.2);
  for (const z of /** @type {Span[]} */ ([
    [8, 13],
    [25, 33],
  ])) {
    town.ramp([32, 36], z, [0, 0.8]);
    town.block([36, 42], z, 0.8, 0.4);
    town.ramp([42, 46], z, [0.8, 0]);
  }
}

/** @param {Town} town */
function market(town) {
  // prettier-ignore
  const houses = [[3, 3, 3.5], [9, 3, 4.5], [19, 3, 3], [25, 3, 4], [3, 14, 4], [3, 24, 3], [3, 35, 3.5], [14, 41, 2.6], [20.4, 41, 3], [26, 52, 2.6]];
  for (const [x, z, eaves] of houses) town.house([x, x + 5], [z, z + 5], eaves);
  town.column(20, 24, 2.6, 0.7);
  town.column(20, 24, 0.5, 2.8);
  for (const x of [13, 18.5, 24]) for (const z of [14, 33]) town.block([x, x + 3], [z, z + 1.2], 1);
  for (let x = 50; x <= 82; x += 4) for (const z of [51, 56]) town.column(x, z, 0.45, 2.6);
}

/** @param {Town} town */
function keep(town) {
  town.block([52, 84], [3, 4], 3.5);
  town.block([83, 84], [4, 42], 3.5);
  town.block([52, 53], [4, 16], 2.5);
  town.block([52, 53], [20, 36], 2.5);
  town.block([52, 53], [37.3, 42], 2.5);
  town.block([52, 72], [42, 43], 2.5);
  town.block([74.4, 84], [42, 43], 2.5);
  for (const x of [52.5, 83.5]) for (const z of [3.5, 42.5]) town.house([x - 1.6, x + 1.6], [z - 1.6, z + 1.6], 4.5);

  // A hall on pillars, with stairs to its roof.
  town.block([69, 83], [4, 22], 4, 3.6);
  for (const x of [69.5, 74, 78.5]) for (const z of [9, 15, 21.5]) town.column(x, z, 0.4, 3.6);
  for (let step = 0; step < 20; step++) town.block([59 + step / 2, 59.5 + step / 2], [10, 14], (step + 1) / 5);
  town.house([77, 82], [5, 10], 6.5);
  town.block([62, 64], [26, 34], 1.2);
  town.column(74, 32, 1.8, 0.9);
}

export function sampleLevel() {
  const town = new Town();
  for (const add of [canal, market, keep]) add(town);
  return town.lines.join("\n") + "\n";
}
