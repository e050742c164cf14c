import { effect, untracked } from "@preact/signals-core";

import { pendingJobs, problem } from "../state.js";
import { Cancelled } from "../workers/background.js";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Waits for some work, and shows its error if it fails. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  pendingJobs.value = pendingJobs.peek() + 1;
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Cancelled)) problem.value = { message: messageOf(error) };
  } finally {
    pendingJobs.value = pendingJobs.peek() - 1;
  }
}

/** Runs a job whenever its inputs change, one at a time and for the newest inputs only, so that a drag builds no queue. */
export function follow<T>(inputs: () => T | undefined, job: (inputs: T) => Promise<void>): void {
  let newest: T | undefined;
  let isRunning = false;
  const drain = async () => {
    isRunning = true;
    while (newest !== undefined) {
      const taken = newest;
      newest = undefined;
      await attempt(() => job(taken));
    }
    isRunning = false;
  };
  effect(() => {
    newest = inputs();
    if (!isRunning) void untracked(drain);
  });
}
