// Tells apart the files of one drop: the level, those that it names, and edits.
import type { BakeOptions, Edit } from "clearway";

/** A file that names others comes before them. */
const LEVELS = [/\.nav$/i, /\.(gltf|glb|obj)$/i, /\.ya?ml$/i, /\.(tmx|tmj|ldtk|map)$/i, /\.json$/i, /./];
const MASKS = { keepout: /keep.?out.*\.ya?ml$/i, speed: /speed.*\.ya?ml$/i };
const EDIT_KEYS = ["obstacles", "zones", "links", "weights", "remove"];

export interface Drop {
  /** The level is first. */
  files: File[];
  options: BakeOptions;
  edits: { name: string; edit: Edit }[];
}

export function isNav(file: File): boolean {
  return LEVELS[0].test(file.name);
}

export async function sortFiles(dropped: File[]): Promise<Drop> {
  const edits = await Promise.all(dropped.map(readEdit));
  const isMask = (file: File) => Object.values(MASKS).some((pattern) => pattern.test(file.name));
  const rank = (file: File) => LEVELS.findIndex((pattern) => pattern.test(file.name)) + (isMask(file) ? 0.5 : 0);
  const files = dropped.filter((_, index) => !edits[index]).sort((one, other) => rank(one) - rank(other));
  const masks = Object.entries(MASKS).map(([option, pattern]) => {
    return [
      option,
      files
        .slice(1)
        .map((file) => file.name)
        .filter((name) => pattern.test(name)),
    ] as const;
  });
  return {
    files,
    options: Object.fromEntries(masks.filter(([, names]) => names.length > 0)),
    edits: edits.flatMap((edit, index) => (edit ? [{ name: dropped[index].name, edit }] : [])),
  };
}

async function readEdit(file: File): Promise<Edit | undefined> {
  if (!/\.json$/i.test(file.name)) return undefined;
  try {
    const parsed = JSON.parse(await file.text()) as object;
    const keys = Object.keys(parsed);
    return keys.length === 0 || keys.some((key) => EDIT_KEYS.includes(key)) ? parsed : undefined;
  } catch {
    // The library's reader says what is wrong with it.
    return undefined;
  }
}
