// Moves a grip over the floor, by the pointer or by the keyboard.
import * as THREE from "three";

import { remember } from "../flows/editing.js";
import { scene, selectedId } from "../state.js";
import { grips } from "./grips.js";
import { floorAlong, floorsAt } from "./picking.js";
import type { Viewport } from "./viewport.js";

/** In pixels. A press that moves less is a click. */
export const CLICK_SLACK = 4;
/** In metres. */
const [KEY_STEP, LONG_KEY_STEP] = [0.5, 2.5];
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function onCanvas(viewport: Viewport, { clientX, clientY }: PointerEvent): THREE.Vector2 {
  const { left, top } = viewport.canvas.getBoundingClientRect();
  return new THREE.Vector2(clientX - left, clientY - top);
}

export function drag(viewport: Viewport, key: string, press: PointerEvent): void {
  const [grip, pressed, done] = [grips.value.get(key), onCanvas(viewport, press), new AbortController()];
  if (!grip) return;
  // What was being typed belongs to the thing that is still selected.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  selectedId.value = grip.id;
  const offset = (viewport.toScreen(grip.position) ?? pressed).clone().sub(pressed);
  let hasMoved = false;
  const move = (event: PointerEvent) => {
    const pointer = onCanvas(viewport, event);
    if (event.pointerId !== press.pointerId || (!hasMoved && pointer.distanceTo(pressed) < CLICK_SLACK)) return;
    const floor = floorAlong(viewport.rayThrough(pointer.add(offset)).ray);
    if (!floor) return;
    if (!hasMoved && grip.id !== undefined) remember();
    hasMoved = true;
    grips.value.get(key)?.moveTo(floor);
  };
  addEventListener("pointermove", move, { signal: done.signal });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => done.abort(), { signal: done.signal });
}

/** Arrows move it as the camera sees it, and Page Up and Page Down change storey. */
export function nudge(viewport: Viewport, key: string, event: KeyboardEvent): void {
  const [grip, arrow, unit] = [grips.value.get(key), ARROWS[event.key], scene.value?.unit ?? 1];
  if (!grip || (!arrow && !["PageUp", "PageDown"].includes(event.key))) return;
  event.preventDefault();
  const [across, along] = arrow ?? [0, 0];
  const step = new THREE.Vector3(across, 0, along).applyAxisAngle(
    viewport.camera.up,
    viewport.controls.getAzimuthalAngle(),
  );
  const next = grip.position.clone().addScaledVector(step, (event.shiftKey ? LONG_KEY_STEP : KEY_STEP) * unit);
  const rise = (floor: THREE.Vector3) => floor.y - next.y;
  const floors = floorsAt(next, viewport.bounds.max.y + unit).sort(
    (one, other) => Math.abs(rise(one)) - Math.abs(rise(other)),
  );
  const floor = arrow
    ? (floors.at(0) ?? next)
    : floors.find((floor) => rise(floor) * (event.key === "PageUp" ? 1 : -1) > unit / 2);
  if (!floor) return;
  if (grip.id !== undefined && !event.repeat) remember();
  grip.moveTo(floor);
}
