import { effect } from "@preact/signals-core";

import { element, find, isTyping } from "../dom.js";
import { canWalk, linkStart, tool, type Tool } from "../state.js";

const TOOLS: { name: Tool; label: string; hint: string }[] = [
  { name: "start", label: "Start", hint: "Click the floor to move the start, or drag its pin." },
  { name: "goal", label: "Goal", hint: "Click the floor to move the goal, or drag a pin." },
  { name: "obstacle", label: "Obstacle", hint: "Click to add an obstacle. Drag it, R turns it, Delete removes it." },
  { name: "zone", label: "Zone", hint: "Click to add mud, which routes go round if they can." },
  { name: "link", label: "Link", hint: "Click the two ends of a ladder, a leap or a teleporter." },
];

export function toolsPanel(): void {
  const buttons = TOOLS.map(({ name, label }, index) => {
    const choose = () => {
      tool.value = name;
      linkStart.value = undefined;
    };
    const button = element(
      "button",
      { ariaLabel: label, onclick: choose },
      label,
      element("kbd", {}, String(index + 1)),
    );
    effect(() => {
      button.ariaPressed = String(tool.value === name);
      button.disabled = !canWalk.value && name !== "start" && name !== "goal";
    });
    return button;
  });
  find("#tools").append(...buttons);
  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    buttons[event.key === "Escape" ? 1 : Number(event.key) - 1]?.click();
  });
  effect(() => {
    const hint = linkStart.value ? "Now click the other end." : TOOLS.find(({ name }) => name === tool.value)?.hint;
    find("#tool-hint").textContent = `${hint}\nDrag to orbit, right-drag to pan, scroll to zoom.`;
  });
}
