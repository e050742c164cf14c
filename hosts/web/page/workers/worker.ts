// Everything that calls the library runs in copies of this worker, so the page never waits for it.
import { init } from "clearway";
import { expose } from "comlink";

import { explainByBaking, openLevel } from "./baking.js";
import { check, open, save, sync } from "./mirror.js";
import { outlines, paint } from "./painting.js";
import { explain, route } from "./routing.js";
import { fillCrowd, stepCrowd } from "./walking.js";

const calls = {
  init,
  openLevel,
  explainByBaking,
  open,
  sync,
  check,
  save,
  route,
  explain,
  outlines,
  paint,
  fillCrowd,
  stepCrowd,
};
export type Calls = typeof calls;
expose(calls);
