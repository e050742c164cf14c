// Labelled inputs, made from tables.
import { element, numbersIn } from "../dom.js";

export interface Field {
  key: string;
  label: string;
  /** Shown while it is empty. */
  placeholder?: string;
  help?: string;
  /** A number, unless it says otherwise. A list is its choices, of which the first is the default. */
  kind?: "numbers" | "text" | "switch" | Record<string, string>;
}

export interface FieldRow {
  row: HTMLLabelElement;
  show(value: unknown): void;
}

/** `onChange` gets `undefined` for the default. */
export function fieldRow(
  { key, label, placeholder = "", help = "", kind }: Field,
  onChange: (value: unknown) => void,
): FieldRow {
  if (typeof kind === "object") {
    const choices = Object.entries(kind).map(([value, text]) => element("option", { value }, text));
    const select = element(
      "select",
      { name: key, onchange: () => onChange(select.selectedIndex ? select.value : undefined) },
      ...choices,
    );
    const show = (value: unknown) => void (select.value = String(value ?? choices[0].value));
    return { row: element("label", { title: help }, label, select), show };
  }
  const input = element("input", {
    name: key,
    placeholder,
    spellcheck: false,
    type: kind === "switch" ? "checkbox" : "text",
  });
  const read = (text: string) => (kind === "text" ? text : kind === "numbers" ? numbersIn(text) : Number(text));
  input.onchange = () =>
    onChange(kind === "switch" ? input.checked || undefined : input.value.trim() ? read(input.value) : undefined);
  const show = (value: unknown) => {
    if (kind === "switch") input.checked = value === true;
    else input.value = [value ?? []].flat(2).join(", ");
  };
  return { row: element("label", { title: help }, label, input), show };
}
