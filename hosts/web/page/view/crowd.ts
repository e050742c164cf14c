import { computed, effect } from "@preact/signals-core";
import type { AgentState } from "clearway";
import * as THREE from "three";

import { crowdFrame, crowdRadius, scene } from "../state.js";
import { materials } from "./materials.js";
import { layer } from "./shapes.js";
import type { Viewport } from "./viewport.js";

const [WELL, HELD, LOST] = [0xffffff, 0xffd23f, 0xff4030].map((colour) => new THREE.Color(colour));
const COLOURS: Partial<Record<AgentState, THREE.Color>> = {
  waiting: HELD,
  crossing: HELD,
  arrived: new THREE.Color(0x5fd896),
  stuck: LOST,
  no_route: LOST,
  off_map: LOST,
};
/** In radii. */
const HEIGHT = 5;

export function showCrowd(viewport: Viewport): void {
  const count = computed(() => crowdFrame.value?.ids.length ?? 0);
  const bodies = computed(() => {
    const radius = crowdRadius.value;
    const body = new THREE.CylinderGeometry(radius * 0.7, radius, radius * HEIGHT, 6).translate(
      0,
      (radius * HEIGHT) / 2,
      0,
    );
    return Object.assign(new THREE.InstancedMesh(body, materials.agents, count.value), { frustumCulled: false });
  });
  layer(viewport, () => (count.value > 0 ? [bodies.value] : []));
  effect(() => {
    const [frame, mesh, space] = [crowdFrame.value, bodies.value, scene.value?.space];
    if (!frame || !space) return;
    const [positions, place] = [space.allToView(frame.positions), new THREE.Matrix4()];
    frame.states.forEach((state, index) => {
      mesh.setMatrixAt(
        index,
        place.setPosition(positions[index * 3], positions[index * 3 + 1], positions[index * 3 + 2]),
      );
      mesh.setColorAt(index, COLOURS[state] ?? WELL);
    });
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    viewport.redraw();
  });
}
