// The command lines that give what the page shows, for a POSIX shell.
import { isNav } from "./files.js";
import type { Recipe } from "./workers/baking.js";
import type { Question } from "./workers/routing.js";

export const EDITS_FILE = "edits.json";

export function navName({ files: [file] }: Recipe, hasEdits: boolean): string {
  if (isNav(file) && !hasEdits) return file.name;
  return file.name.replace(/\.[^.]*$/, "") + (isNav(file) ? "-edited.nav" : ".nav");
}

function quoted(word: string): string {
  return /^[\w.,/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A name that starts with a dash would be taken for a flag. */
function fileWord(name: string): string {
  return quoted(name.startsWith("-") ? `./${name}` : name);
}

function flags(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === undefined || value === false) return [];
    if (value === true) return [flag];
    const isRepeated = Array.isArray(value) && !["from", "to", "bounds"].includes(key);
    return (isRepeated ? value : [value])
      .map(String)
      .map((text) => `${flag}${text.startsWith("-") ? "=" : " "}${quoted(text)}`);
  });
}

export function commandLines(
  recipe: Recipe,
  hasEdits: boolean,
  { from, to, query }: Question,
  hasRoute: boolean,
): string {
  const [level, nav] = [recipe.files[0].name, navName(recipe, hasEdits)].map(fileWord);
  const edits = hasEdits ? ["--edits", EDITS_FILE] : [];
  // Every backend writes the same bytes, and the command may have no GPU.
  const options = flags({ ...recipe.options, backend: undefined });
  const build = isNav(recipe.files[0])
    ? hasEdits && ["edit", level, "-o", nav, ...edits]
    : ["bake", level, "-o", nav, ...options, ...edits];
  // Only the level can tell a step from a slope, a ceiling or a crack.
  const world = hasRoute || isNav(recipe.files[0]) ? [nav] : [level, ...options, ...edits];
  const path = ["path", ...world, ...flags({ from, to, ...query, explain: !hasRoute })];
  return [build, path].flatMap((words) => (words ? [`clearway ${words.join(" ")}`] : [])).join("\n");
}
