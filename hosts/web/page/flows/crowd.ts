// Steps the crowd once for each frame that the page draws.
import { effect } from "@preact/signals-core";

import * as state from "../state.js";
import { walker } from "../workers/background.js";
import { attempt, messageOf } from "./jobs.js";

const METRES_PER_SECOND = 2.2;
/** On a slow machine the crowd slows down, and the steps do not grow longer. */
const LONGEST_STEP = 0.1;

export function releaseCrowd(): Promise<void> {
  return attempt(async () => {
    const scene = state.scene.value;
    if (!scene) return;
    const plan = {
      size: state.crowdSize.value,
      radius: state.crowdRadius.value,
      speed: METRES_PER_SECOND * scene.unit,
      around: state.start.value,
    };
    await walker.run((calls) => calls.fillCrowd(state.edits.value, plan));
    if (scene === state.scene.value) state.crowdState.value = "running";
  });
}

export function keepCrowdWalking(): void {
  effect(() => {
    if (state.crowdState.value === "absent") state.crowdFrame.value = undefined;
    if (state.crowdState.value !== "running") return;
    let isStopped = false;
    const walk = async () => {
      for (let last = await new Promise(requestAnimationFrame); !isStopped;) {
        const now = await new Promise(requestAnimationFrame);
        const seconds = Math.min((now - last) / 1000, LONGEST_STEP);
        const goal = () => (state.crowdSeeksGoal.value ? state.goal.value : undefined);
        const frame = isStopped
          ? undefined
          : await walker.run((calls) => calls.stepCrowd(state.edits.value, seconds, goal()));
        if (!isStopped) state.crowdFrame.value = frame;
        last = now;
      }
    };
    walk().catch((error: unknown) => {
      if (isStopped) return;
      state.problem.value = { message: messageOf(error) };
      state.crowdState.value = "absent";
    });
    return () => void (isStopped = true);
  });
}
