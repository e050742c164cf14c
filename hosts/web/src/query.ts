/** The small build, for a game that ships `.nav` files. It loads baked maps and finds paths on them. */
import { guarded } from "./errors.js";
import { asBytes, asName, type Bytes, starter } from "./loader.js";
import { QueryWorld } from "./query-world.js";
import start, { RawWorld } from "./wasm/query.js";

export { ClearwayError, type ErrorCode } from "./errors.js";
export type { Bytes, WasmSource } from "./loader.js";
export type * from "./types.js";
export { QueryWorld as World };

/** Starts WebAssembly. `load` calls it, so it is needed only if the `.wasm` file is not beside this one. */
export const init = starter(start, () => new URL("./wasm/query_bg.wasm", import.meta.url));

/** Reads the contents of a baked map's `.nav` file. An error gives the file's name, if there is one. */
export async function load(bytes: Bytes, name?: string): Promise<QueryWorld> {
  await init();
  return new QueryWorld(guarded(() => RawWorld.load(asBytes(bytes), asName(name))));
}
