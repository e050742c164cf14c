import { effect } from "@preact/signals-core";

import { find } from "../dom.js";
import { cancelBake, dismissProblem } from "../flows/opening.js";
import { problem, progress } from "../state.js";

export function messagesPanel(): void {
  find("#progress button").onclick = cancelBake;
  find("#problem button").onclick = dismissProblem;
  effect(() => {
    find("#progress").hidden = progress.value === undefined;
    find("#progress span").textContent = `Baking: ${progress.value ?? ""}…`;
  });
  effect(() => {
    find("#problem").hidden = !problem.value;
    find("#problem p").textContent = problem.value?.message ?? "";
    find("#problem small").hidden = !problem.value?.retry;
  });
}
