// What the pointer and the keyboard do on the canvas, besides orbiting and panning.
import * as THREE from "three";

import { find, isTyping } from "../dom.js";
import { place } from "../flows/editing.js";
import { cutHeight, scene, tool } from "../state.js";
import { CLICK_SLACK, drag, onCanvas } from "./moving.js";
import { floorAlong } from "./picking.js";
import type { Viewport } from "./viewport.js";

const ZOOM_STEP = 1.25;

export function listen(viewport: Viewport, things: THREE.Group): void {
  const { canvas } = viewport;
  const useTool = (spot: THREE.Vector2, isShifted: boolean) => {
    const floor = floorAlong(viewport.rayThrough(spot).ray);
    if (floor && scene.value) place(scene.value.space.toWorld(floor.toArray()), isShifted ? "start" : tool.value);
  };
  let pressed: THREE.Vector2 | undefined;
  const press = (event: PointerEvent) => {
    if (event.target !== canvas) return;
    pressed = event.button === 0 && event.isPrimary ? onCanvas(viewport, event) : undefined;
    // A zone is held only by its pin, so that the floor inside it can still be clicked.
    const obstacles = things.children.filter((child) => child.userData.isSolid);
    const hit =
      pressed &&
      viewport
        .rayThrough(pressed)
        .intersectObjects(obstacles)
        .find(({ point }) => point.y <= cutHeight.value);
    if (!hit) return;
    event.stopPropagation();
    pressed = undefined;
    drag(viewport, `at ${hit.object.name}`, event);
  };
  // It goes before the orbit controls, which would turn the camera under a dragged obstacle.
  find("#view").addEventListener("pointerdown", press, { capture: true });
  canvas.addEventListener("pointermove", (event) => {
    if (pressed && onCanvas(viewport, event).distanceTo(pressed) >= CLICK_SLACK) pressed = undefined;
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed) useTool(pressed, event.shiftKey);
    pressed = undefined;
  });
  canvas.addEventListener("keydown", (event) => {
    if (event.key === "Enter")
      useTool(new THREE.Vector2(canvas.clientWidth / 2, canvas.clientHeight / 2), event.shiftKey);
  });

  const fit = (find("#fit").onclick = () => viewport.fit(scene.value?.space.isFlat ?? false));
  const lookDown = (find("#look-down").onclick = () => viewport.fit(true));
  const [nearer, further] = [1 / ZOOM_STEP, ZOOM_STEP].map((factor) => () => viewport.zoom(factor));
  const keys: Record<string, (() => void) | undefined> = {
    f: fit,
    t: lookDown,
    "+": nearer,
    "=": nearer,
    "-": further,
  };
  document.addEventListener("keydown", (event) => {
    if (!isTyping(event) && !event.ctrlKey && !event.metaKey) keys[event.key.toLowerCase()]?.();
  });
}
