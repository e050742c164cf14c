// From files to a scene. Nothing changes until the library has accepted them.
import { batch } from "@preact/signals-core";
import type { BakeOptions } from "clearway";
import { proxy } from "comlink";

import { NO_EDITS } from "../edits.js";
import { isNav, sortFiles } from "../files.js";
import { Space } from "../space.js";
import * as state from "../state.js";
import { baker, Cancelled, fetchBytes, painter, walker } from "../workers/background.js";
import type { Opened, Recipe } from "../workers/baking.js";
import type { Question } from "../workers/routing.js";
import { importEdit } from "./editing.js";
import { attempt, messageOf } from "./jobs.js";

export const SAMPLE = "town.obj";
const SAMPLE_QUESTION: Question = { from: [8, 0, 52], to: [78, 4, 17], query: { radius: 0.4 } };

/** The files of the bake that is under way. */
let baking: File[] | undefined;
let bakesStarted = 0;

export function openSample(): Promise<void> {
  return attempt(async () => {
    const files = [new File([await fetchBytes(SAMPLE)], SAMPLE)];
    await open({ files, options: { cell: 0.2, backend: state.options.value.backend } }, SAMPLE_QUESTION);
  });
}

export function openFiles(dropped: File[]): Promise<void> {
  return attempt(async () => {
    const { files, options, edits } = await sortFiles(dropped);
    if (files.length > 0 && !(await open({ files, options: { ...options, backend: state.options.value.backend } })))
      return;
    for (const { name, edit } of edits) await importEdit(name, edit);
  });
}

export function changeOptions(changes: BakeOptions): Promise<void> {
  const options = { ...state.options.value, ...changes };
  const files = baking ?? state.problem.value?.retry ?? state.scene.value?.recipe.files;
  return attempt(async () => files && open({ files, options }));
}

export function cancelBake(): void {
  baker.cancel();
  dismissProblem();
}

export function dismissProblem(): void {
  state.problem.value = undefined;
  state.options.value = state.scene.value?.recipe.options ?? {};
}

/** Returns whether the scene is now this one. */
async function open(recipe: Recipe, question?: Question): Promise<boolean> {
  const number = ++bakesStarted;
  const isCurrent = () => number === bakesStarted && baking !== undefined;
  baker.cancel();
  baking = recipe.files;
  batch(() => {
    state.problem.value = undefined;
    state.options.value = recipe.options;
    state.progress.value = "reading";
  });
  try {
    const onStage = (stage: string) => isCurrent() && (state.progress.value = stage);
    const opened = await baker.run((calls) => calls.openLevel(recipe, proxy(onStage)));
    if (isCurrent()) show(recipe, opened, question ?? opened.suggestion);
    return isCurrent();
  } catch (error) {
    if (error instanceof Cancelled) return false;
    // It may have run out of memory, which WebAssembly never gives back.
    baker.stop();
    const [file] = recipe.files;
    const isNew = recipe.files !== state.scene.value?.recipe.files;
    if (isNav(file)) dismissProblem();
    const message = messageOf(error);
    const named = isNew && !message.startsWith(file.name) ? `${file.name}: ${message}` : message;
    state.problem.value = { message: named, retry: isNew && !isNav(file) ? recipe.files : undefined };
    return false;
  } finally {
    if (isCurrent()) baking = state.progress.value = undefined;
  }
}

function show(recipe: Recipe, opened: Opened, { from, to, query }: Question): void {
  const old = state.scene.value;
  const layoutOf = ({ upward, bounds }: Opened, { scale, cell, heightScale }: BakeOptions) => {
    const isGrid = bounds[0].length === 2 || !/\.(obj|gltf|glb)$/i.test(recipe.files[0].name);
    return String([upward, bounds[0].length, scale, isGrid && [cell, heightScale]]);
  };
  const isSameLevel = old?.recipe.files === recipe.files;
  const isRebake = isSameLevel && layoutOf(old, old.recipe.options) === layoutOf(opened, recipe.options);
  const unit = isRebake ? old.unit : opened.unit;
  painter.cancel();
  for (const worker of [walker, painter]) void attempt(() => worker.run((calls) => calls.open(opened.bytes)));
  batch(() => {
    state.scene.value = { ...opened, unit, recipe, space: new Space({ ...opened, unit }), isRebake };
    state.outlines.value = undefined;
    if (isRebake) return;
    state.start.value = from;
    state.goal.value = to;
    state.radius.value = query.radius ?? 0;
    state.routeKind.value = "short";
    // Edits that an option has left in the wrong place are one undo away.
    state.history.value = isSameLevel ? [...state.history.value, state.edits.value] : [];
    state.edits.value = NO_EDITS;
    state.stage.value = "reachable";
    state.tool.value = "goal";
    state.crowdState.value = "absent";
    state.cutHeight.value = Infinity;
    for (const stale of [state.answer, state.why, state.painting, state.selectedId, state.linkStart])
      stale.value = undefined;
  });
}
