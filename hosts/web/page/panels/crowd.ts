import { effect } from "@preact/signals-core";

import { find, formatted } from "../dom.js";
import { releaseCrowd } from "../flows/crowd.js";
import { canWalk, crowdFrame, crowdRadius, crowdSeeksGoal, crowdSize, crowdState } from "../state.js";
import type { CrowdFrame } from "../workers/walking.js";

const ACTIONS = { absent: "Release", running: "Pause", paused: "Resume" };

function summary({ states, stepMs }: CrowdFrame): string {
  const counts = new Map<string, number>();
  for (const state of states) counts.set(state, (counts.get(state) ?? 0) + 1);
  const commonest = [...counts].sort((one, other) => other[1] - one[1]).slice(0, 3);
  const parts = commonest.map(([state, count]) => `${count} ${state.replace("_", " ")}`);
  return `${states.length} agents, ${stepMs.toFixed(1)} ms a step\n${parts.join(", ")}`;
}

export function crowdPanel(): void {
  const [size, seeks] = [find<HTMLInputElement>("#crowd-size"), find<HTMLInputElement>("#crowd-seeks")];
  const [run, clear] = [find("#crowd-run"), find<HTMLButtonElement>("#crowd-clear")];
  size.valueAsNumber = crowdSize.value;
  size.onchange = () => {
    if (!size.reportValidity()) return;
    crowdSize.value = size.valueAsNumber;
    if (crowdState.value !== "absent") void releaseCrowd();
  };
  seeks.onchange = () => (crowdSeeksGoal.value = seeks.checked);
  run.onclick = () => {
    if (crowdState.value !== "absent") crowdState.value = crowdState.value === "running" ? "paused" : "running";
    else if (size.reportValidity()) void releaseCrowd();
  };
  clear.onclick = () => (crowdState.value = "absent");
  effect(() => {
    find<HTMLFieldSetElement>("#crowd").disabled = !canWalk.value;
    run.textContent = ACTIONS[crowdState.value];
    clear.disabled = crowdState.value === "absent";
  });
  effect(() => {
    const idle = canWalk.value
      ? `Agents of radius ${formatted(crowdRadius.value)} wander the floor that the start can reach.`
      : "This kind of world has no crowds.";
    find("#crowd-status").textContent = crowdFrame.value ? summary(crowdFrame.value) : idle;
  });
}
