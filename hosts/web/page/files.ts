// Tells apart the files of one drop: the level, those that it names, and edits.
import type { BakeOptions } from "clearway";

/** A file that names others comes before them. */
const LEVELS = [/\.nav$/i, /\.(gltf|glb|obj)$/i, /\.ya?ml$/i, /\.(tmx|tmj|ldtk|map)$/i, /\.json$/i, /./];
const MASKS = { keepout: /keep.?out.*\.ya?ml$/i, speed: /speed.*\.ya?ml$/i };
const EDIT_KEYS = ["obstacles", "zones", "links", "weights", "remove"];
/** A Tiled map has this, and its tilesets do not. */
const MAP_KEY = "layers";

export interface EditFile {
  name: string;
  text: string;
}

export interface Drop {
  /** The level is first. */
  files: File[];
  options: BakeOptions;
  edits: EditFile[];
}

export function isNav(file: File): boolean {
  return LEVELS[0].test(file.name);
}

export async function sortFiles(dropped: File[]): Promise<Drop> {
  const texts = await Promise.all(dropped.map(async (file) => (/\.json$/i.test(file.name) ? file.text() : undefined)));
  const keys = new Map(
    dropped.map((file, index) => [file, texts[index] === undefined ? undefined : keysIn(texts[index])]),
  );
  const isEdit = (file: File) => keys.get(file)?.length === 0 || keys.get(file)?.some((key) => EDIT_KEYS.includes(key));
  const isMask = (file: File) => Object.values(MASKS).some((pattern) => pattern.test(file.name));
  const rank = (file: File) =>
    LEVELS.findIndex((pattern) => pattern.test(file.name)) +
    (isMask(file) ? 0.5 : keys.get(file)?.includes(MAP_KEY) ? -0.5 : 0);
  const files = dropped.filter((file) => !isEdit(file)).sort((one, other) => rank(one) - rank(other));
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
    edits: dropped.flatMap((file, index) => (isEdit(file) ? [{ name: file.name, text: texts[index] ?? "" }] : [])),
  };
}

/** Of text that is not JSON, the first key. The library's reader for that kind of file then says what is wrong. */
function keysIn(text: string): string[] {
  try {
    return Object.keys(JSON.parse(text) as object);
  } catch {
    return [/"(.*?)"/.exec(text)?.[1] ?? ""];
  }
}
