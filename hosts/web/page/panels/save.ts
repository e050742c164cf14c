import { computed, effect } from "@preact/signals-core";

import { commandLines, EDITS_FILE, navName } from "../command.js";
import { element, find } from "../dom.js";
import { toEdit } from "../edits.js";
import { attempt } from "../flows/jobs.js";
import { isSample } from "../flows/opening.js";
import { answer, canWalk, edits, question, scene } from "../state.js";
import { walker } from "../workers/background.js";

const COPY = "Copy the command line";

function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  // The download has to start before its address goes.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function savePanel(): void {
  const hasEdits = computed(() => Object.keys(toEdit(edits.value)).length > 0);
  const command = computed(() => {
    const explains = canWalk.value && answer.value !== undefined && answer.value.path.status !== "ok";
    return scene.value ? commandLines(scene.value.recipe, hasEdits.value, question.value, !explains) : "";
  });
  find("#save-nav").onclick = () =>
    attempt(async () => {
      if (!scene.value) return;
      const name = navName(scene.value.recipe, hasEdits.value);
      download(name, await walker.run((calls) => calls.save(edits.value)));
    });
  find("#save-edits").onclick = () => download(EDITS_FILE, JSON.stringify(toEdit(edits.value), null, 2) + "\n");
  find("#copy").onclick = () =>
    attempt(async () => {
      // A page that is not on HTTPS or localhost has no clipboard, but the user can still copy what is selected.
      if (!window.isSecureContext) return getSelection()?.selectAllChildren(find("#command"));
      await navigator.clipboard.writeText(command.value);
      find("#copy").textContent = "Copied";
    });
  effect(() => {
    // Otherwise a line could break between a flag's dashes.
    const words = command.value
      .split(/([ \n])/)
      .map((word) => (word.startsWith("-") ? element("span", {}, word) : word));
    find("#command").replaceChildren(...words);
    find("#copy").textContent = COPY;
  });
  effect(() => {
    find<HTMLButtonElement>("#save-edits").disabled = !hasEdits.value;
    find("#save-level").hidden = !isSample(scene.value?.recipe.files[0]);
  });
}
