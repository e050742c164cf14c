// From files to a scene. Nothing changes until the library has accepted them.
import { batch } from "@preact/signals-core";
import type { BakeOptions } from "clearway";
import { proxy } from "comlink";

import { NO_EDITS } from "../edits.js";
import { type EditFile, isNav, sortFiles } from "../files.js";
import { Space } from "../space.js";
import * as state from "../state.js";
import { baker, Cancelled, fetchBytes, painter, walker } from "../workers/background.js";
import type { Opened, Recipe } from "../workers/baking.js";
import type { Question } from "../workers/routing.js";
import { importEdit } from "./editing.js";
import { attempt, messageOf } from "./jobs.js";

const SAMPLE = "town.obj";
const SAMPLE_QUESTION: Question = { from: [8, 0, 52], to: [78, 4, 17], query: { radius: 0.4 } };

let sample: File | undefined;
let bakesStarted = 0;

export function isSample(file: File | undefined): boolean {
  return file !== undefined && file === sample;
}

export function openSample(): Promise<void> {
  return attempt(async () => {
    sample = new File([await fetchBytes(SAMPLE)], SAMPLE);
    await open({ recipe: { files: [sample], options: { cell: 0.2, backend: backend() } }, edits: [] }, SAMPLE_QUESTION);
  });
}

export function openFiles(dropped: File[]): Promise<void> {
  return attempt(async () => {
    const { files, options, edits } = await sortFiles(dropped);
    const [opening, inForm, shown] = [state.opening.value, state.inForm.value, state.scene.value?.recipe];
    if (files.length > 0) {
      const known = [inForm, shown && { recipe: shown, edits: [] }].find((old) => hasSameName(old?.recipe, files));
      // Its masks name files of the earlier drop.
      const kept = { ...known?.recipe.options, keepout: undefined, speed: undefined };
      const waiting = known?.edits.filter((old) => !edits.some(({ name }) => name === old.name)) ?? [];
      await open({
        recipe: { files, options: { ...kept, ...options, backend: backend() } },
        edits: [...waiting, ...edits],
      });
    } else if (opening && opening.recipe.files !== shown?.files) {
      state.opening.value = { ...opening, edits: [...opening.edits, ...edits] };
    } else {
      dismissProblem();
      for (const file of edits) await importEdit(file);
    }
  });
}

/** Bakes with some other options: the form's level, or the one of a recipe. */
export function changeOptions(changes: BakeOptions, recipe?: Recipe): Promise<void> {
  const old = recipe ? { recipe, edits: [] } : state.inForm.value;
  return attempt(
    async () => old && open({ ...old, recipe: { ...old.recipe, options: { ...old.recipe.options, ...changes } } }),
  );
}

export function cancelBake(): void {
  baker.cancel();
  dismissProblem();
}

export function dismissProblem(): void {
  state.problem.value = undefined;
}

function backend(): BakeOptions["backend"] {
  return state.inForm.value?.recipe.options.backend;
}

/** A level that is dropped again has most likely been mended, so its options and edits stay. */
function hasSameName(recipe: Recipe | undefined, [level]: File[]): boolean {
  return recipe?.files[0].name === level.name && !isNav(level);
}

async function open(opening: state.Opening, question?: Question): Promise<void> {
  const [{ recipe }, number] = [opening, ++bakesStarted];
  const isCurrent = () => number === bakesStarted && state.opening.value !== undefined;
  baker.cancel();
  batch(() => {
    state.problem.value = undefined;
    state.opening.value = opening;
    state.progress.value = "reading";
  });
  let waiting: EditFile[] = [];
  try {
    const onStage = (stage: string) => isCurrent() && (state.progress.value = stage);
    const opened = await baker.run((calls) => calls.openLevel(recipe, proxy(onStage)));
    if (!isCurrent()) return;
    show(recipe, opened, question);
    waiting = state.opening.value?.edits ?? [];
  } catch (error) {
    if (error instanceof Cancelled) return;
    // It may have run out of memory, which WebAssembly never gives back.
    baker.stop();
    const [[file], message] = [recipe.files, messageOf(error)];
    const isNew = recipe.files !== state.scene.value?.recipe.files;
    const named = isNew && !message.startsWith(file.name) ? `${file.name}: ${message}` : message;
    state.problem.value = { message: named, retry: isNav(file) ? undefined : state.opening.value };
  } finally {
    if (isCurrent()) state.opening.value = undefined;
  }
  for (const file of waiting) await importEdit(file);
}

/** Whether each world's middle is within the other, so that positions in one mean something in both. */
function overlap(...worlds: Opened[]): boolean {
  const isWithin = ({ bounds: [low, high] }: Opened, { bounds: [from, to], upward }: Opened) =>
    low.every(
      (_, axis) => upward[axis] || Math.abs(low[axis] + high[axis] - from[axis] - to[axis]) <= to[axis] - from[axis],
    );
  return worlds.every((one) => worlds.every((other) => isWithin(one, other)));
}

/** With a question it starts afresh. */
function show(recipe: Recipe, opened: Opened, question?: Question): void {
  const [old, { from, to, query }] = [state.scene.value, question ?? opened.suggestion];
  const layoutOf = ({ upward, bounds }: Opened, { scale, cell, heightScale }: BakeOptions) => {
    const isGrid = bounds[0].length === 2 || !/\.(obj|gltf|glb)$/i.test(recipe.files[0].name);
    return String([upward, bounds[0].length, scale, isGrid && [cell, heightScale]]);
  };
  const isSameLevel =
    old &&
    !question &&
    (old.recipe.files === recipe.files || (hasSameName(old.recipe, recipe.files) && overlap(old, opened)));
  const isRebake = !!isSameLevel && layoutOf(old, old.recipe.options) === layoutOf(opened, recipe.options);
  const unit = old && isRebake ? old.unit : opened.unit;
  painter.cancel();
  // New workers have all their memory, and nothing that the last level broke.
  if (old && !isRebake) for (const worker of [walker, painter]) worker.stop();
  for (const worker of [walker, painter]) void attempt(() => worker.run((calls) => calls.open(opened.bytes)));
  batch(() => {
    state.scene.value = { ...opened, unit, recipe, space: new Space({ ...opened, unit }), isRebake };
    state.outlines.value = undefined;
    if (isRebake) return;
    state.start.value = from;
    state.goal.value = to;
    state.radius.value = query.radius ?? 0;
    state.routeKind.value = "short";
    // The last edits that were made are one undo away.
    const made = [...state.history.value, state.edits.value].filter((edits) => edits !== NO_EDITS);
    state.history.value = made.slice(-1);
    state.edits.value = NO_EDITS;
    state.stage.value = "reachable";
    state.tool.value = "goal";
    state.crowdState.value = "absent";
    state.cutHeight.value = Infinity;
    for (const stale of [state.answer, state.why, state.painting, state.selectedId, state.linkStart])
      stale.value = undefined;
  });
}
