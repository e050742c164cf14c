import { computed, effect } from "@preact/signals-core";

import { element, find, formatted } from "../dom.js";
import { canWalk, painting, scene, stage } from "../state.js";
import type { Stage } from "../workers/painting.js";

const STAGES: Record<Stage, [label: string, legend: string]> = {
  reachable: ["Reachable floor", "The floor and its edges."],
  level: ["Level", "The triangles that went in. Brown is too steep to walk on."],
  heights: ["Heights", "Every floor with headroom, from blue where it is low to yellow where it is high."],
  borders: ["Borders", "Walls and drops in white, and each island in its own colour."],
  distance: [
    "Distance",
    "The distance to the nearest wall, from dark to bright, with a band for each half metre or so.",
  ],
  triangles: ["Triangles", "They run from wall to wall, so an edge's width tells which agents fit through."],
  corridors: ["Graph", "The waypoints on the medial axis, with their discs. Red is too narrow for this radius."],
};

function areaOf(triangles: Float32Array): number {
  let area = 0;
  for (let at = 0; at < triangles.length; at += 9) {
    const [ax, , az, bx, , bz, cx, , cz] = triangles.subarray(at, at + 9);
    area += Math.abs((bx - ax) * (cz - az) - (bz - az) * (cx - ax)) / 2;
  }
  return area;
}

export function stagesPanel(): void {
  const isOffered: Partial<Record<Stage, () => boolean>> = {
    level: () => Boolean(scene.value?.solids?.positions.length),
    heights: () => !scene.value?.space.isFlat,
    distance: () => canWalk.value,
  };
  for (const [name, [label]] of Object.entries(STAGES) as [Stage, string[]][]) {
    const button = element("button", { onclick: () => (stage.value = name) }, label);
    find("#stages").append(button);
    effect(() => {
      button.ariaPressed = String(stage.value === name);
      button.disabled = isOffered[name]?.() === false;
    });
  }
  const legend = computed(() => {
    const [shown, space] = [painting.value, scene.value?.space];
    if (stage.value !== "reachable" || shown?.stage !== "reachable" || !space) return STAGES[stage.value][1];
    const [reached, cutOff] = [shown.reached, shown.cutOff].map((floor) => formatted(areaOf(space.allToView(floor))));
    return `Blue can be reached from the start at this radius: an area of ${reached}. Amber is cut off: ${cutOff}.${shown.gaps.length > 0 ? " Red gaps are too narrow." : ""}`;
  });
  effect(() => void (find("#legend").textContent = legend.value));
}
