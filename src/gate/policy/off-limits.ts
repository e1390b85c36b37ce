import picomatch from "picomatch";

const OFF_LIMITS: [RegExp, string][] = [
  [/(?:^|\/)(?:\.git|git~1)(?:\/|$)/, "touches Git's own files"],
  [/^\.github\/(?:workflows|actions)(?:\/|$)|^\.github$/, "touches the repository's workflows or actions"],
  [/^\.github\/lateral/, "touches Lateral's configuration"],
];

/** The path with forward slashes and no empty or `.` segments. */
export function normalisePath(path: string): string {
  return path
    .split(/[\\/]/)
    .filter((segment) => segment !== "" && segment !== ".")
    .join("/");
}

/** What writing to `path` would do, if that is forbidden whatever is written. */
export function whyOffLimits(path: string, protectedPaths: string[]): string | undefined {
  const segments = normalisePath(path).split("/");
  const isAbsolute = /^(?:[\\/]|[a-z]:|~[\\/])/i.test(path);
  if (isAbsolute || segments.includes("..")) return "reaches outside the repository";
  if (segments[0] === "" || /\p{C}/u.test(path)) return "has an empty path, or invisible characters in it";

  const name = segments.map(asFileSystemsRead).join("/");
  const fixed = OFF_LIMITS.find(([shape]) => shape.test(name));
  if (fixed) return fixed[1];

  // Naming a directory protects what is in it.
  const globs = protectedPaths.map(normalisePath).flatMap((glob) => (glob ? [glob, `${glob}/**`] : []));
  const isProtected = picomatch(globs, { dot: true, nocase: true });
  return isProtected(name) || isProtected(segments.join("/")) ? "touches a protected path" : undefined;
}

/** macOS and Windows ignore case; Windows also ignores a `:stream` suffix and trailing dots and spaces. */
function asFileSystemsRead(segment: string): string {
  const [name = ""] = segment.toLowerCase().split(":");
  let end = name.length;
  while (end > 0 && ". ".includes(name.charAt(end - 1))) end--;
  return name.slice(0, end);
}
