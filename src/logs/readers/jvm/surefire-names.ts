const QUALIFIED = /^[\w$]+(?:\.[\w$]+)+(?:$|[[({ ])/;
const CLASS_LAST = /^(.+)\(((?:[\w$]+\.)*[A-Z][\w$]*)\)$/;
const LISTED = /^((?:[\w$]+\.)*[\w$]+)(?:>[\w$]+)?[.#]([\w$]+)(?::(\d{1,9}))?(?:->\S+)?(?: (?:» )?(.*))?$/;

/**
 * `Class.method`, from any of the ways in which Surefire's versions and providers print a test. Some give
 * only the method, which then belongs to the class that was announced before it.
 */
export function testName(printed: string, announcedClass: string): string {
  const name = printed.replace(/^([\w$]+)\{([\w, [\]]*)\}/, "$1($2)");
  const [, method, className] = CLASS_LAST.exec(printed) ?? [];
  if (method !== undefined && method === className) return method;
  if (method?.startsWith(`${className}.`)) return method;
  if (name === "" || name === announcedClass) return announcedClass;
  if (QUALIFIED.test(name)) return name;
  const isClass = className?.includes(".") || className === announcedClass;
  if (isClass) return `${className}.${method}`;
  return announcedClass === "" ? name : `${announcedClass}.${name}`;
}

/** An entry of the closing list, such as `CartTest>Base.adds:12->check:30 expected 2`. */
export function listedTest(entry: string): { test: string; message: string } | null {
  const [, old, oldMessage = ""] = /^([^\s(]+\([\w.$]+\))(?:: (.*))?$/.exec(entry) ?? [];
  if (old !== undefined) return { test: testName(old, ""), message: oldMessage };
  const [, className, method, line, message = ""] = LISTED.exec(entry) ?? [];
  // The lines of a long message are listed too, and may well start with a dotted name.
  if (className === undefined || (line === undefined && !/^[A-Z]/.test(entry))) return null;
  return { test: `${className}.${method}`, message };
}
