// The reasons for a missing route, in words, and the setting that would cure each.
import type { Why } from "clearway";

export type Setting = "radius" | "step" | "slope" | "height" | "closeCracks";

export interface Explanation {
  /** For the marker. */
  label: string;
  sentence: string;
  cure?: { setting: Setting; value: number };
}

const CAUSES: Record<Why["cause"], [label: string, sentence: string, setting?: Setting]> = {
  gap: ["Too narrow", "The widest way is too narrow", "radius"],
  step: ["Too high", "A ledge is too high", "step"],
  slope: ["Too steep", "The ground is too steep", "slope"],
  headroom: ["Too low", "The ceiling is too low", "height"],
  crack: ["Crack", "There is a crack in the floor", "closeCracks"],
  closed: ["Closed", "The way is closed"],
  obstacle: ["Blocked", "An obstacle is in the way"],
  off_map: ["Nearest room", "The nearest floor with room for it is"],
};

export function inWords({ cause, needs }: Why): Explanation {
  if (cause === "gap" && !needs) return { label: "Floors apart", sentence: "The floors are apart, and come nearest" };
  if (cause === "off_map" && !needs) return { label: "No room", sentence: "It fits on no floor" };
  const [label, sentence, setting] = CAUSES[cause];
  if (!setting || !needs) return { label, sentence };
  // Rounded in the direction that still passes.
  const scale = 10 ** (2 - Math.floor(Math.log10(needs)));
  const digits =
    setting === "radius" || setting === "height" ? Math.floor(needs * scale + 1e-6) : Math.ceil(needs * scale - 1e-6);
  return { label, sentence, cure: { setting, value: Number((digits / scale).toPrecision(3)) } };
}
