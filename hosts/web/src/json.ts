/** JSON for the core's own readers, which say what is wrong with it. */
export function toJson(value: unknown): string {
  return JSON.stringify(value ?? null, (key, item: unknown) => {
    // As `null`, these would silently mean the default.
    if (typeof item === "number" && !Number.isFinite(item)) return String(item);
    if (item instanceof Map) return Object.fromEntries(item as Map<string, unknown>);
    if (ArrayBuffer.isView(item)) return Array.from(item as Float64Array);
    if (key !== "weights" && isVector(item)) return item.z === undefined ? [item.x, item.y] : [item.x, item.y, item.z];
    return item;
  });
}

function isVector(item: unknown): item is { x: unknown; y: unknown; z?: unknown } {
  return typeof item === "object" && item !== null && "x" in item && "y" in item && !("id" in item);
}
