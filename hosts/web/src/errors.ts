export type ErrorCode =
  "io" | "bad_file" | "invalid" | "gpu" | "start_off_map" | "goal_off_map" | "unreachable" | "panicked";

/** What every call throws. A message may change between releases, but a code does not. */
export class ClearwayError extends Error {
  override readonly name = "ClearwayError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Makes a call into the module, and gives what it throws the package's own type. */
export function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    if (thrown instanceof WebAssembly.RuntimeError) {
      const message = "WebAssembly stopped, most likely for lack of memory; use a larger `cell`, or `bounds`";
      throw new ClearwayError("panicked", message, { cause: thrown });
    }
    if (thrown instanceof Error) throw thrown;
    const { code, message } = thrown as { code: ErrorCode; message: string };
    throw new ClearwayError(code, message);
  }
}
