// Pins over the canvas. They are buttons, so the keyboard reaches them and they keep their size.
import { effect } from "@preact/signals-core";
import * as THREE from "three";

import { inWords } from "../causes.js";
import { element, find } from "../dom.js";
import { linkStart, scene, selectedId, why } from "../state.js";
import { type Grip, grips } from "./grips.js";
import { drag, nudge } from "./moving.js";
import type { Viewport } from "./viewport.js";

/** Past this many, only the selected thing has one. */
const MOST_HANDLES = 200;

function placeAt(viewport: Viewport, handle: HTMLElement, position?: THREE.Vector3): void {
  void viewport.moves.value;
  const spot = position && viewport.toScreen(position);
  handle.hidden = !spot;
  if (spot) handle.style.translate = `${spot.x}px ${spot.y}px`;
}

function handleFor(viewport: Viewport, { key, label, id }: Grip): HTMLElement {
  const handle = element("button", { ariaLabel: label, title: `${label}: drag it, or use the arrow keys` });
  if (id === undefined) handle.append(element("span", {}, label));
  handle.onpointerdown = (event) => drag(viewport, key, event);
  handle.onkeydown = (event) => nudge(viewport, key, event);
  handle.onfocus = () => (selectedId.value = id);
  return find("#handles").appendChild(handle);
}

export function showHandles(viewport: Viewport): void {
  const handles = new Map<string, HTMLElement>();
  effect(() => {
    const isCrowded = grips.value.size > MOST_HANDLES;
    const shown = new Map(
      [...grips.value].filter(([, { id }]) => !isCrowded || id === undefined || id === selectedId.value),
    );
    for (const [key, handle] of handles) {
      if (shown.has(key)) continue;
      if (document.activeElement === handle) viewport.canvas.focus();
      handle.remove();
      handles.delete(key);
    }
    for (const [key, grip] of shown) {
      const handle = handles.get(key) ?? handleFor(viewport, grip);
      handles.set(key, handle);
      handle.className = `handle ${grip.style} ${grip.id !== undefined && grip.id === selectedId.value ? "selected" : ""}`;
      placeAt(viewport, handle, grip.position);
    }
  });

  const label = element("span");
  const [cause, firstEnd] = [
    element("div", { className: "handle why" }, label),
    element("div", { className: "handle links" }),
  ];
  find("#handles").append(cause, firstEnd);
  effect(() => {
    const inView = (point?: number[]) => point && scene.value && new THREE.Vector3(...scene.value.space.toView(point));
    label.textContent = why.value ? inWords(why.value).label : "";
    placeAt(viewport, cause, inView(why.value?.at));
    placeAt(viewport, firstEnd, inView(linkStart.value));
  });
}
