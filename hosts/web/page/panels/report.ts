import { effect } from "@preact/signals-core";
import type { BakeReport } from "clearway";

import { element, find, formatted } from "../dom.js";
import { scene } from "../state.js";

const SHADER_STAGES = ["upload", "heightfield", "borders", "flood", "axis", "read-back"];

function backendOf(stage: string, { backend, stages }: BakeReport): string {
  // A scene too large for the device is baked in bands, and then its walls are left to the CPU.
  const shadesWalls = backend === "gpu" && !stages.some(({ name }) => name === "bands");
  return SHADER_STAGES.includes(stage) || (stage === "walls" && shadesWalls) ? "GPU" : "CPU";
}

function rowsOf(report: BakeReport): HTMLElement[] {
  const longest = Math.max(...report.stages.map(({ ms }) => ms));
  return report.stages.map(({ name, ms }) => {
    const [bar, backend] = [element("div", { className: "time" }), backendOf(name, report)];
    bar.style.width = `${(100 * ms) / longest}%`;
    const cells = [name, bar, `${ms.toFixed(ms < 100 ? 1 : 0)} ms`, backend].map((content) =>
      element("td", {}, content),
    );
    return element("tr", { className: backend }, ...cells);
  });
}

export function reportPanel(): void {
  effect(() => {
    const { report, cell = 0, notes = [], bytes } = scene.value ?? {};
    find("#notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
    find("#report").hidden = !report;
    if (!report || !bytes) return;
    find("#report strong").textContent = `${formatted(report.ms)} ms on ${report.adapter ?? "the CPU"}`;
    find("#report p").textContent =
      `${report.cells.join("×")} cells of ${formatted(cell)}, in ${formatted(bytes.length / 1000)} kB`;
    find("#report table").replaceChildren(...rowsOf(report));
  });
}
