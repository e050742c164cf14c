import { ClearwayError, guarded } from "./errors.js";

/** Something that lives in WebAssembly's memory. */
export abstract class Handle {
  #raw: { free(): void } | undefined;

  /** @internal */
  constructor(raw: { free(): void }) {
    this.#raw = raw;
  }

  /** Frees its memory now. Otherwise that waits for the garbage collector. */
  free(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }

  /** @internal */
  use<T>(call: (raw: never) => T): T {
    const raw = this.#raw;
    if (!raw) throw new ClearwayError("invalid", "this object has been freed");
    return guarded(() => call(raw as never));
  }
}
