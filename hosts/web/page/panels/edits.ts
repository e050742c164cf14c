import { computed, effect } from "@preact/signals-core";

import { element, find, isTyping } from "../dom.js";
import { idOf, type Thing, withThing } from "../edits.js";
import { commit, propose, remove, undo } from "../flows/editing.js";
import { answer, canWalk, edits, history, scene, selectedId } from "../state.js";
import { type Field, fieldRow } from "./fields.js";

const SHAPE: Field[] = [
  { key: "at", label: "At", kind: "numbers" },
  { key: "height", label: "Height", placeholder: "every storey" },
];
const TURN: Field = { key: "degrees", label: "Degrees", placeholder: "0" };
const COST: Field[] = [
  { key: "kind", label: "Kind", kind: "text", placeholder: "link" },
  { key: "weight", label: "Weight", placeholder: "1", help: "Multiplies the cost of everything of this kind" },
];
const LINK: Field[] = [
  { key: "cost", label: "Cost", placeholder: "its length" },
  { key: "radius", label: "Radius", placeholder: "any", help: "The widest agent that it takes" },
  { key: "one_way", label: "One way", kind: "switch" },
];

const selected = computed(() => edits.value.things.find((thing) => idOf(thing) === selectedId.value));

function fieldsOf({ group, item }: Thing): Field[] {
  if (group === "links") return [...COST, ...LINK];
  const size: Field[] = item.box
    ? [{ key: "box", label: "Sides", kind: "numbers" }, TURN]
    : item.polygon
      ? [TURN]
      : [{ key: "cylinder", label: "Radius" }];
  return [...size, ...SHAPE, ...(group === "zones" ? COST : [])];
}

function kindOf({ item }: Thing): string {
  return ("kind" in item ? item.kind : undefined) ?? "link";
}

function change(key: string, value: unknown): void {
  const thing = selected.value;
  if (!thing) return;
  void propose((now) => {
    if (key === "weight")
      return { ...now, weights: { ...now.weights, [kindOf(thing)]: (value as number | undefined) ?? 1 } };
    const old = now.things.find((other) => idOf(other) === idOf(thing));
    return old ? withThing(now, { ...old, item: { ...old.item, [key]: value } } as Thing) : now;
  });
}

function inspector(): void {
  // The rows are made again only when they differ, so that focus stays in the field that changed.
  const layout = computed(() => JSON.stringify(selected.value ? fieldsOf(selected.value) : []));
  effect(() => {
    const fields = JSON.parse(layout.value) as Field[];
    const rows = fields.map((field) => ({ key: field.key, ...fieldRow(field, (value) => change(field.key, value)) }));
    find("#inspector").replaceChildren(...rows.map(({ row }) => row));
    return effect(() => {
      const thing = selected.value;
      const weight = Object.entries(edits.value.weights).find(([kind]) => thing && kind === kindOf(thing))?.[1];
      const values: Record<string, unknown> = { ...thing?.item, weight };
      for (const { key, show } of rows) show(values[key]);
    });
  });
}

function list(): void {
  const ids = computed(() => {
    const saved = scene.value?.savedIds.filter((id) => !edits.value.remove.includes(id)) ?? [];
    return JSON.stringify(
      [...saved, ...edits.value.things.map(idOf)].sort(new Intl.Collator("en", { numeric: true }).compare),
    );
  });
  effect(() => {
    const items = (JSON.parse(ids.value) as string[]).map((id) => {
      const choose = element(
        "button",
        {
          onclick: () => (selectedId.value = id),
          disabled: scene.peek()?.savedIds.includes(id) && !edits.peek().remove.includes(id),
        },
        id,
      );
      const erase = element("button", { ariaLabel: `Delete ${id}`, onclick: () => remove(id) }, "×");
      return { id, choose, item: element("li", {}, choose, erase) };
    });
    find("#things").replaceChildren(...items.map(({ item }) => item));
    return effect(() => items.forEach(({ id, choose }) => (choose.ariaPressed = String(id === selectedId.value))));
  });
  effect(() => {
    const loose = answer.value?.looseLinks ?? [];
    const empty = canWalk.value
      ? "Add obstacles, zones and links with the tools over the view. None needs a bake."
      : "This kind of world cannot be edited.";
    const text =
      loose.length > 0
        ? `Never taken, with an end off the floor: ${loose.join(", ")}`
        : ids.value === "[]"
          ? empty
          : "";
    Object.assign(find("#no-things"), { textContent: text, hidden: !text });
  });
}

export function editsPanel(): void {
  list();
  inspector();
  find("#undo").onclick = undo;
  effect(() => void (find<HTMLButtonElement>("#undo").disabled = history.value.length === 0 || !canWalk.value));
  document.addEventListener("keydown", (event) => {
    if (isTyping(event)) return;
    const [key, thing, isChord] = [event.key.toLowerCase(), selected.value, event.ctrlKey || event.metaKey];
    if (isChord && key === "z" && !event.shiftKey) find("#undo").click();
    if (!thing || isChord) return;
    if (key === "delete" || key === "backspace") remove(idOf(thing));
    if (key === "r" && thing.group !== "links") {
      const degrees = ((thing.item.degrees ?? 0) + (event.shiftKey ? -15 : 15)) % 360;
      commit(withThing(edits.value, { ...thing, item: { ...thing.item, degrees } } as Thing));
    }
  });
}
