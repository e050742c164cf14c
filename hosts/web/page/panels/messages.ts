import { effect } from "@preact/signals-core";

import { find } from "../dom.js";
import { cancelBake, dismissProblem } from "../flows/opening.js";
import { opening, problem, progress, scene } from "../state.js";

export function messagesPanel(): void {
  find("#progress button").onclick = cancelBake;
  find("#problem button").onclick = dismissProblem;
  effect(() => {
    find("#progress").hidden = !opening.value;
    find("#progress span").textContent = `Baking: ${progress.value}…`;
  });
  effect(() => {
    find("#problem").hidden = !problem.value;
    find("#problem p").textContent = problem.value?.message ?? "";
    const files = problem.value?.retry?.recipe.files;
    find("#problem small").hidden = !files || files === scene.value?.recipe.files;
  });
}
