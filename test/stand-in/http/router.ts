import { routes } from "../routes/index.ts";
import type { Route } from "./route.ts";

// These may hold slashes, plain or percent-encoded.
const SPANS_SEGMENTS = ["ref", "basehead", "tree_sha"];

const matchers = routes.map((route) => {
  const pattern = route.route.replace(/\/\{(\w+)\}/g, (_, name: string) => {
    if (name === "path") return "(?:/|$)(?<path>.*)";
    return `/(?<${name}>${SPANS_SEGMENTS.includes(name) ? ".+" : "[^/]+"})`;
  });
  return { route, pattern: new RegExp(`^${pattern}$`) };
});

export function matchRoute(
  method: string,
  path: string,
): { route: Route; params: Record<string, string> } | undefined {
  const line = `${method} ${path}`;
  for (const { route, pattern } of matchers) {
    const match = pattern.exec(line);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([name, value]) => [
      name,
      decodeURIComponent(value),
    ]);
    return { route, params: Object.fromEntries(params) };
  }
  return undefined;
}
