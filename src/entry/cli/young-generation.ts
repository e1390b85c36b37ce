import { setFlagsFromString } from "node:v8";

/**
 * V8 keeps doubling the space for short-lived objects, up to 128 MB, while a long log streams through, though
 * next to nothing in it is alive. This holds it at its present size, for the whole process.
 */
export function holdYoungGeneration(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}
