import { effect, type Signal } from "@preact/signals-core";
import type { Path, Point } from "clearway";

import { type Explanation, inWords } from "../causes.js";
import { find, formatted, numbersIn } from "../dom.js";
import { changeOptions } from "../flows/opening.js";
import { rounded } from "../space.js";
import { answer, canWalk, goal, radius, routeKind, scene, start, why } from "../state.js";

/** In metres. */
const LARGEST_RADIUS = 2.5;
const HEADINGS = {
  unreachable: "No route",
  partial: "No route",
  start_off_map: "The agent does not fit at the start",
  goal_off_map: "The agent does not fit at the goal",
};

function bindPoint(input: HTMLInputElement, point: Signal<Point>): void {
  effect(() => {
    input.value = point.value.join(", ");
    input.setCustomValidity("");
  });
  input.onchange = () => {
    const [numbers, count] = [numbersIn(input.value), point.value.length];
    const isPoint = numbers.length === count && numbers.every(Number.isFinite);
    input.setCustomValidity(isPoint ? "" : `A point in this world is ${count} numbers.`);
    if (input.reportValidity()) point.value = numbers as Point;
  };
}

function describe({ length, cost, points, moves }: Path, ms: number): [string, string] {
  const leaps = new Set(moves.map((move) => move.kind.replace("_", " ")).filter((kind) => kind !== "walk"));
  const price = formatted(cost) === formatted(length) ? "" : `, cost ${formatted(cost)}`;
  const time = ms < 0.1 ? "under 0.1" : ms.toFixed(1);
  return [
    `Length ${formatted(length)}${price}`,
    `${points.length} points in ${time} ms${leaps.size ? `, by ${[...leaps].join(" and ")}` : ""}`,
  ];
}

function offer(cure: Explanation["cure"]): void {
  const button = find("#fix");
  button.hidden = !cure;
  if (!cure) return;
  const { setting, value } = cure;
  button.textContent = setting === "radius" ? `Use radius ${value}` : `Bake with ${setting} ${value}`;
  button.onclick = () =>
    setting === "radius" ? (radius.value = value) : changeOptions({ [setting]: value }, scene.value?.recipe);
}

export function routePanel(): void {
  const [slider, kind] = [find<HTMLInputElement>("#radius"), find<HTMLSelectElement>("#route-kind")];
  slider.oninput = () => (radius.value = slider.valueAsNumber);
  kind.onchange = () => (routeKind.value = kind.value as typeof routeKind.value);
  bindPoint(find("#from"), start);
  bindPoint(find("#to"), goal);
  effect(() => {
    const unit = scene.value?.unit ?? 1;
    Object.assign(slider, { max: LARGEST_RADIUS * unit, step: (unit / 50).toPrecision(2), value: radius.value });
    find("#radius-value").textContent = formatted(radius.value);
    kind.value = routeKind.value;
    slider.disabled = kind.disabled = !canWalk.value;
  });
  effect(() => {
    const { path, ms = 0 } = answer.value ?? {};
    const words = path?.status !== "ok" && why.value ? inWords(why.value) : undefined;
    const at = rounded(why.value?.at ?? [], scene.value?.unit ?? 1);
    const reason = words ? `${words.sentence} at (${at.map((value) => formatted(value)).join(", ")}).` : "";
    const [heading, detail] = !path
      ? ["", ""]
      : path.status === "ok"
        ? describe(path, ms)
        : [HEADINGS[path.status], reason];
    find("#answer").classList.toggle("missing", path !== undefined && path.status !== "ok");
    find("#answer strong").textContent = heading;
    find("#answer p").textContent = detail;
    offer(words?.cure);
  });
}
