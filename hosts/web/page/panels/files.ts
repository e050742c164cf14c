import { effect } from "@preact/signals-core";

import { find } from "../dom.js";
import { openFiles, openSample } from "../flows/opening.js";
import { scene } from "../state.js";

export function filesPanel(): void {
  const [chooser, veil] = [find<HTMLInputElement>("#files"), find("#drop-veil")];
  find("#open").onclick = () => chooser.click();
  find("#open-sample").onclick = openSample;
  chooser.onchange = () => {
    void openFiles([...(chooser.files ?? [])]);
    // Otherwise choosing the same file after editing it would do nothing.
    chooser.value = "";
  };
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  };
  document.ondragleave = (event) => void (veil.hidden ||= event.relatedTarget === null);
  document.ondrop = (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void openFiles([...event.dataTransfer.files]);
  };
  effect(() => void (find("#file-name").textContent = scene.value?.recipe.files[0].name ?? ""));
}
