import { ClearwayError } from "./errors.js";

/** The `.wasm` file's address, its contents, or a module that was compiled from it. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

export type Bytes = ArrayBuffer | ArrayBufferView;

/** Makes a build's `init`, which starts the module once, and may be tried again if that fails. */
export function starter(
  start: (options: { module_or_path: WasmSource }) => Promise<unknown>,
  beside: () => URL,
): (source?: WasmSource) => Promise<void> {
  let started: Promise<unknown> | undefined;
  return async (source) => {
    try {
      await (started ??= fromDisk(source ?? beside()).then((wasm) => start({ module_or_path: wasm })));
    } catch (cause) {
      started = undefined;
      throw new ClearwayError("io", `cannot start the .wasm file; give init() its address: ${String(cause)}`, {
        cause,
      });
    }
  };
}

/** Node cannot fetch a file. This has no `import` of `node:fs`, which would trouble bundlers. */
async function fromDisk(source: WasmSource): Promise<WasmSource> {
  const address = source instanceof URL ? source.href : source;
  const isFile = typeof address === "string" && address.startsWith("file:") && typeof process === "object";
  return isFile ? process.getBuiltinModule("node:fs/promises").readFile(new URL(address)) : source;
}

export function asBytes(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new ClearwayError("invalid", "a file's contents must be an ArrayBuffer or a typed array");
}

/** `buffers.map(load)` gives an index for the name, which the module would take for a string. */
export function asName(name: unknown): string | undefined {
  return typeof name === "string" ? name : undefined;
}
