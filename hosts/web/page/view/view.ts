import { effect, untracked } from "@preact/signals-core";
import * as THREE from "three";

import { element, find, formatted } from "../dom.js";
import { messageOf } from "../flows/jobs.js";
import { cutHeight, scene } from "../state.js";
import { showCrowd } from "./crowd.js";
import { showFloor } from "./floor.js";
import { showHandles } from "./handles.js";
import { listen } from "./input.js";
import { showLevel } from "./level.js";
import { cutPlane, overlayBias } from "./materials.js";
import { showRoute } from "./route.js";
import { showThings } from "./things.js";
import { Viewport } from "./viewport.js";

/** In cells, or in tenths of a metre where there are none. */
const OVERLAY_BIAS = 3;

function followScene(viewport: Viewport): void {
  const slider = find<HTMLInputElement>("#cut");
  slider.oninput = () => (cutHeight.value = slider.value === slider.max ? Infinity : slider.valueAsNumber);
  effect(() => {
    if (!scene.value) return;
    const { space, bounds, solids, cell, unit, isRebake } = scene.value;
    viewport.bounds.setFromArray(space.allToView(solids?.positions ?? new Float32Array()));
    for (const corner of bounds) viewport.bounds.expandByPoint(new THREE.Vector3(...space.toView(corner)));
    overlayBias.value = OVERLAY_BIAS * (cell ?? unit / 10);
    const [low, high] = [Math.floor(viewport.bounds.min.y / unit), Math.ceil(viewport.bounds.max.y / unit) + 1];
    Object.assign(slider, {
      min: (low * unit).toPrecision(8),
      max: Number((high * unit).toPrecision(8)),
      step: (unit / 10).toPrecision(2),
    });
    find("#cut-row").hidden = space.isFlat;
    if (!isRebake) untracked(() => viewport.fit(space.isFlat));
  });
  effect(() => {
    const isCut = scene.value !== undefined && Number.isFinite(cutHeight.value);
    slider.value = isCut ? String(cutHeight.value) : slider.max;
    find("#cut-value").textContent = isCut ? formatted(cutHeight.value) : "none";
    // Just above it, or a face at that very height would flicker.
    cutPlane.constant = isCut ? cutHeight.value + overlayBias.value / 10 : 1e30;
    viewport.relight();
  });
}

export function startView(): void {
  let viewport: Viewport;
  try {
    viewport = new Viewport(find("canvas"));
  } catch (error) {
    find("#view").append(element("p", { id: "no-view" }, `The view needs WebGL 2. ${messageOf(error)}`));
    return;
  }
  for (const show of [followScene, showLevel, showFloor, showRoute, showCrowd, showHandles]) show(viewport);
  listen(viewport, showThings(viewport));
}
