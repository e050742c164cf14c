import { computed, effect } from "@preact/signals-core";
import type { BakeOptions } from "clearway";

import { find } from "../dom.js";
import { isNav } from "../files.js";
import { changeOptions } from "../flows/opening.js";
import { inForm, opening, scene } from "../state.js";
import { type Field, fieldRow } from "./fields.js";

type OptionField = Field & { key: keyof BakeOptions };

const MAIN: OptionField[] = [
  { key: "cell", label: "Cell", placeholder: "auto", help: "A cell's side" },
  { key: "height", label: "Height", placeholder: "1.8", help: "The headroom that the agent needs" },
  { key: "step", label: "Step", placeholder: "0.4", help: "The tallest ledge that it steps up or down" },
  { key: "slope", label: "Slope", placeholder: "45", help: "The steepest floor, in degrees" },
  {
    key: "backend",
    label: "Backend",
    kind: { auto: "Automatic", gpu: "WebGPU", cpu: "CPU" },
    help: "All give the same bytes",
  },
];

const MORE: OptionField[] = [
  { key: "up", label: "Up", kind: { y: "Y", z: "Z" } },
  { key: "scale", label: "Scale", placeholder: "1", help: "Multiplies a mesh's coordinates" },
  { key: "dropHeight", label: "Drop height", placeholder: "0", help: "The furthest that the agent drops from a ledge" },
  { key: "jumpDistance", label: "Jump distance", placeholder: "0", help: "The widest gap that it jumps" },
  { key: "jumpHeight", label: "Jump height", placeholder: "the step", help: "The most that a jump gains in height" },
  { key: "lowHeight", label: "Low height", kind: "numbers", help: "Also keeps the floor with only this much headroom" },
  {
    key: "closeCracks",
    label: "Close cracks",
    placeholder: "0",
    help: "Covers the gaps between floors up to this wide",
  },
  { key: "straighten", label: "Straighten", placeholder: "auto", help: "How far a wall may move to become straight" },
  {
    key: "bounds",
    label: "Bounds",
    kind: "numbers",
    placeholder: "x0, z0, x1, z1",
    help: "Bakes only this part of a mesh",
  },
  { key: "image", label: "Image", kind: { auto: "Automatic", plan: "Plan", heightmap: "Heightmap", depth: "Depth" } },
  {
    key: "heightScale",
    label: "Height scale",
    placeholder: "auto",
    help: "The height that an image's value range spans",
  },
  { key: "noData", label: "No data", help: "The value of a heightmap's pixels that have no floor" },
  { key: "columns", label: "Columns", placeholder: "square", help: "The width of a raw heightmap" },
  { key: "bits", label: "Bits", placeholder: "auto", help: "The size of a raw heightmap's numbers" },
  { key: "byteOrder", label: "Byte order", kind: { little: "Little", big: "Big" } },
  { key: "unknownIsFree", label: "Unknown is free", kind: "switch", help: "Makes a ROS map's unknown cells walkable" },
  {
    key: "layer",
    label: "Layer",
    kind: "text",
    placeholder: "auto",
    help: "What is solid in a Tiled map or an LDtk project",
  },
  { key: "level", label: "Level", kind: "text", placeholder: "all", help: "A level of an LDtk project" },
];

export function optionsPanel(): void {
  for (const [holder, fields] of [
    ["#options", MAIN],
    ["#more-options", MORE],
  ] as const) {
    for (const field of fields) {
      const { row, show } = fieldRow(field, (value) => void changeOptions({ [field.key]: value }));
      // Only its own value may overwrite what is being typed.
      const value = computed(() => inForm.value?.recipe.options[field.key]);
      find(holder).append(row);
      effect(() => show(value.value));
    }
  }
  effect(() => {
    const isLoaded = inForm.value !== undefined && isNav(inForm.value.recipe.files[0]) && !opening.value;
    find("#bake").hidden = isLoaded;
    find("#bake").inert = !inForm.value;
    find("#already-baked").hidden = !isLoaded;
    find("#already-baked").textContent =
      `This file holds a built world of the kind “${scene.value?.kind}”. Drop in a level to bake one.`;
  });
}
