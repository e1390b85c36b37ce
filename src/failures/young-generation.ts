import { setFlagsFromString } from "node:v8";

let isHeld = false;

/**
 * V8 keeps doubling the space for short-lived objects, up to 128 MB, while a long log streams through, though
 * next to nothing in it is alive. Holding it at its present size saves about 100 MB.
 */
export function holdYoungGeneration(): void {
  if (!isHeld) setFlagsFromString("--semi-space-growth-factor=1");
  isHeld = true;
}
