import { type BakeOptions, type BakeReport, load, readLevel, type Vertices, type Why, type World } from "clearway";

import { type Edits, toEdit } from "../edits.js";
import { isNav } from "../files.js";
import { floorOf } from "./painting.js";
import { type Question, suggestQuestion } from "./routing.js";

/** The first file is the level or the `.nav` file. */
export interface Recipe {
  files: File[];
  options: BakeOptions;
}

export interface Opened extends Pick<World, "kind" | "bounds" | "upward" | "cell" | "notes"> {
  bytes: Uint8Array;
  report?: BakeReport;
  /** The level's own triangles. */
  solids?: Vertices;
  /** Every floor, as triangles. */
  floor: Float32Array;
  /** The ids of the obstacles, zones and links that a `.nav` file came with. */
  savedIds: string[];
  /** About a metre, in a world that may be in pixels. */
  unit: number;
  suggestion: Question;
}

export async function openLevel({ files, options }: Recipe, onStage: (stage: string) => unknown): Promise<Opened> {
  if (isNav(files[0])) {
    const bytes = new Uint8Array(await files[0].arrayBuffer());
    return describe(await load(bytes, files[0].name), bytes);
  }
  const level = await readLevel(files, options);
  const world = await level.bake({ onStage, timeShaders: true });
  onStage("drawing");
  const solids = level.debugMesh().triangles;
  level.free();
  return { ...describe(world, world.toBytes()), solids };
}

function describe(world: World, bytes: Uint8Array): Opened {
  const { kind, bounds, upward, cell, notes, report } = world;
  const { obstacles, zones, links } = world.contents();
  // The file's own obstacles may be deleted, so there must be floor to click under them.
  const cleared = world.snapshot();
  if (obstacles.length > 0) cleared.edit({ remove: obstacles });
  const [floor, unit] = [floorOf(cleared), unitOf(world)];
  const suggestion = suggestQuestion(world, floor, unit);
  for (const held of [world, cleared]) held.free();
  return {
    kind,
    bounds,
    upward,
    cell,
    notes,
    report,
    bytes,
    floor,
    unit,
    suggestion,
    savedIds: [...obstacles, ...zones, ...links],
  };
}

function unitOf({ bounds: [low, high], cell, kind }: World): number {
  const extent = Math.max(...high.map((value, axis) => value - low[axis]), 1e-9);
  const isInMetres = cell === undefined ? low.length === 3 : cell < 0.25;
  if (isInMetres && extent > 8 && extent < 1000) return 1;
  return Number((extent / (kind === "corridors" ? 80 : 40)).toPrecision(1));
}

export async function explainByBaking(
  recipe: Recipe,
  bytes: Uint8Array,
  edits: Edits,
  question: Question,
): Promise<Why | undefined> {
  const [level, world] = [await readLevel(recipe.files, recipe.options), await load(bytes)];
  world.edit(toEdit(edits));

  const why = level.explain(world, question.from, question.to, question.query);
  level.free();
  world.free();
  return why;
}
