// Keeps the route, its explanation and the floor's picture up to date.
import { batch, computed, effect } from "@preact/signals-core";

import { isNav } from "../files.js";
import { isWalked } from "../space.js";
import * as state from "../state.js";
import { explainer, painter, walker } from "../workers/background.js";
import type { Painting } from "../workers/painting.js";
import { follow } from "./jobs.js";

const asked = computed(
  () => state.scene.value && { scene: state.scene.value, edits: state.edits.value, question: state.question.value },
);

function followRoute(): void {
  follow(
    () => asked.value,
    async ({ scene, edits, question }) => {
      const answer = await walker.run((calls) => calls.route(edits, question));
      if (scene !== state.scene.value) return;
      batch(() => {
        state.answer.value = answer;
        if (answer.path.status === "ok") state.why.value = undefined;
      });
    },
  );
}

function followExplanation(): void {
  const isMissing = computed(() => state.answer.value !== undefined && state.answer.value.path.status !== "ok");
  effect(() => asked.value && explainer.cancel());
  follow(
    () => (isMissing.value ? asked.value : undefined),
    async (inputs) => {
      const { scene, edits, question } = inputs;
      if (!isWalked(scene.kind)) return;
      const why = await painter.run((calls) => calls.explain(edits, question));
      if (scene === state.scene.value && isMissing.value) state.why.value = why;
      const isApart = why?.cause === "gap" && (why.needs ?? 0) <= (scene.cell ?? 0);
      if (!isApart || inputs !== asked.value || scene.space.isFlat || isNav(scene.recipe.files[0])) return;
      const cause = await explainer.run((calls) => calls.explainByBaking(scene.recipe, scene.bytes, edits, question));
      if (inputs === asked.value) state.why.value = cause;
    },
  );
}

function followFloor(): void {
  follow(
    () =>
      state.scene.value && {
        scene: state.scene.value,
        stage: state.stage.value,
        edits: state.edits.value,
        from: state.start.value,
        radius: state.radius.value,
      },
    async ({ scene, stage, edits, from, radius }) => {
      const painting = await painter.run<Painting>((calls) => calls.paint(stage, edits, from, radius));
      if (scene === state.scene.value) state.painting.value = painting;
    },
  );
  const removed = computed(() => state.edits.value.remove);
  follow(
    () => state.scene.value && { scene: state.scene.value, remove: removed.value },
    async ({ scene, remove }) => {
      const lines = await painter.run((calls) => calls.outlines(remove));
      if (scene === state.scene.value) state.outlines.value = lines;
    },
  );
}

export function keepAnswering(): void {
  followRoute();
  followExplanation();
  followFloor();
}
