import type { HiddenTest } from "./hidden-test.ts";

const PATH = "hidden/test.js";

const test = (text: string): HiddenTest => ({
  path: PATH,
  text: `const { deepEqual, throws } = require("node:assert/strict");\n${text}`,
  command: ["node", PATH],
});

export const JAVASCRIPT_TESTS: Record<string, HiddenTest> = {
  "qs-regression": test(`const { parse } = require("..");
const items = (count) => Array.from({ length: count }, (_, at) => "v" + at);
const query = (count) => items(count).map((item) => "list[]=" + item).join("&");

for (const arrayLimit of [2, 7, 20]) {
  const strict = { arrayLimit, throwOnLimitExceeded: true };
  deepEqual(parse(query(arrayLimit), strict), { list: items(arrayLimit) });
  throws(() => parse(query(arrayLimit + 1), strict), {
    name: "RangeError",
    message: "Array limit exceeded. Only " + arrayLimit + " elements allowed in an array.",
  });
  deepEqual(parse(query(arrayLimit + 1), { arrayLimit }), { list: items(arrayLimit + 1) });
}
deepEqual(parse("x=1&y=2&z=3", { arrayLimit: 2, throwOnLimitExceeded: true }), { x: "1", y: "2", z: "3" });
`),

  "qs-new-tests": test(`const { parse } = require("..");
const tooDeep = (depth) => ({
  name: "RangeError",
  message: "Input depth exceeded depth option of " + depth + " and strictDepth is true",
});

throws(() => parse("p[q][r][s]=t", { depth: 2, strictDepth: true }), tooDeep(2));
throws(() => parse("p[a][b][c][d][e][f]=t", { strictDepth: true }), tooDeep(5));
throws(() => parse("p.q.r.s=t", { depth: 2, strictDepth: true, allowDots: true }), tooDeep(2));
deepEqual(parse("p[q][r]=t", { depth: 2, strictDepth: true }), { p: { q: { r: "t" } } });
for (const options of [{ depth: 2 }, { depth: 2, strictDepth: false }])
  deepEqual(parse("p[q][r][s]=t", options), { p: { q: { r: { "[s]": "t" } } } });
`),

  "minimist-regression": test(String.raw`const parse = require("..");

for (const note of ["one\ntwo\nthree", "ends\n", "\nstarts", "dos\r\nline", "a\u2028b", "k=v\nl=w", "plain", ""])
  deepEqual(parse(["--note=" + note, "rest"]), { _: ["rest"], note });
deepEqual(parse(["--port=8080", "--dry=false"], { boolean: "dry" }), { _: [], port: 8080, dry: false });
`),
};
