// The route, on a band as wide as the agent.
import type { Triple } from "../space.js";
import { answer, canWalk, radius } from "../state.js";
import { materials } from "./materials.js";
import { geometryOf, layer, legsOf, meshOf, ORDER, strokesOf } from "./shapes.js";
import type { Viewport } from "./viewport.js";

const ROUND_SIDES = 16;

function band(points: Triple[], width: number): number[] {
  const beside = ([x, y, z]: Triple, angle: number) => [x + width * Math.cos(angle), y, z + width * Math.sin(angle)];
  return points.flatMap((point, index) => {
    const sides = Array.from({ length: ROUND_SIDES + 1 }, (_, side) =>
      beside(point, (2 * Math.PI * side) / ROUND_SIDES),
    );
    const disc = sides.slice(1).flatMap((corner, side) => [...point, ...sides[side], ...corner]);
    const next = points[index + 1] ?? point;
    const across = Math.atan2(next[2] - point[2], next[0] - point[0]) + Math.PI / 2;
    const [a, b, c, d] = [
      beside(point, across),
      beside(point, across + Math.PI),
      beside(next, across + Math.PI),
      beside(next, across),
    ];
    return [...disc, ...a, ...b, ...c, ...a, ...c, ...d];
  });
}

export function showRoute(viewport: Viewport): void {
  layer(viewport, ({ space }) => {
    const { path, attempt } = answer.value ?? {};
    const shown = path?.status === "ok" ? path : attempt;
    if (!shown) return [];
    const points = shown.points.map((point) => space.toView(point));
    const line = strokesOf(legsOf(points), shown === attempt ? materials.attempt : materials.route);
    return canWalk.value
      ? [meshOf(geometryOf(band(points, radius.peek())), materials.band, ORDER.band), ...line]
      : line;
  });
}
